//! Where a kiosk stands and what it works with, and starting all of that.

use std::time::Duration;

use tokio::sync::watch;
use understudy_visit::rounds::Layout;

use super::buttons::CallButton;
use super::profile::{KitchenChoice, RobotChoice};
use super::{Checkout, Kiosk, Live, Sound};
use crate::journal::Journal;
use crate::mqtt::{Broker, DeviceId};
use crate::robot::{RobotProfile, SimulatedKitchen, SimulatedRobot};

const USUAL_LONG_OUTAGE: Duration = Duration::from_secs(600);

pub struct Site {
    pub id: DeviceId,
    /// The name at the top of the screen.
    pub title: String,
    pub place: String,
    /// The tables, if the kiosk rides on a robot that serves several.
    pub layout: Option<Layout>,
    pub buttons: Vec<CallButton>,
    pub has_simulated_guests: bool,
    pub robot: RobotChoice,
    pub robot_profile: RobotProfile,
    pub kitchen: KitchenChoice,
    pub checkout: Checkout,
    /// After this long, what was under way may no longer be wanted.
    pub long_outage: Duration,
    pub home_assistant: bool,
}

impl Site {
    /// The table that the kiosk is dealing with, or else the one place where it stands.
    pub(super) fn place_of(&self, kiosk: &Kiosk) -> String {
        kiosk.floor.post().place().unwrap_or(&self.place).to_owned()
    }

    /// A kiosk's site when nothing is real and nothing has been set.
    pub fn simulated(id: DeviceId, kiosk: &Kiosk) -> Self {
        Self {
            id,
            title: kiosk.scenario().title.clone(),
            place: kiosk.place().to_owned(),
            layout: None,
            buttons: Vec::new(),
            has_simulated_guests: false,
            robot: RobotChoice::Simulated,
            robot_profile: RobotProfile::default(),
            kitchen: KitchenChoice::Simulated,
            checkout: Checkout::default(),
            long_outage: USUAL_LONG_OUTAGE,
            home_assistant: false,
        }
    }

    pub fn robot_id(&self) -> Option<DeviceId> {
        match &self.robot {
            RobotChoice::Simulated => Some(self.id.companion("robot")),
            RobotChoice::Real(id) => Some(id.clone()),
            RobotChoice::None => None,
        }
    }

    /// Goes on from the journal, and connects the kiosk and whatever is simulated. It needs a Tokio runtime.
    pub fn open(self, kiosk: &Kiosk, sound: Sound, broker: &Broker, journal: Journal) -> anyhow::Result<Live> {
        let (actions, latest) = watch::channel(self.robot_profile.durations(kiosk.scenario()));
        if let (RobotChoice::Simulated, Some(id)) = (&self.robot, self.robot_id()) {
            tokio::spawn(SimulatedRobot::connect(broker, id, move || latest.borrow().clone()).run(|_| {}));
        }
        if self.kitchen == KitchenChoice::Simulated {
            tokio::spawn(SimulatedKitchen::connect(broker, &self.id).run());
        }
        Live::start(self, kiosk, sound, broker, journal, actions)
    }
}
