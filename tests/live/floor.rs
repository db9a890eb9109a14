//! One robot serves several tables.

use serde_json::{Value, json};

use crate::broker::Watcher;
use crate::premises::Premises;
use crate::process::Kiosk;
use crate::speech::VirtualRoom;
use crate::vehicles::{PROFILE, STATES, adapter};

pub const THREE_TABLES: &str =
    "--place bay --place nook --place porch --menu tests/menus/bistro.csv --kitchen external";

pub fn wait_at(mqtt: &mut Watcher, place: &str) -> Value {
    mqtt.expect("kiosk/state", |state| state["floor"]["at"] == place)
}

fn report(mqtt: &Watcher, order: &Value, state: &str) {
    mqtt.send("kiosk/orders/status", json!({"id": order["id"], "state": state}));
}

fn items(lines: &Value) -> Vec<&str> {
    lines.as_array().unwrap().iter().map(|line| line["item"].as_str().unwrap()).collect()
}

/// Plays the robot: takes its next new command, which must be this one.
fn command(mqtt: &mut Watcher, earlier: &Value, action: &str, place: &str) -> Value {
    let command = mqtt.expect("tray/commands", |it| it["id"] != earlier["id"]);
    assert_eq!((&command["action"], &command["args"]["place"]), (&json!(action), &json!(place)));
    command
}

fn answer(mqtt: &Watcher, command: &Value, state: &str) {
    mqtt.send("tray/results", json!({"id": command["id"], "state": state, "reason": "a chair"}));
}

#[test]
fn two_tables_order_by_voice_and_an_outside_vehicle_brings_each_its_own_dishes_and_bill() {
    let (mut floor, room) = (Premises::new(), VirtualRoom::start());
    let (_vehicle, _adapter) = (floor.outside_vehicle(), adapter(&mut floor, PROFILE));
    let flags = format!("--robot tray --robot-profile {PROFILE} --menu tests/menus/bistro.csv");
    let _kiosk = floor.listening_kiosk(&room, &["table 1", "table 2"], &flags);
    let tables =
        [("table 2", "corner", "tomato soup", "soup", 650), ("table 1", "window", "roast chicken", "chicken", 1850)];
    let mut orders = Vec::new();
    for (place, node, dish, word, _) in tables {
        floor.mqtt.command(json!({"command": "seat", "place": place}));
        floor.mqtt.expect(STATES, |state| state["lastNodeId"] == node);
        floor.mqtt.expect("kiosk/state", |it| it["place"] == place && it["view"]["started"] == true);
        floor.speak(&room, &format!("I would like the {dish}, please."), word);
        let turn = floor.speak(&room, "Yes, that is right.", "yes");
        assert_eq!((&turn["placed"], &turn["place"]), (&json!(true), &json!(place)));
        orders.push(floor.mqtt.expect("kiosk/orders", |order| order["place"] == place));
        report(&floor.mqtt, orders.last().unwrap(), "received");
    }
    for ((place, node, dish, _, price), order) in tables.into_iter().zip(&orders) {
        assert_eq!(items(&order["lines"]), [dish]);
        report(&floor.mqtt, order, "ready");
        assert_eq!(floor.mqtt.expect(STATES, |state| state["loads"][0].is_object())["lastNodeId"], "kitchen");
        assert_eq!(floor.mqtt.expect(STATES, |state| state["loads"] == json!([]))["lastNodeId"], node);
        let served = |state: &Value| state["place"] == place && state["view"]["order"][0]["stage"] == "served";
        assert_eq!(items(&floor.mqtt.expect("kiosk/state", served)["view"]["order"]), [dish]);
        floor.speak(&room, "Could we have the bill, please?", "bill");
        floor.speak(&room, "Yes, that is right.", "yes");
        let bill = floor.mqtt.expect("kiosk/bills", |bill| bill["place"] == place);
        assert_eq!((&bill["total"], &bill["orders"]), (&json!(price), &json!([order["id"]])));
    }
}

#[test]
fn visits_and_calls_outlast_a_failed_drive_a_stop_a_kill_and_a_move_and_share_a_tray() {
    let mut floor = Premises::new();
    let state = floor.folder.path().join("state");
    let flags = format!(
        "{} {THREE_TABLES} --robot tray --button nook=bells/2 --state-dir {}",
        floor.mosquitto.flag(),
        state.display()
    );
    let (kiosk, mqtt) = (Kiosk::start(&flags), &mut floor.mqtt);
    wait_at(mqtt, "bay");
    mqtt.say_and_choose("I'm allergic to sesame.");
    mqtt.place_order("Two lasagnes, please.");
    let pasta = mqtt.next("kiosk/orders");
    report(mqtt, &pasta, "received");

    mqtt.send_foreign("bells/2", r#"{"action": "single"}"#);
    let failed = command(mqtt, &Value::Null, "lead", "nook");
    answer(mqtt, &failed, "blocked");
    assert_eq!(mqtt.expect("kiosk/alerts", |it| it["kind"] == "robot-blocked")["place"], "nook");
    mqtt.send("kiosk/input", json!({"id": "aisle", "say": "One lasagne."}));
    assert!(mqtt.expect("kiosk/turns", |it| it["id"] == "aisle")["error"].to_string().contains("not at your table"));
    mqtt.send("kiosk/input", json!({"say": "Stop!"}));
    mqtt.expect("tray/hold", |hold| hold["held"] == true);
    let held = mqtt.expect("kiosk/state", |state| state["view"]["held"] == true);
    assert_eq!((&held["view"]["order"], &held["view"]["allergies"]), (&json!([]), &json!([])));
    mqtt.command(json!({"command": "release"}));
    answer(mqtt, &failed, "failed");
    mqtt.expect("kiosk/alerts", |it| it["kind"] == "drive-failed");
    let failed = command(mqtt, &failed, "lead", "nook");
    mqtt.unread.retain(|(topic, _)| topic != "kiosk/state");
    answer(mqtt, &failed, "failed");
    mqtt.expect("kiosk/state", |state| state["floor"]["heading"].is_null());

    drop(kiosk);
    let kiosk = Kiosk::start(&flags);
    let drive = command(mqtt, &failed, "lead", "nook");
    answer(mqtt, &drive, "finished");
    assert_eq!(wait_at(mqtt, "nook")["view"]["allergies"], json!([]));
    mqtt.place_order("A vegetable curry, please.");
    let curry = mqtt.expect("kiosk/orders", |order| order["id"] != pasta["id"]);
    assert_eq!((&curry["place"], &curry["allergies"]), (&json!("nook"), &Value::Null));
    assert_eq!(mqtt.control("kiosk", json!({"command": "move", "place": "bay", "to": "nook"}))["ok"], false);
    mqtt.command(json!({"command": "move", "place": "bay", "to": "porch"}));
    mqtt.command(json!({"command": "stop"}));

    drop(kiosk);
    mqtt.unread.retain(|(topic, _)| topic != "kiosk/status");
    let _kiosk = Kiosk::start(&flags);
    mqtt.wait_online("kiosk");
    [&pasta, &curry].iter().for_each(|order| report(mqtt, order, "ready"));
    mqtt.expect("kiosk/state", |state| state["open_orders"][1]["state"] == "ready");
    mqtt.command(json!({"command": "release"}));
    let mut last = mqtt.expect("tray/commands", |it| it["action"] == "pick-up");
    let loads = last["args"]["loads"].as_array().unwrap().clone();
    let mut owed: Vec<_> = loads.iter().map(|it| (it["place"].as_str().unwrap(), items(&it["items"]))).collect();
    owed.sort();
    assert_eq!(owed, [("nook", vec!["vegetable curry"]), ("porch", vec!["lasagne"])]);
    while !owed.is_empty() {
        answer(mqtt, &last, "finished");
        last = mqtt.expect("tray/commands", |it| it["id"] != last["id"]);
        if last["action"] == "deliver" {
            let at = owed.iter().position(|(place, _)| last["args"]["place"] == *place).unwrap();
            assert_eq!(items(&last["args"]["items"]), owed.remove(at).1);
        }
    }
    mqtt.hear("For this table");
}
