//! No edit is lost, done twice or half done, and each can be taken back.

use super::*;

const SCENE: [&str; 2] = ["Is there a coat rack?", "The coat rack is behind the door."];

#[test]
fn a_scene_outlasts_the_studio_and_undo_takes_only_ones_own_line() {
    with_cafe(|studio| {
        studio.play(&SCENE);
        studio.ask(json!({"play": "discard"}));
        studio.desk = desk(&studio.home);
        studio.ask(json!({"play": {"undo": {"role": "guest"}}}));
        studio.ask(json!({"play": {"undo": {"role": "guest"}}}));
        studio.desk = desk(&studio.home);
        assert_eq!(studio.desk.take.cues.borrow().iter().map(|cue| cue.text.clone()).collect::<Vec<_>>(), [SCENE[1]]);
    });
}

#[test]
fn a_performance_is_saved_once_renamed_deleted_and_brought_back() {
    with_cafe(|studio| {
        let (file, _) = studio.teach(&SCENE);
        studio.play(&SCENE);
        assert_eq!(studio.ask(json!({"keep": {"title": "Again", "cast": ""}}))[1], Value::Null);

        let opened = studio.ask(json!({"open": {"file": file}}));
        let mut script = opened[0].clone();
        script["cues"][1]["because"] = json!([0]);
        script["cues"][0]["junk"] = json!(true);
        let save = json!({"save": {"opened": [file, opened[1]], "script": script}});
        let [first, second] = [(); 2].map(|()| studio.ask(save.clone()));
        assert!(first[0]["number"].is_u64() && second[0]["number"].is_null() && first[2] == second[2]);
        assert_eq!(studio.ask(json!({"open": {"file": file}}))[0]["cues"][1]["because"], json!([0]));

        script["title"] = json!("../Coats");
        assert!(
            studio.try_to(json!({"save": {"opened": [file, opened[1]], "script": script}})).unwrap_err().is_conflict
        );
        let renamed = studio.ask(json!({"save": {"opened": [file, first[2]], "script": script}}));
        assert_eq!((&renamed[1], studio.text(&file).as_str()), (&json!("performances/coats.txt"), ""));

        let deleted = studio.ask(json!({"edit": {"delete": {"file": renamed[1]}}}));
        assert!(
            studio
                .try_to(json!({"take_back": {"number": first[0]["number"]}}))
                .unwrap_err()
                .text
                .contains("later change")
        );
        for saved in [&deleted, &renamed[0], &first[0]] {
            studio.ask(json!({"take_back": {"number": saved["number"]}}));
        }
        assert_eq!(studio.trial(&["Where can I hang my coat?"])["answer"], SCENE[1]);
        for file in ["../other.txt", "performances/../../other.txt", ".studio/latest"] {
            assert!(
                studio.try_to(json!({"open_text": {"file": file}})).unwrap_err().text.contains("none of a scenario's")
            );
        }
    });
}

#[test]
fn lines_move_together_or_not_at_all_and_a_question_leaves_no_stale_answer() {
    with_cafe(|studio| {
        let (file, before) = studio.teach(&SCENE);
        let line = |step: usize| json!({"file": file, "step": step, "text": SCENE[step]});
        let sort = |lines: &[Value], set| json!({"edit": {"sort": {"lines": lines, "set": set}}});
        let stale = json!({"file": file, "step": 1, "text": "Other words."});
        for refused in [
            sort(&[line(0)], "junk"),
            sort(&[line(0)], "Polite"),
            sort(&[line(0), stale], "coats"),
            sort(&[line(1)], "read-back"),
        ] {
            studio.try_to(refused).unwrap_err();
            assert_eq!(studio.text(&file), before);
        }
        studio.ask(sort(&[line(0)], "Coats allowed"));
        assert!(studio.text(&file).contains("[coats-allowed]") && studio.text(&file).contains("[tell-coats-allowed"));
        studio.ask(sort(&[line(0)], "ask-house"));
        assert!(!studio.replies(&[SCENE[0]]).contains("behind the door") && studio.text(&file).contains("junk]"));
    });
}

#[test]
fn a_broken_file_is_listed_in_plain_words_and_can_be_mended() {
    with_cafe(|studio| {
        std::fs::write(studio.home.path().join("shop/answers.csv"), "Ours;;\nQuestion;Answer;#who\nAny hooks?;;Mo\n")
            .unwrap();
        let mistakes = studio.ask(json!({"overview": {}}))["mistakes"].clone();
        let text = "This question has no answer. Write what the kiosk should say.";
        assert_eq!(mistakes, json!([{"file": "answers.csv", "line": 3, "text": text}]));
        let version = studio.ask(json!({"open_text": {"file": "answers.csv"}}))[1].clone();
        let mended = "Ours;;\nQuestion;Answer;#who\nAny hooks?;By the door.;Mo\n";
        studio.ask(json!({"edit": {"mend": {"file": "answers.csv", "version": version, "text": mended}}}));
        let answer =
            json!({"was": "Any hooks?", "questions": "=Any hooks?\nWhere do coats go?", "answer": "Upstairs."});
        studio.ask(json!({"edit": {"answer": answer}}));
        assert_eq!(
            studio.text("answers.csv"),
            "Ours;;\nQuestion;Answer;#who\n'=Any hooks?|Where do coats go?;Upstairs.;Mo\n"
        );
    });
}

#[test]
fn guests_words_become_a_name_for_a_dish_or_an_example_of_a_step() {
    with_cafe(|studio| {
        studio.ask(json!({"edit": {"alias": {"dish": "espresso", "alias": "rocket fuel"}}}));
        assert_eq!(studio.trial(&["Two rocket fuels, please."])["order"], json!(["2 × espresso"]));
        let words = "What's the ticker say, chief?";
        assert_ne!(studio.trial(&["An espresso.", words])["act"], "ask-total");
        studio.ask(json!({"edit": {"examples": {"wordings": [words], "set": "ask-total"}}}));
        assert_eq!(studio.trial(&["An espresso.", words])["act"], "ask-total");
    });
}

#[test]
fn a_new_event_is_all_that_changes_in_the_settings_and_nothing_unsound_is_written() {
    with_cafe(|studio| {
        let (shop, settings) = (studio.home.path().join("shop"), studio.text("scenario.toml"));
        assert!(Folder::create(&shop, "", &[], |_| Ok(())).unwrap_err().to_string().contains("there already"));
        let (file, text) = studio.teach(&SCENE);
        assert_eq!(studio.text("scenario.toml"), settings.replace(r#""stop"]"#, r#""stop", "answer"]"#));

        let opened = studio.ask(json!({"open": {"file": file}}));
        let mut script = opened[0].clone();
        script["cues"] = json!([{"role": "guest", "is_action": true, "name": "fly"}]);
        let refusal = studio.try_to(json!({"save": {"opened": [file, opened[1]], "script": script}})).unwrap_err();
        assert!(refusal.text.contains("no action"), "{refusal}");
        assert_eq!(studio.text(&file), text);

        let count = |overview: &Value| overview["performances"].as_array().unwrap().len();
        let before = studio.ask(json!({"overview": {}}));
        std::fs::write(shop.join("performances/broken.txt"), "nonsense").unwrap();
        let after = studio.ask(json!({"overview": {}}));
        assert_eq!((count(&after), &after["mistakes"][0]["file"]), (count(&before), &json!("performances/broken.txt")));
    });
}
