//! How well the director and the suggested tags agree with performances that they were not learned from.

use std::collections::{BTreeMap, BTreeSet};

use understudy_planner::director::{Director, Lesson, NaiveBayes, Table, likeliest};
use understudy_planner::recognize_events;
use understudy_script::{Act, Mode, Scenario};
use understudy_visit::Repertoire;

use super::study::{FOLDS, hold_out};
use super::suggest::{Meanings, Tagger};

/// Each case's truth and its prediction.
#[derive(Default)]
pub struct Outcomes(pub Vec<(usize, usize)>);

impl Outcomes {
    fn share(&self, wanted: impl Fn(usize, usize) -> bool, among: impl Fn(usize, usize) -> bool) -> f32 {
        let cases = || self.0.iter().filter(|&&(truth, guess)| among(truth, guess));
        cases().filter(|&&(truth, guess)| wanted(truth, guess)).count() as f32 / cases().count().max(1) as f32
    }

    pub fn accuracy(&self) -> f32 {
        self.share(|truth, guess| truth == guess, |_, _| true)
    }

    pub fn recall_and_precision(&self, class: usize) -> [f32; 2] {
        let is_right = |truth, guess| truth == guess;
        [self.share(is_right, |truth, _| truth == class), self.share(is_right, |_, guess| guess == class)]
    }

    fn classes(&self) -> BTreeSet<usize> {
        self.0.iter().map(|&(truth, _)| truth).collect()
    }

    /// The means over the classes that occur, each counting alike.
    pub fn macro_averages(&self) -> [f32; 2] {
        let each: Vec<_> = self.classes().into_iter().map(|class| self.recall_and_precision(class)).collect();
        [0, 1].map(|measure| each.iter().map(|it| it[measure]).sum::<f32>() / each.len().max(1) as f32)
    }

    /// Cohen's.
    pub fn kappa(&self) -> f32 {
        let all = |_, _| true;
        let both = |class| self.share(|truth, _| truth == class, all) * self.share(|_, guess| guess == class, all);
        let by_chance: f32 = self.classes().into_iter().map(both).sum();
        (self.accuracy() - by_chance) / (1.0 - by_chance).max(f32::EPSILON)
    }
}

#[derive(Default)]
pub struct DirectorTrial {
    /// How many groups the performances were held out in, and whether each was one `source`.
    pub groups: (usize, bool),
    pub when: Outcomes,
    pub naive_bayes: Outcomes,
    pub how: Outcomes,
    pub bigram: Outcomes,
}

/// Performances with one `source` are held out together, if there are enough sources.
pub fn try_director(scenario: &Scenario) -> DirectorTrial {
    let sources: BTreeSet<&str> = scenario.performances.iter().map(|it| it.source.as_str()).collect();
    let by_source = sources.len() >= FOLDS;
    let mut folds: [Vec<Lesson>; FOLDS] = Default::default();
    for (index, performance) in scenario.performances.iter().enumerate() {
        let group = sources.iter().position(|it| *it == performance.source).filter(|_| by_source).unwrap_or(index);
        folds[group % FOLDS].push(Lesson::of(scenario, performance));
    }
    let count = if by_source { sources.len() } else { scenario.performances.len() };
    let mut trial = DirectorTrial { groups: (count, by_source), ..DirectorTrial::default() };
    let observed = |parents: &[usize]| parents[..parents.len() - 1].to_vec();
    for (fold, held_out) in folds.iter().enumerate() {
        let taught = || folds.iter().enumerate().filter(|(it, _)| *it != fold).flat_map(|(_, lessons)| lessons);
        let director = Director::learn(scenario, taught());
        let (mut naive_bayes, mut bigram) = (NaiveBayes::default(), Table::new(scenario.kinds.len()));
        taught().flat_map(|it| &it.when).for_each(|(parents, did)| naive_bayes.count(&observed(parents), *did));
        taught().flat_map(|it| &it.how).for_each(|(_, before, act)| bigram.count(&[*before], act.0));
        for (parents, did) in held_out.iter().flat_map(|it| &it.when) {
            trial.when.0.push(((*did).into(), likeliest(&director.when.chances(parents))));
            trial.naive_bayes.0.push(((*did).into(), naive_bayes.decide(&observed(parents)).into()));
        }
        for (parents, before, act) in held_out.iter().flat_map(|it| &it.how) {
            trial.how.0.push((act.0, likeliest(&director.how.chances(parents))));
            trial.bigram.0.push((act.0, likeliest(&bigram.chances(&[*before]))));
        }
    }
    trial
}

#[derive(Default)]
pub struct TagTrial {
    /// Each step's event, from the stored utterance sets and from the suggested ones.
    pub events: Outcomes,
    pub events_from_words: Outcomes,
    /// Each line's utterance set: with the turn before, without it, and as the role's commonest.
    pub acts: Outcomes,
    pub acts_alone: Outcomes,
    pub majority: Outcomes,
}

pub fn try_tags(whole: &Repertoire, meanings: &mut Meanings) -> TagTrial {
    let (scenario, mut trial) = (&whole.scenario, TagTrial::default());
    for fold in 0..FOLDS {
        let (repertoire, held_out) = hold_out(whole, fold);
        let tagger = Tagger::learn(&repertoire, meanings);
        let mut commonest: BTreeMap<&str, Act> = BTreeMap::new();
        let mut sets: Vec<Act> = scenario.all_acts().filter(|&it| scenario.kind(it).mode == Mode::Speech).collect();
        sets.sort_by_key(|&act| repertoire.memory.recordings(act).len());
        commonest.extend(sets.into_iter().map(|act| (scenario.kind(act).role.as_str(), act)));
        for performance in &held_out {
            let mut suggested: Vec<Act> = Vec::new();
            for step in &performance.steps {
                let (kind, mut act) = (scenario.kind(step.act), step.act);
                if kind.mode == Mode::Speech {
                    let vector = meanings.of_line(&step.text);
                    let guess = |before| tagger.rank(&kind.role, &vector, before).first().map(|it| it.act);
                    let alone = guess(None).unwrap_or(commonest[kind.role.as_str()]);
                    act = guess(Some(suggested.last().copied())).unwrap_or(alone);
                    trial.acts.0.push((step.act.0, act.0));
                    trial.acts_alone.0.push((step.act.0, alone.0));
                    trial.majority.0.push((step.act.0, commonest[kind.role.as_str()].0));
                }
                suggested.push(act);
            }
            let stored = performance.steps.iter().map(|step| step.act).collect();
            for (acts, outcomes) in [(stored, &mut trial.events), (suggested, &mut trial.events_from_words)] {
                let (events, labels) = recognize_events(&repertoire, &acts);
                let number = |label: Option<understudy_script::Label>| label.map_or(0, |label| label.0 + 1);
                outcomes.0.extend(performance.steps.iter().zip(events).map(|(step, event)| {
                    (number(step.event.map(|it| performance.events[it])), number(event.map(|it| labels[it])))
                }));
            }
        }
    }
    trial
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_measures_match_a_table_worked_by_formula() {
        let table = [((1, 1), 20), ((1, 0), 5), ((0, 1), 10), ((0, 0), 15)];
        let outcomes = Outcomes(table.into_iter().flat_map(|(case, count)| [case].repeat(count)).collect());
        let [recall, precision] = outcomes.recall_and_precision(1);
        let measured = [outcomes.accuracy(), outcomes.kappa(), recall, precision, outcomes.macro_averages()[0]];
        assert_eq!(measured.map(|it| (1000.0 * it).round()), [700.0, 400.0, 800.0, 667.0, 700.0]);
    }
}
