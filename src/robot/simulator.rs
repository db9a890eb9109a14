//! The simulated robot's connection and clock.

use jiff::Timestamp;
use tokio::time::{Instant, sleep_until};

use super::tasks::{Durations, Moment, Tasks};
use crate::mqtt::wire::{CommandResult, DeviceKind, Hold};
use crate::mqtt::{Broker, Channel, DeviceId, Link, LinkEvent};

pub struct SimulatedRobot {
    id: DeviceId,
    link: Link,
    tasks: Tasks,
}

impl SimulatedRobot {
    pub fn connect(broker: &Broker, id: DeviceId, durations: Durations) -> Self {
        // The hold comes first, so that a retained one is known before any command.
        let filters = [Channel::Hold, Channel::Commands].map(|channel| id.topic(channel).to_string());
        Self { link: Link::open(broker, &id, DeviceKind::Robot, filters.into()), id, tasks: Tasks::new(durations) }
    }

    /// Works for ever, and tells `on_result` each result that it sends.
    pub async fn run(mut self, on_result: impl Fn(&CommandResult)) {
        let start = Instant::now();
        loop {
            let deadline = self.tasks.deadline();
            tokio::select! {
                event = self.link.next() => self.hear(event),
                () = sleep_until(start + deadline.unwrap_or_default()), if deadline.is_some() => {}
            }
            for result in self.tasks.advance(Moment { elapsed: start.elapsed(), time: Timestamp::now() }) {
                self.link.publish(&self.id.topic(Channel::Results), &result);
                on_result(&result);
            }
        }
    }

    fn hear(&mut self, event: LinkEvent) {
        let LinkEvent::Received(message) = event else { return };
        if message.topic.channel == Channel::Hold {
            self.tasks.held = message.read().map_or(self.tasks.held, |hold: Hold| hold.held);
        } else if let Some(command) = message.read() {
            self.tasks.receive(command);
        }
    }
}
