//! The account as spreadsheets: a day's orders row by row, and sales for a bookkeeper.

mod orders;
mod sales;

use jiff::civil::Date;
use jiff::tz::TimeZone;
pub use orders::orders_csv;
pub use sales::sales_csv;
use understudy_shop::account::Period;

/// Days in this machine's time zone. The first is today unless it is given, and the last is the first.
pub fn local_days(first: Option<Date>, last: Option<Date>) -> Period {
    let first = first.unwrap_or_else(|| jiff::ZonedDateTime::now().date());
    Period { first, last: last.unwrap_or(first), zone: TimeZone::system() }
}

fn to_csv<const COLUMNS: usize>(header: [&str; COLUMNS], rows: Vec<[String; COLUMNS]>) -> anyhow::Result<Vec<u8>> {
    let mut csv = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    csv.write_record(header)?;
    rows.iter().try_for_each(|row| csv.write_record(row))?;
    let csv = csv.into_inner()?;
    // Without the mark, spreadsheets take the file for a Windows encoding.
    let mark = if csv.is_ascii() { "" } else { "\u{feff}" };
    Ok([mark.as_bytes(), &csv].concat())
}

/// A spreadsheet reads a cell that starts with anything but a letter as a formula, a number or a date if it can.
fn as_text(words: &str) -> String {
    let words = words.replace(understudy_problem::is_disruptive, " ");
    if words.chars().next().is_none_or(char::is_alphabetic) { words } else { format!("'{words}") }
}
