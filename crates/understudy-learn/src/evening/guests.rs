//! Simulated parties. Each sits down, orders, eats, asks for the bill and leaves, and calls the robot when it wants it.
//!
//! A party goes by how its table stands, so it can take over a visit that a person began.

use std::time::Duration;

use understudy_english::phrase;
use understudy_menu::Line;
use understudy_visit::{Floor, Input};
use understudy_wire::NamedLine;

const NAMES: [&str; 16] = [
    "Amara", "Bruno", "Chiara", "Dmitri", "Elena", "Farid", "Greta", "Hugo", "Ingrid", "Jonas", "Keiko", "Lucas",
    "Maya", "Nadia", "Oscar", "Priya",
];
const ALLERGIES: [&str; 4] = ["peanuts", "sesame", "mustard", "fish"];
const ASK_FOR_BILL: &str = "Could we have the bill, please?";

pub enum Deed {
    Sit,
    Call,
    Tell(Input),
    /// The party has paid and gone, and staff clear its table.
    Leave,
}

/// Each in seconds, from the least to the most.
#[derive(Clone)]
pub struct Pace {
    pub choosing: std::ops::Range<u64>,
    pub eating: std::ops::Range<u64>,
    pub lingering: std::ops::Range<u64>,
}

pub struct Party {
    pub name: &'static str,
    pub allergy: Option<&'static str>,
    /// Every dish that it has asked for, and its order as the screen showed it at its latest yes.
    pub asked_for: Vec<String>,
    pub agreed: Vec<NamedLine>,
    /// Since when it has wanted the robot.
    pub waits_since: Option<Duration>,
    /// What it has yet to order, the last first.
    courses: Vec<Vec<Line>>,
    has_sat: bool,
    has_told_allergy: bool,
    /// It is choosing, eating or lingering until then.
    busy_until: Duration,
    /// When it next says or taps something, if the robot is there.
    acts_at: Option<Duration>,
    /// What it has just said, and has yet to tap.
    saying: Option<String>,
    said_last: String,
    pace: Pace,
    dice: fastrand::Rng,
}

impl Party {
    /// `number` gives its name, which no other party near it in number has.
    pub fn new(number: usize, floor: &Floor, pace: Pace, mut dice: fastrand::Rng) -> Self {
        let menu = &floor.repertoire().menu;
        let is_simple = |line: &Line| menu.item(line.item).available && menu.open_choice(line).is_none();
        let mut dishes: Vec<Line> = menu.item_ids().map(|item| menu.line(item)).filter(is_simple).collect();
        dice.shuffle(&mut dishes);
        let mut course = |most| {
            let lines = dishes.split_off(dishes.len().saturating_sub(dice.usize(1..=most)));
            Some(lines.into_iter().map(|line| Line { quantity: dice.u32(1..=2), ..line }).collect::<Vec<_>>())
        };
        let (first, second) = (course(3), course(1));
        let courses = [second.filter(|_| dice.bool()), first].into_iter().flatten().filter(|it| !it.is_empty());
        let courses = if floor.has_started() { Vec::new() } else { courses.collect() };
        let (asked_for, agreed, waits_since, has_told_allergy, busy_until, acts_at, saying, said_last) =
            Default::default();
        Self {
            name: NAMES[number % NAMES.len()],
            allergy: dice.choice(ALLERGIES).filter(|_| dice.u8(..4) == 0),
            has_sat: floor.has_started(),
            asked_for,
            agreed,
            waits_since,
            courses,
            has_told_allergy,
            busy_until,
            acts_at,
            saying,
            said_last,
            pace,
            dice,
        }
    }

    /// To be asked about once a second.
    pub fn act(&mut self, now: Duration, floor: &Floor) -> Option<Deed> {
        if !std::mem::replace(&mut self.has_sat, true) {
            let is_undecided = self.dice.u8(..4) == 0;
            self.busy_until = now + self.some_of(self.pace.choosing.clone()) * u32::from(is_undecided);
            self.waits_since = Some(now);
            return Some(Deed::Sit);
        }
        let ledger = floor.ledger();
        if ledger.owed().next().is_some() {
            self.busy_until = now + self.pace_of_meal();
        } else if ledger.balance().is_billed {
            self.busy_until = now + self.some_of(self.pace.lingering.clone());
        }
        self.waits_since.take_if(|_| !floor.is_away());
        let is_free = now >= self.busy_until;
        if is_free && self.courses.is_empty() && !ledger.has_basket() && ledger.unpaid().next().is_none() {
            return Some(Deed::Leave);
        }
        if floor.is_away() || !(is_free || ledger.has_basket() || self.saying.is_some()) {
            (self.acts_at, self.saying) = (None, None);
            self.said_last.clear();
            let calls = floor.is_away() && is_free && self.waits_since.is_none();
            return calls.then(|| self.waits_since = Some(now)).map(|()| Deed::Call);
        }
        let pause = self.some_of(if self.saying.is_some() { 1..2 } else { 2..7 });
        let acts_at = *self.acts_at.get_or_insert(now.max(floor.falls_silent_at()) + pause);
        if now < acts_at || floor.shop().held {
            return None;
        }
        self.acts_at = None;
        Some(Deed::Tell(if self.saying.is_some() { self.tap(floor) } else { self.speak(floor) }))
    }

    fn some_of(&mut self, seconds: std::ops::Range<u64>) -> Duration {
        Duration::from_secs(self.dice.u64(seconds))
    }

    /// The same however often it is asked, so that a party's appetite does not depend on the robot.
    fn pace_of_meal(&self) -> Duration {
        let seed = self.name.bytes().map(u64::from).sum::<u64>() + self.courses.len() as u64;
        Duration::from_secs(fastrand::Rng::with_seed(seed).u64(self.pace.eating.clone()))
    }

    fn speak(&mut self, floor: &Floor) -> Input {
        let (ledger, menu) = (floor.ledger(), &floor.repertoire().menu);
        let words = if let Some((_, choice)) = ledger.open_choice() {
            choice.answers[0].0.clone()
        } else if ledger.has_basket() || self.said_last == ASK_FOR_BILL {
            "Yes, please.".to_owned()
        } else if let Some(allergy) = self.allergy.filter(|_| !std::mem::replace(&mut self.has_told_allergy, true)) {
            format!("I am allergic to {allergy}.")
        } else if let Some(course) = self.courses.last() {
            self.asked_for.extend(course.iter().map(|line| menu.item(line.item).name.clone()));
            let name = if ledger.sent().is_empty() { format!(" My name is {}.", self.name) } else { String::new() };
            format!("We would like {}.{name}", phrase::lines(menu, course))
        } else {
            ASK_FOR_BILL.to_owned()
        };
        self.saying = Some(words.clone());
        Input::Say { words, may_proceed: false }
    }

    fn tap(&mut self, floor: &Floor) -> Input {
        let view = floor.view();
        self.said_last = self.saying.take().unwrap_or_default();
        // Words that were lost in a restart will be said again.
        if view.heard.is_none() {
            self.has_told_allergy &= !std::mem::take(&mut self.said_last).starts_with("I am allergic");
            return Input::Cancel;
        }
        let is_ordering = self.said_last.starts_with("We would like");
        let is_meant = |option: &understudy_wire::OptionView| {
            let is_all_ours = option.order.iter().all(|line| self.asked_for.contains(&line.item));
            if is_ordering { is_all_ours && option.order.len() > view.order.len() } else { option.places }
        };
        let index = view.options.iter().position(is_meant);
        if is_ordering {
            self.courses.pop();
        }
        if let Some(option) = index.map(|index| &view.options[index]).filter(|option| option.places) {
            self.agreed.clone_from(&option.order);
        }
        match index {
            None if is_ordering => Input::Cancel,
            index => Input::Choose { index: index.unwrap_or(0), turn: Some(view.turn) },
        }
    }
}
