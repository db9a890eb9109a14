//! A real Mosquitto, and a client that sees everything on a broker.

use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

use rumqttc::{Client, Event, MqttOptions, Packet, QoS};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::{DEADLINE, Process, free_port, wait_until};

pub struct Mosquitto {
    pub port: u16,
    pub process: Process,
    _folder: TempDir,
}

impl Mosquitto {
    pub fn start() -> Self {
        Self::start_on(free_port(), "")
    }

    pub fn start_on(port: u16, more_config: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let config = folder.path().join("mosquitto.conf");
        // `user` only matters to root, whom Mosquitto would swap for a user who cannot read the test's files.
        let text = format!(
            "user root\nper_listener_settings true\nlistener {port} 127.0.0.1\nallow_anonymous true\n{more_config}"
        );
        std::fs::write(&config, text).unwrap();
        let program = if Path::new("/usr/sbin/mosquitto").exists() { "/usr/sbin/mosquitto" } else { "mosquitto" };
        let process = Process::start(Command::new(program).arg("-c").arg(config).stderr(Stdio::null()));
        wait_until("Mosquitto listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        Self { port, process, _folder: folder }
    }

    pub fn flag(&self) -> String {
        format!("--broker mqtt://127.0.0.1:{}", self.port)
    }
}

/// Topics are given without the leading `understudy/`.
pub struct Watcher {
    client: Client,
    incoming: Receiver<(String, Value)>,
    /// What has arrived and not yet been taken by [`Self::expect`].
    pub unread: Vec<(String, Value)>,
}

impl Watcher {
    pub fn connect(port: u16) -> Self {
        let mut options = MqttOptions::new(format!("test-{}", fastrand::u64(..)), "127.0.0.1", port);
        options.set_max_packet_size(1 << 25, 1 << 20);
        let (client, mut connection) = Client::new(options, 64);
        client.subscribe("#", QoS::AtLeastOnce).unwrap();
        let (report, incoming) = channel();
        std::thread::spawn(move || {
            for event in connection.iter().map_while(Result::ok) {
                let message = match event {
                    Event::Incoming(Packet::SubAck(_)) => ("subscribed".to_owned(), Value::Null),
                    Event::Incoming(Packet::Publish(it)) => (
                        it.topic.replacen("understudy/", "", 1),
                        serde_json::from_slice(&it.payload).unwrap_or_default(),
                    ),
                    _ => continue,
                };
                if report.send(message).is_err() {
                    return;
                }
            }
        });
        let mut watcher = Self { client, incoming, unread: Vec::new() };
        watcher.next("subscribed");
        watcher
    }

    pub fn send(&self, topic: &str, payload: impl ToString) {
        self.client.publish(format!("understudy/{topic}"), QoS::AtLeastOnce, false, payload.to_string()).unwrap();
    }

    /// On a topic that is not Understudy's.
    pub fn send_foreign(&self, topic: &str, payload: &str) {
        self.client.publish(topic, QoS::AtLeastOnce, false, payload).unwrap();
    }

    /// Returns once the broker has stored it.
    pub fn retain(&mut self, topic: &str, payload: &Value) {
        self.client.publish(format!("understudy/{topic}"), QoS::AtLeastOnce, true, payload.to_string()).unwrap();
        self.expect(topic, |echo| echo == payload);
    }

    /// Takes the first wanted message on a topic, and drops the topic's earlier ones.
    pub fn expect(&mut self, topic: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let (start, mut passed_over) = (Instant::now(), Value::Null);
        loop {
            while let Some(at) = self.unread.iter().position(|(name, _)| name == topic) {
                let (_, payload) = self.unread.remove(at);
                if is_wanted(&payload) {
                    return payload;
                }
                passed_over = payload;
            }
            match self.incoming.recv_timeout(DEADLINE.saturating_sub(start.elapsed())) {
                Ok(message) => self.unread.push(message),
                Err(error) => panic!("nothing wanted came on {topic} ({error}); the last there was {passed_over}"),
            }
        }
    }

    pub fn next(&mut self, topic: &str) -> Value {
        self.expect(topic, |_| true)
    }

    pub fn wait_online(&mut self, device: &str) {
        self.expect(&format!("{device}/status"), |status| status["online"] == true);
    }

    /// Types words at the kiosk, chooses the first option, and gives the turn that follows.
    pub fn say_and_choose(&mut self, words: &str) -> Value {
        self.say_and_choose_at("kiosk", words)
    }

    fn say_and_choose_at(&mut self, kiosk: &str, words: &str) -> Value {
        let (input, turns) = (format!("{kiosk}/input"), format!("{kiosk}/turns"));
        self.send(&input, json!({"say": words}));
        let offer = self.expect(&turns, |turn| turn["heard"] == words);
        self.send(&input, json!({"choose": 0, "turn": offer["turn"], "visit": offer["visit"]}));
        self.expect(&turns, |turn| turn["turn"] != offer["turn"])
    }

    /// Sends an operator's command, and gives the answer.
    pub fn control(&mut self, kiosk: &str, mut command: Value) -> Value {
        command["id"] = json!(fastrand::u64(..).to_string());
        self.send(&format!("{kiosk}/control"), &command);
        self.expect(&format!("{kiosk}/control/result"), |result| result["id"] == command["id"])
    }

    #[track_caller]
    pub fn command(&mut self, command: Value) {
        let result = self.control("kiosk", command);
        assert_eq!(result["ok"], true, "{result}");
    }

    /// Waits until the kiosk has said something with these words in it.
    pub fn hear(&mut self, words: &str) -> Value {
        self.expect("kiosk/turns", |turn| turn["replies"].to_string().contains(words))
    }

    pub fn place_order(&mut self, words: &str) {
        self.place_order_at("kiosk", words);
    }

    pub fn place_order_at(&mut self, kiosk: &str, words: &str) {
        self.say_and_choose_at(kiosk, words);
        assert_eq!(self.say_and_choose_at(kiosk, "Yes, that's right.")["placed"], true);
    }

    /// Plays a kitchen that has the kiosk's next order ready at once.
    pub fn cook(&mut self, kiosk: &str) -> Value {
        let order = self.next(&format!("{kiosk}/orders"));
        self.send(&format!("{kiosk}/orders/status"), json!({"id": order["id"], "state": "ready"}));
        order
    }

    pub fn wait_served(&mut self, kiosk: &str) {
        self.expect(&format!("{kiosk}/state"), |state| state["view"]["order"][0]["stage"] == "served");
    }
}
