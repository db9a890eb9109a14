//! Reads a payload as the type that its topic carries.

use serde::Deserialize;
use serde_json::{Value, from_value};
use understudy_shop::Stock;
use understudy_wire::{
    Bill, Cancel, Command, CommandResult, Control, ControlResult, Hold, KioskState, MenuReport, Observation,
    OrderStatus, PaymentRequest, PaymentStatus, PlacedOrder, PrintStatus, RaisedAlert, RefusedInput, RoleMessage,
    Stamp, Status, TurnReport,
};

use crate::mqtt::{Channel, Received};

/// Longer than anything that a kiosk lets a guest say.
const LONGEST_TEXT: usize = 2000;
const LONGEST_LIST: usize = 1500;

pub enum Message {
    Status(Status),
    State(Box<KioskState>),
    Menu(MenuReport),
    Stock(Stock),
    Turn(Box<TurnReport>),
    RefusedInput(RefusedInput),
    Order(PlacedOrder),
    OrderStatus(OrderStatus),
    Bill(Bill),
    PaymentRequest(PaymentRequest),
    PaymentStatus(PaymentStatus),
    PrintStatus(PrintStatus),
    ToRole(RoleMessage),
    Alert(RaisedAlert),
    Control(Stamp, Control),
    ControlResult(ControlResult),
    Command(OverheardCommand),
    Cancel(Cancel),
    Result(CommandResult),
    Hold(Hold),
    Observation(Observation),
}

/// A robot refuses a command that lacks its sender or its expiry. The log still shows one.
#[derive(Deserialize)]
pub struct OverheardCommand {
    #[serde(flatten)]
    pub command: Command,
    pub from: Option<String>,
}

impl Message {
    /// `None` on a topic that the console does not follow, or with a line in the log if the payload is unreadable.
    pub fn read(received: &Received) -> Option<Self> {
        let message = Self::parse(received.topic.channel, Value::Object(received.read()?));
        message.unwrap_or_else(|error| {
            tracing::warn!("ignored an unreadable message on {}: {}", received.topic, error.to_string().escape_debug());
            None
        })
    }

    pub(super) fn parse(channel: Channel, mut payload: Value) -> serde_json::Result<Option<Self>> {
        // A reload's error quotes the file, and may be longer than other texts. A menu may be longer than other lists.
        if !matches!(channel, Channel::ControlResult | Channel::Menu) {
            shorten(&mut payload);
        }
        Ok(Some(match channel {
            Channel::Status => Self::Status(from_value(payload)?),
            Channel::State => Self::State(from_value(payload)?),
            Channel::Menu => Self::Menu(from_value(payload)?),
            Channel::Stock => Self::Stock(from_value(payload)?),
            Channel::Turns if payload["error"].is_string() => Self::RefusedInput(from_value(payload)?),
            Channel::Turns => Self::Turn(from_value(payload)?),
            Channel::Orders => Self::Order(from_value(payload)?),
            Channel::OrderStatus => Self::OrderStatus(from_value(payload)?),
            Channel::Bills => Self::Bill(from_value(payload)?),
            Channel::Payments => Self::PaymentRequest(from_value(payload)?),
            Channel::PaymentStatus => Self::PaymentStatus(from_value(payload)?),
            Channel::PrintStatus => Self::PrintStatus(from_value(payload)?),
            Channel::Messages => Self::ToRole(from_value(payload)?),
            Channel::Alerts => Self::Alert(from_value(payload)?),
            Channel::Control => Self::Control(Stamp::deserialize(&payload).unwrap_or_default(), from_value(payload)?),
            Channel::ControlResult => Self::ControlResult(from_value(payload)?),
            Channel::Commands => Self::Command(from_value(payload)?),
            Channel::Cancel => Self::Cancel(from_value(payload)?),
            Channel::Results => Self::Result(from_value(payload)?),
            Channel::Hold => Self::Hold(from_value(payload)?),
            Channel::Observations => Self::Observation(from_value(payload)?),
            Channel::Decisions | Channel::Metrics | Channel::Input | Channel::Numbers | Channel::Prints => {
                return Ok(None);
            }
        }))
    }
}

/// Cuts overlong texts and lists, which would fill the console's memory and its page.
fn shorten(value: &mut Value) {
    match value {
        Value::String(text) => {
            if let Some((end, _)) = text.char_indices().nth(LONGEST_TEXT) {
                *text = format!("{}…", &text[..end]);
            }
        }
        Value::Array(elements) => {
            elements.truncate(LONGEST_LIST);
            elements.iter_mut().for_each(shorten);
        }
        Value::Object(fields) => fields.values_mut().for_each(shorten),
        _ => {}
    }
}
