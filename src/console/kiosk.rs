//! What the page shows of a kiosk's `state`, but for its orders.

use serde::Serialize;
use serde_json::Value;

use super::Millis;
use super::loose::Loose;
use super::order::Line;

#[derive(Debug, Serialize)]
pub struct Kiosk {
    title: String,
    place: String,
    /// Each part's name and how it is.
    health: Vec<(String, String)>,
    pub robot: Option<String>,
    pub held: bool,
    pub hold_confirmed: bool,
    /// These two go back to the kiosk with a request.
    visit: Option<String>,
    turn: Option<u64>,
    serving: bool,
    heard: Option<String>,
    said: String,
    order: Vec<String>,
    allergies: Vec<String>,
    taken_over: bool,
    proposals: Vec<Proposal>,
    tasks: Vec<Task>,
    alerts: Vec<Alert>,
}

#[derive(Debug, Serialize)]
struct Proposal {
    step: String,
    text: String,
    goal: String,
}

#[derive(Debug, Serialize)]
struct Task {
    id: String,
    text: String,
    state: Option<String>,
    reason: Option<String>,
    unknown: bool,
    cancelling: bool,
}

#[derive(Debug, Serialize)]
struct Alert {
    id: String,
    kind: String,
    text: String,
    since: Millis,
}

impl Kiosk {
    /// `moment` puts one of the kiosk's times on our clock. An alert keeps the time that it had `before`.
    pub fn read(state: &Value, before: Option<&Self>, moment: impl Fn(&Value) -> Millis) -> Self {
        let view = &state["view"];
        let proposal =
            |it: &Value| Proposal { step: it["step"].text(), text: it["text"].text(), goal: it["goal"].text() };
        let alert = |it: &Value| {
            let id = it["id"].some_text()?;
            let known = before.and_then(|kiosk| kiosk.alerts.iter().find(|alert| alert.id == id));
            let since = known.map_or_else(|| moment(&it["time"]), |alert| alert.since);
            Some(Alert { id, kind: it["kind"].text(), text: it["text"].text(), since })
        };
        let parts = state["health"].as_object().into_iter().flatten();
        Self {
            title: state["title"].text(),
            place: state["place"].text(),
            health: parts.filter_map(|(part, how)| Some((part.clone(), how.some_text()?))).collect(),
            robot: state["robot"].some_text(),
            held: view["held"].is_true(),
            hold_confirmed: state["hold_confirmed"].is_true(),
            visit: view["visit"].some_text(),
            turn: view["turn"].as_u64(),
            serving: view["started"].is_true() && !view["ended"].is_true(),
            heard: view["heard"].some_text(),
            said: view["said"].texts().join(" "),
            order: Line::read_all(&view["order"]).iter().map(Line::to_string).collect(),
            allergies: view["allergies"].texts(),
            taken_over: view["taken_over"].is_true(),
            proposals: view["proposals"].list().iter().map(proposal).collect(),
            tasks: state["open_commands"].list().iter().filter_map(Task::read).collect(),
            alerts: state["alerts"].list().iter().filter_map(alert).collect(),
        }
    }
}

impl Task {
    fn read(command: &Value) -> Option<Self> {
        Some(Self {
            id: command["id"].some_text()?,
            text: command["text"].some_text().unwrap_or_else(|| command["action"].text()),
            state: command["state"].some_text(),
            reason: command["reason"].some_text(),
            unknown: command["unknown"].is_true(),
            cancelling: command["cancelling"].is_true(),
        })
    }
}
