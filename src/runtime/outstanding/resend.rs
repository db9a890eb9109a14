//! When to send a message again. A broker's acknowledgement does not mean that anyone got it.

use std::time::Duration;

const FIRST_WAIT: Duration = Duration::from_secs(2);
pub const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// A new one is due at once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resend {
    pub due: Duration,
    wait: Duration,
    /// The first sending that has had no answer.
    pub asked: Option<Duration>,
}

impl Resend {
    /// Whether to send now, which is then taken as done.
    pub fn take(&mut self, now: Duration) -> bool {
        let is_due = self.due <= now;
        if is_due {
            self.wait = (self.wait * 2).clamp(FIRST_WAIT, LONGEST_WAIT);
            self.due = now + self.wait;
            self.asked.get_or_insert(now);
        }
        is_due
    }

    /// For when the receiver or the broker has just come back.
    pub fn hurry(&mut self) {
        (self.due, self.wait) = Default::default();
    }

    pub fn answered(&mut self, now: Duration, ask_again_in: Duration) {
        *self = Self { due: now + ask_again_in, ..Self::default() };
    }
}
