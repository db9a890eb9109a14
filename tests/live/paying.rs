//! Payment at a Square Terminal, against the mock. No real terminal has been tried.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::broker::{Mosquitto, Watcher};
use crate::console::Console;
use crate::floor::wait_at;
use crate::journal::run;
use crate::mock_square::MockSquare;
use crate::process::{Kiosk, Process, understudy, wait_until};

struct Counter {
    broker: Mosquitto,
    folder: TempDir,
    square: MockSquare,
    mqtt: Watcher,
    _kiosk: Kiosk,
}

impl Counter {
    fn open() -> Self {
        Self::open_with("--scenario counter")
    }

    fn open_with(flags: &str) -> Self {
        let (broker, folder) = (Mosquitto::start(), TempDir::new().unwrap());
        std::fs::write(folder.path().join("menu.csv"), "name,price,tax\nbibimbap,11000,10\nbarley tea,2410,10\n")
            .unwrap();
        let (mut mqtt, home) = (Watcher::connect(broker.port), folder.path().display());
        let flags =
            format!("{flags} --menu {home}/menu.csv --currency KRW --till square --pay-first --state-dir {home}");
        let _kiosk = Kiosk::start(&format!("{} {flags}", broker.flag()));
        mqtt.wait_online("kiosk");
        Self { broker, folder, square: MockSquare::start(), mqtt, _kiosk }
    }

    fn start_till(&self, terminal: &str) -> Process {
        Process::start(&mut understudy(&format!(
            "{} --terminal {terminal} {}",
            self.square.till(self.folder.path()),
            self.broker.flag()
        )))
    }

    /// Waits until the terminal shows the checkout with this place among all.
    fn wait_for_checkout(&self, at: usize) {
        wait_until("the terminal shows it", || self.square.ledger().showing() == Some(at));
    }

    fn tab(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let latest = |state: &Value| state["tabs"].as_array().and_then(|tabs| tabs.last()).cloned().unwrap_or_default();
        latest(&self.mqtt.expect("kiosk/state", |state| is_wanted(&latest(state))))
    }
}

#[test]
fn an_order_is_made_once_it_is_paid_and_a_dish_that_is_taken_off_is_refunded_to_the_card() {
    let mut shop = Counter::open();
    let _till = shop.start_till("front");
    shop.square.ledger().loses_answers = 2;
    shop.mqtt.place_order("A barley tea, please.");
    shop.mqtt.hear("Please pay 2410 KRW at the card terminal");
    shop.wait_for_checkout(0);
    shop.mqtt.place_order("And a bibimbap.");
    shop.wait_for_checkout(1);
    assert_eq!(shop.square.ledger().checkouts[1]["amount_money"], json!({"amount": 13410, "currency": "KRW"}));
    assert!(shop.mqtt.unread.iter().all(|(topic, state)| topic != "kiosk/orders" && state["open_orders"][0].is_null()));

    shop.square.ledger().present_card(1, "COMPLETED", 500);
    let order = shop.mqtt.next("kiosk/orders");
    let tab = shop.tab(|tab| tab["due"] == 0);
    shop.mqtt.command(json!({"command": "amend", "order": order["id"], "remove": [order["lines"][0]["id"]]}));
    shop.mqtt.expect("kiosk/alerts", |alert| alert["text"] == "2410 KRW is owed back on order 1.");
    assert_eq!(
        shop.mqtt.control("kiosk", json!({"command": "undo-payment", "payment": tab["payments"][0]["id"]}))["ok"],
        false
    );
    shop.square.ledger().loses_answers = 1;
    shop.mqtt.command(json!({"command": "refund", "payment": tab["payments"][0]["id"]}));
    shop.tab(|tab| tab["payments"][1]["amount"] == -241_000 && tab["due"] == 0);
    assert_eq!(
        json!(shop.square.ledger().refunds.iter().map(|it| &it["amount_money"]["amount"]).collect::<Vec<_>>()),
        json!([2410])
    );

    let (_, sales) = run(&format!("sales --day {}", &order["placed_at"].as_str().unwrap()[..10]), shop.folder.path());
    for row in [
        r#""sales","",1,10000,1000,11000,"KRW""#,
        r#""payments","terminal",1,"","",13410"#,
        r#""tips","terminal",1,"","",500"#,
        ",-2410,",
    ] {
        assert!(sales.contains(row), "{row} is not in {sales}");
    }
    assert!(shop.mqtt.unread.iter().all(|(_, payload)| !payload.to_string().contains("last_4")));
}

#[test]
fn a_refusal_a_decline_and_a_time_out_each_go_to_staff_and_nothing_is_charged_again() {
    let mut shop = Counter::open();
    let console = Console::start(&shop.broker, &shop.folder.path().join("console"));
    let mut page = console.open("kitchen");
    let till = shop.start_till("unpaired");
    shop.mqtt.place_order("A barley tea, please.");
    shop.mqtt.hear("did not go through");
    page.see(".alert:has-text('Square refused it')");

    drop(till);
    let _till = shop.start_till("front");
    page.tap("#unpaid .ticket:has-text('Not made until paid') button:text('Take ₩2,410')");
    page.tap("#dialog button:text-is('Terminal')");
    shop.wait_for_checkout(0);
    page.see_no("#dialog button:text('Cash')");
    shop.square.ledger().present_card(0, "FAILED", 0);
    page.see("#dialog .note:has-text('the card was declined')");

    page.tap("#dialog button:text-is('Terminal')");
    shop.wait_for_checkout(1);
    shop.square.ledger().cancel(1, "TIMED_OUT");
    shop.mqtt.hear("do not pay again");
    page.see(".alert:has-text('may or may not have gone through')");
    let tab = shop.tab(|tab| tab["request"]["state"] == "unknown");
    assert_eq!(shop.mqtt.control("kiosk", json!({"command": "charge", "tab": tab["visit"]}))["ok"], false);

    // Staff are wrong about it and take cash, and then Square finds that the card went through.
    page.tap("#dialog button:text('It did not')");
    page.tap("#dialog button:text('Cash')");
    page.see("#cooking .ticket:has-text('barley tea')");
    shop.square.ledger().present_card(1, "COMPLETED", 0);
    page.see("#unpaid button:text('Give back ₩2,410')");
    assert_eq!(shop.square.ledger().checkouts.len(), 2);
}

#[test]
fn the_next_guest_is_never_shown_the_last_guests_amount() {
    let mut shop = Counter::open();
    let _till = shop.start_till("front");
    shop.mqtt.place_order("A bibimbap, please.");
    shop.wait_for_checkout(0);
    shop.mqtt.command(json!({"command": "reset"}));
    shop.mqtt.place_order("A barley tea, please.");
    shop.wait_for_checkout(1);
    let state = shop.mqtt.expect("kiosk/state", |state| state["tabs"][0]["request"]["state"] == "cancelled");
    assert_eq!(
        (&state["tabs"][0]["due"], &shop.square.ledger().checkouts[1]["amount_money"]["amount"]),
        (&json!(1_100_000), &json!(2410))
    );
}

#[test]
fn the_tables_of_one_robot_take_turns_at_the_terminal_and_each_pays_its_own() {
    let mut shop = Counter::open_with("--place bay --place nook --robot simulated");
    let _till = shop.start_till("front");
    shop.mqtt.place_order("A barley tea, please.");
    shop.wait_for_checkout(0);
    shop.mqtt.command(json!({"command": "seat", "place": "nook"}));
    wait_at(&mut shop.mqtt, "nook");
    shop.mqtt.place_order("A bibimbap, please.");
    shop.mqtt.hear("11000 KRW at the counter");
    assert_eq!(shop.square.ledger().checkouts.len(), 1);
    for (turn, (place, amount)) in [("bay", 2410), ("nook", 11000)].into_iter().enumerate() {
        shop.wait_for_checkout(turn);
        assert_eq!(shop.square.ledger().checkouts[turn]["amount_money"]["amount"], amount);
        shop.square.ledger().present_card(turn, "COMPLETED", 0);
        let order = shop.mqtt.expect("kiosk/orders", |order| order["total"] == amount * 100);
        assert_eq!(order["place"], place);
    }
}
