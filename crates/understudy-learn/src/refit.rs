//! Refits the ranker's weights to guests' lines that were held out of memory.

use std::convert::Infallible;

use understudy_odds::{Candidate, Feature, Odds, chances};
use understudy_visit::options::Ranker;
use understudy_visit::options::weights::{Features, Weights};
use understudy_visit::{Embed, Repertoire};

use crate::study::{FOLDS, Study, hold_out};

/// Holds each weight to its present value. At 10, a change by a third costs about as much as one line at even odds.
const STIFFNESS: f32 = 10.0;

/// One guest's line, as a ranker that never saw its performance found it.
pub struct Case {
    fold: usize,
    /// Each utterance set that was in the running, and whether it is the line's own. It may be that none is.
    rivals: Vec<(Features, bool)>,
}

/// A case for every line that a guest speaks in the scenario's performances.
pub fn cases(whole: &Repertoire, embed: Embed) -> Vec<Case> {
    let mut cases = Vec::new();
    for fold in 0..FOLDS {
        let (repertoire, held_out) = hold_out(whole, fold);
        let Ok(ranker) = Ranker::new(&repertoire, |texts| Ok::<_, Infallible>(embed(texts)));
        let mut study = Study { repertoire: &repertoire, ranker: &ranker, embed: &mut *embed };
        for performance in &held_out {
            for trial in study.trials(performance) {
                let rivals = study.rivals(&trial).into_iter().map(|(act, features)| (features, act == trial.act));
                cases.push(Case { fold, rivals: rivals.collect() });
            }
        }
    }
    cases
}

/// The present weights, corrected as far as the cases demand, and rounded to two decimals.
pub fn fit<'a>(cases: impl IntoIterator<Item = &'a Case>, present: &Weights) -> Weights {
    // The clues have different units, so a large weight is corrected in proportion to its size.
    let unit = |weight: f32| weight.abs().max(1.0);
    let candidate = |&(features, is_right): &(Features, bool)| {
        let strengths = present.map(|(clue, weight)| (Feature::of(clue), features.strength(clue) * unit(weight)));
        (Candidate { prior: features.score(present), features: strengths.to_vec() }, is_right)
    };
    let odds = Odds::learn(cases.into_iter().map(|case| case.rivals.iter().map(candidate).collect()), STIFFNESS);
    present.map(|(clue, weight)| {
        let corrected = weight + odds.weight(Feature::of(clue)) * unit(weight);
        (clue, (corrected * 100.0).round() / 100.0)
    })
}

/// How well some weights tell the utterance set of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    /// The percentage of all lines whose own set scores highest.
    pub first: f32,
    /// The mean negative logarithm of the chance that the line's own set gets, where it is in the running.
    pub log_loss: f32,
}

impl Accuracy {
    pub fn of(cases: &[Case], weights: &Weights) -> Self {
        Self::by_fold(cases, &[*weights; FOLDS])
    }

    /// Each fold is scored with weights that were fitted to the other folds alone.
    pub fn after_refit(cases: &[Case], present: &Weights) -> Self {
        Self::by_fold(cases, &std::array::from_fn(|fold| fit(cases.iter().filter(|it| it.fold != fold), present)))
    }

    fn by_fold(cases: &[Case], weights: &[Weights; FOLDS]) -> Self {
        let (mut firsts, mut losses) = (0_usize, Vec::new());
        for Case { fold, rivals } in cases {
            let Some(right) = rivals.iter().position(|&(_, is_right)| is_right) else { continue };
            let chances = chances(rivals.iter().map(|(features, _)| features.score(&weights[*fold])));
            firsts += usize::from(chances.iter().all(|&chance| chance <= chances[right]));
            losses.push(-chances[right].max(f32::MIN_POSITIVE).ln());
        }
        Self {
            first: 100.0 * firsts as f32 / cases.len().max(1) as f32,
            log_loss: losses.iter().sum::<f32>() / losses.len().max(1) as f32,
        }
    }
}

/// The weights as the ranker's source has them.
pub fn as_source(weights: &Weights) -> String {
    let rows = weights.map(|(clue, weight)| format!("    (Clue::{clue:?}, {weight:?}),\n"));
    format!("pub const WEIGHTS: Weights = [\n{}];", rows.concat())
}

#[cfg(test)]
mod tests {
    use understudy_visit::Corpus;
    use understudy_visit::options::weights::{Clue, WEIGHTS};

    use super::*;

    #[test]
    fn the_weights_stand_without_cases_and_print_as_they_are_stored() {
        let source = include_str!("../../understudy-visit/src/options/weights.rs");
        assert!(source.contains(&as_source(&fit([], &WEIGHTS))));
    }

    #[test]
    fn cases_mend_a_spoiled_weight() {
        let counter = Repertoire::new(
            Corpus::bundled("counter").unwrap().parse().unwrap(),
            "here",
            understudy_wire::Currency::USD,
        );
        let cases = cases(&counter, &mut |_| Vec::new());
        let spoiled = WEIGHTS.map(|(clue, weight)| (clue, if clue == Clue::Context { -2.0 } else { weight }));
        assert!(fit(&cases, &spoiled)[Clue::Context as usize].1 > 0.0);
        let (before, after) = (Accuracy::of(&cases, &spoiled), Accuracy::after_refit(&cases, &spoiled));
        assert!(after.first > before.first + 5.0 && after.log_loss < before.log_loss, "{before:?} {after:?}");
    }
}
