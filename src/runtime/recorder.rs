//! Decides what goes into the journal and when, so that little is written and nothing that matters waits.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;
use serde_json::json;
use understudy_visit::{Effect, Floor, Input, Opening};
use understudy_wire::{Decision, VisitId};

use super::{Kiosk, describe_command, describe_lines};
use crate::journal::{Journal, JournalEntry, Kind, Record, Write};
use crate::mqtt;

/// Inputs that changed nothing to speak of wait for one that did, up to this many.
const MOST_SLIGHT: usize = 200;

/// How far the visit at one place has been recorded.
#[derive(Clone, Default)]
pub struct Recording {
    /// How the visit opened, until it has started and is stored. Talk that is only overheard is never stored.
    opening: Option<(Opening, Arc<str>)>,
    /// The visit that is in the journal and has not ended.
    stored: Option<VisitId>,
    waiting: Vec<JournalEntry>,
}

impl Recording {
    pub fn of_stored(visit: VisitId) -> Self {
        Self { stored: Some(visit), ..Self::default() }
    }
}

pub struct Recorder {
    pub journal: Journal,
    pub recording: Recording,
    /// What the journal should have and does not yet.
    unwritten: Vec<Write>,
    /// Each visit as it stood after its latest input among those.
    states: HashMap<VisitId, Write>,
    /// The open records as they were last noted.
    known: HashMap<(Kind, String), serde_json::Value>,
    /// Why the latest write failed.
    pub failure: Option<String>,
}

/// What the recorder had before a step that may have to be taken back.
pub struct Mark(Recording, HashMap<VisitId, Write>, usize, HashMap<(Kind, String), serde_json::Value>);

impl Recorder {
    pub fn new(journal: Journal) -> Self {
        let (recording, unwritten, states, known, failure) = Default::default();
        Self { journal, recording, unwritten, states, known, failure }
    }

    /// To be called before each step.
    pub fn prepare(&mut self, kiosk: &Kiosk) {
        if let Some(opening) = kiosk.floor.opening() {
            self.end_visit();
            self.recording.opening = Some((opening, Arc::clone(&kiosk.setup)));
        }
    }

    /// Notes a step that the kiosk has just taken. `is_vital` says that it must outlast a power cut.
    pub fn note(&mut self, entry: JournalEntry, floor: &Floor, is_vital: bool) {
        let is_slight = entry.deeds.is_empty()
            && matches!(entry.input, Input::Tick | Input::Touch | Input::SpeechStarted | Input::Heard(None));
        self.recording.waiting.push(entry);
        if let Some((opening, stage)) = self.recording.opening.take_if(|_| floor.has_started()) {
            self.recording.stored = Some(opening.visit.clone());
            self.unwritten.push(Write::Begin { opening, stage, time: mqtt::now() });
        }
        let Some(visit) = &self.recording.stored else { return };
        let has_ended = visit != floor.visit_id();
        if has_ended || !is_slight || self.recording.waiting.len() > MOST_SLIGHT {
            self.unwritten.extend(self.recording.waiting.drain(..).map(|entry| Write::Input(visit.clone(), entry)));
            let is_vital = matches!(self.states.remove(visit), Some(Write::State { is_vital: true, .. })) || is_vital;
            if !has_ended {
                self.states.insert(visit.clone(), Write::State { state: Box::new(floor.state()), is_vital });
            }
        }
        if has_ended {
            self.end_visit();
        }
    }

    fn end_visit(&mut self) {
        self.unwritten.extend(self.recording.stored.take().map(Write::End));
        self.recording.waiting.clear();
    }

    /// Notes those of the records that have changed.
    pub fn keep(&mut self, records: impl IntoIterator<Item = Record>) {
        for record in records {
            let key = (record.kind, record.id.clone());
            let before = if record.is_open {
                self.known.insert(key, record.body.clone())
            } else {
                self.known.remove(&key).and(None)
            };
            if before.as_ref() != Some(&record.body) {
                self.unwritten.push(Write::Record(record));
            }
        }
    }

    /// Notes what is new for certain.
    pub fn add(&mut self, writes: Vec<Write>) {
        self.unwritten.extend(writes);
    }

    /// Notices a journal that has been deleted, though there may be nothing to write.
    pub fn check_files(&mut self) {
        if self.unwritten.is_empty() {
            self.failure = self.journal.check_files().err().map(|error| format!("{error:#}"));
        }
    }

    /// Writes all that has been noted, and gives whether it is stored. What is not is tried again next time.
    pub fn commit(&mut self) -> bool {
        if !self.unwritten.is_empty() {
            let noted = self.unwritten.len();
            let (visits, states): (Vec<_>, Vec<_>) = self.states.drain().unzip();
            self.unwritten.extend(states);
            self.failure = self.journal.write(&self.unwritten, mqtt::now()).err().map(|error| format!("{error:#}"));
            if self.failure.is_some() {
                self.states.extend(visits.into_iter().zip(self.unwritten.drain(noted..)));
            } else {
                self.unwritten.clear();
            }
        }
        self.failure.is_none()
    }

    pub fn mark(&self) -> Mark {
        Mark(self.recording.clone(), self.states.clone(), self.unwritten.len(), self.known.clone())
    }

    pub fn take_back(&mut self, Mark(recording, states, unwritten, known): Mark) {
        (self.recording, self.states, self.known) = (recording, states, known);
        self.unwritten.truncate(unwritten);
    }
}

/// Something of the kiosk's own that outlasts a restart.
pub fn fact(name: &str, value: &impl Serialize) -> Record {
    Record { kind: Kind::Fact, id: name.to_owned(), visit: None, is_open: true, body: json!(value) }
}

pub fn decisions(effects: &[Effect]) -> Vec<Decision> {
    effects.iter().filter_map(|effect| if let Effect::Decided(it) = effect { Some(it.clone()) } else { None }).collect()
}

/// What came of an input, a line for each thing. Journals store these, and `replay --rerun` compares them.
pub fn deeds(effects: &[Effect]) -> Vec<String> {
    let lines = |lines: &[understudy_wire::OrderLine]| describe_lines(lines.iter().map(|it| &it.line));
    let deed = |effect: &Effect| match effect {
        Effect::Chosen(choice) => Some(format!("chose: {}", choice.text)),
        Effect::Decided(decision) => Some(format!("step: {}", decision.step)),
        Effect::Say(text) => Some(format!("said: {text}")),
        Effect::Message { to, text } => Some(format!("told {to}: {text}")),
        Effect::Order(it) if it.removes.is_empty() => Some(format!("order {}: {}", it.id, lines(&it.lines))),
        Effect::Order(it) => Some(format!("order {}: {}; takes off {}", it.id, lines(&it.lines), lines(&it.removes))),
        Effect::Bill(bill) => Some(format!("bill: {}", bill.total.written(bill.currency))),
        Effect::Command(command) => Some(format!("command {}: {}", command.id, describe_command(command))),
        Effect::Hold(held) => Some(format!("hold: {held}")),
        Effect::Alert(alert) => Some(format!("alert: {}", alert.text)),
        Effect::GiveUp(id) => Some(format!("gave up command {id}")),
        Effect::Hush | Effect::Account(..) => None,
    };
    effects.iter().filter_map(deed).collect()
}
