//! The texts of a scenario, and the bundled ones.

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};
use understudy_forms::{Fields, OwnAnswer};
use understudy_menu::Menu;
use understudy_problem::{Problems, Source};
use understudy_script::Scenario;

use crate::vocabulary;

static BUNDLED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../corpus");

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Corpus {
    pub settings: Source,
    /// A scenario has a menu, fields or both.
    pub menu: Option<Source>,
    pub fields: Option<Source>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<Source>,
    /// In the order of their names, so that a seed gives the same visit on any machine.
    pub performances: Vec<Source>,
}

/// What those texts say.
#[derive(Clone)]
pub struct Parsed {
    pub scenario: Scenario,
    pub menu: Menu,
    pub fields: Fields,
    pub answers: Vec<OwnAnswer>,
}

impl Parsed {
    /// With no fields and no answers.
    pub fn plain(scenario: Scenario, menu: Menu) -> Self {
        Self { scenario, menu, fields: Fields::default(), answers: Vec::new() }
    }
}

impl Corpus {
    pub fn bundled_names() -> impl Iterator<Item = &'static str> {
        BUNDLED.dirs().filter_map(|bundled| bundled.path().to_str())
    }

    pub fn bundled(name: &str) -> Option<Self> {
        let name = Self::bundled_names().find(|&known| known == name)?;
        let decode = |file: &include_dir::File| Source::decode(file.path().display().to_string(), file.contents());
        let file = |it| BUNDLED.get_file(format!("{name}/{it}")).map(decode);
        let mut performances: Vec<Source> =
            BUNDLED.get_dir(format!("{name}/performances"))?.files().map(decode).collect();
        performances.sort_by(|a, b| a.name.cmp(&b.name));
        Some(Self {
            settings: file("scenario.toml")?,
            menu: file("menu.csv"),
            fields: file("fields.csv"),
            answers: None,
            performances,
        })
    }

    /// Parses everything, and reports the mistakes of all the files together.
    pub fn parse(&self) -> Result<Parsed, Problems> {
        let (fields, mut problems) = self.fields.as_ref().map(Fields::read).unwrap_or_default();
        let answers = self.answers.as_ref().map(OwnAnswer::parse).transpose();
        let answers = answers.map_err(|found| problems.0.extend(found.0)).ok().flatten().unwrap_or_default();
        let scenario = Scenario::parse(&self.settings, &self.performances, vocabulary(&fields));
        match (scenario, self.menu.as_ref().map(Menu::parse).transpose()) {
            (Ok(scenario), Ok(menu)) => {
                problems.or(Parsed { scenario, menu: menu.unwrap_or_default(), fields, answers })
            }
            (scenario, menu) => {
                problems.0.extend([scenario.err(), menu.err()].into_iter().flatten().flat_map(|it| it.0));
                Err(problems)
            }
        }
    }

    /// The scenario with no performances.
    pub fn bare_scenario(&self) -> Result<Scenario, Problems> {
        let fields = self.fields.as_ref().map(Fields::parse).transpose()?.unwrap_or_default();
        Scenario::parse(&self.settings, &[], vocabulary(&fields))
    }
}
