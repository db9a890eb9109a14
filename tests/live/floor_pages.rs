//! The floor, the call page, the screen between tables and the simulated dining room, in Chromium.

use std::process::Command;

use serde_json::json;

use crate::browser::Browser;
use crate::console::Console;
use crate::floor::{THREE_TABLES, wait_at};
use crate::premises::Premises;
use crate::process::Kiosk;
use crate::security::get;

fn post(url: &str) -> String {
    let curl = ["--silent", "--noproxy", "*", "--request", "POST", "--write-out", "%{http_code}", url];
    String::from_utf8(Command::new("curl").args(curl).output().unwrap().stdout).unwrap()
}

#[test]
fn a_table_calls_from_its_code_and_staff_seat_move_and_clear_on_the_floor() {
    let mut floor = Premises::new();
    let kiosk = Kiosk::start(&format!("{} {THREE_TABLES} --robot tray --calls 127.0.0.1:0", floor.mosquitto.flag()));
    let (console, mqtt) = (Console::start(&floor.mosquitto, floor.folder.path()), &mut floor.mqtt);
    let sheet = std::fs::read_to_string(kiosk.state.path().join("call-codes.html")).unwrap();
    let links: Vec<&str> = sheet.split('"').filter(|text| text.starts_with("http://127.0.0.1")).collect();
    assert_eq!((links.len(), sheet.matches("<svg").count()), (3, 3));
    let (mut phone, mut staff, mut screen) =
        (Browser::open(links[1]), console.open("floor"), Browser::open(&kiosk.screen));
    wait_at(mqtt, "bay");
    mqtt.place_order("One calamari, please.");
    screen.see("#lines:has-text('calamari')");

    phone.see("h1:text('nook')");
    phone.tap("button");
    phone.see("p:has-text('will come')");
    let (site, key) = links[2].split_once("/#").unwrap();
    let calls = [key, key, "guess"].map(|key| post(&format!("{site}/tables/{key}")));
    assert_eq!(calls, ["200", "429", "404"]);
    assert!(["/socket", "/health", "/main.js"].iter().all(|path| get(site, path, &[]).0 == 404));
    mqtt.expect("kiosk/state", |state| state["floor"]["tables"][2]["need"] == "call");
    mqtt.command(json!({"command": "clear", "place": "porch"}));

    staff.see(".map-table:has-text('nook'):has-text('Called')");
    staff.see("#floor-news:has-text('on its way to nook. Nook has called')");
    screen.see("#driving:has-text('On my way')");
    screen.see_no("#lines:has-text('calamari')");
    screen.tap("#stop");
    mqtt.expect("tray/hold", |hold| hold["held"] == true);

    staff.tap(".map-table:has-text('bay')");
    staff.tap("#table-actions button:text('Move')");
    staff.tap("#dialog button:text('Move')");
    staff.see(".map-table:has-text('porch')[data-stage='waiting']");
    staff.tap("#table-actions button:text('Seat a party')");
    staff.see(".map-table:has-text('bay'):has-text('To greet')");
    staff.tap("#table-actions button:text('Clear')");
    staff.tap("#dialog button:text('Clear the table')");
    staff.see(".map-table:has-text('bay')[data-stage='free']");
    staff.tap("nav [href='#kitchen']");
    staff.see("#cooking:has-text('porch'):has-text('calamari')");
}

#[test]
fn a_person_plays_any_table_of_the_dining_room_and_the_robot_goes_on_to_simulated_guests() {
    let kiosk = Kiosk::start("--device dining-room --menu tests/menus/bistro.csv");
    let mut page = Browser::open(&kiosk.screen);
    page.tap("#show-tables");
    page.tap(".map-table:has-text('table 5')");
    page.see("#place:text('table 5')");
    page.see_no("#dining");
    page.see(".map-table:has-text('table 2')[data-stage='ordering']");
}
