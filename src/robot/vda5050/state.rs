//! The parts of a vehicle's `state` and `connection` that the adapter reads.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Connection {
    pub connection_state: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub header_id: u64,
    pub order_id: String,
    pub last_node_id: String,
    pub last_node_sequence_id: usize,
    pub driving: bool,
    #[serde(default)]
    pub paused: bool,
    pub mobile_robot_position: Option<Position>,
    pub action_states: Vec<ActionState>,
    pub instant_action_states: Vec<ActionState>,
    pub errors: Vec<Error>,
    pub safety_state: Safety,
    node_states: Vec<serde::de::IgnoredAny>,
    operating_mode: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Position {
    pub x: f64,
    pub y: f64,
    pub map_id: String,
    pub localized: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ActionState {
    pub action_id: String,
    pub action_status: Status,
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
pub struct Error {
    error_type: String,
    error_level: String,
    error_description: Option<String>,
    #[serde(default)]
    error_references: Vec<Reference>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reference {
    reference_value: String,
}

impl Error {
    pub fn is_about(&self, id: &str) -> bool {
        self.error_references.iter().any(|reference| reference.reference_value == id)
    }

    pub fn text(&self) -> String {
        let description = self.error_description.as_ref().map(|words| format!(" ({words})"));
        format!("the vehicle reports {}{}", self.error_type, description.unwrap_or_default())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Safety {
    active_emergency_stop: String,
    pub field_violation: bool,
}

impl State {
    pub fn is_idle(&self) -> bool {
        self.node_states.is_empty() && self.action_states.iter().all(|action| action.action_status.is_final())
    }

    /// Why it can neither drive nor take an order.
    pub fn obstacle(&self) -> Option<String> {
        if self.safety_state.active_emergency_stop != "NONE" {
            Some("the vehicle's emergency stop is active".to_owned())
        } else if !["AUTOMATIC", "SEMIAUTOMATIC"].contains(&self.operating_mode.as_str()) {
            Some(format!("the vehicle is in {} mode", self.operating_mode))
        } else if self.mobile_robot_position.as_ref().is_some_and(|position| !position.localized) {
            Some("the vehicle does not know where it is".to_owned())
        } else {
            self.error_of("FATAL")
        }
    }

    pub fn error_of(&self, level: &str) -> Option<String> {
        self.errors.iter().find(|error| error.error_level == level).map(Error::text)
    }
}
