//! `understudy demo`: a whole visit by a synthesized guest, through the real recognizer, planner and MQTT.

use std::io::Write;
use std::time::Duration;

use anyhow::{Result, ensure};
use understudy_speech::{Ears, Voice, audio};
use understudy_visit::{Effect, Input};
use understudy_wire::{CommandState, Statement};

use super::ScenarioArgs;
use super::models::ModelArgs;
use crate::journal::Journal;
use crate::mqtt::{Login, start_embedded_broker};
use crate::runtime::{self, Live, Site, Sound, Taken};

/// The guest speaks when the kiosk plans nothing for this long.
const LULL: Duration = Duration::from_secs(5);
const OPTIONS_ON_A_PAGE: usize = 5;

/// Play a whole visit with a synthesized guest; it needs no microphone, speaker or screen.
#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    models: ModelArgs,
}

pub fn run(args: Args) -> Result<()> {
    let kiosk = args.scenario.open()?;
    let lines = kiosk.scenario().demo.clone();
    ensure!(!lines.is_empty(), "this scenario has no demo; list a guest's lines in scenario.toml: demo = [\"Hello.\"]");
    let (ears, voice) = (args.models.ears(&kiosk.names())?, args.models.guest_voice()?);
    let site = Site::simulated("demo".parse()?, &kiosk);
    runtime::until_interrupted(async {
        let broker = start_embedded_broker(None, Some(0), &Login::default())?;
        writeln!(std::io::stdout(), "{}, with a synthesized guest and a simulated robot and kitchen", site.title)?;
        let live = site.open(&kiosk, Sound::none(), &broker, Journal::in_memory()?)?;
        let mut demo = Demo { live, ears, voice, statement: Statement::default() };
        for line in &lines {
            demo.wait_for_lull().await?;
            demo.take_turn(line)?;
        }
        demo.wait_for_lull().await
    })
}

struct Demo {
    live: Live,
    ears: Ears,
    voice: Voice,
    /// The tab as it was last reported.
    statement: Statement,
}

impl Demo {
    async fn wait_for_lull(&mut self) -> Result<()> {
        while !self.live.is_quiet_for(LULL) {
            let steps = self.live.attend().await;
            self.report(&steps)?;
        }
        Ok(())
    }

    fn take_turn(&mut self, line: &str) -> Result<()> {
        writeln!(std::io::stdout())?;
        print("guest", line)?;
        self.give(Input::SpeechStarted)?;
        let sound = audio::resample(&self.voice.speak(line)?, self.voice.rate(), audio::RATE);
        self.ears.expect(crate::runtime::hints(&self.live.kiosk.view()));
        let hearing = self.ears.hear_recording(&sound)?;
        print("heard", hearing.as_ref().map_or("(nothing)", |hearing| &hearing.words))?;
        self.give(Input::Heard(hearing))?;

        let view = self.live.kiosk.view();
        let Some(first) = view.options.first().filter(|_| view.heard.is_some()) else { return Ok(()) };
        for (index, option) in view.options.iter().take(OPTIONS_ON_A_PAGE).enumerate() {
            print(if index == 0 { "offered" } else { "" }, &format!("{}. {}", index + 1, option.text))?;
        }
        print("chosen", &format!("{} ({})", first.text, if view.sure { "sure" } else { "tapped" }))?;
        self.give(Input::Choose { index: 0, turn: Some(view.turn) })
    }

    fn give(&mut self, input: Input) -> Result<()> {
        let steps = self.live.inject(input);
        self.report(&steps)
    }

    fn report(&mut self, steps: &[Taken]) -> Result<()> {
        for Taken { input, effects } in steps {
            match input {
                Input::Result { state: CommandState::Accepted | CommandState::Running, .. } => {}
                Input::Result { state, .. } => print("robot", &format!("{state:?}").to_lowercase())?,
                Input::Statement(now) => {
                    let before = std::mem::replace(&mut self.statement, Statement::clone(now));
                    for state in now.orders.iter().filter(|it| !before.orders.contains(it)).filter_map(|it| it.state) {
                        print("kitchen", &state.to_string())?;
                    }
                    (now.payments.len() > before.payments.len()).then(|| print("till", "paid")).transpose()?;
                }
                _ => {}
            }
            for effect in effects {
                describe(effect).map_or(Ok(()), |(who, what)| print(who, &what))?;
            }
        }
        Ok(())
    }
}

fn describe(effect: &Effect) -> Option<(&'static str, String)> {
    let sent = match effect {
        Effect::Say(text) => return Some(("kiosk", text.clone())),
        Effect::Order(order) if order.lines.is_empty() => format!("order {}: amended", order.number),
        Effect::Order(order) => {
            let lines = runtime::describe_lines(order.lines.iter().map(|it| &it.line));
            format!("order {}: {lines}; {}", order.number, order.total.written(order.currency))
        }
        Effect::Command(command) => format!("command: {}", runtime::describe_command(command)),
        Effect::Bill(bill) => format!("bill: {}", bill.total.written(bill.currency)),
        Effect::Message { to, text } => format!("message to {to}: {text}"),
        Effect::Alert(alert) => format!("alert: {}", alert.text),
        Effect::Hold(held) => format!("hold: {held}"),
        Effect::Hush | Effect::Account(..) | Effect::GiveUp(_) | Effect::Decided(_) | Effect::Chosen(_) => return None,
    };
    Some(("sent", sent))
}

fn print(label: &str, text: &str) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{label:>8}  {text}")?)
}
