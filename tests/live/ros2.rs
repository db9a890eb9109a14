//! The ROS 2 package as colcon builds it, on real rclpy and Fast DDS, with action servers in place of Nav2's.

use std::process::Command;

use serde_json::{Value, json};

use crate::floor::wait_at;
use crate::premises::{Premises, ROOT};
use crate::process::{Kiosk, Process, understudy, wait_until};
use crate::speech::VirtualRoom;

/// A command in a shell that has sourced the workspace, in a DDS domain of its own on loopback.
fn ros(domain: u8, command: &str) -> Command {
    let (mut shell, home) = (Command::new("bash"), std::env::var("ROS2").expect("run `make test-ros2`"));
    shell.args(["-c", &format!("source $ROS2/bin/activate && source $ROS2/install/setup.sh && exec {command}")]);
    shell.env("ROS_HOME", home).env("ROS_DOMAIN_ID", domain.to_string());
    shell.env("FASTDDS_DEFAULT_PROFILES_FILE", format!("{ROOT}/tests/peers/ros2/loopback.xml"));
    shell.env("ROS_AUTOMATIC_DISCOVERY_RANGE", "SYSTEM_DEFAULT");
    shell
}

/// What `ros2 run understudy_ros bridge` starts.
const BRIDGE: &str = "$ROS2/install/understudy_ros/lib/understudy_ros/bridge";

fn servers(lab: &Premises, domain: u8) -> Process {
    lab.start("servers", &mut ros(domain, &format!("python {ROOT}/tests/peers/ros2/servers.py")))
}

fn bridge(lab: &mut Premises, domain: u8, file: &str) -> Process {
    lab.mqtt.unread.clear();
    let flags = format!("{ROOT}/{file} --id tray --port {} --store robot.sqlite", lab.mosquitto.port);
    let bridge = lab.start("bridge", &mut ros(domain, &format!("{BRIDGE} {flags}")));
    lab.mqtt.wait_online("tray");
    bridge
}

fn hear_feedback(lab: &mut Premises, id: &Value, words: &str) {
    lab.mqtt
        .expect("tray/results", |it| it["id"] == *id && it["reason"].as_str().is_some_and(|it| it.ends_with(words)));
}

fn set_off(lab: &mut Premises) -> Value {
    let id = lab.command("go-to", json!({"room": "moon"}));
    hear_feedback(lab, &id, "m to go");
    id
}

fn cancelled_goals(lab: &Premises) -> usize {
    lab.printed("servers").iter().filter(|goal| goal["ended"] == "canceled").count()
}

#[test]
#[ignore = "it needs ROS 2: make test-ros2"]
fn a_spoken_command_in_a_learned_role_ends_as_a_finished_action() {
    let (mut lab, room) = (Premises::new(), VirtualRoom::start());
    let role = lab.folder.path().join("errands").display().to_string();
    let files = "examples/errands/dialogues.jsonl --fields examples/errands/fields.csv";
    assert!(understudy(&format!("import dialogues {files} --into {role}")).output().unwrap().status.success());
    let (_servers, _bridge) = (servers(&lab, 71), bridge(&mut lab, 71, "tests/peers/ros2/robot.yaml"));
    let _kiosk = lab.listening_kiosk(&room, &[], &format!("--scenario {role} --robot tray"));

    lab.speak(&room, "Would you get me the screwdriver from the workshop?", "screwdriver");
    let command = lab.mqtt.next("tray/commands");
    let result = lab.mqtt.expect("tray/results", |it| it["id"] == command["id"] && it["state"] == "finished");
    assert_eq!(result["values"], json!({"status": "fetched"}));
    let drive = json!({"ended": "succeed", "at": [-1.0, 2.0, 3.0], "frame": "map"});
    assert_eq!(lab.printed("servers"), [drive, json!({"ended": "succeed", "thing": "screwdriver"})]);
    lab.mqtt.expect("kiosk/turns", |turn| turn["replies"].to_string().contains(" it."));
}

#[test]
#[ignore = "it needs ROS 2: make test-ros2"]
fn a_goal_is_stopped_resumed_and_cancelled_and_never_left_running() {
    let mut lab = Premises::new();
    let (_servers, first) = (servers(&lab, 72), bridge(&mut lab, 72, "tests/peers/ros2/robot.yaml"));
    let id = set_off(&mut lab);
    lab.hold(true);
    assert_eq!(cancelled_goals(&lab), 1);
    lab.hold(false);
    hear_feedback(&mut lab, &id, "m to go");
    lab.mqtt.send("tray/commands/cancel", json!({"id": id}));
    lab.wait_for_result(&id, "cancelled");
    assert_eq!(cancelled_goals(&lab), 2);

    // A grip that was broken off is not begun again.
    let id = lab.command("fetch", json!({"room": "lab", "thing": "eel"}));
    hear_feedback(&mut lab, &id, "reaching");
    lab.mqtt.retain("tray/hold", &json!({"id": "stop", "held": true}));
    assert_eq!(lab.wait_for_result(&id, "failed"), "grip was stopped part of the way");
    lab.hold(false);

    set_off(&mut lab);
    drop(first);
    let mut second = bridge(&mut lab, 72, "tests/peers/ros2/robot.yaml");
    wait_until("the goal that the crash left is cancelled", || cancelled_goals(&lab) == 4);
    set_off(&mut lab);
    second.signal("TERM");
    assert!(second.0.wait().unwrap().success());
    assert_eq!(cancelled_goals(&lab), 5);
}

#[test]
#[ignore = "it needs ROS 2: make test-ros2"]
fn each_failure_has_its_reason() {
    let mut lab = Premises::new();
    let _bridge = bridge(&mut lab, 73, "tests/peers/ros2/robot.yaml");
    let id = lab.command("go-to", json!({"room": "LAB"}));
    assert_eq!(lab.wait_for_result(&id, "blocked"), "the action server navigate_to_pose is not running");
    let servers = servers(&lab, 73);
    lab.wait_for_result(&id, "finished");
    for (action, args, reason) in [
        ("dance", json!({}), "no action 'dance'; the robot's file has go-to, fetch"),
        ("go-to", json!({}), "the command has no 'room'"),
        ("go-to", json!({"room": "attic"}), "no place 'attic'; the robot's file has lab, workshop, moon, cellar"),
        ("go-to", json!({"room": "cellar"}), "navigate_to_pose gave up: no valid path"),
        ("fetch", json!({"room": "lab", "thing": "piano"}), "grip refused the goal"),
    ] {
        let id = lab.command(action, args);
        assert_eq!(lab.wait_for_result(&id, "failed"), reason);
    }
    let id = set_off(&mut lab);
    drop(servers);
    assert!(lab.wait_for_result(&id, "failed").contains("went away"));
}

#[test]
#[ignore = "it needs ROS 2: make test-ros2"]
fn the_bundled_file_fits_the_bundled_profile_and_a_mistake_in_one_is_named() {
    let mut lab = Premises::new();
    let (_servers, _bridge) = (servers(&lab, 74), bridge(&mut lab, 74, "ros2/understudy_ros/robot.yaml"));
    let _kiosk = lab.kiosk("kiosk", "table 2", "--robot tray --robot-profile ros2");
    lab.mqtt.say_and_choose("Good evening, a table for two, please.");
    let command = lab.mqtt.next("tray/commands");
    lab.wait_for_result(&command["id"], "finished");
    assert_eq!(lab.printed("servers")[0]["at"], json!([3.0, -2.0, -1.57]));

    for (text, cause) in [
        ("places: {lab: [1, 2]}", "should be [x, y, angle]"),
        ("places: {lab: [1, 2, 90]}", "in metres and radians"),
        ("Actions: {}", "'Actions' is not one of"),
        ("actions: {a: [{go: attic}]}", "no place 'attic'"),
        ("actions: {a: [{server: s, type: arm/action/Wave}]}", "no action type arm/action/Wave"),
        ("actions: {a: [{server: s, type: nav2_msgs/Wait, goal: {time: {sec: soon}}}]}", "'soon' does not fit"),
    ] {
        std::fs::write(lab.folder.path().join("wrong.yaml"), text).unwrap();
        let output = ros(74, &format!("{BRIDGE} wrong.yaml")).current_dir(&lab.folder).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

#[test]
#[ignore = "it needs ROS 2: make test-ros2"]
fn one_robot_serves_two_tables() {
    let mut lab = Premises::new();
    let (_servers, _bridge) = (servers(&lab, 75), bridge(&mut lab, 75, "ros2/understudy_ros/robot.yaml"));
    let flags = format!("{} --robot tray --robot-profile ros2 --kitchen external", lab.mosquitto.flag());
    let _kiosk = Kiosk::start_with(&flags, |command| _ = command.args(["--place", "table 1", "--place", "table 2"]));
    wait_at(&mut lab.mqtt, "table 1");
    lab.mqtt.command(json!({"command": "seat", "place": "table 2"}));
    wait_at(&mut lab.mqtt, "table 2");
    lab.mqtt.place_order("A lemonade, please.");
    let order = lab.mqtt.next("kiosk/orders");
    lab.mqtt.send("kiosk/orders/status", json!({"id": order["id"], "state": "ready"}));
    lab.mqtt.expect("kiosk/state", |state| state["view"]["order"][0]["stage"] == "served");
    let mut stops: Vec<Value> = lab.printed("servers").iter().filter_map(|goal| goal.get("at").cloned()).collect();
    stops.dedup();
    assert_eq!(stops, [json!([3.0, -2.0, -1.57]), json!([0.0, 0.0, 0.0]), json!([3.0, -2.0, -1.57])]);
}
