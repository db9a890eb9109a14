//! Reads other programs' JSON without trusting its shape: what is missing or of the wrong type counts as nothing.

use jiff::Timestamp;
use serde_json::Value;

/// Longer than anything that a kiosk lets a guest say.
const LONGEST_TEXT: usize = 2000;
const LONGEST_LIST: usize = 1000;

pub trait Loose {
    /// A string that is not empty, or a number as one.
    fn some_text(&self) -> Option<String>;
    fn list(&self) -> &[Value];
    fn is_true(&self) -> bool;

    fn text(&self) -> String {
        self.some_text().unwrap_or_default()
    }

    fn texts(&self) -> Vec<String> {
        self.list().iter().filter_map(Loose::some_text).collect()
    }

    fn time(&self) -> Option<Timestamp> {
        self.some_text()?.parse().ok()
    }
}

impl Loose for Value {
    fn some_text(&self) -> Option<String> {
        match self {
            Self::String(text) if !text.is_empty() => Some(match text.char_indices().nth(LONGEST_TEXT) {
                Some((end, _)) => format!("{}…", &text[..end]),
                None => text.clone(),
            }),
            Self::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    /// One thing where a list belongs is a list of one, so that `"allergies": "nuts"` is not lost.
    fn list(&self) -> &[Value] {
        match self {
            Self::Array(items) => &items[..items.len().min(LONGEST_LIST)],
            Self::Null => &[],
            one => std::slice::from_ref(one),
        }
    }

    fn is_true(&self) -> bool {
        *self == true
    }
}
