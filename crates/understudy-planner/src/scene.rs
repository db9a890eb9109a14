//! All that the planner keeps of one visit, and how each step changes it.

use std::collections::BTreeSet;

use understudy_script::{Act, By, Mode, SubjectRule};

use super::history::{Attach, History, Observed};
use super::{Knowledge, Plan, Subject};
use crate::{Domain, Speaks, ThingId};

/// A step by someone other than the kiosk.
#[derive(Clone, Debug, PartialEq)]
pub struct Move<C, T> {
    pub act: Act,
    pub content: C,
    /// What an action was done to, where that was seen.
    pub subject: Option<Subject<T>>,
    /// The recorded step that it replays, when a planner plays this role too.
    pub source: Option<crate::memory::Recording>,
}

impl<C: Default, T> Move<C, T> {
    pub fn plain(act: Act) -> Self {
        Self::with(act, C::default())
    }

    pub fn with(act: Act, content: C) -> Self {
        Self { act, content, subject: None, source: None }
    }
}

/// What a step asks of the world outside.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome<R> {
    Request(R),
    Alert { act: Act, text: String },
}

/// The action that the robot is doing.
#[derive(Clone, Debug)]
pub struct Underway<T> {
    pub act: Act,
    pub subject: Subject<T>,
    pub(super) event: Option<usize>,
    pub(super) step: usize,
}

#[derive(Clone)]
pub struct Scene<D: Domain> {
    pub history: History<D::Thing>,
    pub domain: D,
    pub flags: BTreeSet<String>,
    pub resources: BTreeSet<String>,
    pub underway: Option<Underway<D::Thing>>,
    /// The robot has been stopped. Whoever owns the hold keeps this up to date.
    pub held: bool,
    pub(super) failures: Vec<(Act, Option<ThingId>)>,
    pub affinity: i32,
    pub misses: u32,
    /// How many expectations have expired since anything last happened.
    pub pressure: u32,
    /// One has just expired, and the kiosk has not acted on it yet.
    pub waited: bool,
    /// Where in the history the kiosk's present run of steps began.
    pub(super) run_start: usize,
    pub ended: bool,
    /// Fixes the kiosk's name and other facts for the visit.
    pub character: u64,
}

impl<D: Speaks> Scene<D> {
    pub fn new(domain: D, character: u64) -> Self {
        let (history, flags, resources, underway, held, failures) = Default::default();
        let (affinity, misses, pressure, waited, run_start, ended) = Default::default();
        Self {
            history,
            domain,
            flags,
            resources,
            underway,
            held,
            failures,
            affinity,
            misses,
            pressure,
            waited,
            run_start,
            ended,
            character,
        }
    }

    /// Chance that changes only when a step is taken, so that looking ahead shows what will happen.
    pub(super) fn dice(&self) -> fastrand::Rng {
        fastrand::Rng::with_seed(self.character ^ fastrand::Rng::with_seed(self.history.steps.len() as u64).u64(..))
    }

    pub(super) fn busy_event(&self) -> Option<usize> {
        self.underway.as_ref().and_then(|underway| underway.event)
    }

    /// Takes in a step by the guest or a device. It has happened, so no critic is asked.
    pub fn observe(&mut self, knowledge: &Knowledge, step: Move<D::Content, D::Thing>) -> Vec<Outcome<D::Request>> {
        let kind = knowledge.scenario.kind(step.act);
        self.ended &= kind.mode != Mode::Speech;
        self.misses += u32::from(kind.rule.by == Some(By::Miss));
        self.domain.hear(kind, &step.content);
        let attach = self.recognize(knowledge, step.act);
        if let Some((before, about)) = self.history.before(&attach) {
            self.domain.answer(knowledge.scenario.rule(before), about, &kind.rule);
        }
        let subject = step.subject.unwrap_or_else(|| match kind.rule.subject {
            Some(SubjectRule::Topic) => self.adapt(knowledge, step.act, &attach),
            _ => self.caused_subject(knowledge, step.act),
        });
        let observed = Observed { act: step.act, subject: subject.clone(), source: step.source };
        let event = self.record(knowledge, observed, attach);
        self.begin_run();
        self.apply(knowledge, step.act, &subject, event)
    }

    /// Takes one of the kiosk's own steps. A robot's action has no effect until [`Self::finish`].
    pub fn perform(&mut self, knowledge: &Knowledge, plan: &Plan<D::Thing>) -> Vec<Outcome<D::Request>> {
        self.waited = false;
        let observed = Observed { act: plan.act, subject: plan.subject.clone(), source: plan.source };
        let event = self.record(knowledge, observed, plan.attach.clone());
        let rule = knowledge.scenario.rule(plan.act);
        if rule.is_command() {
            self.domain.begin(knowledge.scenario.kind(plan.act), &plan.subject);
            let step = self.history.steps.len() - 1;
            self.underway = Some(Underway { act: plan.act, subject: plan.subject.clone(), event, step });
            return Vec::new();
        }
        let outcomes = self.apply(knowledge, plan.act, &plan.subject, event);
        let slots = plan.source.iter().flat_map(|recording| recording.step(&knowledge.scenario).text.gaps());
        slots.for_each(|(slot, _)| self.domain.told(slot));
        outcomes
    }

    /// Takes in the robot's result. A failure takes the action's place in its event, and leaves its cause open.
    pub fn finish(&mut self, knowledge: &Knowledge, succeeded: bool) -> Vec<Outcome<D::Request>> {
        let Some(Underway { act, subject, event, step }) = self.underway.take() else { return Vec::new() };
        let failure = knowledge.scenario.failure_of(act).filter(|_| !succeeded);
        // The result is the newest thing that has happened, whatever was said in the meantime.
        let result = Observed { act: failure.unwrap_or(act), ..self.history.steps.remove(step) };
        self.history.events.iter_mut().filter(|it| it.touched > step).for_each(|it| it.touched -= 1);
        if let Some(event) = event.map(|index| &mut self.history.events[index]) {
            event.touched = self.history.steps.len();
            event.sequence.acts.pop();
            event.sequence.acts.push(result.act);
        }
        self.history.steps.push(result);
        self.begin_run();
        if succeeded {
            return self.apply(knowledge, act, &subject, event);
        }
        self.failures.extend(subject.each_id().map(|thing| (act, thing)));
        Vec::new()
    }

    /// The action under way is no longer wanted. It has no effect and is no failure, so its cause stays open.
    pub fn call_off(&mut self) {
        if let Some(event) = self.underway.take().and_then(|it| it.event).map(|index| &mut self.history.events[index]) {
            event.abandoned = true;
            event.sequence.acts.truncate((event.sequence.acts.len() - 1).max(1));
        }
        self.begin_run();
    }

    /// No yes or no can answer what was asked in the first `steps` steps any longer.
    pub fn withdraw_questions(&mut self, knowledge: &Knowledge, steps: usize) {
        let (busy, scenario) = (self.busy_event(), &knowledge.scenario);
        for (index, event) in self.history.events.iter_mut().enumerate().filter(|(_, event)| event.touched < steps) {
            let mut answers = scenario.all_acts().filter(|&act| scenario.rule(act).is_answer());
            let asks = event.precedent(knowledge).is_some_and(|next| answers.any(|act| next.share(act) > 0.0));
            event.abandoned |= asks && Some(index) != busy;
        }
    }

    /// The action under way is not to be tried again, whatever its `tries`.
    pub fn forbid_retry(&mut self, knowledge: &Knowledge) {
        let Some(Underway { act, subject, .. }) = &self.underway else { return };
        for _ in 1..knowledge.scenario.rule(*act).tries.map_or(1, usize::from) {
            self.failures.extend(subject.each_id().map(|thing| (*act, thing)));
        }
    }

    /// An expectation has run out.
    pub fn expire(&mut self, knowledge: &Knowledge) {
        self.run_start = self.history.steps.len();
        self.pressure += 1;
        self.waited = true;
        self.domain.expire(self.history.steps.last().map(|step| (knowledge.scenario.rule(step.act), &step.subject)));
    }

    /// Something has happened, so the kiosk may again take steps that it has just taken.
    pub fn begin_run(&mut self) {
        self.run_start = self.history.steps.len();
        (self.pressure, self.waited) = (0, false);
    }

    fn record(&mut self, knowledge: &Knowledge, step: Observed<D::Thing>, attach: Attach) -> Option<usize> {
        let (luck, busy) = (self.dice().u64(..), self.busy_event());
        self.history.record(knowledge, step, attach, luck, busy)
    }
}
