//! When a planner plays the other role too, the two do not lock onto one performance and merely replay it.

use super::{Objection, Wording};
use crate::scenario::PlayedBy;

pub fn object(wording: &Wording) -> Option<Objection> {
    let scenario = &wording.repertoire.scenario;
    let other = wording.scene.history.steps.iter().rfind(|step| !scenario.is_by(step.token, PlayedBy::Kiosk))?;
    let is_reserved = other.source?.performance == wording.place.performance;
    is_reserved.then_some(Objection { reason: "the other role is playing from that performance", weight: 1 })
}

#[cfg(test)]
mod tests {
    use crate::scenario::Critic;
    use crate::testing::Table;

    #[test]
    fn without_it_two_planners_replay_one_performance() {
        let table = Table::staged(
            "",
            &[
                "== first ==|guest: Hello. [hello]|host: Hi. [hi]",
                "== first ==|guest: Hello. [hello]|host: Welcome. [hi]",
            ],
        );
        let replays = |table: Table| table.play_from_first_performance("Hello.", "hello").said == ["Hi."];
        assert!(!table.seeds().any(replays));
        assert!(table.without(Critic::ReservedLog).seeds().any(replays));
    }
}
