//! A kiosk as its own page shows it: the visit, the state of its parts, and the dishes.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{CommandState, DiningRoom, Money, View, lenient};

/// Everything that the page shows, but for the menu and the microphone's level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Screen {
    pub title: String,
    pub place: String,
    #[serde(deserialize_with = "lenient::or_default")]
    pub view: View,
    #[serde(deserialize_with = "lenient::or_default")]
    pub listening: Listening,
    pub press_to_talk: bool,
    /// From 0, the quietest, to 3.
    pub volume: usize,
    /// The robot's latest result for what it is doing for this kiosk.
    #[serde(deserialize_with = "lenient::or_default")]
    pub robot_progress: Option<CommandState>,
    /// The robot has answered the latest stop or release.
    pub hold_confirmed: bool,
    #[serde(deserialize_with = "lenient::or_default")]
    pub health: Health,
    /// Where a robot that serves several tables is driving to.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub heading: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "lenient::or_default")]
    #[ts(optional)]
    pub dining_room: Option<DiningRoom>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Listening {
    #[default]
    Off,
    Ready,
    Hearing,
    Speaking,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Health {
    pub microphone: PartHealth,
    pub speaker: PartHealth,
    pub broker: PartHealth,
    pub robot: PartHealth,
    pub kitchen: PartHealth,
    pub journal: PartHealth,
}

impl Health {
    /// Each part with its name.
    pub fn parts(self) -> [(&'static str, PartHealth); 6] {
        let Self { microphone, speaker, broker, robot, kitchen, journal } = self;
        [
            ("microphone", microphone),
            ("speaker", speaker),
            ("broker", broker),
            ("robot", robot),
            ("kitchen", kitchen),
            ("journal", journal),
        ]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum PartHealth {
    Starting,
    Ok,
    Simulated,
    /// It should be there, and does not answer.
    Away,
    /// This kiosk has none, or reports it in a word that this version does not know.
    #[default]
    #[serde(other)]
    Absent,
}

/// An item or an option of the menu.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Dish {
    pub name: String,
    /// What its picture is called.
    pub slug: String,
    pub group: String,
    pub price: Option<Money>,
    pub description: String,
    pub allergens: Option<Vec<String>>,
    pub diets: Vec<String>,
    /// When it is served, if that is not now.
    pub served: Option<String>,
    #[serde(default = "yes")]
    pub available: bool,
}

fn yes() -> bool {
    true
}
