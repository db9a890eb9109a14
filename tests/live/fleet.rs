//! Many kiosks, their robots and a console on one Mosquitto, as it comes.

use std::io::Read;
use std::process::Stdio;
use std::time::Instant;

use tempfile::TempDir;

use crate::broker::Mosquitto;
use crate::console::Console;
use crate::process::{Process, understudy};

fn start_fleet(mosquitto: &Mosquitto, kiosks: u32) -> Process {
    let mut bench = understudy(&format!("bench --only fleet --kiosks {kiosks} {}", mosquitto.flag()));
    Process::start(bench.stdout(Stdio::piped()))
}

/// Its kiosks, robots, orders, commands, and how many were lost.
fn counts(mut fleet: Process) -> Vec<u32> {
    let mut rows = String::new();
    fleet.0.stdout.take().unwrap().read_to_string(&mut rows).unwrap();
    println!("{rows}");
    assert!(fleet.0.wait().unwrap().success());
    rows.lines().last().unwrap().split_whitespace().take(5).map(|it| it.parse().unwrap()).collect()
}

#[test]
fn a_hundred_kiosks_five_robots_and_a_console_lose_nothing() {
    let mosquitto = Mosquitto::start();
    assert_eq!(counts(start_fleet(&mosquitto, 100)), [100, 5, 100, 200, 0]);
}

#[test]
#[ignore = "it takes minutes: make test-fleet"]
fn a_thousand_lose_nothing_and_a_console_that_joins_late_shows_them_all_and_answers_taps() {
    let (mosquitto, state) = (Mosquitto::start(), TempDir::new().unwrap());
    let fleet = start_fleet(&mosquitto, 1000);
    let mut first_order = std::process::Command::new("mosquitto_sub");
    first_order.args(format!("-h 127.0.0.1 -p {} -t understudy/+/orders -C 1 -W 600", mosquitto.port).split(' '));
    assert!(first_order.output().unwrap().status.success());

    let (started, console) = (Instant::now(), Console::start(&mosquitto, state.path()));
    let mut page = console.open("kiosks");
    page.see("#presence:text-is('1000 of 1000 kiosks online')");
    println!("The console showed every kiosk after {:.1?}.", started.elapsed());
    for (view, sign) in [("kitchen", "#ready"), ("robots", "#robots .robot"), ("kiosks", "#unshown")] {
        let tapped = Instant::now();
        page.tap(&format!("nav [href='#{view}']"));
        page.see(sign);
        println!("The {view} view opened in {:.1?}.", tapped.elapsed());
    }
    page.fill("#find", "kiosk-987");
    page.see("#cards > :only-child:has-text('kiosk-987')");
    assert_eq!(counts(fleet), [1000, 50, 1000, 2000, 0]);
}
