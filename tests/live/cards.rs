//! Sound through ALSA alone, as in the package, on the mock card in `card.c`.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::broker::{Mosquitto, Watcher};
use crate::browser::Browser;
use crate::console::Console;
use crate::process::{Kiosk, understudy, wait_until};
use crate::security::get;

const RATE: u32 = 48_000;
const SOUND: &str = "--microphone default --speaker default";
const HEADSET: &str = "pcm.default { type plug slave.pcm { type card microphone 'DIR/in' speaker 'DIR/out' } }";
/// As on a Pi: the default only plays, and the microphone is a card of its own.
const JACK_AND_USB: &str = "pcm.default { type card speaker 'DIR/out' }
    pcm.stick { type card microphone 'DIR/in' hint.description 'USB Audio Device' }";

/// A machine with these cards and no sound server.
struct Machine(TempDir);

impl Machine {
    fn with(cards: &str) -> Self {
        let machine = Self(TempDir::new().unwrap());
        let mut compile = Command::new("cc");
        compile.args("-shared -fPIC -Wall -Wextra -Werror tests/live/card.c -lasound -o".split(' '));
        assert!(compile.arg(machine.file("card.so")).status().unwrap().success());
        let config = format!("pcm_type.card {{ lib 'DIR/card.so' }}\n{cards}");
        std::fs::write(machine.file("alsa.conf"), config.replace("DIR", machine.0.path().to_str().unwrap())).unwrap();
        machine
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn admit(&self, command: &mut Command) {
        let no_server = format!("unix:{}", self.file("no-server").display());
        command.env("ALSA_CONFIG_PATH", self.file("alsa.conf")).env("PULSE_SERVER", no_server);
    }

    /// Plays a 16-bit recording into the microphone.
    fn play(&self, recording: &Path) {
        let mut wav = hound::WavReader::open(recording).unwrap();
        let spec = wav.spec();
        let samples: Vec<i16> = wav.samples().step_by(spec.channels.into()).map(Result::unwrap).collect();
        let places = (0..).map(|frame| f64::from(frame) * f64::from(spec.sample_rate) / f64::from(RATE));
        let resampled = places.map_while(|at| {
            let (before, after) = (f64::from(*samples.get(at as usize)?), f64::from(*samples.get(at as usize + 1)?));
            Some((before + (after - before) * at.fract()) as i16)
        });
        let stereo: Vec<u8> = resampled.flat_map(|sample| sample.to_le_bytes().repeat(2)).collect();
        std::fs::write(self.file("next"), stereo).unwrap();
        std::fs::rename(self.file("next"), self.file("in")).unwrap();
    }

    fn record(&self, words: &str) -> PathBuf {
        let mut speak = Command::new("espeak-ng");
        assert!(
            speak
                .args(["-v", "en-us", "-s", "150", words, "-w"])
                .arg(self.file("turn.wav"))
                .status()
                .unwrap()
                .success()
        );
        self.file("turn.wav")
    }

    fn has_played_a_sound(&self) -> bool {
        let played = std::fs::read(self.file("out")).unwrap_or_default();
        played.chunks_exact(2).filter(|it| i16::from_le_bytes([it[0], it[1]]).unsigned_abs() > 1000).count() > 10_000
    }

    /// Takes a recorded order from the microphone to the broker, and gives its first item.
    fn take_order(&self, recording: &Path, flags: &str) -> String {
        let mosquitto = Mosquitto::start();
        let mut mqtt = Watcher::connect(mosquitto.port);
        let flags = format!("{} {SOUND} --scenario counter --sure 1 {flags}", mosquitto.flag());
        let kiosk = Kiosk::start_with(&flags, |command| self.admit(command));
        let mut page = Browser::open(&kiosk.screen);
        mqtt.expect("kiosk/state", |state| state["health"]["speaker"] == "ok" && state["listening"] == "ready");
        assert_eq!(get(&kiosk.screen, "/health", &[]).0, 200);
        assert!(!self.has_played_a_sound());

        self.play(recording);
        page.tap(".option.best");
        wait_until("the reply is played", || self.has_played_a_sound());
        page.tap(".option:has-text('Sends the order')");
        mqtt.next("kiosk/orders")["lines"][0]["item"].as_str().unwrap().to_owned()
    }
}

#[test]
fn a_card_with_a_fixed_period_hears_an_order_and_plays_the_reply() {
    let machine = Machine::with(HEADSET);
    assert_eq!(machine.take_order(&machine.record("I would like an orange juice, please."), ""), "orange juice");
}

/// `make test-recording` runs it.
#[test]
#[ignore = "needs a recording from outside the project"]
fn a_real_recording_goes_through_such_a_card() {
    let [recording, menu, item] = ["RECORDING", "MENU", "ITEM"].map(|name| std::env::var(name).expect(name));
    assert_eq!(Machine::with(HEADSET).take_order(Path::new(&recording), &format!("--menu {menu}")), item);
}

#[test]
fn a_usb_microphone_is_used_when_the_default_cannot_record_and_doctor_lists_it() {
    let machine = Machine::with(JACK_AND_USB);
    let kiosk = Kiosk::start_with("--microphone default --sure 1", |command| machine.admit(command));
    let mut mqtt = Watcher::connect(kiosk.broker_port);
    mqtt.expect("kiosk/state", |state| state["listening"] == "ready");
    machine.play(&machine.record("I would like the tomato soup, please."));
    mqtt.expect("kiosk/turns", |turn| turn["heard"].to_string().contains("soup"));
    drop(kiosk);

    let profile = machine.file("kiosk.toml");
    std::fs::write(&profile, "format = 1\nstate_dir = 'state'\nspeaker = 'none'\nbroker_port = 0").unwrap();
    let mut doctor = understudy("doctor --device");
    machine.admit(doctor.arg(profile));
    let printed = String::from_utf8(doctor.output().unwrap().stdout).unwrap();
    assert!(printed.contains("Microphones:\n  \"stick\"  USB Audio Device"), "{printed}");
}

#[test]
fn a_deaf_and_mute_kiosk_says_so_to_its_monitor_its_staff_and_its_guest() {
    let (machine, mosquitto) = (Machine::with(""), Mosquitto::start());
    let kiosk = Kiosk::start_with(&format!("{} {SOUND}", mosquitto.flag()), |command| machine.admit(command));
    let mut page = Browser::open(&kiosk.screen);
    page.see("#labels :text('Microphone not working')");
    page.see("#labels :text('Speaker not working')");
    let (status, answer) = get(&kiosk.screen, "/health", &[]);
    assert!(status == 503 && answer.contains(r#""microphone":"away""#), "{answer}");
    let console = Console::start(&mosquitto, &machine.file("console"));
    let mut board = console.open("kiosks");
    board.see(".alert:has-text('The microphone does not work')");
    board.see(".alert:has-text('The speaker does not work')");
}

#[test]
fn it_ends_cleanly_while_the_voice_is_still_loading() {
    let machine = Machine::with(HEADSET);
    for delay in (0..7).map(|step| std::time::Duration::from_millis(step * 150)) {
        let kiosk = Kiosk::start_with(&format!("{SOUND} --scenario counter"), |command| machine.admit(command));
        std::thread::sleep(delay);
        assert!(kiosk.terminate().success());
    }
}
