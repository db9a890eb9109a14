//! Moves attention back to earlier events that were left unfinished, the most recent first.

use super::{Proposal, extensions};
use crate::planner::{Repertoire, Scene};

pub fn propose<'a>(repertoire: &'a Repertoire, scene: &Scene) -> Vec<Proposal<'a>> {
    let earlier = scene.history.by_recency().into_iter().skip(1).filter(|(_, event)| !event.is_complete(repertoire));
    earlier.flat_map(|(index, event)| extensions(repertoire, index, event)).collect()
}
