//! Checks lines against stated allergies, going only by what the menu says.

use super::Ledger;
use crate::language::allergy_covers;
use crate::menu;
use crate::scenario::Slot;

/// What the menu says about an item or option that an allergy covers: a listed allergen, or else the allergy itself
/// when the name or description has it.
pub fn conflict<'a>(part: &'a menu::Entry, allergy: &'a str) -> Option<&'a str> {
    let listed = part.allergens.iter().flatten().find(|allergen| allergy_covers(allergy, allergen));
    let is_named = || allergy_covers(allergy, &part.name) || allergy_covers(allergy, &part.description);
    listed.map(String::as_str).or_else(|| is_named().then_some(allergy))
}

impl Ledger {
    /// Leaves a notice for each conflict, and for each item or option whose allergens the menu does not give.
    pub(super) fn check_allergies<'a>(&mut self, parts: impl Iterator<Item = &'a menu::Entry>) {
        let mut warnings = Vec::new();
        for part in parts {
            for allergy in &self.allergies {
                match conflict(part, allergy) {
                    Some(allergen) => warnings.push((Slot::Clash, format!("{allergen} in the {}", part.name))),
                    None if part.allergens.is_none() => warnings.push((Slot::Unlisted, format!("the {}", part.name))),
                    None => {}
                }
            }
        }
        warnings.into_iter().for_each(|(slot, warning)| self.notify(slot, warning));
    }

    /// Whether an item lists its allergens and none of the stated allergies is among them.
    pub fn suits(&self, item: &menu::Entry) -> bool {
        self.allergies.iter().all(|allergy| item.allergens.is_some() && conflict(item, allergy).is_none())
    }
}
