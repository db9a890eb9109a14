//! The kiosk does not say the same line twice in a visit.

use super::{Objection, Wording};

pub fn object(wording: &Wording) -> Option<Objection> {
    let scenario = &wording.repertoire.scenario;
    let said = wording.scene.history.steps.iter().filter_map(|step| step.source);
    let times = said.filter(|&place| place.step(scenario).text == wording.place.step(scenario).text).count();
    (times > 0).then_some(Objection { reason: "it has been said in this visit", weight: 3 + times as u32 })
}

#[cfg(test)]
mod tests {
    use crate::scenario::Critic;
    use crate::testing::Table;

    #[test]
    fn without_it_a_line_comes_twice_while_others_go_unsaid() {
        let scene = |line| format!("== aside ==|guest: Why? [ask]|host: {line} [tell]");
        let table = Table::staged("", &[&scene("One."), &scene("Two."), &scene("Three.")]);
        let repeats = |table: Table| {
            let said = (0..3).fold(table, |table, _| table.say("Why?", "ask")).said;
            said.iter().collect::<std::collections::BTreeSet<_>>().len() < 3
        };
        assert!(!table.seeds().any(repeats));
        assert!(table.without(Critic::NoReruns).seeds().any(repeats));
    }
}
