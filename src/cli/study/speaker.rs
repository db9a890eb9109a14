//! The study's guest: a synthesized voice, heard by Whisper in quiet and in babble.

use anyhow::Result;

use crate::audio::{RATE, resample};
use crate::cli::models::ModelArgs;
use crate::menu::Menu;
use crate::speech::{Ears, Voice};
use crate::visit::Hearing;

const BABBLE_SAMPLES: usize = 12 * RATE as usize;
const BABBLE_SENTENCES: usize = 48;
const MARGIN_SAMPLES: usize = RATE as usize / 2;

pub struct Speaker {
    voice: Voice,
    ears: Ears,
    babble: Vec<f32>,
    snr: i8,
    dice: fastrand::Rng,
}

fn loudness(samples: &[f32]) -> f32 {
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len().max(1) as f32).sqrt()
}

impl Speaker {
    /// The babble is many sentences of `chatter` at once, each at a pitch of its own.
    pub fn new(models: &ModelArgs, menu: &Menu, chatter: &[String], snr: i8) -> Result<Self> {
        let (mut voice, mut dice) = (models.guest_voice()?, fastrand::Rng::with_seed(0));
        let mut babble = vec![0.0; BABBLE_SAMPLES];
        for sentence in dice.choose_multiple(chatter, BABBLE_SENTENCES) {
            let start = dice.usize(..BABBLE_SAMPLES);
            for (index, sample) in resample(&voice.speak(sentence)?, dice.u32(15..24) * 1000, RATE).iter().enumerate() {
                babble[(start + index) % BABBLE_SAMPLES] += sample;
            }
        }
        Ok(Self { voice, ears: models.ears(menu)?, babble, snr, dice })
    }

    /// What is heard of the words in quiet and in noise. The recognizer gets no hint from the context.
    pub fn say(&mut self, words: &str) -> Result<(Hearing, Hearing)> {
        let speech = resample(&self.voice.speak(words)?, self.voice.rate(), RATE);
        let gain =
            loudness(&speech) / loudness(&self.babble).max(f32::EPSILON) / 10_f32.powf(f32::from(self.snr) / 20.0);
        let clean = [&[0.0; MARGIN_SAMPLES][..], &speech, &[0.0; MARGIN_SAMPLES]].concat();
        let babble = self.babble.iter().cycle().skip(self.dice.usize(..BABBLE_SAMPLES));
        let noisy: Vec<f32> = clean.iter().zip(babble).map(|(speech, noise)| 0.5 * (speech + gain * noise)).collect();
        let mut hear = |samples: &[f32]| self.ears.hear_recording(samples).map(Option::unwrap_or_default);
        Ok((hear(&clean)?, hear(&noisy)?))
    }
}
