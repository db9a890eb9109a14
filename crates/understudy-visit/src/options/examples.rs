//! The guest's utterance sets, each with the performed lines that stand for it.

use understudy_english::{without_greeting, words};
use understudy_forms::Fields;
use understudy_meaning::{Context, Reading};
use understudy_orders::OrderSlot;
use understudy_script::{Act, Mode, PlayedBy, Template};

use super::traits::{self, Shares, Traits};
use crate::Repertoire;

/// More examples of one set add little, and a turn should cost the same however large the memory is.
const MOST_EXAMPLES: usize = 96;

pub struct Set {
    pub act: Act,
    /// The examples as a reading frames them, with "something" for the menu's words.
    pub frames: Vec<String>,
    vectors: Vec<Vec<f32>>,
    /// The direction of the examples' mean.
    center: Vec<f32>,
    /// From 0, when all the examples mean the same, toward 1 for a catch-all such as small talk.
    pub spread: f32,
    pub traits: Shares,
    /// The share of its lines that the reader takes for a change to the order.
    pub reads_as_edit: f32,
    /// The slots that any of its lines have.
    pub slots: Vec<OrderSlot>,
}

impl Set {
    /// How like its two nearest examples an embedded utterance is; `None` without embeddings.
    pub fn nearest(&self, vector: &[f32]) -> Option<f32> {
        let cosine = |example: &Vec<f32>| dot(example, vector);
        (!vector.is_empty() && !self.vectors.is_empty()).then(|| best_two(self.vectors.iter().map(cosine)))
    }

    /// How like the examples as a whole an embedded utterance is.
    pub fn typicality(&self, vector: &[f32]) -> Option<f32> {
        (!vector.is_empty() && !self.center.is_empty()).then(|| dot(&self.center, vector))
    }

    fn learn(&mut self, vectors: Vec<Vec<f32>>) {
        let mut sum = vec![0.0; vectors.first().map_or(0, Vec::len)];
        vectors.iter().for_each(|vector| sum.iter_mut().zip(vector).for_each(|(total, part)| *total += part));
        let (squared_length, count) = (dot(&sum, &sum).max(f32::EPSILON), vectors.len() as f32);
        // The squared length of the sum is the count plus the cosines of all pairs.
        self.spread = if count > 1.0 { 1.0 - (squared_length - count) / (count * (count - 1.0)) } else { 0.5 };
        self.center = sum.iter().map(|total| total / squared_length.sqrt()).collect();
        self.vectors = vectors;
    }
}

pub fn dot(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

/// The direction of some vectors' mean.
pub fn direction<'a>(vectors: impl IntoIterator<Item = &'a [f32]>) -> Vec<f32> {
    let mut sum: Vec<f32> = Vec::new();
    for vector in vectors {
        sum.resize(vector.len(), 0.0);
        sum.iter_mut().zip(vector).for_each(|(total, part)| *total += part);
    }
    let length = dot(&sum, &sum).sqrt().max(f32::EPSILON);
    sum.iter().map(|total| total / length).collect()
}

/// Mostly the highest score, steadied by the second highest.
pub fn best_two(scores: impl Iterator<Item = f32>) -> f32 {
    let (first, second) =
        scores.fold((0.0_f32, 0.0_f32), |(first, second), it| (first.max(it), second.max(first.min(it))));
    0.75 * first + 0.25 * second
}

/// A greeting before the point would make every first turn resemble "Hello".
pub fn normalize(text: &str) -> String {
    without_greeting(&words(text)).join(" ")
}

pub fn is_pronoun(example: &str) -> bool {
    matches!(example.to_lowercase().as_str(), "it" | "that" | "this" | "those" | "them")
}

fn filled(line: &Template, fields: &Fields, thing: &str) -> String {
    let stand_in = |slot: &str, example: &str| {
        let field = fields.of_slot(slot).filter(|&field| super::fillings::is_masked(fields[field].kind));
        let is_menus = field.is_some()
            || matches!(slot.parse(), Ok(OrderSlot::Items | OrderSlot::Topic | OrderSlot::Group))
                && !is_pronoun(example);
        Some(if is_menus || example.is_empty() { thing } else { example }.to_owned())
    };
    line.fill(stand_in).unwrap_or_default()
}

pub struct Examples {
    pub sets: Vec<Set>,
}

impl Examples {
    pub fn collect<E>(
        repertoire: &Repertoire,
        embed: impl FnOnce(&[String]) -> Result<Vec<Vec<f32>>, E>,
    ) -> Result<Self, E> {
        let scenario = &repertoire.scenario;
        let spoken = scenario
            .all_acts()
            .filter(|&act| scenario.is_by(act, PlayedBy::Guest) && scenario.kind(act).mode == Mode::Speech)
            .filter(|&act| repertoire.answers.iter().all(|answer| answer.set != Some(act)));
        let mut sets: Vec<Set> = spoken.filter_map(|act| Self::set(repertoire, act)).collect();
        let frames: Vec<String> = sets.iter().flat_map(|set| set.frames.clone()).collect();
        let mut vectors = embed(&frames)?.into_iter();
        for set in &mut sets {
            set.learn(vectors.by_ref().take(set.frames.len()).collect());
        }
        Ok(Self { sets })
    }

    fn set(repertoire: &Repertoire, act: Act) -> Option<Set> {
        let places = repertoire.memory.sample(&repertoire.scenario, act, MOST_EXAMPLES);
        let lines: Vec<&Template> = places.map(|it| &it.step(&repertoire.scenario).text).collect();
        let any_item =
            repertoire.menu.items.first().map_or_else(|| "something".to_owned(), |item| format!("the {}", item.name));
        let read = |line: &&Template| {
            repertoire.lexicon.read(
                &repertoire.menu,
                &filled(line, &repertoire.lessons.fields, &any_item),
                &Context::default(),
            )
        };
        let readings: Vec<Reading> = lines.iter().map(read).collect();
        let traits: Vec<Traits> = lines.iter().zip(&readings).map(|(line, it)| traits::of_line(line, it)).collect();
        // Whatever the screen offers must be understood when it is read out.
        let offered = &repertoire.scenario.rule(act).text.0;
        let mut frames: Vec<String> = lines
            .iter()
            .copied()
            .chain(offered)
            .map(|line| normalize(&filled(line, &repertoire.lessons.fields, "something")))
            .collect();
        frames.retain(|frame| !frame.is_empty() || !repertoire.has_forms());
        frames.sort();
        frames.dedup();
        let mut slots: Vec<OrderSlot> =
            lines.iter().flat_map(|line| line.gaps()).filter_map(|(slot, _)| slot.parse().ok()).collect();
        slots.sort();
        slots.dedup();
        (!lines.is_empty()).then(|| Set {
            act,
            frames,
            vectors: Vec::new(),
            center: Vec::new(),
            spread: 0.0,
            traits: Shares::among(&traits),
            reads_as_edit: readings.iter().map(|reading| reading.wants_edit).sum::<f32>() / lines.len() as f32,
            slots,
        })
    }
}
