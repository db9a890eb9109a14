//! Tells a line's dialogue act, which is its utterance set, from its words and the step before it.

use std::collections::HashMap;

use understudy_planner::memory::Recording;
use understudy_script::{Act, Mode};
use understudy_visit::Repertoire;
use understudy_visit::options::{best_two, dot};

use super::meanings::{Meanings, Vector, center, without_particulars};

const MOST_EXAMPLES: usize = 64;
// What a whole point of each cosine adds to the log odds.
const NEAREST: f32 = 10.0;
const TYPICALITY: f32 = 10.0;
/// How many lines' worth of belief goes to sets that never followed a step.
const DOUBT: f32 = 3.0;
/// A line that is this like one that the owner has tagged goes where that went, whatever the bundled lines say.
const LIKE_A_CORRECTION: f32 = 0.75;
const CORRECTION: f32 = 40.0;

struct Set {
    act: Act,
    role: String,
    examples: Vec<Vector>,
    /// Those that the owner has tagged or accepted.
    corrections: Vec<Vector>,
    center: Vec<f32>,
    lines: f32,
    questions: f32,
}

#[derive(Clone, Copy)]
pub struct Guess {
    pub act: Act,
    pub score: f32,
    /// The cosines with the set's nearest line, and with its center.
    pub likeness: f32,
    pub typicality: f32,
    /// The share of this role's lines after that step that were in this set.
    pub share: f32,
    /// The share of its lines that end in a question.
    pub questions: f32,
    /// The owner has put a line like this one into it.
    pub is_corrected: bool,
}

pub struct Tagger {
    sets: Vec<Set>,
    /// By the step before, which is `None` at the start.
    followers: HashMap<(Option<Act>, Act), f32>,
}

impl Tagger {
    /// Lines with no set teach it nothing.
    pub fn learn(repertoire: &Repertoire, meanings: &mut Meanings) -> Self {
        let (scenario, mut sets, mut followers) = (&repertoire.scenario, Vec::new(), HashMap::new());
        let sample =
            |act| repertoire.memory.sample(scenario, act, MOST_EXAMPLES).filter(|it| it.step(scenario).is_named);
        let line = |place: Recording| without_particulars(&place.step(scenario).text);
        let spoken = || scenario.all_acts().filter(|&act| scenario.kind(act).mode == Mode::Speech);
        // One large batch is read from the embedder's cache.
        meanings.of_each(&spoken().flat_map(sample).map(line).collect::<Vec<_>>());
        let has_bundled = scenario.performances.iter().any(|it| !it.is_owners());
        for act in spoken() {
            let places: Vec<_> =
                repertoire.memory.recordings(act).iter().filter(|it| it.step(scenario).is_named).collect();
            for place in &places {
                let before = place.step.checked_sub(1).map(|it| scenario.performances[place.performance].steps[it].act);
                *followers.entry((before, act)).or_default() += 1.0;
            }
            let is_correction = |it: &Recording| {
                has_bundled && scenario.performances[it.performance].is_owners() && !it.step(scenario).is_suggested
            };
            let lines: Vec<String> = sample(act).map(line).collect();
            let corrections = sample(act).filter(is_correction).map(|it| meanings.of(&line(it))).collect();
            let (examples, role) = (meanings.of_each(&lines), scenario.kind(act).role.clone());
            let questions = lines.iter().filter(|line| line.ends_with('?')).count() as f32 / lines.len() as f32;
            if !examples.is_empty() {
                let (center, lines) = (center(&examples), places.len() as f32);
                sets.push(Set { act, role, center, examples, corrections, lines, questions });
            }
        }
        Self { sets, followers }
    }

    /// A role's sets, the likeliest first. `before` is `None` when the step before is not known.
    pub fn rank(&self, role: &str, words: &[f32], before: Option<Option<Act>>) -> Vec<Guess> {
        let sets = || self.sets.iter().filter(|set| set.role == role);
        let followed = |set: &Set| before.and_then(|it| self.followers.get(&(it, set.act))).copied().unwrap_or(0.0);
        let (after_it, all): (f32, f32) = (sets().map(followed).sum(), sets().map(|set| set.lines.sqrt()).sum());
        let guess = |set: &Set| {
            let cosines: Vec<f32> = set.examples.iter().map(|example| dot(example, words)).collect();
            let prior = (followed(set) + DOUBT * set.lines.sqrt() / all) / (after_it + DOUBT);
            let typicality = dot(&set.center, words);
            let lead = set.corrections.iter().map(|it| dot(it, words) - LIKE_A_CORRECTION).fold(0.0, f32::max);
            Guess {
                typicality,
                questions: set.questions,
                is_corrected: lead > 0.0,
                act: set.act,
                score: NEAREST * best_two(cosines.iter().copied())
                    + TYPICALITY * typicality
                    + prior.ln()
                    + if lead > 0.0 { CORRECTION * (1.0 + lead) } else { 0.0 },
                likeness: cosines.into_iter().fold(0.0, f32::max),
                share: followed(set) / after_it.max(1.0),
            }
        };
        let mut guesses: Vec<Guess> = sets().map(guess).collect();
        guesses.sort_by(|a, b| b.score.total_cmp(&a.score));
        guesses
    }
}
