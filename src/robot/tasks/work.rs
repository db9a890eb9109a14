//! What a robot has in hand, and whose turn it is when kiosks share one tray.

use serde::{Deserialize, Serialize};
use understudy_wire::{CommandId, SentCommand};

use crate::mqtt::DeviceId;
use crate::robot::RobotProfile;
use crate::robot::body::{Brake, Task};

/// All of it outlasts a restart.
#[derive(Default, Serialize, Deserialize)]
pub struct Work {
    pub(super) queue: Vec<Task>,
    pub(super) current: Option<Task>,
    pub(super) brake: Brake,
    load: Option<Load>,
}

/// What is on the tray.
#[derive(Serialize, Deserialize)]
struct Load {
    kiosk: DeviceId,
    unloaded_by: String,
    /// Other kiosks wait.
    is_reserved: bool,
    /// For how many tables beside the next there are dishes.
    #[serde(default)]
    more_tables: usize,
}

impl Load {
    fn is_unloaded_by(&self, command: &SentCommand) -> bool {
        command.from == self.kiosk && command.action == self.unloaded_by
    }
}

impl Work {
    pub(super) fn find(&mut self, id: &CommandId) -> Option<&mut Task> {
        self.current.iter_mut().chain(&mut self.queue).find(|task| task.command.id == *id)
    }

    /// The delivery of what is on the tray, or else the oldest command that the tray allows.
    pub(super) fn take_next(&mut self) -> Option<Task> {
        let is_delivery = |task: &Task| self.load.as_ref().is_some_and(|load| load.is_unloaded_by(&task.command));
        let is_allowed =
            |task: &Task| self.load.as_ref().is_none_or(|it| !it.is_reserved || it.kiosk == task.command.from);
        let next = self.queue.iter().position(is_delivery).or_else(|| self.queue.iter().position(is_allowed))?;
        Some(self.queue.remove(next))
    }

    pub(super) fn end_reservation(&mut self) {
        if let Some(load) = &mut self.load {
            load.is_reserved = false;
        }
    }

    /// Refuses to bring one table's dishes to another.
    pub(super) fn note_start(&mut self, command: &SentCommand, profile: &RobotProfile) -> Result<(), &'static str> {
        let unloads = profile.actions.keys().any(|action| profile.unloading(action) == Some(&command.action));
        if unloads && !self.load.as_ref().is_some_and(|load| load.is_unloaded_by(command)) {
            return Err("it carries nothing for this place");
        }
        if profile.unloading(&command.action).is_some() {
            self.load = None;
        }
        Ok(())
    }

    pub(super) fn note_end(&mut self, command: &SentCommand, is_finished: bool, profile: &RobotProfile) {
        if let Some(then) = profile.unloading(&command.action).filter(|_| is_finished) {
            let tables = command.args.get("loads").and_then(|loads| loads.as_array()).map_or(1, Vec::len);
            let (kiosk, more_tables) = (command.from.clone(), tables.saturating_sub(1));
            self.load = Some(Load { kiosk, unloaded_by: then.clone(), is_reserved: true, more_tables });
        } else if let Some(load) = self.load.as_mut().filter(|load| load.is_unloaded_by(command)) {
            if load.more_tables > 0 {
                load.more_tables -= usize::from(is_finished);
                return;
            }
            // After a failure the load is still there for a second try.
            self.load.take_if(|_| is_finished);
            self.end_reservation();
        }
    }
}
