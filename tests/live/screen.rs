//! The page in real Chromium, by touch and typing.

use serde_json::json;
use tungstenite::client::IntoClientRequest;

use crate::broker::Watcher;
use crate::browser::{Browser, node};
use crate::process::{Kiosk, free_port};

#[test]
fn awkward_screens_fit_every_size_with_large_targets_and_nothing_for_axe_to_find() {
    let kiosk = Kiosk::start("--scenario counter");
    let output = node("layout.js", &kiosk.screen).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "checked 92 screens\n", "{errors}");
}

#[test]
fn with_no_sound_a_guest_orders_by_touch_and_typing() {
    let kiosk = Kiosk::start("--sure 1");
    let mut mqtt = Watcher::connect(kiosk.broker_port);
    let mut page = Browser::open(&kiosk.screen);
    for label in ["Simulated robot", "Simulated kitchen", "No microphone", "No speaker"] {
        page.see(&format!("#labels :text('{label}')"));
    }

    page.type_in("<b>soup</b>");
    page.see("#heard:text-is('<b>soup</b>')");
    page.tap("#more");
    page.see(".rank:text-is('6')");
    page.tap("#cancel");
    page.see_no("#heard");

    page.tap("#open-menu");
    page.tap(".dish:has-text('lemonade')");
    page.tap("#dish-done");
    page.see("#lines li:has-text('lemonade'):has-text('not sent yet')");
    page.tap(".option:has-text('Sends the order')");
    assert_eq!(mqtt.next("kiosk/orders")["lines"][0]["item"], "lemonade");

    page.see(".stage:has-text('served')");

    page.tap("#call-staff");
    page.see("#labels :text('Staff called')");
    mqtt.expect("kiosk/alerts", |alert| alert["kind"] == "staff-called");

    mqtt.send("kiosk/control", json!({"command": "stop"}));
    page.tap("#carry-on");
    mqtt.expect("kiosk-robot/hold", |hold| hold["held"] == false);
    page.see_no("#held");
}

#[test]
fn stop_holds_a_real_robot_until_staff_release_it() {
    let kiosk = Kiosk::start("--robot tray --kitchen simulated");
    let mut mqtt = Watcher::connect(kiosk.broker_port);
    let mut page = Browser::open(&kiosk.screen);
    mqtt.wait_online("kiosk");
    mqtt.place_order("A lemonade, please.");
    let command = mqtt.next("tray/commands");
    mqtt.send("tray/results", json!({"id": command["id"], "state": "running"}));
    page.see("#robot[data-state=running]");

    page.tap("#stop");
    let hold = mqtt.expect("tray/hold", |hold| hold["held"] == true);
    mqtt.send("tray/results", json!({"id": hold["id"], "state": "finished"}));
    page.see("#held:has-text('A member of staff')");
    page.see_no("#carry-on");
    mqtt.send("kiosk/control", json!({"command": "release"}));
    mqtt.expect("tray/hold", |hold| hold["held"] == false);
    page.see_no("#held");
}

#[test]
fn a_sure_option_goes_ahead_and_the_page_outlasts_a_restart() {
    let flags = format!("--scenario counter --listen 127.0.0.1:{}", free_port());
    let kiosk = Kiosk::start(&flags);
    let mut page = Browser::open(&kiosk.screen);
    page.see(".option");
    page.type_in("a blueberry muffin please");
    page.see("#lines li:has-text('blueberry muffin')");

    drop(kiosk);
    page.see("#offline");
    let _kiosk = Kiosk::start(&flags);
    page.see_no("#offline");
    page.see_no("#lines li");
}

#[test]
fn another_site_cannot_connect_and_a_guest_cannot_release_a_real_robot() {
    let kiosk = Kiosk::start("--robot tray");
    let connect = |origin: &str| {
        let mut request = format!("{}/socket", kiosk.screen.replace("http", "ws")).into_client_request().unwrap();
        request.headers_mut().insert("Origin", origin.parse().unwrap());
        tungstenite::connect(request).map_err(|error| error.to_string())
    };
    assert!(connect("http://elsewhere.test").unwrap_err().contains("403"));

    let (mut socket, _) = connect(&kiosk.screen).unwrap();
    for (gesture, notice) in [(json!({"press": "carry_on"}), "only staff"), (json!([1]), "reload")] {
        socket.send(gesture.to_string().into()).unwrap();
        let mut updates = std::iter::repeat_with(|| socket.read().unwrap().to_string()).take(60);
        assert!(updates.find(|update| update.starts_with("{\"notice\"")).unwrap().contains(notice));
    }
}
