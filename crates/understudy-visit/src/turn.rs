//! The guest's turn: words become options, and a chosen option becomes a step.

use std::time::Duration;

use understudy_english::spoken::is_bare_stop;
use understudy_english::turns::{self, Said, Sequel};
use understudy_script::{Act, By, Mode, PlayedBy, TalkEffect};
use understudy_wire::{Choice, Hearing, OptionView, TurnId};

use super::aloud::TIME_TO_TAP;
use super::offer::Offered;
use super::side_question::{Question, with_question};
use super::{Effect, Floor, Refusal};
use crate::options::{Match, Meaning, Transcript, UseContext};
use crate::{Embed, Move};

/// How long a sure option is shown before it goes ahead.
pub const COUNTDOWN: Duration = Duration::from_millis(1200);
const LONGEST_TURN: usize = 2000;
/// Words that come later than this after the last may well be someone else's.
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
/// The utterance sets that the Stop and Call staff buttons stand for.
pub const STOP: &str = "stop";
pub(crate) const CALL_STAFF: &str = "call-staff";
/// The kind of the alert for a guest who asks for a person.
const STAFF_CALLED: &str = "staff-called";

pub(crate) fn check_length(words: &str) -> Result<(), Refusal> {
    if words.chars().count() > LONGEST_TURN { Err(Refusal::TooLong(LONGEST_TURN)) } else { Ok(()) }
}

impl Floor {
    pub(super) fn read_heard(&mut self, hearing: Option<Hearing>, embed: Embed) {
        self.visit.clocks.guest_speaking = false;
        match hearing {
            Some(hearing) => self.read(hearing, true, true, embed),
            None => self.visit.offer.proceeds_at = self.visit.offer.proceeds_at.map(|_| self.now + COUNTDOWN),
        }
    }

    pub(super) fn read(&mut self, hearing: Hearing, spoken: bool, may_proceed: bool, embed: Embed) {
        if hearing.words.trim().is_empty() {
            // Words that were lost may have changed those on the screen, which so stay, but are no longer sure.
            (self.visit.offer.sure, self.visit.offer.proceeds_at) = (false, None);
            return if self.visit.offer.open_since.is_none() {
                self.offer_from_context()
            };
        }
        self.visit.clocks.note_presence(self.now);
        if self.take_verdict(&hearing, spoken, may_proceed) || self.point_at_option(&hearing, spoken, may_proceed) {
            return;
        }
        let hearing = self.with_earlier_words(hearing, spoken);
        let read = |(words, trust)| Transcript::read(&self.repertoire, &self.visit.scene, words, trust, spoken);
        let mut transcripts: Vec<Transcript> = hearing.all().map(read).collect();
        let vectors = embed(&transcripts.iter().map(Transcript::to_embed).collect::<Vec<_>>());
        transcripts.iter_mut().zip(vectors).for_each(|(transcript, vector)| transcript.vector = vector);
        let beside = self.answer_beside(&transcripts[0], &hearing.words, spoken, embed);
        let (question, answer) = match beside {
            Some((answer, rest)) => {
                transcripts = vec![rest];
                (Some(Question::Taught(answer)), None)
            }
            None => (self.side_question(&transcripts[0], spoken, embed), self.find_answer(&hearing.words, embed)),
        };
        self.rank(hearing.words.trim(), &transcripts, (question.as_ref(), answer), spoken, may_proceed);
    }

    /// Words that come before an option was taken may continue or correct the last ones. Where they may as well
    /// replace them, the two are rival transcripts.
    fn with_earlier_words(&self, hearing: Hearing, spoken: bool) -> Hearing {
        let is_recent = |&(_, at): &(f32, Duration)| self.now <= at + LONGEST_PAUSE;
        let Some((earlier, (trust, _))) =
            self.visit.offer.heard.as_deref().zip(self.visit.offer.open_since.filter(is_recent))
        else {
            return hearing;
        };
        let read = |words| Transcript::read(&self.repertoire, &self.visit.scene, words, 1.0, spoken).reading;
        let (first, second) = (read(earlier), read(&hearing.words));
        let gives_values =
            |words| !Transcript::read(&self.repertoire, &self.visit.scene, words, 1.0, spoken).values().is_empty();
        let Sequel { link, chance } = if self.repertoire.has_forms()
            && gives_values(earlier)
            && second.answer != Some(understudy_meaning::YesOrNo::No)
        {
            // A value that was heard is not lost to later words. Those may still correct it.
            Sequel { link: if understudy_english::spoken::trails_off(earlier) { " " } else { ", " }, chance: 1.0 }
        } else {
            turns::sequel(Said { words: earlier, reading: &first }, Said { words: &hearing.words, reading: &second })
        };
        if chance == 0.0
            || self.visit.offer.has_asked && second.is_question
            || earlier.len() + hearing.words.len() > LONGEST_TURN
        {
            return hearing;
        }
        let joined = hearing.all().map(|(later, it)| (turns::join(earlier, link, later), it * trust * chance));
        let alone = hearing.all().filter(|_| chance < 1.0).map(|(later, it)| (later.to_owned(), it * (1.0 - chance)));
        let mut rivals: Vec<(String, f32)> = joined.chain(alone).collect();
        let (words, confidence) = rivals.remove(0);
        Hearing { words, confidence, rivals }
    }

    fn rank(
        &mut self,
        words: &str,
        transcripts: &[Transcript],
        (question, answer): (Option<&Question>, Option<Match>),
        spoken: bool,
        may_proceed: bool,
    ) {
        let turn = self.next_turn();
        let mut ranking = self.ranker.rank(&self.repertoire, &self.visit.scene, transcripts, UseContext::Yes);
        // Whether "Stop the robot" stops it must not depend on what the performances say about robots.
        let is_stop = |meaning: &Meaning| self.repertoire.scenario.kind(meaning.step.act).name == STOP;
        if let Some(at) = ranking.meanings.iter().position(is_stop).filter(|_| is_bare_stop(words)) {
            ranking.meanings[..=at].rotate_right(1);
            let trust = transcripts.first().map_or(0.0, |transcript| transcript.trust);
            ranking.confidence = if at == 0 { ranking.confidence.max(trust) } else { trust };
            ranking.is_miss = false;
        }
        let Some(heard @ Transcript { reading, trust, .. }) = transcripts.first() else { return };
        let own = self.own_choice(reading, ranking.meanings.first()).or_else(|| self.split_choice(words, reading));
        let mut asked = answer.filter(|_| !is_bare_stop(words)).map(|it| self.weigh_answer(it, heard, &ranking));
        // With nothing ordered, a question about the bill is one about the place.
        let gives_way = |own: &Offered| matches!(own, Offered::Split(_)) && self.ledger().wanted().is_empty();
        asked.iter_mut().for_each(|it| it.is_first &= own.as_ref().is_none_or(|(own, _)| gives_way(own)));
        let answer = asked.filter(|it| it.is_first).map(|it| it.found);
        // Talk that is overheard while nobody is being served gets no answer.
        let is_miss = ranking.is_miss && own.is_none() && answer.is_none();
        let is_answered = is_miss && (!spoken || self.has_started());
        if is_answered {
            self.miss();
        }
        if reading.is_cut_short {
            self.announce(self.repertoire.announcements.too_long.clone());
        }
        let confidence = match (answer, &own) {
            (Some(answer), _) => trust * answer.chance,
            (_, Some((_, is_plain))) => trust * f32::from(*is_plain),
            _ => ranking.confidence * f32::from(!is_miss) * self.doubt_beside(asked, ranking.meanings.first()),
        };
        let mut choices = self.arrange(own.map(|(choice, _)| choice), ranking.meanings);
        asked.into_iter().for_each(|it| it.place(&mut choices));
        self.present(Some(words.to_owned()), choices.into_iter().map(|it| with_question(it, question)).collect());
        self.visit.offer.words = Some(words.to_owned());
        (self.visit.offer.turn, self.visit.offer.missed, self.visit.offer.is_typed) = (turn, is_answered, !spoken);
        self.visit.offer.open_since = (!is_miss).then_some((*trust, self.now));
        self.judge(confidence, spoken, may_proceed);
        // Talk that may only have been overheard is not asked about.
        let is_addressed = self.has_started()
            || answer.is_some()
            || reading.has_plain_order
            || !reading.names.is_empty() && reading.wants_edit > 0.5;
        self.visit.offer.asks_at = self.visit.offer.asks_at.filter(|_| is_addressed && !is_miss);
    }

    fn arrange(&self, own: Option<Offered>, mut meanings: Vec<Meaning>) -> Vec<Offered> {
        let mut after = Vec::new();
        if let Some(Offered::Checked(answer)) = own {
            return vec![Offered::Checked(answer), Offered::Checked(!answer)];
        } else if self.visit.checking.is_some() {
            meanings.retain(|meaning| !self.repertoire.scenario.rule(meaning.step.act).is_answer());
        } else if self.has_parted() {
            // Thanks are all that can still belong to this visit.
            meanings.retain(|meaning| self.repertoire.scenario.rule(meaning.step.act).effects.is_empty());
            meanings.truncate(1);
            after.push(Offered::NextGuest);
        }
        own.into_iter().chain(meanings.into_iter().map(Offered::Step)).chain(after).collect()
    }

    /// Decides whether the first option is sure, and when it goes ahead.
    pub(super) fn judge(&mut self, confidence: f32, spoken: bool, may_proceed: bool) {
        let Some(first) = self.visit.offer.views.first() else { return };
        // A misheard yes would send an order or a call, so it has to leave half as much doubt.
        let scenario = &self.repertoire.scenario;
        let is_yes = matches!(self.visit.offer.choices.first(), Some(Offered::Step(it)) if scenario.rule(it.step.act).has(TalkEffect::Agree));
        let commits = first.places || is_yes && self.repertoire.has_forms();
        let doubt_allowed = (1.0 - self.settings.sure_from) * if commits && spoken { 0.5 } else { 1.0 };
        // A yes that began before the read-back did answers an earlier one.
        let is_stale = spoken && std::mem::take(&mut self.visit.clocks.was_read_over);
        let needs_tap = commits && (self.settings.tap_to_confirm || is_stale);
        self.visit.offer.sure = !needs_tap && 1.0 - confidence < doubt_allowed;
        let takes_no_word = commits && self.settings.tap_to_confirm;
        self.visit.offer.asks_at = (!self.visit.offer.sure && !takes_no_word).then_some(self.now + TIME_TO_TAP);
        if self.visit.offer.sure && self.settings.live && may_proceed {
            self.visit.offer.proceeds_at = Some(if first.act == STOP { self.now } else { self.now + COUNTDOWN });
        }
    }

    pub(super) fn choose(&mut self, index: usize, turn: Option<TurnId>) -> Result<(), Refusal> {
        if turn.is_some_and(|turn| turn != self.visit.offer.turn) {
            return Err(Refusal::StaleTurn);
        }
        let count = self.visit.offer.choices.len();
        let choice = self.visit.offer.choices.get(index).ok_or(Refusal::NoSuchOption { index, count })?.clone();
        let OptionView { text, act, .. } = self.visit.offer.views[index].clone();
        self.visit.outbox.push(Effect::Chosen(Choice { index, text, act: act.clone() }));
        self.visit.answering = self.visit.offer.words.clone();
        match choice {
            Offered::Step(_) if act == STOP => self.stop_by_voice(),
            // No performance answers while staff play the role, and they may be looking elsewhere.
            Offered::Step(_) if act == CALL_STAFF && self.visit.staff.proposals.is_some() => self.call_staff(),
            Offered::Step(meaning) => self.take_guests_step(meaning.step),
            Offered::Both(both) => {
                let (question, change) = *both;
                self.take_both(question, change.step);
            }
            Offered::Answer(answer) => self.give_answer(answer),
            Offered::NextGuest => self.reset(),
            Offered::WithdrawAllergies(allergies, step) => self.check_withdrawal(allergies, step.map(|it| it.step)),
            Offered::Checked(is_withdrawn) => self.settle_check(is_withdrawn),
            Offered::Split(wish) => self.split_bill(wish),
        }
        self.visit.answering = None;
        Ok(())
    }

    /// The kiosk is never mute: words that it has no response to count as a miss.
    pub(super) fn take_guests_step(&mut self, step: Move) {
        let kind = self.repertoire.scenario.kind(step.act);
        let (is_speech, repeats) = (kind.mode == Mode::Speech, kind.rule.has(TalkEffect::Repeat));
        let is_busy = is_speech && self.open_call().is_some() && kind.name != CALL_STAFF;
        let (said_before, turn) = self.begin_guests_step();
        if is_busy {
            // The fields belong to the call under way until it has ended.
            self.say(self.repertoire.announcements.still_busy.clone());
            self.offer_from_context();
            return self.end_guests_step(turn);
        }
        self.begin_any_new_business(step.act);
        if self.observe(step) {
            self.visit.scene.misses = 0;
        } else if is_speech {
            self.miss();
        }
        if repeats && !said_before.is_empty() {
            said_before.iter().for_each(|line| self.visit.outbox.push(Effect::Say(line.clone())));
            self.visit.said = said_before;
        }
        self.end_guests_step(turn);
    }

    /// Clears the screen for the kiosk's answer. Gives what was on it, and the turn for [`Self::end_guests_step`].
    pub(super) fn begin_guests_step(&mut self) -> (Vec<String>, TurnId) {
        let before = (std::mem::take(&mut self.visit.said), self.next_turn());
        self.visit.outbox.push(Effect::Hush);
        (self.visit.offer.heard, self.visit.offer.asks_at, self.visit.offer.has_asked, self.visit.checking) =
            Default::default();
        self.visit.is_splitting = false;
        self.stop_awaiting_kitchen();
        before
    }

    /// Even when the options read the same, a second tap on the old ones must not count.
    pub(super) fn end_guests_step(&mut self, turn: TurnId) {
        (self.visit.offer.turn, self.visit.offer.sure, self.visit.offer.proceeds_at) = (turn, false, None);
    }

    pub(super) fn miss(&mut self) {
        if let Some(act) = self.repertoire.scenario.find(|kind| kind.rule.by == Some(By::Miss)) {
            self.observe(Move::plain(act));
        } else if self.repertoire.has_forms() {
            self.announce(self.repertoire.announcements.not_followed.clone());
        }
    }

    pub(super) fn touch(&mut self) {
        (self.visit.offer.proceeds_at, self.visit.offer.asks_at) = (None, None);
        self.visit.clocks.note_presence(self.now);
    }

    pub(super) fn cancel(&mut self) {
        let was_addressed = self.has_started() || self.visit.offer.is_typed;
        if self.visit.offer.heard.take().is_some() && was_addressed && !self.visit.offer.missed {
            self.miss();
        }
        self.offer_from_context();
    }

    /// The button works whether or not any performance shows it.
    pub(super) fn call_staff(&mut self) {
        self.visit.staff.called = false;
        if let Some(act) = self.guests_set(CALL_STAFF) {
            self.take_guests_step(Move::plain(act));
        }
        if !std::mem::replace(&mut self.visit.staff.called, true) {
            self.alert(STAFF_CALLED, "A guest asked for a member of staff.".to_owned());
            if self.is_cut_off {
                self.announce(self.repertoire.announcements.staff_unreachable.clone());
            }
        }
    }

    /// Whether an alert of this kind comes of a guest's asking for a person.
    pub fn is_call_for_staff(&self, kind: &str) -> bool {
        let mut replies =
            self.guests_set(CALL_STAFF).into_iter().flat_map(|act| self.repertoire.memory.replies_to(act));
        kind == STAFF_CALLED || replies.any(|act| self.repertoire.scenario.kind(act).name == kind)
    }

    pub(super) fn guests_set(&self, name: &str) -> Option<Act> {
        let scenario = &self.repertoire.scenario;
        self.ranker.sets().find(|&act| scenario.kind(act).name == name && scenario.is_by(act, PlayedBy::Guest))
    }

    pub fn has_started(&self) -> bool {
        !self.visit.scene.history.steps.is_empty()
    }
}
