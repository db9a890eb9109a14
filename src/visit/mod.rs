//! The only owner of live state: inputs in, effects out. No I/O, clock or thread; chance comes from a seed.

mod devices;
mod io;
mod outbox;
#[cfg(test)]
mod tests;
mod timers;
mod turn;
mod view;

use std::sync::Arc;
use std::time::Duration;

pub use io::*;
use outbox::Outbox;
use turn::{Offer, Pending};
pub use view::Answer;

use crate::language::phrase;
use crate::memory::Place;
use crate::menu::Line;
use crate::options::Ranker;
use crate::planner::{Move, Repertoire, Scene};
use crate::scenario::{By, Mode, PlayedBy};

/// More steps than this in one breath can only be a loop.
const LONGEST_RUN: usize = 16;

/// Turns texts into unit vectors, or into none to rank without them.
pub type Embed<'a> = &'a mut dyn FnMut(&[String]) -> Vec<Vec<f32>>;

/// What an owner may set.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The confidence from which the first option is sure.
    pub sure_from: f32,
    /// An order is never placed by voice alone.
    pub tap_to_confirm: bool,
    /// A sure option goes ahead by itself, and a new visit follows one that has ended.
    pub live: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { sure_from: 0.7, tap_to_confirm: false, live: false }
    }
}

/// An input that was not used. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("those options have been replaced; choose from the new ones")]
    StaleTurn,
    #[error("there is no option {index}; there are {count}, counted from 0")]
    NoSuchOption { index: usize, count: usize },
    #[error("no {what} \"{name}\"; {cure}")]
    Unknown { what: &'static str, name: String, cure: String },
    #[error("that is too long to be one turn; keep it under {0} characters")]
    TooLong(usize),
    #[error("this scenario takes no orders")]
    NoOrders,
}

#[derive(Clone)]
pub struct Visit {
    repertoire: Arc<Repertoire>,
    ranker: Arc<Ranker>,
    settings: Settings,
    dice: fastrand::Rng,
    now: Duration,
    scene: Scene,
    outbox: Outbox,
    offer: Offer,
    pending: Option<Pending>,
    clocks: timers::Clocks,
    /// What the kiosk has said since the guest's last step.
    said: Vec<String>,
    staff_called: bool,
}

impl Visit {
    /// `seed` decides what the kiosk does. `id_seed` decides only ids, which must differ from run to run.
    pub fn new(repertoire: Arc<Repertoire>, ranker: Arc<Ranker>, settings: Settings, seed: u64, id_seed: u64) -> Self {
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut visit = Self {
            repertoire,
            ranker,
            settings,
            scene: Scene::new(dice.u64(..)),
            dice,
            now: Duration::ZERO,
            outbox: Outbox::new(id_seed),
            offer: Offer::default(),
            pending: None,
            clocks: timers::Clocks::default(),
            said: Vec::new(),
            staff_called: false,
        };
        visit.offer_from_context();
        visit
    }

    /// Takes one input at a time since the start, and gives what is to be done about it.
    pub fn step(&mut self, now: Duration, input: Input) -> Result<Vec<Effect>, Refusal> {
        let now = now.max(self.now);
        if input == Input::Tick {
            self.catch_up(now);
        }
        self.now = now;
        match input {
            Input::Say { words, may_proceed } => self.read_typed(&words, may_proceed)?,
            Input::SpeechStarted => self.clocks.guest_speaking = true,
            Input::Heard(hearing) => self.read_heard(hearing),
            Input::Embedded { turn, vectors } => self.rank(turn, vectors),
            Input::Choose { index, turn } => self.choose(index, turn)?,
            Input::Pick { item } => self.pick(&item)?,
            Input::Touch => self.touch(),
            Input::Cancel => self.cancel(),
            Input::Stop => self.stop(),
            Input::Hold => self.hold(),
            Input::Release => self.release(),
            Input::CallStaff => self.call_staff(),
            Input::Observe { role, action, args } => self.observe_action(&role, &action, &args)?,
            Input::Result { id, state, reason } => self.take_result(&id, state, reason),
            Input::OrderStatus { id, state } => self.take_status(&id, state),
            Input::Tick => {}
            Input::Reset => self.reset(),
        }
        Ok(self.outbox.drain())
    }

    /// [`Self::step`], with any request for embeddings answered at once.
    pub fn step_embedding(&mut self, now: Duration, input: Input, embed: Embed) -> Result<Vec<Effect>, Refusal> {
        let mut effects = self.step(now, input)?;
        if let Some(Effect::Embed { turn, texts }) = effects.pop_if(|effect| matches!(effect, Effect::Embed { .. })) {
            effects.extend(self.step(now, Input::Embedded { turn, vectors: embed(&texts) })?);
        }
        Ok(effects)
    }

    /// The planner's state, for a planner that plays the guest.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Says which recorded step such a planner is playing from.
    pub fn credit(&mut self, source: Place) {
        self.offer.meanings.iter_mut().for_each(|meaning| meaning.step.source = Some(source));
    }

    /// A stop outlasts the visit, and so does the count of pick-up numbers.
    fn reset(&mut self) {
        let (repertoire, ledger) = (&self.repertoire, &self.scene.ledger);
        let owed = ledger.owed(&repertoire.scenario.orders).filter(|entry| entry.order.is_some());
        let owed: Vec<Line> = owed.map(|entry| entry.line.clone()).collect();
        if !owed.is_empty() {
            self.alert(
                "unserved",
                format!("A visit ended with {} still to come.", phrase::lines(&repertoire.menu, &owed)),
            );
        }
        let mut scene = Scene::new(self.dice.u64(..));
        (scene.held, scene.last_number) = (self.scene.held, self.scene.last_number);
        self.scene = scene;
        self.outbox.begin_visit();
        self.clocks = timers::Clocks { guest_speaking: self.clocks.guest_speaking, ..timers::Clocks::default() };
        (self.pending, self.said, self.staff_called) = (None, Vec::new(), false);
        self.offer_from_context();
    }

    /// Takes in someone else's step and lets the kiosk respond. Gives whether it did.
    fn observe(&mut self, step: Move) -> bool {
        let is_guests = self.repertoire.scenario.is_by(step.token, PlayedBy::Guest);
        self.clocks.note_step(self.now, true);
        let done = self.scene.observe(&self.repertoire, step);
        self.carry_out(done);
        self.respond(is_guests)
    }

    /// Takes the kiosk's steps until it is someone else's turn. Gives whether it took any.
    fn respond(&mut self, replaces_said: bool) -> bool {
        let repertoire = Arc::clone(&self.repertoire);
        let mut said = Vec::new();
        let mut steps = 0;
        while let Some(plan) = self.scene.plan(&repertoire).filter(|_| steps < LONGEST_RUN) {
            steps += 1;
            self.clocks.note_step(self.now, false);
            self.outbox.explain(&repertoire, &plan);
            let kind = repertoire.scenario.kind(plan.token);
            match plan.source.and_then(|place| place.step(&repertoire.scenario).to.clone()) {
                Some(to) => self.outbox.push(Effect::Message { to, text: plan.text.clone() }),
                None if kind.mode == Mode::Speech => {
                    self.outbox.push(Effect::Say(plan.text.clone()));
                    said.push(plan.text.clone());
                }
                None if kind.rule.by == Some(By::Robot) => {
                    self.outbox.command(&repertoire, &plan);
                    self.clocks.robot_heard = Some(self.now);
                }
                None => {}
            }
            let done = self.scene.perform(&repertoire, &plan);
            self.carry_out(done);
        }
        if !said.is_empty() {
            // A question that still awaits its answer stays on the screen beside news from the robot.
            let awaits_answer = !replaces_said && self.scene.ledger.has_basket() && self.scene.pressure == 0;
            self.said.retain(|line| awaits_answer && line.ends_with('?'));
            self.said.extend(said);
        }
        self.refresh_offer();
        steps > 0
    }

    fn carry_out(&mut self, done: crate::planner::Done) {
        for outcome in done {
            self.staff_called |= matches!(outcome, crate::planner::Outcome::Alert { .. });
            self.outbox.send(&self.repertoire, &self.scene.ledger, outcome);
        }
    }

    fn alert(&mut self, kind: &str, text: String) {
        self.outbox.push(Effect::Alert(Alert { kind: kind.to_owned(), text, place: self.repertoire.place.clone() }));
    }
}
