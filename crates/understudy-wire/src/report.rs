//! What a kiosk publishes about itself for whoever watches: `state`, `menu`, `alerts`, `messages` and `metrics`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{DeviceId, Dish, FloorView, ListedCommand, ListedOrder, Screen, Statement, VisitId, lenient};

/// On `state`: what the screen shows, and all that the kiosk has under way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KioskState {
    #[serde(flatten)]
    pub screen: Screen,
    #[serde(deserialize_with = "lenient::or_default")]
    pub robot: Option<DeviceId>,
    /// Oldest first. A kiosk always sends a list, so `None` means "unknown", not "no orders".
    #[serde(deserialize_with = "lenient::list_or_none")]
    pub open_orders: Option<Vec<ListedOrder>>,
    /// The tabs of those orders, the tabs that wait for payment, and the last few that were settled.
    #[serde(deserialize_with = "lenient::list")]
    pub tabs: Vec<Statement>,
    /// How many older tabs are open too. They are listed as these are settled.
    pub unlisted_tabs: usize,
    /// The till that is asked for payments, unless that is the counter.
    #[serde(deserialize_with = "lenient::or_default")]
    pub terminal: Option<DeviceId>,
    pub prints_tickets: bool,
    pub prints_receipts: bool,
    #[serde(deserialize_with = "lenient::list")]
    pub open_commands: Vec<ListedCommand>,
    /// Those that nobody has acknowledged.
    #[serde(deserialize_with = "lenient::list")]
    pub alerts: Vec<RaisedAlert>,
    /// For a kiosk that serves several tables.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "lenient::or_default")]
    pub floor: Option<FloorView>,
}

impl KioskState {
    /// Whether a visit is going on, on the screen or at another table.
    pub fn has_visit(&self, visit: &VisitId) -> bool {
        self.screen.view.visit == *visit || self.floor.iter().flat_map(|it| &it.tables).any(|it| it.visit == *visit)
    }
}

/// On `menu`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MenuReport {
    #[serde(deserialize_with = "lenient::list")]
    pub items: Vec<Dish>,
    #[serde(deserialize_with = "lenient::list")]
    pub options: Vec<Dish>,
}

/// On `alerts`: something that needs a person.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RaisedAlert {
    pub id: String,
    pub kind: String,
    pub text: String,
    pub place: String,
    #[serde(deserialize_with = "lenient::or_default")]
    pub time: Timestamp,
    /// The id of an order or a command, or the name of a part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    /// The visit that called for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub visit: Option<VisitId>,
}

/// On `messages`: words for a role that is not in the room.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RoleMessage {
    pub to: String,
    pub text: String,
    pub place: String,
}

/// On `metrics`: counts since start-up, and how long steps take.
#[derive(Debug, Default, Serialize)]
pub struct MetricsReport {
    pub spoken_turns: u64,
    pub typed_turns: u64,
    pub choices: u64,
    pub first_choices: u64,
    pub cancels: u64,
    pub orders: u64,
    pub commands: u64,
    pub latest_step_ms: f64,
    pub slowest_step_ms: f64,
}
