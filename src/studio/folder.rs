//! A scenario's folder, which a person may be editing too.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use understudy_learn::checks::OwnCheck;
use understudy_problem::{Problem, Source};
use understudy_script::{Scenario, slug};
use understudy_visit::Corpus;

use super::Change;
use crate::corpus::{self, ANSWERS};
use crate::text_file;

pub const SETTINGS: &str = "scenario.toml";
pub const MENU: &str = "menu.csv";
pub const CHECKS: &str = "checks.csv";
pub const PERFORMANCES: &str = "performances/";
const LONGEST_NAME: usize = 60;

#[derive(Clone)]
pub struct Folder {
    pub(super) path: PathBuf,
}

/// What a folder holds, with each file named by its path there.
pub struct Contents {
    /// Without the performances and answers that have mistakes.
    pub corpus: Corpus,
    pub checks: Vec<OwnCheck>,
    pub problems: Vec<Problem>,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        ensure!(
            path.join(SETTINGS).is_file(),
            "{} is no scenario folder; make one with `understudy new DIR`",
            path.display()
        );
        Ok(Self { path: path.to_owned() })
    }

    /// Makes a folder that is whole or not there. `sheets` are by file name, and `fill` adds the performances.
    pub fn create(
        path: &Path,
        settings: &str,
        sheets: &[(&str, &Source)],
        fill: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        Self::check_free(path)?;
        let unwritable = || format!("cannot make {}; choose another folder", path.display());
        let absolute = std::path::absolute(path)?;
        let parent = absolute.parent().with_context(unwritable)?;
        std::fs::create_dir_all(parent).with_context(unwritable)?;
        let scratch = tempfile::tempdir_in(parent).with_context(unwritable)?;
        let folder = Self { path: scratch.path().join("scenario") };
        std::fs::create_dir_all(folder.path.join("performances"))?;
        std::fs::write(folder.path.join(SETTINGS), settings)?;
        sheets.iter().try_for_each(|(name, sheet)| std::fs::write(folder.path.join(name), &sheet.text))?;
        fill(&folder)?;
        corpus::in_folder(&folder.path, None)?.parse()?;
        std::fs::rename(&folder.path, path).with_context(unwritable)
    }

    pub fn check_free(path: &Path) -> Result<()> {
        let is_free = path.read_dir().map_or(!path.exists(), |mut entries| entries.next().is_none());
        ensure!(is_free, "{} is there already; name a new or empty folder", path.display());
        Ok(())
    }

    /// As it would be after a change.
    pub fn contents(&self, change: &Change) -> Result<Contents> {
        let mut corpus = corpus::in_folder(&self.path, None)?;
        let Corpus { settings, menu, fields, answers, performances } = &mut corpus;
        for source in [menu, fields, answers].into_iter().flatten().chain([settings]).chain(performances) {
            source.name = Path::new(&source.name).strip_prefix(&self.path)?.display().to_string();
        }
        let mut checks = self.source(CHECKS)?;
        for (path, text) in &change.files {
            let source = text.as_ref().map(|text| Source::new(path, text));
            match path.as_str() {
                SETTINGS => corpus.settings = source.context("a scenario needs its settings")?,
                MENU => corpus.menu = source,
                ANSWERS => corpus.answers = source,
                CHECKS => checks = source,
                _ => {
                    corpus.performances.retain(|it| it.name != *path);
                    corpus.performances.extend(source);
                }
            }
        }
        corpus.performances.sort_by(|a, b| a.name.cmp(&b.name));
        let mut problems = corpus.parse().err().unwrap_or_default().0;
        let is_sound = |source: &Source| problems.iter().all(|problem| problem.file != source.name);
        corpus.performances.retain(is_sound);
        corpus.answers = corpus.answers.filter(is_sound);
        let checks = checks.as_ref().map(OwnCheck::parse).transpose().map_err(|found| problems.extend(found.0));
        Ok(Contents { corpus, checks: checks.ok().flatten().unwrap_or_default(), problems })
    }

    pub fn declarations(&self) -> Result<Scenario> {
        Ok(corpus::without_performances(&self.path, None)?.bare_scenario()?)
    }

    /// Only the scenario's own files can be named.
    pub(super) fn path_of(&self, file: &str) -> Result<PathBuf> {
        let is_plain =
            |name: &str| !name.contains('/') && !name.starts_with('.') && name.to_lowercase().ends_with(".txt");
        let is_own =
            [SETTINGS, MENU, ANSWERS, CHECKS].contains(&file) || file.strip_prefix(PERFORMANCES).is_some_and(is_plain);
        ensure!(is_own, "{file:?} is none of a scenario's files");
        Ok(self.path.join(file))
    }

    /// `None` for a file that is not there.
    pub(super) fn text(&self, file: &str) -> Result<Option<String>> {
        Some(self.path_of(file)?).filter(|path| path.exists()).map(|path| Ok(text_file::read(&path)?.text)).transpose()
    }

    pub(super) fn source(&self, file: &str) -> Result<Option<Source>> {
        Ok(self.text(file)?.map(|text| Source::new(file, text)))
    }

    /// Writes one of the studio's own files.
    pub(super) fn write_own(&self, path: &Path, text: &str) -> Result<()> {
        let unwritable = || format!("cannot write in {}; check the folder's permissions", self.path.display());
        std::fs::create_dir_all(path.parent().unwrap_or(path)).with_context(unwritable)?;
        text_file::write(path, text)
    }

    /// For a folder that is still being made, in which nothing needs checking or syncing one by one.
    pub fn put(&self, title: &str, text: &str) -> Result<()> {
        Ok(std::fs::write(self.path_of(&self.free_name(title, &Change::default()))?, text)?)
    }

    /// A path for a new performance, which neither the folder nor the change has.
    pub(super) fn free_name(&self, title: &str, change: &Change) -> String {
        let stem: String = slug(&deunicode::deunicode(title)).chars().take(LONGEST_NAME).collect();
        let stem = format!("{PERFORMANCES}{}", if stem.is_empty() { "scene" } else { &stem });
        let mut names = (1..).map(|nth| if nth == 1 { format!("{stem}.txt") } else { format!("{stem}-{nth}.txt") });
        names.find(|name| !self.path.join(name).exists() && !change.files.contains_key(name)).unwrap_or_default()
    }
}

/// Tells whether a file is still as it was when it was opened.
pub fn version(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}
