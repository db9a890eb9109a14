//! A kiosk that rides on a robot has a floor for each table, and one for the aisle. The robot comes and goes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use understudy_english::phrase;
use understudy_english::spoken::closing_stop;
use understudy_script::{Act, By, Mode, PlayedBy, TalkEffect};
use understudy_shop::Numbers;
use understudy_shop::account::Request;
use understudy_wire::{Hearing, TurnId};

use crate::{Effect, Embed, Floor, Input, Move, Opening, Refusal, STOP};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Post {
    /// The kiosk never moves.
    #[default]
    Fixed,
    Table(String),
    /// No visit begins here.
    Aisle,
}

impl Post {
    pub fn place(&self) -> Option<&str> {
        match self {
            Self::Fixed => None,
            Self::Table(place) => Some(place),
            Self::Aisle => Some("between tables"),
        }
    }
}

/// What the robot has come to do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Greet,
    /// The table has called.
    Answer,
    Serve {
        is_tray_shared: bool,
    },
    /// The planner is to take the next step, since the guests may be waiting for that.
    Prompt,
    /// Only to go on where it left off.
    Resume,
}

/// Why the robot has come, and all that it brings from its last post.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrival {
    pub purpose: Purpose,
    held: bool,
    numbers: Numbers,
    turn: TurnId,
    /// Someone there had begun to speak.
    is_mid_speech: bool,
}

impl Floor {
    pub fn post(&self) -> &Post {
        &self.post
    }

    pub fn is_away(&self) -> bool {
        self.is_away
    }

    /// A fresh floor for each table, and then the aisle's, where the robot is.
    pub fn spread_over(&self, places: &[String]) -> Vec<Self> {
        let (base, posts) = (self.base(), places.iter().cloned().map(Post::Table).chain([Post::Aisle]));
        let open = |(number, post): (u64, Post)| {
            let Opening { visit, character, seed, id_seed, .. } =
                Opening::new(base.seed ^ number, base.id_seed ^ number);
            let (is_away, mut shop) = (post != Post::Aisle, base.shop.clone());
            shop.held &= !is_away;
            self.reopen(&Opening { visit, character, seed, id_seed, post, is_away, shop, ..base.clone() })
        };
        (1..).zip(posts).map(open).collect()
    }

    /// The input for the floor that the robot goes to from this one.
    pub fn arrival(&self, purpose: Purpose) -> Input {
        let (held, numbers, turn) = (self.shop.held, self.shop.numbers, self.shop.turn);
        Input::Attend(Box::new(Arrival {
            purpose,
            held,
            numbers,
            turn,
            is_mid_speech: self.visit.clocks.guest_speaking,
        }))
    }

    /// Words and taps count only at the table where the robot stands, and only if they began there.
    pub(crate) fn take_at_post(&mut self, input: Input, embed: Embed) -> Result<(), Refusal> {
        let is_passing = self.post == Post::Aisle;
        match input {
            Input::Heard(hearing) if is_passing || std::mem::take(&mut self.visit.attention.is_overhearing) => {
                self.visit.clocks.guest_speaking = false;
                hearing.into_iter().for_each(|hearing| _ = self.stop_if_asked(hearing, embed));
                Ok(())
            }
            Input::Say { words, .. } if is_passing => {
                self.stop_if_asked(Hearing::typed(&words), embed).then_some(()).ok_or(Refusal::NotThere)
            }
            Input::Touch if is_passing => Ok(()),
            Input::Observe { .. } if is_passing => Err(Refusal::NotThere),
            _ if (is_passing || self.is_away) && (input.is_guests() || input == Input::TakeOver(true)) => {
                Err(Refusal::NotThere)
            }
            _ => self.take(input, embed),
        }
    }

    fn stop_if_asked(&mut self, hearing: Hearing, embed: Embed) -> bool {
        let is_stop = closing_stop(&hearing.words).is_some() || {
            let mut trial = self.clone();
            trial.read(hearing, true, false, embed);
            !trial.visit.offer.missed && trial.visit.offer.views.first().is_some_and(|it| it.act == STOP)
        };
        if is_stop {
            self.stop();
        }
        is_stop
    }

    /// A party at a table needs no leading there, so it has what the steps before that would have set.
    pub(crate) fn take_as_seated(&mut self) {
        let Some(drive) = self.repertoire.drive().filter(|_| self.post != Post::Fixed) else { return };
        let (scenario, memory) = (&self.repertoire.scenario, &self.repertoire.memory);
        let leads_there = |&act: &Act| {
            let places = memory.recordings(act);
            let next = |at: &understudy_planner::memory::Recording| {
                scenario.performances[at.performance].steps.get(at.step + 1)
            };
            !scenario.rule(act).sets.is_empty()
                && 2 * places.iter().filter_map(next).filter(|step| step.act == drive).count() > places.len()
        };
        let flags = scenario.all_acts().filter(leads_there).flat_map(|act| scenario.rule(act).sets.iter().cloned());
        self.visit.scene.flags.extend(flags);
    }

    pub(crate) fn attend(&mut self, arrival: &Arrival) {
        let was_away = std::mem::replace(&mut self.is_away, false);
        self.set_hold(arrival.held);
        (self.shop.numbers, self.shop.turn) = (arrival.numbers, self.shop.turn.max(arrival.turn));
        if !was_away && arrival.purpose == Purpose::Resume {
            return;
        }
        self.visit.clocks.note_presence(self.now);
        self.visit.clocks.guest_speaking = arrival.is_mid_speech;
        self.visit.said.clear();
        let steps = self.visit.scene.history.steps.len();
        let (untold, question) = self.visit.attention.arrive(self.now, arrival.purpose, steps);
        self.visit.attention.is_overhearing = arrival.is_mid_speech && was_away;
        let has_basket = self.ledger().has_basket();
        untold.into_iter().filter(|line| !(has_basket && line.ends_with('?'))).for_each(|line| self.say(line));
        let question = question.filter(|_| matches!(arrival.purpose, Purpose::Resume | Purpose::Prompt));
        let goes_on = has_basket || question.is_some() || self.has_asked();
        self.open_the_talk(arrival.purpose, question);
        // A yes must not take up an offer from an earlier stay, which the guests have long forgotten.
        if was_away && !goes_on {
            self.visit.scene.withdraw_questions(&self.repertoire, steps);
        }
        self.offer_from_context();
    }

    fn open_the_talk(&mut self, purpose: Purpose, question: Option<String>) {
        let repertoire = Arc::clone(&self.repertoire);
        let lines = &repertoire.announcements;
        if let (Purpose::Serve { is_tray_shared: true }, Some(underway)) = (purpose, &self.visit.scene.underway) {
            self.say(
                lines.yours_on_tray.replace("{items}", &phrase::lines(&repertoire.menu, &underway.subject.things)),
            );
        }
        match (purpose, question) {
            // A yes must follow a read-back that was heard just now.
            _ if self.ledger().has_basket() => {
                self.ledger_mut().read_again();
                self.visit.scene.begin_run();
                self.say(lines.back_again.clone());
                let said = std::mem::take(&mut self.visit.said);
                self.respond(false);
                self.visit.said.splice(..0, said);
            }
            (_, Some(question)) => {
                self.say(lines.back_again.clone());
                self.say(question);
            }
            (Purpose::Serve { .. } | Purpose::Resume, _) => {}
            _ if !self.has_started() => self.greet(),
            (Purpose::Prompt, _) if self.prompt().is_some() => {}
            _ => self.say(lines.at_your_service.clone()),
        }
    }

    fn greet(&mut self) {
        let scenario = &self.repertoire.scenario;
        let is_arrival = |&act: &Act| {
            scenario.kind(act).mode == Mode::Action && scenario.is_by(act, PlayedBy::Guest) && self.opens_visits(act)
        };
        let arrival = scenario.all_acts().find(is_arrival);
        if let Some(act) = arrival {
            self.observe(Move::plain(act));
        }
        if !self.has_asked() {
            self.say(self.repertoire.announcements.at_your_service.clone());
        }
    }

    pub(crate) fn has_asked(&self) -> bool {
        self.visit.said.last().is_some_and(|line| line.ends_with('?'))
    }

    /// Takes the steps that the guests' silence would lead to, until the planner speaks. Gives the step in which it does.
    pub(crate) fn prompt(&mut self) -> Option<Act> {
        let repertoire = Arc::clone(&self.repertoire);
        let (scenario, earlier) = (&repertoire.scenario, self.visit.outbox.effects().len());
        self.visit.scene.begin_run();
        for _ in 0..scenario.planning.max_pressure {
            self.expire();
            if self.visit.outbox.effects()[earlier..].iter().any(|effect| matches!(effect, Effect::Say(_))) {
                return self.visit.scene.history.acts().next_back();
            }
            let (scene, is_end) = (&self.visit.scene, |act| scenario.rule(act).has(TalkEffect::End));
            let is_due = |&act: &Act| {
                scenario.rule(act).by == Some(By::Assumed)
                    && !is_end(act)
                    && scene.calls_for(&repertoire, act)
                    && scene.can_take(&repertoire, act)
            };
            if let Some(act) = scenario.all_acts().find(is_due) {
                self.observe(Move::plain(act));
            }
        }
        None
    }

    pub(crate) fn leave(&mut self) {
        if std::mem::replace(&mut self.is_away, true) {
            return;
        }
        self.set_hold(false);
        let question = self.visit.said.last().filter(|_| self.has_asked()).cloned();
        let steps = self.visit.scene.history.steps.len();
        let has_given_up = self.visit.attention.depart(self.now, question.map(|question| (question, steps)));
        (self.visit.clocks.guest_speaking, self.visit.checking, self.visit.is_splitting) = (false, None, false);
        self.visit.staff.proposals = None;
        if has_given_up && self.visit.attention.heard_at.is_none() {
            return self.reset();
        }
        if has_given_up && self.ending().is_none() {
            self.alert(
                "no-answer",
                "Nobody answers the robot here, so it waits for a call. Please look in.".to_owned(),
            );
        }
        if self.has_started() && self.ending().is_none() {
            let lines = &self.repertoire.announcements;
            self.say(if self.ledger().has_basket() { &lines.back_for_order } else { &lines.back_soon }.clone());
        }
        self.offer_from_context();
    }

    pub(crate) fn move_to(&mut self, place: String) {
        if !self.visit.outbox.orders.is_empty() {
            self.visit.outbox.ask_account(Request::Move(place.clone()));
        }
        self.visit.scene.domain.place = place.as_str().into();
        Arc::make_mut(&mut self.repertoire).place.clone_from(&place);
        self.post = Post::Table(place);
    }
}
