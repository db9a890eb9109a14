//! The studio in real Chromium, from a played scene to a kiosk that has learned it.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::json;
use tempfile::TempDir;

use crate::broker::Watcher;
use crate::browser::Browser;
use crate::process::{Kiosk, Process, understudy, wait_until};
use crate::security::get;

struct Studio {
    url: String,
    home: TempDir,
    _process: Process,
}

const OWN_MENU: &str = concat!("counter --menu ", env!("CARGO_MANIFEST_DIR"), "/tests/menus/cafe.csv");

impl Studio {
    fn start(scenario: &str) -> Self {
        let home = TempDir::new().unwrap();
        assert!(
            understudy(&format!("new shop --scenario {scenario}"))
                .current_dir(&home)
                .output()
                .unwrap()
                .status
                .success()
        );
        let mut command =
            understudy("studio --scenario shop --listen 127.0.0.1:0 --token-file token --state-dir state");
        let mut process = Process::start(command.current_dir(&home).stdout(Stdio::piped()));
        let banner =
            BufReader::new(process.0.stdout.as_mut().unwrap()).lines().take(2).map(Result::unwrap).collect::<String>();
        let url = banner.split_whitespace().nth(1).expect("it did not start").split("/?").next().unwrap().to_owned();
        Self { url, home, _process: process }
    }

    fn open(&self, view: &str) -> Browser {
        let token = std::fs::read_to_string(self.home.path().join("token")).unwrap();
        let mut page = Browser::open(&format!("{}/?token={}#{view}", self.url, token.trim()));
        page.resize(1280, 800);
        page
    }

    fn open_on_a_phone(&self, view: &str) -> Browser {
        let mut page = self.open(view);
        page.resize(360, 740);
        page
    }

    fn kiosk(&self) -> (Kiosk, Watcher) {
        let kiosk =
            Kiosk::start_with("--scenario ./shop --state-dir state", |command| _ = command.current_dir(&self.home));
        let mut mqtt = Watcher::connect(kiosk.broker_port);
        mqtt.wait_online("kiosk");
        (kiosk, mqtt)
    }

    fn performance(&self, file: &str) -> PathBuf {
        self.home.path().join("shop/performances").join(file)
    }

    fn wait_for_text(&self, file: &str, part: &str) -> String {
        let read = || std::fs::read_to_string(self.performance(file)).unwrap_or_default();
        wait_until(&format!("{file} has {part:?}"), || read().contains(part));
        read()
    }
}

#[test]
fn two_players_teach_the_restaurant_to_lend_an_umbrella() {
    let studio = Studio::start("restaurant");
    let (_kiosk, mut mqtt) = studio.kiosk();
    let ask =
        |mqtt: &mut Watcher| mqtt.say_and_choose("Any chance of an umbrella for the walk home?")["replies"].to_string();
    assert!(!ask(&mut mqtt).contains("by the door"));

    let (mut guest, mut waiter) = (studio.open("record"), studio.open("record"));
    guest.tap("#cast button:text('guest')");
    waiter.tap("#cast button:text('waiter')");
    for (title, question, answer) in [
        ("rain", "Could I borrow an umbrella?", "Take an umbrella from the stand by the door."),
        ("storm", "It's pouring. Do you lend umbrellas?", "We do. The umbrellas are by the door."),
        ("drizzle", "Have you a spare umbrella I might take?", "There is an umbrella for you by the door."),
    ] {
        guest.fill("#line", question);
        waiter.see(&format!("#take li:has-text({question:?})"));
        waiter.fill("#line", answer);
        guest.see("#take li:has-text('by the door')");
        waiter.fill("#take-title", title);
        waiter.see(&format!("#files [aria-current=true]:has-text('{title}')"));
        waiter.see(".cue:has-text('machine-made')");
        waiter.tap("#accept-all");
        waiter.tap("#save");
        waiter.see(&format!("#news:has-text('Saved “{title}”')"));
        assert!(!studio.wait_for_text(&format!("{title}.txt"), "==").contains("suggested"));
        waiter.tap("nav [href='#record']");
    }
    wait_until("the kiosk has learned it", || ask(&mut mqtt).contains("by the door"));
    waiter.tap("nav [href='#script']");
    waiter.see("#graph text:text-is('serve')");
    waiter.see("figure .chip:has-text('answer')");
}

#[test]
fn tagging_by_keyboard_writes_the_file_unless_it_has_changed_meanwhile() {
    let studio = Studio::start("counter");
    assert_eq!(get(&studio.url, "/ask", &[]).0, 401);
    let scene = "format: 1\ntitle: Raw\nsource: a test\n\nguest: <b>Hi</b>\nguest: qwerty\nclerk: Hullo.\nclerk: I said hullo.\n";
    std::fs::write(studio.performance("raw.txt"), scene).unwrap();
    let mut page = studio.open("tag/performances%2Fraw.txt");
    page.see(".cue:has-text('<b>Hi</b>')");
    let typed = |text: &str| text.chars().map(String::from).collect::<Vec<_>>().join(" ");
    let (greet, again) = (typed("greet"), typed("again"));
    page.press(&format!("{greet} Alt+s {greet} Tab {greet} Enter ArrowDown Alt+j ArrowDown Alt+s {greet}"));
    page.reload();
    page.tap(".cue:has-text('Hullo.'):has-text('greet')");
    page.press("Alt+c ArrowUp ArrowUp Enter Alt+m ArrowUp ArrowUp Enter Alt+j Control+z ArrowDown");
    page.press(&format!(
        "Alt+s {again} Enter Alt+r ArrowUp Enter Alt+i o Enter Alt+x Alt+n o k Enter Alt+q 9 Control+s"
    ));
    let tagged = "== ordering / greet ==\nguest: <b>Hi</b> [greet]\n\n== ==\nguest: qwerty [junk]\n\n\
                  == ordering / greet, continued ==\nclerk: Hullo. [greet, because greet]\n\n== ==\n\
                  # ok\nclerk: I said hullo. [again, about greet, after 9]\n";
    let saved = studio.wait_for_text("raw.txt", "==");
    assert!(saved.ends_with(tagged), "{saved}");
    page.see("#arrows .cause");
    page.see("#save:disabled");

    std::fs::write(studio.performance("raw.txt"), scene).unwrap();
    page.press("Enter Alt+j Control+s");
    page.see("#news:has-text('has changed since it was opened')");
    assert_eq!(studio.wait_for_text("raw.txt", "qwerty"), scene);
    page.tap("#reopen");
    page.see(".cue:has-text('qwerty'):not(.junk)");
    page.tap("#undo");
    page.tap("#save-copy");
    studio.wait_for_text("raw-2.txt", "after 9, junk]");

    page.tap("nav [href='#meanings']");
    page.tap("#sets button:has-text('hullo'):has-text('machine-made')");
    page.see_no("#lines :checked");
    page.tap("#lines label:has-text('Hullo.')");
    page.fill("#sort-into", "polite");
    page.see("#sort .mistake:has-text('another name')");
    page.fill("#sort-into", "Say hullo");
    page.see("#sets [aria-current=true]:has-text('say-hullo')");
    studio.wait_for_text("raw.txt", "Hullo. [say-hullo]");
}

#[test]
fn a_real_visit_is_pulled_in_with_its_stumbles_first_and_without_the_guests_name() {
    let studio = Studio::start(OWN_MENU);
    let (kiosk, mut mqtt) = studio.kiosk();
    mqtt.place_order("An espresso for Ottoline, please.");
    mqtt.send("kiosk/input", json!({"say": "Ottoline here, is a brownie nice?"}));
    mqtt.send("kiosk/input", json!({"choose": 1}));
    mqtt.expect("kiosk/turns", |turn| turn["chosen"]["index"] == 1);
    mqtt.command(json!({"command": "reset"}));
    mqtt.command(json!({"command": "take-over"}));
    mqtt.say_and_choose("Hello.");
    drop(kiosk);

    let mut page = studio.open("visits");
    page.see("#visits li:first-child .stumble:has-text('Guest here, is a brownie nice?')");
    page.see("#visits li:last-child:has-text('staff took over')");
    page.tap("#visits button");
    page.see(".cue:has-text('did not take the first option')");
    page.see(".cue:has-text('read-back') mark:has-text('espresso')");
    let pulled = || {
        let files = studio.performance("").read_dir().unwrap().map(|entry| entry.unwrap().path());
        files.filter_map(|path| std::fs::read_to_string(path).ok()).find(|it| it.contains("source: a real visit"))
    };
    assert_eq!(pulled(), None);
    page.tap("#save");
    page.see("#news.good, #news:has-text('checks were run')");
    let pulled = pulled().unwrap();
    assert!(pulled.contains("guest: {items: An espresso} for Guest, please. [order, suggested]"), "{pulled}");
    assert!(pulled.contains("clerk does send-order") && !pulled.contains("Ottoline"), "{pulled}");
}

#[test]
fn on_a_phone_an_answer_is_taught_tried_heard_from_the_running_kiosk_and_taken_back() {
    let studio = Studio::start(OWN_MENU);
    let (_kiosk, mut mqtt) = studio.kiosk();
    mqtt.say_and_choose("A croissant, please.");
    let mut page = studio.open_on_a_phone("answers");
    page.see("#title:text-is('Counter')");
    page.tap("[name=question]");
    page.press("T o i l e t s ?");
    page.tap("#teach .primary");
    page.see_whole("[name=answer] + .mistake:has-text('what the kiosk should say')");
    page.reload();
    page.see("#title:text-is('Counter')");
    page.fill("#teach [name=answer]", "Through the <b>blue</b> door.");
    page.see("#answers li:has-text('Toilets?'):has-text('<b>blue</b>')");
    page.fill("#try [name=words]", "Which way is the ladies' room?");
    page.see("#trial:has-text('line 2 of answers.csv') .reply:text-is('Through the <b>blue</b> door.')");

    let is_answered =
        |mqtt: &mut Watcher| mqtt.say_and_choose("Is there a restroom?")["replies"].to_string().contains("blue");
    wait_until("the kiosk has the answer", || is_answered(&mut mqtt));
    page.tap("#news button:text('Take back')");
    page.see("#answers:empty");
    wait_until("the kiosk has lost the answer", || !is_answered(&mut mqtt));
    assert_eq!(mqtt.say_and_choose("What have I ordered?")["order"][0]["item"], "croissant");
}

#[test]
fn a_question_that_guests_asked_in_vain_becomes_a_live_answer() {
    let studio = Studio::start(OWN_MENU);
    let (kiosk, mut mqtt) = studio.kiosk();
    let mut screen = Browser::open(&kiosk.screen);
    screen.type_in("Tell me a joke about rooks.");
    screen.tap("#cancel");
    mqtt.expect("kiosk/turns", |turn| turn["replies"][0].is_string());
    for words in [
        "Are dogs allowed?",
        "Can I bring my puppy in?",
        "Are dogs allowed?",
        "A croissant.",
        "Do you have babyccinos?",
    ] {
        mqtt.command(json!({"command": "reset"}));
        mqtt.say_and_choose(words);
    }
    let mut page = studio.open_on_a_phone("guests");
    page.see("#unmet li:first-child:has-text('Said 3 times'):has-text('puppy')");
    page.see("#unmet li:has-text('rooks'):has-text('cancelled')");
    page.see("#unmet li:has-text('babyccinos')");
    page.see_no("#unmet li:has-text('croissant.')");
    page.tap("#unmet button:text('Answer it')");
    page.fill("#unmet li:first-child [name=answer]", "Dogs are welcome in the yard.");
    page.see_no("#unmet li:has-text('puppy')");
    wait_until("the kiosk has the answer", || {
        mqtt.say_and_choose("Is it pet friendly?")["replies"].to_string().contains("yard")
    });
}

#[test]
fn a_visit_that_is_resumed_has_what_was_taught_meanwhile_and_the_prices_that_it_began_with() {
    let studio = Studio::start(OWN_MENU);
    let (kiosk, mut mqtt) = studio.kiosk();
    let total = mqtt.say_and_choose("A croissant, please.")["total"].clone();
    drop(kiosk);
    let shop = studio.home.path().join("shop");
    std::fs::write(shop.join("answers.csv"), "question,answer\nAny wifi?,The code is heron.\n").unwrap();
    std::fs::write(shop.join("menu.csv"), "name,price\ncroissant,99\n").unwrap();
    let (_kiosk, mut mqtt) = studio.kiosk();
    let answered = mqtt.say_and_choose("Do you have internet?");
    assert_eq!((&answered["replies"][0], &answered["total"]), (&json!("The code is heron."), &total));
}
