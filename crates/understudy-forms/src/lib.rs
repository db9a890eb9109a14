//! The domain of declared fields: what a guest has given, the calls that take it, and their results. An owner's answers
//! are here too.
//!
//! Nothing here is written for any one role. [`Lessons`] learns from the performances how guests give each field, which
//! line asks for it, and when a call or a line may come. [`Form`] is one visit's state.

mod answers;
mod dialogue;
mod fields;
mod form;
mod habits;
mod reader;

use std::sync::Arc;

pub use answers::{ANSWER_EVENT, OwnAnswer};
pub use dialogue::{Dialogue, Given, ResultValues, Turn};
pub use fields::{Fields, from_json, result_values, to_json};
pub use form::{Form, StoredForm};
pub use habits::{Call, Habits};
pub use reader::{Filling, Reader, Situation};
use understudy_meaning::FieldWords;
use understudy_script::Vocabulary;

/// The effect that makes a command carry the fields as its `args`.
pub const CALL: &str = "call";
/// The effect of the step that stands for a service's answer.
pub const ANSWER: &str = "result";
/// The condition that the guest's last step was a yes that changed nothing.
const AGREED: &str = "agreed";
/// How the slots of fields and of results begin.
pub const FIELD_SLOT: &str = "field.";
pub const RESULT_SLOT: &str = "result.";

pub fn vocabulary(fields: &Fields) -> Vocabulary {
    Vocabulary {
        conditions: vec![AGREED.to_owned()],
        effects: vec![CALL.to_owned(), ANSWER.to_owned()],
        slots: fields.ids().map(|id| fields.slot(id)).chain([RESULT_SLOT.to_owned()]).collect(),
        ..Vocabulary::default()
    }
}

/// All that a role's dialogues teach about its fields.
pub struct Lessons {
    pub fields: Fields,
    pub habits: Habits,
    pub reader: Reader,
}

impl Lessons {
    pub fn learn(fields: Fields, dialogues: &[Dialogue], language: Arc<dyn FieldWords>) -> Self {
        let habits = Habits::learn(&fields, dialogues, language.as_ref());
        Self { reader: Reader::learn(&fields, &habits, dialogues, language), habits, fields }
    }
}
