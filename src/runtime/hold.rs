//! Whether the robot is held. Kiosks that share a robot share its `hold` topic, so the switch can move from either end.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;

use super::profile::RobotChoice;
use super::site::Site;
use crate::mqtt::{random_id, wire};
use crate::visit::Input;

#[derive(Default)]
pub struct HoldSwitch {
    held: bool,
    /// Our own change, until the broker echoes it. Whatever comes before the echo is older, and must not undo it.
    unechoed: Option<String>,
    is_unsent: bool,
    /// A file that exists while a real robot is held, since the embedded broker forgets all when the kiosk stops.
    marker: Option<PathBuf>,
}

impl HoldSwitch {
    pub fn restore(site: &Site) -> anyhow::Result<Self> {
        let mut switch = Self::default();
        if let RobotChoice::Real(robot) = &site.robot {
            let folder = &site.state_dir;
            fs::create_dir_all(folder).with_context(|| {
                format!("cannot keep state in {}; choose a folder with --state-dir", folder.display())
            })?;
            let marker = folder.join(format!("{robot}.held"));
            switch.set(marker.exists());
            switch.marker = Some(marker);
        }
        Ok(switch)
    }

    pub fn is_held(&self) -> bool {
        self.held
    }

    /// Moves the switch from this end.
    pub fn set(&mut self, held: bool) {
        if held != self.held {
            self.store(held);
            (self.unechoed, self.is_unsent) = (Some(random_id()), true);
        }
    }

    /// After a reconnection the broker may have missed our change, or lost a hold.
    pub fn repeat(&mut self) {
        if self.held || self.unechoed.is_some() {
            (self.unechoed, self.is_unsent) = (Some(random_id()), true);
        }
    }

    pub fn take_unsent(&mut self) -> Option<wire::Hold> {
        let id = self.unechoed.clone().filter(|_| std::mem::take(&mut self.is_unsent))?;
        Some(wire::Hold { id, held: self.held })
    }

    /// Follows the topic, and gives the input that tells the core of someone else's change.
    pub fn hear(&mut self, hold: &wire::Hold) -> Option<Input> {
        self.unechoed.take_if(|id| *id == hold.id);
        if self.unechoed.is_some() || hold.held == self.held {
            return None;
        }
        self.store(hold.held);
        Some(if hold.held { Input::Hold } else { Input::Release })
    }

    fn store(&mut self, held: bool) {
        self.held = held;
        if let Some(marker) = &self.marker
            && let Err(error) = if held { fs::write(marker, "") } else { fs::remove_file(marker) }
        {
            tracing::warn!("cannot update {}: {error}", marker.display());
        }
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
        switch.set(true);
        switch.take_unsent();
        switch.repeat();
        let sent = switch.take_unsent().unwrap();
        assert_eq!((switch.hear(&foreign(false)), switch.hear(&sent)), (None, None));
        assert!(sent.held && switch.is_held());
        assert_eq!(switch.hear(&foreign(false)), Some(Input::Release));
    }

    #[test]
    fn another_kiosks_stop_is_followed_and_not_sent_back() {
        let mut switch = HoldSwitch::default();
        assert_eq!(switch.hear(&foreign(true)), Some(Input::Hold));
        switch.set(true);
        assert!(switch.is_held() && switch.take_unsent().is_none());
    }
}
