//! Machine-made tags and hints, so that a person only has to correct them.

mod acts;
mod events;
mod groups;
mod insights;
mod meanings;
mod tags;

pub use acts::Tagger;
pub use events::suggest_events;
pub use groups::{groups, name_groups};
pub use insights::Insights;
pub use meanings::Meanings;
pub use tags::{forget_suggestions, suggest_tags};
