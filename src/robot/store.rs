//! What a robot must not forget, in SQLite: its work in hand, and how the latest commands ended.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OptionalExtension};

use super::tasks::{Event, Tasks, Work};

const FORMAT: i64 = 1;
/// For a robot that was stopped a moment ago to let go of the file.
const PATIENCE: Duration = Duration::from_secs(1);
const REMEMBERED: i64 = 4096;

pub struct Store {
    path: PathBuf,
    database: Connection,
    saved_work: String,
}

impl Store {
    /// Opens the store, and hands what it holds to `tasks`.
    pub fn open(folder: &Path, tasks: &mut Tasks) -> Result<Self> {
        Self::restore(folder, tasks).with_context(|| {
            format!("cannot keep state in {}; give each robot a folder of its own with --state-dir", folder.display())
        })
    }

    fn restore(folder: &Path, tasks: &mut Tasks) -> Result<Self> {
        std::fs::create_dir_all(folder)?;
        let path = folder.join("robot.sqlite");
        let database = Connection::open(&path)?;
        database.busy_timeout(PATIENCE)?;
        // Exclusive, because two robots with one store would each carry out its queue.
        database
            .execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")?;
        let format: i64 = database.pragma_query_value(None, "user_version", |row| row.get(0))?;
        ensure!([0, FORMAT].contains(&format), "it has format {format}, and this version reads format {FORMAT}");
        database.execute_batch(
            "CREATE TABLE IF NOT EXISTS work (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
             CREATE TABLE IF NOT EXISTS ended (id INTEGER PRIMARY KEY, json TEXT NOT NULL)",
        )?;
        database.pragma_update(None, "user_version", FORMAT)?;

        let work: Option<String> = database.query_row("SELECT json FROM work", [], |row| row.get(0)).optional()?;
        let ended = (database.prepare("SELECT json FROM ended ORDER BY id")?)
            .query_and_then([], |row| Ok(serde_json::from_str(&row.get::<_, String>(0)?)?))?
            .collect::<Result<_>>()?;
        tasks.restore(work.as_deref().map(serde_json::from_str).transpose()?.unwrap_or_default(), ended);
        Ok(Self { path, database, saved_work: work.unwrap_or_default() })
    }

    /// Returns once any change is on the disk.
    pub fn save(&mut self, work: &Work, events: &[Event]) -> Result<()> {
        let work = serde_json::to_string(work)?;
        let ended = events.iter().filter(|event| matches!(event, Event::Ended(_)));
        let ended = ended.map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
        if work != self.saved_work || !ended.is_empty() {
            self.write(&work, &ended).with_context(|| {
                format!(
                    "cannot write {}, so nothing more is started; free the disk and start again",
                    self.path.display()
                )
            })?;
            self.saved_work = work;
        }
        Ok(())
    }

    fn write(&mut self, work: &str, ended: &[String]) -> rusqlite::Result<()> {
        let change = self.database.transaction()?;
        change.execute("REPLACE INTO work VALUES (1, ?)", [work])?;
        for result in ended {
            change.execute("INSERT INTO ended (json) VALUES (?)", [result])?;
        }
        change.execute("DELETE FROM ended WHERE id <= (SELECT max(id) FROM ended) - ?", [REMEMBERED])?;
        change.commit()
    }
}
