//! End-pointing: which of the sound is a guest's turn.
//!
//! The detector says what is speech, but in a café that is everything. So the guest's speech must also stand out from
//! the room, and the turn ends when nothing does, whether or not the room goes quiet.

use std::collections::VecDeque;
use std::ops::Range;

use super::talker::{self, Frame};
use super::{FRAME, frames};

/// A frame at least this likely to be speech is voiced; just after another, the lower figure is enough.
const ONSET_CHANCE: f32 = 0.5;
const SUSTAIN_CHANCE: f32 = 0.35;

/// A turn starts with a voiced frame this many decibels above the room.
const LEAST_CONTRAST: f32 = 9.0;
/// A sound that is less than this above the room is only the room.
const ROOM_WAVER: f32 = 1.5;
const SILENCE: f32 = -120.0;

/// The room's level is the one that this share of its latest frames are under.
const ROOM_SHARE: f32 = 0.3;
const ROOM_MEMORY: usize = frames(9600);
const LEAST_ROOM_MEMORY: usize = frames(800);
/// Kept before the guest's first frame and after their last, for soft sounds.
const PRE_ROLL: usize = frames(288);
const POST_ROLL: usize = frames(224);
/// A voice that is hardly above the room sinks into it at the end, so more is kept.
const FAINT_CONTRAST: f32 = 14.0;
const FAINT_POST_ROLL: usize = frames(576);
/// What is kept while no turn has started, since its first words may be too soft to start it.
const LOOK_BACK: usize = frames(4000);
pub(super) const CLOSING_SILENCE: usize = frames(700);

/// Where a guest's speech lies.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Speech {
    /// The samples that are worth recognizing. Until the pause is long enough, it ends beyond those that there are.
    pub clip: Range<usize>,
    /// The same with the softer speech beside it that may be the guest's too.
    pub wide: Range<usize>,
    /// Frames since the last of that.
    pub pause: usize,
    /// The sample at which the guest's own speech ends.
    pub last_sound: usize,
    /// How loud the voice is, in decibels.
    pub level: f32,
    /// How many decibels the loudest frame is above the room.
    pub contrast: f32,
}

impl Speech {
    /// Whether it is loud enough to start a turn.
    pub fn stands_out(&self) -> bool {
        self.contrast >= LEAST_CONTRAST
    }
}

/// The sound since the last turn ended.
#[derive(Default)]
pub(super) struct Turn {
    samples: Vec<f32>,
    frames: Vec<Frame>,
    /// The power of the last three frames.
    powers: [f32; 3],
    room: VecDeque<f32>,
    /// Sound before this frame is never cut off the start, since it was known to be the guest's.
    kept_from: Option<usize>,
    /// Every phrase until the turn is cleared is part of it.
    spans_pauses: bool,
}

impl Turn {
    pub fn push(&mut self, samples: &[f32; FRAME], chance: f32) {
        self.powers = [self.powers[1], self.powers[2], power(samples)];
        let level = decibels(self.powers.iter().sum::<f32>() / 3.0);
        // One frame alone is a click, so a run is voiced from its second frame, and its first with it.
        let last = self.frames.last_mut().filter(|last| last.is_voiced || last.chance >= ONSET_CHANCE);
        let is_voiced = last.filter(|_| chance >= SUSTAIN_CHANCE).map(|last| last.is_voiced = true).is_some();
        self.frames.push(Frame { level, chance, is_voiced });
        self.samples.extend(samples);
        self.room.push_back(level);
        self.room.drain(..self.room.len().saturating_sub(ROOM_MEMORY));
    }

    /// Forgets what is too old to be the start of a turn.
    pub fn trim(&mut self) {
        let excess = self.frames.len().saturating_sub(LOOK_BACK);
        self.frames.drain(..excess);
        self.samples.drain(..excess * FRAME);
    }

    /// Forgets the turn, but not the room.
    pub fn clear(&mut self) {
        *self = Self { room: std::mem::take(&mut self.room), ..Self::default() };
    }

    /// Holds on to the sound from this sample on, however long its pauses.
    pub fn keep(&mut self, start: usize) {
        self.kept_from = Some(start / FRAME);
        self.span_pauses();
    }

    pub fn span_pauses(&mut self) {
        self.spans_pauses = true;
    }

    pub fn samples(&self) -> &[f32] {
        &self.samples
    }

    /// Judged anew each time: a louder voice shows that what came before it was only the room.
    pub fn speech(&self) -> Option<Speech> {
        let room = self.room_level();
        let talker = talker::find(&self.frames, room, if self.spans_pauses { usize::MAX } else { CLOSING_SILENCE })?;
        let contrast = talker.peak - room;
        let post_roll = if contrast < FAINT_CONTRAST { FAINT_POST_ROLL } else { POST_ROLL };
        let samples = |frames: &Range<usize>| {
            let start = frames.start.saturating_sub(PRE_ROLL).min(self.kept_from.unwrap_or(usize::MAX));
            start * FRAME..(frames.end + post_roll) * FRAME
        };
        Some(Speech {
            clip: samples(&talker.near),
            wide: samples(&talker.wide),
            pause: self.frames.len() - talker.wide.end,
            last_sound: talker.near.end * FRAME,
            level: talker.level,
            contrast,
        })
    }

    /// The levels of the frames in a clip at which a voice is near its loudest. What lies before and after the `near`
    /// speech is judged apart from it, or Whisper would be let off writing a softer sentence.
    pub fn loud_levels(&self, clip: &Range<usize>, near: &Range<usize>) -> Vec<f32> {
        let ends = [clip.start, near.start, near.end, clip.end].map(|sample| self.frames.len().min(sample / FRAME));
        let loud_in = |part: &[usize]| {
            let voiced = self.frames[part[0]..part[1].max(part[0])].iter().filter(|frame| frame.is_voiced);
            let least = talker::level_of(voiced.clone().map(|frame| frame.level)) - talker::LOUD_RANGE;
            voiced.map(|frame| frame.level).filter(move |&level| level >= least)
        };
        ends.windows(2).flat_map(loud_in).collect()
    }

    /// Whether a frame is plainly no more than the room, so that the detector need not be asked about it.
    pub fn is_only_room(&self, samples: &[f32; FRAME]) -> bool {
        self.frames.last().is_some_and(|last| last.chance < SUSTAIN_CHANCE)
            && decibels(power(samples)) < self.room_level() + ROOM_WAVER
    }

    /// The level of the loudest voice so far.
    pub fn loudest_voice(&self) -> f32 {
        talker::level_of(self.frames.iter().filter(|frame| frame.is_voiced).map(|frame| frame.level))
    }

    /// Whether the room has been heard for long enough to tell a guest from it.
    pub fn knows_room(&self) -> bool {
        self.room.len() >= LEAST_ROOM_MEMORY
    }

    fn room_level(&self) -> f32 {
        if !self.knows_room() {
            return SILENCE;
        }
        let mut levels = Vec::from(self.room.clone());
        let rank = (levels.len() as f32 * ROOM_SHARE) as usize;
        *levels.select_nth_unstable_by(rank, f32::total_cmp).1
    }
}

fn power(samples: &[f32; FRAME]) -> f32 {
    let mean = samples.iter().sum::<f32>() / FRAME as f32;
    samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f32>() / FRAME as f32
}

fn decibels(power: f32) -> f32 {
    (10.0 * power.log10()).max(SILENCE)
}
