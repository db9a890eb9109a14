//! Writes a whole transcript word by word, then goes back to where a word of the menu lost to one that led nowhere.
//!
//! "A cup of" is likelier than "a cappuccino" until nothing is heard after it, so only whole readings can be compared.

use anyhow::Result;

use super::search::Search;
use super::tokens::Token;
use super::transcript::{Candidate, Transcript, Word, is_looping};
use super::vocabulary::{FUNCTION_WORD, Position};

/// Limits for each second of sound. Nobody speaks more tokens than this. Only noise uses up the decoder steps, and after
/// that rival words are no longer followed.
const TOKENS_A_SECOND: f32 = 8.0;
const STEPS_A_SECOND: f32 = 10.0;
const SPARE_TOKENS: usize = 8;
const SPARE_STEPS: usize = 10;
/// The longest clip that may hold just one word, counting the quiet before and after it.
const LONE_WORD_SECONDS: f32 = 1.5;
/// Letters for each second of loud sound. Nobody speaks fewer than the first, after a moment's grace.
const FEWEST_LETTERS: f32 = 10.0;
const GRACE_SECONDS: f32 = 0.6;
const USUAL_LETTERS: f32 = 14.0;
/// In a short window Whisper is unsure where the sound ends, and tends to start again. So once the letters are as many
/// as usual, this log chance of the end is enough.
const FAIR_CHANCE_OF_END: f32 = -3.0;
/// A word is gone back to when it and this many after it lose more than its rival would.
const WORDS_TO_GO_WRONG: usize = 3;
const MOST_MERIT: f32 = 0.25;
const MOST_RETURNS: usize = 2;

/// How long a clip is, in seconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Length {
    pub whole: f32,
    /// The part in which the voice is near its full level.
    pub loud: f32,
}

impl Length {
    fn most_tokens(self) -> usize {
        SPARE_TOKENS + (self.whole * TOKENS_A_SECOND) as usize
    }

    fn most_steps(self) -> usize {
        SPARE_STEPS + (self.whole * STEPS_A_SECOND) as usize
    }
}

/// A transcript as far as it has been written.
#[derive(Clone, Default)]
struct Draft {
    words: Vec<Word>,
    tokens: Vec<Token>,
    /// For each word: where its tokens start, and its merit with that of the marks after it.
    entries: Vec<(usize, f32)>,
    ran_on: bool,
    has_looped: bool,
    /// Whisper would have stopped with too few words for the sound, and was made to go on.
    was_pressed: bool,
}

impl Draft {
    fn add(&mut self, chosen: Candidate, rivals: Vec<Candidate>) {
        self.entries.push((self.tokens.len(), merit(&chosen)));
        self.tokens.extend(&chosen.tokens);
        self.words.push(Word { chosen, rivals, punctuation: String::new() });
    }

    fn merit(&self) -> f32 {
        self.entries.iter().map(|&(_, merit)| merit).sum()
    }

    fn letters(&self) -> f32 {
        self.words.iter().map(|word| word.chosen.text.len()).sum::<usize>() as f32
    }

    fn is_sound(&self) -> bool {
        !(self.ran_on || self.has_looped || self.was_pressed)
    }

    fn up_to(&self, place: usize) -> Self {
        let (words, entries) = (self.words[..place].to_vec(), self.entries[..place].to_vec());
        Self { words, entries, tokens: self.tokens[..self.entries[place].0].to_vec(), ..Self::default() }
    }

    fn finish(self) -> Transcript {
        Transcript::without_repeats(self.words, self.ran_on || self.was_pressed)
    }
}

/// A word's score, counted so that a reading gains nothing by having more words.
fn merit(candidate: &Candidate) -> f32 {
    (candidate.score - FUNCTION_WORD).min(MOST_MERIT)
}

/// The best transcript, and any other that was written out, with its chance as a share of the best's.
pub(super) fn write(search: &mut Search, length: Length) -> Result<(Transcript, Vec<(Transcript, f32)>)> {
    let mut first = carry_on(search, Draft::default(), length)?;
    let mut drafts = Vec::new();
    for _ in 0..MOST_RETURNS {
        let Some((place, rank)) = best_return(search, &first) else { break };
        let mut other = first.up_to(place);
        other.add(first.words[place].rivals.remove(rank), Vec::new());
        drafts.push(carry_on(search, other, length)?);
    }
    drafts.retain(Draft::is_sound);
    drafts.extend((first.is_sound() || drafts.is_empty()).then_some(first));
    drafts.sort_by(|a, b| b.merit().total_cmp(&a.merit()));
    let best = drafts.remove(0);
    let others = drafts.into_iter().map(|other| ((other.merit() - best.merit()).exp(), other));
    let others = others.map(|(share, other)| (other.finish(), share)).collect();
    Ok((best.finish(), others))
}

/// The place and rank of the rival that has most to gain. It matters, and the chosen word leads neither to it nor
/// to what it leads to.
fn best_return(search: &Search, draft: &Draft) -> Option<(usize, usize)> {
    let mut returns = Vec::new();
    for (place, Word { chosen, rivals, .. }) in draft.words.iter().enumerate() {
        let after = draft.entries[place + 1..].iter().take(WORDS_TO_GO_WRONG);
        let lost: f32 = after.map(|&(_, merit)| merit.min(0.0)).sum();
        for (rank, rival) in rivals.iter().enumerate() {
            let gain = rival.score - chosen.score - lost;
            let leads_elsewhere = rival.next_key != chosen.next_key && chosen.next_key != Some(rival.key());
            if gain > 0.0 && leads_elsewhere && search.vocabulary.matters(&rival.word()) {
                returns.push((gain, (place, rank)));
            }
        }
    }
    returns.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, found)| found)
}

fn carry_on(search: &mut Search, mut draft: Draft, length: Length) -> Result<Draft> {
    let end = search.tokens.end;
    while draft.tokens.len() < length.most_tokens() {
        let next = search.decoder.after(&draft.tokens)?;
        let is_enough = draft.letters() >= USUAL_LETTERS * length.loud
            && draft.words.last().is_some_and(|last| !last.punctuation.is_empty());
        let mut mark = search.mark_after(&draft.tokens)?;
        if is_enough && next.chance_of(end) >= FAIR_CHANCE_OF_END {
            mark = Some(end);
        } else if mark == Some(end) && draft.letters() < FEWEST_LETTERS * (length.loud - GRACE_SECONDS) {
            (mark, draft.was_pressed) = (None, true);
        }
        if let Some(mark) = mark {
            let Some((last, entry)) = draft.words.last_mut().zip(draft.entries.last_mut()) else { return Ok(draft) };
            entry.1 += next.chance_of(mark) - next.boundary;
            last.punctuation += &search.tokens.text(&[mark]);
            draft.tokens.push(mark);
            if mark == end || is_looping(&draft.words) {
                draft.has_looped = mark != end;
                return Ok(draft);
            }
            continue;
        }
        let previous = draft.words.last().map(|word| word.chosen.key()).unwrap_or_default();
        let is_alone = draft.words.is_empty() && length.whole < LONE_WORD_SECONDS;
        let place = if is_alone { Position::Alone } else { Position::After(&previous) };
        let mut rivals = search.next_words(&draft.tokens, place, search.decoder.steps() < length.most_steps())?;
        if rivals.is_empty() {
            break;
        }
        draft.add(rivals.remove(0), rivals);
    }
    Ok(Draft { ran_on: true, ..draft })
}
