//! An owner's answers. They stand outside the story: one is said as written, and the visit goes on where it was.

use understudy_meaning::Context;

use super::offer::Offered;
use super::{Effect, Embed, Floor};
use crate::options::{Match, Meaning, Ranking, Transcript, reads_as_order};

/// An answer that is less likely than this is never the first option, and one under the next is none at all.
const LIKELY: f32 = 0.5;
const WORTH_OFFERING: f32 = 0.15;
/// Words this like the owner's own are that question, whatever else they might be.
const SAME_WORDS: f32 = 0.92;
/// A step that is only talk keeps first place if its lines are this much more like the words. So does one with
/// consequences, if the words are no question and its lines are no more than this much less like them.
const MARGIN: f32 = 0.2;

/// An answer that a turn may have asked for.
#[derive(Clone, Copy)]
pub(crate) struct Asked {
    pub found: Match,
    pub is_first: bool,
}

impl Floor {
    /// Staff who play the kiosk's role give their own answers.
    pub(super) fn find_answer(&self, words: &str, embed: Embed) -> Option<Match> {
        let found = self.visit.staff.proposals.is_none().then(|| self.ranker.answer_to(words, embed));
        found.flatten().filter(|it| it.chance >= WORTH_OFFERING)
    }

    /// Sets an answer against the scenario's own best reading of the words.
    pub(super) fn weigh_answer(&self, found: Match, heard: &Transcript, ranking: &Ranking) -> Asked {
        let (reading, details) = (&heard.reading, &heard.reading.details);
        let rival = ranking.meanings.first().filter(|_| !ranking.is_miss);
        let is_stronger = rival.is_some_and(|rival| {
            let (content, lead) = (&rival.step.content, self.ranker.likeness(rival.step.act, heard) - found.likeness);
            let orders = content.edit.is_some() && reads_as_order(reading) && reading.left_over.is_empty();
            let is_request = !reading.is_question && !reading.asks_for_unknown;
            let has_consequences = self.repertoire.has_consequences(rival.step.act);
            let margin = if !has_consequences { MARGIN } else { -MARGIN * f32::from(is_request) };
            orders || is_request && !content.values.is_empty() || lead > margin
        });
        let tells_of_allergy = !details.allergies.is_empty() || details.not_allergic.is_some();
        let is_overruled = tells_of_allergy && !reading.is_question || reading.is_only_a_name;
        let is_plain = !is_stronger && !self.names_another_dish(found.answer, heard);
        let is_same = found.closeness >= SAME_WORDS && (reading.is_question || !reading.has_plain_order);
        Asked { found, is_first: found.chance >= LIKELY && !is_overruled && (is_plain || is_same) }
    }

    /// The share of its confidence that a step keeps beside an answer. Only talk loses any.
    pub(super) fn doubt_beside(&self, asked: Option<Asked>, first: Option<&Meaning>) -> f32 {
        let is_talk = first.is_some_and(|it| !self.repertoire.has_consequences(it.step.act));
        asked.filter(|_| is_talk).map_or(1.0, |it| 1.0 - it.found.chance)
    }

    /// "How much is a latte?" is not answered by what parking costs.
    fn names_another_dish(&self, answer: usize, heard: &Transcript) -> bool {
        let (repertoire, reading) = (&self.repertoire, &heard.reading);
        let own = &repertoire.answers[answer];
        let names = |words: &String, item| {
            repertoire.lexicon.read(&repertoire.menu, words, &Context::default()).topic.items.contains(item)
        };
        let is_about_dish = reading.left_over.is_empty() && reading.unknown.is_empty();
        is_about_dish
            && reading
                .topic
                .items
                .iter()
                .any(|item| !own.questions.iter().chain([&own.answer]).any(|it| names(it, item)))
    }

    /// The answer to a question that comes beside an order.
    pub(super) fn side_answer(
        &self,
        question: &Transcript,
        words: &str,
        ranking: &Ranking,
        embed: Embed,
    ) -> Option<usize> {
        let asked = self.weigh_answer(self.find_answer(words, embed)?, question, ranking);
        asked.is_first.then_some(asked.found.answer)
    }

    /// Says the answer, and asks again whatever the kiosk was waiting to hear.
    pub(super) fn give_answer(&mut self, answer: usize) {
        let (checking, is_splitting) = (self.visit.checking.clone(), self.visit.is_splitting);
        let is_awaited = checking.is_some() || is_splitting;
        let is_open = |line: &String| {
            line.ends_with('?')
                && (is_awaited || self.visit.staff.announced.as_ref() != Some(line))
                && self.repertoire.answers.iter().all(|it| it.answer != *line)
        };
        let open = self.visit.said.iter().rfind(|line| is_open(line) && self.visit.scene.misses == 0).cloned();
        let (_, turn) = self.begin_guests_step();
        (self.visit.checking, self.visit.is_splitting, self.visit.scene.misses) = (checking, is_splitting, 0);
        self.visit.staff.announced = None;
        self.visit.clocks.note_presence(self.now);
        for line in [self.repertoire.answers[answer].answer.clone()].into_iter().chain(open) {
            self.visit.outbox.push(Effect::Say(line.clone()));
            self.visit.said.push(line);
        }
        self.offer_from_context();
        self.end_guests_step(turn);
    }
}

impl Asked {
    /// Puts the answer among the other options.
    pub fn place(self, choices: &mut Vec<Offered>) {
        choices.insert(usize::from(!self.is_first).min(choices.len()), Offered::Answer(self.found.answer));
    }
}
