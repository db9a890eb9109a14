//! The values of the slots, from the menu and the visit.

use understudy_meaning::{ReadBack, Value};
use understudy_menu::{ItemId, Line, MenuEntry};
use understudy_planner::Occasion;
use understudy_script::SubjectRule;
use understudy_wire::{Diner, Money};

use crate::{Ledger, OrderSlot, SentLine};

pub(crate) fn texts<'a>(parts: impl IntoIterator<Item = &'a String>) -> impl Iterator<Item = Value> {
    parts.into_iter().cloned().map(Value::Text)
}

/// Each name once.
pub(crate) fn sample<'a>(names: impl Iterator<Item = &'a String>) -> Option<Value> {
    let mut seen = std::collections::HashSet::new();
    Value::list(Value::Sample, texts(names.filter(|name| !name.is_empty() && seen.insert(*name))))
}

impl Ledger {
    pub(crate) fn slot(&self, occasion: &Occasion<Line>, slot: OrderSlot) -> Option<Value> {
        let (menu, topic, planning) = (self.menu(), &self.topic, &occasion.knowledge.scenario.planning);
        let line_of = |entry: &SentLine| entry.line.clone();
        let named = || self.named(menu).into_iter();
        let quoted = |words: &String| Value::Quoted(planning.censored(words));
        let notices = || self.notices.iter().filter(|it| it.slot() == slot).map(|it| it.value(planning));
        match slot {
            OrderSlot::Items => self.lines(occasion.subject.things.clone()),
            OrderSlot::Order => self.read_back(occasion),
            OrderSlot::Everything => self.lines(self.wanted()),
            OrderSlot::Removed => self.lines(self.removals().into_iter().map(|(_, line)| line)),
            OrderSlot::Owed => self.lines(self.owed().map(line_of)),
            OrderSlot::Cooking => self.lines(self.owed().filter(|entry| entry.stage == 0).map(line_of)),
            OrderSlot::Remaining => self.lines(menu.item_ids().filter(|&id| !self.is_done_with(id)).map(Line::of)),
            OrderSlot::Itemized => Value::list(Value::Itemized, self.to_pay()),
            OrderSlot::Total => self.total(),

            OrderSlot::Choice | OrderSlot::Choosing | OrderSlot::Choices => self.choice(slot),
            OrderSlot::Topic => {
                let dish = topic.items.first().map(|&item| Line { parts: Vec::new(), ..self.as_named(item) });
                let dish = dish.filter(|dish| !dish.options.is_empty() && 1 + dish.options.len() == named().count());
                dish.map(Value::Dish).or_else(|| Value::list(Value::All, named().map(|(name, _)| name)))
            }
            OrderSlot::Available => {
                Value::list(Value::All, named().filter(|(_, it)| it.available).map(|(name, _)| name))
            }
            OrderSlot::Group => Value::list(Value::All, texts(&topic.groups)),
            OrderSlot::Groups => {
                let groups = sample(self.in_stock().map(|item| &item.group));
                groups.or_else(|| sample(self.in_stock().map(|item| &item.name)))
            }
            OrderSlot::Listing => self.listing(),
            OrderSlot::Description => self.descriptions(planning),
            OrderSlot::Prices => self.prices(),
            OrderSlot::Allergens => {
                Value::list(Value::Allergens, named().filter_map(|(name, it)| Some((name, self.allergens_of(it)?))))
            }
            OrderSlot::Wanted => self.wanted_dishes(),
            OrderSlot::Matches => self.matches(),
            OrderSlot::Allergen => Value::list(Value::Any, texts(&topic.allergens)),
            OrderSlot::Without => self.without(),
            OrderSlot::Suggestion => {
                let item = match occasion.rule.subject {
                    Some(SubjectRule::Suggestion) => occasion.subject.things.first().map(|line| line.item),
                    _ => self.suggest(occasion.rule, occasion.luck),
                };
                item.map(|item| self.the(item))
            }

            OrderSlot::Clash
            | OrderSlot::Unlisted
            | OrderSlot::SoldOut
            | OrderSlot::TooMany
            | OrderSlot::TooLate
            | OrderSlot::Already => Value::list(Value::All, notices()),
            OrderSlot::Unknown => Value::list(Value::Any, notices()),
            OrderSlot::Allergy => Value::list(Value::All, self.allergies.iter().map(quoted)),
            OrderSlot::Name => self.name.clone().map(Value::Text),
            OrderSlot::Takeaway => self.takeaway.map(Value::Takeaway),
            OrderSlot::Note => self.notes.last().map(quoted),
            OrderSlot::Number => self.number.map(|number| Value::Text(number.to_string())),
        }
    }

    fn the(&self, item: ItemId) -> Value {
        Value::Definite(self.menu().item(item).name.clone())
    }

    pub(crate) fn in_stock(&self) -> impl Iterator<Item = &MenuEntry> {
        self.menu().items.iter().filter(|item| item.available)
    }

    fn lines(&self, lines: impl IntoIterator<Item = Line>) -> Option<Value> {
        if self.catalog.rules.one_of_a_kind {
            return Value::list(Value::All, lines.into_iter().map(|line| self.the(line.item)));
        }
        Value::list(Value::Lines, lines)
    }

    /// The basket, or only what has changed in it since it was last read back.
    fn read_back(&self, occasion: &Occasion<Line>) -> Option<Value> {
        let (new, gone) = (Line::beyond(&self.added, &self.read), Line::beyond(&self.read, &self.added));
        let is_a_change =
            self.removed.is_empty() && new != Line::beyond(&self.added, &[]) && !(new.is_empty() && gone.is_empty());
        let whole = self.lines(self.added.clone())?;
        // A line that is changed is not told all over again.
        let changed = match (&gone[..], &new[..]) {
            ([old], [new]) if self.removed.is_empty() && (old.item, old.quantity) == (new.item, new.quantity) => {
                let is_only_one = self.added.iter().filter(|line| line.item == new.item).count() == 1;
                (is_only_one && (self.added.len() > 1 || !new.parts.is_empty()))
                    .then(|| Value::Changed(Box::new([old.clone(), new.clone()])))
            }
            _ => None,
        };
        let is_a_change = is_a_change && changed.is_none();
        let whole = changed.unwrap_or(whole);
        let gone = gone.into_iter().map(|line| match self.added.iter().any(|kept| kept.is_like(&line)) {
            true => Value::Lines(vec![line]),
            false => Value::Dish(line),
        });
        let quoted = |words: &String| Value::Quoted(occasion.knowledge.scenario.planning.censored(words));
        let allergies = |diner: Diner| (diner.name, Value::All(diner.allergies.iter().map(quoted).collect()));
        let mut clashes = Vec::new();
        for clash in self.wanted().iter().flat_map(|line| self.clashes(line)).map(Value::Clash) {
            clashes.extend((!clashes.contains(&clash)).then_some(clash));
        }
        Some(Value::ReadBack(Box::new(ReadBack {
            added: if is_a_change { self.lines(new) } else { Some(whole) },
            removed: if is_a_change { Value::list(Value::All, gone) } else { self.slot(occasion, OrderSlot::Removed) },
            is_a_change,
            takeaway: self.slot(occasion, OrderSlot::Takeaway),
            allergies: self.allergies_by_diner().into_iter().map(allergies).collect(),
            clashes: Value::list(Value::Sample, clashes),
            has_note: self.has_unsent_note(),
            total: if let Some(Value::Money(total)) = self.total() { Some(total) } else { None },
        })))
    }

    fn choice(&self, slot: OrderSlot) -> Option<Value> {
        let (_, choice) = self.open_choice()?;
        match slot {
            OrderSlot::Choice => Some(Value::Kind(choice.group, choice.lacking)),
            OrderSlot::Choosing => Some(self.the(choice.dish)),
            _ => Value::list(Value::Choices, choice.answers.into_iter().map(|(name, _)| Value::Text(name))),
        }
    }

    /// The unpaid lines and the basket, each with its price if the menu has one.
    fn to_pay(&self) -> Vec<(Line, Option<Money>)> {
        let unpaid = self.kept().filter(|(entry, _)| entry.order.is_some() && !entry.standing.is_paid);
        let unpaid = unpaid.map(|(entry, line)| (entry.price_of(line.quantity), line));
        let added = self.added.iter().map(|line| (self.menu().price(line), line.clone()));
        let priced = |(price, line): (Money, Line)| (line.clone(), self.menu().item(line.item).price.map(|_| price));
        unpaid.chain(added).map(priced).collect()
    }

    fn total(&self) -> Option<Value> {
        let lines = self.to_pay();
        if lines.iter().any(|(_, price)| price.is_none()) {
            return Some(Value::TotalOnTill);
        }
        (!lines.is_empty() && self.due() >= Money::ZERO).then(|| Value::Money(self.due()))
    }
}
