//! `new`, `import`, and what `study` makes of tags.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::program::{Chat, each, run};

fn chat(home: &TempDir) -> Chat {
    Chat::start(home.path().join("shop").to_str().unwrap())
}

#[test]
fn a_spreadsheet_and_a_transcript_make_a_kiosk_of_ones_own() {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("menu.csv"), b"Our prices;\r\nName;Price\r\n;\r\nCr\xeape;4,50 \x80\r\n").unwrap();
    assert!(run(&home, "new shop --scenario counter --menu menu.csv --title Crumbs").unwrap().contains("1 items"));
    assert!(run(&home, "new shop").unwrap_err().contains("there already"));
    let talk =
        "Tuesday\nAna: Do you validate tram tickets?\nBarista: Tram tickets are stamped at the bakery next door.\n";
    fs::write(home.path().join("talk.txt"), talk).unwrap();
    assert!(run(&home, "import transcript talk.txt --into shop").unwrap().contains("Skipped 1: a line comes before"));

    assert!(run(&home, "import transcript talk.txt --into shop").unwrap().contains("in the scenario already"));
    assert!(run(&home, "import transcript talk.txt --into shpo").unwrap_err().contains("did you mean \"shop\""));
    assert!(run(&home, "import transcript talk.txt --into other").unwrap().contains("a new scenario"));

    let mut chat = chat(&home);
    assert_eq!(
        chat.say("Can I get my tram ticket validated here?")["replies"][0],
        "Tram tickets are stamped at the bakery next door."
    );
    chat.say("two crepes");
    assert!(chat.say("What's my total?")["replies"][0].as_str().unwrap().contains("9.00"));
}

#[test]
fn imported_dialogues_alone_take_an_order_and_a_bad_file_leaves_no_folder() {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("menu.csv"), "name\nstew\ncocoa\n").unwrap();
    fs::write(home.path().join("talk.json"), "[{").unwrap();
    let import = || run(&home, "import taskmaster talk.json --menu menu.csv --into shop");
    assert!(import().unwrap_err().contains("talk.json:1") && !home.path().join("shop").exists());

    let turn = |speaker, text, call| json!({"speaker": speaker, "text": text, "annotations": [{"name": "api_call", "value": call}]});
    let dialogue = json!({"conversation_id": "one", "utterances": [
        turn("user", "Ladle me a stew", "add_order_item"),
        turn("assistant", "Shall that stand?", ""),
        turn("user", "Yes, it shall", "finish_order"),
        turn("assistant", "Then wait by the hatch.", ""),
    ]});
    fs::write(home.path().join("talk.json"), json!([dialogue, dialogue]).to_string()).unwrap();
    assert!(import().unwrap().starts_with("Wrote 2 performances with 10 steps"));
    let mut chat = chat(&home);
    assert_eq!(chat.say("two cocoas")["replies"][0], "Two cocoas. Shall that stand?");
    let placed = chat.say("yes");
    assert_eq!((&placed["placed"], each(&placed, "order", "item")), (&json!(true), vec!["cocoa"]));
}

#[test]
fn suggested_events_agree_with_the_stored_ones_and_acts_beat_the_majority() {
    let table = run(&TempDir::new().unwrap(), "study --scenario counter --only tags,director").unwrap();
    let kappa = |row: &str| -> f32 {
        table.lines().find(|line| line.starts_with(row)).unwrap().split_whitespace().last().unwrap().parse().unwrap()
    };
    assert!(kappa("events, from the stored") >= 0.8, "{table}");
    assert!(kappa("acts, from the words and") > kappa("acts, as the role's") + 0.5, "{table}");
    assert!(table.contains("naive Bayes") && table.contains("bigram"), "{table}");
}
