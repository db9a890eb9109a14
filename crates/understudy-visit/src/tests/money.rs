//! The visit follows the account, and says only what that says.

use jiff::Timestamp;
use understudy_menu::Menu;
use understudy_problem::Source;
use understudy_wire::{Amendment, Money, OrderId, OrderState, PaymentState, PaymentStatus};

use crate::testing::Table;
use crate::{Corpus, Effect, Input};

const MENU: &str = "name,price\nsteak,27\nsoup,6.50\ncoffee,3\nrisotto,16.50\nlasagne,15\ncider,8\n";
const NOW: Timestamp = Timestamp::UNIX_EPOCH;

fn table(scenario: &str) -> Table {
    let scenario = Corpus::bundled(scenario).unwrap().parse().unwrap().scenario;
    Table::of(scenario, Menu::parse(&Source::new("menu.csv", MENU)).unwrap())
}

fn served(words: &str) -> Table {
    table("restaurant").order(words).ready(0).finish().finish()
}

fn billed(table: Table) -> Table {
    table.say("The bill, please.", "ask-bill").say("Yes, please.", "confirm")
}

/// Staff change one of an order's lines.
fn amend(table: Table, order: usize, line: usize, changes: fn(String) -> Amendment) -> Table {
    let (id, line) = (table.orders[order].id.clone(), table.orders[order].lines[line].id.clone());
    let new_id = OrderId(format!("staff-{}", table.statement().revision));
    table.enter(|account| account.amend(NOW, &id, new_id, changes(line)))
}

fn take_off(line: String) -> Amendment {
    Amendment { remove: vec![line], ..Amendment::default() }
}

fn stages(table: &Table) -> Vec<String> {
    table.floor.view().order.into_iter().filter_map(|line| line.stage).collect()
}

#[test]
fn a_dish_that_was_collected_during_an_outage_is_served_and_can_be_billed() {
    let table = billed(table("restaurant").order("a soup").status(0, OrderState::Collected));
    assert_eq!(
        (stages(&table), table.bills[0].total, table.commands.len()),
        (vec!["served".to_owned()], Money(650), 0)
    );
}

#[test]
fn a_bill_is_corrected_when_a_served_line_is_taken_off_and_names_only_the_orders_that_stand() {
    let table = served("a soup and a cider").order("a steak").status(1, OrderState::Void);
    let table = amend(billed(table), 0, 1, take_off);
    assert_eq!(table.bills.iter().map(|bill| bill.total).collect::<Vec<_>>(), [Money(1450), Money(650)]);
    assert_eq!(table.bills[1].orders, [table.orders[0].id.clone(), table.statement().orders[2].id.clone()]);
    assert!(table.has_said("taken one cider off your bill") && table.has_said("leaves $6.50"), "{:?}", table.said);
    assert_eq!(table.times("sorry-void"), 1);
}

#[test]
fn the_void_of_a_change_puts_back_what_it_took_off() {
    let table = table("restaurant").order("a steak and a cider").order("cancel the steak").status(1, OrderState::Void);
    assert!(table.has_said("put one steak on your order"), "{:?}", table.said);
    let table = billed(table.ready(0).finish().finish());
    assert_eq!([table.floor.view().total.unwrap(), table.bills[0].total, table.statement().total], [Money(3500); 3]);
}

#[test]
fn a_cheaper_dish_in_place_of_a_paid_one_leaves_the_difference_to_give_back() {
    let table =
        table("restaurant").order("a risotto").status(0, OrderState::Paid).order("change the risotto to a lasagne");
    assert_eq!(
        (table.statement().due, table.floor.view().due, table.statement().settled),
        (Money(-150), Money(-150), false)
    );
    assert!(table.has_said("We owe you $1.50") && !table.has_said("-$"), "{:?}", table.said);
}

#[test]
fn what_has_been_paid_is_marked_and_only_the_rest_is_due() {
    let table = table("restaurant").order("a soup").status(0, OrderState::Paid).order("a coffee");
    let view = table.floor.view();
    assert_eq!([view.total.unwrap(), view.paid, view.due], [Money(950), Money(650), Money(300)]);
    assert_eq!([view.order[0].paid, view.order[1].paid], [true, false]);
}

#[test]
fn a_free_dish_is_not_billed_and_a_quantity_can_go_either_way() {
    let table = amend(served("two steaks and three ciders"), 0, 0, |it| Amendment {
        free: [(it, 1)].into(),
        ..Amendment::default()
    });
    let table = amend(table, 0, 1, |it| Amendment { quantities: [(it, 2)].into(), ..Amendment::default() });
    assert!(
        table.has_said("no charge for one steak") && table.floor.view().total == Some(Money(4300)),
        "{:?}",
        table.said
    );
    let table =
        amend(table, 0, 1, |it| Amendment { quantities: [(it, 3)].into(), ..Amendment::default() }).order("a soup");
    let ids: std::collections::BTreeSet<String> = table.statement().lines.into_iter().map(|line| line.id).collect();
    assert_eq!((ids.len(), table.floor.view().total), (4, Some(Money(5750))));
}

#[test]
fn a_bill_is_split_as_the_guests_say_and_settled_share_by_share() {
    let table = served("a steak and a soup").say("Can we split the bill?", "split-bill").say("Three.", "split-bill");
    assert!(table.has_said("$11.17, $11.17 and $11.16") && table.bills[0].total == Money(3350), "{:?}", table.said);
    let table = (0..3).fold(table, |table, share| {
        let tab = table.statement();
        let status = PaymentStatus {
            share: Some(share),
            ..PaymentStatus::paid(&tab.next_payment, tab.shares[share].amount, "cash")
        };
        assert!(!table.has_taken("thank-payment"));
        table.enter(|account| account.hear_till(NOW, status))
    });
    assert!(table.has_taken("thank-payment") && table.statement().due.is_zero());

    let table = served("a steak for me and a soup for my daughter").say("Separate checks, please.", "split-bill");
    assert!(table.has_said("$6.50 for your daughter and $27.00 for you"), "{:?}", table.said);
    let table = served("a steak and a soup").say("I'll pay for the soup.", "split-bill");
    assert!(table.has_said("$6.50 for the soup and $27.00 for the rest"), "{:?}", table.said);
}

#[test]
fn a_pick_up_is_called_off_when_its_dish_is_voided_or_is_not_ready_after_all() {
    let is_given_up = |table: &Table| table.effects.contains(&Effect::GiveUp(table.commands[0].id.clone()));
    let table = table("restaurant").order("a soup and a cider").ready(0);
    assert!(is_given_up(&table.clone().status(0, OrderState::Void)));

    let partly = amend(table.clone(), 0, 0, take_off);
    assert!(is_given_up(&partly) && partly.commands[1].args["items"].as_array().unwrap().len() == 1);

    let id = table.orders[0].id.clone();
    let table = table.enter(|account| account.undo(NOW, &id)).wait(60);
    assert!(is_given_up(&table) && table.commands.len() == 1 && stages(&table) == ["ordered"; 2]);
    let table = table.ready(0).finish().finish().wait(60);
    assert_eq!(
        (table.actions(), stages(&table)),
        (["pick-up", "pick-up", "deliver"].map(str::to_owned).into(), vec!["served".to_owned(); 2])
    );
}

#[test]
fn a_counter_guest_sees_that_the_order_is_ready() {
    assert_eq!(stages(&table("counter").order("a soup").ready(0)), ["ready"]);
}

#[test]
fn an_order_that_waits_for_payment_is_never_said_to_be_with_the_kitchen() {
    let mut table = table("counter").with(crate::Settings { live: true, ..Default::default() });
    table.bookkeeper.account.pays_first = true;
    let table = table.order("a soup");
    assert!(
        table.has_said("once it is paid for. Please pay $6.50 at the counter") && table.has_said("number is 1"),
        "{:?}",
        table.said
    );
    assert_eq!(stages(&table), ["waits for payment"]);
    let (visit, till) = (table.floor.visit_id().clone(), "till".parse().unwrap());
    let table = table.enter(|account| account.charge(NOW, &visit, &till, None, None));
    let id = table.statement().request.unwrap().id;
    let table = table.enter(|account| account.hear_till(NOW, PaymentStatus::new(&id, PaymentState::Unknown)));
    assert!(table.has_said("$6.50 at the card terminal") && table.has_said("do not pay again"), "{:?}", table.said);
    let table = table.enter(|account| account.hear_till(NOW, PaymentStatus::new(&id, PaymentState::Paid)));
    assert!(table.has_said("that is paid") && !table.has_said("reached the kitchen"));
    assert!(table.status(0, OrderState::Received).has_said("reached the kitchen"));
}

#[test]
fn under_staff_a_call_still_alerts_and_a_ready_dish_is_still_served() {
    let table = table("restaurant").order("a soup").send(Input::TakeOver(true));
    let table = table.say("Please call a member of staff.", "call-staff").ready(0).finish().finish();
    assert_eq!((table.alerts.len(), stages(&table)), (1, vec!["served".to_owned()]));
}

#[test]
fn a_sensor_that_will_not_stop_cannot_fill_a_visit() {
    let (mut table, args) = (table("restaurant").order("a soup"), Default::default());
    let seen = Input::Observe { role: "guest".to_owned(), action: "sit".to_owned(), args };
    let taken = (0..300).filter(|_| table.floor.advance(table.now, seen.clone(), &mut |_| Vec::new()).is_ok());
    assert_eq!(taken.count(), 100);
}
