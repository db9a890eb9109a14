//! The word lists of `english.toml` and `words.toml`, as types.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;

/// The one copy of the lists.
const TEXT: &str = concat!(include_str!("english.toml"), include_str!("words.toml"));

pub static ENGLISH: LazyLock<English> =
    LazyLock::new(|| toml::from_str(TEXT).expect("the word lists are checked by every test"));

/// What a function word or phrase does in an order. `english.toml` lists the words of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    Article,
    The,
    It,
    Them,
    OfThem,
    All,
    WholeOrder,
    Other,
    Another,
    More,
    Times,
    Measure,
    Side,
    Aside,
    And,
    Or,
    But,
    With,
    On,
    To,
    For,
    No,
    Not,
    Remove,
    Clear,
    Undo,
    Off,
    Light,
    Extra,
    Add,
    Change,
    Correct,
    Instead,
    InsteadOf,
    From,
    Only,
    Request,
    Ask,
    AskAnywhere,
    Remark,
    Yes,
    Agree,
    Deny,
    Plain,
    /// "Meal" in "make it a meal". It has no list, since it is a cue only on a menu with set meals.
    Meal,
    Filler,
}

/// Words or phrases, written with commas between them.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub struct List {
    in_order: Vec<String>,
    set: HashSet<String>,
}

impl From<String> for List {
    fn from(text: String) -> Self {
        let in_order: Vec<String> = text.split(',').map(|entry| entry.trim().to_owned()).collect();
        Self { set: in_order.iter().cloned().collect(), in_order }
    }
}

impl List {
    pub fn has(&self, entry: &str) -> bool {
        self.set.contains(entry)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.in_order.iter().map(String::as_str)
    }

    pub fn place_of(&self, entry: &str) -> Option<usize> {
        self.iter().position(|it| it == entry)
    }
}

/// Every cue, by its words.
#[derive(Debug, Deserialize)]
#[serde(from = "BTreeMap<Cue, List>")]
pub struct Cues(HashMap<String, Cue>);

impl From<BTreeMap<Cue, List>> for Cues {
    fn from(lists: BTreeMap<Cue, List>) -> Self {
        Self(lists.iter().flat_map(|(&cue, list)| list.iter().map(move |phrase| (phrase.to_owned(), cue))).collect())
    }
}

impl Cues {
    pub fn get(&self, phrase: &str) -> Option<Cue> {
        self.0.get(phrase).copied()
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct English {
    pub takes_is: List,
    pub dangling: List,
    pub synonyms: Vec<List>,
    pub group_synonyms: Vec<List>,
    pub opposites: Vec<List>,
    pub sounds: Vec<String>,
    pub near_sounds: List,
    pub spelled_out: HashMap<String, String>,
    pub endings: BTreeMap<String, String>,
    pub same_word: HashMap<String, String>,
    pub plurals: BTreeMap<String, String>,
    pub numbers: Numbers,
    pub money: HashMap<String, String>,
    pub placing: Placing,
    pub cues: Cues,
    pub rewording: Rewording,
    pub notes: Notes,
    pub later: Later,
    pub diners: Diners,
    pub limits: Limits,
    pub figures: Figures,
    pub talk: Talk,
    pub exceptions: Exceptions,
    pub answers: Answers,
    pub turns: Turns,
    pub splitting: Splitting,
    pub names: Names,
    pub details: DetailCues,
    pub allergens: Allergens,
    pub words: Words,
}

#[derive(Debug, Deserialize)]
pub struct Numbers {
    pub units: List,
    pub tens: List,
    pub scales: HashMap<String, u32>,
    pub phrases: HashMap<String, u32>,
    pub vague: HashMap<String, u32>,
    pub sound_alikes: HashMap<String, u32>,
    pub places: List,
}

#[derive(Debug, Deserialize)]
pub struct Placing {
    pub size_groups: List,
    pub groups_before: List,
    pub sizes: List,
    pub adjectives: List,
    pub containers: List,
    pub after_head: List,
}

#[derive(Debug, Deserialize)]
pub struct Rewording {
    pub fewer: List,
    pub back: List,
    pub meals: List,
    pub numbered: List,
    pub likewise: List,
    pub each: List,
    pub faults: List,
    pub plainly: HashMap<String, String>,
    pub varieties: HashMap<String, List>,
}

#[derive(Debug, Deserialize)]
pub struct Notes {
    pub ways: List,
    pub qualities: List,
    pub degrees: List,
    pub leaving: List,
    pub beside: List,
}

#[derive(Debug, Deserialize)]
pub struct Later {
    pub times: List,
    pub plain: List,
    pub serving: List,
    pub holding: List,
    pub doubting: List,
    pub now: List,
}

#[derive(Debug, Deserialize)]
pub struct Diners {
    pub women: List,
    pub men: List,
    pub either: List,
    pub distinct: List,
}

#[derive(Debug, Deserialize)]
pub struct Limits {
    pub under: List,
    pub up_to: List,
    pub up_to_after: List,
    pub over: List,
    pub cheapest: List,
    pub dearest: List,
    pub diets: BTreeMap<String, String>,
}

#[derive(Debug, Deserialize)]
pub struct Figures {
    pub labels: List,
    pub measures: List,
    pub before_time: List,
    pub leads: List,
}

#[derive(Debug, Deserialize)]
pub struct Talk {
    pub other_times: List,
    pub still_now: List,
    pub joining: List,
    pub others: List,
    pub strangers: List,
    pub advice: List,
    pub telling: List,
    pub past: List,
    pub wishing: List,
    pub own_wishing: List,
    pub urging: List,
    pub ordered: List,
    pub linking: List,
    pub accepting: List,
    pub adverbs: List,
}

#[derive(Debug, Deserialize)]
pub struct Exceptions {
    pub markers: List,
    pub keeping: List,
    pub never_last: List,
}

#[derive(Debug, Deserialize)]
pub struct Answers {
    pub beside_yes: List,
    pub reservations: List,
    pub neither: List,
    pub latter: List,
    pub say_again: List,
    pub beside_verdict: List,
}

#[derive(Debug, Deserialize)]
pub struct Turns {
    pub parting: List,
    pub retracting: List,
    pub new: List,
    pub guests: List,
    pub arriving: List,
    pub disowning: List,
    pub closing: List,
}

#[derive(Debug, Deserialize)]
pub struct Splitting {
    pub verbs: List,
    pub bills: List,
    pub paying: List,
    pub apart: List,
    pub idioms: List,
    pub evenly: List,
    pub halves: List,
    pub own: List,
    pub by_dish: List,
    pub after_count: List,
    pub before_count: List,
    pub refusals: List,
}

#[derive(Debug, Deserialize)]
pub struct Names {
    pub firm: List,
    pub loose: List,
    pub before: List,
    pub after: List,
    pub explaining: List,
    pub titles: List,
    pub also_words: List,
    pub never: List,
    pub foreign: List,
}

#[derive(Debug, Deserialize)]
pub struct DetailCues {
    pub takeaway: List,
    pub staying: List,
    pub not_takeaway: List,
    pub note: List,
    pub allergic_to: List,
    pub allergy: List,
    pub not_allergic: List,
    pub tolerating: List,
    pub before_allergy: List,
    pub conditions: HashMap<String, String>,
}

#[derive(Debug, Deserialize)]
pub struct Allergens {
    pub families: Vec<List>,
    pub same: Vec<List>,
    pub usual: List,
    pub misheard: HashMap<String, String>,
    pub countable: List,
    pub not_dairy: List,
}

#[derive(Debug, Deserialize)]
pub struct Words {
    pub also_names: List,
    pub offering: List,
    pub greetings: List,
    pub subjects: List,
    pub before_idle_stop: List,
    pub before_option: List,
    pub beside_option: List,
    pub beside_stop: List,
    pub hesitations: List,
    pub units: List,
    pub never_short: List,
    pub negating: List,
    pub degrees: List,
    pub parts: List,
    pub countable: List,
    pub kinds: List,
    pub diets: List,
    pub pleasantries: List,
    pub at_home: List,
    pub preparations: List,
    pub common: List,
    pub things: List,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_phrase_is_listed_as_two_cues() {
        let file: toml::Table = toml::from_str(TEXT).unwrap();
        let lists: BTreeMap<Cue, List> = file["cues"].clone().try_into().unwrap();
        for (&cue, list) in &lists {
            list.iter().for_each(|phrase| assert_eq!(ENGLISH.cues.get(phrase), Some(cue), "{phrase}"));
        }
    }
}
