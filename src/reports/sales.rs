//! Sales as one table, whose `section` column a spreadsheet can filter by.

use jiff::civil::Date;
use understudy_wire::{Sales, Tally};

use super::{as_text, to_csv};

const COLUMNS: [&str; 9] = ["from", "to", "section", "name", "count", "net", "tax", "total", "currency"];

/// `missing` names the kiosks whose sales are not in it.
pub fn sales_csv(reports: &[Sales], [first, last]: [Date; 2], missing: &[String]) -> anyhow::Result<Vec<u8>> {
    let start = |section: &str, name: String| {
        let mut row = COLUMNS.map(|_| String::new());
        row[..4].clone_from_slice(&[first.to_string(), last.to_string(), section.to_owned(), name]);
        row
    };
    let mut rows: Vec<_> = missing.iter().map(|kiosk| start("missing kiosk", as_text(kiosk))).collect();
    for report in reports {
        let mut add = |section: &str, name: String, Tally { count, total, tax }: Tally| {
            let (mut row, has_tax) = (start(section, name), ["sales", "tax rate", "hour"].contains(&section));
            let [net, tax, total] = [total - tax, tax, total].map(|amount| amount.figure(report.currency));
            let [net, tax] = if has_tax { [net, tax] } else { Default::default() };
            let count = if section == "tax rate" { String::new() } else { count.to_string() };
            row[4..].clone_from_slice(&[count, net, tax, total, report.currency.to_string()]);
            rows.push(row);
        };
        add("sales", String::new(), report.sold);
        report.by_rate.iter().for_each(|(rate, tally)| add("tax rate", rate.clone(), *tally));
        report.by_hour.iter().for_each(|(hour, tally)| add("hour", format!("{hour}:00"), *tally));
        for (section, tallies) in [
            ("item", &report.by_item),
            ("payments", &report.payments),
            ("refunds", &report.refunds),
            ("tips", &report.tips),
        ] {
            tallies.iter().for_each(|(name, tally)| add(section, as_text(name), *tally));
        }
        for (section, tally) in [
            ("free", report.free),
            ("voided", report.voided),
            ("unpaid", report.unpaid),
            ("owed back", report.owed_back),
        ] {
            add(section, String::new(), tally);
        }
    }
    to_csv(COLUMNS, rows)
}
