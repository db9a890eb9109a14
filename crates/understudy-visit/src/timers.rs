//! What happens when only time passes.

use std::time::Duration;

use understudy_script::{Act, By, TalkEffect};

use super::Floor;
use crate::Move;

/// How long an ended visit, or an announcement between visits, stays on the screen.
const LINGER: Duration = Duration::from_secs(8);

/// How long before an idle visit ends the guest is warned. WCAG asks for at least 20 s.
const WARNING: Duration = Duration::from_secs(20);

/// How long a dish that is for later waits to be asked for.
const LONGEST_LATER: Duration = Duration::from_secs(20 * 60);

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Clocks {
    pub began: Option<Duration>,
    /// The latest step, touch or expiry.
    pub quiet_since: Duration,
    /// The latest step or touch.
    pub still_since: Duration,
    /// The latest sign of anyone but the kiosk.
    pub alone_since: Duration,
    /// When the latest quiet that the director has had its say in began.
    pub directed_in: Option<Duration>,
    /// When the latest absence that was warned of began.
    pub warned_in: Option<Duration>,
    /// When a dish that was to wait is served, though nobody has asked for it.
    pub waits_until: Option<Duration>,
    pub guest_speaking: bool,
    pub call: Option<crate::calls::Waiting>,
    /// The order was read back anew while the guest was speaking.
    #[serde(skip)]
    pub was_read_over: bool,
}

impl Clocks {
    pub fn note_step(&mut self, now: Duration, by_another: bool) {
        self.began.get_or_insert(now);
        (self.quiet_since, self.still_since) = (now, now);
        if by_another {
            self.alone_since = now;
        }
    }

    pub fn note_presence(&mut self, now: Duration) {
        (self.quiet_since, self.still_since, self.alone_since) = (now, now, now);
    }
}

#[derive(Clone, Copy)]
enum Timer {
    Proceed,
    AskAloud,
    StopWaiting,
    KitchenSilent,
    CallUnanswered,
    DropWords,
    Expire,
    StepIn,
    Warn,
    Assume(Act),
    DropAnnouncement,
    NewVisit,
    PartyGone,
}

fn seconds(count: u32) -> Duration {
    // With no delay at all, a step that brings itself on again would keep the clock from moving.
    Duration::from_secs(count.max(1).into())
}

impl Floor {
    /// When [`super::Input::Tick`] should next be sent.
    pub fn deadline(&self) -> Option<Duration> {
        self.next_timer().map(|(at, _)| at)
    }

    pub(super) fn catch_up(&mut self, until: Duration) {
        while let Some((at, timer)) = self.next_timer().filter(|&(at, _)| at <= until) {
            self.now = self.now.max(at);
            self.fire(timer);
        }
    }

    fn next_timer(&self) -> Option<(Duration, Timer)> {
        let (clocks, scene) = (&self.visit.clocks, &self.visit.scene);
        let planning = &self.repertoire.scenario.planning;
        let patience = seconds(planning.patience.get());
        let mut timers = Vec::from_iter(self.visit.sending.until.map(|at| (at, Timer::KitchenSilent)));
        timers.extend(clocks.call.map(|call| (call.deadline(), Timer::CallUnanswered)));
        timers.extend(clocks.waits_until.map(|at| (at, Timer::StopWaiting)));
        if self.is_away {
            // Guests who cannot reach the kiosk are not being quiet.
            timers.extend(self.visit.attention.gone_at.filter(|_| self.settings.live).map(|at| (at, Timer::PartyGone)));
            return timers.into_iter().min_by_key(|&(at, _)| at);
        }
        // A guest who has ordered and then answers nothing has walked off.
        if !scene.ended
            && !clocks.guest_speaking
            && self.visit.offer.heard.is_none()
            && self.visit.staff.proposals.is_none()
        {
            let since = clocks.alone_since.max(clocks.still_since);
            timers.extend(self.way_out().map(|act| (since + patience, Timer::Assume(act))));
        }
        if !self.has_started() && !self.visit.said.is_empty() {
            // An owner's answer may hold a password that takes a while to copy.
            let linger = if self.visit.staff.announced.is_some() { LINGER } else { 2 * patience };
            timers.push((clocks.still_since + linger, Timer::DropAnnouncement));
        }
        if !clocks.guest_speaking {
            timers.extend(self.visit.offer.proceeds_at.map(|at| (at, Timer::Proceed)));
            timers.extend(self.visit.offer.asks_at.map(|at| (at, Timer::AskAloud)));
            if self.visit.offer.heard.is_some() {
                timers.push((clocks.still_since + 2 * patience, Timer::DropWords));
            } else if scene.ended {
                let may_reset = self.settings.live && scene.underway.is_none();
                timers.extend(may_reset.then_some((clocks.still_since + LINGER, Timer::NewVisit)));
            } else if self.has_started() && scene.pressure < planning.max_pressure {
                timers.push((clocks.quiet_since + patience, Timer::Expire));
            }
            // The director leaves a guest alone who is choosing among options, unless their words were not understood.
            if self.has_started() && !scene.ended && (self.visit.offer.heard.is_none() || self.visit.offer.missed) {
                timers.extend(self.steps_in_at().map(|at| (at, Timer::StepIn)));
            }
        }
        if let Some(began) = clocks.began.filter(|_| !scene.ended) {
            let acts = self.repertoire.scenario.all_acts();
            timers.extend(acts.filter_map(|act| Some((self.assumed_at(act, began)?, Timer::Assume(act)))));
        }
        if self.settings.live && clocks.warned_in != Some(clocks.alone_since) {
            timers.extend(self.idle_end().map(|at| (at.saturating_sub(WARNING), Timer::Warn)));
        }
        timers.into_iter().min_by_key(|&(at, _)| at)
    }

    /// When a step that nothing senses will be taken to have happened.
    fn assumed_at(&self, act: Act, began: Duration) -> Option<Duration> {
        let (repertoire, scene, clocks) = (&self.repertoire, &self.visit.scene, &self.visit.clocks);
        let rule = repertoire.scenario.rule(act);
        let is_latest = || scene.history.acts().next_back() == Some(act);
        let is_undisturbed = !clocks.guest_speaking && self.visit.offer.heard.is_none();
        let by_rule = rule.after.map(seconds).and_then(|after| match rule.by? {
            By::Timed if scene.history.count(act) == 0 => Some(began + after),
            By::Assumed if is_undisturbed && scene.calls_for(repertoire, act) && !is_latest() => {
                Some(clocks.still_since + after)
            }
            _ => None,
        });
        by_rule.filter(|_| scene.can_take(repertoire, act)).into_iter().chain(self.idled_at(act)).min()
    }

    /// When a step will be assumed because nobody is there.
    fn idled_at(&self, act: Act) -> Option<Duration> {
        let (scenario, scene, clocks) = (&self.repertoire.scenario, &self.visit.scene, &self.visit.clocks);
        let at = clocks.alone_since + seconds(scenario.rule(act).idle?);
        let is_waiting = scene.underway.is_some() || scene.domain.ledger.owed().next().is_some();
        let is_undisturbed = !clocks.guest_speaking && self.visit.offer.heard.is_none();
        (is_undisturbed && !is_waiting && scene.history.acts().next_back() != Some(act)).then_some(at)
    }

    fn idle_end(&self) -> Option<Duration> {
        let scenario = &self.repertoire.scenario;
        let endings = scenario.all_acts().filter(|&act| scenario.rule(act).has(TalkEffect::End));
        endings.filter(|_| self.has_started() && !self.visit.scene.ended).filter_map(|act| self.idled_at(act)).min()
    }

    pub(super) fn is_ending_soon(&self) -> bool {
        self.visit.clocks.warned_in == Some(self.visit.clocks.alone_since) && self.idle_end().is_some()
    }

    pub(super) fn time_dish_for_later(&mut self) {
        let until = self.visit.clocks.waits_until.unwrap_or(self.now + LONGEST_LATER);
        self.visit.clocks.waits_until = self.ledger().has_dish_for_later().then_some(until);
    }

    pub(super) fn expire(&mut self) {
        self.visit.clocks.quiet_since = self.now;
        self.visit.scene.expire(&self.repertoire);
        self.respond(false);
        self.visit.scene.waited = false;
    }

    fn fire(&mut self, timer: Timer) {
        match timer {
            Timer::Proceed => {
                self.visit.offer.proceeds_at = None;
                // A sure list has a first option, so the choice cannot be refused.
                self.choose(0, None).ok();
            }
            Timer::AskAloud => self.ask_aloud(),
            Timer::StopWaiting => {
                self.ledger_mut().stop_waiting();
                self.visit.scene.begin_run();
                self.respond(false);
            }
            Timer::KitchenSilent => self.stop_awaiting_kitchen(),
            Timer::CallUnanswered => self.admit_call_unanswered(),
            Timer::DropWords => self.offer_from_context(),
            Timer::Expire => self.expire(),
            Timer::StepIn => self.step_in(),
            Timer::Warn => {
                self.visit.clocks.warned_in = Some(self.visit.clocks.alone_since);
                self.announce(self.repertoire.announcements.still_there.clone());
            }
            Timer::Assume(act) => {
                self.observe(Move::plain(act));
            }
            Timer::DropAnnouncement => self.visit.said.clear(),
            Timer::NewVisit | Timer::PartyGone => self.reset(),
        }
    }
}
