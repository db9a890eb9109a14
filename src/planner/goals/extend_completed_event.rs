//! Adds to the latest event, which could end here: always in answer to someone, and otherwise as often as was shown.

use super::{Proposal, extensions};
use crate::memory::Tally;
use crate::planner::{Repertoire, Scene};
use crate::scenario::PlayedBy;

pub fn propose<'a>(repertoire: &'a Repertoire, scene: &Scene) -> Vec<Proposal<'a>> {
    let Some((index, event)) = scene.history.latest().filter(|(_, event)| event.is_complete(repertoire)) else {
        return Vec::new();
    };
    let ends = event.precedent(repertoire).map_or(1.0, Tally::share_of_ends);
    let rests = fastrand::Rng::with_seed(!event.luck).f32() < ends;
    if rests && repertoire.scenario.is_by(event.last(), PlayedBy::Kiosk) {
        return Vec::new();
    }
    extensions(repertoire, index, event)
}
