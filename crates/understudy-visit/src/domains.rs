//! The domains that a scenario may use, joined to a language. This is all that the planner sees of them.

use std::sync::Arc;

use understudy_english::{Announcements, Speaker, phrase};
use understudy_forms::{Fields, Form, StoredForm};
use understudy_meaning::{Content, Value};
use understudy_menu::{Line, Menu};
use understudy_orders::{Ledger, OrderEffect, OrderRequest, StoredLedger};
use understudy_planner::{Domain, Knowledge, Occasion, Speaks, Storable, Subject, ThingId};
use understudy_problem::UnknownName;
use understudy_script::{Rule, StepKind, TalkEffect, Template, Vocabulary};
use understudy_wire::{Currency, NamedLine};

use crate::Repertoire;

/// Where the kiosk stands, such as "table 4".
const PLACE: &str = "place";

pub type Scene = understudy_planner::Scene<Domains>;
pub type Move = understudy_planner::Move<Content, Line>;
pub type Plan = understudy_planner::Plan<Line>;

/// All the names that a scenario may use.
pub fn vocabulary(fields: &Fields) -> Vocabulary {
    let announcements = Announcements::KEYS.iter().copied().map(str::to_owned).collect();
    understudy_orders::vocabulary().and(understudy_forms::vocabulary(fields)).and(Vocabulary {
        slots: vec![PLACE.to_owned()],
        announcements,
        ..Vocabulary::default()
    })
}

/// Whether a name was asked for, and nothing since has answered that or gone back to the order.
pub fn awaits_name(repertoire: &Repertoire, scene: &Scene) -> bool {
    let rules = scene.history.acts().rev().map(|act| repertoire.scenario.rule(act));
    let mut since = rules.take_while(|it| !(it.is_answer() || it.has(OrderEffect::Edit) || it.has(TalkEffect::End)));
    scene.domain.ledger.name().is_none() && since.any(|rule| rule.has(OrderEffect::AskName))
}

#[derive(Clone)]
pub struct Domains {
    pub ledger: Ledger,
    pub form: Form,
    /// What "tomorrow" is counted from.
    pub today: jiff::civil::Date,
    menu: Arc<Menu>,
    currency: Currency,
    pub(crate) place: Arc<str>,
}

impl Domains {
    pub fn new(repertoire: &Repertoire) -> Self {
        Self {
            ledger: Ledger::new(repertoire.catalog()),
            form: Form::new(Arc::clone(&repertoire.lessons)),
            today: jiff::civil::Date::ZERO,
            menu: Arc::clone(&repertoire.menu),
            currency: repertoire.currency,
            place: repertoire.place.as_str().into(),
        }
    }

    /// Goes by the repertoire's stock, and gives whether the basket has lost anything.
    pub(crate) fn restock(&mut self, repertoire: &Repertoire) -> bool {
        self.ledger.restock(repertoire.catalog())
    }
}

impl Domain for Domains {
    type Thing = Line;
    type Content = Content;
    type Value = Value;
    type Request = OrderRequest;

    fn holds(&self, knowledge: &Knowledge, condition: &str) -> bool {
        self.ledger.holds(knowledge, condition) || self.form.holds(knowledge, condition)
    }

    fn value(&self, occasion: &Occasion<Line>, slot: &str) -> Option<Value> {
        if slot == PLACE {
            return Some(Value::Text(self.place.to_string()));
        }
        self.ledger.value(occasion, slot).or_else(|| self.form.value(&occasion.about(&Subject::default()), slot))
    }

    fn veto(&self, step: &StepKind, occasion: &Occasion<Line>) -> Option<String> {
        self.ledger.veto(step, occasion).or_else(|| self.form.veto(step, &occasion.about(&Subject::default())))
    }

    fn hear(&mut self, step: &StepKind, content: &Content) {
        self.ledger.hear(step, content);
        self.form.hear(step, content);
    }

    fn answer(&mut self, question: &Rule, about: &Subject<Line>, answer: &Rule) {
        self.ledger.answer(question, about, answer);
    }

    fn apply(&mut self, step: &StepKind, subject: &mut Subject<Line>) -> Vec<OrderRequest> {
        self.form.apply(step, &mut Subject::default());
        self.ledger.apply(step, subject)
    }

    fn begin(&mut self, step: &StepKind, subject: &Subject<Line>) {
        self.form.begin(step, &Subject::default());
        self.ledger.begin(step, subject);
    }

    fn told(&mut self, slot: &str) {
        self.ledger.told(slot);
    }

    fn expire(&mut self, last: Option<(&Rule, &Subject<Line>)>) {
        self.ledger.expire(last);
    }

    fn clues(&self) -> Vec<String> {
        self.form.clues()
    }

    fn subject_by_rule(&self, rule: &Rule, luck: u64) -> Option<Subject<Line>> {
        self.ledger.subject_by_rule(rule, luck)
    }

    fn subject_among(&self, rule: &Rule, ids: &[ThingId]) -> Subject<Line> {
        self.ledger.subject_among(rule, ids)
    }

    fn has(&self, id: ThingId) -> bool {
        self.ledger.has(id)
    }
}

impl Speaks for Domains {
    fn say(&self, line: &Template, words_for: impl Fn(&str) -> Option<String>) -> Option<String> {
        line.fill(|slot, _| words_for(slot)).map(|text| phrase::sentence(&text))
    }

    fn in_words(&self, value: &Value) -> String {
        Speaker { menu: &self.menu, currency: self.currency }.say(value)
    }

    fn is_owners_word(&self, word: &str) -> bool {
        let mut words = self.menu.entries().flat_map(|entry| entry.name.split(|c: char| !c.is_alphanumeric()));
        words.any(|own| own.eq_ignore_ascii_case(word))
    }
}

impl Storable for Domains {
    type State = (StoredLedger, StoredForm);
    type NamedThing = NamedLine;

    fn state(&self) -> Self::State {
        (self.ledger.state(), self.form.state())
    }

    fn restore(&self, (ledger, form): Self::State) -> Result<Self, UnknownName> {
        Ok(Self { ledger: self.ledger.restore(ledger)?, form: self.form.restore(form)?, ..self.clone() })
    }

    fn name(&self, line: &Line) -> NamedLine {
        Storable::name(&self.ledger, line)
    }

    fn find(&self, named: &NamedLine) -> Result<Line, UnknownName> {
        self.ledger.find(named)
    }
}
