//! The tables that one robot serves, as staff see them. It has no guest's name or allergy.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{VisitId, lenient};

/// The place of a kiosk that serves several tables, in what is about no one of them.
pub const WHOLE_FLOOR: &str = "the floor";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct FloorView {
    /// The table at which the robot stands.
    pub at: Option<String>,
    /// Where it is driving to.
    pub heading: Option<String>,
    /// Why it went there.
    pub why: String,
    /// In metres, as each table's position is.
    pub kitchen: [f32; 2],
    pub tables: Vec<TableView>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct TableView {
    pub place: String,
    pub position: [f32; 2],
    pub visit: VisitId,
    #[serde(deserialize_with = "lenient::or_default")]
    pub stage: TableStage,
    /// What it has waited longest for, and how many seconds, in steps of 5.
    #[serde(deserialize_with = "lenient::or_default")]
    pub need: Option<Need>,
    pub waited: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum TableStage {
    #[default]
    Free,
    Seated,
    Ordering,
    Waiting,
    Eating,
    Paying,
    Leaving,
}

/// Why a table wants the robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    Greeting,
    Call,
    Order,
    /// Its dishes are ready in the kitchen.
    Food,
    /// They are on the tray.
    Delivery,
    /// The kiosk has something to tell it.
    News,
    /// It is time to check back, or to offer the bill.
    Check,
}

/// A floor of simulated guests, for a person to try.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct DiningRoom {
    pub floor: FloorView,
    /// The table that the person plays.
    pub played: Option<String>,
}
