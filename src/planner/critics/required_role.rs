//! After an expectation has expired, the kiosk does not wait for someone else again: it acts.

use super::Candidate;
use crate::scenario::PlayedBy;

pub fn object(candidate: &Candidate) -> Option<String> {
    let waits = candidate.goal.is_some() && candidate.kind().played_by != PlayedBy::Kiosk;
    (waits && candidate.scene.waited).then(|| "the kiosk has waited long enough".to_owned())
}
