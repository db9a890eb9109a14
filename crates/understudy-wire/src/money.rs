//! Exact amounts of money, and their currencies.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// An amount in hundredths of a currency's main unit.
// It has no `Display`, so that none can be written without its currency. Sums saturate, and never wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, TS)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Money(pub i64);

impl Money {
    pub const ZERO: Self = Self(0);

    pub fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }

    pub fn times(self, count: u32) -> Self {
        Self(self.0.saturating_mul(count.into()))
    }
}

impl Add for Money {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Money {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for Money {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl std::iter::Sum for Money {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

impl Money {
    /// Shares it out by weight, in whole coins. The shares add up exactly, and earlier ones get the odd coins.
    pub fn share_out(self, weights: &[u64], currency: Currency) -> Vec<Self> {
        let (coin, whole) = (currency.coin().0, weights.iter().map(|&it| i128::from(it)).sum::<i128>().max(1));
        let coins = i128::from(self.0 / coin);
        let exact = weights.iter().map(|&weight| coins * i128::from(weight));
        let mut shares: Vec<(i128, i128)> = exact.map(|it| (it / whole, it % whole)).collect();
        let odd_coins = coins - shares.iter().map(|(share, _)| share).sum::<i128>();
        let mut by_remainder: Vec<&mut (i128, i128)> = shares.iter_mut().collect();
        by_remainder.sort_by_key(|(_, remainder)| -remainder);
        by_remainder.into_iter().take(odd_coins as usize).for_each(|(share, _)| *share += 1);
        let mut shares: Vec<Self> = shares.into_iter().map(|(share, _)| Self(share as i64 * coin)).collect();
        let rest = self - shares.iter().copied().sum();
        shares.iter_mut().take(1).for_each(|first| *first = *first + rest);
        shares
    }

    /// As a number with no sign of its currency: "-3.50" in dollars, "2410" in won.
    pub fn figure(self, currency: Currency) -> String {
        let (sign, hundredths) = (if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs());
        match (hundredths / 100, hundredths % 100) {
            (whole, 0) if currency.decimals() == 0 => format!("{sign}{whole}"),
            (whole, fraction) => format!("{sign}{whole}.{fraction:02}"),
        }
    }

    /// With its currency's code: "3.50 USD".
    pub fn written(self, currency: Currency) -> String {
        format!("{} {currency}", self.figure(currency)).trim_end().to_owned()
    }

    /// In the unit that card processors count in: cents, won or fils. `None` if it is no whole number of those.
    pub fn in_minor_units(self, currency: Currency) -> Option<i64> {
        let scaled = self.0.checked_mul(10_i64.pow(currency.decimals()))?;
        (scaled % 100 == 0).then_some(scaled / 100)
    }

    pub fn from_minor_units(units: i64, currency: Currency) -> Self {
        Self(units.saturating_mul(100) / 10_i64.pow(currency.decimals()))
    }
}

/// An ISO 4217 code. The default stands for a payload that names none.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, TS)]
#[serde(from = "String", into = "String")]
#[schemars(with = "String", inline)]
#[ts(type = "string")]
pub struct Currency(Option<[u8; 3]>);

impl Currency {
    pub const USD: Self = Self(Some(*b"USD"));

    /// Any three letters will do, so that a currency that is newer than this program works too.
    pub fn parse(code: &str) -> Option<Self> {
        let letters: [u8; 3] = code.to_ascii_uppercase().as_bytes().try_into().ok()?;
        letters.iter().all(u8::is_ascii_uppercase).then_some(Self(Some(letters)))
    }

    pub fn code(&self) -> &str {
        self.0.as_ref().and_then(|letters| str::from_utf8(letters).ok()).unwrap_or_default()
    }

    fn decimals(self) -> u32 {
        iso_currency::Currency::from_code(self.code()).and_then(|it| it.exponent()).map_or(2, u32::from)
    }

    /// The least that can be paid, to which tax and shares are rounded.
    pub fn coin(self) -> Money {
        Money(if self.decimals() == 0 { 100 } else { 1 })
    }
}

impl From<String> for Currency {
    fn from(code: String) -> Self {
        Self::parse(&code).unwrap_or_default()
    }
}

impl From<Currency> for String {
    fn from(currency: Currency) -> Self {
        currency.code().to_owned()
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.code())
    }
}

impl fmt::Debug for Currency {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.code())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn currency(code: &str) -> Currency {
        Currency::parse(code).unwrap()
    }

    #[test]
    fn an_amount_is_written_exactly_whatever_its_size_sign_or_currency() {
        let amounts = [Money(5), Money(-5), Money(350).times(3), Money(i64::MAX) + Money(1)];
        assert_eq!(amounts.map(|it| it.figure(Currency::USD)), ["0.05", "-0.05", "10.50", "92233720368547758.07"]);
        assert_eq!([241_000, 241_050].map(|it| Money(it).written(currency("krw"))), ["2410 KRW", "2410.50 KRW"]);
    }

    #[test]
    fn minor_units_go_by_the_currency() {
        let units = ["USD", "JPY", "KWD"].map(|code| Money(1200).in_minor_units(currency(code)));
        assert_eq!(units, [Some(1200), Some(12), Some(12_000)]);
        assert_eq!(Money(1250).in_minor_units(currency("JPY")), None);
        assert_eq!(Money::from_minor_units(12, currency("JPY")), Money(1200));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn shares_add_up_and_each_is_within_a_coin_of_its_due(
            coins in 0..100_000_i64, weights in prop::collection::vec(1..5000_u64, 1..12), code in "USD|JPY"
        ) {
            let (coin, whole) = (currency(&code).coin().0, weights.iter().sum::<u64>() as f64);
            let shares = Money(coins * coin).share_out(&weights, currency(&code));
            prop_assert_eq!(shares.iter().copied().sum::<Money>(), Money(coins * coin));
            for (share, weight) in shares.iter().zip(weights) {
                let off = (share.0 / coin) as f64 - coins as f64 * weight as f64 / whole;
                prop_assert!(share.0 % coin == 0 && off.abs() < 1.0);
            }
        }
    }
}
