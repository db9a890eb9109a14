//! The adapter, with the test as the vehicle. `tests/live/robots.rs` runs it against a simulated one.

use super::*;
use crate::robot::tasks::testing::Bench;

const NOTHING: [&str; 0] = [];

impl Bench {
    /// The state of a vehicle that is idle in the kitchen, with these changes.
    fn shows(&mut self, changes: Value) -> &mut Self {
        let mut state = json!({
            "headerId": 100, "orderId": "", "lastNodeId": "kitchen", "lastNodeSequenceId": 0, "driving": false,
            "mobileRobotPosition": {"x": 0.1, "y": 0, "mapId": "dining-room", "localized": true},
            "nodeStates": [], "actionStates": [], "instantActionStates": [], "errors": [], "operatingMode": "AUTOMATIC",
            "safetyState": {"activeEmergencyStop": "NONE", "fieldViolation": false},
        });
        changes.as_object().unwrap().iter().for_each(|(key, value)| state[key] = value.clone());
        self.says("state", &state)
    }

    fn says(&mut self, topic: &str, message: &Value) -> &mut Self {
        let now = self.now();
        self.tasks.body.hear(&format!("vda5050/v3/example/tray-1/{topic}"), message.to_string().as_bytes(), now);
        self
    }

    fn sent(&mut self) -> Vec<Value> {
        self.tasks.body.take_messages().into_iter().map(|(_, message)| message).collect()
    }

    /// Takes the only message, an instant action of this type, and gives the vehicle's list that answers it.
    fn asked(&mut self, action_type: &str, status: &str) -> Value {
        let sent = self.sent();
        assert!(sent.len() == 1 && sent[0]["actions"][0]["actionType"] == action_type, "{sent:?}");
        json!([{"actionId": sent[0]["actions"][0]["actionId"], "actionStatus": status}])
    }
}

/// An order for `a`, which expires at second 60, has been sent once.
fn offered() -> (Bench, Value) {
    let mut robot = Bench::new("vda5050");
    assert_eq!(robot.shows(json!({})).command("a", "drive", "T2", 60).at(0), ["a accepted", "a started"]);
    let order = robot.sent().remove(0);
    (robot, order)
}

fn driving() -> Value {
    json!({"orderId": "a", "nodeStates": [{}], "driving": true})
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

#[test]
fn an_order_follows_the_paths_and_is_repeated_until_the_vehicle_shows_it() {
    let (mut robot, order) = offered();
    assert_eq!(each(&order["nodes"], "nodeId"), json!(["kitchen", "aisle", "T2"]));
    assert_eq!(each(&order["edges"], "sequenceId"), json!([1, 3]));
    robot.at(1);
    let again = robot.sent().remove(0);
    assert_eq!((&again["nodes"], &again["headerId"]), (&order["nodes"], &json!(1)));
    assert_eq!(robot.shows(driving()).at(5), ["a running"]);
    assert!(robot.sent().is_empty());
    let arrived = json!({"orderId": "a", "lastNodeId": "T2", "lastNodeSequenceId": 4});
    robot.second = 90;
    assert_eq!(robot.restart().shows(arrived).at(90), ["a finished"]);
}

#[test]
fn a_vehicle_that_stopped_between_places_drives_back_before_it_picks() {
    let mut robot = Bench::new("vda5050");
    let position = json!({"x": 2, "y": 0, "mapId": "dining-room", "localized": true});
    robot.shows(json!({"mobileRobotPosition": position})).command("a", "pick", "T1", 60).at(0);
    let nodes = &robot.sent()[0]["nodes"];
    assert_eq!(each(nodes, "nodeId"), json!(["understudy-start", "kitchen"]));
    assert_eq!((&nodes[0]["nodePosition"]["x"], &nodes[1]["actions"][0]["actionType"]), (&json!(2.0), &json!("pick")));
}

#[test]
fn after_a_restart_an_order_is_repeated_only_if_the_vehicle_cannot_have_done_it() {
    let mut robot = offered().0.restart();
    assert_eq!(robot.at(1), NOTHING);
    robot.asked("stateRequest", "FINISHED");
    robot.shows(json!({})).at(2);
    assert_eq!(robot.sent()[0]["orderId"], "a");

    for (first, then) in
        [(driving(), json!({})), (json!({}), json!({"headerId": 0})), (json!({}), json!({"orderId": "z"}))]
    {
        let (mut robot, _) = offered();
        robot.shows(first).at(0);
        let mut robot = robot.restart();
        assert!(robot.shows(then).at(5)[0].starts_with("a failed: the vehicle restarted or took another order"));
        assert!(robot.sent().is_empty());
    }
}

#[test]
fn an_order_that_is_not_taken_in_time_is_withdrawn_before_it_counts_as_expired() {
    let (mut robot, _) = offered();
    robot.second = 60;
    assert_eq!(robot.shows(json!({})).at(61), NOTHING);
    let answer = robot.asked("cancelOrder", "FAILED");
    let ending = robot.shows(json!({"instantActionStates": answer})).at(62);
    assert_eq!(ending, ["a expired: the vehicle did not take it in time"]);
}

#[test]
fn a_cancel_counts_once_the_vehicle_has_stopped() {
    let (mut robot, _) = offered();
    assert_eq!(robot.shows(driving()).cancel("a").at(1), ["a running"]);
    assert_eq!(robot.sent()[0]["actions"][0]["actionParameters"], json!([{"key": "orderId", "value": "a"}]));
    assert_eq!(robot.restart().shows(json!({"orderId": "a"})).at(2), ["a cancelled"]);
}

#[test]
fn a_hold_is_answered_only_when_the_vehicle_has_taken_it_and_stands_still() {
    let (mut robot, _) = offered();
    robot.shows(json!({"paused": true})).hold("stop", true);
    assert_eq!(robot.at(1), NOTHING);
    let answer = robot.asked("startPause", "FINISHED");
    assert_eq!(robot.shows(json!({"paused": true, "driving": true, "instantActionStates": answer})).at(2), NOTHING);
    assert_eq!(robot.shows(json!({"paused": true, "instantActionStates": answer})).at(3), ["stop finished"]);
    assert!(robot.sent().is_empty(), "no order is offered while it is held");
    robot.shows(json!({})).at(4);
    robot.asked("startPause", "FINISHED");

    assert_eq!(robot.hold("go", false).at(5), NOTHING);
    let answer = robot.asked("stopPause", "FINISHED");
    assert_eq!(robot.shows(json!({"instantActionStates": answer})).at(6), ["go finished"]);
    let mut robot = robot.restart();
    robot.shows(json!({"orderId": "a", "nodeStates": [{}], "paused": true})).hold("go", false);
    assert_eq!(robot.at(7), ["go finished", "a blocked: the vehicle is paused"]);
    assert!(robot.sent().is_empty(), "an old release does not end a pause that someone made at the vehicle");
}

#[test]
fn a_vehicles_troubles_become_reasons() {
    let refusal = json!([{"errorType": "NO_ROUTE_TO_TARGET", "errorLevel": "WARNING", "errorReferences": [{"referenceValue": "a"}]}]);
    let stuck = json!([{"errorType": "NODE_UNREACHABLE", "errorLevel": "CRITICAL"}]);
    for (state, expected) in [
        (json!({"errors": refusal}), "a failed: the vehicle reports NO_ROUTE_TO_TARGET"),
        (
            json!({"orderId": "a", "nodeStates": [{}], "errors": stuck}),
            "a blocked: the vehicle reports NODE_UNREACHABLE",
        ),
        (json!({"orderId": "a", "operatingMode": "MANUAL"}), "a failed: the vehicle gave the order up"),
        (json!({"operatingMode": "MANUAL"}), "a blocked: the vehicle is in MANUAL mode"),
    ] {
        assert_eq!(offered().0.shows(state).at(1), [expected]);
    }
    let (mut robot, _) = offered();
    robot.says("state", &json!([1])).says("connection", &json!({"connectionState": "CONNECTION_BROKEN"}));
    let offline = ["b accepted", "b blocked: the vehicle is offline", "a blocked: the vehicle is offline"];
    assert_eq!(robot.command("b", "drive", "T1", 60).at(1), offline);
}

#[test]
fn a_long_list_of_instant_actions_is_cleared() {
    let mut robot = Bench::new("vda5050");
    robot.shows(json!({"instantActionStates": vec![json!({"actionId": "old", "actionStatus": "FINISHED"}); 33]})).at(0);
    robot.asked("clearInstantActions", "FINISHED");
}
