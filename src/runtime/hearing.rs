//! Live hearing: one thread keeps the microphone drained while another listens for turns and recognizes them.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, SyncSender, TryRecvError, TrySendError, channel, sync_channel};
use std::time::Duration;

use anyhow::Result;
use understudy_meaning::Names;
use understudy_speech::audio::{EchoRemover, Health, Microphone, NO_DEVICE, Played, RATE, RETRY_AFTER, Source};
use understudy_speech::{Ears, Hints, Noticed};
use understudy_wire::{Hearing, View};

use super::watchdog::watched;

const READ_EVERY: Duration = Duration::from_millis(32);
/// About half a minute of reads. A recognizer that is further behind than that loses sound.
const MOST_WAITING_READS: usize = 1000;
const LEVEL_EVERY: usize = RATE as usize / 8;

/// What the ears should know of a visit as it stands.
pub fn hints(view: &View) -> Hints {
    Hints {
        expected: view.options.iter().map(|option| option.text.clone()).collect(),
        visit: (view.started && !view.parted && !view.ended).then(|| view.visit.clone()),
    }
}

#[derive(Clone, Debug)]
pub struct ListenerSettings {
    /// "default", "none", or a device's name.
    pub microphone: String,
    /// Hear nothing while the kiosk speaks.
    pub half_duplex: bool,
    /// Hear only while the button is held.
    pub press_to_talk: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum HearingEvent {
    SpeechStarted,
    /// One follows each [`Self::SpeechStarted`], whatever becomes of the microphone.
    Heard(Option<Hearing>),
    /// How long the words of the next turn to be reported took to recognize.
    Took(Duration),
    /// From 0 to 1, for the screen.
    Level(f32),
    Health(Health),
}

/// The handle of the hearing threads. Nothing it does blocks, and dropping it ends them.
pub struct Listener {
    requests: Sender<Message>,
}

enum Message {
    Sound(Vec<f32>),
    Lost,
    Expect(Hints),
    Learn(Names),
    WatchForStop(bool),
    Press(bool),
}

impl Listener {
    pub fn start(
        settings: ListenerSettings,
        load: impl FnOnce() -> Result<Ears> + Send + 'static,
        played: Played,
        on_event: impl Fn(HearingEvent) + Send + Sync + 'static,
    ) -> Self {
        let name = settings.microphone.clone();
        Self::start_on(move || Microphone::open(&name), settings, load, played, on_event)
    }

    /// Listens to whatever `open` gives, and calls it again whenever that fails.
    pub fn start_on<S: Source>(
        open: impl Fn() -> Result<S> + Send + 'static,
        settings: ListenerSettings,
        load: impl FnOnce() -> Result<Ears> + Send + 'static,
        played: Played,
        on_event: impl Fn(HearingEvent) + Send + Sync + 'static,
    ) -> Self {
        let (requests, inbox) = channel();
        if settings.microphone == NO_DEVICE {
            on_event(HearingEvent::Health(Health::Off));
            return Self { requests };
        }
        std::thread::spawn(move || match load() {
            Ok(mut ears) => {
                let (on_event, (to_ears, messages)) = (Arc::new(on_event), sync_channel(MOST_WAITING_READS));
                let on_turn = Arc::clone(&on_event);
                if settings.press_to_talk {
                    ears.wait_for_button();
                }
                std::thread::spawn(move || recognize(ears, &messages, &*on_turn));
                Capture { settings, played, inbox, to_ears, on_event: &*on_event }.run(open);
            }
            Err(error) => on_event(HearingEvent::Health(Health::Missing(format!("{error:#}")))),
        });
        Self { requests }
    }

    pub fn expect(&self, hints: Hints) {
        self.requests.send(Message::Expect(hints)).ok();
    }

    /// Listens for other names.
    pub fn learn(&self, names: Names) {
        self.requests.send(Message::Learn(names)).ok();
    }

    pub fn watch_for_stop(&self, is_watching: bool) {
        self.requests.send(Message::WatchForStop(is_watching)).ok();
    }

    /// The press-to-talk button went down or up.
    pub fn press(&self, down: bool) {
        self.requests.send(Message::Press(down)).ok();
    }
}

struct Capture<'a> {
    settings: ListenerSettings,
    played: Played,
    inbox: Receiver<Message>,
    to_ears: SyncSender<Message>,
    on_event: &'a dyn Fn(HearingEvent),
}

impl Capture<'_> {
    fn run<S: Source>(&self, open: impl Fn() -> Result<S>) {
        let mut last_failure = None;
        while self.pass_on_requests() {
            let outcome = watched("the microphone", &open).and_then(|microphone| {
                last_failure = None;
                (self.on_event)(HearingEvent::Health(Health::Working(microphone.name().to_owned())));
                self.drain(microphone)
            });
            let Err(error) = outcome else { return };
            let failure = format!("{error:#}");
            if last_failure.replace(failure.clone()).as_ref() != Some(&failure) {
                (self.on_event)(HearingEvent::Level(0.0));
                (self.on_event)(HearingEvent::Health(Health::Missing(failure)));
                self.to_ears.send(Message::Lost).ok();
            }
            std::thread::sleep(RETRY_AFTER);
        }
    }

    /// Returns when the handle is dropped, or with an error when the device is gone.
    fn drain(&self, mut microphone: impl Source) -> Result<()> {
        let (mut remover, mut meter) = (EchoRemover::new(self.settings.half_duplex), Meter::default());
        // That was played before anything was listening.
        self.played.take();
        while self.pass_on_requests() {
            std::thread::sleep(READ_EVERY);
            let sound =
                watched("the microphone", || anyhow::Ok(remover.remove(&microphone.read()?, &self.played.take())))?;
            if let Some(level) = meter.change(&sound) {
                (self.on_event)(HearingEvent::Level(level));
            }
            if let Err(TrySendError::Full(_)) = self.to_ears.try_send(Message::Sound(sound)) {
                tracing::debug!("recognition is too far behind, so sound was dropped");
            }
        }
        Ok(())
    }

    /// Requests take their place among the sound. False once the handle is dropped.
    fn pass_on_requests(&self) -> bool {
        loop {
            match self.inbox.try_recv() {
                Ok(request) => _ = self.to_ears.send(request),
                Err(reason) => return reason == TryRecvError::Empty,
            }
        }
    }
}

fn recognize(mut ears: Ears, messages: &Receiver<Message>, on_event: &dyn Fn(HearingEvent)) {
    while let Ok(first) = messages.recv() {
        // It works ahead only once it has caught up: a pause that is already over is not worth recognizing in.
        for message in std::iter::once(first).chain(messages.try_iter()).map(Some).chain([None]) {
            let mut noticed = Vec::new();
            let tell = &mut |it| noticed.push(it);
            let outcome = watched("the recognizer", || match message {
                Some(Message::Sound(sound)) => ears.push(&sound, tell),
                Some(Message::Press(down)) => ears.press(down, tell),
                Some(Message::Lost) => ears.break_off(tell),
                Some(Message::Learn(names)) => ears.learn(&names),
                Some(Message::Expect(hints)) => {
                    ears.expect(hints);
                    Ok(())
                }
                Some(Message::WatchForStop(is_watching)) => {
                    ears.watch_for_stop(is_watching);
                    Ok(())
                }
                None => ears.work_ahead(tell),
            });
            outcome.unwrap_or_else(|error| tracing::warn!("speech could not be recognized: {error:#}"));
            noticed.into_iter().for_each(|noticed| report(noticed, &mut ears, on_event));
        }
    }
}

fn report(noticed: Noticed, ears: &mut Ears, on_event: &dyn Fn(HearingEvent)) {
    let Noticed::Heard(hearing) = noticed else { return on_event(HearingEvent::SpeechStarted) };
    let effort = ears.take_effort();
    on_event(HearingEvent::Took(effort.removing_reverb + effort.encoding + effort.decoding));
    on_event(HearingEvent::Heard(hearing));
}

/// Loudness in tenths, from -55 dB to -15 dB of full scale.
#[derive(Default)]
struct Meter {
    energy: f32,
    samples: usize,
    shown: f32,
}

impl Meter {
    fn change(&mut self, sound: &[f32]) -> Option<f32> {
        self.energy += sound.iter().map(|sample| sample * sample).sum::<f32>();
        self.samples += sound.len();
        if self.samples < LEVEL_EVERY {
            return None;
        }
        let decibels = 10.0 * (self.energy / self.samples as f32).log10();
        let level = ((decibels + 55.0) / 4.0).round().clamp(0.0, 10.0) / 10.0;
        let before = std::mem::replace(self, Self { shown: level, ..Self::default() });
        (level != before.shown).then_some(level)
    }
}

#[cfg(test)]
mod tests;
