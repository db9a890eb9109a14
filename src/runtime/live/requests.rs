//! What the page or a program may ask of the kiosk, and how each request is answered.

use std::time::Duration;

use serde::de::DeserializeOwned;
use understudy_visit::Input;
use understudy_wire::{GuestInput, RefusedInput, Stamp, VisitId};

use super::Live;
use crate::journal::Journal;
use crate::mqtt::{Channel, Received, Recent};
use crate::runtime::profile::RobotChoice;
use crate::web::{Button, Gesture, Touch};

const PER_SECOND: u32 = 50;
const IN_A_BURST: u32 = 200;
const LONGEST_ID: usize = 128;
const RECALLED_INPUTS: u32 = 1000;

/// `Err` holds the reason for a refusal, in words for whoever asked.
pub type Outcome = Result<(), String>;

#[derive(Default)]
pub struct Requests {
    /// How each of the latest requests was answered.
    pub answered: Recent<Outcome>,
    /// The id of the one that is being acted on, for the journal.
    pub current: Option<String>,
    /// Each source has its own, so that a flood from one does not shut out the others.
    allowances: [Allowance; 4],
}

#[derive(Clone, Copy)]
pub enum Source {
    Page,
    Input,
    Control,
    Observation,
}

/// The time up to which requests have used up their share.
#[derive(Default)]
struct Allowance(Duration);

impl Allowance {
    fn take(&mut self, now: Duration) -> Outcome {
        let share = Duration::from_secs(1) / PER_SECOND;
        let used = self.0.max(now) + share;
        if used > now + share * IN_A_BURST {
            return Err(format!("too many requests; the limit is {PER_SECOND} a second"));
        }
        self.0 = used;
        Ok(())
    }
}

impl Requests {
    /// Knows the ids that were acted on before a restart.
    pub fn recall(journal: &Journal) -> anyhow::Result<Self> {
        let mut requests = Self::default();
        journal.latest_requests(RECALLED_INPUTS)?.iter().for_each(|id| requests.answered.insert(id, Ok(())));
        Ok(requests)
    }
}

impl Live {
    pub(super) fn answer_page(&mut self, Touch { id, visit, turn, gesture }: Touch) -> Outcome {
        let allowed = self.allow(Source::Page);
        let input = match gesture {
            // It counts whatever the screen showed, and however often it is pressed.
            Gesture::Press(Button::Stop) => return self.once(id, |live| live.apply(Input::Stop)),
            Gesture::Talk(is_down) => {
                self.sound.listener.press(is_down);
                return Ok(());
            }
            _ if allowed.is_err() => return allowed,
            Gesture::Press(Button::CallStaff) => return self.once(id, |live| live.apply(Input::CallStaff)),
            Gesture::Press(Button::Screen) => return self.apply(Input::Touch),
            Gesture::Play(table) => return self.play(&table),
            Gesture::Volume(level) => {
                self.sound.set_volume(Some(level));
                return Ok(());
            }
            Gesture::Press(Button::CarryOn) if matches!(self.dispatch.site.robot, RobotChoice::Real(_)) => {
                return Err("only staff can let the robot go on".to_owned());
            }
            Gesture::Press(Button::CarryOn) => Input::Release,
            // The visit is out of sight, behind the word of the stop.
            _ if self.dispatch.hold.is_held() => return Err("please wait until the robot may go on".to_owned()),
            Gesture::Press(Button::NextGuest) if !self.kiosk.floor.can_clear() => {
                return Err("something is still to be served here; please call staff".to_owned());
            }
            Gesture::Press(Button::NextGuest) => Input::Reset,
            Gesture::Allergy(allergy) => Input::Allergy(allergy),
            Gesture::Line { old, new } => Input::SetLine { old, new },
            Gesture::Say(words) => Input::Say { words, may_proceed: true },
            Gesture::Choose(index) => Input::Choose { index, turn },
            Gesture::Pick(item) => Input::Pick { item },
            Gesture::Press(Button::Cancel) => Input::Cancel,
        };
        self.once(id, |live| live.check_visit(visit).and_then(|()| live.apply(input)))
    }

    pub(super) fn answer_mqtt(&mut self, message: &Received) {
        let stamp = read::<Stamp>(message);
        let id = stamp.as_ref().ok().and_then(|stamp| stamp.id.clone());
        if message.topic.channel == Channel::Control {
            return self.answer_control(id, stamp, read(message));
        }
        let play = |live: &mut Self| live.play_guest(stamp?, read(message)?);
        if let Err(error) = self.allow(Source::Input).and_then(|()| self.once(id.clone(), play)) {
            self.dispatch.publish(Channel::Turns, &RefusedInput { id, error });
        }
    }

    fn play_guest(&mut self, stamp: Stamp, input: GuestInput) -> Outcome {
        self.check_visit(stamp.visit)?;
        match (input.say, input.choose, input.reset, input.call) {
            (Some(words), None, false, None) => self.apply(Input::Say { words, may_proceed: false }),
            (None, Some(index), false, None) => self.apply(Input::Choose { index, turn: stamp.turn }),
            (None, None, true, None) => self.apply(Input::Reset),
            (None, None, false, Some(table)) => self.call(&table),
            _ => Err("give exactly one of \"say\", \"choose\", \"reset\" and \"call\"".to_owned()),
        }
    }

    pub(super) fn allow(&mut self, source: Source) -> Outcome {
        self.requests.allowances[source as usize].take(self.clock.now())
    }

    pub(super) fn check_visit(&self, visit: Option<VisitId>) -> Outcome {
        let is_current = visit.as_ref().is_none_or(|visit| visit == self.kiosk.floor.visit_id());
        let is_elsewhere = self.floors().any(|floor| Some(floor.visit_id()) == visit.as_ref());
        let why = if is_elsewhere { "the robot has moved on" } else { "that visit has ended" };
        if is_current { Ok(()) } else { Err(why.to_owned()) }
    }

    /// Acts on a request, unless its id has been seen: then the answer is the same as before.
    pub(super) fn once(&mut self, id: Option<String>, act: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let Some(id) = id else { return act(self) };
        if id.len() > LONGEST_ID {
            return Err(format!("keep a request's id under {LONGEST_ID} bytes"));
        }
        self.requests.current = Some(id.clone());
        let outcome = self.requests.answered.get(&id).cloned().unwrap_or_else(|| act(self));
        self.requests.current = None;
        self.requests.answered.insert(&id, outcome.clone());
        outcome
    }
}

fn read<T: DeserializeOwned>(message: &Received) -> Result<T, String> {
    serde_json::from_slice(&message.payload).map_err(|error| format!("cannot read the message: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_is_refused_after_its_burst_and_then_let_through_at_the_stated_rate() {
        let mut allowance = Allowance::default();
        let mut let_through =
            |second| (0..1000).filter(|_| allowance.take(Duration::from_secs(second)).is_ok()).count();
        assert_eq!([let_through(10), let_through(11), let_through(60)], [200, 50, 200]);
    }
}
