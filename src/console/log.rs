//! The fleet as lines for a terminal. Heartbeats and resent messages are left out.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use understudy_wire::{Command, Control, ControlResult, Money, NamedLine, Order, OrderLine, Status};

use super::message::{Message, OverheardCommand};
use super::order::TicketLine;
use super::talk::{Narrator, Remark};
use super::{LONGEST_SILENCE, MOST_DEVICES, non_empty};
use crate::mqtt::{Channel, DeviceId, Recent, Topic};

/// A word for the kind of news, and the news. Both are safe to print.
pub type LogLine = (&'static str, String);

#[derive(Default)]
struct WatchedDevice {
    /// `None` until it has a `status`.
    online: Option<bool>,
    heartbeat: Duration,
    narrator: Narrator,
}

#[derive(Default)]
pub struct Log {
    /// Whether to say why each step was taken.
    why: bool,
    devices: BTreeMap<DeviceId, WatchedDevice>,
    /// The latest thing said of each order, command, alert and hold.
    told: Recent<String>,
}

impl Log {
    pub fn new(why: bool) -> Self {
        Self { why, ..Self::default() }
    }

    pub fn hear(&mut self, now: Duration, topic: &Topic, message: Message) -> Vec<LogLine> {
        let lines = match message {
            Message::Status(status) => self.presence(now, &topic.device, status).into_iter().collect(),
            Message::RefusedInput(refusal) => vec![("refused", refusal.error)],
            Message::Turn(turn) => {
                let remarks = self.known(&topic.device).narrator.hear(&turn);
                remarks.into_iter().flat_map(|remark| conversation(remark, self.why)).collect()
            }
            // Alerts that were raised before we began are only here.
            Message::State(state) => {
                let topic = topic.device.topic(Channel::Alerts);
                state.alerts.into_iter().filter_map(|alert| self.once(&topic, Message::Alert(alert))).collect()
            }
            message => self.once(topic, message).into_iter().collect(),
        };
        lines.into_iter().map(|(label, text): LogLine| (label, harmless(&text))).collect()
    }

    /// The devices that have just fallen silent.
    pub fn expire(&mut self, now: Duration) -> Vec<(DeviceId, LogLine)> {
        let silence = Duration::from_millis(LONGEST_SILENCE.unsigned_abs());
        let silent = self.devices.iter_mut().filter(|(_, it)| it.online == Some(true) && now >= it.heartbeat + silence);
        let give_up = |(id, device): (&DeviceId, &mut WatchedDevice)| {
            device.online = Some(false);
            (id.clone(), ("offline", format!("no heartbeat for {} s", silence.as_secs())))
        };
        silent.map(give_up).collect()
    }

    /// Without the broker nothing is known of who is online, so each device is named again when it is back.
    pub fn lose_broker(&mut self) {
        self.devices.values_mut().for_each(|device| device.online = None);
    }

    fn known(&mut self, id: &DeviceId) -> &mut WatchedDevice {
        if self.devices.len() >= MOST_DEVICES && !self.devices.contains_key(id) {
            self.devices.pop_first();
        }
        self.devices.entry(id.clone()).or_default()
    }

    fn presence(&mut self, now: Duration, id: &DeviceId, status: Status) -> Option<LogLine> {
        let (online, device) = (status.online, self.known(id));
        device.heartbeat = now;
        let what = joined([status.kind.map(|kind| kind.to_string()), status.host], " on ");
        (device.online.replace(online) != Some(online)).then_some((if online { "online" } else { "offline" }, what))
    }

    /// The line for a message, unless it is the same as the last line about that id.
    fn once(&mut self, topic: &Topic, message: Message) -> Option<LogLine> {
        let key = id_of(&message).filter(|id| !id.is_empty()).map(|id| format!("{topic} {id}"));
        let (label, text) = describe(message)?;
        if let Some(key) = key {
            if self.told.get(&key) == Some(&text) {
                return None;
            }
            self.told.insert(&key, text.clone());
        }
        Some((label, text))
    }
}

fn conversation(remark: Remark, why: bool) -> Vec<LogLine> {
    match remark {
        Remark::Visit { place } => vec![("visit", place.map_or("begins".to_owned(), |place| format!("at {place}")))],
        Remark::Heard { text } => vec![("heard", text)],
        Remark::Chosen { text, index } => vec![("chose", format!("{}. {text}", index.saturating_add(1)))],
        Remark::Reply { text } => vec![("says", text)],
        Remark::Decision(decision) if why => {
            let source = decision.source.map(|source| format!(", as in {source}")).unwrap_or_default();
            let rivals =
                decision.rejected.iter().map(|it| ("why not", format!("{}: {} ({})", it.step, it.reason, it.critic)));
            [("why", format!("{}: {}{source}", decision.step, decision.goal))].into_iter().chain(rivals).collect()
        }
        _ => Vec::new(),
    }
}

fn id_of(message: &Message) -> Option<&str> {
    Some(match message {
        Message::Order(placed) => &placed.order.id.0,
        Message::OrderStatus(report) => &report.id.0,
        Message::PaymentRequest(request) => &request.id.0,
        Message::PaymentStatus(status) => &status.id.0,
        Message::PrintStatus(status) => &status.id,
        Message::Alert(alert) => &alert.id,
        Message::Command(overheard) => &overheard.command.id.0,
        Message::Cancel(cancel) => &cancel.id.0,
        Message::Result(result) => &result.id.0,
        Message::Hold(hold) => &hold.id,
        Message::Control(stamp, _) => stamp.id.as_ref()?,
        Message::ControlResult(result) => result.id.as_ref()?,
        _ => return None,
    })
}

fn describe(message: Message) -> Option<LogLine> {
    let id = id_of(&message).and_then(non_empty).map(|id| format!("[{id:.6}]"));
    let (label, parts) = match message {
        Message::Order(placed) => ("order", vec![Some(id?), Some(order(&placed.order))]),
        Message::OrderStatus(report) => ("order", vec![id, Some(report.state.to_string())]),
        Message::Bill(bill) => ("bill", vec![Some(bill.total.written(bill.currency)), Some(bill.place)]),
        Message::PaymentRequest(it) => {
            let verb = if it.cancel { "withdraws" } else { "asks" };
            ("payment", vec![id, Some(format!("{verb} {} for {}", it.till, it.amount.written(it.currency)))])
        }
        Message::PaymentStatus(it) => {
            ("payment", vec![id, Some(it.state.to_string()), it.way, it.reason.map(|why| format!("({why})"))])
        }
        Message::PrintStatus(it) => {
            ("print", vec![id, Some(if it.printed { "printed" } else { "failed:" }.to_owned()), it.reason])
        }
        Message::ToRole(it) => ("message", vec![non_empty(&it.to).map(|to| format!("to {to}:")), Some(it.text)]),
        Message::Alert(it) => ("ALERT", vec![non_empty(&it.place).map(|place| format!("{place}:")), Some(it.text)]),
        Message::Command(OverheardCommand { command: Command { action, args, .. }, from }) => {
            let items = args.get("items").and_then(|items| Vec::<NamedLine>::deserialize(items).ok());
            let items = joined(items.iter().flatten().map(|line| Some(TicketLine::from(line).to_string())), ", ");
            ("command", vec![id, Some(action), Some(items), from.map(|from| format!("for {from}"))])
        }
        Message::Cancel(_) => ("cancel", vec![id]),
        Message::Result(it) => {
            ("result", vec![id, Some(it.state.to_string()), it.reason.map(|why| format!("({why})"))])
        }
        Message::Hold(hold) => (if hold.held { "STOP" } else { "release" }, vec![id]),
        Message::Observation(seen) => ("seen", vec![Some(seen.role), Some(seen.action), seen.place]),
        Message::Control(_, control) => ("control", vec![Some(control.to_string()), words_of(control)]),
        Message::ControlResult(ControlResult { ok: false, error, .. }) => ("refused", vec![error]),
        _ => return None,
    };
    Some((label, joined(parts, " ")))
}

fn words_of(control: Control) -> Option<String> {
    match control {
        Control::Say { text } => Some(text),
        Control::SoldOut { item } | Control::InStock { item } => Some(item),
        Control::Seat { place } | Control::Call { place } | Control::Clear { place } | Control::Go { place } => {
            Some(place)
        }
        Control::Move { place, to } => Some(format!("{place} to {to}")),
        Control::Amend { changes, .. } => changes.note,
        _ => None,
    }
}

fn order(order: &Order) -> String {
    let list = |label: &str, texts: Vec<String>| (!texts.is_empty()).then(|| format!("{label}{}", texts.join(", ")));
    let in_words = |lines: &[OrderLine]| lines.iter().map(|line| TicketLine::from(line).to_string()).collect();
    let heading = [
        order.amends.as_ref().map(|_| "change to".to_owned()),
        (order.number != 0).then(|| format!("#{}", order.number)),
        order.name.clone(),
    ];
    let parts = [
        Some(joined(heading, " ")),
        list("ALLERGY: ", order.allergies_with_diners()),
        list("", in_words(&order.lines)),
        list("take off ", in_words(&order.removes)),
        list("note: ", order.notes.clone()),
        (order.takeaway == Some(true)).then(|| "to go".to_owned()),
        (order.total != Money::ZERO).then(|| order.total.written(order.currency)),
    ];
    joined(parts, " · ")
}

fn joined(parts: impl IntoIterator<Item = Option<String>>, between: &str) -> String {
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(between)
}

fn harmless(text: &str) -> String {
    text.chars()
        .map(|it| if understudy_problem::is_disruptive(it) { it.escape_default().to_string() } else { it.to_string() })
        .collect()
}
