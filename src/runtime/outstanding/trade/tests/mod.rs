//! Random days of trade. In each, the screen, the bill, the tickets, the receipt, the report and the export must agree
//! to the cent with a plain model. `make test-books` plays 10,000 of them.

mod doings;
mod model;
mod shop;

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::tz::TimeZone;
use model::{DISHES, Model};
use shop::Shop;
use understudy_menu::Menu;
use understudy_problem::Source;
use understudy_shop::account::{Period, sales};
use understudy_visit::options::Ranker;
use understudy_visit::{Corpus, Floor, Opening, Parsed, Repertoire, Settings};
use understudy_wire::{Currency, Statement, VisitId};

use super::{Checkout, paper};
use crate::console::Section;
use crate::reports::{orders_csv, sales_csv};

const DOINGS_A_DAY: usize = 50;

fn floor(scenario: &str, currency: &str, is_tax_added: bool) -> (Floor, bool, i64) {
    let coin = if currency == "KRW" { 100 } else { 1 };
    let row = |(name, price, [here, away]): (&str, i64, [i64; 2])| {
        format!("{name},{},{}%,{}%\n", (price * coin) as f64 / 100.0, here as f64 / 1000.0, away as f64 / 1000.0)
    };
    let text = format!("name,price,tax,takeaway tax\n{}", DISHES.map(row).concat());
    let mut menu = Menu::parse(&Source::new("menu.csv", text)).unwrap();
    if is_tax_added {
        menu.add_tax();
    }
    let parsed = Parsed { menu, ..Corpus::bundled(scenario).unwrap().parse().unwrap() };
    let repertoire = Arc::new(Repertoire::new(parsed, "here", Currency::parse(currency).unwrap()));
    let ranker = Arc::new(Ranker::new(&repertoire, |_| Ok::<_, ()>(Vec::new())).unwrap());
    (Floor::new(repertoire, ranker, Settings::default(), 0, 0), is_tax_added, coin)
}

fn cents(cell: &str) -> i64 {
    (cell.split(' ').next().unwrap().parse::<f64>().unwrap_or(0.0) * 100.0).round() as i64
}

fn check_screen_and_board(shop: &Shop) {
    let (model, view, tickets) = (&shop.model, shop.floor.view(), shop.shown(Section::Tickets));
    if let Some(visit) = model.visits.get(&view.visit.0).filter(|_| !shop.floor.ledger().has_basket()) {
        let [total, tax] = model.cost(visit, visit.orders.len());
        assert_eq!([view.total.unwrap().0, view.tax.0, view.due.0], [total, tax, model.due(visit)], "the screen");
    }
    let tabs: Vec<Statement> =
        shop.shown(Section::Tabs).into_iter().map(|it| serde_json::from_value(it).unwrap()).collect();
    for (id, visit) in &model.visits {
        let Some(tab) = tabs.iter().find(|tab| tab.visit.0 == *id) else {
            assert_eq!(model.due(visit), 0, "a tab has gone from the board unsettled");
            continue;
        };
        assert_eq!([tab.total.0, tab.due.0], [model.total(visit), model.due(visit)], "the tab {tab:#?} of {visit:#?}");
        let shares: Vec<_> = tab.shares.iter().filter(|it| !it.paid).collect();
        let (least, most) = (shares.iter().map(|it| it.amount.0).min(), shares.iter().map(|it| it.amount.0).max());
        if let Some((least, most)) = least.zip(most) {
            assert_eq!(shares.iter().map(|it| it.amount.0).sum::<i64>(), model.due(visit), "the shares");
            assert!(shares.iter().any(|it| !it.items.is_empty()) || most - least <= model.coin, "even shares");
        }
        let is_on_the_board = shop.trade.account.open().any(|it| it.visit().0 == *id);
        if is_on_the_board && tab.orders.iter().all(|it| !it.waits_for_payment) {
            let totals = tickets.iter().filter(|it| it["visit"] == *id).map(|it| it["total"].as_i64().unwrap());
            assert_eq!(totals.sum::<i64>(), model.total(visit), "the tickets");
        }
    }
}

fn check_journal(shop: &Shop) {
    let (model, day) = (&shop.model, TimeZone::UTC.to_datetime(shop.time()).date());
    let period = Period { first: day, last: day, zone: TimeZone::UTC };
    let rows = |csv: Vec<u8>| Vec::from_iter(csv::Reader::from_reader(&csv[..]).records().map(Result::unwrap));
    let tabs = shop.journal.tabs_of(&period).unwrap();

    let mut exported: BTreeMap<_, _> =
        rows(orders_csv(&tabs, &period).unwrap()).iter().map(|row| (row[1].to_owned(), cents(&row[13]))).collect();
    assert_eq!(
        exported.remove("").unwrap_or(0),
        model.visits.values().map(|it| model.total(it)).sum::<i64>(),
        "the export's total"
    );
    assert_eq!(exported, model.amounts().into_iter().map(|(id, (_, amount))| (id, amount)).collect(), "the export");

    let mut reported = BTreeMap::new();
    for row in rows(sales_csv(&sales(&tabs, &period), [day; 2], &[]).unwrap()) {
        reported.insert((row[2].to_owned(), row[3].to_owned()), cents(&row[7]));
        reported.extend((&row[2] == "tax rate").then(|| (("tax".to_owned(), row[3].to_owned()), cents(&row[6]))));
    }
    reported.retain(|(section, _), amount| *amount != 0 && !["free", "voided"].contains(&section.as_str()));
    assert_eq!(reported, model.report(), "the report");

    for (id, visit) in &model.visits {
        let receipt = paper::receipt(&shop.journal.tab(&VisitId(id.clone())).unwrap().unwrap(), &[]);
        let printed = |label: &str| receipt.iter().find(|row| row.text == label).map_or(0, |row| cents(&row.right));
        assert_eq!(
            [printed("Total"), printed("To pay") - printed("To give back")],
            [model.total(visit), model.due(visit)],
            "the receipt"
        );
    }
}

fn play_day(seed: u64, (floor, is_tax_added, coin): &(Floor, bool, i64), counts: &mut BTreeMap<&'static str, usize>) {
    let mut dice = fastrand::Rng::with_seed(seed);
    let checkout = Checkout {
        terminal: dice.bool().then(|| "till".parse().unwrap()),
        pays_first: dice.u8(..4) == 0,
        ..Checkout::default()
    };
    let model = Model { is_tax_added: *is_tax_added, coin: *coin, visits: BTreeMap::new() };
    let mut shop = Shop::open(dice, model, floor.reopen(&Opening::new(seed, seed)), checkout);
    for left in (0..DOINGS_A_DAY).rev() {
        shop.do_something().into_iter().for_each(|done| *counts.entry(done).or_default() += 1);
        shop.is_linked |= left == 0;
        shop.settle();
        if shop.is_linked {
            check_screen_and_board(&shop);
        }
    }
    check_journal(&shop);
    *counts.entry("bills checked").or_default() += shop.bills_checked;
}

#[test]
fn every_view_of_the_money_agrees_with_a_plain_model() {
    let setting = |name, usual: u64| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (first, days) = (setting("BOOKS_SEED", 0), setting("BOOKS_DAYS", 60));
    let kinds = [
        ("restaurant", "USD", true),
        ("counter", "EUR", false),
        ("restaurant", "KRW", false),
        ("counter", "KRW", true),
    ];
    let (floors, counts) = (
        kinds.map(|(scenario, currency, is_added)| floor(scenario, currency, is_added)),
        std::sync::Mutex::new(BTreeMap::new()),
    );
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for start in 0..threads {
            let (floors, counts) = (&floors, &counts);
            scope.spawn(move || {
                for seed in (first..first + days).skip(start).step_by(threads) {
                    let mut of_day = BTreeMap::new();
                    let day = std::panic::AssertUnwindSafe(|| {
                        play_day(seed, &floors[(seed / 2) as usize % floors.len()], &mut of_day)
                    });
                    assert!(std::panic::catch_unwind(day).is_ok(), "see it again with BOOKS_SEED={seed} BOOKS_DAYS=1");
                    of_day
                        .into_iter()
                        .for_each(|(done, count)| *counts.lock().unwrap().entry(done).or_insert(0) += count);
                }
            });
        }
    });
    let counts = counts.into_inner().unwrap();
    println!("{days} days: {counts:?}");
    assert!(days < 60 || counts.len() == 18 && counts.values().all(|&count| count > 0), "{counts:?}");
}
