//! Vehicles that are online under other topics than the profile's, which is the usual reason why one does not answer.

use std::collections::BTreeMap;

use super::state::Connection;
use crate::robot::profile::{Vehicle, Version};

/// Every vehicle retains a message here.
pub const EVERY_CONNECTION: &str = "+/+/+/+/connection";
const MOST_KNOWN: usize = 256;

/// The version that each speaks, by its topic.
#[derive(Default)]
pub struct Strangers(BTreeMap<String, String>);

impl Strangers {
    pub fn hear(&mut self, topic: &str, connection: Connection) {
        self.0.remove(topic);
        if connection.is_online() && self.0.len() < MOST_KNOWN {
            self.0.insert(topic.to_owned(), connection.version);
        }
    }

    /// What to change in the profile, if a vehicle with its maker and serial number is among them.
    pub fn namesake(&self, ours: &Vehicle) -> Option<String> {
        let names = format!("/{}/{}/connection", ours.manufacturer.get_ref(), ours.serial_number.get_ref());
        let (topic, version) = self.0.iter().find(|(topic, _)| topic.ends_with(&names))?;
        let (interface, root) = (topic.split('/').next()?, topic.trim_end_matches("/connection"));
        let Some(known) = Version::named(version) else {
            return Some(format!("the vehicle speaks VDA 5050 {version:?} on {root}, and not 2.0, 2.1 or 3.0"));
        };
        let changes = [
            (known.level() != ours.version.level()).then(|| format!("version = {:?}", known.name())),
            (interface != ours.interface()).then(|| format!("interface = {interface:?}")),
        ];
        let changes = changes.into_iter().flatten().reduce(|one, other| format!("{one} and {other}"))?;
        Some(format!("the vehicle speaks VDA 5050 {} on {root}; set {changes} in the robot profile", known.name()))
    }

    /// The first few, any of which may be ours under another name.
    pub fn listed(&self) -> Option<String> {
        let roots: Vec<&str> = self.0.keys().take(3).map(|topic| topic.trim_end_matches("/connection")).collect();
        (!roots.is_empty()).then(|| roots.join(", "))
    }
}
