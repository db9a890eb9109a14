//! Stand-ins for a robot, a kitchen and a till. Each is an MQTT client, as the real thing would be.

mod kitchen;
mod profile;
mod simulator;
mod tasks;

pub use kitchen::SimulatedKitchen;
pub use profile::RobotProfile;
pub use simulator::SimulatedRobot;
pub use tasks::Durations;
