//! Weighs the clues for one utterance set. Scores are log odds, so they add.

use super::examples::Set;
use crate::language::{Answer, Reading};
use crate::scenario::{Change, Rule, Slot};

const EMBEDDING: f32 = 12.0;
const KEYWORDS: f32 = 6.0;
const CONTEXT: f32 = 0.7;

pub struct Clues<'a> {
    pub set: &'a Set,
    pub rule: &'a Rule,
    pub reading: &'a Reading,
    pub keywords: f32,
    pub embedding: Option<f32>,
    /// The planner's likelihood for the set.
    pub prior: Option<f32>,
}

/// The log chance of a feature that a share of a set's lines have.
fn agreement(is_present: bool, share: f32) -> f32 {
    let share = 0.05 + 0.9 * share;
    if is_present { share.ln() } else { (1.0 - share).ln() }
}

impl Clues<'_> {
    pub fn score(&self) -> f32 {
        let context = self.prior.map_or(0.0, |prior| CONTEXT * prior.ln());
        EMBEDDING * self.embedding.unwrap_or(self.keywords)
            + KEYWORDS * self.keywords
            + context
            + self.form()
            + self.answer()
            + self.details()
    }

    /// How much the words resemble this set at all, from 0 to 1.
    pub fn familiarity(&self) -> f32 {
        let likeness = self.embedding.map_or(self.keywords * 1.6, |cosine| cosine.max(self.keywords));
        let by_likeness = ((likeness - 0.25) / 0.4).clamp(0.0, 1.0);
        if self.rule.has(Change::Edit) {
            by_likeness.max(self.reading.wants_edit * self.reading.coverage.sqrt())
        } else if self.answer() > 0.0 || self.details() > 0.0 {
            by_likeness.max(self.reading.coverage)
        } else {
            by_likeness
        }
    }

    fn wants_edit(&self) -> f32 {
        if self.reading.edits.is_empty() { 0.0 } else { self.reading.wants_edit }
    }

    /// Whether the words ask for a change, name things and ask a question as this set's lines do.
    fn form(&self) -> f32 {
        let (reading, wants_edit) = (self.reading, self.wants_edit().clamp(0.01, 0.99));
        if self.rule.has(Change::Edit) {
            return 2.0 + 1.5 * (wants_edit / (1.0 - wants_edit)).ln();
        }
        let topic = &reading.topic;
        let names_things = !(topic.items.is_empty() && topic.options.is_empty() && topic.groups.is_empty());
        let unknown = if !reading.unknown.is_empty() && self.set.slots.contains(&Slot::Unknown) { 2.0 } else { 0.0 };
        agreement(names_things, self.set.names_things) + 0.7 * agreement(reading.is_question, self.set.asks) + unknown
    }

    fn answer(&self) -> f32 {
        let (agrees, refuses) = (self.rule.has(Change::Agree), self.rule.has(Change::Refuse));
        match self.reading.answer {
            Some(Answer::Yes) if refuses => -5.0,
            Some(Answer::No) if agrees => -5.0,
            Some(_) if agrees || refuses => {
                4.0 * (1.0 - self.wants_edit()) * if self.reading.is_question { 0.3 } else { 1.0 }
            }
            _ => 0.0,
        }
    }

    fn details(&self) -> f32 {
        let (details, has) = (&self.reading.details, |slot| self.set.slots.contains(&slot));
        let is_about = |slot: Slot| has(slot.clone()) && self.rule.text.0.iter().any(|text| text.has(&slot));
        let matches = (details.name.is_some() && is_about(Slot::Name))
            || (!details.allergies.is_empty() && is_about(Slot::Allergy))
            || (details.note.is_some() && is_about(Slot::Note));
        match details.takeaway {
            Some(away) if self.rule.has(Change::Takeaway) || self.rule.has(Change::EatIn) => {
                if away == self.rule.has(Change::Takeaway) { 3.0 } else { -6.0 }
            }
            _ if matches => 4.0,
            _ => 0.0,
        }
    }
}

/// The share of belief that goes to context alone, by how firm a grip the words give.
pub fn share_for_context(grip: f32) -> f32 {
    (1.0 - grip).powi(3).clamp(0.002, 0.95)
}

/// The chance that the first option is right.
pub fn confidence(chance: f32, familiarity: f32, trust: f32) -> f32 {
    chance * familiarity.sqrt() * trust.sqrt()
}

pub fn is_miss(familiarity: f32) -> bool {
    familiarity < 0.15
}
