//! Turns other people's records of conversations into performances. See `docs/teaching.md`.

pub mod dialogues;
mod restaurant_game;
mod scout;
mod settings;
mod taskmaster;
#[cfg(test)]
mod tests;
mod transcript;

use std::collections::{BTreeMap, BTreeSet};

pub use settings::settings_for;
use understudy_problem::{Problem, Source};
use understudy_script::{Cue, PlayedBy, Script};

use super::suggest::{Meanings, name_groups};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Taskmaster-4's JSON files
    Taskmaster,
    /// SCOUT's dialogue-structure tables
    Scout,
    /// The Restaurant Game's logs or transcripts
    RestaurantGame,
    /// Lines of `Speaker: words`, a chat export, WebVTT or SRT, one conversation to a file
    Transcript,
    /// A service's dialogues as JSON lines, with --fields
    Dialogues,
}

/// What to scramble, for a control that shows what was learned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Shuffle {
    /// All steps change places, each with its tags
    Turns,
    /// The guests' words change places, and the tags stay
    Words,
}

#[derive(Default)]
pub struct Import {
    pub scripts: Vec<Script>,
    pub roles: BTreeMap<String, PlayedBy>,
    /// For each reason, how many things were skipped and where the first is.
    pub skipped: BTreeMap<String, (usize, String)>,
}

/// Who is who in a plain transcript.
pub struct Casting<'a> {
    /// The speaker whose part the kiosk learns, if it is known.
    pub speaker: Option<&'a str>,
    pub kiosk: &'a str,
    pub guest: &'a str,
}

impl Format {
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Taskmaster => &["json"],
            Self::Dialogues => &["jsonl"],
            Self::Scout => &["txt", "tsv"],
            Self::RestaurantGame => &["txt", "log"],
            Self::Transcript => &["txt", "log", "vtt", "srt"],
        }
    }
}

impl Import {
    pub fn read(
        &mut self,
        format: Format,
        file: &Source,
        casting: &Casting,
        meanings: &Meanings,
    ) -> Result<(), Problem> {
        match format {
            Format::Taskmaster => taskmaster::read(file, self, meanings),
            Format::Dialogues => Err(file.problem(1, "dialogues make a whole role", "import them with --fields")),
            Format::Scout => scout::read(file, self),
            Format::RestaurantGame => restaurant_game::read(file, self, meanings),
            Format::Transcript => transcript::read(file, self, casting),
        }
    }

    pub fn skip(&mut self, why: &str, place: impl std::fmt::Display) {
        self.skipped.entry(why.to_owned()).or_insert_with(|| (0, place.to_string())).0 += 1;
    }

    fn cues(&mut self) -> impl Iterator<Item = &mut Cue> {
        self.scripts.iter_mut().flat_map(|script| &mut script.cues).filter(|cue| !cue.junk)
    }

    /// Puts each line that has no utterance set into one, with the lines that mean the same.
    pub fn group(&mut self, meanings: &mut Meanings) {
        let taken: BTreeSet<String> = self.cues().map(|cue| cue.name.clone()).collect();
        let mut speakers: BTreeMap<(String, Option<String>), Vec<&mut Cue>> = BTreeMap::new();
        for cue in self.cues().filter(|cue| cue.name.is_empty()) {
            speakers.entry((cue.role.clone(), cue.to.clone())).or_default().push(cue);
        }
        for ((_, to), cues) in speakers {
            let lines: Vec<String> = cues.iter().map(|cue| cue.text.clone()).collect();
            for (cue, name) in cues.into_iter().zip(name_groups(&lines, meanings, |name| taken.contains(name))) {
                (cue.name, cue.suggested) = (to.as_ref().map_or(name.clone(), |to| format!("{to}-{name}")), true);
            }
        }
    }

    pub fn shuffle(&mut self, what: Shuffle) {
        let roles = self.roles.clone();
        let is_dealt =
            |cue: &&mut Cue| what == Shuffle::Turns || (roles[&cue.role] == PlayedBy::Guest && !cue.is_action);
        let mut places: Vec<&mut Cue> = self.cues().filter(is_dealt).collect();
        let mut deck: Vec<Cue> = places.iter().map(|cue| (*cue).clone()).collect();
        fastrand::Rng::with_seed(0).shuffle(&mut deck);
        for (place, dealt) in places.iter_mut().zip(deck) {
            match what {
                Shuffle::Turns => **place = Cue { event: place.event, ..dealt },
                Shuffle::Words => place.text = dealt.text,
            }
        }
    }
}

fn unquoted(words: &str) -> String {
    let words = words.trim().replace(['‘', '’'], "'").replace(['“', '”'], "\"");
    let inside = words.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|it| !it.contains('"'));
    inside.unwrap_or(&words).trim().to_owned()
}

/// Turns times into the seconds between steps.
#[derive(Default)]
struct Clock(Option<f64>);

impl Clock {
    fn quiet_until(&mut self, seconds: f64) -> Option<u32> {
        let latest = self.0.map_or(seconds, |before| before.max(seconds));
        self.0.replace(latest).map(|before| (latest - before).round() as u32)
    }
}
