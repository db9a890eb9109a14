//! Money on the console's board, in Chromium, with a real kiosk behind it.

use serde_json::json;
use tempfile::TempDir;

use crate::broker::{Mosquitto, Watcher};
use crate::browser::Browser;
use crate::console::Console;
use crate::journal::run;
use crate::process::{Kiosk, free_port};

const MENU: &str = "name,price,tax,allergens\ngoulash,16.50,10,none\nstrudel,5,10,wheat\ncola,3,20,none\n";

struct Shop {
    port: u16,
    folder: TempDir,
}

impl Shop {
    fn new() -> Self {
        let shop = Self { port: free_port(), folder: TempDir::new().unwrap() };
        std::fs::write(shop.folder.path().join("menu.csv"), MENU).unwrap();
        shop
    }

    fn broker(&self) -> (Mosquitto, Watcher) {
        (Mosquitto::start_on(self.port, ""), Watcher::connect(self.port))
    }

    fn console(&self, broker: &Mosquitto) -> (Console, Browser) {
        let console = Console::start(broker, &self.folder.path().join("console"));
        let page = console.open("kitchen");
        (console, page)
    }

    fn kiosk(&self, mqtt: &mut Watcher, flags: &str) -> Kiosk {
        let (port, home) = (self.port, self.folder.path().display());
        let kiosk = Kiosk::start(&format!(
            "--broker mqtt://127.0.0.1:{port} --menu {home}/menu.csv --state-dir {home} {flags}"
        ));
        mqtt.wait_online("kiosk");
        kiosk
    }
}

#[test]
fn a_counter_ticket_outlives_its_visit_and_each_slip_can_be_undone() {
    let shop = Shop::new();
    let (broker, mut mqtt) = shop.broker();
    let (kiosk, (console, mut page)) = (shop.kiosk(&mut mqtt, "--scenario counter"), shop.console(&broker));
    let mut room = Browser::open(&console.pickup);
    mqtt.say_and_choose("I'm allergic to peanuts.");
    mqtt.place_order("A goulash and three colas, please.");
    page.see("#cooking .allergy:has-text('peanut')");
    room.see("#making :text-is('1')");

    page.tap("#cooking button:text('Amend')");
    page.tap("#dialog [aria-label='How many cola'] [aria-label='Fewer']");
    page.type_in("<b>No ice</b>");
    page.see("#cooking .ticket:has-text('2×cola'):has-text('Bill $22.50') .note:text('<b>No ice</b>')");
    page.tap("#cooking button:text('Ready')");
    room.see("#ready :text-is('1')");
    mqtt.expect("kiosk/state", |state| state["view"]["order"][0]["stage"] == "ready");
    page.see_no(".ticket button:text-is('Paid')");
    page.tap("#ready button:text('Undo')");
    room.see("#making :text-is('1')");

    mqtt.command(json!({"command": "reset"}));
    page.tap("#cooking button:text('Ready')");
    page.tap("#ready button:text('Collected')");
    room.see_no("li");
    page.tap("#unpaid button:text('Take $22.50')");
    page.tap("#dialog button:text('Amend')");
    page.type_in("Came back for a napkin");
    mqtt.expect("kiosk/state", |state| state["open_orders"][2]["state"] == "received");
    page.see_no("#cooking .ticket");
    page.tap("#unpaid button:text('Take $22.50')");
    page.tap("#dialog button:text('Cash')");
    page.see_no("#unpaid .ticket");
    page.tap("#done button:text('$22.50')");
    page.tap("#dialog .sum:has-text('Paid, cash') button:text('Undo')");
    page.tap("#dialog button:text('Not collected')");
    page.see("#ready .ticket:has-text('Bill $22.50')");
    page.fill("#dialog [name=tip]", "1,5");
    page.tap("#dialog button:text('Card')");
    page.see("#ready .ticket:has-text('Paid $22.50')");

    // The guest swaps a dish while the Void dialog is open, and then cancels the lot.
    mqtt.place_order("A goulash, please.");
    page.tap("#cooking button:text('Void')");
    mqtt.place_order("Change the goulash to a strudel.");
    page.see("#dialog:has-text('out of date')");
    page.see_no("#dialog button:text('Void the order')");
    page.tap("#dialog button:text('Close')");
    page.see("#cooking .ticket:has-text('Bill $5.00')");
    mqtt.place_order("Cancel the strudel.");
    page.see("#cancelled .gone:has-text('strudel')");
    page.see_no("#cooking .ticket");

    page.tap("nav [href='#sales']");
    page.see(".tile:has-text('$22.50'):has-text('from 1 sale')");
    page.see("#sales tr:has-text('20%'):has-text('$5.00$1.00$6.00')");
    page.see("#sales tr:has-text('card'):has-text('$22.50$0.00$1.50')");
    page.see("#sales svg rect");
    page.download("#sales-csv", r#""item","cola",2,"","",6.00,"USD""#);
    drop(kiosk);
    page.reload();
    page.see("#sales-missing:has-text('not whole')");
}

#[test]
fn a_table_has_one_bill_that_can_be_split_and_a_paid_dish_that_is_made_free_is_owed_back() {
    let shop = Shop::new();
    let (broker, mut mqtt) = shop.broker();
    let (kiosk, (_console, mut page)) = (shop.kiosk(&mut mqtt, "--robot none"), shop.console(&broker));
    let mut screen = Browser::open(&kiosk.screen);
    mqtt.place_order("A goulash, please.");
    mqtt.place_order("A strudel and a cola, please.");
    page.tap("#cooking button:text('Bill $16.50 of $24.50')");
    page.tap("#dialog button:text('By dish')");
    page.tap("#dialog [aria-label='How many goulash'] [aria-label='More']");
    page.tap("#dialog button:text-is('Split')");
    page.see("#dialog .choice:has-text('strudel, cola'):has-text('$8.00')");
    page.tap("#dialog button:text('Card')");
    screen.see(".line:has-text('goulash') .stage:has-text('paid')");
    screen.see("#total-row:has-text('To pay'):has-text('$8.00')");

    page.see("#dialog .sum:has-text('To pay$8.00')");
    page.tap("#dialog button:text('Evenly')");
    page.tap("#dialog [aria-label='More']");
    page.tap("#dialog button:text-is('Split')");
    screen.see("#shares:has-text('$2.67 · $2.67 · $2.66')");
    page.see("#dialog .choice:has-text('Share 3')");
    page.fill("#dialog [name=amount]", "8");
    page.tap("#dialog button:text('Cash')");

    page.tap("#cooking button:text('Paid $16.50 of $24.50')");
    page.tap("#dialog button:text('Amend')");
    page.tap("#dialog [aria-label='How many strudel are free'] [aria-label='More']");
    page.tap("#dialog button:text('Send the change')");
    page.see(".alert:has-text('5.00 USD is owed back')");
    screen.see("#total-row:has-text('We owe you'):has-text('$5.00')");
    page.tap("#unpaid button:text('Give back $5.00')");
    page.tap("#dialog button:text('Gave it back: Cash')");
    page.see_no(".alert");
    page.see_no("#unpaid .ticket");
}

#[test]
fn what_staff_do_during_any_outage_reaches_the_kiosk() {
    let shop = Shop::new();
    let (broker, mut mqtt) = shop.broker();
    let (kiosk, (console, mut page)) = (shop.kiosk(&mut mqtt, ""), shop.console(&broker));
    mqtt.place_order("A goulash, please.");
    let day = mqtt.next("kiosk/orders")["placed_at"].as_str().unwrap()[..10].to_owned();
    mqtt.expect("kiosk/state", |state| state["open_orders"][0]["state"] == "received");
    page.see("#cooking button:text('Bill $16.50')");

    drop((kiosk, broker));
    page.see("#link:has-text('The broker is away')");
    page.tap("#cooking button:text('Ready')");
    page.see("#ready .ticket");
    drop((console, page));

    let (broker, mut mqtt) = shop.broker();
    let (_console, mut page) = shop.console(&broker);
    page.see("#presence:text('0 of 1 kiosk online')");
    page.tap("#ready button:text('Collected')");
    page.tap("#unpaid button:text('Take $16.50')");
    page.fill("#dialog [name=amount]", "10");
    page.tap("#dialog button:text('Cash')");
    page.see("#dialog .sum:has-text('To pay$6.50')");

    let _kiosk = shop.kiosk(&mut mqtt, "");
    mqtt.expect("kiosk/state", |state| state["view"]["order"][0]["stage"] == "served" && state["view"]["due"] == 650);
    mqtt.say_and_choose("The bill, please.");
    mqtt.say_and_choose("Yes, please.");
    assert_eq!(mqtt.next("kiosk/bills")["total"], 650);
    let asked = mqtt.next("kiosk/payments");
    assert_eq!((&asked["till"], &asked["amount"]), (&json!("counter"), &json!(650)));
    assert!(run(&format!("sales --day {day}"), shop.folder.path()).1.contains(r#""payments","cash",1,"","",10.00"#));
}

#[test]
fn what_the_simulated_till_paid_is_in_no_report() {
    let shop = Shop::new();
    let (_broker, mut mqtt) = shop.broker();
    let _kiosk = shop.kiosk(&mut mqtt, "--kitchen simulated --pay-first");
    mqtt.place_order("A strudel, please.");
    let day = mqtt.next("kiosk/orders")["placed_at"].as_str().unwrap()[..10].to_owned();
    let has_it = |command: &str| run(&format!("{command} --day {day}"), shop.folder.path()).1.contains("strudel");
    assert_eq!(["sales", "export", "export --simulated"].map(has_it), [false, false, true]);
}
