//! One line of an order, by id and by name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ItemId, Menu, OptionId};

/// How much of an option the guest wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Amount {
    #[default]
    Normal,
    None,
    Light,
    Extra,
}

/// An option that the guest asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Picked {
    pub option: OptionId,
    pub amount: Amount,
}

/// Some number of one item, all made the same way.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Line {
    pub item: ItemId,
    pub quantity: u32,
    pub options: Vec<Picked>,
}

impl Line {
    /// One of an item, with no options.
    pub fn of(item: ItemId) -> Self {
        Self { item, quantity: 1, options: Vec::new() }
    }

    /// Whether the two differ in quantity at most.
    pub fn is_like(&self, other: &Self) -> bool {
        self.item == other.item
            && self.options.len() == other.options.len()
            && self.options.iter().all(|picked| other.options.contains(picked))
    }

    pub fn named(&self, menu: &Menu) -> NamedLine {
        let name = |picked: &Picked| menu.option(picked.option).entry.name.clone();
        NamedLine {
            item: menu.item(self.item).name.clone(),
            quantity: self.quantity,
            options: self.options.iter().map(|it| NamedOption { name: name(it), amount: it.amount }).collect(),
        }
    }
}

/// A line as other programs see it, spelled as the menu spells it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NamedLine {
    pub item: String,
    pub quantity: u32,
    pub options: Vec<NamedOption>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NamedOption {
    pub name: String,
    pub amount: Amount,
}
