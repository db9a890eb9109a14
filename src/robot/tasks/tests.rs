//! The protocol's rules, kept by the simulated tray robot. Each of its actions takes 8 s.

use std::collections::{BTreeMap, BTreeSet};

use super::testing::Bench;
use super::*;
use crate::robot::store::Store;
use crate::robot::{Durations, Simulator};

const NOTHING: [&str; 0] = [];

impl Bench {
    fn guide(&mut self, id: &str, expires: u32) -> &mut Self {
        self.command(id, "guide", "T1", expires)
    }
}

/// At second 8 the tray holds the dishes of kiosk `a`, and kiosk `b` wants it.
fn loaded_tray() -> Bench {
    let mut robot = Bench::new("tray");
    robot.command("a1", "load", "T1", 999).command("b1", "load", "T2", 999).at(0);
    assert_eq!(robot.proceed().at(8), ["a1 running: waiting to be loaded"], "a press on the way counts for nothing");
    assert_eq!(robot.proceed().at(8), ["a1 finished"]);
    robot
}

#[test]
fn commands_take_time_run_in_turn_and_are_refused_if_unknown() {
    let mut robot = Bench::new("tray");
    assert_eq!(robot.guide("a", 60).guide("b", 60).at(0), ["a accepted", "b accepted", "a started", "a running"]);
    robot.command("c", "fly", "T1", 60).command("d", "load", "moon", 60);
    assert_eq!(robot.at(7), ["c failed: no action \"fly\"", "d failed: no place \"moon\""]);
    assert_eq!(robot.at(8), ["a finished", "b started", "b running"]);
    assert_eq!(robot.guide("a", 99).guide("b", 99).at(9), ["a finished", "b running"]);
}

#[test]
fn a_zero_duration_means_at_once() {
    let mut robot = Bench::new("tray");
    robot.tasks.body =
        Box::new(Simulator::new(RobotProfile::default(), Durations::from([("guide".into(), Duration::ZERO)])));
    assert_eq!(robot.guide("a", 9).guide("b", 9).at(0)[2..], ["a started", "a finished", "b started", "b finished"]);
}

#[test]
fn expiry_comes_on_time_while_busy_or_held_unless_a_retry_puts_it_off() {
    let mut robot = Bench::new("tray");
    robot.guide("a", 1).guide("b", 2).guide("c", 2).guide("c", 50).guide("c", 2).at(0);
    assert_eq!(robot.at(3), ["b expired: too late to start"]);
    assert_eq!(robot.hold("stop", true).at(3), ["stop finished", "a blocked: held"]);
    assert_eq!(robot.at(50), NOTHING);
    assert_eq!(robot.at(51), ["c expired: too late to start"]);
    assert_eq!(robot.guide("b", 9999).at(52), ["b expired: too late to start"], "an end is final");
    assert_eq!(robot.at(899), NOTHING, "being held does not count towards a time-out");
    assert_eq!(robot.hold("go", false).at(900), ["go finished", "a running"]);
    assert_eq!(robot.at(904), NOTHING);
    assert_eq!(robot.at(905), ["a finished"]);
}

#[test]
fn a_cancel_ends_a_command_wherever_it_is_even_before_it_arrives() {
    let mut robot = Bench::new("tray");
    robot.guide("a", 60).guide("b", 60).at(0);
    assert_eq!(robot.cancel("a").cancel("b").cancel("c").at(1), ["c cancelled", "b cancelled", "a cancelled"]);
    assert_eq!(robot.restart().guide("c", 60).cancel("a").at(2), ["c cancelled", "a cancelled"]);
}

#[test]
fn a_restart_fails_what_was_under_way_and_keeps_the_queue_and_the_hold() {
    let mut robot = Bench::new("tray");
    robot.guide("a", 60).guide("b", 60).at(0);
    robot.hold("stop", true).at(1);
    let mut robot = robot.restart();
    assert_eq!(robot.at(2), ["a failed: the robot restarted while this was under way"]);
    robot.tasks.is_in_touch = false;
    assert_eq!(robot.hold("go", false).at(3), ["go finished"], "it might not hear a stop");
    robot.tasks.is_in_touch = true;
    assert_eq!(robot.at(4), ["b started", "b running"]);
}

#[test]
fn two_robots_cannot_share_a_store() {
    let (folder, mut robot) = (tempfile::tempdir().unwrap(), Bench::new("tray"));
    let _first = Store::open(folder.path(), &mut robot.tasks).unwrap();
    let error = Store::open(folder.path(), &mut robot.tasks).err().unwrap();
    assert!(format!("{error:#}").contains("a folder of its own"), "{error:#}");
}

#[test]
fn a_loaded_tray_is_delivered_before_another_pick_up_even_across_a_restart() {
    let mut robot = loaded_tray().restart();
    assert_eq!(robot.at(20), NOTHING);
    assert_eq!(robot.command("a2", "unload", "T1", 999).at(21), ["a2 accepted", "a2 started", "a2 running"]);
    robot.at(29);
    assert_eq!(robot.proceed().at(30), ["a2 finished", "b1 started", "b1 running"]);
}

#[test]
fn a_delivery_that_never_comes_frees_the_tray_and_a_late_one_gets_nobody_elses_dishes() {
    let mut robot = loaded_tray();
    assert_eq!(robot.at(67), NOTHING);
    assert_eq!(robot.at(68), ["b1 started", "b1 running"]);
    robot.command("a2", "unload", "T1", 999).at(76);
    robot.proceed().at(77);
    robot.command("b2", "unload", "T2", 999).at(78);
    robot.at(86);
    assert_eq!(robot.proceed().at(87), ["b2 finished", "a2 failed: it carries nothing for this place"]);
}

#[test]
fn a_tray_that_was_loaded_for_two_tables_is_unloaded_twice() {
    let mut robot = Bench::new("tray");
    let loads = serde_json::json!({"place": "T1", "loads": [{"place": "T1"}, {"place": "T2"}]});
    robot.command_with("a1", "load", loads, 999).at(0);
    for (second, id, next, place) in [(10, "a1", "a2", "T2"), (20, "a2", "a3", "T1"), (30, "a3", "a4", "T1")] {
        robot.at(second - 1);
        assert_eq!(robot.proceed().at(second), [format!("{id} finished")]);
        let events = robot.command(next, "unload", place, 999).at(second);
        assert_eq!(events.join(" ").contains("carries nothing"), next == "a4");
    }
}

#[test]
fn it_does_not_wait_for_a_person_for_ever() {
    let mut robot = loaded_tray();
    robot.command("a2", "unload", "T1", 999).at(10);
    assert_eq!(robot.at(310), ["a2 running: waiting to be unloaded"]);
    assert_eq!(robot.at(311), ["a2 failed: it took too long", "b1 started", "b1 running"]);
}

#[test]
fn whatever_happens_a_command_starts_at_most_once_in_time_and_has_one_end() {
    for seed in 0..4 {
        let (mut dice, mut robot) = (fastrand::Rng::with_seed(seed), Bench::new("tray"));
        let (mut expiries, mut started, mut ends, mut is_held) =
            (BTreeMap::new(), BTreeSet::new(), BTreeMap::new(), false);
        for second in 0..300 {
            let id = format!("{}{}", dice.choice(['a', 'b']).unwrap(), second / 20 + dice.u32(..3));
            match dice.u32(..20) {
                0 => robot = robot.restart(),
                1 => _ = robot.cancel(&id),
                2 | 3 => {
                    is_held = dice.u32(..3) == 0;
                    robot.hold("hold", is_held);
                }
                4..12 => _ = robot.proceed(),
                _ => {
                    let expires = (second + dice.u32(..40)).saturating_sub(5);
                    robot.command(&id, dice.choice(["guide", "load", "unload"]).unwrap(), "T1", expires);
                    let latest = expiries.entry(id).or_insert(expires);
                    *latest = expires.max(*latest);
                }
            }
            for event in robot.at(second) {
                let (id, what) = event.split_once(' ').unwrap();
                assert!(ends.get(id).is_none_or(|end| end == what), "seed {seed}: {event} after its end");
                if what == "started" {
                    assert!(
                        started.insert(id.to_owned()) && !is_held && second <= expiries[id],
                        "seed {seed}: {event}"
                    );
                } else if !["accepted", "running", "blocked"].iter().any(|open| what.starts_with(open)) {
                    ends.insert(id.to_owned(), what.to_owned());
                }
            }
        }
        assert!(started.len() > 5, "seed {seed}");
    }
}
