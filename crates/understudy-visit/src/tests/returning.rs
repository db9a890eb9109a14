//! What a table finds when the robot comes back.

use super::*;

/// A table of several that has been served, and offered one more dish.
fn tempted() -> Table {
    let tempt = |mut table: Table| {
        table.floor = table.floor.spread_over(&["bay".to_owned()]).swap_remove(0);
        table = come(table, Purpose::Greet).order("a tomato soup").ready(0).finish().finish();
        (0..40).fold(table, |table, _| if table.has_taken("upsell") { table } else { table.wait(5) })
    };
    Table::bundled("restaurant").seeds().map(tempt).find(|table| table.has_taken("upsell")).unwrap()
}

fn come(table: Table, purpose: Purpose) -> Table {
    let arrival = table.floor.arrival(purpose);
    table.send(arrival)
}

fn yes_adds_a_dish(table: Table) -> bool {
    table.typed("Yes, please.").floor.view().options[0].order.len() > 1
}

#[test]
fn a_yes_takes_up_an_offer_from_an_earlier_stay_only_if_it_was_made_again() {
    let left = tempted().send(Input::Leave).wait(90);
    assert!(yes_adds_a_dish(come(left.clone(), Purpose::Resume)));
    assert!(!yes_adds_a_dish(come(left.clone(), Purpose::Answer)));
    assert!(!yes_adds_a_dish(come(left, Purpose::Serve { is_tray_shared: false })));
}
