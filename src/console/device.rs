//! All that is known under one id: a kiosk, a robot, a kitchen or a console.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use super::book::Book;
use super::kiosk::Kiosk;
use super::loose::Loose;
use super::stock::Dish;
use super::talk::{Listener, Talk};
use super::{LONGEST_SILENCE, Millis};

/// What is serialized is the page's `Device`.
#[derive(Default, Serialize)]
pub struct Device {
    pub kind: String,
    host: String,
    pub online: bool,
    /// When it went offline, if that was while we watched.
    lost: Option<Millis>,
    /// It is offline, so its alerts cannot be acknowledged, and staff have had enough of their sound.
    pub silenced: bool,
    pub kiosk: Option<Kiosk>,
    pub hold: Option<Hold>,
    #[serde(skip)]
    pub heartbeat: Millis,
    /// Our clock and its own, at one moment.
    #[serde(skip)]
    clocks: Option<(Millis, Timestamp)>,
    #[serde(skip)]
    pub book: Book,
    #[serde(skip)]
    pub menu: Vec<Dish>,
    #[serde(skip)]
    pub listener: Listener,
    #[serde(skip)]
    pub talk: Talk,
}

#[derive(Serialize)]
pub struct Hold {
    #[serde(skip)]
    pub id: String,
    pub held: bool,
    /// We heard the robot answer this very hold.
    pub answered: bool,
}

impl Device {
    pub fn hear_status(&mut self, now: Millis, status: &Value) {
        let Some(online) = status["online"].as_bool() else { return };
        (self.kind, self.host) = (status["kind"].text(), status["host"].text());
        // A last will carries the time of start-up, which says nothing of the clock now.
        if online {
            (self.heartbeat, self.clocks) = (now, status["time"].time().map(|time| (now, time)));
        }
        self.set_online(now, online);
    }

    pub fn excuse(&mut self, now: Millis) {
        if self.online {
            self.heartbeat = now;
        }
    }

    /// Says whether it has just been given up on.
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

    pub fn hear_state(&mut self, now: Millis, state: &Value) {
        let moment = self.moments(now);
        self.kiosk = Some(Kiosk::read(state, self.kiosk.as_ref(), &moment));
        // A state that cannot be read must not wipe the board.
        if state["open_orders"].is_array() {
            self.book.hear_open_orders(state["open_orders"].list(), |order| moment(&order["placed_at"]));
        }
    }

    pub fn hear_hold(&mut self, id: String, held: bool) {
        let is_repeat = self.hold.as_ref().is_some_and(|it| !id.is_empty() && it.id == id && it.held == held);
        if !is_repeat {
            self.hold = Some(Hold { id, held, answered: false });
        }
    }

    /// Says whether it was the answer to the latest hold.
    pub fn hear_result(&mut self, result: &Value) -> bool {
        let hold = self.hold.as_mut().filter(|hold| result["id"] == *hold.id && result["state"] == "finished");
        hold.map(|hold| hold.answered = true).is_some()
    }

    /// Puts this device's times on our clock by how long ago they were on its own, which may be wrong by any amount.
    pub fn moments(&self, now: Millis) -> impl Fn(&Value) -> Millis + use<> {
        let (ours, theirs) = self.clocks.unwrap_or_else(|| (now, Timestamp::now()));
        move |time| time.time().map_or(now, |time| now.min(ours + time.as_millisecond() - theirs.as_millisecond()))
    }
}
