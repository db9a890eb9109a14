//! What the kiosk has under way with others: its trade, commands and alerts. Like the core, it is given the time and
//! does no I/O.

mod alerts;
mod errands;
mod resend;
mod trade;

use std::time::Duration;

pub use alerts::Alerts;
pub use errands::{Errands, RobotClock};
use serde_json::json;
pub use trade::{Checkout, Trade};
use understudy_wire::{Bill, CommandId, PaymentRequest, PlacedOrder, PrintJob, SentCommand};

use crate::journal::{Journal, Kind, Record};

/// Something that has become due: a message to send, or an alert to raise.
#[derive(Clone, Debug)]
pub enum Duty {
    SendBill(Bill),
    SendPayment(PaymentRequest),
    SendPrint(PrintJob),
    SendOrder(Box<PlacedOrder>),
    SendCommand(SentCommand),
    SendCancel(CommandId),
    Alert {
        kind: &'static str,
        about: String,
        text: String,
    },
    /// The trouble with this has passed, and its alerts go.
    Withdraw(String),
}

#[derive(Clone)]
pub struct Outstanding {
    pub trade: Trade,
    pub errands: Errands,
    pub alerts: Alerts,
}

impl Outstanding {
    pub fn load(journal: &Journal, trade: Trade) -> anyhow::Result<Self> {
        Ok(Self {
            trade,
            errands: Errands(journal.open_records(Kind::Command)?),
            alerts: Alerts(journal.open_records(Kind::Alert)?),
        })
    }

    /// The latest time that anything here has seen.
    pub fn latest_time(&self) -> Option<Duration> {
        self.trade.deliveries.latest_time().into_iter().chain(self.errands.0.iter().map(|it| it.expires)).max()
    }

    /// All but the account, as the journal should have it. What has closed is given this once, and then forgotten.
    pub fn take_records(&mut self) -> Vec<Record> {
        let record = |kind, id: &str, visit, is_closed: bool, body| Record {
            kind,
            id: id.to_owned(),
            visit,
            is_open: !is_closed,
            body,
        };
        let orders = self.trade.deliveries.take_records().into_iter();
        let errands = self
            .errands
            .0
            .iter()
            .map(|it| record(Kind::Command, &it.command.id.0, it.command.visit.clone(), it.is_closed, json!(it)));
        let alerts = self.alerts.0.iter().map(|it| record(Kind::Alert, &it.alert.id, None, it.is_closed, json!(it)));
        let records = orders.chain(errands).chain(alerts).collect();
        self.errands.0.retain(|errand| !errand.is_closed);
        self.alerts.0.retain(|alert| !alert.is_closed);
        records
    }
}
