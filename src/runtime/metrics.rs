//! Counters and timings, for the `metrics` topic and for Prometheus.

use std::time::Duration;

use prometheus_client::encoding::prometheus_text::encode;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;
use understudy_visit::{Effect, Input};
use understudy_wire::{KioskState, MetricsReport, PartHealth};

pub struct Metrics {
    pub report: MetricsReport,
    turn_seconds: Histogram,
}

impl Default for Metrics {
    fn default() -> Self {
        Self { report: MetricsReport::default(), turn_seconds: Histogram::new([0.025, 0.1, 0.25, 0.5, 1.0, 2.5]) }
    }
}

impl Metrics {
    pub fn count(&mut self, input: &Input, effects: &[Effect], took: Duration) {
        let report = &mut self.report;
        let (is_spoken, is_typed) = (matches!(input, Input::Heard(Some(_))), matches!(input, Input::Say { .. }));
        report.spoken_turns += u64::from(is_spoken);
        report.typed_turns += u64::from(is_typed);
        report.cancels += u64::from(*input == Input::Cancel);
        if is_spoken || is_typed {
            self.turn_seconds.observe(took.as_secs_f64());
        }
        for effect in effects {
            report.choices += u64::from(matches!(effect, Effect::Chosen(_)));
            report.first_choices += u64::from(matches!(effect, Effect::Chosen(choice) if choice.index == 0));
            report.orders += u64::from(matches!(effect, Effect::Order(_)));
            report.commands += u64::from(matches!(effect, Effect::Command(_)));
        }
        report.latest_step_ms = (took.as_secs_f64() * 1e4).round() / 10.0;
        report.slowest_step_ms = report.slowest_step_ms.max(report.latest_step_ms);
    }

    /// The counts, and gauges of the kiosk's state, in Prometheus's text format.
    pub fn for_prometheus(&self, state: &KioskState) -> String {
        let (report, mut registry) = (&self.report, Registry::with_prefix("understudy"));
        for (name, help, count) in [
            ("spoken_turns", "Turns that were spoken", report.spoken_turns),
            ("typed_turns", "Turns that were typed", report.typed_turns),
            ("choices", "Options that were taken", report.choices),
            ("first_choices", "Times that the first option was taken", report.first_choices),
            ("cancels", "Times that every option was rejected", report.cancels),
            ("orders", "Orders that were placed", report.orders),
            ("commands", "Commands that were given", report.commands),
        ] {
            registry.register(name, help, ConstCounter::new(count));
        }
        for (name, help, value) in [
            ("open_orders", "How many are open", state.open_orders.as_ref().map_or(0, Vec::len)),
            ("open_commands", "How many are open", state.open_commands.len()),
            ("alerts", "How many are open", state.alerts.len()),
            ("held", "Whether the robot is held", state.screen.view.held.into()),
        ] {
            registry.register(name, help, ConstGauge::new(value as i64));
        }
        let away = Family::<[(&str, &str); 1], Gauge>::default();
        for (part, health) in state.screen.health.parts() {
            away.get_or_create(&[("part", part)]).set((health == PartHealth::Away).into());
        }
        registry.register("part_away", "Whether a part that should be there does not answer", away);
        let help = "The work from a guest's words to options, with recognition";
        registry.register("turn_seconds", help, self.turn_seconds.clone());
        let mut text = String::new();
        encode(&mut text, &registry).expect("writing to a string cannot fail");
        text
    }
}
