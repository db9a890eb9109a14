//! The desk with the real embedder, on menus that are not bundled.

mod editing;
mod teaching;

use std::path::Path;

use serde_json::{Value, json};
use tempfile::TempDir;
use understudy_learn::suggest::Meanings;
use understudy_speech::Embedder;

use super::*;
use crate::corpus;

struct Studio<'a, 'm> {
    desk: Desk,
    meanings: &'a mut Meanings<'m>,
    home: TempDir,
}

fn with_meanings(test: impl FnOnce(&mut Meanings)) {
    let mut embedder = Embedder::installed().unwrap();
    test(&mut Meanings::new(&Default::default(), &mut |texts| embedder.embed(texts).unwrap()));
}

fn with_cafe(test: impl FnOnce(&mut Studio)) {
    with_meanings(|meanings| test(&mut Studio::new("counter", "cafe", meanings)));
}

fn desk(home: &TempDir) -> Desk {
    let folder = Folder::open(&home.path().join("shop")).unwrap();
    let visits = Visits::new(Box::new(|()| anyhow::bail!("no journal")), Box::new(|_| anyhow::bail!("no kiosk")));
    Desk { take: Take::resume(&folder), gate: Gate::new(folder), visits }
}

impl<'a, 'm> Studio<'a, 'm> {
    fn new(scenario: &str, menu: &str, meanings: &'a mut Meanings<'m>) -> Self {
        let corpus = corpus::read(scenario, Some(Path::new(&format!("tests/menus/{menu}.csv"))), None).unwrap();
        let (home, sheets) = (TempDir::new().unwrap(), [("menu.csv", corpus.menu.as_ref().unwrap())]);
        let fill = |folder: &Folder| corpus.performances.iter().try_for_each(|it| folder.put(it.stem(), &it.text));
        Folder::create(&home.path().join("shop"), &corpus.settings.text, &sheets, fill).unwrap();
        Self { desk: desk(&home), meanings, home }
    }

    fn try_to(&mut self, request: Value) -> Result<Value, Refusal> {
        self.desk.answer(serde_json::from_value(request).unwrap(), self.meanings).map_err(Refusal::from_error)
    }

    fn ask(&mut self, request: Value) -> Value {
        self.try_to(request.clone()).unwrap_or_else(|refusal| panic!("{request}: {refusal}"))
    }

    /// The guest speaks first, and the two take turns.
    fn play(&mut self, lines: &[&str]) {
        let own = self.desk.gate.folder.declarations().unwrap();
        let roles = [understudy_script::PlayedBy::Guest, understudy_script::PlayedBy::Kiosk].map(|it| own.role_of(it));
        for (words, role) in lines.iter().zip(roles.iter().cycle()) {
            self.ask(json!({"play": {"say": {"role": role, "words": words}}}));
        }
    }

    /// Gives the file's path and its text.
    fn teach(&mut self, lines: &[&str]) -> (String, String) {
        self.play(lines);
        let kept =
            self.try_to(json!({"keep": {"title": "", "cast": ""}})).unwrap_or_else(|why| panic!("{lines:?}: {why}"));
        let file = kept[1].as_str().unwrap().to_owned();
        let text = self.text(&file);
        (file, text)
    }

    fn text(&self, file: &str) -> String {
        self.desk.gate.folder.text(file).unwrap().unwrap_or_default()
    }

    fn trial(&mut self, turns: &[&str]) -> Value {
        self.ask(json!({"try": {"turns": turns}}))
    }

    fn replies(&mut self, turns: &[&str]) -> String {
        self.trial(turns)["replies"].to_string()
    }
}
