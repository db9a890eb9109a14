//! The pure core joined to the sentence embedder that it asks for.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use understudy_meaning::Names;
use understudy_menu::Menu;
use understudy_script::Scenario;
use understudy_speech::Embedder;
use understudy_visit::options::Ranker;
use understudy_visit::{Effect, Floor, Input, Opening, Refusal, Repertoire, Settings, Told, VisitState};
use understudy_wire::{Answer, View};

use super::Setup;

/// A copy is cheap: it shares the memory and the embedder.
#[derive(Clone)]
pub struct Kiosk {
    pub floor: Floor,
    embedder: Arc<Mutex<Embedder>>,
    /// The [`Setup`] that it was made from, as JSON.
    pub setup: Arc<str>,
}

impl Kiosk {
    /// The embedder is loaded only when the files have proved sound.
    pub fn open(setup: &Setup, embedder: impl FnOnce() -> Result<Embedder>, seed: u64) -> Result<Self> {
        let kiosk = Self::of(setup.repertoire()?, embedder()?, setup.settings.clone(), seed)?;
        Ok(Self { setup: serde_json::to_string(setup)?.into(), ..kiosk })
    }

    /// A kiosk whose memory comes from no files, and which so cannot be journaled.
    pub fn of(repertoire: Repertoire, mut embedder: Embedder, settings: Settings, seed: u64) -> Result<Self> {
        let ranker = Ranker::new(&repertoire, |texts| embedder.embed(texts))?;
        let floor = Floor::new(Arc::new(repertoire), Arc::new(ranker), settings, seed, fastrand::u64(..));
        Ok(Self { floor, embedder: Arc::new(Mutex::new(embedder)), setup: "null".into() })
    }

    /// The same kiosk at the start of another visit.
    pub fn at(&self, opening: &Opening) -> Self {
        Self { floor: self.floor.reopen(opening), embedder: Arc::clone(&self.embedder), setup: Arc::clone(&self.setup) }
    }

    /// The same kiosk at each table, and then between them.
    pub fn spread_over(&self, places: &[String]) -> Vec<Self> {
        self.floor.spread_over(places).into_iter().map(|floor| Self { floor, ..self.clone() }).collect()
    }

    /// The same kiosk in the middle of a visit.
    pub fn with(&self, state: VisitState) -> Result<Self> {
        Ok(Self { floor: self.floor.restore(state)?, ..self.clone() })
    }

    /// A kiosk with this one's embedder on a stored setup, which may be this one's too.
    pub fn on(&self, setup: &Setup) -> Result<Self> {
        let text: Arc<str> = serde_json::to_string(setup)?.into();
        if text == self.setup {
            return Ok(self.clone());
        }
        let repertoire = setup.repertoire()?;
        let ranker = Ranker::new(&repertoire, |texts| embed(&self.embedder, texts))?;
        let floor = Floor::new(Arc::new(repertoire), Arc::new(ranker), setup.settings.clone(), 0, 0);
        Ok(Self { floor, embedder: Arc::clone(&self.embedder), setup: text })
    }

    /// Whether it differs from another kiosk in nothing but what it has been taught.
    pub fn is_retaught(&self, other: &Self) -> bool {
        let retaught = || {
            let [own, others] = [self, other].map(|it| serde_json::from_str::<Setup>(&it.setup).ok());
            serde_json::to_string(&others?.taught_as(own?)).ok()
        };
        self.setup != other.setup && retaught().is_some_and(|it| *it == *self.setup)
    }

    /// Keywords and context still rank the options, so a failure to embed need not lose the turn.
    pub fn embed(&self) -> impl FnMut(&[String]) -> Vec<Vec<f32>> + use<> {
        let embedder = Arc::clone(&self.embedder);
        move |texts| embed(&embedder, texts).inspect_err(|error| tracing::error!("{error:#}")).unwrap_or_default()
    }

    /// Takes an input at a time since the start, and those that follow from it.
    pub fn advance(&mut self, now: Duration, input: Input) -> Result<Vec<Effect>, Refusal> {
        let embed = &mut self.embed();
        self.floor.advance(now, input, embed)
    }

    pub fn retell(&mut self, now: Duration, told: Told) -> Result<(), Refusal> {
        let embed = &mut self.embed();
        self.floor.retell(now, told, embed)
    }

    pub fn names(&self) -> Names {
        self.floor.repertoire().names()
    }

    /// When [`Input::Tick`] should next be sent.
    pub fn deadline(&self) -> Option<Duration> {
        self.floor.deadline()
    }

    pub fn view(&self) -> View {
        self.floor.view()
    }

    pub fn answer(&self, effects: &[Effect]) -> Answer {
        self.floor.answer(effects)
    }

    pub fn scenario(&self) -> &Scenario {
        &self.floor.repertoire().scenario
    }

    pub fn menu(&self) -> &Menu {
        &self.floor.repertoire().menu
    }

    pub fn place(&self) -> &str {
        &self.floor.repertoire().place
    }
}

fn embed(embedder: &Mutex<Embedder>, texts: &[String]) -> Result<Vec<Vec<f32>>> {
    embedder.lock().unwrap_or_else(PoisonError::into_inner).embed(texts)
}
