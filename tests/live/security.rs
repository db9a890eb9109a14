//! Logins, access rules and tokens, on servers that the tests start on loopback.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::json;
use tempfile::TempDir;

use crate::broker::{Mosquitto, Watcher};
use crate::browser::Browser;
use crate::process::{Kiosk, Process, free_port, understudy, wait_until};

const PASSWORD: &str = "correct-horse-staple";

/// The status and the whole answer.
pub fn get(url: &str, path: &str, headers: &[&str]) -> (u16, String) {
    let address = url.trim_start_matches("http://").split('/').next().unwrap();
    let host =
        if headers.iter().any(|it| it.starts_with("Host")) { String::new() } else { format!("Host: {address}\r\n") };
    let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
    write!(stream, "GET {path} HTTP/1.1\r\n{host}{headers}Connection: close\r\n\r\n").unwrap();
    stream.read_to_string(&mut answer).unwrap();
    (answer[9..12].parse().unwrap(), answer)
}

fn succeeds(folder: &Path, line: &str) -> bool {
    let mut words = line.split_whitespace();
    Command::new(words.next().unwrap()).args(words).current_dir(folder).output().unwrap().status.success()
}

/// A folder with an authority, certificates that it signed for the broker and for `table-1`, and passwords.
fn secrets() -> TempDir {
    let folder = TempDir::new().unwrap();
    let new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
    let signed =
        "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
    std::fs::write(folder.path().join("password"), format!("{PASSWORD}\n")).unwrap();
    let users = ["table-1", "tray", "kitchen", "console"].map(|user| format!("{user}:{PASSWORD}\n"));
    std::fs::write(folder.path().join("users"), users.concat()).unwrap();
    for line in [
        format!("{new} -keyout ca.key -out ca.pem -subj /CN=authority"),
        format!("{new} -keyout broker.key -out broker.pem -subj /CN=broker {signed}"),
        format!("{new} -keyout kiosk.key -out kiosk.pem -subj /CN=table-1 {signed}"),
        "mosquitto_passwd -U users".to_owned(),
    ] {
        assert!(succeeds(folder.path(), &line), "{line}");
    }
    folder
}

/// Mosquitto with an open listener for the test's watcher, and a guarded one over TLS, whose port is given.
fn guarded(folder: &Path, login: &str) -> (Mosquitto, u16) {
    let (port, folder, rules) =
        (free_port(), folder.display(), concat!(env!("CARGO_MANIFEST_DIR"), "/examples/mosquitto.acl"));
    let listener = format!(
        "listener {port} 127.0.0.1\ncafile {folder}/ca.pem\ncertfile {folder}/broker.pem\nkeyfile {folder}/broker.key\n\
         allow_anonymous false\nacl_file {rules}\n{login}\n"
    );
    (Mosquitto::start_on(free_port(), &listener), port)
}

#[test]
fn with_passwords_over_tls_the_example_rules_let_a_visit_through_and_keep_each_to_its_part() {
    let folder = secrets();
    let (mosquitto, port) = guarded(folder.path(), &format!("password_file {}/users", folder.path().display()));
    let mut mqtt = Watcher::connect(mosquitto.port);
    let login = |user| {
        format!(
            "--broker mqtts://127.0.0.1:{port} --broker-ca ca.pem --broker-user {user} --broker-password-file password"
        )
    };
    let log = folder.path().join("log");
    let _kiosk = Kiosk::start_with(&format!("--id table-1 --robot tray {}", login("table-1")), |command| {
        command.current_dir(&folder).env("RUST_LOG", "trace").stderr(std::fs::File::create(&log).unwrap());
    });
    let _robot = Process::start(
        understudy(&format!("robot --id tray --speed 100 {}", login("tray")))
            .current_dir(&folder)
            .stdout(Stdio::null()),
    );
    let publish = |user: &str, topic: &str, payload: serde_json::Value| {
        let client = format!("mosquitto_pub -h 127.0.0.1 -p {port} --cafile ca.pem -q 1 -u {user} -P {PASSWORD}");
        succeeds(folder.path(), &format!("{client} -t understudy/{topic} -m {payload}"))
    };
    mqtt.wait_online("table-1");
    for words in ["a lemonade", "Yes."] {
        mqtt.send("table-1/input", json!({"say": words}));
        mqtt.send("table-1/input", json!({"choose": 0}));
    }
    let order = mqtt.next("table-1/orders");
    publish("table-1", "table-1/orders/status", json!({"id": order["id"], "state": "void"}));
    publish("kitchen", "table-1/orders/status", json!({"id": order["id"], "state": "ready"}));
    assert_eq!(mqtt.next("table-1/orders/status")["state"], "ready");
    mqtt.expect("table-1/state", |state| state["view"]["order"][0]["stage"] == "served");

    assert!(!publish("stranger", "table-1/control", json!({})));
    for user in ["table-1", "tray", "kitchen", "console"] {
        publish(user, "table-1/control", json!({"id": user, "command": "stop"}));
    }
    assert_eq!(mqtt.next("table-1/control/result")["id"], "console");
    mqtt.expect("table-1/state", |state| state["view"]["held"] == true && state["hold_confirmed"] == true);
    assert!(!std::fs::read_to_string(log).unwrap().contains(PASSWORD));
}

#[test]
fn a_client_certificate_logs_in_and_an_untrusted_broker_is_refused() {
    let folder = secrets();
    let (mosquitto, port) = guarded(folder.path(), "require_certificate true\nuse_identity_as_username true");
    let log = folder.path().join("log");
    let start = |more| {
        let flags = format!(
            "--id table-1 --broker mqtts://127.0.0.1:{port} --broker-cert kiosk.pem --broker-key kiosk.key {more}"
        );
        Kiosk::start_with(&flags, |command| {
            _ = command.current_dir(&folder).stderr(std::fs::File::create(&log).unwrap())
        })
    };
    let wary = start("");
    wait_until("it has refused the broker", || std::fs::read_to_string(&log).unwrap().contains("UnknownIssuer"));
    drop(wary);
    let _kiosk = start("--broker-ca ca.pem");
    Watcher::connect(mosquitto.port).wait_online("table-1");
}

#[test]
fn the_embedded_broker_asks_for_its_password_and_will_not_leave_loopback_without_one() {
    let folder = secrets();
    let kiosk = Kiosk::start_with("--broker-port 0 --broker-password-file password", |command| {
        _ = command.current_dir(&folder)
    });
    let publish = format!("mosquitto_pub -h 127.0.0.1 -p {} -q 1 -t knock -n", kiosk.broker_port);
    let tries = [format!("-u any -P {PASSWORD}"), "-u any -P wrong".to_owned(), String::new()];
    assert_eq!(tries.map(|login| succeeds(folder.path(), &format!("{publish} {login}"))), [true, false, false]);

    // No machine has this address, so nothing would listen even if the check were gone.
    let refused = understudy("run --listen 127.0.0.1:0 --broker-ip 192.0.2.1").output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("add --broker-password-file"));
}

#[test]
fn a_screen_with_a_token_serves_nobody_without_it_and_has_no_operators_functions() {
    let folder = TempDir::new().unwrap();
    let kiosk = Kiosk::start(&format!("--token-file {}/token", folder.path().display()));
    let token = std::fs::read_to_string(folder.path().join("token")).unwrap().trim().to_owned();
    assert!(!kiosk.banner.contains(&token));
    let bearer = format!("Authorization: Bearer {token}");
    for path in ["/", "/socket", "/metrics", "/health", "/?token=wrong"] {
        assert_eq!(get(&kiosk.screen, path, &[]).0, 401, "{path}");
    }
    assert_eq!(get(&kiosk.screen, "/metrics", &[&bearer]).0, 200);
    assert_eq!(get(&kiosk.screen, "/socket", &[&bearer, "Origin: http://other.test"]).0, 403);

    let address = kiosk.screen.split("/?").next().unwrap();
    Browser::open(&format!("{address}/?token={token}")).see(".option");
    let mut request =
        tungstenite::client::IntoClientRequest::into_client_request(address.replace("http", "ws") + "/socket").unwrap();
    request.headers_mut().insert("Authorization", format!("Bearer {token}").parse().unwrap());
    let (mut socket, _) = tungstenite::connect(request).unwrap();
    socket.send(json!({"command": "take-over"}).to_string().into()).unwrap();
    while !socket.read().unwrap().to_string().contains("\"notice\"") {}
    assert_eq!(Watcher::connect(kiosk.broker_port).next("kiosk/state")["view"]["taken_over"], false);
}
