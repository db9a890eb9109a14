//! Begins an event of another phase: one that followed the latest event, or else any.

use super::{Proposal, openings};
use crate::planner::{Repertoire, Scene};

pub fn propose<'a>(repertoire: &'a Repertoire, scene: &Scene) -> Vec<Proposal<'a>> {
    let story = &repertoire.memory.story;
    let latest = scene.history.latest_in_story(repertoire);
    let present = latest.and_then(|label| repertoire.scenario.phase(label));
    let mut proposals = openings(repertoire, story.after_event(latest), |phase| Some(phase) != present);
    if scene.waited {
        proposals.extend(openings(repertoire, Some(story.openings()), |phase| Some(phase) != present));
    }
    proposals
}
