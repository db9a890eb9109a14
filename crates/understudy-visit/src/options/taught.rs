//! Finds which of an owner's answers some words ask for, if any.
//!
//! The weights are those of a logistic model that was fitted to the six smaller sheets in `tests/answers`. `APART` was
//! set by hand, since no answer is better than a wrong one.

use understudy_english::spoken::bare_question;
use understudy_forms::OwnAnswer;

use super::examples::dot;
use super::house::{HouseTopics, Placing};
use crate::Embed;

// What each clue adds to an answer's log odds: the cosines with its whole row, with the answer alone, and with the
// question or its topic; and the chances that the two are under one topic, or under two.
const ROW: f32 = 2.9;
const ANSWER: f32 = 9.0;
const QUESTION: f32 = 7.5;
const SAME_TOPIC: f32 = 4.3;
const OTHER_TOPIC: f32 = -3.3;
/// The log odds of there being no answer, which grow with the logarithm of the number of answers.
const NO_ANSWER: f32 = 4.6;
/// Beyond this chance that the words are plainly about one thing and the row about another, likeness cannot outweigh it.
const PLAINLY_APART: f32 = 0.45;
const APART: f32 = -25.0;
/// An answer is less like a topic's questions than a question is.
const GAIN_OF_AN_ANSWER: f32 = 0.1;
/// The owner's very words need no other evidence.
const NEARLY_THE_WORDS: f32 = 0.85;
const VERY_WORDS: f32 = 100.0;
/// How much a row's topic goes by its answer too, and what that mixture loses in likeness.
const SHARE_OF_ROW: f32 = 0.4;
const LOSS_BY_MIXING: f32 = 0.03;
/// Two rows whose answers are this alike say the same, and are no rivals.
const SAME_ANSWER: f32 = 0.8;

struct Row {
    questions: Vec<Vec<f32>>,
    whole: Vec<f32>,
    answer: Vec<f32>,
    /// The chance of each house topic.
    topics: Vec<f32>,
    /// The same, or the chance that the answer speaks of it in passing.
    covered: Vec<f32>,
}

pub struct Taught {
    house: HouseTopics,
    rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug)]
pub struct Match {
    /// Its place among the repertoire's answers.
    pub answer: usize,
    pub chance: f32,
    /// The cosine with the owner's nearest wording, and with that or its topic's, whichever is nearer.
    pub closeness: f32,
    pub likeness: f32,
}

impl Taught {
    pub fn learn<E>(
        answers: &[OwnAnswer],
        mut embed: impl FnMut(&[String]) -> Result<Vec<Vec<f32>>, E>,
    ) -> Result<Self, E> {
        let house = HouseTopics::learn(&mut embed)?;
        let texts = |own: &OwnAnswer| {
            let (questions, answer) = (own.questions.iter().map(|it| bare_question(it)), bare_question(&own.answer));
            let whole = questions.clone().chain([answer.clone()]).collect::<Vec<_>>().join(" ");
            [whole, answer].into_iter().chain(questions).collect::<Vec<_>>()
        };
        let mut vectors = embed(&answers.iter().flat_map(texts).collect::<Vec<_>>())?.into_iter();
        let row = |own: &OwnAnswer| {
            let (whole, answer) = (vectors.next().unwrap_or_default(), vectors.next().unwrap_or_default());
            let questions: Vec<Vec<f32>> = vectors.by_ref().take(own.questions.len()).collect();
            let by_row = house.likeness(&whole);
            let mut topics = vec![0.0_f32; by_row.len()];
            for question in &questions {
                let mix = |(own, row): (f32, &f32)| own + SHARE_OF_ROW * (row - own) + LOSS_BY_MIXING;
                let mixed: Vec<f32> = house.likeness(question).into_iter().zip(&by_row).map(mix).collect();
                topics.iter_mut().zip(house.chances(&mixed)).for_each(|(most, chance)| *most = most.max(chance));
            }
            let by_answer: Vec<f32> = house.likeness(&answer).iter().map(|it| it + GAIN_OF_AN_ANSWER).collect();
            let covered = house.chances(&by_answer).iter().zip(&topics).map(|(a, b)| a.max(*b)).collect();
            Row { questions, whole, answer, topics, covered }
        };
        Ok(Self { rows: answers.iter().map(row).collect(), house })
    }

    pub fn find(&self, words: &str, embed: Embed) -> Option<Match> {
        let vector = embed(&[bare_question(words)]).concat();
        let placing = self.house.place(&vector);
        let scored: Vec<[f32; 3]> = self.rows.iter().map(|row| row.score(&vector, &placing)).collect();
        let (answer, &[best, closeness, likeness]) =
            scored.iter().enumerate().max_by(|a, b| a.1[0].total_cmp(&b.1[0]))?;
        let shares = |says_the_same: bool| {
            let is_alike = |row: &Row| {
                dot(&row.answer, &self.rows[answer].answer) >= SAME_ANSWER
                    && dot(&row.whole, &self.rows[answer].whole) >= SAME_ANSWER
            };
            let chosen = self.rows.iter().zip(&scored).filter(|(row, _)| is_alike(row) == says_the_same);
            chosen.map(|(_, [score, ..])| (score - best).exp()).sum::<f32>()
        };
        let none = self.rows.len() as f32 * (NO_ANSWER - best).exp();
        Some(Match { answer, chance: shares(true) / (shares(true) + shares(false) + none), closeness, likeness })
    }
}

impl Row {
    /// Its log odds, closeness and likeness for a guest's words.
    fn score(&self, words: &[f32], placing: &Placing) -> [f32; 3] {
        let closeness = self.questions.iter().map(|it| dot(it, words)).fold(0.0, f32::max);
        let mass = self.topics.iter().sum::<f32>().max(f32::EPSILON);
        let is_usual = mass.min(1.0);
        let question = is_usual * dot(&self.topics, &placing.likeness) / mass + (1.0 - is_usual) * closeness;
        let same: f32 = self.topics.iter().zip(&placing.chances).map(|(own, guests)| (own * guests).sqrt()).sum();
        let other = placing.is_usual * is_usual * (1.0 - same.min(1.0));
        let shared: f32 = self.covered.iter().zip(&placing.chances).map(|(own, guests)| own.min(*guests)).sum();
        let most = |chances: &[f32]| chances.iter().copied().fold(0.0, f32::max);
        let apart = most(&self.topics).min(most(&placing.chances)) * (1.0 - shared.min(1.0));
        let whole = dot(&self.whole, words);
        // A bare "Yes." is like no question.
        let answer = dot(&self.answer, words).max(whole / 2.0);
        let score = ROW * whole + ANSWER * answer + QUESTION * question + SAME_TOPIC * same + OTHER_TOPIC * other;
        let score = score + APART * (apart - PLAINLY_APART).max(0.0);
        [score + VERY_WORDS * (closeness - NEARLY_THE_WORDS).max(0.0), closeness, question.max(closeness)]
    }
}
