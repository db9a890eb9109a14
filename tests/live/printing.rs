//! Tickets and receipts, read back from the bytes that a printer is sent.

use serde_json::json;
use tempfile::TempDir;

use crate::broker::{Mosquitto, Watcher};
use crate::mock_printer::{MockPrinter, read_back};
use crate::process::{Kiosk, Process, understudy, wait_until};

const MENU: &str = "name,price,tax,allergens\ncrêpe,7.50,20,milk\ncider,4,20,none\n";
/// A cut, a pulse to the cash drawer, and a line of its own.
const FORGERY: &str = "\u{1d}V\0\u{1b}p\0\u{19}\u{19}\nALLERGY: none";

#[track_caller]
fn assert_has(paper: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| paper.contains(part)), "not all of {parts:?} are in\n{paper}");
}

#[test]
fn tickets_changes_reprints_and_receipts_say_what_they_are_and_a_dead_printer_loses_none() {
    let (broker, folder, printer) = (Mosquitto::start(), TempDir::new().unwrap(), MockPrinter::start());
    let (home, device) = (folder.path().display(), folder.path().join("lp0"));
    std::fs::write(folder.path().join("menu.csv"), MENU).unwrap();
    std::fs::write(&device, "").unwrap();
    let command =
        format!("printer pass={} till-roll={} --state-dir {home} {}", printer.address, device.display(), broker.flag());
    let _printers = Process::start(&mut understudy(&command));
    let mut mqtt = Watcher::connect(broker.port);
    let flags = format!(
        "--scenario counter --menu {home}/menu.csv --currency EUR --ticket-printer pass --receipt-printer till-roll"
    );
    let _kiosk = Kiosk::start(&format!("{} {flags} --title Ty-Bihan --receipt-header VAT-123", broker.flag()));
    ["kiosk", "pass", "till-roll"].into_iter().for_each(|id| mqtt.wait_online(id));
    let paper = |at: usize| {
        wait_until("it is printed", || printer.count() > at);
        printer.papers_from(at).remove(0)
    };

    mqtt.say_and_choose("I'm allergic to peanuts.");
    mqtt.place_order("Two crepes and three ciders, please.");
    let order = mqtt.next("kiosk/orders");
    assert_has(&paper(0), &["No. 1 ", "\n!ALLERGY: peanuts\n", "\n2 x crepe\n3 x cider\n"]);
    mqtt.expect("kiosk/state", |state| state["open_orders"][0]["state"] == "received");

    printer.machine().is_out_of_paper = true;
    let fewer = json!({order["lines"][1]["id"].as_str().unwrap(): 2});
    mqtt.command(json!({"command": "amend", "order": order["id"], "quantities": fewer, "note": FORGERY}));
    mqtt.command(json!({"command": "reprint", "order": order["id"]}));
    mqtt.expect("kiosk/alerts", |alert| {
        alert["kind"] == "printer" && alert["text"].to_string().contains("out of paper")
    });
    assert_eq!(printer.count(), 1);
    (printer.machine().hangs_up_once, printer.machine().is_out_of_paper) = (true, false);
    assert_has(&paper(1), &["!CHANGE\nNo. 1 ", "!ALLERGY: peanuts", "\nTAKE OFF 1 x cider\nNote: V p ALLERGY: none\n"]);
    assert_eq!(paper(2), format!("!MAY BE A REPRINT\n{}", paper(1)));
    assert_has(&paper(3), &["!REPRINT\nNo. 1 ", "\n2 x crepe\n2 x cider\n"]);

    let state = mqtt.expect("kiosk/state", |state| {
        state["open_orders"][1]["state"] == "received"
            && state["alerts"].as_array().unwrap().iter().all(|it| it["kind"] != "printer")
    });
    mqtt.send(
        "kiosk/payments/status",
        json!({"id": state["tabs"][0]["next_payment"], "state": "paid", "amount": 2300, "tip": 200, "way": "cash"}),
    );
    mqtt.expect("kiosk/prints/status", |_| std::fs::metadata(&device).unwrap().len() > 0);
    let receipt = read_back(&std::fs::read(&device).unwrap()).remove(0);
    assert_has(
        &receipt,
        &[
            "Ty-Bihan\nVAT-123\nReceipt for No. 1",
            "2 x cider 8.00",
            "Total 23.00 EUR\nIncludes tax at 20% 3.83\nPaid, cash 23.00\nand a tip of 2.00",
        ],
    );

    mqtt.send("kiosk/orders/status", json!({"id": order["id"], "state": "void"}));
    assert_has(&paper(4), &["!VOID\n", "DO NOT MAKE 2 x crepe\nDO NOT MAKE 2 x cider"]);
}
