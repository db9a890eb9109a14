//! From sound to what the guest said.

use anyhow::Result;

use super::turn::Turn;
use super::{Detector, FRAME, RATE, Whisper, frames};
use crate::menu::Menu;
use crate::visit::Hearing;

/// What the visit expects to hear next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    pub expected: Vec<String>,
}

pub struct Ears {
    detector: Detector,
    whisper: Whisper,
    prompt: Vec<i32>,
    hints: Hints,
    turn: Turn,
    waiting: Vec<f32>,
    button: Option<bool>,
}

pub enum Noticed {
    SpeechStarted,
    Heard(Option<Hearing>),
}

impl Ears {
    pub fn new(detector: Detector, whisper: Whisper, menu: &Menu) -> Result<Self> {
        let names = menu.items.iter().chain(menu.options.iter().map(|option| &option.entry));
        let mut prompt = whisper.tokenize(&names.map(|entry| format!(" {},", entry.name)).collect::<String>())?;
        prompt.truncate(100);
        Ok(Self {
            detector,
            whisper,
            prompt,
            hints: Hints::default(),
            turn: Turn::default(),
            waiting: Vec::new(),
            button: None,
        })
    }

    pub fn expect(&mut self, hints: Hints) {
        self.hints = hints;
    }

    pub fn wait_for_button(&mut self) {
        self.button = Some(false);
    }

    pub fn press(&mut self, down: bool, tell: &mut dyn FnMut(Noticed)) -> Result<()> {
        self.button = self.button.map(|_| down);
        if self.button == Some(false) { self.break_off(tell) } else { Ok(()) }
    }

    pub fn push(&mut self, samples: &[f32], tell: &mut dyn FnMut(Noticed)) -> Result<()> {
        if self.button != Some(false) {
            self.waiting.extend(samples);
        }
        let whole: Vec<f32> = self.waiting.drain(..self.waiting.len() / FRAME * FRAME).collect();
        for frame in whole.as_chunks().0 {
            let had_started = self.turn.has_started();
            self.turn.push(frame, self.detector.chance_of_speech(frame)?);
            if self.turn.has_started() && !had_started {
                tell(Noticed::SpeechStarted);
            }
            if self.turn.pause() >= frames(700) || self.turn.length() > frames(15_000) {
                self.break_off(tell)?;
            }
        }
        Ok(())
    }

    pub fn work_ahead(&mut self) -> Result<()> {
        Ok(())
    }

    pub fn break_off(&mut self, tell: &mut dyn FnMut(Noticed)) -> Result<()> {
        let turn = std::mem::take(&mut self.turn);
        self.detector.reset();
        if turn.has_started() {
            tell(Noticed::Heard(self.recognize(turn.clip())?));
        }
        Ok(())
    }

    pub fn hear_recording(&mut self, samples: &[f32]) -> Result<Option<Hearing>> {
        let mut heard = None;
        let tell = &mut |noticed| {
            if let Noticed::Heard(Some(hearing)) = noticed {
                heard = Some(hearing);
            }
        };
        self.push(samples, tell)?;
        self.break_off(tell)?;
        Ok(heard)
    }

    fn recognize(&mut self, clip: &[f32]) -> Result<Option<Hearing>> {
        self.whisper.encode(clip, (clip.len() + RATE).max(8 * RATE))?;
        let context = self.whisper.context();
        let (end, mut token) = (context.token_eot(), context.token_not());
        let start = [context.token_sot(), context.token_lang(0), context.token_transcribe()];
        let prompt = [&[context.token_prev()], &self.prompt[..], &start].concat();
        self.whisper.feed(&prompt, 0)?;
        let mut bytes = Vec::new();
        for position in prompt.len()..prompt.len() + 60 {
            let logits = self.whisper.step(token, position)?;
            token = (0..=end).max_by(|&a, &b| logits[a as usize].total_cmp(&logits[b as usize])).unwrap_or(end);
            if token == end {
                break;
            }
            bytes.extend(self.whisper.context().token_to_bytes(token)?);
        }
        Ok(Some(Hearing { words: String::from_utf8_lossy(&bytes).trim().into(), confidence: 0.8, rivals: Vec::new() }))
    }
}

#[cfg(test)]
mod tests {
    use crate::cli::models::ModelArgs;

    #[test]
    fn synthesized_speech_is_heard() {
        let models = ModelArgs { threads: Some(1), ..ModelArgs::default() };
        let mut voice = models.guest_voice().unwrap();
        let sound =
            crate::audio::resample(&voice.speak("Could we have the bill, please?").unwrap(), voice.rate(), 16_000);
        let heard = models.ears(&Default::default()).unwrap().hear_recording(&sound).unwrap().unwrap();
        assert!(heard.words.contains("have the bill"), "{heard:?}");
    }
}
