//! How far a transcript can be trusted, and what else might have been said.

use understudy_english::spoken::{carries_on, changes_an_order};
use understudy_wire::Hearing;

use super::decoder::Impression;
use super::transcript::{Candidate, SENTENCE_ENDS, Transcript, Word};
use super::vocabulary::Vocabulary;

// What each clue adds to the log odds that a sound was words.
const PRIOR: f32 = 4.2;
const CLARITY: f32 = 2.5;
const NO_SPEECH: f32 = -2.5;
const RAN_ON: f32 = -3.0;
/// For each decibel by which the sound stands further above the room than a guest's usually does, up to a limit.
const CONTRAST: f32 = 0.3;
const USUAL_CONTRAST: f32 = 15.0;
const MOST_CONTRAST: f32 = 17.0;
/// Whisper's figures swing widely on fewer words than this, and count for less.
const ENOUGH_WORDS: f32 = 3.0;
/// One badly heard word, such as a name, counts against a turn no more than this.
const WORST_WORD: f32 = -6.0;

// The same for there being one talker. Under two at once, Whisper writes fluent words but doubts that it is speech.
const ONE_TALKER_PRIOR: f32 = 4.3;
const ONE_TALKER_CLARITY: f32 = 3.3;
const ONE_TALKER_NO_SPEECH: f32 = -12.0;

// Doubt adds up over a turn's words. At this sum of their log chances, one of them is likely to be wrong.
const SLIP_DOUBT: f32 = -5.0;
const SLIP_SHARPNESS: f32 = 2.0;
/// A rare name alone is never enough for that.
const WORST_SLIP: f32 = -3.5;
/// The rest of the words are still worth showing.
const CHANCE_AFTER_SLIP: f32 = 0.4;

/// The first few words are unclear when Whisper's chance for them is under this. The most that the rest alone can get
/// beside them is too little to go ahead on.
const UNCLEAR_OPENING: f32 = 0.25;
const LONGEST_OPENING: usize = 5;
const MOST_SHARE_WITHOUT_OPENING: f32 = 2.0;

const MOST_RIVALS: usize = 3;
const LEAST_RIVAL_SHARE: f32 = 0.03;

/// The mean logarithm of Whisper's own chance for a word.
pub(super) fn clarity(transcript: &Transcript) -> f32 {
    let chances = transcript.words.iter().map(|word| word.chosen.heard.max(WORST_WORD));
    if transcript.words.is_empty() { WORST_WORD } else { chances.sum::<f32>() / transcript.words.len() as f32 }
}

/// The chance that the sound was someone speaking English to the kiosk, and not noise, babble or another tongue.
pub(super) fn chance_of_words(transcript: &Transcript, impression: Impression, contrast: f32) -> f32 {
    if transcript.words.is_empty() {
        return 0.0;
    }
    let by_whisper =
        CLARITY * clarity(transcript) + impression.english.max(1e-3).ln() + NO_SPEECH * impression.no_speech;
    let odds = PRIOR
        + by_whisper * (transcript.words.len() as f32 / ENOUGH_WORDS).min(1.0).sqrt()
        + CONTRAST * (contrast.min(MOST_CONTRAST) - USUAL_CONTRAST)
        + if transcript.ran_on { RAN_ON } else { 0.0 };
    chance_from(odds)
}

pub(super) fn chance_of_one_talker(transcript: &Transcript, impression: Impression) -> f32 {
    if (transcript.words.len() as f32) < ENOUGH_WORDS {
        return 1.0;
    }
    chance_from(
        ONE_TALKER_PRIOR + ONE_TALKER_CLARITY * clarity(transcript) + ONE_TALKER_NO_SPEECH * impression.no_speech,
    )
}

pub(super) fn chance_of_no_slip(transcript: &Transcript) -> f32 {
    let doubt: f32 = transcript.words.iter().map(|word| word.chosen.heard.max(WORST_SLIP)).sum();
    CHANCE_AFTER_SLIP + (1.0 - CHANCE_AFTER_SLIP) * chance_from(SLIP_SHARPNESS * (doubt - SLIP_DOUBT))
}

pub(super) fn is_sentence(transcript: &Transcript) -> bool {
    transcript.words.len() as f32 > ENOUGH_WORDS
}

fn chance_from(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The words, and the transcripts that differ from them in a way that matters: the `others`, or one word changed.
pub(super) fn hearing(
    transcript: &Transcript,
    others: &[(Transcript, f32)],
    chance: f32,
    vocabulary: &Vocabulary,
) -> Hearing {
    let words = transcript.text(None);
    let mut swaps: Vec<(String, f32)> = others.iter().map(|(other, share)| (other.text(None), *share)).collect();
    swaps.retain(|(other, _)| !vocabulary.agree(&words, other));
    let mut confidence = chance / (1.0 + swaps.iter().map(|(_, share)| share).sum::<f32>());
    for (place, Word { chosen, rivals, .. }) in transcript.words.iter().enumerate() {
        let changes = rivals.iter().filter_map(|rival| {
            let text = change(chosen, rival, vocabulary)?;
            Some((transcript.text(Some((place, &text))), (rival.outlook() - chosen.outlook()).exp()))
        });
        let changes: Vec<(String, f32)> = changes.collect();
        confidence /= 1.0 + changes.iter().map(|(_, share)| share).sum::<f32>();
        swaps.extend(changes);
    }
    if let Some((rest, share)) = without_unclear_opening(transcript, vocabulary) {
        confidence /= 1.0 + share;
        swaps.push((rest, share));
    }
    swaps.retain(|&(_, share)| share >= LEAST_RIVAL_SHARE);
    swaps.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut rivals: Vec<_> = swaps.into_iter().take(MOST_RIVALS).map(|(text, it)| (text, it * confidence)).collect();
    let mut first = (words, confidence);
    if let Some(likelier) = rivals.first_mut().filter(|rival| rival.1 > confidence) {
        std::mem::swap(likelier, &mut first);
    }
    Hearing { words: first.0, confidence: first.1, rivals }
}

/// A guest's first words are often soft, and a misheard "could we get" can make a remark of an order. So where the
/// words before the first that matters are unclear, the rest alone is a rival. Its share grows with the doubt.
fn without_unclear_opening(transcript: &Transcript, vocabulary: &Vocabulary) -> Option<(String, f32)> {
    let first = transcript.words.iter().position(|word| vocabulary.matters(&word.chosen.word()))?;
    let (opening, rest) = transcript.words.split_at(first);
    let chance = opening.iter().map(|word| word.chosen.heard).sum::<f32>().exp();
    let is_plain = |word: &Word| {
        let text = word.chosen.word();
        !(word.punctuation.contains(SENTENCE_ENDS) || changes_an_order(&text) || carries_on(&text))
    };
    let may_go = chance < UNCLEAR_OPENING && first <= LONGEST_OPENING && rest.len() > 1 && opening.iter().all(is_plain);
    let rest = Transcript { words: rest.to_vec(), ran_on: false };
    may_go.then(|| (rest.text(None), (UNCLEAR_OPENING / chance).min(MOST_SHARE_WITHOUT_OPENING)))
}

/// What a rival would put in the place of the chosen word, if that matters. It may be a word more, or a word fewer.
fn change(chosen: &Candidate, rival: &Candidate, vocabulary: &Vocabulary) -> Option<String> {
    let matters = |candidate: &Candidate| vocabulary.matters(&candidate.word());
    if rival.next_key == Some(chosen.key()) {
        (matters(rival) || vocabulary.are_neighbours(&rival.key(), &chosen.key()))
            .then(|| format!("{}{}", rival.text, chosen.text))
    } else if chosen.next_key == Some(rival.key()) {
        (matters(chosen) || vocabulary.are_neighbours(&chosen.key(), &rival.key())).then(String::new)
    } else {
        (matters(chosen) || matters(rival)).then(|| rival.text.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_chances(chances: &[f32]) -> Transcript {
        let chosen = |chance: &f32| Candidate { heard: chance.ln(), ..Candidate::default() };
        let word = |chance| Word { chosen: chosen(chance), rivals: Vec::new(), punctuation: String::new() };
        Transcript { words: chances.iter().map(word).collect(), ran_on: false }
    }

    #[test]
    fn several_doubtful_words_leave_no_certainty_where_one_rare_word_or_a_long_clear_turn_does() {
        assert!(chance_of_no_slip(&with_chances(&[&[0.95; 12][..], &[0.2; 3]].concat())) < 0.7);
        assert!(chance_of_no_slip(&with_chances(&[0.95, 0.95, 0.95, 0.0001])) > 0.9);
        assert!(chance_of_no_slip(&with_chances(&[0.95; 50])) > 0.9);
    }
}
