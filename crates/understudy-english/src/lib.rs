//! All the English that a guest hears or is understood in: words to candidate meanings, and meanings to words.
//!
//! [`Lexicon::read`] runs the stages in this order. Each keeps its rivals, with a `cost`, for the next to settle.
//!
//! | stage | gives |
//! |---|---|
//! | `token`, `details`, `figures`, `tidy` | the words, less any name, note, allergy, time, price, hesitation or repetition |
//! | `rewording`, `marks` | plainer words, and what is said of a dish beside its options: a note, a diner, "later" |
//! | `likeness`, `mention` | each run of words that could be a name on the menu |
//! | `lattice`, `stance`, `talk` | the few best ways to cut the words into names and cues, and which are requests |
//! | `exception`, `grammar` | what a change leaves alone, and the phrases that could start at each piece |
//! | `search` | the orders that those phrases could lead to |
//! | `answer`, `limits`, `summary` | the yes or no, the topic, what is not on the menu, and what is left over |

mod allergy;
mod announcements;
mod answer;
mod cost;
mod details;
mod english;
mod exception;
pub mod fields;
mod figures;
mod grammar;
mod house_topics;
mod inflect;
mod lattice;
mod lexicon;
mod likeness;
mod limits;
mod marks;
mod mention;
mod menu_names;
mod name;
mod number;
pub mod option_texts;
mod party;
pub mod phrase;
mod read;
mod remarks;
mod rewording;
mod search;
pub mod splitting;
pub mod spoken;
mod stance;
mod stated_allergies;
mod summary;
mod talk;
#[cfg(test)]
mod tests;
mod tidy;
mod token;
pub mod turns;
mod values;

pub use allergy::{allergy_covers, usual_allergens};
pub use announcements::Announcements;
pub use house_topics::{HouseTopic, house_topics};
pub use lexicon::Lexicon;
pub use remarks::in_words as hours_in_words;
pub use tidy::without_greeting;
pub use token::words;
pub use values::{Speaker, field_value, label};
