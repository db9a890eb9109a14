//! A row for each order, and a last one for the total.

use std::collections::BTreeMap;

use understudy_shop::account::{Period, Tab};
use understudy_wire::{Currency, Money, OrderLine};

use super::{as_text, to_csv};
use crate::runtime::describe_lines;

const COLUMNS: [&str; 15] = [
    "time",
    "order",
    "amends",
    "number",
    "place",
    "name",
    "takeaway",
    "items",
    "removes",
    "notes",
    "allergies",
    "state",
    "paid",
    "total",
    "currency",
];

pub fn orders_csv<'a>(tabs: impl IntoIterator<Item = &'a Tab>, period: &Period) -> anyhow::Result<Vec<u8>> {
    let lines = |lines: &[OrderLine]| describe_lines(lines.iter().map(|it| &it.line)).replace('×', "x");
    let yes_or_no = |it: bool| if it { "yes" } else { "no" }.to_owned();
    let mut orders: Vec<_> = tabs.into_iter().flat_map(|tab| tab.orders().iter().zip(tab.amounts())).collect();
    orders.retain(|(it, _)| period.has(it.placed_at));
    orders.sort_by_key(|(it, _)| it.placed_at);
    let (mut rows, mut totals) = (Vec::new(), BTreeMap::<Currency, Money>::new());
    for (placed, amount) in orders {
        let (order, total) = (&placed.order, totals.entry(placed.order.currency).or_default());
        *total = *total + amount.total;
        rows.push([
            period.zone.to_datetime(placed.placed_at).strftime("%F %T").to_string(),
            order.id.to_string(),
            order.amends.as_ref().map(ToString::to_string).unwrap_or_default(),
            order.number.to_string(),
            as_text(&order.place),
            as_text(order.name.as_deref().unwrap_or_default()),
            order.takeaway.map(yes_or_no).unwrap_or_default(),
            lines(&order.lines),
            lines(&order.removes),
            as_text(&order.notes.join("; ")),
            as_text(&order.allergies.join("; ")),
            placed.state.map_or_else(|| "unanswered".to_owned(), |state| state.to_string()),
            yes_or_no(placed.paid),
            amount.total.figure(order.currency),
            order.currency.to_string(),
        ]);
    }
    for (currency, total) in totals {
        let mut row = COLUMNS.map(|_| String::new());
        let [label, .., amount, code] = &mut row;
        (*label, *amount, *code) = ("total".to_owned(), total.figure(currency), currency.to_string());
        rows.push(row);
    }
    to_csv(COLUMNS, rows)
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;
    use serde_json::{Value, json};
    use understudy_shop::account::Account;
    use understudy_wire::{OrderId, OrderState, OrderStatus};

    use super::*;

    fn place(account: &mut Account, time: &str, mut order: Value) {
        (order["currency"], order["visit"]) = (json!("EUR"), json!("v"));
        account.place(time.parse().unwrap(), serde_json::from_value(order).unwrap());
    }

    fn rows(account: &Account) -> Vec<csv::StringRecord> {
        let day = "2026-03-02".parse().unwrap();
        let csv =
            orders_csv(account.open(), &Period { first: day, last: day, zone: TimeZone::fixed(jiff::tz::offset(-5)) });
        csv::Reader::from_reader(&csv.unwrap()[..]).records().map(Result::unwrap).collect()
    }

    #[test]
    fn guests_words_stay_text() {
        for (words, cell) in [
            ("=1+1", "'=1+1"),
            (" @SUM(A1)", "' @SUM(A1)"),
            ("\t-2", "' -2"),
            ("1/2", "'1/2"),
            ("Al\u{202e}ex", "Al ex"),
            ("Zoë, \"Z\"", "Zoë, \"Z\""),
        ] {
            let mut account = Account::default();
            place(&mut account, "2026-03-02T12:00:00Z", json!({"name": words, "notes": [words], "allergies": [words]}));
            let row = &rows(&account)[0];
            assert_eq!([&row[5], &row[9], &row[10]], [cell; 3]);
        }
    }

    #[test]
    fn the_total_is_of_the_local_day_and_leaves_out_what_is_void() {
        let (mut account, tea) =
            (Account::default(), |id: &str, price: i64| json!([{"id": id, "item": "tea", "price": price}]));
        place(&mut account, "2026-03-02T04:00:00Z", json!({"id": "a", "lines": tea("v-1", 1)}));
        place(&mut account, "2026-03-02T12:00:00Z", json!({"id": "b", "lines": tea("v-2", 300)}));
        place(&mut account, "2026-03-02T12:01:00Z", json!({"id": "c", "amends": "b", "removes": tea("v-2", 300)}));
        place(&mut account, "2026-03-03T04:00:00Z", json!({"id": "d", "lines": tea("v-3", 450)}));
        account
            .report(jiff::Timestamp::UNIX_EPOCH, OrderStatus { id: OrderId("b".to_owned()), state: OrderState::Void });
        assert_eq!(rows(&account).iter().map(|row| &row[13]).collect::<Vec<_>>(), ["0.00", "0.00", "4.50", "4.50"]);
    }
}
