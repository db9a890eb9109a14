//! Everything that stays the same from one visit to the next.

use std::ops::Deref;
use std::sync::Arc;

use understudy_english::{Announcements, Lexicon, Speaker};
use understudy_forms::{Dialogue, Fields, Form, Lessons, OwnAnswer, Turn};
use understudy_meaning::{Content, Names};
use understudy_menu::Menu;
use understudy_orders::Catalog;
use understudy_planner::memory::Recording;
use understudy_planner::{Knowledge, Precedents};
use understudy_script::{Act, By, Goal, Mode, Performance, PlayedBy, Scenario, Step};
use understudy_wire::Currency;

use crate::Parsed;
use crate::turn::{CALL_STAFF, STOP};

const ENOUGH_RECORDINGS: usize = 32;

/// It is the planner's [`Knowledge`], with what the domains and the language need beside it.
#[derive(Clone)]
pub struct Repertoire {
    knowledge: Arc<Knowledge>,
    /// With the stock as it is now.
    pub menu: Arc<Menu>,
    pub written_menu: Arc<Menu>,
    pub lexicon: Arc<Lexicon>,
    pub lessons: Arc<Lessons>,
    /// The sheet's, and then those that were performed.
    pub answers: Arc<[OwnAnswer]>,
    pub announcements: Announcements,
    /// Where the kiosk stands, such as "table 4".
    pub place: String,
    pub currency: Currency,
}

impl Deref for Repertoire {
    type Target = Knowledge;

    fn deref(&self) -> &Knowledge {
        &self.knowledge
    }
}

/// The performances as the forms domain learns from them. There are none in a scenario that does not use it.
fn dialogues(scenario: &Scenario, fields: &Fields) -> Vec<Dialogue> {
    let is_used = !fields.all().is_empty() || scenario.find(|kind| kind.rule.has(understudy_forms::CALL)).is_some();
    let turns = |performance: &Performance| {
        performance.steps.iter().filter_map(|step| Turn::of(step, scenario, fields)).collect()
    };
    scenario.performances.iter().filter(|_| is_used).map(turns).collect()
}

fn performed_content(lessons: &Lessons, form: &Form, turn: Option<Turn>) -> Content {
    match turn {
        Some(Turn::Guest { words, given, .. }) => Content {
            values: lessons.reader.values_at(&words, &given, form.situation(jiff::civil::Date::ZERO)),
            ..Content::default()
        },
        Some(Turn::Result(result)) => Content { result, ..Content::default() },
        _ => Content::default(),
    }
}

impl Repertoire {
    pub fn new(Parsed { scenario, menu, fields, mut answers }: Parsed, place: &str, currency: Currency) -> Self {
        let menu = Arc::new(menu);
        answers.extend(OwnAnswer::performed(&scenario));
        let dialogues = dialogues(&scenario, &fields);
        let lessons = Arc::new(Lessons::learn(fields, &dialogues, Arc::new(understudy_english::fields::EnglishFields)));
        let mut knowledge = Knowledge::learn(scenario);
        if knowledge.scenario.planning.goals.iter().any(|goal| goal.name == Goal::FollowPrecedent) {
            let content = |form: &Form, step: &Step| {
                performed_content(&lessons, form, Turn::of(step, &knowledge.scenario, &lessons.fields))
            };
            knowledge.precedents = Some(Precedents::learn(&knowledge, &Form::new(Arc::clone(&lessons)), content));
        }
        Self {
            announcements: Announcements::with(&knowledge.scenario.announcements),
            knowledge: Arc::new(knowledge),
            lessons,
            answers: answers.into(),
            lexicon: Arc::new(Lexicon::new(&menu)),
            written_menu: Arc::clone(&menu),
            menu,
            place: place.to_owned(),
            currency,
        }
    }

    /// A copy of what it was made from.
    pub fn parsed(&self) -> Parsed {
        Parsed {
            scenario: self.scenario.clone(),
            menu: Menu::clone(&self.written_menu),
            fields: self.lessons.fields.clone(),
            answers: self.answers.iter().filter(|it| it.set.is_none()).cloned().collect(),
        }
    }

    /// The performances as the forms domain sees them.
    pub fn dialogues(&self) -> Vec<Dialogue> {
        dialogues(&self.scenario, &self.lessons.fields)
    }

    /// The words for a recognizer to expect.
    pub fn names(&self) -> Names {
        let mut names = Names::of(&self.menu);
        names.things.extend(self.lessons.fields.all().iter().flat_map(|field| field.choices.iter().cloned()));
        names
    }

    /// Whether the scenario has fields or calls.
    pub fn has_forms(&self) -> bool {
        !self.lessons.fields.all().is_empty() || !self.lessons.habits.calls.is_empty()
    }

    /// Whether a step of the guest's changes anything, or is mostly answered by one that does. Any other is only talk.
    pub fn has_consequences(&self, act: Act) -> bool {
        let acts = |act| {
            let kind = self.scenario.kind(act);
            !kind.rule.effects.is_empty() || kind.rule.stage.is_some() || kind.mode != Mode::Speech
        };
        let is_acted_on = |place: Recording| {
            let (steps, event) =
                (&self.scenario.performances[place.performance].steps, place.step(&self.scenario).event);
            let is_reply = |step: &&Step| step.event == event && self.scenario.is_by(step.act, PlayedBy::Kiosk);
            steps[place.step + 1..].iter().take_while(is_reply).any(|step| acts(step.act))
        };
        let sample: Vec<bool> = self.memory.sample(&self.scenario, act, ENOUGH_RECORDINGS).map(is_acted_on).collect();
        acts(act)
            || [STOP, CALL_STAFF].contains(&self.scenario.kind(act).name.as_str())
            || 2 * sample.iter().filter(|it| **it).count() > sample.len()
    }

    /// The robot's action that only takes it to a place.
    pub fn drive(&self) -> Option<Act> {
        self.scenario.find(|kind| {
            let handles_things = kind.rule.takes.is_some() || kind.rule.frees.is_some() || kind.rule.stage.is_some();
            kind.mode == Mode::Action && kind.rule.by == Some(By::Robot) && !handles_things
        })
    }

    pub fn speaker(&self) -> Speaker<'_> {
        Speaker { menu: &self.menu, currency: self.currency }
    }

    pub(crate) fn catalog(&self) -> Arc<Catalog> {
        Arc::new(Catalog {
            menu: Arc::clone(&self.menu),
            currency: self.currency,
            rules: self.scenario.orders.clone(),
            foods: self.lexicon.clone(),
        })
    }
}
