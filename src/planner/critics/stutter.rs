//! The kiosk does not take the same step twice in one breath. The thesis calls that a degenerate event.

use super::Candidate;

pub fn object(candidate: &Candidate) -> Option<String> {
    candidate.goal?;
    let this_run = &candidate.scene.history.steps[candidate.scene.run_start..];
    let is_repeat = this_run.iter().any(|step| step.token == candidate.token && step.subject == *candidate.subject);
    is_repeat.then(|| "the kiosk has only just done that".to_owned())
}

#[cfg(test)]
mod tests {
    use crate::scenario::Critic;
    use crate::testing::Table;

    #[test]
    fn without_it_a_looping_pattern_is_said_over_and_over() {
        let table = Table::staged("", &[&format!("== first ==|guest: Hello. [hello]{}", "|host: Um. [um]".repeat(6))]);
        let play = |table: Table| table.say("Hello.", "hello").said.len();
        assert_eq!(play(table.clone()), 1);
        assert!(play(table.without(Critic::Stutter)) > 1);
    }
}
