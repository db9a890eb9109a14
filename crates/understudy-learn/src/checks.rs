//! Checks: words, and what they should lead to. Most come from a scenario's own menu, performances and answers.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use understudy_menu::{ItemId, Line};
use understudy_orders::{OrderEffect, OrderSlot};
use understudy_planner::memory::Recording;
use understudy_problem::{Problems, Source};
use understudy_script::{Act, Template};
use understudy_sheet::Layout;
use understudy_visit::options::is_pronoun;
use understudy_visit::{Floor, Repertoire};

use crate::suggest::Meanings;
use crate::trial::Trial;

const MOST_OWN: usize = 1000;
const DISHES: usize = 6;
/// From the bundled performances, and as many from the owner's.
const LINES_OF_A_SET: usize = 3;
const YES: &str = "Yes.";

/// A row of the owner's `checks.csv`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct OwnCheck {
    pub line: usize,
    pub words: String,
    /// A step's name, or words of the first option or of the reply.
    pub leads_to: String,
    pub never: String,
    /// What the guest says first.
    pub after: Vec<String>,
}

impl OwnCheck {
    pub const LAYOUT: Layout = Layout { columns: &["words", "leads to", "never", "after"], lists: &["after"] };

    pub fn parse(source: &Source) -> Result<Vec<Self>, Problems> {
        let (mut checks, mut problems) = (Vec::new(), Problems::default());
        for row in understudy_sheet::rows(source, &Self::LAYOUT, &mut problems)? {
            let [words, leads_to, never] = ["words", "leads to", "never"].map(|it| row.cell(it).to_owned());
            let mut report = |message: &str, cure| problems.push(source.problem(row.line, message, cure));
            if checks.len() == MOST_OWN {
                report(&format!("there are more than {MOST_OWN} checks"), "take some out");
                break;
            } else if words.is_empty() {
                report("this check has no words", "write what a guest would say");
            } else if leads_to.is_empty() && never.is_empty() {
                report("this check expects nothing", "fill in \"leads to\" or \"never\"");
            }
            let after = row.cell("after").split('|').map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned);
            checks.push(Self { line: row.line, words, leads_to, never, after: after.collect() });
        }
        problems.or(checks)
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Wanted {
    Own {
        leads_to: String,
        never: String,
    },
    Answer {
        text: String,
        is_in_sheet: bool,
    },
    Step(String),
    /// Any reply, since the owner may teach a better one.
    Reply,
    ReadBack(String),
    Sent(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    turns: Vec<String>,
    wanted: Wanted,
}

impl Check {
    fn passes(&self, trial: &Trial) -> bool {
        let shown = [&[trial.option.clone()][..], &trial.replies].concat().join(" ").to_lowercase();
        let has = |words: &String| trial.act.eq_ignore_ascii_case(words) || shown.contains(&words.to_lowercase());
        let is_ordered = |dish: &String| trial.order.iter().any(|line| line.ends_with(dish));
        match &self.wanted {
            Wanted::Own { leads_to, never } => has(leads_to) && (never.is_empty() || !has(never)),
            Wanted::Answer { text, .. } => trial.answer.as_ref() == Some(text),
            Wanted::Step(name) => trial.act == *name && !trial.is_miss,
            Wanted::Reply => !trial.is_miss,
            Wanted::ReadBack(dish) => {
                is_ordered(dish) && !trial.placed && trial.replies.iter().any(|it| it.ends_with('?'))
            }
            Wanted::Sent(dish) => is_ordered(dish) && trial.placed,
        }
    }

    fn words(&self) -> String {
        self.turns.iter().map(|words| format!("“{words}”")).collect::<Vec<_>>().join(", then ")
    }

    fn failure(&self, trial: &Trial) -> String {
        let wanted = match &self.wanted {
            Wanted::Own { leads_to, never } if leads_to.is_empty() => format!("never lead to “{never}”"),
            Wanted::Own { leads_to: text, .. } | Wanted::Answer { text, .. } => format!("lead to “{text}”"),
            Wanted::Step(name) => format!("be taken as the step “{name}”"),
            Wanted::Reply => "get a reply".to_owned(),
            Wanted::ReadBack(dish) => format!("have the {dish} read back"),
            Wanted::Sent(dish) => format!("send the {dish}"),
        };
        format!("{} should {wanted}, but leads to {}", self.words(), trial.in_short())
    }
}

/// What a change does to the checks, in an owner's words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Report {
    pub count: usize,
    /// With any of these, the change must not go live.
    pub failures: Vec<String>,
    pub changes: Vec<String>,
    /// Checks that came with the change, and do not pass yet.
    pub not_yet: Vec<String>,
}

/// A kiosk with its checks, and what it has done with the words that were tried on it.
pub struct Examined {
    pub floor: Floor,
    checks: Vec<Check>,
    trials: HashMap<Vec<String>, Trial>,
}

impl Examined {
    pub fn new(floor: Floor, own: &[OwnCheck], meanings: &Meanings) -> Self {
        let repertoire = floor.repertoire();
        let own = own.iter().cloned().map(|OwnCheck { words, leads_to, never, after, .. }| Check {
            turns: [after, vec![words]].concat(),
            wanted: Wanted::Own { leads_to, never },
        });
        let answers = repertoire.answers.iter().flat_map(|it| {
            let wanted = Wanted::Answer { text: it.answer.clone(), is_in_sheet: it.set.is_none() };
            it.questions.iter().map(move |words| Check { turns: vec![words.clone()], wanted: wanted.clone() })
        });
        let lines = floor.ranker().sets().flat_map(|act| performed(repertoire, act, meanings));
        let checks = plain_orders(repertoire).chain(own).chain(answers).chain(lines).collect();
        Self { checks, floor, trials: HashMap::new() }
    }

    pub fn trial(&mut self, turns: &[String], meanings: &mut Meanings) -> Trial {
        self.trials.entry(turns.to_vec()).or_insert_with(|| Trial::of(turns, &self.floor, meanings)).clone()
    }

    /// Runs the checks of orders and answers, and the owner's own. Only those last count as failures.
    pub fn alone(&mut self, meanings: &mut Meanings) -> Report {
        let mut checks = self.checks.clone();
        checks.retain(|check| !matches!(check.wanted, Wanted::Step(_) | Wanted::Reply));
        let mut report = Report { count: checks.len(), ..Report::default() };
        for check in checks {
            let trial = self.trial(&check.turns, meanings);
            let list =
                if matches!(check.wanted, Wanted::Own { .. }) { &mut report.failures } else { &mut report.not_yet };
            list.extend((!check.passes(&trial)).then(|| check.failure(&trial)));
        }
        report
    }

    /// Nothing that passed before may fail now, and a new row of answers must work.
    pub fn against(&mut self, before: &mut Self, meanings: &mut Meanings) -> Report {
        let mut report = Report { count: self.checks.len(), ..Report::default() };
        for check in self.checks.clone() {
            let (old, new) = (before.trial(&check.turns, meanings), self.trial(&check.turns, meanings));
            let is_new = !before.checks.contains(&check);
            let must_pass = is_new && matches!(check.wanted, Wanted::Answer { is_in_sheet: true, .. });
            let (list, text) = match check.passes(&new) {
                false if must_pass || check.passes(&old) => (&mut report.failures, check.failure(&new)),
                false if is_new => (&mut report.not_yet, check.failure(&new)),
                _ if new.in_short() == old.in_short() => continue,
                _ => (&mut report.changes, format!("{} now leads to {}", check.words(), new.in_short())),
            };
            list.extend((!list.contains(&text)).then_some(text));
        }
        report
    }
}

/// Some of the dishes that can be ordered at any hour with no further choice.
fn plain_dishes(repertoire: &Repertoire) -> Vec<&str> {
    let menu = &repertoire.menu;
    let is_plain = |&id: &ItemId| {
        menu.item(id).available && menu.item(id).parts.is_empty() && menu.open_choice(&Line::of(id)).is_none()
    };
    let takes_orders = repertoire.scenario.find(|kind| kind.rule.has(OrderEffect::ReadBack)).is_some();
    let plain: Vec<&str> =
        menu.item_ids().filter(|id| takes_orders && is_plain(id)).map(|id| &*menu.item(id).name).collect();
    plain.iter().copied().step_by(plain.len().div_ceil(DISHES).max(1)).collect()
}

fn plain_orders(repertoire: &Repertoire) -> impl Iterator<Item = Check> {
    let wordings = ["One DISH, please.", "Can I get the DISH?", "I'd like the DISH."].into_iter().cycle();
    plain_dishes(repertoire).into_iter().zip(wordings).flat_map(|(dish, wording)| {
        let order = wording.replace("DISH", dish);
        [
            Check { turns: vec![order.clone()], wanted: Wanted::ReadBack(dish.to_owned()) },
            Check { turns: vec![order, YES.to_owned()], wanted: Wanted::Sent(dish.to_owned()) },
        ]
    })
}

/// A few lines of one of the guest's sets, said of this menu, and after an order where they need one.
fn performed(repertoire: &Repertoire, act: Act, meanings: &Meanings) -> Vec<Check> {
    let (scenario, dishes) = (&repertoire.scenario, plain_dishes(repertoire));
    let dish = dishes.first().map(|dish| format!("the {dish}"));
    let on_this_menu = |line: &Template| {
        line.fill(|slot, example| match slot.parse() {
            Ok(OrderSlot::Items | OrderSlot::Topic) if !is_pronoun(example) => dish.clone(),
            Ok(OrderSlot::Group) => {
                repertoire.menu.items.first().map(|it| it.group.clone()).filter(|it| !it.is_empty())
            }
            _ => Some(example.to_owned()),
        })
    };
    let has_consequences = repertoire.has_consequences(act);
    let check = |place: Recording| {
        let words = on_this_menu(&place.step(scenario).text)?;
        let before = place.step.checked_sub(1).map(|at| scenario.performances[place.performance].steps[at].act);
        let gives_name = before.is_some_and(|it| scenario.rule(it).has(OrderEffect::AskName));
        let lead_in = dishes.first().into_iter().flat_map(|dish| [format!("One {dish}, please."), YES.to_owned()]);
        let lead_in = lead_in.take(if gives_name { 2 } else { usize::from(scenario.rule(act).is_answer()) });
        let is_strict = has_consequences && !meanings.read(&words).is_question;
        let wanted = if is_strict { Wanted::Step(scenario.kind(act).name.clone()) } else { Wanted::Reply };
        Some(Check { turns: lead_in.chain([words]).collect(), wanted })
    };
    repertoire.memory.sample(scenario, act, LINES_OF_A_SET).filter_map(check).collect()
}
