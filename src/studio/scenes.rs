//! Changes to the performances: saving, adding and deleting one.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use toml_edit::{Array, DocumentMut, Item, Table, value};
use understudy_learn::particulars::leaks;
use understudy_learn::suggest::Meanings;
use understudy_problem::Source;
use understudy_script::{Scenario, Script, Template, slug};

use super::folder::{PERFORMANCES, SETTINGS, version};
use super::refusal::{Refusal, file_name, in_words};
use super::{Change, Folder};

/// With the version that [`save`] asks for.
pub fn open(folder: &Folder, file: &str) -> Result<(Script, String)> {
    let source = folder.source(file)?.with_context(|| format!("{} is no longer there", file_name(file)))?;
    Ok((Script::parse(&source, &folder.declarations()?)?, version(&source.text)))
}

pub fn check_version(folder: &Folder, file: &str, opened_as: &str, text: &str) -> Result<()> {
    let is_unchanged = folder.text(file)?.is_some_and(|now| version(&now) == opened_as || now == text);
    let text = format!("{} has changed since it was opened, so nothing was saved.", file_name(file));
    ensure!(is_unchanged, Refusal { text, is_conflict: true, ..Refusal::default() });
    Ok(())
}

/// Gives the change and the file, which follows a new title. One that is not in the folder yet has no `file`.
pub fn save(
    folder: &Folder,
    file: Option<(&str, &str)>,
    script: &Script,
    meanings: &Meanings,
) -> Result<(Change, String)> {
    let mut change = Change { title: format!("Saved “{}”", script.title), ..Change::default() };
    let text = written(folder, script, &mut change, meanings)?;
    let mut path = folder.free_name(&script.title, &change);
    if let Some((file, opened_as)) = file {
        check_version(folder, file, opened_as, &text)?;
        if slug(&open(folder, file)?.0.title) == slug(&script.title) {
            path = file.to_owned();
        }
        change.files.insert(file.to_owned(), None);
    } else if let Some(twin) = folder.contents(&change)?.corpus.performances.into_iter().find(|it| it.text == text) {
        path = twin.name;
    }
    change.files.insert(path.clone(), Some(text));
    Ok((change, path))
}

/// Adds those of the scripts whose words no performance has yet, and gives how many those are.
pub fn add_all(folder: &Folder, scripts: &[Script], meanings: &Meanings) -> Result<(Change, usize)> {
    let spoken = |script: &Script| -> Vec<String> {
        script.cues.iter().map(|cue| slug(&Template::parse(&cue.text).unwrap_or_default().as_written())).collect()
    };
    let (mut change, scenario) = (Change::default(), folder.declarations()?);
    let performances = folder.contents(&change)?.corpus.performances;
    let mut known: BTreeSet<_> =
        performances.iter().filter_map(|it| Script::parse(it, &scenario).ok()).map(|it| spoken(&it)).collect();
    let new: Vec<&Script> = scripts.iter().filter(|script| known.insert(spoken(script))).collect();
    for script in &new {
        let text = written(folder, script, &mut change, meanings).with_context(|| format!("in {}", script.title))?;
        change.files.insert(folder.free_name(&script.title, &change), Some(text));
    }
    change.title = match new[..] {
        [only] => format!("Added “{}”", only.title),
        _ => format!("Added {} scenes", new.len()),
    };
    Ok((change, new.len()))
}

pub fn delete(file: &str) -> Result<Change> {
    ensure!(file.starts_with(PERFORMANCES), "only a performance can be deleted");
    Ok(Change::of(format!("Deleted {}", file_name(file)), file, None))
}

/// The file's text, if the kiosk could use it. A new event is declared as an aside, in the change.
pub fn written(folder: &Folder, script: &Script, change: &mut Change, meanings: &Meanings) -> Result<String> {
    let at_step = |step, field, text| Refusal { step: Some(step), ..Refusal::of(field, text) };
    let settings = change.files.get(SETTINGS).cloned().flatten().or(folder.text(SETTINGS)?).unwrap_or_default();
    let declared = folder.declarations()?;
    let mut used: Vec<&String> = script.cues.iter().filter_map(|cue| script.events.get(cue.event?)).collect();
    used.retain(|name| declared.events.iter().all(|event| event.name != **name));
    let settings = Source::new(SETTINGS, with_asides(&settings, &used)?);
    let scenario = Scenario::parse(&settings, &[], declared.vocabulary)?;
    if let Some(step) = script.cues.iter().position(|cue| scenario.is_reserved(&cue.name)) {
        bail!(at_step(step, "name", reserved(&script.cues[step].name)));
    }
    let source = Source::new("the scene", script.to_text(&scenario));
    let reread = Script::parse(&source, &scenario).map_err(|problems| {
        let is_step = |line: &&str| !line.is_empty() && !line.starts_with('#') && !line.starts_with("==");
        let steps = source.text.lines().take(problems.0[0].line).skip(3).filter(is_step).count();
        at_step(steps.saturating_sub(1), "text", in_words(&problems.0[0]))
    })?;
    ensure!(reread.cues.len() == script.cues.len(), "a step would be read as something else; check its role");
    if let Some((step, text)) = leaks(script, &scenario, meanings).into_iter().next() {
        bail!(at_step(step, "text", text));
    }
    change.files.insert(SETTINGS.to_owned(), Some(settings.text));
    Ok(source.text)
}

pub fn reserved(name: &str) -> String {
    format!("“{name}” has a meaning of its own among a step's tags. Give the set another name.")
}

/// Comments and layout stay as they are.
fn with_asides(settings: &str, names: &[&String]) -> Result<String> {
    let mut document: DocumentMut = settings.parse()?;
    for name in names {
        ensure!(
            slug(name) == **name && !name.is_empty(),
            "name the event {name:?} with small letters, digits and \"-\""
        );
        let events = document.entry("events").or_insert(Item::Table(Table::new()));
        let asides = events["asides"].or_insert(value(Array::new())).as_array_mut().context("`asides` is no list")?;
        if asides.iter().all(|known| known.as_str() != Some(name)) {
            asides.push(*name);
        }
    }
    Ok(document.to_string())
}
