//! Which allergies cover which foods. It errs toward warning.

use understudy_meaning::FoodWords;

use super::english::ENGLISH;
use super::inflect::singular;
use super::lexicon::Lexicon;
use super::likeness::{sound, sound_unlikeness};
use super::token::{Token, words};

/// How unlike an allergen a word may be and still be taken for it, from 0 to 1.
const NEAR: f32 = 0.27;

impl FoodWords for Lexicon {
    fn may_be_same_diner(&self, one: &str, other: &str) -> bool {
        crate::marks::diners::may_be_same(one, other)
    }

    fn covers(&self, allergy: &str, listed: &str) -> bool {
        allergy_covers(allergy, listed)
    }

    fn covered_word(&self, allergy: &str, text: &str) -> Option<String> {
        covered_word(allergy, text)
    }

    fn can_check(&self, allergy: &str) -> bool {
        words(allergy).iter().any(|word| is_allergen(word))
            || self.allergens.iter().any(|listed| allergy_covers(allergy, listed))
    }
}

/// Whether a stated allergy covers an allergen or a name on the menu: "dairy" covers "milk", "nuts" covers "almond milk".
pub fn allergy_covers(allergy: &str, listed: &str) -> bool {
    let (allergy, listed) = (foods(allergy), foods(listed));
    if allergy.is_empty() {
        return false;
    }
    let is_related = |family: &&super::english::List| {
        let Some(head) = family.iter().next() else { return false };
        // An allergy to almonds covers a dish that lists just "nuts", though not one that lists "peanuts". One to
        // peanuts covers "tree nuts" too, since kitchens and guests often fail to keep the two apart.
        let is_member_allergy = family.iter().any(|member| holds(&allergy, member));
        names_family(&allergy, head) && family.iter().any(|member| holds(&listed, member))
            || is_member_allergy
                && (names_family(&listed, head) || holds(&listed, head) && names_family(&listed, "tree nut"))
    };
    holds(&listed, &allergy.join(" "))
        || allergy.iter().any(|word| is_allergen(word) && holds(&listed, word) && !names_family(&allergy, "tree nut"))
        || ENGLISH.allergens.families.iter().any(|family| is_related(&family))
}

/// Whether a word is one of the usual allergens, or a food in one of their families.
pub fn is_allergen(word: &str) -> bool {
    let word = singular(word);
    ENGLISH.allergens.families.iter().chain(&ENGLISH.allergens.same).any(|list| list.has(&word))
}

/// Whether a word is an allergen as a menu lists it, and not just a food that has one.
pub fn is_allergen_name(word: &str) -> bool {
    let (word, lists) = (singular(word), &ENGLISH.allergens);
    lists.families.iter().any(|family| family.iter().next() == Some(&word))
        || lists.same.iter().any(|same| same.has(&word))
}

/// The allergens that food law has shops declare, as a guest would name them.
pub fn usual_allergens() -> impl Iterator<Item = &'static str> {
    ENGLISH.allergens.usual.iter()
}

/// The word of a dish's name or description that an allergy covers, as the menu writes it.
pub fn covered_word(allergy: &str, text: &str) -> Option<String> {
    let words = words(text);
    let pairs = words.windows(2).map(|pair| pair.join(" ")).filter(|pair| is_allergen(pair));
    let mut covered = pairs.chain(words.iter().cloned()).filter(|word| allergy_covers(allergy, word));
    allergy_covers(allergy, text).then(|| covered.next().unwrap_or_else(|| allergy.to_owned()))
}

/// A nut allergy is an allergy to nuts.
pub(super) fn as_it_is_listed(food: &str) -> String {
    let last = food.rsplit(' ').next().unwrap_or_default();
    if ENGLISH.allergens.countable.has(last) { super::inflect::plural(food) } else { food.to_owned() }
}

/// The allergen that some words are a slip or a mishearing of. A real word for another food is never one.
pub(super) fn meant_by(lexicon: &Lexicon, run: &[Token]) -> Option<String> {
    let written: String = run.iter().map(|token| token.word.as_str()).collect();
    let lists = ENGLISH.allergens.families.iter().chain(&ENGLISH.allergens.same);
    let listed = lexicon.allergens.iter().map(String::as_str).filter(|it| !it.contains(' '));
    let known = || lists.clone().flat_map(|list| list.iter()).chain(listed.clone());
    let is_food = |token: &Token| token.is_thing() || lexicon.knows(token);
    if let Some(meant) = ENGLISH.allergens.misheard.get(&written) {
        return Some(meant.clone());
    }
    if let Some(exact) = known().find(|name| name.replace(' ', "") == singular(&written)) {
        return (run.len() > 1 && !exact.contains(' ') || run.len() == 1 && exact.contains(' '))
            .then(|| as_it_is_listed(exact));
    }
    let is_ordinary = |token: &Token| token.is_function_word() || token.is_common();
    let holds_allergen =
        run.iter().any(|it| is_allergen_name(&it.word) && run.len() > 1 && it.word.len() + 3 > written.len());
    let is_loose =
        run.len() > 1 && (run[0].is_function_word() || run.iter().any(|it| it.cue().is_some() && it.word.len() > 2));
    if run.len() == 1 && (is_food(&run[0]) || is_ordinary(&run[0])) || holds_allergen || is_loose || written.len() < 3 {
        return None;
    }
    let heard = sound(&singular(&written));
    let unlikeness = |name: &str| {
        let name = name.replace(' ', "");
        let slips = strsim::osa_distance(&singular(&written), &name).min(strsim::osa_distance(&written, &name));
        let by_spelling =
            if written.bytes().next() == name.bytes().next() { slips as f32 / name.len() as f32 } else { 1.0 };
        by_spelling.min(1.25 * sound_unlikeness(&heard, &sound(&name), NEAR))
    };
    let (distance, nearest) = known().map(|name| (unlikeness(name), name)).min_by(|a, b| a.0.total_cmp(&b.0))?;
    (distance <= if run.len() == 1 { NEAR } else { NEAR * 0.7 }).then(|| as_it_is_listed(nearest))
}

/// The words in the singular and by their usual name, less those that the name itself rules out.
fn foods(text: &str) -> Vec<String> {
    let words: Vec<String> = words(text).iter().map(|word| singular(word)).collect();
    let is_dairy = |word: &str| ENGLISH.allergens.families.first().is_some_and(|dairy| dairy.has(word));
    let is_ruled_out = |at: usize| {
        words.get(at + 1).is_some_and(|next| next == "free")
            || at > 0 && is_dairy(&words[at]) && ENGLISH.allergens.not_dairy.has(&words[at - 1])
    };
    let usual = |word: &String| {
        let same = ENGLISH.allergens.same.iter().find(|same| same.has(word));
        same.and_then(|same| same.iter().next()).unwrap_or(word).to_owned()
    };
    (0..words.len()).filter(|&at| !is_ruled_out(at)).map(|at| usual(&words[at])).collect()
}

fn holds(words: &[String], phrase: &str) -> bool {
    let goes_on_from = |at: usize| {
        let mut rest = words[at..].iter();
        phrase.split(' ').all(|wanted| rest.next().is_some_and(|word| word == wanted))
    };
    (0..words.len()).any(|at| phrase.starts_with(&words[at]) && goes_on_from(at))
}

/// "tree nuts" names its own family, and not the wider one of "nuts".
fn names_family(words: &[String], head: &str) -> bool {
    let longer = ENGLISH.allergens.families.iter().filter_map(|family| family.iter().next());
    holds(words, head) && !longer.filter(|it| *it != head && it.ends_with(head)).any(|longer| holds(words, longer))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allergy_covers_its_family_and_no_other() {
        for (allergy, covered, clear) in [
            ("dairy", "milk|Whipped cream|lactose-free milk|lactose", "oat milk|peanut butter|dairy-free spread"),
            ("milk", "dairy|blue cheese", "soy milk|eggs"),
            ("nuts", "almond milk|peanuts|tree nuts|nuts", "doughnut|nutmeg|coconut"),
            ("tree nuts", "walnuts|nuts", "peanuts"),
            ("almonds", "almond milk|nuts|tree nuts", "hazelnut|peanuts"),
            ("peanuts", "peanut butter|nuts|groundnuts|tree nuts", "almonds"),
            ("gluten", "wheat|rye bread", "gluten free crust|rice"),
            ("shellfish", "prawns|crustaceans", "fish|tuna"),
            ("soya", "soy milk|tofu", "milk"),
            ("sesame seeds", "sesame|tahini", "poppy seeds"),
            ("strawberries", "Strawberry tart", "cherry"),
            ("", "", "milk"),
        ] {
            for listed in covered.split_terminator('|') {
                assert!(allergy_covers(allergy, listed), "{allergy} should cover {listed}");
            }
            for listed in clear.split('|') {
                assert!(!allergy_covers(allergy, listed), "{allergy} should not cover {listed}");
            }
        }
    }
}
