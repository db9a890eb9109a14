//! A command's life, on a clock that is a number.

use understudy_wire::VisitId;

use super::*;
use crate::journal::Journal;
use crate::runtime::outstanding::Outstanding;

const DAY: i64 = 86_400;

fn id() -> CommandId {
    CommandId("one".to_owned())
}

fn clock(second: i64) -> RobotClock {
    RobotClock { time: Timestamp::from_second(second).unwrap(), at: Duration::ZERO }
}

/// Given at 0 by a kiosk whose calendar is a day ahead of the robot's, with 120 s to start and 60 s to run.
fn given() -> Errands {
    let mut errands = Errands(Vec::new());
    let command = Command {
        id: id(),
        visit: Some(VisitId("visit".to_owned())),
        action: "carry".to_owned(),
        args: Default::default(),
    };
    errands.give(command, "carry".to_owned(), Duration::from_secs(120), Duration::from_secs(60), clock(DAY));
    errands
}

fn at(errands: &mut Errands, second: u64, clock: Option<RobotClock>, is_held: bool) -> Vec<String> {
    let duties = errands.duties(Duration::from_secs(second), &"kiosk".parse().unwrap(), clock, is_held);
    let word = |duty| match duty {
        Duty::SendCommand(command) => format!("{} until {}", command.id, command.expires_at.as_second()),
        Duty::SendCancel(id) => format!("cancel {id}"),
        Duty::Alert { kind, .. } => kind.to_owned(),
        other => panic!("{other:?}"),
    };
    duties.into_iter().map(word).collect()
}

fn report(errands: &mut Errands, second: u64, state: CommandState) -> bool {
    errands.report(
        Duration::from_secs(second),
        &CommandResult { id: id(), state, reason: None, values: Default::default() },
    )
}

#[test]
fn expiry_is_on_the_robots_clock_and_never_moves_later_by_itself() {
    let mut errands = given();
    assert_eq!(at(&mut errands, 0, Some(clock(0)), false), ["one until 120"]);
    assert_eq!(at(&mut errands, 500, Some(clock(3)), false), ["one until 120", "robot-silent"]);
    assert_eq!(
        at(&mut errands, 600, Some(clock(DAY)), false),
        [format!("one until {}", DAY + 120)],
        "its clock jumped"
    );
}

#[test]
fn once_expired_it_is_not_sent_to_a_robot_whose_clock_is_unknown() {
    let mut errands = given();
    at(&mut errands, 0, None, false);
    assert_eq!(at(&mut errands, 121, None, false), ["robot-silent"]);
}

#[test]
fn silence_is_unknown_until_a_person_or_the_robot_ends_it() {
    let mut silent = given();
    at(&mut silent, 0, None, false);
    at(&mut silent, 10, None, false);
    assert!(silent.is_unknown());

    let mut retried = silent.clone();
    retried.retry(&id(), Duration::from_secs(900), clock(0)).unwrap();
    assert_eq!(at(&mut retried, 800, None, false), ["one until 900"]);

    let mut done = silent.clone();
    done.mark_done(&id()).unwrap();
    assert_eq!(at(&mut done, 11, None, false), ["cancel one"]);
    assert!(done.is_empty() && !report(&mut done, 12, CommandState::Cancelled));

    assert!(silent.clone().cancel(&id()).unwrap());
    assert!(report(&mut silent, 11, CommandState::Running) && !silent.is_unknown());
    assert!(!silent.cancel(&id()).unwrap(), "a robot that answers has the last word");
}

#[test]
fn late_and_repeated_results_are_no_news() {
    use CommandState::{Accepted, Failed, Finished, Running};
    let mut errands = given();
    let news = [Running, Accepted, Running, Finished, Finished, Failed].map(|state| report(&mut errands, 1, state));
    assert_eq!(news, [true, false, false, true, false, false]);
}

#[test]
fn a_command_that_overruns_is_cancelled_but_time_under_a_hold_does_not_count() {
    let mut errands = given();
    report(&mut errands, 0, CommandState::Running);
    assert!(!at(&mut errands.clone(), 60, None, true).contains(&"robot-late".to_owned()));
    assert_eq!(at(&mut errands, 60, None, false), ["robot-late", "cancel one"]);
}

#[test]
fn a_command_is_recorded_under_its_visit_and_an_older_record_under_none() {
    let record_of = |errands| {
        let journal = Journal::in_memory().unwrap();
        let trade = super::super::Trade::load(&journal, &Default::default(), Duration::ZERO, &[]).unwrap();
        let nothing = Outstanding::load(&journal, trade).unwrap();
        Outstanding { errands, ..nothing }.take_records().remove(0)
    };
    let mut record = record_of(given());
    assert_eq!(record.visit, Some(VisitId("visit".to_owned())));
    record.body["command"].as_object_mut().unwrap().remove("visit").unwrap();
    assert_eq!(record_of(Errands(vec![serde_json::from_value(record.body).unwrap()])).visit, None);
}
