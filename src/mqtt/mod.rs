//! MQTT: topics, payloads, a connection that heals itself, and the embedded broker. See `docs/mqtt.md`.

mod address;
mod broker;
mod link;
mod login;
mod recent;
mod topic;
mod unanswered;
pub mod wire;

pub use address::BrokerAddress;
pub use broker::start_embedded_broker;
pub use link::{Link, LinkEvent, Received};
pub use login::{Broker, Login};
pub use recent::Recent;
pub use topic::{BadId, Channel, DeviceId, Topic};
pub use unanswered::Unanswered;

/// A name that no other process will pick.
pub fn random_id() -> String {
    format!("{:016x}", fastrand::u64(..))
}
