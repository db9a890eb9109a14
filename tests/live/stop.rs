//! Stop gets through whatever else the kiosk is doing.

use std::process::Command;

use serde_json::json;

use crate::broker::{Mosquitto, Watcher};
use crate::browser::Browser;
use crate::controls::robot_under_way;
use crate::journal::Shop;
use crate::process::{Kiosk, Process, wait_until};
use crate::protocol::REAL_PARTS;
use crate::speech::VirtualRoom;

#[test]
fn a_guests_stop_holds_a_robot_that_serves_another_table_and_shows_as_unconfirmed_until_it_answers() {
    let kiosk = Kiosk::start(REAL_PARTS);
    let (mut mqtt, mut page) = (Watcher::connect(kiosk.broker_port), Browser::open(&kiosk.screen));
    mqtt.wait_online("kiosk");
    mqtt.send("tray/results", json!({"id": "another table's", "state": "running"}));
    mqtt.command(json!({"command": "say", "text": "<b>Welcome</b>"}));
    page.see("#said :text('<b>Welcome</b>')");
    page.tap("#stop");
    let hold = mqtt.next("tray/hold");
    page.see("#held :text('Stop not confirmed')");
    mqtt.expect("kiosk/alerts", |alert| alert["kind"] == "stop-unconfirmed");
    mqtt.send("tray/results", json!({"id": hold["id"], "state": "finished"}));
    page.see("#held :text('The robot has stopped')");
    page.see_no("#carry-on");
}

#[test]
fn a_flood_is_refused_but_a_stop_behind_it_is_not() {
    let mosquitto = Mosquitto::start();
    let _kiosk = Kiosk::start(&format!("{} {REAL_PARTS}", mosquitto.flag()));
    let mut mqtt = Watcher::connect(mosquitto.port);
    mqtt.wait_online("kiosk");
    assert!(
        mqtt.control("kiosk", json!({"command": "say", "text": "x".repeat(501)}))["error"].to_string().contains("500")
    );
    (0..900).for_each(|_| mqtt.send("kiosk/control", "{"));
    mqtt.send("kiosk/control", json!({"command": "stop", "id": 7, "visit": "long over"}));
    assert_eq!(mqtt.next("tray/hold")["held"], true);
    mqtt.expect("kiosk/control/result", |result| result["error"].to_string().contains("too many requests"));
}

#[test]
fn a_tapped_stop_and_an_operators_wait_for_neither_the_voice_nor_the_recognizer() {
    let (room, mosquitto) = (VirtualRoom::start(), Mosquitto::start());
    let flags = format!("{} {REAL_PARTS} --microphone default --speaker default --press-to-talk", mosquitto.flag());
    let kiosk = Kiosk::start_with(&flags, |command| room.admit_with_a_voice_that_sticks(command));
    let (mut mqtt, mut page) = (Watcher::connect(mosquitto.port), Browser::open(&kiosk.screen));
    robot_under_way(&mut mqtt);
    room.make_the_voice_stick(&mut mqtt);

    // Each pause sets Whisper to work on all that came before it, and the turn lasts until the button is let go.
    assert!(room.run("espeak-ng", &["-w", "long.wav", &"I would also like some soup. ".repeat(40)]));
    page.while_holding("#press-to-talk", || {
        let mut play = Command::new("paplay");
        play.args(["-d", "mic", "long.wav"]).env("PULSE_SERVER", &room.server).current_dir(&room.folder);
        let _talk = Process::start(&mut play);
        mqtt.expect("kiosk/state", |state| state["listening"] == "hearing");
        mqtt.command(json!({"command": "stop"}));
        assert_eq!(mqtt.next("tray/hold")["held"], true);
        assert!(mqtt.unread.iter().all(|(_, turn)| !turn["heard"].to_string().contains("soup")));
    });
    mqtt.command(json!({"command": "release"}));
    mqtt.expect("tray/hold", |hold| hold["held"] == false);
    page.tap("#stop");
    mqtt.expect("tray/hold", |hold| hold["held"] == true);
}

#[test]
fn a_spoken_stop_holds_a_robot_that_is_under_way() {
    let (room, mosquitto) = (VirtualRoom::start(), Mosquitto::start());
    let flags = format!("{} {REAL_PARTS} --microphone default", mosquitto.flag());
    let _kiosk = Kiosk::start_with(&flags, |command| _ = command.env("PULSE_SERVER", &room.server));
    let mut mqtt = Watcher::connect(mosquitto.port);
    robot_under_way(&mut mqtt);
    mqtt.expect("kiosk/state", |state| state["listening"] == "ready");
    room.say("Stop the robot!");
    assert_eq!(mqtt.next("tray/hold")["held"], true);
}

#[test]
fn a_stop_goes_out_when_it_cannot_be_stored_and_again_until_the_robot_answers() {
    let mut shop = Shop::new();
    let mut mqtt = shop.restart("");
    robot_under_way(&mut mqtt);
    let _full = shop.fill_the_disk();
    mqtt.send("kiosk/control", json!({"command": "stop"}));
    let hold = mqtt.next("tray/hold");
    assert_eq!((&hold["held"], &mqtt.next("tray/hold")), (&json!(true), &hold));
}

#[test]
fn a_stop_outlasts_a_crash_but_not_a_release_that_the_kiosk_missed() {
    let mut shop = Shop::new();
    let mut mqtt = shop.restart("");
    robot_under_way(&mut mqtt);
    mqtt.command(json!({"command": "stop"}));
    let echoed = "SELECT body ->> 'held' AND body ->> 'unechoed' IS NULL FROM records WHERE id = 'hold'";
    wait_until("the stop is stored as sent", || shop.database().query_row(echoed, [], |row| row.get(0)) == Ok(true));
    let hold = mqtt.next("tray/hold");
    let mut mqtt = shop.restart("");
    mqtt.expect("kiosk/state", |state| state["view"]["held"] == true);
    mqtt.expect("tray/hold", |again| again["held"] == true && again["id"] != hold["id"]);

    shop.kiosk = None;
    mqtt.retain("tray/hold", &json!({"id": "by staff", "held": false}));
    let mut mqtt = shop.restart("");
    mqtt.expect("kiosk/state", |state| state["view"]["held"] == false);
    mqtt.next("tray/commands");
    assert!(mqtt.unread.iter().all(|(topic, hold)| topic != "tray/hold" || hold["held"] == false));
}
