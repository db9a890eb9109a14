//! The live kiosk: one loop that owns the core and the clock, and joins them to the journal, sound, screen and MQTT.

mod bookkeeping;
mod controls;
mod reloading;
mod report;
mod requests;
mod step;

use std::time::Duration;

use anyhow::Result;
use tokio::sync::{mpsc, watch};
use tokio::time::{Interval, MissedTickBehavior, interval, sleep};
use understudy_visit::{ALLERGY_HOLD, Effect, Input};
use understudy_wire::OrderState;

use self::reloading::Reloading;
pub use self::reloading::{Reload, watch_file};
use self::requests::Source;
use super::Kiosk;
use super::clock::Clock;
use super::dispatch::{Dispatch, News};
use super::recorder::{Recorder, fact};
use super::recovery::{CLOCK, Recovery, Resumed, recover};
use super::site::Site;
use super::sound::{Cue, Sound};
use crate::journal::Journal;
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
    pub kiosk: Kiosk,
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
        let mut metrics_timer = interval(METRICS_PERIOD);
        metrics_timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut live = Self {
            reports: report::Reports::new(report::screen(&fresh, &dispatch, &sound, &recorder)),
            kiosk: fresh,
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

    fn resume(&mut self, resumed: Option<Resumed>) {
        let restart = match resumed {
            Some(Resumed::Visit { kiosk, is_late, is_retaught }) => {
                tracing::info!("going on with visit {}", kiosk.floor.visit_id());
                self.reloading.next = Some(std::mem::replace(&mut self.kiosk, *kiosk));
                let restarted = Input::Restarted { id_seed: fastrand::u64(..), is_late };
                is_retaught.then_some(Input::Retaught).into_iter().chain([restarted]).collect()
            }
            Some(Resumed::Failed(why)) => {
                let text =
                    format!("A visit could not be resumed ({why}). Its orders stand; please serve and bill them.");
                self.dispatch.alert("visit-lost", &text, None);
                Vec::new()
            }
            None => Vec::new(),
        };
        // A hold is sent before it is stored, and the planner must know of it before it does anything else.
        if self.dispatch.hold.is_held() && !self.kiosk.floor.shop().held {
            self.tell(Input::Hold);
        }
        restart.into_iter().for_each(|input| self.tell(input));
        self.sound.expect(&self.kiosk.view());
        self.settle();
    }

    /// What a web server needs to show this kiosk.
    pub fn feed(&self) -> Feed {
        self.reports.feed(self.sound.level.subscribe(), self.gestures.0.clone())
    }

    /// Waits for one thing to happen, and deals with it. It is safe to cancel.
    pub async fn attend(&mut self) -> Vec<Taken> {
        let deadline = [self.kiosk.deadline(), self.dispatch.deadline()].into_iter().flatten().min();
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
                Some(News::Input(Input::Observe { .. })) if self.allow(Source::Observation).is_err() => {}
                Some(News::Input(input)) => self.tell(input),
                Some(News::Request(message)) => self.answer_mqtt(&message),
                Some(News::Connected) => self.report_afresh(),
                // A fleet sends these by the thousand as it starts, and none changes anything before its deadline.
                Some(News::Claim) => return Vec::new(),
                None => {}
            },
            event = self.reloading.next_event() => self.follow_reload(event),
            _ = self.metrics_timer.tick() => {
                self.recorder.check_files();
                self.report_metrics();
            }
        }
        if self.kiosk.deadline().is_some_and(|due| due <= self.clock.now())
            && self.gestures.1.is_empty()
            && self.sound.events.is_empty()
        {
            self.tell(Input::Tick);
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
        self.take_over_from_reload();
        self.take_over_teaching();
        let (sold_out, block) = (self.dispatch.stock.sold_out(), self.dispatch.claims.block().into());
        if self.kiosk.floor.shop().sold_out != sold_out {
            self.tell(Input::SoldOut(sold_out));
        }
        if self.kiosk.floor.shop().numbers.block != block {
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
        if self.kiosk.floor.held_back().is_empty() {
            self.dispatch.outstanding.alerts.withdraw_kind(ALLERGY_HOLD);
        }
        for trouble in self.recorder.journal.take_troubles() {
            self.dispatch.alert("journal-damaged", &trouble, None);
        }
        self.store_and_send();
        self.sound.watch_for_stop(self.dispatch.is_robot_under_way() && !self.dispatch.hold.is_held());
        self.report_state();
        std::mem::take(&mut self.steps)
    }
}
