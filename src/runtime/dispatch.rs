//! The kiosk's end of MQTT: it sends the core's effects, and follows orders and commands until they are done.

use std::collections::VecDeque;
use std::time::Duration;

use jiff::SignedDuration;
use serde::Serialize;
use serde_json::json;

use super::describe_command;
use super::hold::HoldSwitch;
use super::profile::{KitchenChoice, RobotChoice};
use super::site::Site;
use crate::mqtt::{Broker, Channel, DeviceId, Link, LinkEvent, Received, Topic, Unanswered, wire};
use crate::visit::{Alert, Command, CommandId, CommandState, Effect, Input, Order, OrderId, OrderState};
use crate::web::Part;

const TIME_TO_START: SignedDuration = SignedDuration::from_mins(2);
/// A kitchen that never says `ready` must not make `state` grow for ever.
const MOST_OPEN_ORDERS: usize = 100;

/// An order that the kitchen has yet to finish.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OpenOrder {
    id: OrderId,
    number: u32,
    /// `None` until someone answers.
    state: Option<OrderState>,
}

/// What a message means to the kiosk.
pub enum News {
    Connected,
    Input(Input),
    /// A message on `input` or `control`.
    Request(Received),
}

pub struct Dispatch {
    pub link: Link,
    pub site: Site,
    pub hold: HoldSwitch,
    pub open_orders: VecDeque<OpenOrder>,
    open_commands: Vec<(CommandId, Option<CommandState>)>,
    unanswered: Unanswered,
    robot: Option<DeviceId>,
    is_connected: bool,
    is_robot_online: bool,
}

impl Dispatch {
    pub fn connect(broker: &Broker, site: Site) -> anyhow::Result<Self> {
        let robot = site.robot_id();
        let own = [Channel::Input, Channel::Control, Channel::OrderStatus].map(|channel| site.id.topic(channel));
        let robots =
            robot.iter().flat_map(|id| [Channel::Hold, Channel::Status, Channel::Results].map(|it| id.topic(it)));
        let topics = own.into_iter().chain(robots).map(|topic| topic.to_string());
        let link = Link::open(
            broker,
            &site.id,
            wire::DeviceKind::Kiosk,
            topics.chain([Channel::Observations.of_everyone()]).collect(),
        );
        Ok(Self {
            link,
            hold: HoldSwitch::restore(&site)?,
            site,
            open_orders: VecDeque::new(),
            open_commands: Vec::new(),
            unanswered: Unanswered::default(),
            robot,
            is_connected: false,
            is_robot_online: false,
        })
    }

    pub fn publish(&self, channel: Channel, payload: &impl Serialize) {
        self.link.publish(&self.site.id.topic(channel), payload);
    }

    pub fn alert(&self, kind: &str, text: &str) {
        tracing::warn!("alert: {text}");
        let alert = json!({"kind": kind, "text": text, "place": self.site.place, "time": wire::now()});
        self.publish(Channel::Alerts, &alert);
    }

    /// Sends an effect if it is one for MQTT, and gives any input that follows from it at once.
    pub fn send(&mut self, now: Duration, effect: &Effect) -> Option<Input> {
        match effect {
            Effect::Order(order) => self.send_order(now, order),
            Effect::Command(command) => return self.send_command(now, command),
            Effect::Hold(held) => self.hold.set(*held),
            Effect::Bill(bill) => self.publish(Channel::Bills, bill),
            Effect::Decided(decision) => self.publish(Channel::Decisions, decision),
            Effect::Alert(Alert { kind, text, .. }) => self.alert(kind, text),
            Effect::Message { to, text } => {
                self.publish(Channel::Messages, &json!({"to": to, "text": text, "place": self.site.place}));
            }
            Effect::Embed { .. } | Effect::Say(_) | Effect::Hush => {}
        }
        None
    }

    fn send_order(&mut self, now: Duration, order: &Order) {
        let payload = json!(wire::Order { order, placed_at: wire::now() });
        self.unanswered.add(now, order.id.to_string(), self.site.id.topic(Channel::Orders), payload);
        self.open_orders.push_back(OpenOrder { id: order.id.clone(), number: order.number, state: None });
        if self.open_orders.len() > MOST_OPEN_ORDERS {
            self.open_orders.pop_front();
        }
    }

    fn send_command(&mut self, now: Duration, command: &Command) -> Option<Input> {
        let Command { id, action, args } = command.clone();
        let Some(robot) = &self.robot else {
            self.alert("task", &format!("There is no robot, so someone should do this: {}", describe_command(command)));
            return Some(Input::Result { id, state: CommandState::Finished, reason: None });
        };
        let (from, expires_at) = (self.site.id.clone(), wire::now() + TIME_TO_START);
        let payload = json!(wire::Command { id: id.clone(), from, action, args, expires_at });
        self.unanswered.add(now, id.to_string(), robot.topic(Channel::Commands), payload);
        self.open_commands.push((id, None));
        None
    }

    /// Sends whatever is due, a hold before all else, and tells a person about long silences.
    pub fn flush(&mut self, now: Duration) {
        if let Some((robot, hold)) = self.robot.as_ref().zip(self.hold.take_unsent()) {
            self.link.publish(&robot.topic(Channel::Hold), &hold);
        }
        for waiting in self.unanswered.due(now) {
            self.link.publish(&waiting.topic, &waiting.payload);
        }
        let complaints: Vec<_> = self.unanswered.newly_overdue(now).map(|it| complaint(&it.topic, &it.id)).collect();
        for text in complaints {
            self.alert("unanswered", &text);
        }
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.unanswered.deadline()
    }

    pub fn hear(&mut self, now: Duration, event: LinkEvent) -> Option<News> {
        let LinkEvent::Received(message) = event else {
            self.is_connected = matches!(event, LinkEvent::Connected);
            self.unanswered.hurry(now);
            self.hold.repeat();
            return self.is_connected.then_some(News::Connected);
        };
        let input = match message.topic.channel {
            Channel::Input | Channel::Control => return Some(News::Request(message)),
            Channel::OrderStatus => self.hear_order_status(message.read()?),
            Channel::Results => self.hear_result(message.read()?),
            Channel::Hold => self.hold.hear(&message.read()?),
            Channel::Observations => self.hear_observation(&message.topic.device, message.read()?),
            Channel::Status => {
                self.hear_robot_status(now, &message.read()?);
                None
            }
            _ => None,
        };
        input.map(News::Input)
    }

    fn hear_order_status(&mut self, wire::OrderStatus { id, state }: wire::OrderStatus) -> Option<Input> {
        self.unanswered.settle(Channel::Orders, &id.0);
        // Each copy of a resent order is answered.
        let is_repeat = self.open_orders.iter().any(|order| order.id == id && order.state == Some(state));
        let is_open = matches!(state, OrderState::Received | OrderState::Paid);
        self.open_orders.retain(|order| is_open || order.id != id);
        self.open_orders.iter_mut().filter(|order| order.id == id).for_each(|order| order.state = Some(state));
        (!is_repeat).then_some(Input::OrderStatus { id, state })
    }

    /// A shared robot also reports on other kiosks' commands, and any report may come twice.
    fn hear_result(&mut self, wire::CommandResult { id, state, reason }: wire::CommandResult) -> Option<Input> {
        self.unanswered.settle(Channel::Commands, &id.0);
        let (_, latest) = self.open_commands.iter_mut().find(|(open, _)| *open == id)?;
        let is_new = latest.replace(state) != Some(state);
        if !matches!(state, CommandState::Accepted | CommandState::Running | CommandState::Blocked) {
            self.open_commands.retain(|(open, _)| *open != id);
        }
        is_new.then_some(Input::Result { id, state, reason })
    }

    fn hear_observation(&self, from: &DeviceId, seen: wire::Observation) -> Option<Input> {
        let is_ours = || *from == self.site.id || Some(from) == self.robot.as_ref();
        let is_here = seen.place.map_or_else(is_ours, |place| place == self.site.place);
        is_here.then_some(Input::Observe { role: seen.role, action: seen.action, args: seen.args })
    }

    fn hear_robot_status(&mut self, now: Duration, status: &wire::Status) {
        match (std::mem::replace(&mut self.is_robot_online, status.online), status.online) {
            (false, true) => self.unanswered.hurry(now),
            (true, false) => self.alert("robot", "The robot has gone offline."),
            _ => {}
        }
    }

    /// Whether the robot or the kitchen is still working for this kiosk.
    pub fn is_busy(&self) -> bool {
        !self.open_commands.is_empty() || !self.open_orders.is_empty()
    }

    pub fn robot_progress(&self) -> Option<CommandState> {
        self.open_commands.last().and_then(|(_, state)| *state)
    }

    pub fn broker_health(&self) -> Part {
        if self.is_connected { Part::Ok } else { Part::Away }
    }

    pub fn robot_health(&self) -> Part {
        match self.site.robot {
            RobotChoice::Simulated => Part::Simulated,
            RobotChoice::None => Part::Absent,
            RobotChoice::Real(_) if self.is_robot_online && !self.unanswered.is_overdue(Channel::Commands) => Part::Ok,
            RobotChoice::Real(_) => Part::Away,
        }
    }

    pub fn kitchen_health(&self) -> Part {
        match self.site.kitchen {
            KitchenChoice::Simulated => Part::Simulated,
            KitchenChoice::External if self.unanswered.is_overdue(Channel::Orders) => Part::Away,
            KitchenChoice::External => Part::Ok,
        }
    }
}

fn complaint(topic: &Topic, id: &str) -> String {
    if topic.channel == Channel::Orders {
        format!("No kitchen has answered order {id} on {topic}.")
    } else {
        format!("The robot has not answered command {id} on {topic}.")
    }
}
