//! Generates large memories, to measure how the cost of a turn grows.

use std::collections::BTreeSet;

use understudy_script::{Act, Mode, Scenario, Step, Template};
use understudy_visit::{Parsed, Repertoire};

/// The share of events that go on for some steps more.
const VARIED: f32 = 0.25;

/// The repertoire with `count` performances: copies in which some events are prolonged at random and lines are
/// reworded, so that distinct patterns and distinct sentences both grow with the count.
pub fn grown(original: &Repertoire, count: usize) -> Repertoire {
    let source = &original.scenario;
    let mut spare: Vec<Vec<&Step>> = vec![Vec::new(); source.events.len()];
    for performance in &source.performances {
        for step in performance.steps.iter().filter(|step| source.kind(step.act).mode == Mode::Speech) {
            if let Some(event) = step.event {
                spare[performance.events[event].0].push(step);
            }
        }
    }
    let mut dice = fastrand::Rng::with_seed(0);
    let mut scenario = source.clone();
    scenario.performances = source.performances.iter().cycle().take(count).cloned().collect();
    for performance in scenario.performances.iter_mut().skip(source.performances.len()) {
        for (event, label) in performance.events.iter().enumerate() {
            for _ in 0..if dice.f32() < VARIED { dice.usize(2..=5) } else { 0 } {
                let extra = dice.choice(&spare[label.0]).map(|&step| step.clone());
                performance.steps.extend(extra.map(|it| Step {
                    event: Some(event),
                    because: Vec::new(),
                    about: None,
                    ..it
                }));
            }
        }
        for step in &mut performance.steps {
            let extra: String = (0..4).map(|_| dice.lowercase()).collect();
            step.text = Template::parse(&format!("{} {extra}", step.text)).unwrap_or_default();
        }
    }
    Repertoire::new(Parsed { scenario, ..original.parsed() }, &original.place, original.currency)
}

/// How many different sequences of steps the events have.
pub fn patterns(scenario: &Scenario) -> usize {
    let mut patterns = BTreeSet::new();
    for performance in &scenario.performances {
        for (event, label) in performance.events.iter().enumerate() {
            let steps = performance.steps.iter().filter(|step| step.event == Some(event));
            patterns.insert((*label, steps.map(|step| step.act).collect::<Vec<Act>>()));
        }
    }
    patterns.len()
}
