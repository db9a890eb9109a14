//! `understudy export`: a day's orders and totals as CSV.

use std::io::Write;

use anyhow::Result;
use jiff::civil::Date;

use super::journal::JournalArgs;
use crate::reports::orders_csv;

/// Write a day's orders as CSV, with a last row for the total.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// The day, in this machine's time zone [default: today]
    #[arg(long, value_name = "YYYY-MM-DD")]
    day: Option<Date>,
    /// Include what the simulated till paid for
    #[arg(long)]
    simulated: bool,
    #[command(flatten)]
    journal: JournalArgs,
}

pub fn run(args: Args) -> Result<()> {
    let (mut tabs, period) = args.journal.tabs(args.day, None)?;
    let simulated = tabs.extract_if(.., |tab| tab.is_simulated() && !args.simulated);
    if simulated.filter(|tab| tab.orders().iter().any(|it| period.has(it.placed_at))).count() > 0 {
        tracing::warn!("left out what the simulated till paid for; --simulated includes it");
    }
    Ok(std::io::stdout().write_all(&orders_csv(&tabs, &period)?)?)
}
