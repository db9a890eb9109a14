//! Which words are heard, and how far they are trusted.

use understudy_menu::Amount;
use understudy_speech::Embedder;
use understudy_visit::{Input, Parsed, Repertoire, Settings};
use understudy_wire::Answer;

use super::*;
use crate::corpus;
use crate::runtime::{Kiosk, Offline};

fn espeak(language: &str, words: &str) -> Vec<f32> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut espeak = std::process::Command::new("espeak-ng");
    assert!(espeak.args(["-v", language, words, "-w"]).arg(file.path()).status().unwrap().success());
    understudy_speech::audio::read_wav(file.path()).unwrap()
}

/// What a counter with this menu makes of each turn in the sound.
fn answers(sound: &[f32]) -> Vec<Answer> {
    let parsed = corpus::read("counter", None, None).unwrap().parse().unwrap();
    let repertoire = Repertoire::new(Parsed { menu: menu(), ..parsed }, "counter", understudy_wire::Currency::USD);
    let kiosk = Kiosk::of(repertoire, Embedder::installed().unwrap(), Settings::default(), 0).unwrap();
    let mut kiosk = Offline::new(kiosk);
    turns(&mut ears(), sound).into_iter().map(|(_, hearing)| kiosk.send(Input::Heard(Some(hearing))).unwrap()).collect()
}

#[track_caller]
fn assert_never_sure(sound: &[f32]) {
    let sure: Vec<_> = answers(sound).into_iter().filter(|answer| answer.sure).map(|answer| answer.heard).collect();
    assert_eq!(sure, []);
}

#[test]
fn a_clear_order_is_sure() {
    let answer = &answers(&between_silences(say("Two lattes, please.")))[0];
    assert!(answer.sure && answer.options[0].order[0].quantity == 2, "{answer:?}");
}

#[test]
fn a_remark_to_a_companion_is_never_sure() {
    for words in
        ["Did you lock the car, honey?", "My sister had a brownie here last week.", "What are you having, Tom?"]
    {
        assert_never_sure(&between_silences(say(words)));
    }
}

#[test]
fn stop_stops_only_by_itself() {
    let stops = |words| {
        let answer = &answers(&between_silences(say(words)))[0];
        answer.sure && answer.options[0].act == "stop"
    };
    assert!(stops("Stop!"));
    assert!(!stops("We came straight from the bus stop.") && !stops("I can never stop eating brownies."));
}

#[test]
fn a_comma_after_no_still_leaves_the_option_out() {
    let answer = &answers(&between_silences(say("One latte with no, oat milk.")))[0];
    let options = &answer.options[0].order[0].options;
    assert!(options.iter().all(|option| option.amount == Amount::None), "{answer:?}");
}

#[test]
fn rare_words_are_spelled_as_the_menu_has_them() {
    let words = "One frappuccino and a cortado.";
    assert_says(&only_turn(&between_silences(say(words))).1, words);
}

#[test]
fn two_words_are_not_run_into_one_that_means_the_opposite() {
    for words in ["A large latte with oat milk and two brownies.", "A large latte without milk and two brownies."] {
        assert_says(&only_turn(&between_silences(say(words))).1, words);
    }
}

#[test]
fn what_the_menu_lacks_is_not_heard_as_something_that_it_has() {
    for words in ["We will take a large brandy.", "Do you sell lager?", "I would like some goat milk."] {
        assert_says(&only_turn(&between_silences(say(words))).1, words);
    }
}

#[test]
fn a_very_quiet_or_clipping_microphone_is_understood() {
    for gain in [0.003, 12.0] {
        let at_sixteen_bits = |sample: &f32| ((sample * gain).clamp(-1.0, 1.0) * 32_767.0).round() / 32_767.0;
        let sound: Vec<f32> = between_silences(say(ORDER)).iter().map(at_sixteen_bits).collect();
        assert_says(&only_turn(&sound).1, ORDER);
    }
}

#[test]
fn a_phrase_is_written_once_whether_whisper_or_the_guest_repeats_it() {
    let phrase = say("Two lattes.");
    for sound in [phrase.clone(), [phrase.clone(), silence(0.3), phrase].concat()] {
        assert_says(&only_turn(&between_silences(sound)).1, "two lattes");
    }
}

#[test]
fn a_repeated_word_does_not_lose_what_follows_it() {
    let hearing = only_turn(&between_silences(say("No, no, we will take two lattes and a brownie."))).1;
    assert!(hearing.words.ends_with("lattes and a brownie."), "{hearing:?}");
}

#[test]
fn noise_gives_no_words() {
    let mut dice = fastrand::Rng::with_seed(0);
    let knock = (0..4000).map(|n| (dice.f32() - 0.5) * (-(n as f32) / 600.0).exp()).collect();
    let tune = (0..48_000).map(|n| 0.3 * (n as f32 * [0.15, 0.2, 0.17][n / 4000 % 3]).sin()).collect();
    let room = babble(8.0).iter().map(|sample| sample * 0.1).collect();
    for sound in [between_silences(knock), between_silences(tune), room, silence(3.0), Vec::new()] {
        assert_eq!(ears().hear_recording(&sound).unwrap(), None);
    }
}

#[test]
fn two_voices_at_once_are_never_sure() {
    for (one, other) in
        [(ORDER, "No, make it three small teas, and hurry."), ("One large cortado.", "Two brownies for me.")]
    {
        let other = understudy_speech::audio::resample(&say(other), RATE, RATE * 5 / 4);
        assert_never_sure(&between_silences(mix(&say(one), &other, 0.0)));
    }
}

#[test]
fn speech_that_is_not_understood_is_still_a_turn() {
    let hearing = only_turn(&between_silences(espeak("fi", "Haluaisin mielelläni jotakin lämmintä juotavaa."))).1;
    assert_eq!(hearing, Hearing::default());
}

#[test]
fn another_language_is_never_sure() {
    for (language, words) in [
        ("de", "Ich hätte gern zwei Latte und ein Stück Kuchen."),
        ("es", "Quiero un cortado y un vaso de agua, por favor."),
        ("it", "Vorrei un latte caldo, per favore."),
    ] {
        assert_never_sure(&between_silences(espeak(language, words)));
    }
}
