//! What voice products commonly fail on, heard by the real models. Sound is pushed without a clock, so no test waits.

mod echo;
mod neighbours;
mod turns;
mod words;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use understudy_menu::Menu;
use understudy_problem::Source as Text;
use understudy_speech::Voice;

use super::*;
use crate::cli::bench::clips::{self, mix, silence};
use crate::cli::models::ModelArgs;

const MENU: &str = "name,group,for\nlatte,drinks,\ncortado,drinks,\nfrappuccino,drinks,\nbrownie,cakes,\n\
                    small,size,drinks\nlarge,size,drinks\noat milk,milk,drinks\n";
const ORDER: &str = "We will take two lattes and a brownie.";

/// Tests run side by side, so each keeps to one thread.
fn models() -> ModelArgs {
    ModelArgs { threads: Some(1), ..ModelArgs::default() }
}

fn menu() -> Menu {
    Menu::parse(&Text::new("menu.csv", MENU)).unwrap()
}

fn new_ears() -> Ears {
    models().ears(&Names::of(&menu())).unwrap()
}

fn ears() -> MutexGuard<'static, Ears> {
    static EARS: LazyLock<Mutex<Ears>> = LazyLock::new(|| Mutex::new(new_ears()));
    let mut ears = EARS.lock().unwrap_or_else(PoisonError::into_inner);
    ears.break_off(&mut drop).unwrap();
    ears.expect(Hints::default());
    ears.take_effort();
    ears
}

fn voice() -> MutexGuard<'static, Voice> {
    static VOICE: LazyLock<Mutex<Voice>> = LazyLock::new(|| Mutex::new(models().guest_voice().unwrap()));
    VOICE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From the first sound of the words to the last.
fn say(words: &str) -> Vec<f32> {
    let sound = clips::say(&mut voice(), words).unwrap();
    let is_sound = |sample: &f32| sample.abs() > 0.03;
    sound[sound.iter().position(is_sound).unwrap()..sound.iter().rposition(is_sound).unwrap()].to_vec()
}

fn babble(seconds: f32) -> Vec<f32> {
    clips::babble(&mut voice(), seconds).unwrap()
}

fn between_silences(sound: Vec<f32>) -> Vec<f32> {
    [silence(1.5), sound, silence(2.5)].concat()
}

fn seconds(sound: &[f32]) -> f32 {
    sound.len() as f32 / RATE as f32
}

/// What is noticed, and at what second.
fn listen(ears: &mut Ears, sound: &[f32]) -> Vec<(f32, Noticed)> {
    let mut noticed = Vec::new();
    for (hundredth, samples) in (1_u16..).zip(sound.chunks(RATE as usize / 100)) {
        ears.push(samples, &mut |it| noticed.push((f32::from(hundredth) / 100.0, it))).unwrap();
    }
    noticed
}

/// The turns that had words, and the second at which each ended.
fn turns(ears: &mut Ears, sound: &[f32]) -> Vec<(f32, Hearing)> {
    let with_words =
        |(at, noticed)| if let Noticed::Heard(Some(hearing)) = noticed { Some((at, hearing)) } else { None };
    listen(ears, sound).into_iter().filter_map(with_words).collect()
}

fn only_turn(sound: &[f32]) -> (f32, Hearing) {
    let mut turns = turns(&mut ears(), sound);
    assert_eq!(turns.len(), 1, "{turns:?}");
    turns.remove(0)
}

#[track_caller]
fn assert_says(hearing: &Hearing, words: &str) {
    let keys = understudy_english::spoken::keys;
    assert_eq!(keys(&hearing.words), keys(words), "{hearing:?}");
}

#[test]
fn the_level_is_reported_only_when_it_changes() {
    let mut meter = Meter::default();
    let levels = [0.0, 0.5, 0.5, 0.02, 0.0].map(|sample| meter.change(&[sample; LEVEL_EVERY]));
    assert_eq!(levels, [None, Some(1.0), None, Some(0.5), Some(0.0)]);
}
