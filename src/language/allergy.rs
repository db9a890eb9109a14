//! Which allergies cover which foods. It errs toward warning.

use super::english::ENGLISH;
use super::inflect::singular;
use super::token::words;

/// Whether a stated allergy covers an allergen or a name on the menu: "dairy" covers "milk", "nuts" covers "almond milk".
pub fn allergy_covers(allergy: &str, listed: &str) -> bool {
    let (allergy, listed) = (foods(allergy), foods(listed));
    if allergy.is_empty() {
        return false;
    }
    let is_related = |family: &&super::english::List| {
        let Some(head) = family.iter().next() else { return false };
        // An allergy to almonds covers a dish that lists just "nuts", though not one that lists "peanuts".
        let is_member_allergy = family.iter().any(|member| holds(&allergy, member));
        names_family(&allergy, head) && family.iter().any(|member| holds(&listed, member))
            || is_member_allergy && names_family(&listed, head)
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
    let wanted: Vec<&str> = phrase.split(' ').collect();
    words.windows(wanted.len()).any(|window| window == wanted)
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
            ("peanuts", "peanut butter|nuts|groundnuts", "tree nuts|almonds"),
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
