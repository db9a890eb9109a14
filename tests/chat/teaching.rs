//! The performances drive the kiosk: edit them, and it behaves otherwise.

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use crate::program::{Chat, each, steps};

/// A copy of a bundled scenario. `edit` is given each performance as its header followed by its events.
fn edited(name: &str, edit: impl Fn(Vec<&str>) -> Vec<&str>) -> TempDir {
    let (from, copy) = (Path::new("corpus").join(name), TempDir::new().unwrap());
    fs::create_dir(copy.path().join("performances")).unwrap();
    for file in ["scenario.toml", "menu.csv"] {
        fs::copy(from.join(file), copy.path().join(file)).unwrap();
    }
    for entry in fs::read_dir(from.join("performances")).unwrap().map(Result::unwrap) {
        let text = fs::read_to_string(entry.path()).unwrap();
        let parts = edit(text.split("\n== ").collect());
        if !parts.is_empty() {
            fs::write(copy.path().join("performances").join(entry.file_name()), parts.join("\n== ")).unwrap();
        }
    }
    copy
}

fn chat(folder: &TempDir) -> Chat {
    Chat::start(folder.path().to_str().unwrap())
}

#[test]
fn a_behaviour_goes_with_its_performances() {
    let ask = "Which dish would you recommend?";
    assert!(steps(&Chat::start("restaurant").say(ask)).contains(&"suggest"));

    let shows_it = |part: &&str| part.contains("[ask-recommendation") || part.contains("[suggest");
    let copy = edited("restaurant", |parts| if parts.iter().any(shows_it) { Vec::new() } else { parts });
    let mut kiosk = chat(&copy);
    assert!(!each(&kiosk.send(json!({ "say": ask })), "options", "act").contains(&"ask-recommendation"));
    assert!(!steps(&kiosk.send(json!({ "choose": 0 }))).contains(&"suggest"));
    kiosk.send(json!({ "reset": true }));
    kiosk.say("One cola, please.");
    assert_eq!(kiosk.say("Yes.")["placed"], true, "the rest still works");
}

#[test]
fn two_events_swapped_in_the_data_are_swapped_by_the_kiosk() {
    let questions = |mut kiosk: Chat| {
        kiosk.say("One espresso, please.");
        let first = steps(&kiosk.say("Yes.")).pop().unwrap().to_owned();
        let answer = kiosk.say(if first == "ask-name" { "My name is Ines." } else { "To go." });
        [first, steps(&answer).pop().unwrap().to_owned()]
    };
    assert_eq!(questions(Chat::start("counter")), ["ask-name", "ask-takeaway"]);

    let copy = edited("counter", |mut parts| {
        let position = |heading| parts.iter().position(|part: &&str| part.starts_with(heading));
        let is_interrupted = parts.iter().any(|part| part.starts_with("finish") && part.contains(", continued"));
        if let (Some(name), Some(takeaway)) = (position("finish / name"), position("finish / takeaway")) {
            parts.swap(name, takeaway);
        }
        if is_interrupted { Vec::new() } else { parts }
    });
    assert_eq!(questions(chat(&copy)), ["ask-takeaway", "ask-name"]);
}

#[test]
fn one_new_performance_teaches_a_new_behaviour() {
    let copy = edited("counter", |parts| parts);
    let scene = "format: 1\nsource: model-written\n== question ==\n\
                 guest: I left my umbrella here yesterday. [ask-lost]\nclerk: Lost things go in the blue box. [tell-lost]\n";
    fs::write(copy.path().join("performances/dog.txt"), scene).unwrap();
    assert_eq!(chat(&copy).say("I think I forgot an umbrella.")["replies"], json!(["Lost things go in the blue box."]));
}
