//! The latest of one kiosk's conversation, with the reasons for its steps.

use std::collections::VecDeque;

use serde::Serialize;
use serde_json::Value;

use super::loose::Loose;

const MOST_REMARKS: usize = 80;
const MOST_RIVALS: usize = 12;

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Remark {
    /// Another visit begins here.
    Visit,
    Heard {
        text: String,
    },
    Chosen {
        text: String,
        index: Option<u64>,
    },
    Reply {
        text: String,
    },
    Decision(Decision),
    /// Words for a role that is not in the room.
    Message {
        to: String,
        text: String,
    },
    Alert {
        text: String,
    },
}

#[derive(Debug, Serialize)]
pub struct Decision {
    pub step: String,
    pub goal: String,
    /// The performance and its line.
    pub source: Option<String>,
    pub rejected: Vec<Rival>,
}

#[derive(Debug, Serialize)]
pub struct Rival {
    pub step: String,
    pub critic: String,
    pub reason: String,
}

impl Decision {
    fn read(decision: &Value) -> Self {
        let rival =
            |it: &Value| Rival { step: it["step"].text(), critic: it["critic"].text(), reason: it["reason"].text() };
        Self {
            step: decision["step"].text(),
            goal: decision["goal"].text(),
            source: decision["performance"].some_text().map(|file| format!("{file}:{}", decision["line"].text())),
            rejected: decision["rejected"].list().iter().take(MOST_RIVALS).map(rival).collect(),
        }
    }
}

/// Turns a kiosk's `turns` into remarks.
#[derive(Default)]
pub struct Listener {
    visit: Option<String>,
    /// Every message repeats `heard` for as long as its options stand.
    heard: Option<(String, String)>,
}

impl Listener {
    pub fn hear(&mut self, turn: &Value) -> Vec<Remark> {
        let mut remarks = Vec::new();
        if let Some(text) = turn["heard"].some_text() {
            let heard = Some((turn["turn"].text(), text.clone()));
            if std::mem::replace(&mut self.heard, heard) != self.heard {
                remarks.push(Remark::Heard { text });
            }
        }
        let chosen = &turn["chosen"];
        remarks.extend(chosen["text"].some_text().map(|text| Remark::Chosen { text, index: chosen["index"].as_u64() }));
        remarks.extend(turn["replies"].texts().into_iter().map(|text| Remark::Reply { text }));
        remarks.extend(turn["decisions"].list().iter().map(Decision::read).map(Remark::Decision));
        let visit = turn["visit"].some_text();
        if !remarks.is_empty() && visit.is_some() && visit != self.visit {
            self.visit = visit;
            remarks.insert(0, Remark::Visit);
        }
        remarks
    }
}

/// Remarks are numbered, so that a page keeps those that it has drawn.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Talk(VecDeque<(u64, Remark)>);

impl Talk {
    pub fn add(&mut self, remark: Remark) {
        self.0.push_back((self.0.back().map_or(0, |(number, _)| number + 1), remark));
        if self.0.len() > MOST_REMARKS {
            self.0.pop_front();
        }
    }
}
