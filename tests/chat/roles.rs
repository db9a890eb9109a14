//! Roles that `import dialogues` makes.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::program::{Chat, each, run};

const IMPORT: &str = "import dialogues dialogues.jsonl --fields fields.csv --into desk";

fn files(dialogues: &str, fields: &str) -> TempDir {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("dialogues.jsonl"), dialogues).unwrap();
    fs::write(home.path().join("fields.csv"), fields).unwrap();
    home
}

fn reception() -> (TempDir, Chat) {
    let home = files(
        include_str!("../../examples/reception/dialogues.jsonl"),
        include_str!("../../examples/reception/fields.csv"),
    );
    assert!(run(&home, IMPORT).unwrap().starts_with("Wrote 32 performances"));
    let chat = Chat::start(home.path().join("desk").to_str().unwrap());
    (home, chat)
}

fn reply(answer: &Value) -> String {
    answer["replies"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect()
}

fn step(chat: &mut Chat, step: Value) -> Value {
    chat.send(json!({ "step": step }))
}

#[test]
fn values_come_in_any_order_are_shown_first_and_go_out_only_after_a_yes() {
    let (_home, mut chat) = reception();
    let offer = chat.send(json!({"say": "Four of us for Legal, I'm Odile Marchetti"}));
    assert_eq!(offer["fields"], json!({}));
    assert!(each(&offer, "options", "text")[0].contains("Odile Marchetti"), "{offer}");
    let asked = chat.send(json!({"choose": 0}));
    assert_eq!(asked["fields"], json!({"visitor": "Odile Marchetti", "host": "Legal", "people": 4}));

    let read_back = chat.say("quarter past three in the afternoon, and we need parking");
    assert!(["Odile Marchetti", "Legal", "3:15 pm"].iter().all(|it| reply(&read_back).contains(it)), "{read_back}");
    let corrected = chat.say("No, it's Sales");
    assert!(reply(&corrected).contains("Sales") && each(&corrected, "commands", "action").is_empty(), "{corrected}");

    let called = chat.say("Yes");
    let args = json!({"visitor": "Odile Marchetti", "host": "Sales", "time": "15:15", "people": 4, "parking": true});
    assert_eq!((each(&called, "commands", "action"), &called["commands"][0]["args"]), (vec!["sign-in"], &args));
}

#[test]
fn a_result_steers_the_next_step_and_is_no_field() {
    let (_home, mut chat) = reception();
    for (result, next) in [
        (json!({"status": "expected", "floor": 9, "badge": "Z1"}), "tell-badge"),
        (json!({"status": "not expected"}), "not-expected"),
    ] {
        chat.send(json!({"reset": true}));
        step(&mut chat, json!({"role": "guest", "say": "I'm Piet Okoro, for Design at 9 am, two of us, no parking"}));
        step(&mut chat, json!({"role": "kiosk", "act": "read-back", "say": "Is that right?"}));
        assert_eq!(each(&step(&mut chat, json!({"role": "guest", "say": "Yes"})), "next", "act")[0], "sign-in");
        step(&mut chat, json!({"role": "kiosk", "call": "sign-in"}));
        let answered = step(&mut chat, json!({"role": "service", "result": result}));
        assert_eq!(each(&answered, "next", "act")[0], next);
        assert!(answered["fields"].get("status").is_none());
    }
}

#[test]
fn no_line_has_a_performed_guests_name_and_the_next_guest_starts_afresh() {
    let (_home, mut chat) = reception();
    for (words, name) in [("Hi, I'm Mo, here for Design", "Mo"), ("Ann Lee for design", "Ann Lee")] {
        assert_eq!(chat.say(words)["fields"], json!({"visitor": name, "host": "Design"}));
        let read_back = reply(&chat.say("ten am, three people, no parking"));
        assert!(read_back.contains(name) && !read_back.contains('{'), "{read_back}");
        chat.say("Yes");
        chat.say("Goodbye");
    }
}

#[test]
fn check_says_what_was_learned() {
    let (home, _) = reception();
    let learned = run(&home, "check --scenario desk").unwrap();
    for line in [
        r#"asked for by "ask-time", until it is known"#,
        r#"comes only after a yes to "read-back""#,
        r#"tell-badge: only when status is "expected""#,
    ] {
        assert!(learned.contains(line), "{learned}");
    }
}

#[test]
fn all_mistakes_come_at_once_with_their_lines_and_nothing_is_written() {
    let call = |args: Value| json!({"steps": [{"role": "kiosk", "call": "book", "args": args}]}).to_string();
    let stray = json!({"steps": [{"role": "service", "result": {}}]}).to_string();
    let dialogues = ["{".to_owned(), call(json!({"rom": 1})), String::new(), call(json!({"room": "big"})), stray];
    let home = files(&dialogues.join("\n"), "name,type,values\nroom,number,\nwhen,tim,\nkind,choice,\n");
    let errors = run(&home, IMPORT).unwrap_err();
    for part in ["fields.csv:3", "fields.csv:4", "jsonl:1", "jsonl:2", "jsonl:4", "jsonl:5", "did you mean \"room\""] {
        assert!(errors.contains(part), "{part} is not in: {errors}");
    }
    assert!(!home.path().join("desk").exists());
}

#[test]
fn a_role_with_a_menu_takes_orders_and_fields() {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("menu.csv"), "name,price\nstew,5\n").unwrap();
    run(&home, "new desk --scenario counter --menu menu.csv").unwrap();
    let desk = home.path().join("desk");
    fs::write(desk.join("fields.csv"), "name,type,values\nlocker,number,\n").unwrap();
    let settings = fs::read_to_string(desk.join("scenario.toml")).unwrap();
    let call = "[roles.clerk.does]\nopen-locker = { by = \"service\", effects = [\"call\"] }";
    fs::write(
        desk.join("scenario.toml"),
        settings.replace("[roles.clerk.does]", call).replace("asides = [", "asides = [\"locker\", "),
    )
    .unwrap();
    for (nth, words) in ["Open locker {field.locker: 12}", "Unlock locker {field.locker: 7}, please"].iter().enumerate()
    {
        let scene = format!(
            "format: 1\nsource: model-written\n== locker ==\nguest: {words} [ask-locker]\n\
             clerk does open-locker {{field.locker: {}}} [because ask-locker]\nclerk: It is open. [locker-open]\n",
            [12, 7][nth]
        );
        fs::write(desk.join(format!("performances/locker-{nth}.txt")), scene).unwrap();
    }
    let mut chat = Chat::start(desk.to_str().unwrap());
    assert_eq!(each(&chat.say("a stew please"), "order", "item"), ["stew"]);
    let opened = chat.say("Open locker 31");
    assert_eq!(opened["commands"][0]["args"], json!({"locker": 31}), "{opened}");
    assert_eq!(each(&opened, "order", "item"), ["stew"]);
}

#[test]
fn an_owners_answer_leaves_a_roles_values_and_its_question_as_they_were() {
    let (home, _) = reception();
    fs::write(home.path().join("desk/answers.csv"), "question,answer\nWhere are the toilets?,Behind the lifts.\n")
        .unwrap();
    let mut chat = Chat::start(home.path().join("desk").to_str().unwrap());
    let asked = chat.say("Four of us for Legal, I'm Odile Marchetti");
    let answered = chat.say("Is there a restroom?");
    assert_eq!((&answered["replies"][0], &answered["fields"]), (&json!("Behind the lifts."), &asked["fields"]));
    assert_eq!(answered["replies"][1], *asked["replies"].as_array().unwrap().last().unwrap());
    assert!(!reply(&chat.say("The toilet upstairs is blocked.")).contains("Behind the lifts"));
}
