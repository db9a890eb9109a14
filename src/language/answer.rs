//! The yes or no that some words give.

use super::Answer;
use super::english::Cue;
use super::lattice::Piece;
use super::stance::Stance;
use super::token::{Pause, Token};

/// `negations` holds the places of each "no" or "not" that belongs to a thing, as in "no onions".
pub fn answer(tokens: &[Token], pieces: &[Piece], stances: &[Stance], negations: &[usize]) -> Option<Answer> {
    let mut heard: Vec<(Answer, bool)> = Vec::new();
    let (mut start, mut has_named) = (0, false);
    for clause in pieces.chunk_by(|_, next| next.pause == Pause::None) {
        has_named &= clause[0].pause != Pause::Stop;
        let is_negation = |piece: &&Piece| negations.contains(&piece.span.start);
        let said = clause.iter().zip(&stances[start..]).filter(|(_, stance)| **stance != Stance::Question);
        let said: Vec<&Piece> =
            said.map(|(piece, _)| piece).take_while(|it| !it.is_named()).filter(|it| !is_negation(it)).collect();
        let names_something = clause.iter().any(Piece::is_named);
        // In "a tea, no, a coffee" the guest answers no one.
        heard.extend(
            in_clause(tokens, &said, names_something).filter(|&(answer, _)| answer == Answer::Yes || !has_named),
        );
        has_named |= names_something;
        start += clause.len();
    }
    // "Yes, no, wait" is a no, and so is "OK, no".
    heard.into_iter().max_by_key(|&(answer, is_firm)| (is_firm, answer == Answer::No)).map(|(answer, _)| answer)
}

/// The answer in one clause, and whether it is given in so many words.
fn in_clause(tokens: &[Token], pieces: &[&Piece], names_something: bool) -> Option<(Answer, bool)> {
    let has = |cue| pieces.iter().any(|piece| piece.cue() == Some(cue));
    let (first, last) = (pieces.first()?, pieces.last()?);
    let rest = tokens[last.span.end..].iter().take_while(|token| token.pause == Pause::None);
    let is_loose = |at: &usize| !pieces.iter().any(|piece| piece.cue().is_some() && piece.span.contains(at));
    let own = (first.span.start..last.span.end + rest.count()).filter(is_loose);
    let idle_words = own.filter(|&at| tokens[at].is_idle()).count();
    let is_opener =
        |piece: &&Piece| matches!(piece.cue(), Some(Cue::Yes | Cue::Agree | Cue::No | Cue::Correct | Cue::But));
    let opening = || pieces.iter().copied().take_while(is_opener);
    if has(Cue::Deny)
        || opening().any(|piece| piece.cue() == Some(Cue::No))
        || last.cue() == Some(Cue::No) && idle_words == 0
    {
        Some((Answer::No, true))
    } else if has(Cue::Not) {
        // "Not right", "absolutely not", "it isn't".
        let denies = has(Cue::Yes) || has(Cue::Agree) || has(Cue::It) || first.cue() == Some(Cue::Not);
        let opens_with_yes = first.cue() == Some(Cue::Yes) && pieces.len() > 2;
        (denies && !opens_with_yes && !names_something && idle_words == 0)
            .then_some((Answer::No, has(Cue::Yes) || has(Cue::Agree)))
    } else if has(Cue::Yes) {
        (first.cue() == Some(Cue::Yes) && !first.follows_filler || idle_words <= 1).then_some((Answer::Yes, true))
    } else if let [subject, verb] = pieces
        && (subject.cue(), verb.cue()) == (Some(Cue::It), Some(Cue::Ask))
    {
        // "It is."
        (idle_words == 0 && !names_something).then_some((Answer::Yes, false))
    } else {
        (has(Cue::Agree) && idle_words == 0 && !names_something).then_some((Answer::Yes, false))
    }
}
