//! `understudy import`: other records of conversations as a scenario.

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressIterator};
use understudy_learn::checks::Report;
use understudy_learn::import::{Casting, Format, Import, Shuffle, settings_for};
use understudy_learn::suggest::{Meanings, Tagger, suggest_tags};
use understudy_menu::Menu;
use understudy_problem::{Problems, Source};
use understudy_script::{PlayedBy, Scenario, Script};
use understudy_speech::Embedder;
use understudy_visit::{Repertoire, vocabulary};
use understudy_wire::Currency;

use crate::studio::{Folder, Gate, add_all};
use crate::{corpus, text_file};

/// A scenario must have a menu, even if nothing is ordered in it.
const NO_MENU: &str = "name\n# Put here what can be asked for.\nexample item\n";
const MOST_MIB: u64 = 256;
pub const MOST_DIALOGUES_MIB: u64 = 32;

/// Make performances from dialogues, a data set, game logs or transcripts, or a menu from a till's export.
#[derive(clap::Args, Debug)]
pub struct Args {
    #[arg(value_parser = kinds())]
    format: Kind,
    /// A file, or a folder of them
    source: PathBuf,
    /// The scenario folder to make. Transcripts can also go into one that is there. For a menu, the file to write
    #[arg(long, value_name = "DIR|FILE")]
    into: PathBuf,
    /// The menu that the conversations are about
    #[arg(long, value_name = "FILE", required_if_eq("format", "taskmaster"))]
    menu: Option<PathBuf>,
    /// The fields that dialogues are about: a sheet with name, type and values
    #[arg(long, value_name = "FILE", required_if_eq("format", "dialogues"), conflicts_with_all = ["menu", "kiosk", "shuffle"])]
    fields: Option<PathBuf>,
    /// In transcripts, the speaker whose part the kiosk learns [default: Waiter, Clerk, Staff and the like]
    #[arg(long, value_name = "SPEAKER")]
    kiosk: Option<String>,
    /// Scramble the import, as a control for what is learned from it
    #[arg(long, value_name = "WHAT")]
    shuffle: Option<Shuffle>,
}

/// Conversations in some format, or else a menu.
#[derive(Clone, Copy, Debug)]
struct Kind(Option<Format>);

fn kinds() -> impl TypedValueParser<Value = Kind> {
    let menu = PossibleValue::new("menu").help("Clover's inventory workbook or Square's item library");
    let formats = Format::value_variants().iter().filter_map(Format::to_possible_value);
    PossibleValuesParser::new(formats.chain([menu])).map(|name| Kind(Format::from_str(&name, false).ok()))
}

pub fn run(args: Args) -> Result<()> {
    let Kind(Some(format)) = args.format else { return import_menu(&args.source, &args.into) };
    if let Some(fields) = &args.fields {
        ensure!(format == Format::Dialogues, "--fields is only for dialogues");
        return import_role(&args.source, fields, &args.into);
    }
    let existing = Folder::open(&args.into).ok().filter(|_| format == Format::Transcript);
    let known = match &existing {
        Some(folder) => Some(Repertoire::new(folder.contents(&Default::default())?.corpus.parse()?, "", Currency::USD)),
        None => check_new(&args.into, format).map(|()| None)?,
    };
    ensure!(known.is_none() || args.menu.is_none(), "{} has a menu already; leave out --menu", args.into.display());
    let menu_file = args.menu.as_deref().map_or(Ok(Source::new("menu.csv", NO_MENU)), text_file::read_menu)?;
    let menu = known.as_ref().map_or_else(|| Menu::parse(&menu_file), |known| Ok(known.parsed().menu))?;
    let role = |played_by, usual| known.as_ref().map_or(usual, |known| known.scenario.role_of(played_by));
    let casting = Casting {
        speaker: args.kiosk.as_deref(),
        kiosk: role(PlayedBy::Kiosk, "host"),
        guest: role(PlayedBy::Guest, "guest"),
    };

    let files = files(&args.source, format)?;
    let (mut embedder, progress) = (Embedder::installed()?, ProgressBar::new_spinner());
    let embed = &mut |texts: &[String]| {
        progress.inc(1);
        progress.set_message(format!("Sorting lines by meaning: {}", progress.position()));
        embedder.embed(texts).unwrap_or_default()
    };
    let (mut meanings, mut import, mut problems) =
        (Meanings::new(&menu, embed), Import::default(), Problems::default());
    for path in files.iter().progress() {
        if let Err(problem) = import.read(format, &text_file::read_up_to(path, MOST_MIB)?, &casting, &meanings) {
            import.skip(&format!("a file was left out, because {}; {}", problem.message, problem.cure), &problem.file);
            problems.push(problem);
        }
    }
    if import.scripts.is_empty() && !problems.0.is_empty() {
        return Err(Problems::from(problems.0.remove(0)).into());
    }
    ensure!(!import.scripts.is_empty(), "{} has no conversation; check the format", args.source.display());

    if let Some((folder, repertoire)) = existing.zip(known.as_ref()) {
        let tagger = Tagger::learn(repertoire, &mut meanings);
        import.scripts.iter_mut().for_each(|script| suggest_tags(script, repertoire, &tagger, &mut meanings));
        let (change, count) = add_all(&folder, &import.scripts, &meanings)?;
        let saved = Gate::new(folder).save(change, &mut meanings)?;
        progress.finish_and_clear();
        note_unused(&mut import, count);
        let done = format!("Added {count} performances to {}.", args.into.display());
        return report(&import, &done, &saved.report);
    } else {
        import.group(&mut meanings);
        args.shuffle.into_iter().for_each(|what| import.shuffle(what));
        let settings = settings_for(format, &import, &corpus::read("counter", None, None)?.settings.text);
        let scenario = Scenario::parse(&Source::new("scenario.toml", &settings), &[], vocabulary(&Default::default()))?;
        Folder::create(&args.into, &settings, &[("menu.csv", &menu_file)], |folder| {
            import.scripts.iter().try_for_each(|script| folder.put(&script.title, &script.to_text(&scenario)))
        })?;
    }
    progress.finish_and_clear();
    let steps: usize = import.scripts.iter().map(|script| script.cues.len()).sum();
    let (count, folder) = (import.scripts.len(), args.into.display());
    let done = format!(
        "Wrote {count} performances with {steps} steps to {folder}, which is a new scenario with nothing else in it."
    );
    report(&import, &done, &Report::default())
}

/// Transcripts are mostly meant for a scenario that is there, so a name very like one is taken for a slip.
fn check_new(into: &Path, format: Format) -> Result<()> {
    let into = std::path::absolute(into)?;
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_like = |path: &PathBuf| {
        let (own, other) = (name(&into), name(path));
        Folder::open(path).is_ok() && strsim::damerau_levenshtein(&own, &other) <= 1 + other.len() / 8
    };
    let beside = into.parent().and_then(|parent| parent.read_dir().ok()).into_iter().flatten().flatten();
    if let Some(meant) =
        beside.map(|entry| entry.path()).find(is_like).filter(|_| format == Format::Transcript && !into.exists())
    {
        bail!(
            "there is no scenario \"{}\"; did you mean \"{}\"? To start a new one, make its folder first",
            name(&into),
            name(&meant)
        );
    }
    Folder::check_free(&into)
}

fn note_unused(import: &mut Import, added: usize) {
    let junk = |script: &Script| {
        let left_out = script.cues.iter().filter(|cue| cue.junk);
        left_out.map(|cue| format!("{}: \"{}\"", script.title, cue.text)).collect::<Vec<_>>()
    };
    for place in import.scripts.iter().flat_map(junk).collect::<Vec<_>>() {
        import.skip("a line fits no step, and stays in its file as junk", place);
    }
    for _ in added..import.scripts.len() {
        import.skip("a conversation is in the scenario already", "its performances");
    }
}

fn import_menu(export: &Path, into: &Path) -> Result<()> {
    ensure!(!into.exists(), "{} is there already, and may have your own changes; give another name", into.display());
    let imported = understudy_menu::tills::import(&text_file::read_tabs(export)?)?;
    text_file::write(into, &imported.text)?;
    let (out, items, options) = (&mut std::io::stdout().lock(), imported.menu.items.len(), imported.menu.options.len());
    writeln!(out, "Wrote {items} items and {options} options from {}'s export to {}.", imported.till, into.display())?;
    for (title, lines) in [("Left out", imported.left_out), ("Still to add", imported.to_add)] {
        if !lines.is_empty() {
            writeln!(out, "{title}:\n  {}", lines.join("\n  "))?;
        }
    }
    Ok(())
}

fn import_role(dialogues: &Path, fields: &Path, into: &Path) -> Result<()> {
    Folder::check_free(into)?;
    let (dialogues, fields) = (text_file::read_up_to(dialogues, MOST_DIALOGUES_MIB)?, text_file::read(fields)?);
    let count = write_role(&dialogues, &fields, into)?;
    let (out, path) = (&mut std::io::stdout().lock(), Path::new(".").join(into));
    writeln!(out, "Wrote {count} performances to {}.", into.display())?;
    writeln!(out, "  understudy check --scenario {path:?}   shows what was learned")?;
    Ok(writeln!(out, "  understudy chat --scenario {path:?}    lets you try it")?)
}

/// Gives the number of performances.
pub fn write_role(dialogues: &Source, fields: &Source, into: &Path) -> Result<usize> {
    let mut embedder = Embedder::installed()?;
    let embed = &mut |texts: &[String]| embedder.embed(texts).unwrap_or_default();
    let title = understudy_english::label(&into.file_name().unwrap_or_default().to_string_lossy());
    let role = understudy_learn::import::dialogues::import(
        &title,
        dialogues,
        fields,
        &mut Meanings::new(&Menu::default(), embed),
    )?;
    Folder::create(into, &role.settings, &[("fields.csv", fields)], |folder| {
        role.performances.iter().try_for_each(|(name, text)| folder.put(name, text))
    })?;
    Ok(role.performances.len())
}

fn files(source: &Path, format: Format) -> Result<Vec<PathBuf>> {
    if !source.is_dir() {
        return Ok(vec![source.to_owned()]);
    }
    let entries = source.read_dir().with_context(|| format!("cannot read {}", source.display()))?;
    let is_wanted = |path: &PathBuf| {
        path.extension().is_some_and(|it| format.extensions().iter().any(|ending| it.eq_ignore_ascii_case(ending)))
    };
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_wanted).collect();
    ensure!(
        !files.is_empty(),
        "{} has no .{} file; check the folder and the format",
        source.display(),
        format.extensions()[0]
    );
    files.sort();
    Ok(files)
}

fn report(import: &Import, done: &str, checks: &Report) -> Result<()> {
    let out = &mut std::io::stdout().lock();
    writeln!(out, "{done}")?;
    for (title, lines) in [("What changes", &checks.changes), ("Not working yet", &checks.not_yet)] {
        if !lines.is_empty() {
            writeln!(out, "{title}:\n  {}", lines.join("\n  "))?;
        }
    }
    for (why, (count, first)) in &import.skipped {
        writeln!(out, "Skipped {count}: {why} (first at {first})")?;
    }
    Ok(writeln!(out, "Machine-made tags are marked `suggested`. Review them in `understudy studio`.")?)
}
