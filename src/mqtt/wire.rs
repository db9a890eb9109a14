//! Payloads. Unknown fields are passed over, so that other programs may add their own.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::DeviceId;
use crate::visit::{self, Args, CommandId, CommandState, OrderId, OrderState, TurnId, VisitId};

/// The time in whole seconds, which every RFC 3339 reader takes.
pub fn now() -> Timestamp {
    let now = Timestamp::now();
    Timestamp::from_second(now.as_second()).unwrap_or(now)
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Status {
    pub online: bool,
    /// Differs each time the program starts.
    #[serde(skip_deserializing)]
    instance: String,
    #[serde(skip_deserializing)]
    time: Timestamp,
}

impl Status {
    pub fn now(online: bool, instance: &str) -> Self {
        Self { online, instance: instance.to_owned(), time: now() }
    }
}

#[derive(Debug, Serialize)]
pub struct Order<'a> {
    #[serde(flatten)]
    pub order: &'a visit::Order,
    pub placed_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OrderStatus {
    pub id: OrderId,
    pub state: OrderState,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command {
    pub id: CommandId,
    pub from: DeviceId,
    pub action: String,
    #[serde(default)]
    pub args: Args,
    /// The latest start.
    pub expires_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CommandResult {
    pub id: CommandId,
    pub state: CommandState,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hold {
    #[serde(default)]
    pub id: String,
    pub held: bool,
}

#[derive(Debug, Deserialize)]
pub struct Observation {
    pub role: String,
    pub action: String,
    #[serde(default)]
    pub args: Args,
    pub place: Option<String>,
}

/// What ties a request to one moment. Each part is checked only if it is there.
#[derive(Debug, Default, Deserialize)]
pub struct Stamp {
    pub id: Option<String>,
    pub visit: Option<VisitId>,
    pub turn: Option<TurnId>,
}

/// The guest's side, played by a program.
#[derive(Debug, Deserialize)]
pub struct Input {
    pub say: Option<String>,
    pub choose: Option<usize>,
    #[serde(default)]
    pub reset: bool,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum Control {
    Stop,
    Release,
    Reset,
}

#[derive(Clone, Debug, Serialize)]
pub struct ControlResult {
    pub id: Option<String>,
    pub ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}
