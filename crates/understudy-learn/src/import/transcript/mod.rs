//! Transcripts as people save them: `Speaker: words`, chat exports, WebVTT and SRT.

mod lines;
mod speakers;
#[cfg(test)]
mod tests;

use lines::Line;
use speakers::{Speakers, is_nobody};
use understudy_problem::{Problem, Source};
use understudy_script::{Cue, PlayedBy, Script};

use super::{Casting, Import, unquoted};

/// These head a page, and are nobody.
const HEADINGS: [&str; 9] = ["title", "date", "time", "place", "location", "source", "format", "transcript", "speaker"];

struct Turn<'a> {
    speaker: &'a str,
    role: PlayedBy,
    words: String,
}

pub fn read(file: &Source, import: &mut Import, casting: &Casting) -> Result<(), Problem> {
    let lines = lines::read(file)?;
    let speakers = Speakers::among(lines.iter().filter_map(|line| line.label.as_deref()), casting);
    let is_staff = |line: &Line| line.label.as_ref().is_some_and(|it| speakers.role(it) == Some(PlayedBy::Kiosk));
    let Some(last) = lines.iter().rev().find_map(|line| line.label.as_ref()) else {
        return Err(file.problem(
            lines.first().map_or(1, |it| it.number),
            "no line says who speaks",
            "write each turn as `Speaker: words`",
        ));
    };
    if !lines.iter().any(is_staff) {
        let cure = format!("name the speaker whose part the kiosk learns, as in --kiosk {last}");
        return Err(file.problem(1, "no speaker is known to be the kiosk", cure));
    }
    let cue = |Turn { role, words, .. }: Turn| {
        Cue::says(if role == PlayedBy::Kiosk { casting.kiosk } else { casting.guest }, &unquoted(&words))
    };
    let (cues, empty): (Vec<Cue>, Vec<Cue>) = turns(file, &lines, &speakers, import)?
        .into_iter()
        .map(cue)
        .partition(|cue| cue.text.contains(char::is_alphanumeric));
    empty.iter().for_each(|_| import.skip("a turn has no words", &file.name));
    import.roles = [(casting.kiosk.to_owned(), PlayedBy::Kiosk), (casting.guest.to_owned(), PlayedBy::Guest)].into();
    import.scripts.push(Script {
        title: file.stem().to_owned(),
        source: "an imported transcript".to_owned(),
        cues,
        ..Script::default()
    });
    Ok(())
}

fn ends_sentence(words: &str) -> bool {
    words.trim_end_matches(['"', '”', '\'', '’']).ends_with(['.', '?', '!'])
}

/// All that one speaker says before another does is one turn.
fn turns<'a>(
    file: &Source,
    lines: &'a [Line],
    speakers: &Speakers,
    import: &mut Import,
) -> Result<Vec<Turn<'a>>, Problem> {
    let spoken = lines.iter().filter(|line| line.label.as_ref().is_some_and(|it| speakers.role(it).is_some())).count();
    let is_punctuated = 2 * lines.iter().filter(|line| ends_sentence(&line.whole)).count() >= spoken;
    let has_capitals =
        lines.iter().find(|line| line.label.is_some()).is_some_and(|it| it.whole.starts_with(char::is_uppercase));
    let is_guest = |line: &Line| line.label.as_ref().is_some_and(|it| speakers.role(it) == Some(PlayedBy::Guest));
    let mut has_guest = lines.iter().any(is_guest);
    let mut turns: Vec<Turn> = Vec::new();
    for line in lines {
        let mut skip = |why| import.skip(why, format_args!("{}:{}", file.name, line.number));
        let carries_on = is_punctuated || has_capitals && line.whole.starts_with(char::is_lowercase);
        let is_wrapped =
            turns.last().is_some_and(|it| it.words.ends_with([':', ',']) || carries_on && !ends_sentence(&it.words));
        let speaker = match line.label.as_deref() {
            Some(label) if turns.is_empty() && HEADINGS.contains(&label) => {
                skip("a line is a heading");
                continue;
            }
            Some(label) => match speakers.role(label) {
                Some(role) => Some((label, role)),
                None if line.is_stamped || turns.is_empty() && !is_nobody(label) => Some((label, PlayedBy::Guest)),
                None if is_nobody(label) || HEADINGS.contains(&label) => None,
                None if !has_guest => Some((label, PlayedBy::Guest)),
                None if is_wrapped => None,
                None => {
                    let cure =
                        "if a guest speaks here, begin the line with `Guest:`; if not, join it to the line above";
                    return Err(file.problem(
                        line.number,
                        format!("it is unclear whether \"{label}\" is a speaker"),
                        cure,
                    ));
                }
            },
            None => None,
        };
        has_guest |= speaker.is_some_and(|(_, role)| role == PlayedBy::Guest);
        match (speaker, turns.last_mut()) {
            (None, Some(turn)) if is_wrapped && line.time_alone.is_some() => {
                turn.words += &format!(" {}", line.time_alone.as_deref().unwrap_or_default())
            }
            (Some((speaker, _)), Some(turn)) if turn.speaker == speaker => turn.words += &format!(" {}", line.words),
            (Some((speaker, role)), _) => turns.push(Turn { speaker, role, words: line.words.clone() }),
            _ if line.whole.is_empty() || line.whole.starts_with('#') => {
                skip("a line is a remark in brackets or a comment")
            }
            _ if line.is_stamped => skip("a line has a time and no speaker"),
            (None, Some(turn)) => turn.words += &format!(" {}", line.whole),
            (None, None) => skip("a line comes before anyone speaks"),
        }
    }
    Ok(turns)
}
