//! The rules that `scenario.toml` declares.

use super::Candidate;
use crate::ledger::Progress;
use crate::scenario::{By, Change};

pub fn object(candidate: &Candidate) -> Option<String> {
    let (scene, rule) = (candidate.scene, &candidate.kind().rule);
    if rule.has(Change::Place) && scene.ledger.progress != Progress::Confirmed {
        return Some("the basket has not been confirmed".to_owned());
    }
    if rule.has(Change::Update) && !scene.ledger.has_unsent_details() {
        return Some("there is nothing new to send".to_owned());
    }
    if rule.stage.is_some() && candidate.subject.lines.is_empty() {
        return Some("nothing is due for it".to_owned());
    }
    let mut entries = candidate.subject.entries.iter().filter_map(|&id| scene.ledger.entry(id));
    if rule.by == Some(By::Robot) && entries.any(|entry| scene.ledger.is_held_back(entry, &candidate.repertoire.menu)) {
        return Some("it clashes with an allergy, and waits for staff".to_owned());
    }
    scene.bar(candidate.repertoire, candidate.token, candidate.subject)
}

#[cfg(test)]
mod tests {
    use crate::scenario::Critic;
    use crate::testing::Table;

    #[test]
    fn without_it_the_bill_comes_before_the_meal() {
        let rules = "[roles.host.says]|serve = { sets = ['served'] }|bill = { needs = ['served'] }";
        let serving = "== first ==|guest: Soup, please. [ask]|host: Your soup. [serve]";
        let table =
            Table::staged(rules, &[&format!("{serving}|== second ==|guest: The bill. [bill]|host: Pay up. [bill]")]);
        let bills = |table: Table| table.say("The bill.", "bill").has_taken("bill");
        assert!(!bills(table.clone()));
        assert!(bills(table.clone().say("Soup, please.", "ask")));
        assert!(bills(table.without(Critic::Domain)));
    }
}
