//! Whether the robot is held. Kiosks that share a robot share its `hold` topic, so the switch can move from either end.

use std::time::Duration;

use crate::mqtt::{random_id, wire};
use crate::visit::Input;

/// A stop that the robot has not confirmed in this time needs a person.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct HoldSwitch {
    held: bool,
    /// Our own change, until the broker echoes it. Whatever comes before the echo is older, and must not undo it.
    unechoed: Option<String>,
    is_unsent: bool,
    /// The latest change, until the robot answers it.
    unconfirmed: Option<String>,
    pub complains_at: Option<Duration>,
}

impl HoldSwitch {
    pub fn is_held(&self) -> bool {
        self.held
    }

    pub fn is_confirmed(&self) -> bool {
        self.unconfirmed.is_none()
    }

    /// Moves the switch from this end.
    pub fn set(&mut self, now: Duration, held: bool) {
        if held != self.held {
            self.held = held;
            self.complains_at = held.then_some(now + PATIENCE);
            self.send();
        }
    }

    /// After a reconnection the broker may have missed our change, or lost a hold.
    pub fn repeat(&mut self) {
        if self.held || self.unechoed.is_some() {
            self.send();
        }
    }

    fn send(&mut self) {
        let id = Some(random_id());
        (self.unconfirmed, self.unechoed, self.is_unsent) = (id.clone(), id, true);
    }

    pub fn take_unsent(&mut self) -> Option<wire::Hold> {
        let id = self.unechoed.clone().filter(|_| std::mem::take(&mut self.is_unsent))?;
        Some(wire::Hold { id, held: self.held })
    }

    /// Follows the topic, and gives the input that tells the core of someone else's change.
    pub fn hear(&mut self, hold: &wire::Hold, is_retained: bool) -> Option<Input> {
        let is_echo = self.unechoed.take_if(|id| *id == hold.id).is_some();
        if is_echo || self.unechoed.is_some() {
            return None;
        }
        let has_moved = std::mem::replace(&mut self.held, hold.held) != hold.held;
        self.complains_at = self.complains_at.filter(|_| hold.held);
        if is_retained && hold.held {
            // The robot's answer to that one is long gone.
            self.send();
        } else if has_moved || self.unconfirmed.is_some() {
            self.unconfirmed = Some(hold.id.clone());
        }
        has_moved.then_some(if hold.held { Input::Hold } else { Input::Release })
    }

    /// Takes in the id of something that the robot has finished, and gives whether it was the latest change.
    pub fn confirm(&mut self, id: &str) -> bool {
        let is_latest = self.unconfirmed.take_if(|latest| latest == id).is_some();
        self.complains_at = self.complains_at.filter(|_| !is_latest);
        is_latest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn foreign(held: bool) -> wire::Hold {
        wire::Hold { id: "theirs".to_owned(), held }
    }

    #[test]
    fn an_old_release_does_not_undo_a_stop_made_while_the_broker_was_away() {
        let mut switch = HoldSwitch::default();
        switch.set(Duration::ZERO, true);
        switch.take_unsent();
        switch.repeat();
        let sent = switch.take_unsent().unwrap();
        assert_eq!((switch.hear(&foreign(false), true), switch.hear(&sent, false)), (None, None));
        assert!(sent.held && switch.is_held());
        assert_eq!(switch.hear(&foreign(false), false), Some(Input::Release));
    }

    #[test]
    fn another_kiosks_stop_is_followed_and_not_sent_back() {
        let mut switch = HoldSwitch::default();
        assert_eq!(switch.hear(&foreign(true), false), Some(Input::Hold));
        switch.set(Duration::ZERO, true);
        assert!(switch.is_held() && switch.take_unsent().is_none());
    }

    #[test]
    fn only_the_answer_to_the_latest_change_confirms_it() {
        let mut switch = HoldSwitch::default();
        switch.hear(&foreign(true), false);
        switch.set(Duration::ZERO, false);
        switch.set(Duration::ZERO, true);
        let sent = switch.take_unsent().unwrap();
        assert!(!switch.confirm("theirs") && !switch.is_confirmed() && switch.complains_at.is_some());
        assert!(switch.confirm(&sent.id) && switch.is_confirmed() && switch.complains_at.is_none());
    }
}
