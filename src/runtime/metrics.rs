//! Counters and timings for the `metrics` topic.

use std::time::Duration;

use serde::Serialize;

use crate::visit::{Effect, Input};

#[derive(Default, Serialize)]
pub struct Metrics {
    spoken_turns: u64,
    typed_turns: u64,
    choices: u64,
    first_choices: u64,
    cancels: u64,
    orders: u64,
    commands: u64,
    latest_step_ms: f64,
    slowest_step_ms: f64,
}

impl Metrics {
    pub fn count(&mut self, input: &Input, effects: &[Effect], took: Duration) {
        match input {
            Input::Heard(Some(_)) => self.spoken_turns += 1,
            Input::Say { .. } => self.typed_turns += 1,
            Input::Cancel => self.cancels += 1,
            Input::Choose { index, .. } => {
                self.choices += 1;
                self.first_choices += u64::from(*index == 0);
            }
            _ => {}
        }
        for effect in effects {
            self.orders += u64::from(matches!(effect, Effect::Order(_)));
            self.commands += u64::from(matches!(effect, Effect::Command(_)));
        }
        self.latest_step_ms = (took.as_secs_f64() * 1e4).round() / 10.0;
        self.slowest_step_ms = self.slowest_step_ms.max(self.latest_step_ms);
    }
}
