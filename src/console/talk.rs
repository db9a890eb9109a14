//! The latest of one kiosk's conversation, with the reasons for its steps.

use std::collections::VecDeque;

use serde::Serialize;
use ts_rs::TS;
use understudy_wire::{Decision, Rejection, TurnId, TurnReport, VisitId};

use super::non_empty;

const MOST_REMARKS: usize = 80;
const MOST_RIVALS: usize = 12;

#[derive(Debug, Serialize, TS)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Remark {
    /// Another visit begins here, or goes on.
    Visit {
        place: Option<String>,
    },
    Heard {
        text: String,
    },
    Chosen {
        text: String,
        index: usize,
    },
    Reply {
        text: String,
    },
    Decision(Explanation),
    /// Words for a role that is not in the room.
    Message {
        to: String,
        text: String,
    },
    Alert {
        text: String,
    },
}

/// Why the kiosk took a step.
#[derive(Debug, Serialize, TS)]
pub struct Explanation {
    pub step: String,
    pub goal: String,
    /// The performance and its line.
    pub source: Option<String>,
    pub rejected: Vec<Rival>,
}

#[derive(Debug, Serialize, TS)]
pub struct Rival {
    pub step: String,
    pub critic: String,
    pub reason: String,
}

impl From<&Decision> for Explanation {
    fn from(decision: &Decision) -> Self {
        let Decision { step, goal, performance, line, rejected } = decision.clone();
        let rival = |Rejection { step, critic, reason, .. }| Rival { step, critic, reason };
        let source = non_empty(&performance).map(|file| format!("{file}:{line}"));
        Self { step, goal, source, rejected: rejected.into_iter().take(MOST_RIVALS).map(rival).collect() }
    }
}

/// Turns a kiosk's `turns` into remarks.
#[derive(Default)]
pub struct Narrator {
    visit: Option<VisitId>,
    /// The words last told. Each message repeats `heard` until its options are replaced.
    heard: Option<(TurnId, String)>,
}

impl Narrator {
    pub fn hear(&mut self, TurnReport { answer, visit, place, .. }: &TurnReport) -> Vec<Remark> {
        let mut remarks = Vec::new();
        if let Some(text) = answer.heard.as_deref().and_then(non_empty) {
            let heard = Some((answer.turn, text.clone()));
            if std::mem::replace(&mut self.heard, heard) != self.heard {
                remarks.push(Remark::Heard { text });
            }
        }
        let chosen = answer.chosen.clone().filter(|choice| !choice.text.is_empty());
        remarks.extend(chosen.map(|choice| Remark::Chosen { text: choice.text, index: choice.index }));
        remarks.extend(answer.replies.iter().filter_map(|text| non_empty(text)).map(|text| Remark::Reply { text }));
        remarks.extend(answer.decisions.iter().map(|decision| Remark::Decision(decision.into())));
        if !remarks.is_empty() && visit.is_some() && *visit != self.visit {
            self.visit.clone_from(visit);
            remarks.insert(0, Remark::Visit { place: place.clone() });
        }
        remarks
    }
}

/// Remarks are numbered, so that a page keeps those that it has drawn.
#[derive(Default, Serialize, TS)]
#[serde(transparent)]
pub struct Talk(#[ts(as = "Vec<(u64, Remark)>")] VecDeque<(u64, Remark)>);

impl Talk {
    pub fn add(&mut self, remark: Remark) {
        self.0.push_back((self.0.back().map_or(0, |(number, _)| number + 1), remark));
        if self.0.len() > MOST_REMARKS {
            self.0.pop_front();
        }
    }
}
