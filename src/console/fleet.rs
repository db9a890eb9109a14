//! Everything that the console knows, with no I/O or clock: messages in, changed records for the pages out.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::device::Device;
use super::figures::Figures;
use super::loose::Loose;
use super::order::Progress;
use super::stock::{self, Dish};
use super::talk::Remark;
use super::tickets::tickets;
use super::{MOST_DEVICES, Millis};
use crate::mqtt::wire::OrderStatus;
use crate::mqtt::{Channel, DeviceId, Topic};

/// Names a piece of what a page shows. Only pieces that have changed are sent.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Record {
    Broker,
    Menu,
    Figures,
    Device(DeviceId),
    Tickets(DeviceId),
    Talk(DeviceId),
}

#[derive(Default)]
pub struct Fleet {
    /// `None` until the first attempt to connect has ended.
    pub connected: Option<bool>,
    pub devices: BTreeMap<DeviceId, Device>,
    pub changed: BTreeSet<Record>,
    sold_out: Vec<Dish>,
    figures: Figures,
}

impl Fleet {
    pub fn set_connected(&mut self, now: Millis, connected: bool) {
        self.connected = Some(connected);
        self.changed.insert(Record::Broker);
        // No heartbeat could reach us meanwhile, so each device gets its time afresh.
        self.devices.values_mut().for_each(|device| device.excuse(now));
    }

    /// Takes a message, and gives the reports to send back to its kiosk.
    pub fn hear(&mut self, now: Millis, topic: &Topic, payload: &Value) -> Vec<OrderStatus> {
        let id = || topic.device.clone();
        if topic.channel == Channel::Stock {
            self.sold_out = stock::read_sold_out(payload);
            self.changed.insert(Record::Menu);
            return Vec::new();
        }
        let Some(device) = self.device(&topic.device) else { return Vec::new() };
        let mut answers = Vec::new();
        let changed = match topic.channel {
            Channel::Status => {
                let was_online = device.online;
                device.hear_status(now, payload);
                [Record::Device(id())]
                    .into_iter()
                    .chain((device.online != was_online).then_some(Record::Menu))
                    .collect()
            }
            Channel::State => {
                device.hear_state(now, payload);
                vec![Record::Device(id()), Record::Tickets(id())]
            }
            Channel::Menu => {
                device.menu = stock::read_menu(payload);
                vec![Record::Menu]
            }
            Channel::Orders => {
                answers = device.book.hear_order(payload, device.moments(now)(&payload["placed_at"]));
                vec![Record::Device(id()), Record::Tickets(id())]
            }
            Channel::OrderStatus => {
                device.book.note(&payload["id"].text(), Progress::read(payload));
                vec![Record::Tickets(id())]
            }
            Channel::Turns => {
                device.listener.hear(payload).into_iter().for_each(|remark| device.talk.add(remark));
                self.figures.count(now, payload);
                vec![Record::Talk(id())]
            }
            Channel::Messages => {
                device.talk.add(Remark::Message { to: payload["to"].text(), text: payload["text"].text() });
                vec![Record::Talk(id())]
            }
            Channel::Alerts => {
                device.talk.add(Remark::Alert { text: payload["text"].text() });
                vec![Record::Talk(id())]
            }
            Channel::Hold if payload["held"].is_boolean() => {
                device.hear_hold(payload["id"].text(), payload["held"].is_true());
                vec![Record::Device(id())]
            }
            Channel::Results if device.hear_result(payload) => vec![Record::Device(id())],
            _ => Vec::new(),
        };
        self.changed.extend(changed);
        answers
    }

    /// Gives up on devices that have fallen silent. While the broker is away, silence says nothing about them.
    pub fn expire(&mut self, now: Millis) {
        for (id, device) in &mut self.devices {
            if self.connected == Some(true) && device.expire(now) {
                self.changed.extend([Record::Device(id.clone()), Record::Menu]);
            }
        }
    }

    /// A record as JSON, or `None` when there is no such thing any more.
    pub fn render(&self, now: Millis, record: &Record) -> Option<String> {
        let text = match record {
            Record::Broker => serde_json::to_string(&json!({"connected": self.connected})),
            Record::Menu => serde_json::to_string(&stock::gather(self.devices.iter(), &self.sold_out)),
            Record::Figures => serde_json::to_string(&self.figures.summary(now)),
            Record::Device(id) => serde_json::to_string(self.devices.get(id)?),
            Record::Tickets(id) => serde_json::to_string(&tickets(&self.devices.get(id)?.book.entries)),
            Record::Talk(id) => serde_json::to_string(&self.devices.get(id)?.talk),
        };
        text.ok()
    }

    /// Finds or adds a device. A full fleet forgets the one that has been offline longest and has no orders.
    pub fn device(&mut self, id: &DeviceId) -> Option<&mut Device> {
        if self.devices.len() >= MOST_DEVICES && !self.devices.contains_key(id) {
            let idle = self.devices.iter().filter(|(_, it)| !it.online && it.book.entries.is_empty());
            let Some(oldest) = idle.min_by_key(|(_, it)| it.heartbeat).map(|(id, _)| id.clone()) else {
                tracing::warn!("ignored {id}: a console follows {MOST_DEVICES} devices at most");
                return None;
            };
            self.devices.remove(&oldest);
            self.changed.extend([Record::Device, Record::Tickets, Record::Talk].map(|record| record(oldest.clone())));
        }
        Some(self.devices.entry(id.clone()).or_default())
    }
}
