//! A tab as others see it: its statement, its bill and its orders.

use understudy_wire::{
    Bill, DeviceId, ListedOrder, Money, NamedLine, PaymentId, PaymentRequest, PaymentState, PlacedOrder, StatedLine,
    StatedOrder, StatedPayment, StatedRequest, Statement,
};

use super::charges::cost_of;
use super::{Charge, Payment, Tab, TabOrder, TabRequest};

impl TabOrder {
    pub fn placed(&self) -> PlacedOrder {
        PlacedOrder { order: self.order.clone(), placed_at: self.placed_at }
    }
}

impl Tab {
    pub fn statement(&self) -> Statement {
        let is_unpaid = self.is_unpaid();
        let order = |it: &TabOrder| StatedOrder {
            id: it.order.id.clone(),
            state: it.state,
            waits_for_payment: it.waits_for_payment,
        };
        let line = |it: &Charge| StatedLine {
            id: it.ordered.id.clone(),
            order: self.orders[it.order].order.id.clone(),
            line: NamedLine { quantity: it.quantity, ..it.ordered.line.clone() },
            each: it.ordered.each(),
            free: it.free,
            price: it.price(),
            takeaway: it.is_takeaway,
            paid: !is_unpaid || self.unpaid_of(it) == 0 && self.has_unpaid_line(),
        };
        let payment = |it: &Payment| {
            let Payment { id, amount, tip, way, .. } = it.clone();
            StatedPayment { id, amount, tip, way, refundable: self.refundable(it) }
        };
        let request = self.requests.last().filter(|it| it.state != PaymentState::Paid).map(|it| StatedRequest {
            id: it.request.id.clone(),
            amount: it.request.amount,
            state: it.state,
            withdrawn: it.is_withdrawn,
            reason: it.reason.clone(),
        });
        let shares = self.shares();
        Statement {
            visit: self.visit.clone(),
            revision: self.entries.len(),
            place: self.place(),
            number: self.number(),
            name: self.orders.iter().rev().find_map(|it| it.order.name.clone()),
            opened_at: self.orders.first().map(|it| it.placed_at).unwrap_or_default(),
            orders: self.orders.iter().map(order).collect(),
            lines: self.charges.iter().map(line).collect(),
            currency: self.currency(),
            total: self.total,
            tax: cost_of(&self.charges, self.currency()).tax,
            paid: self.paid(),
            due: self.due(),
            unpaid: is_unpaid,
            bill: self.bill(),
            split_at: self.split.as_ref().filter(|_| !shares.is_empty()).map(|(at, _)| *at),
            shares,
            payments: self.payments.iter().map(|it| payment(&it.payment)).collect(),
            request,
            next_payment: self.next_payment(),
            settled: self.is_settled(),
        }
    }

    /// With none, what is due is a difference on lines that were paid for, and so none of those counts as paid.
    fn has_unpaid_line(&self) -> bool {
        self.charges.iter().any(|it| self.unpaid_of(it) > 0)
    }

    pub fn next_payment(&self) -> PaymentId {
        PaymentId::new(&self.visit, format_args!("p{}", self.entries.len()))
    }

    /// The bill as it was given, until it is paid.
    pub fn bill(&self) -> Option<Bill> {
        let bill = self.bill.as_ref()?;
        let orders = self.orders.iter().filter(|it| it.billed && !it.paid && !it.is_void());
        let orders = orders.map(|it| it.order.id.clone()).collect();
        Some(Bill { orders, total: bill.total, revision: bill.entry, ..self.empty_bill() })
    }

    /// What takes the place of a bill of which nothing is left.
    pub fn empty_bill(&self) -> Bill {
        Bill {
            visit: self.visit.clone(),
            place: self.place(),
            currency: self.currency(),
            revision: self.entries.len(),
            ..Bill::default()
        }
    }

    /// The orders that a kitchen may know of. Whether one waits for staff is for the caller to say.
    pub fn listed_orders(&self) -> Vec<ListedOrder> {
        let orders = self.orders.iter().zip(self.amounts()).filter(|(it, _)| !it.waits_for_payment);
        let list = |(it, amount): (&TabOrder, understudy_wire::Cost)| ListedOrder {
            placed: it.placed(),
            state: it.state,
            billed: it.billed,
            paid: it.paid,
            waits_for_staff: false,
            amount: Some(amount.total),
            undone: it.undone,
        };
        orders.map(list).collect()
    }

    /// `None` for a payment that no terminal has confirmed.
    pub(super) fn refundable(&self, payment: &Payment) -> Option<Money> {
        payment.reference.as_ref().and(self.request(&payment.id))?;
        let refunds = self.requests.iter().filter(|it| it.request.refunds.as_ref() == Some(&payment.id));
        let given_back: Money = refunds.filter(|it| it.state == PaymentState::Paid).map(|it| it.request.amount).sum();
        Some((payment.amount + given_back).max(Money::ZERO))
    }

    /// A request as its terminal is to hear it now.
    pub fn for_terminal(&self, asked: &TabRequest) -> PaymentRequest {
        let original = self.payments.iter().find(|it| Some(&it.payment.id) == asked.request.refunds.as_ref());
        PaymentRequest {
            refunds: original.and_then(|it| it.payment.reference.clone()),
            cancel: asked.is_withdrawn || asked.state.is_final(),
            ..self.ask(asked.request.id.clone(), asked.request.till.clone(), asked.request.amount)
        }
    }

    /// What the counter is asked for. Nothing is entered, since staff may take any part of it, or all at once.
    pub fn for_counter(&self) -> Option<PaymentRequest> {
        Some(self.ask(self.next_payment(), DeviceId::counter(), self.bill.as_ref()?.left))
    }

    fn ask(&self, id: PaymentId, till: DeviceId, amount: Money) -> PaymentRequest {
        let (place, number) = (self.place(), self.number());
        PaymentRequest { id, till, place, number, amount, currency: self.currency(), refunds: None, cancel: false }
    }
}
