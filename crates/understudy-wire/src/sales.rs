//! What was sold and taken over some days, in one currency.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Cost, Currency, Money, VisitId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Sales {
    pub currency: Currency,
    /// One sale for each visit, however often its order was changed.
    pub sold: Tally,
    /// At the menu's prices, so without any tax that is added. Free dishes are counted, and add no money.
    pub by_item: BTreeMap<String, Tally>,
    /// By names such as "20%".
    pub by_rate: BTreeMap<String, Tally>,
    /// By the local hour, from "00" to "23".
    pub by_hour: BTreeMap<String, Tally>,
    /// By way of payment. These go by the day on which the money moved.
    pub payments: BTreeMap<String, Tally>,
    pub refunds: BTreeMap<String, Tally>,
    pub tips: BTreeMap<String, Tally>,
    /// What the dishes that were made free, or were taken off, would have cost.
    pub free: Tally,
    pub voided: Tally,
    /// What is still to be paid, and to be given back, on these sales.
    pub unpaid: Tally,
    pub owed_back: Tally,
    /// The sales one by one, for a single day.
    pub bills: Vec<Sale>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Tally {
    pub count: i64,
    pub total: Money,
    /// The tax within `total`, where it is known.
    pub tax: Money,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Sale {
    pub visit: VisitId,
    /// The local time, such as "09:15".
    pub time: String,
    pub number: u32,
    pub place: String,
    pub total: Money,
    pub due: Money,
}

impl Tally {
    pub fn add(&mut self, count: i64, cost: Cost) {
        *self = Self { count: self.count + count, total: self.total + cost.total, tax: self.tax + cost.tax };
    }

    pub fn add_money(&mut self, count: i64, total: Money) {
        self.add(count, Cost { total, tax: Money::ZERO });
    }

    fn merge(&mut self, Self { count, total, tax }: Self) {
        self.add(count, Cost { total, tax });
    }
}

impl Sales {
    /// Adds another kiosk's, in the same currency.
    pub fn merge(&mut self, other: Self) {
        for (ours, theirs) in [
            (&mut self.by_item, other.by_item),
            (&mut self.by_rate, other.by_rate),
            (&mut self.by_hour, other.by_hour),
            (&mut self.payments, other.payments),
            (&mut self.refunds, other.refunds),
            (&mut self.tips, other.tips),
        ] {
            theirs.into_iter().for_each(|(name, tally)| ours.entry(name).or_default().merge(tally));
        }
        self.sold.merge(other.sold);
        self.free.merge(other.free);
        self.voided.merge(other.voided);
        self.unpaid.merge(other.unpaid);
        self.owed_back.merge(other.owed_back);
        self.bills.extend(other.bills);
    }
}
