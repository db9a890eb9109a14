//! Keeps the board in a file, so that a kiosk that is down while the console and the broker restart keeps its tickets.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use understudy_shop::Stock;
use understudy_wire::{KioskState, PaymentStatus, Screen};

use super::fleet::Fleet;
use super::message::Message;
use crate::mqtt::DeviceId;

const FORMAT: u32 = 1;

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Stored {
    format: u32,
    /// Each with the payments that it has yet to hear of.
    kiosks: BTreeMap<DeviceId, (KioskState, Vec<PaymentStatus>)>,
    stock: Stock,
}

/// The default keeps it nowhere.
#[derive(Default)]
pub struct KeptBoard {
    path: Option<PathBuf>,
    stored: Stored,
}

/// The open orders and tabs, and nothing of the conversation.
pub(super) fn worth_keeping(state: &KioskState) -> KioskState {
    let screen = Screen { title: state.screen.title.clone(), place: state.screen.place.clone(), ..Screen::default() };
    let tabs = state.tabs.iter().filter(|tab| !tab.settled).cloned().collect();
    KioskState { screen, tabs, open_commands: Vec::new(), alerts: Vec::new(), floor: None, ..state.clone() }
}

impl KeptBoard {
    pub fn open(folder: &Path) -> Self {
        let path = folder.join("board.json");
        let stored = match std::fs::read(&path).ok().map(|bytes| serde_json::from_slice::<Stored>(&bytes)) {
            Some(Ok(stored @ Stored { format: FORMAT, .. })) => stored,
            Some(_) => {
                let aside = path.with_extension("json.damaged");
                tracing::warn!(
                    "{} cannot be read, and is now {}; check the payments on the board",
                    path.display(),
                    aside.display()
                );
                _ = std::fs::rename(&path, aside);
                Stored::default()
            }
            None => Stored::default(),
        };
        Self { path: Some(path), stored }
    }

    /// Each kiosk is offline until it says otherwise.
    pub(super) fn restore(&self, fleet: &mut Fleet) {
        fleet.hear(0, &DeviceId::shop(), Message::Stock(self.stored.stock.clone()));
        for (id, (state, payments)) in &self.stored.kiosks {
            fleet.device(id).into_iter().for_each(|device| device.counter.unheard.clone_from(payments));
            fleet.hear(0, id, Message::State(Box::new(state.clone())));
        }
    }

    /// Writes only when something has changed.
    pub(super) fn store(&mut self, fleet: &Fleet) {
        let Some(path) = &self.path else { return };
        let kiosks = fleet
            .devices
            .iter()
            .filter_map(|(id, it)| Some((id.clone(), (it.kept.clone()?, it.counter.unheard.clone()))));
        let stored = Stored { format: FORMAT, kiosks: kiosks.collect(), stock: fleet.stock.clone() };
        if stored != self.stored {
            // It has guests' names and allergies.
            let written = crate::text_file::write(path, &serde_json::json!(stored).to_string())
                .and_then(|()| Ok(std::fs::set_permissions(path, PermissionsExt::from_mode(0o600))?));
            written.map_or_else(|error| tracing::warn!("{error:#}"), |()| self.stored = stored);
        }
    }
}
