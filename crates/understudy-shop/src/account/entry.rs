//! What is entered in the account. An entry is never changed or taken out; a later one may undo it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use understudy_wire::{DeviceId, Money, NamedLine, Order, OrderId, OrderState, PaymentId, PaymentState, Split};

/// Journals store these, so a variant or field keeps its name for good.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub at: Timestamp,
    pub deed: Deed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    /// It charges for its `lines`, and voids its `removes`.
    Ordered {
        order: Box<Order>,
        waits_for_payment: bool,
    },
    /// An order that waited for payment goes to the kitchen.
    Released(OrderId),
    /// A kitchen's report, which is never `paid`.
    Reported {
        order: OrderId,
        state: OrderState,
    },
    /// So many of a line are not charged.
    Free {
        line: String,
        quantity: u32,
    },
    /// The guest is given a bill for what is due.
    Billed,
    /// The party now sits at this place.
    Moved(String),
    Split(Split),
    Requested(TerminalRequest),
    /// The till is asked to cancel a request.
    Withdrawn(PaymentId),
    /// A till's answer, which is never `paid`.
    Answered {
        payment: PaymentId,
        state: PaymentState,
        reason: Option<String>,
    },
    Paid(Payment),
    /// The entry at this place in the tab was a slip.
    Undone(usize),
    /// Keeps the place of an entry that a damaged journal has lost.
    Lost,
}

/// What a terminal is asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TerminalRequest {
    pub id: PaymentId,
    pub till: DeviceId,
    /// It is negative for a refund.
    pub amount: Money,
    pub share: Option<usize>,
    /// The payment that a refund gives back.
    pub refunds: Option<PaymentId>,
    pub by_staff: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Payment {
    pub id: PaymentId,
    /// It is negative for a refund.
    pub amount: Money,
    pub tip: Money,
    pub way: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<usize>,
    /// The order that was reported `paid`, where that report is all that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<OrderId>,
}

impl Entry {
    /// The same with no name, note, allergy or word for a diner: what is kept for good.
    pub fn without_words(&self) -> Self {
        let mut entry = self.clone();
        match &mut entry.deed {
            Deed::Ordered { order, .. } => {
                (order.name, order.notes, order.allergies, order.diners) = Default::default();
                order.lines.iter_mut().chain(&mut order.removes).for_each(|it| erase_words(&mut it.line));
            }
            Deed::Split(Split::Diner { diners }) => diners.clear(),
            _ => {}
        }
        entry
    }
}

fn erase_words(line: &mut NamedLine) {
    (line.notes, line.diner) = Default::default();
    line.parts.iter_mut().for_each(erase_words);
}
