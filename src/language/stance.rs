//! Tells asking for a thing from asking about it or remarking on it.

use super::english::Cue;
use super::lattice::{Kind, Piece};
use super::token::Pause;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Request,
    Question,
    Remark,
}

/// The stance of each piece. One lasts to the end of its sentence, or until a new clause asks for something.
pub fn stances(pieces: &[Piece]) -> Vec<Stance> {
    let (mut stance, mut starts_clause, mut has_named) = (Stance::Request, true, false);
    let mut stances = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        if piece.pause == Pause::Stop {
            (stance, has_named) = (Stance::Request, false);
        }
        starts_clause |= piece.pause != Pause::None;
        let is_after_subject = at > 0 && piece.pause == Pause::None && piece.follows_filler;
        let is_full_request = piece.span.len() > 1;
        stance = match piece.cue() {
            Some(Cue::AskAnywhere) => Stance::Question,
            Some(Cue::Ask)
                if starts_clause && !(is_after_subject && has_named) && !leads_to_request(&pieces[at + 1..]) =>
            {
                Stance::Question
            }
            Some(Cue::Remark) => Stance::Remark,
            Some(Cue::Request | Cue::Add | Cue::Change | Cue::Remove) if starts_clause && has_named => Stance::Request,
            Some(Cue::Request) if is_full_request && (has_named || starts_clause) => Stance::Request,
            _ => stance,
        };
        stances.push(stance);
        has_named |= matches!(piece.kind, Kind::Named(_) | Kind::Unknown);
        starts_clause = match piece.cue() {
            Some(Cue::And | Cue::But) => true,
            Some(
                Cue::Yes | Cue::Agree | Cue::No | Cue::Deny | Cue::Correct | Cue::Only | Cue::Add | Cue::For | Cue::On,
            ) => starts_clause,
            _ => false,
        };
    }
    stances
}

/// "What I want is a tea", "I was wanting a tea".
fn leads_to_request(rest: &[Piece]) -> bool {
    let is_answered = || rest.iter().skip(1).take(3).any(|piece| piece.cue() == Some(Cue::Ask));
    rest.first().is_some_and(|next| next.cue() == Some(Cue::Request)) && is_answered()
}

/// Whether some piece in a request names or points at something.
pub fn asks_for_something(pieces: &[Piece], stances: &[Stance]) -> bool {
    let mut has_verb = false;
    let mut requested = pieces.iter().zip(stances).filter(|(_, stance)| **stance == Stance::Request);
    requested.any(|(piece, _)| {
        has_verb |= matches!(piece.cue(), Some(Cue::Request | Cue::Change | Cue::Remove | Cue::Add));
        let points = matches!(piece.kind, Kind::Number(_) | Kind::Cue(Cue::It | Cue::Them | Cue::Another));
        piece.is_named() || has_verb && points
    })
}
