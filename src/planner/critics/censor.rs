//! The kiosk says none of the scenario's banned words, whether a performance or a guest supplied them.

use super::{Objection, Wording};

pub fn object(wording: &Wording) -> Option<Objection> {
    let (planning, menu) = (&wording.repertoire.scenario.planning, &wording.repertoire.menu);
    // An owner who puts such a word on the menu means it to be said.
    let is_on_menu = |word: &String| {
        let mut entries = menu.items.iter().chain(menu.options.iter().map(|option| &option.entry));
        entries.any(|entry| planning.banned_in(&entry.name).any(|it| it == word))
    };
    let offends = planning.banned_in(wording.text).any(|word| !is_on_menu(word));
    offends.then_some(Objection { reason: "it has a banned word", weight: 32 })
}

#[cfg(test)]
mod tests {
    use crate::scenario::Critic;
    use crate::testing::Table;

    #[test]
    fn without_it_the_kiosk_swears() {
        let table = Table::staged(
            "",
            &[
                "== first ==|guest: Hello. [hello]|host: Hi. [hi]",
                "== first ==|guest: Hello. [hello]|host: Damn, hi. [hi]",
            ],
        );
        let swears = |table: Table| table.seeds().any(|it| it.say("Hello.", "hello").said == ["Damn, hi."]);
        assert!(!swears(table.clone()));
        assert!(swears(table.without(Critic::Censor)));
    }
}
