//! The robot's one command at a time: how it is made from the tables' own, and what its result means for them.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use understudy_wire::{Args, Command, CommandId, CommandState};

use super::{Move, Rounds, Stop};
use crate::{Errand, Input, TableStatus, random_id};

/// A place that could not be reached is tried again at once, and then after this long for each further failure.
const SETBACK: Duration = Duration::from_secs(15);
const LONGEST_SETBACK: Duration = Duration::from_secs(120);
/// After so many failed drives, a table's planner hears that its dishes did not get there.
const MOST_TRIES: u32 = 3;
/// How long the robot stays in the kitchen when staff have sent it there.
const REST: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Trip {
    id: CommandId,
    pub place: String,
    /// The tables' commands that it stands for. A drive has none.
    errands: Vec<CommandId>,
    /// The robot's latest word, until it has been acted on.
    result: Option<(CommandState, Option<String>)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Setback {
    failures: u32,
    pub until: Duration,
}

fn result_of(table: &TableStatus, errand: &Errand, state: CommandState, reason: Option<String>) -> Move {
    Move::Tell(table.place.clone(), Input::Result { id: errand.command.id.clone(), state, reason, values: Args::new() })
}

impl Rounds {
    /// The command that the robot has in hand.
    pub fn command(&self) -> Option<&CommandId> {
        self.state.trip.as_ref().map(|trip| &trip.id)
    }

    /// Gives whether it was about the robot's command.
    pub fn hear_result(&mut self, id: &CommandId, state: CommandState, reason: Option<String>) -> bool {
        let Some(trip) = self.state.trip.as_mut().filter(|trip| trip.id == *id) else { return false };
        if !trip.result.as_ref().is_some_and(|(earlier, _)| earlier.is_final()) {
            trip.result = Some((state, reason));
        }
        true
    }

    pub(super) fn drive_to(&mut self, stop: Stop) -> Move {
        let place = self.layout.spot(stop).name.clone();
        let (action, args) = (self.layout.drive.clone(), Args::from([("place".to_owned(), json!(place))]));
        self.state.sent_to.take_if(|_| stop == Stop::Kitchen);
        Move::Send(self.begin(&place, Vec::new(), action, args), format!("drive to {place}"))
    }

    /// One command for the dishes of several tables. Its `loads` say which are whose.
    pub(super) fn fetch(&mut self, tables: &[TableStatus], load: &[usize]) -> Move {
        let commands: Vec<&Command> =
            load.iter().filter_map(|&table| Some(&tables[table].errand.as_ref()?.command)).collect();
        let items = commands.iter().filter_map(|it| it.args.get("items")?.as_array()).flatten().cloned();
        let mut args = commands[0].args.clone();
        args.insert("items".to_owned(), items.collect::<Value>());
        args.insert("loads".to_owned(), commands.iter().map(|it| json!(it.args)).collect());
        let (kitchen, errands) = (self.layout.kitchen.name.clone(), commands.iter().map(|it| it.id.clone()).collect());
        let parts: Vec<String> = commands.iter().map(|it| dishes_for(it)).collect();
        let text = format!("{} {}", commands[0].action, parts.join("; "));
        Move::Send(self.begin(&kitchen, errands, commands[0].action.clone(), args), text)
    }

    pub(super) fn do_here(&mut self, errand: &Errand) -> Move {
        let (Command { id, action, args, .. }, place) = (errand.command.clone(), self.state.last.clone());
        let text = format!("{action} {}", dishes_for(&errand.command));
        Move::Send(self.begin(&place, vec![id], action, args), text)
    }

    fn begin(&mut self, place: &str, errands: Vec<CommandId>, action: String, args: Args) -> Command {
        let id = CommandId(random_id(&mut self.dice));
        self.state.trip = Some(Trip { id: id.clone(), place: place.to_owned(), errands, result: None });
        Command { id, visit: None, action, args }
    }

    pub(super) fn follow_trip(&mut self, now: Duration, tables: &[TableStatus], is_held: bool) -> Vec<Move> {
        let Some(Trip { place, errands, result: Some((state, reason)), .. }) = self.state.trip.clone() else {
            return Vec::new();
        };
        let because = reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        if !state.is_final() {
            self.state.trip.iter_mut().for_each(|trip| trip.result = None);
            let text = format!("The robot is blocked on its way to {place}{because}.");
            let is_news = state == CommandState::Blocked && !is_held;
            return Vec::from_iter(is_news.then_some(Move::Alert { kind: "robot-blocked", place, text }));
        }
        // The tables hear first, and the trip ends once none is left to tell.
        let waiting = tables.iter().filter_map(|table| Some((table, table.errand.as_ref()?)));
        let waiting = waiting.filter(|(_, errand)| errands.contains(&errand.command.id));
        let told: Vec<Move> = waiting.map(|(table, errand)| result_of(table, errand, state, reason.clone())).collect();
        if !told.is_empty() {
            return told;
        }
        self.state.trip = None;
        match self.layout.stop(&place) {
            _ if self.state.is_at_table => vec![Move::Withdraw(place)],
            Ok(stop) if state != CommandState::Finished => self.put_off(now, tables, stop, &because),
            stop => {
                self.state.setbacks.remove(&place);
                self.state.last.clone_from(&place);
                self.state.rests_until = if errands.is_empty() && stop == Ok(Stop::Kitchen) { now + REST } else { now };
                let stand = if let Ok(Stop::Table(table)) = stop { Some(self.reach(now, tables, table)) } else { None };
                [Move::Withdraw(place)].into_iter().chain(stand).collect()
            }
        }
    }

    fn put_off(&mut self, now: Duration, tables: &[TableStatus], stop: Stop, because: &str) -> Vec<Move> {
        let place = self.layout.spot(stop).name.clone();
        self.state.sent_to.take_if(|it| *it == place);
        let setback = self.state.setbacks.entry(place.clone()).or_default();
        setback.until = now + (SETBACK * setback.failures).min(LONGEST_SETBACK);
        setback.failures += 1;
        let stuck = tables.iter().find(|table| table.place == place && setback.failures >= MOST_TRIES);
        let errand =
            stuck.and_then(|it| Some((it, it.errand.as_ref().filter(|it| it.kind != crate::ErrandKind::Load)?)));
        let given_up = errand.map(|(table, errand)| result_of(table, errand, CommandState::Cancelled, None));
        let text = format!("The robot did not get to {place}{because}. It will try again.");
        [Move::Alert { kind: "drive-failed", place, text }].into_iter().chain(given_up).collect()
    }
}

/// Such as "2 × cola, 1 × scone for table 3".
fn dishes_for(command: &Command) -> String {
    let items = command.args.get("items").and_then(Value::as_array).into_iter().flatten();
    let items: Vec<String> =
        items.map(|it| format!("{} × {}", it["quantity"], it["item"].as_str().unwrap_or_default())).collect();
    format!("{} for {}", items.join(", "), command.args["place"].as_str().unwrap_or_default())
}
