//! The shop, its visit, and the one step that moves them on.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use understudy_orders::Ledger;
use understudy_planner::memory::Recording;
use understudy_problem::is_disruptive;
use understudy_shop::Shop;
use understudy_wire::{Hearing, Statement, VisitId};

use crate::attention::Attention;
use crate::claims::Sending;
use crate::offer::{Offer, Offered};
use crate::options::Ranker;
use crate::outbox::Outbox;
use crate::staff::Staff;
use crate::timers::Clocks;
use crate::{Effect, Input, Opening, Post, Refusal, Repertoire, Scene};

/// Turns texts into unit vectors, or into none to rank without them.
pub type Embed<'a> = &'a mut dyn FnMut(&[String]) -> Vec<Vec<f32>>;

/// What an owner may set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Settings {
    /// The confidence from which the first option is sure.
    pub sure_from: f32,
    /// An order is never placed by voice alone.
    pub tap_to_confirm: bool,
    /// A sure option goes ahead by itself, and an ended visit clears itself.
    pub live: bool,
    /// Its guests are simulated and always speak first, so no time is spent on what they could say next.
    #[serde(skip)]
    pub is_unwatched: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { sure_from: 0.7, tap_to_confirm: false, live: false, is_unwatched: false }
    }
}

/// What a kiosk is doing at one place: the visit that it serves there, and what outlives that.
#[derive(Clone)]
pub struct Floor {
    pub(crate) repertoire: Arc<Repertoire>,
    pub(crate) ranker: Arc<Ranker>,
    pub(crate) settings: Settings,
    pub(crate) dice: fastrand::Rng,
    pub(crate) now: Duration,
    pub(crate) shop: Shop,
    pub(crate) visit: Visit,
    pub(crate) post: Post,
    /// The robot that carries the kiosk is elsewhere.
    pub(crate) is_away: bool,
    /// The broker is known to be away.
    pub(crate) is_cut_off: bool,
    pub(crate) is_retelling: bool,
    /// Which of the menu's rows with hours are in force.
    pub(crate) rows_holding: Vec<bool>,
}

/// All that belongs to one guest or party, and goes when they do.
#[derive(Clone)]
pub(crate) struct Visit {
    pub scene: Scene,
    pub outbox: Outbox,
    pub offer: Offer,
    pub clocks: Clocks,
    /// What the kiosk has said since the guest's last step.
    pub said: Vec<String>,
    pub staff: Staff,
    pub attention: Attention,
    pub sending: Sending,
    /// What the account last said of it.
    pub statement: Arc<Statement>,
    /// The kiosk has asked how to split the bill.
    pub is_splitting: bool,
    /// The allergies that the kiosk has asked whether to take off.
    pub checking: Option<Vec<String>>,
    /// The guest's words, while the kiosk responds to them.
    pub answering: Option<String>,
}

/// What one input would lead to. None of it is so until the caller goes on with `floor`.
pub struct Step {
    /// The input that was taken, which is the end of a visit if the one given was the next guest's.
    pub input: Input,
    pub effects: Vec<Effect>,
    pub floor: Floor,
    /// The inputs to take next, in order.
    pub then: Vec<Input>,
}

impl Floor {
    /// A first visit. The seeds are those of [`Opening::new`].
    pub fn new(repertoire: Arc<Repertoire>, ranker: Arc<Ranker>, settings: Settings, seed: u64, id_seed: u64) -> Self {
        Self::open(repertoire, ranker, settings, &Opening::new(seed, id_seed))
    }

    /// What an input leads to, at a time since the start. Each input that is taken belongs to one visit.
    pub fn step(&self, now: Duration, input: Input, embed: Embed) -> Result<Step, Refusal> {
        if let Input::Say { words, .. } = &input {
            crate::turn::check_length(words)?;
        }
        let mut then = self.before_next_guest(&input);
        then.push(input);
        let (input, mut floor, now) = (then.remove(0), self.clone(), now.max(self.now));
        match input {
            Input::Tick => floor.catch_up(now),
            Input::Restarted { id_seed, is_late } => floor.restart(now, id_seed, is_late),
            _ => {}
        }
        floor.set_time(now);
        floor.follow_hours();
        floor.take_at_post(input.clone(), embed)?;
        floor.keep_attention(self, &input);
        floor.refresh_proposals(self.visit.offer.turn);
        floor.count_turn();
        Ok(Step { input, effects: floor.visit.outbox.drain(), floor, then })
    }

    /// Takes an input's step and those that follow from it, for a caller that stores nothing between them.
    pub fn advance(&mut self, now: Duration, input: Input, embed: Embed) -> Result<Vec<Effect>, Refusal> {
        let (mut inputs, mut effects) = (VecDeque::from([input]), Vec::new());
        while let Some(input) = inputs.pop_front() {
            let step = self.step(now, input, embed)?;
            *self = step.floor;
            effects.extend(step.effects);
            inputs.extend(step.then);
        }
        Ok(effects)
    }

    pub(crate) fn take(&mut self, input: Input, embed: Embed) -> Result<(), Refusal> {
        match input {
            Input::Say { words, may_proceed } => {
                self.read(Hearing::typed(&words.replace(is_disruptive, " ")), false, may_proceed, embed);
            }
            Input::SpeechStarted => (self.visit.clocks.guest_speaking, self.visit.clocks.was_read_over) = (true, false),
            Input::Heard(hearing) => self.read_heard(hearing, embed),
            Input::Choose { index, turn } => self.choose(index, turn)?,
            Input::Pick { item } => self.pick(item)?,
            Input::SetLine { old, new } => self.set_line(old.as_deref(), new.as_deref())?,
            Input::Allergy(allergy) => self.tap_allergy(&allergy)?,
            Input::Touch => self.touch(),
            Input::Cancel => self.cancel(),
            Input::Stop => self.stop(),
            Input::Hold => self.hold(),
            Input::Release => self.release(),
            Input::CallStaff => self.call_staff(),
            Input::Observe { role, action, args } => self.observe_action(&role, &action, &args)?,
            Input::Result { id, state, reason, values } => self.take_result(&id, state, reason, &values),
            Input::Statement(statement) => self.follow_account(*statement)?,
            Input::Announce(text) => self.announce(text),
            Input::Acknowledged => self.promise_help(),
            Input::Serve => self.serve_held_back()?,
            Input::Link(is_up) => self.follow_link(is_up),
            Input::AllergyUnsaved => self.admit_allergy_unsaved(),
            Input::SoldOut(names) => self.sell_out(&names),
            Input::TakeOver(is_taken) => self.take_over(is_taken),
            Input::Direct { index, turn } => self.direct(index, turn)?,
            Input::NumberFrom { block } => self.shop.numbers.block = block,
            Input::Tick
            | Input::Retaught
            | Input::Restarted { .. }
            | Input::OrderStatus { .. }
            | Input::Struck { .. } => {}
            Input::LocalTime(time) => {
                self.shop.set_local_time(self.now, time);
                self.follow_hours();
            }
            Input::Attend(arrival) => self.attend(&arrival),
            Input::Leave => self.leave(),
            Input::MoveTo(place) => self.move_to(place),
            Input::Reset => self.reset(),
        }
        Ok(())
    }

    pub(crate) fn set_time(&mut self, now: Duration) {
        self.now = now;
        self.visit.scene.domain.today = self.shop.local_time(now).date();
    }

    pub fn shop(&self) -> &Shop {
        &self.shop
    }

    pub fn ledger(&self) -> &Ledger {
        &self.visit.scene.domain.ledger
    }

    pub(crate) fn ledger_mut(&mut self) -> &mut Ledger {
        &mut self.visit.scene.domain.ledger
    }

    pub fn visit_id(&self) -> &VisitId {
        &self.visit.outbox.visit
    }

    /// With the stock as it is now.
    pub fn repertoire(&self) -> &Repertoire {
        &self.repertoire
    }

    pub fn ranker(&self) -> &Ranker {
        &self.ranker
    }

    /// The planner's state, for a planner that plays the guest.
    pub fn scene(&self) -> &Scene {
        &self.visit.scene
    }

    /// Says which recorded step such a planner is playing from.
    pub fn credit(&mut self, source: Recording) {
        for choice in &mut self.visit.offer.choices {
            if let Offered::Step(meaning) = choice {
                meaning.step.source = Some(source);
            }
        }
    }
}
