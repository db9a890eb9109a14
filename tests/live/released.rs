//! What a release stored still opens, and what its docs showed still works. The files are in `tests/released`.

use serde_json::{Value, json};

use crate::journal::{Shop, items, run};
use crate::process::understudy;

const FOLDER: &str = "tests/released/e2b0494";

fn file(name: &str) -> String {
    std::fs::read_to_string(format!("{FOLDER}/{name}")).unwrap()
}

/// The paths of the fields that `old` has and `new` lacks, or has as another type.
fn lost(old: &Value, new: &Value, path: &str) -> Vec<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let of_field = |(name, old)| match new.get(name) {
                Some(new) => lost(old, new, &format!("{path}.{name}")),
                None => vec![format!("{path}.{name}")],
            };
            old.iter().flat_map(|(name, old)| of_field((name.as_str(), old))).collect()
        }
        (Value::Array(old), Value::Array(new)) => {
            old.iter().zip(new).take(1).flat_map(|it| lost(it.0, it.1, path)).collect()
        }
        (Value::Null, _) | (_, Value::Null) => Vec::new(),
        _ => Vec::from_iter((std::mem::discriminant(old) != std::mem::discriminant(new)).then(|| path.to_owned())),
    }
}

#[test]
fn every_command_keeps_its_flags() {
    for (command, flags) in file("flags.txt").lines().map(|line| line.split_once(':').unwrap()) {
        let help = understudy(&format!("{command} --help")).output().unwrap();
        let text = String::from_utf8(help.stdout).unwrap();
        let gone: Vec<_> =
            flags.split_whitespace().filter(|flag| !text.split_whitespace().any(|it| it == *flag)).collect();
        assert!(help.status.success() && gone.is_empty(), "{command}: {gone:?}");
    }
}

#[test]
fn its_files_run_a_visit_whose_payloads_keep_every_field() {
    let mut shop = Shop::new();
    let mut mqtt = shop.restart(&format!("--device {FOLDER}/kiosk.toml"));
    let mut listener = shop.watch();
    mqtt.say_and_choose("I'm allergic to sesame.");
    mqtt.place_order("A fish pie, please.");
    assert_eq!(mqtt.cook("kiosk")["total"], 1450);
    for action in ["fetch", "bring"] {
        let command = mqtt.expect("tray/commands", |command| command["action"] == action);
        mqtt.send("tray/results", json!({"id": command["id"], "state": "finished"}));
    }
    mqtt.wait_served("kiosk");
    mqtt.say_and_choose("The bill, please.");
    mqtt.say_and_choose("Yes, please.");
    for line in file("payloads.jsonl").lines() {
        let (topic, old): (String, Value) = serde_json::from_str(line).unwrap();
        let is_full = |new: &Value| match topic.as_str() {
            "kiosk/state" => new["open_orders"][0]["billed"] == true,
            "kiosk/turns" => new["decisions"][0].is_object(),
            "tray/commands" => new["action"] == old["action"],
            _ => true,
        };
        assert_eq!(lost(&old, &listener.expect(&topic, is_full), &topic), [""; 0]);
    }
}

#[test]
fn a_journal_killed_in_mid_visit_keeps_its_order_allergy_and_bill_and_reads_its_basket_back() {
    let mut shop = Shop::new();
    shop.database().execute_batch(&file("billed.sql")).unwrap();
    let mut mqtt = shop.restart("");
    let state = mqtt.expect("kiosk/state", |state| state["view"]["said"].to_string().contains("two treacle sponges"));
    let (view, sent) = (&state["view"], &state["open_orders"][0]);
    assert_eq!(items(&state), ["fish pie", "cider", "treacle sponge"]);
    assert_eq!(json!([0, 1, 2].map(|at| &view["order"][at]["stage"])), json!(["served", "served", null]));
    assert_eq!((&view["allergies"], &view["total"]), (&json!(["sesame"]), &json!(3400)));
    assert_eq!((&sent["total"], &sent["billed"], &sent["paid"]), (&json!(2100), &json!(true), &json!(false)));

    mqtt.say_and_choose("Yes.");
    let order = mqtt.expect("kiosk/orders", |order| order["id"] != sent["id"]);
    assert_eq!((&order["visit"], &order["number"]), (&sent["visit"], &sent["number"]));
    assert_eq!((&order["total"], &order["allergies"]), (&json!(1300), &json!(["sesame"])));
    assert_ne!(order["lines"][0]["id"], sent["lines"][0]["id"]);
    assert!(run("replay all", shop.folder.path()).1.contains("said: I make it £21.00"));
}

/// The expected rows are those that the export wrote before it had an account to read.
#[test]
fn its_orders_export_as_the_same_rows_before_and_after_the_journal_is_migrated() {
    let mut shop = Shop::new();
    shop.database().execute_batch(&file("billed.sql")).unwrap();
    let line = |id: &str, item: &str, quantity: i64, price: i64| json!([{"id": id, "item": item, "quantity": quantity, "options": [], "price": price}]);
    let later = [
        json!({"id": "a", "lines": line("v-1", "stout", 3, 1500), "total": 1500, "state": "collected", "paid": true}),
        json!({"id": "b", "amends": "a", "removes": line("v-1", "stout", 1, 500), "total": -500, "paid": true}),
        json!({"id": "c", "lines": line("v-2", "kipper", 1, 725), "total": 725, "state": "void"}),
        json!({"id": "d", "amends": "c", "removes": line("v-2", "kipper", 1, 725), "total": -725}),
        json!({"id": "e", "amends": "a", "name": "=Ann", "takeaway": true, "notes": ["no glass"]}),
    ];
    for changes in later {
        let mut order = json!({
            "visit": "v", "place": "bar", "number": 2, "lines": [], "total": 0, "currency": "GBP", "state": "received",
            "placed_at": "2026-12-30T12:00:00Z", "billed": false, "paid": false, "waits_for_staff": false,
            "since": {"secs": 0, "nanos": 0},
        });
        order.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let sql = "INSERT INTO records VALUES (NULL, 'order', ?, 'v', '2026-12-30', 0, ?)";
        shop.database().execute(sql, (order["id"].as_str(), order.to_string())).unwrap();
    }
    let export = |shop: &Shop| {
        let mut export = understudy("export --day 2026-12-30 --state-dir");
        String::from_utf8(export.arg(shop.folder.path()).env("TZ", "UTC").output().unwrap().stdout).unwrap()
    };
    let expected = include_str!("format-1-export.csv");
    assert_eq!(export(&shop), expected);
    shop.restart("").wait_online("kiosk");
    assert_eq!(export(&shop), expected);
}

#[test]
fn a_journal_left_with_the_robot_held_keeps_the_hold_and_the_command() {
    let mut shop = Shop::new();
    shop.database().execute_batch(&file("held.sql")).unwrap();
    let (_, csv) = run("export --day 2026-12-25", shop.folder.path());
    assert!(csv.contains("2 x widget"), "{csv}");
    assert!(run("replay all", shop.folder.path()).0);
    let state = shop.restart("").expect("kiosk/state", |state| state["open_orders"][0].is_object());
    assert_eq!((items(&state), &state["view"]["held"]), (vec!["widget"], &json!(true)));
    assert_eq!(state["open_commands"][0]["action"], "bring");
}
