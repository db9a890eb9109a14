//! The guest's words in those options that no scenario words.

use understudy_meaning::{Details, FieldValue, SPEAKER, Sharing};

use crate::phrase::{list, sentence};

pub const NEXT_GUEST: &str = "Start a new visit.";
pub const WITHDRAW_ALLERGY: &str = "Yes, take the allergy off.";
pub const KEEP_ALLERGY: &str = "No, keep it.";
pub const YES: &str = "Yes.";
pub const NO: &str = "No.";
pub const NO_NAME: &str = "No name, thanks.";
pub const MAKE_IT_A_MEAL: &str = "Make it a meal.";
pub const STOP: &str = "Stop.";
pub const REQUEST: &str = "I'd like some help.";
pub const CANNOT_SAY: &str = "I can't say.";
pub const SOMETHING_ELSE: &str = "Something else.";
/// The stage of a line that no kitchen has heard of yet.
pub const WAITS_FOR_PAYMENT: &str = "waits for payment";
/// What a role that was learned from dialogues shows between visits.
pub const INVITATION: &str = "Hello. How can I help?";

/// "Room number: 412."
pub fn field(name: &str, value: &FieldValue) -> String {
    format!("{}: {}.", crate::label(name), crate::field_value(value).trim_end_matches(['.', '!', '?']))
}

pub fn sharing(sharing: Sharing) -> String {
    match sharing {
        Sharing::Somehow => "Split the bill.".to_owned(),
        Sharing::Evenly(None) => "Split the bill evenly.".to_owned(),
        Sharing::Evenly(Some(ways)) => format!("Split the bill {} ways.", crate::number::in_words(ways as u32)),
        Sharing::ByDiner => "Each of us pays for their own.".to_owned(),
        Sharing::ByDish => "Split the bill by dish.".to_owned(),
    }
}

pub fn pay_for(dishes: &str) -> String {
    format!("I'll pay for {dishes}.")
}

pub fn not_allergic(allergies: &[String]) -> String {
    format!("I'm not allergic to {}.", list(allergies, "or"))
}

/// An option's words as the kiosk asks about them: "one latte" from "One latte, please."
pub fn quoted(option: &str) -> String {
    option.replace(", please.", ".").trim_end_matches(['.', '?', '!']).to_owned()
}

/// "Medium, please."
pub fn choice(name: &str) -> String {
    sentence(&format!("{name}, please."))
}

/// A sentence for each detail, to follow an option's own.
pub fn volunteered(details: &Details) -> String {
    let parts = [
        details.takeaway.map(|away| if away { " To go." } else { " For here." }.to_owned()),
        details.name.as_ref().map(|name| format!(" The name is {name}.")),
        (!details.allergies.is_empty()).then(|| format!(" {}", allergic(details))),
        details.note.as_ref().map(|note| format!(" Please note: {note}.")),
    ];
    parts.into_iter().flatten().collect()
}

/// "I'm allergic to eggs. My son is allergic to milk."
pub fn allergic(details: &Details) -> String {
    let owner = |allergy: &String| details.owners.iter().find(|it| it.0 == *allergy).map_or(SPEAKER, |it| &it.1);
    let said = |foods: &[String]| {
        let subject = match owner(&foods[0]) {
            SPEAKER => "I'm".to_owned(),
            "her" => "She's".to_owned(),
            "him" => "He's".to_owned(),
            diner => format!("My {diner} {}", if diner.ends_with('s') || diner == "children" { "are" } else { "is" }),
        };
        format!("{subject} allergic to {}.", list(foods, "and"))
    };
    details.allergies.chunk_by(|one, next| owner(one) == owner(next)).map(said).collect::<Vec<_>>().join(" ")
}
