//! The last hour in figures: how long turns took, and which options guests chose.

use std::collections::VecDeque;

use serde::Serialize;
use ts_rs::TS;
use understudy_wire::TurnReport;

use super::Millis;

const MINUTE: Millis = 60_000;
const MINUTES: Millis = 60;
/// A busier minute is sampled.
const MOST_TIMINGS: usize = 1000;
/// The first, second and third options, and all the later ones.
const RANKS: usize = 4;

#[derive(Default)]
struct Minute {
    number: Millis,
    turns: usize,
    took_ms: Vec<f32>,
    chosen: [u64; RANKS],
}

#[derive(Serialize, TS)]
pub struct Figures {
    hour: Summary,
    /// Each with how many minutes ago it was.
    minutes: Vec<(Millis, Summary)>,
}

#[derive(Serialize, TS)]
struct Summary {
    turns: usize,
    median_ms: Option<f64>,
    p95_ms: Option<f64>,
    /// How often the first, second, third and any later option was chosen.
    #[ts(as = "Vec<u64>")]
    chosen: [u64; RANKS],
}

#[derive(Default)]
pub struct TurnHistory(VecDeque<Minute>);

impl TurnHistory {
    pub fn count(&mut self, now: Millis, turn: &TurnReport, has_new_words: bool) {
        if self.0.back().is_none_or(|minute| minute.number != now / MINUTE) {
            self.0.retain(|minute| now / MINUTE - minute.number < MINUTES);
            self.0.push_back(Minute { number: now / MINUTE, ..Minute::default() });
        }
        let Some(minute) = self.0.back_mut() else { return };
        let index = turn.answer.chosen.as_ref().map(|choice| choice.index);
        if let Some(index) = index {
            minute.chosen[index.min(RANKS - 1)] += 1;
        }
        // Only the wait from words to options counts. A tap, the robot and the timers make turns too.
        let took = turn.took_ms.filter(|took| has_new_words && (0.0..1e9).contains(took));
        let Some(took) = took.map(|took| took as f32) else { return };
        minute.turns += 1;
        if minute.took_ms.len() < MOST_TIMINGS {
            minute.took_ms.push(took);
        } else if let Some(kept) = minute.took_ms.get_mut(fastrand::usize(..minute.turns)) {
            *kept = took;
        }
    }

    pub fn figures(&self, now: Millis) -> Figures {
        let ago = |minute: &Minute| now / MINUTE - minute.number;
        let hour: Vec<&Minute> = self.0.iter().filter(|minute| ago(minute) < MINUTES).collect();
        let minutes = hour.iter().map(|minute| (ago(minute), summarize(&[minute]))).collect();
        Figures { hour: summarize(&hour), minutes }
    }
}

fn summarize(minutes: &[&Minute]) -> Summary {
    let mut took: Vec<f32> = minutes.iter().flat_map(|minute| &minute.took_ms).copied().collect();
    took.sort_unstable_by(f32::total_cmp);
    let percentile =
        |percent: usize| took.get((took.len() * percent).div_ceil(100).saturating_sub(1)).map(|&ms| ms.into());
    let chosen: [u64; RANKS] = std::array::from_fn(|rank| minutes.iter().map(|minute| minute.chosen[rank]).sum());
    let turns: usize = minutes.iter().map(|minute| minute.turns).sum();
    Summary { turns, median_ms: percentile(50), p95_ms: percentile(95), chosen }
}
