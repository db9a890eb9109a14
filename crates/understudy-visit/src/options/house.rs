//! The usual questions about a place. A guest's words and an owner's that fall under one topic mean the same, however
//! little they share, and those under two topics do not, however much.

use understudy_english::spoken::bare_question;
use understudy_english::{HouseTopic, house_topics};

use super::examples::{direction, dot};
use crate::Embed;

/// Words that are less like every topic than this are more likely about something else.
const USUAL_LIKENESS: f32 = 0.5;
const SHARPNESS: f32 = 20.0;
const PLAIN_CHANCE: f32 = 0.6;
/// What one of the commonest topics gains in likeness.
const COMMON: f32 = 0.05;
/// A topic that serves another has that one's likeness less the first of these, and its chance times the second.
const SERVED_LOSS: f32 = 0.07;
const SERVED_SHARE: f32 = 0.7;

struct Topic {
    wordings: Vec<Vec<f32>>,
    center: Vec<f32>,
    is_common: bool,
    serves: Vec<usize>,
}

pub struct HouseTopics(Vec<Topic>);

impl HouseTopics {
    pub fn learn<E>(embed: impl FnOnce(&[String]) -> Result<Vec<Vec<f32>>, E>) -> Result<Self, E> {
        let topics = house_topics();
        let wordings = topics.iter().flat_map(|topic| &topic.wordings).map(|it| bare_question(it));
        let mut vectors = embed(&wordings.collect::<Vec<_>>())?.into_iter();
        let topic = |HouseTopic { wordings, is_common, serves }| {
            let wordings: Vec<Vec<f32>> = vectors.by_ref().take(wordings.len()).collect();
            Topic { center: direction(wordings.iter().map(Vec::as_slice)), wordings, is_common, serves }
        };
        Ok(Self(topics.into_iter().map(topic).collect()))
    }

    /// How like each topic a text is: half by its nearest wording, and half by all of them.
    pub(super) fn likeness(&self, vector: &[f32]) -> Vec<f32> {
        let nearest = |topic: &Topic| topic.wordings.iter().map(|it| dot(it, vector)).fold(0.0, f32::max);
        self.0.iter().map(|topic| (nearest(topic) + dot(&topic.center, vector)) / 2.0).collect()
    }

    /// The chance of each topic. What they lack of 1 is the chance of none.
    pub(super) fn chances(&self, likeness: &[f32]) -> Vec<f32> {
        let scores = self.0.iter().zip(likeness).map(|(topic, it)| it + COMMON * f32::from(topic.is_common));
        let mut chances = understudy_odds::chances(scores.chain([USUAL_LIKENESS]).map(|it| it * SHARPNESS));
        chances.pop();
        chances
    }

    pub(super) fn place(&self, vector: &[f32]) -> Placing {
        let likeness = self.likeness(vector);
        let chances = self.chances(&likeness);
        let served = |own: &[f32], lessen: fn(f32) -> f32| {
            let best =
                |(topic, &it): (&Topic, &f32)| topic.serves.iter().map(|&other| lessen(own[other])).fold(it, f32::max);
            self.0.iter().zip(own).map(best).collect()
        };
        Placing {
            likeness: served(&likeness, |it| it - SERVED_LOSS),
            chances: served(&chances, |it| it * SERVED_SHARE),
            is_usual: chances.iter().sum(),
        }
    }

    /// The topic that the words are plainly about.
    pub fn plain_topic(&self, words: &str, embed: Embed) -> Option<usize> {
        let chances = self.chances(&self.likeness(&embed(&[bare_question(words)]).concat()));
        chances.iter().position(|&it| it >= PLAIN_CHANCE)
    }
}

/// How well an answer under each topic would suit a guest's words.
pub(super) struct Placing {
    pub likeness: Vec<f32>,
    pub chances: Vec<f32>,
    /// The chance that the words are under any topic.
    pub is_usual: f32,
}
