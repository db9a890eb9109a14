//! Orders that are paid at one terminal and printed, while the kiosks, the broker, the till, the printer's client and
//! the printer itself are killed at random. `make test-paid-orders` is the long version.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::broker::Mosquitto;
use crate::journal::run;
use crate::mock_printer::MockPrinter;
use crate::mock_square::MockSquare;
use crate::peer::Peer;
use crate::process::{DEADLINE, Process, free_port, understudy};

const KIOSKS: [&str; 3] = ["one", "two", "three"];
const VICTIMS: [&str; 5] = ["broker", "till", "printer", "paper", "kiosk"];
const PRICE: i64 = 435;

struct Shop {
    port: u16,
    folder: TempDir,
    square: MockSquare,
    printer: MockPrinter,
    broker: Option<Mosquitto>,
    processes: BTreeMap<&'static str, Process>,
}

impl Shop {
    fn start(&mut self, part: &'static str) {
        let command = match part {
            "broker" => return self.broker = Some(Mosquitto::start_on(self.port, "set_tcp_nodelay true")),
            "paper" => return self.printer.machine().is_off = false,
            "till" => format!("{} --terminal front", self.square.till(self.folder.path())),
            "printer" => format!("printer pass={} --state-dir printer", self.printer.address),
            id => format!(
                "run --id {id} --state-dir {id} --scenario counter --menu menu.csv --pay-first --till square --ticket-printer pass \
                 --receipt-printer pass --listen 127.0.0.1:0 --microphone none --speaker none"
            ),
        };
        let log = || File::options().append(true).create(true).open(self.folder.path().join("log")).unwrap();
        let mut command = understudy(&format!("{command} --broker mqtt://127.0.0.1:{}", self.port));
        self.processes.insert(part, Process::start(command.current_dir(&self.folder).stdout(log()).stderr(log())));
    }

    fn kill(&mut self, part: &str) {
        self.broker.take_if(|_| part == "broker");
        self.printer.machine().is_off |= part == "paper";
        self.processes.remove(part);
    }
}

/// What a guest and staff who see this state do next, each with its channel. Staff charge a declined card again, and
/// hand over what the kitchen has received, which it has once its ticket is printed.
fn next_moves(state: &Value, wants_more: bool) -> Vec<(&'static str, Value)> {
    let (view, line) = (&state["view"], &state["view"]["order"][0]);
    let input = match (line["stage"].is_string(), line.is_object(), view["heard"].is_string()) {
        (true, ..) => (line["paid"] == true).then(|| json!({"reset": true})),
        (false, _, true) => Some(json!({"choose": 0})),
        (false, true, false) => Some(json!({"say": "Yes."})),
        (false, false, false) => wants_more.then(|| json!({"say": "A samosa, please."})),
    };
    let mut moves = Vec::from_iter(input.map(|mut input| {
        (input["visit"], input["turn"]) = (view["visit"].clone(), view["turn"].clone());
        ("input", input)
    }));
    for tab in state["tabs"].as_array().unwrap() {
        let has_failed =
            tab["unpaid"] == true && ["declined", "cancelled"].iter().any(|it| tab["request"]["state"] == *it);
        moves.extend(
            has_failed
                .then(|| ("control", json!({"command": "charge", "tab": tab["visit"], "revision": tab["revision"]}))),
        );
        let received = tab["orders"].as_array().unwrap().iter().filter(|order| order["state"] == "received");
        moves.extend(received.map(|order| ("orders/status", json!({"id": order["id"], "state": "collected"}))));
    }
    moves
}

#[test]
fn no_paid_order_is_lost_or_charged_twice_and_none_is_printed_twice_without_saying_so() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (wanted, mut fate) = (setting("PAID_ORDERS", 9), fastrand::Rng::with_seed(setting("PAID_SEED", 1) as u64));
    let (mut dice, folder, day) =
        (fate.fork(), TempDir::new().unwrap(), jiff::Timestamp::now().strftime("%F").to_string());
    std::fs::write(folder.path().join("menu.csv"), "name,price\nsamosa,4.35\n").unwrap();
    let (square, printer) = (MockSquare::start(), MockPrinter::start());
    let mut shop = Shop { port: free_port(), folder, square, printer, broker: None, processes: BTreeMap::new() };
    ["broker", "till", "printer"].into_iter().chain(KIOSKS).for_each(|part| shop.start(part));
    let people = Peer::connect(shop.port);

    let (mut numbers, mut settled, mut receipts) = (BTreeMap::new(), 0, BTreeSet::new());
    let (mut states, mut acted, mut claims) = (BTreeMap::<String, Value>::new(), BTreeMap::new(), BTreeMap::new());
    let (mut deck, mut down, mut kills) = (Vec::new(), Vec::new(), BTreeMap::new());
    let (mut messages_to_kill, mut progressed, mut papers) = (10, Instant::now(), Vec::new());
    let is_busy = |states: &BTreeMap<String, Value>| {
        states.values().any(|state| state["view"]["order"][0].is_object() || state["view"]["heard"].is_string())
    };
    while settled < wanted.max(numbers.len()) || receipts.len() < numbers.len() || is_busy(&states) {
        let log = || std::fs::read_to_string(shop.folder.path().join("log")).unwrap();
        assert!(
            progressed.elapsed() < DEADLINE,
            "stuck with {settled} settled and {} receipts at {}\n{}",
            receipts.len(),
            json!(states),
            log()
        );
        if let Ok((topic, payload)) = people.incoming.recv_timeout(Duration::from_millis(10)) {
            let (device, channel) = topic.split_once('/').unwrap_or_default();
            messages_to_kill -= i32::from(["orders", "payments", "prints"].iter().any(|it| channel.starts_with(it)));
            claims.extend((channel == "numbers").then(|| (device.to_owned(), payload["block"].as_u64())));
            for tab in payload["tabs"].as_array().into_iter().flatten() {
                numbers.insert(tab["visit"].as_str().unwrap().to_owned(), tab["number"].clone());
            }
            states.extend((channel == "state").then(|| (device.to_owned(), payload)));
            // A kiosk that is killed as a tab is settled never lists it so.
            let tabs = states.values().flat_map(|state| state["tabs"].as_array().unwrap());
            let done = numbers.len() - tabs.filter(|tab| tab["settled"] == false).count();
            if std::mem::replace(&mut settled, done) < done {
                progressed = Instant::now();
            }
        }
        // Tickets are told apart by their numbers, so each kiosk must first have a hundred of its own.
        let has_numbers = claims.values().collect::<BTreeSet<_>>().len() == KIOSKS.len();
        for (kiosk, state) in states.iter().filter(|_| has_numbers) {
            let served_here = numbers.values().filter(|it| it.as_u64().map(|it| it / 100) == claims[kiosk]).count();
            let moves = next_moves(state, numbers.len() < wanted && served_here < 98);
            if !acted
                .get(kiosk)
                .is_some_and(|(last, at): &(_, Instant)| *last == moves && at.elapsed() < Duration::from_secs(1))
            {
                moves.iter().for_each(|(channel, payload)| people.send(&format!("{kiosk}/{channel}"), false, payload));
                acted.insert(kiosk.clone(), (moves, Instant::now()));
            }
        }
        let showing = shop.square.ledger().showing();
        if let Some(at) = showing {
            shop.square.ledger().present_card(at, if dice.u8(..8) == 0 { "FAILED" } else { "COMPLETED" }, 0);
            shop.square.ledger().loses_answers = usize::from(dice.u8(..6) == 0);
            shop.printer.machine().hangs_up_once |= dice.u8(..6) == 0;
        }
        if messages_to_kill <= 0 {
            if deck.is_empty() {
                deck = VICTIMS.to_vec();
            }
            let kind = deck.swap_remove(fate.usize(..deck.len()));
            let victim = if kind == "kiosk" { KIOSKS[fate.usize(..KIOSKS.len())] } else { kind };
            shop.kill(victim);
            down.retain(|(_, part)| *part != victim);
            down.push((Instant::now() + Duration::from_millis(fate.u64(..2000)), victim));
            *kills.entry(kind).or_insert(0) += 1;
            messages_to_kill = fate.i32(4..20);
        }
        down.extract_if(.., |(at, _)| *at <= Instant::now()).for_each(|(_, part)| shop.start(part));
        papers.extend(shop.printer.papers_from(papers.len()));
        receipts.extend(
            numbers
                .keys()
                .filter(|visit| !receipts.contains(*visit) && papers.iter().any(|it| it.contains(*visit)))
                .cloned()
                .collect::<Vec<_>>(),
        );
    }

    assert_eq!(kills.len(), VICTIMS.len(), "{kills:?}");
    let payments = shop.square.ledger().payments.clone();
    for (visit, number) in &numbers {
        let is_charge =
            |it: &&Value| it["status"] == "COMPLETED" && it["reference_id"].as_str().unwrap().starts_with(visit);
        assert_eq!(
            json!(payments.iter().filter(is_charge).map(|it| &it["amount_money"]["amount"]).collect::<Vec<_>>()),
            json!([PRICE]),
            "{visit}"
        );
        for mark in [format!("\nNo. {number} "), visit.clone()] {
            let copies: Vec<&String> = papers.iter().filter(|paper| format!("\n{paper}").contains(&mark)).collect();
            assert!(!copies.is_empty() && copies[1..].iter().all(|it| it.contains("REPRINT")), "{mark}: {copies:#?}");
        }
    }
    let taken = KIOSKS.map(|kiosk| {
        let (_, csv) = run(&format!("sales --day {day} --to 2999-01-01"), &shop.folder.path().join(kiosk));
        let row = csv.lines().find(|row| row.contains("\"payments\""));
        row.map_or(0, |row| row.split(',').nth(7).unwrap().replace('.', "").parse().unwrap())
    });
    assert_eq!(taken.iter().sum::<i64>(), PRICE * numbers.len() as i64);
    let (declined, reprints) =
        (payments.len() - numbers.len(), papers.iter().filter(|it| it.contains("REPRINT")).count());
    println!(
        "{} paid orders, kills {kills:?}, {declined} cards declined, {} papers, {reprints} marked as reprints",
        numbers.len(),
        papers.len()
    );
}
