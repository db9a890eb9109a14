//! One robot's rounds of several tables. It is shown how the tables stand, and says what is to be done next.
//!
//! It owns no visit, and works from what it is shown. So it goes on rightly from whatever a crash has left stored.

pub mod choice;
mod layout;
mod trip;
mod view;

use std::collections::BTreeMap;
use std::time::Duration;

use choice::{Choice, Chooser, Outlook, Want};
pub use layout::{Layout, Spot, Stop};
use serde::{Deserialize, Serialize};
use trip::{Setback, Trip};
use understudy_wire::{Command, Need, TableStage};

use crate::{ErrandKind, Floor, Input, Purpose, TableStatus};

#[derive(Clone, Debug)]
pub enum Move {
    /// Every other floor is to be left, and this one attended.
    Stand(crate::Post, Purpose),
    /// An input for the table at this place.
    Tell(String, Input),
    /// With what it is, in words.
    Send(Command, String),
    Alert {
        kind: &'static str,
        place: String,
        text: String,
    },
    /// The robot has got to this place after all.
    Withdraw(String),
}

/// What outlasts a restart. Places go by name, since the list of them may change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RoundsState {
    /// The place that the robot last reached, and whether it is attending the table there.
    last: String,
    is_at_table: bool,
    trip: Option<Trip>,
    calls: BTreeMap<String, (Need, Duration)>,
    sent_to: Option<String>,
    rests_until: Duration,
    setbacks: BTreeMap<String, Setback>,
    why: String,
}

pub struct Rounds {
    pub layout: Layout,
    pub state: RoundsState,
    pub chooser: Chooser,
    dice: fastrand::Rng,
}

impl Rounds {
    /// With nothing stored, the robot stands at the first table. `id_seed` must differ from run to run.
    pub fn new(layout: Layout, stored: Option<RoundsState>, id_seed: u64) -> Self {
        let at_first = || RoundsState { last: layout.tables[0].name.clone(), is_at_table: true, ..Default::default() };
        let mut state = stored.unwrap_or_else(at_first);
        state.is_at_table &= layout.table(&state.last).is_ok();
        Self { layout, state, chooser: choice::least_waiting, dice: fastrand::Rng::with_seed(id_seed) }
    }

    /// How the tables stand, in the layout's order, which is how every other method takes them.
    pub fn survey<'a>(&self, floors: impl Iterator<Item = &'a Floor>) -> Vec<TableStatus> {
        let mut tables: Vec<TableStatus> = floors.filter_map(Floor::status).collect();
        tables.sort_by_cached_key(|table| self.layout.tables.iter().position(|it| it.name == table.place));
        tables
    }

    pub fn seat(&mut self, now: Duration, table: &TableStatus) -> Result<(), String> {
        if ![TableStage::Free, TableStage::Leaving].contains(&table.stage) {
            return Err(format!("{} is taken; clear it first", table.place));
        }
        self.state.calls.entry(table.place.clone()).or_insert((Need::Greeting, now));
        Ok(())
    }

    /// A second call keeps the first one's place in the queue.
    pub fn call(&mut self, now: Duration, table: &TableStatus) {
        self.state.calls.entry(table.place.clone()).or_insert((Need::Call, now));
    }

    pub fn forget(&mut self, table: &TableStatus) {
        self.state.calls.remove(&table.place);
    }

    /// The caller then gives each of the two floors the other's place.
    pub fn move_party(&mut self, from: &TableStatus, to: &TableStatus) -> Result<(), String> {
        if self.stage_of(from) == TableStage::Free {
            return Err(format!("nobody sits at {}", from.place));
        }
        if self.stage_of(to) != TableStage::Free {
            return Err(format!("{} is taken; clear it first", to.place));
        }
        let call = self.state.calls.remove(&from.place);
        self.state.calls.extend(call.map(|call| (to.place.clone(), call)));
        Ok(())
    }

    /// It goes there once it has ended its drive or its talk.
    pub fn send_to(&mut self, stop: Stop) {
        (self.state.sent_to, self.state.rests_until) = (Some(self.layout.spot(stop).name.clone()), Duration::ZERO);
    }

    /// The table at which the robot stands.
    fn here(&self) -> Option<usize> {
        self.layout.table(&self.state.last).ok().filter(|_| self.state.is_at_table)
    }

    /// Where the kiosk is.
    pub fn post(&self) -> crate::Post {
        self.here().map_or(crate::Post::Aisle, |here| crate::Post::Table(self.layout.tables[here].name.clone()))
    }

    /// To be called, with the tables as they then stand, until it gives nothing.
    pub fn next(&mut self, now: Duration, tables: &[TableStatus], is_held: bool) -> Vec<Move> {
        let here = self.here();
        if tables.iter().enumerate().any(|(index, table)| table.is_attended != (here == Some(index))) {
            return vec![Move::Stand(self.post(), Purpose::Resume)];
        }
        let is_answered =
            |place: &String, at| here.is_some_and(|it| tables[it].place == *place && tables[it].heard_at > Some(at));
        self.state.calls.retain(|place, (_, at)| !is_answered(place, *at));
        if self.state.trip.is_some() {
            return self.follow_trip(now, tables, is_held);
        }
        let table = here.map(|here| &tables[here]);
        if let Some(errand) =
            table.and_then(|it| it.errand.as_ref()).filter(|it| it.kind != ErrandKind::Load && !is_held)
        {
            return vec![self.do_here(errand)];
        }
        if is_held || now < table.map_or(self.state.rests_until, |table| table.free_at) {
            return Vec::new();
        }
        let outlook = self.outlook(now, tables);
        let sent_to = self.state.sent_to.as_ref().and_then(|place| self.layout.stop(place).ok());
        let ordered = sent_to.map(|stop| Choice { stop, load: Vec::new() });
        let Some(Choice { stop, load }) = ordered.or_else(|| (self.chooser)(&outlook)) else { return Vec::new() };
        self.state.why =
            if sent_to.is_some() { "Staff sent it.".to_owned() } else { view::why(&outlook, tables, stop, &load) };
        match (here, stop) {
            (Some(here), Stop::Table(table)) if here == table => vec![self.reach(now, tables, table)],
            (Some(_), _) => {
                self.state.is_at_table = false;
                vec![Move::Stand(crate::Post::Aisle, Purpose::Resume)]
            }
            (None, Stop::Kitchen) if !load.is_empty() => vec![self.fetch(tables, &load)],
            (None, _) => vec![self.drive_to(stop)],
        }
    }

    /// When [`Self::next`] may give something although nothing has happened.
    pub fn deadline(&self, now: Duration, tables: &[TableStatus]) -> Option<Duration> {
        let needs = tables.iter().flat_map(|table| table.needs.iter().map(|&(_, since)| since));
        let setbacks = self.state.setbacks.values().map(|setback| setback.until);
        let free = self.here().map_or(self.state.rests_until, |here| tables[here].free_at);
        needs.chain(setbacks).chain([free]).filter(|&at| at > now && at != Duration::MAX).min()
    }

    fn needs_of<'a>(&self, now: Duration, table: &'a TableStatus) -> impl Iterator<Item = (Need, Duration)> + use<'a> {
        let call = self.state.calls.get(&table.place).copied();
        table.needs.iter().copied().chain(call).filter(move |&(_, since)| since <= now)
    }

    fn outlook(&self, now: Duration, tables: &[TableStatus]) -> Outlook<'_> {
        let mut wants = Vec::new();
        for (index, table) in tables.iter().enumerate() {
            let dishes = table.errand.as_ref().map_or(0, |errand| errand.dishes);
            let want = |(need, since): (Need, Duration)| Want {
                table: index,
                need,
                waited: (now - since).as_secs_f32(),
                dishes,
            };
            wants.extend(self.needs_of(now, table).map(want));
        }
        wants.sort_by(|one, other| other.waited.total_cmp(&one.waited));
        // A place that could not be reached is left for a moment, and its wait goes on counting.
        let is_put_off = |stop| self.state.setbacks.get(&self.layout.spot(stop).name).is_some_and(|it| now < it.until);
        let is_tray_stuck = wants.iter().any(|want| want.need == Need::Delivery && is_put_off(want.stop()));
        wants.retain(|want| !(is_put_off(want.stop()) || is_tray_stuck && want.need == Need::Food));
        Outlook { layout: &self.layout, from: self.layout.stop(&self.state.last).unwrap_or(Stop::Kitchen), wants }
    }

    /// The robot now stands at this table.
    fn reach(&mut self, now: Duration, tables: &[TableStatus], index: usize) -> Move {
        let table = &tables[index];
        let has = |wanted| self.needs_of(now, table).any(|(need, _)| need == wanted);
        let is_carried = |table: &&TableStatus| table.errand.as_ref().is_some_and(|it| it.kind == ErrandKind::Unload);
        let purpose = match () {
            // A call from there still stands, and is answered after the serving.
            () if has(Need::Delivery) => {
                Purpose::Serve { is_tray_shared: tables.iter().filter(is_carried).count() > 1 }
            }
            () if has(Need::Greeting) => Purpose::Greet,
            () if has(Need::Call) || self.state.sent_to.as_ref() == Some(&table.place) => Purpose::Answer,
            () if has(Need::Order) || has(Need::Check) => Purpose::Prompt,
            () => Purpose::Resume,
        };
        if matches!(purpose, Purpose::Greet | Purpose::Answer) {
            self.forget(table);
        }
        self.state.sent_to.take_if(|place| *place == table.place);
        (self.state.last, self.state.is_at_table) = (table.place.clone(), true);
        Move::Stand(self.post(), purpose)
    }

    fn stage_of(&self, table: &TableStatus) -> TableStage {
        let is_new = [TableStage::Free, TableStage::Leaving].contains(&table.stage)
            && self.state.calls.contains_key(&table.place);
        if is_new { TableStage::Seated } else { table.stage }
    }
}
