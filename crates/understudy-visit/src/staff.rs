//! What staff may do to a visit: speak, answer a call, mark things sold out, and take over the kiosk's role.

use std::sync::Arc;

use understudy_orders::OrderEffect;
use understudy_planner::ThingId;
use understudy_wire::{ProposalView, TurnId};

use super::{Effect, Floor, Refusal};
use crate::Plan;

#[derive(Clone, Default)]
pub struct Staff {
    /// The guest has been told that staff were called, and nobody has answered yet.
    pub called: bool,
    pub coming: bool,
    pub announced: Option<String>,
    /// The dishes that staff have been told are held back.
    pub held_back: Vec<ThingId>,
    /// The steps to choose among, while staff play the kiosk's role.
    pub proposals: Option<Vec<Plan>>,
}

impl Staff {
    pub fn is_absent(&self) -> bool {
        !self.called && !self.coming && self.proposals.is_none()
    }
}

impl Floor {
    /// Says words that come from no performance. The planner does not hear them.
    pub(super) fn announce(&mut self, text: String) {
        self.visit.clocks.still_since = self.now;
        // What the planner said last may be a question, so it stays on the screen.
        self.visit.said.retain(|line| Some(line) != self.visit.staff.announced.as_ref());
        self.visit.said.push(text.clone());
        self.visit.staff.announced = Some(text.clone());
        self.visit.outbox.push(Effect::Say(text));
    }

    pub(super) fn promise_help(&mut self) {
        if std::mem::take(&mut self.visit.staff.called) && !self.visit.scene.ended {
            self.visit.staff.coming = true;
            self.announce(self.repertoire.announcements.help_coming.clone());
        }
    }

    /// Goes by the stock and the hour. Gives whether that has changed the basket.
    pub(super) fn restock(&mut self, sold_out: &[String]) -> bool {
        let (written, now) = (&self.repertoire.written_menu, self.shop.local_time(self.now));
        let menu = written.at(now).without(sold_out);
        self.rows_holding = written.rows_holding(now);
        if menu != *self.repertoire.menu {
            Arc::make_mut(&mut self.repertoire).menu = Arc::new(menu);
        }
        self.shop.sold_out = sold_out.to_vec();
        self.visit.scene.domain.restock(&self.repertoire)
    }

    /// What has been sent stays ordered. A basket loses what has run out, and the guest is told.
    pub(super) fn sell_out(&mut self, names: &[String]) {
        if self.restock(names) {
            self.visit.scene.begin_run();
            self.respond(true);
        } else {
            self.refresh_offer();
        }
    }

    /// Whether some row of the menu has come into its hours, or has left them.
    pub fn have_hours_changed(&self, now: std::time::Duration) -> bool {
        self.repertoire.written_menu.rows_holding(self.shop.local_time(now)) != self.rows_holding
    }

    pub(super) fn follow_hours(&mut self) {
        if self.have_hours_changed(self.now) {
            self.sell_out(&self.shop.sold_out.clone());
        }
    }

    pub(super) fn take_over(&mut self, is_taken: bool) {
        self.visit.staff.proposals = is_taken.then(Vec::new);
        if !is_taken && self.has_started() {
            self.respond(false);
        }
    }

    pub(super) fn direct(&mut self, index: usize, turn: Option<TurnId>) -> Result<(), Refusal> {
        let proposals = self.visit.staff.proposals.as_ref().ok_or(Refusal::NotTakenOver)?;
        if turn.is_some_and(|turn| turn != self.visit.offer.turn) {
            return Err(Refusal::StaleTurn);
        }
        let plan = proposals.get(index).ok_or(Refusal::NoSuchOption { index, count: proposals.len() })?.clone();
        self.perform(&plan);
        self.respond(false);
        Ok(())
    }

    /// The step that the kiosk takes by itself. Under staff, that is only to send what the guest has confirmed, and
    /// to serve what is ready.
    pub(super) fn next_own_step(&self) -> Option<Plan> {
        if self.is_retelling {
            return None;
        }
        if self.visit.staff.proposals.is_none() {
            return self.visit.scene.plan(&self.repertoire);
        }
        let rule = |plan: &Plan| self.repertoire.scenario.rule(plan.act);
        let sends = |plan: &Plan| rule(plan).has(OrderEffect::Place) || rule(plan).has(OrderEffect::Update);
        let has_news = self.ledger().is_confirmed() || self.ledger().has_unsent_details();
        let serves =
            |plan: &Plan| rule(plan).is_command() && rule(plan).stage.is_some() && !plan.subject.ids.is_empty();
        let has_kitchen = !self.repertoire.scenario.orders.one_of_a_kind;
        let mut proposals = self.visit.scene.proposals(&self.repertoire).into_iter();
        proposals.find(|plan| has_news && sends(plan) || has_kitchen && serves(plan))
    }

    /// New proposals get a new turn, so that a choice among the old ones is refused.
    pub(super) fn refresh_proposals(&mut self, turn_before: TurnId) {
        if self.visit.staff.proposals.is_some() {
            let before = self.proposal_views();
            self.visit.staff.proposals = Some(self.visit.scene.proposals(&self.repertoire));
            self.visit.offer.turn.0 +=
                u64::from(self.visit.offer.turn == turn_before && self.proposal_views() != before);
        }
    }

    pub(super) fn proposal_views(&self) -> Vec<ProposalView> {
        self.visit.staff.proposals.iter().flatten().map(|plan| self.show_plan(plan)).collect()
    }

    pub(super) fn show_plan(&self, plan: &Plan) -> ProposalView {
        let kind = self.repertoire.scenario.kind(plan.act);
        let text = if plan.text.is_empty() { kind.rule.label.as_ref().unwrap_or(&kind.name) } else { &plan.text };
        ProposalView {
            act: kind.public_name().to_owned(),
            step: kind.to_string(),
            text: text.clone(),
            goal: plan.goal.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Table;
    use crate::{Input, Refusal};

    fn direct(table: Table, step: &str) -> Table {
        let view = table.floor.view();
        let index = view.proposals.iter().position(|it| it.step.ends_with(step)).unwrap_or_else(|| panic!("{view:#?}"));
        table.send(Input::Direct { index, turn: Some(view.turn) })
    }

    #[test]
    fn help_is_promised_once_and_only_after_staff_have_answered_a_call() {
        let table = Table::bundled("restaurant").send(Input::Acknowledged).send(Input::CallStaff);
        assert!(!table.has_said("on their way") && table.floor.view().staff_called);
        let table = table.send(Input::Acknowledged).send(Input::Acknowledged);
        assert_eq!(table.said.iter().filter(|line| line.contains("on their way")).count(), 1);
        assert!(table.floor.view().help_coming && !table.floor.view().staff_called);
    }

    #[test]
    fn what_sells_out_leaves_the_basket_and_not_the_order() {
        let table = Table::bundled("restaurant").order("a cola").say("a lasagne and a lemonade", "order");
        let table = table.send(Input::SoldOut(vec!["cola".to_owned(), "lasagne".to_owned()]));
        assert!(table.has_taken("sold-out") && !table.said.last().unwrap().contains("lasagne"), "{:?}", table.said);
        let table = table.say("Yes.", "confirm");
        assert_eq!(table.floor.view().order.iter().map(|it| &it.line.item).collect::<Vec<_>>(), ["cola", "lemonade"]);
        assert_eq!(table.send(Input::SoldOut(Vec::new())).order("a lasagne").orders[2].lines[0].line.item, "lasagne");
    }

    #[test]
    fn under_staff_the_kiosk_says_only_what_they_choose_and_still_sends_a_confirmed_order() {
        let mut table = Table::bundled("counter").send(Input::TakeOver(true)).say("an espresso", "order").wait(15);
        assert!(table.said.is_empty());
        let stale = Input::Direct { index: 0, turn: Some(table.floor.view().turn) };
        table = direct(table, "read-back");
        assert_eq!(table.floor.advance(table.now, stale, &mut |_| Vec::new()), Err(Refusal::StaleTurn));
        let table = table.say("Yes.", "confirm");
        assert_eq!((table.said.len(), table.orders.len()), (1, 1));
        assert!(table.send(Input::TakeOver(false)).has_taken("tell-number"));
    }
}
