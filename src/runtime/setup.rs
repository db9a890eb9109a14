//! All that shapes a kiosk's decisions but for its inputs. The journal keeps it, so that a visit can be rerun after the
//! files have changed.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use understudy_problem::did_you_mean;
use understudy_script::Agent;
use understudy_visit::{Corpus, Repertoire, Settings};
use understudy_wire::Currency;

#[derive(Clone, Serialize, Deserialize)]
pub struct Setup {
    pub corpus: Corpus,
    pub currency: Currency,
    /// Tax comes on top of the menu's prices.
    #[serde(default)]
    pub tax_added: bool,
    pub settings: Settings,
    // Each of these is the scenario's own when it is `None`.
    pub place: Option<String>,
    pub attitude: Option<String>,
    pub upsell: Option<bool>,
    pub agent: Option<Agent>,
}

impl Setup {
    /// This setup with another's rules, performances and answers. What was agreed goes by the rest.
    pub fn taught_as(&self, other: Self) -> Self {
        let Corpus { menu, fields, .. } = self.corpus.clone();
        Self { corpus: Corpus { menu, fields, ..other.corpus }, ..self.clone() }
    }

    pub fn repertoire(&self) -> Result<Repertoire> {
        let mut parsed = self.corpus.parse()?;
        if self.tax_added {
            parsed.menu.add_tax();
        }
        let scenario = &mut parsed.scenario;
        let direction = &mut scenario.direction;
        if let Some(attitude) = &self.attitude {
            let cure = did_you_mean(attitude, direction.attitudes.iter().map(String::as_str));
            ensure!(direction.attitudes.contains(attitude), "this scenario has no attitude \"{attitude}\"; {cure}");
            direction.attitude = Some(attitude.clone());
        }
        direction.upsell = self.upsell.unwrap_or(direction.upsell);
        scenario.planning.agent = self.agent.unwrap_or(scenario.planning.agent);
        let place = self.place.clone().unwrap_or_else(|| scenario.place.clone());
        Ok(Repertoire::new(parsed, &place, self.currency))
    }
}
