//! Going on from the journal after a restart.
//!
//! Each unfinished visit goes on from its stored state. The account, commands and alerts are stored apart from that, so
//! they are safe even if it cannot be read.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use understudy_shop::Shop;
use understudy_visit::Opening;
use understudy_wire::VisitId;

use super::clock::Clock;
use super::hold::HoldSwitch;
use super::outstanding::{Outstanding, Trade};
use super::recorder::Recorder;
use super::{Kiosk, Setup, Site, upgrade};
use crate::journal::{Journal, Kind, StoredVisit};

pub const CLOCK: &str = "clock";
pub const CARRIED: &str = "carried";
pub const HOLD: &str = "hold";
pub const STOCK: &str = "stock";
pub const ROUNDS: &str = "rounds";
pub const CLAIM: &str = "claim";

pub struct Recovery {
    pub clock: Clock,
    pub outstanding: Outstanding,
    pub hold: HoldSwitch,
    pub recorder: Recorder,
    /// At the start of a new visit, with the setup that the files now give.
    pub fresh: Kiosk,
    /// Each unfinished visit, the latest first, or why it could not be resumed.
    pub resumed: Vec<(VisitId, Result<Resumed>)>,
}

pub struct Resumed {
    pub kiosk: Kiosk,
    pub is_late: bool,
    pub is_retaught: bool,
}

pub fn recover(journal: Journal, kiosk: &Kiosk, site: &Site) -> Result<Recovery> {
    let (visits, long_outage) = (journal.open_visits()?, site.long_outage);
    let ids: Vec<VisitId> = visits.iter().map(|it| it.opening.visit.clone()).collect();
    let trade = Trade::load(&journal, &site.checkout, long_outage, &ids)?;
    let mut outstanding = Outstanding::load(&journal, trade)?;
    let entries = visits.iter().map(|visit| journal.inputs(visit)).collect::<Result<Vec<_>>>()?;
    let last_input = entries.iter().flatten().flatten().map(|entry| entry.at).max();
    let if_rebooted = last_input.max(outstanding.latest_time()).map_or(Duration::ZERO, |latest| latest + long_outage);
    let clock = Clock::resume(journal.record(Kind::Fact, CLOCK)?, if_rebooted);
    outstanding.trade.resume(clock.now());

    let hold: HoldSwitch = journal.record(Kind::Fact, HOLD)?.unwrap_or_default();
    let shop = Shop { held: hold.is_held(), ..journal.record(Kind::Fact, CARRIED)?.unwrap_or_default() };
    let fresh = kiosk.at(&Opening { shop, ..kiosk.floor.opening().context("the kiosk is in use")? });
    let is_late = last_input.is_some_and(|at| at + long_outage <= clock.now());
    let resumed = visits.iter().map(|visit| resume(&journal, &fresh, visit, is_late));
    let resumed = ids.into_iter().zip(resumed).rev().collect();
    let recorder = Recorder::new(journal);
    Ok(Recovery { clock, outstanding, hold, recorder, fresh, resumed })
}

/// A visit keeps the menu and the settings that it began with, and goes on with what has been taught since. If it has
/// taken a step that is now unknown, it keeps its own scenario too. Where neither opens, today's has to do.
fn resume(journal: &Journal, fresh: &Kiosk, visit: &StoredVisit, is_late: bool) -> Result<Resumed> {
    let stage = journal.stage::<Setup>(visit).ok();
    let as_it_began = || stage.as_ref().and_then(|stage| fresh.on(stage).ok()).unwrap_or_else(|| fresh.clone());
    let Some(state) = journal.state(visit)? else {
        let kiosk = upgrade::retell(journal, visit, &as_it_began(), fresh.floor.shop())?;
        // An upgrade often takes a restart of the machine, and must not cost the basket.
        return Ok(Resumed { kiosk, is_late: false, is_retaught: false });
    };
    ensure!(state.is_readable(), "a newer version stored it");
    let retaught = || fresh.on(&stage.as_ref()?.taught_as(serde_json::from_str(&fresh.setup).ok()?)).ok();
    let kiosk = retaught().and_then(|kiosk| kiosk.with(state.clone()).ok());
    let kiosk = kiosk.map_or_else(|| as_it_began().with(state), Ok)?;
    let is_retaught = serde_json::to_string(&stage)? != *kiosk.setup;
    Ok(Resumed { kiosk, is_late, is_retaught })
}
