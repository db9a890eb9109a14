//! The fleet as lines for a terminal. Heartbeats and resent messages are left out.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::Value;

use super::loose::Loose;
use super::order::{Line, Order};
use super::talk::{Listener, Remark};
use super::{LONGEST_SILENCE, MOST_DEVICES};
use crate::mqtt::{Channel, DeviceId, Recent, Topic};

/// A word for the kind of news, and the news. Both are safe to print.
pub type Entry = (&'static str, String);

#[derive(Default)]
struct Known {
    /// `None` until it has a `status`.
    online: Option<bool>,
    heartbeat: Duration,
    listener: Listener,
}

#[derive(Default)]
pub struct Log {
    /// Whether to say why each step was taken.
    why: bool,
    devices: BTreeMap<DeviceId, Known>,
    /// The latest thing said of each order, command, alert and hold.
    told: Recent<String>,
}

impl Log {
    pub fn new(why: bool) -> Self {
        Self { why, ..Self::default() }
    }

    pub fn hear(&mut self, now: Duration, topic: &Topic, payload: &Value) -> Vec<Entry> {
        let entries = match topic.channel {
            Channel::Status => self.presence(now, &topic.device, payload).into_iter().collect(),
            Channel::Turns if payload["error"].is_string() => vec![("refused", payload["error"].text())],
            Channel::Turns => {
                let remarks = self.known(&topic.device).listener.hear(payload);
                remarks.into_iter().flat_map(|remark| conversation(remark, self.why)).collect()
            }
            // Alerts that were raised before we began are only here.
            Channel::State => {
                let (alerts, topic) = (payload["alerts"].list(), topic.device.topic(Channel::Alerts));
                alerts.iter().filter_map(|alert| self.once(&topic, alert)).collect()
            }
            _ => self.once(topic, payload).into_iter().collect(),
        };
        entries.into_iter().map(|(label, text): Entry| (label, harmless(&text))).collect()
    }

    /// The devices that have just fallen silent.
    pub fn expire(&mut self, now: Duration) -> Vec<(DeviceId, Entry)> {
        let silence = Duration::from_millis(LONGEST_SILENCE.unsigned_abs());
        let silent = self.devices.iter_mut().filter(|(_, it)| it.online == Some(true) && now >= it.heartbeat + silence);
        let give_up = |(id, device): (&DeviceId, &mut Known)| {
            device.online = Some(false);
            (id.clone(), ("offline", format!("no heartbeat for {} s", silence.as_secs())))
        };
        silent.map(give_up).collect()
    }

    /// Without the broker nothing is known of who is online, so each device is named again when it is back.
    pub fn lose_broker(&mut self) {
        self.devices.values_mut().for_each(|device| device.online = None);
    }

    fn known(&mut self, id: &DeviceId) -> &mut Known {
        if self.devices.len() >= MOST_DEVICES && !self.devices.contains_key(id) {
            self.devices.pop_first();
        }
        self.devices.entry(id.clone()).or_default()
    }

    fn presence(&mut self, now: Duration, id: &DeviceId, status: &Value) -> Option<Entry> {
        let (online, device) = (status["online"].as_bool()?, self.known(id));
        device.heartbeat = now;
        let what = joined([status["kind"].some_text(), status["host"].some_text()], " on ");
        (device.online.replace(online) != Some(online)).then_some((if online { "online" } else { "offline" }, what))
    }

    fn once(&mut self, topic: &Topic, payload: &Value) -> Option<Entry> {
        let (label, text) = describe(topic.channel, payload)?;
        if let Some(id) = payload["id"].some_text() {
            let key = format!("{topic} {id}");
            if self.told.get(&key) == Some(&text) {
                return None;
            }
            self.told.insert(&key, text.clone());
        }
        Some((label, text))
    }
}

fn conversation(remark: Remark, why: bool) -> Vec<Entry> {
    match remark {
        Remark::Visit => vec![("visit", "begins".to_owned())],
        Remark::Heard { text } => vec![("heard", text)],
        Remark::Chosen { text, index: None } => vec![("chose", text)],
        Remark::Chosen { text, index: Some(index) } => vec![("chose", format!("{}. {text}", index.saturating_add(1)))],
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

fn describe(channel: Channel, it: &Value) -> Option<Entry> {
    let id = it["id"].some_text().map(|id| format!("[{}]", id.chars().take(6).collect::<String>()));
    let field = |name: &str| it[name].some_text();
    let (label, parts) = match channel {
        Channel::Orders => ("order", vec![id, Some(order(&Order::read(it)?))]),
        Channel::OrderStatus => ("order", vec![id, field("state")]),
        Channel::Bills => ("bill", vec![Some(money(it["total"].as_i64()?, &it["currency"].text())), field("place")]),
        Channel::Messages => ("message", vec![field("to").map(|to| format!("to {to}:")), field("text")]),
        Channel::Alerts => ("ALERT", vec![field("place").map(|place| format!("{place}:")), field("text")]),
        Channel::Commands => {
            let (items, from) = (lines(&it["args"]["items"]), field("from").map(|from| format!("for {from}")));
            ("command", vec![id, field("action"), items, from])
        }
        Channel::Cancel => ("cancel", vec![id]),
        Channel::Results => ("result", vec![id, field("state"), field("reason").map(|why| format!("({why})"))]),
        Channel::Hold => (if it["held"].as_bool()? { "STOP" } else { "release" }, vec![id]),
        Channel::Observations => ("seen", ["role", "action", "place"].map(field).into()),
        Channel::Control => ("control", ["command", "item", "text", "note"].map(field).into()),
        Channel::ControlResult if it["ok"] == false => ("refused", vec![field("error")]),
        _ => return None,
    };
    Some((label, joined(parts, " ")))
}

fn order(order: &Order) -> String {
    let list = |label: &str, texts: Vec<String>| (!texts.is_empty()).then(|| format!("{label}{}", texts.join(", ")));
    let in_words = |lines: &[Line]| lines.iter().map(Line::to_string).collect();
    let heading = [
        order.amends.as_ref().map(|_| "change to".to_owned()),
        order.number.as_ref().map(|number| format!("#{number}")),
        order.name.clone(),
    ];
    let parts = [
        Some(joined(heading, " ")),
        list("ALLERGY: ", order.allergies.clone()),
        list("", in_words(&order.lines)),
        list("take off ", in_words(&order.removes)),
        list("note: ", order.notes.clone()),
        (order.takeaway == Some(true)).then(|| "to go".to_owned()),
        (order.total != 0).then(|| money(order.total, &order.currency)),
    ];
    joined(parts, " · ")
}

fn lines(lines: &Value) -> Option<String> {
    Some(joined(Line::read_all(lines).iter().map(|line| Some(line.to_string())), ", "))
}

fn money(hundredths: i64, currency: &str) -> String {
    format!("{:.2} {currency}", hundredths as f64 / 100.0)
}

fn joined(parts: impl IntoIterator<Item = Option<String>>, between: &str) -> String {
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(between)
}

/// Spells out whatever could move the cursor, start an escape sequence, forge a line or turn the text around.
fn harmless(text: &str) -> String {
    let is_risky = |it: char| {
        it.is_control()
            || matches!(it, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars().map(|it| if is_risky(it) { it.escape_default().to_string() } else { it.to_string() }).collect()
}
