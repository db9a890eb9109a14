//! All that is known under one id: a kiosk, a robot, a kitchen or a console.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::Serialize;
use ts_rs::TS;
use understudy_wire::{Channel, CommandResult, CommandState, Dish, KioskState, Status};

use super::book::Book;
use super::counter::Counter;
use super::kiosk::KioskSummary;
use super::talk::{Narrator, Talk};
use super::{LONGEST_SILENCE, Millis};

/// The fields that are not skipped go to the page.
#[derive(Default, Serialize, TS)]
pub struct Device {
    pub kind: String,
    host: String,
    pub online: bool,
    /// When it went offline, if that was while we watched.
    lost: Option<Millis>,
    /// It is offline, so its alerts cannot be acknowledged, and staff have muted them.
    pub silenced: bool,
    pub kiosk: Option<KioskSummary>,
    pub hold: Option<LatestHold>,
    #[serde(skip)]
    pub heartbeat: Millis,
    /// Our clock and its own, at one moment.
    #[serde(skip)]
    clocks: Option<(Millis, Timestamp)>,
    /// When each channel was last heard, since the console last connected.
    #[serde(skip)]
    pub heard_at: HashMap<Channel, Millis>,
    #[serde(skip)]
    pub book: Book,
    #[serde(skip)]
    pub counter: Counter,
    /// What of its latest state is kept through a restart.
    #[serde(skip)]
    pub kept: Option<KioskState>,
    #[serde(skip)]
    pub menu: Vec<Dish>,
    #[serde(skip)]
    pub narrator: Narrator,
    #[serde(skip)]
    pub talk: Talk,
}

#[derive(Serialize, TS)]
pub struct LatestHold {
    #[serde(skip)]
    pub id: String,
    pub held: bool,
    /// We heard the robot answer this very hold.
    pub answered: bool,
}

impl Device {
    pub fn hear_status(&mut self, now: Millis, status: &Status) {
        self.kind = status.kind.as_ref().map(ToString::to_string).unwrap_or_default();
        self.host = status.host.clone().unwrap_or_default();
        // A last will carries the time of start-up, which says nothing of the clock now.
        if status.online {
            (self.heartbeat, self.clocks) = (now, status.time.map(|time| (now, time)));
        }
        self.set_online(now, status.online);
    }

    /// Counts its silence from now.
    pub fn restart_timeout(&mut self, now: Millis) {
        if self.online {
            self.heartbeat = now;
        }
    }

    /// Marks it offline if its heartbeat is overdue, and says whether it did.
    pub fn expire(&mut self, now: Millis) -> bool {
        let is_overdue = self.online && now - self.heartbeat >= LONGEST_SILENCE;
        if is_overdue {
            self.set_online(now, false);
        }
        is_overdue
    }

    fn set_online(&mut self, now: Millis, online: bool) {
        if online != self.online {
            (self.online, self.lost, self.silenced) = (online, (!online).then_some(now), false);
        }
    }

    pub fn hear_state(&mut self, now: Millis, state: &KioskState) {
        let on_our_clock = self.clock_converter(now);
        self.kiosk = Some(KioskSummary::new(state, self.kiosk.as_ref(), &on_our_clock));
        // A state with no readable list of orders must not wipe the board.
        if let Some(orders) = &state.open_orders {
            self.book.hear_open_orders(orders, &on_our_clock);
            self.counter.hear_tabs(&state.tabs, on_our_clock);
            self.kept = Some(super::kept::worth_keeping(state));
        }
    }

    pub fn hear_hold(&mut self, id: String, held: bool) {
        let is_repeat = self.hold.as_ref().is_some_and(|it| !id.is_empty() && it.id == id && it.held == held);
        if !is_repeat {
            self.hold = Some(LatestHold { id, held, answered: false });
        }
    }

    /// Says whether it was the answer to the latest hold.
    pub fn hear_result(&mut self, result: &CommandResult) -> bool {
        let hold = self.hold.as_mut().filter(|hold| result.id.0 == hold.id && result.state == CommandState::Finished);
        hold.map(|hold| hold.answered = true).is_some()
    }

    /// Puts this device's times on our clock by how long ago they were on its own, which may be wrong by any amount.
    /// A time that its payload lacked counts as now.
    pub fn clock_converter(&self, now: Millis) -> impl Fn(Timestamp) -> Millis + use<> {
        let (ours, theirs) = self.clocks.unwrap_or_else(|| (now, Timestamp::now()));
        move |time| {
            if time == Timestamp::default() {
                now
            } else {
                now.min(ours + time.as_millisecond() - theirs.as_millisecond())
            }
        }
    }
}
