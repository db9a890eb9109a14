//! What kitchens, tills, printers and staff put into the account.

use jiff::civil::Date;
use understudy_shop::account::{Tab, sales};
use understudy_wire::{Amendment, Control, OrderId, OrderStatus, PaymentStatus, Sales, VisitId};

use super::Live;
use super::controls::plain;
use super::requests::Outcome;
use crate::mqtt::{self, Channel, Received, random_id};

/// The kiosk's loop waits for a report, so one for longer is left to `understudy sales`.
const LONGEST_REPORT_DAYS: i64 = 31;

impl Live {
    /// While the journal is behind, a payment is left for its sender to repeat.
    pub(super) fn hear_report(&mut self, message: &Received) -> Option<()> {
        let (now, time) = (self.clock.now(), mqtt::now());
        match message.topic.channel {
            Channel::OrderStatus => {
                let status: OrderStatus = message.read()?;
                self.tab_with(&status.id).ok()?;
                self.dispatch.outstanding.trade.account.report(time, status);
            }
            Channel::PaymentStatus if self.recorder.failure.is_none() => {
                let status: PaymentStatus = message.read()?;
                self.dispatch.outstanding.trade.terminal.note_answer(now, &status.id);
                let known = self.tab(&status.id.visit());
                let outcome = known.and_then(|_| self.dispatch.outstanding.trade.account.hear_till(time, status));
                outcome.unwrap_or_else(|reason| tracing::warn!("ignored a payment: {}", reason.escape_debug()));
            }
            Channel::PrintStatus => {
                let trade = &mut self.dispatch.outstanding.trade;
                trade.prints.hear(time, message.read()?, &mut trade.account);
            }
            _ => {}
        }
        Some(())
    }

    /// Carries out a control that is about a tab. With a `revision`, only if the tab has not changed since.
    pub(super) fn keep_books(&mut self, control: Control, revision: Option<usize>) -> Outcome {
        use Control::*;
        let tab = match &control {
            Send { order } | Amend { order, .. } | Undo { order } | Reprint { order } => self.tab_with(order)?,
            Split { tab, .. } | Charge { tab, .. } | Receipt { tab } | Recall { tab } => self.tab(tab)?,
            CancelPayment { payment } | UndoPayment { payment } | Refund { payment } => self.tab(&payment.visit())?,
            other => return Err(format!("{other} is not about a tab")),
        };
        if revision.is_some_and(|revision| revision != tab.entries().len()) {
            return Err("the order has changed since that was shown; look at it again".to_owned());
        }
        let (now, time, outstanding) = (self.clock.now(), mqtt::now(), &mut self.dispatch.outstanding);
        let (trade, visit) = (&mut outstanding.trade, tab.visit());
        match control {
            Send { order } if trade.account.release(time, &order) => Ok(()),
            Send { order } => trade.deliveries.send_again(now, &order).map(|()| outstanding.alerts.withdraw(&order.0)),
            _ if self.recorder.failure.is_some() => {
                Err("the journal cannot be written, so no tab can change".to_owned())
            }
            Amend { order, changes } => {
                let note = changes.note.as_deref().filter(|note| !note.trim().is_empty()).map(plain).transpose()?;
                trade.account.amend(time, &order, OrderId(random_id()), Amendment { note, ..changes })
            }
            Undo { order } => trade.account.undo(time, &order),
            Reprint { order } => trade.prints.reprint_ticket(&tab, &order),
            Receipt { .. } => trade.prints.reprint_receipt(&tab),
            Split { split, .. } => trade.account.split(time, visit, split),
            Charge { amount, share, .. } => {
                let till = trade.terminal.till.as_ref().ok_or("this kiosk has no terminal; name one with --till")?;
                trade.account.charge(time, visit, till, amount, share)
            }
            CancelPayment { payment } => trade.account.withdraw(time, &payment),
            UndoPayment { payment } => trade.account.undo_payment(time, &payment),
            Refund { payment } => trade.account.refund(time, &payment),
            _ => Ok(()),
        }
    }

    /// A copy of a tab, which the account then has at hand even if it was closed long ago.
    fn tab(&mut self, visit: &VisitId) -> Result<Tab, String> {
        let known = self.dispatch.outstanding.trade.account.tab(visit).cloned();
        self.or_stored(known, |journal| journal.tab(visit)).ok_or_else(|| format!("there is no tab {visit}"))
    }

    fn tab_with(&mut self, order: &OrderId) -> Result<Tab, String> {
        let known = self.dispatch.outstanding.trade.account.tab_of(order).cloned();
        self.or_stored(known, |journal| journal.tab_with(order)).ok_or_else(|| format!("there is no order {order}"))
    }

    fn or_stored(
        &mut self,
        known: Option<Tab>,
        read: impl FnOnce(&crate::journal::Journal) -> anyhow::Result<Option<Tab>>,
    ) -> Option<Tab> {
        known.or_else(|| {
            // A journal that is behind may lack the tab's last entries.
            let journal = Some(&self.recorder.journal).filter(|_| self.recorder.failure.is_none())?;
            let stored = read(journal).inspect_err(|error| tracing::warn!("{error:#}")).ok()??;
            self.dispatch.outstanding.trade.account.recall(stored.clone());
            Some(stored)
        })
    }

    pub(super) fn sales(&self, first: Option<Date>, last: Option<Date>) -> Result<Vec<Sales>, String> {
        let period = crate::reports::local_days(first, last);
        if !(0..24 * LONGEST_REPORT_DAYS).contains(&period.last.duration_since(period.first).as_hours()) {
            return Err(format!("give from 1 to {LONGEST_REPORT_DAYS} days; `understudy sales` takes more"));
        }
        Ok(sales(&self.recorder.journal.tabs_of(&period).map_err(|error| format!("{error:#}"))?, &period))
    }

    /// Brings the visit up to date with its tab. What it does then may change the tab again.
    pub(super) fn follow_account(&mut self) {
        while let Some(statement) = self.kiosk.floor.behind(&self.dispatch.outstanding.trade.account) {
            if let Err(reason) = self.apply(statement) {
                return tracing::warn!("the visit cannot follow its tab: {reason}");
            }
        }
    }
}
