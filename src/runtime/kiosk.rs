//! The pure core joined to the sentence embedder that it asks for.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::menu::Menu;
use crate::options::Ranker;
use crate::planner::Repertoire;
use crate::scenario::Scenario;
use crate::speech::Embedder;
use crate::visit::{Answer, Effect, Input, Refusal, Settings, View, Visit};

pub struct Kiosk {
    repertoire: Arc<Repertoire>,
    visit: Visit,
    embedder: Embedder,
}

impl Kiosk {
    pub fn open(repertoire: Repertoire, mut embedder: Embedder, settings: Settings, seed: u64) -> Result<Self> {
        let ranker = Ranker::new(&repertoire, |texts| embedder.embed(texts))?;
        let repertoire = Arc::new(repertoire);
        let visit = Visit::new(Arc::clone(&repertoire), Arc::new(ranker), settings, seed, fastrand::u64(..));
        Ok(Self { repertoire, visit, embedder })
    }

    /// Takes one input at a time since the start. No [`Effect::Embed`] is left among the effects.
    pub fn step(&mut self, now: Duration, input: Input) -> Result<Vec<Effect>, Refusal> {
        self.visit.step_embedding(now, input, &mut |texts| {
            // Keywords and context still rank the options, so a failure here need not lose the turn.
            self.embedder.embed(texts).inspect_err(|error| tracing::error!("{error:#}")).unwrap_or_default()
        })
    }

    /// When [`Input::Tick`] should next be sent.
    pub fn deadline(&self) -> Option<Duration> {
        self.visit.deadline()
    }

    pub fn view(&self) -> View {
        self.visit.view()
    }

    pub fn answer(&self, effects: &[Effect]) -> Answer {
        self.visit.answer(effects)
    }

    pub fn scenario(&self) -> &Scenario {
        &self.repertoire.scenario
    }

    pub fn menu(&self) -> &Menu {
        &self.repertoire.menu
    }

    pub fn place(&self) -> &str {
        &self.repertoire.place
    }
}
