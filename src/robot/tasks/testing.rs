//! A robot on a test bench, where time is a number.

use std::time::Duration;

use jiff::Timestamp;
use serde_json::json;
use tempfile::TempDir;
use understudy_wire::{CommandId, Hold};

use super::{Event, Tasks};
use crate::corpus;
use crate::robot::body::{Body, Moment};
use crate::robot::store::Store;
use crate::robot::{Adapter, RobotProfile, Simulator};

pub struct Bench {
    pub tasks: Tasks,
    pub second: u32,
    store: Store,
    folder: TempDir,
}

impl Bench {
    pub fn new(profile: &str) -> Self {
        Self::with(RobotProfile::load(profile).unwrap())
    }

    pub fn with(profile: RobotProfile) -> Self {
        Self::start(profile, TempDir::new().unwrap(), 0)
    }

    fn start(profile: RobotProfile, folder: TempDir, second: u32) -> Self {
        static SCENARIO: std::sync::LazyLock<understudy_script::Scenario> =
            std::sync::LazyLock::new(|| corpus::read("mars-escape", None, None).unwrap().parse().unwrap().scenario);
        let body: Box<dyn Body> = match Adapter::of(&profile) {
            Some(adapter) => Box::new(adapter),
            None => Box::new(Simulator::new(profile.clone(), profile.durations(&SCENARIO))),
        };
        let mut tasks = Tasks::new(profile, body);
        let store = Store::open(folder.path(), &mut tasks).unwrap();
        let mut bench = Self { tasks, second, store, folder };
        bench.tasks.is_in_touch = true;
        bench.tasks.body.forget(bench.now());
        bench
    }

    /// Only the store is left.
    pub fn restart(self) -> Self {
        drop(self.store);
        Self::start(self.tasks.profile, self.folder, self.second)
    }

    pub fn now(&self) -> Moment {
        Moment { elapsed: Duration::from_secs(self.second.into()), time: time(self.second) }
    }

    /// The id's first letter names the kiosk.
    pub fn command(&mut self, id: &str, action: &str, place: &str, expires: u32) -> &mut Self {
        self.command_with(id, action, json!({"place": place}), expires)
    }

    pub fn command_with(&mut self, id: &str, action: &str, args: serde_json::Value, expires: u32) -> &mut Self {
        let command = json!({"id": id, "from": &id[..1], "action": action, "args": args, "expires_at": time(expires)});
        self.tasks.receive(serde_json::from_value(command).unwrap());
        self
    }

    pub fn cancel(&mut self, id: &str) -> &mut Self {
        self.tasks.cancel(&CommandId(id.to_owned()));
        self
    }

    pub fn hold(&mut self, id: &str, held: bool) -> &mut Self {
        self.tasks.hold(Hold { id: id.to_owned(), held });
        self
    }

    pub fn proceed(&mut self) -> &mut Self {
        self.tasks.body.proceed(None);
        self
    }

    /// What happens at a second, such as "a started" and "a blocked: held".
    pub fn at(&mut self, second: u32) -> Vec<String> {
        self.second = second;
        let events = self.tasks.advance(self.now());
        self.store.save(&self.tasks.work, &events).unwrap();
        let describe = |event: &Event| match event {
            Event::Started { started, .. } => format!("{started} started"),
            Event::Ended(it) | Event::Report(it) => {
                let reason = it.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
                format!("{} {}{reason}", it.id, format!("{:?}", it.state).to_lowercase())
            }
        };
        events.iter().map(describe).collect()
    }
}

fn time(second: u32) -> Timestamp {
    Timestamp::from_second(second.into()).unwrap()
}
