//! Where a kiosk stands and what it works with, and starting all of that.

use std::path::PathBuf;
use std::time::Duration;

use super::dispatch::Dispatch;
use super::profile::{KitchenChoice, RobotChoice};
use super::{Kiosk, Live, Sound};
use crate::mqtt::{Broker, DeviceId};
use crate::robot::{Durations, SimulatedKitchen, SimulatedRobot};
use crate::scenario::{By, Mode, Scenario};

/// For an action whose scenario gives no `seconds`.
const USUAL_SECONDS: u32 = 3;

pub struct Site {
    pub id: DeviceId,
    /// The name at the top of the screen.
    pub title: String,
    pub place: String,
    pub robot: RobotChoice,
    pub kitchen: KitchenChoice,
    pub state_dir: PathBuf,
}

impl Site {
    pub fn robot_id(&self) -> Option<DeviceId> {
        match &self.robot {
            RobotChoice::Simulated => Some(self.id.companion("robot")),
            RobotChoice::Real(id) => Some(id.clone()),
            RobotChoice::None => None,
        }
    }

    /// Connects the kiosk, and whatever is simulated, to the broker. It needs a Tokio runtime.
    pub fn open(self, kiosk: Kiosk, sound: Sound, broker: &Broker) -> anyhow::Result<Live> {
        if let (RobotChoice::Simulated, Some(id)) = (&self.robot, self.robot_id()) {
            tokio::spawn(SimulatedRobot::connect(broker, id, robot_durations(kiosk.scenario())).run(|_| {}));
        }
        if self.kitchen == KitchenChoice::Simulated {
            tokio::spawn(SimulatedKitchen::connect(broker, &self.id).run());
        }
        Ok(Live::new(kiosk, Dispatch::connect(broker, self)?, sound))
    }
}

/// A scenario's robot actions, and how long a simulated robot takes over each.
pub fn robot_durations(scenario: &Scenario) -> Durations {
    let actions = scenario.kinds.iter().filter(|kind| kind.mode == Mode::Action && kind.rule.by == Some(By::Robot));
    actions.map(|it| (it.name.clone(), Duration::from_secs(it.rule.seconds.unwrap_or(USUAL_SECONDS).into()))).collect()
}
