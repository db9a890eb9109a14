//! A simulated kitchen and till for one kiosk: every order gets made, and every bill gets paid.
//!
//! It works from the kiosk's `state`, so after a restart it goes on with what was open.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::{Instant, sleep_until};
use understudy_wire::{
    DeviceKind, KioskState, Money, OrderId, OrderState, OrderStatus, PaymentId, PaymentStatus, SIMULATED, Statement,
};

use crate::mqtt::{Broker, Channel, DeviceId, Link, LinkEvent};

const COOKING: Duration = Duration::from_secs(3);
const PAYING: Duration = Duration::from_secs(2);
/// What a past visit has left is collected and paid for after this long, so that a trial leaves nothing open.
const TIDYING: Duration = Duration::from_secs(600);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Answer {
    Report(OrderId, OrderState),
    Payment(PaymentId, Money),
}

pub struct SimulatedKitchen {
    link: Link,
    kiosk: DeviceId,
    /// Each with when it is due, or `None` once it has been given.
    planned: BTreeMap<Answer, Option<Instant>>,
}

impl SimulatedKitchen {
    pub fn connect(broker: &Broker, kiosk: &DeviceId) -> Self {
        let filters = vec![kiosk.topic(Channel::State).to_string()];
        let link = Link::open(broker, &kiosk.companion("kitchen"), DeviceKind::Kitchen, filters);
        Self { link, kiosk: kiosk.clone(), planned: BTreeMap::new() }
    }

    pub async fn run(mut self) {
        loop {
            let next = self.planned.values().flatten().min().copied();
            tokio::select! {
                event = self.link.next() => match event {
                    LinkEvent::Received(message) => message.read().into_iter().for_each(|state| self.plan(&state)),
                    _ => self.planned.clear(),
                },
                () = sleep_until(next.unwrap_or_else(Instant::now)), if next.is_some() => self.answer(next),
            }
        }
    }

    fn answer(&mut self, due: Option<Instant>) {
        for (answer, time) in self.planned.iter_mut().filter(|(_, time)| **time == due) {
            *time = None;
            match answer.clone() {
                Answer::Report(id, state) => {
                    self.link.publish(&self.kiosk.topic(Channel::OrderStatus), &OrderStatus { id, state })
                }
                Answer::Payment(id, amount) => {
                    self.link.publish(
                        &self.kiosk.topic(Channel::PaymentStatus),
                        &PaymentStatus::paid(&id, amount, SIMULATED),
                    );
                }
            }
        }
    }

    /// What is no longer called for is dropped, and the rest keeps its time.
    fn plan(&mut self, state: &KioskState) {
        let mut wanted = Vec::new();
        for order in state.open_orders.iter().flatten().filter(|it| !it.waits_for_staff) {
            let report = |state| Answer::Report(order.placed.order.id.clone(), state);
            wanted.extend(match order.state {
                None => Some((report(OrderState::Received), Duration::ZERO)),
                Some(OrderState::Received) => Some((report(OrderState::Ready), COOKING)),
                Some(OrderState::Ready) if !state.has_visit(&order.placed.order.visit) => {
                    Some((report(OrderState::Collected), TIDYING))
                }
                _ => None,
            });
        }
        // A real sale must not be finished off by a pretence, which would take it out of the reports.
        let is_trial = |tab: &&Statement| state.terminal.is_none() && tab.payments.iter().all(|it| it.way == SIMULATED);
        for tab in state.tabs.iter().filter(is_trial).filter(|tab| tab.unpaid || tab.due < Money::ZERO) {
            let wait = if tab.bill.is_some() || tab.due < Money::ZERO {
                Some(PAYING)
            } else {
                (!state.has_visit(&tab.visit)).then_some(TIDYING)
            };
            wanted.extend(wait.map(|wait| (Answer::Payment(tab.next_payment.clone(), tab.due), wait)));
        }
        let time = |answer: &Answer, wait| self.planned.get(answer).copied().unwrap_or(Some(Instant::now() + wait));
        self.planned = wanted.into_iter().map(|(answer, wait)| (answer.clone(), time(&answer, wait))).collect();
    }
}
