//! Messages that are sent again and again, under one id, until their receiver answers.
//!
//! A broker's acknowledgement does not mean that anyone got them. Time is passed in, as in the core.

use std::time::Duration;

use serde_json::Value;

use super::{Channel, Topic};

const FIRST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// After this much silence a person should know.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Waiting {
    pub id: String,
    pub topic: Topic,
    pub payload: Value,
    since: Duration,
    send_at: Duration,
    wait: Duration,
    is_overdue: bool,
}

#[derive(Default)]
pub struct Unanswered(Vec<Waiting>);

impl Unanswered {
    pub fn add(&mut self, now: Duration, id: String, topic: Topic, payload: Value) {
        self.0.push(Waiting { id, topic, payload, since: now, send_at: now, wait: FIRST_WAIT, is_overdue: false });
    }

    /// Stops resending a message that has been answered.
    pub fn settle(&mut self, channel: Channel, id: &str) {
        self.0.retain(|it| it.topic.channel != channel || it.id != id);
    }

    /// Makes everything due, for when a receiver or the broker has just come back.
    pub fn hurry(&mut self, now: Duration) {
        for waiting in &mut self.0 {
            (waiting.send_at, waiting.wait) = (now, FIRST_WAIT);
        }
    }

    /// What is to be sent now, oldest first.
    pub fn due(&mut self, now: Duration) -> impl Iterator<Item = &Waiting> {
        self.0.iter_mut().filter(move |it| it.send_at <= now).map(move |waiting| {
            waiting.send_at = now + waiting.wait;
            waiting.wait = LONGEST_WAIT.min(waiting.wait * 2);
            &*waiting
        })
    }

    /// What has just run out of patience. Each message is given once.
    pub fn newly_overdue(&mut self, now: Duration) -> impl Iterator<Item = &Waiting> {
        self.0.iter_mut().filter(move |it| !it.is_overdue && it.since + PATIENCE <= now).map(|waiting| {
            waiting.is_overdue = true;
            &*waiting
        })
    }

    pub fn is_overdue(&self, channel: Channel) -> bool {
        self.0.iter().any(|it| it.topic.channel == channel && it.is_overdue)
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.0.iter().map(|it| if it.is_overdue { it.send_at } else { it.send_at.min(it.since + PATIENCE) }).min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mqtt::DeviceId;

    fn one_order() -> Unanswered {
        let mut unanswered = Unanswered::default();
        let topic = "kiosk".parse::<DeviceId>().unwrap().topic(Channel::Orders);
        unanswered.add(Duration::ZERO, "a".to_owned(), topic, Value::Null);
        unanswered
    }

    #[test]
    fn it_resends_ever_more_slowly_and_complains_once() {
        let mut unanswered = one_order();
        let (mut sent, mut overdue) = (Vec::new(), Vec::new());
        while let Some(now) = unanswered.deadline().filter(|now| now.as_secs() < 100) {
            sent.extend(unanswered.due(now).map(|_| now.as_secs()));
            overdue.extend(unanswered.newly_overdue(now).map(|_| now.as_secs()));
        }
        assert_eq!((sent, overdue), (vec![0, 2, 6, 14, 30, 60, 90], vec![10]));
    }

    #[test]
    fn only_its_own_answer_settles_a_message() {
        let mut unanswered = one_order();
        unanswered.settle(Channel::Commands, "a");
        unanswered.settle(Channel::Orders, "b");
        assert!(unanswered.deadline().is_some());
        unanswered.settle(Channel::Orders, "a");
        assert_eq!(unanswered.deadline(), None);
    }
}
