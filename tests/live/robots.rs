//! The JSON topics and the simulated tray of `docs/robots.md`, each with its bundled profile.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::premises::Premises;
use crate::process::understudy;

#[test]
fn the_python_robot_serves_a_guest_once_and_every_message_fits_its_schema() {
    let mut floor = Premises::new();
    let log = floor.log(&["#"]);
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

    let topics = floor.validate(log, "tray/hold", "schemas");
    assert_eq!(topics, ["commands", "hold", "orders", "orders-status", "results", "status"]);
}

#[test]
fn six_tables_share_one_tray_that_waits_to_be_loaded_and_unloaded() {
    let mut floor = Premises::new();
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
