//! One client's connection: it reconnects, resubscribes, and keeps a device's `status` true.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rumqttc::{
    AsyncClient, Event, EventLoop, LastWill, Packet, Publish, QoS, Request, Subscribe, SubscribeFilter,
    SubscribeReasonCode,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use understudy_wire::{Control, DeviceKind, LARGEST_PAYLOAD, LARGEST_REPORT, Status};

use super::{Broker, BrokerAddress, Channel, DeviceId, Topic, host_name, now, random_id};

const HEARTBEAT: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_millis(500);
const QUEUE: usize = 1024;
/// MQTT's own limit. With a lower one, a large retained message would break every new connection.
const LARGEST_PACKET: usize = (1 << 28) - 1;

#[derive(Debug)]
pub enum LinkEvent {
    /// Connected and subscribed, for the first time or again.
    Connected,
    Lost,
    Received(Received),
    /// A message on a topic that is not Understudy's.
    Foreign {
        topic: String,
        payload: Vec<u8>,
        is_retained: bool,
    },
}

#[derive(Debug)]
pub struct Received {
    pub topic: Topic,
    pub payload: Vec<u8>,
    /// It was waiting on the broker, and may be old.
    pub retained: bool,
}

impl Received {
    /// The payload, or `None` and a line in the log when it is not what the topic carries.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let complain = |error| tracing::warn!("ignored a message on {}: {error}", self.topic);
        serde_json::from_slice(&self.payload).map_err(complain).ok()
    }

    /// A stop goes ahead of what is waiting to be read. So does a release, which must not change places with one.
    fn is_urgent(&self) -> bool {
        let is_stop_or_release = || {
            let control = serde_json::from_slice(&self.payload);
            matches!(control, Ok(Control::Stop | Control::Release))
        };
        self.topic.channel == Channel::Hold || (self.topic.channel == Channel::Control && is_stop_or_release())
    }
}

/// Dropping it ends the connection, and the broker then reports the device offline.
pub struct Link {
    /// Differs each time the program starts.
    pub instance: String,
    sender: Sender,
    urgent: mpsc::Receiver<LinkEvent>,
    events: mpsc::Receiver<LinkEvent>,
    _tasks: JoinSet<()>,
}

impl Link {
    /// Connects as a device, in the background, for as long as it takes. It needs a Tokio runtime.
    pub fn open(broker: &Broker, device: &DeviceId, kind: DeviceKind, filters: Vec<String>) -> Self {
        let status =
            Status { online: true, instance: random_id(), time: None, kind: Some(kind), host: Some(host_name()) };
        Self::start(broker, Some((device.topic(Channel::Status), status)), filters)
    }

    /// Connects as a client that has no `status`.
    pub fn open_unseen(broker: &Broker, filters: Vec<String>) -> Self {
        Self::start(broker, None, filters)
    }

    fn start(broker: &Broker, presence: Option<(Topic, Status)>, filters: Vec<String>) -> Self {
        let instance = presence.as_ref().map_or_else(random_id, |(_, status)| status.instance.clone());
        let name = presence.as_ref().map_or_else(|| "understudy".to_owned(), |(topic, _)| topic.device.to_string());
        let mut options = broker.options(format!("{name}-{instance}"));
        options.set_keep_alive(HEARTBEAT).set_max_packet_size(LARGEST_PACKET, LARGEST_PACKET);
        if let Some((topic, status)) = &presence {
            let will = json!(Status { online: false, time: Some(now()), ..status.clone() }).to_string();
            options.set_last_will(LastWill::new(topic.to_string(), will, QoS::AtLeastOnce, true));
        }
        let (client, mut connection) = AsyncClient::new(options, 2 * QUEUE);
        connection.network_options.set_tcp_nodelay(true);

        let sender = Sender { client, connected: Arc::default(), backlog: Arc::default(), presence };
        let ((report, events), (report_urgent, urgent)) = (mpsc::channel(QUEUE), mpsc::channel(QUEUE));
        let broker = broker.address.clone();
        let mut tasks = JoinSet::new();
        tasks.spawn(Driver { broker, connection, filters, sender: sender.clone(), report, report_urgent }.run());
        tasks.spawn(sender.clone().beat());
        Self { instance, sender, urgent, events, _tasks: tasks }
    }

    /// Sends by the topic's own delivery rules, and never blocks.
    pub fn publish(&self, topic: &Topic, payload: &impl Serialize) {
        self.sender.publish(topic, payload);
    }

    /// Sends on a topic that is not Understudy's, at QoS 1 if it is retained and else at 0. While the broker is away
    /// it is dropped.
    pub fn publish_foreign(&self, topic: &str, retain: bool, payload: &impl Serialize) {
        let qos = if retain { QoS::AtLeastOnce } else { QoS::AtMostOnce };
        if self.sender.connected.load(Ordering::SeqCst) {
            self.sender.send(Publish { retain, ..Publish::new(topic, qos, json!(payload).to_string()) });
        }
    }

    /// Has the broker drop what it retains on a topic.
    pub fn clear(&self, topic: &Topic) {
        self.sender.send(Publish { retain: true, ..Publish::new(topic.to_string(), QoS::AtLeastOnce, "") });
    }

    /// Has the broker send what it retains on a topic once more.
    pub fn fetch(&self, topic: &Topic) {
        _ = self.sender.client.try_subscribe(topic.to_string(), QoS::AtLeastOnce);
        _ = self.sender.client.try_unsubscribe(topic.to_string());
    }

    /// Says again that the device is online.
    pub fn announce(&self) {
        self.sender.announce();
    }

    /// The next event. It is safe to cancel.
    pub async fn next(&mut self) -> LinkEvent {
        // Only now, so that what the owner sent on reconnecting, such as a stop, has gone first.
        if self.urgent.is_empty() {
            self.sender.send_backlog();
        }
        tokio::select! {
            biased;
            Some(event) = self.urgent.recv() => event,
            Some(event) = self.events.recv() => event,
            else => std::future::pending().await,
        }
    }
}

#[derive(Clone)]
struct Sender {
    client: AsyncClient,
    connected: Arc<AtomicBool>,
    /// What waits for the broker to come back.
    backlog: Arc<std::sync::Mutex<VecDeque<Publish>>>,
    presence: Option<(Topic, Status)>,
}

impl Sender {
    fn backlog(&self) -> std::sync::MutexGuard<'_, VecDeque<Publish>> {
        self.backlog.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    fn publish(&self, topic: &Topic, payload: &impl Serialize) {
        let (channel, is_connected) = (topic.channel, self.connected.load(Ordering::SeqCst));
        let qos = if channel.is_sent_once() { QoS::AtMostOnce } else { QoS::AtLeastOnce };
        let message = Publish::new(topic.to_string(), qos, json!(payload).to_string());
        if message.payload.len() > LARGEST_REPORT {
            // A broker would drop the connection, and the same message would follow each new one.
            return tracing::warn!("dropped a message for {topic}: it is over {LARGEST_REPORT} bytes");
        }
        let message = Publish { retain: channel.is_retained(), ..message };
        let mut backlog = self.backlog();
        if channel.waits_for_broker() && !(is_connected && backlog.is_empty()) {
            backlog.push_back(message);
            if backlog.len() > QUEUE {
                backlog.pop_front();
                tracing::debug!("dropped the oldest of {QUEUE} messages that wait for the broker");
            }
        } else if is_connected {
            self.send(message);
        }
    }

    fn send(&self, message: Publish) {
        if self.client.try_publish(&message.topic, message.qos, message.retain, message.payload.to_vec()).is_err() {
            tracing::warn!("dropped a message for {}: the broker is not keeping up", message.topic);
        }
    }

    fn send_backlog(&self) {
        if self.connected.load(Ordering::SeqCst) {
            self.backlog().drain(..).for_each(|message| self.send(message));
        }
    }

    fn announce(&self) {
        if let Some((topic, status)) = &self.presence {
            self.publish(topic, &Status { time: Some(now()), ..status.clone() });
        }
    }

    async fn beat(self) {
        loop {
            tokio::time::sleep(HEARTBEAT).await;
            self.announce();
        }
    }
}

struct Driver {
    broker: BrokerAddress,
    connection: EventLoop,
    filters: Vec<String>,
    sender: Sender,
    report: mpsc::Sender<LinkEvent>,
    report_urgent: mpsc::Sender<LinkEvent>,
}

impl Driver {
    async fn run(mut self) {
        let mut failure = None;
        loop {
            let event = match self.connection.poll().await {
                Ok(Event::Incoming(Packet::ConnAck(_))) => {
                    let filters = self.filters.iter().map(|it| SubscribeFilter::new(it.clone(), QoS::AtLeastOnce));
                    self.connection.pending = VecDeque::from([Subscribe::new_many(filters).into()]);
                    None
                }
                Ok(Event::Incoming(Packet::SubAck(answer))) if !self.sender.connected.load(Ordering::SeqCst) => {
                    if answer.return_codes.contains(&SubscribeReasonCode::Failure) {
                        tracing::warn!("the broker refused one of {:?}; check its access rules", self.filters);
                    }
                    if failure.take().is_some() {
                        tracing::info!("connected to {}", self.broker);
                    }
                    self.sender.connected.store(true, Ordering::SeqCst);
                    self.sender.announce();
                    Some(LinkEvent::Connected)
                }
                Ok(Event::Incoming(Packet::Publish(publish))) => admit(&publish),
                Ok(_) => None,
                Err(error) => {
                    self.sender.connected.store(false, Ordering::SeqCst);
                    // rumqttc forgets these when the new session is a clean one.
                    let unacknowledged = self.connection.pending.drain(..).rev().filter_map(worth_resending);
                    unacknowledged.for_each(|message| self.sender.backlog().push_front(message));
                    let before = failure.replace(error.to_string());
                    if before != failure {
                        tracing::warn!("no connection to the broker at {} ({error}); still trying", self.broker);
                    }
                    if before.is_some() {
                        tokio::time::sleep(RETRY).await;
                    }
                    before.is_none().then_some(LinkEvent::Lost)
                }
            };
            let queue = match &event {
                Some(LinkEvent::Connected | LinkEvent::Lost) => &self.report_urgent,
                Some(LinkEvent::Received(message)) if message.is_urgent() => &self.report_urgent,
                _ => &self.report,
            };
            if let Some(event) = event
                && queue.send(event).await.is_err()
            {
                return;
            }
        }
    }
}

fn worth_resending(request: Request) -> Option<Publish> {
    let Request::Publish(publish) = request else { return None };
    Topic::parse(&publish.topic)?.channel.waits_for_broker().then_some(publish)
}

fn admit(publish: &Publish) -> Option<LinkEvent> {
    let topic = Topic::parse(&publish.topic);
    let largest = topic.as_ref().map_or(LARGEST_PAYLOAD, |topic| topic.channel.largest_payload());
    if publish.payload.len() > largest {
        tracing::warn!("ignored a message on {:?}: it is over {largest} bytes", publish.topic);
        return None;
    }
    // An empty payload only clears a retained message.
    let payload = Some(publish.payload.to_vec()).filter(|payload| !payload.is_empty())?;
    let Some(topic) = topic else {
        return Some(LinkEvent::Foreign { topic: publish.topic.clone(), payload, is_retained: publish.retain });
    };
    if publish.retain && topic.channel.ignores_retained() {
        tracing::warn!("ignored a retained message on {topic}; publish it without the retain flag");
        return None;
    }
    Some(LinkEvent::Received(Received { topic, payload, retained: publish.retain }))
}
