//! Changes to the utterance sets: moving lines between them, and adding guests' words to one.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::{Context, Result, ensure};
use understudy_forms::ANSWER_EVENT;
use understudy_learn::particulars::as_example_of;
use understudy_learn::suggest::Meanings;
use understudy_script::{Cue, Mode, PlayedBy, Script, slug};
use understudy_visit::Repertoire;

use super::refusal::{Refusal, file_name};
use super::scenes::{open, reserved, written};
use super::views::Line;
use super::{Change, Folder};

const EXAMPLES: &str = "performances/words-of-guests.txt";
const MOVED: &str = "Left out, because the question before it was moved to another set.";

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
            Entry::Vacant(place) => place.insert(open(folder, file)?.0),
            Entry::Occupied(place) => place.into_mut(),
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
        cue.text = as_example_of(scenario.rule(act), &cue.text, meanings);
        script.cues.retain(|known| known.text != cue.text);
        script.cues.push(cue);
    }
    let mut change =
        Change { title: format!("Added {} of “{set}”", count_of(wordings.len(), "example")), ..Change::default() };
    let text = written(folder, &script, &mut change, meanings)?;
    change.files.insert(EXAMPLES.to_owned(), Some(text));
    Ok(change)
}
