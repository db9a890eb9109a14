//! The live threads, fed in real time: how long a guest waits for the options and the reply, and the idle load.

use std::io::Write;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use understudy_speech::audio::{Played, RATE, Source};
use understudy_speech::{Ears, Noticed, Voice, sentences};
use understudy_visit::{COUNTDOWN, Input};
use understudy_wire::Hearing;

use super::clips::{Clip, silence};
use super::footprint::processor_time;
use super::{new_visit, options, percentile};
use crate::runtime::{HearingEvent, Listener, ListenerSettings, Offline};

const EMPTY_ROOM_SECONDS: f32 = 10.0;
const MOST_CLIPS: usize = 14;
const HISS: f32 = 0.004;
const PATIENCE: Duration = Duration::from_secs(120);

/// A microphone that gives a recording at the pace at which it would have been spoken, and then silence.
struct Replay {
    sound: Arc<[f32]>,
    started: Instant,
    given: usize,
}

impl Source for Replay {
    fn name(&self) -> &str {
        "a recording"
    }

    fn read(&mut self) -> Result<Vec<f32>> {
        let due = (self.started.elapsed().as_secs_f64() * f64::from(RATE)) as usize;
        let given = std::mem::replace(&mut self.given, due);
        Ok((given..due).map(|index| self.sound.get(index).copied().unwrap_or(0.0)).collect())
    }
}

/// The live hearing threads, listening to a recording.
pub struct Rig {
    pub listener: Listener,
    pub started: Instant,
    heard: Receiver<Option<Hearing>>,
}

impl Rig {
    pub fn start(ears: Ears, sound: Arc<[f32]>) -> Self {
        let ((to_kiosk, heard), started) = (channel(), Instant::now());
        let on_event = move |event| {
            if let HearingEvent::Heard(hearing) = event {
                to_kiosk.send(hearing).ok();
            }
        };
        let settings = ListenerSettings { microphone: String::new(), half_duplex: false, press_to_talk: false };
        let open = move || Ok(Replay { sound: Arc::clone(&sound), started, given: 0 });
        Self { listener: Listener::start_on(open, settings, || Ok(ears), Played::default(), on_event), started, heard }
    }

    pub fn next_turn(&self) -> Result<Option<Hearing>> {
        self.heard.recv_timeout(PATIENCE).context("the live path missed a turn")
    }
}

/// Plays the first few clips, each as the first turn of a visit.
pub fn report(
    kiosk: &mut Offline,
    mut ears: Ears,
    voice: &mut Voice,
    clips: &[Clip],
    out: &mut impl Write,
) -> Result<()> {
    let mut sound = silence(EMPTY_ROOM_SECONDS);
    sound.extend(clips.iter().take(MOST_CLIPS).flat_map(|clip| &clip.samples));
    let mut dice = fastrand::Rng::with_seed(0);
    let sound: Arc<[f32]> = sound.iter().map(|sample| sample + HISS * (dice.f32() - 0.5)).collect();
    ears.expect(new_visit(kiosk)?);
    let last_sounds = last_sounds(&mut ears, &sound)?;
    eprintln!("Listening to {} seconds of sound in real time", sound.len() / RATE as usize);

    let (time_before, rig) = (processor_time()?, Rig::start(ears, sound));
    let started = rig.started;
    std::thread::sleep(Duration::from_secs_f32(EMPTY_ROOM_SECONDS));
    let idle_load = (processor_time()? - time_before).div_duration_f32(started.elapsed());
    let (mut to_options, mut to_reply) = (Vec::new(), Vec::new());
    for last_sound in last_sounds {
        let hearing = rig.next_turn()?;
        let Some(last_sound) = last_sound.filter(|_| hearing.is_some()) else { continue };
        let answer = options(kiosk, hearing)?;
        to_options.push(started.elapsed().saturating_sub(last_sound));
        if answer.sure {
            let replies = kiosk.send(Input::Choose { index: 0, turn: None })?.replies;
            sentences(&replies.join(" ")).first().map(|first| voice.speak(first)).transpose()?;
            to_reply.push(started.elapsed().saturating_sub(last_sound) + COUNTDOWN);
        }
        new_visit(kiosk)?;
    }

    writeln!(out, "\nThe live path, in ms from the guest's last sound, with the closing silence")?;
    for (what, waits) in [("the options", to_options), ("the reply's first sound, with the countdown", to_reply)] {
        let [median, slow] = [50, 95].map(|percent| percentile(waits.iter().copied(), percent).as_millis());
        writeln!(out, "to {what}: {median} (p95 {slow}), over {} turns", waits.len())?;
    }
    Ok(writeln!(out, "listening to an empty room takes {:.1}% of a core", 100.0 * idle_load)?)
}

/// When the guest's last sound comes in each turn that has words, found by a run in which no time passes.
fn last_sounds(ears: &mut Ears, sound: &[f32]) -> Result<Vec<Option<Duration>>> {
    let mut last_sounds = Vec::new();
    ears.break_off(&mut drop)?;
    for (millisecond, samples) in (1..).zip(sound.chunks(RATE as usize / 1000)) {
        let last_sound = ears.pause().map(|pause| Duration::from_millis(millisecond).saturating_sub(pause));
        ears.push(samples, &mut |it| last_sounds.extend(matches!(it, Noticed::Heard(_)).then_some(last_sound)))?;
    }
    ears.break_off(&mut drop)?;
    Ok(last_sounds)
}
