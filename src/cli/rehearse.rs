//! `understudy rehearse`: the planner plays every role, and an audit checks each visit.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::sync::Arc;

use anyhow::{Result, ensure};
use indicatif::ProgressIterator;
use understudy_learn::rehearsal::{Company, Fault};
use understudy_speech::Embedder;
use understudy_visit::options::Ranker;

use super::ScenarioArgs;
use super::evenings::Evenings;

/// In percent.
pub const USUAL_MISHAPS: u8 = 10;

/// Let the planner play every role, with mishaps, and check what comes out.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// How many visits to play; the first has the seed that --seed gives, and each next one adds 1
    #[arg(long, default_value_t = 1000, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    visits: u64,
    /// Play whole evenings of one robot at six to twelve tables, or at those of --place
    #[arg(long, value_name = "N", conflicts_with = "visits", value_parser = clap::value_parser!(u64).range(1..))]
    evenings: Option<u64>,
    /// How often, in percent, the robot fails; the guest's and the kitchen's slips scale with it
    #[arg(long, default_value_t = USUAL_MISHAPS, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(0..=50))]
    mishaps: u8,
    /// Print each visit
    #[arg(long)]
    show: bool,
    #[command(flatten)]
    scenario: ScenarioArgs,
}

pub fn run(args: Args) -> Result<()> {
    if let Some(count) = args.evenings.or((args.scenario.place.len() > 1).then_some(args.visits)) {
        return Evenings::new(&args.scenario, count, args.mishaps)?.rehearse(args.show, &mut std::io::stdout());
    }
    let repertoire = args.scenario.repertoire()?;
    // A scenario's folder needs no menu of its own when one is given.
    let own_menu = ScenarioArgs { menu: None, ..args.scenario.clone() }.load_with_menu();
    let mut embedder = Embedder::installed()?;
    let company = Company {
        ranker: Arc::new(Ranker::new(&repertoire, |texts| embedder.embed(texts))?),
        repertoire: Arc::new(repertoire),
        written_for: own_menu.map(|(_, menu)| menu).unwrap_or_default(),
        mishaps: f32::from(args.mishaps) / 100.0,
    };
    let (mut embed, out) = (remembering(embedder), &mut std::io::stdout().lock());
    let mut broken: BTreeMap<Fault, Vec<(u64, String)>> = BTreeMap::new();
    let (mut ended, mut steps, mut orders, mut failures) = (0, 0, 0, 0);
    let first = args.scenario.seed.unwrap_or(0);
    for seed in (0..args.visits).map(|visit| first.wrapping_add(visit)).progress_count(args.visits) {
        let rehearsal = company.rehearse(seed, &mut embed);
        if args.show {
            writeln!(out, "Seed {seed}\n{}\n", rehearsal.transcript.join("\n"))?;
        }
        ended += u64::from(rehearsal.ended);
        steps += rehearsal.steps.len();
        orders += rehearsal.orders;
        failures += rehearsal.robot_failures;
        rehearsal.faults.into_iter().for_each(|(fault, detail)| broken.entry(fault).or_default().push((seed, detail)));
    }
    let (visits, share) = (args.visits, 100.0 * ended as f64 / args.visits as f64);
    writeln!(out, "{visits} visits, {steps} steps, {orders} orders, {failures} robot failures")?;
    writeln!(out, "{ended} reached their ending ({share:.1}%)")?;
    writeln!(out, "{} broken invariants", broken.values().map(Vec::len).sum::<usize>())?;
    for (fault, cases) in &broken {
        cases.iter().try_for_each(|(seed, detail)| writeln!(out, "  seed {seed}: {fault}: {detail}"))?;
    }
    ensure!(broken.is_empty(), "some visits broke an invariant; to see one, add --seed SEED --visits 1 --show");
    Ok(())
}

/// Embeds each text once, and alone, so that a seed repeats a visit whatever was embedded before it.
pub fn remembering(mut embedder: Embedder) -> impl FnMut(&[String]) -> Vec<Vec<f32>> {
    let mut known: HashMap<String, Vec<f32>> = HashMap::new();
    move |texts| {
        let mut embed = |text: &String| embedder.embed(std::slice::from_ref(text)).unwrap_or_default().concat();
        texts.iter().map(|text| known.entry(text.clone()).or_insert_with_key(&mut embed).clone()).collect()
    }
}
