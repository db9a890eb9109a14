//! An order's lines in words, and how far the order has got.

use serde::Serialize;
use ts_rs::TS;
use understudy_wire::{ListedOrder, NamedLine, OrderLine, OrderState};

use super::non_empty;

#[derive(Clone, Debug, Serialize, TS)]
pub struct TicketLine {
    pub id: String,
    pub item: String,
    pub quantity: u32,
    /// Its options, parts and notes in words, such as "no onions".
    pub options: Vec<String>,
}

impl From<&NamedLine> for TicketLine {
    fn from(line: &NamedLine) -> Self {
        Self {
            id: String::new(),
            item: non_empty(&line.item).unwrap_or_else(|| "(unreadable)".to_owned()),
            quantity: line.quantity,
            options: line.particulars(),
        }
    }
}

impl From<&OrderLine> for TicketLine {
    fn from(line: &OrderLine) -> Self {
        Self { id: line.id.clone(), ..Self::from(&line.line) }
    }
}

impl std::fmt::Display for TicketLine {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}× {}", self.quantity, self.item)?;
        if self.options.is_empty() { Ok(()) } else { write!(out, " ({})", self.options.join(", ")) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum OrderStage {
    #[default]
    Unanswered,
    Received,
    Ready,
    Collected,
    /// No ticket is shown for a void order.
    #[ts(skip)]
    Void,
}

/// It only goes forward, so reports may come twice and in any order. Only the kiosk can take one back.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    pub stage: OrderStage,
    pub paid: bool,
    /// How often the kiosk has done so.
    undone: u32,
}

impl From<OrderState> for Progress {
    fn from(state: OrderState) -> Self {
        let stage = match state {
            OrderState::Paid => return Self { paid: true, ..Self::default() },
            OrderState::Received => OrderStage::Received,
            OrderState::Ready => OrderStage::Ready,
            OrderState::Collected => OrderStage::Collected,
            OrderState::Void => OrderStage::Void,
        };
        Self { stage, ..Self::default() }
    }
}

impl Progress {
    pub fn of(order: &ListedOrder) -> Self {
        order.state.map(Self::from).unwrap_or_default().and(Self {
            paid: order.paid,
            undone: order.undone,
            ..Self::default()
        })
    }

    /// What has been reported, now that the kiosk lists this. A payment that it lists is its own to keep or undo.
    pub fn after(self, listed: Self) -> Self {
        let reported = if listed.undone > self.undone { listed } else { self.and(listed) };
        Self { paid: reported.paid && !listed.paid, ..reported }
    }

    /// The further of the two.
    pub fn and(self, other: Self) -> Self {
        Self {
            stage: self.stage.max(other.stage),
            paid: self.paid || other.paid,
            undone: self.undone.max(other.undone),
        }
    }

    /// The reports that bring someone who knows only `known` up to date.
    pub fn reports_beyond(self, known: Self) -> impl Iterator<Item = OrderState> {
        let stage = match self.stage {
            OrderStage::Unanswered => None,
            OrderStage::Received => Some(OrderState::Received),
            OrderStage::Ready => Some(OrderState::Ready),
            OrderStage::Collected => Some(OrderState::Collected),
            OrderStage::Void => Some(OrderState::Void),
        };
        let is_newly_paid = self.paid && !known.paid && known.stage != OrderStage::Void;
        stage.filter(|_| self.stage > known.stage).into_iter().chain(is_newly_paid.then_some(OrderState::Paid))
    }
}
