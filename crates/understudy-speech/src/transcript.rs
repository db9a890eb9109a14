//! A transcript with each word's rivals, and the guard against saying things twice.

use understudy_english::spoken::keys;

use super::tokens::Token;

pub(super) const SENTENCE_ENDS: [char; 3] = ['.', '?', '!'];

/// One word, as it might be.
#[derive(Clone, Debug, Default)]
pub(super) struct Candidate {
    pub tokens: Vec<Token>,
    /// With the space before it.
    pub text: String,
    /// The logarithm of Whisper's own chance for it.
    pub heard: f32,
    /// Whisper's log chance plus the vocabulary's bonus.
    pub score: f32,
    /// The score and the key of the word that would come next, if that was looked at.
    pub ahead: f32,
    pub next_key: Option<String>,
}

impl Candidate {
    pub fn outlook(&self) -> f32 {
        self.score + self.ahead
    }

    pub fn word(&self) -> String {
        self.text.trim().to_lowercase()
    }

    pub fn key(&self) -> String {
        keys(&self.text).pop().unwrap_or_default()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    pub chosen: Candidate,
    pub rivals: Vec<Candidate>,
    pub punctuation: String,
}

#[derive(Clone, Debug)]
pub(super) struct Transcript {
    pub words: Vec<Word>,
    /// Whisper did not come to an end by itself.
    pub ran_on: bool,
}

impl Transcript {
    /// Keeps one of each phrase that comes twice running. In a short window Whisper tends to say everything again, a
    /// guest who doubts that they were heard does the same, and "two teas" twice must not be four.
    pub fn without_repeats(all: Vec<Word>, ran_on: bool) -> Self {
        let (mut words, count) = (Vec::new(), all.len());
        for (index, word) in all.into_iter().enumerate() {
            let ends_phrase = !word.punctuation.is_empty() || index + 1 == count;
            words.push(word);
            if let Some(length) = repeated_ending(&words, 2).filter(|_| ends_phrase) {
                words.truncate(words.len() - length);
            }
        }
        Self { words, ran_on }
    }

    /// The words, perhaps with other text in the place of one.
    pub fn text(&self, swap: Option<(usize, &str)>) -> String {
        let mut text = String::new();
        for (place, word) in self.words.iter().enumerate() {
            text += swap.filter(|&(at, _)| at == place).map_or(word.chosen.text.as_str(), |(_, other)| other);
            text += &word.punctuation;
        }
        text.trim().trim_end_matches(',').to_owned()
    }
}

/// Whether nothing new is to be hoped for: a phrase has come four times, or a whole sentence twice.
pub(super) fn is_looping(words: &[Word]) -> bool {
    let is_sentence = |length| length > 3 && words.last().is_some_and(|last| last.punctuation.contains(SENTENCE_ENDS));
    repeated_ending(words, 4).is_some() || repeated_ending(words, 2).is_some_and(is_sentence)
}

/// The length of a phrase that ends the words this many times running. One that opens with "and" adds something.
fn repeated_ending(words: &[Word], times: usize) -> Option<usize> {
    (1..=words.len() / times).find(|&length| {
        let run = &words[words.len() - times * length..];
        let is_same = run.iter().zip(&run[length..]).all(|(a, b)| a.chosen.key() == b.chosen.key());
        let is_list = ["and", "plus", "another"].contains(&run[0].chosen.word().as_str())
            && run.len() < words.len()
            && !run[length - 1].punctuation.contains('.');
        is_same && (times > 2 || !is_list)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<Word> {
        let word = |written: &str| {
            let bare = written.trim_end_matches([',', '.']);
            let chosen = Candidate { text: format!(" {bare}"), ..Candidate::default() };
            Word { chosen, rivals: Vec::new(), punctuation: written[bare.len()..].to_owned() }
        };
        text.split(' ').map(word).collect()
    }

    #[test]
    fn a_repeat_is_dropped_and_a_list_is_not() {
        let tidy = |text| Transcript::without_repeats(words(text), false).text(None);
        assert_eq!(tidy("Two teas. 2 teas. Two teas"), "Two teas.");
        assert_eq!(tidy("No, no, two teas, two teas, and a bun."), "No, two teas, and a bun.");
        assert_eq!(tidy("And a bun. And a bun."), "And a bun.");
        assert_eq!(tidy("A tea and a bun and a bun."), "A tea and a bun and a bun.");
    }

    #[test]
    fn a_stammer_is_not_a_loop() {
        assert!(!is_looping(&words("No, no, no,")) && !is_looping(&words("Could we have a, could we have a,")));
        assert!(is_looping(&words("No. No. No. No.")) && is_looping(&words("We will have tea. We will have tea.")));
    }
}
