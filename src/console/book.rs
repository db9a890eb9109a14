//! One kiosk's open orders: what it says of each, and what kitchens and tills have reported.

use std::collections::VecDeque;

use jiff::Timestamp;
use understudy_wire::{ListedOrder, Money, Order, OrderId, OrderState, OrderStatus};

use super::Millis;
use super::order::{OrderStage, Progress};

/// An order beyond this many is neither shown nor answered, so its kiosk goes on sending it.
const MOST_OPEN: usize = 1500;
const MOST_REMEMBERED: usize = 500;

pub struct BookedOrder {
    pub order: Order,
    pub since: Millis,
    pub progress: Progress,
    /// What it adds to the bill now.
    pub amount: Money,
    pub billed: bool,
    pub waits_for_staff: bool,
    /// The kiosk is done with it. It stays while the order that it amends is open.
    pub closed: bool,
    /// What the kiosk knows; `None` until the order shows in its `open_orders`.
    listed: Option<Progress>,
}

impl BookedOrder {
    pub fn is_paid(&self) -> bool {
        self.progress.paid || self.listed.is_some_and(|listed| listed.paid)
    }
}

/// An order that is not in the book: it has closed, or a report on it came first.
struct Remembered {
    id: OrderId,
    progress: Progress,
    closed: bool,
}

#[derive(Default)]
pub struct Book {
    /// Oldest first.
    pub entries: Vec<BookedOrder>,
    remembered: VecDeque<Remembered>,
    /// The ids of new orders, until the owner takes them.
    pub arrivals: Vec<OrderId>,
    /// Voids of orders that the kiosk may have closed without hearing of them.
    late_voids: Vec<OrderStatus>,
}

impl Book {
    /// Takes a message on `orders`. A repeat means that the kiosk has missed the answer, which this gives again.
    pub fn hear_order(&mut self, order: &Order, since: Millis) -> Vec<OrderStatus> {
        let closed = self.remembered.iter().find(|it| it.id == order.id && it.closed).map(|it| it.progress);
        let progress = closed.or_else(|| self.enter(order, since).map(|entry| entry.progress));
        reports(&order.id, progress.unwrap_or_default(), Progress::default()).collect()
    }

    pub fn hear_open_orders(&mut self, orders: &[ListedOrder], on_our_clock: impl Fn(Timestamp) -> Millis) {
        for entry in &mut self.entries {
            // One that has never been listed may be newer than this list.
            entry.closed = entry.listed.is_some() || entry.progress.stage >= OrderStage::Ready;
        }
        for order in orders {
            let Some(entry) = self.enter(&order.placed.order, on_our_clock(order.placed.placed_at)) else { continue };
            let listed = Progress::of(order);
            (entry.listed, entry.progress, entry.closed) = (Some(listed), entry.progress.after(listed), false);
            // Its party may have moved.
            entry.order.place.clone_from(&order.placed.order.place);
            entry.amount = order.amount.unwrap_or(entry.order.total);
            (entry.billed, entry.waits_for_staff) = (order.billed, order.waits_for_staff);
        }
        while let Some(at) = self.entries.iter().position(|it| it.closed && self.amended_by(it).is_none()) {
            let BookedOrder { order, progress, listed, .. } = self.entries.remove(at);
            if progress.stage == OrderStage::Void && listed.is_none_or(|it| it.stage != OrderStage::Void) {
                self.late_voids.push(OrderStatus { id: order.id.clone(), state: OrderState::Void });
            }
            self.remember(Remembered { id: order.id, progress, closed: true });
        }
    }

    /// Notes a report, whether ours or another kitchen's.
    pub fn note(&mut self, id: &OrderId, progress: Progress) {
        let open = self.entries.iter_mut().find(|it| it.order.id == *id).map(|it| &mut it.progress);
        match open.or_else(|| self.remembered.iter_mut().find(|it| it.id == *id).map(|it| &mut it.progress)) {
            Some(known) => *known = known.and(progress),
            None => self.remember(Remembered { id: id.clone(), progress, closed: false }),
        }
    }

    /// The reports that the kiosk's `open_orders` does not show yet.
    pub fn unheard(&self) -> impl Iterator<Item = OrderStatus> {
        let open = self.entries.iter().filter(|entry| !entry.closed);
        open.flat_map(|it| reports(&it.order.id, it.progress, it.listed.unwrap_or_default()))
    }

    /// What to tell a kiosk that is there.
    pub fn take_due(&mut self) -> Vec<OrderStatus> {
        std::mem::take(&mut self.late_voids).into_iter().chain(self.unheard()).collect()
    }

    /// The reports on orders that have not been seen, as after a restart with the broker away.
    pub fn unmatched(&self) -> impl Iterator<Item = OrderStatus> {
        let unseen = self.remembered.iter().filter(|it| !it.closed);
        unseen.flat_map(|it| reports(&it.id, it.progress, Progress::default()))
    }

    /// Only an earlier order counts, so that a chain of amendments always ends.
    fn amended_by(&self, entry: &BookedOrder) -> Option<&BookedOrder> {
        let amends = entry.order.amends.as_ref()?;
        self.entries.iter().take_while(|it| it.order.id != entry.order.id).find(|it| it.order.id == *amends)
    }

    fn enter(&mut self, order: &Order, since: Millis) -> Option<&mut BookedOrder> {
        let id = order.id.clone();
        if let Some(at) = self.entries.iter().position(|it| it.order.id == id) {
            return self.entries.get_mut(at);
        }
        // An order without an id could never be answered.
        if id.0.is_empty() || self.entries.len() >= MOST_OPEN {
            return None;
        }
        let order = order.clone();
        let before = self.remembered.iter().position(|it| it.id == id).and_then(|at| self.remembered.remove(at));
        let progress = before.as_ref().map(|it| it.progress).unwrap_or_default();
        if before.is_none_or(|it| !it.closed) {
            self.arrivals.push(id.clone());
        }
        // An amendment can overtake its order when that one is being resent.
        let at = self.entries.iter().position(|it| it.order.amends.as_ref() == Some(&id)).unwrap_or(self.entries.len());
        let entry = BookedOrder {
            amount: order.total,
            order,
            since,
            progress,
            billed: false,
            waits_for_staff: false,
            closed: false,
            listed: None,
        };
        self.entries.insert(at, entry);
        self.entries.get_mut(at)
    }

    fn remember(&mut self, order: Remembered) {
        self.remembered.push_back(order);
        if self.remembered.len() > MOST_REMEMBERED {
            self.remembered.pop_front();
        }
    }
}

fn reports(id: &OrderId, progress: Progress, known: Progress) -> impl Iterator<Item = OrderStatus> {
    progress.reports_beyond(known).map(move |state| OrderStatus { id: id.clone(), state })
}
