//! One clip to words: the echo is taken out, the clip is encoded, and a transcript is written and judged.

use std::time::{Duration, Instant};

use anyhow::Result;
use understudy_meaning::Names;
use understudy_wire::Hearing;

use super::audio::without_reverb;
use super::confidence::{chance_of_no_slip, chance_of_one_talker, chance_of_words, clarity, hearing, is_sentence};
use super::decoder::Decoder;
use super::search::Search;
use super::tokens::Tokens;
use super::vocabulary::Vocabulary;
use super::writing::{self, Length};
use super::{RATE, Whisper, prompt};

/// Whisper keeps the logits of every token in a batch, at 200 kB each.
const PROMPT_BATCH: usize = 16;
/// Whisper mishears a word that starts on the first sample.
const SILENT_LEAD_IN: usize = RATE / 20;
/// The silence after a clip, by which Whisper knows that it has ended.
const SILENT_TAIL: usize = RATE * 15 / 100;
/// Whisper loops in a window much shorter than this.
const SHORTEST_WINDOW: usize = RATE * 320 / 100;
/// Under this, the words are too unlikely to show.
const LEGIBLE_CHANCE: f32 = 0.3;
const LEGIBLE_SENTENCE_CHANCE: f32 = 0.12;
/// A voice this far above the room, for this long, was a guest's turn even if none of it is understood.
const PLAIN_CONTRAST: f32 = 15.0;
const PLAIN_LENGTH: usize = RATE * 3 / 2;

/// Where the time has gone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub detecting: Duration,
    pub removing_reverb: Duration,
    pub encoding: Duration,
    pub decoding: Duration,
    /// Clips that were read. Doubt about who spoke makes it more than one for a turn.
    pub readings: usize,
}

pub(super) struct Recognizer {
    whisper: Whisper,
    tokens: Tokens,
    prompt_length: usize,
    pub vocabulary: Vocabulary,
    pub effort: Effort,
}

impl Recognizer {
    pub fn new(whisper: Whisper, names: &Names) -> Result<Self> {
        let tokens = whisper.tokens();
        let (prompt_length, vocabulary, effort) = Default::default();
        let mut recognizer = Self { whisper, tokens, prompt_length, vocabulary, effort };
        recognizer.learn(names)?;
        Ok(recognizer)
    }

    /// Reads the menu to Whisper once, against a hiss, which steers better than silence does.
    pub fn learn(&mut self, names: &Names) -> Result<()> {
        let vocabulary = Vocabulary::of(names);
        let prompt = prompt::standing(&vocabulary.names_for_prompt(), &self.tokens);
        let mut dice = fastrand::Rng::with_seed(0);
        let hiss: Vec<f32> = (0..SHORTEST_WINDOW).map(|_| 0.4 * (dice.f32() - 0.5)).collect();
        self.whisper.encode(&hiss, SHORTEST_WINDOW + RATE / 2)?;
        for (index, batch) in prompt.chunks(PROMPT_BATCH).enumerate() {
            self.whisper.feed(batch, index * PROMPT_BATCH)?;
        }
        (self.prompt_length, self.vocabulary) = (prompt.len(), vocabulary);
        Ok(())
    }

    /// `None` when the clip was nobody's turn.
    pub fn recognize(&mut self, clip: &[f32], loud_seconds: f32, contrast: f32) -> Result<Option<Hearing>> {
        let length = Length { whole: clip.len() as f32 / RATE as f32, loud: loud_seconds };
        self.encode(clip)?;
        let started = Instant::now();
        let (decoder, impression) = Decoder::open(&mut self.whisper, &self.tokens, self.prompt_length)?;
        let mut search = Search { decoder, tokens: &self.tokens, vocabulary: &self.vocabulary };
        let (transcript, others) = writing::write(&mut search, length)?;
        self.effort.decoding += started.elapsed();
        self.effort.readings += 1;

        let chance = chance_of_words(&transcript, impression, contrast);
        let trust = chance * chance_of_one_talker(&transcript, impression) * chance_of_no_slip(&transcript);
        let hearing = hearing(&transcript, &others, trust, &self.vocabulary);
        let steps = search.decoder.steps();
        tracing::trace!(?length, steps, ?impression, clarity = clarity(&transcript), contrast, chance, ?hearing);
        let is_legible = chance >= if is_sentence(&transcript) { LEGIBLE_SENTENCE_CHANCE } else { LEGIBLE_CHANCE };
        let was_spoken = contrast >= PLAIN_CONTRAST && clip.len() >= PLAIN_LENGTH;
        Ok(if is_legible { Some(hearing) } else { was_spoken.then(Hearing::default) })
    }

    fn encode(&mut self, clip: &[f32]) -> Result<()> {
        let started = Instant::now();
        let clip = without_reverb(clip)?;
        let dried = Instant::now();
        let peak = clip.iter().fold(1e-4, |peak, sample| sample.abs().max(peak));
        let lead_in = std::iter::repeat_n(0.0, SILENT_LEAD_IN);
        let clip: Vec<f32> = lead_in.chain(clip.iter().map(|sample| sample * 0.5 / peak)).collect();
        self.whisper.encode(&clip, (clip.len() + SILENT_TAIL).max(SHORTEST_WINDOW))?;
        self.effort.removing_reverb += dried - started;
        self.effort.encoding += dried.elapsed();
        Ok(())
    }
}
