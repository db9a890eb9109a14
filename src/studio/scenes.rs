//! Changes to the performances: saving, adding and deleting one, and moving lines between sets.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use toml_edit::{Array, DocumentMut, Item, Table, value};
use understudy_learn::particulars::leaks;
use understudy_learn::suggest::{ANSWER_EVENT, Meanings};
use understudy_problem::Source;
use understudy_script::{Cue, Mode, PlayedBy, Scenario, Script, Template, slug};
use understudy_visit::Repertoire;

use super::folder::{PERFORMANCES, SETTINGS, version};
use super::refusal::{Refusal, file_name, in_words};
use super::views::Line;
use super::{Change, Folder};

const EXAMPLES: &str = "performances/words-of-guests.txt";
const MOVED: &str = "Left out, because the question before it was moved to another set.";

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
    let mut known: std::collections::BTreeSet<_> =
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
fn written(folder: &Folder, script: &Script, change: &mut Change, meanings: &Meanings) -> Result<String> {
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

fn reserved(name: &str) -> String {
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

/// Puts lines into a set, as the owner's own choice. A question takes its answer along to a new set. In a set that has
/// answers of its own, it leaves that behind.
pub fn sort(
    folder: &Folder,
    lines: &[Line],
    set: &str,
    repertoire: &Repertoire,
    meanings: &Meanings,
) -> Result<Change> {
    let (scenario, set) = (&repertoire.scenario, slug(set));
    ensure!(!set.is_empty(), Refusal::of("set", "Name the set first."));
    ensure!(!scenario.is_reserved(&set), Refusal::of("set", reserved(&set)));
    ensure!(!lines.is_empty(), Refusal::of("set", "Tick the lines to move first."));
    let mut scripts = BTreeMap::new();
    for Line { file, step, text, .. } in lines {
        let script: &mut Script = match scripts.entry(file) {
            std::collections::btree_map::Entry::Vacant(place) => place.insert(open(folder, file)?.0),
            std::collections::btree_map::Entry::Occupied(place) => place.into_mut(),
        };
        let is_listed = |cue: &Cue| !cue.junk || cue.notes.iter().any(|note| note == MOVED) && cue.suggested;
        let at = (0..script.cues.len()).filter(|&at| is_listed(&script.cues[at])).nth(*step);
        let at = at.filter(|&at| script.cues[at].text == *text);
        move_line(
            script,
            at.with_context(|| format!("{} has changed; open this view again", file_name(file)))?,
            &set,
            repertoire,
        );
    }
    let mut change =
        Change { title: format!("Moved {} to “{set}”", count_of(lines.len(), "line")), ..Change::default() };
    for (file, mut script) in scripts {
        script
            .cues
            .iter_mut()
            .filter(|cue| cue.junk && cue.notes.iter().any(|it| it == MOVED))
            .for_each(|cue| cue.suggested = false);
        let text = written(folder, &script, &mut change, meanings);
        let refused = |error| Refusal::of("set", format!("Nothing was moved. {}", Refusal::from_error(error).text));
        change.files.insert(file.clone(), Some(text.map_err(refused)?));
    }
    Ok(change)
}

fn count_of(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

fn move_line(script: &mut Script, at: usize, set: &str, repertoire: &Repertoire) {
    let (scenario, cue) = (&repertoire.scenario, &mut script.cues[at]);
    let (was, role) = (std::mem::replace(&mut cue.name, set.to_owned()), cue.role.clone());
    cue.suggested = false;
    let plays = |cue: &Cue, played_by| scenario.roles.get(&cue.role) == Some(&played_by) && !cue.junk && !cue.is_action;
    let has_reply = script.cues.get(at + 1).is_some_and(|next| plays(next, PlayedBy::Kiosk));
    if was == set || !has_reply || !plays(&script.cues[at], PlayedBy::Guest) {
        return;
    }
    let known = scenario.act(&role, set, Mode::Speech).filter(|&act| !repertoire.memory.recordings(act).is_empty());
    let reply = script.cues[at + 1].act(scenario);
    let is_plain =
        reply.is_none_or(|act| scenario.rule(act).alert.is_none() && !script.cues[at + 1].text.contains('{'));
    let is_answered = known.is_none_or(|act| repertoire.answers.iter().any(|it| it.set == Some(act)));
    if is_answered && is_plain {
        let event = script.begin(ANSWER_EVENT);
        script.cues[at + 1].name = format!("tell-{}", set.trim_start_matches("ask-"));
        script.cues[at..=at + 1].iter_mut().for_each(|cue| (cue.event, cue.because) = (event, Vec::new()));
    } else if !known.is_some_and(|act| repertoire.memory.replies_to(act).any(|it| Some(it) == reply)) {
        script.cues[at].event = None;
        (script.cues[at + 1].junk, script.cues[at + 1].suggested) = (true, true);
        script.cues[at + 1].notes.push(MOVED.to_owned());
    }
}

/// Adds guests' words to one of their sets. They are in no event, so they teach words and nothing of the story.
pub fn add_examples(
    folder: &Folder,
    wordings: &[String],
    set: &str,
    repertoire: &Repertoire,
    meanings: &Meanings,
) -> Result<Change> {
    let (scenario, role) = (&repertoire.scenario, repertoire.scenario.role_of(PlayedBy::Guest));
    let act =
        scenario.act(role, set, Mode::Speech).ok_or_else(|| Refusal::of("step", "Choose a step from the list."))?;
    let fresh = Script { title: "Words of guests".into(), source: "real visits".into(), ..Script::default() };
    let mut script = if folder.text(EXAMPLES)?.is_some() { open(folder, EXAMPLES)?.0 } else { fresh };
    for words in wordings {
        let mut cue = Cue { name: set.to_owned(), ..Cue::says(role, words) };
        cue.text = understudy_learn::particulars::as_example_of(scenario.rule(act), &cue.text, meanings);
        script.cues.retain(|known| known.text != cue.text);
        script.cues.push(cue);
    }
    let mut change =
        Change { title: format!("Added {} of “{set}”", count_of(wordings.len(), "example")), ..Change::default() };
    let text = written(folder, &script, &mut change, meanings)?;
    change.files.insert(EXAMPLES.to_owned(), Some(text));
    Ok(change)
}
