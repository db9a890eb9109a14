//! The rules that `scenario.toml` declares.

use super::Candidate;
use crate::ledger::Progress;
use crate::scenario::Change;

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
    scene.bar(candidate.repertoire, candidate.token, candidate.subject)
}
