//! What a day's money should come to, worked out plainly. It uses nothing of the product's, and its own prices.

use std::collections::BTreeMap;

/// Each with its price in cents and its tax in thousandths of a percent, eaten in and taken away.
pub const DISHES: [(&str, i64, [i64; 2]); 6] = [
    ("chowder", 515, [8875, 2100]),
    ("kombucha", 199, [8875, 8875]),
    ("pasty", 405, [20_000, 0]),
    ("brisket", 2749, [20_000, 20_000]),
    ("flapjack", 133, [5500, 5500]),
    ("seltzer", 250, [0, 0]),
];

#[derive(Clone, Debug, Default)]
pub struct Order {
    pub id: String,
    pub amends: Option<String>,
    pub hour: i64,
    pub is_takeaway: bool,
    pub is_void: bool,
    /// Each line's id, dish and quantity.
    pub adds: Vec<(String, String, i64)>,
    pub removes: Vec<(String, i64)>,
}

#[derive(Debug)]
pub struct Payment {
    pub id: String,
    pub amount: i64,
    pub tip: i64,
    pub way: String,
}

#[derive(Debug, Default)]
pub struct Visit {
    pub orders: Vec<Order>,
    pub free: BTreeMap<String, i64>,
    pub payments: Vec<Payment>,
}

pub struct Sold {
    pub line: String,
    pub dish: String,
    pub quantity: i64,
    pub price: i64,
    pub rate: i64,
}

#[derive(Debug)]
pub struct Model {
    pub is_tax_added: bool,
    /// 1 for dollars. In a currency with no cents it is 100, and the prices are in whole units.
    pub coin: i64,
    pub visits: BTreeMap<String, Visit>,
}

impl Model {
    pub fn sold(&self, visit: &Visit, orders: &[Order]) -> Vec<Sold> {
        let standing: Vec<&Order> = orders.iter().filter(|order| !order.is_void).collect();
        let mut sold = Vec::new();
        for order in &standing {
            let last_word = standing.iter().rfind(|it| it.amends.as_ref() == Some(&order.id)).unwrap_or(order);
            for (line, dish, ordered) in order.adds.clone() {
                let removed: i64 =
                    standing.iter().flat_map(|it| &it.removes).filter(|it| it.0 == line).map(|it| it.1).sum();
                let (quantity, free) = (ordered - removed, visit.free.get(&line).copied().unwrap_or(0));
                let (_, each, rates) = DISHES.iter().find(|it| it.0 == dish).unwrap();
                let (price, rate) =
                    (each * self.coin * (quantity - free).max(0), rates[usize::from(last_word.is_takeaway)]);
                sold.extend((quantity > 0).then_some(Sold { line, dish, quantity, price, rate }));
            }
        }
        sold
    }

    /// The total and the tax at each rate.
    pub fn by_rate(&self, sold: &[Sold]) -> BTreeMap<i64, [i64; 2]> {
        let at_rate = |rate: i64| {
            let sum: i64 = sold.iter().filter(|it| it.rate == rate).map(|it| it.price).sum();
            let base = if self.is_tax_added { 100_000 } else { 100_000 + rate };
            let (coins, remainder) = (sum / self.coin * rate / base, sum / self.coin * rate % base);
            let tax = self.coin * if 2 * remainder >= base { coins + 1 } else { coins };
            (rate, [if self.is_tax_added { sum + tax } else { sum }, tax])
        };
        sold.iter().map(|it| at_rate(it.rate)).collect()
    }

    /// The total and the tax of a visit's first orders.
    pub fn cost(&self, visit: &Visit, orders: usize) -> [i64; 2] {
        let by_rate = self.by_rate(&self.sold(visit, &visit.orders[..orders]));
        [0, 1].map(|part| by_rate.values().map(|it| it[part]).sum())
    }

    pub fn total(&self, visit: &Visit) -> i64 {
        self.cost(visit, visit.orders.len())[0]
    }

    pub fn due(&self, visit: &Visit) -> i64 {
        self.total(visit) - visit.payments.iter().map(|it| it.amount).sum::<i64>()
    }

    /// What each order of the day adds, with its hour.
    pub fn amounts(&self) -> BTreeMap<String, (i64, i64)> {
        let of_visit = |visit: &Visit| -> Vec<_> {
            let amount = |at: usize| self.cost(visit, at + 1)[0] - self.cost(visit, at)[0];
            visit.orders.iter().enumerate().map(|(at, order)| (order.id.clone(), (order.hour, amount(at)))).collect()
        };
        self.visits.values().flat_map(of_visit).collect()
    }

    /// The totals that a report should have, by section and name. Those that come to nothing are left out.
    pub fn report(&self) -> BTreeMap<(String, String), i64> {
        let mut report = BTreeMap::new();
        let mut add = |section: &str, name: &str, amount: i64| {
            *report.entry((section.to_owned(), name.to_owned())).or_insert(0) += amount
        };
        self.amounts().values().for_each(|(hour, amount)| add("hour", &format!("{hour:02}:00"), *amount));
        for visit in self.visits.values() {
            let (sold, due) = (self.sold(visit, &visit.orders), self.due(visit));
            sold.iter().for_each(|it| add("item", &it.dish, it.price));
            for (rate, [total, tax]) in self.by_rate(&sold) {
                add("tax rate", &format!("{}%", rate as f64 / 1000.0), total);
                add("tax", &format!("{}%", rate as f64 / 1000.0), tax);
                add("sales", "", total);
            }
            for payment in &visit.payments {
                add(if payment.amount < 0 { "refunds" } else { "payments" }, &payment.way, payment.amount);
                add("tips", &payment.way, payment.tip);
            }
            add(if due < 0 { "owed back" } else { "unpaid" }, "", due.abs());
        }
        report.retain(|_, amount| *amount != 0);
        report
    }
}
