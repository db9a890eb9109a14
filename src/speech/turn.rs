//! End-pointing: where a turn starts, where it pauses and which of its sound is worth recognizing.

use std::ops::Range;

use super::{FRAME, frames};

/// A frame at least this likely to be speech counts as speech; within speech, the lower figure is enough.
const ONSET_CHANCE: f32 = 0.5;
const SUSTAIN_CHANCE: f32 = 0.35;
/// Speech starts a turn once it has lasted this long.
const SHORTEST_SPEECH: usize = frames(64);
/// Kept before the first speech and after the last, for the soft sounds that the detector misses.
const PRE_ROLL: usize = frames(384);
pub(super) const POST_ROLL: usize = frames(192);

/// The sound of the turn so far, or the last moment of the room if none has started.
#[derive(Default)]
pub(super) struct Turn {
    samples: Vec<f32>,
    /// The frames from the first speech to the last.
    speech: Option<Range<usize>>,
    /// How many frames running have been speech.
    run: usize,
}

impl Turn {
    pub fn push(&mut self, frame: &[f32; FRAME], chance: f32) {
        self.samples.extend(frame);
        let least = if self.run > 0 { SUSTAIN_CHANCE } else { ONSET_CHANCE };
        self.run = if chance >= least { self.run + 1 } else { 0 };
        let now = self.length();
        if self.run >= SHORTEST_SPEECH {
            self.speech.get_or_insert(now - self.run..now).end = now;
        } else if self.speech.is_none() {
            self.samples.drain(..now.saturating_sub(PRE_ROLL + SHORTEST_SPEECH) * FRAME);
        }
    }

    pub fn has_started(&self) -> bool {
        self.speech.is_some()
    }

    /// In frames.
    pub fn length(&self) -> usize {
        self.samples.len() / FRAME
    }

    /// Frames since the last speech.
    pub fn pause(&self) -> usize {
        self.speech.as_ref().map_or(0, |speech| self.length() - speech.end)
    }

    pub fn clip(&self) -> &[f32] {
        let end = self.speech.as_ref().map_or(0, |speech| (speech.end + POST_ROLL).min(self.length()));
        &self.samples[..end * FRAME]
    }
}
