//! Carries out the rounds of a robot that serves several tables, and what guests and staff ask of them.

use std::time::Duration;

use understudy_visit::rounds::{Move, Rounds};
use understudy_visit::{Input, TableStatus};
use understudy_wire::FloorView;

use super::Live;
use super::requests::Outcome;

/// Far more than one event leads to. It keeps a fault in the rounds from holding up a stop.
const MOST_MOVES: usize = 32;
/// How often the waits on `state` are brought up to date.
const REFRESH: Duration = Duration::from_secs(5);

impl Live {
    fn survey(&self) -> Vec<TableStatus> {
        self.rounds.as_ref().map(|rounds| rounds.survey(self.floors())).unwrap_or_default()
    }

    pub(super) fn floor_view(&self) -> Option<FloorView> {
        Some(self.rounds.as_ref()?.view(self.clock.now(), &self.survey()))
    }

    pub(super) fn rounds_deadline(&self) -> Option<Duration> {
        let now = self.clock.now();
        let own = self.rounds.as_ref()?.deadline(now, &self.survey());
        own.into_iter().chain(self.dining_room.as_ref().map(|room| room.acts_at)).chain([now + REFRESH]).min()
    }

    pub(super) fn make_rounds(&mut self) {
        for _ in 0..MOST_MOVES {
            let (now, tables, is_held) = (self.clock.now(), self.survey(), self.dispatch.hold.is_held());
            let moves = self.rounds.as_mut().map(|rounds| rounds.next(now, &tables, is_held)).unwrap_or_default();
            if moves.is_empty() {
                return;
            }
            for step in moves {
                match step {
                    Move::Stand(post, purpose) => self.stand(&post, purpose),
                    Move::Tell(place, input) => self.tell_table(&place, input),
                    Move::Send(command, text) => self.dispatch.give(now, &command, text),
                    Move::Alert { kind, place, text } => {
                        self.dispatch.alert_at(&place, kind, &text, Some(&format!("way to {place}")), None);
                    }
                    Move::Withdraw(place) => self.dispatch.outstanding.alerts.withdraw(&format!("way to {place}")),
                }
            }
            self.at_each(Self::follow_account);
        }
    }

    fn rounds(&mut self) -> Result<&mut Rounds, String> {
        self.rounds.as_mut().ok_or_else(|| "this kiosk stands at one place".to_owned())
    }

    pub(super) fn table(&mut self, place: &str) -> Result<TableStatus, String> {
        self.rounds()?.layout.table(place).map_err(|unknown| unknown.to_string())?;
        self.at(self.find_table(place), |live| live.kiosk.floor.status()).ok_or_else(|| format!("{place} is no table"))
    }

    pub(super) fn seat(&mut self, place: &str) -> Outcome {
        let (now, table) = (self.clock.now(), self.table(place)?);
        self.rounds()?.seat(now, &table)
    }

    pub(super) fn call(&mut self, place: &str) -> Outcome {
        let (now, table) = (self.clock.now(), self.table(place)?);
        self.rounds().map(|rounds| rounds.call(now, &table))
    }

    pub(super) fn clear(&mut self, place: &str) -> Outcome {
        let table = self.table(place)?;
        self.rounds()?.forget(&table);
        self.at(self.find_table(place), |live| live.apply(Input::Reset))
    }

    pub(super) fn move_party(&mut self, from: &str, to: &str) -> Outcome {
        let (from, to) = (self.table(from)?, self.table(to)?);
        self.rounds()?.move_party(&from, &to)?;
        if let Some(room) = &mut self.dining_room {
            room.swap(&from.place, &to.place);
        }
        let (party, vacancy) = (self.find_table(&from.place), self.find_table(&to.place));
        self.at(party, |live| live.tell(Input::MoveTo(to.place)));
        self.at(vacancy, |live| live.apply(Input::MoveTo(from.place)))
    }

    pub(super) fn send_robot_to(&mut self, place: &str) -> Outcome {
        let rounds = self.rounds()?;
        rounds.layout.stop(place).map(|stop| rounds.send_to(stop)).map_err(|unknown| unknown.to_string())
    }
}
