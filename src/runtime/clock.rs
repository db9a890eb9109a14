//! The kiosk's steady clock. It never follows the calendar, which can jump, and it runs on through a restart.

use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    /// Names this run of the machine.
    boot: String,
    /// The time when the machine started.
    base: Duration,
}

impl Clock {
    /// Goes on from a stored clock. A machine with no real-time clock cannot tell how long it was off, so after it has
    /// restarted the time is taken to be at least `if_rebooted`.
    pub fn resume(stored: Option<Self>, if_rebooted: Duration) -> Self {
        let boot =
            std::fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_else(|_| crate::mqtt::random_id());
        stored
            .filter(|stored| stored.boot == boot.trim())
            .unwrap_or(Self { boot: boot.trim().to_owned(), base: if_rebooted })
    }

    pub fn now(&self) -> Duration {
        self.base + Duration::try_from(clock_gettime(ClockId::Boottime)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_runs_on_through_a_restart_of_the_program_and_leaps_at_one_of_the_machine() {
        let (first, much_later) = (Clock::resume(None, Duration::ZERO), Duration::from_secs(1 << 40));
        assert_eq!(Clock::resume(Some(first.clone()), much_later), first);
        assert!(Clock::resume(Some(Clock { boot: "earlier".to_owned(), ..first }), much_later).now() > much_later);
    }
}
