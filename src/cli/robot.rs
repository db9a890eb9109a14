//! `understudy robot`: a simulated robot as an MQTT client of its own.

use std::io::Write;

use anyhow::{Result, ensure};

use super::{BrokerArgs, ScenarioArgs};
use crate::mqtt::DeviceId;
use crate::robot::SimulatedRobot;
use crate::runtime;

/// Run a simulated robot that takes commands over MQTT, and print each result that it sends.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// The robot's name in MQTT topics; start the kiosk with --robot and the same name.
    #[arg(long, default_value = "robot")]
    id: DeviceId,
    #[command(flatten)]
    broker: BrokerArgs,
    #[command(flatten)]
    scenario: ScenarioArgs,
}

pub fn run(args: Args) -> Result<()> {
    let durations = runtime::robot_durations(&args.scenario.load()?);
    ensure!(!durations.is_empty(), "this scenario gives a robot nothing to do; choose another with --scenario");
    let actions = durations.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
    let broker = args.broker.open()?;
    eprintln!("Simulated robot \"{}\" takes these actions at {}: {actions}", args.id, broker.address);
    runtime::until_interrupted(async {
        let robot = SimulatedRobot::connect(&broker, args.id, durations);
        robot.run(|result| _ = writeln!(std::io::stdout(), "{}", serde_json::json!(result))).await;
        Ok(())
    })
}
