//! Plays many simulated evenings on every core, for `rehearse` and `bench`.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use understudy_learn::evening::{CHOOSERS, Evening, Setting};
use understudy_speech::Embedder;
use understudy_visit::options::Ranker;
use understudy_visit::{Floor, Settings};

use super::ScenarioArgs;
use super::rehearse::remembering;

type SharedEmbedder = Mutex<Box<dyn FnMut(&[String]) -> Vec<Vec<f32>> + Send>>;

pub struct Evenings {
    setting: Setting,
    embed: SharedEmbedder,
    first_seed: u64,
    count: u64,
}

impl Evenings {
    pub fn new(scenario: &ScenarioArgs, count: u64, mishap_percent: u8) -> Result<Self> {
        let (repertoire, mut embedder) = (scenario.repertoire()?, Embedder::installed()?);
        repertoire.drive().context("this scenario has no robot that drives to a table")?;
        let places = scenario.layout(&repertoire, &Default::default())?.map(|it| it.places()).unwrap_or_default();
        let ranker = Ranker::new(&repertoire, |texts| embedder.embed(texts))?;
        let floor = Floor::new(
            Arc::new(repertoire),
            Arc::new(ranker),
            Settings { live: true, is_unwatched: true, ..Settings::default() },
            0,
            0,
        );
        Ok(Self {
            setting: Setting { floor, places, mishaps: f32::from(mishap_percent) / 100.0, chooser: CHOOSERS[0].1 },
            embed: Mutex::new(Box::new(remembering(embedder))),
            first_seed: scenario.seed.unwrap_or(0),
            count,
        })
    }

    /// Each with its seed, in their order.
    fn play(&self, keeps_transcripts: bool) -> Vec<(u64, Evening)> {
        let (next, progress) = (AtomicU64::new(0), indicatif::ProgressBar::new(self.count));
        let work = || {
            let embed = &mut |texts: &[String]| self.embed.lock().unwrap_or_else(PoisonError::into_inner)(texts);
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let seeds = numbers.take_while(|&it| it < self.count).map(|it| self.first_seed.wrapping_add(it));
            let play = |seed| {
                let mut evening = self.setting.play(seed, embed);
                evening.transcript = if keeps_transcripts { evening.transcript } else { Vec::new() };
                progress.inc(1);
                (seed, evening)
            };
            seeds.map(play).collect::<Vec<_>>()
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let mut all: Vec<_> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
            threads.into_iter().flat_map(|it| it.join().unwrap_or_else(|it| std::panic::resume_unwind(it))).collect()
        });
        progress.finish_and_clear();
        all.sort_by_key(|&(seed, _)| seed);
        all
    }

    pub fn rehearse(&self, shows: bool, out: &mut impl Write) -> Result<()> {
        let all = self.play(shows);
        for (seed, evening) in all.iter().filter(|_| shows) {
            writeln!(out, "Seed {seed}\n{}\n", evening.transcript.join("\n"))?;
        }
        let sum = |count: fn(&Evening) -> usize| all.iter().map(|(_, evening)| count(evening)).sum::<usize>();
        writeln!(
            out,
            "{} evenings, {} parties, {} shared trays",
            all.len(),
            sum(|it| it.parties),
            sum(|it| it.shared_trays)
        )?;
        writeln!(
            out,
            "{} kills, {} failed drives, {} moves",
            sum(|it| it.kills),
            sum(|it| it.failed_drives),
            sum(|it| it.moves)
        )?;
        writeln!(out, "{} broken invariants", sum(|it| it.faults.len()))?;
        for (seed, evening) in &all {
            evening.faults.iter().try_for_each(|fault| writeln!(out, "  seed {seed}: {fault}"))?;
        }
        let cure = "to see one, add --seed SEED --evenings 1 --show";
        ensure!(sum(|it| it.faults.len()) == 0, "some evenings broke an invariant; {cure}");
        Ok(())
    }

    /// The same evenings with each way of choosing the next stop.
    pub fn compare(&mut self, out: &mut impl Write) -> Result<()> {
        writeln!(
            out,
            "\nFloor: {} evenings, in simulated seconds, with the robot's own choice as a share",
            self.count
        )?;
        writeln!(out, "{:30}{:>16}{:>16}{:>16}{:>16}", "", "mean wait", "food stands", "mean longest", "longest wait")?;
        let mut own = None;
        for (name, chooser) in CHOOSERS {
            self.setting.chooser = chooser;
            let all: Vec<Evening> = self.play(false).into_iter().map(|(_, evening)| evening).collect();
            let longest = || all.iter().filter_map(|evening| evening.waits.iter().max());
            let figures = [
                mean(all.iter().flat_map(|evening| &evening.waits)),
                mean(all.iter().flat_map(|evening| &evening.standing)),
                mean(longest()),
                longest().max().map_or(0.0, Duration::as_secs_f64),
            ];
            let cells = figures.iter().zip(*own.get_or_insert(figures));
            let cells: String = cells.map(|(it, own)| format!("{it:9.1} ({:.2})", own / it)).collect();
            writeln!(out, "{name:30}{cells}")?;
        }
        Ok(())
    }
}

fn mean<'a>(times: impl Iterator<Item = &'a Duration>) -> f64 {
    let (sum, count) = times.fold((0.0, 0.0), |(sum, count), time| (sum + time.as_secs_f64(), count + 1.0));
    sum / count
}
