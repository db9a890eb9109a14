//! The account owns what was ordered and paid. The ledger follows its word, and says what that has changed.

use serde::{Deserialize, Serialize};
use understudy_menu::Line;
use understudy_planner::ThingId;
use understudy_wire::{Money, OrderState};

use crate::ledger::Progress;
use crate::{Ledger, OrderIndex, SentLine, Standing};

/// What the account says of the visit as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Balance {
    pub paid: Money,
    pub has_payment: bool,
    /// The guest has a bill that is not yet paid.
    pub is_billed: bool,
}

/// A line as the account has it.
pub struct BookedLine {
    pub number: usize,
    pub line: Line,
    pub each: Money,
    pub order: OrderIndex,
    pub standing: Standing,
}

/// Each line has the quantity that the change is about.
#[derive(Debug, Default)]
pub struct Changes {
    /// The lines that are gone whole, as they were.
    pub gone: Vec<SentLine>,
    pub reduced: Vec<Line>,
    pub added: Vec<Line>,
    pub freed: Vec<Line>,
    /// Those that a kitchen has newly reported ready or collected.
    pub ready: Vec<ThingId>,
    pub collected: Vec<ThingId>,
    /// Those that are gone, fewer, or no longer ready.
    pub disturbed: Vec<ThingId>,
}

impl Ledger {
    /// `ready_stage` is the stage of a line that waits to be fetched.
    pub fn follow(
        &mut self,
        lines: Vec<BookedLine>,
        balance: Balance,
        order_count: usize,
        ready_stage: usize,
    ) -> Changes {
        (self.balance, self.order_count) = (balance, order_count);
        let is_gone = |entry: &mut SentLine| entry.order.is_some() && lines.iter().all(|it| it.number != entry.number);
        let gone: Vec<SentLine> = self.sent.extract_if(.., is_gone).collect();
        let mut changes = Changes { disturbed: gone.iter().map(|it| it.id).collect(), gone, ..Changes::default() };
        self.next_entry = lines.iter().map(|it| it.number).fold(self.next_entry, usize::max);
        lines.into_iter().for_each(|line| self.follow_line(line, ready_stage, &mut changes));
        if self.removed.extract_if(.., |(id, _)| changes.disturbed.contains(id)).count() > 0 {
            self.progress = Progress::Unread;
        }
        if !(changes.disturbed.is_empty() && changes.added.is_empty()) {
            // "Undo that" must not bring back what staff have changed.
            self.earlier.clear();
        }
        changes
    }

    fn follow_line(&mut self, booked: BookedLine, ready_stage: usize, changes: &mut Changes) {
        let BookedLine { number, line, each, order, standing } = booked;
        let known = self.sent.iter().position(|it| it.order.is_some() && it.number == number);
        let at = known.unwrap_or_else(|| {
            self.enter(Line { quantity: 0, ..line.clone() }, Some(order));
            self.sent.len() - 1
        });
        let before = self.sent[at].clone();
        let some = |quantity: u32| (quantity > 0).then(|| Line { quantity, ..before.line.clone() });
        changes.reduced.extend(some(before.line.quantity.saturating_sub(line.quantity)));
        changes.added.extend(some(line.quantity.saturating_sub(before.line.quantity)));
        changes.freed.extend(some(standing.free.saturating_sub(before.standing.free)));
        let ready = Some(OrderState::Ready);
        let is_recalled = standing.state < ready && before.standing.state >= ready && before.stage <= ready_stage;
        changes.disturbed.extend((is_recalled || line.quantity < before.line.quantity).then_some(before.id));
        let mut entry =
            SentLine { number, each, standing, line: Line { quantity: line.quantity, ..before.line }, ..before };
        if is_recalled {
            // Under a new id, nothing that the planner meant to do with it is still due.
            (entry.id, entry.stage, entry.locked) = (self.new_id(), 0, false);
        }
        match standing.state.filter(|&state| Some(state) > before.standing.state) {
            Some(OrderState::Ready) => changes.ready.push(entry.id),
            Some(OrderState::Collected) => changes.collected.push(entry.id),
            _ => {}
        }
        self.sent[at] = entry;
    }

    /// Counts lines as served, because a person has taken them.
    pub fn serve(&mut self, ids: &[ThingId]) {
        self.advance(ids, self.catalog.rules.stages.len() - 1);
    }

    pub fn balance(&self) -> Balance {
        self.balance
    }

    pub fn unpaid(&self) -> impl Iterator<Item = &SentLine> {
        self.sent.iter().filter(|entry| entry.order.is_some() && !entry.standing.is_paid)
    }

    /// The account is about to be asked for the bill.
    pub fn bill(&mut self) {
        self.balance.is_billed = self.unpaid().count() > 0;
    }

    /// The account is about to be told that the bill is paid. Gives whether there was one.
    pub(crate) fn settle(&mut self) -> bool {
        let was_billed = std::mem::take(&mut self.balance.is_billed);
        if was_billed {
            self.sent.iter_mut().for_each(|entry| entry.standing.is_paid = true);
            self.balance = Balance { paid: self.sent_cost().total, has_payment: true, is_billed: false };
        }
        was_billed
    }
}
