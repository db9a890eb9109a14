//! The kiosk's end of MQTT: it enters the core's effects among what is outstanding, and sends what that calls for.

mod inbox;

use std::collections::BTreeSet;
use std::time::Duration;

pub use inbox::News;
use serde::Serialize;
use serde_json::json;
use understudy_shop::{Claims, Stock};
use understudy_visit::{Effect, Input, STOP};
use understudy_wire::{
    Cancel, Command, CommandId, CommandState, DeviceKind, PartHealth, RaisedAlert, RoleMessage, VisitId,
};

use super::describe_command;
use super::hold::HoldSwitch;
use super::outstanding::{Checkout, Duty, Outstanding, RobotClock};
use super::profile::{KitchenChoice, RobotChoice};
use super::recorder::fact;
use super::recovery::{self, CLAIM, STOCK};
use super::site::Site;
use crate::journal::{Journal, Kind, Record};
use crate::mqtt;
use crate::mqtt::{Broker, Channel, DeviceId, Link, random_id};

/// The `about` of alerts on these subjects, by which they are withdrawn.
const HOLD: &str = "hold";
const ROBOT: &str = "robot";

pub struct Dispatch {
    pub link: Link,
    pub site: Site,
    pub outstanding: Outstanding,
    pub hold: HoldSwitch,
    pub stock: Stock,
    pub claims: Claims,
    robot: Option<Robot>,
    /// `None` until the first try.
    is_connected: Option<bool>,
    /// The other program that last used this kiosk's id.
    twin: Option<String>,
}

struct Robot {
    id: DeviceId,
    /// While it is online.
    instance: Option<String>,
    clock: Option<RobotClock>,
    /// What it is carrying out, for this kiosk or another.
    at_work_on: Option<CommandId>,
}

impl Dispatch {
    pub fn connect(
        broker: &Broker,
        site: Site,
        outstanding: Outstanding,
        mut hold: HoldSwitch,
        journal: &Journal,
        now: Duration,
    ) -> anyhow::Result<Self> {
        let robot = site.robot_id();
        let own = [
            Channel::Input,
            Channel::Control,
            Channel::OrderStatus,
            Channel::PaymentStatus,
            Channel::PrintStatus,
            Channel::Status,
        ];
        let Checkout { terminal, ticket_printer, receipt_printer, .. } = &site.checkout;
        let helpers =
            [terminal, ticket_printer, receipt_printer].into_iter().flatten().map(|id| id.topic(Channel::Status));
        let own = own.into_iter().map(|it| site.id.topic(it)).chain(helpers);
        let robots =
            robot.iter().flat_map(|id| [Channel::Hold, Channel::Status, Channel::Results].map(|it| id.topic(it)));
        let topics = own.chain(robots).chain([Stock::topic()]).map(|topic| topic.to_string());
        let topics = topics.chain(site.buttons.iter().map(|button| button.topic.clone()));
        let filters: BTreeSet<_> =
            topics.chain([Channel::Observations, Channel::Numbers].map(Channel::of_everyone)).collect();
        hold.reconnect(now);
        let link = Link::open(broker, &site.id, DeviceKind::Kiosk, filters.into_iter().collect());
        let claim = journal.record(Kind::Fact, CLAIM)?.unwrap_or_default();
        Ok(Self {
            stock: journal.record(Kind::Fact, STOCK)?.unwrap_or_default(),
            claims: Claims::new(site.id.clone(), link.instance.clone(), claim),
            link,
            robot: robot.map(|id| Robot { id, instance: None, clock: None, at_work_on: None }),
            site,
            outstanding,
            hold,
            is_connected: None,
            twin: None,
        })
    }

    pub fn publish(&self, channel: Channel, payload: &impl Serialize) {
        self.link.publish(&self.site.id.topic(channel), payload);
    }

    pub fn alert(&mut self, kind: &str, text: &str, about: Option<&str>) {
        self.alert_at(&self.site.place.clone(), kind, text, about, None);
    }

    pub fn alert_at(&mut self, place: &str, kind: &str, text: &str, about: Option<&str>, visit: Option<&VisitId>) {
        tracing::warn!("alert: {}", text.escape_debug());
        let alert = self.outstanding.alerts.raise(RaisedAlert {
            id: random_id(),
            kind: kind.to_owned(),
            text: text.to_owned(),
            place: place.to_owned(),
            time: mqtt::now(),
            about: about.map(str::to_owned),
            visit: visit.cloned(),
        });
        self.publish(Channel::Alerts, &alert);
    }

    /// All here but the account, as the journal should have it.
    pub fn take_records(&mut self) -> Vec<Record> {
        let facts = [fact(recovery::HOLD, &self.hold), fact(STOCK, &self.stock), fact(CLAIM, &self.claims.own)];
        self.outstanding.take_records().into_iter().chain(facts).collect()
    }

    /// The robot's calendar, or the kiosk's own until the robot has told it.
    pub fn robot_clock(&self, now: Duration) -> RobotClock {
        self.robot.as_ref().and_then(|robot| robot.clock).unwrap_or(RobotClock { time: mqtt::now(), at: now })
    }

    /// Enters an effect that has to be stored before anyone hears of it. Only a hold goes out at once.
    pub fn enter(&mut self, now: Duration, effect: &Effect) {
        effect.enter_in(&mut self.outstanding.trade.account, mqtt::now());
        match effect {
            Effect::Order(_) => self.stake_claim(true),
            // A table's command waits for its turn in the rounds.
            Effect::Command(command) if self.robot.is_some() && self.site.layout.is_none() => {
                self.give(now, command, describe_command(command));
            }
            // The kiosk takes it for ended, and goes on telling whoever has it to give it up.
            Effect::GiveUp(id) => _ = self.outstanding.errands.mark_done(id),
            Effect::Hold(held) => self.set_hold(now, *held),
            _ => {}
        }
    }

    pub fn give(&mut self, now: Duration, command: &Command, text: String) {
        let (profile, clock) = (&self.site.robot_profile, self.robot_clock(now));
        let (expires, timeout) = (now + profile.start_within(), profile.timeout(&command.action));
        self.outstanding.errands.give(profile.translate(command), text, expires, timeout, clock);
    }

    pub fn set_hold(&mut self, now: Duration, held: bool) {
        self.hold.set(now, held);
        self.send_hold(now);
    }

    fn send_hold(&mut self, now: Duration) {
        if let Some((robot, hold)) = self.robot.as_ref().zip(self.hold.take_due(now)) {
            self.link.publish(&robot.id.topic(Channel::Hold), &hold);
        }
    }

    fn stake_claim(&mut self, is_using: bool) {
        if self.claims.stake(is_using) {
            self.publish(Channel::Numbers, &self.claims.own);
        }
    }

    /// Sends an effect that is sent once, and gives any input that follows from it straight away.
    pub fn send(&mut self, effect: &Effect, visit: &VisitId, place: &str) -> Option<Input> {
        match effect {
            Effect::Command(command) if self.robot.is_none() => return Some(self.hand_to_a_person(command)),
            Effect::Decided(decision) => self.publish(Channel::Decisions, decision),
            Effect::Alert(alert) => self.alert_at(place, &alert.kind, &alert.text, None, Some(visit)),
            Effect::Message { to, text } => {
                let message = RoleMessage { to: to.clone(), text: text.clone(), place: place.to_owned() };
                self.publish(Channel::Messages, &message);
            }
            _ => {}
        }
        None
    }

    fn hand_to_a_person(&mut self, command: &Command) -> Input {
        let text = format!("There is no robot, so someone should do this: {}", describe_command(command));
        self.alert("task", &text, Some(&command.id.0));
        Input::Result {
            id: command.id.clone(),
            state: CommandState::Finished,
            reason: None,
            values: Default::default(),
        }
    }

    /// Sends whatever is due, a hold before all else, and tells a person about silences. While the journal is behind,
    /// no command goes out.
    pub fn flush(&mut self, now: Duration, is_journaled: bool) {
        self.send_hold(now);
        if !self.hold.is_held() {
            self.outstanding.alerts.withdraw_if(|alert| alert.kind == STOP);
            self.outstanding.alerts.withdraw(HOLD);
        }
        if self.hold.complains_at.take_if(|at| *at <= now).is_some() && self.robot.is_some() {
            self.alert("stop-unconfirmed", "The robot has not confirmed the stop. Go and stop it by hand.", Some(HOLD));
        }
        if self.claims.moves_at.is_some_and(|at| at <= now) {
            self.stake_claim(false);
        }
        let mut duties = self.outstanding.trade.duties(now, self.is_cut_off(), is_journaled);
        let clock = self.robot.as_ref().and_then(|robot| robot.clock);
        duties.extend(self.outstanding.errands.duties(now, &self.site.id, clock, self.hold.is_held()));
        let to_robot = |dispatch: &Self, channel, payload| {
            dispatch.robot.iter().for_each(|robot| dispatch.link.publish(&robot.id.topic(channel), &payload));
        };
        for duty in duties {
            match duty {
                Duty::SendOrder(order) => self.publish(Channel::Orders, &order),
                Duty::SendBill(bill) => self.publish(Channel::Bills, &bill),
                Duty::SendPayment(request) => self.publish(Channel::Payments, &request),
                Duty::SendPrint(job) => self.publish(Channel::Prints, &job),
                Duty::Withdraw(about) => self.outstanding.alerts.withdraw(&about),
                Duty::SendCommand(command) if is_journaled && !self.hold.is_in_doubt() => {
                    to_robot(self, Channel::Commands, json!(command));
                }
                Duty::SendCommand(_) => {}
                Duty::SendCancel(id) => to_robot(self, Channel::Cancel, json!(Cancel { id })),
                Duty::Alert { kind, about, text } => self.alert(kind, &text, Some(&about)),
            }
        }
    }

    pub fn is_cut_off(&self) -> bool {
        self.is_connected == Some(false)
    }

    pub fn deadline(&self) -> Option<Duration> {
        let outstanding = [self.outstanding.trade.deadline(), self.outstanding.errands.deadline()];
        outstanding
            .into_iter()
            .chain([self.hold.sends_at, self.hold.complains_at, self.claims.moves_at])
            .flatten()
            .min()
    }

    /// Whether the robot has a command of this kiosk's, or is carrying out another's.
    pub fn is_robot_under_way(&self) -> bool {
        self.robot.as_ref().is_some_and(|robot| robot.at_work_on.is_some() || !self.outstanding.errands.is_empty())
    }

    pub fn is_hold_confirmed(&self) -> bool {
        self.robot.is_none() || self.hold.is_confirmed()
    }

    pub fn broker_health(&self) -> PartHealth {
        self.is_connected
            .map_or(PartHealth::Starting, |is_connected| if is_connected { PartHealth::Ok } else { PartHealth::Away })
    }

    pub fn robot_health(&self) -> PartHealth {
        let is_online = self.robot.as_ref().is_some_and(|robot| robot.instance.is_some());
        match self.site.robot {
            RobotChoice::Simulated => PartHealth::Simulated,
            RobotChoice::None => PartHealth::Absent,
            RobotChoice::Real(_) if is_online && !self.outstanding.errands.is_unknown() => PartHealth::Ok,
            RobotChoice::Real(_) => PartHealth::Away,
        }
    }

    pub fn kitchen_health(&self) -> PartHealth {
        match self.site.kitchen {
            KitchenChoice::Simulated => PartHealth::Simulated,
            KitchenChoice::External if self.outstanding.trade.deliveries.is_overdue() => PartHealth::Away,
            KitchenChoice::External => PartHealth::Ok,
        }
    }
}
