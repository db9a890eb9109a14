//! Talk that was left off many steps ago is not taken up again out of the blue.

use super::Candidate;
use crate::scenario::{Goal, Mode};

const STALE_AFTER: usize = 6;

pub fn object(candidate: &Candidate) -> Option<String> {
    candidate.goal.filter(|&goal| goal == Goal::CompleteEvent)?;
    let history = &candidate.scene.history;
    let since = history.steps.len() - 1 - history.events[candidate.attach.event()?].touched;
    (candidate.kind().mode == Mode::Speech && since >= STALE_AFTER).then(|| format!("{since} steps have passed since"))
}

#[cfg(test)]
mod tests {
    use crate::scenario::Critic;
    use crate::testing::Table;

    #[test]
    fn without_it_old_talk_comes_back_as_a_non_sequitur() {
        let rules = "[roles.host.says]|more = { needs = ['waited'] }";
        let aside = "== aside ==|guest: Why? [ask]|host: Because. [tell]";
        let table = Table::staged(
            rules,
            &["== first ==|guest: Hello. [hello]|host: Hi. [hi]|host: And hi again. [more]", aside],
        );
        let comes_back = |table: Table, asides| {
            let table = (0..asides).fold(table.say("Hello.", "hello"), |table, _| table.say("Why?", "ask"));
            table.wait(15).has_taken("more")
        };
        assert!(comes_back(table.clone(), 1));
        assert!(!comes_back(table.clone(), 4));
        assert!(comes_back(table.without(Critic::StaleDialogue), 4));
    }
}
