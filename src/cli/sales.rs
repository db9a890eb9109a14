//! `understudy sales`: one kiosk's sales as CSV.

use std::io::Write;

use anyhow::Result;
use jiff::civil::Date;
use understudy_shop::account::sales;

use super::journal::JournalArgs;
use crate::reports::sales_csv;

/// Write sales by tax rate, hour, item and way of payment as CSV, for a bookkeeper.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// The first day, in this machine's time zone [default: today]
    #[arg(long, value_name = "YYYY-MM-DD")]
    day: Option<Date>,
    /// The last day [default: the first]
    #[arg(long, value_name = "YYYY-MM-DD")]
    to: Option<Date>,
    #[command(flatten)]
    journal: JournalArgs,
}

pub fn run(args: Args) -> Result<()> {
    let (tabs, period) = args.journal.tabs(args.day, args.to)?;
    Ok(std::io::stdout().write_all(&sales_csv(&sales(&tabs, &period), [period.first, period.last], &[])?)?)
}
