//! An evening's robot, kitchen, till and staff, and its bad luck.

use std::ops::Range;
use std::time::Duration;

use understudy_visit::rounds::{Rounds, Stop};
use understudy_visit::{ALLERGY_HOLD, Effect, Input, Purpose};
use understudy_wire::{Command, CommandState, OrderId, OrderState, VisitId};

use super::{PACE, Party, Run, Seating, audit};

/// In seconds.
const COOKING: Range<u64> = 240..720;
const PAYING: Range<u64> = 20..90;
const LOADING: Range<u64> = 6..14;
const UNLOADING: Range<u64> = 4..10;
const STAFF_COMING: Range<u64> = 20..60;
/// With mishaps at 1, the program is killed about this often, and a party is moved about this often.
const BETWEEN_KILLS: f32 = 150.0;
const BETWEEN_MOVES: f32 = 300.0;

pub enum Event {
    /// At this table, with this seed.
    Party(usize, u64),
    Report(VisitId, OrderId, OrderState),
    Serve(VisitId),
    Done(Command, CommandState),
}

pub struct House {
    /// The soonest first.
    coming: Vec<(Duration, Event)>,
    /// Where the robot really is. It is nowhere while it drives.
    robot_at: Option<Stop>,
    robot_was_at: Stop,
    dice: fastrand::Rng,
}

impl House {
    pub fn new(dice: fastrand::Rng) -> Self {
        Self { coming: Vec::new(), robot_at: Some(Stop::Table(0)), robot_was_at: Stop::Table(0), dice }
    }

    pub fn at(&mut self, time: Duration, event: Event) {
        self.coming.insert(self.coming.partition_point(|&(other, _)| other <= time), (time, event));
    }

    pub fn has_more(&self) -> bool {
        !self.coming.is_empty()
    }

    pub fn take_due(&mut self, now: Duration) -> Option<Event> {
        self.coming.first().is_some_and(|&(time, _)| time <= now).then(|| self.coming.remove(0).1)
    }
}

impl Run<'_> {
    pub(super) fn happen(&mut self, event: Event) {
        let table_of = |visit| self.floors.iter().position(|floor| floor.visit_id() == visit);
        match &event {
            &Event::Party(table, seed) => self.welcome(table, fastrand::Rng::with_seed(seed)),
            Event::Report(visit, id, state) => {
                let Some(table) = table_of(visit) else { return };
                self.seatings[table]
                    .iter_mut()
                    .filter(|_| *state == OrderState::Ready)
                    .for_each(|it| it.ready_at = self.now);
                self.tell(table, Input::OrderStatus { id: id.clone(), state: *state });
            }
            Event::Serve(visit) => table_of(visit).into_iter().for_each(|table| self.tell(table, Input::Serve)),
            Event::Done(command, state) => self.end_command(command, *state),
        }
    }

    fn welcome(&mut self, table: usize, mut dice: fastrand::Rng) {
        let is_free = |&table: &usize| self.seatings[table].is_none();
        let Some(table) = [table].into_iter().chain(0..self.seatings.len()).find(is_free) else { return };
        let party = Party::new(self.evening.parties, &self.floors[table], PACE, dice.fork());
        let (visit, orders, charged, is_billed, unserved, on_tray, ready_at) = Default::default();
        self.seatings[table] =
            Some(Seating { party, visit, orders, charged, is_billed, unserved, on_tray, ready_at, dice });
        self.evening.parties += 1;
    }

    /// Checks one of a table's effects, and lets the kitchen, the till and staff act on it.
    pub(super) fn witness(&mut self, table: usize, place: &str, effect: &Effect) {
        let (now, floor) = (self.now, &self.floors[table]);
        let soon = |dice: &mut fastrand::Rng, seconds| now + Duration::from_secs(dice.u64(seconds));
        // A party that has just been moved is still taken leave of.
        let is_there = self.house.robot_at == Some(Stop::Table(table)) || table == self.here;
        let others = self.seatings.iter().flatten();
        self.evening.faults.extend(audit::of_effect(effect, floor, self.seatings[table].as_ref(), others, is_there));
        match (effect, &mut self.seatings[table]) {
            (Effect::Say(line), _) => self.note(&format!("kiosk at {place}: {line}")),
            (Effect::Order(order), Some(seating)) => {
                (seating.visit, seating.charged) = (Some(order.visit.clone()), seating.charged + order.total);
                seating.orders.push(order.id.clone());
                seating.unserved.extend(audit::portions(order.lines.iter().map(|it| &it.line)));
                let report = |state| Event::Report(order.visit.clone(), order.id.clone(), state);
                self.house.at(now, report(OrderState::Received));
                self.house.at(soon(&mut seating.dice, COOKING), report(OrderState::Ready));
            }
            (Effect::Bill(bill), Some(seating)) => {
                let at = soon(&mut seating.dice, PAYING);
                seating.is_billed = true;
                bill.orders
                    .iter()
                    .for_each(|id| self.house.at(at, Event::Report(bill.visit.clone(), id.clone(), OrderState::Paid)));
            }
            (Effect::Alert(alert), seating) => {
                if alert.kind == ALLERGY_HOLD {
                    let at = soon(&mut self.house.dice, STAFF_COMING);
                    self.house.at(at, Event::Serve(floor.visit_id().clone()));
                }
                // Staff bring what the robot could not.
                let menu = &floor.repertoire().menu;
                let owed = audit::portions(&floor.ledger().owed().map(|it| it.line.named(menu)).collect::<Vec<_>>());
                let by_hand = floor.repertoire().scenario.find(|it| it.name == alert.kind && it.rule.stage.is_some());
                if let Some(seating) = seating.as_mut().filter(|_| by_hand.is_some()) {
                    (seating.unserved, seating.on_tray) = (owed, Vec::new());
                }
                self.note(&format!("staff, for {place}: {}", alert.text));
            }
            _ => {}
        }
    }

    fn goal_of(&self, command: &Command) -> Stop {
        let place = command.args["place"].as_str().filter(|_| !command.args.contains_key("loads"));
        place.and_then(|place| self.rounds.layout.stop(place).ok()).unwrap_or(Stop::Kitchen)
    }

    pub(super) fn send_robot(&mut self, command: Command) {
        let (goal, house) = (self.goal_of(&command), &mut self.house);
        let is_drive = house.robot_at != Some(goal);
        let handling = match (command.args.contains_key("items"), goal) {
            (false, _) => 0,
            (true, Stop::Kitchen) => house.dice.u64(LOADING),
            (true, _) => house.dice.u64(UNLOADING),
        };
        let seconds = self.rounds.layout.seconds(house.robot_was_at, goal).ceil() as u64 + handling;
        let fails = is_drive && house.dice.f32() < self.setting.mishaps;
        self.evening.failed_drives += usize::from(fails);
        house.robot_at.take_if(|_| is_drive);
        let state = if fails { CommandState::Failed } else { CommandState::Finished };
        house.at(self.now + Duration::from_secs(seconds.max(1)), Event::Done(command, state));
    }

    fn end_command(&mut self, command: &Command, state: CommandState) {
        self.rounds.hear_result(&command.id, state, None);
        if state != CommandState::Finished {
            return;
        }
        let goal = self.goal_of(command);
        (self.house.robot_at, self.house.robot_was_at) = (Some(goal), goal);
        if let Some(loads) = command.args.get("loads").and_then(|it| it.as_array()) {
            self.evening.faults.extend(audit::of_load(command, self.rounds.layout.tray));
            self.evening.shared_trays += usize::from(loads.len() > 1);
            for load in loads {
                let table = self.table_at(load["place"].as_str().unwrap_or_default());
                self.seatings[table].iter_mut().for_each(|it| it.on_tray = audit::carried(load.get("items")));
            }
        } else if let (Stop::Table(table), Some(items)) = (goal, command.args.get("items")) {
            let dishes = audit::carried(Some(items));
            let take = |it: &mut Seating| {
                audit::take_out(&mut it.on_tray, &dishes) && audit::take_out(&mut it.unserved, &dishes)
            };
            if !self.seatings[table].as_mut().is_some_and(take) {
                self.evening.faults.push(format!("{dishes:?} went to the wrong table: {command:?}"));
            }
            let stood = self.seatings[table].as_ref().map(|seating| self.now - seating.ready_at);
            self.evening.standing.extend(dishes.iter().filter_map(|_| stood));
        }
    }

    pub(super) fn tempt_fate(&mut self) {
        if self.house.dice.f32() < self.setting.mishaps / BETWEEN_KILLS {
            self.kill();
        }
        if self.house.dice.f32() < self.setting.mishaps / BETWEEN_MOVES {
            self.move_a_party();
        }
    }

    /// Only what a journal would have is left, and it has been through JSON.
    fn kill(&mut self) {
        fn stored<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> Option<T> {
            serde_json::from_str(&serde_json::to_string(value).ok()?).ok()
        }
        self.note("the program is killed");
        self.evening.kills += 1;
        let (layout, id_seed) = (self.rounds.layout.clone(), self.house.dice.u64(..));
        self.rounds = Rounds::new(layout, stored(&self.rounds.state), id_seed);
        self.rounds.chooser = self.setting.chooser;
        for table in 0..self.floors.len() {
            match stored(&self.floors[table].state()).and_then(|state| self.setting.floor.restore(state).ok()) {
                Some(floor) => self.floors[table] = floor,
                None => self.evening.faults.push(format!("the visit at table {table} could not be restored")),
            }
            if self.floors[table].has_started() {
                let id_seed = self.house.dice.u64(..);
                self.tell(table, Input::Restarted { id_seed, is_late: false });
            }
        }
        self.stand(&self.rounds.post(), Purpose::Resume);
    }

    fn move_a_party(&mut self) {
        let [from, to] = [(); 2].map(|()| self.house.dice.usize(..self.seatings.len()));
        // This robot knows a load only by the table that it was for, so a party that has dishes coming stays put.
        let is_possible =
            self.seatings[from].is_some() && self.seatings[to].is_none() && self.tables[from].errand.is_none();
        if !is_possible || self.rounds.move_party(&self.tables[from], &self.tables[to]).is_err() {
            return;
        }
        let places = [from, to].map(|table| self.tables[table].place.clone());
        self.note(&format!("staff move {} to {}", places[0], places[1]));
        self.evening.moves += 1;
        self.floors.swap(from, to);
        self.seatings.swap(from, to);
        self.here = if self.here == from {
            to
        } else if self.here == to {
            from
        } else {
            self.here
        };
        [from, to].into_iter().zip(places).for_each(|(table, place)| self.tell(table, Input::MoveTo(place)));
    }
}
