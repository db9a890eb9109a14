//! Commands, from when they are given until the robot or a person says how they ended.
//!
//! A command is only ever sent under its one id. The robot answers a repeated id with its latest result, so sending it
//! again is also how the kiosk asks for news that it may have missed.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use understudy_wire::{Command, CommandId, CommandResult, CommandState, ListedCommand, SentCommand};

use super::Duty;
use super::resend::{LONGEST_WAIT, Resend};
use crate::mqtt::DeviceId;

/// After this much silence, what the robot is doing is unknown.
const PATIENCE: Duration = Duration::from_secs(10);
/// A robot's `status` can be a heartbeat old, so a smaller difference says nothing about its clock.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_secs(15);
/// How long after its expiry a robot that has not answered is still told to give a command up.
const LAST_CALL: Duration = Duration::from_secs(3600);

/// What the robot's calendar said at a moment of the kiosk's steady clock.
#[derive(Clone, Copy)]
pub struct RobotClock {
    pub time: Timestamp,
    pub at: Duration,
}

impl RobotClock {
    fn time_at(self, moment: Duration) -> Timestamp {
        let seconds = moment.as_secs().cast_signed() - self.at.as_secs().cast_signed();
        Timestamp::from_second(self.time.as_second().saturating_add(seconds)).unwrap_or(self.time)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Errand {
    pub command: Command,
    text: String,
    /// The latest start, on the kiosk's steady clock and as it was last sent.
    pub expires: Duration,
    expires_at: Timestamp,
    timeout: Duration,
    state: Option<CommandState>,
    reason: Option<String>,
    cancelling: bool,
    /// A person has said how it ended, and the planner has been told.
    is_settled: bool,
    #[serde(skip)]
    runs_since: Option<Duration>,
    #[serde(skip)]
    resend: Resend,
    #[serde(skip)]
    is_unknown: bool,
    #[serde(skip)]
    pub is_closed: bool,
}

#[derive(Clone)]
pub struct Errands(pub(super) Vec<Errand>);

impl Errands {
    fn live(&self) -> impl Iterator<Item = &Errand> {
        self.0.iter().filter(|errand| !errand.is_settled && !errand.is_closed)
    }

    fn find(&mut self, id: &CommandId) -> Result<&mut Errand, String> {
        let errand = self.0.iter_mut().find(|it| it.command.id == *id && !it.is_settled && !it.is_closed);
        errand.ok_or_else(|| format!("command {id} is not open"))
    }

    /// As `state` lists them.
    pub fn listed(&self) -> Vec<ListedCommand> {
        let list = |errand: &Errand| {
            let Errand {
                command: Command { id, action, args, .. }, text, state, reason, is_unknown, cancelling, ..
            } = errand.clone();
            ListedCommand { id, action, args, text, state, reason, unknown: is_unknown, cancelling }
        };
        self.live().map(list).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.live().next().is_none()
    }

    pub fn is_unknown(&self) -> bool {
        self.live().any(|errand| errand.is_unknown)
    }

    pub fn progress(&self) -> Option<CommandState> {
        self.live().last().and_then(|errand| errand.state)
    }

    pub fn give(&mut self, command: Command, text: String, expires: Duration, timeout: Duration, clock: RobotClock) {
        let (state, reason, cancelling, is_settled, runs_since, resend, is_unknown, is_closed) = Default::default();
        let expires_at = clock.time_at(expires);
        self.0.push(Errand {
            command,
            text,
            expires,
            expires_at,
            timeout,
            state,
            reason,
            cancelling,
            is_settled,
            runs_since,
            resend,
            is_unknown,
            is_closed,
        });
    }

    /// Takes in a result, and gives whether it is news to the planner. A shared robot also reports on other kiosks'
    /// commands, and any report may come twice or late.
    pub fn report(&mut self, now: Duration, result: &CommandResult) -> bool {
        let Some(errand) = self.0.iter_mut().find(|it| it.command.id == result.id && !it.is_closed) else {
            return false;
        };
        errand.resend.answered(now, LONGEST_WAIT);
        errand.is_unknown = false;
        if result.state == CommandState::Accepted && errand.state.is_some() {
            return false;
        }
        if result.state != CommandState::Accepted {
            errand.runs_since.get_or_insert(now);
        }
        errand.reason = result.reason.as_ref().map(|reason| reason.chars().take(200).collect());
        errand.is_closed = result.state.is_final();
        errand.state.replace(result.state) != Some(result.state) && !errand.is_settled
    }

    pub fn retry(&mut self, id: &CommandId, expires: Duration, clock: RobotClock) -> Result<(), String> {
        let errand = self.find(id)?;
        (errand.expires, errand.expires_at) = (expires, clock.time_at(expires));
        (errand.cancelling, errand.is_unknown, errand.runs_since, errand.resend) = Default::default();
        Ok(())
    }

    /// Asks the robot to give a command up. If the robot is silent, or was asked before, the person's word stands
    /// without an answer, and this gives true.
    pub fn cancel(&mut self, id: &CommandId) -> Result<bool, String> {
        let errand = self.find(id)?;
        errand.is_settled = errand.is_unknown || errand.cancelling;
        (errand.cancelling, errand.resend) = (true, Resend::default());
        Ok(errand.is_settled)
    }

    /// A person has done it, so the robot must not do it too.
    pub fn mark_done(&mut self, id: &CommandId) -> Result<(), String> {
        let errand = self.find(id)?;
        (errand.is_settled, errand.cancelling, errand.resend) = (true, true, Resend::default());
        Ok(())
    }

    pub fn hurry(&mut self) {
        self.0.iter_mut().for_each(|errand| errand.resend.hurry());
    }

    /// `clock` is `None` until the robot has said what time it has.
    pub fn duties(&mut self, now: Duration, from: &DeviceId, clock: Option<RobotClock>, is_held: bool) -> Vec<Duty> {
        let mut duties = Vec::new();
        for errand in self.0.iter_mut().filter(|errand| !errand.is_closed) {
            let about = errand.command.id.to_string();
            errand.is_closed = errand.is_settled && errand.expires + LAST_CALL <= now;
            errand.runs_since = errand.runs_since.map(|since| if is_held { now } else { since });
            if errand.overruns_at().is_some_and(|at| at <= now) {
                (errand.cancelling, errand.resend) = (true, Resend::default());
                let text = format!("The robot took too long over this, and was told to give up: {}", errand.text);
                duties.push(Duty::Alert { kind: "robot-late", about: format!("{about} late"), text });
            }
            let expires_at = clock.map(|clock| clock.time_at(errand.expires));
            errand.expires_at = expires_at
                .filter(|it| it.duration_since(errand.expires_at).abs() > CLOCK_SLACK)
                .unwrap_or(errand.expires_at);
            if errand.resend.take(now) {
                let (Command { id, action, args, .. }, expires_at) = (errand.command.clone(), errand.expires_at);
                // An expiry that was read from our own calendar cannot be trusted to stop a late start.
                let is_safe = now < errand.expires || clock.is_some() || errand.state.is_some();
                let send =
                    Duty::SendCommand(SentCommand { id: id.clone(), from: from.clone(), action, args, expires_at });
                duties.extend(if errand.cancelling { Some(Duty::SendCancel(id)) } else { is_safe.then_some(send) });
            }
            if errand.unknown_at().is_some_and(|at| at <= now) {
                errand.is_unknown = true;
                let text = format!(
                    "The robot is silent about this: {}. Check on it, then retry, cancel or mark it done.",
                    errand.text
                );
                duties.push(Duty::Alert { kind: "robot-silent", about, text });
            }
        }
        duties
    }

    pub fn deadline(&self) -> Option<Duration> {
        let open = self.0.iter().filter(|errand| !errand.is_closed);
        open.flat_map(|it| [Some(it.resend.due), it.unknown_at(), it.overruns_at()]).flatten().min()
    }
}

impl Errand {
    fn unknown_at(&self) -> Option<Duration> {
        self.resend.asked.filter(|_| !self.is_unknown && !self.is_settled).map(|asked| asked + PATIENCE)
    }

    fn overruns_at(&self) -> Option<Duration> {
        self.runs_since.filter(|_| !self.cancelling && !self.is_unknown).map(|since| since + self.timeout)
    }
}

#[cfg(test)]
#[path = "errands_tests.rs"]
mod tests;
