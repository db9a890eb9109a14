//! `understudy replay`: prints stored visits with the reason for each decision, or compares them with today's.

use std::io::Write;

use anyhow::{Result, bail, ensure};
use jiff::tz::TimeZone;
use understudy_speech::Embedder;
use understudy_visit::Input;

use super::chat::explanation;
use super::journal::JournalArgs;
use crate::journal::{Journal, JournalEntry, StoredVisit};
use crate::runtime::{Kiosk, Setup, deeds};

/// List the visits in the journal, or print some with the reason for each decision. Nothing is sent or said.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// A visit's id or the start of it, or last, or all [default: list them]
    visit: Option<String>,
    /// Also run the inputs through this version, and fail where it decides otherwise
    #[arg(long, requires = "visit")]
    rerun: bool,
    #[command(flatten)]
    journal: JournalArgs,
}

pub fn run(args: Args) -> Result<()> {
    let journal = args.journal.open()?;
    let (mut visits, out) = (journal.visits()?, &mut std::io::stdout().lock());
    super::journal::warn_of_troubles(&journal);
    match args.visit.as_deref() {
        None => return visits.iter().try_for_each(|visit| Ok(writeln!(out, "{}", heading(visit))?)),
        Some("all") => {}
        Some("last") => drop(visits.drain(..visits.len().saturating_sub(1))),
        Some(id) => visits.retain(|visit| visit.opening.visit.0.starts_with(id)),
    }
    let Some(first) = visits.first() else { bail!("the journal has no such visit; `understudy replay` lists them") };
    if !args.rerun {
        return visits.iter().try_for_each(|visit| print_visit(&journal, visit, None, out).map(drop));
    }
    let mut kiosk = Kiosk::open(&journal.stage(first)?, Embedder::installed, 0)?;
    let mut differing = 0;
    for visit in &visits {
        kiosk = kiosk.on(&journal.stage::<Setup>(visit)?)?.at(&visit.opening);
        differing += usize::from(!print_visit(&journal, visit, Some(&mut kiosk), out)?);
    }
    ensure!(differing == 0, "{differing} of {} visits went otherwise; another version recorded them", visits.len());
    Ok(writeln!(out, "Every decision is the same as it was.")?)
}

fn heading(visit: &StoredVisit) -> String {
    let began = visit.began.to_zoned_datetime(TimeZone::system()).strftime("%F %T");
    format!("{}  {began}{}", visit.opening.visit, if visit.is_open { "  (unfinished)" } else { "" })
}

/// With a kiosk, it reruns each input until one goes otherwise, and gives whether none did.
fn print_visit(
    journal: &Journal,
    visit: &StoredVisit,
    mut kiosk: Option<&mut Kiosk>,
    out: &mut impl Write,
) -> Result<bool> {
    // Guests' words must not be able to command the terminal.
    let mut print = |line: String| writeln!(out, "{}", line.replace(understudy_problem::is_disruptive, " "));
    print(heading(visit))?;
    let (entries, mut is_same) = (journal.inputs(visit)?, true);
    let start = entries.iter().flatten().next().map(|entry| entry.at).unwrap_or_default();
    for entry in entries {
        let Some(entry) = entry else {
            is_same &= kiosk.take().is_none();
            print(format!("{:11}(an input that cannot be read)", ""))?;
            continue;
        };
        if !(entry.deeds.is_empty() && matches!(entry.input, Input::Tick | Input::Touch | Input::SpeechStarted)) {
            print(format!("{:7.1} s  {}", entry.at.saturating_sub(start).as_secs_f32(), describe(&entry.input)))?;
        }
        explain(&entry).into_iter().try_for_each(|line| print(format!("{:11}{line}", "")))?;
        // The journal has only the scenario that the visit began with.
        kiosk.take_if(|_| entry.input == Input::Retaught);
        let today = kiosk.as_mut().map(|kiosk| kiosk.advance(entry.at, entry.input));
        let today =
            today.map(|effects| effects.map_or_else(|refusal| vec![format!("refused: {refusal}")], |it| deeds(&it)));
        if let Some(today) = today.filter(|today| *today != entry.deeds) {
            print(format!("This version differs from what happened. It gives: {}", today.join(" / ")))?;
            (kiosk, is_same) = (None, false);
        }
    }
    print(String::new())?;
    Ok(is_same)
}

fn describe(input: &Input) -> String {
    match input {
        Input::Say { words, .. } => format!("typed \"{words}\""),
        Input::Heard(Some(hearing)) => format!("heard \"{}\" with confidence {:.2}", hearing.words, hearing.confidence),
        Input::Choose { index, .. } => format!("tapped option {}", index + 1),
        Input::Statement(tab) => {
            let states =
                tab.orders.iter().map(|it| it.state.map_or_else(|| "unanswered".to_owned(), |it| it.to_string()));
            let [total, paid] = [tab.total, tab.paid].map(|amount| amount.written(tab.currency));
            format!("the account has {total} with {paid} paid; orders: {}", states.collect::<Vec<_>>().join(", "))
        }
        Input::Retaught => "the scenario was changed, so the rest cannot be rerun".to_owned(),
        Input::Tick => "time passed".to_owned(),
        Input::Restarted { is_late, .. } => format!("restarted{}", if *is_late { " after a long outage" } else { "" }),
        other => serde_json::json!(other).to_string(),
    }
}

/// The deeds, with each step's reasons in its place where they were stored.
fn explain(entry: &JournalEntry) -> Vec<String> {
    let mut decisions = entry.decisions.iter();
    let lines = |deed: &String| {
        let decision = deed.starts_with("step: ").then(|| decisions.next()).flatten();
        decision.map_or_else(|| vec![deed.clone()], explanation)
    };
    entry.deeds.iter().flat_map(lines).collect()
}
