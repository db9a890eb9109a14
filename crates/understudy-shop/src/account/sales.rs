//! Adds tabs up for a report. An order counts on the day that it was placed, and a payment on the day that it was made.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use understudy_wire::{Cost, Currency, Money, Sale, Sales, Tally};

use super::charges::{cost_of, prices};
use super::{Charge, Tab};

/// Whole days, the last included, in a shop's time zone.
#[derive(Clone, Debug)]
pub struct Period {
    pub first: Date,
    pub last: Date,
    pub zone: TimeZone,
}

impl Period {
    pub fn has(&self, time: Timestamp) -> bool {
        (self.first..=self.last).contains(&self.zone.to_datetime(time).date())
    }

    fn clock(&self, time: Timestamp, format: &str) -> String {
        self.zone.to_datetime(time).strftime(format).to_string()
    }
}

/// One report for each currency. What the simulated till paid is left out.
pub fn sales<'a>(tabs: impl IntoIterator<Item = &'a Tab>, period: &Period) -> Vec<Sales> {
    let mut reports: BTreeMap<Currency, Sales> = BTreeMap::new();
    for tab in tabs.into_iter().filter(|tab| !tab.is_simulated()) {
        let report =
            reports.entry(tab.currency()).or_insert_with(|| Sales { currency: tab.currency(), ..Sales::default() });
        add_orders(report, tab, period);
        add_payments(report, tab, period);
    }
    for report in reports.values_mut() {
        for tallies in [&mut report.by_item, &mut report.by_rate, &mut report.by_hour] {
            tallies.retain(|_, tally| *tally != Tally::default());
        }
    }
    reports.into_values().filter(|it| *it != Sales { currency: it.currency, ..Sales::default() }).collect()
}

fn add_orders(report: &mut Sales, tab: &Tab, period: &Period) {
    let mut charges = Vec::new();
    for (at, order) in tab.orders.iter().enumerate() {
        let before = charges.clone();
        tab.charge_for(at, &mut charges);
        if !period.has(order.placed_at) {
            continue;
        }
        let is_sale = at == 0 && !tab.charges.is_empty();
        let amount = cost_of(&charges, tab.currency()) - cost_of(&before, tab.currency());
        report.sold.add(is_sale.into(), amount);
        report.by_hour.entry(period.clock(order.placed_at, "%H")).or_default().add(is_sale.into(), amount);
        add_charges(report, &charges, 1);
        add_charges(report, &before, -1);
        let was_charged = |id: &String| before.iter().any(|it| it.ordered.id == *id);
        let removed = order.order.removes.iter().filter(|it| !order.is_void() && was_charged(&it.id));
        for line in removed.chain(order.order.lines.iter().filter(|_| order.is_void())) {
            report.voided.add_money(line.line.quantity.into(), line.price);
        }
    }
    let Some(first) = tab.orders.first().filter(|it| period.has(it.placed_at)) else { return };
    match tab.due().cmp(&Money::ZERO) {
        std::cmp::Ordering::Greater => report.unpaid.add_money(1, tab.due()),
        std::cmp::Ordering::Less => report.owed_back.add_money(1, -tab.due()),
        std::cmp::Ordering::Equal => {}
    }
    report.bills.extend((period.first == period.last).then(|| Sale {
        visit: tab.visit.clone(),
        time: period.clock(first.placed_at, "%H:%M"),
        number: first.order.number,
        place: first.order.place.clone(),
        total: tab.total,
        due: tab.due(),
    }));
}

/// Counts charges in with a `sign` of 1, and out with -1.
fn add_charges(report: &mut Sales, charges: &[Charge], sign: i64) {
    let signed = |amount: Money| if sign < 0 { -amount } else { amount };
    for charge in charges {
        let of_item = report.by_item.entry(charge.ordered.line.item.clone()).or_default();
        of_item.add_money(sign * i64::from(charge.quantity), signed(charge.price()));
        report.free.add_money(sign * i64::from(charge.free), signed(charge.ordered.each().times(charge.free)));
    }
    for (rate, Cost { total, tax }) in Cost::by_rate(prices(charges), report.currency) {
        report.by_rate.entry(rate.percent()).or_default().add(0, Cost { total: signed(total), tax: signed(tax) });
    }
}

fn add_payments(report: &mut Sales, tab: &Tab, period: &Period) {
    for payment in tab.payments.iter().filter(|it| period.has(it.at)).map(|it| &it.payment) {
        let by_way = if payment.amount < Money::ZERO { &mut report.refunds } else { &mut report.payments };
        for (by_way, amount) in [(by_way, payment.amount), (&mut report.tips, payment.tip)] {
            if !amount.is_zero() {
                by_way.entry(payment.way.clone()).or_default().add_money(1, amount);
            }
        }
    }
}
