//! Plan recognition (thesis 5.3.3): which event a step belongs to, and how much it was to be expected.

use super::history::{Attach, Event, Observed};
use super::{Repertoire, Scene, Subject};
use crate::memory::Sequence;
use crate::scenario::{Agent, Label, Token};

/// What is left of a likelihood for each step by which a match is looser, or an event lies further back.
const DISCOUNT: f32 = 0.4;
/// The chance that someone starts something new while an event is unfinished.
const INTERRUPTION: f32 = 0.2;
/// The likelihood of a step that no performance has here, and of one that fits nowhere.
const UNUSUAL: f32 = 2e-3;
const UNFIT: f32 = 2e-4;

/// Each step's event, and each event's kind as it stands when all the steps have been seen.
pub fn recognize_events(repertoire: &Repertoire, steps: &[Token]) -> (Vec<Option<usize>>, Vec<Label>) {
    let mut scene = Scene::default();
    let mut place = |&token: &Token| {
        let (attach, step) =
            (scene.recognize(repertoire, token), Observed { token, subject: Subject::default(), source: None });
        scene.history.record(repertoire, step, attach, 0, None)
    };
    let events = steps.iter().map(&mut place).collect();
    (events, scene.history.events.iter().map(Event::label).collect())
}

impl Scene {
    /// The best explanation of a step. In order of preference it extends the latest event, extends an unfinished
    /// one, begins one, or enters one at a point where it was seen.
    pub(super) fn recognize(&self, repertoire: &Repertoire, token: Token) -> Attach {
        let extended = self.open_events(repertoire).find(|(_, event)| follows(repertoire, event, token) > 0.0);
        if let Some((index, _)) = extended {
            return Attach::Extend(index);
        }
        let dictionary = &repertoire.memory.dictionary;
        if repertoire.scenario.rule(token).is_answer() {
            return self.unanswered(repertoire, token).unwrap_or(Attach::SetAside);
        }
        let labels: Vec<Label> = dictionary.opened_by(token).collect();
        if labels.is_empty() {
            return dictionary.holding(token).next().map_or(Attach::SetAside, Attach::Join);
        }
        Attach::Begin(labels)
    }

    /// How likely a step is now, by the performances.
    pub fn likelihood(&self, repertoire: &Repertoire, token: Token) -> f32 {
        if repertoire.scenario.planning.agent == Agent::Ngram {
            return repertoire.memory.ngrams.chance(self.history.tokens(), token);
        }
        let (mut likelihood, mut attention, mut is_free) = (0.0, 1.0, true);
        for (_, event) in self.open_events(repertoire) {
            likelihood += attention * follows(repertoire, event, token);
            if !event.is_complete(repertoire) {
                attention *= DISCOUNT;
                is_free = false;
            }
        }
        let story = &repertoire.memory.story;
        let here = story.after_event(self.history.latest_in_story(repertoire)).map_or(0.0, |it| it.share(token));
        // An aside may come anywhere, but another part of the story seldom comes where it never did.
        let is_aside = repertoire.memory.dictionary.opened_by(token).all(|it| repertoire.scenario.phase(it).is_none());
        let opening = 0.85 * here + story.openings().share(token) * if is_aside { 0.15 } else { 0.03 };
        likelihood += opening * if is_free { 1.0 } else { INTERRUPTION };
        likelihood + if self.recognize(repertoire, token) == Attach::SetAside { UNFIT } else { UNUSUAL }
    }

    /// The latest event and the unfinished ones, except the one whose action the robot is doing.
    pub(super) fn open_events<'a>(&'a self, repertoire: &'a Repertoire) -> impl Iterator<Item = (usize, &'a Event)> {
        let events = self.history.by_recency().into_iter().enumerate();
        let open = events.filter(|(age, (_, event))| *age == 0 || !event.is_complete(repertoire));
        open.map(|(_, event)| event).filter(|(index, _)| Some(*index) != self.busy_event())
    }

    /// A question a step or two back in a recent event, which a yes or no can still answer.
    fn unanswered(&self, repertoire: &Repertoire, token: Token) -> Option<Attach> {
        let recent = self.history.by_recency().into_iter().take(3).filter(|(it, _)| Some(*it) != self.busy_event());
        let mut earlier = recent.flat_map(|(index, event)| {
            let unanswered = |it: &&Token| !repertoire.scenario.rule(**it).is_answer();
            let length = event.sequence.tokens.len();
            let since_answer = event.sequence.tokens.iter().rev().take_while(unanswered).count();
            (0..since_answer.min(3)).map(move |dropped| (index, event, length - dropped))
        });
        earlier.find_map(|(index, event, keep)| {
            let sequence = Sequence { tokens: event.sequence.tokens[..keep].to_vec(), ..event.sequence };
            let mut tallies = repertoire.memory.dictionary.after(event.label(), &sequence);
            tallies.any(|tally| tally.share(token) > 0.0).then_some(Attach::Resume { event: index, keep })
        })
    }
}

/// The chance that a step comes next in an event: a blend of the closest match and the looser ones.
fn follows(repertoire: &Repertoire, event: &Event, token: Token) -> f32 {
    let as_label = |&label: &Label| {
        let (mut sum, mut weights, mut weight) = (0.0, 0.0, 1.0);
        for tally in repertoire.memory.dictionary.after(label, &event.sequence) {
            // A match that was seen once or twice says little.
            let trust = weight * tally.total as f32 / (tally.total as f32 + 4.0);
            sum += trust * tally.share(token);
            weights += trust;
            weight *= DISCOUNT;
        }
        if weights > 0.0 { sum / weights } else { 0.0 }
    };
    event.labels.iter().map(as_label).fold(0.0, f32::max)
}
