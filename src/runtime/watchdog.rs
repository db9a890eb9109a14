//! Tells systemd that the kiosk is ready, and that it is alive for as long as none of its loops is stuck.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use sd_notify::{NotifyState, notify};
use tokio::time::{Interval, MissedTickBehavior, interval};

/// A notification or two may be late without harm.
const BEATS_IN_A_PERIOD: u32 = 4;

/// What each busy thread is doing, and since when.
static CHORES: Mutex<Vec<(ThreadId, &'static str, Instant)>> = Mutex::new(Vec::new());

fn chores() -> MutexGuard<'static, Vec<(ThreadId, &'static str, Instant)>> {
    CHORES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does something that must end. If it panics it never does, and the kiosk is restarted as if it had hung.
pub fn watched<T>(name: &'static str, chore: impl FnOnce() -> T) -> T {
    let thread = thread::current().id();
    chores().push((thread, name, Instant::now()));
    let outcome = chore();
    chores().retain(|(owner, ..)| *owner != thread);
    outcome
}

pub struct Watchdog(Option<(Duration, Interval)>);

impl Watchdog {
    /// Outside systemd it does nothing.
    pub fn ready() -> Self {
        tell(NotifyState::Ready);
        Self(sd_notify::watchdog_enabled().map(|period| {
            let mut timer = interval((period / BEATS_IN_A_PERIOD).max(Duration::from_millis(1)));
            timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
            (period, timer)
        }))
    }

    /// For the kiosk's own loop to wait on. It is safe to cancel.
    pub async fn beat(&mut self) {
        let Some((period, timer)) = &mut self.0 else { return std::future::pending().await };
        timer.tick().await;
        let stuck = chores().iter().find(|(.., since)| since.elapsed() > *period).map(|(_, name, _)| *name);
        match stuck {
            Some(name) => tracing::error!("{name} is stuck, so the watchdog is not told that all is well"),
            // The network's thread sends it, so that has to be running too.
            None => _ = tokio::spawn(async { tell(NotifyState::Watchdog) }),
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        tell(NotifyState::Stopping);
    }
}

fn tell(state: NotifyState) {
    notify(&[state]).unwrap_or_else(|error| tracing::warn!("cannot notify systemd: {error}"));
}
