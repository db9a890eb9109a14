//! Reads the scenario again, when staff ask or the studio has saved a change, and hands the kiosk over to it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::sync::watch;
use tokio::task::JoinSet;
use understudy_visit::{Input, Post};

use super::Live;
use super::requests::Outcome;
use crate::robot::Durations;
use crate::runtime::Kiosk;

const WATCH_PERIOD: Duration = Duration::from_millis(500);
const FAILED: &str = "reload-failed";

/// Reads the menu and the scenario. It is run on a thread of its own.
pub type Reload = Arc<dyn Fn() -> Result<Kiosk> + Send + Sync>;

pub struct Reloading {
    load: Option<Reload>,
    saves: Option<watch::Receiver<Vec<u8>>>,
    under_way: JoinSet<Result<Kiosk>>,
    /// Staff asked for the one that is under way.
    request: Option<Request>,
    /// For the post in hand.
    pub successor: Option<Successor>,
    /// What a simulated robot can do.
    actions: watch::Sender<Durations>,
}

/// What takes over between visits.
pub struct Successor {
    pub kiosk: Kiosk,
    /// It has the same menu and settings, so the open visit can go on with it.
    pub is_only_retaught: bool,
}

struct Request {
    id: Option<String>,
}

pub enum Event {
    Saved,
    Loaded(Box<Result<Kiosk>>),
}

impl Reloading {
    pub fn new(actions: watch::Sender<Durations>) -> Self {
        let (load, saves, under_way, request, successor) = Default::default();
        Self { load, saves, under_way, request, successor, actions }
    }

    /// A save during a reload is seen after it.
    pub async fn next_event(&mut self) -> Event {
        if let Some(loaded) = self.under_way.join_next().await {
            return Event::Loaded(Box::new(loaded.unwrap_or_else(|panic| Err(panic.into()))));
        }
        if let Some(saves) = &mut self.saves
            && saves.changed().await.is_ok()
        {
            return Event::Saved;
        }
        std::future::pending().await
    }

    fn begin(&mut self) -> Outcome {
        let load = self.load.clone().ok_or("this kiosk has no files to reload")?;
        self.under_way.spawn_blocking(move || load());
        Ok(())
    }
}

/// Tells of each change to a small file, from now on.
pub fn watch_file(path: PathBuf) -> watch::Receiver<Vec<u8>> {
    let read = move || std::fs::read(&path).unwrap_or_default();
    let (sender, receiver) = watch::channel(read());
    tokio::spawn(async move {
        while !sender.is_closed() {
            tokio::time::sleep(WATCH_PERIOD).await;
            sender.send_if_modified(|known| std::mem::replace(known, read()) != *known);
        }
    });
    receiver
}

impl Live {
    pub fn reload_with(&mut self, load: Reload, saves: watch::Receiver<Vec<u8>>) {
        (self.reloading.load, self.reloading.saves) = (Some(load), Some(saves));
    }

    /// A reload that is under way may have read the files too early, so this one takes its place.
    pub(super) fn begin_reload(&mut self, id: Option<String>) -> Outcome {
        if self.reloading.request.is_some() {
            return Err("a reload is under way; try again when it is done".to_owned());
        }
        self.reloading.under_way.detach_all();
        self.reloading.begin().map(|()| self.reloading.request = Some(Request { id }))
    }

    pub(super) fn follow_reload(&mut self, event: Event) {
        let Event::Loaded(kiosk) = event else { return drop(self.reloading.begin()) };
        if let Ok(kiosk) = &*kiosk {
            self.reloading.actions.send_replace(self.dispatch.site.robot_profile.durations(kiosk.scenario()));
        }
        let outcome = kiosk.map(|kiosk| self.hand_over_to(&kiosk)).map_err(|error| format!("{error:#}"));
        let request = self.reloading.request.take();
        match (&outcome, &request) {
            (Ok(()), _) => self.dispatch.outstanding.alerts.withdraw(FAILED),
            (Err(why), None) => {
                let why = why.lines().next().unwrap_or_default();
                self.dispatch.alert(FAILED, &format!("A saved change has not reached the kiosk. {why}"), Some(FAILED));
            }
            _ => {}
        }
        if let Some(Request { id }) = request {
            id.iter().for_each(|id| self.requests.answered.insert(id, outcome.clone()));
            self.answer(id, outcome);
        }
    }

    fn hand_over_to(&mut self, kiosk: &Kiosk) {
        self.at_each(|live| {
            let is_only_retaught = kiosk.is_retaught(&live.kiosk);
            live.reloading.successor = Some(Successor { kiosk: kiosk.clone(), is_only_retaught });
            live.take_over_from_reload();
            live.take_over_teaching();
        });
    }

    /// A visit keeps the menu and prices that it began with.
    pub(super) fn take_over_from_reload(&mut self) {
        let Some(next) = &self.reloading.successor else { return };
        let Some(mut opening) = self.kiosk.floor.opening() else { return };
        opening.shop.turn.0 += 1;
        (self.kiosk, self.reloading.successor) = (next.kiosk.at(&opening), None);
        // All tables share the one listener.
        if !matches!(opening.post, Post::Table(_)) {
            self.sound.listener.learn(self.kiosk.names());
        }
        if !opening.is_away {
            self.sound.expect(&self.kiosk.view());
        }
    }

    /// New answers and performances need not wait for the visit to end.
    pub(super) fn take_over_teaching(&mut self) {
        if let Some(next) = &mut self.reloading.successor
            && self.kiosk.floor.is_at_rest()
            && std::mem::take(&mut next.is_only_retaught)
            && let Ok(kiosk) = next.kiosk.with(self.kiosk.floor.state())
        {
            self.kiosk = kiosk;
            self.tell(Input::Retaught);
        }
    }
}
