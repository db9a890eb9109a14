//! What a till or a printer has done under each id. It is on the disk before the thing is done.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;
use serde::de::DeserializeOwned;

const FORMAT: u32 = 1;
/// It goes by count, so that a clock that leaps erases nothing.
const MOST_KEPT: u32 = 20_000;

pub struct Memory {
    connection: Connection,
    path: PathBuf,
}

impl Memory {
    /// Only one program at a time can have it.
    pub fn open(folder: &Path, file: &str) -> Result<Self> {
        let path = folder.join(file);
        let open = || {
            DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            let connection = Connection::open(&path)?;
            connection.execute_batch(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL",
            )?;
            let format: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
            ensure!(format <= FORMAT, "it has format {format}, and this version reads format {FORMAT}");
            connection.execute_batch(&format!(
                "CREATE TABLE IF NOT EXISTS jobs (
                   number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, is_open INTEGER NOT NULL, body TEXT NOT NULL);
                 PRAGMA user_version = {FORMAT}"
            ))?;
            Ok(connection)
        };
        let cure = || {
            format!("cannot use {}; stop any other program that has it, or choose another --state-dir", path.display())
        };
        Ok(Self { connection: open().with_context(cure)?, path })
    }

    pub(super) fn get<T: DeserializeOwned>(&self, id: &str) -> Result<Option<T>> {
        let body = self.connection.query_row("SELECT body FROM jobs WHERE id = ?", [id], |row| row.get::<_, String>(0));
        self.name_file(
            body.optional()
                .map_err(Into::into)
                .and_then(|body| Ok(body.as_deref().map(serde_json::from_str).transpose()?)),
        )
    }

    /// Oldest first.
    pub(super) fn open_jobs<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        let read = || {
            let mut select = self.connection.prepare("SELECT body FROM jobs WHERE is_open ORDER BY number")?;
            select.query_and_then([], |row| Ok(serde_json::from_str(&row.get::<_, String>(0)?)?))?.collect()
        };
        self.name_file(read())
    }

    pub(super) fn put(&self, id: &str, is_open: bool, job: &impl Serialize) -> Result<()> {
        let write = || {
            let transaction = self.connection.unchecked_transaction()?;
            let upsert = "INSERT INTO jobs (id, is_open, body) VALUES (?1, ?2, ?3) ON CONFLICT (id) DO UPDATE SET is_open = ?2, body = ?3";
            transaction.execute(upsert, (id, is_open, serde_json::to_string(job)?))?;
            transaction.execute(
                "DELETE FROM jobs WHERE NOT is_open AND number <= (SELECT max(number) FROM jobs) - ?",
                [MOST_KEPT],
            )?;
            Ok(transaction.commit()?)
        };
        self.name_file(write())
    }

    fn name_file<T>(&self, outcome: Result<T>) -> Result<T> {
        outcome.with_context(|| {
            format!("cannot use {}; free some room on its disk, or move it aside", self.path.display())
        })
    }
}
