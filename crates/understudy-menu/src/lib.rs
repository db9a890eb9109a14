//! Things that can be asked for, order lines and prices.

mod choices;
mod cost;
mod hours;
mod line;
mod meal;
mod parse;
pub mod tills;

use std::collections::HashMap;

pub use choices::{OpenChoice, Pick};
pub use cost::Tax;
pub use hours::Hours;
pub use line::{Line, Picked};
pub use meal::Part;
pub use parse::MOST_ROWS;
use understudy_problem::{Problems, Source, UnknownName};
pub use understudy_wire::Amount;
use understudy_wire::Money;

/// An item's place in [`Menu::items`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(pub usize);

/// An option's place in [`Menu::options`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OptionId(pub usize);

/// What a row says about an item or an option.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MenuEntry {
    pub name: String,
    /// Empty when the row has none.
    pub group: String,
    pub price: Option<Money>,
    pub aliases: Vec<String>,
    /// `None` when the menu does not say.
    pub allergens: Option<Vec<String>>,
    pub description: String,
    pub available: bool,
    /// Such as "vegan", in lower case.
    pub diets: Vec<String>,
    /// When it is served, if that is not now.
    pub served: Vec<Hours>,

    // Only an item has these.
    /// The options that it has unless the guest says otherwise.
    pub comes_with: Vec<OptionId>,
    /// A set meal's dishes.
    pub parts: Vec<Part>,
    /// What it adds to the price of a set meal that it is part of.
    pub upcharge: Money,
    pub tax: Tax,
}

/// Something that changes an item: a size, a milk, a topping.
#[derive(Clone, Debug, PartialEq)]
pub struct MenuOption {
    pub entry: MenuEntry,
    pub pick: Pick,
    /// It is for these items, in order, and for every item of these groups.
    pub for_items: Vec<ItemId>,
    pub for_groups: Vec<String>,
}

/// A checked menu.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Menu {
    pub items: Vec<MenuEntry>,
    pub options: Vec<MenuOption>,
    /// What was read in a way that its writer may not expect.
    pub warnings: Vec<String>,
    timed: Vec<hours::TimedRow>,
    /// By name in lower case.
    item_ids: HashMap<String, ItemId>,
    options_of_item: HashMap<ItemId, Vec<OptionId>>,
    options_of_group: HashMap<String, Vec<OptionId>>,
}

impl Menu {
    /// Reads a menu file.
    pub fn parse(source: &Source) -> Result<Self, Problems> {
        parse::menu(source)
    }

    /// Whether a sheet has a menu's header in it, whatever else may be wrong.
    pub fn has_header(source: &Source) -> bool {
        understudy_sheet::exported_rows(source, &parse::LAYOUT, &mut Problems::default()).is_ok()
    }

    /// A menu's text with one more name for an item or option.
    pub fn with_alias(source: &Source, name: &str, alias: &str) -> Result<String, Problems> {
        let rows = understudy_sheet::rows(source, &parse::LAYOUT, &mut Problems::default())?;
        let row = rows.iter().find(|row| row.cell("name").eq_ignore_ascii_case(name));
        let row =
            row.ok_or_else(|| source.problem(1, format!("the menu has no \"{name}\""), "choose a dish from the list"))?;
        let known = row.cell("aliases").split('|').map(str::trim);
        let aliases: Vec<&str> =
            known.filter(|it| !it.is_empty() && !it.eq_ignore_ascii_case(alias)).chain([alias]).collect();
        Ok(understudy_sheet::with_cells(source, &parse::LAYOUT, Some(row.line), &[("aliases", &aliases.join("|"))])?)
    }

    pub fn item(&self, id: ItemId) -> &MenuEntry {
        &self.items[id.0]
    }

    pub fn option(&self, id: OptionId) -> &MenuOption {
        &self.options[id.0]
    }

    pub fn item_ids(&self) -> impl Iterator<Item = ItemId> + use<> {
        (0..self.items.len()).map(ItemId)
    }

    /// The item with this name, in any letter case.
    pub fn find_item(&self, name: &str) -> Option<ItemId> {
        self.item_ids.get(&name.trim().to_lowercase()).copied()
    }

    pub fn item_named(&self, name: &str) -> Result<ItemId, UnknownName> {
        self.find_item(name)
            .ok_or_else(|| UnknownName::among("item", name, self.items.iter().map(|it| it.name.as_str())))
    }

    /// Items, then options.
    pub fn entries(&self) -> impl Iterator<Item = &MenuEntry> {
        self.items.iter().chain(self.options.iter().map(|option| &option.entry))
    }

    /// This menu with the items and options of these names sold out, in any letter case.
    pub fn without(mut self, names: &[String]) -> Self {
        for entry in self.items.iter_mut().chain(self.options.iter_mut().map(|option| &mut option.entry)) {
            entry.available &= names.iter().all(|name| name.to_lowercase() != entry.name.to_lowercase());
        }
        self
    }

    /// The options that an item can take, in the menu's order.
    pub fn options_for(&self, item: ItemId) -> impl Iterator<Item = OptionId> + use<> {
        let lists = [self.options_of_item.get(&item), self.options_of_group.get(&self.item(item).group)];
        let options: std::collections::BTreeSet<OptionId> = lists.into_iter().flatten().flatten().copied().collect();
        options.into_iter()
    }

    pub fn takes(&self, item: ItemId, option: OptionId) -> bool {
        let option = self.option(option);
        option.for_items.binary_search(&item).is_ok() || option.for_groups.contains(&self.item(item).group)
    }

    pub fn comes_with(&self, item: ItemId, option: OptionId) -> bool {
        self.item(item).comes_with.contains(&option)
    }

    /// Whether a dish can have only one of the two.
    pub fn are_rivals(&self, one: OptionId, other: OptionId) -> bool {
        let (first, second) = (self.option(one), self.option(other));
        one != other && first.pick.is_exclusive() && first.entry.group == second.entry.group
    }
}
