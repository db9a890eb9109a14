//! Puts each visit that the journal had open back at its post.

use anyhow::{Result, ensure};
use understudy_visit::{Input, Purpose};
use understudy_wire::{CommandState, VisitId};

use super::Live;
use super::reloading::Successor;
use crate::journal::Write;
use crate::runtime::recorder::Recording;
use crate::runtime::recovery::Resumed;

impl Live {
    pub(super) fn resume(&mut self, visits: Vec<(VisitId, Result<Resumed>)>) {
        if let Some(rounds) = &self.rounds {
            let mut kiosks = self.kiosk.spread_over(&rounds.layout.places());
            self.kiosk = kiosks.remove(rounds.layout.tables.len());
            self.parked = kiosks.into_iter().map(Into::into).collect();
        }
        // Every visit is put back before any takes a step, since the tab of one that is missing could be closed.
        let mut restarts = Vec::new();
        for (visit, resumed) in visits {
            match resumed.and_then(|resumed| self.put_back(resumed)) {
                Ok(restart) => restarts.push(restart),
                Err(why) => {
                    let text = format!(
                        "A visit could not be resumed ({why:#}). Its orders stand; please serve and bill them."
                    );
                    self.dispatch.alert("visit-lost", &text, None);
                    self.recorder.add(vec![Write::End(visit)]);
                }
            }
        }
        // A hold is sent before it is stored, and the planner must know of it before it does anything else.
        self.at_each(|live| {
            if live.dispatch.hold.is_held() && !live.kiosk.floor.shop().held && !live.kiosk.floor.is_away() {
                live.tell(Input::Hold);
            }
        });
        for (index, inputs) in restarts {
            self.at(index, |live| inputs.into_iter().for_each(|input| live.tell(input)));
        }
        self.resume_rounds();
        self.sound.expect(&self.kiosk.view());
        self.settle();
    }

    /// Gives where it is parked, and what it has yet to be told.
    fn put_back(&mut self, Resumed { kiosk, is_late, is_retaught }: Resumed) -> Result<(Option<usize>, Vec<Input>)> {
        let is_free = |floor: &understudy_visit::Floor| floor.post() == kiosk.floor.post() && !floor.has_started();
        ensure!(self.floors().any(is_free), "it was at {}, and the kiosk's places have changed", kiosk.place());
        tracing::info!("going on with visit {}", kiosk.floor.visit_id());
        let index = self.find_parked(is_free);
        self.at(index, |live| {
            live.recorder.recording = Recording::of_stored(kiosk.floor.visit_id().clone());
            let fresh = std::mem::replace(&mut live.kiosk, kiosk);
            live.reloading.successor = Some(Successor { kiosk: fresh, is_only_retaught: false });
        });
        let restarted = Input::Restarted { id_seed: fastrand::u64(..), is_late };
        Ok((index, is_retaught.then_some(Input::Retaught).into_iter().chain([restarted]).collect()))
    }

    fn resume_rounds(&mut self) {
        let Some(rounds) = &mut self.rounds else { return };
        let open = self.dispatch.outstanding.errands.listed();
        if let Some(lost) = rounds.command().filter(|&id| open.iter().all(|it| it.id != *id)).cloned() {
            rounds.hear_result(&lost, CommandState::Failed, Some("its command was lost".to_owned()));
        }
        let post = rounds.post();
        self.stand(&post, Purpose::Resume);
    }
}
