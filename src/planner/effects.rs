//! What a step changes, as its rule declares.

use super::history::{Attach, Link};
use super::scene::each_entry;
use super::{Done, Filler, Outcome, Repertoire, Scene, Subject};
use crate::language::Details;
use crate::ledger::{EntryId, Progress, Ticket};
use crate::scenario::{Change, Token};

impl Scene {
    /// A yes or a no takes its meaning from the step that it follows.
    pub(super) fn answer(&mut self, repertoire: &Repertoire, token: Token, attach: &Attach) {
        let Some((before, about)) = self.history.before(attach) else { return };
        let (rule, question, about) =
            (repertoire.scenario.rule(token), repertoire.scenario.rule(before), about.clone());
        let (agrees, refuses, finishes) = (rule.has(Change::Agree), rule.has(Change::Refuse), rule.has(Change::Finish));
        if question.has(Change::ReadBack) && (agrees || finishes) {
            self.ledger.confirm();
        } else if question.has(Change::ReadBack) && refuses {
            self.ledger.refuse();
        } else if question.has(Change::Offer) && agrees {
            let order = [self.ledger.wanted(), about.lines].concat();
            self.ledger.edit(&order, &repertoire.menu, &repertoire.scenario.orders);
        } else if question.has(Change::Offer) && (refuses || finishes) {
            self.declined.extend(about.lines.iter().map(|line| line.item));
        }
    }

    /// Does what the step's rule declares, and keeps the causal chains.
    pub(super) fn apply(
        &mut self,
        repertoire: &Repertoire,
        token: Token,
        mut subject: Subject,
        event: Option<usize>,
    ) -> Done {
        let (rule, orders) = (repertoire.scenario.rule(token), &repertoire.scenario.orders);
        let filler = Filler { repertoire, scene: self, rule, subject: &subject };
        let alert = rule.alert.as_ref().map(|alert| filler.fill(alert).unwrap_or_else(|| alert.as_written()));
        let mut done: Done = alert.map(|text| Outcome::Alert { token, text }).into_iter().collect();

        for &change in &rule.effects {
            done.extend(self.change(repertoire, change, &mut subject));
        }
        if let Some(stage) = orders.stages.iter().position(|stage| Some(stage) == rule.stage.as_ref()) {
            if subject.entries.is_empty() && orders.one_of_a_kind {
                subject.entries = subject.lines.iter().map(|line| self.ledger.take(line, orders)).collect();
            }
            // A line that someone else has moved further needs nothing more, unless it is still holding a resource.
            if rule.takes.is_none() {
                subject.entries.retain(|&id| self.ledger.entry(id).is_some_and(|entry| entry.stage <= stage));
                subject = self.subject_of(&subject.entries);
            }
            self.ledger.advance(&subject.entries, stage, &repertoire.menu);
            self.history.links.retain(|link| link.entry.is_none_or(|id| !subject.entries.contains(&id)));
        }
        self.flags.extend(rule.sets.iter().cloned());
        self.flags.retain(|flag| !rule.clears.contains(flag));
        self.resources.extend(rule.takes.clone());
        self.resources.retain(|resource| Some(resource) != rule.frees.as_ref());
        self.affinity += rule.affinity;

        let causes = &repertoire.memory.causes;
        let is_met = |link: &Link| link.entry.is_none_or(|id| subject.entries.contains(&id));
        self.history.links.retain(|link| !(causes.of(token).contains(&link.cause) && is_met(link)));
        if causes.is_cause(token) {
            self.history.links.extend(each_entry(&subject).map(|entry| Link { cause: token, entry }));
        }
        if let Some(event) =
            event.filter(|_| !subject.lines.is_empty() || rule.has(Change::Place) || rule.stage.is_some())
        {
            self.history.events[event].subject = subject;
        }
        done
    }

    fn change(&mut self, repertoire: &Repertoire, change: Change, subject: &mut Subject) -> Done {
        let (menu, orders) = (&repertoire.menu, &repertoire.scenario.orders);
        match change {
            Change::AskChoice => self.ledger.progress = Progress::Asked,
            Change::ReadBack => self.ledger.progress = Progress::Read,
            Change::Offer => self.focus = subject.lines.first().map(|line| line.item),
            Change::EatIn | Change::Takeaway => {
                let details = Details { takeaway: Some(change == Change::Takeaway), ..Details::default() };
                self.ledger.note(&details, menu, orders);
            }
            Change::Place => {
                let tickets = self.ledger.place();
                let sent: Vec<EntryId> = tickets.iter().flat_map(|it| &it.lines).map(|&(id, _)| id).collect();
                *subject = self.subject_of(&sent);
                return self.number_orders(tickets);
            }
            Change::Update => {
                let tickets = self.ledger.update(orders);
                return self.number_orders(tickets);
            }
            Change::Take => subject.entries = subject.lines.iter().map(|line| self.ledger.take(line, orders)).collect(),
            Change::Drop => subject.lines.iter().for_each(|line| self.ledger.drop_from_basket(line)),
            Change::Clear => self.ledger.clear_basket(),
            Change::LetGo => self.ledger.let_go(),
            Change::Bill => {
                let (orders, total) = self.ledger.bill(menu);
                return vec![Outcome::Bill { orders, total }];
            }
            Change::Settle => self.ledger.settle(),
            Change::ForgetMisses => self.misses = 0,
            Change::End => self.ended = true,
            // These say how a step is read or answered, which is settled before it is applied.
            Change::Edit | Change::Agree | Change::Refuse | Change::Finish => {}
            Change::CheckAllergens | Change::AskName | Change::Repeat => {}
        }
        Vec::new()
    }

    /// One pick-up number serves a whole visit.
    fn number_orders(&mut self, tickets: Vec<Ticket>) -> Done {
        let mut number = || *self.number.get_or_insert_with(|| self.numbers.take());
        tickets.into_iter().map(|ticket| Outcome::Order { ticket, number: number() }).collect()
    }
}
