//! Checks a visit against a ledger of its own, kept only from what crosses the kiosk's boundary.

use std::collections::BTreeMap;

use understudy_english::phrase;
use understudy_menu::Menu;
use understudy_orders::OrderEffect;
use understudy_script::{Mode, Rule};
use understudy_visit::{Effect, Input};
use understudy_wire::{
    Answer, Bill, Command, CommandId, CommandState, Cost, Money, NamedLine, OptionView, Order, OrderId, OrderState,
};

use super::Company;

/// The kiosk takes no more steps than this in answer to one input, unless it is going round in circles.
const LONGEST_ANSWER: usize = 12;
const MOST_UNPROMPTED: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Fault {
    #[error("served without being ordered")]
    Unordered,
    #[error("sent without being read back and confirmed")]
    Unconfirmed,
    #[error("confirmed and then lost")]
    Lost,
    #[error("wrong bill")]
    WrongBill,
    #[error("named a dish that is not on the menu")]
    ForeignDish,
    #[error("an option did not do what it promised")]
    BrokenPromise,
    #[error("two commands at once")]
    TwoCommands,
    #[error("no answer")]
    Mute,
    #[error("refused a proper input")]
    Refused,
    #[error("loop")]
    Loop,
    #[error("dead end")]
    DeadEnd,
}

struct Sent {
    id: String,
    order: OrderId,
    line: NamedLine,
    is_ready: bool,
    is_paid: bool,
}

/// Quantities by item and options.
type Counts = BTreeMap<String, i64>;

fn counts<'a>(lines: impl IntoIterator<Item = &'a NamedLine>) -> Counts {
    let mut counts = Counts::new();
    for line in lines {
        let mut options: Vec<String> = line.options.iter().map(|it| format!("{:?} {}", it.amount, it.name)).collect();
        options.sort();
        *counts.entry(format!("{} {options:?}", line.item)).or_default() += i64::from(line.quantity);
    }
    counts.retain(|_, count| *count != 0);
    counts
}

fn padded(text: &str) -> String {
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!(" {} ", words.join(" ").to_lowercase())
}

pub struct Audit<'a> {
    company: &'a Company,
    sent: Vec<Sent>,
    /// What has reached the guest, or was left to staff after the robot failed.
    served: Vec<NamedLine>,
    command: Option<Command>,
    dropped: Vec<NamedLine>,
    may_place: bool,
    /// Only time has passed, and how often each step was taken at such a moment since the last order.
    is_unprompted: bool,
    unprompted: BTreeMap<String, usize>,
    kiosk_words: String,
    guest_words: String,
    faults: Vec<(Fault, String)>,
    pub orders: usize,
    pub robot_failures: usize,
}

impl<'a> Audit<'a> {
    pub fn new(company: &'a Company) -> Self {
        Self {
            company,
            sent: Vec::new(),
            served: Vec::new(),
            command: None,
            dropped: Vec::new(),
            may_place: false,
            is_unprompted: false,
            unprompted: BTreeMap::new(),
            kiosk_words: String::new(),
            guest_words: String::new(),
            faults: Vec::new(),
            orders: 0,
            robot_failures: 0,
        }
    }

    pub fn report(&mut self, fault: Fault, detail: String) {
        self.faults.push((fault, detail));
    }

    pub fn guest_said(&mut self, words: &str) {
        self.guest_words += &padded(words);
    }

    pub fn before_choice(&mut self, option: &OptionView) {
        self.may_place = option.places;
    }

    pub fn after_choice(&mut self, option: &OptionView, answer: &Answer) {
        self.may_place = false;
        let is_task = self.company.repertoire.scenario.orders.one_of_a_kind;
        // A robot that takes the lead may add a task of its own in the same breath.
        let promised = if is_task { answer.order.starts_with(&option.order) } else { answer.order == option.order };
        if !promised || answer.placed != option.places {
            self.report(Fault::BrokenPromise, option.text.clone());
        }
        if option.places && counts(&option.order) != counts(self.sent.iter().map(|sent| &sent.line)) {
            self.report(Fault::Lost, format!("the kitchen does not have {:?}", counts(&option.order)));
        }
        if answer.replies.is_empty() && answer.commands.is_empty() && option.act != "stop" {
            self.report(Fault::Mute, option.text.clone());
        }
    }

    pub fn input(&mut self, input: &Input) {
        self.is_unprompted = *input == Input::Tick;
        match input {
            Input::Result { id, state, .. } => self.result(id, *state),
            Input::OrderStatus { id, state: OrderState::Void } => self.sent.retain(|sent| sent.order != *id),
            Input::OrderStatus { id, state } => {
                for sent in self.sent.iter_mut().filter(|sent| sent.order == *id) {
                    sent.is_ready |= *state == OrderState::Ready;
                    sent.is_paid |= *state == OrderState::Paid;
                }
            }
            _ => {}
        }
    }

    pub fn effects(&mut self, effects: &[Effect]) {
        if effects.iter().filter(|effect| matches!(effect, Effect::Decided(_))).count() > LONGEST_ANSWER {
            self.report(Fault::Loop, "the kiosk did not stop for the guest".to_owned());
        }
        for effect in effects {
            match effect {
                Effect::Decided(decision) if self.is_unprompted => {
                    let times = self.unprompted.entry(decision.step.clone()).or_default();
                    *times += 1;
                    if *times == MOST_UNPROMPTED + 1 {
                        self.report(Fault::Loop, format!("\"{}\" keeps coming back", decision.step));
                    }
                }
                Effect::Say(text) | Effect::Message { text, .. } => self.speech(text),
                Effect::Order(order) => self.order(order),
                Effect::Bill(bill) => self.bill(bill),
                Effect::Command(command) => self.command(command),
                Effect::Alert(alert) if self.serves(&alert.kind) => self.served.append(&mut self.dropped),
                _ => {}
            }
        }
    }

    pub fn close(mut self, ended: bool, walked_out: bool) -> Vec<(Fault, String)> {
        let is_served = self.company.repertoire.scenario.orders.stages.len() > 1 && !self.sent.is_empty();
        let (sent, served) = (counts(self.sent.iter().map(|sent| &sent.line)), counts(&self.served));
        if !ended {
            self.report(Fault::DeadEnd, "the visit did not end".to_owned());
        } else if is_served && !walked_out && sent != served {
            self.report(Fault::Lost, format!("sent {sent:?}, and served {served:?}"));
        }
        self.faults
    }

    fn menu(&self) -> &'a Menu {
        &self.company.repertoire.menu
    }

    fn rules(&self) -> impl Iterator<Item = (&'a str, &'a Rule)> + use<'a> {
        let kinds = self.company.repertoire.scenario.kinds.iter().filter(|kind| kind.mode != Mode::Failure);
        kinds.map(|kind| (kind.name.as_str(), &kind.rule))
    }

    /// Whether an action brings things to their last stage.
    fn serves(&self, action: &str) -> bool {
        let last = self.company.repertoire.scenario.orders.stages.last();
        self.rules().any(|(name, rule)| name == action && rule.stage.as_ref() == last)
    }

    fn speech(&mut self, text: &str) {
        let said = padded(text);
        let entries = self.menu().items.iter().chain(self.menu().options.iter().map(|option| &option.entry));
        for dish in self.company.written_for.items.iter().map(|item| padded(&item.name)).filter(|it| said.contains(it))
        {
            let mut here = entries.clone().flat_map(|entry| [&entry.name, &entry.group, &entry.description]);
            if !here.any(|text| padded(text).contains(&dish)) && !self.guest_words.contains(&dish) {
                self.report(Fault::ForeignDish, text.to_owned());
            }
        }
        self.kiosk_words += &said;
    }

    fn order(&mut self, order: &Order) {
        self.unprompted.clear();
        self.orders += usize::from(!order.lines.is_empty());
        for changed in order.lines.iter().chain(&order.removes) {
            let read_back = self.menu().find_item(&changed.line.item).map(|item| {
                let one = understudy_menu::Line::of(item);
                [1, 2].map(|quantity| phrase::line(self.menu(), &understudy_menu::Line { quantity, ..one.clone() }))
            });
            let mut nouns =
                read_back.iter().flatten().filter_map(|text| text.split_once(' ')).map(|(_, noun)| padded(noun));
            if !self.may_place || !nouns.any(|noun| self.kiosk_words.contains(&noun)) {
                self.report(Fault::Unconfirmed, changed.line.item.clone());
            }
        }
        for removed in &order.removes {
            match self.sent.iter_mut().find(|sent| sent.id == removed.id && !sent.is_ready) {
                Some(sent) => sent.line.quantity = sent.line.quantity.saturating_sub(removed.line.quantity),
                None => self.report(Fault::Lost, format!("{} was taken off too late", removed.line.item)),
            }
        }
        for line in &order.lines {
            let (id, line) = (line.id.clone(), line.line.clone());
            self.sent.push(Sent { id, order: order.id.clone(), line, is_ready: false, is_paid: false });
        }
    }

    /// What these lines cost, eaten in.
    fn total<'l>(&self, lines: impl Iterator<Item = &'l NamedLine>) -> Option<Money> {
        let menu = self.menu();
        let priced = |named| {
            let line = understudy_menu::Line::on(named, menu).ok()?;
            menu.item(line.item).price.map(|_| (menu.item(line.item).tax.rate(false), menu.price(&line)))
        };
        Some(Cost::of(lines.map(priced).collect::<Option<Vec<_>>>()?, self.company.repertoire.currency).total)
    }

    fn bill(&mut self, bill: &Bill) {
        let unpaid = self.sent.iter().filter(|sent| !sent.is_paid);
        let Some(due) = self.total(unpaid.map(|sent| &sent.line)) else { return };
        if bill.total != due || !self.kiosk_words.contains(&padded(&phrase::money(due, bill.currency))) {
            let [billed, due] = [bill.total, due].map(|it| it.figure(bill.currency));
            self.report(Fault::WrongBill, format!("billed {billed}, and {due} was due and to be told"));
        }
        if counts(self.sent.iter().map(|sent| &sent.line)) != counts(&self.served) {
            self.report(Fault::WrongBill, "billed while something was owed".to_owned());
        }
    }

    fn command(&mut self, command: &Command) {
        if self.command.replace(command.clone()).is_some() {
            self.report(Fault::TwoCommands, command.action.clone());
        }
        let items = items_of(command);
        let mut wanted = counts(self.sent.iter().filter(|sent| sent.is_ready).map(|sent| &sent.line));
        if self.company.repertoire.scenario.orders.one_of_a_kind {
            // There are no orders: a task must be within the robot's reach, and it must have said that it would.
            let reach: Vec<&String> =
                self.rules().filter(|(_, it)| it.has(OrderEffect::Take)).flat_map(|(_, it)| &it.among).collect();
            let is_fair = |line: &&NamedLine| {
                let group = self.menu().find_item(&line.item).map(|item| &self.menu().item(item).group);
                self.kiosk_words.contains(&padded(&line.item))
                    && group.is_some_and(|it| reach.is_empty() || reach.contains(&it))
            };
            wanted = counts(items.iter().filter(is_fair));
        }
        let (carried, all) = (counts(&items), counts(self.served.iter().chain(&items)));
        if let Some(line) = carried.keys().find(|&line| all.get(line) > wanted.get(line)) {
            self.report(Fault::Unordered, format!("{} {line}", command.action));
        }
    }

    fn result(&mut self, id: &CommandId, state: CommandState) {
        let Some(command) = self.command.take_if(|command| command.id == *id) else { return };
        if state != CommandState::Finished {
            self.robot_failures += 1;
            self.dropped = items_of(&command);
        } else if self.serves(&command.action) {
            self.served.extend(items_of(&command));
        }
    }
}

fn items_of(command: &Command) -> Vec<NamedLine> {
    command.args.get("items").and_then(|items| serde_json::from_value(items.clone()).ok()).unwrap_or_default()
}
