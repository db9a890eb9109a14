//! One visit's entries, and what they come to.

use std::collections::BTreeMap;

use jiff::Timestamp;
use understudy_wire::{
    Currency, Money, Order, OrderId, OrderState, PaymentId, PaymentState, SIMULATED, Split, VisitId,
};

use super::charges::{Charge, cost_of};
use super::{Deed, Entry, Payment, TerminalRequest};

#[derive(Clone, Debug)]
pub struct TabOrder {
    pub order: Order,
    pub placed_at: Timestamp,
    /// `None` until a kitchen answers, and never `paid`.
    pub state: Option<OrderState>,
    pub waits_for_payment: bool,
    pub billed: bool,
    pub paid: bool,
    /// How many reports on it have been undone.
    pub undone: u32,
    /// The place in the tab of the first order of its ticket, which it amends directly or through others.
    pub ticket: usize,
}

impl TabOrder {
    pub fn is_void(&self) -> bool {
        self.state == Some(OrderState::Void)
    }

    /// It is for a kitchen to have, and none has said that it has it.
    pub fn is_unanswered(&self) -> bool {
        self.state.is_none() && !self.waits_for_payment
    }
}

#[derive(Clone, Debug)]
pub struct TabPayment {
    pub payment: Payment,
    pub at: Timestamp,
    /// Its place among the entries.
    pub entry: usize,
}

#[derive(Clone, Debug)]
pub struct TabRequest {
    pub request: TerminalRequest,
    pub at: Timestamp,
    pub state: PaymentState,
    pub reason: Option<String>,
    pub is_withdrawn: bool,
    /// It was called off with no word from the till, so money may have been taken all the same.
    pub is_in_doubt: bool,
    pub(super) entry: usize,
}

#[derive(Clone, Debug)]
pub(super) struct OpenBill {
    pub entry: usize,
    pub total: Money,
    pub left: Money,
}

/// All but `entries` is worked out from them.
#[derive(Clone, Debug, Default)]
pub struct Tab {
    pub(super) visit: VisitId,
    pub(super) entries: Vec<Entry>,
    pub(super) orders: Vec<TabOrder>,
    pub(super) free: BTreeMap<String, u32>,
    pub(super) charges: Vec<Charge>,
    pub(super) total: Money,
    pub(super) payments: Vec<TabPayment>,
    pub(super) requests: Vec<TabRequest>,
    pub(super) bill: Option<OpenBill>,
    /// With its place among the entries.
    pub(super) split: Option<(usize, Split)>,
    /// How many of each line have been paid for as part of a share.
    pub(super) paid_in_shares: BTreeMap<String, u32>,
    /// The shares of the split that have been paid, as they were then.
    pub(super) paid_shares: BTreeMap<usize, understudy_wire::Share>,
}

impl Tab {
    pub fn of(visit: VisitId, entries: Vec<Entry>) -> Self {
        let undone: Vec<usize> =
            entries.iter().filter_map(|it| if let Deed::Undone(at) = it.deed { Some(at) } else { None }).collect();
        let mut tab = Self { visit, ..Self::default() };
        for (at, entry) in entries.into_iter().enumerate() {
            match &entry.deed {
                Deed::Reported { order, .. } if undone.contains(&at) => tab.change(order, |it| it.undone += 1),
                Deed::Paid(Payment { order, .. }) if undone.contains(&at) => {
                    order.iter().for_each(|order| tab.change(order, |it| it.undone += 1));
                }
                _ => tab.take_in(&entry),
            }
            tab.entries.push(entry);
        }
        tab
    }

    pub(super) fn push(&mut self, entry: Entry) {
        let is_undoing = matches!(entry.deed, Deed::Undone(_));
        self.take_in(&entry);
        self.entries.push(entry);
        if is_undoing {
            *self = Self::of(self.visit.clone(), std::mem::take(&mut self.entries));
        }
    }

    fn take_in(&mut self, &Entry { at, ref deed }: &Entry) {
        let entry = self.entries.len();
        match deed.clone() {
            Deed::Ordered { order, waits_for_payment } => {
                let amended = order.amends.as_ref().and_then(|id| self.order(id));
                let ticket = amended.map_or(self.orders.len(), |it| it.ticket);
                let (order, placed_at, (state, billed, paid, undone)) = (*order, at, Default::default());
                self.orders.push(TabOrder { order, placed_at, state, waits_for_payment, billed, paid, undone, ticket });
                self.reckon();
            }
            Deed::Released(order) => self.change(&order, |it| it.waits_for_payment = false),
            Deed::Reported { order, state } => {
                self.change(&order, |it| it.state = it.state.max(Some(state)));
                self.reckon();
            }
            Deed::Free { line, quantity } => {
                self.free.insert(line, quantity);
                self.reckon();
            }
            Deed::Moved(place) => self.orders.iter_mut().for_each(|it| it.order.place.clone_from(&place)),
            Deed::Billed => {
                self.orders.iter_mut().filter(|it| !it.is_void()).for_each(|it| it.billed = true);
                let total = self.due().max(Money::ZERO);
                self.bill = self.is_unpaid().then_some(OpenBill { entry, total, left: total });
            }
            Deed::Split(split) => (self.split, self.paid_shares) = (Some((entry, split)), BTreeMap::new()),
            Deed::Requested(request) => {
                let (state, reason, is_withdrawn, is_in_doubt) = Default::default();
                self.requests.push(TabRequest { request, at, state, reason, is_withdrawn, is_in_doubt, entry });
            }
            Deed::Withdrawn(id) => self.change_request(&id, |it| it.is_withdrawn = true),
            Deed::Answered { payment, state, reason } => self.change_request(&payment, |it| {
                it.is_in_doubt = it.state == PaymentState::Unknown && state.is_final();
                (it.state, it.reason) = (state, reason);
            }),
            Deed::Paid(payment) => self.take_payment(TabPayment { payment, at, entry }),
            Deed::Undone(_) | Deed::Lost => {}
        }
    }

    fn take_payment(&mut self, taken: TabPayment) {
        let Payment { id, amount, share, order, .. } = taken.payment.clone();
        share.into_iter().for_each(|share| self.pay_share(share, amount));
        self.payments.push(taken);
        self.change_request(&id, |it| (it.state, it.is_in_doubt) = (PaymentState::Paid, false));
        self.bill.iter_mut().for_each(|bill| bill.left = bill.left - amount);
        let covers_all = self.due() <= Money::ZERO;
        let covers_bill = self.bill.as_ref().is_some_and(|bill| bill.left <= Money::ZERO);
        match order {
            Some(order) => self.change(&order, |it| it.paid = true),
            None => {
                let standing = self.orders.iter_mut().filter(|it| !it.is_void());
                standing.for_each(|it| it.paid |= covers_all || covers_bill && it.billed);
            }
        }
        let awaits_report = self.unpriced_orders().any(|it| it.billed && !it.paid);
        self.bill.take_if(|_| (covers_all || covers_bill) && !awaits_report);
        self.split.take_if(|_| covers_all);
    }

    fn reckon(&mut self) {
        self.charges = self.charges_after(self.orders.len());
        self.total = cost_of(&self.charges, self.currency()).total;
    }

    fn change(&mut self, id: &OrderId, change: impl FnOnce(&mut TabOrder)) {
        _ = self.orders.iter_mut().find(|it| it.order.id == *id).map(change);
    }

    fn change_request(&mut self, id: &PaymentId, change: impl FnOnce(&mut TabRequest)) {
        _ = self.requests.iter_mut().find(|it| it.request.id == *id).map(change);
    }

    pub fn visit(&self) -> &VisitId {
        &self.visit
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Oldest first.
    pub fn orders(&self) -> &[TabOrder] {
        &self.orders
    }

    pub fn order(&self, id: &OrderId) -> Option<&TabOrder> {
        self.orders.iter().find(|it| it.order.id == *id)
    }

    /// The lines that are still wanted.
    pub fn charges(&self) -> &[Charge] {
        &self.charges
    }

    /// Those that have not been undone.
    pub fn payments(&self) -> &[TabPayment] {
        &self.payments
    }

    pub fn request(&self, id: &PaymentId) -> Option<&TabRequest> {
        self.requests.iter().find(|it| it.request.id == *id)
    }

    /// What a terminal has been asked for, and has yet to settle.
    pub fn open_request(&self) -> Option<&TabRequest> {
        self.requests.iter().find(|it| !it.state.is_final())
    }

    pub fn currency(&self) -> Currency {
        self.orders.first().map(|it| it.order.currency).unwrap_or_default()
    }

    /// What staff and guests call it.
    pub fn number(&self) -> u32 {
        self.orders.first().map_or(0, |it| it.order.number)
    }

    pub fn place(&self) -> String {
        self.orders.first().map(|it| it.order.place.clone()).unwrap_or_default()
    }

    pub fn total(&self) -> Money {
        self.total
    }

    /// Payments less refunds, without tips.
    pub fn paid(&self) -> Money {
        self.payments.iter().map(|it| it.payment.amount).sum()
    }

    /// It is negative when a refund is owed.
    pub fn due(&self) -> Money {
        self.total - self.paid()
    }

    /// The orders that have a line with no price, which only a person can charge for.
    pub(super) fn unpriced_orders(&self) -> impl Iterator<Item = &TabOrder> {
        self.charges.iter().filter(|it| it.ordered.unpriced && it.free < it.quantity).map(|it| &self.orders[it.order])
    }

    pub fn is_unpaid(&self) -> bool {
        self.due() > Money::ZERO || self.unpriced_orders().any(|it| !it.paid)
    }

    /// Whether anything of an order's ticket is still wanted.
    pub fn is_wanted(&self, order: &TabOrder) -> bool {
        self.charges.iter().any(|it| self.orders[it.order].ticket == order.ticket)
    }

    /// Whether a kitchen has yet to hear of an order, or to bring some of it to this state.
    pub fn is_short_of(&self, state: OrderState) -> bool {
        self.orders.iter().any(TabOrder::is_unanswered)
            || self.charges.iter().any(|it| self.orders[it.order].state < Some(state))
    }

    /// Nothing is left to make, collect, pay or give back.
    pub fn is_settled(&self) -> bool {
        let is_even = self.due().is_zero() && !self.is_unpaid() && self.open_request().is_none();
        is_even && !self.is_short_of(OrderState::Collected)
    }

    /// The simulated till has "paid" it, so it is no real sale.
    pub fn is_simulated(&self) -> bool {
        self.payments.iter().any(|it| it.payment.way == SIMULATED)
    }
}
