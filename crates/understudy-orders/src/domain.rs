//! What the planner's steps do to the ledger, and what the ledger tells the planner.

use std::sync::Arc;

use understudy_meaning::{Content, Details, Value};
use understudy_menu::Line;
use understudy_planner::{Domain, Knowledge, Occasion, Subject, ThingId};
use understudy_script::{By, Mode, Rule, StepKind, SubjectRule, TalkEffect};

use crate::ledger::Progress;
use crate::names::OrderCondition;
use crate::{Ledger, Notice, OrderEffect, OrderSlot, Ticket};

/// What a step asks of a kitchen or a till.
#[derive(Clone, Debug, PartialEq)]
pub enum OrderRequest {
    Order(Ticket),
    Bill,
    /// The bill has been paid, as far as anyone here can tell.
    Settle,
}

impl Domain for Ledger {
    type Thing = Line;
    type Content = Content;
    type Value = Value;
    type Request = OrderRequest;

    fn holds(&self, knowledge: &Knowledge, condition: &str) -> bool {
        let Ok(condition) = condition.parse() else { return false };
        let new_allergy = self.new_allergy && knowledge.memory.tells(OrderSlot::Allergy);
        match condition {
            OrderCondition::Basket => self.has_basket(),
            OrderCondition::Unread => self.has_basket() && self.progress == Progress::Unread,
            OrderCondition::Confirmed => self.is_confirmed(),
            // What no performance shows how to tell must not hold up everything else.
            OrderCondition::Notice => self.notices.iter().any(|it| knowledge.memory.tells(it.slot())) || new_allergy,
            OrderCondition::NewAllergy => new_allergy,
            OrderCondition::NewDetails => self.has_unsent_details(),
            OrderCondition::Ordered => !self.sent.is_empty(),
            OrderCondition::Unsettled => self.has_basket() || self.owed().next().is_some(),
            OrderCondition::Unpaid => self.unpaid().next().is_some(),
            OrderCondition::Billed => self.balance.is_billed,
            OrderCondition::Paid => self.balance.has_payment,
            OrderCondition::Upselling => knowledge.scenario.direction.upsell && self.declined.is_empty(),
        }
    }

    fn value(&self, occasion: &Occasion<Line>, slot: &str) -> Option<Value> {
        self.slot(occasion, slot.parse().ok()?)
    }

    fn veto(&self, _: &StepKind, &Occasion { rule, subject, .. }: &Occasion<Line>) -> Option<String> {
        let is_held_back = || subject.ids.iter().filter_map(|&id| self.entry(id)).any(|entry| self.is_held_back(entry));
        let reason = if rule.has(OrderEffect::Place) && !self.is_confirmed() {
            "the basket has not been confirmed"
        } else if rule.has(OrderEffect::Update) && !self.has_unsent_details() {
            "there is nothing new to send"
        } else if rule.stage.is_some() && subject.things.is_empty() {
            "nothing is due for it"
        } else if rule.is_command() && is_held_back() {
            "it clashes with an allergy, and waits for staff"
        } else {
            return None;
        };
        Some(reason.to_owned())
    }

    fn hear(&mut self, step: &StepKind, content: &Content) {
        if step.mode == Mode::Speech {
            self.take_in_words(&step.rule, content);
        }
        if let Some(order) = &content.edit {
            self.edit(order);
        }
        if step.rule.by == Some(By::Miss) {
            self.reopen(Progress::Asked);
        }
    }

    fn answer(&mut self, question: &Rule, about: &Subject<Line>, answer: &Rule) {
        let [agrees, refuses, finishes] =
            [TalkEffect::Agree, TalkEffect::Refuse, TalkEffect::Finish].map(|it| answer.has(it));
        if question.has(OrderEffect::ReadBack) && (agrees || finishes) {
            self.confirm();
        } else if question.has(OrderEffect::ReadBack) && refuses {
            self.refuse();
        } else if question.has(OrderEffect::Offer) && agrees {
            self.edit(&[&self.wanted()[..], &about.things].concat());
        } else if question.has(OrderEffect::Offer) && (refuses || finishes) {
            self.declined.extend(about.things.iter().map(|line| line.item));
        }
    }

    fn apply(&mut self, StepKind { rule, .. }: &StepKind, subject: &mut Subject<Line>) -> Vec<OrderRequest> {
        // A yes would now be taken to answer the suggestion.
        if rule.subject == Some(SubjectRule::Suggestion) {
            self.reopen(Progress::Read);
        }
        let effects = rule.effects.iter().filter_map(|effect| effect.parse().ok());
        let requests = effects.flat_map(|effect| self.take_effect(effect, subject)).collect();
        if let Some(stage) = self.catalog.rules.stages.iter().position(|stage| Some(stage) == rule.stage.as_ref()) {
            if subject.ids.is_empty() && self.catalog.rules.one_of_a_kind {
                subject.ids = subject.things.iter().map(|line| self.take(line)).collect();
            }
            // A line that someone else has moved further needs nothing more, unless it is still holding a resource.
            if rule.takes.is_none() {
                subject.ids.retain(|&id| self.entry(id).is_some_and(|entry| entry.stage <= stage));
                *subject = self.subject_of(&subject.ids);
            }
            self.advance(&subject.ids, stage);
        }
        requests
    }

    fn begin(&mut self, _: &StepKind, subject: &Subject<Line>) {
        self.lock(&subject.ids);
    }

    fn told(&mut self, slot: &str) {
        self.notices.retain(|notice| notice.slot().as_ref() != slot);
        self.new_allergy &= slot != OrderSlot::Allergy.as_ref();
    }

    /// A choice is asked for again, and an offer counts as refused.
    fn expire(&mut self, last: Option<(&Rule, &Subject<Line>)>) {
        self.reopen(Progress::Asked);
        let offer = last.filter(|(rule, _)| rule.has(OrderEffect::Offer));
        self.declined.extend(offer.iter().flat_map(|(_, subject)| &subject.things).map(|line| line.item));
    }

    fn subject_by_rule(&self, rule: &Rule, luck: u64) -> Option<Subject<Line>> {
        self.lines_by_rule(rule, luck).map(Subject::of)
    }

    fn subject_among(&self, rule: &Rule, ids: &[ThingId]) -> Subject<Line> {
        self.subject_of(&self.due_among(rule, ids))
    }

    fn has(&self, id: ThingId) -> bool {
        self.entry(id).is_some()
    }
}

impl Ledger {
    fn take_effect(&mut self, effect: OrderEffect, subject: &mut Subject<Line>) -> Vec<OrderRequest> {
        let mut tickets = Vec::new();
        match effect {
            OrderEffect::AskChoice => self.progress = Progress::Asked,
            OrderEffect::ReadBack => (self.progress, self.read) = (Progress::Read, self.added.clone()),
            OrderEffect::Offer => self.focus = subject.things.first().map(|line| line.item),
            OrderEffect::EatIn | OrderEffect::Takeaway => {
                self.note(&Details { takeaway: Some(effect == OrderEffect::Takeaway), ..Details::default() });
            }
            OrderEffect::Place => {
                tickets = self.place();
                let sent: Vec<ThingId> = tickets.iter().flat_map(|it| &it.lines).map(|entry| entry.id).collect();
                *subject = self.subject_of(&sent);
            }
            OrderEffect::Update => tickets = self.update(),
            OrderEffect::Take => subject.ids = subject.things.iter().map(|line| self.take(line)).collect(),
            OrderEffect::Drop => subject.things.iter().for_each(|line| self.drop_from_basket(line)),
            OrderEffect::Clear => self.clear_basket(),
            OrderEffect::LetGo => self.let_go(),
            OrderEffect::Bill => {
                self.bill();
                return vec![OrderRequest::Bill];
            }
            OrderEffect::Settle => return Vec::from_iter(self.settle().then_some(OrderRequest::Settle)),
            // These say how a step is read, which is settled before it is applied.
            OrderEffect::Edit | OrderEffect::CheckAllergens | OrderEffect::AskName => {}
        }
        tickets.into_iter().map(OrderRequest::Order).collect()
    }

    /// What words bring with them, whatever their utterance set.
    fn take_in_words(&mut self, rule: &Rule, Content { edit, topic, unknown, details, .. }: &Content) {
        let catalog = Arc::clone(&self.catalog);
        let menu = &catalog.menu;
        self.note(details);
        self.uncheckable.extend(details.allergies.iter().filter(|allergy| !catalog.foods.can_check(allergy)).cloned());
        self.told(OrderSlot::Unknown.as_ref());
        unknown.iter().for_each(|words| self.notify(Notice::Unknown(words.clone())));
        self.topic = topic.clone();
        self.focus = topic.items.first().copied().or(self.focus).filter(|_| edit.is_none());
        for &item in topic.items.iter().filter(|_| rule.subject == Some(SubjectRule::Topic)) {
            if self.is_past(item, rule) {
                self.notify(Notice::Already(menu.item(item).name.clone()));
            }
        }
        let names_things = !(topic.items.is_empty() && topic.options.is_empty());
        if names_things && !rule.is_answer() && !rule.has(TalkEffect::Finish) {
            self.reopen(Progress::Read);
        }
        for (name, entry) in self.named(menu) {
            if !entry.available {
                self.notify_lacking(entry, if matches!(name, Value::Text(_)) { Value::Text } else { Value::Definite });
            }
            if self.allergens_of(entry).is_none() && rule.has(OrderEffect::CheckAllergens) {
                self.notify(Notice::Unlisted(name));
            }
        }
        // "Yes, we have that" must not be all that a guest hears of a dish that they are allergic to.
        if !rule.has(OrderEffect::CheckAllergens) {
            let wanted = self.wanted();
            for &item in topic.items.iter().filter(|&&item| wanted.iter().all(|line| line.item != item)) {
                self.clashes(&menu.line(item)).into_iter().for_each(|clash| self.notify(Notice::Clash(clash)));
            }
        }
    }
}
