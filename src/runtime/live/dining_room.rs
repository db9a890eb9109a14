//! Simulated parties come and go at every table but the one that a person plays.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use understudy_learn::evening::{Deed, Pace, Party};
use understudy_visit::rounds::Layout;

use super::Live;
use super::requests::Outcome;

/// All in seconds. It is brisker than a real evening, and slow enough to leave the robot time for the person.
const PACE: Pace = Pace { choosing: 20..50, eating: 150..300, lingering: 10..20 };
const FIRST_PARTIES_EVERY: u32 = 45;
const NEXT_PARTY: Range<u64> = 60..240;
const SECOND: Duration = Duration::from_secs(1);

pub struct DiningRoom {
    pub acts_at: Duration,
    pub played: Option<String>,
    tables: BTreeMap<String, Table>,
    parties: usize,
}

enum Table {
    FreeUntil(Duration),
    Taken(Box<Party>),
}

impl DiningRoom {
    /// The first table, where the robot starts, is the person's.
    pub fn new(layout: &Layout, now: Duration) -> Self {
        let table = |(number, place): (u32, String)| {
            (place, Table::FreeUntil(now + SECOND * (FIRST_PARTIES_EVERY * number).saturating_sub(30)))
        };
        let played = layout.tables.first().map(|table| table.name.clone());
        Self { acts_at: now, played, tables: (0..).zip(layout.places()).map(table).collect(), parties: 0 }
    }

    /// For when staff move a party.
    pub fn swap(&mut self, one: &str, other: &str) {
        let swapped = |place: String| match place {
            _ if place == one => other.to_owned(),
            _ if place == other => one.to_owned(),
            _ => place,
        };
        self.played = self.played.take().map(swapped);
        self.tables = std::mem::take(&mut self.tables).into_iter().map(|(place, it)| (swapped(place), it)).collect();
    }
}

impl Live {
    /// The person takes this table over, and calls the robot. Simulated guests go on at the one that they had.
    pub(super) fn play(&mut self, place: &str) -> Outcome {
        let (now, place) = (self.clock.now(), self.table(place)?.place);
        let room = self.dining_room.as_mut().ok_or("these tables are not simulated")?;
        room.tables.insert(place.clone(), Table::FreeUntil(now));
        room.played = Some(place.clone());
        self.seat(&place).or_else(|_| self.call(&place))
    }

    pub(super) fn let_simulated_guests_act(&mut self) {
        let now = self.clock.now();
        let Some(mut room) = self.dining_room.take_if(|room| room.acts_at <= now) else { return };
        room.acts_at = now + SECOND;
        for (place, table) in room.tables.iter_mut().filter(|(place, _)| room.played.as_ref() != Some(place)) {
            let Some(floor) = self.floors().find(|floor| floor.post().place() == Some(place)) else { continue };
            match table {
                Table::FreeUntil(then) if *then <= now => {
                    room.parties += 1;
                    *table = Table::Taken(Box::new(Party::new(room.parties, floor, PACE, fastrand::Rng::new())));
                }
                Table::FreeUntil(_) => {}
                Table::Taken(party) => match party.act(now, floor) {
                    None => {}
                    Some(Deed::Sit) => _ = self.seat(place),
                    Some(Deed::Call) => _ = self.call(place),
                    Some(Deed::Tell(input)) => self.tell_table(place, input),
                    Some(Deed::Leave) => {
                        _ = self.clear(place);
                        *table = Table::FreeUntil(now + Duration::from_secs(fastrand::u64(NEXT_PARTY)));
                    }
                },
            }
        }
        self.dining_room = Some(room);
    }
}
