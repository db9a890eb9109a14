//! A line does not refer back to something that has not happened in this visit.

use super::{Objection, Wording};

pub fn object(wording: &Wording) -> Option<Objection> {
    wording.place.step(&wording.repertoire.scenario).about?;
    let is_missing = wording.scene.referent(wording.repertoire, wording.place).is_none();
    is_missing.then_some(Objection { reason: "it refers to something that has not happened", weight: 16 })
}
