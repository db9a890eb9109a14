//! Taskmaster-4: café dialogues in which the calls to an ordering system tell what each turn meant.

use serde::Deserialize;
use understudy_meaning::{Reading, YesOrNo};
use understudy_orders::OrderSlot;
use understudy_problem::{Problem, Source};
use understudy_script::{Cue, PlayedBy, Script};

use super::Import;
use crate::particulars::with_dishes_marked;
use crate::suggest::Meanings;

const GUEST: &str = "guest";
const CLERK: &str = "clerk";

#[derive(Deserialize)]
struct Dialogue {
    conversation_id: String,
    utterances: Vec<Utterance>,
}

#[derive(Deserialize)]
struct Utterance {
    speaker: String,
    text: String,
    #[serde(default)]
    annotations: Vec<Annotation>,
}

#[derive(Deserialize)]
struct Annotation {
    name: String,
    #[serde(default)]
    value: serde_json::Value,
}

impl Utterance {
    fn calls(&self, function: &str) -> bool {
        self.annotations.iter().any(|it| it.name == "api_call" && it.value == function)
    }

    /// The counter's utterance set for a guest's turn, and its event.
    fn meaning(&self, reading: &Reading) -> (&'static str, &'static str) {
        let is_looked_up = self.calls("get_menu_items") || self.calls("get_addons");
        match reading.details.takeaway {
            _ if self.calls("add_order_item") || self.calls("update_order_item") => ("order", "order"),
            _ if self.calls("finish_order") => ("confirm", "order"),
            Some(away) if self.calls("update_order") => (if away { "to-go" } else { "for-here" }, "order"),
            _ if self.calls("show_menu") || (is_looked_up && !reading.topic.groups.is_empty()) => {
                ("ask-menu", "question")
            }
            _ if is_looked_up && !reading.topic.items.is_empty() => ("ask-about", "question"),
            _ if is_looked_up => ("", "question"),
            _ if reading.answer == Some(YesOrNo::No) => ("deny", "order"),
            _ => ("", "chat"),
        }
    }
}

pub fn read(file: &Source, import: &mut Import, meanings: &Meanings) -> Result<(), Problem> {
    let dialogues: Vec<serde_json::Value> = serde_json::from_str(&file.text).map_err(|error| Problem {
        excerpt: String::new(),
        ..file.problem(error.line(), error.to_string(), "give Taskmaster-4's data files, each a JSON list of dialogues")
    })?;
    import.roles = [(GUEST.to_owned(), PlayedBy::Guest), (CLERK.to_owned(), PlayedBy::Kiosk)].into();
    for (index, dialogue) in dialogues.iter().enumerate() {
        let place = format!("{}, dialogue {}", file.name, index + 1);
        match Dialogue::deserialize(dialogue).map(|dialogue| script(&dialogue, meanings)) {
            Ok(script) if script.cues.is_empty() => import.skip("a dialogue has no words", place),
            Ok(script) => {
                let junk = script.cues.iter().filter(|cue| cue.junk);
                junk.for_each(|_| {
                    import.skip("a reply states facts that no slot can fill, so it is marked junk", &place)
                });
                import.scripts.push(script);
            }
            Err(error) => import.skip(&format!("a dialogue is malformed ({error})"), place),
        }
    }
    Ok(())
}

fn script(dialogue: &Dialogue, meanings: &Meanings) -> Script {
    let source = "Taskmaster-4 (Byrne and Ganesh, Google; CC BY 4.0), tagged by machine".to_owned();
    let mut script = Script { title: dialogue.conversation_id.clone(), source, ..Script::default() };
    let (mut asked, mut event, mut open_order) = ("", None, None);
    for utterance in &dialogue.utterances {
        let is_guests = utterance.speaker.eq_ignore_ascii_case("user");
        let mut cue = Cue::says(if is_guests { GUEST } else { CLERK }, &super::unquoted(&utterance.text));
        if !cue.text.contains(char::is_alphanumeric) {
            continue;
        }
        let reading = meanings.read(&cue.text);
        if is_guests {
            let (set, kind) = utterance.meaning(&reading);
            event = open_order.filter(|_| kind == "order").or_else(|| script.begin(kind));
            open_order = if kind == "order" { event.filter(|_| set != "confirm") } else { open_order };
            let slot = match set {
                "order" => OrderSlot::Items,
                "ask-menu" => OrderSlot::Group,
                _ => OrderSlot::Topic,
            };
            (asked, cue.name) = (set, set.to_owned());
            cue.text = with_dishes_marked(&cue.text, slot, meanings).unwrap_or(cue.text);
        } else {
            answer(&mut cue, std::mem::take(&mut asked), &reading, meanings);
        }
        script.cues.push(Cue { event, suggested: true, ..cue });
        script.cues.extend((asked == "confirm").then(|| Cue {
            event,
            suggested: true,
            ..Cue::does(CLERK, "send-order")
        }));
    }
    script
}

/// The dialogues' guests had the order and the menu on a screen, so a reply that points at those gets them as a slot.
fn answer(cue: &mut Cue, asked: &str, reading: &Reading, meanings: &Meanings) {
    let is_plain = reading.names.is_empty() && !states_a_fact(&cue.text);
    let words = &cue.text;
    let (set, text) = match asked {
        "order" | "to-go" | "for-here" if is_plain => ("read-back", format!("{{order: the order}}. {words}")),
        "order" | "to-go" | "for-here" => ("read-back", format!("{{order: {words}}}?")),
        "ask-about" => ("describe", format!("{{description: {words}}}.")),
        "ask-menu" if is_plain => ("tell-groups", format!("{{groups: the menu}}. {words}")),
        "ask-menu" if reading.names.len() > 1 => {
            ("tell-listing", with_dishes_marked(words, OrderSlot::Listing, meanings).unwrap_or_default())
        }
        _ if !is_plain => return cue.junk = true,
        "confirm" => ("tell-wait", words.clone()),
        _ => return,
    };
    (cue.name, cue.text) = (set.to_owned(), text);
}

/// It has a number, or a capital where only a name would.
fn states_a_fact(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_name = |word: &str| {
        word.starts_with(char::is_uppercase) && !word.starts_with("I'") && word.contains(char::is_lowercase)
    };
    text.contains(|c: char| c.is_ascii_digit())
        || words.windows(2).any(|it| !it[0].ends_with(['.', '!', '?']) && is_name(it[1]))
}
