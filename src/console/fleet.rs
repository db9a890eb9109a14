//! Everything that the console knows, with no I/O or clock: messages in, changed sections for the pages out.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use ts_rs::TS;
use understudy_shop::Stock;
use understudy_wire::OrderStatus;

use super::device::Device;
use super::figures::TurnHistory;
use super::message::Message;
use super::talk::Remark;
use super::tickets::tickets;
use super::{MOST_DEVICES, Millis, pickup, stock};
use crate::mqtt::DeviceId;

/// Names a piece of what a page shows. Only pieces that have changed are sent.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Broker,
    Menu,
    Figures,
    /// It is for the guests' board alone.
    Pickup,
    Device(DeviceId),
    Tickets(DeviceId),
    Tabs(DeviceId),
    Talk(DeviceId),
}

#[derive(Serialize, TS)]
pub struct BrokerLink {
    connected: Option<bool>,
}

#[derive(Default)]
pub struct Fleet {
    /// `None` until the first attempt to connect has ended.
    pub connected: Option<bool>,
    pub devices: BTreeMap<DeviceId, Device>,
    pub changed: BTreeSet<Section>,
    pub stock: Stock,
    turns: TurnHistory,
}

impl Fleet {
    pub fn set_connected(&mut self, now: Millis, connected: bool) {
        self.connected = Some(connected);
        self.changed.extend([Section::Broker, Section::Pickup]);
        // No heartbeat could reach us meanwhile, so each device gets its time afresh.
        self.devices.values_mut().for_each(|device| device.restart_timeout(now));
    }

    /// Takes a message under a device's id, and gives the reports to send back to that kiosk.
    pub fn hear(&mut self, now: Millis, from: &DeviceId, message: Message) -> Vec<OrderStatus> {
        let id = || from.clone();
        if let Message::Stock(stock) = message {
            self.stock.merge(&stock);
            self.changed.insert(Section::Menu);
            return Vec::new();
        }
        let Some(device) = self.device(from) else { return Vec::new() };
        let mut answers = Vec::new();
        let changed = match message {
            Message::Status(status) => {
                let has_come_or_gone = device.online != status.online;
                device.hear_status(now, &status);
                [Section::Device(id())].into_iter().chain(has_come_or_gone.then_some(Section::Menu)).collect()
            }
            Message::State(state) => {
                device.hear_state(now, &state);
                vec![Section::Device(id()), Section::Tickets(id()), Section::Tabs(id())]
            }
            Message::Menu(menu) => {
                device.menu = [menu.items, menu.options].concat();
                vec![Section::Menu]
            }
            Message::Order(placed) => {
                answers = device.book.hear_order(&placed.order, device.clock_converter(now)(placed.placed_at));
                vec![Section::Device(id()), Section::Tickets(id())]
            }
            Message::OrderStatus(report) => {
                device.book.note(&report.id, report.state.into());
                vec![Section::Tickets(id())]
            }
            Message::Turn(turn) => {
                let remarks = device.narrator.hear(&turn);
                let has_new_words = remarks.iter().any(|remark| matches!(remark, Remark::Heard { .. }));
                remarks.into_iter().for_each(|remark| device.talk.add(remark));
                self.turns.count(now, &turn, has_new_words);
                vec![Section::Talk(id())]
            }
            Message::ToRole(message) => {
                device.talk.add(Remark::Message { to: message.to, text: message.text });
                vec![Section::Talk(id())]
            }
            Message::Alert(alert) => {
                device.talk.add(Remark::Alert { text: alert.text });
                vec![Section::Talk(id())]
            }
            Message::Hold(hold) => {
                device.hear_hold(hold.id, hold.held);
                vec![Section::Device(id())]
            }
            Message::Result(result) if device.hear_result(&result) => vec![Section::Device(id())],
            _ => Vec::new(),
        };
        self.changed.extend(changed.contains(&Section::Tickets(id())).then_some(Section::Pickup));
        self.changed.extend(changed);
        answers
    }

    /// Gives up on devices that have fallen silent. While the broker is away, silence says nothing about them.
    pub fn expire(&mut self, now: Millis) {
        for (id, device) in &mut self.devices {
            if self.connected == Some(true) && device.expire(now) {
                self.changed.extend([Section::Device(id.clone()), Section::Menu]);
            }
        }
    }

    /// A section as JSON, or `None` when there is no such thing any more.
    pub fn render(&self, now: Millis, section: &Section) -> Option<Box<RawValue>> {
        let json = match section {
            Section::Broker => to_raw_value(&BrokerLink { connected: self.connected }),
            Section::Menu => to_raw_value(&stock::gather(self.devices.iter(), &self.stock.sold_out())),
            Section::Figures => to_raw_value(&self.turns.figures(now)),
            Section::Pickup => to_raw_value(&pickup::numbers(self)),
            Section::Tabs(id) => to_raw_value(&self.devices.get(id)?.counter.shown()),
            Section::Device(id) => to_raw_value(self.devices.get(id)?),
            Section::Tickets(id) => to_raw_value(&tickets(&self.devices.get(id)?.book.entries)),
            Section::Talk(id) => to_raw_value(&self.devices.get(id)?.talk),
        };
        json.ok()
    }

    /// Finds or adds a device. A full fleet forgets the one that has been offline longest and has no orders.
    pub fn device(&mut self, id: &DeviceId) -> Option<&mut Device> {
        if self.devices.len() >= MOST_DEVICES && !self.devices.contains_key(id) {
            let idle = self.devices.iter().filter(|(_, it)| !it.online && it.book.entries.is_empty());
            let Some(oldest) = idle.min_by_key(|(_, it)| it.heartbeat).map(|(id, _)| id.clone()) else {
                tracing::warn!("ignored {id}: a console follows {MOST_DEVICES} devices at most");
                return None;
            };
            self.forget(&oldest);
        }
        Some(self.devices.entry(id.clone()).or_default())
    }

    pub fn forget(&mut self, id: &DeviceId) {
        self.devices.remove(id);
        let sections = [Section::Device, Section::Tickets, Section::Tabs, Section::Talk];
        self.changed
            .extend(sections.map(|section| section(id.clone())).into_iter().chain([Section::Menu, Section::Pickup]));
    }
}
