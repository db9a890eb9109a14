//! A line does not refer back to something that has not happened in this visit.

use super::{Objection, Wording};

pub fn object(wording: &Wording) -> Option<Objection> {
    wording.place.step(&wording.repertoire.scenario).about?;
    let is_missing = wording.scene.referent(wording.repertoire, wording.place).is_none();
    is_missing.then_some(Objection { reason: "it refers to something that has not happened", weight: 16 })
}

#[cfg(test)]
mod tests {
    use crate::scenario::Critic;
    use crate::testing::Table;

    #[test]
    fn without_it_the_kiosk_asks_about_what_never_happened() {
        let serving = "== aside ==|guest: Soup, please. [ask]|host: Your soup. [serve]";
        let leaving = "== first ==|guest: Goodbye. [bye]|host: I hope you liked it. [bye, about serve]";
        let table = Table::staged("", &[&format!("{serving}|{leaving}")]);
        let refers = |table: Table| table.say("Goodbye.", "bye").has_taken("bye");
        assert!(!refers(table.clone()));
        assert!(refers(table.clone().say("Soup, please.", "ask")));
        assert!(refers(table.without(Critic::Reference)));
    }
}
