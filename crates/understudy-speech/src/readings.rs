//! Joins rival readings of one turn. Where they differ in a word that matters, neither is enough to go ahead on.

use understudy_english::spoken::carries_on;
use understudy_wire::Hearing;

use super::talker::level_of;
use super::transcript::SENTENCE_ENDS;
use super::vocabulary::Vocabulary;

/// When it is in doubt who spoke: the share of the likelier reading, and the other's share of that.
const LIKELIER_SHARE: f32 = 0.4;
const OTHER_SHARE: f32 = 0.4;
/// A whole sentence that is this many decibels softer than another may be somebody else's.
const SOFTER_SENTENCE: f32 = 2.5;

/// `near` is what the loud speech says by itself, and `wide` what it says with the softer speech around it.
pub(super) fn with_softer_speech(near: Hearing, wide: Hearing, vocabulary: &Vocabulary) -> Hearing {
    if wide.words.is_empty() {
        return near;
    }
    if vocabulary.agree(&near.words, &wide.words) {
        // The softer speech may have been set aside already, as a sentence of its own.
        let says_more =
            |(rival, _): &(String, f32)| rival.contains(&wide.words) && !vocabulary.agree(rival, &wide.words);
        return if wide.rivals.iter().any(says_more) { wide } else { near };
    }
    let is_wide_likelier = near.words.is_empty()
        || vocabulary.is_unfinished(&near.words)
        || wide.words.strip_prefix(near.words.trim_end_matches(SENTENCE_ENDS)).is_some_and(carries_on);
    let (first, second) = if is_wide_likelier { (wide, near) } else { (near, wide) };
    let mut hearing = first.scaled(LIKELIER_SHARE);
    hearing.rivals.extend((!second.words.is_empty()).then_some((second.words, hearing.confidence * OTHER_SHARE)));
    hearing
}

/// Finds a neighbour's sentence that came with no gap before or after the guest's. Each sentence is taken to have had
/// its share, by letters, of the loud frames whose `levels` are given.
pub(super) fn by_loudest_sentences(hearing: Hearing, levels: &[f32], vocabulary: &Vocabulary) -> Hearing {
    let frame_at = |letter: usize| letter * levels.len() / hearing.words.len();
    let (mut sentences, mut letters) = (Vec::new(), 0);
    for sentence in hearing.words.split_inclusive(SENTENCE_ENDS) {
        let frames = frame_at(letters)..frame_at(letters + sentence.len());
        letters += sentence.len();
        sentences.push((sentence.to_owned(), level_of(levels[frames].iter().copied())));
    }
    let near = Hearing { words: loudest_of(&sentences, ""), confidence: hearing.confidence, rivals: Vec::new() };
    if near.words == hearing.words { hearing } else { with_softer_speech(near, hearing, vocabulary) }
}

/// Joins the parts that are about as loud as the loudest.
pub(super) fn loudest_of(parts: &[(String, f32)], link: &str) -> String {
    let least = parts.iter().map(|part| part.1).fold(f32::MIN, f32::max) - SOFTER_SENTENCE;
    let loud: Vec<&str> = parts.iter().filter(|part| part.1 >= least).map(|part| part.0.as_str()).collect();
    loud.join(link).trim().to_owned()
}

#[cfg(test)]
mod tests {
    use understudy_meaning::Names;

    use super::*;

    const NEAR: &str = "Two teas.";
    const WIDE: &str = "Two teas. One bun.";

    fn vocabulary() -> Vocabulary {
        Vocabulary::of(&Names { things: vec!["tea".to_owned(), "bun".to_owned()], qualifiers: Vec::new() })
    }

    #[test]
    fn softer_speech_that_would_change_the_order_is_a_rival_and_leaves_no_certainty() {
        let set_aside = by_loudest_sentences(Hearing::typed(WIDE), &[[-20.0; 30], [-28.0; 30]].concat(), &vocabulary());
        for wide in [Hearing::typed(WIDE), set_aside] {
            let hearing = with_softer_speech(Hearing::typed(NEAR), wide, &vocabulary());
            assert_eq!(hearing.all().map(|it| it.0).collect::<Vec<_>>(), [NEAR, WIDE]);
            assert!(hearing.all().map(|it| it.1).sum::<f32>() < 0.7);
        }
    }

    #[test]
    fn softer_speech_that_changes_nothing_is_ignored() {
        let wide = Hearing::typed("Lovely weather. Two teas.");
        assert_eq!(with_softer_speech(Hearing::typed(NEAR), wide, &vocabulary()), Hearing::typed(NEAR));
    }
}
