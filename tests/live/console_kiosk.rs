//! The console's page in real Chromium, with a real kiosk behind it.

use serde_json::json;
use tempfile::TempDir;

use crate::broker::{Mosquitto, Watcher};
use crate::browser::Browser;
use crate::console::Console;
use crate::process::Kiosk;

fn with_console(view: &str, work: impl FnOnce(&mut Watcher, &mut Browser)) {
    let (broker, state) = (Mosquitto::start(), TempDir::new().unwrap());
    let (mut mqtt, console) = (Watcher::connect(broker.port), Console::start(&broker, state.path()));
    let _kiosk = Kiosk::start(&broker.flag());
    let mut page = console.open(view);
    page.see("#presence:text('1 of 1 kiosk online')");
    work(&mut mqtt, &mut page);
}

#[test]
fn an_alert_sounds_and_help_is_promised_only_when_that_very_call_is_acknowledged() {
    with_console("kiosks", |mqtt, page| {
        page.tap("nav [href='#kiosks']");
        mqtt.say_and_choose("Could you call a member of staff?");
        mqtt.say_and_choose("I'm allergic to kiwi.");
        page.hear();
        page.tap(".alert:has-text('kiwi') button:text('Acknowledge')");
        page.see_no(".alert:has-text('kiwi')");
        mqtt.command(json!({"command": "say", "text": "One moment."}));
        mqtt.expect("kiosk/state", |state| state["view"]["said"].to_string().contains("One moment."));
        let is_promised = |text: String| text.contains("on their way");
        assert!(!mqtt.unread.iter().any(|(_, turn)| is_promised(turn["replies"].to_string())));
        page.tap(".alert button:text('Acknowledge')");
        mqtt.expect("kiosk/turns", |turn| is_promised(turn["replies"].to_string()));
        page.see_no(".alert");
    });
}

#[test]
fn an_operator_follows_a_conversation_takes_it_over_and_marks_a_dish_sold_out() {
    with_console("kiosks", |mqtt, page| {
        mqtt.say_and_choose("Hello <i>there</i>");
        page.see("#talk .said-heard:text('Hello <i>there</i>')");
        page.tap("#talk summary");
        page.see("#talk dd:has-text('.txt:')");

        page.tap("#pane-head button:text('Take over')");
        mqtt.expect("kiosk/state", |state| state["view"]["taken_over"] == true);
        assert_eq!(mqtt.say_and_choose("A lemonade, please.")["replies"], json!([]));
        page.tap("#proposals .proposal:has-text('read-back')");
        mqtt.hear("lemonade");
        page.type_in("One moment.");
        mqtt.hear("One moment.");
        page.tap("#pane-head button:text('End visit')");
        page.tap("#dialog button:text('End the visit')");
        page.see(".kiosk:has-text('No guest')");

        page.tap("nav [href='#menu']");
        page.tap(".dish:has(:text-is('cola'))");
        assert_eq!(mqtt.next("shop/stock")["items"]["cola"]["available"], false);
        page.see(".dish:has(:text-is('cola')):has-text('sold out')");
        page.tap("nav [href='#figures']");
        page.see(".tile:has-text('took the first option') :text('100%')");
        page.see(".tile:has-text('turns in the last hour') :text-is('2')");
        page.see("#figures-view svg rect");
    });
}
