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
        waiter.see(&format!("#opened:text-is('{title}')"));
        waiter.tap("#suggest");
        waiter.see(".cue:has-text('machine-made')");
        waiter.tap("#accept-all");
        waiter.tap("#save");
        assert!(!studio.wait_for_text(&format!("{title}.txt"), "==").contains("suggested"));
        waiter.tap("nav [href='#record']");
    }
    let tags = |file| {
        let text = studio.wait_for_text(file, "==");
        text.lines().filter_map(|line| Some(line.split_once('[')?.1.to_owned())).collect::<Vec<_>>()
    };
    assert!(
        tags("rain.txt") == tags("storm.txt") && tags("rain.txt") == tags("drizzle.txt"),
        "{:?}",
        tags("storm.txt")
    );

    mqtt.command(json!({"command": "reload"}));
    mqtt.command(json!({"command": "reset"}));
    assert!(ask(&mut mqtt).contains("by the door"));
    waiter.tap("nav [href='#script']");
    waiter.see("#graph text:text-is('serve')");
    waiter.see("figure .chip:has-text('umbrella')");
}

#[test]
fn tagging_by_keyboard_writes_the_file_unless_it_has_changed_meanwhile() {
    let studio = Studio::start("counter");
    assert_eq!(get(&studio.url, "/ask", &[]).0, 401);
    let scene = "format: 1\ntitle: Raw\nsource: a test\n\nguest: <b>Hi</b>\nguest: qwerty\nclerk: Hullo.\nclerk: I said hullo.\n";
    std::fs::write(studio.performance("raw.txt"), scene).unwrap();
    let mut page = studio.open("tag/raw.txt");
    page.see(".cue:has-text('<b>Hi</b>')");
    let typed = |text: &str| text.chars().map(String::from).collect::<Vec<_>>().join(" ");
    let (greet, again) = (typed("greet"), typed("again"));
    page.press(&format!(
        "s {greet} Enter e {greet} Enter ArrowDown j ArrowDown s {greet} Enter c ArrowUp ArrowUp Enter"
    ));
    page.press(&format!(
        "m ArrowUp ArrowUp Enter j Control+z ArrowDown s {again} Enter r ArrowUp Enter n o k Enter q 9 Enter Control+s"
    ));
    let tagged = "== ordering / greet ==\nguest: <b>Hi</b> [greet]\n\n== ==\nguest: qwerty [junk]\n\n\
                  == ordering / greet, continued ==\nclerk: Hullo. [greet, because greet]\n\n== ==\n\
                  # ok\nclerk: I said hullo. [again, about greet, after 9]\n";
    let saved = studio.wait_for_text("raw.txt", "==");
    assert!(saved.ends_with(tagged), "{saved}");
    page.see("#arrows .cause");
    page.see("#save:disabled");

    std::fs::write(studio.performance("raw.txt"), scene).unwrap();
    page.press("j Control+s");
    page.see("#trouble:has-text('has changed since it was opened')");
    assert_eq!(studio.wait_for_text("raw.txt", "qwerty"), scene);
    page.tap("#save-copy");
    studio.wait_for_text("raw-2.txt", "after 9, junk]");

    page.tap("nav [href='#meanings']");
    page.tap("#sets button:has-text('hullo'):has-text('machine-made')");
    page.fill("#sort-into", "greet");
    studio.wait_for_text("raw.txt", "Hullo. [greet]");
}

#[test]
fn a_real_visit_is_pulled_in_with_its_stumbles_first_and_without_the_guests_name() {
    let studio = Studio::start("counter");
    let (kiosk, mut mqtt) = studio.kiosk();
    mqtt.place_order("An espresso for Ottoline, please.");
    mqtt.send("kiosk/input", json!({"say": "Ottoline here, is a muffin nice?"}));
    mqtt.send("kiosk/input", json!({"choose": 1}));
    mqtt.expect("kiosk/turns", |turn| turn["chosen"]["index"] == 1);
    mqtt.command(json!({"command": "reset"}));
    mqtt.command(json!({"command": "take-over"}));
    mqtt.say_and_choose("Hello.");
    drop(kiosk);

    let mut page = studio.open("visits");
    page.see("#visits li:first-child .stumble:has-text('Guest here, is a muffin nice?')");
    page.see("#visits li:last-child:has-text('staff took over')");
    page.tap("#visits button");
    page.see(".cue:has-text('did not take the first option')");
    let files = studio.performance("").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pulled = files
        .map(|path| std::fs::read_to_string(path).unwrap())
        .find(|it| it.contains("source: a real visit"))
        .unwrap();
    assert!(pulled.contains("guest: {items: An espresso} for Guest, please. [order, suggested]"), "{pulled}");
    assert!(pulled.contains("clerk does send-order") && !pulled.contains("Ottoline"), "{pulled}");
}
