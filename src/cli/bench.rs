//! `understudy bench`: how fast a turn is heard on this machine, beside stock whisper.cpp, and what listening costs.

pub mod clips;
mod fleet;
mod footprint;
mod live;
mod menus;
mod peers;
mod planning;
mod roles;
mod speed;
mod stop;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use understudy_speech::{Ears, Hints};
use understudy_visit::Input;
use understudy_wire::{Answer, Hearing};

use super::ScenarioArgs;
use super::evenings::Evenings;
use super::models::ModelArgs;
use super::rehearse::USUAL_MISHAPS;
use crate::mqtt::BrokerAddress;
use crate::runtime::{Offline, hints};

/// Time speech to options beside stock whisper.cpp, and measure memory, idle load, the planner, a role, a menu, a stop and a fleet.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// Recordings of one turn each, or folders of them, to time in place of the synthesized ones
    #[arg(value_name = "FILE.wav|DIR")]
    recordings: Vec<PathBuf>,
    /// Another recognizer to time on the recordings: a program that answers each line's path with a line of words
    #[arg(long = "peer", value_name = "NAME=COMMAND", requires = "recordings")]
    peers: Vec<String>,
    /// Run only these parts; floor runs only when it is named
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    only: Vec<Part>,
    /// How many spoken turns the memory part plays
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..))]
    turns: u32,
    /// A broker for the fleet part, which leaves retained messages there; never a shop's own [default: an embedded one]
    #[arg(long, value_name = "URL")]
    broker: Option<BrokerAddress>,
    /// The sizes of fleet to try
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "100,1000", value_parser = clap::value_parser!(u32).range(1..=2000))]
    kiosks: Vec<u32>,
    /// How many evenings the floor part plays
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    evenings: u64,
    /// A folder with dialogues.jsonl and fields.csv, for the roles part [default: the reception desk]
    #[arg(long, value_name = "DIR")]
    dialogues: Option<PathBuf>,
    #[command(flatten)]
    models: ModelArgs,
    #[command(flatten)]
    scenario: ScenarioArgs,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    Memory,
    Speed,
    Planning,
    Roles,
    Menus,
    Live,
    Stop,
    Fleet,
    Floor,
}

pub fn run(args: Args) -> Result<()> {
    let wants = |part| args.only.is_empty() || args.only.contains(&part);
    if args.only == [Part::Fleet] {
        return fleet::report(&args, &mut std::io::stdout());
    }
    if args.only.contains(&Part::Floor) {
        Evenings::new(&args.scenario, args.evenings, USUAL_MISHAPS)?.compare(&mut std::io::stdout())?;
        if args.only.len() == 1 {
            return Ok(());
        }
    }
    if args.only == [Part::Roles] {
        return roles::report(&args, &mut std::io::stdout());
    }
    if args.only == [Part::Menus] {
        return menus::report(&mut std::io::stdout());
    }
    let recordings = args.recordings.iter().map(|path| clips::read(path)).collect::<Result<Vec<_>>>()?;
    let recordings: Vec<_> = recordings.into_iter().flatten().collect();
    let mut kiosk = Offline::new(args.scenario.open_as(false)?);
    let mut ears = args.models.ears(&kiosk.kiosk.names())?;
    let mut voice = args.models.guest_voice()?;
    let synthesized = clips::synthesize(&mut voice, kiosk.kiosk.menu())?;
    let out = &mut std::io::stdout().lock();
    writeln!(out, "Whisper {}, {} threads, {}", args.models.model, args.models.threads(), args.scenario.name())?;

    // Before the stock model is loaded, which would count toward the peak.
    if wants(Part::Memory) {
        footprint::report(&mut kiosk, &mut ears, &mut voice, &synthesized, args.turns, out)?;
    }
    let clips = if recordings.is_empty() { &synthesized } else { &recordings };
    if wants(Part::Speed) {
        speed::report(&mut kiosk, &mut ears, &args, clips, out)?;
    }
    if wants(Part::Planning) {
        planning::report(&args, &mut ears, &mut voice, out)?;
    }
    if wants(Part::Roles) {
        roles::report(&args, out)?;
    }
    if wants(Part::Menus) {
        menus::report(out)?;
    }
    if wants(Part::Live) {
        live::report(&mut kiosk, ears, &mut args.models.voice()?, clips, out)?;
    }
    if wants(Part::Stop) {
        let ears = args.models.ears(&kiosk.kiosk.names())?;
        stop::report(&mut kiosk, ears, &mut voice, out)?;
    }
    if wants(Part::Fleet) {
        fleet::report(&args, out)?;
    }
    Ok(())
}

/// Starts a visit, and gives what it expects to hear.
fn new_visit(kiosk: &mut Offline) -> Result<Hints> {
    kiosk.send(Input::Reset)?;
    Ok(hints(&kiosk.kiosk.view()))
}

fn hear_first_turn(kiosk: &mut Offline, ears: &mut Ears, samples: &[f32]) -> Result<Option<Hearing>> {
    ears.expect(new_visit(kiosk)?);
    ears.hear_recording(samples)
}

fn options(kiosk: &mut Offline, hearing: Option<Hearing>) -> Result<Answer> {
    Ok(kiosk.send(Input::Heard(Some(hearing.unwrap_or_default())))?)
}

/// By nearest rank.
fn percentile(times: impl IntoIterator<Item = Duration>, percent: usize) -> Duration {
    let mut times: Vec<Duration> = times.into_iter().collect();
    times.sort_unstable();
    times.get((times.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_nearest_rank() {
        let of = |count, percent| percentile((1..=count).rev().map(Duration::from_secs), percent).as_secs();
        assert_eq!([of(20, 50), of(20, 95), of(5, 50), of(5, 95), of(1, 95), of(0, 50)], [10, 19, 3, 5, 1, 0]);
    }
}
