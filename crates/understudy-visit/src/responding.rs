//! The kiosk's turn: the planner's steps, until it is someone else's.

use std::sync::Arc;

use understudy_orders::{OrderEffect, OrderRequest};
use understudy_planner::{Domain, Outcome};
use understudy_script::{Mode, PlayedBy};
use understudy_shop::account::Request;
use understudy_wire::{Alert, OrderState, OrderStatus};

use crate::{Effect, Floor, Move, Plan};

/// More steps than this in one breath can only be a loop.
pub(crate) const LONGEST_RUN: usize = 16;

impl Floor {
    /// Takes in someone else's step and lets the kiosk respond. Gives whether it did.
    pub(crate) fn observe(&mut self, step: Move) -> bool {
        let is_guests = self.repertoire.scenario.is_by(step.act, PlayedBy::Guest);
        self.visit.clocks.note_step(self.now, true);
        if step.content.edit.as_ref().is_some_and(|order| self.ledger().only_retimes(order)) {
            // Saying when a dish is to come begins no order, so the planner is not told of one.
            self.visit.scene.domain.hear(self.repertoire.scenario.kind(step.act), &step.content);
            self.visit.scene.begin_run();
        } else {
            let done = self.visit.scene.observe(&self.repertoire, step);
            self.carry_out(done);
        }
        self.respond(is_guests)
    }

    /// Takes the kiosk's steps until it is someone else's turn. Gives whether it did anything, or staff may.
    pub(crate) fn respond(&mut self, replaces_said: bool) -> bool {
        let (mut earlier, mut steps) = (std::mem::take(&mut self.visit.said), 0);
        let remarks = self.ledger_mut().take_remarks();
        remarks.iter().for_each(|it| self.say(self.repertoire.speaker().remark(it, &self.repertoire.announcements)));
        self.warn_of_allergies();
        self.admit_not_added();
        while let Some(plan) = self.next_own_step().filter(|_| steps < LONGEST_RUN) {
            steps += 1;
            self.perform(&plan);
        }
        self.admit_not_added();
        self.report_held_back();
        self.time_dish_for_later();
        let has_spoken = !self.visit.said.is_empty();
        if has_spoken {
            // A question that still awaits its answer stays on the screen beside news from the robot.
            let asks_anew = self.visit.said.iter().any(|line| line.ends_with('?'));
            let awaits_answer = !replaces_said && self.ledger().has_basket() && self.visit.scene.pressure == 0;
            earlier.retain(|line| awaits_answer && !asks_anew && line.ends_with('?'));
        }
        self.visit.said.splice(..0, earlier);
        if self.is_cut_off {
            self.stop_awaiting_kitchen();
        }
        self.refresh_offer();
        steps > 0 || has_spoken || self.visit.staff.proposals.is_some()
    }

    /// Takes one of the kiosk's steps.
    pub(crate) fn perform(&mut self, plan: &Plan) {
        let repertoire = Arc::clone(&self.repertoire);
        self.visit.clocks.note_step(self.now, false);
        self.visit.outbox.explain(&repertoire, plan);
        let kind = repertoire.scenario.kind(plan.act);
        self.visit.clocks.was_read_over |=
            self.visit.clocks.guest_speaking && kind.rule.has(OrderEffect::ReadBack) && !self.visit.scene.waited;
        match plan.source.and_then(|place| place.step(&repertoire.scenario).to.clone()) {
            Some(to) => self.visit.outbox.push(Effect::Message { to, text: plan.text.clone() }),
            None if kind.mode == Mode::Speech => {
                // A yes would now answer this line, and not the check.
                (self.visit.checking, self.visit.is_splitting) = (None, false);
                self.say_performed(plan);
            }
            None if kind.rule.is_command() && kind.rule.has(understudy_forms::CALL) => self.send_call(kind),
            None if kind.rule.is_command() => self.visit.outbox.errand(&repertoire, plan),
            None => {}
        }
        let done = self.visit.scene.perform(&repertoire, plan);
        self.carry_out(done);
    }

    pub(crate) fn carry_out(&mut self, outcomes: Vec<Outcome<OrderRequest>>) {
        for outcome in outcomes {
            match outcome {
                Outcome::Alert { act, text } => {
                    self.visit.staff.called = true;
                    let said = self.visit.answering.as_ref().map(|words| format!(" They said: “{words}”"));
                    let text = text + &said.unwrap_or_default();
                    self.alert(&self.repertoire.scenario.kind(act).name.clone(), text);
                }
                Outcome::Request(OrderRequest::Bill) => self.visit.outbox.ask_account(Request::Bill),
                Outcome::Request(OrderRequest::Settle) => {
                    for id in self.visit.outbox.orders.clone() {
                        self.visit.outbox.ask_account(Request::Report(OrderStatus { id, state: OrderState::Paid }));
                    }
                }
                Outcome::Request(OrderRequest::Order(ticket)) => {
                    let (ledger, has_lines) = (&mut self.visit.scene.domain.ledger, !ticket.is_details_only());
                    let number = ledger.number_or(|| self.shop.numbers.take());
                    let order = self.visit.outbox.order(&self.repertoire, ledger, ticket, number);
                    if has_lines {
                        self.await_kitchen(order);
                    }
                }
            }
        }
    }

    pub(crate) fn alert(&mut self, kind: &str, text: String) {
        self.visit.outbox.push(Effect::Alert(Alert {
            kind: kind.to_owned(),
            text,
            place: self.repertoire.place.clone(),
        }));
    }
}
