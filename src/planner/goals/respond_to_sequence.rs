//! Goes on with the latest event, if it is unfinished.

use super::{Proposal, extensions};
use crate::planner::{Repertoire, Scene};

pub fn propose<'a>(repertoire: &'a Repertoire, scene: &Scene) -> Vec<Proposal<'a>> {
    let unfinished = scene.history.latest().filter(|(_, event)| !event.is_complete(repertoire));
    unfinished.map_or_else(Vec::new, |(index, event)| extensions(repertoire, index, event))
}
