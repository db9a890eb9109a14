//! The console as the till at the counter: one kiosk's tabs, and the payments that the kiosk has yet to hear of.

use serde::Serialize;
use ts_rs::TS;
use understudy_wire::{Money, PaymentId, PaymentState, PaymentStatus, Statement};

use super::Millis;
use crate::mqtt::random_id;

#[derive(Default)]
pub struct Counter {
    tabs: Vec<(Millis, Statement)>,
    /// Each is sent until the kiosk shows that it has it.
    pub unheard: Vec<PaymentStatus>,
}

#[derive(Serialize, TS)]
pub struct ShownTab<'a> {
    #[serde(flatten)]
    statement: &'a Statement,
    since: Millis,
    /// What staff have taken that the statement does not show yet.
    unheard: Money,
}

impl Counter {
    /// A tab keeps the time that it had, so that its age does not jump with each heartbeat.
    pub fn hear_tabs(&mut self, tabs: &[Statement], on_our_clock: impl Fn(jiff::Timestamp) -> Millis) {
        let since = |tab: &Statement| {
            self.tabs
                .iter()
                .find(|(_, it)| it.visit == tab.visit)
                .map_or_else(|| on_our_clock(tab.opened_at), |it| it.0)
        };
        self.tabs = tabs.iter().filter(|tab| !tab.visit.0.is_empty()).map(|tab| (since(tab), tab.clone())).collect();
        let is_shown = |status: &PaymentStatus, tab: &Statement| match status.state {
            PaymentState::Paid => tab.payments.iter().any(|it| it.id == status.id),
            _ => {
                tab.visit == status.id.visit()
                    && tab.request.as_ref().is_none_or(|it| it.id != status.id || it.state.is_final())
            }
        };
        self.unheard.retain(|status| !tabs.iter().any(|tab| is_shown(status, tab)));
    }

    /// Notes what staff have taken, and gives the message for it. A second payment on a tab that the kiosk has not
    /// brought up to date gets an id of its own.
    pub fn take(&mut self, mut status: PaymentStatus) -> PaymentStatus {
        let is_terminals = self.tabs.iter().any(|(_, tab)| tab.request.as_ref().is_some_and(|it| it.id == status.id));
        if !is_terminals && self.unheard.iter().any(|it| it.id == status.id) {
            status.id = PaymentId::new(&status.id.visit(), random_id());
        }
        self.unheard.retain(|it| it.id != status.id);
        self.unheard.push(status.clone());
        status
    }

    /// What to send to a kiosk that is online. One whose tab is no longer listed is sent this once more.
    pub fn take_due(&mut self) -> Vec<PaymentStatus> {
        let due = self.unheard.clone();
        self.unheard.retain(|status| self.tabs.iter().any(|(_, tab)| tab.visit == status.id.visit()));
        due
    }

    pub fn shown(&self) -> Vec<ShownTab<'_>> {
        let unheard = |tab: &Statement| {
            self.unheard.iter().filter(|it| it.id.visit() == tab.visit).filter_map(|it| it.amount).sum()
        };
        self.tabs
            .iter()
            .map(|(since, statement)| ShownTab { statement, since: *since, unheard: unheard(statement) })
            .collect()
    }
}
