//! The visit as a screen or another program sees it.

use understudy_english::{field_value, label, option_texts};
use understudy_menu::Line;
use understudy_orders::{OrderSlot, Standing};
use understudy_wire::{Answer, DetailsView, FieldView, LineView, Money, OrderState, View};

use super::{Effect, ErrandKind, Floor, Post};

impl Floor {
    pub fn answer(&self, effects: &[Effect]) -> Answer {
        let ledger = self.ledger();
        let mut answer = Answer {
            heard: self.visit.offer.heard.clone(),
            turn: self.visit.offer.turn,
            sure: self.visit.offer.sure,
            options: self.visit.offer.views.clone(),
            chosen: None,
            replies: Vec::new(),
            commands: Vec::new(),
            order: self.ledger().wanted().iter().map(|line| line.named(&self.repertoire.menu)).collect(),
            total: self.total(),
            tax: self.total().map(|_| ledger.cost().tax),
            details: DetailsView {
                name: ledger.name().map(str::to_owned),
                takeaway: ledger.takeaway(),
                notes: ledger.notes().to_vec(),
                allergies: ledger.allergies().to_vec(),
            },
            fields: self.visit.scene.domain.form.args(),
            placed: false,
            alerts: Vec::new(),
            decisions: Vec::new(),
            ended: self.visit.scene.ended,
        };
        for effect in effects {
            match effect {
                Effect::Chosen(choice) => answer.chosen = Some(choice.clone()),
                Effect::Say(text) => answer.replies.push(text.clone()),
                Effect::Command(command) => answer.commands.push(command.clone()),
                Effect::Order(order) => answer.placed |= !order.is_details_only(),
                Effect::Alert(alert) => answer.alerts.push(alert.clone()),
                Effect::Decided(decision) => answer.decisions.push(decision.clone()),
                _ => {}
            }
        }
        answer
    }

    /// `None` when the menu has no prices.
    fn total(&self) -> Option<Money> {
        let menu = &self.repertoire.menu;
        menu.items.iter().any(|item| item.price.is_some()).then(|| self.ledger().cost().total)
    }

    pub fn view(&self) -> View {
        let (scenario, menu, ledger) = (&self.repertoire.scenario, &self.repertoire.menu, self.ledger());
        let (parted, held_back) = (self.has_parted(), self.held_back());
        let shown = |line: &Line, stage, is_free: bool| LineView {
            line: line.named(menu),
            price: menu.price(line),
            stage,
            paid: false,
            free: 0,
            can_change: is_free && !parted,
            clashes: self.clashes(line),
            unchecked: ledger.is_unchecked(line),
            held_back: false,
        };
        let sent = ledger.kept().map(|(entry, line)| {
            let (stages, Standing { free, is_paid, state, .. }) = (&scenario.orders.stages, entry.standing);
            let mut orders = self.visit.statement.orders.iter().filter(|it| it.waits_for_payment);
            let stage = match state.filter(|&state| stages.len() == 1 && state >= OrderState::Ready) {
                // A scenario in which nothing is served has no word of its own for these.
                Some(state) => state.to_string(),
                None if orders.any(|it| entry.order.is_some_and(|at| self.visit.outbox.orders[at.0] == it.id)) => {
                    option_texts::WAITS_FOR_PAYMENT.to_owned()
                }
                None => stages[entry.stage].clone(),
            };
            LineView {
                held_back: held_back.contains(&entry.id),
                price: entry.price_of(line.quantity),
                paid: is_paid && ledger.balance().has_payment && free < line.quantity,
                free: free.min(line.quantity),
                ..shown(&line, Some(stage), !entry.locked && !scenario.orders.one_of_a_kind)
            }
        });
        let order: Vec<LineView> = sent.chain(ledger.added().iter().map(|line| shown(line, None, true))).collect();
        let action = self.visit.scene.underway.as_ref().map(|underway| scenario.kind(underway.act));
        // A robot that stands here has yet to set off for the kitchen.
        let action = action.filter(|_| self.errand().is_none_or(|errand| errand.kind != ErrandKind::Load));
        View {
            visit: self.visit.outbox.visit.clone(),
            started: self.has_started(),
            ended: self.visit.scene.ended,
            parted,
            can_clear: self.can_clear(),
            ending_soon: self.is_ending_soon(),
            said: if self.has_started() || !self.visit.said.is_empty() {
                self.visit.said.clone()
            } else if self.post == Post::Aisle {
                vec![self.repertoire.announcements.on_my_way.clone()]
            } else {
                vec![scenario.invitation.clone()]
            },
            heard: self.visit.offer.heard.clone(),
            turn: self.visit.offer.turn,
            options: self.visit.offer.views.clone(),
            sure: self.visit.offer.sure,
            proceeds_in_ms: (self.visit.offer.proceeds_at.filter(|_| !self.visit.clocks.guest_speaking))
                .map(|at| at.saturating_sub(self.now).as_millis() as u64),
            struggling: self.visit.scene.misses >= 2,
            total: self.total(),
            tax: ledger.cost().tax,
            paid: ledger.balance().paid,
            due: ledger.due(),
            shares: self.visit.statement.shares.clone(),
            diners: ledger.diners(),
            wants_name: self.asks_name(),
            most_of_one: scenario.orders.most_of_one,
            order,
            removals: ledger.removals().iter().map(|(_, line)| line.named(menu)).collect(),
            currency: self.repertoire.currency,
            number: self.ledger().number().filter(|_| self.repertoire.memory.tells(OrderSlot::Number)),
            name: ledger.name().map(str::to_owned),
            takeaway: ledger.takeaway(),
            allergies: ledger.allergies().to_vec(),
            notes: ledger.notes().to_vec(),
            fields: self
                .visit
                .scene
                .domain
                .form
                .values()
                .iter()
                .map(|(&field, value)| FieldView {
                    label: label(&self.repertoire.lessons.fields[field].name),
                    value: field_value(value),
                })
                .collect(),
            has_no_menu: menu.items.is_empty(),
            is_service: !scenario.has_robot() && self.repertoire.has_forms(),
            robot: action.map(|action| action.rule.label.clone().unwrap_or_else(|| action.name.clone())),
            held: self.shop.held,
            is_between_tables: self.post == Post::Aisle,
            staff_called: self.visit.staff.called && !self.is_cut_off,
            staff_unreachable: self.visit.staff.called && self.is_cut_off,
            help_coming: self.visit.staff.coming,
            taken_over: self.visit.staff.proposals.is_some(),
            proposals: self.proposal_views(),
        }
    }
}
