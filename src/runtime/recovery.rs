//! Going on from the journal after a restart.
//!
//! The unfinished visit is rerun from its inputs with its effects dropped. Orders, commands and alerts are not worked
//! out again but read as they were stored, so they are safe even when the rerun fails.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::books::Books;
use super::clock::Clock;
use super::recorder::{Recorder, deeds};
use super::{Kiosk, Stage};
use crate::journal::{Entry, Journal, Kind, StoredVisit};
use crate::visit::{Carried, Opening};

pub const CLOCK: &str = "clock";
pub const CARRIED: &str = "carried";
pub const HELD: &str = "held";
pub const STOCK: &str = "stock";
pub const CLAIM: &str = "claim";

pub struct Recovery {
    pub clock: Clock,
    pub books: Books,
    pub recorder: Recorder,
    /// At the start of a new visit, on the stage that the files now give.
    pub fresh: Kiosk,
    pub resumed: Option<Resumed>,
}

pub enum Resumed {
    Visit {
        kiosk: Box<Kiosk>,
        is_late: bool,
    },
    /// Why the unfinished visit could not be rerun.
    Failed(String),
}

pub fn recover(journal: Journal, kiosk: &Kiosk, long_outage: Duration) -> Result<Recovery> {
    let (books, visit) = (Books::load(&journal, long_outage)?, journal.open_visit()?);
    let entries = visit.as_ref().map_or(Ok(Vec::new()), |visit| journal.inputs(visit))?;
    let last_input = entries.last().map(|entry| entry.at);
    let if_rebooted = last_input.max(books.latest_time()).map_or(Duration::ZERO, |latest| latest + long_outage);
    let clock = Clock::resume(journal.record(Kind::Fact, CLOCK)?, if_rebooted);

    let carried: Carried = journal.record(Kind::Fact, CARRIED)?.unwrap_or_default();
    let carried = Carried { held: journal.record(Kind::Fact, HELD)?.unwrap_or_default(), ..carried };
    let fresh = kiosk.at(&Opening { carried, ..kiosk.visit.opening().context("the kiosk is in use")? });
    let is_late = last_input.is_some_and(|at| at + long_outage <= clock.now());
    let resumed = visit.as_ref().map(|visit| match rerun(&journal, kiosk, visit, &entries) {
        Ok(kiosk) => Resumed::Visit { kiosk: Box::new(kiosk), is_late },
        Err(error) => Resumed::Failed(format!("{error:#}")),
    });
    Ok(Recovery { clock, books, recorder: Recorder::new(journal, visit.map(|it| it.opening.visit)), fresh, resumed })
}

fn rerun(journal: &Journal, kiosk: &Kiosk, visit: &StoredVisit, entries: &[Entry]) -> Result<Kiosk> {
    let mut kiosk = kiosk.on(&journal.stage::<Stage>(visit)?)?.at(&visit.opening);
    for entry in entries {
        let effects = kiosk.step(entry.at, entry.input.clone())?;
        ensure!(deeds(&effects) == entry.deeds, "this version of the program decides otherwise");
    }
    Ok(kiosk)
}
