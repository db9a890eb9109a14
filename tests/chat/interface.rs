//! What programs rely on in `chat --json`.

use serde_json::json;

use crate::program::{Chat, each};

#[test]
fn an_option_says_what_choosing_it_leads_to() {
    let mut chat = Chat::start("counter");
    let offered = chat.send(json!({ "say": "two espressos, one decaf" }));
    let order = json!([
        { "item": "espresso", "quantity": 1, "options": [] },
        { "item": "espresso", "quantity": 1, "options": [{ "name": "decaf", "amount": "normal" }] },
    ]);
    let first = &offered["options"][0];
    assert_eq!((&first["act"], &first["places"], &first["order"]), (&json!("order"), &json!(false), &order));
    assert_eq!((&offered["heard"], &offered["sure"]), (&json!("two espressos, one decaf"), &json!(true)));
    assert_eq!(chat.send(json!({ "wait": 5 }))["order"], json!([]), "it never chooses by itself");
    assert_eq!(chat.send(json!({ "choose": 0 }))["order"], order);
    assert_eq!(chat.send(json!({ "say": "yes" }))["options"][0]["places"], true);
    assert_eq!(chat.send(json!({ "choose": 0 }))["placed"], true);
    assert_eq!(chat.send(json!({ "wait": 3600 }))["order"], order, "the order stays until reset");
    assert_eq!(chat.send(json!({ "reset": true }))["order"], json!([]));
}

#[test]
fn a_line_that_cannot_be_used_gets_an_error_and_changes_nothing() {
    let mut chat = Chat::start("restaurant");
    let before = chat.send(json!({ "say": "a cola" }));
    let long = json!({ "say": "cola ".repeat(1000) }).to_string();
    for (line, expected) in [
        (&b""[..], "one JSON object"),
        (b"\xff\xfe", "one JSON object"),
        (br#"{"sing": 1}"#, "unknown variant"),
        (br#"{"say": "yes", "choose": 0}"#, "one JSON object"),
        (br#"{"choose": 999}"#, "no option 999"),
        (br#"{"choose": -1}"#, "one JSON object"),
        (br#"{"wait": -1}"#, "cannot wait"),
        (br#"{"wait": 1e300}"#, "cannot wait"),
        (br#"{"hear": "no-such.wav"}"#, "no-such.wav"),
        (br#"{"hear": "Cargo.toml"}"#, "Cargo.toml"),
        (br#"{"observe": {"role": "guest", "action": "sitt"}}"#, "did you mean \"sit\"?"),
        (br#"{"observe": {"role": "waiter", "action": "send-order"}}"#, "no role to observe"),
        (long.as_bytes(), "too long"),
    ] {
        let answer = chat.send_bytes(line);
        assert!(answer["error"].as_str().is_some_and(|error| error.contains(expected)), "{expected}: {answer}");
    }
    assert_eq!(chat.send(json!({ "wait": 0 })), before);
}

#[test]
fn options_are_distinct_and_each_is_understood_when_it_is_read_out() {
    for (scenario, opening) in [("restaurant", "A cola."), ("counter", "A latte."), ("mars-escape", "Hello.")] {
        let mut chat = Chat::start(scenario);
        let mut misread = Vec::new();
        for said in [None, Some(opening)] {
            let begin = |chat: &mut Chat| {
                let fresh = chat.send(json!({ "reset": true }));
                said.map_or(fresh, |words| chat.say(words))
            };
            let offered = begin(&mut chat);
            let texts = each(&offered, "options", "text");
            assert_eq!(texts.iter().collect::<std::collections::BTreeSet<_>>().len(), texts.len());
            for option in offered["options"].as_array().unwrap() {
                begin(&mut chat);
                let first = chat.send(json!({ "say": option["text"] }))["options"][0].clone();
                if (&first["act"], &first["order"]) != (&option["act"], &option["order"]) {
                    misread.push(format!("{} as {}", option["text"], first["text"]));
                }
            }
        }
        assert!(misread.is_empty(), "{scenario}: {misread:#?}");
    }
}

#[test]
fn a_bare_stop_is_a_sure_stop_in_every_scenario_whatever_stands_beside_it() {
    for scenario in ["restaurant", "counter", "mars-escape"] {
        let mut chat = Chat::start(scenario);
        for beside in ["no", "oh", "hey", "whoa", "wait", "please", "right now", "there", "it", "that", "the robot"] {
            for words in [format!("Stop {beside}."), format!("{beside}, stop!")] {
                let offered = chat.send(json!({ "say": words }));
                assert_eq!(offered["options"][0]["act"], "stop", "{scenario}: {words}");
                assert_eq!(offered["sure"], true, "{scenario}: {words}");
            }
        }
    }
}
