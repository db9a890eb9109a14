//! The ways to connect a robot that `docs/robots.md` describes, each with its bundled profile.

use std::fs::File;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::broker::{Mosquitto, Watcher};
use crate::process::{Kiosk, Process, understudy, wait_until};

struct Floor {
    mosquitto: Mosquitto,
    mqtt: Watcher,
    folder: TempDir,
}

impl Floor {
    fn new() -> Self {
        let mosquitto = Mosquitto::start();
        Self { mqtt: Watcher::connect(mosquitto.port), mosquitto, folder: TempDir::new().unwrap() }
    }

    /// Starts a program in the test's folder, with its output added to the file `name`.
    fn start(&self, name: &str, command: &mut Command) -> Process {
        let output = File::options().append(true).create(true).open(self.folder.path().join(name)).unwrap();
        Process::start(command.current_dir(&self.folder).stdout(output))
    }

    fn example(&self, name: &str, flags: &str) -> Process {
        let flags = format!("--port {} {flags}", self.mosquitto.port);
        self.start(name, python(&format!("examples/{name}.py")).args(flags.split(' ')))
    }

    fn robot(&self, flags: &str) -> Process {
        self.start("robot", &mut understudy(&format!("robot --id tray {} {flags}", self.mosquitto.flag())))
    }

    fn kiosk(&mut self, id: &str, place: &str, flags: &str) -> Kiosk {
        let flags = format!("{} --id {id} {flags}", self.mosquitto.flag());
        let kiosk = Kiosk::start_with(&flags, |command| _ = command.args(["--place", place]));
        self.mqtt.wait_online(id);
        kiosk
    }

    fn printed(&self, name: &str) -> Vec<Value> {
        let text = std::fs::read_to_string(self.folder.path().join(name)).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn wait_for_result(&mut self, id: &Value, state: &str) {
        self.mqtt.expect("tray/results", |result| result["id"] == *id && result["state"] == state);
    }
}

fn python(script: &str) -> Command {
    let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.venv/bin/python"));
    command.arg(format!("{}/{script}", env!("CARGO_MANIFEST_DIR")));
    command
}

#[test]
fn the_python_robot_serves_a_guest_once_and_every_message_fits_its_schema() {
    let mut floor = Floor::new();
    let port = floor.mosquitto.port.to_string();
    let log = floor.start("log", Command::new("mosquitto_sub").args(["-h", "127.0.0.1", "-p", &port, "-v", "-t", "#"]));
    let robot = floor.example("robot", "--id tray --seconds 0.2");
    let _kiosk = floor.kiosk("kiosk", "table 2", "--robot tray --robot-profile json");
    floor.mqtt.place_order("A lemonade, please.");
    floor.mqtt.cook("kiosk");
    floor.mqtt.wait_served("kiosk");
    let bring = floor.mqtt.expect("tray/commands", |command| command["action"] == "bring");
    floor.wait_for_result(&bring["id"], "finished");

    drop(robot);
    floor.mqtt.expect("tray/status", |status| status["online"] == false);
    let _robot = floor.example("robot", "--id tray --seconds 0.2");
    floor.mqtt.wait_online("tray");
    floor.mqtt.send("tray/commands", &bring);
    floor.wait_for_result(&bring["id"], "finished");
    let late = json!({"id": "late", "from": "kiosk", "action": "go", "args": {}, "expires_at": "2020-01-01T00:00:00Z"});
    floor.mqtt.send("tray/commands", &late);
    floor.wait_for_result(&late["id"], "expired");
    floor.mqtt.command(json!({"command": "stop"}));
    floor.mqtt.expect("kiosk/state", |state| state["view"]["held"] == true && state["hold_confirmed"] == true);
    let moves = floor.printed("robot");
    assert_eq!(moves.iter().map(|it| it["action"].as_str().unwrap()).collect::<Vec<_>>(), ["fetch", "bring"]);
    assert_eq!((&moves[0]["args"]["at"], &moves[1]["args"]["place"]), (&json!("kitchen"), &json!("terrace")));

    let path = floor.folder.path().join("log");
    wait_until("the hold is logged", || std::fs::read_to_string(&path).unwrap().contains("tray/hold"));
    drop(log);
    let mut validator = python("scripts/validate_messages.py");
    let report = validator.arg("schemas").stdin(File::open(path).unwrap()).output().unwrap();
    let counts = String::from_utf8_lossy(&report.stdout);
    let topics: Vec<&str> = counts.lines().filter_map(|line| line.split(':').next()).collect();
    assert!(report.status.success(), "{report:?}");
    assert_eq!(topics, ["commands", "hold", "orders", "orders-status", "results", "status"]);
}

#[test]
fn a_vda_5050_vehicle_that_loses_messages_serves_a_guest_through_a_stop_and_a_restart_of_the_adapter() {
    let mut floor = Floor::new();
    let _vehicle = floor.example("vehicle", "--lossy --speed 2");
    let adapter = floor.robot("--profile vda5050 --state-dir state");
    let _kiosk = floor.kiosk("kiosk", "table 1", "--robot tray --robot-profile vda5050");
    floor.mqtt.place_order("A lemonade, please.");
    floor.mqtt.cook("kiosk");
    let states = "vda5050/v3/example/tray-1/state";
    floor.mqtt.expect(states, |state| state["driving"] == true);

    floor.mqtt.command(json!({"command": "stop"}));
    floor.mqtt.expect(states, |state| state["paused"] == true && state["driving"] == false);
    floor.mqtt.expect("kiosk/state", |state| state["view"]["held"] == true && state["hold_confirmed"] == true);
    drop(adapter);
    let _adapter = floor.robot("--profile vda5050 --state-dir state");
    floor.mqtt.command(json!({"command": "release"}));
    floor.mqtt.wait_served("kiosk");
    let ways: Vec<Value> = floor.printed("vehicle").iter().map(|order| order["nodes"].clone()).collect();
    assert_eq!(ways, [json!(["kitchen"]), json!(["kitchen", "aisle", "T1"])]);
}

#[test]
fn six_tables_share_one_tray_that_waits_to_be_loaded_and_unloaded() {
    let mut floor = Floor::new();
    let _robot = floor.robot("--profile tray --speed 100");
    let ids = [1, 2, 3, 4, 5, 6].map(|table| format!("table-{table}"));
    let _kiosks = ids.each_ref().map(|id| floor.kiosk(id, &id.replace('-', " "), "--device six-tables"));
    let mqtt = &mut floor.mqtt;
    ids.iter().for_each(|id| mqtt.place_order_at(id, "A lemonade, please."));
    ids.iter().for_each(|id| _ = mqtt.cook(id));

    let (mut waited, mut visited) = (Vec::new(), Vec::new());
    for _ in &ids {
        let [load, unload] = ["waiting to be loaded", "waiting to be unloaded"].map(|reason| {
            let wait = mqtt.expect("tray/results", |it| it["reason"].is_string() && !waited.contains(&it["id"]));
            assert_eq!(wait["reason"], reason);
            waited.push(wait["id"].clone());
            mqtt.send("tray/control", json!({"command": "proceed", "task": wait["id"]}));
            let is_it = |(topic, command): &&(String, Value)| topic == "tray/commands" && command["id"] == wait["id"];
            mqtt.unread.iter().find(is_it).unwrap().1.clone()
        });
        assert_eq!(load["from"], unload["from"], "one table's dishes went to another");
        mqtt.wait_served(unload["from"].as_str().unwrap());
        visited.push(unload["args"]["place"].as_str().unwrap().to_owned());
    }
    visited.sort();
    assert_eq!(visited, ["T1", "T2", "T3", "T4", "T5", "T6"]);
    assert_eq!(floor.printed("robot").iter().filter(|line| line["started"].is_string()).count(), 12);
}

#[test]
fn check_finds_a_place_or_an_action_that_the_robot_lacks() {
    let check = |flags: &str, place| {
        let mut command = understudy(&format!("check --device six-tables {flags}"));
        let output = command.args(["--place", place]).stdout(Stdio::null()).output().unwrap();
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    assert!(check("", "table 6").0);
    for (flags, place, problem) in [
        ("", "table 7", "the place \"table 7\" is not mapped"),
        ("--scenario mars-escape", "table 1", "the action \"fetch\" of"),
    ] {
        let (is_fine, errors) = check(flags, place);
        assert!(!is_fine && errors.contains(problem) && errors.contains("tray.toml:"), "{errors}");
    }
}
