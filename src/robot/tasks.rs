//! What the simulated robot does with its commands: one at a time, each once, none while held or after its expiry.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use jiff::Timestamp;

use crate::mqtt::Recent;
use crate::mqtt::wire::{Command, CommandResult};
use crate::visit::{CommandId, CommandState};

/// How long each action that the robot knows takes.
pub type Durations = BTreeMap<String, Duration>;

/// A moment on both clocks: work is timed on the steady one, and expiry is read from the calendar.
#[derive(Clone, Copy)]
pub struct Moment {
    pub elapsed: Duration,
    pub time: Timestamp,
}

enum Work {
    Idle,
    Running { id: CommandId, until: Duration },
    Paused { id: CommandId, left: Duration },
}

pub struct Tasks {
    durations: Durations,
    queue: VecDeque<(Command, Duration)>,
    work: Work,
    pub held: bool,
    latest: Recent<CommandResult>,
    reports: Vec<CommandResult>,
}

impl Tasks {
    pub fn new(durations: Durations) -> Self {
        let (queue, latest) = (VecDeque::new(), Recent::default());
        Self { durations, queue, work: Work::Idle, held: false, latest, reports: Vec::new() }
    }

    pub fn receive(&mut self, command: Command) {
        if let Some(result) = self.latest.get(&command.id.0) {
            self.reports.push(result.clone());
        } else if let Some(&duration) = self.durations.get(&command.action) {
            self.report(&command.id, CommandState::Accepted, None);
            self.queue.push_back((command, duration));
        } else {
            self.report(&command.id, CommandState::Failed, Some(&format!("no action {:?}", command.action)));
        }
    }

    /// Moves the work on, and gives the results that are to be sent.
    pub fn advance(&mut self, now: Moment) -> Vec<CommandResult> {
        self.work = match std::mem::replace(&mut self.work, Work::Idle) {
            Work::Running { id, until } if until <= now.elapsed => {
                self.report(&id, CommandState::Finished, None);
                Work::Idle
            }
            Work::Running { id, until } if self.held => {
                self.report(&id, CommandState::Blocked, Some("held"));
                Work::Paused { id, left: until - now.elapsed }
            }
            Work::Paused { id, left } if !self.held => self.run(id, now.elapsed + left),
            unchanged => unchanged,
        };
        while matches!(self.work, Work::Idle)
            && !self.held
            && let Some((command, duration)) = self.queue.pop_front()
        {
            if command.expires_at < now.time {
                self.report(&command.id, CommandState::Expired, Some("too late to start"));
            } else {
                self.work = self.run(command.id, now.elapsed + duration);
            }
        }
        std::mem::take(&mut self.reports)
    }

    pub fn deadline(&self) -> Option<Duration> {
        if let Work::Running { until, .. } = self.work { Some(until) } else { None }
    }

    fn run(&mut self, id: CommandId, until: Duration) -> Work {
        self.report(&id, CommandState::Running, None);
        Work::Running { id, until }
    }

    fn report(&mut self, id: &CommandId, state: CommandState, reason: Option<&str>) {
        let result = CommandResult { id: id.clone(), state, reason: reason.map(str::to_owned) };
        self.latest.insert(&id.0, result.clone());
        self.reports.push(result);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn robot() -> Tasks {
        Tasks::new(Durations::from([("carry".to_owned(), Duration::from_secs(5))]))
    }

    fn command(id: &str, action: &str) -> Command {
        let json =
            serde_json::json!({"id": id, "from": "kiosk", "action": action, "expires_at": "1970-01-01T00:01:00Z"});
        serde_json::from_value(json).unwrap()
    }

    fn at(tasks: &mut Tasks, second: u32) -> Vec<String> {
        let time = Timestamp::from_second(second.into()).unwrap();
        let results = tasks.advance(Moment { elapsed: Duration::from_secs(second.into()), time });
        results.iter().map(|result| format!("{} {:?}", result.id, result.state)).collect()
    }

    #[test]
    fn commands_take_time_and_run_in_turn() {
        let mut tasks = robot();
        tasks.receive(command("a", "carry"));
        tasks.receive(command("b", "carry"));
        tasks.receive(command("c", "fly"));
        assert_eq!(at(&mut tasks, 0), ["a Accepted", "b Accepted", "c Failed", "a Running"]);
        assert!(at(&mut tasks, 4).is_empty());
        assert_eq!(at(&mut tasks, 5), ["a Finished", "b Running"]);
    }

    #[test]
    fn a_repeated_id_gets_its_latest_result_and_no_second_run() {
        let mut tasks = robot();
        tasks.receive(command("a", "carry"));
        at(&mut tasks, 0);
        at(&mut tasks, 5);
        tasks.receive(command("a", "carry"));
        assert_eq!(at(&mut tasks, 6), ["a Finished"]);
        assert_eq!(tasks.deadline(), None);
    }

    #[test]
    fn a_hold_pauses_the_work_and_what_waits_behind_it_can_expire() {
        let mut tasks = robot();
        tasks.receive(command("a", "carry"));
        at(&mut tasks, 0);
        tasks.held = true;
        tasks.receive(command("b", "carry"));
        assert_eq!(at(&mut tasks, 2), ["b Accepted", "a Blocked"]);
        assert!(at(&mut tasks, 90).is_empty());
        tasks.held = false;
        assert_eq!(at(&mut tasks, 100), ["a Running"]);
        assert_eq!(tasks.deadline(), Some(Duration::from_secs(103)));
        assert_eq!(at(&mut tasks, 103), ["a Finished", "b Expired"]);
    }
}
