//! What is still to be printed. A printer gets one job at a time, so that a change never comes before its order.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;
use understudy_shop::account::{Account, Outcome, Tab, TabOrder};
use understudy_wire::{DeviceId, OrderId, OrderState, OrderStatus, PaperRow, PrintJob, PrintStatus, RowStyle, VisitId};

use super::{Checkout, Deliveries, paper};
use crate::journal::{Kind, Record};
use crate::mqtt::random_id;
use crate::runtime::outstanding::Duty;
use crate::runtime::outstanding::resend::Resend;

/// After this much silence staff should know.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Print {
    id: String,
    visit: VisitId,
    is_receipt: bool,
    rows: Vec<PaperRow>,
    /// The orders that a kitchen has received once this is printed.
    orders: Vec<OrderId>,
    #[serde(skip)]
    resend: Resend,
    /// Staff have been told that it is stuck.
    #[serde(skip)]
    is_overdue: bool,
}

#[derive(Clone)]
pub struct Prints {
    checkout: Checkout,
    /// Oldest first.
    queue: Vec<Print>,
    /// Those that have joined or left the queue, until the journal has been told.
    records: Vec<Record>,
    due: Vec<Duty>,
}

impl Prints {
    pub(super) fn new(queue: Vec<Print>, checkout: Checkout) -> Self {
        let mut prints = Self { checkout, queue, records: Vec::new(), due: Vec::new() };
        // An owner who has taken a printer out of the profile wants nothing more from it.
        while let Some(at) = prints.queue.iter().position(|it| prints.printer(it.is_receipt).is_none()) {
            prints.remove(at);
        }
        prints
    }

    fn printer(&self, is_receipt: bool) -> Option<&DeviceId> {
        if is_receipt { self.checkout.receipt_printer.as_ref() } else { self.checkout.ticket_printer.as_ref() }
    }

    /// Queues the paper that a tab's new entries call for.
    pub(super) fn follow(&mut self, before: &Tab, tab: &Tab) {
        if self.checkout.ticket_printer.is_none() && self.checkout.receipt_printer.is_none() {
            return;
        }
        let was_sent = |it: &TabOrder| before.order(&it.order.id).is_some_and(|it| !it.waits_for_payment);
        let sent: Vec<&TabOrder> = tab.orders().iter().filter(|it| !it.waits_for_payment && !was_sent(it)).collect();
        for order in &sent {
            let of_ticket = sent.iter().filter(|it| it.ticket == order.ticket).map(|it| it.order.id.clone());
            let first = &tab.orders()[order.ticket];
            if first.order.id == order.order.id {
                _ = self.add(tab, false, paper::ticket(tab, order.ticket), of_ticket.collect());
            } else if was_sent(first) || first.is_void() {
                _ = self.add(tab, false, paper::change(tab, order), vec![order.order.id.clone()]);
            }
        }
        let was_due =
            |it: &TabOrder| before.order(&it.order.id).is_some_and(|it| it.state < Some(OrderState::Collected));
        for order in
            tab.orders().iter().filter(|it| it.is_void() && was_sent(it) && was_due(it) && !it.order.is_details_only())
        {
            _ = self.add(tab, false, paper::void(before, tab, order), Vec::new());
        }
        let is_new = |it: &&understudy_shop::account::TabPayment| it.entry >= before.entries().len();
        if tab.payments().iter().filter(is_new).any(|it| !(it.payment.amount.is_zero() && it.payment.tip.is_zero())) {
            _ = self.add(tab, true, paper::receipt(tab, &self.checkout.receipt_header), Vec::new());
        }
    }

    pub fn reprint_ticket(&mut self, tab: &Tab, order: &OrderId) -> Outcome {
        let order =
            tab.order(order).filter(|it| !it.waits_for_payment).ok_or("that order has not gone to the kitchen")?;
        self.add(tab, false, [vec![paper::reprint()], paper::ticket(tab, order.ticket)].concat(), Vec::new())
    }

    /// Until something has been paid it is only the bill, and no reprint.
    pub fn reprint_receipt(&mut self, tab: &Tab) -> Outcome {
        let heading = Vec::from_iter((!tab.payments().is_empty()).then(paper::reprint));
        self.add(tab, true, [heading, paper::receipt(tab, &self.checkout.receipt_header)].concat(), Vec::new())
    }

    fn add(&mut self, tab: &Tab, is_receipt: bool, rows: Vec<PaperRow>, orders: Vec<OrderId>) -> Outcome {
        let flag = if is_receipt { "--receipt-printer" } else { "--ticket-printer" };
        self.printer(is_receipt).ok_or_else(|| format!("this kiosk has no {flag}"))?;
        let (id, visit, resend) = (random_id(), tab.visit().clone(), Resend::default());
        let print = Print { id, visit, is_receipt, rows, orders, resend, is_overdue: false };
        self.records.push(record(&print, true));
        self.queue.push(print);
        Ok(())
    }

    fn remove(&mut self, at: usize) -> Print {
        let print = self.queue.remove(at);
        self.records.push(record(&print, false));
        print
    }

    pub fn hear(&mut self, time: Timestamp, status: PrintStatus, account: &mut Account) {
        let Some(at) = self.queue.iter().position(|it| it.id == status.id) else { return };
        if !status.printed {
            let reason: String = status.reason.unwrap_or_default().chars().take(200).collect();
            return self.complain(at, &format!("cannot print ({reason})"));
        }
        let print = self.remove(at);
        self.due.extend(self.printer(print.is_receipt).map(|printer| Duty::Withdraw(format!("printer {printer}"))));
        print.orders.into_iter().for_each(|id| account.report(time, OrderStatus { id, state: OrderState::Received }));
    }

    fn complain(&mut self, at: usize, trouble: &str) {
        if !std::mem::replace(&mut self.queue[at].is_overdue, true)
            && let Some(printer) = self.printer(self.queue[at].is_receipt)
        {
            let text =
                format!("The printer \"{printer}\" {trouble}. Nothing is lost: it all prints once that is mended.");
            self.due.push(Duty::Alert { kind: "printer", about: format!("printer {printer}"), text });
        }
    }

    /// Where each printer's next job is in the queue. An order that waits for staff is not to be printed yet.
    fn next_jobs(&self, deliveries: &Deliveries) -> Vec<usize> {
        let is_free = |it: &Print| !it.orders.iter().any(|order| deliveries.waits_for_staff(order));
        let next = |is_receipt| {
            self.queue.iter().position(|it| self.printer(it.is_receipt) == self.printer(is_receipt) && is_free(it))
        };
        let mut next: Vec<usize> = [false, true].into_iter().filter_map(next).collect();
        next.dedup();
        next
    }

    pub(super) fn duties(&mut self, now: Duration, account: &Account, deliveries: &Deliveries) -> Vec<Duty> {
        for at in self.next_jobs(deliveries) {
            if self.queue[at].resend.asked.is_some_and(|asked| asked + PATIENCE <= now) {
                self.complain(at, "does not answer");
            }
            if self.queue[at].resend.take(now) {
                let print = &self.queue[at];
                let rows = caution(print, account).into_iter().chain(print.rows.clone()).collect();
                let job = self.printer(print.is_receipt).map(|it| PrintJob {
                    id: print.id.clone(),
                    printer: it.clone(),
                    rows,
                });
                self.due.extend(job.map(Duty::SendPrint));
            }
        }
        std::mem::take(&mut self.due)
    }

    pub fn hurry(&mut self) {
        self.queue.iter_mut().for_each(|it| it.resend.hurry());
    }

    pub(super) fn deadline(&self, deliveries: &Deliveries) -> Option<Duration> {
        let times = |it: &Print| {
            [Some(it.resend.due), it.resend.asked.filter(|_| !it.is_overdue).map(|asked| asked + PATIENCE)]
        };
        self.next_jobs(deliveries).into_iter().flat_map(|at| times(&self.queue[at])).flatten().min()
    }

    pub(super) fn take_records(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.records)
    }
}

/// A ticket that has waited for its printer may have been dealt with on the board meanwhile.
fn caution(print: &Print, account: &Account) -> Option<PaperRow> {
    let order = print.orders.first()?;
    let state = account.tab(&print.visit).map_or(Some(OrderState::Collected), |tab| tab.order(order)?.state);
    (state >= Some(OrderState::Ready)).then(|| RowStyle::Warning.row("ALREADY DEALT WITH: DO NOT MAKE"))
}

fn record(print: &Print, is_open: bool) -> Record {
    Record {
        kind: Kind::Print,
        id: print.id.clone(),
        visit: None,
        is_open,
        body: if is_open { json!(print) } else { json!(null) },
    }
}
