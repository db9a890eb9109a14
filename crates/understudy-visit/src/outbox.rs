//! Turns what the planner did into effects, and keeps the ids by which answers find their way back.

use serde_json::json;
use understudy_orders::{Ledger, OrderIndex, SentLine, Ticket};
use understudy_shop::account::Request;
use understudy_wire::{Args, Command, CommandId, Cost, Decision, Order, OrderId, OrderLine, Rejection, VisitId};

use super::io::Effect;
use crate::{Plan, Repertoire};

#[derive(Clone)]
pub struct Outbox {
    dice: fastrand::Rng,
    pub visit: VisitId,
    /// By [`OrderIndex`].
    pub orders: Vec<OrderId>,
    pub command: Option<CommandId>,
    effects: Vec<Effect>,
}

/// It starts with a letter, so that no spreadsheet takes it for a number.
pub fn random_id(dice: &mut fastrand::Rng) -> String {
    format!("{:016x}", dice.u64(0xa << 60..))
}

impl Outbox {
    pub fn new(seed: u64) -> Self {
        let mut dice = fastrand::Rng::with_seed(seed);
        Self::of(VisitId(random_id(&mut dice)), dice.get_seed())
    }

    pub fn of(visit: VisitId, seed: u64) -> Self {
        Self { visit, dice: fastrand::Rng::with_seed(seed), orders: Vec::new(), command: None, effects: Vec::new() }
    }

    pub fn seed(&self) -> u64 {
        self.dice.get_seed()
    }

    pub fn reseed(&mut self, seed: u64) {
        self.dice.seed(seed);
    }

    pub fn line_id(&self, entry: &SentLine) -> String {
        format!("{}-{}", self.visit, entry.number)
    }

    pub fn ask_account(&mut self, request: Request) {
        self.push(Effect::Account(self.visit.clone(), request));
    }

    /// Has the account take off lines that will never come.
    pub fn take_off(&mut self, lines: Vec<String>) {
        let id = OrderId(random_id(&mut self.dice));
        self.ask_account(Request::TakeOff(id, lines));
    }

    pub fn take_back(&mut self, is_unwanted: impl Fn(&Effect) -> bool) {
        self.effects.retain(|effect| !is_unwanted(effect));
    }

    /// The next visit's, with the effects that have yet to go out.
    pub fn for_next_visit(&mut self) -> Self {
        Self { effects: self.drain(), ..Self::new(self.seed()) }
    }

    pub fn push(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    pub fn drain(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// An order that staff made gets its place when it is first heard of.
    pub fn order_index(&mut self, id: &OrderId) -> OrderIndex {
        OrderIndex(self.orders.iter().position(|known| known == id).unwrap_or_else(|| {
            self.orders.push(id.clone());
            self.orders.len() - 1
        }))
    }

    pub fn command(&mut self, action: &str, args: Args) {
        let id = CommandId(random_id(&mut self.dice));
        self.command = Some(id.clone());
        self.push(Effect::Command(Command { id, visit: Some(self.visit.clone()), action: action.to_owned(), args }));
    }

    /// Sends the robot to do a step here, with the lines that it is about.
    pub fn errand(&mut self, repertoire: &Repertoire, plan: &Plan) {
        let mut args = Args::from([("place".to_owned(), json!(repertoire.place))]);
        if !plan.subject.things.is_empty() {
            let items: Vec<_> = plan.subject.things.iter().map(|line| line.named(&repertoire.menu)).collect();
            args.insert("items".to_owned(), json!(items));
        }
        self.command(repertoire.scenario.kind(plan.act).public_name(), args);
    }

    pub fn explain(&mut self, repertoire: &Repertoire, plan: &Plan) {
        let scenario = &repertoire.scenario;
        let rejected = plan.rejected.iter().map(|rival| Rejection {
            step: scenario.kind(rival.act).to_string(),
            goal: rival.goal.to_string(),
            critic: rival.critic.map_or_else(|| "adaptation".to_owned(), |critic| critic.to_string()),
            reason: rival.reason.clone(),
        });
        self.push(Effect::Decided(Decision {
            step: scenario.kind(plan.act).to_string(),
            goal: plan.goal.to_string(),
            performance: plan.source.map(|it| scenario.performances[it.performance].file.clone()).unwrap_or_default(),
            line: plan.source.map_or(0, |place| place.step(scenario).line),
            rejected: rejected.collect(),
        }));
    }

    pub fn order(&mut self, repertoire: &Repertoire, ledger: &Ledger, ticket: Ticket, number: u32) -> OrderId {
        let id = OrderId(random_id(&mut self.dice));
        self.orders.push(id.clone());
        let priced = |entry: &SentLine| {
            let (item, price) = (repertoire.menu.item(entry.line.item), entry.each.times(entry.line.quantity));
            let tax_rates = [item.tax.rate, item.tax.takeaway_rate];
            OrderLine {
                id: self.line_id(entry),
                line: entry.line.named(&repertoire.menu),
                price,
                tax: Cost::of([(item.tax.rate(entry.standing.is_takeaway), price)], repertoire.currency).tax,
                tax_added: item.tax.is_added && tax_rates != [0, 0],
                tax_rates,
                unpriced: item.price.is_none(),
            }
        };
        let lines: Vec<OrderLine> = ticket.lines.iter().map(priced).collect();
        let removes: Vec<OrderLine> = ticket.removes.iter().map(priced).collect();
        let order = Order {
            id: id.clone(),
            visit: self.visit.clone(),
            place: repertoire.place.clone(),
            number,
            total: ticket.cost.total,
            tax: ticket.cost.tax,
            diners: ledger.diners(),
            lines,
            currency: repertoire.currency,
            name: ledger.name().map(str::to_owned),
            takeaway: ledger.takeaway(),
            notes: ticket.notes,
            allergies: ledger.allergies().to_vec(),
            amends: ticket.amends.map(|index| self.orders[index.0].clone()),
            removes,
        };
        self.push(Effect::Order(order));
        id
    }
}
