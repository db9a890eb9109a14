//! The screen says only what is so, shows one guest nothing of another's, and takes no tap that was not meant.

use serde_json::json;

use crate::broker::{Mosquitto, Watcher};
use crate::browser::Browser;
use crate::process::{Kiosk, free_port};
use crate::protocol::REAL_PARTS;

fn open(flags: &str) -> (Kiosk, Watcher, Browser) {
    let kiosk = Kiosk::start(&format!("--sure 1 {flags}"));
    let (mut mqtt, page) = (Watcher::connect(kiosk.broker_port), Browser::open(&kiosk.screen));
    mqtt.wait_online("kiosk");
    (kiosk, mqtt, page)
}

fn say(page: &mut Browser, words: &str) {
    page.type_in(words);
    page.see(&format!("#heard:text-is('{words}')"));
    page.tap(".option.best");
    page.see_no("#heard");
}

#[test]
fn the_next_guests_touch_gets_a_new_order_with_nothing_of_the_last() {
    let (_kiosk, mut mqtt, mut page) = open("--scenario counter");
    mqtt.say_and_choose("I am allergic to sesame.");
    mqtt.place_order("An espresso, please.");
    mqtt.say_and_choose("My name is Ines.");
    mqtt.say_and_choose("To go.");
    let first = mqtt.expect("kiosk/orders", |order| order["takeaway"] == true);

    for selector in ["#open-menu", ".dish:has-text('orange juice')", ".option:has-text('Sends the order')"] {
        page.tap(selector);
    }
    let next = mqtt.expect("kiosk/orders", |order| order["lines"][0]["item"] == "orange juice");
    assert!(next["visit"] != first["visit"] && next["number"] == 2, "{next}");
    assert!(["name", "takeaway", "allergies", "amends"].iter().all(|field| next[field].is_null()), "{next}");
    page.see_no(".line:has-text('espresso')");
    say(&mut page, "My name is Omar.");
    assert_eq!(mqtt.expect("kiosk/orders", |order| order["name"] == "Omar")["number"], 2);
}

#[test]
fn next_guest_clears_what_someone_left_behind_after_a_check() {
    let (_kiosk, mut mqtt, mut page) = open("--scenario counter");
    mqtt.say_and_choose("An espresso, please.");
    page.tap("#next-guest");
    page.tap("#close-clearing");
    page.see(".line:has-text('espresso')");
    page.tap("#next-guest");
    page.tap("#clear-visit");
    page.see("body.inviting");
    page.see_no(".line");
}

#[test]
fn a_stop_before_the_robot_sets_off_holds_it_and_carrying_on_takes_back_the_words_and_the_alert() {
    let (_kiosk, mut mqtt, mut page) = open("--kitchen external");
    mqtt.place_order("A lemonade, please.");
    page.tap("#stop");
    page.see("#held");
    mqtt.cook("kiosk");
    mqtt.expect("kiosk/state", |state| state["open_orders"][0]["state"] == "ready");
    assert!(mqtt.unread.iter().all(|(topic, _)| topic != "kiosk-robot/commands"));

    page.see("#typing[inert]");
    page.tap("#carry-on");
    mqtt.next("kiosk-robot/commands");
    page.tap("#stop");
    mqtt.expect("kiosk/state", |state| state["view"]["held"] == true && state["open_commands"][0].is_object());
    page.tap("#carry-on");
    page.see_no("#held");
    let state = mqtt.expect("kiosk/state", |state| state["view"]["held"] == false);
    assert!(state["view"]["said"][0] == "Carrying on." && state["alerts"] == json!([]), "{state}");
}

#[test]
fn with_the_broker_down_it_claims_neither_staff_nor_the_kitchen_and_tells_when_each_is_reached() {
    let port = free_port();
    let kiosk = Kiosk::start(&format!("--broker mqtt://127.0.0.1:{port} {REAL_PARTS} --sure 1"));
    let mut page = Browser::open(&kiosk.screen);
    page.see("#labels :text('No connection')");
    page.tap("#call-staff");
    page.see("#said:has-text('I cannot reach staff, please find someone')");
    page.see_no("#labels :text('Staff called')");
    say(&mut page, "A lemonade, please.");
    page.tap(".option:has-text('Sends the order')");
    page.see("#said:has-text('waiting to go through')");
    page.see_no("#said:has-text('kitchen')");

    let _mosquitto = Mosquitto::start_on(port, "");
    page.see("#labels :text('Staff called')");
    let mut mqtt = Watcher::connect(port);
    let state = mqtt.expect("kiosk/state", |state| state["open_orders"][0].is_object());
    assert!(state["alerts"].to_string().contains("staff-called"), "{state}");
    mqtt.send("kiosk/orders/status", json!({"id": state["open_orders"][0]["id"], "state": "received"}));
    page.see("#said:has-text('has now reached the kitchen')");
    page.see_no("#said:has-text('waiting to go through')");
}

#[test]
fn a_sent_dish_stays_on_the_receipt_until_its_removal_is_confirmed() {
    let (_kiosk, mut mqtt, mut page) = open(REAL_PARTS);
    mqtt.place_order("A lasagne, please.");
    say(&mut page, "Take off the lasagne.");
    page.see(".line.removal:has-text('still ordered')");
    say(&mut page, "No.");
    page.see(".line:not(.removal):has-text('lasagne')");
    page.see("#total:has-text('16.50')");
    mqtt.place_order("A cola, please.");
    assert!(mqtt.expect("kiosk/orders", |order| order["lines"][0]["item"] == "cola")["removes"].is_null());
}

#[test]
fn the_second_half_of_a_slow_double_tap_chooses_nothing() {
    let (_kiosk, mut mqtt, mut page) = open("--scenario counter");
    mqtt.say_and_choose("An espresso, please.");
    page.tap("#open-menu");
    page.tap_twice(".dish:has-text('orange juice')", 450);
    page.type_in("Thank you.");
    mqtt.expect("kiosk/turns", |turn| turn["order"].as_array().is_some_and(|lines| lines.len() == 2));
    mqtt.expect("kiosk/turns", |turn| {
        assert!(turn["chosen"].is_null() && turn["placed"] == false, "{turn}");
        turn["heard"] == "Thank you."
    });
}
