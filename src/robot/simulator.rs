//! A simulated body: it takes time over an action, and may then wait for a person.

use std::time::Duration;

use understudy_wire::CommandState::{Blocked, Cancelled, Failed, Finished, Running};
use understudy_wire::{CommandId, CommandResult, SentCommand};

use super::body::{Body, Brake, Moment, Progress, Task};
use super::{Durations, Robot, RobotProfile};
use crate::mqtt::{Broker, DeviceId};

/// A simulated robot with no profile and no store, for running beside a kiosk.
pub struct SimulatedRobot(Robot);

impl SimulatedRobot {
    pub fn connect(broker: &Broker, id: DeviceId, latest: impl Fn() -> Durations + Send + 'static) -> Self {
        let body = Simulator::new(RobotProfile::default(), latest()).learning(latest);
        Self(Robot::new(broker, id, RobotProfile::default(), Box::new(body)))
    }

    /// Works for ever, and tells `on_result` each result that it sends.
    pub async fn run(self, on_result: impl Fn(&CommandResult)) {
        // Only a store can fail, and it has none.
        _ = self.0.run(move |event| event.result().into_iter().for_each(&on_result)).await;
    }
}

struct Trip {
    id: CommandId,
    left: Duration,
    /// Why it waits when it gets there.
    waits: Option<String>,
}

pub struct Simulator {
    profile: RobotProfile,
    durations: Durations,
    /// Asked when a command has an action that is not among them.
    latest: Box<dyn Fn() -> Durations + Send>,
    trip: Option<Trip>,
    is_braked: bool,
    clock: Duration,
}

impl Simulator {
    pub fn new(profile: RobotProfile, durations: Durations) -> Self {
        let latest = Box::new(Durations::new);
        Self { profile, durations, latest, trip: None, is_braked: false, clock: Duration::ZERO }
    }

    /// For a scenario that may gain actions while the robot runs.
    pub fn learning(self, latest: impl Fn() -> Durations + Send + 'static) -> Self {
        Self { latest: Box::new(latest), ..self }
    }
}

impl Body for Simulator {
    fn refusal(&mut self, command: &SentCommand) -> Option<String> {
        if !self.durations.contains_key(&command.action) {
            self.durations.extend((self.latest)());
        }
        if !self.durations.contains_key(&command.action) {
            return Some(format!("no action {:?}", command.action));
        }
        if self.profile.places.is_empty() { None } else { self.profile.destination(command).err() }
    }

    fn brake(&mut self, brake: Brake, now: Moment) -> bool {
        if let Some(trip) = self.trip.as_mut().filter(|_| !self.is_braked) {
            trip.left = trip.left.saturating_sub(now.elapsed.saturating_sub(self.clock));
        }
        (self.is_braked, self.clock) = (brake == Brake::On, now.elapsed);
        true
    }

    fn begin(&mut self, task: &mut Task, _: Moment) {
        let SentCommand { id, action, .. } = &task.command;
        let waits = self.profile.actions.get(action).and_then(|action| action.waits.clone());
        self.trip = Some(Trip { id: id.clone(), left: self.durations.get(action).copied().unwrap_or_default(), waits });
    }

    fn follow(&mut self, task: &mut Task, _: Moment) -> Progress {
        let progress = match &self.trip {
            None => Progress::because(Failed, "the robot restarted while this was under way"),
            Some(Trip { left: Duration::ZERO, waits: None, .. }) => Progress::plain(Finished),
            Some(_) if task.giving_up.is_some() => Progress::plain(Cancelled),
            Some(_) if self.is_braked => Progress::because(Blocked, "held"),
            Some(trip) => Progress { state: Running, reason: trip.waits.clone().filter(|_| trip.left.is_zero()) },
        };
        self.trip.take_if(|_| progress.is_final());
        progress
    }

    fn deadline(&self) -> Option<Duration> {
        self.trip.as_ref().filter(|trip| !self.is_braked && !trip.left.is_zero()).map(|trip| self.clock + trip.left)
    }

    fn proceed(&mut self, task: Option<&CommandId>) {
        if let Some(trip) =
            self.trip.as_mut().filter(|trip| trip.left.is_zero() && task.is_none_or(|id| *id == trip.id))
        {
            trip.waits = None;
        }
    }
}
