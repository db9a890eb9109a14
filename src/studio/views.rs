//! What the desk tells the page. `make schemas` writes these types to `page/generated.d.ts`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use understudy_learn::checks::{OwnCheck, Report};
use understudy_learn::recollection::Stumble;
use understudy_wire::VisitId;

#[derive(Serialize, TS)]
pub struct Overview {
    /// Tells one folder's drafts from another's.
    pub folder: String,
    pub title: String,
    pub roles: Vec<RoleSummary>,
    pub events: Vec<EventSummary>,
    pub attitudes: Vec<String>,
    pub items: Vec<String>,
    pub performances: Vec<PerformanceSummary>,
    pub answers: Vec<AnswerRow>,
    pub checks: Vec<OwnCheck>,
    /// The name and the wording of each step that a guest can say.
    pub steps: Vec<(String, String)>,
    /// The latest first.
    pub changes: Vec<SavedChange>,
    /// Their files were left out.
    pub mistakes: Vec<Mistake>,
}

#[derive(Serialize, TS)]
pub struct AnswerRow {
    pub questions: Vec<String>,
    pub answer: String,
    /// The performance that it comes from, if it is not in the sheet.
    pub scene: Option<String>,
}

#[derive(Serialize, TS)]
pub struct Mistake {
    pub file: String,
    pub line: usize,
    pub text: String,
}

#[derive(Serialize, TS)]
pub struct SavedChange {
    pub number: u32,
    pub title: String,
    pub time: String,
}

/// A change that has gone live.
#[derive(Default, Serialize, TS)]
pub struct Saved {
    pub title: String,
    /// For taking it back. There is none if nothing had to be changed.
    pub number: Option<u32>,
    pub report: Report,
}

#[derive(Serialize, TS)]
pub struct RoleSummary {
    pub name: String,
    pub sets: Vec<String>,
    pub actions: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct EventSummary {
    pub name: String,
    pub phase: Option<String>,
}

#[derive(Serialize, TS)]
pub struct PerformanceSummary {
    pub file: String,
    pub title: String,
    /// How many steps lack a set.
    pub untagged: usize,
    /// How many steps have tags that nobody has accepted.
    pub suggested: usize,
    /// It did not come with the program.
    pub is_own: bool,
}

/// What one step is about.
#[derive(Serialize, TS)]
pub struct Referents {
    /// Its slots.
    pub content: Vec<String>,
    /// The items that it names, or else those last named in its event.
    pub referent: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct UtteranceSet {
    pub name: String,
    /// The lines are in no set yet, and the name is machine-made.
    pub suggested: bool,
    pub lines: Vec<Line>,
}

/// A spoken step. The page sends it back to put it into a set.
#[derive(Serialize, Deserialize, TS)]
pub struct Line {
    pub file: String,
    /// Among the steps that are no junk.
    pub step: usize,
    pub text: String,
    #[serde(default)]
    pub suggested: bool,
}

/// A real visit, from the journal.
#[derive(Serialize, TS)]
pub struct Visit {
    pub id: VisitId,
    pub began: String,
    pub stumbles: Vec<Stumble>,
    pub taken_over: bool,
}

pub fn local_time(time: jiff::Timestamp) -> String {
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%F %R").to_string()
}
