//! Stopping the robot and letting it go on. A stop does not wait for the planner, which only hears of it afterwards.

use super::{Effect, STOP, Visit};
use crate::ledger::Progress;
use crate::planner::Move;

impl Visit {
    /// The button holds a robot whether or not it has set off yet.
    pub(super) fn stop(&mut self) {
        self.halt(self.repertoire.scenario.has_robot());
    }

    /// A spoken "stop" may only ask for quiet, so it holds a robot that is at work or has work to come.
    pub(super) fn stop_by_voice(&mut self) {
        let scenario = &self.repertoire.scenario;
        let has_work = scenario.has_robot() && self.scene.ledger.owed(&scenario.orders).next().is_some();
        self.halt(has_work || self.scene.underway.is_some());
    }

    /// Staff or another kiosk have stopped it.
    pub(super) fn hold(&mut self) {
        self.halt(self.scene.underway.is_some());
        if !std::mem::replace(&mut self.scene.held, true) {
            self.outbox.push(Effect::Hold(true));
        }
    }

    fn halt(&mut self, holds_robot: bool) {
        self.outbox.push(Effect::Hush);
        self.offer_from_context();
        if holds_robot && !self.scene.held {
            self.scene.held = true;
            self.outbox.push(Effect::Hold(true));
            self.alert(STOP, "The robot was told to stop, and waits for staff to release it.".to_owned());
            if let Some(token) = self.guests_set(STOP).filter(|_| self.has_started() && !self.scene.ended) {
                self.observe(Move::plain(token));
            }
        }
    }

    pub(super) fn release(&mut self) {
        let was_held = std::mem::take(&mut self.scene.held);
        self.outbox.push(Effect::Hold(false));
        if !self.has_started() {
            return;
        }
        if was_held {
            self.said.clear();
            self.say(self.repertoire.scenario.announcements.carrying_on.clone());
            self.scene.ledger.reopen(Progress::Read);
            self.scene.ledger.reopen(Progress::Asked);
            self.scene.begin_run();
        }
        self.respond(false);
    }
}
