//! The console's alerts, conversation, menu and devices, in Chromium.

use serde_json::json;
use tempfile::TempDir;

use crate::broker::{Mosquitto, Watcher};
use crate::console::Console;
use crate::process::Kiosk;

#[test]
fn the_newest_alert_the_newest_line_and_the_say_box_are_in_sight_and_a_retired_robot_can_be_forgotten() {
    let (broker, state) = (Mosquitto::start(), TempDir::new().unwrap());
    let (mut mqtt, console) = (Watcher::connect(broker.port), Console::start(&broker, state.path()));
    mqtt.retain("old-tray/status", &json!({"online": false, "kind": "robot"}));
    mqtt.retain("kiosk/status", &json!({"online": true, "kind": "kiosk"}));
    mqtt.retain("kiosk/state", &json!({"place": "bar"}));
    let mut page = console.open("kiosks");
    page.see("#pane");
    (0..30).for_each(|line| mqtt.send("kiosk/turns", json!({"replies": [format!("Line {line}.")]})));
    page.see_whole("#talk :text('Line 29.')");

    let alerts: Vec<_> =
        (1..=4).map(|number| json!({"id": number.to_string(), "text": format!("Trouble {number}.")})).collect();
    mqtt.retain("kiosk/state", &json!({"place": "bar", "alerts": alerts}));
    page.see_whole(".alert:has-text('Trouble 1.')");
    mqtt.send("kiosk/turns", json!({"replies": ["One more."]}));
    page.see_whole("#talk :text('One more.')");
    page.resize(375, 667);
    page.see_whole(".alert:has-text('Trouble 4.')");
    page.see_whole("#say-text");

    page.resize(1280, 800);
    page.tap("#stop");
    page.see("#held:has-text('old-tray (offline)')");
    page.tap("nav [href='#robots']");
    page.tap(".robot button:text('Forget')");
    page.tap("#dialog button:text('Forget it')");
    page.see_no("#held .banner");
    mqtt.expect("old-tray/status", |status| status.is_null());
    assert!(mqtt.unread.iter().all(|(topic, _)| topic != "kiosk/control"), "a kiosk with no robot was stopped");
}

#[test]
fn sold_out_reaches_every_menu_that_has_it_even_that_of_a_kiosk_that_is_off() {
    let (broker, state) = (Mosquitto::start(), TempDir::new().unwrap());
    let (mut mqtt, console) = (Watcher::connect(broker.port), Console::start(&broker, state.path()));
    let start = |id: &str, menu: &str| {
        let file = state.path().join(format!("{id}.csv"));
        std::fs::write(&file, menu).unwrap();
        Kiosk::start(&format!("{} --scenario counter --id {id} --menu {}", broker.flag(), file.display()))
    };
    let grill_menu = "name,price,for\nkebab,9,\nharissa,1,kebab\n";
    let (_bar, grill) = (start("bar", "name,price\nlassi,3\n"), start("grill", grill_menu));
    let mut page = console.open("menu");
    page.tap(".dish:has(:text-is('harissa'))");
    mqtt.expect("grill/menu", |menu| menu["options"][0]["available"] == false);

    drop(grill);
    page.see("#presence:text('1 of 2 kiosks online')");
    page.tap(".dish:has(:text-is('kebab'))");
    page.see(".dish:has(:text-is('kebab')):has-text('sold out')");
    let _grill = start("grill", grill_menu);
    mqtt.expect("grill/menu", |menu| menu["items"][0]["available"] == false);

    assert_eq!(mqtt.control("bar", json!({"command": "stop"}))["ok"], true);
    mqtt.control("bar", json!({"command": "say", "text": "Still here."}));
    let state = mqtt.expect("bar/state", |state| state["view"]["said"][0] == "Still here.");
    assert_eq!((&state["view"]["held"], &state["robot"]), (&json!(false), &json!(null)));
}
