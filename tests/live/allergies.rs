//! An allergy on the screen, at the robot and on a full disk.

use serde_json::json;

use crate::broker::{Mosquitto, Watcher};
use crate::browser::Browser;
use crate::console::Console;
use crate::journal::Shop;
use crate::process::Kiosk;
use crate::protocol::REAL_PARTS;

#[test]
fn an_allergy_is_given_and_taken_off_by_touch_and_its_clash_stays_on_the_line() {
    let kiosk = Kiosk::start("--sure 1");
    let (mut mqtt, mut page) = (Watcher::connect(kiosk.broker_port), Browser::open(&kiosk.screen));
    let tap_nuts = |page: &mut Browser| {
        ["#open-menu", "#open-allergies", "#allergens :text-is('tree nuts')"].iter().for_each(|it| page.tap(it));
    };
    tap_nuts(&mut page);
    page.see("#allergies:has-text('nuts')");
    mqtt.place_order("A lemonade, please.");
    assert_eq!(mqtt.next("kiosk/orders")["allergies"], json!(["tree nuts"]));
    mqtt.say_and_choose("A pecan tart, please.");
    page.see(".stage:has-text('served')");
    page.see(".line:has-text('pecan tart') .clash:has-text('tree nuts')");
    page.see("#said:has-text('tree nuts')");

    tap_nuts(&mut page);
    page.see("#allergies:has-text('nuts')");
    page.tap(".option:has-text('take the allergy off')");
    page.see_no(".clash");
    page.see_no("#allergies");
}

#[test]
fn a_dish_that_clashes_on_its_way_waits_until_staff_let_it_be_served() {
    let (mosquitto, state) = (Mosquitto::start(), tempfile::tempdir().unwrap());
    let kiosk = Kiosk::start(&format!("{} {REAL_PARTS}", mosquitto.flag()));
    let (mut mqtt, mut page) = (Watcher::connect(mosquitto.port), Browser::open(&kiosk.screen));
    mqtt.wait_online("kiosk");
    mqtt.place_order("A pecan tart, please.");
    mqtt.cook("kiosk");
    let pick_up = mqtt.next("tray/commands");
    mqtt.say_and_choose("I am allergic to nuts.");
    mqtt.send("tray/results", json!({"id": pick_up["id"], "state": "finished"}));
    page.see(".clash:has-text('It waits for staff')");

    let console = Console::start(&mosquitto, state.path());
    let mut board = console.open("kiosks");
    board.tap(".alert:has-text('holding back') button:text('Serve it')");
    mqtt.command(json!({"command": "say", "text": "One moment."}));
    assert!(mqtt.unread.iter().all(|(_, command)| command["action"] != "deliver"));
    board.tap("#dialog button:text('Serve it')");
    mqtt.expect("tray/commands", |command| command["action"] == "deliver");
}

#[test]
fn an_allergy_that_cannot_be_stored_is_refused_aloud() {
    let mut shop = Shop::new();
    let mut mqtt = shop.restart("");
    mqtt.place_order("A lasagne, please.");
    let _full = shop.fill_the_disk();
    mqtt.send("kiosk/input", json!({"say": "I am allergic to sesame."}));
    mqtt.send("kiosk/input", json!({"choose": 0}));
    mqtt.expect("kiosk/turns", |turn| {
        let replies = turn["replies"].to_string();
        assert!(!replies.contains("sesame"), "{replies}");
        replies.contains("I cannot save your allergy")
    });
    mqtt.expect("kiosk/alerts", |alert| {
        alert["kind"] == "allergy-unsaved" && alert["text"].to_string().contains("sesame")
    });
}
