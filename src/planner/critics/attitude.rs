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

#[cfg(test)]
mod tests {
    use crate::scenario::Critic;
    use crate::testing::Table;

    #[test]
    fn without_it_the_attitude_swings() {
        let scene = |line| format!("== first ==|guest: Hello. [hello]|host: {line}");
        let table =
            Table::staged("", &[&scene("Good day. [hi, polite]"), &scene("What? [hi, terse]"), &scene("Hi. [hi]")]);
        let slips = |table: Table| table.say("Hello.", "hello").said != ["Good day."];
        assert!(!table.seeds().any(slips));
        assert!(table.without(Critic::Attitude).seeds().any(slips));
    }
}
