//! Robot profiles, right and wrong.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use understudy_wire::CommandId;

use super::*;
use crate::corpus;

const VEHICLE: &str = include_str!("../../../devices/robots/vda5050.toml");

fn scenario(name: &str) -> Scenario {
    corpus::read(name, None, None).unwrap().parse().unwrap().scenario
}

fn changed(from: &str, to: &str) -> Result<RobotProfile, Problems> {
    assert!(VEHICLE.contains(from), "{from}");
    RobotProfile::parse(Source::new("cart.toml", VEHICLE.replacen(from, to, 1)))
}

fn pick_up() -> Command {
    let args = serde_json::from_value(json!({"place": "table 2", "items": ["soup"]})).unwrap();
    Command { id: CommandId("a".into()), visit: None, action: "pick-up".into(), args }
}

#[test]
fn every_bundled_profile_fits_the_restaurant() {
    let restaurant = scenario("restaurant");
    assert_eq!(FILE.bundled().collect::<Vec<_>>(), ["json", "ros2", "tray", "vda5050"]);
    for name in FILE.bundled() {
        RobotProfile::load(name).unwrap().check(&restaurant, &restaurant.place).unwrap();
    }
}

#[test]
fn a_command_is_put_in_the_robots_words() {
    let profile = changed("waits = \"being loaded\"", "timeout = 45").unwrap();
    let args = json!({"place": "T2", "at": "kitchen", "items": ["soup"], "loadType": "tray"});
    assert_eq!(json!(profile.translate(&pick_up())), json!({"id": "a", "action": "pick", "args": args}));
    let limits = [profile.start_within(), profile.timeout("pick-up"), profile.timeout("deliver")];
    assert_eq!(limits.map(|it| it.as_secs()), [600, 45, 300]);
}

#[test]
fn with_no_profile_everything_fits_and_nothing_changes() {
    let (profile, mars) = (RobotProfile::default(), scenario("mars-escape"));
    assert_eq!(profile.check(&mars, "anywhere"), Ok(()));
    assert_eq!(profile.translate(&pick_up()), pick_up());
    assert_eq!([profile.start_within(), profile.timeout("fetch")].map(|it| it.as_secs()), [120, 600]);
    assert_eq!(profile.durations(&mars)["fetch"], Duration::from_secs(4));
}

#[test]
fn a_mistake_names_its_line_and_cure() {
    for (from, to, message, cure) in [
        ("timeout", "timout", "no setting \"timout\"", "did you mean \"timeout\"?"),
        ("timeout = 300", "timeout = 0", "nonzero", "docs/robots.md"),
        ("format = 1", "format = 2\nwings = 2", "format 1", "format = 1"),
        ("waits", "wait", "no setting \"wait\"", "did you mean \"waits\"?"),
        ("deliver = \"drop\"", "deliver = \"drip\"", "no action \"drip\"", "did you mean \"drop\"?"),
        ("then = \"drop\"", "then = \"dropp\"", "no action \"dropp\"", "did you mean \"drop\"?"),
        ("at = \"kitchen\"", "at = \"bar\"", "no place \"bar\"", "use one of: T1, T2, aisle, kitchen"),
        ("= \"T2\"", "= \"T3\"", "no place \"T3\"", "use one of"),
        ("\"tray-1\"", "\"tray/#\"", "cannot be part of a topic", "letters, digits"),
        ("theta = 1.57", "theta = 90", "no angle", "radians"),
        ("[3, 0]", "[3, nan]", "no position", "metres"),
        (", [\"aisle\", \"T2\"]", "", "no path leads from \"kitchen\" to \"T2\"", "every place"),
    ] {
        let line = 1 + VEHICLE[..VEHICLE.find(from).unwrap()].matches('\n').count();
        let Problems(found) = changed(from, to).unwrap_err();
        let [problem] = &found[..] else { panic!("{found:?}") };
        assert!(problem.line == line && problem.message.contains(message) && problem.cure.contains(cure), "{problem}");
    }
}

#[test]
fn every_mismatch_with_a_kiosk_is_found_at_once() {
    let Problems(found) = changed("deliver = \"drop\"", "").unwrap().check(&scenario("restaurant"), "bar").unwrap_err();
    let expected = [
        "the action \"deliver\" of \"Restaurant\" is not mapped",
        "\"pick-up\" loads the robot, and nothing in \"Restaurant\" unloads it",
        "the place \"bar\" is not mapped",
    ];
    assert_eq!(found.iter().map(|problem| &problem.message).collect::<Vec<_>>(), expected);
    assert_eq!(RobotProfile::load("tray").unwrap().check(&scenario("counter"), "bar"), Ok(()), "it asks nothing");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_profile_is_refused_or_leads_only_to_what_it_declares(
        at in 0..VEHICLE.len() - 8, cut in 0..8usize, put in "[\\[\\]\"=,.a1\né]{0,3}"
    ) {
        match RobotProfile::parse(Source::new("cart.toml", [&VEHICLE[..at], &put, &VEHICLE[at + cut..]].concat())) {
            Ok(profile) => {
                prop_assert!(profile.map.actions.values().all(|it| profile.actions.contains_key(it.get_ref())));
                prop_assert!(profile.map.places.values().all(|it| profile.places.contains_key(it.get_ref())));
            }
            Err(problems) => prop_assert!(problems.to_string().contains("cart.toml:")),
        }
    }
}
