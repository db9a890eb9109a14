//! Orders on their way to a kitchen. Each is sent until one answers, or until it is so old that staff must decide.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use understudy_shop::account::{Account, Tab};
use understudy_wire::{OrderId, VisitId};

use crate::journal::{Kind, Record};
use crate::runtime::outstanding::Duty;
use crate::runtime::outstanding::resend::Resend;

/// After this much silence staff should know.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Delivery {
    id: OrderId,
    visit: VisitId,
    /// When it was first sent.
    since: Duration,
    waits_for_staff: bool,
    #[serde(skip)]
    resend: Resend,
    #[serde(skip)]
    is_overdue: bool,
}

#[derive(Clone)]
pub struct Deliveries {
    unanswered: Vec<Delivery>,
    /// Until the journal has been told.
    answered: Vec<Delivery>,
    /// An order that has had no answer for this long may no longer be wanted.
    long_outage: Duration,
}

impl Deliveries {
    pub(super) fn new(unanswered: Vec<Delivery>, long_outage: Duration) -> Self {
        Self { unanswered, answered: Vec::new(), long_outage }
    }

    pub(super) fn resume(&mut self, now: Duration, account: &Account) {
        let is_lost = |it: &mut Delivery| account.tab(&it.visit).and_then(|tab| tab.order(&it.id)).is_none();
        self.answered.extend(self.unanswered.extract_if(.., is_lost));
        account.open().for_each(|tab| _ = self.follow(now, tab));
    }

    /// Starts to send what is new in a tab, and stops sending what has been answered.
    pub(super) fn follow(&mut self, now: Duration, tab: &Tab) -> Vec<Duty> {
        let mut duties = Vec::new();
        for order in tab.orders().iter().filter(|it| !it.waits_for_payment) {
            let (id, visit) = (order.order.id.clone(), tab.visit().clone());
            match (self.unanswered.iter().position(|it| it.id == id), order.state) {
                (None, None) => self.unanswered.push(Delivery { id, visit, since: now, ..Delivery::default() }),
                (Some(at), Some(_)) => {
                    self.answered.push(self.unanswered.remove(at));
                    duties.push(Duty::Withdraw(id.0));
                }
                _ => {}
            }
        }
        duties
    }

    pub fn waits_for_staff(&self, id: &OrderId) -> bool {
        self.unanswered.iter().any(|it| it.id == *id && it.waits_for_staff)
    }

    /// Staff say that an old order is still wanted.
    pub fn send_again(&mut self, now: Duration, id: &OrderId) -> Result<(), String> {
        let open = self.unanswered.iter_mut().find(|it| it.id == *id);
        let open = open.ok_or_else(|| format!("order {id} is not waiting to be sent"))?;
        (open.waits_for_staff, open.is_overdue, open.since, open.resend) = (false, false, now, Resend::default());
        Ok(())
    }

    pub(super) fn hurry(&mut self) {
        self.unanswered.iter_mut().for_each(|it| it.resend.hurry());
    }

    pub fn is_overdue(&self) -> bool {
        self.unanswered.iter().any(|it| it.is_overdue || it.waits_for_staff)
    }

    /// `is_cut_off` says that the broker is known to be away, so that nobody need wait to be told.
    pub(super) fn duties(&mut self, now: Duration, is_cut_off: bool, account: &Account) -> Vec<Duty> {
        let mut duties = Vec::new();
        for open in self.unanswered.iter_mut().filter(|it| !it.waits_for_staff) {
            let Some(order) = account.tab(&open.visit).and_then(|tab| tab.order(&open.id)) else { continue };
            let (about, number) = (open.id.to_string(), order.order.number);
            if open.since + self.long_outage <= now {
                open.waits_for_staff = true;
                let text =
                    format!("Order {number} has not reached the kitchen in a long time. Please send or void it.");
                duties.push(Duty::Alert { kind: "old-order", about, text });
                continue;
            }
            if open.resend.take(now) {
                duties.push(Duty::SendOrder(Box::new(order.placed())));
            }
            let is_late = is_cut_off || open.resend.asked.is_some_and(|asked| asked + PATIENCE <= now);
            if is_late && !std::mem::replace(&mut open.is_overdue, true) {
                let text = format!("No kitchen has answered order {number}.");
                duties.push(Duty::Alert { kind: "unanswered", about, text });
            }
        }
        duties
    }

    pub(super) fn deadline(&self) -> Option<Duration> {
        let times = |open: &Delivery| {
            let overdue = open.resend.asked.filter(|_| !open.is_overdue).map(|asked| asked + PATIENCE);
            [Some(open.resend.due), Some(open.since + self.long_outage), overdue]
        };
        self.unanswered.iter().filter(|it| !it.waits_for_staff).flat_map(times).flatten().min()
    }

    pub fn latest_time(&self) -> Option<Duration> {
        self.unanswered.iter().map(|it| it.since).max()
    }

    /// As the journal should have them. One that has been answered is given this once.
    pub fn take_records(&mut self) -> Vec<Record> {
        let record = |it: &Delivery, is_open| Record {
            kind: Kind::Order,
            id: it.id.0.clone(),
            visit: Some(it.visit.clone()),
            is_open,
            body: json!(it),
        };
        let answered = std::mem::take(&mut self.answered);
        answered.iter().map(|it| record(it, false)).chain(self.unanswered.iter().map(|it| record(it, true))).collect()
    }
}
