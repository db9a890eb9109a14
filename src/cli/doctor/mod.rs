//! `understudy doctor`: tries each part that a kiosk needs, and gives the cure for each that fails.

mod machine;
mod network;
mod sound;

use std::io::Write;

use anyhow::{Result, ensure};

use super::ScenarioArgs;
use super::models::ModelArgs;
use crate::runtime::Profile;

/// Check the models, microphone, speaker, broker, robot, disk and clock, time a turn, and list the sound devices.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// The kiosk's device profile
    #[arg(long, default_value = "laptop", value_name = "NAME|FILE")]
    device: String,
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    flags: Profile,
}

pub fn run(args: Args) -> Result<()> {
    let profile = args.flags.or(Profile::load(&args.device)?);
    let (scenario, models) = (args.scenario.or(&profile), ModelArgs::of(&profile));
    let mut failures = 0;
    let mut report = |part: &str, outcome: Result<String>| {
        failures += usize::from(outcome.is_err());
        let (mark, text) = outcome.map_or_else(|error| ("FAIL", format!("{error:#}")), |text| ("ok", text));
        writeln!(std::io::stdout(), "{mark:4}  {part:10}  {text}")
    };
    report("scenario", machine::scenario(&scenario, &profile))?;
    report("models", machine::models(&models))?;
    report("microphone", sound::microphone(profile.microphone.as_deref().unwrap_or("default")))?;
    report("speaker", sound::speaker(profile.speaker.as_deref().unwrap_or("default"), &models))?;
    let (broker, robot) = tokio::runtime::Runtime::new()?.block_on(network::broker_and_robot(&profile));
    report("broker", broker)?;
    report("robot", robot)?;
    report("disk", machine::disk(&profile.state_folder()?))?;
    report("clock", machine::clock())?;
    report("turn", sound::turn(&scenario, &models))?;
    write!(std::io::stdout(), "\n{}", sound::devices())?;
    ensure!(failures == 0, "{failures} of the checks failed; each says what to do");
    Ok(())
}
