//! A trigram model of steps, which needs no tags (thesis 4.1.3).

use std::collections::HashMap;

use super::{Place, Tally};
use crate::scenario::{Scenario, Token};

/// The weights of trigrams, bigrams and unigrams in a smoothed estimate.
const WEIGHTS: [f32; 3] = [0.6, 0.3, 0.1];

#[derive(Clone, Debug, Default)]
pub struct Ngrams {
    /// By the two steps before; `None` stands for the start.
    trigrams: HashMap<[Option<Token>; 2], Tally>,
    bigrams: HashMap<Option<Token>, Tally>,
    unigrams: Tally,
}

/// The last two of some steps, as a context.
fn context(before: impl DoubleEndedIterator<Item = Token>) -> [Option<Token>; 2] {
    let mut backward = before.rev();
    let last = backward.next();
    [backward.next(), last]
}

impl Ngrams {
    pub fn compile(scenario: &Scenario) -> Self {
        let mut model = Self::default();
        for (performance, recorded) in scenario.performances.iter().enumerate() {
            for (step, it) in recorded.steps.iter().enumerate() {
                let before = context(recorded.steps[..step].iter().map(|step| step.token));
                let place = Place { performance, step };
                model.trigrams.entry(before).or_default().add(it.token, None, place);
                model.bigrams.entry(before[1]).or_default().add(it.token, None, place);
                model.unigrams.add(it.token, None, place);
            }
        }
        model
    }

    /// What followed the last two steps, the last one, and anything.
    pub fn after(&self, before: impl DoubleEndedIterator<Item = Token>) -> [Option<&Tally>; 3] {
        let before = context(before);
        [self.trigrams.get(&before), self.bigrams.get(&before[1]), Some(&self.unigrams)]
    }

    /// The smoothed chance of a step; never zero.
    pub fn chance(&self, before: impl DoubleEndedIterator<Item = Token>, token: Token) -> f32 {
        let shares = self.after(before).map(|tally| tally.map_or(0.0, |tally| tally.share(token)));
        shares.iter().zip(WEIGHTS).map(|(share, weight)| share * weight).sum::<f32>().max(1e-6)
    }
}
