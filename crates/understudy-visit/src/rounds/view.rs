//! The floor as staff see it, and why the robot goes where it goes.

use std::time::Duration;

use understudy_wire::{FloorView, Need, TableView};

use super::choice::{Outlook, Want};
use super::{Rounds, Stop};
use crate::TableStatus;

/// Waits are shown in steps of so many seconds, so that `state` does not change with every one.
const STEP: u64 = 5;

impl Rounds {
    pub fn view(&self, now: Duration, tables: &[TableStatus]) -> FloorView {
        let show = |(table, spot): (&TableStatus, &super::Spot)| {
            let longest = self.needs_of(now, table).min_by_key(|&(_, since)| since);
            TableView {
                place: table.place.clone(),
                position: spot.position,
                visit: table.visit.clone(),
                stage: self.stage_of(table),
                need: longest.map(|(need, _)| need),
                waited: longest.map_or(0, |(_, since)| ((now - since).as_secs() / STEP * STEP) as u32),
            }
        };
        let at = self.here().map(|here| tables[here].place.clone());
        FloorView {
            heading: self.state.trip.as_ref().filter(|_| at.is_none()).map(|trip| trip.place.clone()),
            at,
            why: self.state.why.clone(),
            kitchen: self.layout.kitchen.position,
            tables: tables.iter().zip(&self.layout.tables).map(show).collect(),
        }
    }
}

/// Such as "Table 2 has called (40 s). It goes before table 5, which is due a check (90 s)."
pub(super) fn why(outlook: &Outlook, tables: &[TableStatus], stop: Stop, load: &[usize]) -> String {
    let tell = |want: &Want| {
        let what = match (want.need, &tables[want.table].next_step) {
            (Need::Greeting, _) => "has sat down".to_owned(),
            (Need::Call, _) => "has called".to_owned(),
            (Need::Order, _) => "has yet to order".to_owned(),
            (Need::Food, _) => "has dishes ready".to_owned(),
            (Need::Delivery, _) => "has dishes on the tray".to_owned(),
            (Need::News, _) => "has something to hear".to_owned(),
            (Need::Check, Some(step)) => format!("is due for {step}"),
            (Need::Check, None) => "has been left alone for long".to_owned(),
        };
        format!("{what} ({:.0} s)", want.waited)
    };
    let is_met = |want: &&Want| want.stop() == stop && (want.need != Need::Food || load.contains(&want.table));
    let (met, others): (Vec<&Want>, Vec<&Want>) = outlook.wants.iter().partition(is_met);
    let reasons: Vec<String> = met.iter().map(|want| format!("{} {}", tables[want.table].place, tell(want))).collect();
    let rival =
        others.first().map(|want| format!(" It goes before {}, which {}.", tables[want.table].place, tell(want)));
    format!(
        "{}.{}",
        understudy_english::phrase::sentence(&reasons.join(", and ")).trim_end_matches('.'),
        rival.unwrap_or_default()
    )
}
