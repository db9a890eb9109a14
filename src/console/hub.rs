//! The console's one task: it joins the fleet to the broker, the clock and the pages.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use tokio::sync::{broadcast, mpsc, watch};
use tokio::time::{Instant, MissedTickBehavior, interval};
use ts_rs::TS;
use understudy_shop::Stock;
use understudy_wire::{
    CommandState, ControlResult, DeviceKind, OrderId, OrderState, OrderStatus, PaymentStatus, Sales,
};

use super::fleet::{Fleet, Section};
use super::kept::KeptBoard;
use super::message::Message;
use super::millis_since;
use super::stops::Stops;
use super::unheard::Unheard;
use crate::mqtt::{Broker, Channel, DeviceId, Link, LinkEvent, Received};

/// However busy the fleet is, pages get no more updates than this.
const REDRAW: Duration = Duration::from_millis(150);
const CHORES: Duration = Duration::from_secs(2);
const QUEUE: usize = 1024;
/// Few enough for a broker to queue.
const FETCHED_AT_ONCE: usize = 200;
/// A kiosk's state is fetched again when none has come for this long.
const DOUBTFUL: super::Millis = 30_000;

/// `status` comes first, so that a kiosk's clock is known before its retained orders are given their ages.
const CHANNELS: [Channel; 12] = {
    use Channel::*;
    [Status, State, Menu, Stock, Hold, Turns, Orders, OrderStatus, Alerts, Messages, ControlResult, Results]
};

/// What a page may ask for.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum StaffRequest {
    /// Goes to each kiosk as it is, since kiosks check their own requests.
    Control {
        kiosks: Vec<DeviceId>,
        request: ControlRequest,
    },
    /// Goes straight to the robots, which must stop even if their kiosks are down.
    Hold {
        robots: Vec<DeviceId>,
        held: bool,
    },
    Report {
        kiosk: DeviceId,
        orders: Vec<OrderId>,
        state: OrderState,
    },
    /// What staff have taken or given back at the counter, or have seen on a terminal.
    Payment {
        kiosk: DeviceId,
        status: PaymentStatus,
    },
    /// Goes to the shop's stock, which every kiosk reads, even one that is off now.
    Stock {
        item: String,
        available: bool,
    },
    Silence(DeviceId),
    /// A device that is offline for good.
    Forget(DeviceId),
}

/// A row of the Controls table in `docs/mqtt.md`.
#[derive(Debug, Serialize, Deserialize, TS)]
#[ts(type = "{ command: string, [field: string]: unknown }")]
pub struct ControlRequest(Map<String, Value>);

/// A kiosk's answer to a control.
#[derive(Clone, Serialize, TS)]
pub struct ControlAnswer {
    pub kiosk: DeviceId,
    pub id: String,
    ok: bool,
    pub error: Option<String>,
    #[serde(skip)]
    pub sales: Option<Vec<Sales>>,
}

/// All that outlasts a restart of the console. The default keeps nothing.
#[derive(Default)]
pub struct Keeping {
    unheard: Unheard,
    stops: Stops,
    board: KeptBoard,
}

impl Keeping {
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        Ok(Self { unheard: Unheard::open(folder)?, stops: Stops::open(folder), board: KeptBoard::open(folder) })
    }
}

/// Each is rendered once, however many pages are open.
pub type Sections = BTreeMap<Section, Arc<RawValue>>;

/// The hub as the pages see it.
#[derive(Clone)]
pub struct HubHandle {
    pub(super) start: Instant,
    pub(super) sections: watch::Receiver<Sections>,
    /// Kiosks' answers to controls. Each page picks out its own by their ids.
    pub(super) answers: broadcast::Sender<ControlAnswer>,
    pub(super) requests: mpsc::Sender<StaffRequest>,
}

pub struct Hub {
    link: Link,
    fleet: Fleet,
    unheard: Unheard,
    stops: Stops,
    board: KeptBoard,
    sections: watch::Sender<Sections>,
    requests: mpsc::Receiver<StaffRequest>,
    pub handle: HubHandle,
}

impl Hub {
    /// It needs a Tokio runtime.
    pub fn connect(broker: &Broker, id: &DeviceId, Keeping { unheard, stops, board }: Keeping) -> Self {
        let link = Link::open(broker, id, DeviceKind::Console, CHANNELS.map(Channel::of_everyone).into());
        let ((sections, shown), (ask, requests)) = (watch::channel(Sections::new()), mpsc::channel(QUEUE));
        let handle =
            HubHandle { start: Instant::now(), sections: shown, answers: broadcast::channel(QUEUE).0, requests: ask };
        let mut fleet = Fleet::default();
        board.restore(&mut fleet);
        for (kiosk, report) in &unheard.reports {
            fleet.hear(0, kiosk, Message::OrderStatus(report.clone()));
        }
        for (robot, stop) in stops.due() {
            fleet.hear(0, &robot, Message::Hold(stop));
        }
        Self { link, fleet, unheard, stops, board, sections, requests, handle }
    }

    /// Runs for ever, with or without pages. `on_order` gets the kiosk and the id of each order when it is first seen.
    pub async fn run(mut self, mut on_order: impl FnMut(&DeviceId, &str)) {
        let [mut redraw, mut chores] = [REDRAW, CHORES].map(interval);
        redraw.set_missed_tick_behavior(MissedTickBehavior::Delay);
        chores.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                // A stop must not wait behind a busy fleet.
                biased;
                Some(request) = self.requests.recv() => self.carry_out(request),
                _ = chores.tick() => self.do_chores(),
                _ = redraw.tick(), if !self.fleet.changed.is_empty() => self.redraw(),
                event = self.link.next() => match event {
                    LinkEvent::Connected => {
                        self.fleet.devices.values_mut().for_each(|device| device.heard_at.clear());
                        self.repeat_stops();
                        self.publish_stock();
                        self.fleet.set_connected(self.now(), true);
                    }
                    LinkEvent::Lost => self.fleet.set_connected(self.now(), false),
                    LinkEvent::Received(message) => self.hear(&message, &mut on_order),
                    LinkEvent::Foreign { .. } => {}
                },
            }
        }
    }

    fn now(&self) -> super::Millis {
        millis_since(self.handle.start)
    }

    fn hear(&mut self, received: &Received, on_order: &mut impl FnMut(&DeviceId, &str)) {
        let Some(message) = Message::read(received) else { return };
        let id = &received.topic.device;
        match message {
            Message::ControlResult(ControlResult { id: request, ok, error, sales }) => {
                _ = self.handle.answers.send(ControlAnswer {
                    kiosk: id.clone(),
                    id: request.unwrap_or_default(),
                    ok,
                    error,
                    sales,
                });
                return;
            }
            Message::Hold(ref hold) if !self.stops.hear_hold(id, hold, received.retained) => return,
            Message::Result(ref result) if result.state == CommandState::Finished => {
                self.stops.hear_answer(id, &result.id.0)
            }
            _ => {}
        }
        self.stops.store();
        let now = self.now();
        for report in self.fleet.hear(now, id, message) {
            self.link.publish(&id.topic(Channel::OrderStatus), &report);
        }
        if let Some(device) = self.fleet.devices.get_mut(id) {
            device.heard_at.insert(received.topic.channel, now);
            device.book.arrivals.drain(..).for_each(|order| on_order(id, &order.0));
        }
    }

    /// Holds and reports go into the fleet at once, since the broker's echo of them may never come.
    fn carry_out(&mut self, request: StaffRequest) {
        match request {
            StaffRequest::Control { kiosks, request } => {
                kiosks.iter().for_each(|kiosk| self.link.publish(&kiosk.topic(Channel::Control), &request));
            }
            // A release that went nowhere must not look as if the robot were free.
            StaffRequest::Hold { held: false, .. } if self.fleet.connected != Some(true) => {}
            StaffRequest::Hold { robots, held } => {
                for robot in &robots {
                    let hold = self.stops.set(robot, held);
                    self.link.publish(&robot.topic(Channel::Hold), &hold);
                    self.fleet.hear(self.now(), robot, Message::Hold(hold));
                }
                self.stops.store();
            }
            StaffRequest::Report { kiosk, orders, state } => {
                for id in orders {
                    let report = OrderStatus { id, state };
                    self.link.publish(&kiosk.topic(Channel::OrderStatus), &report);
                    self.fleet.hear(self.now(), &kiosk, Message::OrderStatus(report));
                }
                self.store();
            }
            StaffRequest::Payment { kiosk, status } => {
                let Some(status) = self.fleet.devices.get_mut(&kiosk).map(|it| it.counter.take(status)) else { return };
                self.store();
                self.link.publish(&kiosk.topic(Channel::PaymentStatus), &status);
                self.fleet.changed.insert(Section::Tabs(kiosk));
            }
            StaffRequest::Stock { item, available } => {
                self.fleet.stock.mark(&item, available);
                self.fleet.changed.insert(Section::Menu);
                self.publish_stock();
                self.store();
            }
            StaffRequest::Forget(id) if self.fleet.devices.get(&id).is_some_and(|it| it.online) => {}
            StaffRequest::Forget(id) => {
                let retained = [Channel::Status, Channel::State, Channel::Menu, Channel::Numbers, Channel::Hold];
                retained.into_iter().for_each(|channel| self.link.clear(&id.topic(channel)));
                self.stops.forget(&id);
                self.stops.store();
                self.fleet.forget(&id);
                self.store();
            }
            StaffRequest::Silence(id) => {
                if let Some(device) = self.fleet.devices.get_mut(&id).filter(|device| !device.online) {
                    device.silenced = true;
                    self.fleet.changed.insert(Section::Device(id));
                }
            }
        }
    }

    fn repeat_stops(&self) {
        self.stops.due().iter().for_each(|(robot, stop)| self.link.publish(&robot.topic(Channel::Hold), stop));
    }

    fn do_chores(&mut self) {
        self.repeat_stops();
        self.fetch_what_was_dropped();
        self.fleet.expire(self.now());
        self.fleet.changed.insert(Section::Figures);
        for (id, device) in
            self.fleet.devices.iter_mut().filter(|(_, it)| it.online && self.fleet.connected == Some(true))
        {
            device.book.take_due().iter().for_each(|report| self.link.publish(&id.topic(Channel::OrderStatus), report));
            device
                .counter
                .take_due()
                .iter()
                .for_each(|status| self.link.publish(&id.topic(Channel::PaymentStatus), status));
        }
        self.store();
    }

    /// A broker queues only so much for a client, by default 1,000 messages in Mosquitto. It drops the rest of a rush, or
    /// of what a large fleet has retained, and does not say so. A kiosk that is idle would never say it again.
    fn fetch_what_was_dropped(&self) {
        let kiosks = self.fleet.devices.iter().filter(|(_, it)| it.online && it.kind == DeviceKind::Kiosk.to_string());
        let missing = kiosks.flat_map(|(id, device)| {
            let is_fresh = |channel: &Channel| {
                device.heard_at.get(channel).is_some_and(|at| *channel == Channel::Menu || self.now() - at < DOUBTFUL)
            };
            [Channel::State, Channel::Menu].into_iter().filter(move |it| !is_fresh(it)).map(|it| id.topic(it))
        });
        missing.take(FETCHED_AT_ONCE).for_each(|topic| self.link.fetch(&topic));
    }

    /// Kiosks merge it with their own, so an old copy undoes nothing.
    fn publish_stock(&self) {
        if self.fleet.stock != Stock::default() {
            self.link.publish(&Stock::topic(), &self.fleet.stock);
        }
    }

    /// Stores what staff have done that no kiosk has heard of, and the board that they did it on.
    fn store(&mut self) {
        let mut unheard = Vec::new();
        for (id, device) in &self.fleet.devices {
            let unmatched = device.book.unmatched().filter(|_| device.kiosk.is_none());
            unheard.extend(device.book.unheard().chain(unmatched).map(|report| (id.clone(), report)));
        }
        self.unheard.store(unheard);
        self.board.store(&self.fleet);
    }

    fn redraw(&mut self) {
        let (now, changed) = (self.now(), std::mem::take(&mut self.fleet.changed));
        self.sections.send_if_modified(|sections| {
            let mut is_modified = false;
            for section in changed {
                let text = self.fleet.render(now, &section);
                if text.as_ref().map(|it| it.get()) != sections.get(&section).map(|it| it.get()) {
                    is_modified = true;
                    match text {
                        Some(text) => sections.insert(section, text.into()),
                        None => sections.remove(&section),
                    };
                }
            }
            is_modified
        });
    }
}
