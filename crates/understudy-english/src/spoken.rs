//! What a recognizer needs to know of English.

use super::english::{Cue, ENGLISH};
pub use super::token::keys;
use super::token::{longest, tokens};

/// How far a word is to be expected at a kiosk, whatever is on its menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Familiarity {
    /// A yes, a no or a refusal.
    Answer,
    Number,
    Function,
    Ordinary,
    Unknown,
}

pub fn familiarity(word: &str) -> Familiarity {
    let tokens = tokens(word);
    let Some(token) = tokens.first() else { return Familiarity::Unknown };
    match token.cue() {
        Some(Cue::Yes | Cue::No | Cue::Not | Cue::Deny) => Familiarity::Answer,
        _ if token.number.is_some() => Familiarity::Number,
        Some(_) => Familiarity::Function,
        None if token.is_common() || token.is_kind() || token.is_thing() => Familiarity::Ordinary,
        None => Familiarity::Unknown,
    }
}

/// A question in lower case, without its punctuation or the courtesies around it.
pub fn bare_question(text: &str) -> String {
    const OPENINGS: [&str; 11] = ["sorry", "excuse", "me", "hi", "hello", "hey", "um", "uh", "oh", "so", "please"];
    const CLOSINGS: [&str; 2] = ["please", "thanks"];
    let text = text.to_lowercase().replace('’', "'").replace("wi-fi", "wifi");
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty());
    let mut words: Vec<&str> = words.skip_while(|word| OPENINGS.contains(word)).collect();
    words.pop_if(|word| CLOSINGS.contains(word));
    words.join(" ")
}

/// The option, counted from 0, that words such as "option two" point at. `is_asked` lets in "the second one" too.
pub fn option_number(text: &str, is_asked: bool) -> Option<usize> {
    let lists = &ENGLISH.words;
    let mut telling = tokens(text);
    let is_marked = telling.iter().any(|token| lists.before_option.has(&token.word));
    telling.retain(|token| !lists.beside_option.has(&token.word) && !lists.before_option.has(&token.word));
    let ordinal = |token: &super::token::Token| ENGLISH.numbers.places.place_of(&token.word);
    match &telling[..] {
        [only] if is_marked && only.number.is_some() => (only.number? as usize).checked_sub(1),
        [only] => ordinal(only).filter(|_| is_asked || is_marked),
        [first, one] if one.word == "one" => ordinal(first).filter(|_| is_asked),
        _ => None,
    }
}

/// How a guest answers when the kiosk has asked aloud which option they meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Option(usize),
    Neither,
    SayAgain,
}

pub fn verdict(text: &str) -> Option<Verdict> {
    let (tokens, lists) = (tokens(text), &ENGLISH.answers);
    let has = |list| !super::token::find(&tokens, list).is_empty();
    let is_short = tokens.iter().all(|it| it.is_function_word() || lists.beside_verdict.has(&it.word));
    let cues =
        || (0..tokens.len()).filter_map(|at| longest(&tokens[at..], |it| ENGLISH.cues.get(it))).map(|(_, cue)| cue);
    let only = |wanted: &[Cue]| cues().any(|cue| wanted.contains(&cue)) && tokens.iter().all(|it| it.number.is_none());
    match option_number(text, true) {
        Some(index) => Some(Verdict::Option(index)),
        None if has(&lists.say_again) && is_short => Some(Verdict::SayAgain),
        None if !is_short
            || cues().any(|cue| {
                matches!(cue, Cue::Change | Cue::Remove | Cue::Add | Cue::Another | Cue::But | Cue::Plain)
            }) =>
        {
            None
        }
        None if has(&lists.neither) || only(&[Cue::No, Cue::Deny, Cue::Not]) => Some(Verdict::Neither),
        None if has(&lists.latter) => Some(Verdict::Option(1)),
        None if only(&[Cue::Yes, Cue::Agree]) && !has(&lists.reservations) => Some(Verdict::Option(0)),
        None => None,
    }
}

/// Whether the text ends in words that no sentence ends in: "a tea and", "could I have".
pub fn trails_off(text: &str) -> bool {
    let tokens = tokens(text);
    let dangling = |phrase: &str| ENGLISH.dangling.has(phrase).then_some(());
    (0..tokens.len()).any(|at| longest(&tokens[at..], dangling).is_some_and(|(length, ())| at + length == tokens.len()))
}

/// Whether a word asks for something to be taken off or changed.
pub fn changes_an_order(word: &str) -> bool {
    use Cue::{Change, Clear, Correct, Instead, Off, Remove, Undo};
    tokens(word).iter().any(|it| matches!(it.cue(), Some(Change | Clear | Correct | Instead | Off | Remove | Undo)))
}

/// Whether the text opens as a second thought does, and not as a new speaker would: "and a bun", "no, two".
pub fn carries_on(text: &str) -> bool {
    let first = tokens(text).iter().find(|token| !token.word.is_empty()).and_then(|token| token.cue());
    matches!(first, Some(Cue::And | Cue::But | Cue::No | Cue::Not))
}

/// The keys after the text's last article or number, if that opens a new thing and does not change an old one:
/// "large" from "a tea and a large", but nothing from "make it a large" or "a tea with a double shot".
pub fn last_thing_begun(text: &str) -> Option<Vec<String>> {
    let tokens = tokens(text);
    let opener = tokens.iter().rposition(|token| token.cue() == Some(Cue::Article) || token.number.is_some())?;
    let before = tokens[..opener].last().and_then(|token| token.cue());
    let is_change = matches!(before, Some(Cue::With | Cue::It | Cue::Them | Cue::To | Cue::For | Cue::Add | Cue::On));
    (!is_change).then(|| tokens[opener + 1..].iter().map(|token| token.key.clone()).collect())
}

/// Whether the text is a stop and nothing else: "No, stop!" but not "I can't stop".
pub fn is_bare_stop(text: &str) -> bool {
    let words: Vec<String> = tokens(text).into_iter().map(|token| token.word).collect();
    words.iter().any(|word| word == "stop")
        && words.iter().all(|word| word == "stop" || ENGLISH.words.beside_stop.has(word))
}

/// The text's last sentence, if that is a bare stop.
pub fn closing_stop(text: &str) -> Option<&str> {
    let last = text.split_inclusive(['.', '!', '?']).map(str::trim).rfind(|sentence| sentence.len() > 1)?;
    is_bare_stop(last).then_some(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_sentence_that_is_all_stop_is_a_closing_stop() {
        let texts = [
            "Stop",
            "A tea and. No, stop, stop!",
            "Stop the robot, please...",
            "I can't stop.",
            "Stop. A tea.",
            "No.",
            "",
        ];
        let stops = [Some("Stop"), Some("No, stop, stop!"), Some("Stop the robot, please."), None, None, None, None];
        assert_eq!(texts.map(closing_stop), stops);
    }
}
