//! What guests, staff and a terminal do at random. Each tells the model what it meant, and the product what it did.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, from_value};
use understudy_visit::Input;
use understudy_wire::{
    Amendment, Money, NamedLine, OrderId, OrderState, OrderStatus, PaymentState, PaymentStatus, Split, Statement,
};

use super::model::{self, DISHES};
use super::shop::{Shop, kiosk};
use crate::console::{Message, Section};

impl Shop {
    /// Gives a word for what was done, if anything could be.
    pub fn do_something(&mut self) -> Option<&'static str> {
        self.now += Duration::from_secs(self.dice.u64(..200));
        self.send(Input::Tick);
        match self.dice.u8(..100) {
            0..20 => self.order(None).and(Some("orders")),
            20..27 => {
                let old = self
                    .dice
                    .choice(self.floor.view().order.into_iter().filter(|it| it.can_change).collect::<Vec<_>>())?;
                self.order(Some(old.line)).and(Some("changes"))
            }
            27..30 => {
                let words = self.dice.choice(["That is to go.", "That is for here."])?;
                self.say(words, |_| true).and(Some("takeaways"))
            }
            30..35 => self
                .say("The bill, please.", |act| act == "ask-bill")
                .and_then(|()| self.say("Yes.", |act| act == "confirm"))
                .and(Some("bills")),
            35..38 => self.say("Split the bill three ways.", |act| act == "split-bill").and(Some("splits")),
            38..43 => Some((self.send(Input::Reset), "new visits").1),
            43..58 => self.report(),
            58..70 => self.pay_at_counter(),
            70..77 => self.answer_at_terminal(),
            77..81 => Some((self.kill(), "kills").1),
            81..85 => {
                self.is_linked = !self.is_linked;
                self.trade.hurry();
                (!self.is_linked).then_some("outages")
            }
            _ => self.control(),
        }
    }

    fn say(&mut self, words: &str, is_meant: impl Fn(&str) -> bool) -> Option<()> {
        self.send(Input::Say { words: words.to_owned(), may_proceed: false });
        let index = self.floor.view().options.iter().position(|option| is_meant(&option.act));
        self.send(index.map_or(Input::Cancel, |index| Input::Choose { index, turn: None }));
        index.map(drop)
    }

    fn order(&mut self, old: Option<NamedLine>) -> Option<()> {
        let diner = self.dice.choice([None, Some("guest"), Some("son")])?.map(str::to_owned);
        let (item, quantity) = (self.dice.choice(DISHES)?.0.to_owned(), self.dice.u32(u32::from(old.is_none())..4));
        let new = NamedLine { item, quantity, diner, ..NamedLine::default() };
        self.send(Input::SetLine { old: old.map(Box::new), new: Some(Box::new(new)) });
        self.say("Yes.", |act| act == "confirm")
    }

    /// A tab as the console shows it, which may be old, and what staff have taken on it since.
    fn some_tab(&mut self) -> Option<(Statement, Money)> {
        let tabs = self.shown(Section::Tabs);
        let tab: Value = tabs.get(tabs.len().checked_sub(1 + self.dice.usize(..3))?)?.clone();
        Some((from_value(tab.clone()).unwrap(), from_value(tab["unheard"].clone()).unwrap()))
    }

    fn report(&mut self) -> Option<&'static str> {
        let ticket = self.dice.choice(self.shown(Section::Tickets))?;
        let mut orders: Vec<OrderId> = from_value(ticket["orders"].clone()).unwrap();
        let state = self.dice.choice([
            OrderState::Received,
            OrderState::Ready,
            OrderState::Ready,
            OrderState::Collected,
            OrderState::Void,
        ])?;
        if state == OrderState::Void && self.dice.bool() {
            orders.drain(..orders.len() - 1);
        }
        for id in orders {
            let mut known = self.model.visits.values_mut().flat_map(|it| &mut it.orders);
            known.find(|it| it.id == id.0)?.is_void |= state == OrderState::Void;
            self.console.hear(0, &kiosk(), Message::OrderStatus(OrderStatus { id, state }));
        }
        self.is_in_step = false;
        Some(if state == OrderState::Void { "voids" } else { "reports" })
    }

    fn note_payment(&mut self, status: &PaymentStatus) {
        let (amount, tip, way) =
            (status.amount.unwrap().0, status.tip.unwrap_or_default().0, status.way.clone().unwrap());
        let visit = self.model.visits.get_mut(&status.id.visit().0).unwrap();
        visit.payments.push(model::Payment { id: status.id.0.clone(), amount, tip, way });
    }

    fn pay_at_counter(&mut self) -> Option<&'static str> {
        let (tab, unheard) = self.some_tab().filter(|(tab, unheard)| tab.due != *unheard)?;
        let (due, coin) = (tab.due - unheard, self.model.coin);
        let share = tab.shares.iter().position(|it| !it.paid).filter(|_| unheard.is_zero());
        let amount = match share {
            Some(share) => tab.shares[share].amount,
            None if due.0 > 0 && self.dice.bool() => Money(coin * self.dice.i64(1..=due.0 / coin)),
            None => due,
        };
        let tip = Some(Money(coin * self.dice.i64(..300).clamp(0, 150) * i64::from(due.0 > 0 && self.dice.bool())));
        let status = PaymentStatus {
            tip,
            share,
            ..PaymentStatus::paid(&tab.next_payment, amount, self.dice.choice(["cash", "card"])?)
        };
        let status = self.console.devices.get_mut(&kiosk())?.counter.take(status);
        self.note_payment(&status);
        self.is_in_step = false;
        Some(if due.0 < 0 { "refunds" } else { "payments" })
    }

    /// A payment can go through even as it is being cancelled.
    fn answer_at_terminal(&mut self) -> Option<&'static str> {
        let request = self.terminal.values().find(|it| it.1.is_none())?.0.clone();
        let status = match self.dice.u8(..4) {
            0 => PaymentStatus::new(&request.id, PaymentState::Declined),
            1 | 2 if request.cancel => PaymentStatus::new(&request.id, PaymentState::Cancelled),
            _ => PaymentStatus {
                reference: Some("theirs".to_owned()),
                ..PaymentStatus::paid(&request.id, request.amount, "terminal")
            },
        };
        if status.state == PaymentState::Paid {
            self.note_payment(&status);
        }
        self.terminal.get_mut(&request.id.0)?.1 = Some(status);
        self.is_in_step = false;
        Some("terminal answers")
    }

    /// Controls reach only a kiosk that is there.
    fn control(&mut self) -> Option<&'static str> {
        let (tab, _) = self.some_tab().filter(|_| self.is_linked)?;
        let (time, line, till) = (self.time(), self.dice.choice(&tab.lines), self.trade.terminal.till.clone());
        let (account, visit) = (&mut self.trade.account, self.model.visits.get_mut(&tab.visit.0)?);
        let new_id = OrderId(format!("staff{}", self.dice.u64(..)));
        match self.dice.u8(..9) {
            0 | 1 => {
                let (line, quantity) = (line?, self.dice.u32(..5));
                let changes = Amendment { quantities: [(line.id.clone(), quantity)].into(), ..Amendment::default() };
                account.amend(time, &line.order, new_id.clone(), changes).ok()?;
                let added = account.tab(&tab.visit)?.order(&new_id)?.order.lines.first().map(|it| it.id.clone());
                let amended = visit
                    .orders
                    .iter()
                    .rfind(|it| it.id == line.order.0 || !it.is_void && it.amends.as_ref() == Some(&line.order.0));
                let (is_takeaway, visit) = (amended?.is_takeaway, &self.model.visits[&tab.visit.0]);
                let more = i64::from(quantity)
                    - self.model.sold(visit, &visit.orders).iter().find(|it| it.line == line.id).unwrap().quantity;
                let adds = Vec::from_iter(added.map(|id| (id, line.line.item.clone(), more)));
                let (amends, removes) =
                    (Some(line.order.0.clone()), Vec::from_iter((more < 0).then(|| (line.id.clone(), -more))));
                self.note_order(
                    &tab.visit.0,
                    model::Order { id: new_id.0, amends, is_takeaway, adds, removes, ..Default::default() },
                );
                Some("amendments")
            }
            2 => {
                let (line, free) = (line?, self.dice.u32(..=line?.line.quantity));
                account
                    .amend(
                        time,
                        &line.order,
                        new_id,
                        Amendment { free: [(line.id.clone(), free)].into(), ..Amendment::default() },
                    )
                    .ok()?;
                visit.free.insert(line.id.clone(), free.into());
                Some("free dishes")
            }
            3 | 4 => {
                let by_dish = Split::Dish { shares: vec![[(line?.id.clone(), 1)].into()] };
                let split =
                    self.dice.choice([Split::Even { ways: 7 }, Split::Diner { diners: BTreeMap::new() }, by_dish])?;
                account.split(time, &tab.visit, split).ok().and(Some("splits"))
            }
            5 => account.undo(time, &line?.order).ok().and(Some("undoings")),
            6 => {
                let payment = self.dice.choice(&tab.payments)?;
                account.undo_payment(time, &payment.id).ok()?;
                visit.payments.retain(|it| it.id != payment.id.0);
                Some("undoings")
            }
            7 => account.charge(time, &tab.visit, &till?, None, None).ok().and(Some("terminal charges")),
            _ => account
                .refund(time, &tab.payments.iter().find(|it| it.refundable.is_some())?.id)
                .ok()
                .and(Some("refunds")),
        }
    }
}
