//! The flags that choose a scenario and direct it.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use understudy_menu::Menu;
use understudy_script::{Agent, Scenario};
use understudy_speech::Embedder;
use understudy_visit::rounds::Layout;
use understudy_visit::{Repertoire, Settings};
use understudy_wire::Currency;

use crate::corpus;
use crate::robot::RobotProfile;
use crate::runtime::{Kiosk, Places, Profile, Setup};

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Scenario")]
pub struct ScenarioArgs {
    /// restaurant, counter, mars-escape, or a scenario's folder [default: restaurant]
    #[arg(long, value_name = "NAME|DIR")]
    pub scenario: Option<String>,
    /// A menu, as CSV or .xlsx, to use in place of the scenario's own
    #[arg(long, value_name = "FILE")]
    pub menu: Option<PathBuf>,
    /// A sheet of questions and answers, to use in place of the scenario's own
    #[arg(long, value_name = "FILE")]
    pub answers: Option<PathBuf>,
    /// Where the kiosk stands, as orders and commands name it; give each table that one robot serves [default: the scenario's]
    #[arg(long, value_name = "NAME")]
    pub place: Vec<String>,
    /// The three-letter code of the menu's currency [default: USD]
    #[arg(long, value_name = "CODE")]
    pub currency: Option<String>,
    /// Add the menu's tax on top of its prices, which otherwise include it
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub tax_added: Option<bool>,
    /// The confidence, from 0 to 1, from which the first option goes ahead by itself [default: 0.7]
    #[arg(long, value_name = "CHANCE")]
    pub sure: Option<f32>,
    /// Place an order only on a tap, never on a spoken yes
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub tap_to_confirm: Option<bool>,
    /// One of the scenario's attitudes, such as polite, playful or terse [default: the scenario's]
    #[arg(long, value_name = "NAME")]
    pub attitude: Option<String>,
    /// Suggest more until the guest refuses [default: the scenario's]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    pub upsell: Option<bool>,
    /// What picks the kiosk's steps; ngram needs no tags [default: the scenario's]
    #[arg(long, value_name = "planner|ngram", value_parser = agent)]
    pub agent: Option<Agent>,
    /// Makes the kiosk's choices repeatable
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

fn agent(name: &str) -> Result<Agent, serde::de::value::Error> {
    serde::Deserialize::deserialize(serde::de::value::StrDeserializer::new(name))
}

impl ScenarioArgs {
    /// These flags, with the gaps filled from a device profile.
    pub fn or(self, profile: &Profile) -> Self {
        Self {
            scenario: self.scenario.or(profile.scenario.clone()),
            menu: self.menu.or(profile.menu.clone()),
            answers: self.answers.or(profile.answers.clone()),
            place: profile
                .place
                .as_ref()
                .filter(|_| self.place.is_empty())
                .map_or(self.place, |it| it.names().to_vec()),
            currency: self.currency.or(profile.currency.clone()),
            tax_added: self.tax_added.or(profile.tax_added),
            sure: self.sure.or(profile.sure),
            tap_to_confirm: self.tap_to_confirm.or(profile.tap_to_confirm),
            attitude: self.attitude.or(profile.attitude.clone()),
            upsell: self.upsell.or(profile.upsell),
            ..self
        }
    }

    pub fn name(&self) -> &str {
        self.scenario.as_deref().unwrap_or("restaurant")
    }

    pub fn load(&self) -> Result<Scenario> {
        Ok(self.load_with_menu()?.0)
    }

    pub fn load_with_menu(&self) -> Result<(Scenario, Menu)> {
        self.repertoire().map(|repertoire| (repertoire.scenario.clone(), repertoire.parsed().menu))
    }

    pub fn repertoire(&self) -> Result<Repertoire> {
        self.stage(false)?.repertoire()
    }

    /// Checks that the robot can serve the places, and gives their floor if there are several.
    pub fn layout(&self, repertoire: &Repertoire, robot: &RobotProfile) -> Result<Option<Layout>> {
        Places::layout(&self.place, repertoire, robot)
    }

    /// Reads the files.
    fn stage(&self, live: bool) -> Result<Setup> {
        let code = self.currency.as_deref().unwrap_or("USD");
        let Some(currency) = Currency::parse(code) else {
            anyhow::bail!("\"{code}\" is no currency code; give three letters, such as USD or EUR")
        };
        let sure_from = self.sure.unwrap_or(Settings::default().sure_from);
        ensure!((0.0..=1.0).contains(&sure_from), "{sure_from} is no confidence; set `sure` between 0 and 1");
        Ok(Setup {
            corpus: corpus::read(self.name(), self.menu.as_deref(), self.answers.as_deref())?,
            currency,
            tax_added: self.tax_added.unwrap_or_default(),
            settings: Settings {
                sure_from,
                tap_to_confirm: self.tap_to_confirm.unwrap_or_default(),
                live,
                is_unwatched: false,
            },
            place: self.place.first().cloned(),
            attitude: self.attitude.clone(),
            upsell: self.upsell,
            agent: self.agent,
        })
    }

    /// The live kiosk, which goes ahead with sure options and starts new visits by itself.
    pub fn open(&self) -> Result<Kiosk> {
        self.open_as(true)
    }

    pub fn open_as(&self, live: bool) -> Result<Kiosk> {
        let seed = self.seed.unwrap_or_else(|| if live { fastrand::u64(..) } else { 0 });
        Kiosk::open(&self.stage(live)?, Embedder::installed, seed)
    }
}
