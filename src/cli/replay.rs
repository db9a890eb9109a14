//! `understudy replay`: reruns stored visits through the core, and explains each decision.

use std::io::Write;

use anyhow::{Result, bail, ensure};
use jiff::tz::TimeZone;

use super::journal::JournalArgs;
use super::models::ModelArgs;
use crate::journal::{Entry, Journal, StoredVisit};
use crate::runtime::{Kiosk, Stage, deeds};
use crate::visit::{Effect, Input};

/// List the visits in the journal, or rerun some and explain them. Nothing is sent or said.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// A visit's id or the start of it, or last, or all [default: list them]
    visit: Option<String>,
    #[command(flatten)]
    journal: JournalArgs,
}

pub fn run(args: Args) -> Result<()> {
    let journal = args.journal.open()?;
    let (mut visits, out) = (journal.visits()?, &mut std::io::stdout().lock());
    match args.visit.as_deref() {
        None => return visits.iter().try_for_each(|visit| Ok(writeln!(out, "{}", heading(visit))?)),
        Some("all") => {}
        Some("last") => drop(visits.drain(..visits.len().saturating_sub(1))),
        Some(id) => visits.retain(|visit| visit.opening.visit.0.starts_with(id)),
    }
    let Some(first) = visits.first() else { bail!("the journal has no such visit; `understudy replay` lists them") };
    let mut kiosk = Kiosk::open(&journal.stage(first)?, || ModelArgs::default().embedder(), 0)?;
    let mut differing = 0;
    for visit in &visits {
        kiosk = kiosk.on(&journal.stage::<Stage>(visit)?)?.at(&visit.opening);
        differing += usize::from(!rerun(&journal, visit, &mut kiosk, out)?);
    }
    ensure!(differing == 0, "{differing} of {} visits went otherwise; another version recorded them", visits.len());
    Ok(writeln!(out, "Every decision is the same as it was.")?)
}

fn heading(visit: &StoredVisit) -> String {
    let began = visit.began.to_zoned_datetime(TimeZone::system()).strftime("%F %T");
    format!("{}  {began}{}", visit.opening.visit, if visit.is_open { "  (unfinished)" } else { "" })
}

/// Gives whether it went as it did before. It stops where it does not.
fn rerun(journal: &Journal, visit: &StoredVisit, kiosk: &mut Kiosk, out: &mut impl Write) -> Result<bool> {
    // Guests' words must not be able to command the terminal.
    let mut print = |line: String| writeln!(out, "{}", line.replace(char::is_control, " "));
    print(heading(visit))?;
    let entries = journal.inputs(visit)?;
    let start = entries.first().map(|entry| entry.at).unwrap_or_default();
    for Entry { at, input, deeds: before, .. } in entries {
        let effects = kiosk.step(at, input.clone());
        let is_same = effects.as_ref().is_ok_and(|effects| deeds(effects) == before);
        if !(before.is_empty() && is_same && matches!(input, Input::Tick | Input::Touch | Input::SpeechStarted)) {
            print(format!("{:7.1} s  {}", at.saturating_sub(start).as_secs_f32(), describe(&input)))?;
        }
        effects.iter().flatten().flat_map(explain).try_for_each(|line| print(format!("{:11}{line}", "")))?;
        if !is_same {
            print(format!("That differs from what happened, which was: {}", before.join(" / ")))?;
            return Ok(false);
        }
    }
    print(String::new())?;
    Ok(true)
}

fn describe(input: &Input) -> String {
    match input {
        Input::Say { words, .. } => format!("typed \"{words}\""),
        Input::Heard(Some(hearing)) => format!("heard \"{}\" with confidence {:.2}", hearing.words, hearing.confidence),
        Input::Choose { index, .. } => format!("tapped option {}", index + 1),
        Input::Tick => "time passed".to_owned(),
        Input::Restarted { is_late, .. } => format!("restarted{}", if *is_late { " after a long outage" } else { "" }),
        other => serde_json::json!(other).to_string(),
    }
}

fn explain(effect: &Effect) -> Vec<String> {
    match effect {
        Effect::Decided(decision) => super::chat::explanation(decision),
        other => deeds(std::slice::from_ref(other)),
    }
}
