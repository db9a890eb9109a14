//! Meanings to words.

mod dish;

use dish::a;
pub use dish::changed;
pub(super) use dish::{described, spoken_name};
use understudy_meaning::SPEAKER;
use understudy_menu::{Line, Menu, MenuEntry};
use understudy_wire::{Currency, Money, Share};

use super::english::ENGLISH;
use super::marks::diners::UNNAMED;
use super::{inflect, number, token};

/// Where an option is said, in the order of saying.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Position {
    Size,
    Adjective,
    Container,
    With,
}

pub(super) fn place(option: &MenuEntry) -> Position {
    let placing = &ENGLISH.placing;
    let words = token::tokens(&option.name);
    let group = token::keys(&option.group).pop().unwrap_or_default();
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return Position::With };
    let is_phrase = words.len() > 1 && ["a", "no", "with", "all", "on", "in"].contains(&first.word.as_str());
    let ends_in = |list: &super::english::List| list.has(&last.word) || list.has(&last.key);
    let is_participle = last.word.len() > 4 && last.word.ends_with("ed") && !last.word.ends_with("eed");
    if is_phrase {
        Position::With
    } else if words.len() == 1 && ends_in(&placing.containers) {
        Position::Container
    } else if placing.size_groups.has(&group) || ends_in(&placing.sizes) {
        Position::Size
    } else if ends_in(&placing.adjectives)
        || is_participle
        || placing.groups_before.has(&group) && !inflect::is_plural(&last.word)
    {
        Position::Adjective
    } else {
        Position::With
    }
}

/// "two large lattes with oat milk and no foam"
pub fn line(menu: &Menu, line: &Line) -> String {
    line_in(Voice::Kiosk, menu, line)
}

/// Who says a line.
#[derive(Clone, Copy, PartialEq)]
enum Voice {
    Guest,
    Kiosk,
}

fn line_in(voice: Voice, menu: &Menu, line: &Line) -> String {
    format!("{} {}{}", number::in_words(line.quantity), described(menu, line, true), for_whom(voice, line))
}

/// What follows a dish: its notes, its diner and its time.
fn for_whom(voice: Voice, line: &Line) -> String {
    let whom = |diner: &str| match (diner, voice) {
        (SPEAKER, Voice::Guest) => "me".to_owned(),
        (_, Voice::Guest) if !UNNAMED.contains(&diner) => format!("my {diner}"),
        _ => self::diner(diner),
    };
    let notes = line.notes.iter().map(|note| format!(" ({note})"));
    let diner = line.diner.iter().map(|diner| format!(" for {}", whom(diner)));
    notes.chain(diner).chain(line.is_later.then(|| " for later".to_owned())).collect()
}

/// "you", "your daughter", "him"
pub fn diner(diner: &str) -> String {
    match diner {
        SPEAKER => "you".to_owned(),
        _ if UNNAMED.contains(&diner) => diner.to_owned(),
        _ => format!("your {diner}"),
    }
}

/// "your", "your daughter's", "his"
pub fn whose(diner: &str) -> String {
    match diner {
        SPEAKER => "your".to_owned(),
        "her" => "her".to_owned(),
        "him" => "his".to_owned(),
        _ if diner.ends_with('s') => format!("your {diner}'"),
        _ => format!("your {diner}'s"),
    }
}

/// "the large latte with oat milk"
pub fn the_line(menu: &Menu, line: &Line) -> String {
    format!("the {}", described(menu, line, false))
}

/// "one latte, two muffins and one tea"
pub fn lines(menu: &Menu, lines: &[Line]) -> String {
    joined(&lines.iter().map(|it| line(menu, it)).collect::<Vec<_>>())
}

/// The guest's sentence for a change: "One latte, please.", "Make that a large latte.", "Take off the tea."
pub fn edit(menu: &Menu, before: &[Line], after: &[Line]) -> String {
    let lines =
        |menu, lines: &[Line]| joined(&lines.iter().map(|it| line_in(Voice::Guest, menu, it)).collect::<Vec<_>>());
    let (gone, new) = (Line::beyond(before, after), Line::beyond(after, before));
    let is_whole = |line: &Line| !after.iter().any(|kept| kept.is_like(line));
    let pointed_at = |it: &Line| {
        let has_rival = before.iter().any(|other| other.item == it.item && !other.is_like(it));
        let short = if has_rival { it.clone() } else { Line { quantity: it.quantity, ..Line::of(it.item) } };
        if is_whole(it) { the_line(menu, &short) } else { line(menu, &short) }
    };
    let old = joined(&gone.iter().map(pointed_at).collect::<Vec<_>>());
    let is_all_new = !gone.is_empty() && gone.len() == before.len() && gone.iter().all(is_whole);
    sentence(&match (&gone[..], &new[..]) {
        ([], []) => "Leave it as it is.".to_owned(),
        ([], _) if before.is_empty() => format!("{}, please.", lines(menu, &new)),
        ([], _) => format!("Add {}, please.", lines(menu, &new)),
        (_, []) => format!("Take off {old}."),
        ([was], [is]) if Line { is_later: is.is_later, ..was.clone() } == *is => {
            format!("Bring {old} {}.", if is.is_later { "later" } else { "now" })
        }
        (_, [one]) if is_all_new && one.quantity == 1 => {
            format!("Make that {}{}.", a(&described(menu, one, true)), for_whom(Voice::Guest, one))
        }
        _ if is_all_new => format!("Make that {}.", lines(menu, &new)),
        _ => format!("Change {old} to {}.", lines(menu, &new)),
    })
}

/// "a, b and c", with the given last word.
pub fn list<S: AsRef<str>>(parts: &[S], last: &str) -> String {
    let parts: Vec<&str> = parts.iter().map(AsRef::as_ref).collect();
    match parts.split_last() {
        Some((end, start)) if !start.is_empty() => format!("{} {last} {end}", start.join(", ")),
        _ => parts.concat(),
    }
}

/// "$3.50" from 350 and "USD".
pub fn money(amount: Money, currency: Currency) -> String {
    match ENGLISH.money.get(currency.code()) {
        Some(symbol) if amount < Money::ZERO => format!("-{symbol}{}", (-amount).figure(currency)),
        Some(symbol) => format!("{symbol}{}", amount.figure(currency)),
        None => amount.written(currency),
    }
}

/// "$6.50 for you and $4.00 for your daughter", or "$5.00 each".
pub fn shares(shares: &[Share], currency: Currency) -> String {
    let unpaid: Vec<&Share> = shares.iter().filter(|it| !it.paid && it.amount > Money::ZERO).collect();
    if let [first, _, ..] = unpaid[..]
        && unpaid.iter().all(|it| it.amount == first.amount && it.items.is_empty())
    {
        return format!("{} each", money(first.amount, currency));
    }
    let share = |(at, share): (usize, &&Share)| {
        let whose = match (share.diner.as_deref(), &share.items[..]) {
            (Some(SPEAKER), _) => " for you".to_owned(),
            (Some(diner @ ("him" | "her")), _) => format!(" for {diner}"),
            (Some(diner), _) => format!(" for your {diner}"),
            (None, []) => String::new(),
            (None, _) if at > 0 && at + 1 == unpaid.len() => " for the rest".to_owned(),
            (None, items) => format!(" for the {}", list(items, "and")),
        };
        format!("{}{whose}", money(share.amount, currency))
    };
    list(&unpaid.iter().enumerate().map(share).collect::<Vec<_>>(), "and")
}

/// The text with the first letter of each sentence in upper case.
pub fn sentence(text: &str) -> String {
    let mut starts_sentence = true;
    let capitalized = |word: &str| {
        let is_first = starts_sentence;
        let is_abbreviation = ENGLISH.same_word.contains_key(&word.trim_end_matches(['.', ' ']).to_lowercase());
        starts_sentence = word.trim_end().ends_with(['.', '!', '?']) && !is_abbreviation || is_first && word == " ";
        let mut letters = word.chars();
        match letters.next() {
            Some(first) if is_first => first.to_uppercase().chain(letters).collect(),
            _ => word.to_owned(),
        }
    };
    text.split_inclusive(' ').map(capitalized).collect()
}

/// A comma keeps the last line from sounding like one more option of the line before it.
fn joined(lines: &[String]) -> String {
    match lines {
        [start @ .., end] if start.iter().any(|line| line.contains(" with ") || line.contains(',')) => {
            format!("{}, and {end}", start.join(", "))
        }
        _ => list(lines, "and"),
    }
}
