//! What the kiosk tells screens and watchers about itself.

use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::{mpsc, watch};
use understudy_menu::Menu;
use understudy_visit::{Effect, Input};
use understudy_wire::{DiningRoom, Health, KioskState, MenuReport, PartHealth, Screen, TurnReport};

use super::Live;
use crate::mqtt::Channel;
use crate::runtime::dispatch::Dispatch;
use crate::runtime::metrics::Metrics;
use crate::runtime::recorder::Recorder;
use crate::runtime::{Kiosk, Sound, home_assistant};
use crate::web::{Feed, Request, Vitals, dish_of};

/// In lines.
const LONG_ORDER: usize = 20;
const OPTIONS_WITH_A_LONG_ORDER: usize = 3;

pub struct Reports {
    screen: watch::Sender<Screen>,
    menu: watch::Sender<Menu>,
    vitals: watch::Sender<Vitals>,
    /// What the broker holds on `state`; `None` if it may have lost that and the menu.
    published: Option<KioskState>,
    metrics: Metrics,
    pub is_journal_sound: bool,
}

impl Reports {
    pub fn new(screen: Screen) -> Self {
        Self {
            screen: watch::Sender::new(screen),
            menu: watch::Sender::default(),
            vitals: watch::Sender::new(Vitals { at: Instant::now(), prometheus: String::new() }),
            published: None,
            metrics: Metrics::default(),
            is_journal_sound: true,
        }
    }

    pub fn feed(&self, level: watch::Receiver<f32>, requests: mpsc::Sender<Request>) -> Feed {
        let (menu, screen, vitals) = (self.menu.subscribe(), self.screen.subscribe(), self.vitals.subscribe());
        Feed { menu, screen, vitals, level, requests }
    }
}

impl Live {
    pub(super) fn report_turn(&mut self, input: &Input, effects: &[Effect], has_new_options: bool, took: Duration) {
        self.reports.metrics.count(input, effects, took);
        let is_routine = matches!(
            input,
            Input::Tick
                | Input::Touch
                | Input::SpeechStarted
                | Input::Heard(None)
                | Input::NumberFrom { .. }
                | Input::Statement(_)
                | Input::Link(_)
                | Input::LocalTime(_)
        );
        // Watchers see what the screen shows, and what a table does in the robot's absence.
        let is_shown = !self.kiosk.floor.is_away();
        if !effects.is_empty() || is_shown && (!is_routine || has_new_options) {
            let (visit, took_ms) = (self.kiosk.floor.visit_id().clone(), self.reports.metrics.report.latest_step_ms);
            let (answer, place) = (self.kiosk.answer(effects), self.kiosk.floor.post().place().map(str::to_owned));
            let turn = TurnReport { answer, visit: Some(visit), place, took_ms: Some(took_ms) };
            self.dispatch.publish(Channel::Turns, &without_repeated_orders(&turn, "", turn.answer.order.len()));
        }
    }

    pub(super) fn report_metrics(&self) {
        self.dispatch.publish(Channel::Metrics, &self.reports.metrics.report);
    }

    /// After a reconnection, since the broker may have lost what it retained.
    pub(super) fn report_afresh(&mut self) {
        self.reports.published = None;
        if self.dispatch.site.home_assistant {
            let (topic, config) = home_assistant::discovery(&self.dispatch.site);
            self.dispatch.link.publish_foreign(&topic, true, &config);
        }
    }

    pub(super) fn report_state(&mut self) {
        let floor = self.floor_view();
        let (reports, dispatch, outstanding) = (&mut self.reports, &self.dispatch, &self.dispatch.outstanding);
        let menu = self.kiosk.menu();
        if *reports.menu.borrow() != *menu || reports.published.is_none() {
            dispatch.publish(Channel::Menu, &menu_report(menu));
            reports.menu.send_replace(menu.clone());
        }
        let (listing, checkout) = (outstanding.trade.listing(), &dispatch.site.checkout);
        let state = KioskState {
            screen: Screen {
                heading: floor.as_ref().and_then(|floor| floor.heading.clone()),
                dining_room: (self.dining_room.as_ref().zip(floor.clone()))
                    .map(|(room, floor)| DiningRoom { floor, played: room.played.clone() }),
                ..screen(&self.kiosk, dispatch, &self.sound, &self.recorder)
            },
            floor,
            robot: dispatch.site.robot_id(),
            open_orders: Some(listing.orders),
            tabs: listing.tabs,
            unlisted_tabs: listing.unlisted,
            terminal: checkout.terminal.clone(),
            prints_tickets: checkout.ticket_printer.is_some(),
            prints_receipts: checkout.receipt_printer.is_some(),
            open_commands: outstanding.errands.listed(),
            alerts: outstanding.alerts.open().cloned().collect(),
        };
        reports.vitals.send_replace(Vitals { at: Instant::now(), prometheus: reports.metrics.for_prometheus(&state) });
        if reports.published.as_ref() != Some(&state) {
            // First, so that `/health` is never behind what a watcher has seen on `state`.
            reports.screen.send_replace(state.screen.clone());
            dispatch.publish(Channel::State, &without_repeated_orders(&state, "/view", state.screen.view.order.len()));
            reports.published = Some(state);
        }
    }
}

/// A menu that is too large to send whole loses its descriptions, and then its last dishes.
fn menu_report(menu: &Menu) -> MenuReport {
    let options = menu.options.iter().map(|option| dish_of(&option.entry));
    let mut report = MenuReport { items: menu.items.iter().map(dish_of).collect(), options: options.collect() };
    let is_too_large =
        |report: &MenuReport| serde_json::to_vec(report).is_ok_and(|it| it.len() > Channel::Menu.largest_payload());
    if is_too_large(&report) {
        report.items.iter_mut().chain(&mut report.options).for_each(|dish| dish.description.clear());
    }
    while is_too_large(&report) {
        [&mut report.items, &mut report.options].into_iter().for_each(|dishes| dishes.truncate(dishes.len() / 2));
    }
    report
}

/// Each option carries the whole order. With a long one, only the first few do.
fn without_repeated_orders(payload: &impl Serialize, within: &str, lines: usize) -> Value {
    let mut payload = json!(payload);
    let options = payload.pointer_mut(&format!("{within}/options")).and_then(Value::as_array_mut);
    let later = options.filter(|_| lines > LONG_ORDER).into_iter().flatten().skip(OPTIONS_WITH_A_LONG_ORDER);
    later.filter_map(Value::as_object_mut).for_each(|option| _ = option.remove("order"));
    payload
}

pub fn screen(kiosk: &Kiosk, dispatch: &Dispatch, sound: &Sound, recorder: &Recorder) -> Screen {
    Screen {
        title: dispatch.site.title.clone(),
        place: dispatch.site.place_of(kiosk),
        heading: None,
        dining_room: None,
        view: kiosk.view(),
        listening: sound.listening(),
        press_to_talk: sound.press_to_talk,
        volume: sound.volume,
        robot_progress: dispatch.outstanding.errands.progress(),
        hold_confirmed: dispatch.is_hold_confirmed(),
        health: Health {
            microphone: sound.microphone_health,
            speaker: sound.speaker_health,
            broker: dispatch.broker_health(),
            robot: dispatch.robot_health(),
            kitchen: dispatch.kitchen_health(),
            journal: if recorder.failure.is_none() { PartHealth::Ok } else { PartHealth::Away },
        },
    }
}
