//! Mistakes in an author's files: all of them at once, each with its file, line, excerpt and cure.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// A named text, such as a menu or a performance.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Reads bytes as editors save them: UTF-8, UTF-16 with a byte-order mark, or Windows-1252.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Self {
        let guess = if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
        Self::new(name, guess.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// The file's name, without its folder and its ending.
    pub fn stem(&self) -> &str {
        let name = self.name.rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// A problem on a line, counted from 1.
    pub fn problem(&self, line: usize, message: impl Into<String>, cure: impl Into<String>) -> Problem {
        let excerpt = self.text.lines().nth(line.saturating_sub(1)).unwrap_or_default().to_owned();
        Problem { file: self.name.clone(), line, excerpt, message: message.into(), cure: cure.into() }
    }

    /// The line that holds a byte offset.
    pub fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }
}

/// Whether a character could move a cursor, start an escape sequence, forge a line or turn the text after it around.
pub fn is_disruptive(it: char) -> bool {
    it.is_control()
        || matches!(it, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One mistake, and what to do about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub file: String,
    pub line: usize,
    pub excerpt: String,
    pub message: String,
    pub cure: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = format!("{}:{}: {}", self.file, self.line, self.message);
        let excerpt = Snippet::source(&self.excerpt)
            .line_start(self.line)
            .annotation(AnnotationKind::Primary.span(0..self.excerpt.len()));
        let report = Level::ERROR.primary_title(title).element(excerpt).element(Level::HELP.message(&self.cure));
        out.write_str(&Renderer::plain().render(&[report]))
    }
}

/// Every mistake that was found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    pub fn push(&mut self, problem: Problem) {
        self.0.push(problem);
    }

    /// The value, if nothing was wrong.
    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

impl std::error::Error for Problem {}
impl std::error::Error for Problems {}

/// A name that is not among those of its kind.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("no {what} \"{name}\"; {cure}")]
pub struct UnknownName {
    what: &'static str,
    name: String,
    cure: String,
}

impl UnknownName {
    pub fn among<'a>(what: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { what, name: name.to_owned(), cure: did_you_mean(name, known) }
    }
}

/// The cure for an unknown name: the nearest known one, or else the list.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let mut known: Vec<&str> = known.into_iter().collect();
    known.sort_unstable();
    known.dedup();
    let likeness = |other: &str| strsim::normalized_damerau_levenshtein(name, other);
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) >= 0.6 => format!("did you mean \"{nearest}\"?"),
        Some(_) => format!("use one of: {}", known.join(", ")),
        None => "there is none to choose from; declare it first".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_problem_shows_file_line_excerpt_and_cure() {
        let source = Source::new("lunch.txt", "one\n[pya]\n");
        let shown = source.problem(2, "no event \"pya\"", did_you_mean("pya", ["order", "pay"])).to_string();
        for part in ["lunch.txt:2: no event \"pya\"", "[pya]", "did you mean \"pay\"?"] {
            assert!(shown.contains(part), "{shown}");
        }
    }

    #[test]
    fn text_reads_the_same_in_every_usual_encoding() {
        let utf16: Vec<u8> = "\u{feff}café\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [&b"caf\xe9\r\n"[..], "\u{feff}café\n".as_bytes(), "café\r".as_bytes(), &utf16] {
            assert_eq!(Source::decode("menu.csv", bytes).text, "café\n");
        }
    }
}
