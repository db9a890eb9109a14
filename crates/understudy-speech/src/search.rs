//! Finds the next word, weighing what Whisper hears against what a guest is likely to say.
//!
//! Where Whisper is certain this costs what a greedy search does. Where it is not, each rival word is spelled out to
//! its end and followed one word further before one is chosen.

use anyhow::Result;
use understudy_english::spoken::keys;

use super::decoder::Decoder;
use super::tokens::{Kind, Token, Tokens};
use super::transcript::Candidate;
use super::vocabulary::{FUNCTION_WORD, Position, Vocabulary, is_small_word};

/// A word is a rival when its score is within this many nats of the best.
const MARGIN: f32 = 3.0;
/// One that could not change an order must come closer: to a word that could, and to one such as "the".
const MARGIN_OF_LESSER_WORD: f32 = 2.0;
const MARGIN_BESIDE_SMALL_WORD: f32 = 1.0;
const MOST_RIVALS: usize = 2;
/// At each place: how many of Whisper's tokens are looked at, and how many may lead to an unknown word.
const MOST_BRANCHES: usize = 24;
const MOST_UNKNOWN_BRANCHES: usize = 2;
const MOST_STEPS_FOR_A_WORD: usize = 10;
const LONGEST_WORD: usize = 6;

pub(super) struct Search<'a> {
    pub decoder: Decoder<'a>,
    pub tokens: &'a Tokens,
    pub vocabulary: &'a Vocabulary,
}

impl Search<'_> {
    /// The best next word, and its rivals if there is time for them.
    pub fn next_words(&mut self, written: &[Token], place: Position, has_time: bool) -> Result<Vec<Candidate>> {
        let mut rivals = self.words_after(written, place, if has_time { MARGIN } else { 0.0 })?;
        self.look_ahead(written, &mut rivals)?;
        Ok(rivals)
    }

    /// The next token, if it is punctuation or the end. The vocabulary's bonuses are left out, or they would invent words.
    pub fn mark_after(&mut self, written: &[Token]) -> Result<Option<Token>> {
        let (next, is_joined) = (self.decoder.after(written)?, self.may_join(written));
        let mut likeliest = next.tokens.iter().map(|&(token, _)| (token, self.tokens.kind(token)));
        let first = likeliest.find(|&(_, kind)| kind != Kind::ContinuesWord || is_joined);
        Ok(first.filter(|(_, kind)| matches!(kind, Kind::Punctuation | Kind::End)).map(|(token, _)| token))
    }

    /// Whether the next word may start without a space, as in "take-away" and "3.50".
    fn may_join(&self, written: &[Token]) -> bool {
        let ending = self.tokens.text(&written[written.len().saturating_sub(2)..]);
        let is_in_number = ending.strip_suffix(['.', ',']).is_some_and(|rest| rest.ends_with(|c: char| c.is_numeric()));
        is_in_number || ending.ends_with('-')
    }

    /// The best whole word and those within the margin of it, best first, by a best-first search over spellings.
    fn words_after(&mut self, written: &[Token], place: Position, margin: f32) -> Result<Vec<Candidate>> {
        let (next, is_joined) = (self.decoder.after(written)?, self.may_join(written));
        let before = if is_joined { 0.0 } else { -next.boundary };
        let nothing = Candidate { heard: before, ..Candidate::default() };
        let starts = |kind| kind == Kind::StartsWord || (is_joined && kind == Kind::ContinuesWord);
        let mut open = self.branches(&nothing, &next.tokens, starts, place);
        let mut whole: Vec<Candidate> = Vec::new();
        for _ in 0..MOST_STEPS_FOR_A_WORD {
            let least = whole.first().map_or(f32::MIN, |best| best.score - margin);
            let is_idle = |part: &Candidate| whole.first().is_some_and(|best| !self.is_worth_a_step(part, best));
            let is_done = |part: &Candidate| whole.iter().any(|it| it.heard > part.heard && it.word() == part.word());
            open.retain(|part| part.score >= least && !is_done(part) && !is_idle(part));
            open.sort_by(|a, b| a.score.total_cmp(&b.score));
            let Some(mut part) = open.pop() else { break };
            let next = self.decoder.after(&[written, &part.tokens].concat())?;
            if part.tokens.len() < LONGEST_WORD {
                open.extend(self.branches(&part, &next.tokens, |kind| kind == Kind::ContinuesWord, place));
            }
            part.heard += next.boundary;
            part.score = part.heard + self.vocabulary.bonus(&part.word(), place);
            whole.push(part);
            whole.sort_by(|a, b| b.score.total_cmp(&a.score));
        }
        let (least, mut seen) =
            (whole.first().map_or(0.0, |best| best.score - margin), std::collections::HashSet::new());
        whole.retain(|candidate| candidate.score >= least && seen.insert(keys(&candidate.text)));
        whole.truncate(1 + MOST_RIVALS);
        Ok(whole)
    }

    /// Whether a part of a word may come to a rival of the best word, and not to the same in another spelling.
    fn is_worth_a_step(&self, part: &Candidate, best: &Candidate) -> bool {
        let margin = match [part, best].map(|it| self.vocabulary.may_matter(&it.word())) {
            [true, _] => MARGIN,
            // "With" may go on to "with oat".
            _ if best.word().starts_with(&part.word()) => MARGIN,
            [false, true] => MARGIN_OF_LESSER_WORD,
            [false, false] if is_small_word(&best.word()) => MARGIN_BESIDE_SMALL_WORD,
            [false, false] => MARGIN,
        };
        let is_same =
            keys(&part.text) == keys(&best.text) || self.vocabulary.can_only_become(&part.word(), &best.word());
        part.score >= best.score - margin && !is_same
    }

    /// A part of a word made one token longer, each way scored by the best that it could come to.
    fn branches(
        &self,
        part: &Candidate,
        next: &[(Token, f32)],
        fits: impl Fn(Kind) -> bool,
        place: Position,
    ) -> Vec<Candidate> {
        let fitting = next.iter().filter(|&&(token, _)| fits(self.tokens.kind(token))).take(MOST_BRANCHES);
        let branch = |(rank, &(token, chance)): (usize, &(Token, f32))| {
            let tokens = [&part.tokens[..], &[token]].concat();
            let (text, heard) = (self.tokens.text(&tokens), part.heard + chance);
            let bonus = self.vocabulary.best_bonus(&text.trim().to_lowercase(), place);
            (bonus > 0.0 || rank < MOST_UNKNOWN_BRANCHES).then_some(Candidate {
                tokens,
                text,
                heard,
                score: heard + bonus,
                ..Candidate::default()
            })
        };
        fitting.enumerate().filter_map(branch).collect()
    }

    /// Adds to each rival's score that of the best word or stop after it.
    fn look_ahead(&mut self, written: &[Token], rivals: &mut [Candidate]) -> Result<()> {
        if rivals.len() < 2 {
            return Ok(());
        }
        // "Without" is rivalled by "with oat", not by "with".
        let words: Vec<String> = rivals.iter().map(Candidate::word).collect();
        for (rival, word) in rivals.iter_mut().zip(&words) {
            if words.iter().any(|longer| longer.starts_with(word) && longer.len() >= word.len() + 3) {
                self.take_next_word(written, rival)?;
            }
        }
        // Backwards, so that Whisper's cache is left holding the likeliest.
        for rival in rivals.iter_mut().rev() {
            (rival.ahead, rival.next_key) = self.best_after([written, &rival.tokens].concat(), &rival.key())?;
        }
        // Where one rival leads to another, as "cold" does to "milk", it would then go on as that one does.
        let aheads: Vec<(String, f32)> = rivals.iter().map(|rival| (rival.key(), rival.ahead)).collect();
        for rival in rivals.iter_mut() {
            let skipping = aheads.iter().find(|(key, _)| rival.next_key.as_ref() == Some(key) && *key != rival.key());
            rival.ahead += skipping.map_or(0.0, |(_, ahead)| ahead - FUNCTION_WORD);
        }
        rivals.sort_by(|a, b| b.outlook().total_cmp(&a.outlook()));
        Ok(())
    }

    fn take_next_word(&mut self, written: &[Token], rival: &mut Candidate) -> Result<()> {
        let (written, key) = ([written, &rival.tokens].concat(), rival.key());
        if self.mark_after(&written)?.is_none()
            && let Some(next) = self.words_after(&written, Position::After(&key), 0.0)?.first()
        {
            rival.tokens.extend(&next.tokens);
            rival.text += &next.text;
            rival.heard += next.heard;
            // Two words get no more for being two.
            rival.score += next.score - self.vocabulary.bonus_for_stopping(&key);
        }
        Ok(())
    }

    fn best_after(&mut self, mut written: Vec<Token>, key: &str) -> Result<(f32, Option<String>)> {
        let is_slight = |mark: &Token| [",", "-"].contains(&self.tokens.text(&[*mark]).as_str());
        written.extend(self.mark_after(&written)?.filter(is_slight));
        if let Some(mark) = self.mark_after(&written)? {
            let next = self.decoder.after(&written)?;
            return Ok((next.chance_of(mark) - next.boundary + self.vocabulary.bonus_for_stopping(key), None));
        }
        let words = self.words_after(&written, Position::After(key), 0.0)?;
        Ok(words.first().map_or((-MARGIN, None), |word| (word.score, Some(word.key()))))
    }
}
