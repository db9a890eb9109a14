//! What the kiosk and its page say to each other. `page/types.d.ts` is generated from these types.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use understudy_english::{allergy_covers, hours_in_words, usual_allergens};
use understudy_menu::{Menu, MenuEntry, MenuOption, OptionId, Part, Pick};
use understudy_script::slug;
use understudy_wire::{Dish, Money, NamedLine, Screen, TurnId, VisitId};

pub fn dish_of(entry: &MenuEntry) -> Dish {
    let MenuEntry { name, group, price, description, allergens, available, diets, served, .. } = entry.clone();
    let served = (!served.is_empty()).then(|| hours_in_words(&served));
    Dish { slug: slug(&name), name, group, price, description, allergens, diets, served, available }
}

#[derive(Serialize, TS)]
pub struct MenuView {
    items: Vec<MenuItemView>,
    options: Vec<MenuOptionView>,
    /// What a guest can tap as an allergy: the usual ones, and any other that the menu lists.
    allergens: Vec<String>,
}

/// Its allergens are those of all that it comes with.
#[derive(Serialize, TS)]
struct MenuItemView {
    #[serde(flatten)]
    dish: Dish,
    comes_with: Vec<String>,
    parts: Vec<PartView>,
    upcharge: Money,
}

#[derive(Serialize, TS)]
struct PartView {
    /// The group to choose from. A fixed part has none.
    group: Option<String>,
    usual: Option<String>,
}

#[derive(Serialize, TS)]
struct MenuOptionView {
    #[serde(flatten)]
    dish: Dish,
    pick: Pick,
    /// Whether a set meal's part must choose it too, where `pick` calls for a choice.
    is_asked_of_part: bool,
    /// The items that take it, as indices into the menu's `items`, and the groups whose items all do.
    items: Vec<usize>,
    groups: Vec<String>,
}

impl From<&Menu> for MenuView {
    fn from(menu: &Menu) -> Self {
        let item = |id| {
            let entry = menu.item(id);
            let part = |part: &Part| PartView {
                group: (!part.is_fixed()).then(|| part.label(menu).to_owned()),
                usual: part.usual().map(|it| menu.item(it).name.clone()),
            };
            MenuItemView {
                dish: Dish { allergens: menu.allergens_in(&menu.line(id)), ..dish_of(entry) },
                comes_with: entry.comes_with.iter().map(|&it| menu.option(it).entry.name.clone()).collect(),
                parts: entry.parts.iter().map(part).collect(),
                upcharge: entry.upcharge,
            }
        };
        let option = |(at, it): (usize, &MenuOption)| MenuOptionView {
            dish: dish_of(&it.entry),
            pick: it.pick,
            is_asked_of_part: menu.is_asked_of_part(OptionId(at)),
            items: it.for_items.iter().map(|item| item.0).collect(),
            groups: it.for_groups.clone(),
        };
        let mut allergens: Vec<String> = usual_allergens().map(str::to_owned).collect();
        let mut seen = std::collections::HashSet::new();
        for listed in menu.entries().flat_map(|entry| entry.allergens.iter().flatten()).filter(|it| seen.insert(*it)) {
            let is_new = !allergens.iter().any(|known| allergy_covers(known, listed));
            allergens.extend(is_new.then(|| listed.clone()));
        }
        Self {
            items: menu.item_ids().map(item).collect(),
            options: menu.options.iter().enumerate().map(option).collect(),
            allergens,
        }
    }
}

/// From the kiosk to the page.
#[derive(Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Update<'a> {
    Menu(MenuView),
    Screen(&'a Screen),
    Level(f32),
    Notice(&'a str),
    /// The answer to a [`PriceRequest`].
    Price(Money),
}

/// From the page to the kiosk: what would this line cost?
#[derive(Deserialize)]
pub struct PriceRequest {
    pub price: NamedLine,
}

/// From the page to the kiosk: a gesture, and what was on the screen when it was made.
#[derive(Debug, Deserialize)]
pub struct Touch {
    pub id: Option<String>,
    pub visit: Option<VisitId>,
    pub turn: Option<TurnId>,
    #[serde(flatten)]
    pub gesture: Gesture,
}

#[derive(Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Gesture {
    Say(String),
    Choose(usize),
    Pick(String),
    Allergy(String),
    Line {
        old: Option<Box<NamedLine>>,
        new: Option<Box<NamedLine>>,
    },
    Volume(usize),
    /// A table of a simulated dining room.
    Play(String),
    /// The press-to-talk button went down or up.
    Talk(bool),
    Press(Button),
}

#[derive(Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    /// Any touch or key at all.
    Screen,
    Cancel,
    Stop,
    CallStaff,
    CarryOn,
    NextGuest,
}
