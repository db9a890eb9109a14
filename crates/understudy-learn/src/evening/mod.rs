//! A whole evening on a simulated clock: one robot, several tables, parties that come and go, and mishaps.

mod audit;
mod baselines;
mod guests;
mod house;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use baselines::CHOOSERS;
pub use guests::{Deed, Pace, Party};
use house::{Event, House};
use understudy_visit::rounds::choice::Chooser;
use understudy_visit::rounds::{Layout, Move, Rounds};
use understudy_visit::{Bookkeeper, Embed, Floor, Input, Post, Purpose, Refusal, TableStatus};
use understudy_wire::{Money, OrderId, VisitId};

const PACE: Pace = Pace { choosing: 60..180, eating: 600..1200, lingering: 30..120 };
/// Seconds from the opening to a table's first party, and from one party to the next.
const FIRST_PARTY: std::ops::Range<u64> = 0..1200;
const NEXT_PARTY: std::ops::Range<u64> = 60..600;
const LAST_SEATING: Duration = Duration::from_secs(3600);
/// A party that is still there then has met a dead end.
const CLOSING: Duration = Duration::from_secs(6 * 3600);
const SECOND: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Setting {
    /// A fresh kiosk.
    pub floor: Floor,
    /// With none, each evening has from six to twelve tables.
    pub places: Vec<String>,
    /// From 0 to 1: how often a drive fails. Kills and moves scale with it.
    pub mishaps: f32,
    pub chooser: Chooser,
}

#[derive(Debug, Default)]
pub struct Evening {
    pub faults: Vec<String>,
    pub parties: usize,
    pub kills: usize,
    pub failed_drives: usize,
    pub moves: usize,
    pub shared_trays: usize,
    /// From sitting down or calling until the robot is there.
    pub waits: Vec<Duration>,
    /// For each portion, from ready until it is on the table.
    pub standing: Vec<Duration>,
    pub transcript: Vec<String>,
}

/// A party, and what is known of it apart from the kiosk.
pub struct Seating {
    party: Party,
    visit: Option<VisitId>,
    orders: Vec<OrderId>,
    charged: Money,
    is_billed: bool,
    unserved: Vec<String>,
    on_tray: Vec<String>,
    ready_at: Duration,
    /// Its own, so that its dishes take as long whatever the robot does.
    dice: fastrand::Rng,
}

struct Run<'a> {
    setting: &'a Setting,
    /// The tables in the layout's order, and then the aisle.
    floors: Vec<Floor>,
    tables: Vec<TableStatus>,
    here: usize,
    rounds: Rounds,
    bookkeeper: Bookkeeper,
    seatings: Vec<Option<Seating>>,
    house: House,
    embed: Embed<'a>,
    now: Duration,
    evening: Evening,
}

impl Setting {
    /// A seed always gives the same tables and parties, whatever the chooser.
    pub fn play(&self, seed: u64, embed: Embed) -> Evening {
        let mut dice = fastrand::Rng::with_seed(seed);
        let numbered = (1..=dice.usize(6..=12)).map(|number| format!("table {number}"));
        let places = if self.places.is_empty() { numbered.collect() } else { self.places.clone() };
        let opening = understudy_visit::Opening::new(dice.u64(..), dice.u64(..));
        let floors = self.floor.reopen(&opening).spread_over(&places);
        let mut rounds = Rounds::new(Layout::in_rows(&places, "drive"), None, seed);
        rounds.chooser = self.chooser;
        let mut run = Run {
            setting: self,
            tables: rounds.survey(floors.iter()),
            here: places.len(),
            floors,
            rounds,
            bookkeeper: Bookkeeper::default(),
            seatings: places.iter().map(|_| None).collect(),
            house: House::new(dice.fork()),
            embed: &mut |texts| embed(texts),
            now: Duration::ZERO,
            evening: Evening::default(),
        };
        for table in 0..places.len() {
            run.house.at(Duration::from_secs(dice.u64(FIRST_PARTY)), Event::Party(table, dice.u64(..)));
        }
        while (run.house.has_more() || run.seatings.iter().any(Option::is_some)) && run.now < CLOSING {
            run.pass_a_second();
        }
        let stranded =
            run.seatings.iter().flatten().map(|it| format!("{} was still there at closing time", it.party.name));
        run.evening.faults.extend(stranded);
        run.evening
    }
}

impl Run<'_> {
    fn pass_a_second(&mut self) {
        self.now += SECOND;
        while let Some(event) = self.house.take_due(self.now) {
            self.happen(event);
            self.make_rounds();
        }
        self.tempt_fate();
        for table in 0..self.seatings.len() {
            // Guests do nothing in the kiosk's absence that a few seconds would change.
            let is_awake = table == self.here || self.now.as_secs().is_multiple_of(5);
            if is_awake && self.floors[table].deadline().is_some_and(|due| due <= self.now) {
                self.tell(table, Input::Tick);
            }
            self.let_party_act(table);
        }
        self.make_rounds();
    }

    fn let_party_act(&mut self, table: usize) {
        let Some(Seating { party, .. }) = &mut self.seatings[table] else { return };
        let waiting = party.waits_since;
        let deed = party.act(self.now, &self.floors[table]);
        self.evening.waits.extend(waiting.filter(|_| party.waits_since.is_none()).map(|since| self.now - since));
        match deed {
            None => {}
            Some(Deed::Sit) => self.evening.faults.extend(self.rounds.seat(self.now, &self.tables[table]).err()),
            Some(Deed::Call) => self.rounds.call(self.now, &self.tables[table]),
            Some(Deed::Tell(input)) => self.tell(table, input),
            Some(Deed::Leave) => self.see_off(table),
        }
    }

    fn see_off(&mut self, table: usize) {
        self.rounds.forget(&self.tables[table]);
        self.tell(table, Input::Reset);
        let Some(mut seating) = self.seatings[table].take() else { return };
        let tab = seating.visit.as_ref().and_then(|visit| self.bookkeeper.account.tab(visit));
        self.evening.faults.extend(audit::of_parting(&seating, tab));
        let next = self.now + Duration::from_secs(seating.dice.u64(NEXT_PARTY));
        if next < LAST_SEATING {
            self.house.at(next, Event::Party(table, seating.dice.u64(..)));
        }
    }

    fn make_rounds(&mut self) {
        loop {
            let moves = self.rounds.next(self.now, &self.tables, false);
            if moves.is_empty() {
                return;
            }
            for step in moves {
                match step {
                    Move::Stand(post, purpose) => self.stand(&post, purpose),
                    Move::Tell(place, input) => self.tell(self.table_at(&place), input),
                    Move::Send(command, text) => {
                        self.note(&format!("robot: {text}. {}", self.rounds.view(self.now, &self.tables).why));
                        self.send_robot(command);
                    }
                    Move::Alert { text, .. } => self.note(&format!("staff: {text}")),
                    Move::Withdraw(_) => {}
                }
            }
        }
    }

    fn table_at(&self, place: &str) -> usize {
        self.rounds.layout.table(place).unwrap_or(self.seatings.len())
    }

    fn stand(&mut self, post: &Post, purpose: Purpose) {
        let (arrival, next) =
            (self.floors[self.here].arrival(purpose), self.table_at(post.place().unwrap_or_default()));
        for other in (0..self.floors.len()).filter(|&other| other != next) {
            if !self.floors[other].is_away() {
                self.tell(other, Input::Leave);
            }
        }
        self.here = next;
        self.tell(next, arrival);
    }

    fn tell(&mut self, table: usize, input: Input) {
        let place = self.floors[table].repertoire().place.clone();
        if let Input::Say { words, .. } = &input {
            self.note(&format!("{place}: {words}"));
        }
        let effects = match self.bookkeeper.advance(&mut self.floors[table], self.now, input, self.embed) {
            Ok(effects) => effects,
            // A tap may come just after the options have changed, and its party then tries again.
            Err(Refusal::StaleTurn) => return,
            Err(refusal) => return self.evening.faults.push(format!("{place} refused an input: {refusal}")),
        };
        if let Some(status) = self.floors[table].status() {
            self.tables[table] = status;
            effects.iter().for_each(|effect| self.witness(table, &place, effect));
        }
    }

    fn note(&mut self, line: &str) {
        self.evening.transcript.push(format!("{:5} {line}", self.now.as_secs()));
    }
}
