//! The promises of `docs/mqtt.md`, with the test as kitchen, till, robot and operator.

use serde_json::json;
use tempfile::TempDir;

use crate::broker::{Mosquitto, Watcher};
use crate::process::Kiosk;

pub const REAL_PARTS: &str = "--robot tray --kitchen external";

#[test]
fn a_visit_on_the_embedded_broker() {
    let kiosk = Kiosk::start(REAL_PARTS);
    serve_a_guest(Watcher::connect(kiosk.broker_port));
}

#[test]
fn a_visit_on_mosquitto() {
    let mosquitto = Mosquitto::start();
    let _kiosk = Kiosk::start(&format!("{} {REAL_PARTS}", mosquitto.flag()));
    serve_a_guest(Watcher::connect(mosquitto.port));
}

fn serve_a_guest(mut mqtt: Watcher) {
    mqtt.wait_online("kiosk");
    mqtt.place_order("Two lemonades, please.");
    assert!(mqtt.next("kiosk/decisions")["performance"].is_string());
    let order = mqtt.next("kiosk/orders");
    assert_eq!(order["total"], order["lines"][0]["price"]);
    order["placed_at"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
    assert_eq!(mqtt.next("kiosk/orders"), order, "an unanswered order is sent again, unchanged");
    mqtt.expect("kiosk/state", |state| state["open_orders"][0]["id"] == order["id"]);

    mqtt.send("kiosk/orders/status", json!({"id": order["id"], "state": "ready"}));
    let pick_up = mqtt.expect("tray/commands", |command| command["action"] == "pick-up");
    assert_eq!(mqtt.next("tray/commands"), pick_up, "the planner waits, and the command is sent again, unchanged");
    for _ in 0..2 {
        mqtt.send("tray/results", json!({"id": pick_up["id"], "state": "finished"}));
    }
    let deliver = mqtt.expect("tray/commands", |command| command["action"] == "deliver");
    mqtt.send("tray/results", json!({"id": deliver["id"], "state": "finished"}));
    mqtt.expect("kiosk/state", |state| state["view"]["order"][0]["stage"] == "served");

    mqtt.say_and_choose("The bill, please.");
    mqtt.say_and_choose("I'd like to pay now.");
    let bill = mqtt.next("kiosk/bills");
    assert_eq!((&bill["orders"][0], &bill["total"]), (&order["id"], &order["total"]));
    mqtt.expect("kiosk/metrics", |metrics| metrics["orders"] == 1);
}

#[test]
fn stale_repeated_retained_and_malformed_requests_change_nothing() {
    let mosquitto = Mosquitto::start();
    let mut mqtt = Watcher::connect(mosquitto.port);
    mqtt.retain("kiosk/input", &json!({"say": "left over"}));
    mqtt.retain("kiosk/control", &json!({"id": "left over", "command": "stop"}));
    mqtt.retain("kiosk/orders/status", &json!("x".repeat(500_000)));
    let kiosk = Kiosk::start(&format!("{} --scenario counter", mosquitto.flag()));
    mqtt.wait_online("kiosk");

    for _ in 0..2 {
        mqtt.send("kiosk/input", json!({"id": "once", "say": "a blueberry muffin"}));
    }
    let offer = mqtt.next("kiosk/turns");
    assert_eq!(offer["heard"], "a blueberry muffin");
    let stale = [json!({"choose": 0, "turn": 999}), json!({"choose": 0, "visit": "earlier"}), json!({"choose": 999})];
    let malformed = ["{", "[]", "{}", r#"{"say": 3}"#, r#"{"say": "hello", "choose": 0}"#].map(str::to_owned);
    for request in stale.iter().map(ToString::to_string).chain(malformed) {
        mqtt.send("kiosk/input", &request);
        assert!(mqtt.next("kiosk/turns")["error"].is_string(), "{request}");
    }
    mqtt.send("kiosk/input", json!({"choose": 0, "turn": offer["turn"]}));
    assert_eq!(mqtt.next("kiosk/turns")["order"][0]["quantity"], 1);

    mqtt.send("kiosk/control", json!({"id": "dance", "command": "dance"}));
    let result = mqtt.next("kiosk/control/result");
    assert!(result["id"] == "dance" && result["ok"] == false, "{result}");

    drop(kiosk);
    mqtt.expect("kiosk/status", |status| status["online"] == false);
}

#[test]
fn an_order_placed_while_the_broker_is_away_goes_out_when_it_returns() {
    let mosquitto = Mosquitto::start();
    let port = mosquitto.port;
    let kiosk = Kiosk::start(&format!("{} --scenario counter --sure 1", mosquitto.flag()));
    let mut page = crate::browser::Browser::open(&kiosk.screen);
    let mut mqtt = Watcher::connect(port);
    mqtt.wait_online("kiosk");
    mqtt.say_and_choose("a blueberry muffin");

    drop(mosquitto);
    page.see("#labels :text('No connection')");
    page.tap(".option:has-text('Sends the order')");
    page.see(".stage:not(.unsent)");
    page.see("#said :text('waiting to go through')");

    let _mosquitto = Mosquitto::start_on(port, "");
    let mut mqtt = Watcher::connect(port);
    let order = mqtt.next("kiosk/orders");
    assert_eq!(order["lines"][0]["item"], "blueberry muffin");
    page.see("#labels :text('Waiting for the kitchen')");
    mqtt.send("kiosk/orders/status", json!({"id": order["id"], "state": "received"}));
    page.see_no("#labels .warning");
}

#[test]
fn a_stop_holds_every_kiosk_that_shares_the_robot_until_it_is_released() {
    let mosquitto = Mosquitto::start();
    let mut mqtt = Watcher::connect(mosquitto.port);
    let _kiosks = ["one", "two"].map(|id| Kiosk::start(&format!("{} {REAL_PARTS} --id {id}", mosquitto.flag())));
    for (id, command, held) in [("one", "stop", true), ("two", "release", false)] {
        mqtt.wait_online(id);
        mqtt.send(&format!("{id}/control"), json!({"command": command}));
        assert_eq!(mqtt.next(&format!("{id}/control/result"))["ok"], true);
        mqtt.expect("tray/hold", |hold| hold["held"] == held);
        for topic in ["one/state", "two/state"] {
            mqtt.expect(topic, |state| state["view"]["held"] == held);
        }
    }
}

#[test]
fn a_stop_outlasts_the_kiosk_and_its_embedded_broker() {
    let state = TempDir::new().unwrap();
    let flags = format!("{REAL_PARTS} --state-dir {}", state.path().display());
    let kiosk = Kiosk::start(&flags);
    let mut mqtt = Watcher::connect(kiosk.broker_port);
    mqtt.wait_online("kiosk");
    mqtt.send("kiosk/control", json!({"command": "stop"}));
    mqtt.next("tray/hold");
    // The hold goes out before it is stored, and the state after.
    mqtt.expect("kiosk/state", |state| state["view"]["held"] == true);
    drop(kiosk);

    let kiosk = Kiosk::start(&flags);
    assert_eq!(Watcher::connect(kiosk.broker_port).next("tray/hold")["held"], true);
}

#[test]
fn with_no_robot_its_tasks_go_to_a_person() {
    let kiosk = Kiosk::start("--robot none");
    let mut mqtt = Watcher::connect(kiosk.broker_port);
    mqtt.wait_online("kiosk");
    mqtt.place_order("A lemonade, please.");
    mqtt.expect("kiosk/alerts", |alert| alert["kind"] == "task" && alert["text"].to_string().contains("lemonade"));
    mqtt.expect("kiosk/state", |state| state["view"]["order"][0]["stage"] == "served");
    assert!(mqtt.unread.iter().all(|(topic, _)| !topic.ends_with("commands")));
}

#[test]
fn the_mars_profile_follows_what_a_sensor_sees_at_its_own_place() {
    let kiosk = Kiosk::start("--device mars-escape");
    let mut mqtt = Watcher::connect(kiosk.broker_port);
    mqtt.wait_online("mars");
    for (place, item) in [("Elsewhere", "memory chip"), ("Research station", "research journal")] {
        let seen = json!({"role": "human", "action": "pick-up", "args": {"item": item}, "place": place});
        mqtt.send("camera/observations", seen);
    }
    let state = mqtt.expect("mars/state", |state| state["view"]["order"][0].is_object());
    assert_eq!(state["view"]["order"][0]["item"], "research journal");
}
