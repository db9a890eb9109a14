//! A robot's connection, clock and store.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use serde::Deserialize;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};
use understudy_wire::{Cancel, CommandId, DeviceKind, Status};

use super::RobotProfile;
use super::body::{Body, Moment};
use super::store::Store;
use super::tasks::{Event, Tasks};
use crate::mqtt::{Broker, Channel, DeviceId, Link, LinkEvent, Received};

/// Expiry is read from the calendar, which may jump, so it is looked at often and not slept for.
const GLANCE: Duration = Duration::from_millis(200);

#[derive(Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
enum Control {
    Proceed { task: Option<CommandId> },
}

pub struct Robot {
    id: DeviceId,
    broker: Broker,
    tasks: Tasks,
    store: Option<Store>,
    button: Option<mpsc::Receiver<()>>,
}

impl Robot {
    pub fn new(broker: &Broker, id: DeviceId, profile: RobotProfile, body: Box<dyn Body>) -> Self {
        Self { id, broker: broker.clone(), tasks: Tasks::new(profile, body), store: None, button: None }
    }

    pub fn keep_state_in(&mut self, folder: &Path) -> Result<()> {
        self.store = Some(Store::open(folder, &mut self.tasks)?);
        Ok(())
    }

    /// A button with which a person ends the robot's wait.
    pub fn button(&mut self) -> mpsc::Sender<()> {
        let (button, presses) = mpsc::channel(1);
        self.button = Some(presses);
        button
    }

    /// Works until its store fails, and tells `on_event` what it starts and each result that it sends.
    pub async fn run(mut self, on_event: impl Fn(&Event)) -> Result<()> {
        // The hold comes first, so that a retained one is known before anything else.
        let channels = [Channel::Hold, Channel::Cancel, Channel::Commands, Channel::Control, Channel::Status];
        let topics = channels.iter().map(|&it| self.id.topic(it).to_string()).chain(self.tasks.body.topics());
        let mut link = Link::open(&self.broker, &self.id, DeviceKind::Robot, topics.collect());
        let start = Instant::now();
        let now = || Moment { elapsed: start.elapsed(), time: Timestamp::now() };
        loop {
            let glance = start.elapsed() + GLANCE;
            let deadline = self.tasks.body.deadline().map_or(glance, |deadline| deadline.min(glance));
            tokio::select! {
                event = link.next() => self.hear(event, &link, now()),
                Some(()) = async { self.button.as_mut()?.recv().await } => self.tasks.body.proceed(None),
                () = sleep_until(start + deadline) => {}
            }
            let events = self.tasks.advance(now());
            if let Some(store) = &mut self.store {
                store.save(&self.tasks.work, &events)?;
            }
            for (topic, message) in self.tasks.body.take_messages() {
                link.publish_foreign(&topic, false, &message);
            }
            for event in &events {
                on_event(event);
                if let Some(result) = event.result() {
                    link.publish(&self.id.topic(Channel::Results), result);
                }
            }
        }
    }

    fn hear(&mut self, event: LinkEvent, link: &Link, now: Moment) {
        match event {
            LinkEvent::Connected | LinkEvent::Lost => {
                self.tasks.is_in_touch = false;
                self.tasks.body.forget(now);
            }
            LinkEvent::Foreign { topic, payload, .. } => self.tasks.body.hear(&topic, &payload, now),
            LinkEvent::Received(message) => _ = self.read(&message, link),
        }
    }

    fn read(&mut self, message: &Received, link: &Link) -> Option<()> {
        // A broker sends what it has retained first. So after our own announcement, or a command, any hold is known.
        match message.topic.channel {
            Channel::Status => {
                let status: Status = message.read()?;
                self.tasks.is_in_touch |= status.online && status.instance == link.instance && !message.retained;
            }
            Channel::Commands => {
                self.tasks.is_in_touch = true;
                self.tasks.receive(message.read()?);
            }
            Channel::Cancel => self.tasks.cancel(&message.read::<Cancel>()?.id),
            Channel::Hold => self.tasks.hold(message.read()?),
            Channel::Control => {
                let Control::Proceed { task } = message.read()?;
                self.tasks.body.proceed(task.as_ref());
            }
            _ => {}
        }
        Some(())
    }
}
