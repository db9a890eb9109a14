//! What the page, a program or an operator may ask of the kiosk, and how each is answered.

use serde::de::DeserializeOwned;
use serde_json::json;

use super::live::Live;
use super::profile::RobotChoice;
use crate::mqtt::wire::{self, Control, ControlResult, Stamp};
use crate::mqtt::{Channel, Received};
use crate::visit::{Input, VisitId};
use crate::web::{Button, Gesture, Touch};

/// `Err` holds the reason for a refusal, in words for whoever asked.
type Outcome = Result<(), String>;

impl Live {
    pub(super) fn answer_page(&mut self, Touch { id, visit, turn, gesture }: Touch) -> Outcome {
        let input = match gesture {
            Gesture::Say(words) => Input::Say { words, may_proceed: true },
            Gesture::Choose(index) => Input::Choose { index, turn },
            Gesture::Pick(item) => Input::Pick { item },
            Gesture::Press(Button::Cancel) => Input::Cancel,
            Gesture::Press(Button::CarryOn) if matches!(self.dispatch.site.robot, RobotChoice::Real(_)) => {
                return Err("only staff can let the robot go on".to_owned());
            }
            Gesture::Press(Button::CarryOn) => Input::Release,
            // These two count whatever the screen showed.
            Gesture::Press(Button::Stop) => return self.once(id, |live| live.apply(Input::Stop)),
            Gesture::Press(Button::CallStaff) => return self.once(id, |live| live.apply(Input::CallStaff)),
            Gesture::Press(Button::Screen) => {
                self.tell(Input::Touch);
                return Ok(());
            }
            Gesture::Talk(is_down) => {
                self.sound.listener.press(is_down);
                return Ok(());
            }
        };
        self.once(id, |live| live.check_visit(visit).and_then(|()| live.apply(input)))
    }

    pub(super) fn answer_mqtt(&mut self, message: &Received) {
        let stamp = read::<Stamp>(message);
        let id = stamp.as_ref().ok().and_then(|stamp| stamp.id.clone());
        if message.topic.channel == Channel::Control {
            let outcome = self.once(id.clone(), |live| live.control(stamp?, read(message)?));
            let result = ControlResult { id, ok: outcome.is_ok(), error: outcome.err() };
            self.dispatch.publish(Channel::ControlResult, &result);
        } else if let Err(error) = self.once(id.clone(), |live| live.play_guest(stamp?, read(message)?)) {
            self.dispatch.publish(Channel::Turns, &json!({"id": id, "error": error}));
        }
    }

    fn play_guest(&mut self, stamp: Stamp, input: wire::Input) -> Outcome {
        self.check_visit(stamp.visit)?;
        self.apply(match (input.say, input.choose, input.reset) {
            (Some(words), None, false) => Input::Say { words, may_proceed: false },
            (None, Some(index), false) => Input::Choose { index, turn: stamp.turn },
            (None, None, true) => Input::Reset,
            _ => return Err("give exactly one of \"say\", \"choose\" and \"reset\"".to_owned()),
        })
    }

    fn control(&mut self, stamp: Stamp, control: Control) -> Outcome {
        let input = match control {
            Control::Stop => return self.apply(Input::Hold),
            Control::Release => Input::Release,
            Control::Reset => Input::Reset,
        };
        self.check_visit(stamp.visit)?;
        self.apply(input)
    }

    fn check_visit(&self, visit: Option<VisitId>) -> Outcome {
        let is_current = visit.is_none_or(|visit| visit == self.kiosk.view().visit);
        if is_current { Ok(()) } else { Err("that visit has ended".to_owned()) }
    }

    /// Acts on a request, unless its id has been seen: then the answer is the same as before.
    fn once(&mut self, id: Option<String>, act: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let Some(id) = id else { return act(self) };
        let outcome = self.answered.get(&id).cloned().unwrap_or_else(|| act(self));
        self.answered.insert(&id, outcome.clone());
        outcome
    }
}

fn read<T: DeserializeOwned>(message: &Received) -> Result<T, String> {
    serde_json::from_slice(&message.payload).map_err(|error| format!("cannot read the message: {error}"))
}
