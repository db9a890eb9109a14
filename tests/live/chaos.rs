//! Orders placed at two kiosks while the kiosks, the broker, the kitchen's client and the robot are killed at random,
//! and messages come twice, late and retained.
//!
//! `CHAOS_ORDERS=200 CHAOS_SEED=2 cargo test --release --test live chaos -- --nocapture` is the long version.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::broker::Mosquitto;
use crate::peer::Peer;
use crate::process::{DEADLINE, Process, free_port, understudy};

const KIOSKS: [&str; 2] = ["one", "two"];
const VICTIMS: [&str; 5] = ["broker", "kitchen", "robot", "one", "two"];
const ECHOED: [&str; 5] = ["/input", "/orders", "/orders/status", "/commands", "/results"];
/// So short that a robot that is down for a moment finds commands expired.
const ROBOT_PROFILE: &str = "format = 1
start_within = 2
actions = { lead = {}, pick-up = {}, deliver = {} }
places = { 'table 1' = {} }";

/// Each part that is running.
struct Shop {
    port: u16,
    folder: TempDir,
    broker: Option<Mosquitto>,
    kitchen: Option<Peer>,
    processes: BTreeMap<&'static str, Process>,
}

impl Shop {
    fn start(&mut self, part: &'static str) {
        let common = format!("--broker mqtt://127.0.0.1:{} --state-dir {part}", self.port);
        let command = match part {
            "broker" => return self.broker = Some(Mosquitto::start_on(self.port, "set_tcp_nodelay true")),
            "kitchen" => return self.kitchen = Some(Peer::connect(self.port)),
            "robot" => format!("robot --id tray --speed 30 {common}"),
            id => format!(
                "run --id {id} --robot tray --robot-profile ./robot.toml --listen 127.0.0.1:0 --microphone none --speaker none {common}"
            ),
        };
        let log = |name| File::options().append(true).create(true).open(self.folder.path().join(name)).unwrap();
        let mut command = understudy(&command);
        command.current_dir(&self.folder).stdout(log(format!("{part}.out"))).stderr(log("log".to_owned()));
        self.processes.insert(part, Process::start(&mut command));
    }

    fn kill(&mut self, part: &str) {
        self.broker.take_if(|_| part == "broker");
        self.kitchen.take_if(|_| part == "kitchen");
        self.processes.remove(part);
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

/// What a guest who sees this screen does next: one order a visit, and the visit ends when it is served.
fn next_input(view: &Value, wants_more: bool) -> Option<Value> {
    let mut input = match (view["order"][0]["stage"].as_str(), view["order"][0].is_object(), view["heard"].is_string())
    {
        (Some("served"), ..) => json!({"reset": true}),
        (Some(_), ..) => return None,
        (None, _, true) => json!({"choose": 0}),
        (None, true, false) => json!({"say": "Yes."}),
        (None, false, false) if wants_more => json!({"say": "A lemonade, please."}),
        (None, false, false) => return None,
    };
    (input["id"], input["visit"], input["turn"]) =
        (json!(fastrand::u64(..).to_string()), view["visit"].clone(), view["turn"].clone());
    Some(input)
}

/// Counts each id once, by visit, and says that it is ready whenever a kiosk does not seem to know.
fn cook(kitchen: &Peer, counted: &mut BTreeMap<String, BTreeSet<String>>) {
    for (topic, payload) in kitchen.incoming.try_iter() {
        let Some((kiosk, channel)) = topic.split_once('/') else { continue };
        let mut orders: Vec<&Value> = payload["open_orders"].as_array().into_iter().flatten().collect();
        if channel == "orders" {
            counted.entry(payload["visit"].to_string()).or_default().insert(payload["id"].to_string());
            kitchen.send(&format!("{kiosk}/orders/status"), false, &json!({"id": payload["id"], "state": "received"}));
            orders.push(&payload);
        }
        for order in
            orders.into_iter().filter(|it| it["state"] != "ready" && counted.contains_key(&it["visit"].to_string()))
        {
            kitchen.send(&format!("{kiosk}/orders/status"), false, &json!({"id": order["id"], "state": "ready"}));
        }
    }
}

#[test]
fn no_order_is_lost_or_doubled_and_no_command_is_carried_out_twice_or_late() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (wanted, mut dice) = (setting("CHAOS_ORDERS", 20), fastrand::Rng::with_seed(setting("CHAOS_SEED", 1) as u64));
    let (mut fate, folder) = (dice.fork(), TempDir::new().unwrap());
    std::fs::write(folder.path().join("robot.toml"), ROBOT_PROFILE).unwrap();
    let mut shop = Shop { port: free_port(), folder, broker: None, kitchen: None, processes: BTreeMap::new() };
    VICTIMS.into_iter().for_each(|part| shop.start(part));
    let guests = Peer::connect(shop.port);

    let (mut confirmed, mut served, mut counted) = (BTreeSet::new(), BTreeSet::new(), BTreeMap::new());
    let (mut views, mut acted) = (BTreeMap::new(), BTreeMap::new());
    let (mut echoes, mut echoed, mut down, mut kills) = (Vec::new(), 0, Vec::new(), BTreeMap::new());
    let (mut deck, mut messages_to_kill, mut progressed) = (Vec::new(), 30, Instant::now());
    let later = |dice: &mut fastrand::Rng| Instant::now() + Duration::from_millis(dice.u64(..3000));
    while served.len() < wanted || served != confirmed || views.values().any(|view: &Value| view["started"] == true) {
        assert!(progressed.elapsed() < DEADLINE, "stuck at {views:#?}\n{}", shop.read("log"));
        if let Ok((topic, payload)) = guests.incoming.recv_timeout(Duration::from_millis(10)) {
            if ECHOED.iter().any(|channel| topic.ends_with(channel)) {
                messages_to_kill -= 1;
                echoes.extend((dice.u8(..5) == 0).then(|| (later(&mut dice), topic.clone(), payload.clone())));
            }
            if let Some(kiosk) = topic.strip_suffix("/state") {
                let (visit, stage) = (payload["view"]["visit"].to_string(), &payload["view"]["order"][0]["stage"]);
                confirmed.extend(stage.is_string().then(|| visit.clone()));
                if stage == "served" && served.insert(visit) {
                    progressed = Instant::now();
                }
                views.insert(kiosk.to_owned(), payload["view"].clone());
            }
        }
        for (kiosk, view) in &views {
            let is_waiting = |(seen, at): &(Value, Instant)| seen == view && at.elapsed() < Duration::from_secs(1);
            if let Some(input) =
                next_input(view, confirmed.len() < wanted).filter(|_| !acted.get(kiosk).is_some_and(is_waiting))
            {
                guests.send(&format!("{kiosk}/input"), false, &input);
                acted.insert(kiosk.clone(), (view.clone(), Instant::now()));
            }
        }
        for (_, topic, payload) in echoes.extract_if(.., |(at, ..)| *at <= Instant::now()) {
            guests.send(&topic, dice.bool(), &payload);
            echoed += 1;
        }
        if messages_to_kill <= 0 {
            if deck.is_empty() {
                deck = VICTIMS.to_vec();
            }
            let victim = deck.swap_remove(fate.usize(..deck.len()));
            shop.kill(victim);
            down.retain(|(_, part)| *part != victim);
            down.push((later(&mut fate), victim));
            *kills.entry(victim).or_insert(0) += 1;
            messages_to_kill = fate.i32(10..70);
        }
        down.extract_if(.., |(at, _)| *at <= Instant::now()).for_each(|(_, part)| shop.start(part));
        shop.kitchen.iter().for_each(|kitchen| cook(kitchen, &mut counted));
    }

    assert_eq!(kills.len(), VICTIMS.len());
    assert!(counted.keys().eq(&confirmed), "the kitchen counted {counted:?} of {confirmed:?}");
    assert!(counted.values().all(|ids| ids.len() == 1), "{counted:?}");
    let lines: Vec<Value> = shop.read("robot.out").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let starts: Vec<&Value> = lines.iter().filter(|line| line["started"].is_string()).collect();
    let ids: BTreeSet<_> = starts.iter().map(|start| start["started"].as_str()).collect();
    assert!(ids.len() == starts.len() && (1..=2 * served.len()).contains(&ids.len()), "{starts:?}");
    let time = |of: &Value| of.as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
    assert!(starts.iter().all(|start| time(&start["time"]) <= time(&start["expires_at"])), "{starts:?}");

    for kiosk in KIOSKS {
        let replay = understudy(&format!("replay all --state-dir {kiosk}")).current_dir(&shop.folder).output().unwrap();
        assert!(replay.status.success(), "{replay:?}");
        for visit in String::from_utf8(replay.stdout).unwrap().split("\n\n") {
            let commands =
                |action| visit.lines().filter(|it| it.trim().starts_with("command") && it.contains(action)).count();
            assert!(
                commands("pick-up") <= 1 && commands("deliver") <= 1,
                "a command came again under a new id: {visit}"
            );
        }
    }
    let ended = |state| {
        lines.iter().filter(|it| it["state"] == state).map(|it| it["id"].as_str()).collect::<BTreeSet<_>>().len()
    };
    let (orders, expired, failed) = (confirmed.len(), ended("expired"), ended("failed"));
    println!(
        "{orders} orders, kills {kills:?}, {echoed} echoes; commands: {} started, {expired} expired, {failed} failed",
        ids.len()
    );
}
