//! The account, and all that follows from its entries: orders for the kitchen, requests for a till, and paper.

mod deliveries;
mod listing;
mod paper;
mod prints;
mod terminal;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use deliveries::Deliveries;
use jiff::Timestamp;
pub use prints::Prints;
pub use terminal::Terminal;
use understudy_shop::account::{Account, Deed, Tab};
use understudy_wire::{DeviceId, Money, VisitId};

use super::Duty;
use crate::journal::{Journal, Kind, Write};

/// How a kiosk takes money and prints.
#[derive(Clone, Debug, Default)]
pub struct Checkout {
    /// The till that is asked for payments. With none, staff take them at the counter.
    pub terminal: Option<DeviceId>,
    pub pays_first: bool,
    pub ticket_printer: Option<DeviceId>,
    pub receipt_printer: Option<DeviceId>,
    /// The rows at the top of a receipt.
    pub receipt_header: Vec<String>,
}

#[derive(Clone)]
pub struct Trade {
    pub account: Account,
    pub deliveries: Deliveries,
    pub terminal: Terminal,
    pub prints: Prints,
    /// What new entries have called for, until it is taken.
    due: Vec<Duty>,
}

impl Trade {
    /// `visits` are those that the kiosk is in, whose tabs are needed even if their records are lost.
    pub fn load(
        journal: &Journal,
        checkout: &Checkout,
        long_outage: Duration,
        visits: &[VisitId],
    ) -> anyhow::Result<Self> {
        let mut tabs = journal.open_tabs()?;
        for visit in visits {
            if tabs.iter().all(|tab| tab.visit() != visit) {
                tabs.extend(journal.tab(visit)?);
            }
        }
        Ok(Self {
            deliveries: Deliveries::new(journal.open_records(Kind::Order)?, long_outage),
            terminal: Terminal::new(checkout.terminal.clone(), &tabs),
            prints: Prints::new(journal.open_records(Kind::Print)?, checkout.clone()),
            account: Account::new(tabs, checkout.pays_first),
            due: Vec::new(),
        })
    }

    /// Once the time is known, sends any order whose own record was lost, and drops a record whose order was.
    pub fn resume(&mut self, now: Duration) {
        self.deliveries.resume(now, &self.account);
    }

    /// Follows up the account's new entries, and gives what the journal must have before any of that is sent.
    pub fn take_writes(&mut self, now: Duration, time: Timestamp, visits: &[VisitId]) -> Vec<Write> {
        self.terminal.plan(now, time, visits, &mut self.account);
        let mut writes = Vec::new();
        for (tab, from) in self.account.take_changes() {
            let before = Tab::of(tab.visit().clone(), tab.entries()[..from].to_vec());
            self.due.extend(self.deliveries.follow(now, &tab));
            self.due.extend(self.terminal.follow(&before, &tab));
            self.follow_money(&before, &tab);
            self.prints.follow(&before, &tab);
            writes.push(Write::Entries(tab, from));
        }
        writes.extend(self.account.close_settled(visits).iter().map(|tab| Write::CloseTab(tab.visit().clone())));
        writes.extend(self.prints.take_records().into_iter().map(Write::Record));
        writes
    }

    fn follow_money(&mut self, before: &Tab, tab: &Tab) {
        let is_billed = tab.entries()[before.entries().len()..].iter().any(|it| it.deed == Deed::Billed);
        if is_billed {
            self.due.push(Duty::SendBill(tab.bill().unwrap_or_else(|| tab.empty_bill())));
        }
        if self.terminal.till.is_none() && (is_billed || tab.paid() != before.paid()) {
            self.due.extend(tab.for_counter().map(Duty::SendPayment));
        }
        if tab.due() != before.due() {
            let about = format!("refund {}", tab.visit());
            self.due.push(Duty::Withdraw(about.clone()));
            let text = format!("{} is owed back on order {}.", (-tab.due()).written(tab.currency()), tab.number());
            self.due.extend((tab.due() < Money::ZERO).then_some(Duty::Alert { kind: "refund", about, text }));
        }
    }

    /// Until the journal has everything, no till or printer is asked for anything.
    pub fn duties(&mut self, now: Duration, is_cut_off: bool, is_journaled: bool) -> Vec<Duty> {
        let mut duties = std::mem::take(&mut self.due);
        duties.extend(self.deliveries.duties(now, is_cut_off, &self.account));
        duties.extend(self.terminal.duties(now, &self.account));
        duties.extend(self.prints.duties(now, &self.account, &self.deliveries));
        duties.retain(|duty| is_journaled || !matches!(duty, Duty::SendPayment(_) | Duty::SendPrint(_)));
        duties
    }

    /// For when the broker has just come back.
    pub fn hurry(&mut self) {
        self.deliveries.hurry();
        self.terminal.hurry();
        self.prints.hurry();
    }

    pub fn deadline(&self) -> Option<Duration> {
        [self.deliveries.deadline(), self.terminal.deadline(), self.prints.deadline(&self.deliveries)]
            .into_iter()
            .flatten()
            .min()
    }
}
