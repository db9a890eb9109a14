//! A performance as a person edits it: names in place of acts, junk and notes included. It writes the file's text.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use understudy_problem::{Problems, Source};

use super::{Act, FORMAT, Mode, Performance, Scenario, performance};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Script {
    pub title: String,
    /// Who wrote or played it.
    pub source: String,
    /// The name of each event. A name comes again for each event of its kind.
    pub events: Vec<String>,
    pub cues: Vec<Cue>,
    /// The comments after the last step.
    pub notes: Vec<String>,
}

/// One step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Cue {
    pub role: String,
    pub to: Option<String>,
    pub is_action: bool,
    /// The action, or the utterance set; empty for speech that has none.
    pub name: String,
    /// The words with their slots, or what an action was done to.
    pub text: String,
    pub attitude: Option<String>,
    /// An index into [`Script::events`].
    pub event: Option<usize>,
    pub because: Vec<usize>,
    pub about: Option<usize>,
    /// Seconds of quiet before it.
    pub after: Option<u32>,
    pub failed: bool,
    pub junk: bool,
    /// Its tags are machine-made, and nobody has accepted them.
    pub suggested: bool,
    pub notes: Vec<String>,
}

impl Cue {
    /// Speech whose words stay words, whatever marks they have.
    pub fn says(role: &str, words: &str) -> Self {
        let text = one_line(words).replace(['{', '['], "(").replace(['}', ']'], ")");
        Self { role: role.to_owned(), text, ..Self::default() }
    }

    /// `None` until the scenario knows its set or action.
    pub fn act(&self, scenario: &Scenario) -> Option<Act> {
        let mode = if self.is_action { Mode::Action } else { Mode::Speech };
        scenario.act(&self.role, &self.name, if self.failed { Mode::Failure } else { mode })
    }

    pub fn does(role: &str, action: &str) -> Self {
        Self { role: role.to_owned(), is_action: true, name: action.to_owned(), ..Self::default() }
    }
}

fn one_line(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || understudy_problem::is_disruptive(c))
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Words as the name of a role, an action, a set or an event.
pub fn slug(words: &str) -> String {
    let words = words.to_lowercase();
    words.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("-")
}

impl Script {
    /// Reads a file against a scenario, which need have no performances.
    pub fn parse(source: &Source, scenario: &Scenario) -> Result<Self, Problems> {
        let (mut scenario, mut problems) = (scenario.clone(), Problems::default());
        let performance = performance::parse(source, &mut scenario, &mut problems, true);
        problems.or(Self::of(&performance, &scenario))
    }

    pub fn of(performance: &Performance, scenario: &Scenario) -> Self {
        let cue = |step: &super::Step| {
            let kind = scenario.kind(step.act);
            Cue {
                role: kind.role.clone(),
                to: step.to.clone(),
                is_action: kind.mode != Mode::Speech,
                name: if step.is_named { kind.name.clone() } else { String::new() },
                text: step.text.to_string(),
                attitude: step.attitude.clone(),
                event: step.event,
                because: step.because.clone(),
                about: step.about,
                after: step.after,
                failed: kind.mode == Mode::Failure,
                junk: step.is_junk,
                suggested: step.is_suggested,
                notes: step.notes.clone(),
            }
        };
        Self {
            title: performance.title.clone(),
            source: performance.source.clone(),
            events: performance.events.iter().map(|label| scenario.events[label.0].name.clone()).collect(),
            cues: performance.steps.iter().map(cue).collect(),
            notes: performance.notes.clone(),
        }
    }

    /// Begins an event, and gives its index.
    pub fn begin(&mut self, event: &str) -> Option<usize> {
        self.events.push(event.to_owned());
        Some(self.events.len() - 1)
    }

    /// The file's text. Only the latest event of a name can be continued, so going back to an earlier one begins another.
    pub fn to_text(&self, scenario: &Scenario) -> String {
        let mut text =
            format!("format: {FORMAT}\ntitle: {}\nsource: {}\n", one_line(&self.title), one_line(&self.source));
        let (mut current, mut begun) = (None, Vec::new());
        for (index, cue) in self.cues.iter().enumerate() {
            let event = cue.event.and_then(|event| Some((event, self.events.get(event)?)));
            if std::mem::replace(&mut current, event) != event {
                let heading = event.map(|(event, name)| {
                    let is_resumed = begun.iter().rfind(|(_, it)| *it == name) == Some(&(event, name));
                    begun.push((event, name));
                    let phase = scenario.events.iter().find(|it| it.name == *name).and_then(|it| it.phase.as_ref());
                    let phase = phase.map(|phase| format!("{phase} / ")).unwrap_or_default();
                    format!("{phase}{}{} ", one_line(name), if is_resumed { ", continued" } else { "" })
                });
                _ = writeln!(text, "\n== {}==", heading.unwrap_or_default());
            } else if index == 0 {
                text.push('\n');
            }
            cue.notes.iter().for_each(|note| _ = writeln!(text, "# {}", one_line(note)));
            _ = writeln!(text, "{}", self.line(index));
        }
        self.notes.iter().for_each(|note| _ = writeln!(text, "# {}", one_line(note)));
        text
    }

    fn line(&self, index: usize) -> String {
        let cue = &self.cues[index];
        let body = match &cue.to {
            _ if cue.is_action => format!("{} does {} {}", cue.role, cue.name, cue.text),
            Some(to) => format!("{} to {to}: {}", cue.role, cue.text),
            None => format!("{}: {}", cue.role, cue.text),
        };
        let link = |word: &str, earlier: usize| Some(format!("{word} {}", self.reference(index, earlier)?));
        let marks = [(cue.failed, "failed"), (cue.junk, "junk"), (cue.suggested, "suggested")];
        let tags: Vec<String> = ((!cue.is_action && !cue.name.is_empty()).then(|| cue.name.clone()).into_iter())
            .chain(cue.attitude.clone())
            .chain(cue.because.iter().filter_map(|&cause| link("because", cause)))
            .chain(cue.about.and_then(|about| link("about", about)))
            .chain(cue.after.map(|seconds| format!("after {seconds}")))
            .chain(marks.into_iter().filter(|(is_set, _)| *is_set).map(|(_, mark)| mark.to_owned()))
            .collect();
        let has_tags = !tags.is_empty() || body.trim_end().ends_with(']');
        one_line(&if has_tags { format!("{body} [{}]", tags.join(", ")) } else { body })
    }

    /// How one step names an earlier one. A failure and speech with no set cannot be named.
    fn reference(&self, from: usize, to: usize) -> Option<String> {
        let name_of = |cue: &Cue| match cue {
            Cue { junk: true, .. } => Some(performance::JUNK.to_owned()),
            Cue { name, failed, .. } => (!failed && !name.is_empty()).then(|| name.clone()),
        };
        let name = name_of(self.cues[..from].get(to)?)?;
        let is_namesake = |&index: &usize| name_of(&self.cues[index]).as_ref() == Some(&name);
        let namesakes: Vec<usize> = (0..from).filter(is_namesake).collect();
        let nth = namesakes.iter().position(|&index| index == to)? + 1;
        Some(if nth == namesakes.len() { name } else { format!("{name}#{nth}") })
    }
}
