//! Teaching and measuring a scenario: importers, suggested tags, checks, rehearsals and studies.

pub mod agreement;
pub mod checks;
pub mod evening;
mod explain;
pub mod import;
pub mod particulars;
pub mod recollection;
pub mod refit;
pub mod rehearsal;
pub mod scaling;
pub mod study;
pub mod suggest;
pub mod trial;
pub mod typicality;
pub mod unmet;

pub use explain::lessons_in_words;

#[expect(clippy::unwrap_used, reason = "every pattern is a constant that the tests use")]
fn pattern(text: &str) -> regex_lite::Regex {
    regex_lite::Regex::new(text).unwrap()
}
