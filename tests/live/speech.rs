//! The whole path, by voice.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::broker::{Mosquitto, Watcher};
use crate::browser::Browser;
use crate::process::{Kiosk, Process, understudy, wait_until};

/// Stands before the real one on PATH. On one word it holds the voice up for as long as the kiosk lives.
const STICKY_ESPEAK: &str = r#"#!/bin/sh
case "$*" in *Treacle*) touch "$0.stuck"; exec tail --pid=$PPID -f /dev/null ;; esac
PATH=${PATH#*:} exec espeak-ng "$@"
"#;

/// A sound server with a microphone that hears whatever is played into it, and a speaker that goes nowhere.
pub struct VirtualRoom {
    pub server: String,
    _process: Process,
    pub folder: TempDir,
}

impl VirtualRoom {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let socket = folder.path().join("socket").display().to_string();
        let mut pulse = Command::new("pulseaudio");
        pulse.args(["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]);
        // Not the recognizer's own rate or channels, so that the kiosk has to convert.
        pulse.args(["-L", "module-null-sink sink_name=mic rate=44100 channels=2 norewinds=1"]);
        pulse.args(["-L", "module-null-sink sink_name=speaker norewinds=1"]);
        pulse.args(["-L", &format!("module-native-protocol-unix socket={socket} auth-anonymous=1")]);
        pulse.env("HOME", folder.path()).env("XDG_RUNTIME_DIR", folder.path()).stderr(Stdio::null());
        let room = Self { server: format!("unix:{socket}"), _process: Process::start(&mut pulse), folder };
        wait_until("PulseAudio answers", || room.run("pactl", &["set-default-source", "mic.monitor"]));
        assert!(room.run("pactl", &["set-default-sink", "speaker"]));
        room
    }

    pub fn run(&self, program: &str, args: &[&str]) -> bool {
        let mut command = Command::new(program);
        command
            .args(args)
            .env("PULSE_SERVER", &self.server)
            .current_dir(&self.folder)
            .output()
            .unwrap()
            .status
            .success()
    }

    pub fn admit_with_a_voice_that_sticks(&self, kiosk: &mut Command) {
        let espeak = self.folder.path().join("espeak-ng");
        std::fs::write(&espeak, STICKY_ESPEAK).unwrap();
        std::fs::set_permissions(&espeak, PermissionsExt::from_mode(0o755)).unwrap();
        let path = format!("{}:{}", self.folder.path().display(), std::env::var("PATH").unwrap());
        kiosk.env("PULSE_SERVER", &self.server).env("PATH", path);
    }

    pub fn make_the_voice_stick(&self, mqtt: &mut Watcher) {
        mqtt.expect("kiosk/state", |state| state["health"]["speaker"] == "ok");
        mqtt.command(serde_json::json!({"command": "say", "text": "Treacle."}));
        wait_until("the voice is stuck", || self.folder.path().join("espeak-ng.stuck").exists());
    }

    pub fn say(&self, words: &str) {
        assert!(self.run("espeak-ng", &["-v", "en-us", "-s", "150", "-w", "turn.wav", words]));
        assert!(self.run("paplay", &["-d", "mic", "turn.wav"]));
    }
}

#[test]
fn a_spoken_order_is_tapped_in_chromium_and_reaches_the_kitchen_and_the_robot() {
    let (room, mosquitto) = (VirtualRoom::start(), Mosquitto::start());
    let mut mqtt = Watcher::connect(mosquitto.port);
    let _robot = Process::start(understudy(&format!("robot --id tray {}", mosquitto.flag())).stdout(Stdio::null()));
    let sound = "--microphone default --speaker default";
    let flags = format!("{} {sound} --robot tray --kitchen simulated --sure 1", mosquitto.flag());
    let kiosk = Kiosk::start_with(&flags, |command| _ = command.env("PULSE_SERVER", &room.server));
    let mut page = Browser::open(&kiosk.screen);
    mqtt.expect("kiosk/state", |state| state["health"]["speaker"] == "ok" && state["listening"] == "ready");

    room.say("I would like the tomato soup, please.");
    page.see("#heard:has-text('soup')");
    page.tap(".option.best:has-text('tomato soup')");
    mqtt.expect("kiosk/state", |state| state["listening"] == "speaking");
    page.tap(".option:has-text('Sends the order')");

    let order = mqtt.next("kiosk/orders");
    assert_eq!(order["lines"].as_array().unwrap().len(), 1, "{order}");
    assert_eq!(order["lines"][0]["item"], "tomato soup");
    assert_eq!(order["lines"][0]["quantity"], 1);
    let command = mqtt.expect("tray/commands", |command| command["action"] == "deliver");
    assert!(command["from"] == "kiosk" && command["args"].to_string().contains("tomato soup"), "{command}");
    mqtt.expect("tray/results", |result| result["id"] == command["id"] && result["state"] == "finished");
    page.see(".stage:has-text('served')");
}

#[test]
fn with_press_to_talk_only_what_is_said_under_the_button_is_heard() {
    let room = VirtualRoom::start();
    let flags = "--microphone default --press-to-talk";
    let kiosk = Kiosk::start_with(flags, |command| _ = command.env("PULSE_SERVER", &room.server));
    let mut mqtt = Watcher::connect(kiosk.broker_port);
    let mut page = Browser::open(&kiosk.screen);
    page.see("#press-to-talk");

    room.say("Coffee is what they had at the other table.");
    page.while_holding("#press-to-talk", || room.say("I would like the tomato soup, please. Thank you."));
    let heard = mqtt.expect("kiosk/turns", |turn| turn["heard"].is_string())["heard"].to_string().to_lowercase();
    assert!(heard.contains("soup") && !heard.contains("coffee"), "{heard}");
}

#[test]
fn the_demo_plays_a_whole_visit_and_connects_to_nothing_but_loopback() {
    let folder = TempDir::new().unwrap();
    let calls = folder.path().join("calls");
    let mut traced = Command::new("strace");
    traced.args(["-f", "--seccomp-bpf", "-e", "trace=connect,bind,sendmmsg", "-o"]).arg(&calls);
    let output = traced.args([env!("CARGO_BIN_EXE_understudy"), "demo", "--threads=1", "--seed=1"]).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));

    let mut rest = &*printed;
    for part in [
        "guest  Good evening.",
        "heard  ",
        "offered  1. ",
        "chosen  ",
        "command: lead",
        "1 × tomato soup, 2 × lemonade",
        "kitchen  ready",
        "command: deliver",
        "robot  finished",
        "sent  bill",
        "till  paid",
        "chosen  Goodbye.",
        "kiosk  ",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is missing or out of place in:\n{printed}")).1;
    }

    let calls = std::fs::read_to_string(calls).unwrap();
    let network: Vec<_> = calls.lines().filter(|call| call.contains("AF_INET")).collect();
    assert!(!network.is_empty() && network.iter().all(|call| call.contains("\"127.0.0.1\"")), "{network:#?}");
}
