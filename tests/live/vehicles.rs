//! The VDA 5050 adapter, against `vda-5050-lib`'s virtual vehicle, which speaks 2.0, and against the example.

use serde_json::{Value, json};

use crate::premises::{Premises, ROOT};
use crate::process::Process;
use crate::speech::VirtualRoom;

pub const PROFILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peers/vehicle.toml");
pub const STATES: &str = "uagv/v2/virtual/one/state";

pub fn adapter(floor: &mut Premises, profile: &str) -> Process {
    let adapter = floor.robot(&format!("--profile {profile} --state-dir state"));
    floor.mqtt.wait_online("tray");
    adapter
}

fn drive(floor: &mut Premises, place: &str) -> Value {
    floor.command("drive", json!({"place": place}))
}

fn set_off_for_the_yard(floor: &mut Premises) -> Value {
    let id = drive(floor, "yard");
    floor.mqtt.expect(STATES, |it| it["orderId"] == id && it["driving"] == true && it["lastNodeId"] == "aisle");
    id
}

#[test]
fn a_spoken_order_at_a_table_is_delivered_by_an_outside_vehicle() {
    let (mut floor, room) = (Premises::new(), VirtualRoom::start());
    let (_vehicle, _adapter) = (floor.outside_vehicle(), adapter(&mut floor, PROFILE));
    let flags = format!("--robot tray --robot-profile {PROFILE} --menu tests/menus/bistro.csv");
    let _kiosk = floor.listening_kiosk(&room, &["table 2"], &flags);
    floor.speak(&room, "I would like the tomato soup, please.", "soup");
    assert_eq!(floor.speak(&room, "Yes, that is right.", "yes")["placed"], true);
    assert_eq!(floor.mqtt.cook("kiosk")["lines"][0]["item"], "tomato soup");

    let loaded = floor.mqtt.expect(STATES, |state| state["loads"][0].is_object());
    assert_eq!((&loaded["lastNodeId"], &loaded["agvPosition"]["theta"]), (&json!("kitchen"), &json!(1.57)));
    let unloaded = floor.mqtt.expect(STATES, |state| state["loads"] == json!([]));
    assert_eq!((&unloaded["lastNodeId"], &unloaded["errors"]), (&json!("corner"), &json!([])));
    floor.mqtt.wait_served("kiosk");
}

#[test]
fn it_stops_stays_stopped_through_a_restart_goes_on_and_gives_up_a_cancelled_order() {
    let mut floor = Premises::new();
    let (_vehicle, first) = (floor.outside_vehicle(), adapter(&mut floor, PROFILE));
    let id = set_off_for_the_yard(&mut floor);
    floor.hold(true);
    floor.mqtt.expect(STATES, |state| state["paused"] == true && state["driving"] == false);
    drop(first);
    let _adapter = adapter(&mut floor, PROFILE);
    floor.hold(true);
    floor.hold(false);
    floor.mqtt.expect(STATES, |state| state["paused"] == false && state["driving"] == true);

    // This vehicle ends its pause when an order is cancelled, and must be paused again.
    floor.hold(true);
    floor.mqtt.send("tray/commands/cancel", json!({"id": id}));
    floor.wait_for_result(&id, "cancelled");
    floor.mqtt.expect(STATES, |state| state["paused"] == true && state["nodeStates"] == json!([]));
    floor.hold(false);
    let back = drive(&mut floor, "window");
    floor.wait_for_result(&back, "finished");
    floor.mqtt.expect(STATES, |state| state["agvPosition"]["x"] == 3 && state["agvPosition"]["y"] == 2);
}

#[test]
fn a_refused_order_fails_with_the_vehicles_reason_and_one_that_dies_blocks_its_command() {
    let mut floor = Premises::new();
    let (vehicle, _adapter) = (floor.outside_vehicle(), adapter(&mut floor, PROFILE));
    let dance = floor.command("dance", json!({"place": "kitchen"}));
    let reason = floor.wait_for_result(&dance, "failed");
    assert!(reason.contains("orderError") && reason.contains("not supported") && reason.contains("dance"), "{reason}");

    let id = set_off_for_the_yard(&mut floor);
    drop(vehicle);
    assert_eq!(floor.wait_for_result(&id, "blocked"), "the vehicle is offline");
    let _vehicle = floor.outside_vehicle();
    assert!(floor.wait_for_result(&id, "failed").contains("restarted"));
    let next = drive(&mut floor, "aisle");
    floor.wait_for_result(&next, "finished");
}

#[test]
fn a_profile_with_the_wrong_version_and_interface_is_told_the_right_ones() {
    let mut floor = Premises::new();
    let wrong = std::fs::read_to_string(PROFILE).unwrap().replace("version = \"2.0\"\ninterface = \"uagv\"\n", "");
    std::fs::write(floor.folder.path().join("wrong.toml"), wrong).unwrap();
    let (_vehicle, _adapter) = (floor.outside_vehicle(), adapter(&mut floor, "wrong.toml"));
    let id = drive(&mut floor, "window");
    let cure = "set version = \"2.0\" and interface = \"uagv\" in the robot profile";
    floor
        .mqtt
        .expect("tray/results", |it| it["id"] == id && it["reason"].as_str().is_some_and(|it| it.ends_with(cure)));
}

#[test]
fn a_3_0_vehicle_that_loses_messages_serves_a_guest_through_a_stop_and_a_restart_of_the_adapter() {
    let mut floor = Premises::new();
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
#[ignore = "it needs the standard's schemas: make test-vda5050"]
fn the_messages_of_each_version_fit_the_standards_schemas() {
    let schemas = std::env::var("VDA5050").expect("run `make test-vda5050`");
    let example = std::fs::read_to_string(format!("{ROOT}/devices/robots/vda5050.toml")).unwrap();
    for (version, folder) in [("2.0", "vda5050-2.0.0"), ("2.1", "vda5050-2.1.0"), ("3.0", "vda5050")] {
        let mut floor = Premises::new();
        let log =
            floor.log(&["+/+/+/+/order", "+/+/+/+/instantActions", "vda5050/+/+/+/factsheet", "vda5050/+/+/+/state"]);
        let (_vehicle, profile, table) = if version == "2.0" {
            (floor.outside_vehicle(), std::fs::read_to_string(PROFILE).unwrap(), "window")
        } else {
            let profile = example.replace("version = \"3.0\"", &format!("version = \"{version}\""));
            (floor.example("vehicle", &format!("--speed 3 --version {version}")), profile, "T1")
        };
        std::fs::write(floor.folder.path().join("robot.toml"), profile).unwrap();
        let _adapter = adapter(&mut floor, "robot.toml");
        for action in ["pick", "drop"] {
            let id = floor.command(action, json!({"place": table}));
            floor.wait_for_result(&id, "finished");
        }
        let id = drive(&mut floor, "kitchen");
        floor.wait_for_result(&id, "running");
        floor.hold(true);
        floor.mqtt.send("tray/commands/cancel", json!({"id": id}));
        floor.wait_for_result(&id, "cancelled");
        floor.hold(false);
        let checked = floor.validate(log, "stopPause", &format!("{schemas}/{folder}"));
        assert!(["instantActions", "order"].iter().all(|name| checked.iter().any(|it| it == name)), "{checked:?}");
    }
}
