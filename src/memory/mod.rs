//! Collective memory: the performances compiled into tables that the planner can look up in constant time.

mod causes;
mod dictionary;
mod ngrams;
mod story;
mod tally;

pub use causes::Causes;
pub use dictionary::{Dictionary, Sequence};
pub use ngrams::Ngrams;
pub use story::Story;
pub use tally::{Follower, Tally};

use crate::scenario::{Scenario, Step, Token};

/// One step of one performance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub performance: usize,
    pub step: usize,
}

impl Place {
    pub fn step(self, scenario: &Scenario) -> &Step {
        &scenario.performances[self.performance].steps[self.step]
    }
}

#[derive(Clone, Debug)]
pub struct Memory {
    pub dictionary: Dictionary,
    pub story: Story,
    pub causes: Causes,
    pub ngrams: Ngrams,
    places: Vec<Vec<Place>>,
}

impl Memory {
    pub fn compile(scenario: &Scenario) -> Self {
        let mut places = vec![Vec::new(); scenario.kinds.len()];
        for (performance, recorded) in scenario.performances.iter().enumerate() {
            for (step, it) in recorded.steps.iter().enumerate() {
                places[it.token.0].push(Place { performance, step });
            }
        }
        Self {
            dictionary: Dictionary::compile(scenario),
            story: Story::compile(scenario),
            causes: Causes::compile(scenario),
            ngrams: Ngrams::compile(scenario),
            places,
        }
    }

    /// Wherever an utterance set or an action was performed. Empty for what is declared but was never shown.
    pub fn places(&self, token: Token) -> &[Place] {
        &self.places[token.0]
    }
}
