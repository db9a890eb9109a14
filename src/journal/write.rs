//! Writing to the journal, and erasing what is too old.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use rusqlite::{Transaction, params};
use serde_json::json;
use sha2::{Digest, Sha256};
use understudy_shop::account::Tab;
use understudy_visit::{Opening, VisitState};
use understudy_wire::VisitId;

use super::{Journal, JournalEntry, Record, tabs};

#[derive(Clone)]
pub enum Write {
    /// `stage` is JSON, and is stored once however many visits have it.
    Begin {
        opening: Opening,
        stage: Arc<str>,
        time: Timestamp,
    },
    Input(VisitId, JournalEntry),
    /// `is_vital` says that it must outlast a power cut.
    State {
        state: Box<VisitState>,
        is_vital: bool,
    },
    End(VisitId),
    Record(Record),
    /// A tab's entries from this place on.
    Entries(Arc<Tab>, usize),
    CloseTab(VisitId),
}

impl Journal {
    /// Stores all of the writes or none. They always outlast the process; with a record or an entry among them, they
    /// and all before them have reached the disk, and outlast a power cut too.
    pub fn write(&mut self, writes: &[Write], now: Timestamp) -> anyhow::Result<()> {
        let mut write = || {
            self.check_files()?;
            match self.try_to_write(writes, now) {
                Err(error) if self.mend_after(&error)? => anyhow::Ok(self.try_to_write(writes, now)?),
                outcome => Ok(outcome?),
            }
        };
        write().map_err(|error| error.context(self.path.display().to_string()))
    }

    fn try_to_write(&mut self, writes: &[Write], now: Timestamp) -> rusqlite::Result<()> {
        let must_sync =
            |it: &Write| matches!(it, Write::Record(_) | Write::Entries(..) | Write::State { is_vital: true, .. });
        let must_sync = writes.iter().any(must_sync);
        self.connection.pragma_update(None, "synchronous", if must_sync { "FULL" } else { "NORMAL" })?;
        let day = now.to_zoned_datetime(TimeZone::UTC).date();
        let transaction = self.connection.transaction()?;
        writes.iter().try_for_each(|write| store(&transaction, write, &day.to_string()))?;
        if self.pruned_on != Some(day) && writes.iter().any(|write| matches!(write, Write::Begin { .. })) {
            let latest_days =
                "CREATE TEMP TABLE kept AS SELECT day FROM visits GROUP BY day ORDER BY max(number) DESC LIMIT ?";
            transaction.execute(latest_days, [self.keep_days])?;
            transaction.execute_batch(include_str!("prune.sql"))?;
            self.pruned_on = Some(day);
        }
        transaction.commit()
    }
}

fn store(transaction: &Transaction, write: &Write, day: &str) -> rusqlite::Result<()> {
    let run = |sql: &str, values: &[&dyn rusqlite::ToSql]| transaction.prepare_cached(sql)?.execute(values).map(drop);
    match write {
        Write::Begin { opening, stage, time } => {
            let digest = hex::encode(Sha256::digest(stage.as_bytes()));
            run("INSERT OR IGNORE INTO stages VALUES (?, ?)", params![digest, &**stage])?;
            run(
                "INSERT INTO visits (id, stage, began, day, is_open, body) VALUES (?, ?, ?, ?, 1, ?)",
                params![opening.visit.0, digest, time.to_string(), day, json!(opening).to_string()],
            )
        }
        Write::Input(visit, entry) => run(
            "INSERT INTO inputs SELECT number, (SELECT ifnull(max(step), 0) + 1 FROM inputs WHERE visit = number), ?2 \
             FROM visits WHERE id = ?1",
            params![visit.0, json!(entry).to_string()],
        ),
        Write::State { state, .. } => run(
            "UPDATE visits SET state = ?2 WHERE id = ?1 AND is_open",
            params![state.base.visit.0, json!(state).to_string()],
        ),
        Write::Entries(tab, from) => tabs::store(transaction, tab, *from, day),
        Write::CloseTab(visit) => tabs::close(transaction, visit),
        Write::End(visit) => run("UPDATE visits SET is_open = 0, state = NULL WHERE id = ?", params![visit.0]),
        Write::Record(Record { kind, id, visit, is_open, body }) => run(
            "INSERT INTO records (kind, id, visit, day, is_open, body) VALUES (?, ?, ?, ?, ?, ?) \
             ON CONFLICT (kind, id) DO UPDATE SET is_open = excluded.is_open, body = excluded.body",
            params![kind.name(), id, visit.as_ref().map(|visit| &visit.0), day, is_open, body.to_string()],
        ),
    }
}
