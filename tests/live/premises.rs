//! A Mosquitto, a folder, and the robots and kiosks that a test starts there.

use std::fs::File;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::broker::{Mosquitto, Watcher};
use crate::process::{Kiosk, Process, understudy, wait_until};
use crate::speech::VirtualRoom;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Premises {
    pub mosquitto: Mosquitto,
    pub mqtt: Watcher,
    pub folder: TempDir,
}

impl Premises {
    pub fn new() -> Self {
        let mosquitto = Mosquitto::start();
        Self { mqtt: Watcher::connect(mosquitto.port), mosquitto, folder: TempDir::new().unwrap() }
    }

    /// Starts a program in the test's folder, with its output added to the file `name`.
    pub fn start(&self, name: &str, command: &mut Command) -> Process {
        let output = File::options().append(true).create(true).open(self.folder.path().join(name)).unwrap();
        Process::start(command.current_dir(&self.folder).stdout(output))
    }

    pub fn example(&self, name: &str, flags: &str) -> Process {
        let flags = format!("--port {} {flags}", self.mosquitto.port);
        self.start(name, python(&format!("examples/{name}.py")).args(flags.split(' ')))
    }

    /// `vda-5050-lib`'s virtual vehicle.
    pub fn outside_vehicle(&self) -> Process {
        let mut node = Command::new("node");
        node.args([format!("{ROOT}/tests/peers/vehicle.js"), self.mosquitto.port.to_string(), "5".to_owned()]);
        self.start("vehicle", &mut node)
    }

    pub fn robot(&self, flags: &str) -> Process {
        self.start("robot", &mut understudy(&format!("robot --id tray {} {flags}", self.mosquitto.flag())))
    }

    pub fn kiosk(&mut self, id: &str, place: &str, flags: &str) -> Kiosk {
        let flags = format!("{} --id {id} {flags}", self.mosquitto.flag());
        let kiosk = Kiosk::start_with(&flags, |command| _ = command.args(["--place", place]));
        self.mqtt.wait_online(id);
        kiosk
    }

    /// One that hears the room, and waits for a choice.
    pub fn listening_kiosk(&mut self, room: &VirtualRoom, places: &[&str], flags: &str) -> Kiosk {
        let flags = format!("{} --microphone default --sure 1 {flags}", self.mosquitto.flag());
        let places = places.iter().flat_map(|place| ["--place", place]);
        let kiosk = Kiosk::start_with(&flags, |command| _ = command.env("PULSE_SERVER", &room.server).args(places));
        self.mqtt.expect("kiosk/state", |state| state["listening"] == "ready");
        kiosk
    }

    /// Says words aloud, and taps the option that has this one of them, or else the first once it is heard.
    pub fn speak(&mut self, room: &VirtualRoom, words: &str, word: &str) -> Value {
        room.say(words);
        let has_word = |text: &Value| text.as_str().is_some_and(|it| it.to_lowercase().contains(word));
        let meant = |turn: &Value| turn["options"].as_array()?.iter().position(|option| has_word(&option["text"]));
        let is_heard = |turn: &Value| has_word(&turn["heard"]) || turn["heard"].is_string() && meant(turn).is_some();
        let offer = self.mqtt.expect("kiosk/turns", is_heard);
        self.mqtt.send("kiosk/input", json!({"choose": meant(&offer).unwrap_or(0), "turn": offer["turn"]}));
        self.mqtt.expect("kiosk/turns", |turn| turn["chosen"].is_object())
    }

    pub fn printed(&self, name: &str) -> Vec<Value> {
        let text = std::fs::read_to_string(self.folder.path().join(name)).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Sends the robot a command as a kiosk would, and gives its id.
    pub fn command(&mut self, action: &str, args: Value) -> Value {
        self.mqtt.unread.retain(|(topic, _)| topic != "tray/results");
        let id = json!(format!("{:x}", fastrand::u64(..)));
        let expires = "2099-01-01T00:00:00Z";
        self.mqtt.send(
            "tray/commands",
            json!({"id": id, "from": "test", "action": action, "args": args, "expires_at": expires}),
        );
        id
    }

    /// Returns once the robot has confirmed it.
    pub fn hold(&mut self, held: bool) {
        let id = json!(format!("{:x}", fastrand::u64(..)));
        self.mqtt.retain("tray/hold", &json!({"id": id, "held": held}));
        self.wait_for_result(&id, "finished");
    }

    /// Gives its reason.
    pub fn wait_for_result(&mut self, id: &Value, state: &str) -> String {
        let result = self.mqtt.expect("tray/results", |result| result["id"] == *id && result["state"] == state);
        result["reason"].as_str().unwrap_or_default().to_owned()
    }

    pub fn log(&mut self, filters: &[&str]) -> Process {
        let mut subscriber = Command::new("mosquitto_sub");
        subscriber.args(["-h", "127.0.0.1", "-p", &self.mosquitto.port.to_string(), "-v", "-t", "understudy/log/open"]);
        self.mqtt.retain("log/open", &json!(true));
        let log = self.start("log", subscriber.args(filters.iter().flat_map(|filter| ["-t", filter])));
        self.wait_until_logged("log/open");
        log
    }

    fn wait_until_logged(&self, words: &str) {
        wait_until("it is logged", || std::fs::read_to_string(self.folder.path().join("log")).unwrap().contains(words));
    }

    /// Ends the log after some last words, checks it against a folder of schemas, and gives the names of those used.
    pub fn validate(&self, log: Process, last_words: &str, schemas: &str) -> Vec<String> {
        self.wait_until_logged(last_words);
        drop(log);
        let log = File::open(self.folder.path().join("log")).unwrap();
        let report = python("scripts/validate_messages.py").arg(schemas).stdin(log).output().unwrap();
        assert!(report.status.success(), "{report:?}");
        let counts = String::from_utf8(report.stdout).unwrap();
        println!("{schemas}\n{counts}");
        counts.lines().filter_map(|line| Some(line.split_once(':')?.0.to_owned())).collect()
    }
}

fn python(script: &str) -> Command {
    let mut command = Command::new(format!("{ROOT}/.venv/bin/python"));
    command.arg(format!("{ROOT}/{script}"));
    command
}
