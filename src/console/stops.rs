//! The stops that robots have yet to answer. They are stored, and sent again until each has.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use understudy_wire::Hold;

use crate::mqtt::{DeviceId, random_id};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    stops: BTreeMap<DeviceId, String>,
}

/// The default keeps them nowhere.
#[derive(Default)]
pub struct Stops {
    path: Option<PathBuf>,
    /// Each robot with the id of its stop.
    unanswered: BTreeMap<DeviceId, String>,
    /// Those whose stop the broker has echoed. What comes for the others is older than their stop.
    echoed: BTreeSet<DeviceId>,
    has_changed: bool,
}

impl Stops {
    pub fn open(folder: &Path) -> Self {
        let path = folder.join("stops.json");
        let stored = std::fs::read(&path).ok().map(|bytes| serde_json::from_slice::<Stored>(&bytes));
        let unanswered = match stored {
            Some(Ok(Stored { format: FORMAT, stops })) => stops,
            Some(_) => {
                tracing::warn!(
                    "passed over {}, which cannot be read; check that the robots have stopped",
                    path.display()
                );
                BTreeMap::new()
            }
            None => BTreeMap::new(),
        };
        Self { path: Some(path), unanswered, ..Self::default() }
    }

    pub(super) fn due(&self) -> Vec<(DeviceId, Hold)> {
        self.unanswered.iter().map(|(robot, id)| (robot.clone(), Hold { id: id.clone(), held: true })).collect()
    }

    /// Notes that staff have stopped or released a robot, and gives the message for it.
    pub(super) fn set(&mut self, robot: &DeviceId, held: bool) -> Hold {
        let id = random_id();
        self.forget(robot);
        self.unanswered.extend(held.then(|| (robot.clone(), id.clone())));
        self.has_changed = true;
        Hold { id, held }
    }

    /// Follows a robot's `hold` topic, and gives whether the message still counts.
    pub(super) fn hear_hold(&mut self, robot: &DeviceId, hold: &Hold, is_retained: bool) -> bool {
        let Some(id) = self.unanswered.get(robot) else { return true };
        if *id == hold.id {
            self.echoed.insert(robot.clone());
            return true;
        }
        let is_later_release = !hold.held && !is_retained && self.echoed.contains(robot);
        if is_later_release {
            self.forget(robot);
        }
        is_later_release
    }

    /// Takes in the id of something that a robot has finished.
    pub(super) fn hear_answer(&mut self, robot: &DeviceId, id: &str) {
        if self.unanswered.get(robot).is_some_and(|stop| stop == id) {
            self.forget(robot);
        }
    }

    pub(super) fn forget(&mut self, robot: &DeviceId) {
        self.echoed.remove(robot);
        self.has_changed |= self.unanswered.remove(robot).is_some();
    }

    /// Writes only when something has changed. A failure holds no stop up.
    pub(super) fn store(&mut self) {
        let Some(path) = self.path.as_ref().filter(|_| std::mem::take(&mut self.has_changed)) else { return };
        let text = serde_json::json!(Stored { format: FORMAT, stops: self.unanswered.clone() }).to_string();
        crate::text_file::write(path, &text).unwrap_or_else(|error| tracing::warn!("{error:#}"));
    }
}
