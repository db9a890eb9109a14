//! What goes into a visit and what comes out.

use serde::{Deserialize, Serialize};
use understudy_problem::UnknownName;
use understudy_shop::account::Request;
use understudy_wire::{
    Alert, Args, Bill, Choice, Command, CommandId, CommandState, Decision, Hearing, NamedLine, Order, OrderId,
    OrderState, Statement, TurnId, VisitId,
};

use crate::Arrival;

/// Journals store these, so a variant or field keeps its name for good.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// Typed words. With `may_proceed` false they always wait for a choice.
    Say {
        words: String,
        may_proceed: bool,
    },
    /// Someone began to speak: nothing goes ahead or times out until [`Input::Heard`] follows.
    SpeechStarted,
    /// The turn is over; `None` when it turned out to be no speech at all.
    Heard(Option<Hearing>),
    /// An option was tapped. With a `turn`, a choice from any other list is refused.
    Choose {
        index: usize,
        turn: Option<TurnId>,
    },
    /// An item was tapped on the menu.
    Pick {
        item: String,
    },
    /// A line was added, changed or taken off by touch.
    SetLine {
        old: Option<Box<NamedLine>>,
        new: Option<Box<NamedLine>>,
    },
    /// An allergy was tapped: it is stated, or, if it has been, the guest is asked whether to take it off.
    Allergy(String),
    /// The screen was touched: a sure option no longer goes ahead by itself.
    Touch,
    /// None of the options was right.
    Cancel,
    Stop,
    /// Staff or another kiosk stopped the robot, whether or not it is under way for this one.
    Hold,
    /// Staff let a stopped robot go on.
    Release,
    CallStaff,
    Observe {
        role: String,
        action: String,
        args: Args,
    },
    Result {
        id: CommandId,
        state: CommandState,
        reason: Option<String>,
        #[serde(default, skip_serializing_if = "Args::is_empty")]
        values: Args,
    },
    /// The visit's tab has changed.
    Statement(Box<Statement>),
    /// A report, which is for the account. The visit hears of it in the next statement.
    OrderStatus {
        id: OrderId,
        state: OrderState,
    },
    /// Staff took these lines off their orders. Only format 1 journals have this.
    Struck {
        lines: Vec<String>,
    },
    /// Words for the guest from staff or from the runtime.
    Announce(String),
    /// Staff have answered an alert of this visit.
    Acknowledged,
    /// Staff let the dishes that clash with an allergy be served.
    Serve,
    /// The broker can be reached, or it cannot.
    Link(bool),
    /// The allergy that was just noted could not be stored.
    AllergyUnsaved,
    /// The names of all that staff have marked sold out.
    SoldOut(Vec<String>),
    /// Staff play the kiosk's role, or give it back.
    TakeOver(bool),
    /// Staff chose one of the planner's proposals.
    Direct {
        index: usize,
        turn: Option<TurnId>,
    },
    /// Pick-up numbers now come from this hundred.
    NumberFrom {
        block: u32,
    },
    /// The program stopped and has started again; if late, after a long or unknown time.
    Restarted {
        id_seed: u64,
        is_late: bool,
    },
    /// From here on the visit has other performances or answers than it began with.
    Retaught,
    /// This is the date and time where the kiosk stands.
    LocalTime(jiff::civil::DateTime),
    /// The robot that carries the kiosk has come here.
    Attend(Box<Arrival>),
    /// It drives off.
    Leave,
    /// The party now sits at this table.
    MoveTo(String),
    /// Only time has passed.
    Tick,
    Reset,
}

impl Input {
    /// Whether it is a guest's word or tap. A stop counts wherever it comes from, and is not among these.
    pub fn is_guests(&self) -> bool {
        use Input::*;
        matches!(
            self,
            Say { .. }
                | Heard(Some(_))
                | Choose { .. }
                | Pick { .. }
                | SetLine { .. }
                | Allergy(_)
                | Touch
                | Cancel
                | CallStaff
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Chosen(Choice),
    /// Say this aloud to the guest.
    Say(String),
    /// Words for a role that is not in the room.
    Message {
        to: String,
        text: String,
    },
    /// Stop speaking, and drop what was waiting to be said.
    Hush,
    Order(Order),
    /// Anything else that a visit asks of the account.
    Account(VisitId, Request),
    /// The account has given the guest this bill.
    Bill(Bill),
    Command(Command),
    /// The guest no longer waits for this command, so it must not be carried out later.
    GiveUp(CommandId),
    /// Stop the robot, or let it go on.
    Hold(bool),
    Alert(Alert),
    /// Why the kiosk took a step.
    Decided(Decision),
}

/// An input that was not used. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("those options have been replaced; choose from the new ones")]
    StaleTurn,
    #[error("the order has changed; tap the line again")]
    StaleLine,
    #[error("there is no option {index}; there are {count}, counted from 0")]
    NoSuchOption { index: usize, count: usize },
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error("that is too long to be one turn; keep it under {0} characters")]
    TooLong(usize),
    #[error("this scenario takes no orders")]
    NoOrders,
    #[error("the kiosk is playing its own role; take over first")]
    NotTakenOver,
    #[error("the robot is not at your table; it will come when you call")]
    NotThere,
    #[error("no dish is being held back")]
    NothingHeldBack,
    #[error("that has been observed {0} times in this visit; check the sensor")]
    TooOften(usize),
}
