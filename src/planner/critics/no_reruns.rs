//! The kiosk does not say the same line twice in a visit.

use super::{Objection, Wording};

pub fn object(wording: &Wording) -> Option<Objection> {
    let scenario = &wording.repertoire.scenario;
    let said = wording.scene.history.steps.iter().filter_map(|step| step.source);
    let times = said.filter(|&place| place.step(scenario).text == wording.place.step(scenario).text).count();
    (times > 0).then_some(Objection { reason: "it has been said in this visit", weight: 3 + times as u32 })
}
