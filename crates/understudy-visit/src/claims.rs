//! "The kitchen has it" and "staff have been called" wait for the evidence, and go when they stop being true.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use understudy_english::phrase;
use understudy_orders::OrderSlot;
use understudy_wire::{OrderId, OrderState};

use super::{Effect, Floor};
use crate::Plan;

/// How long the kiosk keeps quiet for a kitchen's answer.
const KITCHEN_PATIENCE: Duration = Duration::from_secs(2);

/// The orders that no kitchen has answered yet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sending {
    unanswered: Vec<OrderId>,
    /// The guest has been told that the order is waiting.
    is_overdue: bool,
    /// Until when the kiosk's next lines wait for the answer.
    #[serde(skip)]
    pub until: Option<Duration>,
    /// Those lines, each with whether it says that the order has arrived.
    #[serde(skip)]
    unsaid: Vec<(String, bool)>,
}

impl Floor {
    /// Says a line now, or once the kitchen has answered.
    pub(super) fn say(&mut self, text: String) {
        self.say_or_claim(text, false);
    }

    fn say_or_claim(&mut self, text: String, is_claim: bool) {
        if self.visit.sending.until.is_some() {
            return self.visit.sending.unsaid.push((text, is_claim));
        }
        self.visit.outbox.push(Effect::Say(text.clone()));
        self.visit.said.push(text);
    }

    /// Says a performed line, as far as it is true.
    pub(super) fn say_performed(&mut self, plan: &Plan) {
        let scenario = &self.repertoire.scenario;
        let rule = scenario.rule(plan.act);
        if rule.alert.is_some() && self.is_cut_off {
            // Such a line says that staff were called. One that has a slot also tells something that is so.
            if plan.source.is_some_and(|place| place.step(scenario).text.gaps().next().is_some()) {
                self.say(plan.text.clone());
            }
            return self.admit_staff_unreachable();
        }
        let is_claim = self.visit.sending.unsaid.is_empty() && rule.effects.is_empty() && !plan.text.ends_with('?');
        self.say_or_claim(plan.text.clone(), is_claim);
    }

    pub(super) fn await_kitchen(&mut self, order: OrderId) {
        self.visit.sending.unanswered.push(order);
        self.visit.sending.until = Some(self.now + if self.is_cut_off { Duration::ZERO } else { KITCHEN_PATIENCE });
    }

    /// Whether the kiosk is keeping quiet for a kitchen's answer to this order.
    pub(super) fn is_awaiting(&self, order: &OrderId) -> bool {
        self.visit.sending.until.is_some() && self.visit.sending.unanswered.last() == Some(order)
    }

    pub(super) fn note_answer(&mut self, order: &OrderId, state: OrderState) {
        let unanswered = &mut self.visit.sending.unanswered;
        if unanswered.extract_if(.., |id| id == order).count() == 0 || !unanswered.is_empty() {
            return;
        }
        self.visit.sending.until = None;
        let lines = &self.repertoire.announcements;
        let (is_received, was_overdue) =
            (state != OrderState::Void, std::mem::take(&mut self.visit.sending.is_overdue));
        self.visit.said.retain(|line| *line != lines.order_waiting);
        if was_overdue && is_received {
            self.say(lines.order_arrived.clone());
        }
        let unsaid = std::mem::take(&mut self.visit.sending.unsaid).into_iter();
        unsaid.filter(|&(_, is_claim)| is_received || !is_claim).for_each(|(text, _)| self.say(text));
    }

    /// Says that the order is waiting, in place of saying that it has arrived.
    pub(super) fn stop_awaiting_kitchen(&mut self) {
        if self.visit.sending.until.is_some() {
            self.say_in_place_of_claim(self.repertoire.announcements.order_waiting.clone());
        }
    }

    /// The same for an order that no kitchen will hear of until it is paid for, with the news of how to pay.
    pub(super) fn admit_order_waits_for_payment(&mut self, news: &[String]) {
        self.say_in_place_of_claim(
            [std::slice::from_ref(&self.repertoire.announcements.pay_first), news].concat().join(" "),
        );
    }

    fn say_in_place_of_claim(&mut self, waiting: String) {
        self.visit.sending.until = None;
        let lines = &self.repertoire.announcements;
        let number = self.ledger().number().filter(|_| self.repertoire.memory.tells(OrderSlot::Number));
        let number = number.map(|number| lines.order_number.replace("{number}", &number.to_string()));
        self.visit.sending.is_overdue = true;
        self.visit.said.retain(|line| *line != waiting);
        let unsaid = std::mem::take(&mut self.visit.sending.unsaid).into_iter().filter(|&(_, is_claim)| !is_claim);
        [waiting].into_iter().chain(number).chain(unsaid.map(|(text, _)| text)).for_each(|text| self.say(text));
    }

    /// Names the new lines that were dropped with a change that came too late.
    pub(super) fn admit_not_added(&mut self) {
        let withdrawn = self.ledger_mut().take_withdrawn();
        if !withdrawn.is_empty() {
            let lines = phrase::lines(&self.repertoire.menu, &withdrawn);
            self.say(self.repertoire.announcements.not_added.replace("{items}", &lines));
        }
    }

    /// Raises an alert that the guest knows of.
    pub(super) fn call_for(&mut self, kind: &str, text: String) {
        self.alert(kind, text);
        self.visit.staff.called = true;
        if self.is_cut_off {
            self.admit_staff_unreachable();
        }
    }

    fn admit_staff_unreachable(&mut self) {
        let line = &self.repertoire.announcements.staff_unreachable;
        if !self.visit.said.contains(line) {
            self.say(line.clone());
        }
    }

    /// A call that nobody has answered may not have got through. It goes out again when the link is back.
    pub(super) fn follow_link(&mut self, is_up: bool) {
        let was_up = !std::mem::replace(&mut self.is_cut_off, !is_up);
        if was_up == is_up || !self.visit.staff.called {
            return;
        }
        let lines = &self.repertoire.announcements;
        let line = if is_up { &lines.staff_reached } else { &lines.staff_unreachable };
        self.visit.said.retain(|line| line.ends_with('?'));
        self.say(line.clone());
    }
}
