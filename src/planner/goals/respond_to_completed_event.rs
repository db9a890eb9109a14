//! Begins the event that came straight after events that ended as the latest one did.

use super::{Proposal, openings};
use crate::planner::{Repertoire, Scene};

pub fn propose<'a>(repertoire: &'a Repertoire, scene: &Scene) -> Vec<Proposal<'a>> {
    let latest = scene.history.latest().map(|(_, event)| event);
    // What follows an aside depends on what it interrupted, not on the aside.
    let ended =
        latest.filter(|event| event.is_complete(repertoire) && repertoire.scenario.phase(event.label()).is_some());
    let tally = ended.and_then(|event| repertoire.memory.story.after_ending(event.label(), event.last()));
    openings(repertoire, tally, |_| true)
}
