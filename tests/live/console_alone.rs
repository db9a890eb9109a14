//! The console's page in real Chromium, with the test playing kiosks and robots that are slow, silent or away.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::broker::{Mosquitto, Watcher};
use crate::console::Console;
use crate::process::{free_port, wait_until};

fn join(mqtt: &mut Watcher, id: &str, state: Value) {
    mqtt.retain(&format!("{id}/status"), &json!({"online": true, "kind": "kiosk"}));
    mqtt.retain(&format!("{id}/state"), &state);
}

/// Takes the next control, says yes to it, and gives it without its id.
fn obey(mqtt: &mut Watcher) -> Value {
    let mut request = mqtt.next("kiosk/control");
    let id = request.as_object_mut().unwrap().remove("id").unwrap();
    mqtt.send("kiosk/control/result", json!({"id": id, "ok": true}));
    request
}

#[test]
fn only_an_open_board_answers_and_a_report_outlasts_a_restart_until_the_kiosk_has_it() {
    let (broker, state) = (Mosquitto::start(), TempDir::new().unwrap());
    let mut mqtt = Watcher::connect(broker.port);
    let old = json!({"id": "old", "number": 7, "waits_for_staff": true, "lines": [{"item": "stew"}]});
    let new = json!({"id": "new", "number": 8, "allergies": "<i>nuts</i>", "lines": [{"item": "soup"}, 4, null]});
    join(&mut mqtt, "kiosk", json!({"open_orders": [old, new, "junk"], "view": [], "health": 3}));
    let console = Console::start(&broker, state.path());
    let mut page = console.open("kiosks");

    page.see("#unseen:has-text('No kitchen has seen 1 order')");
    mqtt.retain("marker/status", &json!({}));
    assert!(mqtt.unread.iter().all(|(topic, _)| topic != "kiosk/orders/status"), "it answered with no board open");
    page.tap("#open-board");
    assert_eq!(mqtt.next("kiosk/orders/status"), json!({"id": "new", "state": "received"}));
    page.see("#cooking .allergy:has-text('<i>nuts</i>')");
    page.see_no("#cooking :text('stew')");
    page.tap("#waiting button:text('Send')");
    assert_eq!(obey(&mut mqtt), json!({"command": "send", "order": "old"}));

    mqtt.retain("kiosk/status", &json!({"online": false}));
    page.see(".alert:has-text('gone offline')");
    page.tap(".alert button:text('Silence')");
    page.see_no(".alert");
    page.tap("#waiting button:text('Void')");
    page.tap("#dialog button:text('Void the order')");
    let about_old = mqtt.expect("kiosk/orders/status", |report| report["id"] == "old");
    assert_eq!(about_old["state"], "void");
    page.tap("#cooking button:text('Ready')");
    page.see("#ready :text('soup')");
    drop(console);
    page.see("#link:has-text('The console cannot be reached')");
    drop(page);

    let mut mqtt = Watcher::connect(broker.port);
    let _console = Console::start(&broker, state.path());
    mqtt.retain("kiosk/status", &json!({"online": true}));
    let mut repeated = || mqtt.next("kiosk/orders/status");
    assert_eq!([repeated(), repeated()], [about_old, json!({"id": "new", "state": "ready"})]);
}

#[test]
fn a_stop_is_unconfirmed_until_the_robot_answers_and_silence_is_never_taken_for_success() {
    let (broker, state) = (Mosquitto::start(), TempDir::new().unwrap());
    let mut mqtt = Watcher::connect(broker.port);
    let tasks = json!([{"id": "lost", "text": "serve the soup", "unknown": true},
                       {"id": "next", "text": "clear the table", "state": "accepted"}]);
    join(&mut mqtt, "kiosk", json!({"place": "table 4", "robot": "tray", "open_commands": tasks}));
    let console = Console::start(&broker, state.path());
    let mut page = console.open("robots");

    for (label, command) in [("Retry", "retry"), ("Done", "done")] {
        page.tap(&format!(".task:has-text('serve the soup') button:text('{label}')"));
        assert_eq!(obey(&mut mqtt), json!({"command": command, "task": "lost"}));
    }
    page.see_no(".task:has-text('clear the table') button:text('Retry')");
    page.tap(".task:has-text('clear the table') button:text('Cancel')");
    page.tap("#dialog button:text('Cancel the task')");
    assert_eq!(obey(&mut mqtt), json!({"command": "cancel", "task": "next"}));

    // Stop stays in reach behind a question, and gets to the robot though its kiosk does nothing.
    page.tap(".task button:text('Cancel')");
    page.tap("#stop");
    assert_eq!(mqtt.next("kiosk/control")["command"], "stop");
    let hold = mqtt.expect("tray/hold", |hold| hold["held"] == true);
    page.see(".notice:has-text('No answer from table 4')");
    page.see("#held:has-text('Stop unconfirmed')");
    mqtt.send("tray/results", json!({"id": hold["id"], "state": "finished"}));
    page.see("#held:has-text('Stopped.')");
    page.tap("#held button");
    page.tap("#dialog button:text('Release')");
    assert_eq!(obey(&mut mqtt), json!({"command": "release"}));
    mqtt.expect("tray/hold", |hold| hold["held"] == false);
    page.see_no("#held .banner");

    drop(console);
    page.see("#link:has-text('The console cannot be reached')");
    page.tap("#stop");
    page.see(".notice:has-text('Nothing was stopped')");
}

#[test]
fn a_stop_outlasts_a_frozen_broker_and_a_restart_and_is_resent_until_the_robot_answers() {
    let (broker, state) = (Mosquitto::start(), TempDir::new().unwrap());
    join(&mut Watcher::connect(broker.port), "kiosk", json!({"place": "table 4", "robot": "tray"}));
    let console = Console::start(&broker, state.path());
    let mut page = console.open("robots");
    page.see(":text('tray')");

    broker.process.signal("STOP");
    page.see("#link:has-text('The broker is away')");
    page.tap("#stop");
    page.see("#held:has-text('Stop unconfirmed')");
    let stored = || std::fs::read_to_string(state.path().join("stops.json")).unwrap_or_default();
    wait_until("the stop is stored", || stored().contains("tray"));
    drop((page, console));
    broker.process.signal("CONT");

    let mut mqtt = Watcher::connect(broker.port);
    let console = Console::start(&broker, state.path());
    let hold = mqtt.next("tray/hold");
    assert_eq!((&hold["held"], &mqtt.next("tray/hold")), (&json!(true), &hold));
    let mut page = console.open("robots");
    page.see("#held:has-text('Stop unconfirmed')");
    mqtt.send("tray/results", json!({"id": hold["id"], "state": "finished"}));
    page.see("#held:has-text('Stopped.')");
    wait_until("the stop is forgotten", || !stored().contains("tray"));
}

#[test]
#[ignore = "it waits for half a minute: make test-fleet"]
fn an_order_that_the_broker_dropped_in_a_rush_still_reaches_the_board() {
    let (broker, state) = (Mosquitto::start_on(free_port(), "max_queued_messages 20\n"), TempDir::new().unwrap());
    let mut mqtt = Watcher::connect(broker.port);
    let order = |item| json!({"id": item, "lines": [{"item": item}]});
    join(&mut mqtt, "kiosk", json!({"open_orders": [order("stew")]}));
    let console = Console::start(&broker, state.path());
    let mut page = console.open("kitchen");
    page.see("#cooking :text('stew')");

    console.process.signal("STOP");
    (0..60).for_each(|_| mqtt.retain("kiosk/status", &json!({"online": true, "kind": "kiosk"})));
    mqtt.retain("kiosk/state", &json!({"open_orders": [order("stew"), order("flan")]}));
    console.process.signal("CONT");
    for _ in 0..7 {
        std::thread::sleep(std::time::Duration::from_secs(5));
        mqtt.retain("kiosk/status", &json!({"online": true, "kind": "kiosk"}));
    }
    page.see("#cooking :text('flan')");
}
