//! Sentences with `{slots}` that a visit fills.

use serde::Deserialize;
#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Words(String),
    Gap { slot: String, example: String },
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Template(Vec<Piece>);

/// What is wrong with a text, and the cure.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0}; {1}")]
pub struct Mistake(pub String, pub String);

impl Template {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let unpaired = || Mistake("a brace has no partner".into(), "write a slot as {name: example}".into());
        let mut pieces = Vec::new();
        for (index, part) in text.split('{').enumerate() {
            let words = if index == 0 {
                part
            } else {
                let (inside, after) = part.split_once('}').ok_or_else(unpaired)?;
                let (name, example) = inside.split_once(':').unwrap_or((inside, ""));
                pieces.push(Piece::Gap { slot: name.trim().to_lowercase(), example: example.trim().to_owned() });
                after
            };
            if words.contains('}') {
                return Err(unpaired());
            }
            if !words.is_empty() {
                pieces.push(Piece::Words(words.to_owned()));
            }
        }
        Ok(Self(pieces))
    }

    /// Each slot with the example that the author gave.
    pub fn gaps(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Words(_) => None,
            Piece::Gap { slot, example } => Some((slot.as_str(), example.as_str())),
        })
    }

    /// Each slot, with where its example is in [`Self::as_written`].
    pub fn places(&self) -> impl Iterator<Item = (&str, std::ops::Range<usize>)> {
        let mut end = 0;
        self.0.iter().filter_map(move |piece| {
            let (Piece::Words(text) | Piece::Gap { example: text, .. }) = piece;
            let start = end;
            end += text.len();
            if let Piece::Gap { slot, .. } = piece { Some((slot.as_str(), start..end)) } else { None }
        })
    }

    pub fn has(&self, wanted: impl AsRef<str>) -> bool {
        self.gaps().any(|(slot, _)| slot == wanted.as_ref())
    }

    /// The sentence, or `None` if a slot has no value. `value` is given each slot and its example.
    pub fn fill(&self, mut value: impl FnMut(&str, &str) -> Option<String>) -> Option<String> {
        let text = |piece: &Piece| match piece {
            Piece::Words(words) => Some(words.clone()),
            Piece::Gap { slot, example } => value(slot, example),
        };
        self.0.iter().map(text).collect()
    }

    /// With the examples that would make it this sentence, if any would.
    pub fn fitted_to(&self, sentence: &str) -> Option<Self> {
        let (lower, mut pieces, mut at) = (sentence.to_ascii_lowercase(), self.0.clone(), 0);
        for (index, piece) in pieces.iter_mut().enumerate() {
            let rest = &lower[at..];
            match (piece, self.0.get(index + 1)) {
                (Piece::Words(words), _) => {
                    at += rest.starts_with(&words.to_ascii_lowercase()).then_some(words.len())?
                }
                (Piece::Gap { example, .. }, next) => {
                    let length = match next {
                        Some(Piece::Words(last)) if index + 2 == self.0.len() => {
                            rest.rfind(&last.to_ascii_lowercase())?
                        }
                        Some(Piece::Words(words)) => rest.find(&words.to_ascii_lowercase())?,
                        _ => rest.len(),
                    };
                    *example = sentence[at..at + length].replace('{', "(").replace('}', ")");
                    at += length;
                }
            }
        }
        (at == sentence.len()).then_some(Self(pieces))
    }

    /// With no examples.
    pub fn blank(&self) -> Self {
        let blank = |piece: &Piece| match piece {
            Piece::Gap { slot, .. } => Piece::Gap { slot: slot.clone(), example: String::new() },
            words => words.clone(),
        };
        Self(self.0.iter().map(blank).collect())
    }

    /// The sentence without its slots.
    pub fn own_words(&self) -> String {
        self.fill(|_, _| Some(String::new())).unwrap_or_default()
    }

    /// The sentence as it was performed.
    pub fn as_written(&self) -> String {
        self.fill(|_, example| Some(example.to_owned())).unwrap_or_default()
    }
}

/// As a file has it.
impl std::fmt::Display for Template {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Words(words) => out.write_str(words),
            Piece::Gap { slot, example } if example.is_empty() => write!(out, "{{{slot}}}"),
            Piece::Gap { slot, example } => write!(out, "{{{slot}: {example}}}"),
        })
    }
}

impl TryFrom<String> for Template {
    type Error = Mistake;

    fn try_from(text: String) -> Result<Self, Mistake> {
        Self::parse(&text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_are_filled_and_a_missing_value_drops_the_line() {
        let line = Template::parse("I'm {my.name: Otto}. That is {total}.").unwrap();
        assert_eq!(line.as_written(), "I'm Otto. That is .");
        assert_eq!(line.fill(|slot, _| Some(format!("<{slot}>"))).unwrap(), "I'm <my.name>. That is <total>.");
        assert_eq!(line.fill(|slot, _| (slot == "total").then(String::new)), None);
    }

    #[test]
    fn a_value_with_braces_stays_text() {
        let line = Template::parse("Hello, {name}.").unwrap();
        assert_eq!(line.fill(|_, _| Some("{total}".into())).unwrap(), "Hello, {total}.");
    }

    #[test]
    fn a_brace_needs_its_partner() {
        assert!(Template::parse("{total").is_err() && Template::parse("total}").is_err());
    }
}
