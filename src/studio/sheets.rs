//! Changes to the owner's sheets: an answer, a check, or another name for a dish.

use anyhow::{Context, Result, bail, ensure};
use understudy_forms::OwnAnswer;
use understudy_learn::checks::OwnCheck;
use understudy_menu::Menu;
use understudy_problem::Source;
use understudy_script::slug;
use understudy_sheet::{Layout, with_cells, without_row};

use super::folder::{CHECKS, MENU};
use super::refusal::{Refusal, in_words};
use super::{Change, Folder};
use crate::corpus::ANSWERS;

fn sheet(folder: &Folder, file: &str, layout: &Layout) -> Result<Source> {
    Ok(folder.source(file)?.unwrap_or_else(|| Source::new(file, layout.columns.join(","))))
}

/// A cell that starts with "#" would make its row a comment.
fn cell(text: &str) -> String {
    text.trim_start_matches(|c: char| c == '#' || c.is_whitespace()).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Adds an answer, or replaces the one whose first question `was` this. New wordings of a known answer join its row.
pub fn put_answer(folder: &Folder, was: Option<&str>, questions: &str, answer: &str) -> Result<Change> {
    let source = sheet(folder, ANSWERS, &OwnAnswer::LAYOUT)?;
    let (known, answer) = (OwnAnswer::parse(&source)?, cell(answer));
    let mut questions: Vec<String> = questions.split(['\n', '|']).map(cell).filter(|it| !slug(it).is_empty()).collect();
    ensure!(!questions.is_empty(), Refusal::of("question", "Write what a guest would ask."));
    ensure!(!answer.is_empty(), Refusal::of("answer", "Write what the kiosk should say."));
    let mut row = known.iter().find(|it| Some(it.questions[0].as_str()) == was);
    // "Yes." may answer many questions.
    let says_the_same = |it: &&OwnAnswer| it.answer == answer && (answer.contains(' ') || it.questions == questions);
    if let Some(same) = known.iter().find(says_the_same).filter(|_| row.is_none()) {
        questions.retain(|new| same.questions.iter().all(|old| slug(old) != slug(new)));
        (questions, row) = ([&same.questions[..], &questions].concat(), Some(same));
    }
    let cells = [("question", &*questions.join("|")), ("answer", &answer)];
    let text = with_cells(&source, &OwnAnswer::LAYOUT, row.map(|it| it.line), &cells)?;
    if let Some(problem) = OwnAnswer::parse(&Source::new(ANSWERS, &text)).err().and_then(|mut it| it.0.pop()) {
        bail!(Refusal::of(
            if problem.message.starts_with("this answer") { "answer" } else { "question" },
            in_words(&problem)
        ));
    }
    Ok(Change::of(format!("Answered “{}”", questions[0]), ANSWERS, Some(text)))
}

pub fn remove_answer(folder: &Folder, question: &str) -> Result<Change> {
    let source = sheet(folder, ANSWERS, &OwnAnswer::LAYOUT)?;
    let Some(row) = OwnAnswer::parse(&source)?.into_iter().find(|it| it.questions[0] == question) else {
        return Ok(Change::default());
    };
    let text = without_row(&source, &OwnAnswer::LAYOUT, row.line)?;
    Ok(Change::of(format!("Removed the answer to “{question}”"), ANSWERS, Some(text)))
}

pub fn add_check(folder: &Folder, turns: &[String], leads_to: &str) -> Result<Change> {
    let (words, after) = turns.split_last().context("try some words first")?;
    ensure!(!cell(leads_to).is_empty(), Refusal::of("leads_to", "Write some words that the reply must have."));
    let source = sheet(folder, CHECKS, &OwnCheck::LAYOUT)?;
    let same = OwnCheck::parse(&source)?.into_iter().find(|it| it.words == cell(words) && it.after == after);
    let cells = [("words", &*cell(words)), ("leads to", &cell(leads_to)), ("after", &after.join("|"))];
    let text = with_cells(&source, &OwnCheck::LAYOUT, same.map(|it| it.line), &cells)?;
    Ok(Change::of(format!("Added a check of “{words}”"), CHECKS, Some(text)))
}

pub fn remove_check(folder: &Folder, check: &OwnCheck) -> Result<Change> {
    let source = sheet(folder, CHECKS, &OwnCheck::LAYOUT)?;
    let is_same = |it: &OwnCheck| OwnCheck { line: check.line, ..it.clone() } == *check;
    let Some(row) = OwnCheck::parse(&source)?.into_iter().find(is_same) else { return Ok(Change::default()) };
    let text = without_row(&source, &OwnCheck::LAYOUT, row.line)?;
    Ok(Change::of(format!("Removed the check of “{}”", row.words), CHECKS, Some(text)))
}

pub fn add_alias(folder: &Folder, dish: &str, alias: &str) -> Result<Change> {
    let alias = cell(&alias.replace('|', " "));
    ensure!(!slug(&alias).is_empty(), Refusal::of("alias", "Write what guests call it."));
    let source =
        folder.source(MENU)?.context("the menu is a workbook, so add the name to its aliases column yourself")?;
    let text = Menu::with_alias(&source, dish, &alias).map_err(|it| Refusal::of("dish", in_words(&it.0[0])))?;
    Menu::parse(&Source::new(MENU, &text)).map_err(|it| Refusal::of("alias", in_words(&it.0[0])))?;
    Ok(Change::of(format!("Made “{alias}” a name for the {dish}"), MENU, Some(text)))
}
