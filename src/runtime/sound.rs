//! The microphone and the speaker together: who is talking, and whether each still works.

use std::time::Duration;

use anyhow::Context;
use tokio::sync::{mpsc, watch};
use understudy_speech::audio::{Health, NO_DEVICE};
use understudy_speech::{Ears, Voice};
use understudy_visit::{Effect, Input};
use understudy_wire::{Listening, PartHealth, View};

use super::hearing::{HearingEvent, Listener, ListenerSettings, hints};
use super::voice::{Speaker, VoiceEvent};

/// The voice peaks at 0.8, so the loudest just fills the range.
const GAINS: [f32; 4] = [0.2, 0.4, 0.75, 1.25];
const USUAL_VOLUME: usize = 2;

pub enum SoundEvent {
    Hearing(HearingEvent),
    Voice(VoiceEvent),
}

/// What a sound event means to the kiosk.
pub enum Cue {
    Input(Input),
    /// A device that should be there does not work.
    Lost {
        device: &'static str,
        text: String,
    },
    /// It works, or is not wanted.
    Found {
        device: &'static str,
    },
}

pub struct Sound {
    pub listener: Listener,
    speaker: Speaker,
    pub events: mpsc::UnboundedReceiver<SoundEvent>,
    pub level: watch::Sender<f32>,
    pub press_to_talk: bool,
    pub volume: usize,
    pub microphone_health: PartHealth,
    pub speaker_health: PartHealth,
    is_hearing: bool,
    is_speaking: bool,
    watches_for_stop: bool,
    /// The work that went into the latest turn.
    recognizing: Duration,
}

impl Sound {
    /// Opens the devices and loads the voice, on threads of their own.
    pub fn start(
        settings: ListenerSettings,
        speaker: &str,
        ears: Option<Ears>,
        voice: impl FnOnce() -> anyhow::Result<Voice> + Send + 'static,
    ) -> Self {
        let (from_hearing, events) = mpsc::unbounded_channel();
        let from_voice = from_hearing.clone();
        let press_to_talk = settings.press_to_talk;
        let speaker = Speaker::start(speaker, voice, move |event| drop(from_voice.send(SoundEvent::Voice(event))));
        speaker.set_gain(GAINS[USUAL_VOLUME]);
        let on_hearing = move |event| drop(from_hearing.send(SoundEvent::Hearing(event)));
        Self {
            listener: Listener::start(settings, || ears.context("no recognizer is loaded"), speaker.echo(), on_hearing),
            speaker,
            events,
            level: watch::Sender::new(0.0),
            press_to_talk,
            volume: USUAL_VOLUME,
            microphone_health: PartHealth::Starting,
            speaker_health: PartHealth::Starting,
            is_hearing: false,
            is_speaking: false,
            watches_for_stop: false,
            recognizing: Duration::ZERO,
        }
    }

    /// No microphone and no speaker.
    pub fn none() -> Self {
        let settings = ListenerSettings { microphone: NO_DEVICE.to_owned(), half_duplex: false, press_to_talk: false };
        Self::start(settings, NO_DEVICE, None, || anyhow::bail!("no speaker"))
    }

    /// Carries out an effect if it is one for the voice.
    pub fn perform(&self, effect: &Effect) {
        match effect {
            Effect::Say(text) => self.speaker.say(text),
            Effect::Hush => self.speaker.hush(),
            _ => {}
        }
    }

    /// `None` is the usual one.
    pub fn set_volume(&mut self, level: Option<usize>) {
        self.volume = level.unwrap_or(USUAL_VOLUME).min(GAINS.len() - 1);
        self.speaker.set_gain(GAINS[self.volume]);
    }

    /// Leans the recognizer toward what could be said now.
    pub fn expect(&self, view: &View) {
        self.listener.expect(hints(view));
    }

    pub fn watch_for_stop(&mut self, is_robot_under_way: bool) {
        if std::mem::replace(&mut self.watches_for_stop, is_robot_under_way) != is_robot_under_way {
            self.listener.watch_for_stop(is_robot_under_way);
        }
    }

    pub fn take_recognizing(&mut self) -> Duration {
        std::mem::take(&mut self.recognizing)
    }

    pub fn hear(&mut self, event: SoundEvent) -> Option<Cue> {
        match event {
            SoundEvent::Hearing(HearingEvent::SpeechStarted) => {
                self.is_hearing = true;
                self.speaker.hush();
                return Some(Cue::Input(Input::SpeechStarted));
            }
            SoundEvent::Hearing(HearingEvent::Heard(hearing)) => {
                self.is_hearing = false;
                return Some(Cue::Input(Input::Heard(hearing)));
            }
            SoundEvent::Hearing(HearingEvent::Health(health)) => {
                return follow(&mut self.microphone_health, &health, "microphone", "guests can tap and type");
            }
            SoundEvent::Voice(VoiceEvent::Health(health)) => {
                return follow(&mut self.speaker_health, &health, "speaker", "replies are only shown");
            }
            SoundEvent::Hearing(HearingEvent::Took(time)) => self.recognizing = time,
            SoundEvent::Hearing(HearingEvent::Level(level)) => _ = self.level.send_replace(level),
            SoundEvent::Voice(VoiceEvent::Started) => self.is_speaking = true,
            SoundEvent::Voice(VoiceEvent::Ended) => self.is_speaking = false,
        }
        None
    }

    pub fn listening(&self) -> Listening {
        match self.microphone_health {
            PartHealth::Ok if self.is_hearing => Listening::Hearing,
            PartHealth::Ok if self.is_speaking => Listening::Speaking,
            PartHealth::Ok => Listening::Ready,
            _ => Listening::Off,
        }
    }
}

fn follow(part: &mut PartHealth, health: &Health, device: &'static str, fallback: &str) -> Option<Cue> {
    let before = *part;
    match health {
        Health::Working(name) => {
            tracing::info!("{device}: {name}");
            *part = PartHealth::Ok;
            Some(Cue::Found { device })
        }
        Health::Missing(why) => {
            *part = PartHealth::Away;
            let how = if before == PartHealth::Ok { "has stopped working" } else { "does not work" };
            (before != PartHealth::Away)
                .then(|| Cue::Lost { device, text: format!("The {device} {how}, so {fallback}: {why}") })
        }
        Health::Off => {
            *part = PartHealth::Absent;
            Some(Cue::Found { device })
        }
    }
}
