//! Real visits from a kiosk's journal.

use anyhow::{Context, Result};
use understudy_learn::recollection::Recollection;
use understudy_learn::suggest::Meanings;
use understudy_learn::unmet::{Unmet, turns_of};
use understudy_script::Script;
use understudy_visit::Input;

use super::views::{Visit, local_time};
use crate::journal::{Journal, StoredVisit};
use crate::runtime::{Kiosk, Setup, deeds};

/// Each has to be rerun.
const MOST_LISTED: usize = 100;
/// These are only read.
const MOST_READ: usize = 2000;

type Open<T, From> = Box<dyn Fn(From) -> Result<T> + Send>;

pub struct Visits {
    journal: Open<Journal, ()>,
    first_kiosk: Open<Kiosk, Setup>,
    kiosk: Option<Kiosk>,
}

impl Visits {
    pub fn new(journal: Open<Journal, ()>, first_kiosk: Open<Kiosk, Setup>) -> Self {
        Self { journal, first_kiosk, kiosk: None }
    }

    /// The latest visits, those in which the kiosk stumbled first.
    pub(super) fn list(&mut self, meanings: &Meanings) -> Result<Vec<Visit>> {
        let (journal, mut rows) = ((self.journal)(())?, Vec::new());
        for visit in journal.visits()?.iter().rev().take(MOST_LISTED) {
            let (recollection, _) = self.recall(&journal, visit, meanings)?;
            let (id, stumbles) = (visit.opening.visit.clone(), recollection.stumbles(meanings));
            rows.push(Visit { id, began: local_time(visit.began), stumbles, taken_over: recollection.is_taken_over });
        }
        rows.sort_by_key(|visit| (visit.stumbles.is_empty(), !visit.taken_over));
        Ok(rows)
    }

    /// All that guests said in the latest visits.
    pub(super) fn turns(&self, meanings: &Meanings) -> Result<Vec<Unmet>> {
        let (journal, mut turns) = ((self.journal)(())?, Vec::new());
        for visit in journal.visits()?.iter().rev().take(MOST_READ) {
            let entries = journal.inputs(visit)?;
            turns.extend(turns_of(entries.iter().flatten().map(|it| (&it.input, choice(&it.deeds))), meanings));
        }
        Ok(turns)
    }

    pub(super) fn script(&mut self, id: &str, meanings: &Meanings) -> Result<Script> {
        let journal = (self.journal)(())?;
        let visit =
            journal.visits()?.into_iter().find(|it| it.opening.visit.0 == id).context("that visit has been erased")?;
        let (recollection, kiosk) = self.recall(&journal, &visit, meanings)?;
        Ok(Script {
            title: format!("Visit of {}", local_time(visit.began)),
            ..recollection.script(kiosk.floor.repertoire(), meanings)
        })
    }

    /// It reruns the visit for as long as the guest can choose as they did.
    fn recall(&mut self, journal: &Journal, visit: &StoredVisit, meanings: &Meanings) -> Result<(Recollection, Kiosk)> {
        let stage: Setup = journal.stage(visit)?;
        let on_stage =
            self.kiosk.as_ref().map_or_else(|| (self.first_kiosk)(stage.clone()), |kiosk| kiosk.on(&stage))?;
        let (mut kiosk, mut recollection) = (self.kiosk.insert(on_stage).at(&visit.opening), Recollection::default());
        for mut entry in journal.inputs(visit)?.into_iter().flatten() {
            // Another version may have ranked the options in another order.
            let chosen = choice(&entry.deeds);
            if let Input::Choose { index, turn } = &mut entry.input {
                let place = kiosk.view().options.iter().position(|it| Some(it.text.as_str()) == chosen);
                (*index, *turn) = (place.unwrap_or(*index), None);
            }
            let effects = kiosk.advance(entry.at, entry.input.clone()).ok().filter(|it| choice(&deeds(it)) == chosen);
            let Some(effects) = effects.filter(|_| *kiosk.floor.visit_id() == visit.opening.visit) else { break };
            recollection.note(entry.at, &entry.input, &effects, &kiosk.floor, meanings);
        }
        Ok((recollection, kiosk))
    }
}

fn choice(deeds: &[String]) -> Option<&str> {
    deeds.iter().find_map(|deed| deed.strip_prefix("chose: "))
}
