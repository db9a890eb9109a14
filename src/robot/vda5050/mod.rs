//! A VDA 5050 vehicle as a robot's body: a command is an order, a hold is a pause, a cancel is `cancelOrder`.

mod factsheet;
mod handover;
mod order;
mod outbox;
mod state;
mod strangers;
#[cfg(test)]
mod tests;

use std::time::Duration;

use factsheet::Factsheet;
use handover::Handover;
use order::OrderWriter;
use outbox::{CANCEL, Outbox};
use serde::Deserialize;
use serde_json::{Value, json};
use state::{Connection, State};
use strangers::{EVERY_CONNECTION, Strangers};
use understudy_wire::CommandState::{Blocked, Failed};
use understudy_wire::SentCommand;

use super::RobotProfile;
use super::body::{Body, Brake, Moment, Progress, Readiness, Task};
use super::profile::Version;

const PAUSE: &str = "startPause";
const RESUME: &str = "stopPause";
const ASK_STATE: &str = "stateRequest";
const ASK_FACTSHEET: &str = "factsheetRequest";
const CLEAR: &str = "clearInstantActions";
/// A `state` may be lost, and a vehicle need send only one in 30 s. So after this long it is asked for one.
const STALE: Duration = Duration::from_secs(30);
/// After this long with no answer, a person is needed.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long the first order waits for a factsheet, and a vehicle has to answer before a namesake is taken for it.
const SHORT_WAIT: Duration = Duration::from_secs(3);
/// A 3.0 vehicle lists every instant action until it is told to clear them.
const MOST_INSTANT_ACTIONS: usize = 32;

pub struct Adapter {
    profile: RobotProfile,
    outbox: Outbox,
    heard: Heard,
    factsheet: Option<Factsheet>,
    strangers: Strangers,
    brake: Brake,
    is_brake_confirmed: bool,
    /// Why the task that was just begun has no order.
    refusal: Option<String>,
}

/// What is known of the vehicle since it, or the broker, last came or went.
#[derive(Default)]
struct Heard {
    /// `None` when it may be out of date.
    state: Option<State>,
    /// When `state` last came or was dropped.
    since: Duration,
    /// When the first `state` came.
    met: Option<Duration>,
    /// Why there is no state, if the vehicle has shown why.
    trouble: Option<String>,
}

impl Adapter {
    /// The adapter for a profile that has a `[vda5050]` table.
    pub fn of(profile: &RobotProfile) -> Option<Self> {
        let (profile, outbox) = (profile.clone(), Outbox::new(profile.vda5050.clone()?));
        let (heard, factsheet, strangers, brake, is_brake_confirmed, refusal) = Default::default();
        Some(Self { profile, outbox, heard, factsheet, strangers, brake, is_brake_confirmed, refusal })
    }

    pub fn topic(&self, name: &str) -> String {
        self.outbox.vehicle.topic(name)
    }

    /// Why there is no state, once that needs a person.
    fn absence(&self, now: Moment) -> Option<String> {
        let has_waited = |span| now.elapsed >= self.heard.since + span;
        let silence = || {
            let others = self.strangers.listed().map(|others| format!("; online are {others}")).unwrap_or_default();
            format!("the vehicle does not answer on {}{others}", self.topic("state"))
        };
        let namesake = self.strangers.namesake(&self.outbox.vehicle).filter(|_| has_waited(SHORT_WAIT));
        namesake.or_else(|| self.heard.trouble.clone()).or_else(|| has_waited(PATIENCE).then(silence))
    }

    fn is_factsheet_due(&self, now: Moment) -> bool {
        let is_early = self.heard.met.is_some_and(|met| now.elapsed < met + SHORT_WAIT);
        self.factsheet.is_none() && is_early && !self.outbox.is_answered(ASK_FACTSHEET)
    }

    fn ask_what_is_missing(&mut self, now: Moment) {
        if self.heard.state.is_some() && now.elapsed >= self.heard.since + STALE {
            (self.heard.state, self.heard.since) = (None, now.elapsed);
        }
        match &self.heard.state {
            None => self.outbox.request(ASK_STATE, None, now),
            Some(_) if self.is_factsheet_due(now) => self.outbox.request(ASK_FACTSHEET, None, now),
            Some(state) if state.instant_action_states.len() > MOST_INSTANT_ACTIONS => {
                self.outbox.request(CLEAR, None, now);
            }
            _ => self.outbox.settle(CLEAR),
        }
    }

    fn hear_state(&mut self, state: State, now: Moment) {
        self.follow_version(&state.version);
        self.outbox.hear(&state);
        self.outbox.settle(ASK_STATE);
        // It could not be asked for its factsheet while a person had it.
        let met = self.heard.met.or(state.operating_mode.obeys_us().then_some(now.elapsed));
        self.heard = Heard { state: Some(state), since: now.elapsed, met, trouble: None };
    }

    fn hear_connection(&mut self, connection: &Connection, now: Moment) {
        self.follow_version(&connection.version);
        self.forget(now);
        self.heard.trouble = (!connection.is_online()).then(|| "the vehicle is offline".to_owned());
    }

    /// 2.0 and 2.1 share their topics, and a vehicle of one may refuse even a stop in the other.
    fn follow_version(&mut self, header: &str) {
        let ours = &mut self.outbox.vehicle.version;
        if let Some(its) = Version::named(header).filter(|its| its != ours && its.level() == ours.level()) {
            tracing::warn!("the vehicle speaks VDA 5050 {}, and not {}; so will its adapter", its.name(), ours.name());
            *ours = its;
        }
    }
}

impl Body for Adapter {
    fn refusal(&mut self, command: &SentCommand) -> Option<String> {
        if !self.profile.actions.contains_key(&command.action) {
            return Some(format!("no action {:?}", command.action));
        }
        self.profile.destination(command).err()
    }

    fn brake(&mut self, brake: Brake, now: Moment) -> bool {
        if std::mem::replace(&mut self.brake, brake) != brake {
            self.is_brake_confirmed = false;
            [PAUSE, RESUME].into_iter().for_each(|action| self.outbox.settle(action));
        }
        self.ask_what_is_missing(now);
        let action = match brake {
            // A pause that someone made at the vehicle is theirs to end.
            Brake::Off => return true,
            Brake::On => PAUSE,
            Brake::Releasing => RESUME,
        };
        // `paused` alone proves nothing, since the opposite action may be on its way still. Any answer shows that
        // it is not, and a vehicle that is paused already may answer with a refusal.
        self.is_brake_confirmed |= self.outbox.is_answered(action);
        let is_as_wanted =
            |state: &State| if brake == Brake::On { state.paused && !state.driving } else { !state.paused };
        let is_obeyed = self.is_brake_confirmed && self.heard.state.as_ref().is_some_and(is_as_wanted);
        if is_obeyed {
            self.outbox.settle(action);
        } else {
            self.outbox.request(action, None, now);
        }
        is_obeyed
    }

    fn readiness(&self, now: Moment) -> Readiness {
        let Some(state) = &self.heard.state else {
            return self.absence(now).map_or(Readiness::Soon, Readiness::Unable);
        };
        match state.obstacle() {
            Some(reason) => Readiness::Unable(reason),
            None if state.paused && self.brake == Brake::Off => Readiness::Unable("the vehicle is paused".to_owned()),
            None if state.safety_state.field_violation || self.is_factsheet_due(now) => Readiness::Soon,
            None if state.is_idle() && self.outbox.may_send_order(now) => Readiness::Ready,
            None => Readiness::Soon,
        }
    }

    fn begin(&mut self, task: &mut Task, now: Moment) {
        let Some(state) = &self.heard.state else { return };
        let unknown = Factsheet::default();
        let factsheet = self.factsheet.as_ref().unwrap_or(&unknown);
        let writer = OrderWriter { profile: &self.profile, vehicle: &self.outbox.vehicle, factsheet };
        match writer.order(&task.command, state) {
            Ok(order) => {
                let waits = self.profile.actions.get(&task.command.action).and_then(|action| action.waits.clone());
                task.notes = json!(Handover::new(order.clone(), waits, state));
                self.outbox.settle(CANCEL);
                self.outbox.send_order(order, now);
            }
            Err(reason) => self.refusal = Some(reason),
        }
    }

    fn follow(&mut self, task: &mut Task, now: Moment) -> Progress {
        let Ok(mut handover) = Handover::deserialize(&task.notes) else {
            return Progress::because(Failed, self.refusal.take().unwrap_or_else(|| "no order was sent".to_owned()));
        };
        let Some(state) = &self.heard.state else {
            if task.giving_up.is_some() {
                self.outbox.request(CANCEL, Some(&task.command.id.0), now);
            }
            return self
                .absence(now)
                .map_or_else(|| task.progress.clone(), |reason| Progress::because(Blocked, reason));
        };
        let progress = handover.follow(task, state, self.brake != Brake::Off, &mut self.outbox, now);
        task.notes = json!(handover);
        progress
    }

    /// A broker's access rules may refuse the last.
    fn topics(&self) -> Vec<String> {
        vec![self.topic("connection"), self.topic("factsheet"), self.topic("state"), EVERY_CONNECTION.to_owned()]
    }

    fn hear(&mut self, topic: &str, payload: &[u8], now: Moment) {
        let name = topic.strip_prefix(&self.topic(""));
        let heard = match name {
            Some("state") => serde_json::from_slice(payload).map(|state| self.hear_state(state, now)),
            Some("factsheet") => serde_json::from_slice(payload).map(|factsheet: Factsheet| {
                self.outbox.order_interval = factsheet.order_interval();
                self.factsheet = Some(factsheet);
            }),
            Some(_) => serde_json::from_slice(payload).map(|connection| self.hear_connection(&connection, now)),
            None => serde_json::from_slice(payload).map(|connection| self.strangers.hear(topic, connection)),
        };
        if let Err(error) = heard {
            let version = self.outbox.vehicle.version.name();
            let trouble = format!("a message on {topic} is not VDA 5050 {version}: {error}");
            if name != Some("state") || self.heard.trouble.replace(trouble.clone()).is_none() {
                tracing::warn!("{}", trouble.escape_debug());
            }
        }
    }

    fn forget(&mut self, now: Moment) {
        self.heard = Heard { since: now.elapsed, ..Heard::default() };
        self.outbox.mode = None;
        self.outbox.settle(ASK_FACTSHEET);
    }

    fn take_messages(&mut self) -> Vec<(String, Value)> {
        std::mem::take(&mut self.outbox.messages)
    }
}
