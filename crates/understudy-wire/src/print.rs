//! What a printer is asked to print, and what it answers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::DeviceId;

/// One piece of paper. A repeated `id` is the same piece.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PrintJob {
    pub id: String,
    /// The printer that is asked.
    #[schemars(with = "String")]
    pub printer: DeviceId,
    pub rows: Vec<PaperRow>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PaperRow {
    pub style: RowStyle,
    /// It may hold a guest's words, and is never a command.
    pub text: String,
    /// What stands at the right edge, such as a price.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub right: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RowStyle {
    #[default]
    Plain,
    /// Indented under the row above.
    Detail,
    Bold,
    Large,
    /// White on black.
    Warning,
    /// A line across the paper.
    Rule,
}

impl RowStyle {
    pub fn row(self, text: impl Into<String>) -> PaperRow {
        self.with(text, "")
    }

    pub fn with(self, text: impl Into<String>, right: impl Into<String>) -> PaperRow {
        PaperRow { style: self, text: text.into(), right: right.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PrintStatus {
    pub id: String,
    pub printed: bool,
    /// Why it was not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}
