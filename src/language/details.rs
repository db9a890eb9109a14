//! What a guest volunteers beside the order: a note, allergies, a name, and where it will be eaten.

use std::ops::Range;

use super::allergy::is_allergen;
use super::english::{Cue, ENGLISH, List};
use super::lexicon::Lexicon;
use super::token::{self, Pause, Token};
use super::{Details, inflect, likeness, phrase};

const LONGEST_NAME: usize = 3;

/// Takes the details out of the tokens, so that an allergy to almonds never orders them.
pub fn take(lexicon: &Lexicon, text: &str, tokens: &mut Vec<Token>, wants_name: bool) -> Details {
    let mut taker = Taker { lexicon, text, tokens };
    // An allergy counts even when it is stated inside a note.
    let mut in_note = Vec::new();
    let note = taker.note(&mut in_note);
    let mut allergies = taker.allergies();
    allergies.extend(Taker { lexicon, text, tokens: &mut in_note }.allergies());
    allergies.dedup();
    let takeaway = taker.takeaway();
    Details { note, allergies, takeaway, name: taker.name(wants_name) }
}

/// A nut allergy is an allergy to nuts.
fn as_it_is_listed(food: String) -> String {
    let last = food.rsplit(' ').next().unwrap_or_default();
    if ENGLISH.allergens.countable.has(last) { inflect::plural(&food) } else { food }
}

struct Taker<'a> {
    lexicon: &'a Lexicon,
    text: &'a str,
    tokens: &'a mut Vec<Token>,
}

impl Taker<'_> {
    /// Where the list's phrases are.
    fn find(&self, list: &List) -> Vec<Range<usize>> {
        let phrase_at = |at: usize| token::longest(&self.tokens[at..], |phrase| list.has(phrase).then_some(()));
        (0..self.tokens.len()).filter_map(|at| Some(at..at + phrase_at(at)?.0)).collect()
    }

    fn remove(&mut self, span: Range<usize>) -> Vec<Token> {
        let removed: Vec<Token> = self.tokens.drain(span.clone()).collect();
        if let (Some(next), Some(first)) = (self.tokens.get_mut(span.start), removed.first()) {
            next.pause = next.pause.max(first.pause);
        }
        removed
    }

    fn note(&mut self, taken: &mut Vec<Token>) -> Option<String> {
        let starts_clause =
            |at: usize| at == 0 || self.tokens[at].pause != Pause::None || self.tokens[at - 1].cue() == Some(Cue::And);
        let mut cues = self.find(&ENGLISH.details.note).into_iter();
        let cue = cues.find(|cue| cue.end < self.tokens.len() && (cue.len() > 1 || starts_clause(cue.start)))?;
        let end = (cue.end + 1..self.tokens.len()).find(|&at| self.tokens[at].pause == Pause::Stop);
        *taken = self.remove(cue.start..end.unwrap_or(self.tokens.len()));
        Some(token::as_written(self.text, &taken[cue.len()..]).to_owned())
    }

    fn allergies(&mut self) -> Vec<String> {
        let mut allergies = Vec::new();
        while let Some(cue) = self.find(&ENGLISH.details.allergic_to).into_iter().next() {
            let (foods, length) = self.foods(self.tokens[cue.end..].iter(), false);
            allergies.extend(foods.into_iter().filter(|_| !self.is_denied(cue.start)));
            self.remove(cue.start..cue.end + length);
        }
        while let Some(cue) = self.find(&ENGLISH.details.allergy).into_iter().next() {
            let (foods, length) = self.foods(self.tokens[..cue.start].iter().rev(), true);
            allergies
                .extend(foods.into_iter().rev().filter(|_| !self.is_denied(cue.start - length)).map(as_it_is_listed));
            self.remove(cue.start - length..cue.end);
        }
        allergies.extend(self.tokens.iter().filter_map(|token| ENGLISH.details.conditions.get(&token.key).cloned()));
        self.tokens.retain(|token| !ENGLISH.details.conditions.contains_key(&token.key));
        allergies
    }

    /// "I am not allergic", "I do not have a nut allergy".
    fn is_denied(&self, at: usize) -> bool {
        let is_passed = |token: &&Token| {
            token.pause == Pause::None && (token.word == "have" || matches!(token.cue(), Some(Cue::Article | Cue::Ask)))
        };
        let before = self.tokens[..at].iter().rev().find(|token| !is_passed(token));
        self.tokens[at].pause == Pause::None && before.is_some_and(|token| token.word == "not")
    }

    /// The list of foods that the tokens start with, and how many tokens it takes.
    fn foods<'t>(&self, tokens: impl Iterator<Item = &'t Token>, is_backwards: bool) -> (Vec<String>, usize) {
        let mut foods: Vec<Vec<&str>> = Vec::new();
        let (mut length, mut starts_food, mut last_pause) = (0, true, Pause::None);
        for (at, token) in tokens.enumerate() {
            let pause = if is_backwards { std::mem::replace(&mut last_pause, token.pause) } else { token.pause };
            let is_link = matches!(token.cue(), Some(Cue::And | Cue::Or));
            let is_lead = foods.is_empty()
                && !is_backwards
                && pause == Pause::None
                && (["all", "any", "the", "both"].contains(&token.word.as_str()) || token.is_common() && at < 2);
            let is_food = is_allergen(&token.word)
                || !token.is_function_word() && !token.is_common() && !ENGLISH.words.degrees.has(&token.word);
            // After a comma the guest may be ordering again: "allergic to nuts, latte please".
            let is_order =
                pause == Pause::Comma && at > 0 && !is_allergen(&token.word) && self.lexicon.names_item(token);
            if pause == Pause::Stop && at > 0 || is_order || !(is_link || is_lead || is_food) {
                break;
            }
            let follows_allergen = is_allergen(&token.word)
                && foods.last().is_some_and(|food| {
                    food.iter().all(|it| is_allergen(it)) && token.word.ends_with('s') && food[0].ends_with('s')
                });
            starts_food |= is_link || pause == Pause::Comma || follows_allergen;
            if is_food && !is_link {
                if std::mem::take(&mut starts_food) {
                    foods.push(Vec::new());
                }
                if let Some(food) = foods.last_mut() {
                    food.insert(if is_backwards { 0 } else { food.len() }, &token.word);
                }
                length = at + 1;
            }
        }
        (foods.iter().map(|food| food.join(" ")).collect(), length)
    }

    fn takeaway(&mut self) -> Option<bool> {
        let cues = &ENGLISH.details;
        let exceptions = self.find(&cues.not_takeaway);
        let is_excepted = |span: &Range<usize>| {
            // "A latte to go with oat milk" is to go; "I'd like to go with a latte" is not.
            let follows_name = span.start > 0 && self.lexicon.knows(&self.tokens[span.start - 1]);
            let goes_with_pointer = self
                .tokens
                .get(span.end + 1)
                .is_some_and(|it| matches!(it.cue(), Some(Cue::It | Cue::The | Cue::Them)));
            (!follows_name || goes_with_pointer)
                && exceptions.iter().any(|it| it.start <= span.start && span.end <= it.end)
        };
        let leaving = self.find(&cues.takeaway).into_iter().map(|span| (span, true));
        let mut said: Vec<_> = leaving.chain(self.find(&cues.staying).into_iter().map(|span| (span, false))).collect();
        said.retain(|(span, _)| !is_excepted(span));
        said.sort_by_key(|(span, _)| span.start);
        said.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        let mut takeaway = None;
        for (span, is_leaving) in said.into_iter().rev() {
            let is_negated = span.start > 0 && self.tokens[span.start - 1].word == "not";
            takeaway = takeaway.or(Some(is_leaving != is_negated));
            self.remove(span.start - usize::from(is_negated)..span.end);
        }
        takeaway
    }

    fn name(&mut self, wants_name: bool) -> Option<String> {
        let is_capitalized =
            |token: &Token| self.text[token.source.clone()].starts_with(char::is_uppercase) && token.word != "i";
        let is_menu_word =
            |at: usize| likeness::hearings(self.lexicon, self.tokens, at, false).iter().any(|it| !it.needs_support);
        let is_strange = |at: usize| {
            let token = &self.tokens[at];
            let is_ordinary = token.is_function_word() || token.is_common() || token.is_thing() || token.is_kind();
            !is_ordinary && ENGLISH.numbers.places.place_of(&token.word).is_none() && !is_menu_word(at)
        };
        // "Bill" and "Will" are names where one is due.
        let could_be_name = |at: usize| {
            is_strange(at)
                || is_capitalized(&self.tokens[at])
                    && !self.tokens[at].is_function_word()
                    && !ENGLISH.details.not_names.has(&self.tokens[at].word)
                    && !is_menu_word(at)
        };
        let is_word = |at: usize| {
            self.tokens[at].number.is_none()
                && (!self.tokens[at].is_function_word() || is_capitalized(&self.tokens[at]))
        };
        let in_range = |cue: &Range<usize>| cue.end < self.tokens.len() && self.tokens[cue.end].pause != Pause::Stop;

        let firm = self
            .find(&ENGLISH.details.name)
            .into_iter()
            .filter(in_range)
            .find(|cue| is_word(cue.end) && (cue.len() > 1 || could_be_name(cue.end)));
        let loose = || {
            self.find(&ENGLISH.details.maybe_name).into_iter().filter(in_range).find(|cue| {
                let is_introduction = cue.len() > 1;
                let follows_name = cue.start > 0 && self.tokens[..cue.start].iter().any(|it| self.lexicon.knows(it));
                could_be_name(cue.end)
                    && (wants_name || is_capitalized(&self.tokens[cue.end]) || !is_introduction && follows_name)
            })
        };
        let bare = || {
            let content: Vec<usize> =
                (0..self.tokens.len()).filter(|&at| !self.tokens[at].is_function_word()).collect();
            let is_short = self.tokens.len() <= LONGEST_NAME + 1 && content.iter().all(|&at| could_be_name(at));
            content.first().filter(|_| wants_name && is_short).map(|&at| at..at)
        };
        let cue = firm.or_else(loose).or_else(bare)?;
        let more =
            (cue.end + 1..self.tokens.len()).take_while(|&at| self.tokens[at].pause == Pause::None && is_strange(at));
        let end = cue.end + 1 + more.take(LONGEST_NAME - 1).count();
        let removed = self.remove(cue.start..end);
        let written = token::as_written(self.text, &removed[cue.len()..]);
        Some(written.split_whitespace().map(phrase::sentence).collect::<Vec<_>>().join(" "))
    }
}
