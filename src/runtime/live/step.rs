//! One input's way through the kiosk: the core, then the journal, and only then the guest, the kitchen and the robot.

use std::time::Instant;

use super::{Live, Step};
use crate::journal::Entry;
use crate::runtime::Kiosk;
use crate::runtime::recorder::{decisions, deeds, fact};
use crate::runtime::recovery::CARRIED;
use crate::visit::{Effect, Input, STOP};

const JOURNAL: &str = "journal";

impl Live {
    /// For inputs whose sender waits for no answer.
    pub(super) fn tell(&mut self, input: Input) {
        let is_authored = matches!(input, Input::Observe { .. });
        match self.apply(input) {
            Err(reason) if is_authored => tracing::warn!("ignored an observation: {reason}"),
            Err(reason) => tracing::debug!("ignored an input: {reason}"),
            Ok(()) => {}
        }
    }

    /// Runs the core on an input and carries out the effects, or gives the reason why not.
    pub(super) fn apply(&mut self, input: Input) -> Result<(), String> {
        let (request, started) = (self.requests.current.take(), Instant::now());
        if input == Input::Hold {
            self.dispatch.set_hold(self.clock.now(), true);
        }
        self.hold_for_stop(input == Input::Stop);
        // Apart, so that each input belongs to one visit.
        for first in self.kiosk.visit.before_next_guest(&input) {
            self.apply(first)?;
            self.take_over_from_reload();
        }
        let (visit, turn_before) = (self.kiosk.visit.id().clone(), self.kiosk.visit.carried().turn);
        let (effects, mut follow_ups) = self.step_and_store(&input, request)?;
        self.hold_for_stop(effects.iter().any(|effect| matches!(effect, Effect::Chosen(choice) if choice.act == STOP)));

        for effect in &effects {
            self.sound.perform(effect);
            follow_ups.extend(self.dispatch.send(effect, &visit));
        }
        let view = self.kiosk.view();
        if view.visit != visit {
            self.sound.set_volume(None);
        }
        if view.heard.is_none() {
            self.sound.expect(&view);
        }
        let recognizing =
            if matches!(input, Input::Heard(_)) { self.sound.take_recognizing() } else { Default::default() };
        self.report_turn(&input, &effects, view.turn != turn_before, started.elapsed() + recognizing);
        self.steps.push(Step { input, effects });
        if self.dispatch.hold.is_held() && !view.held {
            self.dispatch.alert(STOP, "The robot was told to stop, and waits for staff to release it.", None);
            follow_ups.insert(0, Input::Hold);
        }
        follow_ups.into_iter().for_each(|input| self.tell(input));
        Ok(())
    }

    /// A guest's stop holds a robot that is under way for any table, before the planner or the journal hears of it.
    fn hold_for_stop(&mut self, is_stop: bool) {
        if is_stop && self.dispatch.is_robot_under_way() {
            self.dispatch.set_hold(self.clock.now(), true);
        }
    }

    /// A step that places an order is taken back if the order cannot be stored. Gives the effects, and any
    /// inputs that must follow them.
    fn step_and_store(&mut self, input: &Input, request: Option<String>) -> Result<(Vec<Effect>, Vec<Input>), String> {
        let (now, before) = (self.clock.now(), self.kiosk.clone());
        self.recorder.prepare(&self.kiosk);
        let mut effects = self.kiosk.step(now, input.clone()).map_err(|refusal| refusal.to_string())?;
        let places = effects.iter().any(|effect| matches!(effect, Effect::Order(order) if !order.is_details_only()));
        let undo = places.then(|| (self.recorder.mark(), self.dispatch.books.clone()));

        effects.iter().for_each(|effect| self.dispatch.enter(now, effect));
        let allergies = |kiosk: &Kiosk| kiosk.visit.scene().ledger.allergies.clone();
        let has_new_allergy = allergies(&self.kiosk).iter().any(|it| !allergies(&before).contains(it));
        let entry =
            Entry { at: now, input: input.clone(), request, deeds: deeds(&effects), decisions: decisions(&effects) };
        self.recorder.note(entry, &self.kiosk, has_new_allergy);
        if places || before.visit.id() != self.kiosk.visit.id() {
            self.recorder.keep([fact(CARRIED, &self.kiosk.visit.carried())]);
        }
        let is_stored = self.store();
        let Some((mark, books)) = undo.filter(|_| !is_stored) else {
            let is_unsaved = has_new_allergy && !is_stored;
            // "Noted" would not be so.
            effects.retain(|effect| !(is_unsaved && matches!(effect, Effect::Say(_))));
            return Ok((effects, Vec::from_iter(is_unsaved.then_some(Input::AllergyUnsaved))));
        };
        self.recorder.take_back(mark);
        (self.kiosk, self.dispatch.books) = (before, books);
        self.dispatch.alert(
            "order-refused",
            "An order was refused, because it could not be saved. Please take it by hand.",
            None,
        );
        let refusal = self.kiosk.scenario().announcements.order_refused.clone();
        self.tell(Input::Touch);
        self.tell(Input::Announce(refusal));
        Err("the order could not be saved, so it was not placed".to_owned())
    }

    /// Gives whether the journal has everything.
    fn store(&mut self) -> bool {
        self.recorder.keep(self.dispatch.take_records());
        self.recorder.commit()
    }

    pub(super) fn store_and_send(&mut self) {
        let is_stored = self.store();
        if std::mem::replace(&mut self.reports.is_journal_sound, is_stored) != is_stored {
            self.dispatch.books.errands.hurry();
            match &self.recorder.failure {
                None => self.dispatch.books.alerts.withdraw(JOURNAL),
                Some(why) => {
                    let text =
                        format!("The journal cannot be written ({why}). No order is taken or robot sent until it can.");
                    self.dispatch.alert(JOURNAL, &text, Some(JOURNAL));
                }
            }
        }
        self.dispatch.flush(self.clock.now(), is_stored);
        if is_stored {
            self.store();
        }
    }
}
