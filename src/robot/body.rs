//! The part of a robot that moves: a simulation, or a vehicle at the other end of VDA 5050.
//!
//! A body has no I/O or clock. It is told again and again what is wanted, and answers with how things stand.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use understudy_wire::{CommandId, CommandState, SentCommand};

/// A moment on both clocks: work is timed on the steady one, and expiry is read from the calendar.
#[derive(Clone, Copy)]
pub struct Moment {
    pub elapsed: Duration,
    pub time: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub state: CommandState,
    pub reason: Option<String>,
}

impl Progress {
    pub fn plain(state: CommandState) -> Self {
        Self { state, reason: None }
    }

    pub fn because(state: CommandState, reason: impl Into<String>) -> Self {
        Self { state, reason: Some(reason.into()) }
    }

    pub fn is_final(&self) -> bool {
        !matches!(self.state, CommandState::Accepted | CommandState::Running | CommandState::Blocked)
    }
}

/// A command that has not ended.
#[derive(Serialize, Deserialize)]
pub struct Task {
    pub command: SentCommand,
    pub progress: Progress,
    /// It is to be given up, and this is the result once the body has stopped.
    pub giving_up: Option<Progress>,
    /// What the body must still know after a restart. It is stored before the body's messages are sent.
    pub notes: Value,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Brake {
    #[default]
    Off,
    On,
    /// Released, until the body confirms it.
    Releasing,
}

pub enum Readiness {
    Ready,
    /// It will be ready by itself.
    Soon,
    /// It needs a person, for this reason.
    Unable(String),
}

pub trait Body: Send {
    /// Why it could never do this.
    fn refusal(&mut self, command: &SentCommand) -> Option<String>;

    /// Sets the brake, and says whether that is obeyed yet. It is the first call at each moment.
    fn brake(&mut self, brake: Brake, now: Moment) -> bool;

    fn readiness(&self, _now: Moment) -> Readiness {
        Readiness::Ready
    }

    /// Called once for a task, ever.
    fn begin(&mut self, task: &mut Task, now: Moment);

    /// Carries on with a task, which may have begun before a restart.
    fn follow(&mut self, task: &mut Task, now: Moment) -> Progress;

    /// When something will change by itself, on the steady clock.
    fn deadline(&self) -> Option<Duration> {
        None
    }

    /// A person says that the robot need wait no longer, for this task or for any.
    fn proceed(&mut self, _task: Option<&CommandId>) {}

    /// The topics of another protocol that it listens to.
    fn topics(&self) -> Vec<String> {
        Vec::new()
    }

    fn hear(&mut self, _topic: &str, _payload: &[u8], _now: Moment) {}

    /// The broker has come or gone, so what it has heard may be out of date.
    fn forget(&mut self, _now: Moment) {}

    /// The messages, with their topics, that it has for another protocol.
    fn take_messages(&mut self) -> Vec<(String, Value)> {
        Vec::new()
    }
}
