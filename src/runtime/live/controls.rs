//! What staff may ask of the kiosk on `control`.

use understudy_problem::did_you_mean;
use understudy_visit::{ALLERGY_HOLD, Effect, Input};
use understudy_wire::{CommandId, CommandState, Control, ControlResult, RaisedAlert, Stamp};

use super::Live;
use super::requests::{Outcome, Source};
use crate::mqtt::Channel;

/// For words that are said aloud or go to the kitchen.
const LONGEST_TEXT: usize = 500;

impl Live {
    pub(super) fn answer_control(
        &mut self,
        id: Option<String>,
        stamp: Result<Stamp, String>,
        control: Result<Control, String>,
    ) {
        let is_new = id.as_ref().is_none_or(|id| self.requests.answered.get(id).is_none());
        let is_reload = is_new && matches!(control, Ok(Control::Reload));
        let outcome = match control {
            // Nothing else about the message may get in a stop's way.
            Ok(Control::Stop) if is_new => self.stop().and_then(|()| self.once(id.clone(), |_| Ok(()))),
            // It changes nothing, so a repeat is answered in full.
            Ok(Control::Sales { day, to }) => {
                let sales = self.allow(Source::Control).and_then(|()| self.sales(day, to));
                let result = ControlResult { id, ok: sales.is_ok(), error: sales.clone().err(), sales: sales.ok() };
                return self.dispatch.publish(Channel::ControlResult, &result);
            }
            control => {
                self.allow(Source::Control).and_then(|()| self.once(id.clone(), |live| live.control(stamp?, control?)))
            }
        };
        // A reload is answered when the files have been read.
        if !(is_reload && outcome.is_ok()) {
            self.answer(id, outcome);
        }
    }

    pub(super) fn answer(&self, id: Option<String>, outcome: Outcome) {
        self.dispatch.publish(
            Channel::ControlResult,
            &ControlResult { id, ok: outcome.is_ok(), error: outcome.err(), sales: None },
        );
    }

    fn control(&mut self, stamp: Stamp, control: Control) -> Outcome {
        let visit = match &control {
            Control::Seat { place } => return self.seat(place),
            Control::Call { place } => return self.call(place),
            Control::Go { place } => return self.send_robot_to(place),
            Control::Clear { place } | Control::Move { place, .. }
                if stamp.visit.is_some() && stamp.visit != Some(self.table(place)?.visit) =>
            {
                return Err("another party sits there now".to_owned());
            }
            Control::Clear { place } => return self.clear(place),
            Control::Move { place, to } => return self.move_party(place, to),
            // These are for the robot, wherever it is.
            Control::Stop | Control::Release | Control::Cancel { .. } | Control::Done { .. } => None,
            Control::Acknowledge { alert } => {
                self.dispatch.outstanding.alerts.open().find(|it| it.id == *alert).and_then(|it| it.visit.clone())
            }
            _ => stamp.visit.clone(),
        };
        let table = self.find_parked(|floor| Some(floor.visit_id()) == visit.as_ref());
        self.at(table, |live| live.control_visit(stamp, control))
    }

    fn control_visit(&mut self, stamp: Stamp, control: Control) -> Outcome {
        self.check_visit(stamp.visit)?;
        let (now, outstanding) = (self.clock.now(), &mut self.dispatch.outstanding);
        match control {
            Control::Stop => self.stop(),
            Control::Release => self.apply(Input::Release),
            Control::Reset => self.apply(Input::Reset),
            Control::Say { text } => self.apply(Input::Announce(plain(&text)?)),
            Control::SoldOut { item } => self.mark(&item, false),
            Control::InStock { item } => self.mark(&item, true),
            Control::Reload => self.begin_reload(stamp.id),
            Control::TakeOver => self.apply(Input::TakeOver(true)),
            Control::HandBack => self.apply(Input::TakeOver(false)),
            Control::Direct { proposal } => self.apply(Input::Direct { index: proposal, turn: stamp.turn }),
            Control::Serve => self.apply(Input::Serve),
            Control::Acknowledge { alert }
                if outstanding.alerts.open().any(|it| it.id == alert && it.kind == ALLERGY_HOLD) =>
            {
                Err("that dish waits until it is served or taken off".to_owned())
            }
            Control::Acknowledge { alert } => {
                let alert = outstanding.alerts.acknowledge(&alert).ok_or("that alert is not open")?.clone();
                let is_ours = |it: &RaisedAlert| it.visit.as_ref() == Some(self.kiosk.floor.visit_id());
                // The answer to one alert must not pass for the answer to the guest's other call.
                let is_last = !outstanding.alerts.open().any(|it| is_ours(it) && it.kind != ALLERGY_HOLD);
                let is_answer = is_ours(&alert) && (is_last || self.kiosk.floor.is_call_for_staff(&alert.kind));
                if is_answer { self.apply(Input::Acknowledged) } else { Ok(()) }
            }
            Control::Retry { task } => {
                let (expires, clock) =
                    (now + self.dispatch.site.robot_profile.start_within(), self.dispatch.robot_clock(now));
                self.dispatch.outstanding.errands.retry(&task, expires, clock)?;
                self.dispatch.outstanding.alerts.withdraw(&task.0);
                Ok(())
            }
            Control::Cancel { task } if outstanding.errands.cancel(&task)? => {
                self.settle_by_hand(task, CommandState::Cancelled)
            }
            Control::Cancel { .. } => Ok(()),
            Control::Done { task } => {
                outstanding.errands.mark_done(&task).and_then(|()| self.settle_by_hand(task, CommandState::Finished))
            }
            about_a_tab => self.keep_books(about_a_tab, stamp.revision),
        }
    }

    /// A kiosk that has no robot has nothing to hold, and only falls silent.
    fn stop(&mut self) -> Outcome {
        if self.dispatch.site.robot_id().is_some() {
            return self.apply(Input::Hold);
        }
        self.sound.perform(&Effect::Hush);
        Ok(())
    }

    fn settle_by_hand(&mut self, id: CommandId, state: CommandState) -> Outcome {
        self.dispatch.outstanding.alerts.withdraw(&id.0);
        self.apply(Input::Result { id, state, reason: Some("staff said so".to_owned()), values: Default::default() })
    }

    fn mark(&mut self, name: &str, available: bool) -> Outcome {
        let menu =
            &self.reloading.successor.as_ref().map_or(&self.kiosk, |next| &next.kiosk).floor.repertoire().written_menu;
        let Some(entry) = menu.entries().find(|entry| entry.name.to_lowercase() == name.trim().to_lowercase()) else {
            return Err(format!("no item {name:?}; {}", did_you_mean(name, menu.entries().map(|it| it.name.as_str()))));
        };
        if available && !entry.available {
            return Err(format!("the menu file has {name:?} as not available; change it there, and reload"));
        }
        self.dispatch.stock.mark(&entry.name, available);
        self.dispatch.publish_stock();
        Ok(())
    }
}

pub(super) fn plain(text: &str) -> Result<String, String> {
    let is_fit = (1..=LONGEST_TEXT).contains(&text.trim().chars().count());
    if is_fit { Ok(text.trim().to_owned()) } else { Err(format!("give from 1 to {LONGEST_TEXT} characters")) }
}
