//! What belongs to one visit alone: its dishes, its guest's name, its total and its number. A taught line has them
//! only in slots.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;
use understudy_english::spoken::{Familiarity, familiarity};
use understudy_orders::{OrderEffect, OrderSlot};
use understudy_script::{Cue, Mode, PlayedBy, Rule, Scenario, Script, Template};

use crate::pattern;
use crate::suggest::Meanings;

pub const NO_NAME: &str = "Guest";

static MONEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)[$£€¥] ?\d+(?:[.,]\d+)*|\d+(?:[.,]\d+)* ?(?:[$£€]|(?:dollar|pound|euro|buck|quid)s?\b)|\b\d+[.,]\d\d\b",
    )
});
static INTRODUCTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b([A-Z][^\s,.?!]+) here[,.]"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:number|order|ticket) #?(\d+)\b"));

#[derive(Clone, Default)]
pub struct Particulars {
    /// Each word of each name, in lower case.
    names: BTreeSet<String>,
    pub has_order: bool,
    wants_name: bool,
}

impl Particulars {
    pub fn note_name(&mut self, name: &str) {
        self.names.extend(word_spans(name).map(|span| name[span].to_lowercase()));
    }

    /// The name that a guest's words give, at this point.
    pub fn name_in(&self, words: &str, meanings: &Meanings) -> Option<String> {
        if self.wants_name { meanings.read_as_name(words) } else { meanings.read(words) }.details.name
    }

    /// Takes in a step that has its tags.
    pub fn note(&mut self, cue: &Cue, scenario: &Scenario, meanings: &Meanings) {
        let line = Template::parse(&cue.text).unwrap_or_default();
        let rule = scenario.act(&cue.role, &cue.name, Mode::Speech).map(|act| scenario.rule(act));
        if scenario.roles.get(&cue.role) == Some(&PlayedBy::Guest) {
            INTRODUCTION
                .captures_iter(&cue.text)
                .filter(|it| familiarity(&it[1]) == Familiarity::Unknown)
                .for_each(|it| self.note_name(&it[1]));
            let slotted = line.gaps().find(|(slot, _)| *slot == OrderSlot::Name.as_ref()).map(|(_, it)| it.to_owned());
            slotted.or_else(|| self.name_in(&line.as_written(), meanings)).iter().for_each(|it| self.note_name(it));
        }
        self.has_order |= rule.is_some_and(|rule| rule.has(OrderEffect::Edit));
        self.wants_name = rule.is_some_and(|rule| rule.has(OrderEffect::AskName));
    }

    /// Where a text has the guest's name. A name that is also a word, such as Will, counts only with its capital and
    /// where it opens no question, or where the text `gives_it` and has no such place.
    pub fn name_spans(&self, text: &str, gives_it: bool) -> Vec<Range<usize>> {
        let spans: Vec<_> =
            word_spans(text).filter(|it| self.names.contains(&text[it.clone()].to_lowercase())).collect();
        let is_plain = |span: &Range<usize>| {
            let (before, word, after) = (text[..span.start].trim_end(), &text[span.clone()], &text[span.end..]);
            let opens_sentence = before.is_empty() || before.ends_with(['.', '?', '!']);
            let opens_question =
                opens_sentence && after.find(['.', '?', '!', ',']).is_some_and(|end| after[end..].starts_with('?'));
            familiarity(word) == Familiarity::Unknown || word.starts_with(char::is_uppercase) && !opens_question
        };
        if gives_it && !spans.iter().any(is_plain) { spans } else { spans.into_iter().filter(is_plain).collect() }
    }

    /// Where a line of the kiosk's has this visit's name, total or number.
    pub fn spans(&self, text: &str) -> Vec<(Range<usize>, OrderSlot)> {
        let names = self.name_spans(text, false);
        let names = names.chunk_by(|a, b| a.end + 1 == b.start).map(|run| run[0].start..run[run.len() - 1].end);
        let mut spans: Vec<_> = names.map(|span| (span, OrderSlot::Name)).collect();
        if self.has_order {
            spans.extend(MONEY.find_iter(text).map(|it| (it.range(), OrderSlot::Total)));
            spans.extend(NUMBER.captures_iter(text).filter_map(|it| Some((it.get(1)?.range(), OrderSlot::Number))));
        }
        spans
    }

    /// The words with "Guest" for the guest's name.
    pub fn as_guest(&self, text: &str, meanings: &Meanings) -> String {
        let is_only_a_name = word_spans(text).all(|span| self.names.contains(&text[span].to_lowercase()));
        let spans = self.name_spans(text, is_only_a_name || meanings.read(text).details.name.is_some());
        let mut text = text.to_owned();
        spans.into_iter().rev().for_each(|span| text.replace_range(span, NO_NAME));
        text
    }

    /// The words without the guest's name, and without the comma that set it off.
    pub fn unnamed(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for span in self.name_spans(&text, false).into_iter().rev() {
            let (before, after) = (text[..span.start].trim_end_matches([',', ' ']), &text[span.end..]);
            text = format!(
                "{before}{}",
                if before.is_empty() { after.trim_start_matches([',', '!', ' ']) } else { after }
            );
        }
        text
    }
}

pub fn has_money(text: &str) -> bool {
    MONEY.is_match(text)
}

fn word_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let start_of = move |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(move |word| start_of(word)..start_of(word) + word.len())
}

/// Where a text names dishes in whole words, for a slot. Only a guest's `items` and `topic` may come more than once, so
/// any other slot takes all from the first name to the last.
pub fn dish_spans(text: &str, slot: OrderSlot, meanings: &Meanings) -> Vec<(Range<usize>, OrderSlot)> {
    let mut spans = meanings.read(text).names;
    spans.retain(|it| {
        !text[..it.start].ends_with(char::is_alphanumeric) && !text[it.end..].starts_with(char::is_alphanumeric)
    });
    if !matches!(slot, OrderSlot::Items | OrderSlot::Topic) {
        spans = Vec::from_iter(spans.first().zip(spans.last()).map(|(first, last)| first.start..last.end));
    }
    spans.into_iter().map(|span| (span, slot)).collect()
}

/// The text with those stretches in slots. Of two that overlap the earlier counts. A text that has slots stays as it is.
pub fn marked(text: &str, mut spans: Vec<(Range<usize>, OrderSlot)>) -> String {
    spans.sort_by_key(|(span, _)| span.start);
    let (mut marked, mut at) = (String::new(), 0);
    for (span, slot) in spans {
        if span.start >= at && !text.contains('{') {
            marked += &format!("{}{{{slot}: {}}}", &text[at..span.start], &text[span.clone()]);
            at = span.end;
        }
    }
    marked + &text[at..]
}

/// The text with its dishes in a slot; `None` if it has none, or has slots already.
pub fn with_dishes_marked(text: &str, slot: OrderSlot, meanings: &Meanings) -> Option<String> {
    Some(marked(text, dish_spans(text, slot, meanings))).filter(|marked| marked != text)
}

/// A guest's words as a line of the set that has this rule.
pub fn as_example_of(rule: &Rule, text: &str, meanings: &Meanings) -> String {
    let slot = if rule.has(OrderEffect::Edit) { OrderSlot::Items } else { OrderSlot::Topic };
    marked(text, dish_spans(text, slot, meanings))
}

/// Each step in which the kiosk would tell later guests of this one's things, with what to do about it.
pub fn leaks(script: &Script, scenario: &Scenario, meanings: &Meanings) -> Vec<(usize, String)> {
    let (mut visit, mut leaks) = (Particulars::default(), Vec::new());
    for (at, cue) in script.cues.iter().enumerate() {
        if !cue.junk && !cue.is_action && scenario.roles.get(&cue.role) == Some(&PlayedBy::Kiosk) {
            let words = Template::parse(&cue.text).unwrap_or_default().own_words();
            leaks.extend(visit.spans(&words).into_iter().map(|(span, slot)| {
                let word = &words[span];
                (at, format!("Every guest would hear “{word}”. Take it out, or write it as {{{slot}: {word}}}."))
            }));
        }
        visit.note(cue, scenario, meanings);
    }
    leaks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_also_a_word_counts_only_as_a_name() {
        let mut visit = Particulars { has_order: true, ..Particulars::default() };
        visit.note_name("Will");
        let mark = |text| marked(text, visit.spans(text));
        assert_eq!(mark("How long will it take? Will it be hot?"), "How long will it take? Will it be hot?");
        assert_eq!(
            mark("That will be $9.80, Will. You're number 14."),
            "That will be {total: $9.80}, {name: Will}. You're number {number: 14}."
        );
        assert_eq!(visit.name_spans("it's for will", true).len(), 1);
        assert_eq!(
            ["Upstairs, Will.", "Will, it's upstairs."].map(|it| visit.unnamed(it)),
            ["Upstairs.", "it's upstairs."]
        );
    }
}
