//! A kiosk's core, its journal and a console, joined as the live kiosk joins them, with a broker that can be cut.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use understudy_visit::{Effect, Floor, Input};
use understudy_wire::{CommandState, DeviceId, KioskState, PaymentRequest, PaymentStatus};

use super::model::{self, Model};
use crate::console::{Fleet, Message, Section};
use crate::journal::{Journal, Write};
use crate::runtime::outstanding::{Checkout, Duty, Trade};

const LONG_OUTAGE: Duration = Duration::from_secs(600);

pub struct Shop {
    pub dice: fastrand::Rng,
    pub model: Model,
    pub floor: Floor,
    pub trade: Trade,
    pub journal: Journal,
    pub console: Fleet,
    pub now: Duration,
    pub is_linked: bool,
    /// The model knows of nothing that the kiosk has yet to hear.
    pub is_in_step: bool,
    /// What the terminal has been asked, and what it has answered once it has.
    pub terminal: BTreeMap<String, (PaymentRequest, Option<PaymentStatus>)>,
    pub bills_checked: usize,
    checkout: Checkout,
}

pub fn kiosk() -> DeviceId {
    "kiosk".parse().unwrap()
}

impl Shop {
    pub fn open(dice: fastrand::Rng, model: Model, floor: Floor, checkout: Checkout) -> Self {
        let journal = Journal::in_memory().unwrap();
        let trade = Trade::load(&journal, &checkout, LONG_OUTAGE, &[]).unwrap();
        let (console, now, terminal, bills_checked) = Default::default();
        Self {
            dice,
            model,
            floor,
            trade,
            journal,
            console,
            now,
            is_linked: true,
            is_in_step: true,
            terminal,
            bills_checked,
            checkout,
        }
    }

    /// The day starts at midnight on 2 January 1970.
    pub fn time(&self) -> Timestamp {
        Timestamp::UNIX_EPOCH + SignedDuration::from_hours(24) + self.now
    }

    /// The robot does what it is told at once.
    pub fn send(&mut self, input: Input) {
        let Ok(effects) = self.floor.advance(self.now, input, &mut |_| Vec::new()) else { return };
        let time = self.time();
        for effect in &effects {
            effect.enter_in(&mut self.trade.account, time);
            if let Effect::Order(order) = effect {
                let adds = order.lines.iter().map(|it| (it.id.clone(), it.line.item.clone(), it.line.quantity.into()));
                self.note_order(
                    &order.visit.0,
                    model::Order {
                        id: order.id.0.clone(),
                        amends: order.amends.as_ref().map(|it| it.0.clone()),
                        is_takeaway: order.takeaway == Some(true),
                        adds: adds.collect(),
                        removes: order.removes.iter().map(|it| (it.id.clone(), it.line.quantity.into())).collect(),
                        ..Default::default()
                    },
                );
            }
        }
        self.store();
        for effect in effects {
            if let Effect::Command(command) = effect {
                self.send(Input::Result {
                    id: command.id,
                    state: CommandState::Finished,
                    reason: None,
                    values: Default::default(),
                });
            }
        }
    }

    pub fn note_order(&mut self, visit: &str, order: model::Order) {
        let order = model::Order { hour: self.now.as_secs().cast_signed() / 3600, ..order };
        self.model.visits.entry(visit.to_owned()).or_default().orders.push(order);
    }

    /// Writes what is new, and then sends what that calls for.
    pub fn store(&mut self) {
        let mut writes = self.trade.take_writes(self.now, self.time(), std::slice::from_ref(self.floor.visit_id()));
        writes.extend(self.trade.deliveries.take_records().into_iter().map(Write::Record));
        self.journal.write(&writes, self.time()).unwrap();
        let mut bills = BTreeMap::new();
        for duty in self.trade.duties(self.now, !self.is_linked, true) {
            match duty {
                Duty::SendBill(bill) => _ = bills.insert(bill.visit.0, bill.total.0),
                Duty::SendPayment(request) if self.is_linked && request.till != DeviceId::counter() => {
                    let known = &mut self.terminal.entry(request.id.0.clone()).or_insert((request.clone(), None)).0;
                    assert_eq!(known.amount, request.amount, "one id was used for two amounts");
                    known.cancel |= request.cancel;
                }
                _ => {}
            }
        }
        for (visit, total) in bills.into_iter().filter(|_| self.is_in_step) {
            assert_eq!(total, self.model.due(&self.model.visits[&visit]).max(0), "the bill");
            self.bills_checked += 1;
        }
    }

    /// The program dies before the visit has followed the account, and starts again from what was stored.
    pub fn kill(&mut self) {
        self.store();
        let state = serde_json::to_string(&self.floor.state()).unwrap();
        self.floor = self.floor.restore(serde_json::from_str(&state).unwrap()).unwrap();
        self.trade =
            Trade::load(&self.journal, &self.checkout, LONG_OUTAGE, std::slice::from_ref(self.floor.visit_id()))
                .unwrap();
        self.trade.resume(self.now);
        let id_seed = self.dice.u64(..);
        self.send(Input::Restarted { id_seed, is_late: false });
    }

    /// Lets the visit follow the account and, if the broker is there, the kiosk and the console each other.
    pub fn settle(&mut self) {
        self.follow();
        if !self.is_linked {
            return;
        }
        self.publish_state();
        let (time, device) = (self.time(), self.console.devices.get_mut(&kiosk()).unwrap());
        let (reports, payments) = (device.book.take_due(), device.counter.take_due());
        let answers: Vec<PaymentStatus> = self.terminal.values().filter_map(|it| it.1.clone()).collect();
        // Everything comes twice.
        for _ in 0..2 {
            for report in reports.clone() {
                self.journal.tab_with(&report.id).unwrap().into_iter().for_each(|tab| self.trade.account.recall(tab));
                self.trade.account.report(time, report);
                self.store();
            }
            for payment in payments.iter().chain(&answers).cloned() {
                self.journal
                    .tab(&payment.id.visit())
                    .unwrap()
                    .into_iter()
                    .for_each(|tab| self.trade.account.recall(tab));
                self.trade.account.hear_till(time, payment).unwrap();
                self.store();
            }
        }
        self.is_in_step = true;
        self.follow();
        self.publish_state();
    }

    fn follow(&mut self) {
        self.store();
        while let Some(statement) = self.floor.behind(&self.trade.account) {
            self.send(statement);
        }
    }

    fn publish_state(&mut self) {
        let listing = self.trade.listing();
        let state = KioskState { open_orders: Some(listing.orders), tabs: listing.tabs, ..KioskState::default() };
        self.console.hear(0, &kiosk(), Message::State(Box::new(state)));
    }

    /// The tickets or the tabs, as the console's page is sent them.
    pub fn shown(&self, section: fn(DeviceId) -> Section) -> Vec<Value> {
        self.console
            .render(0, &section(kiosk()))
            .map(|json| serde_json::from_str(json.get()).unwrap())
            .unwrap_or_default()
    }
}
