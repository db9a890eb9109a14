//! A journal that is damaged, emptied or deleted. Whatever can still be read is kept, and so is the damaged file.

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rusqlite::types::Value;
use rusqlite::{Connection, ErrorCode, OpenFlags, params_from_iter};
use tempfile::TempDir;

use super::{FILE, Journal, OwnFiles, format, lock, touch};

/// Each with the column that its rows are stored by, and what it holds in a person's words.
const TABLES: [(&str, &str, &str); 5] = [
    ("stages", "rowid", "the menus of past visits"),
    ("visits", "number", "the visit under way or past ones"),
    ("inputs", "visit", "what was said in visits"),
    ("records", "number", "robot tasks, alerts, unprinted tickets or what is sold out"),
    ("account", "number", "orders and payments"),
];
/// How many keys in a row may be unreadable before the rest of a table is given up.
const LONGEST_GAP: i64 = 20_000;
const PAGE: usize = 4096;
/// Where SQLite's header says how many pages there are. With zeros there it goes by the size of the file.
const PAGE_COUNT: std::ops::Range<usize> = 28..32;

/// The write-ahead log, which has the latest changes and in a young journal has everything.
pub(super) fn log_of(path: &Path) -> PathBuf {
    path.with_extension("sqlite-wal")
}

/// Which files on the disk the journal and its log are.
#[derive(PartialEq)]
pub(super) struct Identity([Option<(u64, u64)>; 2]);

impl Identity {
    pub fn of(path: &Path) -> Self {
        Self([path, &log_of(path)].map(|file| fs::metadata(file).ok().map(|it| (it.dev(), it.ino()))))
    }
}

fn is_corruption(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

/// It writes nothing. SQLite would throw away a log that it finds beside an empty file.
pub(super) fn is_damaged(path: &Path) -> Result<bool> {
    let length = |file: &Path| fs::metadata(file).map_or(0, |it| it.len());
    if length(path) == 0 {
        return Ok(length(&log_of(path)) > 0);
    }
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    match format(&connection) {
        Err(error) if error.downcast_ref().is_some_and(is_corruption) => return Ok(true),
        known => known?,
    };
    match connection.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0)) {
        Err(error) if is_corruption(&error) => Ok(true),
        verdict => Ok(verdict? != "ok"),
    }
}

/// Puts a sound journal in the place of a damaged one, and gives what staff should know.
pub(super) fn mend(path: &Path) -> Result<String> {
    let cure = "it is damaged, and mending it failed; free some room on its disk, or move it and its -wal file aside";
    let mend = || {
        let scratch = TempDir::new_in(path.parent().unwrap_or(path))?;
        let loss = salvage(path, &scratch.path().join(FILE))?;
        let aside = replace(path, &scratch.path().join(FILE))?;
        anyhow::Ok(format!(
            "The journal {} was damaged, and has been rebuilt. {loss} The damaged file is kept in {}. Check the open \
             orders and today's sales, and have the disk or card replaced.",
            path.display(),
            aside.display()
        ))
    };
    mend().context(cure)
}

/// Copies what is there to a folder of its own, which it gives, and then moves the new file in.
fn replace(path: &Path, new: &Path) -> Result<PathBuf> {
    let prefix = jiff::ZonedDateTime::now().strftime("damaged-%F-").to_string();
    let aside = TempDir::with_prefix_in(prefix, path.parent().unwrap_or(path))?.keep();
    if copy_files(path, &aside.join(FILE))? == 0 {
        fs::remove_dir(&aside)?;
    }
    fs::set_permissions(new, PermissionsExt::from_mode(0o600))?;
    for stale in [log_of(path), path.with_extension("sqlite-shm")].iter().filter(|file| file.exists()) {
        fs::remove_file(stale)?;
    }
    fs::rename(new, path)?;
    Ok(aside)
}

/// Gives how many of the journal and its log there were.
fn copy_files(from: &Path, to: &Path) -> Result<usize> {
    let pairs = [(from.to_owned(), to.to_owned()), (log_of(from), log_of(to))];
    let copy = |(from, to): &(PathBuf, PathBuf)| fs::copy(from, to).and_then(|_| File::open(to)?.sync_all());
    Ok(pairs.iter().filter(|(from, _)| from.exists()).map(copy).collect::<Result<Vec<()>, _>>()?.len())
}

/// Makes a new journal of every row that can be read, and gives a sentence on what could not.
pub(super) fn salvage(damaged: &Path, new: &Path) -> Result<String> {
    drop(Journal::prepare(Connection::open(new)?, damaged)?);
    let copy = new.with_file_name("copy.sqlite");
    let open_copy = |first_page: Option<&[u8]>| {
        copy_files(damaged, &copy)?;
        drop(touch(&copy)?);
        if let Some(page) = first_page {
            File::options().write(true).open(&copy)?.write_all_at(page, 0)?;
        }
        let connection = Connection::open(&copy)?;
        // With this SQLite reads on, though the file is shorter than its header says.
        connection.execute_batch("PRAGMA writable_schema = ON; SELECT count(*) FROM sqlite_schema")?;
        connection.prepare("SELECT * FROM records")?;
        anyhow::Ok(connection)
    };
    // Every journal has its tables in the same places, so a new one's first page can stand in for a lost one.
    let mut first_page = fs::read(new)?[..PAGE].to_vec();
    first_page[PAGE_COUNT].fill(0);
    let source = open_copy(None).or_else(|_| open_copy(Some(&first_page))).ok();

    let journal = Journal::prepare(Connection::open(new)?, damaged)?;
    let (transaction, mut lost) = (journal.connection.unchecked_transaction()?, Vec::new());
    for (table, key, contents) in TABLES {
        let is_whole = source.as_ref().map(|source| copy_rows(source, &transaction, table, key)).transpose()?;
        lost.extend((is_whole != Some(true)).then_some(contents));
    }
    if let Some(source) = source.filter(|_| !lost.is_empty()) {
        copy_stray_entries(&source, &transaction)?;
    }
    journal.convert_format_1_rows()?;
    journal.restore_tabs_from_either_copy()?;
    transaction.commit()?;
    Ok(match &lost[..] {
        [] => "Nothing was found to be lost.".to_owned(),
        lost => format!("Some of these may be lost: {}.", lost.join("; ")),
    })
}

/// Reads on past each page that cannot be read, and gives whether there was none.
fn copy_rows(source: &Connection, new: &Connection, table: &str, key: &str) -> Result<bool> {
    // A format 1 journal lacks one table.
    let Ok(mut select) =
        source.prepare(&format!("SELECT {key}, * FROM {table} NOT INDEXED WHERE {key} >= ? ORDER BY {key}"))
    else {
        return Ok(format(source).is_ok_and(|format| format == Some(1)));
    };
    let columns = select.column_names().skip(1).collect::<Vec<_>>().join(", ");
    let (count, gaps) = (select.column_count(), vec!["?"; select.column_count() - 1].join(", "));
    let mut insert = new.prepare(&format!("INSERT OR IGNORE INTO {table} ({columns}) VALUES ({gaps})"))?;
    let (mut from, mut latest, mut is_whole) = (0, 0, true);
    while from < latest + LONGEST_GAP {
        let mut rows = select.query([from])?;
        loop {
            let row = match rows.next() {
                Ok(Some(row)) => row,
                Ok(None) => return Ok(is_whole),
                Err(_) => break,
            };
            let cells = (1..count).map(|at| Value::try_from(row.get_ref(at).ok()?).ok()).collect::<Option<Vec<_>>>();
            latest = row.get(0).unwrap_or(latest).clamp(latest, latest + LONGEST_GAP);
            is_whole &= cells.is_some_and(|cells| insert.execute(params_from_iter(cells)).is_ok());
        }
        (from, is_whole) = (latest.max(from) + 1, false);
    }
    Ok(false)
}

/// A damaged page cuts off the sound pages below it. So each page in turn is tried as the top of the account.
fn copy_stray_entries(source: &Connection, new: &Connection) -> Result<()> {
    let columns = "number, visit, step, time, ordered, body, words";
    let is_entry = "typeof(step) = 'integer' AND typeof(time) = 'integer' AND body LIKE '{%\"at\":%'";
    let mut insert = new.prepare(&format!("INSERT OR IGNORE INTO account ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?)"))?;
    let mut copy_from = |page: u32| {
        source.execute_batch(&format!(
            "PRAGMA synchronous = OFF; UPDATE sqlite_schema SET rootpage = {page} WHERE name = 'account'; \
             PRAGMA writable_schema = RESET; PRAGMA writable_schema = ON"
        ))?;
        let mut select = source.prepare(&format!("SELECT {columns} FROM account NOT INDEXED WHERE {is_entry}"))?;
        for row in select.query_map([], |row| (0..7).map(|at| row.get(at)).collect::<Result<Vec<Value>, _>>())? {
            insert.execute(params_from_iter(row?))?;
        }
        anyhow::Ok(())
    };
    (2..=source.query_row("PRAGMA page_count", [], |row| row.get(0))?).for_each(|page| _ = copy_from(page));
    Ok(())
}

impl Journal {
    /// Writes the journal out afresh if its files have been deleted or replaced. They are still open here, and whole.
    pub fn check_files(&mut self) -> Result<()> {
        if self.own.as_ref().is_none_or(|own| own.identity == Identity::of(&self.path)) {
            return Ok(());
        }
        let (path, folder) = (self.path.clone(), self.path.parent().unwrap_or(&self.path).to_owned());
        self.start_again(|connection| {
            let scratch = TempDir::new_in(&folder)?;
            connection.execute("VACUUM INTO ?", [scratch.path().join(FILE).to_string_lossy()])?;
            File::open(scratch.path().join(FILE))?.sync_all()?;
            replace(&path, &scratch.path().join(FILE))?;
            Ok(format!(
                "The journal {} was deleted or replaced while the kiosk ran. It has been written again, with nothing \
                 lost. Stop the kiosk before you move or restore it.",
                path.display()
            ))
        })
    }

    /// Mends the journal if a write has failed because it is damaged, and gives whether it did.
    pub(super) fn mend_after(&mut self, error: &rusqlite::Error) -> Result<bool> {
        let (path, is_damaged) = (self.path.clone(), self.own.is_some() && is_corruption(error));
        if is_damaged {
            self.start_again(|_| mend(&path))?;
        }
        Ok(is_damaged)
    }

    /// Goes on with the file that `renew` puts in place, and notes what that says.
    fn start_again(&mut self, renew: impl FnOnce(&Connection) -> Result<String>) -> Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let new_lock = (!folder.join("lock").exists()).then(|| lock(folder)).transpose()?;
        self.own.iter_mut().zip(new_lock).for_each(|(own, lock)| own._lock = lock);
        let trouble = renew(&self.connection)?;
        self.troubles.borrow_mut().push(trouble);
        // As it closes, the old connection may delete the log by its name, so it goes first.
        self.connection = Connection::open_in_memory()?;
        self.connection = Self::prepare(Connection::open(&self.path)?, &self.path)?.connection;
        self.own = self.own.take().map(|own| OwnFiles { identity: Identity::of(&self.path), ..own });
        Ok(())
    }
}
