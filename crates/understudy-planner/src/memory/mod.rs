//! Collective memory: the performances compiled into tables that the planner can look up in constant time.

mod causes;
mod dictionary;
mod ngrams;
mod story;
mod tally;

use std::collections::{BTreeSet, HashMap};

pub use causes::Causes;
pub use dictionary::{Dictionary, Sequence};
pub use ngrams::Ngrams;
pub use story::Story;
pub use tally::{Follower, Tally};
use understudy_script::{Act, PlayedBy, Scenario, Step};

/// One step of one performance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recording {
    pub performance: usize,
    pub step: usize,
}

impl Recording {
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
    recordings: Vec<Vec<Recording>>,
    told: BTreeSet<String>,
    /// For each of the kiosk's sets and each word, the one performance that has it there; `None` if several do.
    sole_users: HashMap<(Act, String), Option<usize>>,
    /// Each of the guest's steps, with each of the kiosk's that came before the guest's next.
    replies: BTreeSet<(Act, Act)>,
}

/// A line's own words, without its slots.
fn words(step: &Step) -> Vec<String> {
    let text = step.text.own_words().to_lowercase();
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

impl Memory {
    pub fn compile(scenario: &Scenario) -> Self {
        let mut recordings = vec![Vec::new(); scenario.kinds.len()];
        let (mut told, mut replies) = (BTreeSet::new(), BTreeSet::new());
        let mut sole_users = HashMap::new();
        for (performance, recorded) in scenario.performances.iter().enumerate() {
            let mut prompt = None;
            for (step, it) in recorded.steps.iter().enumerate() {
                recordings[it.act.0].push(Recording { performance, step });
                if scenario.is_by(it.act, PlayedBy::Kiosk) {
                    told.extend(it.text.gaps().map(|(slot, _)| slot.to_owned()));
                    for word in words(it) {
                        sole_users
                            .entry((it.act, word))
                            .or_insert(Some(performance))
                            .take_if(|user| *user != performance);
                    }
                    replies.extend(prompt.map(|prompt| (prompt, it.act)));
                } else {
                    prompt = Some(it.act);
                }
            }
        }
        Self {
            dictionary: Dictionary::compile(scenario),
            story: Story::compile(scenario),
            causes: Causes::compile(scenario),
            ngrams: Ngrams::compile(scenario),
            recordings,
            told,
            sole_users,
            replies,
        }
    }

    /// How many words of one of the kiosk's lines are in no other performance's lines of that set.
    pub fn one_off_words(&self, step: &Step) -> usize {
        words(step)
            .into_iter()
            .filter(|word| matches!(self.sole_users.get(&(step.act, word.clone())), Some(Some(_))))
            .count()
    }

    /// Whether any of the kiosk's lines has a slot.
    pub fn tells(&self, slot: impl AsRef<str>) -> bool {
        self.told.contains(slot.as_ref())
    }

    /// The kiosk's steps that have ever come in reply to another role's.
    pub fn replies_to(&self, prompt: Act) -> impl Iterator<Item = Act> {
        self.replies.range((prompt, Act(0))..(Act(prompt.0 + 1), Act(0))).map(|&(_, reply)| reply)
    }

    /// Wherever an utterance set or an action was performed. Empty for what is declared but was never shown.
    pub fn recordings(&self, act: Act) -> &[Recording] {
        &self.recordings[act.0]
    }

    /// About so many of those, evenly spread. The owner's are counted apart, so that the bundled ones crowd none out.
    pub fn sample(&self, scenario: &Scenario, act: Act, most: usize) -> impl Iterator<Item = Recording> + use<> {
        let (own, bundled): (Vec<Recording>, Vec<Recording>) =
            self.recordings(act).iter().partition(|it| scenario.performances[it.performance].is_owners());
        let spread = move |all: Vec<Recording>| {
            let step = all.len().div_ceil(most).max(1);
            all.into_iter().step_by(step)
        };
        [bundled, own].into_iter().flat_map(spread)
    }
}
