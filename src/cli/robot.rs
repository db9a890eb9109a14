//! `understudy robot`: a simulated robot as an MQTT client of its own.

use std::io::Write;

use anyhow::{Result, ensure};

use super::ScenarioArgs;
use crate::mqtt::{BrokerAddress, DeviceId};
use crate::robot::SimulatedRobot;
use crate::runtime;

/// Run a simulated robot that takes commands over MQTT, and print each result that it sends.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// The robot's name in MQTT topics; start the kiosk with --robot and the same name.
    #[arg(long, default_value = "robot")]
    id: DeviceId,
    /// mqtt://HOST[:PORT] or mqtts://HOST[:PORT]
    #[arg(long, value_name = "URL", default_value = "mqtt://127.0.0.1")]
    broker: BrokerAddress,
    #[command(flatten)]
    scenario: ScenarioArgs,
}

pub fn run(args: Args) -> Result<()> {
    let durations = runtime::robot_durations(&args.scenario.load()?);
    ensure!(!durations.is_empty(), "this scenario gives a robot nothing to do; choose another with --scenario");
    let actions = durations.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
    eprintln!("Simulated robot \"{}\" takes these actions at {}: {actions}", args.id, args.broker);
    runtime::until_interrupted(async {
        let robot = SimulatedRobot::connect(&args.broker, args.id, durations)?;
        robot.run(|result| _ = writeln!(std::io::stdout(), "{}", serde_json::json!(result))).await;
        Ok(())
    })
}
