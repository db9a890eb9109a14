//! Turns, timers and the buttons.

mod allergies;
mod claims;
mod critics;
mod editing;
mod money;
mod next_guest;
mod planning;
mod returning;
mod scripts;
mod stored;

use std::time::Duration;

use understudy_orders::OrderSlot;
use understudy_wire::{CommandState, Hearing, Money};

use super::*;
use crate::testing::Table;

fn live(name: &str) -> Table {
    Table::bundled(name).with(Settings { live: true, ..Settings::default() })
}

#[test]
fn a_sure_option_goes_ahead_after_a_moment_unless_the_guest_steps_in() {
    let table = live("counter").typed("Two espressos, please.");
    assert!(table.floor.view().sure && table.floor.view().order.is_empty());
    assert_eq!(table.clone().wait(2).floor.view().order.len(), 1);
    assert!(table.clone().send(Input::Touch).wait(2).floor.view().order.is_empty());
    let speaking = table.send(Input::SpeechStarted).wait(5);
    assert!(speaking.floor.view().order.is_empty());
    assert_eq!(speaking.send(Input::Heard(None)).wait(2).floor.view().order.len(), 1, "it was only a noise");
}

#[test]
fn the_owner_can_require_a_tap_to_place_an_order() {
    let settings = Settings { live: true, tap_to_confirm: true, ..Settings::default() };
    let table = Table::bundled("counter").with(settings).say("an espresso", "order").typed("Yes.").wait(5);
    assert!(table.orders.is_empty());
    assert_eq!(table.tap("confirm").orders.len(), 1);
}

#[test]
fn a_choice_from_an_earlier_list_is_refused() {
    let table = Table::bundled("counter").typed("an espresso");
    let choice = Input::Choose { index: 0, turn: Some(table.floor.view().turn) };
    let mut table = table.send(choice.clone());
    assert_eq!(table.floor.advance(table.now, choice, &mut |_| Vec::new()), Err(Refusal::StaleTurn));
}

#[test]
fn lost_words_leave_context_to_fill_the_page() {
    let table = Table::bundled("counter").say("an espresso", "order").send(Input::Heard(Some(Hearing::default())));
    let view = table.floor.view();
    assert_eq!(
        (view.heard, view.sure, view.options[0].act.as_str(), view.options[0].places),
        (None, false, "confirm", true)
    );
    assert!(view.options.len() >= crate::options::PAGE);
}

#[test]
fn misses_get_varied_words_then_the_menu_then_staff() {
    let miss = |table: Table| table.typed("zxqv wvvk").send(Input::Cancel);
    let twice = miss(miss(Table::bundled("restaurant")));
    assert!(twice.said.len() == 2 && twice.said[0] != twice.said[1] && twice.alerts.is_empty());
    assert!(twice.floor.view().struggling);
    assert_eq!(miss(twice).alerts[0].kind, "give-up");
}

#[test]
fn stop_holds_a_moving_robot_until_it_is_released_and_with_no_robot_only_silences() {
    let ordered = Table::bundled("counter").order("an espresso");
    let quiet = ordered.clone().send(Input::Stop);
    assert_eq!(quiet.effects[ordered.effects.len()..], [Effect::Hush]);
    let held = Table::bundled("restaurant").order("a cola").ready(0).send(Input::Stop);
    assert!(held.effects.contains(&Effect::Hold(true)));
    let held = held.finish().wait(60);
    assert_eq!(held.actions(), ["pick-up"]);
    assert!(held.clone().send(Input::Reset).floor.view().held);
    assert_eq!(held.send(Input::Release).actions(), ["pick-up", "deliver"]);
}

#[test]
fn call_staff_alerts_once_even_when_no_performance_shows_it() {
    assert_eq!(Table::bundled("counter").send(Input::CallStaff).alerts.len(), 1);
    let bare = Table::staged("", &["== first ==|guest: Hello. [hello]|host: Hi. [hi]"]);
    assert_eq!(bare.send(Input::CallStaff).alerts.len(), 1);
}

#[test]
fn a_command_is_not_repeated_after_silence_or_after_a_person_cancelled_it() {
    let table = Table::bundled("restaurant").changed(|scenario| {
        scenario.kinds.iter_mut().for_each(|kind| kind.rule.tries = kind.rule.by.and(3.try_into().ok()));
    });
    let table = table.order("a cola").ready(0).wait(1000);
    assert_eq!(table.clone().fail().actions(), ["pick-up", "pick-up"]);
    assert_eq!(table.result(CommandState::Cancelled).wait(100).actions(), ["pick-up"]);
}

#[test]
fn a_visit_opened_from_another_ones_opening_goes_the_same_way() {
    let table = live("restaurant").order("a cola").send(Input::SoldOut(vec!["tea".to_owned()])).send(Input::Reset);
    let play = |table: Table| table.say("a tea and a lemonade", "order").say("Yes.", "confirm").wait(100).effects;
    assert_eq!(play(table.clone().reopened())[table.effects.len()..], play(table.clone())[table.effects.len()..]);
    assert!(table.typed("Hello").floor.opening().is_none());
}

#[test]
fn a_long_outage_drops_the_basket_in_silence_and_a_short_one_drops_nothing() {
    let mut table = live("restaurant").order("a cola").say("a lasagne", "order");
    table.now += Duration::from_secs(86_400);
    let restart = |is_late| table.clone().send(Input::Restarted { id_seed: 9, is_late });
    assert_eq!([false, true].map(|is_late| restart(is_late).floor.view().order.len()), [2, 1]);
    assert_eq!(restart(true).said, table.said);
}

#[test]
fn an_allergy_is_read_back_checked_and_sent_even_after_the_order() {
    let table = Table::bundled("restaurant").order("a pecan tart").say("I'm allergic to nuts.", "state-allergy");
    assert!(table.has_said("tree nuts in the pecan tart"));
    let amendment = &table.orders[1];
    assert_eq!(
        (&amendment.allergies[..], amendment.amends.as_ref()),
        (&["nuts".to_owned()][..], Some(&table.orders[0].id))
    );
    let table = table.say("the daily special", "order");
    assert!(table.alerts.iter().any(|alert| alert.text.contains("daily special")));
    assert!(table.said.last().unwrap().contains("allergy to nuts"));
}

#[test]
fn a_change_after_sending_amends_the_order_until_the_kitchen_has_made_it() {
    let ordered = Table::bundled("restaurant").order("a cola and a lasagne");
    let amended = ordered.clone().order("Take off the cola.");
    assert_eq!(
        (amended.orders[1].total, amended.orders[1].amends.as_ref()),
        (Money(-300), Some(&amended.orders[0].id))
    );
    let late = ordered.say("Take off the cola.", "order").ready(0);
    assert!(late.has_taken("too-late") && late.floor.view().order.len() == 2);
}

#[test]
fn nothing_of_one_guest_is_left_for_the_next() {
    let table = live("counter").say("I'm allergic to nuts.", "state-allergy").say("an espresso", "order");
    let (first, table) = (table.floor.view().visit, table.wait(200));
    let view = table.floor.view();
    assert!(view.visit != first && !view.started && view.order.is_empty() && view.allergies.is_empty());
    assert!(table.orders.is_empty() && table.floor.deadline().is_none());
}

#[test]
fn the_same_inputs_and_seed_give_the_same_effects() {
    let play =
        || Table::bundled("restaurant").say("Hello.", "greet").wait(40).order("a cola").ready(0).fail().wait(300);
    assert_eq!(play().effects, play().effects);
}

#[test]
fn a_reset_tells_staff_what_was_still_to_come() {
    let table = Table::bundled("restaurant").order("two colas").send(Input::Reset);
    assert_eq!(table.alerts[0].text, "A visit ended with two colas still to come.");
}

#[test]
fn a_banned_word_from_the_guest_is_not_echoed_and_blocks_nothing() {
    let table = Table::bundled("counter").say("Please note: keep the damn lid on.", "give-note").order("an espresso");
    assert!(table.has_taken("take-note") && table.has_said("your note") && !table.has_said("damn"));
    assert!(table.orders[0].notes[0].contains("damn lid"));
}

#[test]
fn a_swap_that_the_kitchen_overtakes_does_not_bring_both() {
    let table = Table::bundled("restaurant").order("a lasagne").say("Change the lasagne to a curry.", "order").ready(0);
    assert_eq!(table.floor.view().order.iter().map(|it| &it.line.item).collect::<Vec<_>>(), ["lasagne"]);
}

#[test]
fn a_clash_is_told_each_time_the_dish_is_ordered_and_the_dish_is_never_offered() {
    let table = Table::bundled("restaurant").say("I'm allergic to nuts.", "state-allergy");
    let again = table
        .clone()
        .say("a pecan tart", "order")
        .say("Take off the pecan tart.", "order")
        .say("a pecan tart", "order");
    assert_eq!((again.times("warn-allergy"), again.times("note-allergy"), again.alerts.len()), (2, 1, 2));
    let asks = |table: Table| table.say("Do you have the pecan tart?", "ask-have");
    assert!(!(0..20).fold(table, |table, _| asks(table)).has_taken("offer"));
}

#[test]
fn a_yes_after_talk_of_another_dish_answers_a_fresh_read_back() {
    let table = Table::bundled("restaurant").say("a cola", "order").say("Do you have tea?", "ask-have");
    assert!(table.times("read-back") == 2 && table.said.last().unwrap().contains("one cola"));
}

#[test]
fn the_till_gets_no_bill_that_the_guest_has_not_agreed_to() {
    let table = Table::bundled("restaurant").order("a cola").ready(0).finish().finish();
    let table = table.say("The bill, please.", "ask-bill").say("The bill looks wrong.", "dispute-bill").wait(600);
    assert!(table.bills.is_empty());
}

#[test]
fn a_cancellation_is_not_announced_as_an_order() {
    let table = Table::bundled("counter").order("a croissant").order("Take off the croissant.");
    assert_eq!([table.times("tell-number"), table.times("read-removal"), table.times("removal-sent")], [1, 1, 1]);
}

#[test]
fn a_goodbye_drops_the_basket_and_a_guest_who_volunteers_everything_is_sent_off() {
    let gone = live("counter").say("a croissant", "order").say("Goodbye.", "bye").wait(20);
    assert!(!gone.has_taken("remind") && !gone.floor.view().started);
    assert!(Table::bundled("counter").order("A croissant to go, my name is Sam.").has_taken("send-off"));
}

#[test]
fn a_notice_that_no_performance_tells_holds_nothing_up() {
    let table = Table::bundled("counter").changed(|scenario| {
        let tells = |it: &understudy_script::Performance| it.steps.iter().any(|step| step.text.has(OrderSlot::SoldOut));
        scenario.performances.retain(|performance| !tells(performance));
    });
    assert_eq!(table.order("a cinnamon bun and a croissant").orders[0].lines.len(), 1);
}

#[test]
fn an_idle_visit_ends_after_a_warning_unless_the_guest_stays() {
    let live = Settings { live: true, ..Settings::default() };
    let table = Table::bundled("counter").with(live).say("an espresso", "order").wait(39);
    assert!(!table.floor.view().ending_soon);
    let table = table.wait(1);
    assert!(table.floor.view().ending_soon && table.has_said("still there?"));
    let stayed = table.clone().wait(19).send(Input::Touch).wait(30).floor.view();
    assert!(!stayed.ending_soon && stayed.order.len() == 1);
    let next = table.wait(30).floor.view();
    assert!(!next.started && !next.ending_soon && next.order.is_empty());
}
