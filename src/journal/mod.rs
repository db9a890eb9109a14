//! The SQLite journal: the account, each visit's inputs and state, and all else that outlasts a restart.

mod damage;
mod format_1;
mod read;
mod tabs;
#[cfg(test)]
mod tests;
mod write;

use std::cell::RefCell;
use std::fs::{DirBuilder, File};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
pub use read::StoredVisit;
use rusqlite::{Connection, OpenFlags};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use understudy_visit::Input;
use understudy_wire::{Decision, VisitId};
pub use write::Write;

const FORMAT: u32 = 2;
const FILE: &str = "journal.sqlite";
/// Readers never hold up a write, so this is only for a tool that someone has pointed at the file.
const PATIENCE: Duration = Duration::from_millis(100);

/// One input that the core took.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JournalEntry {
    pub at: Duration,
    pub input: Input,
    /// The id of the request that it came in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    /// What came of it, by which a rerun can tell whether it goes the same way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deeds: Vec<String>,
    /// Why the kiosk took each of the steps among those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decisions: Vec<Decision>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Tab,
    Order,
    Print,
    Command,
    Alert,
    Fact,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Tab => "tab",
            Self::Order => "order",
            Self::Print => "print",
            Self::Command => "command",
            Self::Alert => "alert",
            Self::Fact => "fact",
        }
    }
}

/// The latest state of one thing. While it is open it is loaded at each start, and neither it nor its visit is erased.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub kind: Kind,
    pub id: String,
    pub visit: Option<VisitId>,
    pub is_open: bool,
    pub body: serde_json::Value,
}

pub struct Journal {
    connection: Connection,
    /// The file as people know it.
    path: PathBuf,
    keep_days: u32,
    pruned_on: Option<jiff::civil::Date>,
    /// What has been found damaged or gone, in words for a person, until it is taken.
    troubles: RefCell<Vec<String>>,
    /// Only the kiosk that writes it has this.
    own: Option<OwnFiles>,
    /// Holds the copy that a reader was given in place of the file.
    _scratch: Option<TempDir>,
}

struct OwnFiles {
    _lock: File,
    /// As they were when they were opened.
    identity: damage::Identity,
}

impl Journal {
    /// Opens a kiosk's own journal, or makes it. It holds guests' words, so only this user may read it. A damaged one
    /// is set aside, and what can be read of it goes into a new one.
    pub fn open(folder: &Path, keep_days: u32) -> Result<Self> {
        let (lock, path) = (lock(folder)?, folder.join(FILE));
        let open = || {
            let mut troubles = Vec::from_iter(damage::is_damaged(&path)?.then(|| damage::mend(&path)).transpose()?);
            touch(&path)?;
            let journal = Self::prepare(Connection::open(&path)?, &path)?;
            troubles.extend(journal.take_troubles());
            let own = Some(OwnFiles { _lock: lock, identity: damage::Identity::of(&path) });
            anyhow::Ok(Self { keep_days, own, troubles: troubles.into(), ..journal })
        };
        open().with_context(|| format!("cannot use {}", path.display()))
    }

    /// A journal that ends with the process.
    pub fn in_memory() -> Result<Self> {
        Self::prepare(Connection::open_in_memory()?, Path::new(FILE))
    }

    /// Opens a journal beside the kiosk that writes it. One that is damaged or of an earlier format is read from a
    /// copy, and left as it is.
    pub fn open_to_read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let is_there = path.exists() || damage::log_of(&path).exists();
        ensure!(
            is_there,
            "there is no journal in {}; name the kiosk's --id, --device or --state-dir",
            folder.display()
        );
        let open = || {
            let scratch = TempDir::new()?;
            let (copy, mut trouble) = (scratch.path().join(FILE), None);
            if damage::is_damaged(&path)? {
                let loss = damage::salvage(&path, &copy)?;
                trouble =
                    Some(format!("{} is damaged. {loss} The kiosk mends it when it next starts.", path.display()));
            } else {
                let connection = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
                if format(&connection)? == Some(FORMAT) {
                    return Ok(Self::on(connection, &path));
                }
                connection.execute("VACUUM INTO ?", [copy.to_string_lossy()])?;
            }
            let journal = Self::prepare(Connection::open(&copy)?, &path)?;
            journal.troubles.borrow_mut().extend(trouble);
            anyhow::Ok(Self { _scratch: Some(scratch), ..journal })
        };
        open().with_context(|| format!("cannot use {}", path.display()))
    }

    fn on(connection: Connection, path: &Path) -> Self {
        let (pruned_on, troubles, own, _scratch) = Default::default();
        Self { connection, path: path.to_owned(), keep_days: 1, pruned_on, troubles, own, _scratch }
    }

    fn prepare(connection: Connection, path: &Path) -> Result<Self> {
        connection.busy_timeout(PATIENCE)?;
        let format = format(&connection)?;
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")?;
        let journal = Self::on(connection, path);
        if format != Some(FORMAT) {
            let transaction = journal.connection.unchecked_transaction()?;
            // An open visit has no state after this. `runtime/upgrade.rs` works it out from what the visit did.
            let from_format_1 = "ALTER TABLE visits ADD COLUMN state TEXT";
            transaction.execute_batch(if format.is_some() { from_format_1 } else { include_str!("schema.sql") })?;
            transaction.execute_batch(include_str!("account.sql"))?;
            journal.convert_format_1_rows()?;
            transaction.pragma_update(None, "user_version", FORMAT)?;
            transaction.commit()?;
        }
        Ok(journal)
    }

    /// What has been found damaged or gone since the last call. Each names the file, and says what to do.
    pub fn take_troubles(&self) -> Vec<String> {
        self.troubles.take()
    }

    fn note_unreadable(&self, what: &str, cure: &str) {
        let text = format!("{what} in {} cannot be read, and is passed over. {cure}", self.path.display());
        let mut troubles = self.troubles.borrow_mut();
        if !troubles.contains(&text) {
            troubles.push(text);
        }
    }
}

fn touch(path: &Path) -> std::io::Result<File> {
    File::options().append(true).create(true).mode(0o600).open(path)
}

/// Makes the folder, and keeps any other kiosk out of it for as long as the result is kept.
fn lock(folder: &Path) -> Result<File> {
    let no_folder = || format!("cannot keep a journal in {}; choose a folder with --state-dir", folder.display());
    DirBuilder::new().recursive(true).mode(0o700).create(folder).with_context(no_folder)?;
    let lock = touch(&folder.join("lock")).with_context(no_folder)?;
    ensure!(
        lock.try_lock().is_ok(),
        "another kiosk is running with the journal in {}; stop it, or give this one its own --id and --state-dir",
        folder.display()
    );
    Ok(lock)
}

/// `None` for a file that has yet to be given tables. It is an error for it to be anything but that or a journal of ours.
fn format(connection: &Connection) -> Result<Option<u32>> {
    let sql = "SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version";
    match connection.query_row(sql, [], |row| Ok((row.get(0)?, row.get::<_, u32>(1)?)))? {
        (format @ 1..=FORMAT, _) => Ok(Some(format)),
        (0, 0) => Ok(None),
        (0, _) => bail!("it is some other program's database; choose another folder with --state-dir"),
        (format, _) => bail!("it has format {format}, and this version reads format {FORMAT}; use a newer Understudy"),
    }
}
