//! What outlasts a crash, and what `replay` and `export` make of it.

use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::broker::{Mosquitto, Watcher};
use crate::process::{Kiosk, understudy};
use crate::protocol::REAL_PARTS;

/// A broker and a state folder that outlive the kiosk.
pub struct Shop {
    mosquitto: Mosquitto,
    pub folder: TempDir,
    pub kiosk: Option<Kiosk>,
}

impl Shop {
    pub fn new() -> Self {
        Self { mosquitto: Mosquitto::start(), folder: TempDir::new().unwrap(), kiosk: None }
    }

    /// Kills any kiosk, starts one, and gives a watcher that has seen nothing of the old one.
    pub fn restart(&mut self, flags: &str) -> Watcher {
        self.kiosk = None;
        let mut mqtt = self.watch();
        mqtt.retain("kiosk/status", &json!({"online": false}));
        mqtt.retain("kiosk/state", &json!({}));
        let (broker, folder) = (self.mosquitto.flag(), self.folder.path().display());
        self.kiosk = Some(Kiosk::start(&format!("{broker} {REAL_PARTS} --state-dir {folder} {flags}")));
        mqtt.wait_online("kiosk");
        mqtt
    }

    pub fn watch(&self) -> Watcher {
        Watcher::connect(self.mosquitto.port)
    }

    /// Nothing can be written to the journal for as long as the result is kept.
    pub fn fill_the_disk(&self) -> rusqlite::Connection {
        let other_program = self.database();
        other_program.busy_timeout(Duration::from_secs(60)).unwrap();
        other_program.execute_batch("BEGIN IMMEDIATE").unwrap();
        other_program
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.folder.path().join("journal.sqlite")).unwrap()
    }
}

pub fn run(command: &str, folder: &Path) -> (bool, String) {
    let output = understudy(command).arg("--state-dir").arg(folder).env("TZ", "UTC").output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

pub fn items(state: &Value) -> Vec<&str> {
    state["view"]["order"].as_array().into_iter().flatten().map(|line| line["item"].as_str().unwrap()).collect()
}

#[test]
fn after_a_crash_the_visit_its_order_and_its_command_go_on_under_the_same_ids() {
    let mut shop = Shop::new();
    let mut mqtt = shop.restart("");
    mqtt.place_order("A lemonade, please.");
    let order = mqtt.next("kiosk/orders");
    mqtt.say_and_choose("A lasagne, please.");
    mqtt.command(json!({"command": "sold-out", "item": "cola"}));
    let call = json!({"id": "once", "command": "say", "text": "One moment."});
    mqtt.send("kiosk/control", &call);
    mqtt.hear("One moment.");

    let mut mqtt = shop.restart("");
    assert_eq!(mqtt.next("kiosk/orders"), order);
    let state = mqtt.expect("kiosk/state", |state| state["view"]["visit"] == order["visit"]);
    assert_eq!(items(&state), ["lemonade", "lasagne"]);
    mqtt.send("kiosk/control", &call);
    mqtt.send("kiosk/orders/status", json!({"id": order["id"], "state": "ready"}));
    let command = mqtt.next("tray/commands");
    assert!(!mqtt.unread.iter().any(|(topic, turn)| topic == "kiosk/turns" && turn["replies"][0] == "One moment."));

    let mut mqtt = shop.restart("--scenario counter");
    assert_eq!(mqtt.next("tray/commands"), command);
    mqtt.send("tray/results", json!({"id": command["id"], "state": "finished"}));
    mqtt.expect("tray/commands", |next| next["action"] == "deliver");

    let (is_same, replay) = run("replay last --rerun", shop.folder.path());
    for part in [
        "typed \"A lemonade, please.\"",
        "waiter says read-back: goal",
        ".txt:",
        "restarted",
        command["id"].as_str().unwrap(),
    ] {
        assert!(is_same && replay.contains(part), "{part} is not in {replay}");
    }
    let (_, csv) = run(&format!("export --day {}", &order["placed_at"].as_str().unwrap()[..10]), shop.folder.path());
    let total = format!("{:.2},\"USD\"", order["total"].as_f64().unwrap() / 100.0);
    assert!(csv.contains("1 x lemonade") && csv.lines().count() == 3 && csv.trim_end().ends_with(&total), "{csv}");
}

#[test]
fn after_a_long_outage_the_basket_is_gone_and_the_order_waits_for_staff() {
    let mut shop = Shop::new();
    let mut mqtt = shop.restart("");
    mqtt.place_order("A lemonade, please.");
    let order = mqtt.next("kiosk/orders");
    mqtt.say_and_choose("A lasagne, please.");
    shop.kiosk = None;
    let as_if_rebooted = "UPDATE records SET body = json_set(body, '$.boot', 'earlier') WHERE id = 'clock'";
    assert_eq!(shop.database().execute(as_if_rebooted, []), Ok(1));

    let mut mqtt = shop.restart("");
    let state = mqtt.expect("kiosk/state", |state| state["open_orders"][0]["waits_for_staff"] == true);
    assert_eq!(items(&state), ["lemonade"]);
    mqtt.expect("kiosk/alerts", |alert| alert["kind"] == "old-order" && alert["about"] == order["id"]);
    assert!(mqtt.unread.iter().all(|(topic, _)| topic != "kiosk/orders"));
    mqtt.command(json!({"command": "send", "order": order["id"]}));
    assert_eq!(mqtt.next("kiosk/orders"), order);
}

#[test]
fn an_order_that_cannot_be_stored_is_refused_aloud_and_can_be_placed_once_it_can() {
    let mut shop = Shop::new();
    let mut mqtt = shop.restart("--scenario counter");
    mqtt.say_and_choose("a blueberry muffin");
    let other_program = shop.fill_the_disk();

    mqtt.send("kiosk/input", json!({"say": "Yes."}));
    mqtt.send("kiosk/input", json!({"choose": 0}));
    assert_eq!(mqtt.hear("has not been placed")["placed"], false);
    mqtt.expect("kiosk/alerts", |alert| alert["kind"] == "order-refused");
    mqtt.expect("kiosk/state", |state| state["health"]["journal"] == "away");
    assert!(mqtt.unread.iter().all(|(topic, turn)| topic != "kiosk/orders" && turn["placed"] != true));

    drop(other_program);
    mqtt.send("kiosk/input", json!({"choose": 0}));
    assert_eq!(mqtt.next("kiosk/orders")["number"], 1);
    assert!(run("replay all --rerun", shop.folder.path()).0);
}

#[test]
fn a_visit_is_kept_exactly_after_its_replies_are_reworded() {
    let mut shop = Shop::new();
    let mut mqtt = shop.restart("");
    mqtt.say_and_choose("I am allergic to sesame.");
    mqtt.place_order("A lemonade, please.");
    let order = mqtt.next("kiosk/orders");
    mqtt.say_and_choose("Two lasagnes with parmesan, please.");
    let before = mqtt.expect("kiosk/state", |state| items(state).len() == 2);
    shop.kiosk = None;
    // As if an earlier version had put everything in other words.
    let reword = "UPDATE inputs SET body = replace(replace(body, 'said: ', 'said: Aye. '), 'chose ', 'chose 1')";
    assert!(shop.database().execute(reword, []).unwrap() > 0);
    let (is_printed, replay) = run("replay last", shop.folder.path());
    assert!(is_printed && replay.contains("said: Aye."), "{replay}");
    let (is_same, replay) = run("replay last --rerun", shop.folder.path());
    assert!(!is_same && replay.contains("differs from what happened"), "{replay}");

    let mut mqtt = shop.restart("");
    let is_read_back = |state: &Value| state["view"]["said"].to_string().contains("lasagnes");
    let after = mqtt.expect("kiosk/state", is_read_back);
    for field in ["visit", "order", "allergies", "total"] {
        assert_eq!(after["view"][field], before["view"][field]);
    }
    assert_eq!(mqtt.next("kiosk/orders"), order);
    mqtt.say_and_choose("Yes, that's right.");
    let next = mqtt.expect("kiosk/orders", |next| next["id"] != order["id"]);
    assert_eq!((&next["lines"][0]["quantity"], &next["allergies"]), (&json!(2), &json!(["sesame"])));
}

#[test]
fn an_input_that_cannot_be_read_costs_neither_the_start_nor_the_open_visit() {
    let mut shop = Shop::new();
    let mut mqtt = shop.restart("--scenario counter");
    mqtt.place_order("An espresso, please.");
    mqtt.command(json!({"command": "reset"}));
    mqtt.say_and_choose("A croissant, please.");
    shop.kiosk = None;
    assert!(shop.database().execute("UPDATE inputs SET body = replace(body, '\"say\"', '\"sing\"')", []).unwrap() > 0);

    let mut mqtt = shop.restart("--scenario counter");
    mqtt.expect("kiosk/state", |state| items(state) == ["croissant"]);
    let (is_printed, replay) = run("replay all", shop.folder.path());
    assert!(is_printed && replay.contains("an input that cannot be read"), "{replay}");
}

#[test]
fn a_visit_whose_state_cannot_be_read_is_reported_and_its_order_still_goes_out() {
    let mut shop = Shop::new();
    let mut mqtt = shop.restart("");
    mqtt.place_order("A lemonade, please.");
    let order = mqtt.next("kiosk/orders");
    shop.kiosk = None;
    assert_eq!(shop.database().execute("UPDATE visits SET state = json_set(state, '$.version', 99)", []), Ok(1));

    let mut mqtt = shop.restart("");
    mqtt.expect("kiosk/alerts", |alert| alert["kind"] == "visit-lost");
    assert_eq!(mqtt.next("kiosk/orders"), order);
    mqtt.place_order("A cola, please.");
    assert_eq!(mqtt.expect("kiosk/orders", |next| next["id"] != order["id"])["number"], 2);
}

#[test]
fn two_kiosks_with_one_id_are_both_named_and_give_out_different_numbers() {
    let mosquitto = Mosquitto::start();
    let mut mqtt = Watcher::connect(mosquitto.port);
    let mut start = || {
        let kiosk = Kiosk::start(&format!("{} --scenario counter --sure 1", mosquitto.flag()));
        (kiosk, mqtt.next("kiosk/status")["instance"].as_str().unwrap().to_owned())
    };
    let ((first, one), (second, two)) = (start(), start());
    for _ in 0..2 {
        let text = mqtt.expect("kiosk/alerts", |alert| alert["kind"] == "duplicate-id")["text"].to_string();
        assert!(text.contains(&one) && text.contains(&two), "{text}");
    }
    mqtt.expect("kiosk/numbers", |claim| claim["block"] == 1);
    for (kiosk, is_second) in [(&first, false), (&second, true)] {
        let mut page = crate::browser::Browser::open(&kiosk.screen);
        page.type_in(if is_second { "An espresso, please" } else { "Two espressos, please" });
        page.tap(".option.best:has-text('espresso')");
        page.tap(".option:has-text('Sends the order')");
    }
    let one = mqtt.next("kiosk/orders");
    assert_ne!(one["number"], mqtt.expect("kiosk/orders", |other| other["id"] != one["id"])["number"]);
}
