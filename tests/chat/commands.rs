//! `check`, `rehearse` and `study`, as a user runs them.

use std::fs;

use tempfile::TempDir;

use crate::program::understudy;

/// Whether the program succeeded, its results and its messages.
fn run(arguments: &[&str]) -> (bool, String, String) {
    let output = understudy().args(arguments).output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn the_bundled_scenarios_pass_check_without_a_warning() {
    for scenario in ["restaurant", "counter", "mars-escape"] {
        let (succeeded, results, messages) = run(&["check", "--scenario", scenario]);
        assert!(succeeded && results.contains("performances") && messages.is_empty(), "{messages}");
    }
}

#[test]
fn check_gives_the_file_line_and_cure_of_every_mistake() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("performances")).unwrap();
    fs::copy("corpus/restaurant/scenario.toml", folder.path().join("scenario.toml")).unwrap();
    fs::write(folder.path().join("menu.csv"), "name,price\ntea,cheap\n").unwrap();
    fs::write(folder.path().join("performances/lunch.txt"), "format: 1\nsource: model-written\n== bil ==\n").unwrap();
    let (succeeded, _, messages) = run(&["check", "--scenario", folder.path().to_str().unwrap()]);
    assert!(!succeeded);
    for expected in ["lunch.txt:3: no event \"bil\"", "did you mean \"bill\"?", "menu.csv:2"] {
        assert!(messages.contains(expected), "{messages}");
    }
    assert!(run(&["check", "--scenario", "resturant"]).2.contains("did you mean \"restaurant\"?"));
}

#[test]
fn a_seed_repeats_a_rehearsed_visit() {
    let (succeeded, three, messages) = run(&["rehearse", "--visits", "3", "--show"]);
    assert!(succeeded && three.contains("3 reached their ending"), "{messages}");
    let (_, third, _) = run(&["rehearse", "--visits", "1", "--seed", "2", "--show"]);
    let visit = third.split("\n\n").next().unwrap();
    assert!(visit.contains("kiosk: ") && three.contains(visit));
}

#[test]
fn the_study_gives_every_condition_a_row_and_a_line_in_the_plot() {
    let folder = TempDir::new().unwrap();
    let plot = folder.path().join("study.svg");
    let arguments = ["--scenario", "counter", "--turns", "4", "--visits", "5", "--threads", "1", "--plot"];
    let (succeeded, table, messages) = run(&[&["study"], &arguments[..], &[plot.to_str().unwrap()]].concat());
    assert!(succeeded && table.contains("4 turns") && table.contains("no match for the thesis"), "{table}{messages}");
    let plot = fs::read_to_string(plot).unwrap();
    for condition in ["text + context", "speech + context", "speech only", "context only", "trigram"] {
        assert!(table.contains(condition) && plot.contains(condition));
    }
    assert!(
        table.contains("the n-gram agent")
            && table.lines().any(|row| row.starts_with("text + context") && row.contains("100.0%"))
    );
}

#[test]
fn check_names_an_allergens_cell_that_is_no_list_and_takes_a_line_break_for_a_separator() {
    let folder = TempDir::new().unwrap();
    let menu = folder.path().join("menu.csv");
    fs::write(&menu, "name,allergens\ncake,ask staff\ntart,\"milk\nnuts\"\n").unwrap();
    let (succeeded, results, messages) = run(&["check", "--show-menu", "--menu", menu.to_str().unwrap()]);
    assert!(succeeded && messages.contains("menu.csv:2") && messages.contains("unknown"), "{messages}");
    assert!(results.contains("milk, nuts") && !results.contains("ask staff"), "{results}");
}
