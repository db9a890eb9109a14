//! A Square Terminal as a till. It shows one payment at a time, and never says more than Square has.

use std::time::{Duration, Instant};

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use understudy_wire::{DeviceKind, Money, PaymentRequest, PaymentState, PaymentStatus};

use super::square::{Checkout, Failure, Transfer};
use super::{Memory, Peripheral, Square};
use crate::mqtt::{Channel, DeviceId};

const WAY: &str = "terminal";
/// How often Square is asked about what the terminal shows, and about anything else that may yet change.
const OFTEN: Duration = Duration::from_secs(1);
const SELDOM: Duration = Duration::from_secs(15);
/// Square may complete a checkout after it has called it cancelled. It is watched for this long.
const WATCHED_FOR: SignedDuration = SignedDuration::from_hours(1);
/// Nothing is begun for a kiosk that has stopped asking.
const STILL_WANTED: Duration = Duration::from_secs(15);
/// So many calls in a row with no clear answer make the outcome unknown.
const MOST_FAILURES: u32 = 3;

#[derive(Serialize, Deserialize)]
struct Job {
    kiosk: DeviceId,
    request: PaymentRequest,
    status: PaymentStatus,
    /// Square may have been asked to begin it. This is stored before it is.
    is_begun: bool,
    /// The id of Square's checkout or refund, once that is known.
    at_square: Option<String>,
    /// It has left the terminal, and is watched until then.
    watched_until: Option<Timestamp>,
    #[serde(skip)]
    asked_at: Option<Instant>,
    #[serde(skip)]
    looked_at: Option<Instant>,
    #[serde(skip)]
    failures: u32,
}

impl Job {
    fn is_open(&self) -> bool {
        self.watched_until.map_or(!self.status.state.is_final(), |until| Timestamp::now() < until)
    }

    fn is_wanted(&self) -> bool {
        self.asked_at.is_some_and(|at| at.elapsed() < STILL_WANTED)
    }

    fn has_terminal(&self) -> bool {
        let is_there = self.at_square.is_some() || self.is_begun && self.is_wanted();
        is_there && self.request.refunds.is_none() && self.watched_until.is_none() && !self.status.state.is_final()
    }

    fn answer(&self, state: PaymentState) -> PaymentStatus {
        PaymentStatus::new(&self.request.id, state)
    }
}

pub struct Till {
    square: Square,
    memory: Memory,
    /// Those that may yet change, oldest first.
    jobs: Vec<Job>,
}

impl Till {
    pub fn new(square: Square, memory: Memory) -> Result<Self> {
        Ok(Self { square, jobs: memory.open_jobs()?, memory })
    }

    /// A repeat is answered with what is known. Only its `cancel` can differ.
    fn hear(&mut self, kiosk: DeviceId, request: PaymentRequest) -> Result<PaymentStatus> {
        let at = self.jobs.iter().position(|job| job.request.id == request.id).unwrap_or(self.jobs.len());
        if at == self.jobs.len() {
            let (status, (is_begun, at_square, watched_until)) =
                (PaymentStatus::new(&request.id, PaymentState::Waiting), Default::default());
            let (asked_at, looked_at, failures) = Default::default();
            let new = Job {
                kiosk,
                request: request.clone(),
                status,
                is_begun,
                at_square,
                watched_until,
                asked_at,
                looked_at,
                failures,
            };
            self.jobs.push(self.memory.get(&request.id.0)?.unwrap_or(new));
        }
        let job = &mut self.jobs[at];
        job.asked_at = Some(Instant::now());
        if request.cancel && !std::mem::replace(&mut job.request.cancel, true) {
            job.looked_at = None;
            self.memory.put(&request.id.0, job.is_open(), job)?;
        }
        Ok(job.status.clone())
    }

    /// Takes a job one step on, and gives whether its kiosk should hear of it.
    fn advance(&mut self, at: usize) -> Result<bool> {
        let is_terminal_busy = self.jobs.iter().enumerate().any(|(other, job)| other != at && job.has_terminal());
        let job = &mut self.jobs[at];
        let pause = if job.watched_until.is_some() || job.request.refunds.is_some() && job.at_square.is_some() {
            SELDOM
        } else {
            OFTEN
        };
        if !job.is_open() || job.looked_at.is_some_and(|at| at.elapsed() < pause) {
            return Ok(false);
        }
        let (before, was_begun) = (serde_json::to_string(job)?, job.is_begun);
        let outcome = match job.at_square.clone() {
            // A payment that came late is told again and again, since its kiosk has stopped asking.
            _ if job.status.state == PaymentState::Paid => Ok(job.status.clone()),
            Some(id) => look(&self.square, job, &id),
            None if job.request.cancel && !job.is_begun => Ok(job.answer(PaymentState::Cancelled)),
            None if !job.is_wanted() || is_terminal_busy && job.request.refunds.is_none() => return Ok(false),
            None => {
                job.is_begun = true;
                self.memory.put(&job.request.id.0, true, job)?;
                begin(&self.square, job)
            }
        };
        (job.looked_at, job.failures) = (Some(Instant::now()), if outcome.is_ok() { 0 } else { job.failures + 1 });
        let status = match outcome {
            Ok(status) => status,
            Err(refusal @ Failure::Refused(_)) if !was_begun => {
                job.answer(PaymentState::Declined).because(refusal.to_string())
            }
            Err(failure) if job.failures >= MOST_FAILURES && !job.status.state.is_final() => {
                job.answer(PaymentState::Unknown).because(failure.to_string())
            }
            Err(_) => job.status.clone(),
        };
        let is_news = std::mem::replace(&mut job.status, status) != job.status;
        if serde_json::to_string(job)? != before {
            self.memory.put(&job.request.id.0, job.is_open(), job)?;
        }
        if is_news {
            tracing::info!("payment {}: {}", job.request.id.0.escape_debug(), job.status.state);
        }
        Ok(is_news || job.status.state == PaymentState::Paid)
    }
}

fn begin(square: &Square, job: &mut Job) -> Result<PaymentStatus, Failure> {
    if let Some(payment) = &job.request.refunds {
        let refund = square.create_refund(&job.request, payment)?;
        job.at_square = Some(refund.id.clone());
        return Ok(of_refund(job, &refund));
    }
    if job.request.amount <= Money::ZERO {
        return Err(Failure::Refused("a payment must be more than nothing".to_owned()));
    }
    // The answer to a repeat is the first answer again, so the next look says how it stands.
    job.at_square = Some(square.create_checkout(&job.request)?.id);
    Ok(job.answer(PaymentState::Waiting))
}

fn look(square: &Square, job: &mut Job, id: &str) -> Result<PaymentStatus, Failure> {
    if job.request.refunds.is_some() {
        return Ok(of_refund(job, &square.refund(id)?));
    }
    let mut checkout = square.checkout(id)?;
    if job.request.cancel && matches!(checkout.status.as_str(), "PENDING" | "IN_PROGRESS") {
        checkout = square.cancel_checkout(id)?;
    }
    of_checkout(square, job, &checkout)
}

/// The payments say whether money was taken, whatever the checkout is called.
fn of_checkout(square: &Square, job: &mut Job, checkout: &Checkout) -> Result<PaymentStatus, Failure> {
    if !matches!(checkout.status.as_str(), "COMPLETED" | "CANCELED") {
        return Ok(job.answer(PaymentState::Waiting));
    }
    let payments: Vec<Transfer> = checkout.payment_ids.iter().map(|id| square.payment(id)).collect::<Result<_, _>>()?;
    let taken: Vec<&Transfer> = payments.iter().filter(|it| it.status == "COMPLETED").collect();
    let sum = |units: fn(&Transfer) -> i64| {
        Money::from_minor_units(taken.iter().map(|it| units(it)).sum(), job.request.currency)
    };
    if let Some(first) = taken.first() {
        let (amount, tip) =
            (sum(|it| it.amount_money.amount), sum(|it| it.tip_money.as_ref().map_or(0, |tip| tip.amount)));
        let paid = PaymentStatus::paid(&job.request.id, amount, WAY);
        return Ok(PaymentStatus { tip: Some(tip), reference: Some(first.id.clone()), ..paid });
    }
    let is_under_way = payments.iter().any(|it| matches!(it.status.as_str(), "APPROVED" | "PENDING"));
    let reason = checkout.cancel_reason.as_deref().filter(|_| checkout.status == "CANCELED" && !is_under_way);
    if reason != Some("SELLER_CANCELED") {
        job.watched_until = job.watched_until.or(Timestamp::now().checked_add(WATCHED_FOR).ok());
    }
    Ok(match reason {
        Some("SELLER_CANCELED") => job.answer(PaymentState::Cancelled),
        Some("BUYER_CANCELED") if payments.is_empty() => {
            job.answer(PaymentState::Cancelled).because("the guest cancelled it")
        }
        Some("BUYER_CANCELED") => job.answer(PaymentState::Declined).because("the card was declined"),
        Some(_) => job.answer(PaymentState::Unknown).because("the terminal timed out"),
        None => job.answer(PaymentState::Unknown).because("Square has not confirmed it"),
    })
}

fn of_refund(job: &Job, refund: &Transfer) -> PaymentStatus {
    match refund.status.as_str() {
        "COMPLETED" => PaymentStatus {
            reference: Some(refund.id.clone()),
            ..PaymentStatus::paid(&job.request.id, job.request.amount, WAY)
        },
        "REJECTED" | "FAILED" => {
            job.answer(PaymentState::Declined).because(format!("Square says {}", refund.status.to_lowercase()))
        }
        _ => job.answer(PaymentState::Waiting),
    }
}

impl Peripheral for Till {
    type Request = PaymentRequest;
    type Answer = PaymentStatus;
    const KIND: DeviceKind = DeviceKind::Till;
    const CHANNELS: [Channel; 2] = [Channel::Payments, Channel::PaymentStatus];

    fn is_asked(request: &PaymentRequest, id: &DeviceId) -> bool {
        request.till == *id
    }

    fn work(&mut self, requests: Vec<(DeviceId, PaymentRequest)>) -> Result<Vec<(DeviceId, PaymentStatus)>> {
        let answer = |(kiosk, request): (DeviceId, PaymentRequest)| Ok((kiosk.clone(), self.hear(kiosk, request)?));
        let mut answers: Vec<_> = requests.into_iter().map(answer).collect::<Result<_>>()?;
        for at in 0..self.jobs.len() {
            if self.advance(at)? {
                answers.push((self.jobs[at].kiosk.clone(), self.jobs[at].status.clone()));
            }
        }
        for job in self.jobs.extract_if(.., |job| !job.is_open()) {
            self.memory.put(&job.request.id.0, false, &job)?;
        }
        Ok(answers)
    }
}
