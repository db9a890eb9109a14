//! An owner's answers, asked for in other words.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::program::{Chat, each, run};

const SHEET: &str = "question,answer\n\
    Where are the toilets?,\"Up the stairs, on your {left}.\"\n\
    wifi password,it is latte2024\n\
    When do you close?,Stay safe: we shut at six.\n\
    How much is parking?,Parking is $2 an hour.\n\
    Do you do takeaway?,Everything can be boxed up.\n\
    Do you cater for allergies?,We keep a nut-free bench.\n\
    Can I cancel my order?,Until it is made. Is that all?\n\
    Can we split the bill?,Up to four ways.\n";

fn chat(scenario: &str) -> (Chat, TempDir) {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("answers.csv"), SHEET).unwrap();
    (Chat::start(&format!("{scenario} --answers {}/answers.csv", home.path().display())), home)
}

fn first_turn(kiosk: &mut Chat, words: &str) -> Value {
    kiosk.send(json!({"reset": true}));
    kiosk.say(words)
}

#[test]
fn an_answer_is_said_as_written_in_any_role_and_attitude() {
    for scenario in ["counter --attitude playful", "restaurant", "mars-escape"] {
        let (mut kiosk, _home) = chat(scenario);
        for (words, answer) in [
            ("Sorry, which way is the gents?", "Up the stairs, on your {left}."),
            ("How do I get on the internet here?", "it is latte2024"),
            ("How late are you open tonight?", "Stay safe: we shut at six."),
            ("How late are you open tonight?", "Stay safe: we shut at six."),
        ] {
            assert_eq!(kiosk.say(words)["replies"], json!([answer]), "{scenario}: {words}");
        }
        for near in [
            "Are dogs allowed?",
            "What time do you open in the morning?",
            "What time is it?",
            "Where is the baby changing?",
            "What is your phone number?",
        ] {
            assert_ne!(first_turn(&mut kiosk, near)["chosen"]["act"], "ask-taught", "{scenario}: {near}");
        }
    }
}

#[test]
fn the_order_goes_on_where_it_was_and_no_answer_takes_its_words() {
    let (mut kiosk, _home) = chat("counter --menu tests/menus/cafe.csv");
    let read_back = kiosk.say("A croissant.")["replies"].as_array().unwrap().last().unwrap().clone();
    assert_eq!(kiosk.say("What time do you shut?")["replies"], json!(["Stay safe: we shut at six.", read_back]));
    assert_eq!(kiosk.say("Yes.")["placed"], true);
    assert_eq!(kiosk.say("Is there a restroom?")["details"]["name"], Value::Null);
    assert_eq!(kiosk.say("It's Noor.")["details"]["name"], "Noor");
    assert_eq!(kiosk.say("Takeaway, please.")["details"]["takeaway"], true);

    let both = first_turn(&mut kiosk, "Where's the bathroom? And a croissant, please.");
    assert_eq!(
        (&both["replies"][0], each(&both, "order", "item")),
        (&json!("Up the stairs, on your {left}."), vec!["croissant"])
    );
    for (words, act) in [
        ("How much is a croissant?", "ask-price"),
        ("A croissant to take away.", "order"),
        ("I have a nut allergy.", "state-allergy"),
        ("Does the brownie have nuts in it?", "ask-allergens"),
        ("Stop.", "stop"),
    ] {
        assert_eq!(first_turn(&mut kiosk, words)["chosen"]["act"], act, "{words}");
    }
}

#[test]
fn an_answer_loses_nothing_that_was_said_with_it_and_no_yes_to_it_sends_an_order() {
    let (mut kiosk, _home) = chat("counter --menu tests/menus/cafe.csv");
    for words in ["a croissant and where are the toilets", "is there a restroom I'd like a croissant"] {
        let both = first_turn(&mut kiosk, words);
        assert_eq!(
            (&both["replies"][0], each(&both, "order", "item")),
            (&json!("Up the stairs, on your {left}."), vec!["croissant"])
        );
    }
    assert_eq!(kiosk.say("Where are the toilets? I'm allergic to nuts.")["details"]["allergies"], json!(["nuts"]));
    assert_eq!(kiosk.say("What's the wifi? And make it to go.")["details"]["takeaway"], true);
    kiosk.send(json!({"say": "blorf zig quux"}));
    let replies = kiosk.say("How much is parking?")["replies"].clone();
    assert!(replies[0] == "Parking is $2 an hour." && replies.to_string().contains("croissant"), "{replies}");
    assert_eq!(kiosk.say("Can I cancel my order?")["order"], json!([]));

    let (mut kiosk, _home) = chat("restaurant --menu tests/menus/bistro.csv");
    kiosk.say("A tomato soup.");
    kiosk.say("Yes.");
    assert_eq!(kiosk.say("can we have the bill")["chosen"]["act"], "ask-bill");
}

#[test]
fn a_folder_keeps_its_answers_and_check_runs_the_owners_checks() {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("ours.csv"), SHEET).unwrap();
    run(&home, "new shop --scenario counter --answers ours.csv").unwrap();
    fs::write(
        home.path().join("shop/checks.csv"),
        "Words;Leads to;Never\nIs there a loo?;up the stairs\nAny dogs?;;latte\n",
    )
    .unwrap();
    let checked = run(&home, "check --scenario shop").unwrap();
    assert!(checked.contains("Answers: 8") && checked.contains("Checks: 20 of 20 pass"), "{checked}");
    fs::write(home.path().join("ours.csv"), "question,answer\nAny wifi?,No.\n").unwrap();
    assert!(
        run(&home, "check --scenario shop --answers ours.csv")
            .unwrap_err()
            .contains("“Is there a loo?” should lead to")
    );
    fs::write(home.path().join("ours.csv"), "question,answer\nAny wifi?\n").unwrap();
    assert!(run(&home, "check --answers ours.csv").unwrap_err().contains("ours.csv:2: this question has no answer"));
}

/// Of the questions that a sheet answers: the percentages that got the right answer first, had it on the first page, and
/// got another. Then the percentage of the other questions that got any.
fn score(sheet: &str) -> [f32; 4] {
    let path = format!("tests/answers/{sheet}");
    let rows: Vec<_> =
        csv::Reader::from_path(format!("{path}.csv")).unwrap().into_records().map(Result::unwrap).collect();
    let mut kiosk = Chat::start(&format!("counter --menu tests/menus/cafe.csv --answers {path}.csv"));
    let (mut taught, mut untaught) = (Vec::new(), Vec::new());
    for (row, words) in fs::read_to_string(format!("{path}.tsv")).unwrap().lines().filter_map(|it| it.split_once('\t'))
    {
        kiosk.send(json!({"reset": true}));
        let (offered, done) = (kiosk.send(json!({"say": words})), kiosk.send(json!({"choose": 0})));
        let given = rows.iter().find(|row| done["replies"].as_array().unwrap().contains(&json!(row[1])));
        let Some(right) = row.parse::<usize>().unwrap().checked_sub(1).map(|at| &rows[at]) else {
            untaught.push(given.is_some());
            continue;
        };
        let is_shown =
            each(&offered, "options", "text").iter().take(5).any(|it| right[0].split('|').next() == Some(it));
        taught.push([given == Some(right), is_shown || given == Some(right), given.is_some_and(|it| it != right)]);
    }
    let percent = |flags: Vec<bool>| 100.0 * flags.iter().filter(|it| **it).count() as f32 / flags.len() as f32;
    let [right, shown, wrong] = [0, 1, 2].map(|at| percent(taught.iter().map(|it| it[at]).collect()));
    [right, shown, wrong, percent(untaught)]
}

#[test]
fn most_wordings_get_their_answer_and_few_get_another() {
    let [right, _, wrong, untaught] = score("family");
    assert!(right >= 75.0 && wrong <= 5.0 && untaught <= 17.0, "{right} {wrong} {untaught}");
}

#[test]
#[ignore = "run by `make test-answers`"]
fn every_sheet_is_scored() {
    println!("sheet      right first  first page  another answer  untaught and answered");
    for sheet in ["cafe", "burgers", "family", "pub", "hotel", "museum", "garden"] {
        let [right, shown, wrong, untaught] = score(sheet);
        println!("{sheet:10} {right:11.1} {shown:11.1} {wrong:15.1} {untaught:22.1}");
        assert!(right > 5.0 * wrong, "{sheet}");
    }
}
