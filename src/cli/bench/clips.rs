//! Synthesized turns on any menu, and a noisy room to say them in.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use understudy_english::phrase;
use understudy_menu::{Line, Menu, Picked};
use understudy_speech::Voice;
use understudy_speech::audio::{RATE, read_wav, resample};

const SHORT_TURNS: [&str; 7] = ["Yes.", "No.", "Stop.", "Thank you.", "Hello.", "Yes, please.", "Goodbye."];
const OPENINGS: [&str; 3] = ["Could we have", "Please bring us", "We will take"];
const ORDERS: usize = 7;
/// How many decibels the guest is above the room, in the noisy clips.
pub const NOISY_ROOM: f32 = 9.0;

pub struct Clip {
    pub group: &'static str,
    /// What was said, if that is known.
    pub words: Option<String>,
    pub samples: Vec<f32>,
    /// Where a recording is.
    pub path: Option<PathBuf>,
}

/// A recording, or every WAV file in a folder.
pub fn read(path: &Path) -> Result<Vec<Clip>> {
    let mut paths = vec![path.to_owned()];
    if path.is_dir() {
        let entries = path.read_dir().with_context(|| format!("cannot read {}", path.display()))?;
        paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        paths.retain(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("wav")));
        paths.sort();
        ensure!(!paths.is_empty(), "{} has no WAV files", path.display());
    }
    let read = |path: PathBuf| Ok(Clip { group: "recorded", words: None, samples: read_wav(&path)?, path: Some(path) });
    paths.into_iter().map(read).collect()
}

/// Short answers, orders of one and two lines, and the same orders in a noisy room.
pub fn synthesize(voice: &mut Voice, menu: &Menu) -> Result<Vec<Clip>> {
    let mut dice = fastrand::Rng::with_seed(0);
    let mut clips = Vec::new();
    for words in SHORT_TURNS {
        let samples = [silence(0.5), say(voice, words)?, silence(1.0)].concat();
        clips.push(Clip { group: "short", words: Some(words.to_owned()), samples, path: None });
    }
    let room = babble(voice, 12.0)?;
    for (index, opening) in OPENINGS.iter().cycle().take(ORDERS).enumerate() {
        let lines: Vec<Line> = (0..=index % 2).filter_map(|_| any_line(menu, &mut dice)).collect();
        let wanted = if lines.is_empty() { "a moment to think".to_owned() } else { phrase::lines(menu, &lines) };
        let words = format!("{opening} {wanted}.");
        let samples = [silence(1.5), say(voice, &words)?, silence(1.0)].concat();
        let noisy = mix(&samples, &room[dice.usize(..room.len() / 2)..], NOISY_ROOM);
        clips.push(Clip { group: "long", words: Some(words.clone()), samples, path: None });
        clips.push(Clip { group: "noisy", words: Some(words), samples: noisy, path: None });
    }
    clips.sort_by_key(|clip| ["short", "long"].iter().position(|&group| group == clip.group).unwrap_or(usize::MAX));
    Ok(clips)
}

fn any_line(menu: &Menu, dice: &mut fastrand::Rng) -> Option<Line> {
    let item = dice.choice(menu.item_ids().filter(|&item| menu.item(item).available).collect::<Vec<_>>())?;
    let option = dice.choice(menu.options_for(item).collect::<Vec<_>>());
    let options = option.map(Picked::from).into_iter().collect();
    Some(Line { quantity: dice.u32(1..=3), options, ..menu.line(item) })
}

pub fn say(voice: &mut Voice, words: &str) -> Result<Vec<f32>> {
    Ok(resample(&voice.speak(words)?, voice.rate(), RATE))
}

pub fn silence(seconds: f32) -> Vec<f32> {
    vec![0.0; (seconds * RATE as f32) as usize]
}

/// Ten talkers at different pitches, half of them backwards, over a hiss.
pub fn babble(voice: &mut Voice, seconds: f32) -> Result<Vec<f32>> {
    let talk = say(voice, "My cousin moved to the coast last spring, and now she only talks about boats and weather")?;
    let mut dice = fastrand::Rng::with_seed(0);
    let mut room: Vec<f32> = silence(seconds).iter().map(|_| 0.1 * (dice.f32() - 0.5)).collect();
    for talker in 0..10 {
        let mut sound = resample(&talk, RATE, 14_000 + 1_000 * talker);
        if talker % 2 == 0 {
            sound.reverse();
        }
        let sound = sound.iter().cycle().skip(dice.usize(..=sound.len()));
        room.iter_mut().zip(sound).for_each(|(sample, more)| *sample += more);
    }
    Ok(room)
}

/// The speech with noise under it, this many decibels lower where each is loudest.
pub fn mix(speech: &[f32], noise: &[f32], decibels: f32) -> Vec<f32> {
    let energy = |frame: &[f32]| frame.iter().map(|sample| sample * sample).sum();
    let loudest = |sound: &[f32]| sound.chunks(2048).map(energy).fold(f32::MIN_POSITIVE, f32::max);
    let gain = (loudest(speech) / loudest(noise)).sqrt() * 10_f32.powf(-decibels / 20.0);
    speech.iter().zip(noise.iter().cycle()).map(|(speech, noise)| 0.7 * (speech + gain * noise)).collect()
}
