//! One suite for the embedded broker and Mosquitto, with Mosquitto's own clients speaking MQTT 3.1.1 and 5.

use std::io::Write;
use std::net::TcpStream;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::broker::{Mosquitto, Watcher};
use crate::process::{Kiosk, Process};

struct Clients {
    port: u16,
    version: &'static str,
    watcher: Watcher,
}

impl Clients {
    fn command(&self, program: &str, flags: &str) -> Command {
        let (mut command, version) = (Command::new(program), self.version);
        command.args(format!("-h 127.0.0.1 -p {} -V {version} -q 1 {flags}", self.port).split_whitespace());
        command
    }

    #[track_caller]
    fn run(&self, program: &str, flags: &str) -> String {
        let output = self.command(program, flags).output().unwrap();
        assert!(output.status.success(), "MQTT {}: {program} {flags}: {output:?}", self.version);
        String::from_utf8(output.stdout).unwrap()
    }

    fn retained(&self, topic: &str) -> String {
        self.run("mosquitto_sub", &format!("-t {topic} -C 1 -W 60")).trim().to_owned()
    }

    /// A device that has retained `online` on its topic, and will leave `will` there.
    fn device(&mut self, topic: &str, online: u32, will: u32, flags: &str) -> Process {
        let flags =
            format!("-i {topic} -t {topic} -r -l --will-topic {topic} --will-retain --will-payload {will} {flags}");
        let mut device = Process::start(self.command("mosquitto_pub", &flags).stdin(Stdio::piped()));
        writeln!(device.0.stdin.as_mut().unwrap(), "{online}").unwrap();
        self.watcher.expect(topic, |it| *it == online);
        device
    }

    fn no_id_and_no_rubbish_locks_the_others_out(&mut self) {
        for id in ["hall/tray", "+", "#", "$tray", "çà"].iter().flat_map(|id| [id, id]) {
            self.run("mosquitto_pub", &format!("-i {id} -t knock -m 1"));
        }
        for rubbish in [&b"GET / HTTP/1.1\r\n\r\n"[..], &[0x10, 0xff, 0xff, 0xff, 0xff, 0xff], &[0x10]] {
            TcpStream::connect(("127.0.0.1", self.port)).unwrap().write_all(rubbish).unwrap();
        }
        self.run("mosquitto_pub", "-t knock -m 2");
        self.watcher.expect("knock", |it| *it == 2);
    }

    fn a_will_outlasts_a_reconnection_over_a_half_open_one(&mut self) {
        let topic = format!("robot-{}", self.version);
        let frozen = self.device(&topic, 1, 10, "");
        frozen.signal("STOP");
        let again = self.device(&topic, 2, 20, "");
        drop(frozen);
        assert_eq!(self.retained(&topic), "2");
        drop(again);
        self.watcher.expect(&topic, |it| *it == 20);
        assert_eq!(self.retained(&topic), "20");
    }

    fn a_device_that_says_goodbye_leaves_no_will(&mut self) {
        let mut device = self.device("polite", 1, 10, "");
        assert!(device.0.wait().unwrap().success());
        assert_eq!(self.retained("polite"), "1");
    }

    fn what_is_retained_comes_first_until_it_is_cleared(&mut self) {
        self.run("mosquitto_pub", "-t hold -r -m 1");
        self.run("mosquitto_pub", "-t later -r -m 2");
        assert_eq!(self.run("mosquitto_sub", "-t hold -t later -C 2 -W 60 -F %t:%r"), "hold:1\nlater:1\n");
        self.run("mosquitto_pub", "-t hold -r -n");
        assert_eq!(self.run("mosquitto_sub", "-t hold -t later -C 1 -W 60"), "2\n");
    }

    fn a_lasting_session_gets_what_it_missed_in_order(&mut self) {
        let session = format!("-i kitchen-{0} -c -t orders-{0}/#", self.version);
        self.run("mosquitto_sub", &format!("{session} -E"));
        let lines: String = (0..300).map(|number| format!("{number}\n")).collect();
        let mut sender = self.command("mosquitto_pub", &format!("-t orders-{}/new -q 2 -l", self.version));
        let mut sender = Process::start(sender.stdin(Stdio::piped()));
        sender.0.stdin.as_mut().unwrap().write_all(lines.as_bytes()).unwrap();
        assert!(sender.0.wait().unwrap().success());
        assert_eq!(self.run("mosquitto_sub", &format!("{session} -C 300 -W 60")), lines);
    }
}

fn suite(port: u16) {
    let mut all = ["311", "5"].map(|version| Clients { port, version, watcher: Watcher::connect(port) });
    let mut silent = Vec::new();
    for clients in &mut all {
        let device = clients.device(&format!("silent-{}", clients.version), 1, 10, "-k 5");
        device.signal("STOP");
        silent.push(device);
    }
    for clients in &mut all {
        clients.no_id_and_no_rubbish_locks_the_others_out();
        clients.a_will_outlasts_a_reconnection_over_a_half_open_one();
        clients.a_device_that_says_goodbye_leaves_no_will();
        clients.what_is_retained_comes_first_until_it_is_cleared();
        clients.a_lasting_session_gets_what_it_missed_in_order();
        clients.watcher.expect(&format!("silent-{}", clients.version), |it| *it == 10);
    }
    // A robot takes the echo of its own status to mean that it has heard any hold.
    for round in 0..50 {
        all[0].watcher.retain("tray/hold", &json!(round));
        let mut late = Watcher::connect(port);
        late.retain("tray/status", &json!(format!("round {round}")));
        assert!(late.unread.contains(&("tray/hold".to_owned(), json!(round))));
    }
}

#[test]
fn the_embedded_broker_keeps_to_mqtt() {
    let kiosk = Kiosk::start("--scenario counter");
    suite(kiosk.broker_port);
}

#[test]
fn mosquitto_does_the_same() {
    let mosquitto = Mosquitto::start_on(crate::process::free_port(), "set_tcp_nodelay true");
    suite(mosquitto.port);
}
