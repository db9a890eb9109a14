//! What the page shows of a kiosk's `state`, but for its orders.

use jiff::Timestamp;
use serde::Serialize;
use ts_rs::TS;
use understudy_wire::{
    CommandId, CommandState, DeviceId, FloorView, Health, KioskState, ListedCommand, PartHealth, ProposalView,
    RaisedAlert, Screen, TurnId, View, VisitId, WHOLE_FLOOR,
};

use super::order::TicketLine;
use super::{Millis, non_empty};

#[derive(Debug, Serialize, TS)]
pub struct KioskSummary {
    title: String,
    place: String,
    /// Each part's name and how it is.
    health: Vec<(&'static str, PartHealth)>,
    pub robot: Option<DeviceId>,
    has_terminal: bool,
    prints_tickets: bool,
    prints_receipts: bool,
    unlisted_tabs: usize,
    pub held: bool,
    pub hold_confirmed: bool,
    /// The page sends `visit` and `turn` back with a control, so that the kiosk can refuse a stale one.
    visit: Option<String>,
    turn: Option<TurnId>,
    serving: bool,
    heard: Option<String>,
    said: String,
    /// The lines of the order, and the fields that the guest has given.
    order: Vec<String>,
    allergies: Vec<String>,
    taken_over: bool,
    proposals: Vec<ProposalView>,
    tasks: Vec<Task>,
    alerts: Vec<ShownAlert>,
    floor: Option<FloorView>,
}

#[derive(Debug, Serialize, TS)]
struct Task {
    id: CommandId,
    text: String,
    state: Option<CommandState>,
    reason: Option<String>,
    unknown: bool,
    cancelling: bool,
}

#[derive(Debug, Serialize, TS)]
struct ShownAlert {
    id: String,
    kind: String,
    text: String,
    since: Millis,
    /// Where it is and whose, if the kiosk serves several tables.
    table: Option<(String, Option<VisitId>)>,
}

impl KioskSummary {
    /// An alert keeps the time that it had `before`, so that its age does not jump with each heartbeat.
    pub fn new(state: &KioskState, before: Option<&Self>, on_our_clock: impl Fn(Timestamp) -> Millis) -> Self {
        let Screen { title, place, view, health, hold_confirmed, .. } = state.screen.clone();
        let show = |alert: &RaisedAlert| {
            let RaisedAlert { id, kind, text, time, place, visit, .. } = alert.clone();
            let known = before.and_then(|kiosk| kiosk.alerts.iter().find(|alert| alert.id == id));
            let table = state.floor.is_some().then_some((place, visit));
            ShownAlert { id, kind, text, table, since: known.map_or_else(|| on_our_clock(time), |alert| alert.since) }
        };
        let lines = view.order.iter().map(|it| TicketLine::from(&it.line).to_string());
        Self {
            title,
            place: if state.floor.is_some() { WHOLE_FLOOR.to_owned() } else { place },
            floor: state.floor.clone(),
            health: if health == Health::default() { Vec::new() } else { health.parts().into() },
            robot: state.robot.clone(),
            has_terminal: state.terminal.is_some(),
            prints_tickets: state.prints_tickets,
            prints_receipts: state.prints_receipts,
            unlisted_tabs: state.unlisted_tabs,
            held: view.held,
            hold_confirmed,
            visit: non_empty(&view.visit.0),
            turn: (view != View::default()).then_some(view.turn),
            serving: view.started && !view.ended,
            heard: view.heard.filter(|heard| !heard.is_empty()),
            said: view.said.join(" "),
            order: lines.chain(view.fields.iter().map(|it| format!("{}: {}", it.label, it.value))).collect(),
            allergies: view.allergies,
            taken_over: view.taken_over,
            proposals: view.proposals,
            tasks: state.open_commands.iter().filter(|command| !command.id.0.is_empty()).map(Task::from).collect(),
            alerts: state.alerts.iter().filter(|alert| !alert.id.is_empty()).map(show).collect(),
        }
    }
}

impl From<&ListedCommand> for Task {
    fn from(command: &ListedCommand) -> Self {
        let ListedCommand { id, action, text, state, reason, unknown, cancelling, .. } = command.clone();
        Self { id, text: non_empty(&text).unwrap_or(action), state, reason, unknown, cancelling }
    }
}
