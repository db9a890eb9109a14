//! The parts of a vehicle's `state` and `connection` that the adapter reads. Each alias is a field's name in 2.x.

use serde::Deserialize;

/// The errors with which a vehicle turns an order down, where they need not say which order.
const REFUSALS: [&str; 6] = [
    "UNSUPPORTED_PARAMETER",
    "VALIDATION_FAILURE",
    "INSUFFICIENT_MEMORY",
    "validationError",
    "orderError",
    "noRouteError",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Connection {
    #[serde(default)]
    pub version: String,
    connection_state: String,
}

impl Connection {
    pub fn is_online(&self) -> bool {
        self.connection_state == "ONLINE"
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub header_id: u64,
    #[serde(default)]
    pub version: String,
    pub order_id: String,
    pub last_node_id: String,
    pub last_node_sequence_id: usize,
    pub driving: bool,
    #[serde(default)]
    pub paused: bool,
    #[serde(rename = "mobileRobotPosition", alias = "agvPosition")]
    pub position: Option<Position>,
    /// In 2.x the instant actions are here too.
    action_states: Vec<ActionState>,
    #[serde(default)]
    pub instant_action_states: Vec<ActionState>,
    errors: Vec<Error>,
    pub safety_state: Safety,
    node_states: Vec<serde::de::IgnoredAny>,
    pub operating_mode: Mode,
}

#[derive(Clone, Deserialize)]
pub struct Mode(String);

impl Mode {
    pub fn obeys_us(&self) -> bool {
        ["AUTOMATIC", "SEMIAUTOMATIC"].contains(&self.0.as_str())
    }

    /// A person steers for a moment, and the order may still be cancelled.
    pub fn is_intervened(&self) -> bool {
        self.0 == "INTERVENED"
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Position {
    pub x: f64,
    pub y: f64,
    #[serde(default)]
    pub theta: f64,
    pub map_id: String,
    #[serde(alias = "positionInitialized")]
    localized: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ActionState {
    action_id: String,
    pub action_status: Status,
    #[serde(alias = "resultDescription")]
    pub action_result: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Status {
    Running,
    Finished,
    Failed,
    #[serde(other)]
    Pending,
}

impl Status {
    pub fn is_final(self) -> bool {
        matches!(self, Self::Finished | Self::Failed)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Error {
    error_type: String,
    error_level: String,
    error_description: Option<String>,
    error_hint: Option<String>,
    #[serde(default)]
    error_references: Vec<Reference>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reference {
    #[serde(default)]
    reference_key: String,
    reference_value: String,
}

impl Error {
    /// With what it refers to, but for the ids, which tell a person nothing.
    fn text(&self) -> String {
        let is_telling = |it: &&Reference| {
            !matches!(it.reference_key.as_str(), "" | "topic" | "headerId" | "orderId" | "orderUpdateId" | "actionId")
        };
        let subjects = self.error_references.iter().filter(is_telling);
        let subjects = subjects.map(|it| format!("{} {}", it.reference_key, it.reference_value));
        let details: Vec<String> =
            self.error_description.iter().cloned().chain(subjects).chain(self.error_hint.clone()).collect();
        let details = if details.is_empty() { String::new() } else { format!(" ({})", details.join("; ")) };
        format!("the vehicle reports {}{details}", self.error_type)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Safety {
    #[serde(alias = "eStop")]
    active_emergency_stop: String,
    pub field_violation: bool,
}

impl State {
    pub fn is_idle(&self) -> bool {
        self.node_states.is_empty() && self.action_states.iter().all(|action| action.action_status.is_final())
    }

    pub fn action(&self, id: &str) -> Option<&ActionState> {
        self.action_states.iter().chain(&self.instant_action_states).find(|action| action.action_id == id)
    }

    /// Why it can neither drive nor take an order.
    pub fn obstacle(&self) -> Option<String> {
        if self.safety_state.active_emergency_stop != "NONE" {
            Some("the vehicle's emergency stop is active".to_owned())
        } else if !self.operating_mode.obeys_us() {
            Some(format!("the vehicle is in {} mode", self.operating_mode.0))
        } else if self.position.as_ref().is_some_and(|position| !position.localized) {
            Some("the vehicle does not know where it is".to_owned())
        } else {
            self.error_of("FATAL")
        }
    }

    pub fn error_of(&self, level: &str) -> Option<String> {
        self.latest_error(|error| error.error_level == level)
    }

    /// The error that names an order or an action.
    pub fn error_about(&self, id: &str) -> Option<String> {
        self.latest_error(|error| error.error_references.iter().any(|it| it.reference_value == id))
    }

    /// A refusal that names no order, and so may be an earlier one's.
    pub fn nameless_refusal(&self) -> Option<String> {
        let names_one = |error: &Error| error.error_references.iter().any(|it| it.reference_key == "orderId");
        self.latest_error(|error| REFUSALS.contains(&error.error_type.as_str()) && !names_one(error))
    }

    fn latest_error(&self, is_wanted: impl Fn(&Error) -> bool) -> Option<String> {
        self.errors.iter().rfind(|error| is_wanted(error)).map(Error::text)
    }
}
