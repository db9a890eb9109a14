//! What a recognizer hands to a visit.

use serde::{Deserialize, Serialize};

/// What a recognizer made of one turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hearing {
    /// Empty when the words were lost.
    pub words: String,
    /// From 0 to 1: how far the words can be trusted.
    pub confidence: f32,
    /// Other transcripts of the same sound, each with its confidence.
    pub rivals: Vec<(String, f32)>,
}

impl Hearing {
    pub fn typed(words: &str) -> Self {
        Self { words: words.to_owned(), confidence: 1.0, ..Self::default() }
    }

    /// The same transcripts, each trusted by this share of what it was.
    #[must_use]
    pub fn scaled(mut self, share: f32) -> Self {
        self.confidence *= share;
        self.rivals.iter_mut().for_each(|(_, confidence)| *confidence *= share);
        self
    }

    /// Each transcript with its confidence, the likeliest first.
    pub fn all(&self) -> impl Iterator<Item = (&str, f32)> {
        let rivals = self.rivals.iter().map(|(words, confidence)| (words.as_str(), *confidence));
        std::iter::once((self.words.as_str(), self.confidence)).chain(rivals)
    }
}
