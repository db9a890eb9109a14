//! Answers the page's requests. It reads the folder afresh for each, so that edits made elsewhere show.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use ts_rs::TS;
use understudy_learn::checks::OwnCheck;
use understudy_learn::suggest::{Insights, Meanings, Tagger, forget_suggestions, suggest_events, suggest_tags};
use understudy_learn::unmet;
use understudy_script::Script;

use super::folder::version;
use super::refusal::{Refusal, file_name};
use super::take::{Play, Take};
use super::views::Line;
use super::{Change, Gate, Visits, scenes, sheets, sorting, summaries};

const MOST_TURNS: usize = 20;

/// `Replies` in `page/types.d.ts` has what comes back for each.
#[derive(Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Overview {},
    Edit(Edit),
    TakeBack {
        number: u32,
    },
    Try {
        turns: Vec<String>,
    },
    Unmet {},
    Play(Play),
    /// Tags the scene that has been played, and saves it.
    Keep {
        title: String,
        cast: String,
    },
    /// The same scene with its tags, and not saved.
    Played {
        title: String,
        cast: String,
    },
    Open {
        file: String,
    },
    OpenText {
        file: String,
    },
    /// A performance that is not in the folder yet has no `opened`, which is its file and version.
    Save {
        opened: Option<(String, String)>,
        script: Script,
    },
    Suggest {
        script: Script,
    },
    /// What each step is about, given the one before.
    Referents {
        script: Script,
    },
    Meanings {
        role: String,
    },
    Insights {},
    Visits {},
    /// A real visit as a performance, which is not saved.
    Pull {
        visit: String,
    },
}

/// The changes that need nothing back but the checks' report.
#[derive(Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Answer {
        was: Option<String>,
        questions: String,
        answer: String,
    },
    RemoveAnswer {
        question: String,
    },
    Check {
        turns: Vec<String>,
        leads_to: String,
    },
    RemoveCheck(OwnCheck),
    Alias {
        dish: String,
        alias: String,
    },
    Examples {
        wordings: Vec<String>,
        set: String,
    },
    Sort {
        lines: Vec<Line>,
        set: String,
    },
    Delete {
        file: String,
    },
    /// Replaces a file that has a mistake.
    Mend {
        file: String,
        version: String,
        text: String,
    },
}

pub struct Desk {
    pub gate: Gate,
    pub visits: Visits,
    pub take: Take,
}

impl Desk {
    pub(super) fn answer(&mut self, request: Request, meanings: &mut Meanings) -> Result<Value> {
        let folder = self.gate.folder.clone();
        Ok(match request {
            Request::Overview {} => json!(summaries::overview(self.gate.stand(meanings)?, &folder)),
            Request::Edit(edit) => {
                let change = self.change_for(edit, meanings)?;
                json!(self.gate.save(change, meanings)?)
            }
            Request::TakeBack { number } => json!(self.gate.take_back(number, meanings)?),
            Request::Try { turns } => {
                ensure!(!turns.is_empty(), Refusal::of("words", "Type what a guest might say."));
                ensure!(turns.len() <= MOST_TURNS, Refusal::of("words", format!("Try {MOST_TURNS} turns at most.")));
                json!(self.gate.stand(meanings)?.kiosk.trial(&turns, meanings))
            }
            Request::Unmet {} => {
                let stand = self.gate.stand(meanings)?;
                json!(unmet::grouped(self.visits.turns(meanings)?, &mut stand.kiosk, &stand.contents.checks, meanings))
            }
            Request::Play(play) => json!(self.take.play(play)?),
            Request::Keep { title, cast } => {
                let (change, count) = scenes::add_all(&folder, &[self.played(title, &cast, meanings)?], meanings)?;
                let file = change.files.keys().next().filter(|_| count > 0).cloned();
                let saved = self.gate.save(change, meanings)?;
                self.take.set(Vec::new())?;
                json!((saved, file))
            }
            Request::Played { title, cast } => json!(self.played(title, &cast, meanings)?),
            Request::Open { file } => json!(scenes::open(&folder, &file)?),
            Request::OpenText { file } => {
                let text = folder.text(&file)?.context("that file is no longer there")?;
                json!((&text, version(&text)))
            }
            Request::Save { opened, script } => {
                self.gate.stand(meanings)?;
                let opened = opened.as_ref().map(|(file, version)| (file.as_str(), version.as_str()));
                let (change, file) = scenes::save(&folder, opened, &script, meanings)?;
                let saved = self.gate.save(change, meanings)?;
                json!((saved, &file, scenes::open(&folder, &file)?.1))
            }
            Request::Suggest { mut script } => {
                forget_suggestions(&mut script);
                json!(self.tagged(script, meanings)?)
            }
            Request::Referents { script } => json!(summaries::referents(&script, meanings)),
            Request::Meanings { role } => {
                json!(summaries::sets(self.gate.stand(meanings)?.repertoire(), &role, meanings))
            }
            Request::Insights {} => json!(Insights::of(self.gate.stand(meanings)?.repertoire(), meanings)),
            Request::Visits {} => json!(self.visits.list(meanings)?),
            Request::Pull { visit } => {
                let stand = self.gate.stand(meanings)?;
                let mut script = self.visits.script(&visit, meanings)?;
                suggest_events(&mut script, stand.repertoire());
                json!(script)
            }
        })
    }

    fn change_for(&mut self, edit: Edit, meanings: &mut Meanings) -> Result<Change> {
        let folder = &self.gate.folder.clone();
        let repertoire = self.gate.stand(meanings)?.repertoire();
        match edit {
            Edit::Answer { was, questions, answer } => sheets::put_answer(folder, was.as_deref(), &questions, &answer),
            Edit::RemoveAnswer { question } => sheets::remove_answer(folder, &question),
            Edit::Check { turns, leads_to } => sheets::add_check(folder, &turns, &leads_to),
            Edit::RemoveCheck(check) => sheets::remove_check(folder, &check),
            Edit::Alias { dish, alias } => sheets::add_alias(folder, &dish, &alias),
            Edit::Examples { wordings, set } => sorting::add_examples(folder, &wordings, &set, repertoire, meanings),
            Edit::Sort { lines, set } => sorting::sort(folder, &lines, &set, repertoire, meanings),
            Edit::Delete { file } => scenes::delete(&file),
            Edit::Mend { file, version, text } => {
                scenes::check_version(folder, &file, &version, &text)?;
                Ok(Change::of(format!("Mended {}", file_name(&file)), &file, Some(text)))
            }
        }
    }

    fn played(&mut self, title: String, cast: &str, meanings: &mut Meanings) -> Result<Script> {
        let cues = self.take.cues.borrow().clone();
        let first = cues.first().ok_or_else(|| Refusal::of("title", "Nothing has been played yet."))?;
        let title = if title.trim().is_empty() { first.text.clone() } else { title };
        let source = format!("played in the studio{}{}", if cast.trim().is_empty() { "" } else { " by " }, cast.trim());
        self.tagged(Script { title, source, cues, ..Script::default() }, meanings)
    }

    fn tagged(&mut self, mut script: Script, meanings: &mut Meanings) -> Result<Script> {
        let repertoire = self.gate.stand(meanings)?.repertoire();
        suggest_tags(&mut script, repertoire, &Tagger::learn(repertoire, meanings), meanings);
        Ok(script)
    }
}
