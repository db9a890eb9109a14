//! Messages for the vehicle. They go at QoS 0, so each is repeated until `state` shows it.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};

use super::state::{Mode, State, Status};
use crate::mqtt::random_id;
use crate::robot::body::Moment;
use crate::robot::profile::{Vehicle, Version};

pub const CANCEL: &str = "cancelOrder";
const REPEAT: Duration = Duration::from_secs(1);
/// How long before an instant action that was answered, and did not help, is asked for afresh.
const TRY_AGAIN: Duration = Duration::from_secs(5);

struct Request {
    action_id: String,
    sent: Duration,
    /// It is kept here, since a 2.x vehicle may soon drop it from its `state`.
    answer: Option<Status>,
}

pub struct Outbox {
    pub vehicle: Vehicle,
    /// The latest that the vehicle has shown. While a person has it, it must be sent nothing.
    pub mode: Option<Mode>,
    /// The least time from one order to the next.
    pub order_interval: Duration,
    /// How often the latest order has been sent.
    pub copies: u32,
    pub messages: Vec<(String, Value)>,
    header_ids: BTreeMap<&'static str, u64>,
    /// The latest instant action of each type.
    requests: BTreeMap<&'static str, Request>,
    order_sent: Option<Duration>,
}

impl Outbox {
    pub fn new(vehicle: Vehicle) -> Self {
        let (mode, order_interval, copies, messages, header_ids, requests, order_sent) = Default::default();
        Self { vehicle, mode, order_interval, copies, messages, header_ids, requests, order_sent }
    }

    /// Notes the vehicle's mode, and its answers. It may refuse an instant action with an error alone.
    pub fn hear(&mut self, state: &State) {
        self.mode = Some(state.operating_mode.clone());
        for Request { action_id, answer, .. } in self.requests.values_mut() {
            let refusal = || state.error_about(action_id).map(|_| Status::Failed);
            let latest = state.action(action_id).map(|it| it.action_status).or_else(refusal);
            *answer = latest.or(answer.filter(|it| it.is_final()));
        }
    }

    pub fn may_send_order(&self, now: Moment) -> bool {
        self.order_sent.is_none_or(|sent| now.elapsed >= sent + self.order_interval)
    }

    pub fn send_order(&mut self, order: Value, now: Moment) {
        (self.order_sent, self.copies) = (Some(now.elapsed), 1);
        self.send("order", order, now);
    }

    pub fn repeat_order(&mut self, order: &Value, now: Moment) {
        if self.order_sent.is_none_or(|sent| now.elapsed >= sent + REPEAT.max(self.order_interval)) {
            (self.order_sent, self.copies) = (Some(now.elapsed), self.copies + 1);
            self.send("order", order.clone(), now);
        }
    }

    /// Whether the vehicle has carried out or refused the latest instant action of a type.
    pub fn is_answered(&self, action_type: &str) -> bool {
        self.requests.get(action_type).and_then(|it| it.answer).is_some_and(Status::is_final)
    }

    /// Asks for an instant action, which must be harmless to repeat. Call it for as long as its effect is missing.
    pub fn request(&mut self, action_type: &'static str, order_id: Option<&str>, now: Moment) {
        if !self.mode.as_ref().is_none_or(|mode| mode.obeys_us() || mode.is_intervened() && action_type == CANCEL) {
            return;
        }
        let action_id = match self.requests.get(action_type) {
            None => random_id(),
            Some(Request { action_id, sent, answer: None }) if now.elapsed >= *sent + REPEAT => action_id.clone(),
            Some(latest) if self.is_answered(action_type) && now.elapsed >= latest.sent + TRY_AGAIN => random_id(),
            _ => return,
        };
        let mut action = json!({"actionType": action_type, "actionId": action_id, "blockingType": "NONE"});
        if let Some(id) = order_id.filter(|_| self.vehicle.version == Version::V3_0) {
            action["actionParameters"] = json!([{"key": "orderId", "value": id}]);
        }
        self.requests.insert(action_type, Request { action_id, sent: now.elapsed, answer: None });
        let mut message = json!({"actions": [action]});
        // Some 2.0 vehicles, vda-5050-lib's among them, read the list under the name that it had in 1.1.
        if self.vehicle.version == Version::V2_0 {
            message["instantActions"] = message["actions"].clone();
        }
        self.send("instantActions", message, now);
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
        message["version"] = json!(format!("{}.0", self.vehicle.version.name()));
        message["manufacturer"] = json!(self.vehicle.manufacturer.get_ref());
        message["serialNumber"] = json!(self.vehicle.serial_number.get_ref());
        self.messages.push((self.vehicle.topic(name), message));
    }
}
