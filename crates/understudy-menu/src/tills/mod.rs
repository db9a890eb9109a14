//! A till's export as a menu.

mod clover;
mod square;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use understudy_problem::{Problems, Source};
use understudy_sheet::Row;
use understudy_wire::{Currency, Money};

use crate::parse::price;
use crate::{Menu, Pick};

const COLUMNS: [&str; 10] =
    ["name", "group", "price", "for", "pick", "aliases", "allergens", "description", "tax", "tax added"];

/// A menu file, and what its owner should know of it.
#[derive(Debug)]
pub struct Imported {
    pub till: &'static str,
    pub text: String,
    /// That text as it loads.
    pub menu: Menu,
    pub left_out: Vec<String>,
    pub to_add: Vec<String>,
}

/// Reads a Clover or a Square export from a workbook's tabs, or from one sheet. What it gives is a menu that loads.
pub fn import(tabs: &[Source]) -> Result<Imported, Problems> {
    let mut shelf = Shelf::default();
    let till = if let Some(items) = tabs.iter().find(is_clovers) {
        clover::read(items, tabs, &mut shelf)?;
        "Clover"
    } else if let Some(items) = tabs.iter().find(is_squares) {
        square::read(items, &mut shelf)?;
        "Square"
    } else {
        let source = tabs.first().cloned().unwrap_or_else(|| Source::new("the export", ""));
        let cure = "export the inventory from Clover as a workbook, or the item library from Square; a menu of your own needs no import";
        return Err(source.problem(1, "this is neither Clover's export nor Square's", cure).into());
    };
    if let Some(reason) = shelf.left_out.first().filter(|_| shelf.dishes.is_empty()) {
        let message = format!("every item would be left out, beginning with {reason}");
        return Err(tabs[0]
            .problem(1, message, "export it from the till again, and import that file unchanged")
            .into());
    }
    shelf.to_add.push(
        "Allergens, which no till exports. Until a dish has them, guests with an allergy are sent to staff.".to_owned(),
    );
    let text = shelf.text();
    let menu = Menu::parse(&Source::new("the imported menu", &text))?;
    Ok(Imported { till, text, menu, left_out: shelf.left_out, to_add: shelf.to_add })
}

pub fn is_export(tabs: &[Source]) -> bool {
    tabs.iter().any(|tab| is_clovers(&tab) || is_squares(&tab))
}

fn is_clovers(tab: &&Source) -> bool {
    has_headings(tab, &["clover id", "modifier groups"])
}

fn is_squares(tab: &&Source) -> bool {
    has_headings(tab, &["item name", "variation name"])
}

/// Whether one of a tab's first lines has all of these.
fn has_headings(tab: &Source, headings: &[&str]) -> bool {
    tab.text.lines().take(20).map(str::to_lowercase).any(|line| headings.iter().all(|heading| line.contains(heading)))
}

#[derive(Clone, Default)]
struct Dish {
    name: String,
    group: String,
    price: Money,
    alias: String,
    description: String,
    /// In percent. A till adds it to the price.
    tax: Option<f64>,
    choices: Vec<Choices>,
}

/// A group of options.
#[derive(Clone, Default, PartialEq)]
struct Choices {
    group: String,
    pick: Pick,
    options: Vec<(String, Money)>,
}

/// What has been read so far.
#[derive(Default)]
struct Shelf {
    dishes: Vec<Dish>,
    /// The price of each name, in lower case.
    names: HashMap<String, Money>,
    left_out: Vec<String>,
    to_add: Vec<String>,
}

impl Shelf {
    fn leave_out(&mut self, name: &str, reason: &str) {
        self.left_out.push(format!("{name}: {reason}"));
    }

    /// A row's price, unless it has none that a kiosk could charge.
    fn price(&mut self, row: &Row, name: &str) -> Option<Money> {
        let price = price::parse(row.cell("price")).ok().filter(|price| *price >= Money::ZERO);
        if price.is_none() {
            self.leave_out(name, &format!("it has no fixed price (line {})", row.line));
        }
        price
    }

    fn add(&mut self, dish: Dish) {
        match self.names.get(&dish.name.to_lowercase()) {
            Some(first) => self.leave_out(
                &dish.name,
                &format!("a second item of this name, at {}; the first is {}", figure(dish.price), figure(*first)),
            ),
            None => {
                self.names.insert(dish.name.to_lowercase(), dish.price);
                self.dishes.push(dish);
            }
        }
    }

    /// Adds one dish with a choice among its variations, at the price of the cheapest.
    fn add_varied(&mut self, mut dish: Dish, group: &str, variations: Vec<(String, Money)>) {
        let Some(least) = variations.iter().map(|(_, price)| *price).min() else { return };
        dish.price = least;
        if variations.len() > 1 {
            let options = variations.into_iter().map(|(name, price)| (name, price - least)).collect();
            dish.choices.insert(0, Choices { group: group.to_owned(), pick: Pick::REQUIRED, options });
        }
        self.add(dish);
    }

    fn text(&mut self) -> String {
        let mut rows = vec![COLUMNS.map(str::to_owned).to_vec()];
        for dish in &self.dishes {
            // In `for`, an item's name would also stand for a group of that name.
            let is_taken = self.names.contains_key(&dish.group.to_lowercase());
            let group = if is_taken { format!("{} menu", dish.group) } else { dish.group.clone() };
            let (tax, is_added) = dish.tax.map(|percent| (format!("{percent}%"), "yes")).unwrap_or_default();
            let cells = [
                &cell(&dish.name),
                &cell(&group),
                &figure(dish.price),
                "",
                "",
                &cell(&dish.alias),
                "",
                &cell(&dish.description),
                &tax,
                is_added,
            ];
            rows.push(cells.map(str::to_owned).to_vec());
        }
        for (option, dishes) in self.options() {
            let cells =
                [&cell(&option.name), &cell(&option.group), &figure(option.price), &dishes.join("|"), &option.pick];
            rows.push(cells.into_iter().cloned().chain(vec![String::new(); COLUMNS.len() - 5]).collect());
        }
        understudy_sheet::to_csv(rows)
    }

    /// Each option with the dishes that it is for. Where two groups of a dish have the same name in them, the free one
    /// keeps it, and the other is told apart.
    fn options(&mut self) -> Vec<(OptionRow, Vec<String>)> {
        let (mut rows, mut places) = (Vec::<(OptionRow, Vec<String>)>::new(), HashMap::new());
        let mut renamed = std::collections::BTreeSet::new();
        for dish in &self.dishes {
            let all = || dish.choices.iter().flat_map(|choices| choices.options.iter().map(move |it| (choices, it)));
            let mut used = HashSet::new();
            for (choices, (written, price)) in all() {
                let is_dearer = all().any(|(_, (other, less))| other.eq_ignore_ascii_case(written) && less < price);
                let names = [
                    written.clone(),
                    format!("extra {written}"),
                    choices.group.clone(),
                    format!("{written} ({})", choices.group),
                ];
                let has_extra = written.to_lowercase().starts_with("extra");
                let is_fit = |at: usize| [!is_dearer, !has_extra, choices.options.len() == 1, true][at];
                let Some(name) =
                    (0..4).find(|&at| is_fit(at) && used.insert(names[at].to_lowercase())).map(|at| &names[at])
                else {
                    continue;
                };
                renamed.extend((name != written).then(|| format!("\"{written}\" in {} is \"{name}\"", choices.group)));
                let row = OptionRow {
                    name: name.clone(),
                    group: choices.group.clone(),
                    price: *price,
                    pick: choices.pick.to_string(),
                };
                let at = *places
                    .entry((row.name.clone(), row.group.clone(), row.price.0, row.pick.clone()))
                    .or_insert(rows.len());
                rows.extend((at == rows.len()).then(|| (row, Vec::new())));
                rows[at].1.push(cell(&dish.name));
            }
        }
        if !renamed.is_empty() {
            let renamed = Vec::from_iter(renamed).join("\n    ");
            self.to_add.push(format!(
                "Better names, if you like, where one dish had two options of the same name:\n    {renamed}"
            ));
        }
        rows
    }
}

struct OptionRow {
    name: String,
    group: String,
    price: Money,
    pick: String,
}

/// Text that neither a spreadsheet takes for a formula, nor a menu for a list or a comment.
fn cell(text: &str) -> String {
    let text = text.replace('|', "/");
    let is_numbered = text.strip_prefix('#').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if is_numbered { text } else { text.trim_start_matches(['=', '+', '-', '@', '#', ' ']).to_owned() }
}

fn is_yes(cell: &str) -> bool {
    ["y", "yes", "true"].contains(&cell.to_lowercase().as_str())
}

/// An export names no currency.
fn figure(price: Money) -> String {
    price.figure(Currency::default())
}
