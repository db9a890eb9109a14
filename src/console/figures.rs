//! The last hour in figures: how long turns took, and which options guests chose.

use std::collections::VecDeque;

use serde_json::{Value, json};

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

#[derive(Default)]
pub struct Figures(VecDeque<Minute>);

impl Figures {
    pub fn count(&mut self, now: Millis, turn: &Value) {
        if self.0.back().is_none_or(|minute| minute.number != now / MINUTE) {
            self.0.retain(|minute| now / MINUTE - minute.number < MINUTES);
            self.0.push_back(Minute { number: now / MINUTE, ..Minute::default() });
        }
        let Some(minute) = self.0.back_mut() else { return };
        let index = turn["chosen"]["index"].as_u64();
        if let Some(index) = index {
            minute.chosen[index.min(RANKS as u64 - 1) as usize] += 1;
        }
        // Only what a guest waited for counts. A kiosk also takes turns for its robot and its timers.
        let is_guests = index.is_some() || turn["heard"].is_string();
        let took = turn["took_ms"].as_f64().filter(|took| is_guests && (0.0..1e9).contains(took));
        let Some(took) = took.map(|took| took as f32) else { return };
        minute.turns += 1;
        if minute.took_ms.len() < MOST_TIMINGS {
            minute.took_ms.push(took);
        } else if let Some(kept) = minute.took_ms.get_mut(fastrand::usize(..minute.turns)) {
            *kept = took;
        }
    }

    /// The page's `Figures`.
    pub fn summary(&self, now: Millis) -> Value {
        let ago = |minute: &Minute| now / MINUTE - minute.number;
        let hour: Vec<&Minute> = self.0.iter().filter(|minute| ago(minute) < MINUTES).collect();
        let minutes: Vec<Value> = hour.iter().map(|minute| json!([ago(minute), summarize(&[minute])])).collect();
        json!({"hour": summarize(&hour), "minutes": minutes})
    }
}

fn summarize(minutes: &[&Minute]) -> Value {
    let mut took: Vec<f32> = minutes.iter().flat_map(|minute| &minute.took_ms).copied().collect();
    took.sort_unstable_by(f32::total_cmp);
    let percentile = |percent: usize| took.get((took.len() * percent).div_ceil(100).saturating_sub(1));
    let chosen: [u64; RANKS] = std::array::from_fn(|rank| minutes.iter().map(|minute| minute.chosen[rank]).sum());
    let turns: usize = minutes.iter().map(|minute| minute.turns).sum();
    json!({"turns": turns, "median_ms": percentile(50), "p95_ms": percentile(95), "chosen": chosen})
}
