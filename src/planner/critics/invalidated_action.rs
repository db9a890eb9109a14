//! An action that keeps failing is not tried again on the same things.

use super::Candidate;
use crate::planner::scene::each_entry;

pub fn object(candidate: &Candidate) -> Option<String> {
    let is_exhausted = |entry| candidate.scene.is_exhausted(candidate.repertoire, candidate.token, entry);
    each_entry(candidate.subject).any(is_exhausted).then(|| "it has failed".to_owned())
}
