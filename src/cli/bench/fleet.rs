//! Many text-driven kiosks, their robots and a console on one broker: how long a turn takes, and whether anything is lost.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};
use understudy_english::phrase;
use understudy_menu::Line;
use understudy_visit::Opening;

use super::{Args, percentile};
use crate::console::{Hub, Keeping};
use crate::journal::Journal;
use crate::mqtt::{Broker, Channel, DeviceId, Link, LinkEvent, Login, Received, random_id, start_embedded_broker};
use crate::robot::{Durations, RobotProfile, SimulatedRobot};
use crate::runtime::{Kiosk, KitchenChoice, RobotChoice, Site, Sound};

const KIOSKS_TO_A_ROBOT: u32 = 20;
/// A guest comes to one of the kiosks this often, whatever the fleet's size, since one machine does the work of all.
const BETWEEN_GUESTS: Duration = Duration::from_millis(60);
/// A guest answers within this time, which is far faster than a person would.
const THINKING_MS: u64 = 2000;
/// For the last claims to pick-up numbers to reach every kiosk.
const LEAD_IN: Duration = Duration::from_secs(3);
const PATIENCE: Duration = Duration::from_secs(60);

pub fn report(args: &Args, out: &mut impl Write) -> Result<()> {
    let kiosk = args.scenario.open()?;
    // Each kiosk has a socket, and many systems allow 1,024 unless asked for more.
    let files = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files })?;
    let embedded = || start_embedded_broker(None, Some(0), &Login::default());
    let broker = args.broker.clone().map_or_else(embedded, |address| Broker::new(address, &Login::default()))?;
    writeln!(out, "\nA fleet in one process, with a console, on {}. Delays are in ms.", broker.address)?;
    writeln!(out, "kiosks robots orders commands lost | words to options  p95 | yes to kitchen  p95")?;
    for &size in &args.kiosks {
        // A runtime of its own takes the whole fleet with it when it ends.
        let shift = tokio::runtime::Runtime::new()?.block_on(run(&kiosk, &broker, size))?;
        let ms = |delays: &[Duration], percent| percentile(delays.iter().copied(), percent).as_secs_f64() * 1e3;
        let (robots, orders, commands) = (size.div_ceil(KIOSKS_TO_A_ROBOT), shift.placed, shift.commands.len());
        write!(out, "{size:6} {robots:6} {orders:6} {commands:8} {:4}", shift.lost())?;
        write!(out, " | {:16.1} {:4.0}", ms(&shift.to_options, 50), ms(&shift.to_options, 95))?;
        writeln!(out, " | {:14.1} {:4.0}", ms(&shift.to_kitchen, 50), ms(&shift.to_kitchen, 95))?;
        let [kitchen, console, robots] = shift.losses();
        ensure!(
            shift.lost() == 0,
            "the kitchen missed {kitchen} orders, the console {console}, and {robots} commands did not end"
        );
        ensure!(shift.numbers.len() == shift.at_kitchen.len(), "two orders had one pick-up number");
    }
    Ok(())
}

async fn run(kiosk: &Kiosk, broker: &Broker, size: u32) -> Result<Shift> {
    let (menu, batch) = (kiosk.menu(), &random_id()[..6]);
    let is_simple = |line: &Line| menu.item(line.item).available && menu.open_choice(line).is_none();
    let line = menu.item_ids().map(Line::of).find(is_simple).context("the menu has nothing that needs no choice")?;
    let last_stage = kiosk.scenario().orders.stages.last().cloned().unwrap_or_default();
    let mut shift = Shift { words: format!("{}, please.", phrase::line(menu, &line)), last_stage, ..Shift::default() };

    let (mut tasks, at_console) = (JoinSet::new(), Arc::clone(&shift.at_console));
    let id = |kind, index: u32| format!("bench-{batch}-{kind}-{index}").parse::<DeviceId>();
    let hub = Hub::connect(broker, &id("console", 0)?, Keeping::default());
    tasks.spawn(hub.run(move |_, order| _ = at_console.lock().map(|mut seen| seen.insert(order.to_owned()))));
    let channels = [Channel::Turns, Channel::State, Channel::Orders, Channel::Results, Channel::Numbers];
    let mut link = Link::open_unseen(broker, channels.map(Channel::of_everyone).into());
    for robot in 0..size.div_ceil(KIOSKS_TO_A_ROBOT) {
        let actions = RobotProfile::default().durations(kiosk.scenario());
        let at_once: Durations = actions.into_keys().map(|action| (action, Duration::ZERO)).collect();
        tasks.spawn(SimulatedRobot::connect(broker, id("robot", robot)?, move || at_once.clone()).run(|_| {}));
    }
    for index in 0..size {
        let (own, robot) = (id("kiosk", index)?, RobotChoice::Real(id("robot", index / KIOSKS_TO_A_ROBOT)?));
        let site = Site { robot, kitchen: KitchenChoice::External, ..Site::simulated(own.clone(), kiosk) };
        let kiosk = kiosk.at(&Opening::new(index.into(), fastrand::u64(..)));
        let mut live = site.open(&kiosk, Sound::none(), broker, Journal::in_memory()?)?;
        tasks.spawn(async move {
            loop {
                live.attend().await;
            }
        });
        shift.guests.insert(own, Guest::default());
    }
    shift.run_until(&mut link, Shift::are_numbers_shared_out).await;
    ensure!(shift.are_numbers_shared_out(), "the kiosks did not share out their pick-up numbers");
    for (turn, guest) in (0..).zip(shift.guests.values_mut()) {
        guest.due = Some(Instant::now() + LEAD_IN + BETWEEN_GUESTS * turn);
    }
    shift.run_until(&mut link, |shift| shift.is_everyone_served() && shift.lost() == 0).await;
    ensure!(shift.is_everyone_served(), "some guests were never served");
    Ok(shift)
}

/// Says the order, takes the first option, says yes, takes the first option, and pays and leaves when served.
#[derive(Default)]
struct Guest {
    step: usize,
    due: Option<Instant>,
    sent: Option<Instant>,
    order: Value,
    is_served: bool,
    /// The hundred pick-up numbers that their kiosk claims.
    block: Option<u64>,
}

/// The guests, the kitchen, and all that they have seen.
#[derive(Default)]
struct Shift {
    words: String,
    last_stage: String,
    guests: BTreeMap<DeviceId, Guest>,
    to_options: Vec<Duration>,
    to_kitchen: Vec<Duration>,
    placed: usize,
    at_kitchen: BTreeSet<String>,
    at_console: Arc<Mutex<BTreeSet<String>>>,
    numbers: BTreeSet<u64>,
    commands: BTreeSet<String>,
    finished: BTreeSet<String>,
}

impl Shift {
    fn lost(&self) -> usize {
        self.losses().iter().sum()
    }

    /// Orders at the kitchen, orders at the console, and commands.
    fn losses(&self) -> [usize; 3] {
        let unseen = self.at_console.lock().map_or(self.placed, |seen| self.at_kitchen.difference(&seen).count());
        [self.placed.abs_diff(self.at_kitchen.len()), unseen, self.commands.difference(&self.finished).count()]
    }

    fn is_everyone_served(&self) -> bool {
        self.guests.values().all(|guest| guest.is_served)
    }

    fn are_numbers_shared_out(&self) -> bool {
        self.guests.values().filter_map(|guest| guest.block).collect::<BTreeSet<_>>().len() == self.guests.len()
    }

    /// It also ends when the fleet has long been silent.
    async fn run_until(&mut self, link: &mut Link, is_done: impl Fn(&Self) -> bool) {
        let mut heard = Instant::now();
        while !is_done(self) && heard.elapsed() < PATIENCE {
            let due = self.guests.values().filter_map(|guest| guest.due).min();
            tokio::select! {
                event = link.next() => if let LinkEvent::Received(message) = event {
                    heard = self.hear(&message, link).map_or(heard, |()| Instant::now());
                },
                () = sleep_until(due.unwrap_or(heard + PATIENCE)) => self.speak(link),
            }
        }
    }

    fn speak(&mut self, link: &Link) {
        for (id, guest) in
            self.guests.iter_mut().filter(|(_, guest)| guest.due.is_some_and(|due| due <= Instant::now()))
        {
            let inputs =
                [json!({"say": self.words}), json!({"choose": 0}), json!({"say": "Yes."}), json!({"choose": 0})];
            link.publish(&id.topic(Channel::Input), &inputs[guest.step]);
            (guest.step, guest.due, guest.sent) = (guest.step + 1, None, Some(Instant::now()));
        }
    }

    /// Gives `None` for what is not this fleet's.
    fn hear(&mut self, message: &Received, link: &Link) -> Option<()> {
        let (from, payload) = (&message.topic.device, message.read::<Value>()?);
        let id_of = |it: &Value| it["id"].as_str().map(str::to_owned);
        if message.topic.channel == Channel::Results {
            self.finished.extend(id_of(&payload).filter(|_| payload["state"] == "finished"));
            return None;
        }
        let guest = self.guests.get_mut(from)?;
        let after_thought = Some(Instant::now() + Duration::from_millis(fastrand::u64(..THINKING_MS)));
        match message.topic.channel {
            Channel::Orders => {
                link.publish(&from.topic(Channel::OrderStatus), &json!({"id": payload["id"], "state": "ready"}));
                guest.order = payload["id"].clone();
                self.at_kitchen.extend(id_of(&payload));
                self.numbers.extend(payload["number"].as_u64());
                self.to_kitchen.extend(guest.sent.take().map(|sent| sent.elapsed()));
            }
            Channel::Turns => {
                self.placed += usize::from(payload["placed"] == true);
                self.commands.extend(payload["commands"].as_array()?.iter().filter_map(id_of));
                let has_options = guest.step % 2 == 1 && payload["heard"].is_string();
                if (has_options || (guest.step == 2 && payload["chosen"].is_object())) && guest.due.is_none() {
                    self.to_options.extend(guest.sent.filter(|_| has_options).map(|sent| sent.elapsed()));
                    guest.due = after_thought;
                }
            }
            Channel::Numbers => guest.block = payload["block"].as_u64(),
            _ if payload["view"]["order"][0]["stage"] == *self.last_stage && !guest.is_served => {
                link.publish(&from.topic(Channel::OrderStatus), &json!({"id": guest.order, "state": "paid"}));
                link.publish(&from.topic(Channel::Input), &json!({"reset": true}));
                guest.is_served = true;
            }
            _ => {}
        }
        Some(())
    }
}
