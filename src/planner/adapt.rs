//! Adaptation: puts this visit's lines in place of those that a recorded step was about.

use super::history::{Attach, Link};
use super::{Repertoire, Scene};
use crate::ledger::EntryId;
use crate::memory::Place;
use crate::menu::{ItemId, Line};
use crate::scenario::{Fact, Rule, SubjectRule, Test, Token};

/// The things that a step is about.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subject {
    pub lines: Vec<Line>,
    /// The ledger's entries for those lines, once they have any.
    pub entries: Vec<EntryId>,
}

impl Subject {
    pub fn of(lines: Vec<Line>) -> Self {
        Self { lines, entries: Vec::new() }
    }
}

/// Whether a rule's `among` lets an item in.
pub(super) fn is_among(repertoire: &Repertoire, rule: &Rule, item: ItemId) -> bool {
    let group = &repertoire.menu.item(item).group;
    rule.among.is_empty() || rule.among.iter().any(|it| it.eq_ignore_ascii_case(group))
}

impl Scene {
    /// What a step would be about: what its rule says, or else its cause's lines, or else its event's.
    pub(super) fn adapt(&self, repertoire: &Repertoire, token: Token, attach: &Attach) -> Subject {
        let rule = repertoire.scenario.rule(token);
        let among = |line: &Line| is_among(repertoire, rule, line.item);
        match rule.subject {
            Some(SubjectRule::Basket) => Subject::of(self.ledger.added.iter().cloned().filter(among).collect()),
            Some(SubjectRule::Suggestion) => {
                Subject::of(self.suggest(repertoire, rule).map(Line::of).into_iter().collect())
            }
            Some(SubjectRule::Topic) => {
                let is_done = |item| self.ledger.is_done_with(item, &repertoire.scenario.orders);
                let in_stock =
                    self.topic.items.iter().filter(|&&it| repertoire.menu.item(it).available && !is_done(it));
                Subject::of(in_stock.map(|&item| Line::of(item)).filter(among).collect())
            }
            None if self.calls_for(repertoire, token) => self.caused_subject(repertoire, token),
            None => self.history.before(attach).map(|(_, subject)| subject.clone()).unwrap_or_default(),
        }
    }

    /// The open chains that a step would complete.
    pub(super) fn causes<'a>(&'a self, repertoire: &'a Repertoire, effect: Token) -> impl Iterator<Item = &'a Link> {
        let causes = repertoire.memory.causes.of(effect);
        let is_live = |link: &&Link| link.entry.is_none_or(|id| self.ledger.entry(id).is_some());
        self.history.links.iter().filter(|link| causes.contains(&link.cause)).filter(is_live)
    }

    pub fn calls_for(&self, repertoire: &Repertoire, effect: Token) -> bool {
        self.causes(repertoire, effect).next().is_some()
    }

    pub(super) fn caused_subject(&self, repertoire: &Repertoire, effect: Token) -> Subject {
        let (rule, orders) = (repertoire.scenario.rule(effect), &repertoire.scenario.orders);
        let course = |line: &Line| orders.course_of(&repertoire.menu.item(line.item).group);
        let course_due = self.ledger.owed(orders).filter_map(|entry| course(&entry.line)).min();
        let is_recovery = rule.needs.iter().any(|condition| condition.test == Test::Fact(Fact::Failed));
        let linked = self.causes(repertoire, effect).filter_map(|link| self.ledger.entry(link.entry?));
        let ids: Vec<EntryId> = linked
            .filter(|entry| !rule.by_course || course(&entry.line).is_none_or(|it| Some(it) == course_due))
            .filter(|entry| !is_recovery || self.has_given_up_on(repertoire, entry.id))
            .map(|entry| entry.id)
            .take(rule.at_once.unwrap_or(usize::MAX))
            .collect();
        self.subject_of(&ids)
    }

    pub fn subject_of(&self, ids: &[EntryId]) -> Subject {
        let entries = self.ledger.entries.iter().filter(|entry| ids.contains(&entry.id));
        let (entries, lines) = entries.map(|entry| (entry.id, entry.line.clone())).unzip();
        Subject { lines, entries }
    }

    /// What a recorded line refers back to, if it does and that has happened in this visit.
    pub(super) fn referent(&self, repertoire: &Repertoire, place: Place) -> Option<&Subject> {
        let about = Place { step: place.step(&repertoire.scenario).about?, ..place }.step(&repertoire.scenario).token;
        let pending = self.underway.as_ref().map(|underway| underway.step);
        let mut happened = self.history.steps.iter().enumerate().filter(|&(index, _)| Some(index) != pending);
        happened.rfind(|(_, step)| step.token == about).map(|(_, step)| &step.subject)
    }
}
