//! `understudy monitor` on a real broker.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::broker::{Mosquitto, Watcher};
use crate::process::{Process, understudy};

#[test]
fn the_monitor_tells_each_thing_once_and_nobodys_words_drive_the_terminal() {
    let broker = Mosquitto::start();
    let mqtt = Watcher::connect(broker.port);
    let mut monitor = Process::start(understudy(&format!("monitor --why {}", broker.flag())).stdout(Stdio::piped()));
    let lines = BufReader::new(monitor.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut lines = lines.map(|line| line.split_whitespace().skip(1).collect::<Vec<_>>().join(" "));
    assert!(lines.next().unwrap().starts_with("(broker) online"));

    let rival = json!({"step": "bill", "critic": "causal-chain", "reason": "nothing was served"});
    let decision = json!({"step": "greet", "goal": "respond", "performance": "a.txt", "line": 3, "rejected": [rival]});
    let order = json!({"id": "5c1f0a9e", "number": 12, "allergies": ["nuts"], "total": 800, "currency": "USD",
                       "lines": [{"item": "latte", "quantity": 2, "options": [{"name": "foam", "amount": "none"}]}]});
    let alert = json!({"id": "a", "place": "table 4", "text": "A guest wants you."});
    for (topic, payload) in [
        ("kiosk/status", json!({"online": true, "kind": "kiosk", "host": "pi"})),
        ("kiosk/status", json!({"online": true})),
        ("kiosk/turns", json!(["not", "an", "object"])),
        ("kiosk/turns", json!({"heard": "hi\u{1b}[2J\nthere", "replies": ["Hello."], "decisions": [decision]})),
        ("kiosk/orders", order.clone()),
        ("kiosk/orders", order),
        ("kiosk/orders/status", json!({"id": "5c1f0a9e", "state": "ready"})),
        ("tray/commands", json!({"id": "c1", "action": "serve", "from": "kiosk"})),
        ("tray/results", json!({"id": "c1", "state": "blocked", "reason": "a chair"})),
        ("kiosk/alerts", alert.clone()),
        ("kiosk/state", json!({"alerts": [alert]})),
        ("kiosk/status", json!({"online": false})),
    ] {
        mqtt.send(topic, payload);
    }
    assert_eq!(
        lines.take_while(|line| line != "kiosk offline").collect::<Vec<_>>(),
        [
            "kiosk online kiosk on pi",
            r"kiosk heard hi\u{1b}[2J\nthere",
            "kiosk says Hello.",
            "kiosk why greet: respond, as in a.txt:3",
            "kiosk why not bill: nothing was served (causal-chain)",
            "kiosk order [5c1f0a] #12 · ALLERGY: nuts · 2× latte (no foam) · 8.00 USD",
            "kiosk order [5c1f0a] ready",
            "tray command [c1] serve for kiosk",
            "tray result [c1] blocked (a chair)",
            "kiosk ALERT table 4: A guest wants you.",
        ]
    );
}
