//! From a stream of sound to turns and their words. It keeps time by counting samples, so a recording that is pushed
//! all at once is heard just as it would be live.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;
use understudy_english::spoken::{closing_stop, is_bare_stop};
use understudy_meaning::Names;
use understudy_wire::Hearing;

use super::guest::{Guest, Whose};
use super::readings::{by_loudest_sentences, with_softer_speech};
use super::recognizer::{Effort, Recognizer};
use super::turn::{CLOSING_SILENCE, Speech, Turn};
use super::{Detector, FRAME, Hints, RATE, Whisper, frames, recording};

/// The closing silence after words that are plainly unfinished.
const THINKING_SILENCE: usize = frames(2000);
const LONGEST_TURN: usize = 22 * RATE;
/// Words that were cut off may be half of an order.
const CUT_OFF_CONFIDENCE: f32 = 0.4;
/// So may words in a softer voice than the guest's be somebody else's.
const OTHER_VOICE_CONFIDENCE: f32 = 0.4;
/// A stop that is heard less clearly than this waits for the turn to close, like any other words.
const STOP_CONFIDENCE: f32 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub enum Noticed {
    SpeechStarted,
    /// The turn has ended, with its words if it had any. Sent once for each turn that started.
    Heard(Option<Hearing>),
}

type Tell<'a> = &'a mut dyn FnMut(Noticed);

pub struct Ears {
    detector: Detector,
    recognizer: Recognizer,
    /// Samples that do not yet fill a frame.
    waiting: Vec<f32>,
    turn: Turn,
    guest: Guest,
    has_started: bool,
    /// The clips of this turn that have been recognized.
    drafts: Vec<(Range<usize>, Option<Hearing>)>,
    /// How loud the last turn was.
    last_level: f32,
    /// Whether the press-to-talk button is down, if there is one.
    button: Option<bool>,
    is_watching_for_stop: bool,
}

impl Ears {
    pub fn new(detector: Detector, whisper: Whisper, names: &Names) -> Result<Self> {
        let recognizer = Recognizer::new(whisper, names)?;
        let (waiting, turn, guest, has_started, drafts, last_level, button) = Default::default();
        Ok(Self {
            detector,
            recognizer,
            waiting,
            turn,
            guest,
            has_started,
            drafts,
            last_level,
            button,
            is_watching_for_stop: false,
        })
    }

    pub fn expect(&mut self, hints: Hints) {
        self.recognizer.vocabulary.expect(&hints);
        self.guest.serve(hints.visit);
    }

    pub fn learn(&mut self, names: &Names) -> Result<()> {
        self.recognizer.learn(names)
    }

    /// While a robot is under way, anybody's stop is heard, and is reported at the first pause.
    pub fn watch_for_stop(&mut self, is_watching: bool) {
        self.is_watching_for_stop = is_watching;
    }

    /// From now on a turn lasts from a press to its release, and nothing else is heard.
    pub fn wait_for_button(&mut self) {
        self.button = Some(false);
    }

    pub fn press(&mut self, down: bool, tell: Tell) -> Result<()> {
        if self.button != Some(!down) {
            return Ok(());
        }
        self.button = Some(down);
        if !down {
            return self.end_turn(1.0, tell);
        }
        self.turn.clear();
        self.turn.span_pauses();
        self.start_turn(tell);
        Ok(())
    }

    /// Takes mono sound at 16 kHz.
    pub fn push(&mut self, samples: &[f32], tell: Tell) -> Result<()> {
        self.waiting.extend(samples);
        let whole: Vec<f32> = self.waiting.drain(..self.waiting.len() / FRAME * FRAME).collect();
        for frame in whole.as_chunks().0 {
            let chance = self.detect(frame)?;
            self.push_frame(frame, chance, tell)?;
        }
        Ok(())
    }

    /// Uses a pause to recognize the turn so far, so that its words are ready if the pause turns out to close it.
    pub fn work_ahead(&mut self, tell: Tell) -> Result<()> {
        let heard = self.turn.samples().len();
        let Some(speech) = self.turn.speech().filter(|it| self.has_started && it.clip.end <= heard) else {
            return Ok(());
        };
        if self.is_watching_for_stop {
            let hearing = self.recognize_clip(&speech.clip, &speech)?.filter(|it| it.confidence >= STOP_CONFIDENCE);
            if let Some(words) = hearing.as_ref().and_then(|hearing| closing_stop(&hearing.words)) {
                // Report the stop alone, at once. The words before it can be repeated, and a false stop does little harm.
                self.close(Some(Hearing::typed(words)), tell);
                return Ok(());
            }
        }
        if speech.wide.end <= heard {
            self.recognize(&speech)?;
        }
        Ok(())
    }

    /// The sound has stopped coming, perhaps in the middle of a sentence.
    pub fn break_off(&mut self, tell: Tell) -> Result<()> {
        let ended = self.end_turn(CUT_OFF_CONFIDENCE, tell);
        self.forget_room();
        ended
    }

    /// Hears a recording of one turn, in which the guest's is the loudest voice.
    pub fn hear_recording(&mut self, samples: &[f32]) -> Result<Option<Hearing>> {
        let padded = [samples, &[0.0; FRAME]].concat();
        let frames = padded.as_chunks().0;
        self.forget_room();
        let mut chances = Vec::new();
        for frame in frames {
            chances.push(self.detect(frame)?);
            self.turn.push(frame, chances[chances.len() - 1]);
        }
        self.guest.loudest_in_recording = Some(std::mem::take(&mut self.turn).loudest_voice());
        let turns = self.turns_in(frames, &chances);
        self.guest.loudest_in_recording = None;
        Ok(recording::join(turns?, &self.recognizer.vocabulary))
    }

    /// Each turn's words, with its level.
    fn turns_in(&mut self, frames: &[[f32; FRAME]], chances: &[f32]) -> Result<Vec<(Hearing, f32)>> {
        let mut turns = Vec::new();
        for frame in frames.iter().zip(chances).map(Some).chain([None]) {
            let mut heard = None;
            let tell = &mut |noticed| {
                if let Noticed::Heard(hearing) = noticed {
                    heard = hearing
                }
            };
            if let Some((frame, &chance)) = frame {
                self.push_frame(frame, chance, tell)?;
            } else {
                // A recording may be too short for the room to be learned.
                self.has_started |= self.turn.speech().is_some_and(|speech| self.opens_turn(&speech));
                self.end_turn(1.0, tell)?;
            }
            turns.extend(heard.map(|hearing| (hearing, self.last_level)));
        }
        Ok(turns)
    }

    /// How long it is since the guest's last sound in this turn.
    pub fn pause(&self) -> Option<Duration> {
        let samples = self.turn.samples().len() + self.waiting.len();
        self.turn.speech().map(|speech| Duration::from_secs_f32((samples - speech.last_sound) as f32 / RATE as f32))
    }

    /// The time spent since the last call.
    pub fn take_effort(&mut self) -> Effort {
        std::mem::take(&mut self.recognizer.effort)
    }

    /// The chance that a frame is speech.
    fn detect(&mut self, frame: &[f32; FRAME]) -> Result<f32> {
        let started = Instant::now();
        let chance = if self.turn.is_only_room(frame) { Ok(0.0) } else { self.detector.chance_of_speech(frame) };
        self.recognizer.effort.detecting += started.elapsed();
        chance
    }

    fn push_frame(&mut self, frame: &[f32; FRAME], chance: f32, tell: Tell) -> Result<()> {
        self.turn.push(frame, chance);
        self.guest.pass_frame();
        let speech = self.turn.speech();
        if self.button.is_none() && self.turn.knows_room() && speech.as_ref().is_some_and(|it| self.opens_turn(it)) {
            self.start_turn(tell);
        }
        if !self.has_started {
            self.turn.trim();
        } else if self.turn.samples().len() >= LONGEST_TURN {
            self.end_turn(CUT_OFF_CONFIDENCE, tell)?;
        } else if self.button.is_none() && speech.is_some_and(|speech| self.is_closed(&speech)) {
            self.end_turn(1.0, tell)?;
        }
        Ok(())
    }

    fn opens_turn(&self, speech: &Speech) -> bool {
        speech.stands_out() && self.whose(speech) != Whose::Other
    }

    /// Whoever holds the button is the guest. Anybody may stop a robot, so then no voice goes unheard.
    fn whose(&self, speech: &Speech) -> Whose {
        match self.guest.whose(speech.level) {
            _ if self.button.is_some() => Whose::Guest,
            Whose::Other if self.is_watching_for_stop => Whose::Doubtful,
            whose => whose,
        }
    }

    fn is_closed(&mut self, speech: &Speech) -> bool {
        if !(CLOSING_SILENCE..THINKING_SILENCE).contains(&speech.pause) {
            return speech.pause >= THINKING_SILENCE;
        }
        // A failure closes the turn, which then reports it.
        let hearing = self.recognize(speech).ok().flatten();
        let is_unfinished = hearing.is_some_and(|hearing| self.recognizer.vocabulary.is_unfinished(&hearing.words));
        if is_unfinished {
            self.turn.keep(speech.clip.start);
        }
        !is_unfinished
    }

    fn start_turn(&mut self, tell: Tell) {
        if !std::mem::replace(&mut self.has_started, true) {
            tell(Noticed::SpeechStarted);
        }
    }

    fn end_turn(&mut self, most_confidence: f32, tell: Tell) -> Result<()> {
        if !self.has_started {
            return Ok(());
        }
        let speech = self.turn.speech();
        let recognized = speech.as_ref().map_or(Ok(None), |speech| self.recognize(speech));
        let hearing = recognized.as_ref().ok().cloned().flatten();
        if let Some(speech) = speech.filter(|_| hearing.as_ref().is_some_and(|it| !it.words.is_empty())) {
            self.guest.note_turn(speech.level);
            self.last_level = speech.level;
        }
        self.close(hearing.map(|hearing| hearing.scaled(most_confidence)), tell);
        recognized.map(drop)
    }

    fn close(&mut self, hearing: Option<Hearing>, tell: Tell) {
        self.has_started = false;
        self.turn.clear();
        self.drafts.clear();
        tell(Noticed::Heard(hearing));
    }

    fn recognize(&mut self, speech: &Speech) -> Result<Option<Hearing>> {
        let whose = self.whose(speech);
        if whose == Whose::Other {
            return Ok(None);
        }
        let mut hearing = self.recognize_clip(&speech.clip, speech)?;
        if speech.wide != speech.clip
            && let Some(wide) = self.recognize_clip(&speech.wide, speech)?
        {
            hearing = Some(with_softer_speech(hearing.unwrap_or_default(), wide, &self.recognizer.vocabulary));
        }
        let is_trusted = |hearing: &Hearing| whose == Whose::Guest || is_bare_stop(&hearing.words);
        Ok(hearing.map(|hearing| if is_trusted(&hearing) { hearing } else { hearing.scaled(OTHER_VOICE_CONFIDENCE) }))
    }

    fn recognize_clip(&mut self, clip: &Range<usize>, speech: &Speech) -> Result<Option<Hearing>> {
        let clip = clip.start..clip.end.min(self.turn.samples().len());
        // As the room's level is learned the ends of a clip shift a little, which does not change its words.
        let is_same =
            |draft: &Range<usize>| draft.start.abs_diff(clip.start).max(draft.end.abs_diff(clip.end)) <= 3 * FRAME;
        if let Some((_, hearing)) = self.drafts.iter().find(|(draft, _)| is_same(draft)) {
            return Ok(hearing.clone());
        }
        let levels = self.turn.loud_levels(&clip, &speech.clip);
        let loud_seconds = (levels.len() * FRAME) as f32 / RATE as f32;
        let hearing = self.recognizer.recognize(&self.turn.samples()[clip.clone()], loud_seconds, speech.contrast)?;
        let hearing = hearing.map(|hearing| by_loudest_sentences(hearing, &levels, &self.recognizer.vocabulary));
        self.drafts.push((clip, hearing.clone()));
        Ok(hearing)
    }

    fn forget_room(&mut self) {
        self.detector.reset();
        self.waiting.clear();
        self.turn = Turn::default();
    }
}
