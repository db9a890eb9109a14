//! Lets a change go live only if nothing that worked would break.

use std::sync::Arc;

use anyhow::{Result, bail};
use understudy_learn::checks::{Examined, OwnCheck};
use understudy_learn::suggest::Meanings;
use understudy_problem::Problems;
use understudy_visit::options::Ranker;
use understudy_visit::{Floor, Repertoire, Settings};
use understudy_wire::Currency;

use super::folder::Contents;
use super::refusal::Refusal;
use super::views::Saved;
use super::{Change, Folder};

/// A folder's kiosk, which is made anew only when the files have changed.
pub struct Stand {
    pub contents: Contents,
    pub kiosk: Examined,
}

pub struct Gate {
    pub folder: Folder,
    stand: Option<Stand>,
}

pub fn examine(repertoire: Repertoire, checks: &[OwnCheck], meanings: &mut Meanings) -> Examined {
    meanings.use_menu(&repertoire.menu);
    let Ok(ranker) = Ranker::new(&repertoire, |texts| Ok::<_, std::convert::Infallible>(meanings.embed(texts)));
    Examined::new(Floor::new(Arc::new(repertoire), Arc::new(ranker), Settings::default(), 0, 0), checks, meanings)
}

impl Stand {
    fn of(contents: Contents, meanings: &mut Meanings) -> Result<Self> {
        let parsed = contents.corpus.parse()?;
        let place = parsed.scenario.place.clone();
        Ok(Self {
            kiosk: examine(Repertoire::new(parsed, &place, Currency::USD), &contents.checks, meanings),
            contents,
        })
    }

    pub fn repertoire(&self) -> &Repertoire {
        self.kiosk.floor.repertoire()
    }
}

impl Gate {
    pub fn new(folder: Folder) -> Self {
        Self { folder, stand: None }
    }

    /// As the files are now, whoever changed them.
    pub fn stand(&mut self, meanings: &mut Meanings) -> Result<&mut Stand> {
        let contents = self.folder.contents(&Change::default())?;
        let is_current = |it: &Stand| it.contents.corpus == contents.corpus && it.contents.checks == contents.checks;
        let stand = match self.stand.take().filter(is_current) {
            Some(stand) => Stand { contents, ..stand },
            None => Stand::of(contents, meanings)?,
        };
        meanings.use_menu(&stand.repertoire().menu);
        Ok(self.stand.insert(stand))
    }

    pub fn save(&mut self, change: Change, meanings: &mut Meanings) -> Result<Saved> {
        self.pass(change, true, meanings)
    }

    /// The files go back to what they were, whatever the checks say of that.
    pub fn take_back(&mut self, number: u32, meanings: &mut Meanings) -> Result<Saved> {
        self.pass(self.folder.reverse_of(number)?, false, meanings)
    }

    fn pass(&mut self, mut change: Change, is_checked: bool, meanings: &mut Meanings) -> Result<Saved> {
        change.files.retain(|path, text| self.folder.text(path).ok().as_ref() != Some(text));
        if change.files.is_empty() {
            return Ok(Saved { title: "That is saved already".to_owned(), ..Saved::default() });
        }
        let contents = self.folder.contents(&change)?;
        let mistakes: Vec<_> =
            contents.problems.iter().filter(|it| change.files.contains_key(&it.file)).cloned().collect();
        Problems(mistakes).or(())?;
        if contents.corpus.performances.is_empty() {
            bail!("a kiosk needs at least one performance");
        }
        let before = self.stand(meanings)?;
        let mut after = Stand::of(contents, meanings)?;
        let report = after.kiosk.against(&mut before.kiosk, meanings);
        if is_checked && !report.failures.is_empty() {
            let text = "Nothing was saved, because a check would fail.".to_owned();
            bail!(Refusal { text, details: report.failures, ..Refusal::default() });
        }
        let saved = Saved { title: change.title.clone(), report, number: Some(self.folder.commit(change)?) };
        self.stand = Some(after);
        Ok(saved)
    }
}
