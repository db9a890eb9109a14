//! The live kiosk: one loop that owns the core and the clock, and joins them to sound, screen and MQTT.

use std::time::Duration;

use serde_json::json;
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval, sleep_until};

use super::Kiosk;
use super::dispatch::{Dispatch, News};
use super::metrics::Metrics;
use super::sound::{Cue, Sound};
use crate::mqtt::{Channel, Recent};
use crate::visit::{Effect, Input};
use crate::web::{self, Dish, Feed, Health, Screen};

const METRICS_PERIOD: Duration = Duration::from_secs(10);
const WAITING_GESTURES: usize = 64;

/// One input that the core took, and what came of it.
pub struct Step {
    pub input: Input,
    pub effects: Vec<Effect>,
}

pub struct Live {
    pub kiosk: Kiosk,
    pub(super) dispatch: Dispatch,
    pub(super) sound: Sound,
    /// The reason, if any, for which each of the latest requests was refused.
    pub(super) answered: Recent<Result<(), String>>,
    start: Instant,
    steps: Vec<Step>,
    screen: watch::Sender<Screen>,
    gestures: (mpsc::Sender<web::Request>, mpsc::Receiver<web::Request>),
    /// What the broker holds on `state`.
    published: serde_json::Value,
    metrics: Metrics,
    metrics_timer: Interval,
}

impl Live {
    pub(super) fn new(kiosk: Kiosk, dispatch: Dispatch, sound: Sound) -> Self {
        let mut metrics_timer = interval(METRICS_PERIOD);
        metrics_timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
        sound.expect(&kiosk.view());
        let mut live = Self {
            screen: watch::Sender::new(screen(&kiosk, &dispatch, &sound)),
            kiosk,
            dispatch,
            sound,
            answered: Recent::default(),
            start: Instant::now(),
            steps: Vec::new(),
            gestures: mpsc::channel(WAITING_GESTURES),
            published: serde_json::Value::Null,
            metrics: Metrics::default(),
            metrics_timer,
        };
        if live.dispatch.hold.is_held() {
            live.tell(Input::Hold);
        }
        live
    }

    /// What a web server needs to show this kiosk.
    pub fn feed(&self) -> Feed {
        Feed {
            menu: self.kiosk.menu().items.iter().map(Dish::from).collect(),
            screen: self.screen.subscribe(),
            level: self.sound.level.subscribe(),
            requests: self.gestures.0.clone(),
        }
    }

    /// Waits for one thing to happen, and deals with it. It is safe to cancel.
    pub async fn attend(&mut self) -> Vec<Step> {
        let deadline = [self.kiosk.deadline(), self.dispatch.deadline()].into_iter().flatten().min();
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
                Some(Cue::Lost(text)) => self.dispatch.alert("device", &text),
                None => {}
            },
            () = sleep_until(self.start + deadline.unwrap_or_default()), if deadline.is_some() => {
                if self.kiosk.deadline().is_some_and(|due| due <= self.start.elapsed()) {
                    self.tell(Input::Tick);
                }
            }
            event = self.dispatch.link.next() => match self.dispatch.hear(self.start.elapsed(), event) {
                Some(News::Input(input)) => self.tell(input),
                Some(News::Request(message)) => self.answer_mqtt(&message),
                Some(News::Connected) => self.published = serde_json::Value::Null,
                None => {}
            },
            _ = self.metrics_timer.tick() => self.dispatch.publish(Channel::Metrics, &self.metrics),
        }
        self.settle()
    }

    /// Gives the core an input from outside the loop.
    pub fn inject(&mut self, input: Input) -> Vec<Step> {
        self.tell(input);
        self.settle()
    }

    /// Whether the robot and the kitchen are done, and the core plans nothing for at least this long.
    pub fn is_quiet_for(&self, span: Duration) -> bool {
        !self.dispatch.is_busy() && self.kiosk.deadline().is_none_or(|due| due > self.start.elapsed() + span)
    }

    /// For inputs whose sender waits for no answer.
    pub(super) fn tell(&mut self, input: Input) {
        let is_authored = matches!(input, Input::Observe { .. });
        match self.apply(input) {
            Err(reason) if is_authored => tracing::warn!("ignored an observation: {reason}"),
            Err(reason) => tracing::debug!("ignored an input: {reason}"),
            Ok(()) => {}
        }
    }

    /// Runs the core on an input and carries out the effects, or gives the reason why not.
    pub(super) fn apply(&mut self, input: Input) -> Result<(), String> {
        let now = self.start.elapsed();
        let turn_before = self.kiosk.view().turn;
        let effects = self.kiosk.step(now, input.clone()).map_err(|refusal| refusal.to_string())?;
        self.metrics.count(&input, &effects, self.start.elapsed() - now);

        let mut follow_ups = Vec::new();
        for effect in &effects {
            self.sound.perform(effect);
            follow_ups.extend(self.dispatch.send(now, effect));
        }
        self.dispatch.flush(now);

        let view = self.kiosk.view();
        if view.heard.is_none() {
            self.sound.expect(&view);
        }
        let is_slight = matches!(input, Input::Tick | Input::Touch | Input::SpeechStarted | Input::Heard(None));
        if !is_slight || !effects.is_empty() || view.turn != turn_before {
            let mut turn = json!(self.kiosk.answer(&effects));
            turn["visit"] = json!(view.visit);
            self.dispatch.publish(Channel::Turns, &turn);
        }
        self.steps.push(Step { input, effects });
        follow_ups.into_iter().for_each(|input| self.tell(input));
        Ok(())
    }

    /// Brings the broker and the screens up to date.
    fn settle(&mut self) -> Vec<Step> {
        self.dispatch.flush(self.start.elapsed());
        let screen = screen(&self.kiosk, &self.dispatch, &self.sound);
        let mut state = json!(screen);
        state["open_orders"] = json!(self.dispatch.open_orders);
        if state != self.published {
            self.dispatch.publish(Channel::State, &state);
            self.published = state;
            self.screen.send_replace(screen);
        }
        std::mem::take(&mut self.steps)
    }
}

fn screen(kiosk: &Kiosk, dispatch: &Dispatch, sound: &Sound) -> Screen {
    Screen {
        title: dispatch.site.title.clone(),
        place: dispatch.site.place.clone(),
        view: kiosk.view(),
        listening: sound.listening(),
        press_to_talk: sound.press_to_talk,
        robot_progress: dispatch.robot_progress(),
        health: Health {
            microphone: sound.microphone_health,
            speaker: sound.speaker_health,
            broker: dispatch.broker_health(),
            robot: dispatch.robot_health(),
            kitchen: dispatch.kitchen_health(),
        },
    }
}
