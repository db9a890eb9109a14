//! The flags that say whose journal to read.

use std::path::PathBuf;

use crate::journal::Journal;
use crate::mqtt::DeviceId;
use crate::runtime::Profile;

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Journal (as given to run)")]
pub struct JournalArgs {
    /// The kiosk's device profile
    #[arg(long, value_name = "NAME|FILE")]
    device: Option<String>,
    /// The kiosk's name [default: kiosk]
    #[arg(long)]
    id: Option<DeviceId>,
    /// The folder that has the journal [default: ~/.local/state/understudy/ID]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
}

impl JournalArgs {
    pub fn open(&self) -> anyhow::Result<Journal> {
        let mut profile = self.device.as_deref().map(Profile::load).transpose()?.unwrap_or_default();
        (profile.id, profile.state_dir) =
            (self.id.clone().or(profile.id), self.state_dir.clone().or(profile.state_dir));
        Journal::open_to_read(&profile.state_folder()?)
    }
}
