//! Asks Whisper what may follow any run of tokens, and never asks the same thing twice.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use super::Whisper;
use super::tokens::{Kind, Token, Tokens};

/// Tokens further than this below the likeliest, in nats, are not worth a look.
const REACH: f32 = 12.0;
const MOST_TOKENS: usize = 128;

/// What may come next. Every figure is the logarithm of a chance.
pub(super) struct Next {
    /// Likeliest first.
    pub tokens: Vec<(Token, f32)>,
    /// The log chance that the current word ends here.
    pub boundary: f32,
}

/// What Whisper thinks of the sound before it writes a word.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Impression {
    pub no_speech: f32,
    pub english: f32,
}

pub(super) struct Decoder<'a> {
    whisper: &'a mut Whisper,
    tokens: &'a Tokens,
    /// The position of the transcript's last opening token.
    origin: usize,
    /// What is in Whisper's cache from the origin on.
    cached: Vec<Token>,
    answers: HashMap<Vec<Token>, Rc<Next>>,
}

impl<'a> Decoder<'a> {
    /// Opens a transcript of the encoded sound, after a prompt of this length that is already in Whisper's cache.
    pub fn open(whisper: &'a mut Whisper, tokens: &'a Tokens, prompt_length: usize) -> Result<(Self, Impression)> {
        // Whisper judges the sound at the start of a transcript. This one is written over, since the prompt opens another.
        let logits = whisper.feed(&[tokens.start], prompt_length)?;
        let languages = &logits[tokens.languages.start as usize..tokens.languages.end as usize];
        let impression = Impression {
            no_speech: (logits[tokens.no_speech as usize] - log_sum(likeliest(logits).iter().map(|&(_, logit)| logit)))
                .exp(),
            english: languages.first().map_or(1.0, |english| (english - log_sum(languages.iter().copied())).exp()),
        };
        Ok((Self { whisper, tokens, origin: prompt_length, cached: Vec::new(), answers: HashMap::new() }, impression))
    }

    pub fn after(&mut self, text: &[Token]) -> Result<Rc<Next>> {
        if let Some(next) = self.answers.get(text) {
            return Ok(Rc::clone(next));
        }
        let wanted = [&[self.tokens.no_timestamps], text].concat();
        let last = wanted.len() - 1;
        let shared = wanted[..last].iter().zip(&self.cached).take_while(|(a, b)| a == b).count();
        let logits = self.whisper.feed(&wanted[shared..], self.origin + shared)?;
        let next = Rc::new(Next::from_logits(logits, self.tokens));
        self.cached = wanted;
        self.answers.insert(text.to_vec(), Rc::clone(&next));
        Ok(next)
    }

    /// How many runs of tokens have been asked about.
    pub fn steps(&self) -> usize {
        self.answers.len()
    }
}

impl Next {
    pub fn chance_of(&self, wanted: Token) -> f32 {
        self.tokens.iter().find(|&&(token, _)| token == wanted).map_or(-REACH, |&(_, chance)| chance)
    }

    fn from_logits(logits: &[f32], tokens: &Tokens) -> Self {
        let mut likely = likeliest(logits);
        let total = log_sum(likely.iter().map(|&(_, logit)| logit));
        likely.retain(|&(token, _)| tokens.kind(token) != Kind::Unwanted);
        let ending_word = likely.iter().filter(|&&(token, _)| tokens.kind(token) != Kind::ContinuesWord);
        let boundary = (log_sum(ending_word.map(|&(_, logit)| logit)) - total).max(-REACH);
        likely.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        let tokens = likely.into_iter().take(MOST_TOKENS).map(|(token, logit)| (token, logit - total)).collect();
        Self { tokens, boundary }
    }
}

/// The tokens within reach of the likeliest, with their logits.
fn likeliest(logits: &[f32]) -> Vec<(Token, f32)> {
    const BLOCK: usize = 64;
    // Nearly every block is out of reach, and a block's largest is found several at a time.
    let largest = |values: &[f32]| values.iter().copied().fold(f32::MIN, f32::max);
    let tops: Vec<f32> = logits.chunks(BLOCK).map(largest).collect();
    let least = largest(&tops) - REACH;
    let blocks = logits.chunks(BLOCK).zip((0..).step_by(BLOCK)).zip(tops).filter(|&(_, top)| top > least);
    let tokens = blocks.flat_map(|((block, first), _)| (first..).zip(block.iter().copied()));
    tokens.filter(|&(_, logit)| logit > least).collect()
}

/// The logarithm of a sum of exponentials.
fn log_sum(values: impl Iterator<Item = f32> + Clone) -> f32 {
    let largest = values.clone().fold(f32::MIN, f32::max);
    largest + values.map(|value| (value - largest).exp()).sum::<f32>().ln()
}
