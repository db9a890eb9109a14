//! The account in the journal. An open tab is there twice, so that one damaged page cannot lose it.

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, OptionalExtension, Params, params};
use serde_json::json;
use understudy_shop::account::{Deed, Entry, Period, Tab};
use understudy_wire::{OrderId, OrderState, VisitId};

use super::{Journal, Kind};

/// An unsettled tab whose record is lost opens again if it is this young.
const MOST_AGE: SignedDuration = SignedDuration::from_hours(7 * 24);

/// Adds a tab's entries from a place on, and marks it open.
pub(super) fn store(connection: &Connection, tab: &Tab, from: usize, day: &str) -> rusqlite::Result<()> {
    add_entries(connection, tab, from, "INSERT")?;
    // A record that names its visit keeps it, and so its guests' words. Those are needed until the food is made.
    let is_to_be_made = tab.is_short_of(OrderState::Ready);
    let copy: Vec<Entry> =
        tab.entries().iter().map(|it| if is_to_be_made { it.clone() } else { it.without_words() }).collect();
    let sql = "INSERT INTO records (kind, id, visit, day, is_open, body) VALUES ('tab', ?, ?, ?, 1, ?) \
               ON CONFLICT (kind, id) DO UPDATE SET is_open = 1, visit = excluded.visit, body = excluded.body";
    let values = params![tab.visit().0, is_to_be_made.then_some(&tab.visit().0), day, json!(copy).to_string()];
    connection.prepare_cached(sql)?.execute(values).map(drop)
}

pub(super) fn close(connection: &Connection, visit: &VisitId) -> rusqlite::Result<()> {
    let sql = "UPDATE records SET is_open = 0, body = '[]' WHERE kind = 'tab' AND id = ?";
    connection.prepare_cached(sql)?.execute([&visit.0]).map(drop)
}

fn add_entries(connection: &Connection, tab: &Tab, from: usize, verb: &str) -> rusqlite::Result<()> {
    let sql = format!("{verb} INTO account (visit, step, time, ordered, body, words) VALUES (?, ?, ?, ?, ?, ?)");
    for (step, entry) in (0_u32..).zip(tab.entries()).skip(from) {
        let ordered = if let Deed::Ordered { order, .. } = &entry.deed { Some(&order.id.0) } else { None };
        let (body, whole) = (json!(entry.without_words()).to_string(), json!(entry).to_string());
        let words = (whole != body).then_some(whole);
        connection.prepare_cached(&sql)?.execute(params![
            tab.visit().0,
            step,
            entry.at.as_second(),
            ordered,
            body,
            words
        ])?;
    }
    Ok(())
}

impl Journal {
    /// Oldest first.
    pub fn open_tabs(&self) -> Result<Vec<Tab>> {
        self.tabs("SELECT id FROM records WHERE kind = 'tab' AND is_open ORDER BY number", [])
    }

    /// At least those that have an entry in the period, oldest first.
    pub fn tabs_of(&self, period: &Period) -> Result<Vec<Tab>> {
        // No time zone is a day from UTC.
        let second = |day: jiff::civil::Date, days: i64| {
            day.duration_since(jiff::civil::date(1970, 1, 1)).as_secs()
                + days * SignedDuration::from_hours(24).as_secs()
        };
        let sql = "SELECT visit FROM account INDEXED BY account_by_time WHERE time BETWEEN ? AND ? GROUP BY visit ORDER BY min(number)";
        self.tabs(sql, [second(period.first, -1), second(period.last, 2)])
    }

    pub fn tab_with(&self, order: &OrderId) -> Result<Option<Tab>> {
        Ok(self.tabs("SELECT visit FROM account WHERE ordered = ?", [&order.0])?.pop())
    }

    pub fn tab(&self, visit: &VisitId) -> Result<Option<Tab>> {
        let mut select =
            self.connection.prepare_cached("SELECT step, words, body FROM account WHERE visit = ? ORDER BY step")?;
        let (mut rows, mut entries) = (select.query([&visit.0])?, Vec::<Option<Entry>>::new());
        while let Some(row) = rows.next()? {
            let read = |column| serde_json::from_str(&row.get::<_, String>(column).ok()?).ok();
            entries.resize(entries.len().max(row.get::<_, u16>(0).map_or(0, usize::from)), None);
            entries.push(read(1).or_else(|| read(2)));
        }
        let is_whole = !entries.is_empty() && entries.iter().all(Option::is_some);
        let copy: Vec<Entry> =
            if is_whole { Vec::new() } else { self.record(Kind::Tab, &visit.0)?.unwrap_or_default() };
        entries.resize(entries.len().max(copy.len()), None);
        let day = entries.iter().flatten().next().map(|it| format!(" of {}", it.at.strftime("%F"))).unwrap_or_default();
        let or_copy = |(step, entry): (usize, Option<Entry>)| {
            entry.or_else(|| copy.get(step).cloned()).unwrap_or_else(|| {
                self.note_unreadable(&format!("Part of sale {visit}{day}"), "Check that day's sales against the till.");
                Entry { at: Timestamp::UNIX_EPOCH, deed: Deed::Lost }
            })
        };
        let entries: Vec<Entry> = entries.into_iter().enumerate().map(or_copy).collect();
        Ok((!entries.is_empty()).then(|| Tab::of(visit.clone(), entries)))
    }

    fn tabs(&self, sql: &str, values: impl Params) -> Result<Vec<Tab>> {
        let visits: Vec<String> =
            self.connection.prepare_cached(sql)?.query_map(values, |row| row.get(0))?.flatten().collect();
        visits.into_iter().filter_map(|visit| self.tab(&VisitId(visit)).transpose()).collect()
    }

    /// After damage: gives the account back what only an open tab's record has, and a lost record what the account has.
    pub(super) fn restore_tabs_from_either_copy(&self) -> Result<()> {
        let mut select = self.connection.prepare("SELECT id FROM records WHERE kind = 'tab' AND is_open")?;
        for visit in select.query_map([], |row| row.get::<_, String>(0))?.flatten() {
            let copy = Tab::of(VisitId(visit.clone()), self.record(Kind::Tab, &visit)?.unwrap_or_default());
            add_entries(&self.connection, &copy, 0, "INSERT OR IGNORE")?;
        }
        let latest: Option<i64> =
            self.connection.query_row("SELECT max(time) FROM account", [], |row| row.get(0)).optional()?.flatten();
        let sql = "SELECT visit FROM account WHERE time > ? AND visit NOT IN (SELECT id FROM records WHERE kind = 'tab') \
                   GROUP BY visit ORDER BY min(number)";
        let day = Timestamp::now().strftime("%F").to_string();
        for tab in self.tabs(sql, [latest.unwrap_or(0) - MOST_AGE.as_secs()])?.iter().filter(|tab| !tab.is_settled()) {
            store(&self.connection, tab, tab.entries().len(), &day)?;
        }
        Ok(())
    }
}
