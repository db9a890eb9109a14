//! The `status` that every device publishes as its heartbeat and last will.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::lenient::or_default;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DeviceKind {
    Kiosk,
    Robot,
    Kitchen,
    Console,
    Till,
    Printer,
    #[serde(untagged)]
    #[strum(transparent)]
    Other(String),
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Status {
    pub online: bool,
    /// Differs each time the program starts.
    #[serde(default, deserialize_with = "or_default")]
    pub instance: String,
    /// The device's own clock.
    #[serde(default, deserialize_with = "or_default")]
    #[schemars(with = "Option<String>", extend("format" = "date-time"))]
    pub time: Option<Timestamp>,
    #[serde(default, deserialize_with = "or_default")]
    pub kind: Option<DeviceKind>,
    /// The machine's name.
    #[serde(default, deserialize_with = "or_default")]
    pub host: Option<String>,
}
