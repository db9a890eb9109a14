//! Begins another event of the present phase: one that followed the latest, or else any.

use super::{Proposal, openings};
use crate::planner::{Repertoire, Scene};

pub fn propose<'a>(repertoire: &'a Repertoire, scene: &Scene) -> Vec<Proposal<'a>> {
    let story = &repertoire.memory.story;
    let latest = scene.history.latest_in_story(repertoire);
    let present = latest.and_then(|label| repertoire.scenario.phase(label));
    let mut proposals = openings(repertoire, story.after_event(latest), |phase| Some(phase) == present);
    // When the next phase followed here more often than this one went on, that is left to extend-scenario.
    let onward = openings(repertoire, story.after_event(latest), |phase| Some(phase) != present);
    let bar = onward.first().filter(|_| !scene.waited).map_or(0, |proposal| proposal.places.len());
    proposals.retain(|proposal| proposal.places.len() >= bar);
    if scene.waited {
        proposals.extend(openings(repertoire, Some(story.openings()), |phase| Some(phase) == present));
    }
    proposals
}
