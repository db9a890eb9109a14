//! A robot's actions and places, and how a scenario's are mapped onto them. See `docs/robots.md`.

mod check;
mod layout;
#[cfg(test)]
mod tests;
mod vehicle;

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use toml::Spanned;
use understudy_problem::{Problems, Source};
use understudy_script::{By, Mode, Scenario, StepKind};
use understudy_wire::{Args, Command, SentCommand};
pub use vehicle::{Vehicle, Version};

use crate::device_file::DeviceFile;

const FILE: DeviceFile = DeviceFile { called: "robot profile", folder: "robots", manual: "docs/robots.md" };

const START_WITHIN: u32 = 120;
const TIMEOUT: u32 = 600;
const RESERVE_FOR: u32 = 60;
/// What a simulated action takes when nothing gives its `seconds`.
const SIMULATED: u32 = 3;

/// How long each action that a simulated robot knows takes. Zero means at once.
pub type Durations = BTreeMap<String, Duration>;

/// The default declares nothing, and passes a scenario's own names on.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RobotProfile {
    #[serde(skip)]
    source: Option<Source>,
    #[serde(rename = "format")]
    _format: IgnoredAny,
    start_within: Option<NonZeroU32>,
    timeout: Option<NonZeroU32>,
    reserve_for: Option<NonZeroU32>,
    /// How many dishes of several tables fit on it together.
    tray: Option<u32>,
    pub(super) actions: BTreeMap<String, Action>,
    pub(super) places: BTreeMap<String, Waypoint>,
    #[serde(default)]
    map: Map,
    pub(super) vda5050: Option<Vehicle>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Action {
    /// Where it is done, if not at the kiosk's place.
    pub at: Option<Spanned<String>>,
    /// It loads the robot, and this action unloads it.
    pub then: Option<Spanned<String>>,
    /// The robot waits for a person there, and gives this as its reason.
    pub waits: Option<String>,
    #[serde(default)]
    pub args: Args,
    /// The VDA 5050 action; without one the vehicle only drives there.
    pub action_type: Option<String>,
    timeout: Option<NonZeroU32>,
    seconds: Option<u32>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Waypoint {
    /// Metres on the vehicle's map.
    pub position: Option<Spanned<[f64; 2]>>,
    /// Radians.
    pub theta: Option<Spanned<f64>>,
}

/// From a scenario's and a kiosk's names to the robot's.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Map {
    actions: BTreeMap<String, Spanned<String>>,
    places: BTreeMap<String, Spanned<String>>,
}

impl RobotProfile {
    /// Reads a bundled profile or a file.
    pub fn load(name: &str) -> anyhow::Result<Self> {
        Ok(Self::parse(FILE.find(name)?.0)?)
    }

    /// With no name, the robot takes a scenario's names as they are.
    pub fn load_if_named(name: Option<&str>) -> anyhow::Result<Self> {
        name.map_or_else(|| Ok(Self::default()), Self::load)
    }

    pub(super) fn parse(source: Source) -> Result<Self, Problems> {
        let profile: Self = FILE.parse(&source)?;
        profile.mistakes_in(&source).or(Self { source: Some(source), ..profile })
    }

    /// The command in the robot's own words.
    pub fn translate(&self, command: &Command) -> Command {
        let mut translated = command.clone();
        own_name(&self.map.actions, &command.action).clone_into(&mut translated.action);
        let rename = |place: Option<&mut Value>| {
            if let Some(Value::String(place)) = place {
                *place = own_name(&self.map.places, place).to_owned();
            }
        };
        rename(translated.args.get_mut("place"));
        let loads = translated.args.get_mut("loads").and_then(Value::as_array_mut);
        loads.into_iter().flatten().for_each(|load| rename(load.get_mut("place")));
        if let Some(action) = self.actions.get(&translated.action) {
            translated.args.extend(action.args.clone());
            translated.args.extend(action.at.iter().map(|at| ("at".to_owned(), at.get_ref().as_str().into())));
        }
        translated
    }

    /// How long a command may wait for its turn.
    pub fn start_within(&self) -> Duration {
        seconds(self.start_within, START_WITHIN)
    }

    /// How long a scenario's action may run.
    pub fn timeout(&self, scenario_action: &str) -> Duration {
        self.own_timeout(own_name(&self.map.actions, scenario_action))
    }

    pub(super) fn own_timeout(&self, action: &str) -> Duration {
        seconds(self.actions.get(action).and_then(|action| action.timeout).or(self.timeout), TIMEOUT)
    }

    /// How long a loaded robot waits to be told to unload.
    pub(super) fn reserve_for(&self) -> Duration {
        seconds(self.reserve_for, RESERVE_FOR)
    }

    /// The action that must follow one that loads the robot.
    pub(super) fn unloading(&self, action: &str) -> Option<&String> {
        self.actions.get(action)?.then.as_ref().map(Spanned::get_ref)
    }

    /// Where a command, in the robot's own words, sends it.
    pub(super) fn destination(&self, command: &SentCommand) -> Result<&str, String> {
        let declared = |name: &str| {
            self.places.get_key_value(name).map(|(name, _)| name.as_str()).ok_or_else(|| format!("no place {name:?}"))
        };
        let place = declared(command.args.get("place").and_then(Value::as_str).unwrap_or_default())?;
        self.actions
            .get(&command.action)
            .and_then(|action| action.at.as_ref())
            .map_or(Ok(place), |at| declared(at.get_ref()))
    }

    pub fn waits_for_people(&self) -> bool {
        self.actions.values().any(|action| action.waits.is_some())
    }

    /// The actions of a simulated robot: the declared ones, or with no profile the scenario's.
    pub fn durations(&self, scenario: &Scenario) -> Durations {
        let timed = |name: &str, seconds: Option<u32>| {
            (name.to_owned(), Duration::from_secs(seconds.unwrap_or(SIMULATED).into()))
        };
        match self.source {
            Some(_) => self.actions.iter().map(|(name, action)| timed(name, action.seconds)).collect(),
            None => robot_actions(scenario).map(|kind| timed(kind.public_name(), kind.rule.seconds)).collect(),
        }
    }
}

/// A name that is the same on both sides needs no entry.
fn own_name<'a>(map: &'a BTreeMap<String, Spanned<String>>, name: &'a str) -> &'a str {
    map.get(name).map_or(name, |own| own.get_ref())
}

fn seconds(given: Option<NonZeroU32>, usual: u32) -> Duration {
    Duration::from_secs(given.map_or(usual, NonZeroU32::get).into())
}

fn robot_actions(scenario: &Scenario) -> impl Iterator<Item = &StepKind> {
    scenario.kinds.iter().filter(|kind| kind.mode == Mode::Action && kind.rule.by == Some(By::Robot))
}
