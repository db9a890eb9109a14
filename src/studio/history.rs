//! Changes to a scenario's files. Each is kept with what it replaced, so that it can be taken back.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Folder;
use super::views::SavedChange;
use crate::text_file;

/// Within a scenario's folder.
pub const STUDIO: &str = ".studio";
const MOST_KEPT: usize = 200;
const MOST_LISTED: usize = 30;
/// An import's change has all of its files.
const MOST_MIB: u64 = 256;

/// The text of some files, by their paths in the folder. `None` is for one that is not there.
type Files = BTreeMap<String, Option<String>>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Change {
    pub title: String,
    pub files: Files,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    time: jiff::Timestamp,
    change: Change,
    before: Files,
}

/// The file that is rewritten after each change, which a running kiosk watches.
pub fn latest_save(folder: &Path) -> PathBuf {
    folder.join(STUDIO).join("latest")
}

impl Change {
    pub fn of(title: String, path: &str, text: Option<String>) -> Self {
        Self { title, files: [(path.to_owned(), text)].into() }
    }
}

impl Folder {
    fn entry_path(&self, number: u32) -> PathBuf {
        self.path.join(STUDIO).join(format!("change-{number}.json"))
    }

    /// The latest first.
    fn entry_numbers(&self) -> Vec<u32> {
        let number = |name: &str| name.strip_prefix("change-")?.strip_suffix(".json")?.parse().ok();
        let entries = self.path.join(STUDIO).read_dir().into_iter().flatten().flatten();
        let mut numbers: Vec<u32> = entries.filter_map(|entry| number(entry.file_name().to_str()?)).collect();
        numbers.sort_unstable_by(|a, b| b.cmp(a));
        numbers
    }

    fn entry(&self, number: u32) -> Result<Entry> {
        Ok(serde_json::from_str(&text_file::read_up_to(&self.entry_path(number), MOST_MIB)?.text)?)
    }

    pub(super) fn saved_changes(&self) -> Vec<SavedChange> {
        let listed = |number| {
            let Entry { time, change, .. } = self.entry(number).ok()?;
            Some(SavedChange { number, title: change.title, time: super::views::local_time(time) })
        };
        self.entry_numbers().into_iter().take(MOST_LISTED).filter_map(listed).collect()
    }

    /// Writes the change, and gives its number. What it replaces is stored first, so a power cut loses nothing.
    pub(super) fn commit(&self, change: Change) -> Result<u32> {
        let before = change.files.keys().map(|path| Ok((path.clone(), self.text(path)?))).collect::<Result<_>>()?;
        let numbers = self.entry_numbers();
        let (number, entry) =
            (numbers.first().map_or(1, |it| it + 1), Entry { time: jiff::Timestamp::now(), change, before });
        self.write_own(&self.entry_path(number), &serde_json::to_string(&entry)?)?;
        // The settings come last by name, and must declare an event before a performance uses it.
        for (path, text) in entry.change.files.iter().rev() {
            // A spreadsheet reads UTF-8 only after this mark.
            let mark = |text: &str| if path.ends_with(".csv") && !text.is_ascii() { "\u{feff}" } else { "" };
            match text {
                Some(text) => text_file::write(&self.path_of(path)?, &format!("{}{text}", mark(text)))?,
                None => std::fs::remove_file(self.path_of(path)?).with_context(|| format!("cannot remove {path}"))?,
            }
        }
        self.write_own(&latest_save(&self.path), &format!("{number} {}\n", entry.time))?;
        numbers.iter().skip(MOST_KEPT).for_each(|&old| drop(std::fs::remove_file(self.entry_path(old))));
        Ok(number)
    }

    /// The change that undoes a saved one. An event that it declared stays, since later scenes may use it.
    pub(super) fn reverse_of(&self, number: u32) -> Result<Change> {
        let Entry { change, mut before, .. } = self.entry(number).context("that change is no longer kept")?;
        before.remove(super::folder::SETTINGS);
        for (path, old) in &before {
            let now = self.text(path)?;
            let name = super::refusal::file_name(path);
            ensure!(
                now == change.files[path] || now == *old,
                "{name} has been changed since; take back the later change first"
            );
        }
        let title =
            change.title.strip_prefix("Took back: ").map_or(format!("Took back: {}", change.title), str::to_owned);
        Ok(Change { title, files: before })
    }
}
