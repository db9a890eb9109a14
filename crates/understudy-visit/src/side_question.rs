//! A question and an order in one breath: "How much is the tart? And two teas, please."

use understudy_orders::OrderEffect;
use understudy_script::Mode;

use super::offer::Offered;
use super::{Embed, Floor};
use crate::Move;
use crate::options::{Meaning, Transcript, UseContext};

/// A question that is less certain than this is passed over, and the guest may ask it again.
const LEAST_CONFIDENCE: f32 = 0.4;
/// A greeting may come before the answer.
const MOST_STEPS: usize = 2;

#[derive(Clone, Debug)]
pub enum Question {
    Step(Box<Meaning>),
    /// One that the owner has an answer to.
    Taught(usize),
}

impl Floor {
    /// What the question among a turn's words means.
    pub(super) fn side_question(&self, heard: &Transcript, spoken: bool, embed: Embed) -> Option<Question> {
        let words = heard.reading.side_question.as_ref().filter(|_| !heard.reading.edits.is_empty())?;
        let mut question = Transcript::read(&self.repertoire, &self.visit.scene, words, 1.0, spoken);
        question.vector = embed(&[question.to_embed()]).concat();
        let ranking = self.ranker.rank(&self.repertoire, &self.visit.scene, &[question], UseContext::Yes);
        let is_asked =
            |it: &Meaning| it.step.content.edit.is_none() && !self.repertoire.scenario.rule(it.step.act).is_answer();
        ranking
            .meanings
            .into_iter()
            .next()
            .filter(|it| is_asked(it) && ranking.confidence > LEAST_CONFIDENCE)
            .map(|it| Question::Step(Box::new(it)))
    }

    /// Answers the question, and then takes the order.
    pub(super) fn take_both(&mut self, question: Question, change: Move) {
        let (_, turn) = self.begin_guests_step();
        match question {
            Question::Step(meaning) => self.tell_in_passing(meaning.step),
            Question::Taught(answer) => self.say(self.repertoire.answers[answer].answer.clone()),
        }
        let answer = std::mem::take(&mut self.visit.said);
        self.observe(change);
        self.visit.scene.misses = 0;
        self.visit.said.splice(..0, answer);
        self.end_guests_step(turn);
    }

    fn tell_in_passing(&mut self, question: Move) {
        let done = self.visit.scene.observe(&self.repertoire, question);
        self.carry_out(done);
        for _ in 0..MOST_STEPS {
            let kind = |plan: &crate::Plan| self.repertoire.scenario.kind(plan.act);
            let only_tells = |it: &crate::Plan| {
                kind(it).mode == Mode::Speech && !kind(it).rule.has(OrderEffect::ReadBack) && !it.text.ends_with('?')
            };
            let Some(plan) = self.next_own_step().filter(only_tells) else { break };
            self.perform(&plan);
        }
    }
}

/// A change to the order, with the question that came beside it.
pub(crate) fn with_question(choice: Offered, question: Option<&Question>) -> Offered {
    let goes_with = |change: &Meaning, question: &Question| {
        let content = &change.step.content;
        content.edit.is_some() || matches!(question, Question::Taught(_)) && content.details != Default::default()
    };
    match (choice, question) {
        (Offered::Step(change), Some(question)) if goes_with(&change, question) => {
            Offered::Both(Box::new((question.clone(), change)))
        }
        (choice, _) => choice,
    }
}
