//! Takes a step that an earlier one called for, such as fetching what a kitchen has made.

use super::{Proposal, own_steps};
use crate::planner::{Repertoire, Scene};

pub fn propose<'a>(repertoire: &'a Repertoire, scene: &Scene) -> Vec<Proposal<'a>> {
    own_steps(repertoire, scene, |token| scene.calls_for(repertoire, token))
}
