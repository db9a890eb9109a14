//! What each message that comes in means to the kiosk.

use std::time::Duration;

use understudy_shop::Stock;
use understudy_visit::Input;
use understudy_wire::{CommandResult, CommandState, Observation, Status};

use super::{Dispatch, HOLD, ROBOT};
use crate::mqtt;
use crate::mqtt::{Channel, DeviceId, LinkEvent, Received};
use crate::runtime::buttons::is_press;
use crate::runtime::outstanding::RobotClock;

const BROKER: &str = "broker";

pub enum News {
    Connected,
    Input(Input),
    /// With the table that it names, if the kiosk serves several.
    Observation(Option<String>, Input),
    /// A table's button has been pressed.
    Call(String),
    /// A message on `input` or `control`.
    Request(Received),
    /// The word of a kitchen, a till or a printer.
    Report(Received),
    /// A kiosk's claim to pick-up numbers.
    Claim,
}

impl Dispatch {
    pub fn hear(&mut self, now: Duration, event: LinkEvent) -> Option<News> {
        let message = match event {
            LinkEvent::Received(message) => message,
            LinkEvent::Connected => return Some(self.reconnect(now)),
            LinkEvent::Foreign { topic, payload, is_retained } => {
                let button = self.site.buttons.iter().find(|button| button.topic == topic)?;
                return (!is_retained && is_press(&payload)).then(|| News::Call(button.place.clone()));
            }
            LinkEvent::Lost => {
                self.is_connected = Some(false);
                self.alert(BROKER, "The kiosk lost its connection to the broker.", Some(BROKER));
                return None;
            }
        };
        let from = &message.topic.device;
        let input = match message.topic.channel {
            Channel::Input | Channel::Control => return Some(News::Request(message)),
            Channel::OrderStatus | Channel::PaymentStatus | Channel::PrintStatus => return Some(News::Report(message)),
            Channel::Results => self.hear_result(now, message.read()?),
            Channel::Hold => {
                // Commands have waited for this.
                if self.hold.is_in_doubt() {
                    self.outstanding.errands.hurry();
                }
                self.hold.hear(now, &message.read()?, message.retained)
            }
            Channel::Numbers => {
                self.claims.hear(now, from.clone(), message.read()?, message.retained);
                return Some(News::Claim);
            }
            Channel::Observations => return self.hear_observation(from, message.read()?),
            channel => {
                match channel {
                    Channel::Status if *from == self.site.id => {
                        self.hear_own_status(now, message.read()?, message.retained)
                    }
                    Channel::Status if self.robot.as_ref().is_some_and(|robot| robot.id == *from) => {
                        self.hear_robot_status(now, message.read()?)
                    }
                    // A till or a printer may have just come back.
                    Channel::Status if message.read::<Status>()?.online => {
                        self.outstanding.trade.terminal.hurry();
                        self.outstanding.trade.prints.hurry();
                    }
                    Channel::Stock if self.stock.merge(&message.read()?) => self.publish_stock(),
                    _ => {}
                }
                None
            }
        };
        input.map(News::Input)
    }

    /// The broker may have lost all that it held.
    fn reconnect(&mut self, now: Duration) -> News {
        self.is_connected = Some(true);
        self.hold.reconnect(now);
        self.send_hold(now);
        self.outstanding.alerts.withdraw(BROKER);
        self.outstanding.trade.hurry();
        self.outstanding.errands.hurry();
        self.publish(Channel::Numbers, &self.claims.own);
        if self.stock != Stock::default() {
            self.publish_stock();
        }
        News::Connected
    }

    pub fn publish_stock(&self) {
        self.link.publish(&Stock::topic(), &self.stock);
    }

    fn hear_result(&mut self, now: Duration, result: CommandResult) -> Option<Input> {
        let robot = self.robot.as_mut()?;
        if matches!(result.state, CommandState::Running | CommandState::Blocked) {
            robot.at_work_on = Some(result.id.clone());
        }
        robot.at_work_on.take_if(|id| *id == result.id && result.state.is_final());
        if result.state == CommandState::Finished && self.hold.confirm(&result.id.0) {
            self.outstanding.alerts.withdraw(HOLD);
        }
        self.outstanding.alerts.withdraw(&result.id.0);
        let is_news = self.outstanding.errands.report(now, &result);
        is_news.then_some(Input::Result {
            id: result.id,
            state: result.state,
            reason: result.reason,
            values: result.values,
        })
    }

    fn hear_observation(&self, from: &DeviceId, seen: Observation) -> Option<News> {
        let is_ours = || *from == self.site.id || self.robot.as_ref().is_some_and(|robot| robot.id == *from);
        let table = seen.place.clone().filter(|place| self.site.layout.iter().any(|it| it.table(place).is_ok()));
        let is_here = table.is_some() || seen.place.map_or_else(is_ours, |place| place == self.site.place);
        let input = Input::Observe { role: seen.role, action: seen.action, args: seen.args };
        is_here.then_some(News::Observation(table, input))
    }

    fn hear_robot_status(&mut self, now: Duration, status: Status) {
        let Some(robot) = &mut self.robot else { return };
        let before = std::mem::replace(&mut robot.instance, status.online.then_some(status.instance));
        // A last will has the time at which it was made.
        robot.clock = status.time.filter(|_| status.online).map(|time| RobotClock { time, at: now }).or(robot.clock);
        if status.online && before != robot.instance {
            self.outstanding.alerts.withdraw(ROBOT);
            self.outstanding.errands.hurry();
        } else if !status.online && before.is_some() {
            self.alert(ROBOT, "The robot has gone offline.", Some(ROBOT));
        }
    }

    /// A retained status may be an earlier run's. One that comes live from another instance is a second kiosk's.
    fn hear_own_status(&mut self, now: Duration, status: Status, is_retained: bool) {
        if is_retained {
            return;
        }
        if status.online && status.instance == self.link.instance {
            // A broker sends what it has retained before it echoes our own announcement.
            if self.hold.is_in_doubt() {
                self.outstanding.errands.hurry();
            }
            return self.hold.catch_up(now);
        }
        if !status.online {
            // The last will of an earlier connection, or of a twin, has made this kiosk look dead.
            return self.link.announce();
        }
        if self.twin.replace(status.instance.clone()).as_ref() != Some(&status.instance) {
            let text = format!(
                "Two kiosks have the id \"{}\": instance {} on {}, and instance {} on {}. Give one of them another id.",
                self.site.id,
                self.link.instance,
                mqtt::host_name(),
                status.instance,
                status.host.as_deref().unwrap_or("an unknown machine"),
            );
            self.alert("duplicate-id", &text, None);
            // So that the other need not wait for a heartbeat to find out.
            self.link.announce();
        }
    }
}
