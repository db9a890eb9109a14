//! What we know that Whisper does not: the words on the menu, and what the visit expects.

use std::collections::{BTreeSet, HashSet};
use std::ops::Bound;

use understudy_english::spoken::{Familiarity, familiarity, keys, last_thing_begun, trails_off};
use understudy_english::words;
use understudy_meaning::Names;
use understudy_wire::VisitId;

// How much likelier a word is at a kiosk than Whisper thinks, in nats. Ordinary words get something too, so that a
// guest who asks for what the menu lacks is not heard as asking for a sound-alike.
const MENU_WORD: f32 = 3.25;
/// Long words are the rare ones, which Whisper would sooner write as two short ones.
const EACH_LETTER_PAST_FIVE: f32 = 0.4;
pub(super) const FUNCTION_WORD: f32 = 3.0;
const ORDINARY_WORD: f32 = 2.0;
const LONE_ANSWER: f32 = 5.0;
/// More for a word that carries on a name, though less beside a function word, which comes beside anything.
const NEXT_IN_NAME: f32 = 3.0;
const SLIGHTLY_NEXT_IN_NAME: f32 = 1.0;
/// Less for one that leaves a name half said, and for the same word twice.
const BROKEN_NAME: f32 = -1.5;
const REPEATED_WORD: f32 = -3.0;
/// Longer function words, such as "double" and "light", count as the menu's when it has them.
const LONGEST_SLIGHT_WORD: usize = 4;
/// Words that a guest may say in any scenario.
const FIXED_ANSWERS: [&str; 4] = ["yes", "no", "stop", "goodbye"];

/// What the visit expects to hear next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    /// The texts of the options that context offers.
    pub expected: Vec<String>,
    /// The visit whose guest is being served, if one is.
    pub visit: Option<VisitId>,
}

/// Where in a turn a word comes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Position<'a> {
    /// First, in a turn so short that it may be the only one.
    Alone,
    /// After the word with this key, which is empty at the start.
    After(&'a str),
}

/// Words are compared by their keys, so that "12" is "twelve" and "teas" is "tea".
#[derive(Default)]
pub(super) struct Vocabulary {
    names: Vec<String>,
    spellings: BTreeSet<String>,
    menu_keys: HashSet<String>,
    /// The last key of each name, and of each item's name.
    ending_keys: HashSet<String>,
    item_keys: HashSet<String>,
    option_keys: HashSet<String>,
    /// Keys that are neighbours in some name.
    pairs: HashSet<(String, String)>,
    expected: Vec<Vec<String>>,
}

impl Vocabulary {
    pub fn of(names: &Names) -> Self {
        let (items, options) = (names.things.clone(), names.qualifiers.clone());
        let item_keys = items.iter().filter_map(|name| keys(name).pop()).collect();
        let option_keys = options.iter().flat_map(|name| keys(name)).collect();
        let names = [items, options].concat();
        let name_keys: Vec<Vec<String>> = names.iter().map(|name| keys(name)).collect();
        Self {
            spellings: names.iter().flat_map(|name| words(name)).collect(),
            menu_keys: name_keys.iter().flatten().cloned().collect(),
            pairs: name_keys
                .iter()
                .flat_map(|name| name.windows(2))
                .map(|two| (two[0].clone(), two[1].clone()))
                .collect(),
            item_keys,
            option_keys,
            ending_keys: name_keys.iter().filter_map(|name| name.last().cloned()).collect(),
            names,
            expected: Vec::new(),
        }
    }

    pub fn expect(&mut self, hints: &Hints) {
        self.expected = hints.expected.iter().map(|text| keys(text)).collect();
    }

    /// The names that are worth teaching. An option is left out if it adds only plain words to shorter names, as "a drop
    /// of lemon" does: Whisper can spell it anyway, and would recite it in place of an order that it finds hard.
    pub fn names_for_prompt(&self) -> Vec<String> {
        let mut by_length: Vec<&String> = self.names.iter().collect();
        by_length.sort_by_key(|name| words(name).len());
        let mut taught = HashSet::new();
        let is_worth_listing = |name: &&String| {
            let (words, keys) = (words(name), keys(name));
            let is_short = words.len() <= 2 && !words.iter().any(|word| is_small_word(word));
            let new_words =
                words.iter().filter(|&word| familiarity(word) == Familiarity::Unknown && taught.insert(word.clone()));
            new_words.count() > 0 || is_short || keys.last().is_some_and(|key| self.item_keys.contains(key))
        };
        let listed: HashSet<&String> = by_length.into_iter().filter(is_worth_listing).collect();
        self.names.iter().filter(|name| listed.contains(name)).cloned().collect()
    }

    /// What to add to the logarithm of a word's chance.
    pub fn bonus(&self, word: &str, place: Position) -> f32 {
        let (keys, familiarity) = (keys(word), familiarity(word));
        let Some(first) = keys.first() else { return 0.0 };
        let is_slight = is_slight(word, familiarity);
        let is_on_menu = keys.iter().all(|key| self.menu_keys.contains(key));
        let by_itself = match familiarity {
            // Any number may be a quantity, so one that is in a name is no likelier than the others.
            Familiarity::Number => FUNCTION_WORD,
            _ if is_on_menu && !is_slight => MENU_WORD + EACH_LETTER_PAST_FIVE * (word.len().clamp(5, 10) - 5) as f32,
            Familiarity::Answer | Familiarity::Function => FUNCTION_WORD,
            Familiarity::Unknown if !self.expected.iter().any(|text| text.contains(first)) => 0.0,
            Familiarity::Ordinary | Familiarity::Unknown => ORDINARY_WORD,
        };
        match place {
            Position::Alone if FIXED_ANSWERS.contains(&word) => LONE_ANSWER,
            Position::After(previous) if self.are_neighbours(previous, first) => {
                by_itself + if is_slight || is_small_word(previous) { SLIGHTLY_NEXT_IN_NAME } else { NEXT_IN_NAME }
            }
            Position::After(previous) if previous == first && is_on_menu => by_itself + REPEATED_WORD,
            Position::After(previous) if self.is_half_a_name(previous) => by_itself + BROKEN_NAME,
            _ => by_itself,
        }
    }

    /// Whether one key follows the other in some name.
    pub fn are_neighbours(&self, before: &str, after: &str) -> bool {
        self.pairs.contains(&(before.to_owned(), after.to_owned()))
    }

    /// What a full stop gets in place of a word's bonus, so that the two can be compared.
    pub fn bonus_for_stopping(&self, previous: &str) -> f32 {
        FUNCTION_WORD + if self.is_half_a_name(previous) { BROKEN_NAME } else { 0.0 }
    }

    fn is_half_a_name(&self, key: &str) -> bool {
        self.menu_keys.contains(key) && !self.ending_keys.contains(key) && !is_slight(key, familiarity(key))
    }

    /// The largest bonus of any word that starts this way.
    pub fn best_bonus(&self, start: &str, place: Position) -> f32 {
        self.spellings_from(start).map(|word| self.bonus(word, place)).fold(self.bonus(start, place), f32::max)
    }

    /// Whether mistaking this word could change an order or an answer.
    pub fn matters(&self, word: &str) -> bool {
        match familiarity(word) {
            Familiarity::Answer | Familiarity::Number => true,
            familiarity if is_slight(word, familiarity) => false,
            _ => FIXED_ANSWERS.contains(&word) || keys(word).iter().any(|key| self.menu_keys.contains(key)),
        }
    }

    /// The same for some letters that may go on. A short word such as "a" is taken to be whole.
    pub fn may_matter(&self, start: &str) -> bool {
        let may_go_on = start.len() > 2 || familiarity(start) == Familiarity::Unknown;
        self.matters(start) || self.spellings_from(start).any(|word| may_go_on || word == start)
    }

    /// Whether some letters start this word of the menu, and are neither a word themselves nor the start of another.
    pub fn can_only_become(&self, start: &str, word: &str) -> bool {
        familiarity(start) == Familiarity::Unknown && self.spellings_from(start).eq([word])
    }

    /// The menu's words that start this way.
    fn spellings_from(&self, start: &str) -> impl Iterator<Item = &String> {
        let later = self.spellings.range::<str, _>((Bound::Included(start), Bound::Unbounded));
        later.take_while(move |word| word.starts_with(start))
    }

    /// Whether two transcripts have the same words that matter.
    pub fn agree(&self, one: &str, other: &str) -> bool {
        let telling = |text| words(text).into_iter().filter(|word| self.matters(word)).flat_map(|word| keys(&word));
        telling(one).eq(telling(other))
    }

    /// Whether a guest who pauses after these words plainly has more to say.
    pub fn is_unfinished(&self, text: &str) -> bool {
        let names_item = |keys: &[String]| keys.iter().any(|key| self.item_keys.contains(key));
        // "A large" waits for its noun, unless the kiosk has just asked for a size.
        let lacks_noun = |begun: Vec<String>| {
            let is_answer = |last| self.expected.iter().any(|text| text.contains(last) && !names_item(text));
            let is_all_options = begun.iter().all(|key| self.option_keys.contains(key)) && !names_item(&begun);
            is_all_options && begun.last().is_some_and(|last| !is_answer(last)) && !self.is_name_with_article(&begun)
        };
        trails_off(text) || last_thing_begun(text).is_some_and(lacks_noun)
    }

    /// As in "a splash of milk", where the article opens no new thing.
    fn is_name_with_article(&self, keys: &[String]) -> bool {
        self.pairs.iter().any(|(before, key)| Some(key) == keys.first() && is_slight(before, familiarity(before)))
    }
}

fn is_slight(word: &str, familiarity: Familiarity) -> bool {
    matches!(familiarity, Familiarity::Function | Familiarity::Number) && word.len() <= LONGEST_SLIGHT_WORD
}

/// Slight, and no number.
pub(super) fn is_small_word(word: &str) -> bool {
    familiarity(word) == Familiarity::Function && word.len() <= LONGEST_SLIGHT_WORD
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vocabulary() -> Vocabulary {
        let qualifiers = ["large", "iced", "honey", "a drop of lemon"].map(String::from).into();
        Vocabulary::of(&Names { things: vec!["green tea".to_owned()], qualifiers })
    }

    #[test]
    fn only_plainly_unfinished_words_are_waited_on() {
        let mut vocabulary = vocabulary();
        for text in ["A large", "Could we have a large iced...", "A tea and two large", "One tea with", "A tea and, um"]
        {
            assert!(vocabulary.is_unfinished(text), "{text}");
        }
        for text in
            ["A large tea.", "Make it a large.", "A tea with honey", "Tea, and a drop of lemon", "Two.", "No", ""]
        {
            assert!(!vocabulary.is_unfinished(text), "{text}");
        }
        vocabulary.expect(&Hints { expected: vec!["Large, please.".to_owned()], visit: None });
        assert!(!vocabulary.is_unfinished("A large"));
    }

    #[test]
    fn the_prompt_leaves_out_an_option_that_only_rewords_another() {
        let qualifiers = ["a drop of tahini", "tahini", "a dash of yuzu"].map(String::from).into();
        let vocabulary = Vocabulary::of(&Names { things: vec!["soup of the day".to_owned()], qualifiers });
        assert_eq!(vocabulary.names_for_prompt(), ["soup of the day", "tahini", "a dash of yuzu"]);
    }

    #[test]
    fn a_word_gains_most_where_it_completes_a_name() {
        let vocabulary = vocabulary();
        let bonuses = [("teas", "green"), ("tea", "one"), ("table", "one"), ("zzyzx", "one")]
            .map(|(word, previous)| vocabulary.bonus(word, Position::After(previous)));
        assert!(bonuses.is_sorted_by(|a, b| a > b), "{bonuses:?}");
        assert_eq!(vocabulary.best_bonus("hon", Position::Alone), MENU_WORD);
    }
}
