//! Tells a line's dialogue act, which is its utterance set, from its words and the step before it.

use std::collections::HashMap;

use super::meanings::{Meanings, Vector, center};
use crate::options::{best_two, dot};
use crate::planner::Repertoire;
use crate::scenario::{Mode, Token};

const MOST_EXAMPLES: usize = 64;
// What a whole point of each cosine adds to the log odds.
const NEAREST: f32 = 10.0;
const TYPICALITY: f32 = 10.0;
/// How many lines' worth of belief goes to sets that never followed a step.
const DOUBT: f32 = 3.0;

struct Set {
    token: Token,
    role: String,
    examples: Vec<Vector>,
    center: Vec<f32>,
    lines: f32,
}

pub struct Guess {
    pub token: Token,
    pub score: f32,
    /// The cosines with the set's nearest line, and with its center.
    pub likeness: f32,
    pub typicality: f32,
    /// The share of this role's lines after that step that were in this set.
    pub share: f32,
}

pub struct Tagger {
    sets: Vec<Set>,
    /// By the step before, which is `None` at the start.
    followers: HashMap<(Option<Token>, Token), f32>,
}

impl Tagger {
    /// Lines with no set teach it nothing.
    pub fn learn(repertoire: &Repertoire, meanings: &mut Meanings) -> Self {
        let (scenario, mut sets, mut followers) = (&repertoire.scenario, Vec::new(), HashMap::new());
        for token in scenario.all_tokens().filter(|&token| scenario.kind(token).mode == Mode::Speech) {
            let places: Vec<_> =
                repertoire.memory.places(token).iter().filter(|it| it.step(scenario).is_named).collect();
            for place in &places {
                let before =
                    place.step.checked_sub(1).map(|it| scenario.performances[place.performance].steps[it].token);
                *followers.entry((before, token)).or_default() += 1.0;
            }
            let sample = places.iter().step_by(places.len().div_ceil(MOST_EXAMPLES).max(1));
            let examples: Vec<Vector> = sample.map(|it| meanings.of(&it.step(scenario).text.as_written())).collect();
            if !examples.is_empty() {
                let role = scenario.kind(token).role.clone();
                sets.push(Set { token, role, center: center(&examples), examples, lines: places.len() as f32 });
            }
        }
        Self { sets, followers }
    }

    /// A role's sets, the likeliest first. `before` is `None` when the step before is not known.
    pub fn rank(&self, role: &str, words: &[f32], before: Option<Option<Token>>) -> Vec<Guess> {
        let sets = || self.sets.iter().filter(|set| set.role == role);
        let followed = |set: &Set| before.and_then(|it| self.followers.get(&(it, set.token))).copied().unwrap_or(0.0);
        let (after_it, all): (f32, f32) = (sets().map(followed).sum(), sets().map(|set| set.lines.sqrt()).sum());
        let guess = |set: &Set| {
            let cosines: Vec<f32> = set.examples.iter().map(|example| dot(example, words)).collect();
            let prior = (followed(set) + DOUBT * set.lines.sqrt() / all) / (after_it + DOUBT);
            let typicality = dot(&set.center, words);
            Guess {
                typicality,
                token: set.token,
                score: NEAREST * best_two(cosines.iter().copied()) + TYPICALITY * typicality + prior.ln(),
                likeness: cosines.into_iter().fold(0.0, f32::max),
                share: followed(set) / after_it.max(1.0),
            }
        };
        let mut guesses: Vec<Guess> = sets().map(guess).collect();
        guesses.sort_by(|a, b| b.score.total_cmp(&a.score));
        guesses
    }
}
