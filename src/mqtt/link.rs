//! One device's connection: it reconnects, resubscribes, and keeps the device's `status` true.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, ensure};
use rumqttc::{
    AsyncClient, Event, EventLoop, LastWill, MqttOptions, Packet, Publish, QoS, Request, Subscribe, SubscribeFilter,
    SubscribeReasonCode, Transport,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::{BrokerAddress, Channel, DeviceId, Topic, random_id, wire};

const HEARTBEAT: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_millis(500);
const QUEUE: usize = 1024;
const LARGEST_PAYLOAD: usize = 256 * 1024;
/// MQTT's own limit. With a lower one, a large retained message would break every new connection.
const LARGEST_PACKET: usize = (1 << 28) - 1;

#[derive(Debug)]
pub enum LinkEvent {
    /// Connected and subscribed, for the first time or again.
    Connected,
    Lost,
    Received(Received),
}

#[derive(Debug)]
pub struct Received {
    pub topic: Topic,
    pub payload: Vec<u8>,
}

impl Received {
    /// The payload, or `None` and a line in the log when it is not what the topic carries.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let complain = |error| tracing::warn!("ignored a message on {}: {error}", self.topic);
        serde_json::from_slice(&self.payload).map_err(complain).ok()
    }
}

/// Dropping it ends the connection, and the broker then reports the device offline.
pub struct Link {
    sender: Sender,
    events: mpsc::Receiver<LinkEvent>,
    _tasks: JoinSet<()>,
}

impl Link {
    /// Connects in the background, for as long as it takes. It needs a Tokio runtime.
    pub fn open(broker: &BrokerAddress, device: &DeviceId, filters: Vec<String>) -> anyhow::Result<Self> {
        let instance = random_id();
        let mut options = MqttOptions::new(format!("{device}-{instance}"), &broker.host, broker.port);
        options.set_keep_alive(HEARTBEAT).set_max_packet_size(LARGEST_PACKET, LARGEST_PACKET);
        if broker.tls {
            options.set_transport(tls()?);
        }
        let status = device.topic(Channel::Status);
        let will = serde_json::to_vec(&wire::Status::now(false, &instance))?;
        options.set_last_will(LastWill::new(status.to_string(), will, QoS::AtLeastOnce, true));
        let (client, mut connection) = AsyncClient::new(options, QUEUE);
        connection.network_options.set_tcp_nodelay(true);

        let sender = Sender { client, connected: Arc::default(), status, instance };
        let (report, events) = mpsc::channel(QUEUE);
        let mut tasks = JoinSet::new();
        tasks.spawn(Driver { broker: broker.clone(), connection, filters, sender: sender.clone(), report }.run());
        tasks.spawn(sender.clone().beat());
        Ok(Self { sender, events, _tasks: tasks })
    }

    /// Sends by the topic's own delivery rules, and never blocks.
    pub fn publish(&self, topic: &Topic, payload: &impl Serialize) {
        self.sender.publish(topic, payload);
    }

    /// The next event. It is safe to cancel.
    pub async fn next(&mut self) -> LinkEvent {
        match self.events.recv().await {
            Some(event) => event,
            None => std::future::pending().await,
        }
    }
}

/// Trusts the system's certificates, or those that `SSL_CERT_FILE` names.
fn tls() -> anyhow::Result<Transport> {
    let mut roots = rustls::RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    ensure!(!roots.is_empty(), "mqtts:// needs trusted certificates: install ca-certificates, or set SSL_CERT_FILE");
    let provider = rustls::crypto::CryptoProvider::get_default().context("TLS has not been set up")?;
    let config =
        rustls::ClientConfig::builder_with_provider(Arc::clone(provider)).with_safe_default_protocol_versions()?;
    Ok(Transport::tls_with_config(config.with_root_certificates(roots).with_no_client_auth().into()))
}

#[derive(Clone)]
struct Sender {
    client: AsyncClient,
    connected: Arc<AtomicBool>,
    status: Topic,
    instance: String,
}

impl Sender {
    fn publish(&self, topic: &Topic, payload: &impl Serialize) {
        let channel = topic.channel;
        if !self.connected.load(Ordering::SeqCst) && !channel.waits_for_broker() {
            return;
        }
        let send = |json| self.client.try_publish(topic.to_string(), channel.qos(), channel.is_retained(), json);
        if !serde_json::to_vec(payload).is_ok_and(|json| send(json).is_ok()) {
            tracing::warn!("dropped a message for {topic}: {QUEUE} are already waiting for the broker");
        }
    }

    fn announce(&self) {
        self.publish(&self.status, &wire::Status::now(true, &self.instance));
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
}

impl Driver {
    async fn run(mut self) {
        let mut is_away = false;
        let mut unacknowledged = Vec::new();
        loop {
            let event = match self.connection.poll().await {
                Ok(Event::Incoming(Packet::ConnAck(_))) => {
                    let filters = self.filters.iter().map(|it| SubscribeFilter::new(it.clone(), QoS::AtLeastOnce));
                    self.connection.pending.push_back(Subscribe::new_many(filters).into());
                    self.connection.pending.extend(unacknowledged.drain(..));
                    None
                }
                Ok(Event::Incoming(Packet::SubAck(answer))) => {
                    if answer.return_codes.contains(&SubscribeReasonCode::Failure) {
                        tracing::warn!("the broker refused one of {:?}; check its access rules", self.filters);
                    }
                    if std::mem::take(&mut is_away) {
                        tracing::info!("connected to {}", self.broker);
                    }
                    self.sender.connected.store(true, Ordering::SeqCst);
                    self.sender.announce();
                    Some(LinkEvent::Connected)
                }
                Ok(Event::Incoming(Packet::Publish(publish))) => admit(&publish).map(LinkEvent::Received),
                Ok(_) => None,
                Err(error) => {
                    self.sender.connected.store(false, Ordering::SeqCst);
                    // rumqttc forgets these when the new session is a clean one.
                    unacknowledged.extend(self.connection.pending.drain(..).filter_map(worth_resending));
                    if std::mem::replace(&mut is_away, true) {
                        tokio::time::sleep(RETRY).await;
                        continue;
                    }
                    tracing::warn!("no connection to the broker at {} ({error}); still trying", self.broker);
                    Some(LinkEvent::Lost)
                }
            };
            if let Some(event) = event
                && self.report.send(event).await.is_err()
            {
                return;
            }
        }
    }
}

fn worth_resending(request: Request) -> Option<Request> {
    let Request::Publish(publish) = request else { return None };
    Topic::parse(&publish.topic)?.channel.waits_for_broker().then(|| Publish { pkid: 0, ..publish }.into())
}

fn admit(publish: &Publish) -> Option<Received> {
    // An empty payload only clears a retained message.
    let topic = Topic::parse(&publish.topic).filter(|_| !publish.payload.is_empty())?;
    if publish.retain && topic.channel.ignores_retained() {
        tracing::warn!("ignored a retained message on {topic}; publish it without the retain flag");
        return None;
    }
    if publish.payload.len() > LARGEST_PAYLOAD {
        tracing::warn!("ignored a message on {topic}: it is over {LARGEST_PAYLOAD} bytes");
        return None;
    }
    Some(Received { topic, payload: publish.payload.to_vec() })
}
