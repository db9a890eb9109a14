//! Collective memory: the performances compiled into tables that the planner can look up in constant time.

mod causes;
mod dictionary;
mod ngrams;
mod story;
mod tally;

use std::collections::BTreeSet;

pub use causes::Causes;
pub use dictionary::{Dictionary, Sequence};
pub use ngrams::Ngrams;
pub use story::Story;
pub use tally::{Follower, Tally};

use crate::scenario::{Change, PlayedBy, Scenario, Slot, Step, Token};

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
    told: BTreeSet<Slot>,
    consequential: BTreeSet<Token>,
}

impl Memory {
    pub fn compile(scenario: &Scenario) -> Self {
        let mut places = vec![Vec::new(); scenario.kinds.len()];
        let (mut told, mut consequential) = (BTreeSet::new(), BTreeSet::new());
        for (performance, recorded) in scenario.performances.iter().enumerate() {
            let mut prompt = None;
            for (step, it) in recorded.steps.iter().enumerate() {
                places[it.token.0].push(Place { performance, step });
                if scenario.is_by(it.token, PlayedBy::Kiosk) {
                    told.extend(it.text.gaps().map(|(slot, _)| slot.clone()));
                    let effects = &scenario.rule(it.token).effects;
                    let drops = effects.iter().any(|it| matches!(it, Change::Clear | Change::Drop));
                    consequential.extend(prompt.filter(|_| drops));
                } else {
                    prompt = Some(it.token);
                }
            }
        }
        Self {
            dictionary: Dictionary::compile(scenario),
            story: Story::compile(scenario),
            causes: Causes::compile(scenario),
            ngrams: Ngrams::compile(scenario),
            places,
            told,
            consequential,
        }
    }

    /// Whether any of the kiosk's lines has a slot.
    pub fn tells(&self, slot: &Slot) -> bool {
        self.told.contains(slot)
    }

    /// Whether the kiosk has ever answered a step by dropping something from the basket.
    pub fn may_cost_the_basket(&self, token: Token) -> bool {
        self.consequential.contains(&token)
    }

    /// Wherever an utterance set or an action was performed. Empty for what is declared but was never shown.
    pub fn places(&self, token: Token) -> &[Place] {
        &self.places[token.0]
    }
}
