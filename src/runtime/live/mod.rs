//! The live kiosk: one loop that owns the core and the clock, and joins them to the journal, sound, screen and MQTT.

mod bookkeeping;
mod controls;
mod dining_room;
mod posts;
mod reloading;
mod report;
mod requests;
mod resuming;
mod step;
mod waiter;

use std::time::Duration;

use anyhow::Result;
use tokio::sync::{mpsc, watch};
use tokio::time::{Interval, MissedTickBehavior, interval, sleep};
use understudy_visit::rounds::Rounds;
use understudy_visit::{ALLERGY_HOLD, Effect, Input};
use understudy_wire::OrderState;

use self::dining_room::DiningRoom;
use self::reloading::Reloading;
pub use self::reloading::{Reload, watch_file};
use self::requests::Source;
use super::Kiosk;
use super::clock::Clock;
use super::dispatch::{Dispatch, News};
use super::recorder::{Recorder, fact};
use super::recovery::{CLOCK, ROUNDS, Recovery, recover};
use super::site::Site;
use super::sound::{Cue, Sound};
use crate::journal::{Journal, Kind};
use crate::mqtt::Broker;
use crate::robot::Durations;
use crate::web::{self, Feed};

const METRICS_PERIOD: Duration = Duration::from_secs(10);
/// How far the core's local time may be from the machine's, which can be set or go over to summer time.
const MOST_DRIFT: Duration = Duration::from_secs(30);
const WAITING_GESTURES: usize = 64;

/// One input that the core took, and what came of it.
pub struct Taken {
    pub input: Input,
    pub effects: Vec<Effect>,
}

pub struct Live {
    /// At the post that is being dealt with, which between steps is where the kiosk is.
    pub kiosk: Kiosk,
    /// The other posts of a kiosk that rides on a robot.
    parked: Vec<posts::Parked>,
    rounds: Option<Rounds>,
    dining_room: Option<DiningRoom>,
    /// From the page on which guests call.
    calls: (mpsc::Sender<String>, mpsc::Receiver<String>),
    reloading: Reloading,
    clock: Clock,
    recorder: Recorder,
    dispatch: Dispatch,
    sound: Sound,
    requests: requests::Requests,
    reports: report::Reports,
    steps: Vec<Taken>,
    gestures: (mpsc::Sender<web::Request>, mpsc::Receiver<web::Request>),
    metrics_timer: Interval,
}

impl Live {
    pub(super) fn start(
        site: Site,
        kiosk: &Kiosk,
        sound: Sound,
        broker: &Broker,
        journal: Journal,
        actions: watch::Sender<Durations>,
    ) -> Result<Self> {
        let requests = requests::Requests::recall(&journal)?;
        let Recovery { clock, outstanding, hold, mut recorder, fresh, resumed } = recover(journal, kiosk, &site)?;
        let dispatch = Dispatch::connect(broker, site, outstanding, hold, &recorder.journal, clock.now())?;
        recorder.keep([fact(CLOCK, &clock)]);
        let (site, stored) = (&dispatch.site, recorder.journal.record(Kind::Fact, ROUNDS)?);
        let rounds = site.layout.clone().map(|layout| Rounds::new(layout, stored, fastrand::u64(..)));
        let dining_room =
            site.layout.as_ref().filter(|_| site.has_simulated_guests).map(|it| DiningRoom::new(it, clock.now()));
        let mut metrics_timer = interval(METRICS_PERIOD);
        metrics_timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut live = Self {
            reports: report::Reports::new(report::screen(&fresh, &dispatch, &sound, &recorder)),
            kiosk: fresh,
            parked: Vec::new(),
            rounds,
            dining_room,
            calls: mpsc::channel(WAITING_GESTURES),
            reloading: Reloading::new(actions),
            clock,
            recorder,
            dispatch,
            sound,
            requests,
            steps: Vec::new(),
            gestures: mpsc::channel(WAITING_GESTURES),
            metrics_timer,
        };
        live.resume(resumed);
        Ok(live)
    }

    /// Takes the names of tables that call the robot.
    pub fn calls(&self) -> mpsc::Sender<String> {
        self.calls.0.clone()
    }

    /// What a web server needs to show this kiosk.
    pub fn feed(&self) -> Feed {
        self.reports.feed(self.sound.level.subscribe(), self.gestures.0.clone())
    }

    /// Waits for one thing to happen, and deals with it. It is safe to cancel.
    pub async fn attend(&mut self) -> Vec<Taken> {
        let visits = self.floors().map(understudy_visit::Floor::deadline);
        let deadline = visits.chain([self.dispatch.deadline(), self.rounds_deadline()]).flatten().min();
        let wait = deadline.map(|deadline| deadline.saturating_sub(self.clock.now()));
        tokio::select! {
            // A touch or a word that comes with a deadline must get in first, to stop a sure option.
            biased;
            Some((touch, refuse)) = self.gestures.1.recv() => {
                if let Err(reason) = self.answer_page(touch) {
                    _ = refuse.send(reason);
                }
            }
            Some(event) = self.sound.events.recv() => match self.sound.hear(event) {
                Some(Cue::Input(input)) => self.tell(input),
                Some(Cue::Lost { device, text }) => self.dispatch.alert("device", &text, Some(device)),
                Some(Cue::Found { device }) => self.dispatch.outstanding.alerts.withdraw(device),
                None => {}
            },
            () = sleep(wait.unwrap_or_default()), if wait.is_some() => {}
            event = self.dispatch.link.next() => match self.dispatch.hear(self.clock.now(), event) {
                Some(News::Report(message)) => _ = self.hear_report(&message),
                Some(News::Observation(..) | News::Call(_)) if self.allow(Source::Observation).is_err() => {}
                Some(News::Observation(None, input)) => self.tell(input),
                Some(News::Observation(Some(table), input)) => self.tell_table(&table, input),
                Some(News::Call(table)) => _ = self.call(&table),
                Some(News::Input(input)) => self.tell(input),
                Some(News::Request(message)) => self.answer_mqtt(&message),
                Some(News::Connected) => self.report_afresh(),
                // A fleet sends these by the thousand as it starts, and none changes anything before its deadline.
                Some(News::Claim) => return Vec::new(),
                None => {}
            },
            Some(table) = self.calls.1.recv() => drop(self.call(&table)),
            event = self.reloading.next_event() => self.follow_reload(event),
            _ = self.metrics_timer.tick() => {
                self.recorder.check_files();
                self.report_metrics();
            }
        }
        if self.gestures.1.is_empty() && self.sound.events.is_empty() {
            self.at_each(|live| {
                if live.kiosk.deadline().is_some_and(|due| due <= live.clock.now()) {
                    live.tell(Input::Tick);
                }
            });
            self.let_simulated_guests_act();
        }
        self.settle()
    }

    /// Gives the core an input from outside the loop.
    pub fn inject(&mut self, input: Input) -> Vec<Taken> {
        self.tell(input);
        self.settle()
    }

    /// Whether the robot, the kitchen and the till are done, and the core plans nothing for at least this long.
    pub fn is_quiet_for(&self, span: Duration) -> bool {
        let outstanding = &self.dispatch.outstanding;
        let is_busy = !outstanding.errands.is_empty()
            || outstanding.trade.account.open().any(|tab| tab.is_short_of(OrderState::Ready) || tab.bill().is_some());
        !is_busy && self.kiosk.deadline().is_none_or(|due| due > self.clock.now() + span)
    }

    /// Brings the core, the journal, the broker and the screens up to date.
    fn settle(&mut self) -> Vec<Taken> {
        self.store();
        self.at_each(Self::bring_visit_up_to_date);
        // Words that are on their way belong to this table, and may keep the robot here.
        if self.gestures.1.is_empty() && self.sound.events.is_empty() {
            self.make_rounds();
        }
        let holding = self.floors().filter(|floor| !floor.held_back().is_empty());
        let holding: Vec<_> = holding.map(|floor| Some(floor.visit_id().clone())).collect();
        self.dispatch.outstanding.alerts.withdraw_if(|it| it.kind == ALLERGY_HOLD && !holding.contains(&it.visit));
        for trouble in self.recorder.journal.take_troubles() {
            self.dispatch.alert("journal-damaged", &trouble, None);
        }
        self.store_and_send();
        self.sound.watch_for_stop(self.dispatch.is_robot_under_way() && !self.dispatch.hold.is_held());
        self.report_state();
        std::mem::take(&mut self.steps)
    }

    fn bring_visit_up_to_date(&mut self) {
        self.take_over_from_reload();
        self.take_over_teaching();
        let (sold_out, block) = (self.dispatch.stock.sold_out(), self.dispatch.claims.block().into());
        if self.kiosk.floor.shop().sold_out != sold_out {
            self.tell(Input::SoldOut(sold_out));
        }
        // The numbers travel with the robot.
        if self.kiosk.floor.shop().numbers.block != block && !self.kiosk.floor.is_away() {
            self.tell(Input::NumberFrom { block });
        }
        let local_time = jiff::ZonedDateTime::now().datetime();
        let drift = self.kiosk.floor.shop().local_time(self.clock.now()).duration_since(local_time).unsigned_abs();
        let (floor, repertoire) = (&self.kiosk.floor, self.kiosk.floor.repertoire());
        let needs_time = repertoire.has_forms() || repertoire.menu.has_hours();
        if drift > MOST_DRIFT && needs_time || floor.have_hours_changed(self.clock.now()) {
            self.tell(Input::LocalTime(local_time));
        }
        if self.kiosk.floor.is_cut_off() != self.dispatch.is_cut_off() {
            self.tell(Input::Link(!self.dispatch.is_cut_off()));
        }
        self.follow_account();
    }
}
