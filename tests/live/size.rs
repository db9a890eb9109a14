//! A very large menu, a very long order and a sensor that floods.

use serde_json::json;
use tempfile::TempDir;

use crate::broker::Watcher;
use crate::console::Console;
use crate::process::Kiosk;

#[test]
fn the_embedded_broker_and_the_console_carry_a_menu_of_7000_items_and_an_order_of_70_lines() {
    let folder = TempDir::new().unwrap();
    let syllables = ["ba", "ko", "mi", "zu", "te", "ra", "vo", "ni", "shu", "pe"];
    let name = |number: usize| {
        format!("{number:04}").bytes().map(|digit| syllables[usize::from(digit - b'0')]).collect::<String>()
    };
    let row = |number| {
        format!("{},4.50,shelf {},Slowly cooked and served warm with bread and butter\n", name(number), number / 100)
    };
    std::fs::write(
        folder.path().join("menu.csv"),
        format!("name,price,group,description\n{}", String::from_iter((0..7000).map(row))),
    )
    .unwrap();
    let kiosk =
        Kiosk::start(&format!("--scenario counter --menu {}/menu.csv --kitchen external", folder.path().display()));
    let (mut mqtt, console) = (Watcher::connect(kiosk.broker_port), Console::join(kiosk.broker_port, folder.path()));
    assert_eq!(mqtt.next("kiosk/menu")["items"].as_array().unwrap().len(), 7000);

    let (mut socket, _) = tungstenite::connect(format!("{}/socket", kiosk.screen.replace("http", "ws"))).unwrap();
    (0..70).for_each(|number| socket.send(json!({"pick": name(number * 97)}).to_string().into()).unwrap());
    std::thread::spawn(move || while socket.read().is_ok() {});
    mqtt.expect("kiosk/state", |state| state["view"]["order"][69].is_object());
    mqtt.send("kiosk/input", json!({"say": "Yes."}));
    let turn = mqtt.expect("kiosk/turns", |turn| turn["heard"] == "Yes.");
    assert!(turn.to_string().len() < 100_000 && turn["options"][0]["order"][69].is_object());
    mqtt.send("kiosk/input", json!({"choose": 0}));
    let mut page = console.open("kitchen");
    page.see("#cooking button:text('Bill $315.00')");
    page.tap("nav [href='#menu']");
    page.fill("#find-dish", &name(6999));
    page.see(&format!(".dish:has-text('{}')", name(6999)));
}

#[test]
fn a_flood_of_observations_is_cut_short_and_the_guest_is_still_served() {
    let kiosk = Kiosk::start("");
    let mut mqtt = Watcher::connect(kiosk.broker_port);
    mqtt.wait_online("kiosk");
    (0..3000).for_each(|_| mqtt.send("kiosk/observations", json!({"role": "guest", "action": "sit"})));
    mqtt.place_order("A lemonade, please.");
    let (_, replay) = crate::journal::run("replay last", kiosk.state.path());
    assert_eq!(replay.matches("\"observe\"").count(), 100);
}
