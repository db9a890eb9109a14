//! Reading the journal.

use anyhow::{Context, Result};
use jiff::Timestamp;
use rusqlite::Params;
use serde::de::DeserializeOwned;
use understudy_visit::{Opening, VisitState};

use super::{Journal, JournalEntry, Kind};

pub struct StoredVisit {
    number: i64,
    pub began: Timestamp,
    /// The kiosk was in this visit when it last wrote.
    pub is_open: bool,
    pub opening: Opening,
}

impl Journal {
    /// Oldest first.
    pub fn visits(&self) -> Result<Vec<StoredVisit>> {
        self.visits_where("true")
    }

    /// Those that the kiosk was in: its latest, and any at the tables that it served.
    pub fn open_visits(&self) -> Result<Vec<StoredVisit>> {
        self.visits_where(
            "is_open AND (number = (SELECT max(number) FROM visits) \
             OR iif(json_valid(body), body ->> '$.post.table', NULL) NOTNULL)",
        )
    }

    /// `None` stands for a row that cannot be read.
    pub fn inputs(&self, visit: &StoredVisit) -> Result<Vec<Option<JournalEntry>>> {
        let mut rows = self.connection.prepare_cached("SELECT body FROM inputs WHERE visit = ? ORDER BY step")?;
        let entries = rows.query_map([visit.number], |row| Ok(row.get(0).ok().and_then(|it: String| parse(&it).ok())));
        Ok(entries?.collect::<Result<_, _>>()?)
    }

    /// The ids of the requests among so many of the latest inputs, oldest first.
    pub fn latest_requests(&self, count: u32) -> Result<Vec<String>> {
        let latest = "SELECT visit, step, body FROM inputs ORDER BY visit DESC, step DESC LIMIT ?";
        let request = "iif(json_valid(body), json_type(body, '$.request') = 'text', false)";
        self.bodies(&format!("SELECT body -> 'request' FROM ({latest}) WHERE {request} ORDER BY visit, step"), [count])
    }

    /// `None` for a visit that a format 1 journal left open.
    pub fn state(&self, visit: &StoredVisit) -> Result<Option<VisitState>> {
        Ok(self.bodies("SELECT state FROM visits WHERE number = ? AND state IS NOT NULL", [visit.number])?.pop())
    }

    pub fn stage<T: DeserializeOwned>(&self, visit: &StoredVisit) -> Result<T> {
        let sql = "SELECT stages.body FROM stages JOIN visits ON stage = digest WHERE number = ?";
        self.bodies(sql, [visit.number])?.pop().context("the journal lacks this visit's scenario")
    }

    /// Oldest first. Here and in [`Self::record`], one that cannot be read is passed over, and noted as a trouble.
    pub fn open_records<T: DeserializeOwned>(&self, kind: Kind) -> Result<Vec<T>> {
        self.records(kind, "SELECT id, body FROM records WHERE kind = ? AND is_open ORDER BY number", [kind.name()])
    }

    pub fn record<T: DeserializeOwned>(&self, kind: Kind, id: &str) -> Result<Option<T>> {
        Ok(self.records(kind, "SELECT id, body FROM records WHERE kind = ? AND id = ?", [kind.name(), id])?.pop())
    }

    fn records<T: DeserializeOwned>(&self, kind: Kind, sql: &str, values: impl Params) -> Result<Vec<T>> {
        let mut statement = self.connection.prepare_cached(sql)?;
        let records = statement.query_map(values, |row| {
            let record = row.get::<_, String>(1).ok().and_then(|body| parse(&body).ok());
            if record.is_none() {
                let id: String = row.get(0).unwrap_or_default();
                self.note_unreadable(
                    &format!("The {} \"{id}\"", kind.name()),
                    "Check the console for what is missing.",
                );
            }
            Ok(record)
        });
        Ok(records?.filter_map(Result::transpose).collect::<Result<_, _>>()?)
    }

    fn visits_where(&self, condition: &'static str) -> Result<Vec<StoredVisit>> {
        let sql = format!("SELECT number, began, is_open, body FROM visits WHERE {condition} ORDER BY number");
        let read = |row: &rusqlite::Row| {
            let (began, body) = (row.get::<_, String>(1)?.parse()?, row.get::<_, String>(3)?);
            anyhow::Ok(StoredVisit { number: row.get(0)?, began, is_open: row.get(2)?, opening: parse(&body)? })
        };
        let unreadable = |_: &anyhow::Error| self.note_unreadable("A visit", "Its orders stand.");
        let mut statement = self.connection.prepare(&sql)?;
        let visits = statement.query_map([], |row| Ok(read(row).inspect_err(unreadable).ok()))?;
        Ok(visits.filter_map(Result::transpose).collect::<Result<_, _>>()?)
    }

    fn bodies<T: DeserializeOwned>(&self, sql: &str, values: impl Params) -> Result<Vec<T>> {
        self.connection.prepare_cached(sql)?.query_and_then(values, |row| parse(&row.get::<_, String>(0)?))?.collect()
    }
}

fn parse<T: DeserializeOwned>(body: &str) -> Result<T> {
    serde_json::from_str(body).context("its row in the journal cannot be read")
}
