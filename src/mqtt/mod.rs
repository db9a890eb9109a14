//! MQTT: a connection that heals itself, and the embedded broker. See `docs/mqtt.md`.

mod address;
mod broker;
mod link;
mod login;
mod recent;

pub use address::BrokerAddress;
pub use broker::start_embedded_broker;
use jiff::Timestamp;
pub use link::{Link, LinkEvent, Received};
pub use login::{Broker, Login, read_secret};
pub use recent::Recent;
pub use understudy_wire::{BadId, Channel, DeviceId, Topic};

/// A name that no other process will pick.
pub fn random_id() -> String {
    understudy_visit::random_id(&mut fastrand::Rng::new())
}

/// The time in whole seconds, which every RFC 3339 reader takes.
pub fn now() -> Timestamp {
    let now = Timestamp::now();
    Timestamp::from_second(now.as_second()).unwrap_or(now)
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}
