//! What goes into a visit and what comes out.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::menu::NamedLine;

macro_rules! text_id {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[serde(transparent)]
        pub struct $name(pub String);

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str(&self.0)
            }
        }
    )*};
}

text_id!(VisitId, OrderId, CommandId);

/// Numbers one list of options. It never repeats in the life of a kiosk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TurnId(pub u64);

/// An action's arguments.
pub type Args = BTreeMap<String, serde_json::Value>;

/// What a recognizer made of one turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hearing {
    /// Empty when the words were lost.
    pub words: String,
    /// From 0 to 1: how far the words can be trusted.
    pub confidence: f32,
    /// Other transcripts of the same sound, each with its confidence.
    pub rivals: Vec<(String, f32)>,
}

impl Hearing {
    pub fn typed(words: &str) -> Self {
        Self { words: words.to_owned(), confidence: 1.0, ..Self::default() }
    }

    /// Each transcript with its confidence, the likeliest first.
    pub fn all(&self) -> impl Iterator<Item = (&str, f32)> {
        let rivals = self.rivals.iter().map(|(words, confidence)| (words.as_str(), *confidence));
        std::iter::once((self.words.as_str(), self.confidence)).chain(rivals)
    }
}

/// Journals store these, so a variant or field keeps its name for good.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// Typed words. With `may_proceed` false they always wait for a choice.
    Say {
        words: String,
        may_proceed: bool,
    },
    /// Someone began to speak: nothing goes ahead or times out until [`Input::Heard`] follows.
    SpeechStarted,
    /// The turn is over; `None` when it turned out to be no speech at all.
    Heard(Option<Hearing>),
    /// The answer to [`Effect::Embed`], one unit vector for each text.
    Embedded {
        turn: TurnId,
        vectors: Vec<Vec<f32>>,
    },
    /// An option was tapped. With a `turn`, a choice from any other list is refused.
    Choose {
        index: usize,
        turn: Option<TurnId>,
    },
    /// An item was tapped on the menu.
    Pick {
        item: String,
    },
    /// A line was added, changed or taken off by touch.
    SetLine {
        old: Option<NamedLine>,
        new: Option<NamedLine>,
    },
    /// An allergy was tapped: it is stated, or, if it has been, the guest is asked whether to take it off.
    Allergy(String),
    /// The screen was touched: a sure option no longer goes ahead by itself.
    Touch,
    /// None of the options was right.
    Cancel,
    Stop,
    /// Staff or another kiosk stopped the robot, whether or not it is under way for this one.
    Hold,
    /// Staff let a stopped robot go on.
    Release,
    CallStaff,
    Observe {
        role: String,
        action: String,
        args: Args,
    },
    Result {
        id: CommandId,
        state: CommandState,
        reason: Option<String>,
    },
    OrderStatus {
        id: OrderId,
        state: OrderState,
    },
    /// Staff took these lines off their orders.
    Struck {
        lines: Vec<String>,
    },
    /// Words for the guest from staff or from the runtime.
    Announce(String),
    /// Staff have answered an alert of this visit.
    Acknowledged,
    /// Staff let the dishes that clash with an allergy be served.
    Serve,
    /// The broker can be reached, or it cannot.
    Link(bool),
    /// The allergy that was just noted could not be stored.
    AllergyUnsaved,
    /// The names of all that staff have marked sold out.
    SoldOut(Vec<String>),
    /// Staff play the kiosk's role, or give it back.
    TakeOver(bool),
    /// Staff chose one of the planner's proposals.
    Direct {
        index: usize,
        turn: Option<TurnId>,
    },
    /// Pick-up numbers now come from this hundred.
    NumberFrom {
        block: u32,
    },
    /// The program stopped and has started again; if late, after a long or unknown time.
    Restarted {
        id_seed: u64,
        is_late: bool,
    },
    /// Only time has passed.
    Tick,
    Reset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CommandState {
    Accepted,
    Running,
    Blocked,
    Finished,
    Failed,
    Cancelled,
    Expired,
}

impl CommandState {
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Accepted | Self::Running | Self::Blocked)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OrderState {
    Received,
    Ready,
    Collected,
    Paid,
    Void,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Embed these texts and answer with [`Input::Embedded`] before any other input.
    Embed {
        turn: TurnId,
        texts: Vec<String>,
    },
    Chosen(Choice),
    /// Say this aloud to the guest.
    Say(String),
    /// Words for a role that is not in the room.
    Message {
        to: String,
        text: String,
    },
    /// Stop speaking, and drop what was waiting to be said.
    Hush,
    Order(Order),
    Bill(Bill),
    Command(Command),
    /// Stop the robot, or let it go on.
    Hold(bool),
    Alert(Alert),
    /// Why the kiosk took a step.
    Decided(Decision),
}

impl Order {
    /// It carries only a name, a note or an allergy.
    pub fn is_details_only(&self) -> bool {
        self.lines.is_empty() && self.removes.is_empty()
    }
}

/// An option that the guest took.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Choice {
    pub index: usize,
    pub text: String,
    pub act: String,
}

/// Newly confirmed lines, for whoever makes them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Order {
    pub id: OrderId,
    pub visit: VisitId,
    pub place: String,
    pub number: u32,
    pub lines: Vec<OrderLine>,
    /// The lines' prices less those of `removes`.
    pub total: i64,
    pub currency: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub takeaway: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allergies: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amends: Option<OrderId>,
    /// What is no longer wanted of the amended order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub removes: Vec<OrderLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OrderLine {
    pub id: String,
    #[serde(flatten)]
    pub line: NamedLine,
    /// For the whole line.
    pub price: i64,
}

/// A request for payment. It is settled when each of its orders is reported `paid`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Bill {
    pub visit: VisitId,
    pub place: String,
    pub orders: Vec<OrderId>,
    pub total: i64,
    pub currency: String,
}

/// What a robot is to do. The sender adds `from` and `expires_at`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub id: CommandId,
    pub action: String,
    pub args: Args,
}

/// Something that needs a person.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Alert {
    pub kind: String,
    pub text: String,
    pub place: String,
}

/// Where one of the kiosk's steps came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub step: String,
    pub goal: String,
    pub performance: String,
    pub line: usize,
    pub rejected: Vec<Rejection>,
}

/// A rival step, and the critic that turned it down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rejection {
    pub step: String,
    pub goal: String,
    pub critic: String,
    pub reason: String,
}

/// One thing that the guest may have meant.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OptionView {
    pub text: String,
    pub act: String,
    /// Choosing it sends the order.
    pub places: bool,
    /// The order after choosing it.
    pub order: Vec<NamedLine>,
}

/// Everything that a screen shows of a visit.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct View {
    pub visit: VisitId,
    /// False until someone has said or done something.
    pub started: bool,
    pub ended: bool,
    /// The goodbye has been said, so the next touch or word begins a new visit.
    pub parted: bool,
    /// A visit has begun and nothing is still to be served, so a guest may clear it.
    pub can_clear: bool,
    /// Nobody seems to be there, and the visit ends in a few seconds unless someone is.
    pub ending_soon: bool,
    /// What the kiosk has said since the guest's last step; before the visit starts, its invitation.
    pub said: Vec<String>,
    /// The words that the options answer.
    pub heard: Option<String>,
    pub turn: TurnId,
    /// Best first. Without words, they are what could be said now.
    pub options: Vec<OptionView>,
    pub sure: bool,
    /// When the first option goes ahead by itself: milliseconds from the last input.
    pub proceeds_in_ms: Option<u64>,
    /// The guest has been misunderstood twice running, so the menu should open.
    pub struggling: bool,
    pub order: Vec<LineView>,
    /// Sent lines that the guest wants taken off, and has yet to confirm.
    pub removals: Vec<NamedLine>,
    /// `None` when the menu has no prices.
    pub total: Option<i64>,
    pub currency: String,
    /// The pick-up number, in a scenario that tells guests theirs.
    pub number: Option<u32>,
    pub name: Option<String>,
    pub takeaway: Option<bool>,
    pub allergies: Vec<String>,
    pub notes: Vec<String>,
    /// What the robot is doing, in the scenario's words.
    pub robot: Option<String>,
    pub held: bool,
    pub staff_called: bool,
    /// Staff are needed, and no call can get through.
    pub staff_unreachable: bool,
    pub help_coming: bool,
    /// Staff play the kiosk's role, by choosing among `proposals`.
    pub taken_over: bool,
    pub proposals: Vec<ProposalView>,
}

/// A step that the kiosk could take now.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ProposalView {
    pub step: String,
    pub text: String,
    pub goal: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LineView {
    #[serde(flatten)]
    pub line: NamedLine,
    pub price: i64,
    /// `None` until the line is sent; then the scenario's word, such as "ordered" or "served".
    pub stage: Option<String>,
    pub can_change: bool,
    /// Each clash with a stated allergy, such as "milk in the latte".
    pub clashes: Vec<String>,
    /// An allergy was stated, and the menu does not give this line's allergens.
    pub unchecked: bool,
    /// It is ready, and the robot leaves it until staff let it be served.
    pub held_back: bool,
}
