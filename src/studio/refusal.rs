//! Why the studio did not do something, in an owner's words and with where to show it.

use serde::Serialize;
use ts_rs::TS;
use understudy_english::phrase::sentence;
use understudy_problem::{Problem, Problems};

#[derive(Debug, Default, Serialize, TS, thiserror::Error)]
#[error("{}", [std::slice::from_ref(.text), .details].concat().join("\n  "))]
pub struct Refusal {
    pub text: String,
    pub details: Vec<String>,
    /// The name of the field that is wrong.
    pub field: Option<String>,
    /// The step that is wrong.
    pub step: Option<usize>,
    /// The file has been changed by somebody else.
    pub is_conflict: bool,
}

impl Refusal {
    pub fn of(field: &str, text: impl Into<String>) -> Self {
        Self { text: text.into(), field: Some(field.to_owned()), ..Self::default() }
    }

    pub fn from_error(error: anyhow::Error) -> Self {
        let problems = error.downcast_ref::<Problems>().map(|it| &it.0[..]);
        let text = match problems.or(error.downcast_ref::<Problem>().map(std::slice::from_ref)) {
            Some([first, ..]) => format!("{}, line {}: {}", file_name(&first.file), first.line, in_words(first)),
            _ => sentence(&format!("{error:#}.")),
        };
        error.downcast().unwrap_or(Self { text, ..Self::default() })
    }
}

pub fn in_words(problem: &Problem) -> String {
    let cure = format!("{}{}", problem.cure, if problem.cure.ends_with('?') { "" } else { "." });
    format!("{}. {}", sentence(&problem.message), sentence(&cure))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
