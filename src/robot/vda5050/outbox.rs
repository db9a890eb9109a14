//! Messages for the vehicle. They go at QoS 0, so each is repeated until `state` shows it.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};

use super::state::{State, Status};
use crate::mqtt::random_id;
use crate::robot::body::Moment;
use crate::robot::profile::Vehicle;

const VERSION: &str = "3.0.0";
const REPEAT: Duration = Duration::from_secs(1);
/// How long before an instant action that was answered, and did not help, is asked for afresh.
const TRY_AGAIN: Duration = Duration::from_secs(5);

struct Request {
    action_id: String,
    sent: Duration,
}

pub struct Outbox {
    vehicle: Vehicle,
    header_ids: BTreeMap<&'static str, u64>,
    /// The latest instant action of each type.
    requests: BTreeMap<&'static str, Request>,
    order_sent: Option<Duration>,
    pub messages: Vec<(String, Value)>,
}

impl Outbox {
    pub fn new(vehicle: Vehicle) -> Self {
        let (header_ids, requests, order_sent, messages) = Default::default();
        Self { vehicle, header_ids, requests, order_sent, messages }
    }

    pub fn topic(&self, name: &str) -> String {
        let Vehicle { interface, manufacturer, serial_number, .. } = &self.vehicle;
        let interface = interface.as_ref().map_or("vda5050", |it| it.get_ref());
        format!("{interface}/v3/{}/{}/{name}", manufacturer.get_ref(), serial_number.get_ref())
    }

    pub fn send_order(&mut self, order: Value, now: Moment) {
        self.order_sent = Some(now.elapsed);
        self.send("order", order, now);
    }

    pub fn repeat_order(&mut self, order: &Value, now: Moment) {
        if self.order_sent.is_none_or(|sent| now.elapsed >= sent + REPEAT) {
            self.send_order(order.clone(), now);
        }
    }

    /// How the vehicle has answered the latest instant action of a type.
    pub fn answer(&self, action_type: &str, state: Option<&State>) -> Option<Status> {
        let id = &self.requests.get(action_type)?.action_id;
        state?.instant_action_states.iter().find(|it| it.action_id == *id).map(|it| it.action_status)
    }

    /// Asks for an instant action, which must be harmless to repeat. Call it for as long as its effect is missing.
    pub fn request(&mut self, action_type: &'static str, order_id: Option<&str>, state: Option<&State>, now: Moment) {
        let action_id = match (self.requests.get(action_type), self.answer(action_type, state)) {
            (None, _) => random_id(),
            (Some(latest), None) if now.elapsed >= latest.sent + REPEAT => latest.action_id.clone(),
            (Some(latest), Some(status)) if status.is_final() && now.elapsed >= latest.sent + TRY_AGAIN => random_id(),
            _ => return,
        };
        let mut action = json!({"actionType": action_type, "actionId": action_id, "blockingType": "NONE"});
        if let Some(id) = order_id {
            action["actionParameters"] = json!([{"key": "orderId", "value": id}]);
        }
        self.requests.insert(action_type, Request { action_id, sent: now.elapsed });
        self.send("instantActions", json!({"actions": [action]}), now);
    }

    /// The next request of this type is a new one, which no earlier answer counts for.
    pub fn settle(&mut self, action_type: &str) {
        self.requests.remove(action_type);
    }

    fn send(&mut self, name: &'static str, mut message: Value, now: Moment) {
        let header_id = self.header_ids.entry(name).or_default();
        message["headerId"] = json!(*header_id);
        *header_id += 1;
        message["timestamp"] = json!(format!("{:.3}", now.time));
        message["version"] = json!(VERSION);
        message["manufacturer"] = json!(self.vehicle.manufacturer.get_ref());
        message["serialNumber"] = json!(self.vehicle.serial_number.get_ref());
        self.messages.push((self.topic(name), message));
    }
}
