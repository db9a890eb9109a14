//! Builds a visit up from an account of what happened in it, with the planner silent.

use std::time::Duration;

use understudy_menu::Line;
use understudy_orders::OrderEffect;
use understudy_planner::{Subject, ThingId};
use understudy_script::SubjectRule;
use understudy_wire::{Command, DialogueStep, NamedLine, Order};

use super::{Floor, Input, Refusal};
use crate::Embed;
use crate::options::{Transcript, UseContext};

/// One thing that is known to have happened.
pub enum Told {
    /// A touch, or a report from outside.
    Input(Input),
    /// The guest took the option with this wording.
    Chose(String),
    /// A step of a dialogue that others had.
    Dialogue(DialogueStep),
    /// The kiosk took a step, with what it said or sent in that step.
    Step { name: String, said: String, orders: Vec<Order>, command: Option<Command> },
}

impl Floor {
    /// Orders and commands are taken exactly as told. Only the guest's options are read again.
    pub fn retell(&mut self, now: Duration, told: Told, embed: Embed) -> Result<(), Refusal> {
        self.set_time(now.max(self.now));
        self.is_retelling = true;
        let outcome = match told {
            Told::Input(input) => self.take(input, embed),
            Told::Chose(text) => {
                self.retell_choice(&text, embed);
                Ok(())
            }
            Told::Dialogue(step) => self.follow(step, embed),
            Told::Step { name, said, orders, command } => self.retell_step(&name, said, &orders, command),
        };
        self.visit.outbox.drain();
        self.ledger_mut().forget_notices();
        self.count_turn();
        self.is_retelling = false;
        outcome
    }

    fn retell_choice(&mut self, text: &str, embed: Embed) {
        let mut transcript = Transcript::read(&self.repertoire, &self.visit.scene, text, 1.0, false);
        transcript.vector = embed(&[transcript.to_embed()]).concat();
        let meanings = self.ranker.rank(&self.repertoire, &self.visit.scene, &[transcript], UseContext::Yes).meanings;
        if let Some(meaning) = meanings.iter().find(|it| it.text == text).or(meanings.first()) {
            self.visit.said.clear();
            self.observe(meaning.step.clone());
        }
    }

    fn retell_step(
        &mut self,
        name: &str,
        said: String,
        orders: &[Order],
        command: Option<Command>,
    ) -> Result<(), Refusal> {
        let repertoire = std::sync::Arc::clone(&self.repertoire);
        let (menu, act) = (&repertoire.menu, repertoire.scenario.step_named(name)?);
        let rule = repertoire.scenario.rule(act);
        let subject = match &command {
            Some(command) if command.args.contains_key("items") => Some(self.carried_by(command)?),
            None if rule.has(OrderEffect::Offer) || rule.subject == Some(SubjectRule::Suggestion) => {
                let named = repertoire.lexicon.read(menu, &said, &Default::default()).topic.items;
                Some(Subject::of(named.into_iter().take(1).map(Line::of).collect()))
            }
            _ => None,
        };
        if rule.has(OrderEffect::Place) {
            let added =
                orders.iter().flat_map(|it| &it.lines).map(|it| Line::on(&it.line, menu)).collect::<Result<_, _>>()?;
            let entry =
                |id: &str| self.ledger().sent().iter().find(|it| self.visit.outbox.line_id(it) == id).map(|it| it.id);
            let removed =
                orders.iter().flat_map(|it| &it.removes).filter_map(|it| Some((entry(&it.id)?, it.line.quantity)));
            let removed = removed.collect();
            self.ledger_mut().set_confirmed(added, removed);
        }
        if let Some(order) = orders.last() {
            self.ledger_mut().take_details_from(order);
        }
        self.visit.outbox.orders.extend(orders.iter().map(|order| order.id.clone()));
        self.visit.outbox.command = command.map(|command| command.id).or(self.visit.outbox.command.take());
        self.visit.clocks.note_step(self.now, false);
        self.visit.scene.perform(&repertoire, &self.visit.scene.plan_as_told(&repertoire, act, subject));
        if !orders.is_empty() {
            self.visit.scene.domain.ledger.count_orders(self.visit.outbox.orders.len());
        }
        self.visit.said = Vec::from_iter(Some(said).filter(|said| !said.is_empty()));
        Ok(())
    }

    /// The sent lines that a command names. Of like ones, it is those furthest on that are not yet done with.
    fn carried_by(&self, command: &Command) -> Result<Subject<Line>, Refusal> {
        let items =
            command.args.get("items").and_then(|items| serde_json::from_value::<Vec<NamedLine>>(items.clone()).ok());
        let mut ids: Vec<ThingId> = Vec::new();
        for named in items.unwrap_or_default() {
            let line = Line::on(&named, &self.repertoire.menu)?;
            let owed = self.ledger().owed();
            let like = owed.filter(|entry| entry.line == line && !ids.contains(&entry.id));
            ids.extend(like.min_by_key(|entry| std::cmp::Reverse(entry.stage)).map(|entry| entry.id));
        }
        Ok(self.ledger().subject_of(&ids))
    }
}
