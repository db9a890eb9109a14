//! What a visit has asked for, and how far each line has come.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use understudy_meaning::{Details, FoodWords, Remark, Topic};
use understudy_menu::{ItemId, Line, Menu};
use understudy_planner::ThingId;
use understudy_script::{Orders, Rule};
use understudy_wire::{Cost, Currency, Money, OrderState};

use crate::{Balance, Notice};

/// An order's place among those of the visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct OrderIndex(pub usize);

/// A line that has left the basket.
#[derive(Clone, Debug, PartialEq)]
pub struct SentLine {
    pub id: ThingId,
    /// Its place among the visit's lines, from 1, by which the account knows it.
    pub number: usize,
    pub line: Line,
    /// The price of one, when it was ordered.
    pub each: Money,
    pub standing: Standing,
    /// `None` for what was taken on without an order.
    pub order: Option<OrderIndex>,
    /// An index into the scenario's stages.
    pub stage: usize,
    /// Work on it has gone too far to change it.
    pub locked: bool,
    /// It clashes with an allergy, and staff have said that it may be served.
    pub is_let_through: bool,
}

/// What the account says of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// How many of them are not charged.
    pub free: u32,
    pub is_takeaway: bool,
    pub is_paid: bool,
    /// Its order's.
    pub state: Option<OrderState>,
}

/// How far the basket has come toward being sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Progress {
    #[default]
    Unread,
    /// The kiosk has asked for a required choice.
    Asked,
    Read,
    Refused,
    Confirmed,
}

/// One order, as it leaves the ledger.
#[derive(Clone, Debug, PartialEq)]
pub struct Ticket {
    pub index: OrderIndex,
    pub lines: Vec<SentLine>,
    pub amends: Option<OrderIndex>,
    /// Each with the quantity that is taken off.
    pub removes: Vec<SentLine>,
    pub notes: Vec<String>,
    /// What it adds to the visit's bill.
    pub cost: Cost,
}

impl Ticket {
    pub fn is_details_only(&self) -> bool {
        self.lines.is_empty() && self.removes.is_empty()
    }
}

/// What can be ordered, and by what rules.
pub struct Catalog {
    /// With the stock as it is now.
    pub menu: Arc<Menu>,
    pub currency: Currency,
    pub rules: Orders,
    pub foods: Arc<dyn FoodWords>,
}

#[derive(Clone)]
pub struct Ledger {
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) sent: Vec<SentLine>,
    /// The basket: lines to add, and quantities to take off sent lines.
    pub(crate) added: Vec<Line>,
    pub(crate) removed: Vec<(ThingId, u32)>,
    pub(crate) progress: Progress,
    /// The lines that the basket added when it was last read back.
    pub(crate) read: Vec<Line>,
    /// The whole order before each of its last few changes.
    pub(crate) earlier: Vec<Vec<Line>>,
    pub(crate) has_offered_meal: bool,
    pub(crate) balance: Balance,
    pub(crate) order_count: usize,
    pub(crate) next_entry: usize,
    /// The visit's pick-up number.
    pub(crate) number: Option<u32>,

    pub(crate) name: Option<String>,
    pub(crate) takeaway: Option<bool>,
    pub(crate) allergies: Vec<String>,
    /// Each time that an allergy was stated, with whose it was said to be.
    pub(crate) owners: Vec<(String, Option<String>)>,
    pub(crate) notes: Vec<String>,
    pub(crate) notes_sent: usize,
    pub(crate) details_changed: bool,

    /// What the guest's latest words named.
    pub(crate) topic: Topic,
    /// The "that" of "I'll have that".
    pub(crate) focus: Option<ItemId>,
    /// Offers that the guest turned down.
    pub(crate) declined: Vec<ItemId>,

    // What the guest has yet to be told.
    pub(crate) notices: Vec<Notice>,
    pub(crate) remarks: Vec<Remark>,
    pub(crate) new_allergy: bool,
    pub(crate) uncheckable: Vec<String>,
    pub(crate) withdrawn: Vec<Line>,
}

impl Ledger {
    pub fn new(catalog: Arc<Catalog>) -> Self {
        let (sent, added, removed, progress, order_count, next_entry, number) = Default::default();
        let (name, takeaway, allergies, notes, notes_sent, details_changed) = Default::default();
        let (topic, focus, declined, notices, new_allergy, uncheckable, withdrawn) = Default::default();
        let (read, earlier, balance, has_offered_meal, owners, remarks) = Default::default();
        Self {
            catalog,
            read,
            earlier,
            balance,
            has_offered_meal,
            owners,
            remarks,
            sent,
            added,
            removed,
            progress,
            order_count,
            next_entry,
            number,
            name,
            takeaway,
            allergies,
            notes,
            notes_sent,
            details_changed,
            topic,
            focus,
            declined,
            notices,
            new_allergy,
            uncheckable,
            withdrawn,
        }
    }

    pub(crate) fn menu(&self) -> &Menu {
        &self.catalog.menu
    }

    pub fn sent(&self) -> &[SentLine] {
        &self.sent
    }

    pub fn entry(&self, id: ThingId) -> Option<&SentLine> {
        self.sent.iter().find(|entry| entry.id == id)
    }

    /// The lines that the basket adds.
    pub fn added(&self) -> &[Line] {
        &self.added
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn takeaway(&self) -> Option<bool> {
        self.takeaway
    }

    pub fn allergies(&self) -> &[String] {
        &self.allergies
    }

    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub fn focus(&self) -> Option<ItemId> {
        self.focus
    }

    pub fn number(&self) -> Option<u32> {
        self.number
    }

    /// One pick-up number serves a whole visit, so `take` is asked only for the first.
    pub fn number_or(&mut self, take: impl FnOnce() -> u32) -> u32 {
        *self.number.get_or_insert_with(take)
    }

    /// Takes down what the guest volunteered.
    pub fn note(&mut self, details: &Details) {
        let before = (self.name.clone(), self.takeaway, self.notes.len(), self.allergies.len());
        let total = self.cost().total;
        self.name = details.name.clone().or(self.name.take());
        self.takeaway = details.takeaway.or(self.takeaway);
        self.notes.extend(details.note.clone());
        self.note_allergies(details);
        let changed = before != (self.name.clone(), self.takeaway, self.notes.len(), self.allergies.len());
        self.details_changed |= changed && !self.open_orders().is_empty();
        if self.cost().total != total && self.has_basket() {
            self.read_again();
        } else if self.cost().total != total && self.due() > Money::ZERO {
            self.remarks.push(Remark::NewTotal(self.due()));
        }
    }

    /// Sent lines that have not reached the last stage.
    pub fn owed(&self) -> impl Iterator<Item = &SentLine> {
        let last = self.catalog.rules.stages.len() - 1;
        self.sent.iter().filter(move |entry| entry.stage < last)
    }

    /// Whether a thing that is one of a kind has reached the last stage.
    pub(crate) fn is_done_with(&self, item: ItemId) -> bool {
        self.catalog.rules.one_of_a_kind
            && self.sent.iter().any(|it| it.line.item == item && it.stage + 1 == self.catalog.rules.stages.len())
    }

    /// Whether a step comes too late for a thing that is one of a kind: it is done with, or someone is at work on it
    /// and the step would not finish that work.
    pub(crate) fn is_past(&self, item: ItemId, rule: &Rule) -> bool {
        let is_taken = self.catalog.rules.one_of_a_kind && self.sent.iter().any(|it| it.line.item == item && it.locked);
        self.is_done_with(item) || (is_taken && rule.stage.as_ref() != self.catalog.rules.stages.last())
    }

    /// Moves lines on to a stage. None goes back.
    pub(crate) fn advance(&mut self, ids: &[ThingId], stage: usize) {
        if stage > 0 {
            self.lock(ids);
        }
        for entry in self.sent.iter_mut().filter(|entry| ids.contains(&entry.id)) {
            entry.stage = entry.stage.max(stage);
        }
    }

    /// Takes out lines that will never come.
    pub fn void(&mut self, ids: &[ThingId]) {
        self.sent.retain(|entry| !ids.contains(&entry.id));
        if self.removed.extract_if(.., |(id, _)| ids.contains(id)).count() > 0 {
            self.progress = Progress::Unread;
        }
    }

    /// Whether a kitchen has yet to hear of a name, a note or an allergy.
    pub fn has_unsent_details(&self) -> bool {
        self.details_changed
    }

    pub(crate) fn has_unsent_note(&self) -> bool {
        self.notes_sent < self.notes.len()
    }

    /// Amendments that carry nothing but those details.
    pub(crate) fn update(&mut self) -> Vec<Ticket> {
        if !std::mem::take(&mut self.details_changed) {
            return Vec::new();
        }
        self.open_orders().into_iter().map(|order| self.ticket(Some(order), self.sent_cost())).collect()
    }

    pub(crate) fn open_orders(&self) -> Vec<OrderIndex> {
        let is_open = |entry: &&SentLine| entry.stage == 0 || entry.stage + 1 < self.catalog.rules.stages.len();
        let mut orders: Vec<_> = self.sent.iter().filter(is_open).filter_map(|entry| entry.order).collect();
        orders.sort_unstable();
        orders.dedup();
        orders
    }

    /// The next order. `before` is what the sent lines came to without it.
    pub(crate) fn ticket(&mut self, amends: Option<OrderIndex>, before: Cost) -> Ticket {
        let is_takeaway = self.takeaway == Some(true);
        let amended = self.sent.iter_mut().filter(|entry| amends.is_some() && entry.order == amends);
        amended.for_each(|entry| entry.standing.is_takeaway = is_takeaway);
        let notes = self.notes[std::mem::replace(&mut self.notes_sent, self.notes.len())..].to_vec();
        self.order_count += 1;
        let (index, cost) = (OrderIndex(self.order_count - 1), self.sent_cost() - before);
        Ticket { index, lines: Vec::new(), amends, removes: Vec::new(), notes, cost }
    }
}
