//! The change that the guest wants and has not yet confirmed.

use std::collections::BTreeMap;

use understudy_menu::{Line, OpenChoice};
use understudy_planner::ThingId;

use super::{Ledger, OrderIndex, SentLine, Standing, Ticket};
use crate::Notice;
use crate::ledger::Progress;

/// How many changes can be undone.
const MOST_UNDONE: usize = 8;

impl Ledger {
    pub fn has_basket(&self) -> bool {
        !self.added.is_empty() || !self.removed.is_empty()
    }

    /// The sent lines that the guest still wants, each with that quantity.
    pub fn kept(&self) -> impl Iterator<Item = (&SentLine, Line)> {
        self.sent.iter().filter_map(|entry| {
            let taken_off = self.removed.iter().find(|(id, _)| *id == entry.id).map_or(0, |&(_, count)| count);
            let quantity = entry.line.quantity - taken_off;
            (quantity > 0).then(|| (entry, Line { quantity, ..entry.line.clone() }))
        })
    }

    /// The whole order as the guest wants it: sent lines, then the basket.
    pub fn wanted(&self) -> Vec<Line> {
        self.kept().map(|(_, line)| line).chain(self.added.iter().cloned()).collect()
    }

    /// What the basket takes off the sent lines.
    pub fn removals(&self) -> Vec<(ThingId, Line)> {
        let line = |&(id, quantity): &(ThingId, u32)| Some((id, Line { quantity, ..self.entry(id)?.line.clone() }));
        self.removed.iter().filter_map(line).collect()
    }

    /// The first line of the basket that lacks a choice, and that choice.
    pub fn open_choice(&self) -> Option<(usize, OpenChoice)> {
        self.added.iter().enumerate().find_map(|(at, line)| Some((at, self.menu().open_choice(line)?)))
    }

    /// The whole order before each of its last few changes, the latest last.
    pub fn earlier(&self) -> &[Vec<Line>] {
        &self.earlier
    }

    /// The whole order with a set meal in the place of the basket's dishes that make one, or nearly do.
    pub fn with_a_meal(&self) -> Option<Vec<Line>> {
        let (meal, taken) = self.menu().meal_within(&self.added)?;
        let mut added = self.added.clone();
        taken.into_iter().for_each(|at| added[at].quantity -= 1);
        let rest = self.kept().map(|(_, line)| line).chain(added).filter(|line| line.quantity > 0);
        Some(rest.chain([meal]).collect())
    }

    /// Makes the basket the difference between the sent lines and `order`. What cannot be had becomes a notice.
    pub(crate) fn edit(&mut self, order: &[Line]) {
        let before = self.wanted();
        self.change_to(order);
        if self.earlier.last() == Some(&self.wanted()) {
            self.earlier.pop();
        } else if before != self.wanted() {
            self.earlier.drain(..(self.earlier.len() + 1).saturating_sub(MOST_UNDONE));
            self.earlier.push(before);
        }
    }

    fn change_to(&mut self, order: &[Line]) {
        self.progress = Progress::Unread;
        self.relabel_sent(order);
        let (added, removed) = self.difference(order);
        let is_locked = |id| self.entry(id).is_some_and(|entry| entry.locked);
        let too_late: Vec<ThingId> = removed.iter().map(|&(id, _)| id).filter(|&id| is_locked(id)).collect();
        if !too_late.is_empty() {
            // Half of a swap would leave the guest with both.
            self.withdrawn = added.into_iter().filter(|line| !self.added.contains(line)).collect();
            return too_late.into_iter().for_each(|id| self.notify_too_late(id));
        }
        let admitted: Vec<Line> = added.iter().filter_map(|line| self.admit(line.clone())).collect();
        let is_whole = admitted.len() == added.len();
        let (wanted, before) = (self.wanted(), std::mem::replace(&mut self.added, admitted));
        self.removed = removed;
        if !is_whole {
            // What cannot be had is no reason to lose what it was to replace.
            let now = self.wanted();
            let lost = wanted.into_iter().filter(|line| now.iter().all(|other| other.item != line.item));
            (self.added, self.removed) = self.difference(&now.iter().cloned().chain(lost).collect::<Vec<_>>());
        }
        self.check_allergies(&self.added.clone(), &before);
    }

    fn difference(&self, order: &[Line]) -> (Vec<Line>, Vec<(ThingId, u32)>) {
        let mut left = order.to_vec();
        let mut removed = Vec::new();
        // Of two like lines, the one that can still be changed is the one to take off.
        let (locked, free): (Vec<_>, Vec<_>) = self.sent.iter().partition(|entry| entry.locked);
        for entry in locked.into_iter().chain(free) {
            let mut missing = entry.line.quantity;
            for line in left.iter_mut().filter(|line| line.is_like(&entry.line)) {
                let kept = missing.min(line.quantity);
                line.quantity -= kept;
                missing -= kept;
            }
            if missing > 0 {
                removed.push((entry.id, missing));
            }
        }
        let mut added: Vec<Line> = Vec::new();
        for line in left.into_iter().filter(|line| line.quantity > 0) {
            match added.iter_mut().find(|other| other.is_like(&line)) {
                Some(like) => like.quantity = like.quantity.saturating_add(line.quantity),
                None => added.push(line),
            }
        }
        (added, removed)
    }

    pub fn is_confirmed(&self) -> bool {
        self.progress == Progress::Confirmed
    }

    /// Bars changes to lines. A basket that would change one is withdrawn whole, or a swap would bring both.
    pub fn lock(&mut self, ids: &[ThingId]) {
        self.sent.iter_mut().filter(|entry| ids.contains(&entry.id)).for_each(|entry| entry.locked = true);
        for (id, _) in self.removed.clone().into_iter().filter(|(id, _)| ids.contains(id)) {
            self.withdrawn.append(&mut self.added);
            self.clear_basket();
            self.notify_too_late(id);
        }
    }

    pub fn clear_basket(&mut self) {
        (self.added, self.removed, self.progress, self.read) = Default::default();
    }

    /// Whatever was last asked about the basket is to be asked again, since other talk has come between.
    pub fn ask_again(&mut self) {
        self.reopen(Progress::Read);
        self.reopen(Progress::Asked);
    }

    /// Even a confirmed basket is to be read back again, and whole.
    pub fn read_again(&mut self) {
        (self.progress, self.read) = Default::default();
    }

    /// After talk that a yes could be taken to answer, the basket has to be read back again.
    pub(crate) fn reopen(&mut self, from: Progress) {
        if self.progress == from {
            self.progress = Progress::Unread;
        }
    }

    fn notify_too_late(&mut self, id: ThingId) {
        if let Some(entry) = self.entry(id) {
            self.notify(Notice::TooLate(self.menu().item(entry.line.item).name.clone()));
        }
    }

    /// A yes counts only for a basket that was read back as it stands.
    pub(crate) fn confirm(&mut self) {
        if self.progress == Progress::Read && self.has_basket() {
            self.progress = Progress::Confirmed;
        }
    }

    /// A no to a read-back. What was to be taken off stays ordered, so the change as a whole is dropped.
    pub(crate) fn refuse(&mut self) {
        if self.progress == Progress::Read {
            self.progress = Progress::Refused;
            if !self.removed.is_empty() {
                self.clear_basket();
            }
        }
    }

    /// Sends a confirmed basket: one order, or one for each earlier order that it amends.
    pub(crate) fn place(&mut self) -> Vec<Ticket> {
        if self.progress != Progress::Confirmed {
            return Vec::new();
        }
        let mut by_order: BTreeMap<Option<OrderIndex>, Vec<SentLine>> = BTreeMap::new();
        for (id, line) in self.removals() {
            let entries = self.entry(id).map(|entry| SentLine { line, ..entry.clone() });
            entries.into_iter().for_each(|entry| by_order.entry(entry.order).or_default().push(entry));
        }
        if by_order.is_empty() {
            by_order.insert(None, Vec::new());
        }
        let mut tickets = Vec::new();
        for (amends, removes) in by_order {
            self.removed = removes.iter().map(|entry| (entry.id, entry.line.quantity)).collect();
            let before = self.sent_cost();
            self.let_go();
            let (index, first) = (OrderIndex(self.order_count), self.sent.len());
            std::mem::take(&mut self.added).into_iter().for_each(|line| _ = self.enter(line, Some(index)));
            tickets.push(Ticket { lines: self.sent[first..].to_vec(), removes, ..self.ticket(amends, before) });
        }
        self.read_again();
        tickets
    }

    /// Takes off the sent lines what the basket says to.
    pub(crate) fn let_go(&mut self) {
        self.sent = self.kept().map(|(entry, line)| SentLine { line, ..entry.clone() }).collect();
        self.removed.clear();
    }

    /// Enters a line with no order and no read-back, as a command is taken on. A thing that is one of a kind keeps
    /// the entry that it has.
    pub(crate) fn take(&mut self, line: &Line) -> ThingId {
        self.drop_from_basket(line);
        let known = self.sent.iter().find(|entry| self.catalog.rules.one_of_a_kind && entry.line.item == line.item);
        known.map(|entry| entry.id).unwrap_or_else(|| self.enter(line.clone(), None))
    }

    pub(crate) fn drop_from_basket(&mut self, line: &Line) {
        self.added.retain(|other| other != line);
    }

    pub(crate) fn enter(&mut self, line: Line, order: Option<OrderIndex>) -> ThingId {
        let (id, each) = (self.new_id(), self.menu().price_of_one(&line));
        let standing = Standing { is_takeaway: self.takeaway == Some(true), ..Standing::default() };
        let (number, (stage, locked, is_let_through)) = (id.0 + 1, Default::default());
        self.sent.push(SentLine { id, number, line, each, standing, order, stage, locked, is_let_through });
        id
    }

    pub(crate) fn new_id(&mut self) -> ThingId {
        self.next_entry += 1;
        ThingId(self.next_entry - 1)
    }
}
