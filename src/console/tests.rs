//! The fleet and its log, fed messages as a broker would.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use understudy_wire::OrderId;

use super::fleet::{Fleet, Section};
use super::{Log, MOST_DEVICES, Message, Millis};
use crate::mqtt::{DeviceId, Topic};

fn topic(channel: &str) -> Topic {
    Topic::parse(&format!("understudy/kiosk/{channel}")).unwrap()
}

fn hear(fleet: &mut Fleet, now: Millis, channel: &str, payload: Value) -> Value {
    json!(read(channel, payload).map(|message| fleet.hear(now, &topic(channel).device, message)))
}

fn read(channel: &str, payload: Value) -> Option<Message> {
    Message::parse(topic(channel).channel, payload).ok().flatten()
}

fn list(fleet: &mut Fleet, orders: &[&Value]) {
    hear(fleet, 0, "state", json!({"open_orders": orders}));
}

fn shown(fleet: &Fleet, section: fn(DeviceId) -> Section) -> Value {
    serde_json::from_str(fleet.render(0, &section(topic("state").device)).unwrap().get()).unwrap()
}

fn soup(state: &str) -> Value {
    json!({"id": "a", "visit": "v", "state": state, "total": 1200,
           "lines": [{"id": "v-1", "item": "soup", "quantity": 2, "options": [{"name": "cream", "amount": "none"}]}]})
}

#[test]
fn amendments_merge_into_their_order_even_if_they_come_first_or_close_first() {
    let mut fleet = Fleet::default();
    let change = json!({"id": "b", "amends": "a", "name": "Ada", "total": -300,
                        "lines": [{"id": "v-2", "item": "tea"}], "removes": [{"id": "v-1", "quantity": 1}]});
    hear(&mut fleet, 0, "orders", change.clone());
    list(&mut fleet, &[&soup("received"), &change]);
    list(&mut fleet, &[&soup("received")]);
    let tickets = shown(&fleet, Section::Tickets);
    let (ticket, rows) = (&tickets[0], &tickets[0]["rows"]);
    assert_eq!(json!([tickets[1], ticket["name"], ticket["total"]]), json!([null, "Ada", 900]));
    assert_eq!(json!([rows[0]["quantity"], rows[0]["removed"], rows[0]["options"]]), json!([1, 1, ["no cream"]]));
    assert_eq!(json!([rows[1]["item"], rows[1]["added"]]), json!(["tea", true]));
    list(&mut fleet, &[]);
    assert_eq!(shown(&fleet, Section::Tickets), json!([]));
}

#[test]
fn a_late_allergy_sends_a_ready_order_back_to_the_cooks_and_a_late_name_does_not() {
    for (field, stage) in [("allergies", "unanswered"), ("notes", "unanswered"), ("name", "ready")] {
        let mut fleet = Fleet::default();
        list(&mut fleet, &[&soup("ready"), &json!({"id": "b", "amends": "a", field: "nuts"})]);
        assert_eq!(shown(&fleet, Section::Tickets)[0]["stage"], stage, "{field}");
    }
}

#[test]
fn an_allergy_marks_every_ticket_of_its_visit_and_no_other() {
    let mut fleet = Fleet::default();
    let dessert = json!({"id": "b", "visit": "v", "allergies": ["nuts"]});
    list(&mut fleet, &[&soup("received"), &dessert, &json!({"id": "c", "visit": "w"})]);
    let tickets = shown(&fleet, Section::Tickets);
    assert_eq!(json!([0, 1, 2].map(|at| &tickets[at]["allergies"])), json!([["nuts"], ["nuts"], []]));
}

#[test]
fn a_change_that_waits_for_staff_leaves_the_order_on_the_stove_alone() {
    let mut fleet = Fleet::default();
    let change = json!({"id": "b", "amends": "a", "waits_for_staff": true, "removes": [{"id": "v-1", "quantity": 2}]});
    list(&mut fleet, &[&soup("received"), &change]);
    let tickets = shown(&fleet, Section::Tickets);
    assert_eq!(tickets[0]["rows"][0]["quantity"], 2);
    assert_eq!(json!([tickets[1]["waiting"], tickets[1]["unanswered"]]), json!([["b"], []]));
}

#[test]
fn an_order_outlives_older_and_unreadable_states_and_a_late_copy_does_not_bring_it_back() {
    let mut fleet = Fleet::default();
    assert_eq!(hear(&mut fleet, 0, "orders", soup("")), json!([]), "only a page may answer");
    list(&mut fleet, &[]);
    assert_eq!(shown(&fleet, Section::Tickets)[0]["unanswered"], json!(["a"]));
    list(&mut fleet, &[&soup("ready")]);
    hear(&mut fleet, 0, "state", json!({"open_orders": "none"}));
    assert_eq!(shown(&fleet, Section::Tickets)[0]["stage"], "ready");
    list(&mut fleet, &[]);
    assert_eq!(hear(&mut fleet, 0, "orders", soup("")), json!([{"id": "a", "state": "ready"}]));
    assert_eq!(shown(&fleet, Section::Tickets), json!([]));
    assert_eq!(fleet.devices[&topic("state").device].book.arrivals, [OrderId("a".to_owned())]);
}

#[test]
fn reports_are_unheard_until_the_kiosk_shows_them_and_never_go_back() {
    let mut fleet = Fleet::default();
    let unheard = |fleet: &Fleet| json!(Vec::from_iter(fleet.devices.values().flat_map(|it| it.book.unheard())));
    for state in ["paid", "ready", "received"] {
        hear(&mut fleet, 0, "orders/status", json!({"id": "a", "state": state}));
    }
    list(&mut fleet, &[&soup("received")]);
    assert_eq!(unheard(&fleet), json!([{"id": "a", "state": "ready"}, {"id": "a", "state": "paid"}]));
    list(&mut fleet, &[&json!({"id": "a", "state": "ready", "paid": true})]);
    assert_eq!(unheard(&fleet), json!([]));
}

#[test]
fn an_orders_age_is_right_when_its_kiosks_clock_is_years_off() {
    let mut fleet = Fleet::default();
    hear(&mut fleet, 1000, "status", json!({"online": true, "time": "1999-01-01T12:00:00Z"}));
    hear(&mut fleet, 2000, "orders", json!({"id": "a", "placed_at": "1999-01-01T11:55:00Z"}));
    assert_eq!(shown(&fleet, Section::Tickets)[0]["since"], 1000 - 300_000);
}

#[test]
fn a_device_is_offline_after_35_silent_seconds_that_the_broker_was_there_for() {
    let (mut fleet, mut log) = (Fleet::default(), Log::new(false));
    let is_online_at = |fleet: &mut Fleet, now| {
        fleet.expire(now);
        shown(fleet, Section::Device)["online"] == true
    };
    hear(&mut fleet, 0, "status", json!({"online": true}));
    fleet.set_connected(1000, false);
    assert!(is_online_at(&mut fleet, 99_000));
    fleet.set_connected(100_000, true);
    assert!(is_online_at(&mut fleet, 134_999) && !is_online_at(&mut fleet, 135_000));

    log.hear(Duration::ZERO, &topic("status"), read("status", json!({"online": true})).unwrap());
    assert_eq!([34, 35, 36].map(|seconds| log.expire(Duration::from_secs(seconds)).len()), [0, 1, 0]);
}

#[test]
fn only_the_answer_to_the_latest_hold_confirms_it() {
    let mut fleet = Fleet::default();
    hear(&mut fleet, 0, "hold", json!({"id": "new", "held": true}));
    for (id, state, answered) in [("old", "finished", false), ("new", "failed", false), ("new", "finished", true)] {
        hear(&mut fleet, 0, "results", json!({"id": id, "state": state}));
        assert_eq!(shown(&fleet, Section::Device)["hold"]["answered"], answered);
    }
}

#[test]
fn figures_count_each_turn_of_the_last_hour_once_and_time_no_tap() {
    let mut fleet = Fleet::default();
    hear(&mut fleet, 0, "turns", json!({"heard": "too long ago", "took_ms": 5000}));
    for took in 1..=100 {
        for took_ms in [took, 0] {
            hear(&mut fleet, 3_600_000, "turns", json!({"heard": "a tea", "turn": took, "took_ms": took_ms}));
        }
        hear(&mut fleet, 3_600_000, "turns", json!({"chosen": {"index": took % 5}, "took_ms": 1}));
        hear(&mut fleet, 3_600_000, "turns", json!({"heard": null, "chosen": null, "took_ms": 0}));
    }
    let figures: Value = serde_json::from_str(fleet.render(3_600_000, &Section::Figures).unwrap().get()).unwrap();
    assert_eq!(figures["hour"], json!({"turns": 100, "median_ms": 50.0, "p95_ms": 95.0, "chosen": [20, 20, 20, 40]}));
}

#[test]
fn memory_is_bounded_and_a_device_with_orders_is_not_forgotten() {
    let mut fleet = Fleet::default();
    for number in 0..2 * MOST_DEVICES {
        hear(&mut fleet, 0, "orders", json!({"id": number.to_string()}));
        hear(&mut fleet, 0, "turns", json!({"replies": ["Hello."]}));
        fleet.device(&format!("visitor-{number}").parse().unwrap());
    }
    let lengths = [Section::Tickets, Section::Talk].map(|section| shown(&fleet, section).as_array().unwrap().len());
    assert_eq!((fleet.devices.len(), lengths), (MOST_DEVICES, [1500, 80]));
}

#[test]
fn the_payloads_of_the_first_release_are_read_in_full() {
    let mut fleet = Fleet::default();
    for line in include_str!("../../tests/released/e2b0494/payloads.jsonl").lines() {
        let (name, payload): (String, Value) = serde_json::from_str(line).unwrap();
        let channel = name.split_once('/').unwrap().1;
        assert!(Message::parse(topic(channel).channel, payload.clone()).is_ok(), "{name}");
        hear(&mut fleet, 0, channel, payload);
    }
    let (kiosk, ticket) = (&shown(&fleet, Section::Device)["kiosk"], &shown(&fleet, Section::Tickets)[0]);
    assert_eq!(
        json!([kiosk["turn"], kiosk["order"][1], kiosk["health"][2]]),
        json!([16, "1× cider (pint)", ["broker", "ok"]])
    );
    assert_eq!(json!([ticket["total"], ticket["billed"], ticket["allergies"]]), json!([2100, true, ["sesame"]]));
}

#[test]
fn words_of_a_later_version_and_unreadable_lines_cost_no_order() {
    let mut fleet = Fleet::default();
    let order = json!({"id": "a", "state": "simmering", "lines": [{"item": "soup"}, 4], "notes": "x".repeat(3000)});
    hear(&mut fleet, 0, "status", json!({"online": true, "kind": "till"}));
    hear(
        &mut fleet,
        0,
        "state",
        json!({"open_orders": ["junk", order], "listening": "dozing", "health": {"robot": "low"}}),
    );
    let (device, ticket) = (shown(&fleet, Section::Device), &shown(&fleet, Section::Tickets)[0]);
    assert_eq!(
        json!([device["kind"], ticket["rows"][0]["item"], ticket["rows"][1]["item"]]),
        json!(["till", "soup", "(unreadable)"])
    );
    assert_eq!(ticket["notes"][0].as_str().unwrap().chars().count(), 2001);
}

const CHANNELS: &str = "status|state|menu|stock|turns|orders|orders/status|alerts|messages|hold|results|commands|bills|\
                        payments|payments/status";
const FIELDS: &str = "id|amends|lines|removes|quantity|total|state|open_orders|view|alerts|time|placed_at|online|held|\
                      heard|chosen|index|text|replies|decisions|rejected|took_ms|items|name|allergies|waits_for_staff|\
                      tabs|visit|due|amount|undone|currency";

fn any_payload() -> impl Strategy<Value = Value> {
    let object = |inner| prop::collection::vec((FIELDS, inner), 0..8).prop_map(Value::from_iter);
    let leaf = prop_oneof![
        "[ab]|ready|void|9999-12-30T00:00:00Z|[a\\x1b\\x07\\n\\r\\u{9b}\\u{202e}]{0,4}".prop_map(Value::from),
        prop::sample::select(vec![json!(null), json!(true), json!(0), json!(i64::MIN), json!(u64::MAX), json!(1e300)]),
    ];
    let nested = leaf.prop_recursive(3, 40, 6, move |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from), object(inner)]
    });
    object(nested.boxed())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn any_messages_give_records_that_parse_and_lines_that_are_safe_to_print(
        messages in prop::collection::vec((CHANNELS, any_payload()), 0..40)
    ) {
        let (mut fleet, mut log) = (Fleet::default(), Log::new(true));
        for (channel, payload) in messages {
            hear(&mut fleet, 0, &channel, payload.clone());
            let Some(message) = read(&channel, payload) else { continue };
            for (_, text) in log.hear(Duration::ZERO, &topic(&channel), message) {
                prop_assert!(!text.contains(|it: char| it.is_control() || it == '\u{202e}'), "{text:?}");
            }
        }
        for section in fleet.changed.iter().chain([&Section::Figures]) {
            prop_assert!(serde_json::from_str::<Value>(fleet.render(0, section).unwrap().get()).is_ok());
        }
    }
}
