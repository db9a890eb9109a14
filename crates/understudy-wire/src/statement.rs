//! One visit's tab as it stands: the view of the account that the screen, the board and a receipt all show.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Bill, Currency, Money, NamedLine, OrderId, OrderState, PaymentId, PaymentState, VisitId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Statement {
    pub visit: VisitId,
    /// How many entries the tab has. A control that names another revision is out of date.
    pub revision: usize,
    pub place: String,
    pub number: u32,
    pub name: Option<String>,
    #[ts(type = "string")]
    pub opened_at: Timestamp,
    pub orders: Vec<StatedOrder>,
    /// What is still wanted.
    pub lines: Vec<StatedLine>,
    pub currency: Currency,
    pub total: Money,
    /// The tax within `total`.
    pub tax: Money,
    /// Payments less refunds, without tips.
    pub paid: Money,
    /// `total` less `paid`. It is negative when a refund is owed.
    pub due: Money,
    /// Something is due, or a line that has no price is unpaid.
    pub unpaid: bool,
    /// The bill that the guest has been given, until it is paid.
    #[ts(as = "Option<()>")]
    pub bill: Option<Bill>,
    /// What is due, as it has been split.
    pub shares: Vec<Share>,
    /// The revision at which it was split.
    pub split_at: Option<usize>,
    pub payments: Vec<StatedPayment>,
    /// The latest request to a terminal, unless it was paid.
    pub request: Option<StatedRequest>,
    /// The id for the next payment at the counter.
    pub next_payment: PaymentId,
    /// Nothing is left to make, collect, pay or give back.
    pub settled: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct StatedOrder {
    pub id: OrderId,
    pub state: Option<OrderState>,
    /// No kitchen hears of it until it is paid for.
    pub waits_for_payment: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct StatedLine {
    pub id: String,
    pub order: OrderId,
    #[serde(flatten)]
    pub line: NamedLine,
    /// The price of one.
    pub each: Money,
    /// How many of them staff have made free.
    pub free: u32,
    /// For those that are not free.
    pub price: Money,
    pub takeaway: bool,
    pub paid: bool,
}

/// One person's part of a split bill.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Share {
    /// Whose it is, where it was split by diner.
    pub diner: Option<String>,
    /// The dishes that it pays for. An even share names none.
    pub items: Vec<String>,
    pub amount: Money,
    pub paid: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct StatedPayment {
    pub id: PaymentId,
    /// It is negative for a refund.
    pub amount: Money,
    pub tip: Money,
    pub way: String,
    /// What its terminal can still give back. Only a payment with no terminal has `None`, and can be undone.
    pub refundable: Option<Money>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct StatedRequest {
    pub id: PaymentId,
    pub amount: Money,
    pub state: PaymentState,
    /// The till has been asked to cancel it.
    pub withdrawn: bool,
    pub reason: Option<String>,
}
