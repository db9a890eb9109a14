//! Roles, steps, events, rules and performances: parsed and checked.

mod declarations;
mod editable;
mod performance;
mod rule;
mod settings;
mod template;
mod vocabulary;

use std::collections::BTreeMap;

pub use editable::{Cue, Script, slug};
pub use performance::{Performance, Step};
pub use rule::{By, Condition, Fact, Report, Rule, SubjectRule, TalkEffect, Test};
pub use settings::{Agent, Critic, CriticSetting, Direction, Goal, Orders, Planning, PlayedBy};
pub use template::Template;
use understudy_problem::{Problems, Source, UnknownName};
pub use vocabulary::{OWN_FACT, Vocabulary};

/// The version of `scenario.toml` and of performance files.
const FORMAT: u32 = 1;

/// One kind of step by one role: an utterance set or an action. It is a place in [`Scenario::kinds`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Act(pub usize);

/// One kind of event: its place in [`Scenario::events`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    Speech,
    Action,
    /// An action that did not come off.
    Failure,
}

#[derive(Clone, Debug)]
pub struct StepKind {
    pub role: String,
    pub played_by: PlayedBy,
    pub name: String,
    pub mode: Mode,
    pub rule: Rule,
}

impl StepKind {
    pub fn public_name(&self) -> &str {
        self.rule.known_as.as_ref().unwrap_or(&self.name)
    }
}

impl std::fmt::Display for StepKind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let verb = match self.mode {
            Mode::Speech => "says",
            Mode::Action => "does",
            Mode::Failure => "fails to",
        };
        write!(out, "{} {verb} {}", self.role, self.name)
    }
}

#[derive(Clone, Debug)]
pub struct EventKind {
    pub name: String,
    /// The higher-level event that holds it; `None` for an aside.
    pub phase: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Scenario {
    pub title: String,
    /// Where the kiosk stands, unless its owner says otherwise.
    pub place: String,
    pub invitation: String,
    /// What a guest says in a demonstration, in order.
    pub demo: Vec<String>,
    /// The scenario's own wordings of what the kiosk says about itself.
    pub announcements: BTreeMap<String, String>,
    pub vocabulary: Vocabulary,
    pub orders: Orders,
    pub facts: BTreeMap<String, Vec<String>>,
    pub direction: Direction,
    pub planning: Planning,
    pub roles: BTreeMap<String, PlayedBy>,
    pub events: Vec<EventKind>,
    pub kinds: Vec<StepKind>,
    pub performances: Vec<Performance>,
    acts: BTreeMap<(String, String, Mode), Act>,
    /// How many of the kinds `scenario.toml` has. Performances brought the rest.
    declared: usize,
}

impl Scenario {
    /// Reads `scenario.toml` and the performances.
    pub fn parse(settings: &Source, performances: &[Source], vocabulary: Vocabulary) -> Result<Self, Problems> {
        let mut scenario = declarations::parse(settings, vocabulary)?;
        scenario.declared = scenario.kinds.len();
        let mut problems = Problems::default();
        for source in performances {
            let performance = performance::parse(source, &mut scenario, &mut problems, false);
            scenario.performances.push(performance);
        }
        problems.or(scenario)
    }

    /// The one role that the kiosk or the guest plays.
    pub fn role_of(&self, played_by: PlayedBy) -> &str {
        self.roles.iter().find(|(_, it)| **it == played_by).map_or("", |(name, _)| name)
    }

    pub fn kind(&self, act: Act) -> &StepKind {
        &self.kinds[act.0]
    }

    pub fn rule(&self, act: Act) -> &Rule {
        &self.kind(act).rule
    }

    pub fn phase(&self, label: Label) -> Option<&str> {
        self.events[label.0].phase.as_deref()
    }

    pub fn all_acts(&self) -> impl Iterator<Item = Act> + use<> {
        (0..self.kinds.len()).map(Act)
    }

    pub fn act(&self, role: &str, name: &str, mode: Mode) -> Option<Act> {
        self.acts.get(&(role.to_owned(), name.to_owned(), mode)).copied()
    }

    pub fn find(&self, wanted: impl Fn(&StepKind) -> bool) -> Option<Act> {
        self.kinds.iter().position(wanted).map(Act)
    }

    /// The step that is written like this: "waiter says read-back".
    pub fn step_named(&self, name: &str) -> Result<Act, UnknownName> {
        self.find(|kind| kind.to_string() == name).ok_or_else(|| UnknownName::among("step", name, []))
    }

    /// Whether a word means something else among a step's tags, and so cannot name an utterance set.
    pub fn is_reserved(&self, name: &str) -> bool {
        performance::MARKS.contains(&name) || self.direction.attitudes.iter().any(|attitude| attitude == name)
    }

    pub fn is_declared(&self, act: Act) -> bool {
        act.0 < self.declared
    }

    pub fn has_robot(&self) -> bool {
        self.find(|kind| kind.rule.by == Some(By::Robot)).is_some()
    }

    pub fn is_by(&self, act: Act, played_by: PlayedBy) -> bool {
        self.kind(act).played_by == played_by
    }

    /// The failure of a robot's action.
    pub fn failure_of(&self, action: Act) -> Option<Act> {
        self.act(&self.kind(action).role, &self.kind(action).name, Mode::Failure)
    }

    fn declare(&mut self, kind: StepKind) -> Act {
        let act = Act(self.kinds.len());
        self.acts.insert((kind.role.clone(), kind.name.clone(), kind.mode), act);
        self.kinds.push(kind);
        act
    }
}
