//! A simulated kitchen and till for one kiosk: every order gets made, and every bill gets paid.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use tokio::time::{Instant, sleep_until};

use crate::mqtt::wire::{DeviceKind, OrderStatus};
use crate::mqtt::{Broker, Channel, DeviceId, Link, LinkEvent, Received, Recent, Topic};
use crate::visit::{OrderId, OrderState};

const COOKING: Duration = Duration::from_secs(3);
const PAYING: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
struct Order {
    id: OrderId,
}

#[derive(Deserialize)]
struct Bill {
    orders: Vec<OrderId>,
}

pub struct SimulatedKitchen {
    link: Link,
    answers: Topic,
    latest: Recent<OrderState>,
    planned: BTreeMap<(Instant, OrderId), OrderState>,
}

impl SimulatedKitchen {
    pub fn connect(broker: &Broker, kiosk: &DeviceId) -> Self {
        let filters = [Channel::Orders, Channel::Bills].map(|channel| kiosk.topic(channel).to_string());
        let link = Link::open(broker, &kiosk.companion("kitchen"), DeviceKind::Kitchen, filters.into());
        let answers = kiosk.topic(Channel::OrderStatus);
        Self { link, answers, latest: Recent::default(), planned: BTreeMap::new() }
    }

    pub async fn run(mut self) {
        loop {
            let next = self.planned.first_key_value().map(|((time, _), _)| *time);
            tokio::select! {
                event = self.link.next() => if let LinkEvent::Received(message) = event {
                    self.hear(&message);
                },
                () = sleep_until(next.unwrap_or_else(Instant::now)), if next.is_some() => {
                    if let Some(((_, id), state)) = self.planned.pop_first() {
                        self.report(id, state);
                    }
                }
            }
        }
    }

    fn hear(&mut self, message: &Received) {
        if message.topic.channel == Channel::Bills {
            for id in message.read().map(|bill: Bill| bill.orders).unwrap_or_default() {
                self.planned.insert((Instant::now() + PAYING, id), OrderState::Paid);
            }
        } else if let Some(Order { id }) = message.read() {
            let known = self.latest.get(&id.0).copied();
            if known.is_none() {
                self.planned.insert((Instant::now() + COOKING, id.clone()), OrderState::Ready);
            }
            self.report(id, known.unwrap_or(OrderState::Received));
        }
    }

    fn report(&mut self, id: OrderId, state: OrderState) {
        self.latest.insert(&id.0, state);
        self.link.publish(&self.answers, &OrderStatus { id, state });
    }
}
