//! What outlives a visit: the account, the hold, pick-up numbers, stock and turn ids.

pub mod account;
mod claims;
mod numbers;
mod stock;

use std::time::Duration;

pub use claims::Claims;
use jiff::civil::DateTime;
pub use numbers::Numbers;
use serde::{Deserialize, Serialize};
pub use stock::Stock;
use understudy_wire::TurnId;

/// What one kiosk carries from each visit to the next, and through a restart.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shop {
    /// The robot has been stopped.
    pub held: bool,
    pub numbers: Numbers,
    /// The latest list of options, in any visit.
    pub turn: TurnId,
    /// The local time at which the kiosk's steady clock read 0.
    #[serde(default)]
    pub clock_start: DateTime,
    /// The names of what is sold out, which are stored with the stock that they come from.
    #[serde(skip)]
    pub sold_out: Vec<String>,
}

impl Shop {
    pub fn local_time(&self, now: Duration) -> DateTime {
        self.clock_start.saturating_add(now)
    }

    pub fn set_local_time(&mut self, now: Duration, time: DateTime) {
        self.clock_start = time.saturating_sub(now);
    }

    pub fn next_turn(&self) -> TurnId {
        TurnId(self.turn.0 + 1)
    }
}
