//! Finds and reads the TOML files of `devices/`, which are bundled by name or are a user's own.

use std::path::Path;

use anyhow::bail;
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use understudy_problem::{Problem, Problems, Source, did_you_mean};

use crate::text_file;

static BUNDLED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/devices");

const FORMAT: i64 = 1;

/// One kind of profile.
pub struct DeviceFile {
    pub called: &'static str,
    /// Within `devices/`.
    pub folder: &'static str,
    /// Where its keys are explained.
    pub manual: &'static str,
}

impl DeviceFile {
    pub fn bundled(&self) -> impl Iterator<Item = &'static str> {
        BUNDLED.get_dir(self.folder).unwrap_or(&BUNDLED).files().filter_map(|file| file.path().file_stem()?.to_str())
    }

    /// A profile's text and, unless it is bundled, its folder.
    pub fn find<'a>(&self, name: &'a str) -> anyhow::Result<(Source, Option<&'a Path>)> {
        let bundled = Path::new(self.folder).join(format!("{name}.toml"));
        if let Some(file) = BUNDLED.get_file(&bundled).filter(|_| !name.contains('/')) {
            return Ok((Source::decode(format!("devices/{}", bundled.display()), file.contents()), None));
        }
        let path = Path::new(name);
        if !path.exists() {
            bail!("no {} {name:?}, bundled or as a file; {}", self.called, did_you_mean(name, self.bundled()));
        }
        Ok((text_file::read(path)?, path.parent()))
    }

    /// The version is read first, because a later format may have keys that this one refuses.
    pub fn parse<T: DeserializeOwned>(&self, source: &Source) -> Result<T, Problems> {
        #[derive(Deserialize)]
        struct Version {
            format: Option<Spanned<i64>>,
        }
        let Version { format } = toml::from_str(&source.text).map_err(|error| self.explain(source, &error))?;
        if format.as_ref().is_none_or(|format| *format.get_ref() != FORMAT) {
            let line = format.map_or(1, |format| source.line_at(format.span().start));
            let cure = format!("start the file with: format = {FORMAT}");
            return Err(source.problem(line, format!("this version reads profiles of format {FORMAT}"), cure).into());
        }
        Ok(toml::from_str(&source.text).map_err(|error| self.explain(source, &error))?)
    }

    fn explain(&self, source: &Source, error: &toml::de::Error) -> Problem {
        let line = source.line_at(error.span().map_or(0, |span| span.start));
        // Serde words it as: unknown field `a`, expected one of `b`, `c`.
        let mut quoted = error.message().split('`').skip(1).step_by(2);
        let usual_cure = format!("write key = value, with text in quotes and a list in [ ]; see {}", self.manual);
        match quoted.next().filter(|_| error.message().starts_with("unknown field")) {
            Some(key) => source.problem(line, format!("no setting {key:?}"), did_you_mean(key, quoted)),
            None => source.problem(line, error.message(), usual_cure),
        }
    }
}
