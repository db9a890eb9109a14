//! An action that keeps failing is not tried again on the same things.

use super::Candidate;
use crate::planner::scene::each_entry;

pub fn object(candidate: &Candidate) -> Option<String> {
    let is_exhausted = |entry| candidate.scene.is_exhausted(candidate.repertoire, candidate.token, entry);
    each_entry(candidate.subject).any(is_exhausted).then(|| "it has failed".to_owned())
}

#[cfg(test)]
mod tests {
    use crate::scenario::Critic;
    use crate::testing::Table;

    #[test]
    fn without_it_a_failed_action_is_tried_again_and_again() {
        let rules = "[roles.host.does]|bring = { by = 'robot' }";
        let table = Table::staged(rules, &["== first ==|guest: Bring it. [ask]|host does bring [because ask]"]);
        let play = |table: Table| table.say("Bring it.", "ask").fail().commands.len();
        assert_eq!(play(table.clone()), 1);
        assert_eq!(play(table.without(Critic::InvalidatedAction)), 2);
    }
}
