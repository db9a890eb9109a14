//! Several tables in `chat`, `check`, `rehearse` and `bench`.

use serde_json::json;
use tempfile::TempDir;

use crate::program::{Chat, each, run};

#[test]
fn each_table_keeps_its_own_visit_and_its_open_question() {
    let mut chat = Chat::start("restaurant --menu tests/menus/bistro.csv --place bay --place nook");
    chat.say("I can't have sesame, I'm allergic.");
    chat.say("Two side salads for us.");
    let nook = chat.send(json!({"at": "Nook"}));
    assert_eq!((&nook["order"], &nook["details"]["allergies"]), (&json!([]), &json!([])));
    assert_eq!(chat.say("Yes.")["placed"], false);
    chat.say("The lasagne.");
    assert_eq!(each(&chat.say("Yes."), "order", "item"), ["lasagne"]);

    let bay = chat.send(json!({"at": "bay"}));
    assert!(bay["replies"].to_string().contains("side salad"), "{bay}");
    assert_eq!(bay["details"]["allergies"], json!(["sesame"]));
    let placed = chat.say("Yes.");
    assert_eq!((&placed["placed"], each(&placed, "order", "item")), (&json!(true), vec!["side salad"]));
    assert!(chat.send(json!({"at": "nok"}))["error"].to_string().contains("nook"));
    chat.send(json!({"reset": true}));
    assert_eq!(chat.send(json!({"at": "nook"}))["order"], json!([]));
}

#[test]
fn places_that_one_robot_cannot_serve_are_refused_with_the_cause() {
    let home = TempDir::new().unwrap();
    for (flags, cause) in [
        ("--place bay --place Bay", "names another place too"),
        ("--place bay --place kitchen", "or the kitchen"),
        ("--place bay --place nook --scenario counter", "takes one place"),
        ("--place window --place nook --robot-profile json", "\"nook\" is not mapped"),
        ("--place bay --device dining-room", "need several tables"),
    ] {
        let error = run(&home, &format!("check {flags}")).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn evenings_are_rehearsed_and_compared() {
    let home = TempDir::new().unwrap();
    let report = run(&home, "rehearse --evenings 4").unwrap();
    assert!(report.contains("4 evenings") && report.contains("\n0 broken invariants"), "{report}");
    let table = run(&home, "bench --only floor --evenings 1").unwrap();
    assert!(table.contains("a fixed round") && table.contains("first come"), "{table}");
}
