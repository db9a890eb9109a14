//! Domain rules: when a step may be taken, and what it changes.

use serde::Deserialize;
use serde::de::IntoDeserializer;

use super::{Slot, Template};

/// What `scenario.toml` declares about one utterance set or action. `docs/scenarios.md` describes each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    pub needs: Vec<Condition>,
    pub unless: Vec<Condition>,
    /// The kiosk takes the step unprompted once these hold.
    pub due: Vec<Condition>,
    pub at_most: Option<usize>,
    /// In a quiet, it is the director who decides on this step.
    pub directed: bool,

    pub subject: Option<SubjectRule>,
    pub among: Vec<String>,
    pub by_course: bool,
    pub at_once: Option<std::num::NonZeroUsize>,

    pub effects: Vec<Change>,
    pub stage: Option<String>,
    pub sets: Vec<String>,
    pub clears: Vec<String>,
    pub takes: Option<String>,
    pub frees: Option<String>,
    pub alert: Option<Template>,
    pub affinity: i32,

    /// How a guest's option is worded: the first of these whose slots have values.
    pub text: Wordings,

    pub by: Option<By>,
    pub on: Option<Report>,
    pub after: Option<u32>,
    pub idle: Option<u32>,
    pub label: Option<String>,
    pub seconds: Option<u32>,
    pub tries: Option<std::num::NonZeroUsize>,
}

impl Rule {
    pub fn has(&self, change: Change) -> bool {
        self.effects.contains(&change)
    }

    /// A yes or a no means nothing without the question before it.
    pub fn is_answer(&self) -> bool {
        self.has(Change::Agree) || self.has(Change::Refuse)
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.needs.iter().chain(&self.unless).chain(&self.due)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "OneOrMany")]
pub struct Wordings(pub Vec<Template>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a sentence, or a list of sentences")]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl TryFrom<OneOrMany> for Wordings {
    type Error = super::template::Mistake;

    fn try_from(texts: OneOrMany) -> Result<Self, Self::Error> {
        let texts = match texts {
            OneOrMany::One(text) => vec![text],
            OneOrMany::Many(texts) => texts,
        };
        texts.into_iter().map(Template::try_from).collect::<Result<_, _>>().map(Self)
    }
}

/// Where a step's items come from, when not from its cause or its event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SubjectRule {
    Basket,
    Suggestion,
    Topic,
}

/// How an action comes about. With none, it is the kiosk's own and is done at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum By {
    Robot,
    Sensed,
    Tapped,
    Assumed,
    Timed,
    /// The guest was not understood.
    Miss,
}

/// The order status that stands for a device's action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Report {
    Ready,
    Collected,
    Paid,
    Void,
}

/// What a step does to the visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Edit,
    Agree,
    Refuse,
    Finish,
    CheckAllergens,
    EatIn,
    Takeaway,
    Repeat,
    AskChoice,
    AskName,
    ReadBack,
    Offer,
    Place,
    Update,
    Take,
    Drop,
    Clear,
    LetGo,
    Bill,
    Settle,
    ForgetMisses,
    End,
}

/// Something that the kiosk knows about the visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fact {
    Basket,
    Unread,
    Confirmed,
    Notice,
    NewAllergy,
    NewDetails,
    Ordered,
    Unsettled,
    Unpaid,
    Billed,
    Paid,
    Upselling,
    Waited,
    Idle,
    Failed,
    Subject,
    Ended,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "String")]
pub struct Condition {
    /// As the author wrote it, for messages.
    pub text: String,
    pub test: Test,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Fact(Fact),
    /// The slot has a value.
    Filled(Slot),
    Seen {
        role: String,
        name: String,
    },
    Misses(u32),
    /// Some rule's `sets` has raised it.
    Flag,
}

impl From<String> for Condition {
    fn from(text: String) -> Self {
        let fact: Result<Fact, serde::de::value::Error> = Fact::deserialize(text.as_str().into_deserializer());
        let test = match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["seen", role, name] => Test::Seen { role: role.to_owned(), name: name.to_owned() },
            ["misses", count] => count.parse().map_or(Test::Flag, Test::Misses),
            _ => fact.map(Test::Fact).ok().or_else(|| Slot::named(&text).map(Test::Filled)).unwrap_or(Test::Flag),
        };
        Self { text, test }
    }
}
