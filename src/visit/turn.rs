//! The guest's turn: words become options, and a chosen option becomes a step.

use std::time::Duration;

use super::{Choice, Effect, Hearing, LONGEST_RUN, OptionView, Refusal, TurnId, Visit};
use crate::language::spoken::is_bare_stop;
use crate::menu::Line;
use crate::options::{Meaning, Transcript, UseContext};
use crate::planner::{Move, Outcome};
use crate::scenario::{By, Change, Mode, PlayedBy, Token};

/// How long a sure option is shown before it goes ahead.
const MOMENT: Duration = Duration::from_millis(1200);
const LONGEST_TURN: usize = 2000;
/// The utterance sets that the Stop and Call staff buttons stand for.
pub const STOP: &str = "stop";
const CALL_STAFF: &str = "call-staff";

/// The options on the screen.
#[derive(Clone, Default)]
pub struct Offer {
    pub turn: TurnId,
    pub heard: Option<String>,
    pub meanings: Vec<Meaning>,
    pub views: Vec<OptionView>,
    pub sure: bool,
    pub proceeds_at: Option<Duration>,
    /// The words have been counted as a miss already.
    pub missed: bool,
    /// The order that the options were worked out for.
    order: Vec<Line>,
}

/// Words that await their embeddings.
#[derive(Clone)]
pub struct Pending {
    words: String,
    transcripts: Vec<Transcript>,
    spoken: bool,
    may_proceed: bool,
}

impl Visit {
    pub(super) fn read_typed(&mut self, words: &str, may_proceed: bool) -> Result<(), Refusal> {
        if words.chars().count() > LONGEST_TURN {
            return Err(Refusal::TooLong(LONGEST_TURN));
        }
        self.read(Hearing::typed(words), false, may_proceed);
        Ok(())
    }

    pub(super) fn read_heard(&mut self, hearing: Option<Hearing>) {
        self.clocks.guest_speaking = false;
        match hearing {
            Some(hearing) => self.read(hearing, true, true),
            None => self.offer.proceeds_at = self.offer.proceeds_at.map(|_| self.now + MOMENT),
        }
    }

    fn read(&mut self, hearing: Hearing, spoken: bool, may_proceed: bool) {
        let words = hearing.words.trim().to_owned();
        if words.is_empty() {
            return self.offer_from_context();
        }
        self.clocks.note_presence(self.now);
        if self.point_at_option(&hearing, spoken, may_proceed) {
            return;
        }
        let transcripts: Vec<Transcript> = hearing
            .all()
            .map(|(words, trust)| Transcript::read(&self.repertoire, &self.scene, words, trust, spoken))
            .collect();
        let texts = transcripts.iter().map(Transcript::to_embed).collect();
        self.outbox.push(Effect::Embed { turn: self.next_turn(), texts });
        self.pending = Some(Pending { words, transcripts, spoken, may_proceed });
    }

    fn next_turn(&self) -> TurnId {
        TurnId(self.offer.turn.0 + 1)
    }

    pub(super) fn rank(&mut self, turn: TurnId, vectors: Vec<Vec<f32>>) {
        let Some(mut pending) = self.pending.take().filter(|_| turn == self.next_turn()) else { return };
        pending.transcripts.iter_mut().zip(vectors).for_each(|(transcript, vector)| transcript.vector = vector);
        let mut ranking = self.ranker.rank(&self.repertoire, &self.scene, &pending.transcripts, UseContext::Yes);
        // Whether "Stop the robot" stops it must not depend on what the performances say about robots.
        let is_stop = |meaning: &Meaning| self.repertoire.scenario.kind(meaning.step.token).name == STOP;
        if let Some(at) = ranking.meanings.iter().position(is_stop).filter(|_| is_bare_stop(&pending.words)) {
            ranking.meanings[..=at].rotate_right(1);
            let trust = pending.transcripts.first().map_or(0.0, |transcript| transcript.trust);
            ranking.confidence = if at == 0 { ranking.confidence.max(trust) } else { trust };
            ranking.is_miss = false;
        }
        // Talk that is overheard while nobody is being served gets no answer.
        let is_answered = ranking.is_miss && (!pending.spoken || self.has_started());
        if is_answered {
            self.miss();
        }
        self.present(Some(pending.words), ranking.meanings);
        (self.offer.turn, self.offer.missed) = (turn, is_answered);
        self.judge(if ranking.is_miss { 0.0 } else { ranking.confidence }, pending.spoken, pending.may_proceed);
    }

    /// Decides whether the first option is sure, and when it goes ahead.
    pub(super) fn judge(&mut self, confidence: f32, spoken: bool, may_proceed: bool) {
        let Some(first) = self.offer.views.first() else { return };
        // A misheard yes would send an order, so it has to leave half as much doubt.
        let doubt_allowed = (1.0 - self.settings.sure_from) * if first.places && spoken { 0.5 } else { 1.0 };
        let needs_tap = first.places && self.settings.tap_to_confirm;
        self.offer.sure = !needs_tap && 1.0 - confidence < doubt_allowed;
        if self.offer.sure && self.settings.live && may_proceed {
            self.offer.proceeds_at = Some(if first.act == STOP { self.now } else { self.now + MOMENT });
        }
    }

    pub(super) fn choose(&mut self, index: usize, turn: Option<TurnId>) -> Result<(), Refusal> {
        if turn.is_some_and(|turn| turn != self.offer.turn) {
            return Err(Refusal::StaleTurn);
        }
        let count = self.offer.meanings.len();
        let Meaning { step, text, .. } =
            self.offer.meanings.get(index).ok_or(Refusal::NoSuchOption { index, count })?.clone();
        let act = self.repertoire.scenario.kind(step.token).name.clone();
        self.outbox.push(Effect::Chosen(Choice { index, text, act: act.clone() }));
        if act == STOP {
            self.stop();
        } else {
            self.take_guests_step(step);
        }
        Ok(())
    }

    /// The kiosk is never mute: words that it has no response to count as a miss.
    pub(super) fn take_guests_step(&mut self, step: Move) {
        let kind = self.repertoire.scenario.kind(step.token);
        let (is_speech, repeats) = (kind.mode == Mode::Speech, kind.rule.has(Change::Repeat));
        let (said_before, turn) = (std::mem::take(&mut self.said), self.next_turn());
        self.outbox.push(Effect::Hush);
        self.offer.heard = None;
        if self.observe(step) {
            self.scene.misses = 0;
        } else if is_speech {
            self.miss();
        }
        if repeats && !said_before.is_empty() {
            said_before.iter().for_each(|line| self.outbox.push(Effect::Say(line.clone())));
            self.said = said_before;
        }
        // Even when the options read the same, a second tap on the old ones must not count.
        (self.offer.turn, self.offer.sure, self.offer.proceeds_at) = (turn, false, None);
    }

    fn miss(&mut self) {
        if let Some(token) = self.repertoire.scenario.find(|kind| kind.rule.by == Some(By::Miss)) {
            self.observe(Move::plain(token));
        }
    }

    pub(super) fn touch(&mut self) {
        self.offer.proceeds_at = None;
        self.clocks.note_presence(self.now);
    }

    pub(super) fn cancel(&mut self) {
        if self.offer.heard.take().is_some() && self.has_started() && !self.offer.missed {
            self.miss();
        }
        self.offer_from_context();
    }

    /// Stop does not wait for the planner, which only hears of it afterwards.
    pub(super) fn stop(&mut self) {
        self.outbox.push(Effect::Hush);
        self.offer_from_context();
        if self.scene.underway.is_some() && !self.scene.held {
            self.scene.held = true;
            self.outbox.push(Effect::Hold(true));
            self.alert(STOP, "The robot was told to stop, and waits for staff to release it.".to_owned());
            if let Some(token) = self.guests_set(STOP) {
                self.observe(Move::plain(token));
            }
        }
    }

    pub(super) fn hold(&mut self) {
        self.stop();
        if !std::mem::replace(&mut self.scene.held, true) {
            self.outbox.push(Effect::Hold(true));
        }
    }

    pub(super) fn release(&mut self) {
        self.scene.held = false;
        self.outbox.push(Effect::Hold(false));
        if self.has_started() {
            self.respond(false);
        }
    }

    /// The button works whether or not any performance shows it.
    pub(super) fn call_staff(&mut self) {
        self.staff.called = false;
        if let Some(token) = self.guests_set(CALL_STAFF) {
            self.take_guests_step(Move::plain(token));
        }
        if !std::mem::replace(&mut self.staff.called, true) {
            self.alert("staff-called", "A guest asked for a member of staff.".to_owned());
        }
    }

    fn guests_set(&self, name: &str) -> Option<Token> {
        let scenario = &self.repertoire.scenario;
        self.ranker.sets().find(|&token| scenario.kind(token).name == name && scenario.is_by(token, PlayedBy::Guest))
    }

    pub fn has_started(&self) -> bool {
        !self.scene.history.steps.is_empty()
    }

    pub(super) fn offer_from_context(&mut self) {
        self.present(None, self.ranker.expected(&self.repertoire, &self.scene));
    }

    /// Keeps the options true after the visit has moved on. Those that answer words stay while the order does.
    pub(super) fn refresh_offer(&mut self) {
        if self.offer.heard.is_some() && self.offer.order == self.scene.ledger.wanted() {
            let views: Vec<OptionView> = self.offer.meanings.iter().map(|meaning| self.foresee(meaning)).collect();
            if views == self.offer.views {
                return;
            }
        }
        let (turn, before) = (self.offer.turn, std::mem::take(&mut self.offer.views));
        self.offer_from_context();
        if self.offer.views == before {
            self.offer.turn = turn;
        }
    }

    pub(super) fn present(&mut self, heard: Option<String>, meanings: Vec<Meaning>) {
        let views = meanings.iter().map(|meaning| self.foresee(meaning)).collect();
        let (turn, order) = (self.next_turn(), self.scene.ledger.wanted());
        self.offer = Offer { turn, heard, meanings, views, order, ..Offer::default() };
    }

    /// What choosing a meaning would lead to, found by letting the planner respond to it on a copy of the scene.
    fn foresee(&self, meaning: &Meaning) -> OptionView {
        let (repertoire, kind) = (&self.repertoire, self.repertoire.scenario.kind(meaning.step.token));
        let mut imagined = None;
        let mut places = false;
        let is_consequential = !kind.rule.effects.is_empty() || kind.rule.stage.is_some();
        if is_consequential || repertoire.memory.may_cost_the_basket(meaning.step.token) {
            let scene = imagined.insert(self.scene.clone());
            let mut done = scene.observe(repertoire, meaning.step.clone());
            for _ in 0..LONGEST_RUN {
                // Only a basket can still change the order.
                let Some(plan) = scene.ledger.has_basket().then(|| scene.plan(repertoire)).flatten() else { break };
                done.extend(scene.perform(repertoire, &plan));
            }
            places = done.iter().any(|it| matches!(it, Outcome::Order { ticket, .. } if !ticket.is_details_only()));
        }
        let order = imagined.as_ref().unwrap_or(&self.scene).ledger.wanted();
        let order = order.iter().map(|line| line.named(&repertoire.menu)).collect();
        OptionView { text: meaning.text.clone(), act: kind.name.clone(), places, order }
    }
}
