//! The ledger alone, with no planner to keep it in order.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use understudy_meaning::FoodWords;
use understudy_menu::{ItemId, Line, Menu};
use understudy_planner::ThingId;
use understudy_problem::Source;
use understudy_script::Orders;
use understudy_wire::{Currency, Money};

use super::*;
use crate::ledger::Progress;

struct SameWords;

impl FoodWords for SameWords {
    fn covers(&self, allergy: &str, listed: &str) -> bool {
        allergy == listed
    }

    fn covered_word(&self, allergy: &str, text: &str) -> Option<String> {
        text.contains(allergy).then(|| allergy.to_owned())
    }

    fn may_be_same_diner(&self, one: &str, other: &str) -> bool {
        one == other
    }

    fn can_check(&self, _: &str) -> bool {
        true
    }
}

fn ledger() -> Ledger {
    ledger_of("name,price,available\nsoup,5,\ntea,2,\npie,4,\ncrab,9,no\n")
}

fn ledger_of(menu: &str) -> Ledger {
    let menu = Menu::parse(&Source::new("menu.csv", menu)).unwrap();
    Ledger::new(Arc::new(Catalog {
        menu: Arc::new(menu),
        currency: Currency::USD,
        rules: Orders::default(),
        foods: Arc::new(SameWords),
    }))
}

fn line(item: usize, quantity: u32) -> Line {
    Line { quantity, ..Line::of(ItemId(item)) }
}

fn send(ledger: &mut Ledger, order: &[Line]) -> Vec<Ticket> {
    ledger.edit(order);
    ledger.progress = Progress::Read;
    ledger.confirm();
    ledger.place()
}

#[test]
fn only_a_basket_that_was_read_back_as_it_stands_is_sent() {
    let mut ledger = ledger();
    ledger.edit(&[line(0, 1)]);
    ledger.progress = Progress::Read;
    ledger.edit(&[line(0, 2)]);
    ledger.confirm();
    assert_eq!(ledger.place(), []);
}

#[test]
fn a_swap_that_comes_too_late_changes_nothing() {
    let mut ledger = ledger();
    send(&mut ledger, &[line(0, 1)]);
    ledger.lock(&[ThingId(0)]);
    assert_eq!(send(&mut ledger, &[line(1, 1)]), []);
    assert_eq!((ledger.wanted(), ledger.notices), (vec![line(0, 1)], vec![Notice::TooLate("soup".to_owned())]));
}

#[test]
fn a_swap_that_cannot_be_had_keeps_what_it_was_to_replace() {
    for impossible in [line(3, 1), line(0, 500)] {
        let mut ledger = ledger();
        ledger.edit(&[line(0, 1)]);
        ledger.edit(&[impossible]);
        assert_eq!((ledger.wanted(), ledger.notices.len()), (vec![line(0, 1)], 1));
    }
}

#[test]
fn what_cannot_be_had_does_not_undo_the_rest_of_a_change() {
    let mut ledger = ledger();
    ledger.edit(&[line(0, 1)]);
    ledger.edit(&[line(0, 2), line(3, 1)]);
    assert_eq!(ledger.wanted(), [line(0, 2)]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_tickets_add_up_to_what_is_wanted_and_to_the_bill(
        orders in prop::collection::vec(prop::collection::vec((0..3_usize, 1..4_u32), 0..4), 1..6)
    ) {
        let (mut ledger, mut kitchen) = (ledger(), [0_i64; 3]);
        for order in orders {
            let order: Vec<Line> = order.into_iter().map(|(item, quantity)| line(item, quantity)).collect();
            for ticket in send(&mut ledger, &order) {
                prop_assert_eq!(ticket.amends.is_some(), !ticket.removes.is_empty());
                ticket.lines.iter().for_each(|it| kitchen[it.line.item.0] += i64::from(it.line.quantity));
                ticket.removes.iter().for_each(|it| kitchen[it.line.item.0] -= i64::from(it.line.quantity));
            }
            let wanted = |item| order.iter().filter(|it| it.item.0 == item).map(|it| i64::from(it.quantity)).sum::<i64>();
            prop_assert_eq!(kitchen, [0, 1, 2].map(wanted));
        }
        prop_assert_eq!(ledger.due(), Money(kitchen[0] * 500 + kitchen[1] * 200 + kitchen[2] * 400));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn with_tax_the_tickets_still_add_up_to_the_bill(
        rounds in prop::collection::vec((prop::collection::vec((0..3_usize, 1..4_u32), 0..4), any::<bool>()), 1..6)
    ) {
        let menu = "name,price,tax,takeaway tax,tax added\nsoup,5.15,8.875,2.1,yes\ntea,1.99,8.875,,yes\npie,4.05,20,0,\n";
        let (mut ledger, mut charged) = (ledger_of(menu), Money::ZERO);
        for (order, is_takeaway) in rounds {
            let order: Vec<Line> = order.into_iter().map(|(item, quantity)| line(item, quantity)).collect();
            let mut tickets = send(&mut ledger, &order);
            ledger.note(&understudy_meaning::Details { takeaway: Some(is_takeaway), ..Default::default() });
            tickets.extend(ledger.update());
            charged = charged + tickets.iter().map(|ticket| ticket.cost.total).sum();
            prop_assert_eq!((charged, charged), (ledger.cost().total, ledger.due()));
        }
    }
}
