//! What operators can do over MQTT, and what they can watch over HTTP.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::broker::{Mosquitto, Watcher};
use crate::process::Kiosk;
use crate::protocol::REAL_PARTS;
use crate::security::get;

/// A kiosk whose robot, played by the test, has just been sent for a lemonade.
pub fn robot_under_way(mqtt: &mut Watcher) -> Value {
    mqtt.wait_online("kiosk");
    mqtt.place_order("A lemonade, please.");
    mqtt.cook("kiosk");
    mqtt.next("tray/commands")
}

fn time(of: &Value) -> jiff::Timestamp {
    of.as_str().unwrap().parse().unwrap()
}

#[test]
fn a_silent_robot_is_unknown_until_staff_retry_it_under_its_id_or_mark_it_done() {
    let kiosk = Kiosk::start(REAL_PARTS);
    let mut mqtt = Watcher::connect(kiosk.broker_port);
    let command = robot_under_way(&mut mqtt);
    mqtt.expect("kiosk/alerts", |alert| alert["kind"] == "robot-silent" && alert["about"] == command["id"]);
    mqtt.expect("kiosk/state", |state| state["open_commands"][0]["unknown"] == true);

    mqtt.command(json!({"command": "retry", "task": command["id"]}));
    let again = mqtt.expect("tray/commands", |again| *again != command);
    assert!(again["id"] == command["id"] && time(&again["expires_at"]) > time(&command["expires_at"]));

    mqtt.command(json!({"command": "done", "task": command["id"]}));
    assert_eq!(mqtt.next("tray/commands/cancel")["id"], command["id"]);
    let deliver = mqtt.expect("tray/commands", |next| next["action"] == "deliver");
    mqtt.command(json!({"command": "cancel", "task": deliver["id"]}));
    mqtt.expect("tray/commands/cancel", |cancel| cancel["id"] == deliver["id"]);
    mqtt.send("tray/results", json!({"id": deliver["id"], "state": "cancelled"}));
    mqtt.expect("kiosk/alerts", |alert| alert["kind"] == "hand-to-staff");
}

#[test]
fn a_command_expires_by_the_robots_clock_when_that_is_a_day_off() {
    let mosquitto = Mosquitto::start();
    let mut mqtt = Watcher::connect(mosquitto.port);
    let yesterday = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24);
    mqtt.retain("tray/status", &json!({"online": true, "time": yesterday}));
    let _kiosk = Kiosk::start(&format!("{} {REAL_PARTS}", mosquitto.flag()));
    let ahead = time(&robot_under_way(&mut mqtt)["expires_at"]).duration_since(yesterday).as_secs();
    assert!((119..3600).contains(&ahead), "{ahead}");
}

#[test]
fn kiosks_share_what_is_sold_out_and_never_a_pick_up_number() {
    let mosquitto = Mosquitto::start();
    let mut mqtt = Watcher::connect(mosquitto.port);
    let start = |id| Kiosk::start(&format!("{} --scenario counter --id {id}", mosquitto.flag()));
    let _first = start("window");
    mqtt.wait_online("window");
    assert_eq!(mqtt.control("window", json!({"command": "sold-out", "item": "Croissant"}))["ok"], true);
    assert!(
        mqtt.control("window", json!({"command": "sold-out", "item": "crossant"}))["error"]
            .to_string()
            .contains("did you mean")
    );
    for words in ["an espresso", "Yes."] {
        mqtt.send("window/input", json!({"say": words}));
        mqtt.send("window/input", json!({"choose": 0}));
    }
    assert_eq!(mqtt.next("window/orders")["number"], 1);

    let _second = start("kiosk");
    let has_croissant = |menu: &Value| {
        menu["items"].as_array().unwrap().iter().any(|it| it["name"] == "croissant" && it["available"] == true)
    };
    mqtt.expect("kiosk/menu", |menu| !has_croissant(menu));
    mqtt.expect("kiosk/numbers", |claim| claim["block"] == 1);
    mqtt.place_order("a croissant and an espresso");
    let order = mqtt.next("kiosk/orders");
    assert_eq!((&order["number"], order["lines"].as_array().unwrap().len()), (&json!(101), 1));
    mqtt.command(json!({"command": "in-stock", "item": "croissant"}));
    mqtt.expect("window/menu", |menu| !has_croissant(menu));
    mqtt.expect("window/menu", has_croissant);
}

#[test]
fn a_reload_waits_for_the_next_visit_and_a_bad_one_changes_nothing() {
    let folder = TempDir::new().unwrap();
    let menu = folder.path().join("menu.csv");
    std::fs::write(&menu, "name,price\nscone,2\n").unwrap();
    let kiosk = Kiosk::start(&format!("--scenario counter --menu {}", menu.display()));
    let mut mqtt = Watcher::connect(kiosk.broker_port);
    mqtt.wait_online("kiosk");
    std::fs::write(&menu, "name,price\nscone,cheap\n").unwrap();
    assert!(mqtt.control("kiosk", json!({"command": "reload"}))["error"].to_string().contains("menu.csv:2"));

    assert_eq!(mqtt.say_and_choose("a scone").get("place"), None, "only a kiosk with several tables names one");
    std::fs::write(&menu, "name,price\nwaffle,5\nscone,3\n").unwrap();
    mqtt.command(json!({"command": "reload"}));
    mqtt.say_and_choose("Yes.");
    assert_eq!(mqtt.next("kiosk/orders")["total"], 200);
    mqtt.command(json!({"command": "reset"}));
    mqtt.place_order("a scone and a waffle");
    assert_eq!(mqtt.expect("kiosk/orders", |order| order["number"] == 2)["total"], 800);
}

#[test]
fn the_simulated_robot_learns_an_action_at_a_reload() {
    let folder = TempDir::new().unwrap();
    let teach = |action: &str| {
        for part in ["", "performances"] {
            std::fs::create_dir_all(folder.path().join(part)).unwrap();
            let files = std::fs::read_dir(format!("corpus/restaurant/{part}")).unwrap().map(Result::unwrap);
            for file in files.filter(|file| file.path().is_file()) {
                let text = std::fs::read_to_string(file.path()).unwrap().replace("pick-up", action);
                std::fs::write(folder.path().join(part).join(file.file_name()), text).unwrap();
            }
        }
    };
    teach("pick-up");
    let kiosk = Kiosk::start(&format!("--scenario {}", folder.path().display()));
    let mut mqtt = Watcher::connect(kiosk.broker_port);
    mqtt.wait_online("kiosk");
    teach("gather-up");
    mqtt.command(json!({"command": "reload"}));
    mqtt.place_order("A cola, please.");
    let command = mqtt.expect("kiosk-robot/commands", |command| command["action"] == "gather-up");
    assert_eq!(mqtt.expect("kiosk-robot/results", |result| result["id"] == command["id"])["state"], "accepted");
}

#[test]
fn staff_amend_an_order_and_the_guest_is_told_and_not_charged() {
    let kiosk = Kiosk::start(REAL_PARTS);
    let mut mqtt = Watcher::connect(kiosk.broker_port);
    mqtt.wait_online("kiosk");
    mqtt.place_order("A cola and a lasagne, please.");
    let order = mqtt.next("kiosk/orders");
    mqtt.command(
        json!({"command": "amend", "order": order["id"], "remove": [order["lines"][1]["id"]], "note": "No ice"}),
    );
    let amendment = mqtt.expect("kiosk/orders", |it| it["amends"] == order["id"]);
    assert_eq!((&amendment["removes"][0], &amendment["notes"][0]), (&order["lines"][1], &json!("No ice")));
    mqtt.expect("kiosk/decisions", |decision| decision["step"] == "waiter says sorry-void");
    mqtt.expect("kiosk/state", |state| state["view"]["total"] == order["lines"][0]["price"]);
}

#[test]
fn health_and_metrics_follow_the_kiosk_and_home_assistant_finds_it() {
    let mosquitto = Mosquitto::start();
    let kiosk = Kiosk::start(&format!("{} --home-assistant", mosquitto.flag()));
    let mut mqtt = Watcher::connect(mosquitto.port);
    let config = mqtt.next("homeassistant/device/understudy-kiosk/config");
    assert!(config["dev"]["ids"].is_array() && config["o"]["name"].is_string());
    let stop = &config["cmps"]["stop"];
    mqtt.send(&stop["command_topic"].as_str().unwrap()["understudy/".len()..], stop["payload_press"].as_str().unwrap());
    mqtt.expect("kiosk/state", |state| state["view"]["held"] == true);
    assert_eq!(get(&kiosk.screen, "/health", &[]).0, 200);

    mqtt.place_order("a lemonade");
    mqtt.expect("kiosk/state", |state| state["health"]["kitchen"] == "away");
    let (status, health) = get(&kiosk.screen, "/health", &[]);
    assert!(status == 503 && health.contains(r#""kitchen":"away""#), "{health}");
    let metrics = get(&kiosk.screen, "/metrics", &[]).1;
    for line in [
        "orders_total 1",
        "first_choices_total 2",
        "held 1",
        "part_away{part=\"kitchen\"} 1",
        "turn_seconds_bucket{le=\"+Inf\"} 2",
    ] {
        assert!(metrics.contains(&format!("\nunderstudy_{line}\n")), "{line} is not in {metrics}");
    }
}
