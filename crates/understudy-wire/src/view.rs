//! A visit as a screen shows it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Currency, Diner, Money, NamedLine, Share, TurnId, VisitId};

/// One thing that the guest may have meant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct OptionView {
    pub text: String,
    pub act: String,
    /// Choosing it sends the order.
    pub places: bool,
    /// The order after choosing it.
    pub order: Vec<NamedLine>,
}

/// Everything that a screen shows of a visit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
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
    pub total: Option<Money>,
    /// The tax within `total`.
    pub tax: Money,
    /// What has been paid of `total`, and what is left. That is negative when a refund is owed.
    pub paid: Money,
    pub due: Money,
    /// How the bill has been split.
    pub shares: Vec<Share>,
    pub currency: Currency,
    /// The pick-up number, in a scenario that tells guests theirs.
    pub number: Option<u32>,
    pub name: Option<String>,
    pub takeaway: Option<bool>,
    pub allergies: Vec<String>,
    /// Whose those are, where one is a companion's.
    pub diners: Vec<Diner>,
    /// The kiosk has asked for a name.
    pub wants_name: bool,
    /// The most of one dish that a line may have.
    pub most_of_one: u32,
    pub notes: Vec<String>,
    /// The values that the guest has given.
    pub fields: Vec<FieldView>,
    /// The scenario has nothing to order.
    pub has_no_menu: bool,
    /// Its commands go to a service, and none to a robot.
    pub is_service: bool,
    /// What the robot is doing, in the scenario's words.
    pub robot: Option<String>,
    pub held: bool,
    /// The robot that carries the kiosk stands at no table, so it takes nothing but a stop.
    pub is_between_tables: bool,
    pub staff_called: bool,
    /// Staff are needed, and no call can get through.
    pub staff_unreachable: bool,
    pub help_coming: bool,
    /// Staff play the kiosk's role, by choosing among `proposals`.
    pub taken_over: bool,
    pub proposals: Vec<ProposalView>,
}

/// A step that the kiosk could take now.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct ProposalView {
    /// Its utterance set or its call.
    pub act: String,
    pub step: String,
    pub text: String,
    pub goal: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct LineView {
    #[serde(flatten)]
    pub line: NamedLine,
    pub price: Money,
    /// `None` until the line is sent; then the scenario's word, such as "ordered" or "served".
    pub stage: Option<String>,
    pub paid: bool,
    /// How many of them staff have made free.
    pub free: u32,
    pub can_change: bool,
    /// Each clash with a stated allergy, such as "milk in the latte".
    pub clashes: Vec<String>,
    /// An allergy was stated, and the menu does not give this line's allergens.
    pub unchecked: bool,
    /// It is ready, and the robot leaves it until staff let it be served.
    pub held_back: bool,
}

/// A field and its value, in words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct FieldView {
    pub label: String,
    pub value: String,
}
