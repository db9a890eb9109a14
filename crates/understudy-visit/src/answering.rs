//! An owner's answers. They stand outside the story: one is said as written, and the visit goes on where it was.

use understudy_english::turns;
use understudy_meaning::{Context, Details, Reading};
use understudy_orders::OrderEffect;

use super::offer::Offered;
use super::{Effect, Embed, Floor};
use crate::options::{Match, Meaning, Ranking, Transcript, UseContext, reads_as_order};

/// An answer that is less likely than this is never the first option, and one under the next is none at all.
const LIKELY: f32 = 0.5;
const WORTH_OFFERING: f32 = 0.15;
/// Words this like the owner's own are that question, whatever else they might be.
const SAME_WORDS: f32 = 0.92;
/// A step keeps first place if its lines are this much more like the words than the answer's are: one that is only talk,
/// one with consequences, and one of those when the words are a request and no question.
const LEAD_OF_TALK: f32 = 0.2;
const LEAD_OF_DEED: f32 = -0.1;
const LEAD_OF_REQUEST: f32 = -0.2;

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
        let reading = &heard.reading;
        let rival = ranking.meanings.first().filter(|_| !ranking.is_miss);
        let is_stronger = rival.is_some_and(|rival| {
            let (content, lead) = (&rival.step.content, self.ranker.likeness(rival.step.act, heard) - found.likeness);
            let orders = content.edit.is_some() && reads_as_order(reading) && reading.left_over.is_empty();
            let is_request = !reading.is_question && !reading.asks_for_unknown;
            let least_lead = match (self.repertoire.has_consequences(rival.step.act), is_request) {
                (false, _) => LEAD_OF_TALK,
                (true, false) => LEAD_OF_DEED,
                (true, true) => LEAD_OF_REQUEST,
            };
            orders || is_request && !content.values.is_empty() || lead > least_lead
        });
        let is_same = found.closeness >= SAME_WORDS && (reading.is_question || !reading.has_plain_order);
        // A near answer's "yes" must never pass for word that a dish is safe.
        let asks_of_dish =
            rival.is_some_and(|it| self.repertoire.scenario.rule(it.step.act).has(OrderEffect::CheckAllergens));
        let tells_of_allergy = states_allergy(reading)
            || !reading.names.is_empty() && (asks_of_dish || !reading.topic.allergens.is_empty());
        let is_overruled = tells_of_allergy && !(is_same && reading.is_question)
            || reading.is_only_a_name
            || reading.cancels && !self.ledger().wanted().is_empty();
        let is_plain = !is_stronger && !self.names_another_dish(found.answer, heard);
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
        let is_in_row = |item| {
            let names =
                |words: &String| repertoire.lexicon.read(&repertoire.menu, words, &Context::default()).topic.items;
            own.questions.iter().chain([&own.answer]).any(|words| names(words).contains(item))
        };
        // With other things in them, the words may only sound like a dish: "Can my dog come in?"
        let is_about_dish = reading.left_over.is_empty() && reading.unknown.is_empty() || reading.has_plain_order;
        is_about_dish && !reading.topic.items.iter().all(is_in_row)
    }

    /// Where words are an owner's question beside an order or a detail: the answer, and the rest of the words.
    pub(super) fn answer_beside(
        &self,
        heard: &Transcript,
        words: &str,
        spoken: bool,
        embed: Embed,
    ) -> Option<(usize, Transcript)> {
        let has_business = !heard.reading.names.is_empty() || heard.reading.details != Details::default();
        let is_business = |it: &Transcript| {
            let Reading { left_over, details, is_question, unknown, .. } = &it.reading;
            left_over.is_empty()
                && unknown.is_empty()
                && !is_question
                && (reads_as_order(&it.reading) || *details != Details::default())
        };
        let read = |words| Transcript::read(&self.repertoire, &self.visit.scene, words, heard.trust, spoken);
        let halves = turns::halves(words)
            .into_iter()
            .filter(|_| has_business && !states_allergy(&heard.reading) && !self.repertoire.answers.is_empty());
        let mut ways: Vec<(&str, &str)> = halves.flat_map(|(one, other)| [(one, other), (other, one)]).collect();
        // As much as can be is taken for the order.
        ways.sort_by_key(|(question, _)| question.len());
        ways.into_iter().find_map(|(question, rest)| {
            let (mut asked, mut rest) = (read(question), Some(read(rest)).filter(is_business)?);
            let found = self.find_answer(question, embed).filter(|_| !is_business(&asked))?;
            [asked.vector, rest.vector] = embed(&[asked.to_embed(), rest.to_embed()]).try_into().ok()?;
            let ranking =
                self.ranker.rank(&self.repertoire, &self.visit.scene, std::slice::from_ref(&asked), UseContext::Yes);
            self.weigh_answer(found, &asked, &ranking).is_first.then_some((found.answer, rest))
        })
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
        let must_read_back = open.is_none() && self.ledger().has_basket();
        for line in [self.repertoire.answers[answer].answer.clone()].into_iter().chain(open) {
            self.visit.outbox.push(Effect::Say(line.clone()));
            self.visit.said.push(line);
        }
        if must_read_back {
            // A yes would send the order, so that must be what was last asked.
            self.ledger_mut().read_again();
            self.visit.scene.begin_run();
            self.respond(true);
        }
        self.offer_from_context();
        self.end_guests_step(turn);
    }
}

fn states_allergy(Reading { details, .. }: &Reading) -> bool {
    !details.allergies.is_empty() || details.not_allergic.is_some()
}

impl Asked {
    /// Puts the answer among the other options.
    pub fn place(self, choices: &mut Vec<Offered>) {
        choices.insert(usize::from(!self.is_first).min(choices.len()), Offered::Answer(self.found.answer));
    }
}
