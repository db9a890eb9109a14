//! The one account of a kiosk's money: a tab for each visit, made of entries that are only ever added.
//!
//! The screen, the bill, the board, a receipt and every report are views of these tabs. The account holds those that
//! are open, and its owner stores each new entry and hands back a closed tab when news of it comes.

mod amending;
mod charges;
mod entry;
mod payments;
mod sales;
mod shares;
mod tab;
mod views;

use std::sync::Arc;

pub use amending::line_number;
pub use charges::Charge;
pub use entry::{Deed, Entry, Payment, TerminalRequest};
use jiff::Timestamp;
pub use sales::{Period, sales};
pub use shares::MOST_SHARES;
pub use tab::{Tab, TabOrder, TabPayment, TabRequest};
use understudy_wire::{Amendment, Order, OrderId, OrderState, OrderStatus, Split, VisitId};

/// How many settled tabs stay at hand, so that a slip can be undone.
const RECENT: usize = 10;

/// `Err` holds the reason for a refusal, in words for staff. Nothing has been entered.
pub type Outcome = Result<(), String>;

/// What a visit asks of the account, beside its orders.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Bill,
    Split(Split),
    /// To another table.
    Move(String),
    Report(OrderStatus),
    /// The lines with these ids will never come. The id is for the order that says so.
    TakeOff(OrderId, Vec<String>),
}

/// A copy is cheap: it shares the tabs until it changes one.
#[derive(Clone, Default)]
pub struct Account {
    /// An order waits until it is paid for.
    pub pays_first: bool,
    /// Oldest first.
    open: Vec<Arc<Tab>>,
    /// The latest last.
    recent: Vec<Arc<Tab>>,
    /// The tabs that have new entries, each with the place of the first.
    changed: Vec<(VisitId, usize)>,
}

impl Account {
    pub fn new(open: Vec<Tab>, pays_first: bool) -> Self {
        Self { pays_first, open: open.into_iter().map(Arc::new).collect(), ..Self::default() }
    }

    /// Oldest first.
    pub fn open(&self) -> impl DoubleEndedIterator<Item = &Tab> + Clone {
        self.open.iter().map(Arc::as_ref)
    }

    /// The last few that were settled or recalled.
    pub fn recent(&self) -> impl Iterator<Item = &Tab> {
        self.recent.iter().map(Arc::as_ref)
    }

    pub fn tab(&self, visit: &VisitId) -> Option<&Tab> {
        self.open().rev().chain(self.recent()).find(|tab| tab.visit == *visit)
    }

    pub fn tab_of(&self, order: &OrderId) -> Option<&Tab> {
        self.open().rev().chain(self.recent()).find(|tab| tab.order(order).is_some())
    }

    /// Brings a closed tab back to hand.
    pub fn recall(&mut self, tab: Tab) {
        if self.tab(&tab.visit).is_none() {
            self.recent.drain(..(self.recent.len() + 1).saturating_sub(RECENT));
            self.recent.push(Arc::new(tab));
        }
    }

    /// The tabs that have changed since the last call, each with the place of its first new entry.
    pub fn take_changes(&mut self) -> Vec<(Arc<Tab>, usize)> {
        let changed = std::mem::take(&mut self.changed).into_iter();
        changed
            .filter_map(|(visit, from)| Some((Arc::clone(self.open.iter().rfind(|it| it.visit == visit)?), from)))
            .collect()
    }

    /// Closes the settled tabs of past visits, and gives them. Nothing else ever closes one.
    pub fn close_settled(&mut self, current: &[VisitId]) -> Vec<Arc<Tab>> {
        let is_stored = |tab: &Tab| self.changed.iter().all(|(visit, _)| *visit != tab.visit);
        let closed: Vec<_> = self
            .open
            .extract_if(.., |tab| !current.contains(&tab.visit) && tab.is_settled() && is_stored(tab))
            .collect();
        self.recent.extend(closed.iter().cloned());
        self.recent.drain(..self.recent.len().saturating_sub(RECENT));
        closed
    }

    /// Enters a guest's order. What it adds to the bill is worked out here.
    pub fn place(&mut self, at: Timestamp, order: Order) {
        let amended = order.amends.as_ref().and_then(|id| self.tab(&order.visit)?.order(id));
        let waits_for_payment = amended.map_or(self.pays_first, |it| it.waits_for_payment);
        self.enter_order(at, order, waits_for_payment);
    }

    fn enter_order(&mut self, at: Timestamp, mut order: Order, waits_for_payment: bool) {
        let mut trial = self.tab(&order.visit).cloned().unwrap_or_default();
        trial.push(Entry { at, deed: Deed::Ordered { order: Box::new(order.clone()), waits_for_payment } });
        let amount = trial.amounts().pop().unwrap_or_default();
        (order.total, order.tax) = (amount.total, amount.tax);
        self.enter(at, &order.visit.clone(), Deed::Ordered { order: Box::new(order), waits_for_payment });
    }

    /// Takes in a kitchen's or a till's report. An order never goes back, so one that is no news changes nothing.
    pub fn report(&mut self, at: Timestamp, OrderStatus { id, state }: OrderStatus) {
        let Some((tab, order)) = self.tab_of(&id).and_then(|tab| Some((tab, tab.order(&id)?))) else { return };
        let deed = match state {
            OrderState::Paid if !order.paid => Deed::Paid(tab.payment_for(order)),
            OrderState::Paid => return,
            _ if Some(state) > order.state => Deed::Reported { order: id, state },
            _ => return,
        };
        self.enter(at, &tab.visit.clone(), deed);
    }

    pub fn take_request(&mut self, at: Timestamp, visit: &VisitId, request: Request) -> Outcome {
        let tab = self.known(visit)?;
        match request {
            Request::Bill => self.enter(at, visit, Deed::Billed),
            Request::Split(split) => self.split(at, visit, split)?,
            Request::Move(place) => {
                let is_billed = tab.bill.is_some();
                self.enter(at, visit, Deed::Moved(place));
                // The bill that is out names the old table.
                if is_billed {
                    self.enter(at, visit, Deed::Billed);
                }
            }
            Request::Report(status) => self.report(at, status),
            Request::TakeOff(id, remove) => {
                let first =
                    tab.charges.iter().find(|it| remove.contains(&it.ordered.id)).ok_or("there is no such line")?;
                let order = tab.orders[first.order].order.id.clone();
                self.amend(at, &order, id, Amendment { remove, ..Amendment::default() })?;
            }
        }
        Ok(())
    }

    fn known(&self, visit: &VisitId) -> Result<&Tab, String> {
        self.tab(visit).ok_or_else(|| format!("there is no tab {visit}"))
    }

    fn known_order(&self, id: &OrderId) -> Result<(&Tab, &TabOrder), String> {
        self.tab_of(id).and_then(|tab| Some((tab, tab.order(id)?))).ok_or_else(|| format!("there is no order {id}"))
    }

    /// Adds an entry, and those that follow from it: a bill or a corrected one, and the release of what is paid for.
    fn enter(&mut self, at: Timestamp, visit: &VisitId, deed: Deed) {
        let tab = self.tab_to_change(visit);
        let (total, paid, was_billed) = (tab.total, tab.paid(), tab.bill.is_some());
        // A further order is billed when the guest asks again, unless it waits for that.
        let (is_further, is_held) = match &deed {
            Deed::Ordered { order, waits_for_payment } => (order.amends.is_none(), *waits_for_payment),
            _ => (false, false),
        };
        let is_void = matches!(deed, Deed::Reported { state: OrderState::Void, .. });
        let is_undoing = matches!(deed, Deed::Undone(_));
        tab.push(Entry { at, deed });
        let is_due_again = is_undoing && tab.paid() != paid && tab.bill.is_some();
        let is_corrected = is_due_again || was_billed && (is_void || tab.total != total && !is_further);
        if is_corrected || is_held && tab.is_unpaid() && (tab.total != total || !was_billed) {
            tab.push(Entry { at, deed: Deed::Billed });
        }
        let is_paid_for = |it: &&TabOrder| tab.is_wanted(it) && (tab.orders[it.ticket].paid || !tab.is_unpaid());
        let held = tab.orders.iter().filter(|it| it.waits_for_payment && !it.is_void());
        let released: Vec<OrderId> = held.filter(is_paid_for).map(|it| it.order.id.clone()).collect();
        released.into_iter().for_each(|order| tab.push(Entry { at, deed: Deed::Released(order) }));
    }

    /// A closed tab opens again, and a visit's first entry opens its own.
    fn tab_to_change(&mut self, visit: &VisitId) -> &mut Tab {
        let at = self.open.iter().rposition(|tab| tab.visit == *visit).unwrap_or_else(|| {
            let closed = self.recent.extract_if(.., |tab| tab.visit == *visit).next();
            self.open.push(closed.unwrap_or_else(|| Arc::new(Tab::of(visit.clone(), Vec::new()))));
            self.open.len() - 1
        });
        if self.changed.iter().all(|(changed, _)| changed != visit) {
            self.changed.push((visit.clone(), self.open[at].entries.len()));
        }
        Arc::make_mut(&mut self.open[at])
    }
}
