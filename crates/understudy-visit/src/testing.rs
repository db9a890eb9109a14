//! A table at which tests play the guest and the devices against the pure core.
//!
//! Options are chosen by their act, so these tests need no embeddings. `tests/visits` ranks with the real model.

#![expect(clippy::unwrap_used, reason = "only tests call this, in this crate and in those above it")]

use std::sync::Arc;
use std::time::Duration;

use understudy_menu::Menu;
use understudy_planner::memory::Recording;
use understudy_problem::Source;
use understudy_script::{Critic, Scenario};
use understudy_shop::account::{Account, Outcome};
use understudy_wire::{Alert, Bill, Command, CommandState, Currency, Decision, Order, OrderState, Statement};

use crate::options::Ranker;
use crate::{Bookkeeper, Corpus, Effect, Floor, Input, Parsed, Repertoire, Settings, vocabulary};

const STAGE: &str = "format = 1|title = 'Test'|[direction]|attitudes = ['polite', 'terse']|attitude = 'polite'|\
                     [events]|story = ['first', 'second', 'third']|asides = ['aside']|\
                     [roles.guest]|played_by = 'guest'|[roles.host]|played_by = 'kiosk'";

/// The settings of a small scenario with a guest and a host. In these texts `|` breaks lines.
pub fn settings(rules: &str) -> Source {
    let counter = Corpus::bundled("counter").unwrap().settings.text;
    let planner = &counter[counter.find("[planner]").unwrap()..counter.find("[roles.").unwrap()];
    Source::new("scenario.toml", format!("{STAGE}|{rules}|{planner}").replace('|', "\n"))
}

pub fn performance(text: &str) -> Source {
    Source::new("scene.txt", format!("format: 1|source: model-written|{text}").replace('|', "\n"))
}

#[derive(Clone)]
pub struct Table {
    repertoire: Arc<Repertoire>,
    ranker: Arc<Ranker>,
    settings: Settings,
    pub floor: Floor,
    pub bookkeeper: Bookkeeper,
    pub now: Duration,
    pub said: Vec<String>,
    pub orders: Vec<Order>,
    pub bills: Vec<Bill>,
    pub commands: Vec<Command>,
    pub alerts: Vec<Alert>,
    pub decisions: Vec<Decision>,
    pub effects: Vec<Effect>,
}

impl Table {
    pub fn bundled(name: &str) -> Self {
        let Parsed { scenario, menu, .. } = Corpus::bundled(name).unwrap().parse().unwrap();
        Self::of(scenario, menu)
    }

    pub fn staged(rules: &str, performances: &[&str]) -> Self {
        let performances: Vec<Source> = performances.iter().map(|text| performance(text)).collect();
        let scenario = Scenario::parse(&settings(rules), &performances, vocabulary(&Default::default()))
            .unwrap_or_else(|problems| panic!("{problems}"));
        Self::of(scenario, Menu::parse(&Source::new("menu.csv", "name\nwidget\n")).unwrap())
    }

    pub fn of(scenario: Scenario, menu: Menu) -> Self {
        let repertoire = Arc::new(Repertoire::new(Parsed::plain(scenario, menu), "table 1", Currency::USD));
        let ranker = Arc::new(Ranker::new(&repertoire, |_| Ok::<_, ()>(Vec::new())).unwrap());
        Self::seated(repertoire, ranker, Settings::default(), 0)
    }

    fn seated(repertoire: Arc<Repertoire>, ranker: Arc<Ranker>, settings: Settings, seed: u64) -> Self {
        let floor = Floor::new(Arc::clone(&repertoire), Arc::clone(&ranker), settings.clone(), seed, seed);
        let (bookkeeper, now, said, orders, bills, commands, alerts, decisions, effects) = Default::default();
        Self {
            repertoire,
            ranker,
            settings,
            floor,
            bookkeeper,
            now,
            said,
            orders,
            bills,
            commands,
            alerts,
            decisions,
            effects,
        }
    }

    /// Fresh tables that differ only in their seeds.
    pub fn seeds(&self) -> impl Iterator<Item = Self> {
        (0..20).map(|seed| {
            Self::seated(Arc::clone(&self.repertoire), Arc::clone(&self.ranker), self.settings.clone(), seed)
        })
    }

    /// The same table with its visit made afresh from the visit's opening.
    pub fn reopened(self) -> Self {
        Self { floor: self.floor.reopen(&self.floor.opening().unwrap()), ..self }
    }

    pub fn with(self, settings: Settings) -> Self {
        Self::seated(self.repertoire, self.ranker, settings, 0)
    }

    /// A fresh table with a changed scenario.
    pub fn changed(self, change: impl FnOnce(&mut Scenario)) -> Self {
        let mut scenario = self.repertoire.scenario.clone();
        change(&mut scenario);
        Self::of(scenario, Menu::clone(&self.repertoire.menu))
    }

    pub fn without(self, critic: Critic) -> Self {
        self.changed(|scenario| scenario.planning.critics.retain(|it| it.name != critic))
    }

    pub fn preferring(self, critic: Critic) -> Self {
        self.changed(|scenario| {
            let like = *scenario.planning.critics.iter().find(|it| it.preferred).unwrap();
            scenario.planning.critics.insert(0, understudy_script::CriticSetting { name: critic, ..like });
        })
    }

    pub fn send(mut self, input: Input) -> Self {
        let (known, answers_at_once) = (self.orders.len(), !self.settings.live);
        for effect in self.bookkeeper.advance(&mut self.floor, self.now, input, &mut |_| Vec::new()).unwrap() {
            match effect.clone() {
                Effect::Say(text) => self.said.push(text),
                Effect::Order(order) => self.orders.push(order),
                Effect::Bill(bill) => self.bills.push(bill),
                Effect::Command(command) => self.commands.push(command),
                Effect::Alert(alert) => self.alerts.push(alert),
                Effect::Decided(decision) => self.decisions.push(decision),
                _ => {}
            }
            self.effects.push(effect);
        }
        // A live kiosk's tests play the kitchen's answer themselves.
        for order in (known..self.orders.len()).filter(|_| answers_at_once) {
            self = self.status(order, OrderState::Received);
        }
        self
    }

    pub fn typed(self, words: &str) -> Self {
        self.send(Input::Say { words: words.to_owned(), may_proceed: true })
    }

    pub fn tap(self, act: &str) -> Self {
        let options = self.floor.view().options;
        let index = options.iter().position(|it| it.act == act).unwrap_or_else(|| panic!("no {act} in {options:#?}"));
        self.send(Input::Choose { index, turn: None })
    }

    pub fn say(self, words: &str, act: &str) -> Self {
        self.typed(words).tap(act)
    }

    pub fn play_from_first_performance(self, words: &str, act: &str) -> Self {
        let mut table = self.typed(words);
        table.floor.credit(Recording { performance: 0, step: 0 });
        table.tap(act)
    }

    /// Orders and confirms.
    pub fn order(self, words: &str) -> Self {
        self.say(words, "order").say("Yes.", "confirm")
    }

    pub fn wait(mut self, seconds: u64) -> Self {
        self.now += Duration::from_secs(seconds);
        self.send(Input::Tick)
    }

    pub fn status(self, order: usize, state: OrderState) -> Self {
        let id = self.orders[order].id.clone();
        self.send(Input::OrderStatus { id, state })
    }

    /// Staff or a till change the account, and the visit follows.
    pub fn enter(mut self, change: impl FnOnce(&mut Account) -> Outcome) -> Self {
        change(&mut self.bookkeeper.account).unwrap();
        let statement = self.floor.behind(&self.bookkeeper.account).unwrap();
        self.send(statement)
    }

    pub fn statement(&self) -> Statement {
        self.bookkeeper.account.tab(self.floor.visit_id()).unwrap().statement()
    }

    pub fn ready(self, order: usize) -> Self {
        self.status(order, OrderState::Ready)
    }

    pub fn result(self, state: CommandState) -> Self {
        let id = self.commands.last().unwrap().id.clone();
        self.send(Input::Result { id, state, reason: None, values: Default::default() })
    }

    pub fn finish(self) -> Self {
        self.result(CommandState::Finished)
    }

    pub fn fail(self) -> Self {
        self.result(CommandState::Failed)
    }

    pub fn scenario(&self) -> &Scenario {
        &self.repertoire.scenario
    }

    pub fn actions(&self) -> Vec<String> {
        self.commands.iter().map(|command| command.action.clone()).collect()
    }

    /// How often the kiosk has taken the step of this name.
    pub fn times(&self, name: &str) -> usize {
        self.decisions.iter().filter(|decision| decision.step.rsplit(' ').next() == Some(name)).count()
    }

    pub fn has_taken(&self, name: &str) -> bool {
        self.times(name) > 0
    }

    pub fn has_said(&self, part: &str) -> bool {
        self.said.iter().any(|line| line.to_lowercase().contains(&part.to_lowercase()))
    }
}
