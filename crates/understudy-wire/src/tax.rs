//! Tax, and what prices come to with it. Every total that is said, shown, sent or printed comes from here.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Currency, Money};

const MILLION: i128 = 1_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, TS)]
pub struct TaxRate {
    /// In millionths, so that 8.875% is exact.
    pub millionths: u32,
    /// It comes on top of the price.
    pub added: bool,
}

impl TaxRate {
    /// "8.875%".
    pub fn percent(self) -> String {
        format!("{}%", f64::from(self.millionths) / 10_000.0)
    }

    /// In proportion to what a price costs the guest at this rate.
    pub fn weight(self, price: Money) -> u64 {
        let factor = MILLION + if self.added { i128::from(self.millionths) } else { 0 };
        (i128::from(price.0) * factor).try_into().unwrap_or_default()
    }
}

/// What a guest pays, and the tax within that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Cost {
    pub total: Money,
    pub tax: Money,
}

impl Cost {
    /// Tax is rounded once for each rate, half a coin upward.
    pub fn by_rate(prices: impl IntoIterator<Item = (TaxRate, Money)>, currency: Currency) -> BTreeMap<TaxRate, Self> {
        let mut sums: BTreeMap<TaxRate, Money> = BTreeMap::new();
        for (rate, price) in prices {
            let sum = sums.entry(TaxRate { added: rate.added && rate.millionths > 0, ..rate }).or_default();
            *sum = *sum + price;
        }
        let cost = |(rate, sum): (TaxRate, Money)| {
            let (millionths, coin) = (i128::from(rate.millionths), i128::from(currency.coin().0));
            let whole = coin * (MILLION + if rate.added { 0 } else { millionths });
            let coins = (2 * i128::from(sum.0) * millionths + whole) / (2 * whole);
            let tax = Money((coins * coin).try_into().unwrap_or(i64::MAX));
            (rate, Self { total: sum + if rate.added { tax } else { Money::ZERO }, tax })
        };
        sums.into_iter().map(cost).collect()
    }

    pub fn of(prices: impl IntoIterator<Item = (TaxRate, Money)>, currency: Currency) -> Self {
        Self::by_rate(prices, currency).into_values().fold(Self::default(), std::ops::Add::add)
    }
}

impl std::ops::Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { total: self.total + other.total, tax: self.tax + other.tax }
    }
}

impl std::ops::Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { total: self.total - other.total, tax: self.tax - other.tax }
    }
}
