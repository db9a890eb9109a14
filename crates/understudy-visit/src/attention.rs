//! What a table has had of a robot that comes and goes, and what waits for its return.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use understudy_wire::Command;

use crate::{Effect, Floor, Input, Post, Purpose};

/// How long a letter takes to say, about.
const PER_LETTER: Duration = Duration::from_millis(65);
/// A table that has paid is taken to be free after this long.
const LINGERING: Duration = Duration::from_secs(120);
/// So many questions in vain at a table that has never answered, and at one that has.
const MOST_UNANSWERED: [u32; 2] = [2, 3];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attention {
    /// When the robot came, or left.
    pub since: Duration,
    /// It came to ask something.
    is_asking: bool,
    unanswered: u32,
    /// The guests' latest word or tap, and whether that was only a touch.
    pub heard_at: Option<Duration>,
    pub is_browsing: bool,
    /// The speech that is under way began before it came.
    pub is_overhearing: bool,
    /// When the kiosk will have said all that it has to say.
    pub speaks_until: Duration,
    /// The question that it left open, and how many steps the visit had then.
    pub question: Option<(String, usize)>,
    /// What the kiosk has to tell when it is back, and since when.
    pub untold: Vec<String>,
    pub untold_since: Duration,
    /// The planner's latest command, and since when it has had one without a break.
    pub command: Option<Command>,
    pub errand_since: Duration,
    /// The step that the planner would take next, if the robot came.
    pub next_step: Option<String>,
    /// When the party will be taken to have left.
    pub gone_at: Option<Duration>,
}

impl Attention {
    /// Gives what is untold, and any question that nothing has overtaken.
    pub fn arrive(&mut self, now: Duration, purpose: Purpose, steps: usize) -> (Vec<String>, Option<String>) {
        (self.since, self.is_browsing) = (now, false);
        self.is_asking = matches!(purpose, Purpose::Greet | Purpose::Answer | Purpose::Prompt);
        let question = self.question.take().filter(|(_, then)| *then == steps).map(|(question, _)| question);
        (std::mem::take(&mut self.untold), question)
    }

    /// Gives whether the robot gives up on the table now.
    pub fn depart(&mut self, now: Duration, question: Option<(String, usize)>) -> bool {
        let (was_answered, had_given_up) = (self.heard_at >= Some(self.since), self.has_given_up());
        self.unanswered = if was_answered { 0 } else { self.unanswered + u32::from(self.is_asking) };
        (self.since, self.question) = (now, question.filter(|_| was_answered));
        self.has_given_up() && !had_given_up
    }

    pub fn has_given_up(&self) -> bool {
        self.unanswered >= MOST_UNANSWERED[usize::from(self.heard_at.is_some())]
    }
}

impl Floor {
    /// Ends each step at a table. While the robot is away, what the kiosk says is kept for its return.
    pub(crate) fn keep_attention(&mut self, before: &Self, input: &Input) {
        if !matches!(self.post, Post::Table(_)) {
            return;
        }
        let (now, is_unheard, is_over) =
            (self.now, before.is_away && self.is_away, self.is_away && self.ending().is_some());
        let (attention, outbox) = (&mut self.visit.attention, &mut self.visit.outbox);
        if input.is_guests() && !before.visit.attention.is_overhearing {
            (attention.heard_at, attention.is_browsing) = (Some(now), *input == Input::Touch);
        }
        if attention.untold.is_empty() {
            attention.untold_since = now;
        }
        if before.visit.outbox.command.is_none() {
            attention.errand_since = now;
        }
        for effect in outbox.effects() {
            match effect {
                Effect::Command(command) => attention.command = Some(command.clone()),
                Effect::Say(line) if is_unheard && !attention.untold.contains(line) => {
                    attention.untold.push(line.clone())
                }
                Effect::Say(line) => {
                    attention.speaks_until = attention.speaks_until.max(now) + PER_LETTER * line.len() as u32
                }
                Effect::Hush => attention.speaks_until = now,
                _ => {}
            }
        }
        outbox.take_back(|effect| is_unheard && matches!(effect, Effect::Say(_) | Effect::Hush));
        // Thanks for a payment are no reason to drive to a table.
        attention.untold.retain(|_| !is_over);
        attention.gone_at = is_over.then(|| attention.gone_at.unwrap_or(now + LINGERING));
        let has_moved_on =
            !before.is_away || before.visit.scene.history.steps.len() != self.visit.scene.history.steps.len();
        if self.is_away && has_moved_on {
            let next = (self.is_eating() && !is_over).then(|| self.clone().prompt()).flatten();
            self.visit.attention.next_step = next.map(|act| self.repertoire.scenario.kind(act).name.clone());
        }
    }

    pub fn falls_silent_at(&self) -> Duration {
        self.visit.attention.speaks_until
    }
}
