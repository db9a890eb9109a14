//! A scenario's folder, which a person may be editing too.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use toml_edit::{Array, DocumentMut, Item, Table, value};
use understudy_problem::{Problem, Source};
use understudy_script::{Scenario, Script, slug};
use understudy_visit::{Corpus, Repertoire};

use crate::{corpus, text_file};

const LONGEST_NAME: usize = 60;

pub struct Folder(PathBuf);

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        ensure!(
            path.join("scenario.toml").is_file(),
            "{} is no scenario folder; make one with `understudy new DIR`",
            path.display()
        );
        Ok(Self(path.to_owned()))
    }

    /// Makes a folder that is whole or not there. `sheets` are its menu and its fields, by file name, and `fill` adds the performances.
    pub fn create(
        path: &Path,
        settings: &str,
        sheets: &[(&str, &Source)],
        fill: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        Self::check_free(path)?;
        let unwritable = || format!("cannot make {}; choose another folder", path.display());
        let absolute = std::path::absolute(path)?;
        let parent = absolute.parent().with_context(unwritable)?;
        std::fs::create_dir_all(parent).with_context(unwritable)?;
        let scratch = tempfile::tempdir_in(parent).with_context(unwritable)?;
        let folder = Self(scratch.path().join("scenario"));
        std::fs::create_dir_all(folder.0.join("performances"))?;
        std::fs::write(folder.0.join("scenario.toml"), settings)?;
        sheets.iter().try_for_each(|(name, sheet)| std::fs::write(folder.0.join(name), &sheet.text))?;
        fill(&folder)?;
        folder.corpus()?.parse()?;
        std::fs::rename(&folder.0, path).with_context(unwritable)
    }

    pub fn check_free(path: &Path) -> Result<()> {
        let is_free = path.read_dir().map_or(!path.exists(), |mut entries| entries.next().is_none());
        ensure!(is_free, "{} is there already; name a new or empty folder", path.display());
        Ok(())
    }

    fn corpus(&self) -> Result<Corpus> {
        corpus::in_folder(&self.0, None)
    }

    /// All that is sound, and the mistakes in the performances that were left out.
    pub fn load(&self) -> Result<(Repertoire, Vec<Problem>)> {
        let mut corpus = self.corpus()?;
        corpus
            .performances
            .iter_mut()
            .for_each(|it| it.name = it.name.rsplit('/').next().unwrap_or_default().to_owned());
        let problems = corpus.parse().err().unwrap_or_default().0;
        corpus.performances.retain(|source| problems.iter().all(|problem| problem.file != source.name));
        Ok((Repertoire::new(corpus.parse()?, "studio", understudy_wire::Currency::USD), problems))
    }

    pub fn declarations(&self) -> Result<Scenario> {
        Ok(corpus::without_performances(&self.0, None)?.bare_scenario()?)
    }

    fn path_of(&self, file: &str) -> Result<PathBuf> {
        let is_plain = !file.contains('/') && !file.starts_with('.') && file.to_lowercase().ends_with(".txt");
        ensure!(is_plain, "{file:?} is no performance's name");
        Ok(self.0.join("performances").join(file))
    }

    /// With the version that [`Self::save`] asks for.
    pub fn read(&self, file: &str) -> Result<(Script, String)> {
        let source = text_file::read(&self.path_of(file)?)?;
        Ok((Script::parse(&source, &self.declarations()?)?, version(&source.text)))
    }

    /// Gives the new version.
    pub fn save(&self, file: &str, read_as: &str, script: &Script) -> Result<String> {
        let path = self.path_of(file)?;
        ensure!(
            version(&text_file::read(&path)?.text) == read_as,
            "{file} has changed since it was opened, so nothing was saved; open it again, or save yours as a copy"
        );
        self.write(&path, script)
    }

    /// Gives the new file's name.
    pub fn add(&self, script: &Script) -> Result<String> {
        let file = self.free_name(&script.title);
        self.write(&self.path_of(&file)?, script)?;
        Ok(file)
    }

    /// For a folder that is still being made, in which nothing needs checking or syncing one by one.
    pub fn put(&self, title: &str, text: &str) -> Result<()> {
        Ok(std::fs::write(self.path_of(&self.free_name(title))?, text)?)
    }

    fn free_name(&self, title: &str) -> String {
        let stem: String = slug(&deunicode::deunicode(title)).chars().take(LONGEST_NAME).collect();
        let stem = if stem.is_empty() { "scene" } else { &stem };
        let mut names = (1..).map(|nth| if nth == 1 { format!("{stem}.txt") } else { format!("{stem}-{nth}.txt") });
        names.find(|name| !self.0.join("performances").join(name).exists()).unwrap_or_default()
    }

    /// Writes nothing that the kiosk would refuse. A new event is declared as an aside.
    fn write(&self, path: &Path, script: &Script) -> Result<String> {
        let corpus = corpus::without_performances(&self.0, None)?;
        let (before, declared) = (&corpus.settings, corpus.bare_scenario()?);
        let mut used: Vec<&String> = script.cues.iter().filter_map(|cue| script.events.get(cue.event?)).collect();
        used.sort();
        used.dedup();
        used.retain(|name| declared.events.iter().all(|event| event.name != **name));
        let settings = Source::new(&before.name, with_asides(&before.text, &used)?);
        let scenario = Scenario::parse(&settings, &[], declared.vocabulary)?;
        let source = Source::new(path.file_name().unwrap_or_default().display().to_string(), script.to_text(&scenario));
        let reread = Script::parse(&source, &scenario)?;
        ensure!(reread.cues.len() == script.cues.len(), "a step would be read as something else; check its role");
        if !used.is_empty() {
            text_file::write(Path::new(&settings.name), &settings.text)?;
        }
        text_file::write(path, &source.text)?;
        Ok(version(&source.text))
    }
}

fn version(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

/// Comments and layout stay as they are.
fn with_asides(settings: &str, names: &[&String]) -> Result<String> {
    let mut document: DocumentMut = settings.parse()?;
    for name in names {
        ensure!(
            slug(name) == **name && !name.is_empty(),
            "name the event {name:?} with small letters, digits and \"-\""
        );
        let events = document.entry("events").or_insert(Item::Table(Table::new()));
        events["asides"].or_insert(value(Array::new())).as_array_mut().context("`asides` is no list")?.push(*name);
    }
    Ok(document.to_string())
}

#[cfg(test)]
mod tests {
    use understudy_script::Cue;

    use super::*;

    #[test]
    fn it_keeps_to_its_folder_and_overwrites_nothing_that_has_changed_or_with_anything_unsound() {
        let home = tempfile::tempdir().unwrap();
        let (path, settings) =
            (home.path().join("shop"), format!("# Ours.\n{}", understudy_visit::testing::settings("").text));
        Folder::create(&path, &settings, &[("menu.csv", &Source::new("menu.csv", "name\ntea\n"))], |_| Ok(())).unwrap();
        assert!(Folder::create(&path, "", &[], |_| Ok(())).unwrap_err().to_string().contains("there already"));
        let folder = Folder::open(&path).unwrap();
        let mut script = Script { title: "../Tea?".into(), source: "a test".into(), ..Script::default() };
        let event = script.begin("greeting");
        script.cues.push(Cue { event, ..Cue::says("guest", "Hello.") });
        assert_eq!([folder.add(&script).unwrap(), folder.add(&script).unwrap()], ["tea.txt", "tea-2.txt"]);
        assert_eq!(folder.corpus().unwrap().settings.text, settings.replace("['aside']", "['aside', \"greeting\"]"));
        assert!(folder.read("../../other.txt").is_err());

        let (_, first) = folder.read("tea.txt").unwrap();
        script.cues[0].name = "hello".into();
        let second = folder.save("tea.txt", &first, &script).unwrap();
        assert!(folder.save("tea.txt", &first, &Script::default()).unwrap_err().to_string().contains("has changed"));
        let unsound = Script { cues: vec![Cue::does("guest", "fly")], ..script.clone() };
        assert!(folder.save("tea.txt", &second, &unsound).unwrap_err().to_string().contains("no action"));
        assert_eq!(folder.read("tea.txt").unwrap(), (script, second));

        std::fs::write(path.join("performances/broken.txt"), "nonsense").unwrap();
        let (repertoire, problems) = folder.load().unwrap();
        assert_eq!((repertoire.scenario.performances.len(), problems[0].file.as_str()), (2, "broken.txt"));
    }
}
