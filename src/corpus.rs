//! Finds a scenario's files, among the bundled ones or in a folder.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use understudy_problem::{Source, did_you_mean};
use understudy_visit::Corpus;

use crate::text_file;

pub const ANSWERS: &str = "answers.csv";

/// Reads a bundled scenario by its name or another by its folder, with its own sheets or those given.
pub fn read(name: &str, menu: Option<&Path>, answers: Option<&Path>) -> Result<Corpus> {
    let menu = menu.map(text_file::read_menu).transpose()?;
    let corpus = match Corpus::bundled(name) {
        Some(bundled) => Corpus { menu: menu.or(bundled.menu), ..bundled },
        None => in_folder(Path::new(name), menu)?,
    };
    ensure!(!corpus.performances.is_empty(), "{name} has no performances; put .txt files in {name}/performances");
    if let Some((given, own)) =
        answers.zip(corpus.answers.as_ref()).filter(|(given, own)| **given != *Path::new(&own.name))
    {
        tracing::warn!(
            "{} is used in place of {}, so answers from the studio are not given",
            given.display(),
            own.name
        );
    }
    Ok(Corpus { answers: answers.map(text_file::read_answers).transpose()?.or(corpus.answers), ..corpus })
}

pub fn in_folder(folder: &Path, menu: Option<Source>) -> Result<Corpus> {
    let name = folder.display().to_string();
    if !folder.is_dir() {
        bail!("no scenario \"{name}\", bundled or as a folder; {}", did_you_mean(&name, Corpus::bundled_names()));
    }
    let corpus = without_performances(folder, menu)?;
    let no_performances = || format!("{name} has no performances; put .txt files in {name}/performances");
    let mut performances = Vec::new();
    for entry in std::fs::read_dir(folder.join("performances")).with_context(no_performances)? {
        let path = entry?.path();
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("txt")) && !is_hidden {
            performances.push(text_file::read(&path)?);
        }
    }
    performances.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Corpus { performances, ..corpus })
}

/// A folder needs a menu only if it has no fields.
pub fn without_performances(folder: &Path, menu: Option<Source>) -> Result<Corpus> {
    let settings = text_file::read(&folder.join("scenario.toml"))?;
    let (text, workbook, fields) = (folder.join("menu.csv"), folder.join("menu.xlsx"), folder.join("fields.csv"));
    ensure!(
        menu.is_some() || !(text.exists() && workbook.exists()),
        "{} has both menu.csv and menu.xlsx; remove one",
        folder.display()
    );
    let own_menu = if workbook.exists() { workbook } else { text };
    let fields = fields.exists().then(|| text_file::read(&fields)).transpose()?;
    let reads_own_menu = menu.is_none() && (own_menu.exists() || fields.is_none());
    let menu = if reads_own_menu { Some(text_file::read_menu(&own_menu)?) } else { menu };
    let answers = Some(folder.join(ANSWERS)).filter(|it| it.exists()).map(|it| text_file::read(&it)).transpose()?;
    Ok(Corpus { settings, menu, fields, answers, performances: Vec::new() })
}
