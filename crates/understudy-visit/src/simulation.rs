//! A simulated clock, and a robot, a kitchen and a till that finish at once.

use std::time::Duration;

use understudy_script::Report;
use understudy_wire::{Answer, CommandState, DialogueStep, OrderState};

use crate::{Bookkeeper, Effect, Embed, Floor, Input, Refusal, Told};

/// A scenario whose robot never comes to rest is cut off here, so that one line in still gets one line out.
const MOST_EFFECTS: usize = 5000;

#[derive(Default)]
pub struct Simulation {
    now: Duration,
    bookkeeper: Bookkeeper,
}

impl Simulation {
    pub fn send(&mut self, floor: &mut Floor, input: Input, embed: Embed) -> Result<Answer, Refusal> {
        let effects = self.settle(floor, input, embed)?;
        Ok(floor.answer(&effects))
    }

    pub fn wait(&mut self, floor: &mut Floor, span: Duration, embed: Embed) -> Result<Answer, Refusal> {
        let until = self.now.saturating_add(span);
        let mut effects = Vec::new();
        while let Some(due) = floor.deadline().filter(|&due| due <= until && effects.len() < MOST_EFFECTS) {
            self.now = self.now.max(due);
            effects.extend(self.settle(floor, Input::Tick, embed)?);
        }
        self.now = until;
        Ok(floor.answer(&effects))
    }

    /// Takes in a step that others took.
    pub fn follow(&mut self, floor: &mut Floor, step: DialogueStep, embed: Embed) -> Result<Answer, Refusal> {
        floor.retell(self.now, Told::Dialogue(step), embed)?;
        Ok(floor.answer(&[]))
    }

    fn settle(&mut self, floor: &mut Floor, input: Input, embed: Embed) -> Result<Vec<Effect>, Refusal> {
        let mut effects = self.bookkeeper.advance(floor, self.now, input, embed)?;
        let mut answered = 0;
        while answered < effects.len().min(MOST_EFFECTS) {
            for report in Self::reports(floor, &effects[answered]) {
                effects.extend(self.bookkeeper.advance(floor, self.now, report, embed)?);
            }
            answered += 1;
        }
        Ok(effects)
    }

    fn reports(floor: &Floor, effect: &Effect) -> Vec<Input> {
        let awaits_kitchen = floor.repertoire.scenario.find(|kind| kind.rule.on == Some(Report::Ready)).is_some();
        match effect {
            Effect::Command(it) => {
                vec![Input::Result {
                    id: it.id.clone(),
                    state: CommandState::Finished,
                    reason: None,
                    values: floor.simulated_result().unwrap_or_default(),
                }]
            }
            Effect::Order(it) => {
                let states = [OrderState::Received].into_iter().chain(awaits_kitchen.then_some(OrderState::Ready));
                states.map(|state| Input::OrderStatus { id: it.id.clone(), state }).collect()
            }
            Effect::Bill(bill) => {
                bill.orders.iter().map(|id| Input::OrderStatus { id: id.clone(), state: OrderState::Paid }).collect()
            }
            _ => Vec::new(),
        }
    }
}
