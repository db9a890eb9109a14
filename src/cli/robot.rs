//! `understudy robot`: a simulated robot, or the adapter for a VDA 5050 vehicle, as an MQTT client of its own.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{BrokerArgs, ScenarioArgs};
use crate::mqtt::{Broker, DeviceId};
use crate::robot::{Adapter, Durations, Robot, RobotProfile, Simulator};
use crate::runtime;

/// Run a simulated robot or drive a VDA 5050 vehicle, and print each start and result.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// The robot's name in MQTT topics; start the kiosk with --robot and the same name
    #[arg(long, default_value = "robot")]
    id: DeviceId,
    /// tray, vda5050, json, ros2, or a TOML file; give the kiosk the same as --robot-profile [default: the scenario's actions]
    #[arg(long, value_name = "NAME|FILE")]
    profile: Option<String>,
    /// Where to keep commands and the hold across restarts [default: for a vehicle ~/.local/state/understudy/ID, else nowhere]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
    /// How many times faster the simulated robot is
    #[arg(long, value_name = "FACTOR", value_parser = speed)]
    speed: Option<f64>,
    #[command(flatten)]
    broker: BrokerArgs,
    #[command(flatten)]
    scenario: ScenarioArgs,
}

fn speed(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|factor| *factor >= 0.01).ok_or("give a number from 0.01 up, such as 10")
}

pub fn run(args: Args) -> Result<()> {
    let profile = args.profile.as_deref().map(RobotProfile::load).transpose()?.unwrap_or_default();
    let broker = args.broker.open()?;
    let robot = match Adapter::of(&profile) {
        Some(adapter) => vehicle(args, &broker, profile, adapter)?,
        None => simulation(args, &broker, profile)?,
    };
    runtime::until_interrupted(robot.run(|event| _ = writeln!(std::io::stdout(), "{}", serde_json::json!(event))))
}

fn vehicle(args: Args, broker: &Broker, profile: RobotProfile, adapter: Adapter) -> Result<Robot> {
    ensure!(args.speed.is_none(), "this profile drives a vehicle, which has its own speed; leave out --speed");
    let folder = super::state_folder(args.state_dir, &args.id)?;
    let topics = adapter.topic("#");
    let mut robot = Robot::new(broker, args.id.clone(), profile, Box::new(adapter));
    robot.keep_state_in(&folder)?;
    eprintln!("Robot \"{}\" is the VDA 5050 vehicle on {topics} at {}", args.id, broker.address);
    Ok(robot)
}

fn simulation(args: Args, broker: &Broker, profile: RobotProfile) -> Result<Robot> {
    let (scenario, speed, declared) = (args.scenario.clone(), args.speed.unwrap_or(1.0), profile.clone());
    let read = move || -> Result<Durations> {
        let durations = declared.durations(&scenario.load()?).into_iter();
        Ok(durations.map(|(action, duration)| (action, duration.div_f64(speed))).collect())
    };
    let durations = read()?;
    ensure!(!durations.is_empty(), "this gives a robot nothing to do; choose another --scenario or --profile");
    let actions = durations.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
    let has_button = profile.waits_for_people() && std::io::stdin().is_terminal();
    let body = Simulator::new(profile.clone(), durations).learning(move || read().unwrap_or_default());
    let mut robot = Robot::new(broker, args.id.clone(), profile, Box::new(body));
    if let Some(folder) = &args.state_dir {
        robot.keep_state_in(folder)?;
    }
    eprintln!("Simulated robot \"{}\" takes these actions at {}: {actions}", args.id, broker.address);
    if has_button {
        eprintln!("When it waits for a person, press Enter.");
        let button = robot.button();
        std::thread::spawn(move || {
            std::io::stdin().lines().map_while(Result::ok).try_for_each(|_| button.blocking_send(()))
        });
    }
    Ok(robot)
}
