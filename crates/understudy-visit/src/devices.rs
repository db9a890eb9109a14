//! What sensors and the robot report.

use serde_json::Value;
use understudy_menu::Line;
use understudy_planner::Subject;
use understudy_problem::UnknownName;
use understudy_script::{Mode, PlayedBy, Report};
use understudy_wire::{Args, CommandId, CommandState};

use super::{Floor, Refusal};
use crate::Move;

/// Each step makes the next cost more, so a sensor that will not stop must not fill a visit.
const MOST_OF_ONE_ACTION: usize = 100;

impl Floor {
    pub(super) fn observe_action(&mut self, role: &str, action: &str, args: &Args) -> Result<(), Refusal> {
        let scenario = &self.repertoire.scenario;
        let others = || scenario.roles.iter().filter(|(_, it)| **it != PlayedBy::Kiosk).map(|(name, _)| name.as_str());
        if others().all(|name| name != role) {
            return Err(UnknownName::among("role to observe", role, others()).into());
        }
        let act = scenario.act(role, action, Mode::Action).ok_or_else(|| {
            let known = scenario.kinds.iter().filter(|kind| kind.role == role && kind.mode == Mode::Action);
            UnknownName::among("action", action, known.map(|kind| kind.name.as_str()))
        })?;
        if self.visit.scene.history.count(act) >= MOST_OF_ONE_ACTION {
            return Err(Refusal::TooOften(MOST_OF_ONE_ACTION));
        }
        let subject = self.subject_in(args)?;
        // An action that stands for an order status does what that status does.
        match (scenario.rule(act).on, &subject) {
            (Some(Report::Void), Some(subject)) => {
                let ordered =
                    self.ledger().sent().iter().filter(|it| it.order.is_some() && subject.ids.contains(&it.id));
                let lines: Vec<String> = ordered.map(|it| self.visit.outbox.line_id(it)).collect();
                self.ledger_mut().void(&subject.ids);
                if !lines.is_empty() {
                    self.visit.outbox.take_off(lines);
                }
            }
            (Some(Report::Paid), _) => self.ledger_mut().bill(),
            _ => {}
        }
        self.observe(Move { subject, ..Move::plain(act) });
        Ok(())
    }

    /// The things that `item` or `items` names, as names or as lines.
    fn subject_in(&self, args: &Args) -> Result<Option<Subject<Line>>, Refusal> {
        let Some(named) = args.get("items").or(args.get("item")) else { return Ok(None) };
        let (menu, ledger) = (&self.repertoire.menu, self.ledger());
        let mut subject = Subject::default();
        for value in named.as_array().map_or(std::slice::from_ref(named), Vec::as_slice) {
            let name = value.get("item").unwrap_or(value);
            let name = Value::as_str(name).map_or_else(|| name.to_string(), str::to_owned);
            let item = menu.item_named(&name)?;
            let entry = ledger.sent().iter().filter(|it| it.line.item == item).min_by_key(|entry| entry.stage);
            subject.things.push(entry.map_or_else(|| Line::of(item), |entry| entry.line.clone()));
            subject.ids.extend(entry.map(|entry| entry.id));
        }
        Ok(Some(subject))
    }

    /// A result for any command but the one under way is a repeat, or belongs to an earlier visit.
    pub(super) fn take_result(&mut self, id: &CommandId, state: CommandState, reason: Option<String>, values: &Args) {
        if self.visit.outbox.command.as_ref() != Some(id) {
            return;
        }
        self.visit.clocks.call.take_if(|_| state == CommandState::Blocked);
        let because = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
        match state {
            _ if self.open_call().is_some() && state != CommandState::Blocked => {
                self.take_call_result(state, &because, values)
            }
            CommandState::Accepted | CommandState::Running => {}
            CommandState::Blocked if self.shop.held => {}
            CommandState::Blocked => self.alert("robot-blocked", format!("The robot is blocked{because}.")),
            CommandState::Finished | CommandState::Failed | CommandState::Cancelled | CommandState::Expired => {
                self.visit.outbox.command = None;
                if state == CommandState::Cancelled {
                    self.visit.scene.forbid_retry(&self.repertoire);
                }
                self.visit.clocks.note_step(self.now, true);
                let done = self.visit.scene.finish(&self.repertoire, state == CommandState::Finished);
                self.carry_out(done);
                self.respond(false);
            }
        }
    }
}
