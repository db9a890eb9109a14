//! What programs and staff ask of a kiosk on `input` and `control`, and how it answers.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{CommandId, Money, OrderId, PaymentId, Sales, TurnId, VisitId};

/// The fields that any request may carry: an `id` against repeats, and the visit and turn that it is meant for. Each
/// is checked only if it is there.
#[derive(Debug, Default, Deserialize)]
pub struct Stamp {
    pub id: Option<String>,
    pub visit: Option<VisitId>,
    pub turn: Option<TurnId>,
    /// That of the tab that it changes.
    pub revision: Option<usize>,
}

/// The guest's side, played by a program.
#[derive(Debug, Deserialize)]
pub struct GuestInput {
    pub say: Option<String>,
    pub choose: Option<usize>,
    #[serde(default)]
    pub reset: bool,
    /// The table that wants the robot.
    pub call: Option<String>,
}

#[derive(Debug, Deserialize, strum::Display)]
#[serde(tag = "command", rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Control {
    Stop,
    Release,
    Reset,
    Say {
        text: String,
    },
    SoldOut {
        item: String,
    },
    InStock {
        item: String,
    },
    /// A new party has sat down.
    Seat {
        place: String,
    },
    Call {
        place: String,
    },
    Clear {
        place: String,
    },
    Move {
        place: String,
        to: String,
    },
    /// Sends the robot to a table or to the kitchen.
    Go {
        place: String,
    },
    Reload,
    Serve,
    TakeOver,
    HandBack,
    Direct {
        proposal: usize,
    },
    Acknowledge {
        alert: String,
    },
    Retry {
        task: CommandId,
    },
    Cancel {
        task: CommandId,
    },
    Done {
        task: CommandId,
    },
    Sales {
        day: Option<Date>,
        to: Option<Date>,
    },
    Send {
        order: OrderId,
    },
    Amend {
        order: OrderId,
        #[serde(flatten)]
        changes: Amendment,
    },
    /// Takes back an order's latest `ready` or `collected`.
    Undo {
        order: OrderId,
    },
    Reprint {
        order: OrderId,
    },
    Split {
        tab: VisitId,
        #[serde(flatten)]
        split: Split,
    },
    /// Asks the terminal for a share, an amount, or else all that is due.
    Charge {
        tab: VisitId,
        amount: Option<Money>,
        share: Option<usize>,
    },
    Receipt {
        tab: VisitId,
    },
    /// Lists a settled tab in `state` again.
    Recall {
        tab: VisitId,
    },
    CancelPayment {
        payment: PaymentId,
    },
    UndoPayment {
        payment: PaymentId,
    },
    /// Has the terminal that took a payment give back what is owed.
    Refund {
        payment: PaymentId,
    },
}

/// What staff change of an order. The keys are lines' ids.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Amendment {
    pub remove: Vec<String>,
    pub quantities: BTreeMap<String, u32>,
    /// How many of a line are not to be charged.
    pub free: BTreeMap<String, u32>,
    pub note: Option<String>,
}

/// How a bill is to be shared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "by", rename_all = "lowercase")]
pub enum Split {
    /// One way is no split.
    Even { ways: usize },
    Diner {
        /// Whose each line is, where that has changed since it was ordered.
        #[serde(default)]
        diners: BTreeMap<String, String>,
    },
    /// Each share has so many of some lines. What is left makes one more.
    Dish { shares: Vec<BTreeMap<String, u32>> },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ControlResult {
    pub id: Option<String>,
    pub ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The answer to `sales`, with one report for each currency.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sales: Option<Vec<Sales>>,
}

/// On `turns`: why a message on `input` was refused.
#[derive(Debug, Serialize, Deserialize)]
pub struct RefusedInput {
    pub id: Option<String>,
    pub error: String,
}
