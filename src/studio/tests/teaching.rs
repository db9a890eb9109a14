//! Scenes are taught with the tags that are suggested for them.

use super::*;

/// A question, its answer, and the question in other words.
const QUESTIONS: [[&str; 3]; 14] = [
    ["Where are the toilets?", "They're down the stairs on the right.", "Which way to the restroom?"],
    ["What's the wifi password?", "It is latte2024.", "How do I get on the internet?"],
    ["What time do you close?", "We close at half past five.", "How late do you stay open?"],
    ["Can I bring my dog in?", "Dogs are welcome on a lead.", "Do you allow pets?"],
    ["Is there anywhere to park?", "There's a free car park behind the library.", "Where can I leave my car?"],
    ["Do you have high chairs?", "High chairs are stacked by the window.", "Is there a seat for a baby?"],
    ["Can I charge my phone somewhere?", "There are sockets under the long bench.", "Have you got a power outlet?"],
    ["Do you deliver?", "We deliver within two miles.", "Can you bring food to my house?"],
    ["I think I left my scarf here.", "Lost property is kept at the till.", "Has anybody handed in a glove?"],
    ["Do you sell gift cards?", "Gift cards are on the rack by the door.", "Can I buy a voucher as a present?"],
    ["Could I borrow an umbrella?", "Take an umbrella from the stand.", "Do you lend umbrellas?"],
    ["Are you hiring?", "Leave your details with the manager.", "Do you have any jobs going?"],
    ["Do you validate tram tickets?", "Tram tickets are stamped next door.", "Can I get my tram ticket stamped?"],
    ["Who painted the mural?", "The mural is by our head baker.", "Who did that mural on the wall?"],
];
const ORDERS: [&str; 5] =
    ["A DISH please.", "Could I have the DISH?", "Just one DISH, thanks.", "I'll go for a DISH.", "One DISH."];
const READ_BACKS: [&str; 4] =
    ["One DISH, is that right?", "So that's a DISH?", "A DISH, coming up.", "One DISH, that's $4.50. Okay?"];
const ENDINGS: [&[&str]; 4] = [
    &[],
    &["Yes.", "Thank you."],
    &["That's right.", "Can I take a name?", "My name is Priya.", "Thanks Priya, that comes to $9.80."],
    &["Yes please.", "Lovely. You're number 12.", "Thanks, bye.", "See you soon!"],
];

#[test]
fn fifty_random_scenes_on_three_menus_go_live_and_work_in_other_words() {
    let mut dice = fastrand::Rng::with_seed(15);
    with_meanings(|meanings| {
        for (scenario, menu, dishes, count) in [
            ("counter", "cafe", ["croissant", "espresso", "brownie"], 17),
            ("counter", "diner", ["hamburger", "coleslaw", "patty melt"], 17),
            ("restaurant", "bistro", ["tomato soup", "cheesecake", "lemonade"], 16),
        ] {
            let (mut studio, mut questions, mut taught) =
                (Studio::new(scenario, menu, meanings), QUESTIONS.to_vec(), Vec::new());
            dice.shuffle(&mut questions);
            for nth in 0..count {
                let dish = dishes[dice.usize(..3)];
                let [order, read_back] = [ORDERS[nth % 5], READ_BACKS[nth % 4]].map(|it| it.replace("DISH", dish));
                let orders = dice.bool();
                let question = questions.pop().filter(|_| !orders || dice.u8(..3) == 0);
                let mut lines = question.map_or(Vec::new(), |it| it[..2].to_vec());
                if orders || lines.is_empty() {
                    lines.extend([&*order, &read_back].iter().chain(ENDINGS[dice.usize(..4)]));
                }
                // A scene is refused if any check that passed before it would fail.
                let (_, text) = studio.teach(&lines);
                taught.extend(question);
                for [_, answer, reworded] in &taught {
                    assert_eq!(studio.trial(&[reworded])["answer"], *answer, "{reworded}\n{text}");
                }
                let sent = studio.trial(&[&format!("Let me get a {dish}."), "Yep."]);
                assert_eq!(
                    (&sent["placed"], &sent["order"]),
                    (&json!(true), &json!([format!("1 × {dish}")])),
                    "{text}"
                );
            }
        }
    });
}

#[test]
fn a_plain_order_is_tagged_as_one_and_carries_no_name_or_total_to_the_next_guest() {
    with_cafe(|studio| {
        let (_, text) = studio.teach(&["A latte please.", "One latte. Is that right?"]);
        assert!(
            text.contains("{items: A latte} please. [order")
                && text.contains("{order: One latte}. Is that right? [read-back"),
            "{text}"
        );
        let (file, text) = studio.teach(&[
            "A brownie.",
            "So a brownie?",
            "Yes.",
            "Your name?",
            "My name is Priya",
            "Thanks Priya, that is $9.80.",
        ]);
        assert!(text.contains("My name is {name: Priya} [give-name"), "{text}");
        assert!(!studio.replies(&["An espresso.", "Yes.", "My name is Priya"]).contains("9.80"));

        let opened = studio.ask(json!({"open": {"file": file}}));
        let mut script = opened[0].clone();
        script["cues"][5] = json!({"role": "clerk", "name": "thank-them", "text": "Thanks, that is $9.80."});
        let refusal = studio.try_to(json!({"save": {"opened": [file, opened[1]], "script": script}})).unwrap_err();
        assert!(refusal.step == Some(5) && refusal.text.contains("{total: $9.80}"), "{refusal}");
    });
}

#[test]
fn a_read_back_asks_for_a_yes_and_has_nothing_else_of_its_own_visit() {
    with_cafe(|studio| {
        for scene in [
            ["A brownie.", "One brownie. Anything else?"],
            ["An espresso to go.", "An espresso to go, correct?"],
            ["A croissant, cut in half.", "A croissant cut in half, is that right?"],
            ["One chai.", "One chai, coming up."],
        ] {
            let (_, text) = studio.teach(&scene);
            assert!(text.contains(&format!("{} [junk", scene[1])), "{text}");
        }
        let (_, text) = studio.teach(&["Two brownies.", "Two brownies for $6.40, correct?"]);
        assert!(text.contains("{order: Two brownies for $6.40}, correct? [read-back"), "{text}");
    });
}

#[test]
fn nothing_of_one_guests_becomes_an_answer_for_all() {
    with_cafe(|studio| {
        let opening =
            ["A brownie.", "One brownie, is that right?", "Yes.", "Can I take a name?", "Mark.", "Thank you."];
        for [question, reply] in
            [["What name did you put down?", "Mark."], ["Which ticket is mine, did I hear?", "You are 42."]]
        {
            studio.teach(&[&opening[..], &[question, reply]].concat());
        }
        studio.teach(&["Hi, Priya here. Is there a cloakroom?", "It is by the stairs, Priya."]);
        let answers = studio.ask(json!({"overview": {}}))["answers"].clone();
        assert_eq!(
            answers.as_array().unwrap().iter().map(|it| &it["answer"]).collect::<Vec<_>>(),
            ["It is by the stairs."]
        );
    });
}

#[test]
fn three_scenes_of_a_question_make_an_answer_that_no_other_question_gets() {
    with_cafe(|studio| {
        for scene in [
            ["Where are the toilets?", "The toilets are through the blue door."],
            ["Is there a restroom?", "Yes, the restroom is through the blue door."],
            ["I need the loo.", "Go through the blue door."],
            ["What's the wifi password?", "It is latte2024"],
            ["Do you have wifi?", "We do. The password is latte2024."],
            ["How do I get online?", "Join our network with latte2024."],
        ] {
            let (_, text) = studio.teach(&scene);
            assert!(text.contains(&format!("{} [tell-", scene[1])) && !text.contains("refer-staff"), "{text}");
        }
        for words in ["where's the bathroom", "toilets?", "which way to the ladies", "can I use your washroom"] {
            assert!(studio.replies(&[words]).contains("blue door"), "{words}");
        }
        assert!(studio.replies(&["is there internet"]).contains("latte2024"));
        let dogs = studio.trial(&["are dogs allowed"]);
        assert_eq!((&dogs["answer"], &dogs["is_in_vain"]), (&Value::Null, &json!(true)));
    });
}

#[test]
fn a_correction_helps_the_next_suggestion() {
    with_cafe(|studio| {
        let (file, text) = studio.teach(&["Hit me with the usual patter."]);
        assert!(!text.contains("ask-recommendation"), "{text}");
        let opened = studio.ask(json!({"open": {"file": file}}));
        let mut script = opened[0].clone();
        script["cues"][0] =
            json!({"role": "guest", "name": "ask-recommendation", "text": "Hit me with the usual patter."});
        studio.ask(json!({"save": {"opened": [file, opened[1]], "script": script}}));
        let (_, text) = studio.teach(&["Go on, hit me with your usual patter."]);
        assert!(text.contains("[ask-recommendation"), "{text}");
    });
}

#[test]
fn a_change_that_would_break_a_check_does_not_go_live() {
    with_cafe(|studio| {
        let answer =
            |question, answer| json!({"edit": {"answer": {"was": null, "questions": question, "answer": answer}}});
        let refusal = studio.try_to(answer("One croissant, please.", "We have none.")).unwrap_err();
        assert!(refusal.details[0].contains("should lead to “We have none.”"), "{refusal}");
        assert_eq!(studio.text("answers.csv"), "");

        let saved = studio.ask(answer("Are dogs allowed in?", "Dogs are welcome."));
        assert_eq!(saved["report"]["changes"][0], "“Are dogs allowed in?” now leads to the answer “Dogs are welcome.”");
        studio.ask(json!({"edit": {"check": {"turns": ["Can my puppy come in?"], "leads_to": "welcome"}}}));
        let refusal =
            studio.try_to(json!({"edit": {"remove_answer": {"question": "Are dogs allowed in?"}}})).unwrap_err();
        assert!(refusal.details[0].starts_with("“Can my puppy come in?” should lead to “welcome”"), "{refusal}");
    });
}
