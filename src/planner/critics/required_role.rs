//! After an expectation has expired, the kiosk does not wait for someone else again: it acts.

use super::Candidate;
use crate::scenario::PlayedBy;

pub fn object(candidate: &Candidate) -> Option<String> {
    let waits = candidate.goal.is_some() && candidate.kind().played_by != PlayedBy::Kiosk;
    (waits && candidate.scene.waited).then(|| "the kiosk has waited long enough".to_owned())
}

#[cfg(test)]
mod tests {
    use crate::scenario::Critic;
    use crate::testing::Table;

    #[test]
    fn without_it_the_kiosk_waits_for_ever() {
        let usual =
            "== first ==|guest: Hello. [hello]|host: Hi. [hi]|== second ==|guest: Why? [ask]|host: Because. [tell]";
        let table = Table::staged(
            "",
            &[usual, usual, "== first ==|guest: Hello. [hello]|host: Hi. [hi]|== third ==|host: Need help? [prompt]"],
        );
        let play = |table: Table| table.say("Hello.", "hello").wait(600).said;
        assert_eq!(play(table.clone()), ["Hi.", "Need help?"]);
        assert_eq!(play(table.without(Critic::RequiredRole)), ["Hi."]);
    }
}
