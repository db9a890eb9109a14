//! Microphones and speakers that are odd, or that come and go.

use serde_json::Value;

use crate::broker::Watcher;
use crate::process::{Kiosk, understudy};
use crate::speech::VirtualRoom;

const USB_MICROPHONE: [&str; 6] =
    ["load-module", "module-null-sink", "sink_name=usb", "rate=44100", "channels=2", "norewinds=1"];

fn kiosk_in(room: &VirtualRoom, flags: &str) -> (Kiosk, Watcher) {
    let kiosk =
        Kiosk::start_with(&format!("--sure 1 {flags}"), |command| _ = command.env("PULSE_SERVER", &room.server));
    let mut mqtt = Watcher::connect(kiosk.broker_port);
    mqtt.expect("kiosk/state", |state| state["listening"] == "ready");
    (kiosk, mqtt)
}

fn has_heard(turn: &Value, word: &str) -> bool {
    turn["heard"].as_str().is_some_and(|words| words.to_lowercase().contains(word))
}

/// The left channel is dead.
fn say_on_the_right(room: &VirtualRoom, sink: &str, words: &str) {
    assert!(room.run("espeak-ng", &["-v", "en-us", "-s", "150", "-w", "turn.wav", words]));
    assert!(room.run("paplay", &["-d", sink, "--channel-map=front-right", "--no-remix", "turn.wav"]));
}

#[test]
fn a_stereo_microphone_with_a_dead_channel_is_heard_and_is_found_again_after_it_is_unplugged() {
    let room = VirtualRoom::start();
    // With nothing to fall back on, the sound server cannot hide the loss by moving the stream.
    assert!(room.run("pactl", &["unload-module", "module-null-sink"]));
    assert!(room.run("pactl", &USB_MICROPHONE));
    let (_kiosk, mut mqtt) = kiosk_in(&room, "--microphone usb");
    say_on_the_right(&room, "usb", "I would like the tomato soup, please.");
    mqtt.expect("kiosk/turns", |turn| has_heard(turn, "soup"));

    std::thread::scope(|scope| {
        assert!(room.run("espeak-ng", &["-w", "long.wav", &"and one more thing that I would like ".repeat(8)]));
        mqtt.expect("kiosk/state", |state| state["listening"] == "ready");
        scope.spawn(|| room.run("paplay", &["-d", "usb", "long.wav"]));
        mqtt.expect("kiosk/state", |state| state["listening"] == "hearing");
        assert!(room.run("pactl", &["unload-module", "module-null-sink"]));
    });
    mqtt.expect("kiosk/alerts", |alert| alert["text"].as_str().is_some_and(|text| text.contains("microphone")));
    mqtt.expect("kiosk/state", |state| state["listening"] == "off");

    assert!(room.run("pactl", &USB_MICROPHONE));
    mqtt.expect("kiosk/state", |state| state["listening"] == "ready");
    say_on_the_right(&room, "usb", "I would like a lemonade, please.");
    mqtt.expect("kiosk/turns", |turn| has_heard(turn, "lemonade"));
}

#[test]
fn a_speaker_that_plays_into_the_microphone_is_not_answered() {
    let room = VirtualRoom::start();
    let (_kiosk, mut mqtt) = kiosk_in(&room, "--microphone mic.monitor --speaker mic");
    mqtt.expect("kiosk/state", |state| state["health"]["speaker"] == "ok");
    mqtt.say_and_choose("I would like the tomato soup");
    mqtt.expect("kiosk/state", |state| state["listening"] == "speaking");
    // On a busy machine a trace of the echo may be listened to. It must never become a turn.
    mqtt.expect("kiosk/state", |state| state["listening"] == "ready");
    room.say("And I would like a lemonade, please.");
    let next = mqtt.expect("kiosk/turns", |turn| turn["heard"].is_string() && !has_heard(turn, "like the tomato soup"));
    assert!(has_heard(&next, "lemonade"), "{next}");
}

#[test]
fn bench_times_a_folder_of_recordings_beside_other_recognizers() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("turn.WAV");
    assert!(std::process::Command::new("espeak-ng").args(["One soup.", "-w"]).arg(&file).status().unwrap().success());
    std::fs::write(folder.path().join("notes.txt"), "no recording").unwrap();
    let output = understudy("bench --only speed --threads 1 --peer parrot=cat").arg(folder.path()).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    for (name, figures) in [("recorded ", 9), ("plain ", 3), ("parrot ", 3)] {
        let row = printed.lines().find(|row| row.starts_with(name)).unwrap_or_else(|| panic!("{output:?}"));
        assert_eq!(row.split_whitespace().filter(|cell| cell.parse::<f32>().is_ok()).count(), figures, "{row}");
    }
}
