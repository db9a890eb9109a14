//! What a till is asked for, and what it answers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Currency, DeviceId, Money, PaymentId, VisitId};

/// The way of payment of the simulated till, whose sales stay out of every report.
pub const SIMULATED: &str = "simulated";

impl PaymentId {
    /// An id starts with its visit's, so that an answer finds its tab however late it comes.
    pub fn new(visit: &VisitId, name: impl std::fmt::Display) -> Self {
        Self(format!("{visit}-{name}"))
    }

    pub fn visit(&self) -> VisitId {
        VisitId(self.0.split('-').next().unwrap_or_default().to_owned())
    }
}

/// Asks a till for an amount. A repeated `id` is the same request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PaymentRequest {
    pub id: PaymentId,
    /// The till that is asked.
    #[schemars(with = "String")]
    pub till: DeviceId,
    pub place: String,
    pub number: u32,
    /// It is negative for a refund.
    pub amount: Money,
    pub currency: Currency,
    /// For a refund, the `reference` of the payment to give back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refunds: Option<String>,
    /// It is no longer wanted. The till still answers, with `paid` if it is too late.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cancel: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum PaymentState {
    #[default]
    Waiting,
    /// Money may or may not have been taken.
    Unknown,
    Paid,
    Declined,
    Cancelled,
}

impl PaymentState {
    pub fn is_final(self) -> bool {
        !matches!(self, Self::Waiting | Self::Unknown)
    }
}

/// A till's word on a payment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct PaymentStatus {
    pub id: PaymentId,
    pub state: PaymentState,
    /// With `paid`: what was taken, without the tip. It is negative for a refund.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amount: Option<Money>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tip: Option<Money>,
    /// Such as "cash" or "card".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub way: Option<String>,
    /// The till's own name for the payment, by which it can refund it. Never a card's details.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// Which share of a split bill it pays, counted from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub share: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl PaymentStatus {
    pub fn new(id: &PaymentId, state: PaymentState) -> Self {
        Self { id: id.clone(), state, ..Self::default() }
    }

    pub fn paid(id: &PaymentId, amount: Money, way: &str) -> Self {
        Self { amount: Some(amount), way: Some(way.to_owned()), ..Self::new(id, PaymentState::Paid) }
    }

    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }
}
