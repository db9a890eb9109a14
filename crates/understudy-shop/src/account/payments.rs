//! Payments and refunds, and what a terminal is asked for. It is asked for one thing at a time, and by itself never
//! again after an outcome that nobody knows.

use jiff::Timestamp;
use understudy_wire::{DeviceId, Money, PaymentId, PaymentState, PaymentStatus, VisitId};

use super::{Account, Deed, Outcome, Payment, Tab, TabOrder, TerminalRequest};

/// The way of a payment whose till does not say.
const UNSAID_WAY: &str = "other";
const LONGEST_TEXT: usize = 200;

impl Account {
    /// Takes in a till's word. Money that was taken is always entered, once, even if it is no longer due.
    pub fn hear_till(&mut self, at: Timestamp, status: PaymentStatus) -> Outcome {
        let PaymentStatus { id, state, amount, tip, way, reference, share, reason } = status;
        let (visit, short) = (id.visit(), |text: String| text.trim().chars().take(LONGEST_TEXT).collect::<String>());
        let tab = self.known(&visit)?;
        let asked = tab.request(&id);
        if state != PaymentState::Paid {
            if asked.is_some_and(|it| !it.state.is_final() && it.state != state) {
                self.enter(at, &visit, Deed::Answered { payment: id, state, reason: reason.map(short) });
            }
            return Ok(());
        }
        // A repeat must not bring back what staff have undone, but a terminal's own word beats theirs.
        let was_entered = tab.entries.iter().any(|it| matches!(&it.deed, Deed::Paid(paid) if paid.id == id));
        if asked.map_or(was_entered, |it| it.state == PaymentState::Paid) {
            return Ok(());
        }
        let payment = Payment {
            amount: amount.or(asked.map(|it| it.request.amount)).ok_or("`paid` needs an `amount`")?,
            tip: tip.unwrap_or_default(),
            way: way.map(short).filter(|way| !way.is_empty()).unwrap_or_else(|| UNSAID_WAY.to_owned()).to_lowercase(),
            share: asked.map_or(share, |it| it.request.share),
            reference: reference.map(short),
            order: None,
            id,
        };
        self.enter(at, &visit, Deed::Paid(payment));
        Ok(())
    }

    pub fn undo_payment(&mut self, at: Timestamp, id: &PaymentId) -> Outcome {
        let tab = self.known(&id.visit())?;
        let taken = tab.payments.iter().find(|it| it.payment.id == *id).ok_or("there is no such payment")?;
        if tab.refundable(&taken.payment).is_some() {
            return Err(
                "the terminal has moved that money; take the dishes off or make them free, then refund it".into()
            );
        }
        self.enter(at, &id.visit(), Deed::Undone(taken.entry));
        Ok(())
    }

    /// Staff ask a terminal for a share, an amount, or else all that is due.
    pub fn charge(
        &mut self,
        at: Timestamp,
        visit: &VisitId,
        till: &DeviceId,
        amount: Option<Money>,
        share: Option<usize>,
    ) -> Outcome {
        let tab = self.known(visit)?;
        let of_share = |at| tab.shares().into_iter().nth(at).filter(|it| !it.paid).ok_or("that share is not due");
        let amount = share.map(of_share).transpose()?.map(|it| it.amount).or(amount).unwrap_or(tab.due());
        if amount <= Money::ZERO || amount > tab.due() {
            return Err(format!("give an amount up to the {} that is due", tab.due().written(tab.currency())));
        }
        let request = TerminalRequest { share, by_staff: true, ..tab.new_request(till, amount)? };
        self.enter(at, visit, Deed::Requested(request));
        Ok(())
    }

    /// Asks the terminal that took a payment to give back as much of what is owed as it can.
    pub fn refund(&mut self, at: Timestamp, id: &PaymentId) -> Outcome {
        let tab = self.known(&id.visit())?;
        let refundable = tab.payments.iter().find(|it| it.payment.id == *id).and_then(|it| tab.refundable(&it.payment));
        let (refundable, original) = refundable.zip(tab.request(id)).ok_or("no terminal took that payment")?;
        let amount = refundable.min(-tab.due());
        if amount <= Money::ZERO {
            return Err("nothing is owed back on it; first take a dish off or make it free".to_owned());
        }
        let request = tab.new_request(&original.request.till, -amount)?;
        self.enter(
            at,
            &id.visit(),
            Deed::Requested(TerminalRequest { refunds: Some(id.clone()), by_staff: true, ..request }),
        );
        Ok(())
    }

    pub fn withdraw(&mut self, at: Timestamp, id: &PaymentId) -> Outcome {
        let open = self.known(&id.visit())?.open_request().filter(|it| it.request.id == *id);
        if !open.ok_or("that payment is not open")?.is_withdrawn {
            self.enter(at, &id.visit(), Deed::Withdrawn(id.clone()));
        }
        Ok(())
    }

    /// Asks a terminal for the bill of the guest who is at the kiosk. What earlier guests left on it is withdrawn, so
    /// that this one does not pay theirs.
    pub fn ask_terminal(&mut self, at: Timestamp, visits: &[VisitId], till: &DeviceId) {
        // Tables take turns at the one terminal.
        let is_free = visits.iter().all(|visit| self.tab(visit).and_then(Tab::open_request).is_none());
        let next = visits.iter().find_map(|visit| Some((visit, self.tab(visit)?.next_request(till)?)));
        let Some((visit, request)) = next.filter(|_| is_free) else { return };
        let left_behind = self.open().filter_map(Tab::open_request).filter(|it| !it.request.by_staff);
        for id in left_behind.map(|it| it.request.id.clone()).collect::<Vec<_>>() {
            _ = self.withdraw(at, &id);
        }
        self.enter(at, visit, Deed::Requested(request));
    }
}

impl Tab {
    /// What it means that an order is reported `paid` with no amount: its own part of what is due.
    pub(super) fn payment_for(&self, order: &TabOrder) -> Payment {
        let amounts: Vec<(&TabOrder, Money)> =
            self.orders.iter().zip(self.amounts().iter().map(|it| it.total)).collect();
        let own = amounts.iter().filter(|(it, _)| it.order.id == order.order.id).map(|it| it.1).sum::<Money>();
        let of_ticket = amounts.iter().filter(|(it, _)| it.ticket == order.ticket).map(|it| it.1).sum::<Money>();
        let is_for_ticket =
            |it: &&Payment| it.order.as_ref().and_then(|id| self.order(id)).is_some_and(|it| it.ticket == order.ticket);
        let paid: Money = self.payments.iter().map(|it| &it.payment).filter(is_for_ticket).map(|it| it.amount).sum();
        let is_last = self.orders.iter().all(|it| it.paid || it.is_void() || it.order.id == order.order.id);
        let amount = if is_last && !order.is_void() { self.due() } else { own.min(of_ticket - paid).min(self.due()) };
        let (id, way, order) = (self.next_payment(), UNSAID_WAY.to_owned(), Some(order.order.id.clone()));
        Payment { id: PaymentId(format!("{id}r")), amount: amount.max(Money::ZERO), way, order, ..Payment::default() }
    }

    fn new_request(&self, till: &DeviceId, amount: Money) -> Result<TerminalRequest, String> {
        if self.open_request().is_some() {
            return Err("the terminal has yet to settle the last payment".to_owned());
        }
        let id = PaymentId::new(&self.visit, format_args!("t{}", self.entries.len()));
        Ok(TerminalRequest { id, till: till.clone(), amount, share: None, refunds: None, by_staff: false })
    }

    /// The next share of the bill, or all that is left of it.
    fn next_to_pay(&self) -> Option<(Money, Option<usize>)> {
        let bill = self.bill.as_ref().filter(|_| self.unpriced_orders().all(|it| it.paid))?;
        let share = self.shares().into_iter().enumerate().find(|(_, it)| !it.paid && it.amount > Money::ZERO);
        let next = share.map_or((bill.left.min(self.due()), None), |(at, share)| (share.amount, Some(at)));
        Some(next).filter(|(amount, _)| *amount > Money::ZERO)
    }

    fn next_request(&self, till: &DeviceId) -> Option<TerminalRequest> {
        let (amount, share) = self.next_to_pay()?;
        let asked_anew = self.bill.as_ref().map(|it| it.entry).max(self.split.as_ref().map(|it| it.0));
        let may_ask =
            self.requests.last().is_none_or(|it| it.state == PaymentState::Paid || asked_anew > Some(it.entry));
        let may_ask = may_ask && self.requests.iter().all(|it| !it.is_in_doubt);
        Some(TerminalRequest { share, ..self.new_request(till, amount).ok().filter(|_| may_ask)? })
    }

    /// Whether the terminal is showing an amount that the guest should no longer pay.
    pub fn is_request_stale(&self) -> bool {
        self.open_request().is_some_and(|it| match &it.request {
            TerminalRequest { refunds: Some(_), .. } => false,
            TerminalRequest { by_staff: true, amount, .. } => *amount > self.due(),
            TerminalRequest { amount, share, .. } => self.next_to_pay() != Some((*amount, *share)),
        })
    }
}
