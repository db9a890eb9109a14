//! Follows one order from its first sending to its end, across restarts of the adapter and of the vehicle.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use understudy_wire::CommandState::{Accepted, Blocked, Cancelled, Expired, Failed, Finished, Running};

use super::outbox::{CANCEL, Outbox};
use super::state::{State, Status};
use crate::robot::body::{Moment, Progress, Task};

/// A refusal that names no order counts as this one's once so many copies have not been taken.
const ENOUGH_COPIES: u32 = 3;

/// A task's notes.
#[derive(Serialize, Deserialize)]
pub struct Handover {
    /// A repeat must have the same content.
    order: Value,
    waits: Option<String>,
    /// The vehicle's latest `orderId` and `headerId`, until it has shown this order.
    before: Option<(String, u64)>,
}

impl Handover {
    pub fn new(order: Value, waits: Option<String>, state: &State) -> Self {
        Self { order, waits, before: Some((state.order_id.clone(), state.header_id)) }
    }

    pub fn follow(
        &mut self,
        task: &mut Task,
        state: &State,
        is_held: bool,
        outbox: &mut Outbox,
        now: Moment,
    ) -> Progress {
        if state.order_id != task.command.id.0 {
            return self.offer(task, state, is_held, outbox, now);
        }
        self.before = None;
        if state.is_idle() {
            return self.outcome(task, state);
        }
        if let Some(result) = &mut task.giving_up {
            // It was taken in time after all, and has moved.
            if result.state == Expired {
                *result = Progress::because(Failed, "the vehicle showed the order too late, and it was withdrawn");
            }
            outbox.request(CANCEL, Some(&state.order_id), now);
        }
        if let Some(reason) = state.obstacle().or_else(|| state.error_of("CRITICAL")) {
            Progress::because(Blocked, reason)
        } else if state.paused {
            Progress::because(Blocked, if is_held { "held" } else { "the vehicle is paused" })
        } else if state.safety_state.field_violation {
            Progress::because(Running, "something is in the way")
        } else {
            let is_there = state.action(&state.order_id).is_some_and(|it| it.action_status == Status::Running);
            Progress { state: Running, reason: self.waits.clone().filter(|_| is_there) }
        }
    }

    /// The vehicle does not show the order.
    fn offer(&mut self, task: &mut Task, state: &State, is_held: bool, outbox: &mut Outbox, now: Moment) -> Progress {
        let id = &task.command.id.0;
        // A vehicle knows a repeat only by its current order. After another, or a restart, it would do this one twice.
        if !self.before.as_ref().is_some_and(|(order, header)| state.order_id == *order && state.header_id >= *header) {
            return Progress::because(Failed, "the vehicle restarted or took another order; see whether this was done");
        }
        self.before = Some((state.order_id.clone(), state.header_id));
        if let Some(refusal) = state.error_about(id).filter(|_| task.giving_up.is_none()) {
            return Progress::because(Failed, refusal);
        }
        if let Some(refusal) = state.nameless_refusal().filter(|_| outbox.copies >= ENOUGH_COPIES) {
            task.giving_up.get_or_insert(Progress::because(Failed, refusal));
        }
        if task.command.expires_at < now.time {
            task.giving_up.get_or_insert_with(|| Progress::because(Expired, "the vehicle did not take it in time"));
        }
        if task.giving_up.is_some() {
            // A copy may be on its way still. The answer to a later message shows that none is.
            if outbox.is_answered(CANCEL) {
                return Progress::plain(Cancelled);
            }
            outbox.request(CANCEL, Some(id), now);
        } else if !is_held && state.obstacle().is_none() {
            outbox.repeat_order(&self.order, now);
        }
        state.obstacle().map_or(Progress::plain(Accepted), |reason| Progress::because(Blocked, reason))
    }

    fn outcome(&self, task: &Task, state: &State) -> Progress {
        let goal = self.order["nodes"].as_array().and_then(|nodes| nodes.last()).unwrap_or(&Value::Null);
        let is_there = goal["nodeId"] == state.last_node_id && goal["sequenceId"] == state.last_node_sequence_id;
        let action = state.action(&task.command.id.0);
        let is_done = goal["actions"][0].is_null() || action.is_some_and(|it| it.action_status == Status::Finished);
        if is_there && is_done {
            Progress::plain(Finished)
        } else if task.giving_up.as_ref().is_some_and(|result| result.state != Expired) {
            Progress::plain(Cancelled)
        } else {
            let reason = action.and_then(|action| action.action_result.clone());
            let reason = reason.or_else(|| state.error_about(&state.order_id)).or_else(|| state.error_of("CRITICAL"));
            Progress::because(Failed, reason.unwrap_or_else(|| "the vehicle gave the order up".to_owned()))
        }
    }
}
