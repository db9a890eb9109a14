//! The adapter, with the test as the vehicle. `tests/live/vehicles.rs` runs it against others.

use super::*;
use crate::robot::tasks::testing::Bench;

const NOTHING: [&str; 0] = [];

impl Bench {
    /// The state of a vehicle that is idle in the kitchen, with these changes, after a factsheet that says little.
    fn shows(&mut self, changes: Value) -> &mut Self {
        self.supports(&["nodePosition.theta", "nodePosition.allowedDeviationXY"], json!([])).shows_only(changes)
    }

    fn supports(&mut self, fields: &[&str], actions: Value) -> &mut Self {
        let field = |name: &&str| {
            let (name, support) = name.split_once(' ').unwrap_or((name, "SUPPORTED"));
            json!({"parameter": format!("order.nodes.{name}"), "support": support})
        };
        let fields: Value = fields.iter().map(field).collect();
        self.says("factsheet", &json!({"protocolFeatures": {"optionalParameters": fields, "agvActions": actions}}))
    }

    fn shows_only(&mut self, changes: Value) -> &mut Self {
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
        let own = self.tasks.body.topics()[0].replace("connection", topic);
        self.tasks.body.hear(if topic.contains('/') { topic } else { &own }, message.to_string().as_bytes(), now);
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

/// The nodes of the order for a `pick`, or why there is none.
fn picking(robot: &mut Bench, x: f64, theta: f64) -> Result<Value, String> {
    let position = json!({"x": x, "y": 0, "theta": theta, "mapId": "dining-room", "localized": true});
    let events = robot.shows_only(json!({"mobileRobotPosition": position})).command("a", "pick", "T1", 60).at(0);
    robot.sent().pop().map(|order| order["nodes"].clone()).ok_or_else(|| events[2].clone())
}

#[test]
fn an_order_has_only_the_optional_fields_that_the_factsheet_lists() {
    let first_position = |fields: &[&str]| {
        let nodes = picking(Bench::new("vda5050").supports(fields, json!([])), 0.02, 0.0)?;
        let names = nodes[0]["nodePosition"].as_object().into_iter().flat_map(|it| it.keys().skip(3).cloned());
        Ok::<_, String>((nodes[0]["nodePosition"].is_object(), names.collect::<Vec<_>>().join(" ")))
    };
    for (fields, expected) in [
        (&[][..], (true, "theta")),
        (&["nodeDescription"], (false, "")),
        (&["nodePosition REQUIRED"], (true, "")),
        (&["nodePosition.allowedDeviationXy"], (true, "allowedDeviationXY")),
        (&["nodePosition.theta", "nodePosition.allowedDeviationTheta REQUIRED"], (true, "theta allowedDeviationTheta")),
    ] {
        assert_eq!(first_position(fields), Ok((expected.0, expected.1.to_owned())), "{fields:?}");
    }
    let lacking = first_position(&["nodeDescription REQUIRED"]).unwrap_err();
    assert!(lacking.contains("requires order.nodes.nodeDescription"), "{lacking}");
}

#[test]
fn an_action_is_fitted_to_the_factsheet_or_refused_by_name() {
    let pick = |actions: Value| picking(Bench::new("vda5050").supports(&[], actions), 0.0, 0.0);
    let soft = pick(json!([{"actionType": "pick", "actionScopes": ["NODE"], "blockingTypes": ["NONE", "SOFT"]}]));
    assert_eq!(soft.unwrap()[0]["actions"], json!([{"actionType": "pick", "actionId": "a", "blockingType": "SOFT"}]));
    for (actions, reason) in [
        (json!([{"actionType": "pick", "actionScopes": ["EDGE"]}, {"actionType": "lift"}]), "only [\"lift\"]"),
        (json!([{"actionType": "pick", "actionParameters": [{"key": "lhd", "isOptional": false}]}]), "needs \"lhd\""),
    ] {
        assert!(pick(actions).unwrap_err().contains(reason), "{reason}");
    }
}

#[test]
fn the_first_order_waits_a_moment_for_the_factsheet() {
    let mut robot = Bench::new("vda5050");
    assert_eq!(robot.shows_only(json!({})).command("a", "drive", "T2", 60).at(0), ["a accepted"]);
    robot.asked("factsheetRequest", "FINISHED");
    assert_eq!(robot.at(3), ["a started"]);
}

#[test]
fn a_vehicle_at_its_goal_turns_the_right_way_before_it_picks() {
    for (theta, names) in [(2.0, json!(["understudy-start", "kitchen"])), (6.25, json!(["kitchen"]))] {
        let nodes = picking(Bench::new("vda5050").supports(&[], json!([])), 0.01, theta).unwrap();
        assert_eq!(each(&nodes, "nodeId"), names);
        assert_eq!(nodes.as_array().unwrap().last().unwrap()["nodePosition"]["theta"], 0.0);
    }
}

#[test]
fn a_refusal_that_names_a_parameter_and_no_order_ends_the_command() {
    let about = json!([{"referenceKey": "parameter", "referenceValue": "theta"}]);
    let errors = json!([{"errorType": "UNSUPPORTED_PARAMETER", "errorLevel": "CRITICAL", "errorReferences": about}]);
    let (mut robot, _) = offered();
    robot.shows(json!({"errors": errors}));
    assert_eq!([robot.at(1), robot.at(2)].concat(), NOTHING);
    assert_eq!(robot.sent().len(), 2);
    robot.at(3);
    let answer = robot.asked("cancelOrder", "FAILED");
    let ending = robot.shows(json!({"errors": errors, "instantActionStates": answer})).at(3);
    assert_eq!(ending, ["a failed: the vehicle reports UNSUPPORTED_PARAMETER (parameter theta)"]);
}

#[test]
fn nothing_is_sent_to_a_vehicle_that_a_person_has_but_a_cancel_while_they_intervene() {
    for mode in ["MANUAL", "SERVICE", "TEACH_IN", "STARTUP", "INTERVENED"] {
        let (mut robot, _) = offered();
        robot.shows(json!({"operatingMode": mode})).at(1);
        for second in [2, 3, 40, 41] {
            assert!(!robot.hold("stop", true).at(second).contains(&"stop finished".to_owned()));
        }
        assert!(robot.sent().is_empty(), "{mode}");
        robot.cancel("a").at(42);
        assert_eq!(robot.sent().len(), usize::from(mode == "INTERVENED"), "{mode}");
        robot.shows(json!({})).at(43);
        assert_eq!(robot.sent()[0]["actions"][0]["actionType"], "startPause");
    }
}

#[test]
fn a_vehicle_under_another_version_interface_or_name_is_pointed_out() {
    for (root, version, second, cause) in [
        ("vda5050/v2/example/tray-1", "2.1.0", 3, "; set version = \"2.1\" in the robot profile"),
        ("uagv/v2/example/tray-1", "2.0.0", 3, "set version = \"2.0\" and interface = \"uagv\""),
        ("uagv/v1/example/tray-1", "1.1.0", 3, "speaks VDA 5050 \"1.1.0\" on uagv/v1/example/tray-1, and not"),
        ("vda5050/v3/Example/tray-1", "3.0.0", 10, "; online are vda5050/v3/Example/tray-1"),
    ] {
        let mut robot = Bench::new("vda5050");
        robot.says(&format!("{root}/connection"), &json!({"version": version, "connectionState": "ONLINE"}));
        let events = robot.command("a", "drive", "T1", 60).at(second);
        assert!(events[1].starts_with("a blocked") && events[1].contains(cause), "{events:?}");
    }
}

#[test]
fn a_2_x_vehicle_is_answered_in_its_own_minor_version() {
    for (its, deviation) in [("2.0.0", "allowedDeviationXy"), ("2.1.0", "allowedDeviationXY")] {
        let mut profile = RobotProfile::load("vda5050").unwrap();
        profile.vda5050.iter_mut().for_each(|vehicle| vehicle.version = Version::V2_1);
        let mut robot = Bench::with(profile);
        robot.shows(json!({"version": its})).command("a", "drive", "aisle", 60).at(0);
        let (topic, order) = robot.tasks.body.take_messages().remove(0);
        assert_eq!((topic.as_str(), &order["version"]), ("vda5050/v2/example/tray-1/order", &json!(its)));
        assert_eq!(order["nodes"][0]["nodePosition"][deviation], 0.25);
        assert_eq!([&order["edges"][0]["startNodeId"], &order["edges"][0]["endNodeId"]], ["kitchen", "aisle"]);
    }
}

#[test]
fn a_version_is_read_however_it_is_written() {
    let read = |written: &str| Version::try_from(written.parse::<toml::Value>().unwrap()).ok().map(Version::name);
    let written = ["\"2.0\"", "2.1", "3.0", "'2.0.0'", "\"v2.1\"", "2", "\"1.1\""];
    assert_eq!(written.map(read), [Some("2.0"), Some("2.1"), Some("3.0"), Some("2.0"), Some("2.1"), None, None]);
}
