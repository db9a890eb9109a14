//! Rehearsals: the planner plays every role on a simulated clock, and an audit checks what comes out.

mod audit;
mod guest;
#[cfg(test)]
mod tests;
mod world;

use std::sync::Arc;
use std::time::Duration;

use audit::Audit;
pub use audit::Fault;
use guest::{Guest, Intent};
use understudy_menu::Menu;
use understudy_script::Act;
use understudy_visit::options::{PAGE, Ranker};
use understudy_visit::{Bookkeeper, Effect, Embed, Floor, Input, Refusal, Repertoire, Settings};
use understudy_wire::OrderState;
use world::World;

/// A visit that has not ended after this many of the guest's moves has met a dead end.
const MOST_MOVES: usize = 400;

pub struct Company {
    pub repertoire: Arc<Repertoire>,
    pub ranker: Arc<Ranker>,
    /// The menu that the performances were written for. Its dishes must not leak into a visit on another.
    pub written_for: Menu,
    /// From 0 to 1: how often the robot fails, the kitchen voids, and the guest garbles or mistaps.
    pub mishaps: f32,
}

#[derive(Debug, Default)]
pub struct Rehearsal {
    pub faults: Vec<(Fault, String)>,
    pub ended: bool,
    pub orders: usize,
    pub robot_failures: usize,
    pub steps: Vec<Act>,
    pub transcript: Vec<String>,
}

struct Run<'a> {
    floor: Floor,
    bookkeeper: Bookkeeper,
    world: World<'a>,
    audit: Audit<'a>,
    embed: Embed<'a>,
    now: Duration,
    transcript: Vec<String>,
}

impl Company {
    /// Plays one visit. A seed always gives the same one.
    pub fn rehearse(&self, seed: u64, embed: Embed) -> Rehearsal {
        let mut dice = fastrand::Rng::with_seed(seed);
        let (repertoire, ranker) = (Arc::clone(&self.repertoire), Arc::clone(&self.ranker));
        let mut run = Run {
            floor: Floor::new(repertoire, ranker, Settings::default(), dice.u64(..), dice.u64(..)),
            bookkeeper: Bookkeeper::default(),
            world: World::new(self, dice.fork()),
            audit: Audit::new(self),
            embed: &mut |texts| embed(texts),
            now: Duration::ZERO,
            transcript: Vec::new(),
        };
        let mut guest = Guest::new(self, dice.fork());
        for _ in 0..MOST_MOVES {
            if run.floor.scene().ended {
                break;
            }
            // Whatever came after the goodbye would be the next guest's.
            let intent = if run.floor.has_parted() {
                Intent::Wait(Duration::from_secs(5))
            } else {
                guest.next(run.floor.scene())
            };
            run.play(intent, &mut guest);
        }
        let ended = run.floor.scene().ended;
        Rehearsal {
            ended,
            orders: run.audit.orders,
            robot_failures: run.audit.robot_failures,
            faults: run.audit.close(ended, guest.walked_out),
            steps: run.floor.scene().history.acts().collect(),
            transcript: run.transcript,
        }
    }
}

impl Run<'_> {
    fn play(&mut self, intent: Intent, guest: &mut Guest) {
        match intent {
            Intent::Wait(span) => return self.pass(span),
            Intent::Do(input) => _ = self.send(input),
            // A rehearsal is one visit, so its guest does not greet as a newcomer would.
            Intent::Say { words, .. } if self.begins_next_visit(&words) => {}
            Intent::Say { act, words, source } => {
                self.audit.guest_said(&words);
                self.send(Input::Say { words, may_proceed: false });
                let options = self.floor.view().options;
                match guest.choose(&act, &options[..options.len().min(2 * PAGE)]) {
                    Some(index) => {
                        self.note(format!("taps \"{}\"", options[index].text));
                        self.floor.credit(source);
                        self.audit.before_choice(&options[index]);
                        let effects = self.send(Input::Choose { index, turn: None });
                        self.audit.after_choice(&options[index], &self.floor.answer(&effects));
                    }
                    None => _ = self.send(Input::Cancel),
                }
            }
        }
        self.pass(Duration::from_secs(2));
    }

    fn begins_next_visit(&self, words: &str) -> bool {
        let input = Input::Say { words: words.to_owned(), may_proceed: false };
        !self.floor.before_next_guest(&input).is_empty()
    }

    /// Lets the kiosk's timers and the world's reports come in the order in which they fall due.
    fn pass(&mut self, span: Duration) {
        let until = self.now + span;
        loop {
            let (tick, report) = (self.floor.deadline(), self.world.deadline());
            let Some(due) = tick.into_iter().chain(report).min().filter(|&due| due <= until) else { break };
            self.now = self.now.max(due);
            let input = if report == Some(due) { self.world.pop() } else { None };
            self.send(input.unwrap_or(Input::Tick));
        }
        self.now = until;
    }

    fn send(&mut self, input: Input) -> Vec<Effect> {
        match &input {
            Input::Say { words, .. } => self.note(format!("guest: {words}")),
            Input::Tick | Input::Choose { .. } => {}
            other => self.note(format!("{other:?}")),
        }
        self.audit.input(&input);
        let mut effects =
            self.bookkeeper.advance(&mut self.floor, self.now, input, self.embed).unwrap_or_else(|refusal| {
                // Staff may come to a dish that has been let through or voided meanwhile.
                if refusal != Refusal::NothingHeldBack {
                    self.audit.report(Fault::Refused, refusal.to_string());
                }
                Vec::new()
            });
        // This kitchen takes its time to cook, but none to say that it has an order.
        let orders =
            effects.iter().filter_map(|effect| if let Effect::Order(it) = effect { Some(it.id.clone()) } else { None });
        for id in orders.collect::<Vec<_>>() {
            let received = Input::OrderStatus { id, state: OrderState::Received };
            effects
                .extend(self.bookkeeper.advance(&mut self.floor, self.now, received, self.embed).unwrap_or_default());
        }
        self.audit.effects(&effects);
        for effect in &effects {
            self.world.react(self.now, effect);
            match effect {
                Effect::Say(text) => self.note(format!("kiosk: {text}")),
                Effect::Message { to, text } => self.note(format!("kiosk to {to}: {text}")),
                Effect::Command(command) => {
                    self.note(format!("robot: {} {}", command.action, serde_json::json!(command.args)))
                }
                Effect::Order(order) => self.note(format!("order: {}", serde_json::json!(order))),
                Effect::Bill(bill) => self.note(format!("bill: {}", bill.total.figure(bill.currency))),
                Effect::Alert(alert) => self.note(format!("staff: {}", alert.text)),
                _ => {}
            }
        }
        effects
    }

    fn note(&mut self, line: String) {
        self.transcript.push(format!("{:5} {line}", self.now.as_secs()));
    }
}
