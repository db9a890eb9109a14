//! What came of one input.

use serde::{Deserialize, Serialize};

use crate::{Args, Command, Money, NamedLine, OptionView, TurnId, VisitId};

/// The answer to one input, as `chat --json` and the `turns` topic give it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    pub heard: Option<String>,
    pub turn: TurnId,
    pub sure: bool,
    pub options: Vec<OptionView>,
    /// The option that this input took, by a tap or by itself.
    pub chosen: Option<Choice>,
    pub replies: Vec<String>,
    pub commands: Vec<Command>,
    pub order: Vec<NamedLine>,
    pub total: Option<Money>,
    /// The tax within `total`.
    pub tax: Option<Money>,
    pub details: DetailsView,
    /// The values that the guest has given, by field.
    pub fields: Args,
    pub placed: bool,
    pub alerts: Vec<Alert>,
    pub decisions: Vec<Decision>,
    pub ended: bool,
}

/// On `turns`: an answer, with its visit and how long it took.
#[derive(Debug, Serialize, Deserialize)]
pub struct TurnReport {
    #[serde(flatten)]
    pub answer: Answer,
    pub visit: Option<VisitId>,
    /// Only from a kiosk that serves several tables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// For speech, this includes recognition.
    pub took_ms: Option<f64>,
}

/// What the guest has given beside the lines, as on an order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DetailsView {
    pub name: Option<String>,
    pub takeaway: Option<bool>,
    pub notes: Vec<String>,
    pub allergies: Vec<String>,
}

/// An option that the guest took.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choice {
    pub index: usize,
    pub text: String,
    pub act: String,
}

/// Something that needs a person.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Alert {
    pub kind: String,
    pub text: String,
    pub place: String,
}

/// Where one of the kiosk's steps came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decision {
    pub step: String,
    pub goal: String,
    pub performance: String,
    pub line: usize,
    pub rejected: Vec<Rejection>,
}

/// A rival step, and the critic that turned it down.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rejection {
    pub step: String,
    pub goal: String,
    pub critic: String,
    pub reason: String,
}
