//! The visit follows the account: what a kitchen has reported, what staff have changed, and what has been paid.

use std::sync::Arc;
use std::time::Duration;

use understudy_english::phrase;
use understudy_menu::Line;
use understudy_orders::{Balance, BookedLine, Changes, SentLine, Standing};
use understudy_planner::{Subject, ThingId};
use understudy_script::{Act, Report};
use understudy_shop::account::{Account, Request, line_number};
use understudy_wire::{Money, OrderState, OrderStatus, PaymentState, StatedLine, Statement};

use super::{Effect, Floor, Input, Refusal};
use crate::Move;

const ONE_BREATH: Duration = Duration::from_secs(1);

impl Floor {
    /// The input that brings the visit up to date with its tab, if it is behind.
    pub fn behind(&self, account: &Account) -> Option<Input> {
        let tab = account.tab(self.visit_id()).filter(|tab| tab.entries().len() != self.visit.statement.revision)?;
        Some(Input::Statement(Box::new(tab.statement())))
    }

    pub(super) fn follow_account(&mut self, statement: Statement) -> Result<(), Refusal> {
        let before = std::mem::replace(&mut self.visit.statement, Arc::new(statement));
        let now = Arc::clone(&self.visit.statement);
        let had_unpaid = self.ledger().unpaid().next().is_some();
        let changes = self.follow_lines(&now)?;
        for (order, state) in now.orders.iter().filter_map(|it| Some((&it.id, it.state?))) {
            self.note_answer(order, state);
        }
        let was_called_off = self.call_off_fetching(&changes.disturbed);
        self.report_kitchens_news(&changes);

        let has_paid = now.payments.len() > before.payments.len() && now.paid >= before.paid;
        let is_settled = has_paid && if before.bill.is_some() { now.bill.is_none() } else { had_unpaid && !now.unpaid };
        let thanks = self.act_on(Report::Paid).filter(|_| is_settled);
        if let Some(act) = thanks {
            self.observe(Move { subject: Some(Subject::default()), ..Move::plain(act) });
        }
        let has_new_bill = now.bill.as_ref().map(|it| it.revision) > before.bill.as_ref().map(|it| it.revision);
        now.bill.iter().filter(|_| has_new_bill).for_each(|bill| self.visit.outbox.push(Effect::Bill(bill.clone())));

        let mut news = self.changes_in_words(&changes);
        news.extend((is_settled && thanks.is_none()).then(|| self.repertoire.announcements.payment_taken.clone()));
        news.extend(self.money_in_words(&before, &now, !news.is_empty() || has_paid || !changes.gone.is_empty()));
        if now.orders.iter().any(|it| it.waits_for_payment && self.is_awaiting(&it.id)) {
            self.admit_order_waits_for_payment(&news);
        } else if !news.is_empty() {
            self.tell_news(news);
        }
        if was_called_off || !changes.disturbed.is_empty() {
            self.respond(false);
        } else if !changes.added.is_empty() || now.paid != before.paid || now.due != before.due && before.revision > 0 {
            self.refresh_offer();
        }
        Ok(())
    }

    fn follow_lines(&mut self, statement: &Statement) -> Result<Changes, Refusal> {
        statement.orders.iter().for_each(|order| _ = self.visit.outbox.order_index(&order.id));
        let booked = |it: &StatedLine| {
            let state = statement.orders.iter().find(|order| order.id == it.order).and_then(|order| order.state);
            Ok(BookedLine {
                number: line_number(&it.id).unwrap_or_default(),
                line: Line::on(&it.line, &self.repertoire.menu)?,
                each: it.each,
                order: self.visit.outbox.order_index(&it.order),
                standing: Standing { free: it.free, is_takeaway: it.takeaway, is_paid: it.paid, state },
            })
        };
        let lines = statement.lines.iter().map(booked).collect::<Result<_, Refusal>>()?;
        let (has_payment, is_billed) = (!statement.payments.is_empty(), statement.bill.is_some());
        let (order_count, ready_stage) = (self.visit.outbox.orders.len(), self.stage_on(Report::Ready).unwrap_or(0));
        Ok(self.ledger_mut().follow(
            lines,
            Balance { paid: statement.paid, has_payment, is_billed },
            order_count,
            ready_stage,
        ))
    }

    /// The device's step that a report stands for.
    fn act_on(&self, report: Report) -> Option<Act> {
        self.repertoire.scenario.find(|kind| kind.rule.on == Some(report))
    }

    fn stage_on(&self, report: Report) -> Option<usize> {
        let scenario = &self.repertoire.scenario;
        let stage = scenario.rule(self.act_on(report)?).stage.as_ref()?;
        scenario.orders.stages.iter().position(|it| it == stage)
    }

    /// Stops a robot that is on its way to fetch one of these. The planner sends it again for the rest.
    fn call_off_fetching(&mut self, disturbed: &[ThingId]) -> bool {
        let is_in_vain = self.visit.scene.underway.as_ref().is_some_and(|underway| {
            let is_carrying = self.repertoire.scenario.rule(underway.act).frees.is_some();
            !is_carrying && underway.subject.ids.iter().any(|id| disturbed.contains(id))
        });
        if is_in_vain {
            self.visit.outbox.command.take().into_iter().for_each(|id| self.visit.outbox.push(Effect::GiveUp(id)));
            self.visit.scene.call_off();
        }
        is_in_vain
    }

    fn report_kitchens_news(&mut self, changes: &Changes) {
        let never_made = changes.gone.iter().filter(|it| self.was_never_made(it));
        let (ids, things): (Vec<_>, Vec<_>) = never_made.map(|it| (it.id, it.line.clone())).unzip();
        if let Some(act) = self.act_on(Report::Void).filter(|_| !ids.is_empty()) {
            self.observe(Move { subject: Some(Subject { things, ids }), ..Move::plain(act) });
        }
        for (report, ids) in [(Report::Ready, &changes.ready), (Report::Collected, &changes.collected)] {
            let stage_of = |id: &ThingId| self.ledger().entry(*id).map(|entry| entry.stage);
            let (act, stage) = (self.act_on(report), self.stage_on(report));
            let due: Vec<ThingId> = ids.iter().copied().filter(|id| stage.is_none() || stage_of(id) < stage).collect();
            // What was collected before the kiosk heard that it was ready has been carried by a person.
            let carried: Vec<ThingId> = due.iter().copied().filter(|id| stage_of(id) == Some(0)).collect();
            let subject = Some(self.ledger().subject_of(&due));
            self.ledger_mut().lock(ids);
            if report == Report::Collected && act.is_none() {
                self.ledger_mut().serve(&carried);
            }
            match act {
                _ if due.is_empty() => {}
                Some(act) => _ = self.observe(Move { subject, ..Move::plain(act) }),
                None => _ = self.respond(false),
            }
        }
    }

    /// Only of such a line may a performance say that the kitchen cannot make it.
    fn was_never_made(&self, entry: &SentLine) -> bool {
        entry.stage == 0 && entry.standing.state < Some(OrderState::Ready) && self.act_on(Report::Void).is_some()
    }

    fn changes_in_words(&self, changes: &Changes) -> Vec<String> {
        let gone = changes.gone.iter().filter(|it| !self.was_never_made(it)).map(|it| it.line.clone());
        let (lines, taken_off) = (&self.repertoire.announcements, Vec::from_iter(gone.chain(changes.reduced.clone())));
        let told =
            [(&lines.taken_off, &taken_off), (&lines.put_on, &changes.added), (&lines.made_free, &changes.freed)];
        let told = told.into_iter().filter(|(_, dishes)| !dishes.is_empty());
        told.map(|(line, dishes)| line.replace("{items}", &phrase::lines(&self.repertoire.menu, dishes))).collect()
    }

    /// `is_by_others` says that what is due has changed by another's doing, and not by the guest's own order.
    fn money_in_words(&self, before: &Statement, now: &Statement, is_by_others: bool) -> Vec<String> {
        let lines = &self.repertoire.announcements;
        let with = |line: &String, amount: Money| line.replace("{amount}", &phrase::money(amount, now.currency));
        let mut news = Vec::new();
        if now.split_at.is_some() && now.split_at != before.split_at {
            news.push(lines.split_into.replace("{shares}", &phrase::shares(&now.shares, now.currency)));
        } else if now.due < Money::ZERO && now.due != before.due {
            news.push(with(&lines.refund_owed, -now.due));
        } else if is_by_others
            && now.due > Money::ZERO
            && now.due != before.due
            && (now.bill.is_some() || now.paid > Money::ZERO)
        {
            news.push(with(&lines.left_to_pay, now.due));
        }
        let gist = |it: &Statement| it.request.as_ref().map(|it| (it.id.clone(), it.state));
        let request = now.request.as_ref().filter(|it| it.amount > Money::ZERO && gist(now) != gist(before));
        news.extend(request.and_then(|request| match request.state {
            PaymentState::Unknown => Some(lines.payment_unknown.clone()),
            _ if request.withdrawn => None,
            PaymentState::Waiting => Some(with(&lines.pay_at_terminal, request.amount)),
            _ => Some(lines.payment_failed.clone()),
        }));
        let is_newly_held = now.orders.iter().any(|it| it.waits_for_payment && self.is_awaiting(&it.id));
        if is_newly_held && now.due > Money::ZERO && now.request.as_ref().is_none_or(|it| it.state.is_final()) {
            news.push(with(&lines.pay_at_counter, now.due));
        }
        news
    }

    /// A question that awaits its answer stays on the screen, and so does what the kiosk has said in the same breath.
    fn tell_news(&mut self, news: Vec<String>) {
        if self.visit.clocks.still_since + ONE_BREATH < self.now {
            self.visit.said.retain(|line| line.ends_with('?') && self.visit.scene.domain.ledger.has_basket());
        }
        self.visit.clocks.note_presence(self.now);
        news.into_iter().for_each(|line| self.say(line));
    }

    /// As a visit ends, tells the account of the orders that have been brought to the table.
    pub(super) fn report_served(&mut self) {
        let (ledger, is_served_here) =
            (&self.visit.scene.domain.ledger, self.repertoire.scenario.orders.stages.len() > 1);
        let mut served: Vec<_> = ledger.sent().iter().filter_map(|it| it.order).filter(|_| is_served_here).collect();
        served.retain(|&order| ledger.owed().all(|it| it.order != Some(order)));
        served.dedup();
        for id in
            served.into_iter().filter_map(|order| self.visit.outbox.orders.get(order.0).cloned()).collect::<Vec<_>>()
        {
            self.visit.outbox.ask_account(Request::Report(OrderStatus { id, state: OrderState::Collected }));
        }
    }
}
