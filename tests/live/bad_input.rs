//! What `run` says when it starts, and when it cannot.

use std::net::TcpListener;

use crate::process::{Kiosk, understudy};

#[test]
fn it_says_how_to_reach_the_screen_from_afar_and_how_to_watch_mqtt() {
    let kiosk = Kiosk::start_with("", |command| {
        command.env("SSH_CONNECTION", "127.0.0.3 50000 127.0.0.2 22").env("USER", "pi");
    });
    let port = kiosk.screen.rsplit(':').next().unwrap();
    let watch = format!("mosquitto_sub -h 127.0.0.1 -p {} -v -t 'understudy/#'", kiosk.broker_port);
    for line in [format!("ssh -L {port}:127.0.0.1:{port} pi@127.0.0.2"), watch] {
        assert!(kiosk.banner.contains(&line), "{}", kiosk.banner);
    }
}

#[test]
fn each_mistake_gets_a_message_with_its_cure() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let profile = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&profile, "format = 1\nspeeker = \"none\"\n").unwrap();
    let profile = profile.path().display();
    let free = "--listen 127.0.0.1:0 --broker-port 0";
    for (flags, expected) in [
        (format!("--listen 127.0.0.1:{port}"), [&*format!("127.0.0.1:{port}"), "--listen"]),
        (format!("--listen 127.0.0.1:0 --broker-port {port}"), [&format!("port {port}"), "--broker-port"]),
        (format!("--device {profile}"), [&format!("{profile}:2"), "did you mean \"speaker\"?"]),
        ("--device lapto".to_owned(), ["lapto", "did you mean \"laptop\"?"]),
        ("--listen 8080".to_owned(), ["8080", "IP:PORT"]),
        ("--broker localhost".to_owned(), ["localhost", "mqtt://HOST"]),
        ("--id table/4".to_owned(), ["table/4", "letters, digits"]),
        ("--robot #".to_owned(), ["--robot", "letters, digits"]),
        (format!("{free} --robot kiosk"), ["both \"kiosk\"", "--id"]),
        (format!("{free} --robot tray --state-dir {profile}"), [&format!("{profile}"), "--state-dir"]),
        (format!("{free} --speaker none --model huge"), ["huge", "base"]),
    ] {
        let output = understudy(&format!("run {flags}")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{flags}: {output:?}");
        assert!(expected.iter().all(|part| message.contains(part)), "{flags}: {message}");
    }
}
