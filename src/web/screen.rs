//! What the kiosk and its page say to each other. The page's side is `page/types.d.ts`.

use serde::{Deserialize, Serialize};

use crate::menu::Entry;
use crate::visit::{CommandState, TurnId, View, VisitId};

/// Everything that the page shows, but for the menu and the microphone's level.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Screen {
    pub title: String,
    pub place: String,
    pub view: View,
    pub listening: Listening,
    pub press_to_talk: bool,
    /// The robot's latest word on what it is doing for this kiosk.
    pub robot_progress: Option<CommandState>,
    /// The robot has answered the latest stop or release.
    pub hold_confirmed: bool,
    pub health: Health,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Listening {
    Off,
    Ready,
    Hearing,
    Speaking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Health {
    pub microphone: Part,
    pub speaker: Part,
    pub broker: Part,
    pub robot: Part,
    pub kitchen: Part,
    pub journal: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Starting,
    Ok,
    Simulated,
    /// This kiosk has none.
    Absent,
    /// It should be there, and does not answer.
    Away,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Dish {
    name: String,
    group: String,
    price: Option<i64>,
    description: String,
    allergens: Option<Vec<String>>,
    available: bool,
}

impl From<&Entry> for Dish {
    fn from(entry: &Entry) -> Self {
        let Entry { name, group, price, description, allergens, available, .. } = entry.clone();
        Self { name, group, price, description, allergens, available }
    }
}

/// From the kiosk to the page.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Update<'a> {
    Menu(&'a [Dish]),
    Screen(&'a Screen),
    Level(f32),
    Notice(&'a str),
}

/// From the page to the kiosk: a gesture, and what was on the screen when it was made.
#[derive(Debug, Deserialize)]
pub struct Touch {
    pub id: Option<String>,
    pub visit: Option<VisitId>,
    pub turn: Option<TurnId>,
    #[serde(flatten)]
    pub gesture: Gesture,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gesture {
    Say(String),
    Choose(usize),
    Pick(String),
    /// The press-to-talk button went down or up.
    Talk(bool),
    Press(Button),
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    /// Any touch or key at all.
    Screen,
    Cancel,
    Stop,
    CallStaff,
    CarryOn,
}
