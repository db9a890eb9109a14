//! Lines in the directed attitude come first, then untagged ones. Affinity shifts which attitude that is.

use super::{Objection, Wording};

pub fn object(wording: &Wording) -> Option<Objection> {
    let scenario = &wording.repertoire.scenario;
    let wanted = scenario.direction.attitude_at(wording.scene.affinity)?;
    match wording.place.step(scenario).attitude.as_deref() {
        Some(attitude) if attitude == wanted => None,
        Some(_) => Some(Objection { reason: "it has another attitude", weight: 8 }),
        None => Some(Objection { reason: "it has no attitude", weight: 2 }),
    }
}
