//! A kiosk whose journal is damaged still starts, sends its open order, and tells staff.

use std::os::unix::fs::FileExt;

use serde_json::json;

use crate::journal::{Shop, run};

#[test]
fn an_open_order_goes_out_whatever_has_befallen_the_journal() {
    let mut shop = Shop::new();
    let (mut mqtt, path) = (shop.restart(""), shop.folder.path().join("journal.sqlite"));
    mqtt.say_and_choose("I am allergic to sesame.");
    mqtt.place_order("A lemonade, please.");
    let order = mqtt.next("kiosk/orders");
    let mut alerts = Vec::new();
    for table in ["", "inputs", "records", "visits", "account"] {
        shop.kiosk = None;
        if table.is_empty() {
            std::fs::write(&path, "").unwrap();
        } else {
            // Closing this moves the log into the file.
            let root: u32 = shop
                .database()
                .query_row("SELECT rootpage FROM sqlite_schema WHERE name = ?", [table], |row| row.get(0))
                .unwrap();
            std::fs::File::options()
                .write(true)
                .open(&path)
                .unwrap()
                .write_all_at(&[0xff; 4096], u64::from(root - 1) * 4096)
                .unwrap();
        }
        let (is_exported, csv) =
            run(&format!("export --day {}", &order["placed_at"].as_str().unwrap()[..10]), shop.folder.path());
        assert!(
            is_exported && csv.contains("1 x lemonade") && csv.contains("journal.sqlite is damaged"),
            "{table}: {csv}"
        );
        let mut mqtt = shop.restart("");
        assert_eq!(mqtt.next("kiosk/orders"), order, "{table}");
        let state = mqtt.expect("kiosk/state", |state| {
            state["alerts"]
                .as_array()
                .is_some_and(|all| all.iter().any(|it| it["kind"] == "journal-damaged" && !alerts.contains(it)))
        });
        alerts.extend(state["alerts"].as_array().unwrap().iter().cloned());
        assert!(json!(alerts).to_string().contains(path.to_str().unwrap()));
    }

    let mut mqtt = shop.restart("");
    // All at once, since the kiosk would write a file again before the rest had gone.
    let bin = tempfile::tempdir().unwrap();
    std::fs::rename(shop.folder.path(), bin.path().join("state")).unwrap();
    drop(bin);
    mqtt.command(json!({"command": "reset"}));
    mqtt.place_order("A cola, please.");
    mqtt.expect("kiosk/alerts", |alert| alert["text"].to_string().contains("was deleted"));
    let state = shop.restart("").expect("kiosk/state", |state| state["open_orders"].is_array());
    assert_eq!(json!([0, 1].map(|at| &state["open_orders"][at]["lines"][0]["item"])), json!(["lemonade", "cola"]));
}
