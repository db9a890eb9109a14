//! A client that keeps reconnecting, for tests in which the broker dies.

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rumqttc::{Client, Event, MqttOptions, Packet, QoS};
use serde_json::Value;

/// Topics are given without the leading `understudy/`. Once it is dropped, whatever reaches it is lost.
pub struct Peer {
    client: Client,
    pub incoming: Receiver<(String, Value)>,
}

impl Peer {
    pub fn connect(port: u16) -> Self {
        let mut options = MqttOptions::new(format!("peer-{}", fastrand::u64(..)), "127.0.0.1", port);
        options.set_max_packet_size(1 << 20, 1 << 20);
        let ((client, mut connection), (report, incoming)) = (Client::new(options, 4096), channel());
        connection.eventloop.network_options.set_tcp_nodelay(true);
        let subscriber = client.clone();
        std::thread::spawn(move || {
            for event in connection.iter() {
                let mut message = (String::new(), Value::Null);
                match event {
                    Ok(Event::Incoming(Packet::ConnAck(_))) => {
                        subscriber.try_subscribe("understudy/#", QoS::AtLeastOnce).unwrap()
                    }
                    Ok(Event::Incoming(Packet::Publish(it))) => {
                        message =
                            (it.topic.replacen("understudy/", "", 1), serde_json::from_slice(&it.payload).unwrap());
                    }
                    Ok(_) => {}
                    Err(_) => std::thread::sleep(Duration::from_millis(100)),
                }
                if report.send(message).is_err() {
                    return;
                }
            }
        });
        Self { client, incoming }
    }

    pub fn send(&self, topic: &str, retain: bool, payload: &Value) {
        _ = self.client.try_publish(format!("understudy/{topic}"), QoS::AtLeastOnce, retain, payload.to_string());
    }
}
