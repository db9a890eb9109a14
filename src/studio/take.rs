//! The scene that is being played. Every open page shares it, and it outlasts the studio.

use anyhow::{Result, ensure};
use serde::Deserialize;
use tokio::sync::watch;
use ts_rs::TS;
use understudy_script::Cue;

use super::Folder;
use super::history::STUDIO;
use super::refusal::Refusal;

const MOST_STEPS: usize = 1000;
const LONGEST_LINE: usize = 2000;

#[derive(Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Play {
    Say {
        role: String,
        words: String,
    },
    Do {
        role: String,
        action: String,
        thing: String,
    },
    /// Takes out that role's last step, or brings back a scene that was discarded.
    Undo {
        role: String,
    },
    Discard,
}

pub struct Take {
    folder: Folder,
    pub cues: watch::Sender<Vec<Cue>>,
    discarded: Vec<Cue>,
}

impl Take {
    pub fn resume(folder: &Folder) -> Self {
        let stored = std::fs::read(folder.path.join(STUDIO).join("take.json")).unwrap_or_default();
        let (cues, discarded) = serde_json::from_slice(&stored).unwrap_or_default();
        Self { folder: folder.clone(), cues: watch::Sender::new(cues), discarded }
    }

    pub fn play(&mut self, play: Play) -> Result<()> {
        let mut cues = self.cues.borrow().clone();
        match play {
            Play::Say { role, words } => {
                ensure!(words.contains(char::is_alphanumeric), Refusal::of("line", "Type some words first."));
                self.add(&mut cues, Cue::says(&role, &words))?;
            }
            Play::Do { role, action, thing } => {
                let thing = Cue::says(&role, &thing).text;
                let text = if thing.is_empty() { thing } else { format!("{{items: {thing}}}") };
                self.add(&mut cues, Cue { text, ..Cue::does(&role, &action) })?;
            }
            Play::Undo { .. } if cues.is_empty() => cues = std::mem::take(&mut self.discarded),
            Play::Undo { role } => _ = cues.iter().rposition(|cue| cue.role == role).map(|at| cues.remove(at)),
            Play::Discard if cues.is_empty() => {}
            Play::Discard => self.discarded = std::mem::take(&mut cues),
        }
        self.set(cues)
    }

    fn add(&mut self, cues: &mut Vec<Cue>, cue: Cue) -> Result<()> {
        let refusal = |text: String| Refusal::of("line", text);
        ensure!(cues.len() < MOST_STEPS, refusal(format!("A scene has {MOST_STEPS} steps at most. Keep this one.")));
        ensure!(
            cue.text.chars().count() <= LONGEST_LINE,
            refusal(format!("Keep a line under {LONGEST_LINE} characters."))
        );
        ensure!(self.folder.declarations()?.roles.contains_key(&cue.role), refusal("Choose a role first.".to_owned()));
        self.discarded.clear();
        cues.push(cue);
        Ok(())
    }

    pub fn set(&mut self, cues: Vec<Cue>) -> Result<()> {
        let path = self.folder.path.join(STUDIO).join("take.json");
        self.folder.write_own(&path, &serde_json::to_string(&(&cues, &self.discarded))?)?;
        self.cues.send_replace(cues);
        Ok(())
    }
}
