//! `understudy check`: finds the mistakes in a scenario, a menu or a profile. It needs no hardware, and a
//! model only to run the checks of an owner's own teaching.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use understudy_learn::checks::OwnCheck;
use understudy_learn::particulars::leaks;
use understudy_learn::suggest::Meanings;
use understudy_menu::{Menu, MenuEntry, Tax};
use understudy_script::{Mode, Script};
use understudy_speech::Embedder;
use understudy_visit::Repertoire;
use understudy_wire::Currency;

use super::ScenarioArgs;
use crate::robot::RobotProfile;
use crate::runtime::Profile;
use crate::studio::{CHECKS, examine};
use crate::text_file;

/// Validate a scenario, menu, device profile or robot profile.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// Print the menu as it was read
    #[arg(long)]
    show_menu: bool,
    /// A device profile, to check together with the scenario and menu that it names
    #[arg(long, value_name = "NAME|FILE")]
    device: Option<String>,
    /// A robot profile, to check against the scenario and the place [default: the device profile's]
    #[arg(long, value_name = "NAME|FILE")]
    robot_profile: Option<String>,
    #[command(flatten)]
    scenario: ScenarioArgs,
}

pub fn run(args: Args) -> Result<()> {
    let profile = args.device.as_deref().map(Profile::load).transpose()?.unwrap_or_default();
    profile.look()?;
    let flags = args.scenario.or(&profile);
    let repertoire = flags.repertoire()?;
    let (scenario, menu) = (&repertoire.scenario, &repertoire.menu);
    let robot_profile = args.robot_profile.or(profile.robot_profile.clone());
    let layout = flags.layout(&repertoire, &RobotProfile::load_if_named(robot_profile.as_deref())?)?;
    profile.check_floor(layout.as_ref())?;
    menu.warnings.iter().cloned().chain(warnings(&repertoire)).for_each(|warning| eprintln!("warning: {warning}"));
    let out = &mut std::io::stdout().lock();
    let steps: usize = scenario.performances.iter().map(|performance| performance.steps.len()).sum();
    writeln!(out, "{}: {} performances, {steps} steps", scenario.title, scenario.performances.len())?;
    if !menu.items.is_empty() {
        writeln!(out, "Menu: {} items, {} options", menu.items.len(), menu.options.len())?;
    }
    if !repertoire.answers.is_empty() {
        writeln!(out, "Answers: {}", repertoire.answers.len())?;
    }
    if repertoire.has_forms() {
        understudy_learn::lessons_in_words(&repertoire).iter().try_for_each(|line| writeln!(out, "{line}"))?;
    }
    if let Some(name) = robot_profile {
        let places =
            layout.map_or_else(|| format!("{:?}", repertoire.place), |it| format!("{} tables", it.tables.len()));
        writeln!(out, "Robot: {name} fits this scenario at {places}")?;
    }
    if args.show_menu {
        show(menu, repertoire.currency, out)?;
    }
    run_checks(&repertoire, &Path::new(flags.name()).join(CHECKS), out)
}

/// Tries plain orders, the answers and the owner's own checks, if the owner has taught anything.
fn run_checks(repertoire: &Repertoire, sheet: &Path, out: &mut impl Write) -> Result<()> {
    let own = if sheet.exists() { OwnCheck::parse(&text_file::read(sheet)?)? } else { Vec::new() };
    let scenario = &repertoire.scenario;
    let scenes = || scenario.performances.iter().filter(|it| it.is_owners() && !repertoire.has_forms());
    if own.is_empty() && repertoire.answers.is_empty() && scenes().next().is_none() {
        return Ok(());
    }
    let mut embedder = match Embedder::installed() {
        Ok(embedder) => embedder,
        Err(why) => return Ok(writeln!(out, "Checks: not run, because {why:#}")?),
    };
    let embed = &mut |texts: &[String]| embedder.embed(texts).unwrap_or_default();
    let meanings = &mut Meanings::new(&repertoire.menu, embed);
    for performance in scenes() {
        for (at, leak) in leaks(&Script::of(performance, scenario), scenario, meanings) {
            eprintln!("warning: {}:{}: {leak}", performance.file, performance.steps[at].line);
        }
    }
    let report = examine(repertoire.clone(), &own, meanings).alone(meanings);
    writeln!(out, "Checks: {} of {} pass", report.count - report.failures.len() - report.not_yet.len(), report.count)?;
    report.not_yet.iter().for_each(|failure| eprintln!("warning: {failure}"));
    ensure!(report.failures.is_empty(), "a check in {} fails\n  {}", sheet.display(), report.failures.join("\n  "));
    Ok(())
}

/// What is allowed and is probably not meant.
fn warnings(repertoire: &Repertoire) -> impl Iterator<Item = String> {
    let (scenario, memory) = (&repertoire.scenario, &repertoire.memory);
    scenario.all_acts().filter_map(move |token| {
        let kind = scenario.kind(token);
        match memory.recordings(token) {
            [] if kind.mode != Mode::Failure => {
                Some(format!("no performance shows \"{kind}\", so the kiosk does not know it"))
            }
            [only] if kind.mode == Mode::Speech => {
                let is_alike = |other: &understudy_script::StepKind| {
                    other.role == kind.role && strsim::damerau_levenshtein(&other.name, &kind.name) == 1
                };
                let (file, line) = (&scenario.performances[only.performance].file, only.step(scenario).line);
                let meant = &scenario.kind(scenario.find(is_alike)?).name;
                Some(format!(
                    "{file}:{line}: only this line is in the set \"{}\"; did you mean \"{meant}\"?",
                    kind.name
                ))
            }
            _ => None,
        }
    })
}

fn show(menu: &Menu, currency: Currency, out: &mut impl Write) -> std::io::Result<()> {
    let row = |entry: &MenuEntry| {
        let price = entry.price.map_or_else(|| "no price".to_owned(), |it| it.figure(currency));
        let allergens =
            entry.allergens.as_ref().map_or_else(|| "unknown".to_owned(), |it| format!("[{}]", it.join(", ")));
        let usual = entry.comes_with.iter().map(|&it| menu.option(it).entry.name.clone());
        let parts = entry.parts.iter().map(|part| match (part.label(menu), part.usual()) {
            (group, Some(usual)) if !part.is_fixed() => format!("{group}={}", menu.item(usual).name),
            (name, _) => name.to_owned(),
        });
        let percent = |rate: u32| f64::from(rate) / 1e4;
        let Tax { rate, takeaway_rate, is_added } = entry.tax;
        let tax = format!(
            "{}%, to take away {}%, {}",
            percent(rate),
            percent(takeaway_rate),
            if is_added { "added" } else { "included" }
        );
        let more = [
            ("comes with", usual.collect::<Vec<_>>().join(", ")),
            ("parts", parts.collect::<Vec<_>>().join(", ")),
            ("upcharge", if entry.upcharge.is_zero() { String::new() } else { entry.upcharge.figure(currency) }),
            ("diet", entry.diets.join(", ")),
            ("tax", if rate + takeaway_rate > 0 { tax } else { String::new() }),
        ];
        let more: String =
            more.iter().filter(|(_, said)| !said.is_empty()).map(|(what, said)| format!("; {what} {said}")).collect();
        let stock = if entry.available { more } else { more + "; sold out" };
        format!(
            "{} ({}): {price}; also [{}]; allergens {allergens}{stock}",
            entry.name,
            entry.group,
            entry.aliases.join(", ")
        )
    };
    menu.items.iter().try_for_each(|item| writeln!(out, "  {}", row(item)))?;
    for option in &menu.options {
        let targets = option.for_items.iter().map(|&item| &menu.item(item).name).chain(&option.for_groups);
        let targets = targets.map(String::as_str).collect::<Vec<_>>().join(", ");
        writeln!(out, "  option {}; pick {} for {targets}", row(&option.entry), option.pick)?;
    }
    menu.timed_rows()
        .try_for_each(|(entry, hours)| writeln!(out, "  {}: {}", understudy_english::hours_in_words(hours), row(entry)))
}
