//! `understudy new`: a scenario folder of one's own.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use toml_edit::{DocumentMut, value};

use crate::corpus;
use crate::studio::{CHECKS, Folder};

/// Start a scenario folder from a bundled scenario and a menu.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What to start from: restaurant, counter, mars-escape, or another folder
    #[arg(long, value_name = "NAME|DIR", default_value = "restaurant")]
    scenario: String,
    /// Your menu, as CSV or .xlsx [default: the scenario's]
    #[arg(long, value_name = "FILE")]
    menu: Option<PathBuf>,
    /// Your questions and answers, as CSV or .xlsx
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// The name at the top of the screen
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let corpus = corpus::read(&args.scenario, args.menu.as_deref(), args.answers.as_deref())?;
    let menu = corpus.parse()?.menu;
    let mut settings: DocumentMut = corpus.settings.text.parse()?;
    if let Some(title) = args.title {
        settings["title"] = value(title);
    }
    // Those lines order from the old menu.
    if args.menu.is_some() {
        settings.remove("demo");
    }
    let checks = Some(std::path::Path::new(&args.scenario).join(CHECKS)).filter(|it| it.exists());
    let checks = checks.map(|path| crate::text_file::read(&path)).transpose()?;
    let sheets = [
        (CHECKS, &checks),
        ("menu.csv", &corpus.menu),
        ("fields.csv", &corpus.fields),
        (corpus::ANSWERS, &corpus.answers),
    ];
    let sheets: Vec<_> = sheets.into_iter().filter_map(|(name, sheet)| Some((name, sheet.as_ref()?))).collect();
    Folder::create(&args.folder, &settings.to_string(), &sheets, |folder| {
        corpus.performances.iter().try_for_each(|source| folder.put(source.stem(), &source.text))
    })?;
    let (folder, items, count) = (args.folder.display(), menu.items.len(), corpus.performances.len());
    let path = if args.folder.is_relative() { format!("./{folder}") } else { folder.to_string() };
    writeln!(std::io::stdout(), "Made {folder}, with {items} items and {count} performances.")?;
    Ok(writeln!(std::io::stdout(), "  understudy run --scenario {path:?}\n  understudy studio --scenario {path:?}")?)
}
