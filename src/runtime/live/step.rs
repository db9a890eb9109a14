//! One input's way through the kiosk: the core, then the journal, and only then the guest, the kitchen and the robot.

use std::collections::VecDeque;
use std::time::Instant;

use understudy_visit::{Effect, Floor, Input, STOP, Step};
use understudy_wire::{CommandState, VisitId};

use super::{Live, Taken};
use crate::journal::JournalEntry;
use crate::runtime::RobotChoice;
use crate::runtime::recorder::{decisions, deeds, fact};
use crate::runtime::recovery::{CARRIED, ROUNDS};

const JOURNAL: &str = "journal";

fn places_order(effects: &[Effect]) -> bool {
    effects.iter().any(|effect| matches!(effect, Effect::Order(order) if !order.is_details_only()))
}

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

    /// Takes an input and all that follow from it, or gives the reason why not.
    pub(super) fn apply(&mut self, input: Input) -> Result<(), String> {
        if let (Input::Result { id, state, reason, .. }, Some(rounds)) = (&input, &mut self.rounds)
            && rounds.hear_result(id, *state, reason.clone())
        {
            return Ok(());
        }
        let (mut inputs, mut outcome) = (VecDeque::from([input]), Ok(()));
        while let Some(input) = inputs.pop_front() {
            outcome = outcome.and(self.take(input, &mut inputs));
        }
        outcome
    }

    /// The core's step counts only once it is stored, if it places an order. Adds what must follow it to `next`.
    fn take(&mut self, input: Input, next: &mut VecDeque<Input>) -> Result<(), String> {
        let (now, started) = (self.clock.now(), Instant::now());
        if input == Input::Hold {
            self.dispatch.set_hold(now, true);
        }
        self.hold_for_stop(input == Input::Stop);
        let step = self.kiosk.floor.step(now, input, &mut self.kiosk.embed());
        let Step { input, mut effects, floor, then } = step.map_err(|refusal| refusal.to_string())?;
        let (before, is_between_visits) = (&self.kiosk.floor, !then.is_empty());
        let (visit, has_new_options) = (before.visit_id().clone(), before.shop().turn != floor.shop().turn);
        let has_new_allergy = floor.ledger().allergies().iter().any(|it| !before.ledger().allergies().contains(it));
        next.extend(then);

        let request = self.requests.current.take_if(|_| next.is_empty());
        let entry = JournalEntry {
            at: now,
            input: input.clone(),
            request,
            deeds: deeds(&effects),
            decisions: decisions(&effects),
        };
        let is_stored = self.store_step(entry, &effects, &floor, has_new_allergy);
        if !is_stored && places_order(&effects) {
            let text = "An order was refused, because it could not be saved. Please take it by hand.";
            self.dispatch.alert("order-refused", text, None);
            next.extend([Input::Touch, Input::Announce(floor.repertoire().announcements.order_refused.clone())]);
            return Err("the order could not be saved, so it was not placed".to_owned());
        }
        if !is_stored && has_new_allergy {
            // "Noted" would not be so.
            effects.retain(|effect| !matches!(effect, Effect::Say(_)));
            next.push_back(Input::AllergyUnsaved);
        }
        self.kiosk.floor = floor;

        self.carry_out(&effects, &visit, next);
        let recognizing =
            if matches!(input, Input::Heard(_)) { self.sound.take_recognizing() } else { Default::default() };
        self.report_turn(&input, &effects, has_new_options, started.elapsed() + recognizing);
        self.steps.push(Taken { input, effects });
        if is_between_visits {
            self.take_over_from_reload();
        }
        Ok(())
    }

    fn carry_out(&mut self, effects: &[Effect], visit: &VisitId, next: &mut VecDeque<Input>) {
        self.hold_for_stop(effects.iter().any(|effect| matches!(effect, Effect::Chosen(choice) if choice.act == STOP)));
        let place = self.dispatch.site.place_of(&self.kiosk);
        for effect in effects {
            self.sound.perform(effect);
            let answer = self.answer_in_place_of_service(effect, &self.kiosk.floor);
            next.extend(answer.or_else(|| self.dispatch.send(effect, visit, &place)));
        }
        if self.kiosk.floor.is_away() {
            return;
        }
        let view = self.kiosk.view();
        if view.visit != *visit {
            self.sound.set_volume(None);
        }
        if view.heard.is_none() {
            self.sound.expect(&view);
        }
        if self.dispatch.hold.is_held() && !view.held {
            self.dispatch.alert(STOP, "The robot was told to stop, and waits for staff to release it.", None);
            next.push_front(Input::Hold);
        }
    }

    /// The result of a call for which no service is configured: simulated, or a failure where there is to be none.
    fn answer_in_place_of_service(&self, effect: &Effect, floor: &Floor) -> Option<Input> {
        let Effect::Command(command) = effect else { return None };
        let (state, reason) = match self.dispatch.site.robot {
            RobotChoice::Real(_) => return None,
            RobotChoice::Simulated => (CommandState::Finished, None),
            RobotChoice::None => (CommandState::Failed, Some("this kiosk has no service".to_owned())),
        };
        Some(Input::Result { id: command.id.clone(), state, reason, values: floor.simulated_result()? })
    }

    /// A guest's stop holds a robot that is under way for any table, before the planner or the journal hears of it.
    fn hold_for_stop(&mut self, is_stop: bool) {
        if is_stop && self.dispatch.is_robot_under_way() {
            self.dispatch.set_hold(self.clock.now(), true);
        }
    }

    /// Gives whether the step is stored. One that is not waits for the journal, unless it places an order: that one
    /// leaves nothing behind, so that the order cannot go out later.
    fn store_step(&mut self, entry: JournalEntry, effects: &[Effect], after: &Floor, is_vital: bool) -> bool {
        self.recorder.prepare(&self.kiosk);
        let unwritten = places_order(effects).then(|| (self.recorder.mark(), self.dispatch.outstanding.clone()));
        let visit = self.kiosk.floor.visit_id();
        let is_sent = |effect: &&Effect| self.answer_in_place_of_service(effect, after).is_none();
        let sent: Vec<&Effect> = effects.iter().filter(is_sent).collect();
        sent.into_iter().for_each(|effect| self.dispatch.enter(entry.at, effect));
        self.recorder.note(entry, after, is_vital);
        if !after.is_away() && (unwritten.is_some() || visit != after.visit_id()) {
            self.recorder.keep([fact(CARRIED, after.shop())]);
        }
        let is_stored = self.store();
        if let Some((mark, outstanding)) = unwritten.filter(|_| !is_stored) {
            self.recorder.take_back(mark);
            self.dispatch.outstanding = outstanding;
        }
        is_stored
    }

    /// Gives whether the journal has everything.
    pub(super) fn store(&mut self) -> bool {
        let (now, visits) = (self.clock.now(), Vec::from_iter(self.floors().map(|floor| floor.visit_id().clone())));
        self.recorder.add(self.dispatch.outstanding.trade.take_writes(now, crate::mqtt::now(), &visits));
        self.recorder.keep(self.rounds.iter().map(|rounds| fact(ROUNDS, &rounds.state)));
        self.recorder.keep(self.dispatch.take_records());
        self.recorder.commit()
    }

    pub(super) fn store_and_send(&mut self) {
        let is_stored = self.store();
        if std::mem::replace(&mut self.reports.is_journal_sound, is_stored) != is_stored {
            self.dispatch.outstanding.errands.hurry();
            self.dispatch.outstanding.trade.hurry();
            match &self.recorder.failure {
                None => self.dispatch.outstanding.alerts.withdraw(JOURNAL),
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
