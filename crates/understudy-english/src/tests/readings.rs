//! All that a reading holds beside its first edit.

use understudy_meaning::{Context, Details, Reading, YesOrNo};
use understudy_menu::{Line, Menu};
use understudy_problem::Source;
use understudy_wire::Money;

use super::Counter;
use crate::{Lexicon, phrase};

fn at_cafe(words: &str) -> Reading {
    Counter::new("cafe").read(words, &Context::default())
}

fn confidence(reading: &Reading) -> f32 {
    reading.wants_edit * reading.edits.first().map_or(0.0, |edit| edit.chance)
}

#[test]
fn a_plain_order_is_near_certain_and_a_doubtful_one_is_not() {
    for words in ["two large lattes with oat milk, please", "a scone", "an earl grey and a decaf mocha, no foam"] {
        assert!(confidence(&at_cafe(words)) > 0.9, "{words}");
    }
    for words in [
        "a muffin",
        "a pumpkin latte",
        "a small large latte",
        "a large scone",
        "a latte or a mocha",
        "a few scones",
        "-2 scones",
        "1.5 scones",
    ] {
        assert!(confidence(&at_cafe(words)) < 0.7, "{words}");
    }
}

#[test]
fn an_ambiguous_order_gives_its_rivals() {
    let cafe = Counter::new("cafe");
    for (before, words, rivals) in [
        ("", "a muffin", ["blueberry muffin", "bran muffin"]),
        ("", "a tea", ["chai latte", "earl grey"]),
        ("", "a small tea", ["chai latte: small", "earl grey: small"]),
        ("", "a scone and two large teas", ["scone; 2 chai latte: large", "scone; 2 earl grey: large"]),
        ("", "a latte with syrup", ["latte: vanilla syrup", "latte: caramel syrup"]),
        ("", "a latte, no foam and sugar", ["latte: no foam, no sugar", "latte: no foam, sugar"]),
        ("latte", "a decaf latte", ["latte: decaf", "latte; latte: decaf"]),
        ("latte; mocha", "make it decaf", ["latte; mocha: decaf", "latte: decaf; mocha"]),
    ] {
        let reading = cafe.read(words, &Context { order: &cafe.order(before), ..Context::default() });
        for rival in rivals {
            assert!(reading.edits.iter().take(3).any(|edit| edit.order == cafe.order(rival)), "{words}: {rival}");
        }
        assert!(confidence(&reading) < 0.8, "{words}");
    }
}

#[test]
fn function_words_are_not_taken_for_names_that_they_sound_like() {
    let rows = "name,group\nlatte,drinks\ncortado,drinks\nfrappuccino,drinks\nbrownie,cakes\n";
    let menu = Menu::parse(&Source::new("menu.csv", rows)).unwrap();
    let spoken = Context { spoken: true, ..Context::default() };
    let reading = Lexicon::new(&menu).read(&menu, "We will take two lattes and a brownie.", &spoken);
    assert!(confidence(&reading) > 0.9, "{reading:?}");
}

#[test]
fn a_recognizers_without_may_be_with_oat() {
    let cafe = Counter::new("cafe");
    let reading = cafe.read("a latte without milk", &Context { spoken: true, ..Context::default() });
    assert!(reading.edits.iter().take(2).any(|edit| edit.order == cafe.order("latte: oat milk")), "{reading:?}");
    assert!(confidence(&reading) < 0.7);
    assert!(at_cafe("a latte without milk").edits.iter().all(|edit| edit.order != cafe.order("latte: oat milk")));
}

#[test]
fn only_a_stop_that_commands_is_left_in_the_frame() {
    for (words, commands) in
        [("please stop", true), ("can we stop", true), ("I can't stop laughing", false), ("the bus stop", false)]
    {
        assert_eq!(at_cafe(words).frame.contains("stop"), commands, "{words}");
    }
}

#[test]
fn the_context_says_what_a_short_reply_is_about() {
    let cafe = Counter::new("cafe");
    let order = cafe.order("latte; mocha");
    let sizes: Vec<_> = cafe.menu.open_choice(&order[0]).unwrap().answers.into_iter().map(|it| it.1).collect();
    let asked = Context { order: &order, asked: Some((0, &sizes)), ..Context::default() };
    for words in ["large", "a large please", "the big one", "the second one", "make it large", "I'll take the large"] {
        assert_eq!(cafe.read(words, &asked).edits[0].order, cafe.order("latte: large; mocha"), "{words}");
    }
    let focused = Context { focus: cafe.menu.find_item("scone"), ..Context::default() };
    for (words, meant) in
        [("I'll have that", "scone"), ("two of those", "2 scone"), ("I'll take one with jam", "scone: jam")]
    {
        let reading = cafe.read(words, &focused);
        assert!(reading.edits[0].order == cafe.order(meant) && reading.wants_edit > 0.8, "{words}");
    }
    assert!(cafe.read("that sounds odd", &focused).wants_edit < 0.5);
}

#[test]
fn a_yes_or_no_is_heard_whatever_follows() {
    let cafe = Counter::new("cafe");
    let order = cafe.order("latte");
    for (answer, sayings) in [
        (
            Some(YesOrNo::Yes),
            "yes|Yep, and a scone|looks good|that's right, no foam|OK|It is, thanks|yes, if it's no trouble|no problem, go ahead|yes, no changes",
        ),
        (
            Some(YesOrNo::No),
            "no|nope|that's not right|No, make it large|okay no|yes, no, wait|it isn't|absolutely not|that is wrong",
        ),
        (None, "no foam|good morning|is that right?|a scone, no, a croissant|a scone would be great"),
    ] {
        for words in sayings.split('|') {
            assert_eq!(cafe.read(words, &Context { order: &order, ..Context::default() }).answer, answer, "{words}");
        }
    }
}

#[test]
fn details_are_taken_out_of_the_order() {
    let named = |name: &str| Details { name: Some(name.into()), ..Details::default() };
    let leaving = |takeaway| Details { takeaway: Some(takeaway), ..Details::default() };
    let allergic = |to: &str| Details { allergies: to.split('|').map(String::from).collect(), ..Details::default() };
    for (words, details) in [
        ("a scone for sam", named("Sam")),
        ("My name is José Ortiz. A scone.", named("José Ortiz")),
        ("Hi, I'm Mark, a scone please", named("Mark")),
        ("a scone for my wife", Details::default()),
        ("I'm famished, a scone for breakfast", Details::default()),
        ("a scone to go", leaving(true)),
        ("a scone for here, not to go", leaving(false)),
        ("I'm going to go for a scone", Details::default()),
        ("I'm allergic to nuts, dairy and sesame seeds, scone please", allergic("nuts|dairy|sesame seeds")),
        ("a scone, my son has a severe peanut allergy", allergic("peanuts")),
        ("I'm lactose intolerant so just a scone", allergic("lactose")),
        ("a scone but I can't have almond milk", allergic("almond milk")),
        ("I'm allergic to damn peanuts. A scone.", allergic("peanuts")),
        ("a scone with no nuts or sesame", Details { note: Some("no nuts or sesame".into()), ..Details::default() }),
        ("a scone, I'm celiac", allergic("gluten")),
        (
            "I'm not allergic to nuts. A scone.",
            Details { not_allergic: Some(vec!["nuts".into()]), ..Details::default() },
        ),
        (
            "A scone. Please note: no butter knife",
            Details { note: Some("no butter knife".into()), ..Details::default() },
        ),
    ] {
        let reading = at_cafe(words);
        // Whose each allergy is, is tested in `tests/visits/diners.txt`.
        assert_eq!(Details { owners: Vec::new(), ..reading.details }, details, "{words}");
        let cafe = Counter::new("cafe");
        assert_eq!(cafe.shorthand(&reading.edits[0].order), cafe.shorthand(&cafe.order("scone")), "{words}");
    }
}

#[test]
fn a_bare_word_is_a_name_only_when_one_was_asked_for() {
    let cafe = Counter::new("cafe");
    let name = |words| cafe.read(words, &Context { wants_name: true, ..Context::default() }).details.name;
    for (words, expected) in [("ravi", "Ravi"), ("It's Bill.", "Bill"), ("Ana Lima, thanks", "Ana Lima")] {
        assert_eq!(name(words).as_deref(), Some(expected));
    }
    assert_eq!(
        [name("no thanks"), name("Scone"), name("Stop."), at_cafe("ravi").details.name],
        [None, None, None, None]
    );
}

#[test]
fn a_question_keeps_its_topic() {
    let cafe = Counter::new("cafe");
    let reading = at_cafe("Does the large mocha have nuts in it?");
    assert_eq!(reading.frame, "does something have nuts in it");
    assert!(reading.is_question && reading.wants_edit < 0.1 && !reading.edits.is_empty());
    assert_eq!(reading.topic.items, [cafe.menu.find_item("mocha").unwrap()]);
    assert_eq!((reading.topic.allergens, reading.unknown), (vec!["nuts".to_owned()], vec![]));
    assert_eq!(at_cafe("which syrups are there").topic.groups, ["syrups"]);
    assert!(at_cafe("quiero un café con leche").coverage < 0.5);
}

#[test]
fn lines_and_edits_are_put_in_plain_english() {
    let (cafe, diner) = (Counter::new("cafe"), Counter::new("diner"));
    let line = cafe.line("2 latte: no foam, oat milk, iced, large");
    assert_eq!(phrase::line(&cafe.menu, &line), "two large iced lattes with oat milk and no foam");
    let order = diner.order("2 cup of soup; 2 chicken sandwich: no toasted; french fries");
    let expected = "two cups of soup, two chicken sandwiches, not toasted, and one order of french fries";
    assert_eq!(phrase::lines(&diner.menu, &order), expected);
    for (before, after, expected) in [
        ("", "latte", "One latte, please."),
        ("latte", "latte; 2 scone", "Add two scones, please."),
        ("latte", "latte: iced", "Make that an iced latte."),
        ("latte", "2 mocha", "Make that two mochas."),
        ("latte; scone: jam", "latte", "Take off the scone."),
        ("3 scone", "2 scone", "Take off one scone."),
        ("latte; scone", "mocha; scone", "Change the latte to one mocha."),
    ] {
        let (before, after): (Vec<Line>, _) = (cafe.order(before), cafe.order(after));
        assert_eq!(phrase::edit(&cafe.menu, &before, &after), expected);
    }
    assert_eq!(
        [(350, "USD"), (-5, "eur"), (1200, "CHF")]
            .map(|(cents, code)| phrase::money(Money(cents), code.to_owned().into())),
        ["$3.50", "-€0.05", "12.00 CHF"]
    );
    assert_eq!(phrase::sentence("one tea, $3.50. is that all? élan"), "One tea, $3.50. Is that all? Élan");
}
