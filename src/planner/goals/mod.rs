//! Goals (thesis table 5-2): each has its own way to retrieve recorded steps that might come next.

mod complete_causal_chain;
mod complete_event;
mod extend_completed_event;
mod extend_scenario;
mod extend_structure;
mod follow_ngrams;
mod meet_need;
mod respond_to_completed_event;
mod respond_to_sequence;

use super::history::{Attach, Event};
use super::{Repertoire, Scene};
use crate::memory::{Follower, Place, Tally};
use crate::scenario::{Goal, Label, Mode, PlayedBy, Token};

/// A step, where it would go, and the recordings that have it there.
pub struct Proposal<'a> {
    pub token: Token,
    pub attach: Attach,
    pub places: &'a [Place],
}

/// A goal's proposals, the one that it favours first.
pub fn propose<'a>(goal: Goal, repertoire: &'a Repertoire, scene: &Scene) -> Vec<Proposal<'a>> {
    let mut proposals = match goal {
        Goal::RespondToSequence => respond_to_sequence::propose(repertoire, scene),
        Goal::ExtendCompletedEvent => extend_completed_event::propose(repertoire, scene),
        Goal::MeetNeed => meet_need::propose(repertoire, scene),
        Goal::CompleteEvent => complete_event::propose(repertoire, scene),
        Goal::CompleteCausalChain => complete_causal_chain::propose(repertoire, scene),
        Goal::RespondToCompletedEvent => respond_to_completed_event::propose(repertoire, scene),
        Goal::ExtendStructure => extend_structure::propose(repertoire, scene),
        Goal::ExtendScenario => extend_scenario::propose(repertoire, scene),
        Goal::FollowNgrams => follow_ngrams::propose(repertoire, scene),
        Goal::Direct => own_steps(repertoire, scene, |token| repertoire.scenario.rule(token).directed),
    };
    // A failure is something that happens to the kiosk, never something that it sets out to do.
    proposals.retain(|proposal| repertoire.scenario.kind(proposal.token).mode != Mode::Failure);
    // In a quiet, a directed step waits for the director.
    proposals.retain(|it| goal == Goal::Direct || !(scene.waited && repertoire.scenario.rule(it.token).directed));
    proposals
}

/// Whether a goal starts something new, and so waits while it is someone else's turn.
pub fn takes_initiative(goal: Goal) -> bool {
    matches!(goal, Goal::RespondToCompletedEvent | Goal::ExtendStructure | Goal::ExtendScenario)
}

/// The followers in a random order in which the commoner tend to come first.
fn drawn(tally: &Tally, luck: u64) -> Vec<&Follower> {
    let mut dice = fastrand::Rng::with_seed(luck);
    let mut keyed: Vec<_> =
        tally.followers.iter().map(|it| (dice.f32().powf(1.0 / it.places.len() as f32), it)).collect();
    keyed.sort_by(|a, b| b.0.total_cmp(&a.0));
    keyed.into_iter().map(|(_, follower)| follower).collect()
}

/// The steps that extended events like this one, from the closest match to the loosest. When someone else has just
/// acted, the kiosk's own steps come first, so that it answers.
fn extensions<'a>(repertoire: &'a Repertoire, index: usize, event: &Event) -> Vec<Proposal<'a>> {
    let is_own = |token| repertoire.scenario.is_by(token, PlayedBy::Kiosk);
    let mut proposals: Vec<Proposal> = Vec::new();
    for tally in event.labels.iter().flat_map(|&label| repertoire.memory.dictionary.after(label, &event.sequence)) {
        for Follower { token, places, .. } in drawn(tally, event.luck) {
            if proposals.iter().all(|proposal| proposal.token != *token) {
                proposals.push(Proposal { token: *token, attach: Attach::Extend(index), places });
            }
        }
    }
    if !is_own(event.last()) {
        proposals.sort_by_key(|proposal| !is_own(proposal.token));
    }
    proposals
}

/// The openings in a tally, the commonest first, of the events whose phase is wanted. Asides are never proposed.
fn openings<'a>(repertoire: &Repertoire, tally: Option<&'a Tally>, wanted: impl Fn(&str) -> bool) -> Vec<Proposal<'a>> {
    let is_wanted = |label: &Label| repertoire.scenario.phase(*label).is_some_and(&wanted);
    let propose = |follower: &'a Follower| {
        let attach = Attach::Begin(vec![follower.begins.filter(is_wanted)?]);
        Some(Proposal { token: follower.token, attach, places: &follower.places })
    };
    tally.into_iter().flat_map(Tally::ranked).filter_map(propose).collect()
}

/// The kiosk's performed steps that pass a test, each placed where the recognizer would put it.
fn own_steps<'a>(repertoire: &'a Repertoire, scene: &Scene, wanted: impl Fn(Token) -> bool) -> Vec<Proposal<'a>> {
    let own = repertoire.scenario.all_tokens().filter(|&token| repertoire.scenario.is_by(token, PlayedBy::Kiosk));
    own.filter(|&token| !repertoire.memory.places(token).is_empty() && wanted(token))
        .map(|token| Proposal {
            token,
            attach: scene.recognize(repertoire, token),
            places: repertoire.memory.places(token),
        })
        .collect()
}
