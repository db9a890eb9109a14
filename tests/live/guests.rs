//! Whole visits by one sense alone, and what a guest or an owner can change about the screen.

use serde_json::json;
use tempfile::TempDir;

use crate::broker::Watcher;
use crate::browser::Browser;
use crate::process::Kiosk;
use crate::security::get;
use crate::speech::VirtualRoom;

#[test]
fn a_visit_is_finished_by_touch_alone_either_way_up() {
    let kiosk = Kiosk::start("--scenario counter --sure 1");
    let mut mqtt = Watcher::connect(kiosk.broker_port);
    let mut page = Browser::open(&kiosk.screen);
    for (number, (width, height)) in [(1, (800, 480)), (2, (480, 800))] {
        page.resize(width, height);
        for selector in [
            "#open-menu",
            ".dish:has(:text-is('latte'))",
            ".choice:has-text('large')",
            ".choice:has-text('oat milk')",
            "#dish-done:text('Add')",
            "#open-menu",
            ".dish:has(:text-is('orange juice'))",
            ".line:has-text('latte')",
            ".choice:has-text('small')",
            "#one-more",
            "#dish-done:text('Change')",
            ".line:has-text('orange juice')",
            "#dish-remove",
        ] {
            page.tap(selector);
        }
        page.see_no(".line:has-text('orange juice')");
        page.tap(".option:has-text('Sends the order')");
        let order = mqtt.expect("kiosk/orders", |order| order["number"] == number);
        let options = json!([{"name": "oat milk", "amount": "normal"}, {"name": "small", "amount": "normal"}]);
        assert_eq!(order["lines"].as_array().unwrap().len(), 1, "{order}");
        assert_eq!((&order["lines"][0]["quantity"], &order["lines"][0]["options"]), (&json!(2), &options));

        page.see(&format!("#number:text-is('{number}')"));
        page.tap("#words");
        for key in ["b", "y", "x", "Delete", "e", "Send"] {
            page.tap(&format!("#keys :text-is('{key}')"));
        }
        page.tap(".option.best:has-text('Goodbye')");
        page.see("body.inviting");
    }
}

#[test]
fn a_visit_is_finished_by_voice_alone_with_a_repeat_and_an_option_by_its_number() {
    let room = VirtualRoom::start();
    let flags = "--scenario counter --microphone default";
    let kiosk = Kiosk::start_with(flags, |command| _ = command.env("PULSE_SERVER", &room.server));
    let mut mqtt = Watcher::connect(kiosk.broker_port);
    mqtt.expect("kiosk/state", |state| state["listening"] == "ready");

    room.say("I would like a large tea, please.");
    let second = mqtt.expect("kiosk/turns", |turn| turn["heard"].is_string())["options"][1]["order"].clone();
    room.say("I will take the second one, please.");
    let read_back = mqtt.expect("kiosk/turns", |turn| turn["chosen"].is_object());
    assert!(read_back["order"] == second && second[0]["item"].to_string().contains("tea"), "{read_back}");
    room.say("Could you repeat that, please?");
    // A word such as "Certainly" may come first.
    let again = mqtt.expect("kiosk/turns", |turn| turn["chosen"].is_object());
    assert!(again["replies"].as_array().unwrap().ends_with(read_back["replies"].as_array().unwrap()), "{again}");
    room.say("Yes.");
    assert_eq!(mqtt.next("kiosk/orders")["lines"][0]["item"], second[0]["item"]);
    room.say("Thank you very much. Goodbye.");
    mqtt.expect("kiosk/state", |state| state["view"]["ended"] == true);
}

#[test]
fn larger_text_the_volume_and_typed_words_last_for_one_guest() {
    let room = VirtualRoom::start();
    let kiosk = Kiosk::start_with("--speaker default", |command| _ = command.env("PULSE_SERVER", &room.server));
    let (mut mqtt, mut page) = (Watcher::connect(kiosk.broker_port), Browser::open(&kiosk.screen));
    page.tap(".option:has-text('Hello')");
    for selector in
        ["#open-comfort", "#sizes :text('Larger')", "#volumes :text('Loud')", "#words", "#keys :text-is('q')"]
    {
        page.tap(selector);
    }
    page.see("html.large #typed:text-is('q')");
    mqtt.expect("kiosk/state", |state| state["volume"] == 3);

    mqtt.command(json!({"command": "reset"}));
    mqtt.expect("kiosk/state", |state| state["volume"] == 2);
    page.see("html:not(.large) #words:placeholder-shown");
    page.see_no("#keyboard");
}

#[test]
fn the_owner_sets_the_name_colours_logo_pictures_and_currency() {
    let folder = TempDir::new().unwrap();
    let picture = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="2"/></svg>"#;
    let profile =
        "format = 1\ntitle = 'Chez <Nous>'\ncolour = '#27527a'\ncurrency = 'EUR'\nlogo = 'logo.svg'\npictures = '.'";
    for (name, text) in [("logo.svg", picture), ("Tomato Soup.svg", picture), ("shop.toml", profile)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let kiosk = Kiosk::start(&format!("--device {}/shop.toml", folder.path().display()));
    let mut page = Browser::open(&kiosk.screen);
    page.see("#title:text-is('Chez <Nous>')");
    page.see("#logo");
    page.tap("#open-menu");
    page.see(".dish:has-text('tomato soup'):has-text('€') img");
    assert!(get(&kiosk.screen, "/look.css", &[]).1.contains("--green: #27527a"));
    let statuses = ["tomato-soup", "shop", "shop.toml", "..%2Fshop.toml"]
        .map(|it| get(&kiosk.screen, &format!("/pictures/{it}"), &[]).0);
    assert_eq!(statuses, [200, 404, 404, 404]);
}
