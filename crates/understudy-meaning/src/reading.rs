//! What a language's reader is given, and what it makes of the words.

use std::collections::BTreeMap;

use understudy_menu::{ItemId, Line, Menu, MenuEntry, OptionId};

use understudy_wire::Money;

use crate::FieldValues;

/// The diner who is speaking. Any other goes by the guest's word for them, such as "daughter".
pub const SPEAKER: &str = "guest";

/// What the words are read against.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context<'a> {
    /// Every line of the visit.
    pub order: &'a [Line],
    /// How many lines, from the first, have been sent. Only an explicit change touches those.
    pub sent: usize,
    /// The line that the kiosk has just asked about, and what each answer would make of it.
    pub asked: Option<(usize, &'a [Line])>,
    /// The order as it was before each of its last few changes, the latest last.
    pub earlier: &'a [Vec<Line>],
    /// The companions who have been spoken of, the latest last.
    pub diners: &'a [String],
    /// What was last talked about without being ordered: the "that" of "I'll have that".
    pub focus: Option<ItemId>,
    /// The kiosk has just asked for a name, so a bare word may be one.
    pub wants_name: bool,
    /// The words came from a recognizer, so sound-alikes are likelier than spelling slips.
    pub spoken: bool,
}

/// One way to read the words as a change to the order.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// The whole order afterwards; never the same as before.
    pub order: Vec<Line>,
    /// The chance that this is the change meant, given that one is meant. The edits' chances sum to 1 at most.
    pub chance: f32,
}

/// What a guest may volunteer beside the order's lines.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    pub name: Option<String>,
    pub takeaway: Option<bool>,
    pub allergies: Vec<String>,
    /// Whose those allergies are, where the words say: each allergy with its diner.
    pub owners: Vec<(String, String)>,
    /// The allergies that the guest takes back. An empty list stands for all of them.
    pub not_allergic: Option<Vec<String>>,
    /// Free text for whoever makes the order.
    pub note: Option<String>,
}

/// How a party wants to share its bill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    Somehow,
    /// So many ways, if they have said.
    Evenly(Option<usize>),
    ByDiner,
    ByDish,
}

/// A yes or a no.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum YesOrNo {
    Yes,
    No,
}

/// What a turn says beyond agreeing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BesideYes {
    /// How many words have no place in a plain yes.
    pub words: usize,
    /// It asks for time, objects or asks something.
    pub has_reservation: bool,
}

/// What the words name, whether or not they ask for it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Topic {
    pub items: Vec<ItemId>,
    pub options: Vec<OptionId>,
    /// Groups of items or of options, as the menu spells them.
    pub groups: Vec<String>,
    pub allergens: Vec<String>,
    pub limit: Option<Limit>,
}

/// What a question about dishes is narrowed to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Limit {
    pub under: Option<Money>,
    pub up_to: Option<Money>,
    pub over: Option<Money>,
    pub is_cheapest: bool,
    pub is_dearest: bool,
    /// It asks whether "it" is so, and not which are.
    pub is_about_one: bool,
    /// As the menu spells them.
    pub diets: Vec<String>,
}

impl Limit {
    pub fn is_on_price(&self) -> bool {
        *self != Self { diets: self.diets.clone(), is_about_one: self.is_about_one, ..Self::default() }
    }
}

/// Everything that can be told from the words and the menu, before the planner has its say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// The words in lower case, with each run of menu words replaced by the word "something".
    pub frame: String,
    /// Where each of those runs is in the words.
    pub names: Vec<std::ops::Range<usize>>,
    /// Rival changes to the order, best first. A question that names an item has them too.
    pub edits: Vec<Edit>,
    /// The chance that the words ask for a change, and do not just ask about or refuse what they name.
    pub wants_edit: f32,
    pub topic: Topic,
    pub details: Details,
    /// The yes or no that the words give, whatever follows it.
    pub answer: Option<YesOrNo>,
    /// How far the words are from being a yes and nothing else.
    pub beside_yes: BesideYes,
    /// The words name a dish only to tell of it or to turn it down, as in a complaint or a wish for later.
    pub is_talk: bool,
    /// The words that were neither used nor known to be filler. With any, the kiosk is not sure.
    pub left_over: Vec<String>,
    /// Those words as a note for the kitchen, where they could be one.
    pub spare_note: Option<String>,
    /// The words take the whole order back in so many words.
    pub cancels: bool,
    /// One clause is plainly an order, whatever else is said: "…, two teas please".
    pub has_plain_order: bool,
    /// The turn was too long, and its end was not read.
    pub is_cut_short: bool,
    /// The turn gives a name and nothing else.
    pub is_only_a_name: bool,
    /// The words are put as a question for information, not as a request.
    pub is_question: bool,
    /// The words of a question that comes beside an order.
    pub side_question: Option<String>,
    /// Something is denied, and not in thanks or apology: "it was not very good".
    pub is_negative: bool,
    /// What was asked for that the menu does not have, in the guest's words.
    pub unknown: Vec<String>,
    /// One of those is the object of "can I have", "do you sell" or their like.
    pub asks_for_unknown: bool,
    /// The words ask what there is of a group that they name.
    pub asks_for_list: bool,
    /// The share of the words that are the menu's or are function words.
    pub coverage: f32,
}

/// What a guest's step carries beside its act.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Content {
    /// The whole order as the guest now wants it.
    pub edit: Option<Vec<Line>>,
    pub topic: Topic,
    pub unknown: Vec<String>,
    pub details: Details,
    pub values: FieldValues,
    /// What a service answered, by key.
    pub result: BTreeMap<String, String>,
}

/// The words of a role's own, which a recognizer is told to expect.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Names {
    /// What can be asked for by itself, such as a dish.
    pub things: Vec<String>,
    /// What goes with one of those, such as a size.
    pub qualifiers: Vec<String>,
}

impl Names {
    pub fn of(menu: &Menu) -> Self {
        let names_of = |entry: &MenuEntry| [std::slice::from_ref(&entry.name), &entry.aliases].concat();
        Self {
            things: menu.items.iter().flat_map(names_of).collect(),
            qualifiers: menu.options.iter().flat_map(|option| names_of(&option.entry)).collect(),
        }
    }
}

/// Which words stand for which foods. An allergy is kept in the guest's words, so only a language can check it.
pub trait FoodWords: Send + Sync {
    /// Whether a stated allergy covers an allergen or a name on the menu.
    fn covers(&self, allergy: &str, listed: &str) -> bool;

    /// The word of a text that an allergy covers.
    fn covered_word(&self, allergy: &str, text: &str) -> Option<String>;

    /// Whether two words for diners may stand for one person.
    fn may_be_same_diner(&self, one: &str, other: &str) -> bool;

    /// Whether a menu could show an allergy at all.
    fn can_check(&self, allergy: &str) -> bool;
}
