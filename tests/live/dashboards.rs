//! A real Home Assistant on the discovery topics, and Prometheus's `promtool` on `/metrics`.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::premises::{Premises, ROOT};
use crate::process::wait_until;

fn installed(program: &str) -> Command {
    Command::new(format!("{}/{program}", std::env::var("DASHBOARDS").expect("run `make test-dashboards`")))
}

#[test]
#[ignore = "it needs Home Assistant: make test-dashboards"]
fn home_assistant_finds_a_kiosk_on_its_own_broker_follows_it_and_stops_its_robot() {
    let shop = Premises::new();
    let kiosk = crate::process::Kiosk::start("--home-assistant --title Quayside --kitchen external");
    let mut mqtt = crate::broker::Watcher::connect(kiosk.broker_port);
    let (mut assistant, log) = (installed("python/bin/python"), shop.folder.path().join("log"));
    assistant.args([&format!("{ROOT}/tests/peers/home_assistant.py"), ".", &kiosk.broker_port.to_string()]);
    let mut assistant =
        shop.start("states", assistant.stdin(Stdio::piped()).stderr(std::fs::File::create(&log).unwrap()));
    let shows = |kind: &str, name: &str, state: &str| {
        let entity = format!("{kind}.quayside_table_1_{name}");
        let latest = || shop.printed("states").into_iter().rfind(|it| it["entity"] == entity);
        wait_until(&format!("{entity} is {state}"), || latest().is_some_and(|it| it["state"] == state));
    };
    for name in ["guest_present", "robot_stopped", "part_away"] {
        shows("binary_sensor", name, "off");
    }
    shows("sensor", "open_alerts", "0");

    mqtt.place_order("A lemonade, please.");
    shows("binary_sensor", "guest_present", "on");
    shows("sensor", "open_orders", "1");
    shows("binary_sensor", "part_away", "on");
    writeln!(assistant.0.stdin.as_mut().unwrap(), "button.quayside_table_1_stop_the_robot").unwrap();
    mqtt.expect("kiosk-robot/hold", |hold| hold["held"] == true);
    shows("binary_sensor", "robot_stopped", "on");
    let log = std::fs::read_to_string(log).unwrap();
    assert!(!log.contains("mqtt") && !log.contains("template"), "{log}");
    drop(kiosk);
    shows("sensor", "open_orders", "unavailable");
}

#[test]
#[ignore = "it needs promtool: make test-dashboards"]
fn promtool_finds_nothing_wrong_with_the_metrics() {
    let mut shop = Premises::new();
    let kiosk = shop.kiosk("kiosk", "table 1", "");
    shop.mqtt.place_order("A lemonade, please.");
    let mut curl = Command::new("curl");
    let metrics = curl.args(["-sf", "--noproxy", "*", &format!("{}/metrics", kiosk.screen)]).output().unwrap().stdout;
    assert!(String::from_utf8_lossy(&metrics).contains("understudy_typed_turns_total 2"));
    let mut promtool = installed("usr/bin/promtool").args(["check", "metrics"]).stdin(Stdio::piped()).spawn().unwrap();
    promtool.stdin.take().unwrap().write_all(&metrics).unwrap();
    assert!(promtool.wait().unwrap().success());
}
