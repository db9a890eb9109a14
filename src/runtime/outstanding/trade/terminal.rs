//! Requests to a card terminal. Each goes out under its one id until the till, or a person, says how it ended.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use understudy_shop::account::{Account, Tab};
use understudy_wire::{DeviceId, Money, PaymentId, PaymentState, PaymentStatus, VisitId};

use crate::runtime::outstanding::Duty;
use crate::runtime::outstanding::resend::Resend;

/// After this much silence, what has become of a payment is unknown.
const PATIENCE: Duration = Duration::from_secs(10);
/// How soon a till that has answered is asked again, which shows whether it is still there.
const ASK_AGAIN: Duration = Duration::from_secs(5);
/// It is less than a terminal's own time-out, after which a payment can still turn out to have gone through.
const TIME_TO_PAY: SignedDuration = SignedDuration::from_mins(4);

#[derive(Clone)]
pub struct Terminal {
    /// `None` where staff take every payment.
    pub till: Option<DeviceId>,
    open: Vec<(PaymentId, Resend)>,
}

impl Terminal {
    pub(super) fn new(till: Option<DeviceId>, tabs: &[Tab]) -> Self {
        let open = tabs.iter().filter_map(Tab::open_request).map(|it| (it.request.id.clone(), Resend::default()));
        Self { till, open: open.collect() }
    }

    pub fn note_answer(&mut self, now: Duration, id: &PaymentId) {
        self.open.iter_mut().filter(|(open, _)| open == id).for_each(|(_, resend)| resend.answered(now, ASK_AGAIN));
    }

    /// Enters what time and the state of the tabs call for: a request, its withdrawal, or that its till is silent.
    pub(super) fn plan(&mut self, now: Duration, time: Timestamp, visits: &[VisitId], account: &mut Account) {
        for (id, resend) in &mut self.open {
            let Some((tab, open)) = account.tab(&id.visit()).and_then(|tab| Some((tab, tab.open_request()?))) else {
                continue;
            };
            let is_old = open.request.refunds.is_none() && time.duration_since(open.at) >= TIME_TO_PAY;
            if is_old || tab.is_request_stale() {
                _ = account.withdraw(time, id);
            }
            if resend.asked.take_if(|asked| *asked + PATIENCE <= now).is_some() {
                _ = account
                    .hear_till(time, PaymentStatus::new(id, PaymentState::Unknown).because("the till does not answer"));
            }
        }
        self.till.iter().for_each(|till| account.ask_terminal(time, visits, till));
    }

    pub(super) fn follow(&mut self, before: &Tab, tab: &Tab) -> Vec<Duty> {
        let (mut duties, about) = (Vec::new(), format!("payment {}", tab.visit()));
        let gist = |tab: &Tab| tab.open_request().map(|it| (it.request.id.clone(), it.state, it.is_withdrawn));
        if gist(before) == gist(tab) {
            return Vec::from_iter(
                (tab.paid() != before.paid() && gist(tab).is_none()).then_some(Duty::Withdraw(about)),
            );
        }
        duties.push(Duty::Withdraw(about.clone()));
        let is_withdrawn = |tab: &Tab| gist(tab).map(|(id, _, is_withdrawn)| (id, is_withdrawn));
        if is_withdrawn(before) != is_withdrawn(tab) {
            self.open.retain(|(id, _)| id.visit() != *tab.visit());
            self.open.extend(tab.open_request().map(|it| (it.request.id.clone(), Resend::default())));
        }
        let ended = before.open_request().and_then(|it| tab.request(&it.request.id)).filter(|it| it.state.is_final());
        // Staff have called it off, and the till may be about to start on it.
        duties.extend(ended.filter(|it| it.is_in_doubt).map(|it| Duty::SendPayment(tab.for_terminal(it))));
        for request in ended.into_iter().chain(tab.open_request()) {
            let (amount, reason) = (request.request.amount, request.reason.as_ref().map(|it| format!(" ({it})")));
            let (what, amount) = if amount < Money::ZERO { ("refund", -amount) } else { ("payment", amount) };
            let what = format!("The {what} of {} for order {}", amount.written(tab.currency()), tab.number());
            let (kind, text) = match (request.state, reason.unwrap_or_default()) {
                (PaymentState::Unknown, why) => (
                    "payment-unknown",
                    format!(
                        "{what} may or may not have gone through{why}. Look at the terminal, then say which on the board."
                    ),
                ),
                (PaymentState::Declined | PaymentState::Cancelled, why)
                    if !request.is_withdrawn && !request.is_in_doubt =>
                {
                    ("payment-failed", format!("{what} did not go through{why}."))
                }
                _ => continue,
            };
            duties.push(Duty::Alert { kind, about: about.clone(), text });
        }
        duties
    }

    pub(super) fn duties(&mut self, now: Duration, account: &Account) -> Vec<Duty> {
        let request = |(id, resend): &mut (PaymentId, Resend)| {
            let tab = resend.take(now).then(|| account.tab(&id.visit()))??;
            Some(Duty::SendPayment(tab.for_terminal(tab.request(id)?)))
        };
        self.open.iter_mut().filter_map(request).collect()
    }

    pub fn hurry(&mut self) {
        self.open.iter_mut().for_each(|(_, resend)| resend.hurry());
    }

    pub(super) fn deadline(&self) -> Option<Duration> {
        self.open.iter().flat_map(|(_, it)| [Some(it.due), it.asked.map(|asked| asked + PATIENCE)]).flatten().min()
    }
}
