//! Format 1 kept the latest state of each order, and no account. Its orders are entered in one.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::json;
use understudy_shop::account::{Account, Request, Tab};
use understudy_wire::{Money, Order, OrderState, OrderStatus, VisitId};

use super::{Journal, tabs};

#[derive(Deserialize)]
struct StoredOrder {
    #[serde(flatten)]
    order: Order,
    placed_at: Timestamp,
    state: Option<OrderState>,
    billed: bool,
    paid: bool,
    waits_for_staff: bool,
    since: Duration,
    #[serde(skip)]
    is_open: bool,
}

impl Journal {
    /// It changes nothing in a journal that has no such rows. One that cannot be read stays where it is.
    pub(super) fn convert_format_1_rows(&self) -> Result<()> {
        self.connection.execute_batch(include_str!("from-format-1.sql"))?;
        let sql = "SELECT id, is_open, day, body FROM records WHERE kind = 'order' \
                   AND iif(json_valid(body), json_type(body, '$.lines') IS NOT NULL, true) ORDER BY number";
        let mut select = self.connection.prepare(sql)?;
        let rows =
            select.query_map([], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?, row.get(3).unwrap_or_default())))?;
        let (mut visits, mut places) = (Vec::<(String, Vec<StoredOrder>)>::new(), BTreeMap::<VisitId, usize>::new());
        for (id, is_open, day, body) in rows.collect::<Result<Vec<(String, bool, String, String)>, _>>()? {
            let Ok(stored) = serde_json::from_str::<StoredOrder>(&body) else {
                self.note_unreadable(&format!("Order {id} of {day}"), "Check that day's sales against the till.");
                continue;
            };
            // What is left of the record is what it takes to go on sending the order.
            let StoredOrder { order, waits_for_staff, since, .. } = &stored;
            let sending =
                json!({"id": order.id, "visit": order.visit, "since": since, "waits_for_staff": waits_for_staff});
            let update = "UPDATE records SET body = ?, is_open = is_open AND ? WHERE kind = 'order' AND id = ?";
            self.connection.execute(update, (sending.to_string(), stored.state.is_none(), id))?;
            let at = *places.entry(order.visit.clone()).or_insert(visits.len());
            visits.extend((at == visits.len()).then(|| (day, Vec::new())));
            visits[at].1.push(StoredOrder { is_open, ..stored });
        }
        for (day, orders) in visits {
            let tab = tab_of(&orders);
            tabs::store(&self.connection, &tab, 0, &day)?;
            if orders.iter().all(|it| !it.is_open) {
                tabs::close(&self.connection, tab.visit())?;
            }
        }
        Ok(())
    }
}

/// Nothing says when an order was paid. It is taken to be as late as it can be, which makes up no refund.
fn tab_of(orders: &[StoredOrder]) -> Tab {
    let (mut account, mut paid) = (Account::default(), Vec::new());
    for (at, stored) in orders.iter().enumerate() {
        let (time, id, next) = (stored.placed_at, &stored.order.id, orders.get(at + 1));
        account.place(time, stored.order.clone());
        stored.state.into_iter().for_each(|state| account.report(time, OrderStatus { id: id.clone(), state }));
        if stored.billed && orders[at + 1..].iter().all(|it| !it.billed) {
            _ = account.take_request(time, &stored.order.visit, Request::Bill);
        }
        paid.extend(stored.paid.then(|| id.clone()));
        if next.is_none_or(|next| !next.paid && next.order.total > Money::ZERO) {
            paid.drain(..).for_each(|id| account.report(time, OrderStatus { id, state: OrderState::Paid }));
        }
    }
    account.open().next().cloned().unwrap_or_default()
}
