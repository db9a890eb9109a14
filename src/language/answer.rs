//! The yes or no that some words give.

use super::Answer;
use super::english::Cue;
use super::lattice::Piece;
use super::stance::Stance;
use super::token::Pause;

/// `negations` holds the places of each "no" or "not" that belongs to a thing, as in "no onions".
pub fn answer(pieces: &[Piece], stances: &[Stance], negations: &[usize]) -> Option<Answer> {
    let (mut answer, mut is_firm) = (None, false);
    let (mut is_negated, mut has_named) = (false, false);
    for (piece, stance) in pieces.iter().zip(stances) {
        is_negated &= piece.pause == Pause::None;
        has_named = piece.is_named() || has_named && piece.pause == Pause::None;
        if *stance == Stance::Question || negations.contains(&piece.span.start) {
            continue;
        }
        let is_after_name = has_named || pieces.iter().any(|it| it.is_named() && it.span.start < piece.span.start);
        let heard = match piece.cue() {
            Some(Cue::Not) => {
                is_negated = true;
                continue;
            }
            Some(Cue::Yes | Cue::Agree | Cue::It) if is_negated => (Answer::No, true),
            // In "a tea, no, a coffee" the guest answers no one.
            Some(Cue::No | Cue::Deny) if !is_after_name || piece.pause == Pause::Stop => (Answer::No, true),
            Some(Cue::Yes) => (Answer::Yes, true),
            Some(Cue::Agree) if !has_named => (Answer::Yes, false),
            _ => continue,
        };
        // "Yes, no, wait" is a no, and so is "no, I said yes to the tea".
        if !is_firm || heard.0 == Answer::No {
            (answer, is_firm) = (Some(heard.0), heard.1);
        }
    }
    // "It is not."
    let ends_in_denial =
        is_negated && pieces.last().is_some_and(|last| last.cue() == Some(Cue::Not) && last.span.len() == 1);
    if ends_in_denial && !is_firm && !pieces.iter().any(Piece::is_named) { Some(Answer::No) } else { answer }
}
