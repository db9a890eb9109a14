//! How one turn stands to what came before: it goes on from the last words, takes leave, or comes from a new guest.

use understudy_meaning::{Details, Reading, YesOrNo};

use super::english::{Cue, ENGLISH};
use super::token::{self, Pause, Token, tokens};
use super::{without_greeting, words};

/// Whether the words are nothing but thanks and goodbye.
pub fn is_parting(text: &str) -> bool {
    let words = words(text);
    let takes_leave = |word: &String| ["thanks", "thank", "cheers", "ta", "bye", "goodbye", "see"].contains(&&**word);
    words.iter().any(takes_leave) && words.iter().all(|word| ENGLISH.turns.parting.has(word))
}

/// Whether the words open with a greeting, or disown the order, as those of someone who has just come would.
pub fn may_be_newcomer(text: &str) -> bool {
    let (tokens, words) = (tokens(text), words(text));
    let greeting = token::find(&tokens, &ENGLISH.words.greetings).into_iter().find(|it| it.start == 0);
    // These also call for attention in mid-visit.
    let greets = greeting.is_some() && !["hey", "excuse", "yo", "what"].contains(&words[0].as_str());
    greets && (without_greeting(&words).len() < words.len() || words.len() <= 3)
        || !token::find(&tokens, &ENGLISH.turns.disowning).is_empty()
}

/// Whether the guest says in so many words that they are not the last one.
pub fn says_is_new(text: &str) -> bool {
    let (tokens, lists) = (tokens(text), &ENGLISH.turns);
    let is_own_claim = |at: usize| {
        let mut clause = tokens[..=at].windows(2).rev().take_while(|pair| pair[1].pause == Pause::None).take(4);
        // "I'm not a new customer", "a fork for another guest".
        !clause.any(|it| matches!(it[0].cue(), Some(Cue::Not | Cue::For | Cue::To | Cue::With | Cue::Request)))
    };
    let is_new_guest = |at: usize| {
        let is_expected = tokens[at].word == "another" && tokens.get(at + 2).is_some_and(|it| it.pause == Pause::None);
        lists.new.has(&tokens[at].word) && lists.guests.has(&tokens[at + 1].word) && !is_expected
    };
    // "I'm the next one", "I was next".
    let is_next = |at: usize| {
        let rest = tokens[at + 1..].iter().map(|it| it.word.as_str());
        let mut rest = rest.filter(|word| !["the", "up", "actually"].contains(word));
        let is_speaker = ["i", "we"].contains(&tokens[at].word.as_str());
        let says_next = rest.next().is_some_and(|verb| ["am", "are", "was", "were"].contains(&verb));
        is_speaker && says_next && rest.next() == Some("next") && rest.next() != Some("to")
    };
    let claims = (0..tokens.len().saturating_sub(1)).filter(|&at| is_new_guest(at) || is_next(at));
    claims.chain(token::find(&tokens, &lists.arriving).into_iter().map(|it| it.start)).any(is_own_claim)
}

/// Some words, and what was made of them alone.
#[derive(Clone, Copy)]
pub struct Said<'a> {
    pub words: &'a str,
    pub reading: &'a Reading,
}

impl Said<'_> {
    fn asks_for_change(&self) -> bool {
        self.reading.wants_edit > 0.5 && !self.reading.edits.is_empty()
    }

    fn names_something(&self) -> bool {
        !self.reading.names.is_empty()
    }
}

/// How later words stand to earlier ones that have not been acted on.
#[derive(Clone, Debug, PartialEq)]
pub struct Sequel {
    /// What goes between the two to make one turn of them.
    pub link: &'static str,
    /// The chance that they are one turn. Otherwise the later words replace the earlier.
    pub chance: f32,
}

pub fn sequel(earlier: Said, later: Said) -> Sequel {
    let (before, after) = (tokens(earlier.words), tokens(later.words));
    let (Some(last), Some(first)) = (before.last(), after.first()) else { return Sequel { link: " ", chance: 0.0 } };
    let joined = |link, chance| Sequel { link, chance };
    let (old, new) = (&earlier.reading.topic, &later.reading.topic);
    let starts_again =
        before.len() > 1 && after.iter().map(|it| &it.key).take(before.len()).eq(before.iter().map(|it| &it.key));
    let adds = matches!(first.cue(), Some(Cue::And | Cue::Add | Cue::Another | Cue::With))
        || after.iter().any(|it| matches!(it.cue(), Some(Cue::Add | Cue::Another | Cue::More)));
    let repeats = !adds && old.items.iter().any(|item| new.items.contains(item));
    let has_details = earlier.reading.details != Details::default();
    let opens_sentence = ENGLISH.words.subjects.has(&first.word) && !later.names_something() || first.is_asked;
    let says_what_else = is_correction(&after[1..]) || after.iter().any(|it| it.number.is_some());
    if starts_again || super::spoken::is_bare_stop(later.words) {
        joined(" ", 0.0)
    } else if is_unfinished(last) && !repeats && earlier.reading.answer.is_none() && !last.is_asked && !opens_sentence
        || super::spoken::trails_off(earlier.words)
    {
        joined(" ", 1.0)
    } else if !earlier.asks_for_change() && !has_details {
        joined(" ", 0.0)
    } else if repeats {
        let is_whole = old.items.iter().all(|item| new.items.contains(item));
        // The "no" of "a burger with no onions" corrects nothing.
        let dish = later.reading.names.first().map_or(0, |name| name.start);
        let lead = &after[..after.iter().take_while(|it| it.source.start < dish).count()];
        let is_changing = after.iter().any(|it| matches!(it.cue(), Some(Cue::Change | Cue::Instead | Cue::Off)));
        let corrects = is_correction(lead) || is_changing;
        let is_restated = is_whole && later.asks_for_change() && !has_details && !corrects;
        joined(if corrects { ", " } else { ", I mean " }, if is_restated { 0.0 } else { 1.0 })
    } else if old.items.is_empty() && !old.options.is_empty() && !new.items.is_empty() && !first.is_function_word() {
        // "A large … latte."
        joined(" ", 1.0)
    } else if later.reading.answer == Some(YesOrNo::No) && !later.names_something() && !says_what_else {
        joined(", ", if has_details { 1.0 } else { 0.0 })
    } else if !new.items.is_empty() && !adds && !is_correction(&after) && later.asks_for_change() && !has_details {
        // A second dish with no "and" may be an addition, or a correction of a misheard first one.
        joined(", and ", 0.65)
    } else if later.reading.is_question || !later.names_something() && later.reading.left_over.len() > 1 {
        joined(". ", if earlier.reading.details.allergies.is_empty() { 0.55 } else { 1.0 })
    } else {
        joined(if matches!(first.cue(), Some(Cue::With | Cue::And)) { " " } else { ", " }, 1.0)
    }
}

/// The earlier words without their full stop, the link, and the later words.
pub fn join(earlier: &str, link: &str, later: &str) -> String {
    let is_question = link == ". " && earlier.ends_with('?');
    let link = if is_question { "? " } else { link };
    format!(
        "{}{link}{}",
        earlier.trim_end_matches(['.', ',', '!', '?', '…', '-', ' ']),
        later.trim_start_matches(['.', '…', ' '])
    )
}

fn is_unfinished(last: &Token) -> bool {
    let is_answer = matches!(last.cue(), Some(Cue::Yes | Cue::Agree | Cue::Deny | Cue::Plain | Cue::Correct));
    last.is_function_word()
        && !is_answer
        && !ENGLISH.turns.closing.has(&last.word)
        && !ENGLISH.words.greetings.has(&last.word)
}

fn is_correction(tokens: &[Token]) -> bool {
    (0..tokens.len()).filter_map(|at| token::longest(&tokens[at..], |it| ENGLISH.cues.get(it))).any(|(_, cue)| {
        use Cue::*;
        matches!(cue, Correct | Change | Instead | InsteadOf | Remove | Clear | No | Not | Off | Only)
    })
}

/// Each way to cut a turn in two where a new clause may begin.
pub fn halves(text: &str) -> Vec<(&str, &str)> {
    const LINKS: [&str; 4] = ["and", "also", "but", "plus"];
    const OPENINGS: [&str; 12] =
        ["i", "i'd", "i'll", "i'm", "we", "we'll", "can", "could", "do", "is", "where", "what"];
    const MOST: usize = 8;
    let cut = |(at, _)| {
        let (before, after) = (&text[..at], text[at..].trim_start());
        let (first, rest) = after.split_once(' ').unwrap_or((after, ""));
        let word = first.to_lowercase().replace('’', "'");
        let is_link = LINKS.contains(&word.as_str());
        let is_cut =
            is_link || before.ends_with([',', '.', '?', '!', ';']) || OPENINGS.contains(&word.trim_end_matches("'s"));
        is_cut.then_some((before, if is_link { rest } else { after }))
    };
    text.match_indices(' ').filter_map(cut).take(MOST).collect()
}
