//! The ledger by names, as a journal keeps it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use understudy_meaning::Details;
use understudy_menu::Line;
use understudy_planner::{Storable, ThingId};
use understudy_problem::UnknownName;
use understudy_wire::{Money, NamedLine, Order};

use super::{Balance, Ledger, OrderIndex, SentLine, Standing};
use crate::ledger::Progress;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredLedger {
    sent: Vec<StoredEntry>,
    added: Vec<NamedLine>,
    removed: Vec<(ThingId, u32)>,
    progress: Progress,
    order_count: usize,
    next_entry: usize,
    name: Option<String>,
    takeaway: Option<bool>,
    allergies: Vec<String>,
    notes: Vec<String>,
    notes_sent: usize,
    details_changed: bool,
    number: Option<u32>,
    focus: Option<String>,
    declined: Vec<String>,
    owners: Vec<(String, Option<String>)>,
    balance: Balance,
    has_offered_meal: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct StoredEntry {
    id: ThingId,
    number: usize,
    line: NamedLine,
    each: Money,
    standing: Standing,
    order: Option<OrderIndex>,
    stage: String,
    locked: bool,
    is_let_through: bool,
}

impl Storable for Ledger {
    type State = StoredLedger;
    type NamedThing = NamedLine;

    fn state(&self) -> StoredLedger {
        let menu = self.menu();
        let entry =
            |&SentLine { id, number, ref line, each, standing, order, stage, locked, is_let_through }: &SentLine| {
                StoredEntry {
                    id,
                    number,
                    standing,
                    line: line.named(menu),
                    each,
                    order,
                    stage: self.catalog.rules.stages[stage].clone(),
                    locked,
                    is_let_through,
                }
            };
        StoredLedger {
            sent: self.sent.iter().map(entry).collect(),
            added: self.added.iter().map(|line| line.named(menu)).collect(),
            removed: self.removed.clone(),
            progress: self.progress,
            order_count: self.order_count,
            next_entry: self.next_entry,
            name: self.name.clone(),
            takeaway: self.takeaway,
            allergies: self.allergies.clone(),
            notes: self.notes.clone(),
            notes_sent: self.notes_sent,
            details_changed: self.details_changed,
            number: self.number,
            owners: self.owners.clone(),
            balance: self.balance,
            has_offered_meal: self.has_offered_meal,
            focus: self.focus.map(|item| menu.item(item).name.clone()),
            declined: self.declined.iter().map(|&item| menu.item(item).name.clone()).collect(),
        }
    }

    fn restore(&self, state: StoredLedger) -> Result<Self, UnknownName> {
        let (menu, rules) = (self.menu(), &self.catalog.rules);
        let entry = |StoredEntry { id, number, line, each, standing, order, stage, locked, is_let_through }| {
            let place = rules.stages.iter().position(|known| *known == stage);
            let stage =
                place.ok_or_else(|| UnknownName::among("stage", &stage, rules.stages.iter().map(String::as_str)))?;
            Ok(SentLine {
                id,
                number,
                line: Line::on(&line, menu)?,
                each,
                standing,
                order,
                stage,
                locked,
                is_let_through,
            })
        };
        Ok(Self {
            sent: state.sent.into_iter().map(entry).collect::<Result<_, _>>()?,
            added: state.added.iter().map(|line| Line::on(line, menu)).collect::<Result<_, _>>()?,
            removed: state.removed,
            progress: state.progress,
            order_count: state.order_count,
            next_entry: state.next_entry,
            name: state.name,
            takeaway: state.takeaway,
            allergies: state.allergies,
            notes: state.notes,
            notes_sent: state.notes_sent,
            details_changed: state.details_changed,
            number: state.number,
            owners: state.owners,
            balance: state.balance,
            has_offered_meal: state.has_offered_meal,
            focus: state.focus.map(|name| menu.item_named(&name)).transpose()?,
            declined: state.declined.iter().map(|name| menu.item_named(name)).collect::<Result<_, _>>()?,
            ..Self::new(Arc::clone(&self.catalog))
        })
    }

    fn name(&self, line: &Line) -> NamedLine {
        line.named(self.menu())
    }

    fn find(&self, named: &NamedLine) -> Result<Line, UnknownName> {
        Line::on(named, self.menu())
    }
}

/// For a visit that is built up from an account of what it sent.
impl Ledger {
    /// Takes the details of an order that is known to have been sent.
    pub fn take_details_from(&mut self, order: &Order) {
        self.note(&Details { name: order.name.clone(), takeaway: order.takeaway, ..Details::default() });
        let new: Vec<String> = order.allergies.iter().filter(|it| !self.allergies.contains(it)).cloned().collect();
        self.allergies.extend(new);
        self.count_orders(0);
        self.number = Some(order.number);
    }

    /// Makes the basket exactly this change, already confirmed: for an order that is known to have been sent.
    pub fn set_confirmed(&mut self, added: Vec<Line>, removed: Vec<(ThingId, u32)>) {
        (self.added, self.removed, self.progress) = (added, removed, Progress::Confirmed);
    }

    /// Makes the orders this many, where those beyond the known ones carried only details.
    pub fn count_orders(&mut self, count: usize) {
        self.order_count = count.max(self.order_count);
        (self.details_changed, self.notes_sent) = (false, self.notes.len());
    }
}
