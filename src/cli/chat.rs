//! `understudy chat`: the kiosk in a terminal, for a person or, with `--json`, for a program.

use std::io::{BufRead, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::json;
use understudy_speech::Ears;
use understudy_visit::Input;
use understudy_visit::options::PAGE;
use understudy_wire::{Answer, DialogueStep, ProposalView};

use super::ScenarioArgs;
use super::models::ModelArgs;
use crate::runtime::{Offline, hints};

const HELP: &str = "Type what you would say, or an option's number. Also: /more, /wait SECONDS, /hear FILE.wav, \
                    /see ROLE ACTION [ITEM], /at PLACE, /why, /reset. Ctrl-D ends.";
/// A year, which is longer than any visit and far from any overflow.
const LONGEST_WAIT: f64 = 365.0 * 86_400.0;

/// Talk to the kiosk in a terminal.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// One JSON line in, one out
    #[arg(long)]
    json: bool,
    /// The local time at the start, such as 2026-03-02T12:30 [default: this machine's]
    #[arg(long, value_name = "DATE-TIME")]
    now: Option<jiff::civil::DateTime>,
    #[command(flatten)]
    models: ModelArgs,
    #[command(flatten)]
    scenario: ScenarioArgs,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Request {
    Say(String),
    Hear(PathBuf),
    Choose(usize),
    Wait(f64),
    Observe {
        role: String,
        action: String,
        #[serde(default)]
        args: understudy_wire::Args,
        /// Allowed so that a payload of the `observations` topic can be given as it is.
        #[serde(default, rename = "place")]
        _place: Option<String>,
    },
    Step(DialogueStep),
    At(String),
    Reset(bool),
}

#[derive(serde::Serialize)]
struct WithNext {
    #[serde(flatten)]
    answer: Answer,
    /// The steps that the kiosk would take now, best first.
    next: Vec<ProposalView>,
}

struct Chat {
    offline: Offline,
    models: ModelArgs,
    /// Loaded when the first recording comes.
    ears: Option<Ears>,
}

pub fn run(args: Args) -> Result<()> {
    let mut offline = Offline::new(args.scenario.open_as(false)?);
    offline.send(Input::LocalTime(args.now.unwrap_or_else(|| jiff::ZonedDateTime::now().datetime())))?;
    if let Some(layout) = args.scenario.layout(offline.kiosk.floor.repertoire(), &Default::default())? {
        offline.serve(layout)?;
    }
    let mut chat = Chat { offline, models: args.models, ears: None };
    let lines =
        std::io::stdin().lock().split(b'\n').map(|line| line.map(|it| String::from_utf8_lossy(&it).into_owned()));
    let out = &mut std::io::stdout().lock();
    if !args.json {
        return chat.converse(lines, out);
    }
    for line in lines {
        let answer = parse(&line?).and_then(|request| chat.take(request));
        let answer = answer.map(|answer| WithNext { answer, next: chat.offline.kiosk.floor.next_steps() });
        writeln!(out, "{}", answer.map_or_else(|error| json!({ "error": format!("{error:#}") }), |it| json!(it)))?;
    }
    Ok(())
}

fn parse(line: &str) -> Result<Request> {
    let expected = "send one JSON object with one of say, hear, choose, wait, observe, step, at or reset";
    serde_json::from_str(line.trim_start_matches('\u{feff}')).context(expected)
}

impl Chat {
    fn take(&mut self, request: Request) -> Result<Answer> {
        let input = match request {
            Request::Say(words) => Input::Say { words, may_proceed: false },
            Request::Hear(path) => Input::Heard(Some(self.hear(&understudy_speech::audio::read_wav(&path)?)?)),
            Request::Choose(index) => Input::Choose { index, turn: None },
            Request::Observe { role, action, args, .. } => Input::Observe { role, action, args },
            Request::Step(step) => return Ok(self.offline.follow(step)?),
            Request::At(place) => return self.offline.stand_at(&place),
            Request::Reset(true) => return self.offline.reset(),
            Request::Reset(false) => bail!("reset takes only true"),
            Request::Wait(seconds) if (0.0..=LONGEST_WAIT).contains(&seconds) => {
                return Ok(self.offline.wait(Duration::from_secs_f64(seconds))?);
            }
            Request::Wait(seconds) => bail!("cannot wait {seconds} seconds; give from 0 to {LONGEST_WAIT}"),
        };
        Ok(self.offline.send(input)?)
    }

    /// A recording with no speech in it is a turn whose words were lost.
    fn hear(&mut self, samples: &[f32]) -> Result<understudy_wire::Hearing> {
        let kiosk = &self.offline.kiosk;
        let ears = match &mut self.ears {
            Some(ears) => ears,
            unloaded => unloaded.insert(self.models.ears(&kiosk.names())?),
        };
        ears.expect(hints(&kiosk.view()));
        Ok(ears.hear_recording(samples)?.unwrap_or_default())
    }

    fn converse(&mut self, lines: impl Iterator<Item = std::io::Result<String>>, out: &mut impl Write) -> Result<()> {
        eprintln!("{HELP}");
        writeln!(out, "kiosk: {}", self.offline.kiosk.scenario().invitation)?;
        let mut last = self.offline.kiosk.answer(&[]);
        let mut page = 0;
        for line in lines {
            match line?.trim() {
                "/why" => {
                    explain(&last, out)?;
                    continue;
                }
                "/more" => page = (page + 1) % last.options.len().div_ceil(PAGE).max(1),
                typed => match typed_request(typed).and_then(|request| self.take(request)) {
                    Ok(answer) => {
                        report(&answer, self.offline.kiosk.view().is_service, out)?;
                        (last, page) = (answer, 0);
                    }
                    Err(error) => eprintln!("error: {error:#}"),
                },
            }
            for (index, option) in last.options.iter().enumerate().skip(page * PAGE).take(PAGE) {
                let mark = if index == 0 && last.sure { "  (sure)" } else { "" };
                writeln!(out, "  {}. {}{mark}", index + 1, option.text)?;
            }
        }
        Ok(())
    }
}

fn typed_request(line: &str) -> Result<Request> {
    if let Some(index) = line.parse::<usize>().ok().and_then(|number| number.checked_sub(1)) {
        return Ok(Request::Choose(index));
    }
    Ok(match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["/reset"] => Request::Reset(true),
        ["/wait", seconds] => Request::Wait(seconds.parse().context("give /wait a number of seconds")?),
        ["/at", _, ..] => Request::At(line["/at".len()..].trim().to_owned()),
        ["/hear", _, ..] => Request::Hear(line["/hear".len()..].trim().into()),
        ["/see", role, action, ref item @ ..] => {
            let args = (!item.is_empty()).then(|| ("item".to_owned(), json!(item.join(" ")))).into_iter().collect();
            Request::Observe { role: role.to_owned(), action: action.to_owned(), args, _place: None }
        }
        _ if line.starts_with('/') => bail!("{HELP}"),
        _ => Request::Say(line.to_owned()),
    })
}

fn report(answer: &Answer, is_service: bool, out: &mut impl Write) -> std::io::Result<()> {
    if answer.placed {
        writeln!(out, "order: {}", json!(answer.order))?;
    }
    let doer = if is_service { "simulated service" } else { "robot" };
    answer.commands.iter().try_for_each(|it| writeln!(out, "{doer}: {} {}", it.action, json!(it.args)))?;
    answer.alerts.iter().try_for_each(|alert| writeln!(out, "staff: {}", alert.text))?;
    answer.replies.iter().try_for_each(|reply| writeln!(out, "kiosk: {reply}"))
}

fn explain(answer: &Answer, out: &mut impl Write) -> std::io::Result<()> {
    answer.decisions.iter().flat_map(explanation).try_for_each(|line| writeln!(out, "{line}"))
}

pub fn explanation(decision: &understudy_wire::Decision) -> Vec<String> {
    let understudy_wire::Decision { step, goal, performance, line, rejected } = decision;
    let rivals = rejected.iter().map(|rival| format!("  not \"{}\": {} ({})", rival.step, rival.reason, rival.critic));
    std::iter::once(format!("{step}: goal {goal}, from {performance}:{line}")).chain(rivals).collect()
}
