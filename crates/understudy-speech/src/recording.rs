//! A recording as one turn. If it holds several, they are joined, as a guest would have meant them.

use understudy_wire::Hearing;

use super::readings::{loudest_of, with_softer_speech};
use super::vocabulary::Vocabulary;

/// Each turn comes with the level of its voice.
pub(super) fn join(mut turns: Vec<(Hearing, f32)>, vocabulary: &Vocabulary) -> Option<Hearing> {
    let was_spoken = !turns.is_empty();
    turns.retain(|(hearing, _)| !hearing.words.is_empty());
    if turns.len() < 2 {
        return was_spoken.then(|| turns.pop().map(|(hearing, _)| hearing).unwrap_or_default());
    }
    let parts: Vec<(String, f32)> = turns.iter().map(|(hearing, level)| (hearing.words.clone(), *level)).collect();
    let wide = turns.into_iter().map(|(hearing, _)| hearing).reduce(one_after_another)?;
    let near = Hearing { words: loudest_of(&parts, " "), confidence: wide.confidence, rivals: Vec::new() };
    Some(if near.words == wide.words { wide } else { with_softer_speech(near, wide, vocabulary) })
}

/// A rival for either part is a rival for the whole.
fn one_after_another(first: Hearing, second: Hearing) -> Hearing {
    let both = |(a, a_chance): (&str, f32), (b, b_chance): (&str, f32)| (format!("{a} {b}"), a_chance * b_chance);
    let (best_first, best_second) =
        ((first.words.as_str(), first.confidence), (second.words.as_str(), second.confidence));
    let mut rivals: Vec<_> = first.all().skip(1).map(|rival| both(rival, best_second)).collect();
    rivals.extend(second.all().skip(1).map(|rival| both(best_first, rival)));
    rivals.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (words, confidence) = both(best_first, best_second);
    Hearing { words, confidence, rivals }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rival_for_one_turn_of_a_recording_is_kept() {
        let doubted = Hearing { words: "Two teas.".into(), confidence: 0.5, rivals: vec![("Ten teas.".into(), 0.25)] };
        let joined = join(vec![(doubted, -20.0), (Hearing::typed("One bun."), -20.0)], &Vocabulary::default()).unwrap();
        assert_eq!(joined.all().collect::<Vec<_>>(), [("Two teas. One bun.", 0.5), ("Ten teas. One bun.", 0.25)]);
    }
}
