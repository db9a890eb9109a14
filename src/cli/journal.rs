//! The flags that say whose journal to read.

use std::path::PathBuf;

use jiff::civil::Date;
use understudy_shop::account::{Period, Tab};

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

    /// The tabs of some days, or of today.
    pub fn tabs(&self, first: Option<Date>, last: Option<Date>) -> anyhow::Result<(Vec<Tab>, Period)> {
        let period = crate::reports::local_days(first, last);
        anyhow::ensure!(
            period.first <= period.last,
            "--to is before the first day, {}; give that with --day",
            period.first
        );
        let journal = self.open()?;
        let tabs = journal.tabs_of(&period)?;
        warn_of_troubles(&journal);
        Ok((tabs, period))
    }
}

/// Says on standard error what could not be read.
pub fn warn_of_troubles(journal: &Journal) {
    journal.take_troubles().iter().for_each(|trouble| tracing::warn!("{trouble}"));
}
