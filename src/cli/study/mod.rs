//! `understudy study`: the thesis's comparison of ways to rank options, and of the planner with the n-gram agent.

mod agreement;
mod plot;
mod speaker;

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use speaker::Speaker;
use understudy_learn::rehearsal::Company;
use understudy_learn::study::{self, CONDITIONS, FOLDS, Ranks, Study, Summary};
use understudy_learn::typicality::{bleu, typicality};
use understudy_script::{Act, Agent, Mode, Performance, PlayedBy};
use understudy_speech::Embedder;
use understudy_visit::Repertoire;
use understudy_visit::options::{PAGE, Ranker};

use super::ScenarioArgs;
use super::models::ModelArgs;
use super::rehearse::remembering;

const CAVEAT: &str = "The guest is simulated: its lines come from performances held out of memory, and its voice is \
                      synthesized.\nThis is no match for the thesis's study with people.";

/// Try the ranker, the planner, the suggested tags and the director on performances held out of memory.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// Run only these parts
    #[arg(long, value_name = "PART", value_delimiter = ',')]
    only: Vec<Part>,
    /// How many of the guests' lines to speak and rank, spread evenly over the performances
    #[arg(long, default_value_t = 300, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    turns: u32,
    /// How far, in dB, the speech stands above the babble, where each is loudest, in the noisy conditions
    #[arg(long, default_value_t = 6, value_name = "DB", allow_negative_numbers = true)]
    snr: i8,
    /// How many visits each agent plays for its BLEU and typicality scores
    #[arg(long, default_value_t = 100, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    visits: u64,
    /// List the lines that speech + context did not put on the first page
    #[arg(long)]
    show: bool,
    /// Where to write the plot
    #[arg(long, default_value = "study.svg", value_name = "FILE")]
    plot: PathBuf,
    #[command(flatten)]
    models: ModelArgs,
    #[command(flatten)]
    scenario: ScenarioArgs,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    Ranking,
    Agents,
    Tags,
    Director,
}

pub fn run(args: Args) -> Result<()> {
    let whole = args.scenario.repertoire()?;
    ensure!(whole.scenario.performances.len() >= FOLDS, "a study needs {FOLDS} performances or more; record some");
    let (wants, out) = (|part| args.only.is_empty() || args.only.contains(&part), &mut std::io::stdout().lock());
    if wants(Part::Ranking) {
        compare_rankings(&args, &whole, out)?;
    }
    if wants(Part::Agents) {
        compare_agents(&args, &whole, out)?;
    }
    if wants(Part::Tags) {
        agreement::tags(&whole, &mut remembering(Embedder::installed()?), out)?;
    }
    if wants(Part::Director) {
        agreement::director(&whole, out)?;
    }
    Ok(())
}

fn compare_rankings(args: &Args, whole: &Repertoire, out: &mut impl Write) -> Result<()> {
    plot::check(&args.plot)?;
    let ranks = rank_held_out(args, whole)?;
    let summaries: Vec<Summary> = (0..CONDITIONS.len()).map(|condition| study::summarize(&ranks, condition)).collect();
    writeln!(
        out,
        "{}: {} turns; the noise is babble {} dB below the speech.",
        whole.scenario.title,
        ranks.len(),
        args.snr
    )?;
    writeln!(out, "{CAVEAT}\n\n{:28} success  mean rank   top 1   top 5  top 10", "condition")?;
    for (name, Summary { success, mean_rank, top }) in CONDITIONS.iter().zip(&summaries) {
        writeln!(out, "{name:28} {success:6.1}% {mean_rank:10.2} {:6.1}% {:6.1}% {:6.1}%", top[0], top[4], top[9])?;
    }
    plot::draw(&args.plot, &summaries)?;
    eprintln!("The plot is in {}", args.plot.display());
    Ok(())
}

fn rank_held_out(args: &Args, whole: &Repertoire) -> Result<Vec<Ranks>> {
    let steps = whole.scenario.performances.iter().flat_map(|performance| &performance.steps);
    let kinds = steps.map(|step| whole.scenario.kind(step.act));
    let all = kinds.filter(|kind| kind.mode == Mode::Speech && kind.played_by == PlayedBy::Guest).count();
    let mut speaker = Speaker::new(&args.models, &whole.menu, args.snr)?;
    let (mut embedder, mut embed) = (Embedder::installed()?, remembering(Embedder::installed()?));

    let wanted = all.min(args.turns as usize);
    let progress = ProgressBar::new(wanted as u64);
    let (mut ranks, mut seen) = (Vec::new(), 0);
    for fold in 0..FOLDS {
        let (repertoire, held_out) = study::hold_out(whole, fold);
        let ranker = Ranker::new(&repertoire, |texts| embedder.embed(texts))?;
        let mut study = Study { repertoire: &repertoire, ranker: &ranker, embed: &mut embed };
        for trial in held_out.iter().flat_map(|performance| study.trials(performance)).collect::<Vec<_>>() {
            seen += 1;
            if ranks.len() < seen * wanted / all {
                let (clean, noisy) = speaker.say(&trial.words)?;
                let found = study.ranks(&trial, &clean, &noisy);
                if args.show && found[1].is_none_or(|rank| rank > PAGE) {
                    let meant = &whole.scenario.kind(trial.act).name;
                    progress.suspend(|| eprintln!("{meant}: {:?} was heard as {:?}", trial.words, clean.words));
                }
                ranks.push(found);
                progress.inc(1);
            }
        }
    }
    progress.finish_and_clear();
    Ok(ranks)
}

/// Each agent plays both roles from the same memory. The performances that were held out of it set the standard.
fn compare_agents(args: &Args, whole: &Repertoire, out: &mut impl Write) -> Result<()> {
    let tokens = |all: &[Performance]| -> Vec<Vec<Act>> {
        all.iter().map(|performance| performance.steps.iter().map(|step| step.act).collect()).collect()
    };
    let (standard, held_out) = study::hold_out(whole, 0);
    let references = tokens(&standard.scenario.performances);
    let scores =
        |visits: &[Vec<Act>]| format!("{:6.3} {:11.3}", bleu(visits, &references), typicality(visits, &standard));
    writeln!(out, "\n{:28}   BLEU  typicality  ended with no fault", "visits by")?;
    writeln!(out, "{:28} {}", "held-out performances", scores(&tokens(&held_out)))?;

    let (mut embedder, mut embed) = (Embedder::installed()?, remembering(Embedder::installed()?));
    let ranker = Arc::new(Ranker::new(&standard, |texts| embedder.embed(texts))?);
    for (name, agent) in [("the planner", Agent::Planner), ("the n-gram agent", Agent::Ngram)] {
        let mut parsed = study::hold_out(whole, 0).0.parsed();
        parsed.scenario.planning.agent = agent;
        let repertoire = Repertoire::new(parsed, &whole.place, whole.currency);
        let (repertoire, ranker) = (Arc::new(repertoire), Arc::clone(&ranker));
        let company = Company { repertoire, ranker, written_for: whole.parsed().menu, mishaps: 0.0 };
        let played: Vec<_> = (0..args.visits).map(|seed| company.rehearse(seed, &mut embed)).collect();
        let sound = played.iter().filter(|visit| visit.faults.is_empty()).count();
        let visits: Vec<Vec<Act>> = played.into_iter().map(|visit| visit.steps).collect();
        writeln!(out, "{name:28} {} {sound:13} of {}", scores(&visits), args.visits)?;
    }
    Ok(())
}
