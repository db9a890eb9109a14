//! A slot's value in words.

use understudy_meaning::{Clash, Description, FieldValue, Limit, ReadBack, Value};
use understudy_menu::{Menu, Part};
use understudy_wire::{Currency, Money};

use crate::phrase::{self, list};
use crate::{inflect, number};

/// A spoken list stops here; the screen has the rest.
const LONGEST_LIST: usize = 6;
const MOST_CHOICES: usize = 4;

#[derive(Clone, Copy)]
pub struct Speaker<'a> {
    pub menu: &'a Menu,
    pub currency: Currency,
}

impl Speaker<'_> {
    pub fn say(self, value: &Value) -> String {
        let money = |amount| phrase::money(amount, self.currency);
        match value {
            Value::Text(text) => text.clone(),
            Value::Definite(name) => format!("the {}", phrase::spoken_name(name.strip_prefix("The ").unwrap_or(name))),
            Value::Quoted(words) => if words.is_empty() { "that" } else { words }.to_owned(),
            Value::Field(value) => field_value(value),
            Value::Money(amount) => money(*amount),
            Value::Lines(lines) => phrase::lines(self.menu, lines),
            Value::All(values) => list(&self.each(values), "and"),
            Value::Any(values) => list(&self.each(values), "or"),
            Value::Sample(values) => {
                first_few(values, LONGEST_LIST, "and", |it| phrase::spoken_name(&self.say(it)), "more")
            }
            Value::Choices(values) => {
                first_few(values, MOST_CHOICES, "or", |it| phrase::spoken_name(&self.say(it)), "more on the screen")
            }
            Value::Kind(group, count) => kind(group, *count),
            Value::Dish(line) => phrase::the_line(self.menu, line),
            Value::Changed(lines) => phrase::changed(self.menu, &lines[0], &lines[1]),
            Value::Wanted(names, limit) => self.wanted(names, limit),
            Value::Matches(dishes) => {
                let at = |price: &Option<Money>| price.map(|price| format!(" at {}", money(price))).unwrap_or_default();
                first_few(
                    dishes,
                    LONGEST_LIST,
                    "and",
                    |(name, price)| self.say(&Value::Definite(name.clone())) + &at(price),
                    "more",
                )
            }
            Value::Clash(Clash { allergen, part, dish: None }) => format!("{allergen} in the {part}"),
            Value::Clash(Clash { allergen, part, dish: Some(dish) }) => {
                format!("{allergen} in the {part} on the {dish}")
            }
            Value::Takeaway(is_away) => if *is_away { "to go" } else { "for here" }.to_owned(),
            Value::Prices(prices) => {
                list(&map(prices, |(name, price)| format!("{} for {}", money(*price), self.say(name))), "and")
            }
            Value::PriceRange(name, least, most) => {
                format!("{} to {} for {name}, depending on the dish", money(*least), money(*most))
            }
            Value::Descriptions(described) => map(described, |it| self.description(it)).join(". "),
            Value::Allergens(known) => {
                let listed = |it: &[String]| if it.is_empty() { "no allergens".to_owned() } else { list(it, "and") };
                map(known, |(name, allergens)| format!("{} for {}", listed(allergens), self.say(name))).join(", and ")
            }
            Value::Itemized(lines) => {
                let at = |price: &Option<Money>| price.map(|price| format!(" at {}", money(price))).unwrap_or_default();
                list(&map(lines, |(line, price)| phrase::line(self.menu, line) + &at(price)), "and")
            }
            Value::TotalOnTill => "the amount that the till shows".to_owned(),
            Value::ReadBack(order) => self.read_back(order),
        }
    }

    fn each(self, values: &[Value]) -> Vec<String> {
        map(values, |value| self.say(value))
    }

    fn description(self, Description { name, text, made_of }: &Description) -> String {
        let menu = self.menu;
        let parts = |parts: &[Part]| match &parts[0] {
            Part::Fixed(item) if parts.len() == 1 => self.say(&Value::Definite(menu.item(*item).name.clone())),
            Part::Fixed(item) => {
                phrase::line(menu, &understudy_menu::Line { quantity: parts.len() as u32, ..menu.line(*item) })
            }
            Part::Chosen { group, usual: Some(item) } if parts.len() == 1 => {
                format!("{} or another {}", menu.item(*item).name, kind(group, 1))
            }
            Part::Chosen { group, .. } => format!("your choice of {}", kind(group, parts.len() as u32)),
        };
        let comes_with = made_of.map(|item| menu.item(item)).map(|item| {
            let options = item.comes_with.iter().map(|&option| menu.option(option).entry.name.clone());
            list(&item.parts.chunk_by(|a, b| a == b).map(parts).chain(options).collect::<Vec<_>>(), "and")
        });
        match (text.trim_end_matches('.'), comes_with) {
            (text, None) => format!("{}: {text}", phrase::spoken_name(name)),
            ("", Some(things)) => format!("{} comes with {things}", self.say(&Value::Definite(name.clone()))),
            (text, Some(things)) => format!("{}: {text}. It comes with {things}", phrase::spoken_name(name)),
        }
    }

    /// "vegan mains under $10.00"
    fn wanted(self, names: &[String], limit: &Limit) -> String {
        let ends = [(limit.is_cheapest, "cheapest"), (limit.is_dearest, "most expensive")];
        let before = ends
            .into_iter()
            .filter(|it| it.0)
            .map(|it| it.1)
            .chain(limit.diets.iter().map(String::as_str))
            .map(str::to_owned);
        let prices = [("under", limit.under), ("at up to", limit.up_to), ("over", limit.over)].into_iter();
        let after = prices.filter_map(|(word, price)| Some(format!("{word} {}", phrase::money(price?, self.currency))));
        let things = if names.is_empty() { "dishes".to_owned() } else { list(names, "or") };
        before.chain([things]).chain(after).collect::<Vec<_>>().join(" ")
    }

    fn read_back(self, order: &ReadBack) -> String {
        let said = |value: &Option<Value>| value.as_ref().map(|value| self.say(value));
        let change = match (said(&order.added), said(&order.removed)) {
            (Some(added), Some(removed)) => format!("{added} in place of {removed}"),
            (Some(added), None) if order.is_a_change => format!("{added} as well"),
            (None, Some(removed)) => format!("the order without {removed}"),
            (added, None) => added.unwrap_or_default(),
        };
        let allergies =
            map(&order.allergies, |(diner, foods)| format!("{} allergy to {}", phrase::whose(diner), self.say(foods)));
        let parts = [
            Some(change),
            said(&order.takeaway),
            (!allergies.is_empty()).then(|| format!("with {} noted", list(&allergies, "and"))),
            said(&order.clashes).map(|clashes| format!("though the menu lists {clashes}")),
            order.has_note.then(|| "with your note".to_owned()),
            order.total.map(|total| format!("{} in all", phrase::money(total, self.currency))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

/// A list that is cut short where it is long. One more than the most is said in full.
fn first_few<T>(parts: &[T], most: usize, last: &str, words: impl Fn(&T) -> String, more: &str) -> String {
    let shown = if parts.len() > most + 1 { most } else { parts.len() };
    let mut said = map(&parts[..shown], words);
    said.extend((shown < parts.len()).then(|| format!("{} {more}", parts.len() - shown)));
    list(&said, last)
}

/// "side", "two sides"
pub(super) fn kind(group: &str, count: u32) -> String {
    let group = group.to_lowercase();
    let (start, last) = group.split_at(group.rfind(' ').map_or(0, |at| at + 1));
    match (count, inflect::singular(last)) {
        (1, one) => format!("{start}{one}"),
        (_, one) => format!("{} {start}{}", number::in_words(count), inflect::plural(&one)),
    }
}

/// "2:30 pm", "2 March 2026"
pub fn field_value(value: &FieldValue) -> String {
    match value {
        FieldValue::YesNo(is_so) => if *is_so { "yes" } else { "no" }.to_owned(),
        FieldValue::Time(time) => time.strftime(if time.minute() == 0 { "%-I %P" } else { "%-I:%M %P" }).to_string(),
        FieldValue::Date(date) => date.strftime("%-d %B %Y").to_string(),
        FieldValue::Words(_) | FieldValue::Number(_) => value.to_string(),
    }
}

/// A field's, a call's or a set's name as a label: "Room number".
pub fn label(name: &str) -> String {
    phrase::sentence(&name.replace(['-', '_'], " "))
}

fn map<T>(parts: &[T], words: impl Fn(&T) -> String) -> Vec<String> {
    parts.iter().map(words).collect()
}
