//! Orders, their lines and bills.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Currency, Money, OrderId, TaxRate, VisitId, lenient};

/// A line as other programs see it, spelled as the menu spells it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
#[schemars(!default)]
pub struct NamedLine {
    pub item: String,
    pub quantity: u32,
    /// Only what differs from what the dish comes with.
    pub options: Vec<NamedOption>,
    /// Every dish of one set meal, fixed or chosen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<NamedLine>>", optional)]
    pub parts: Vec<NamedLine>,
    /// For whoever makes it, in the guest's words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub notes: Vec<String>,
    /// Whose it is, where the guest has said: "guest" for the speaker, or a word such as "daughter".
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub diner: Option<String>,
}

impl Default for NamedLine {
    fn default() -> Self {
        let (item, options, parts, notes, diner) = Default::default();
        Self { item, quantity: 1, options, parts, notes, diner }
    }
}

impl NamedLine {
    /// All that whoever makes it must know beside its name: "no onions", "cola (large)", "for daughter".
    pub fn particulars(&self) -> Vec<String> {
        let part = |part: &Self| match part.particulars().join(", ") {
            own if own.is_empty() => part.item.clone(),
            own => format!("{} ({own})", part.item),
        };
        let notes = self.notes.iter().map(|note| format!("“{note}”"));
        let diner = self.diner.iter().map(|diner| format!("for {diner}"));
        let options = self.options.iter().map(NamedOption::to_string);
        options.chain(self.parts.iter().map(part)).chain(notes).chain(diner).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct NamedOption {
    pub name: String,
    #[serde(default)]
    #[schemars(!default)]
    pub amount: Amount,
    /// How many portions are added, where that is more than one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub count: Option<u32>,
}

impl std::fmt::Display for NamedOption {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.count, self.amount) {
            (Some(count), _) => write!(out, "{count}× {}", self.name),
            (_, Amount::Normal) => write!(out, "{}", self.name),
            (_, Amount::None) => write!(out, "no {}", self.name),
            (_, amount) => write!(out, "{amount} {}", self.name),
        }
    }
}

/// One of a party, and what they are allergic to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Diner {
    /// As in a line's `diner`.
    pub name: String,
    pub allergies: Vec<String>,
}

/// How much of an option the guest wants.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    TS,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Amount {
    #[default]
    Normal,
    None,
    Light,
    Extra,
}

/// Newly confirmed lines, for whoever makes them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(!default)]
pub struct Order {
    pub id: OrderId,
    pub visit: VisitId,
    pub place: String,
    pub number: u32,
    #[serde(deserialize_with = "lenient::list")]
    pub lines: Vec<OrderLine>,
    /// What this adds to the guest's bill: the lines' prices less those of `removes`, and any tax that is added.
    pub total: Money,
    /// The tax within `total`.
    #[serde(default, skip_serializing_if = "Money::is_zero")]
    pub tax: Money,
    pub currency: Currency,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub takeaway: Option<bool>,
    #[serde(default, deserialize_with = "lenient::list", skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, deserialize_with = "lenient::list", skip_serializing_if = "Vec::is_empty")]
    pub allergies: Vec<String>,
    /// Whose those allergies are, where one is known to be a companion's.
    #[serde(default, deserialize_with = "lenient::list", skip_serializing_if = "Vec::is_empty")]
    pub diners: Vec<Diner>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amends: Option<OrderId>,
    /// What is no longer wanted of the amended order.
    #[serde(default, deserialize_with = "lenient::list", skip_serializing_if = "Vec::is_empty")]
    pub removes: Vec<OrderLine>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(!default)]
pub struct OrderLine {
    pub id: String,
    #[serde(flatten)]
    pub line: NamedLine,
    /// For the whole line.
    pub price: Money,
    /// The line's own tax. An order's is rounded once, so it may differ a little from its lines' sum.
    #[serde(default, skip_serializing_if = "Money::is_zero")]
    pub tax: Money,
    /// That tax comes on top of the price.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tax_added: bool,
    /// Its rates of tax in millionths: eaten in, and taken away.
    #[serde(default, skip_serializing_if = "is_untaxed")]
    pub tax_rates: [u32; 2],
    /// The menu gives no price for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unpriced: bool,
}

fn is_untaxed(rates: &[u32; 2]) -> bool {
    *rates == [0, 0]
}

/// What a visit has left to pay. A later bill for the same visit takes its place.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(!default)]
pub struct Bill {
    pub visit: VisitId,
    pub place: String,
    pub orders: Vec<OrderId>,
    pub total: Money,
    pub currency: Currency,
    /// It is higher on each later bill of the visit.
    #[serde(default)]
    pub revision: usize,
}

impl OrderLine {
    pub fn each(&self) -> Money {
        Money(self.price.0 / i64::from(self.line.quantity.max(1)))
    }

    pub fn rate(&self, is_takeaway: bool) -> TaxRate {
        TaxRate { millionths: self.tax_rates[usize::from(is_takeaway)], added: self.tax_added }
    }
}

impl Order {
    /// Each allergy, with whose it is where that is known: "peanuts (daughter)".
    pub fn allergies_with_diners(&self) -> Vec<String> {
        let labelled = |allergy: &String| {
            let diners = self.diners.iter().filter(|diner| diner.allergies.contains(allergy));
            match diners.map(|diner| diner.name.as_str()).collect::<Vec<_>>().join(", ") {
                names if names.is_empty() => allergy.clone(),
                names => format!("{allergy} ({names})"),
            }
        };
        self.allergies.iter().map(labelled).collect()
    }

    /// It carries only a name, a note or an allergy.
    pub fn is_details_only(&self) -> bool {
        self.lines.is_empty() && self.removes.is_empty()
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, TS, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum OrderState {
    Received,
    Ready,
    Collected,
    Paid,
    Void,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Order")]
pub struct PlacedOrder {
    #[serde(flatten)]
    pub order: Order,
    #[serde(default, deserialize_with = "lenient::or_default")]
    #[schemars(!default, with = "String", extend("format" = "date-time"))]
    pub placed_at: Timestamp,
}

/// An open order, as `state` lists it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListedOrder {
    #[serde(flatten)]
    pub placed: PlacedOrder,
    /// `None` until a kitchen answers, and never `paid`.
    #[serde(deserialize_with = "lenient::or_default")]
    pub state: Option<OrderState>,
    pub billed: bool,
    pub paid: bool,
    /// It went unanswered for so long that staff must say whether it is still wanted.
    pub waits_for_staff: bool,
    /// What it adds to the bill now, after voids and free dishes.
    pub amount: Option<Money>,
    /// How often staff have undone a report on it. When this rises, what was reported before no longer counts.
    pub undone: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OrderStatus {
    pub id: OrderId,
    pub state: OrderState,
}
