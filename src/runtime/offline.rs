//! A kiosk in a simulated world.

use std::time::Duration;

use anyhow::Context;
use understudy_visit::rounds::Layout;
use understudy_visit::{Floor, Input, Purpose, Refusal, Simulation};
use understudy_wire::{Answer, DialogueStep};

use super::Kiosk;

pub struct Offline {
    pub kiosk: Kiosk,
    /// The tables, if it serves several, and the visits at those where it is not.
    layout: Option<Layout>,
    others: Vec<Floor>,
    world: Simulation,
}

impl Offline {
    pub fn new(kiosk: Kiosk) -> Self {
        Self { kiosk, layout: None, others: Vec::new(), world: Simulation::default() }
    }

    /// Keeps a visit for each table from now on, and stands at the first.
    pub fn serve(&mut self, layout: Layout) -> anyhow::Result<Answer> {
        let places = layout.places();
        self.others = self.kiosk.floor.spread_over(&places);
        self.kiosk.floor = self.others.remove(places.len());
        self.layout = Some(layout);
        self.stand_at(&places[0])
    }

    pub fn stand_at(&mut self, name: &str) -> anyhow::Result<Answer> {
        if self.layout.is_none() && name == self.kiosk.place() {
            return Ok(self.kiosk.answer(&[]));
        }
        let layout = self.layout.as_ref().context("the kiosk has one place; give --place once for each table")?;
        let place = &layout.tables[layout.table(name)?].name;
        let arrival = self.kiosk.floor.arrival(Purpose::Resume);
        if let Some(other) = self.others.iter().position(|floor| floor.post().place() == Some(place)) {
            self.send(Input::Leave)?;
            std::mem::swap(&mut self.kiosk.floor, &mut self.others[other]);
        }
        Ok(self.send(arrival)?)
    }

    /// Ends the visit at every table.
    pub fn reset(&mut self) -> anyhow::Result<Answer> {
        let embed = &mut self.kiosk.embed();
        for floor in &mut self.others {
            self.world.send(floor, Input::Reset, embed)?;
        }
        let answer = self.send(Input::Reset)?;
        self.layout.as_ref().map(Layout::places).map_or(Ok(answer), |places| self.stand_at(&places[0]))
    }

    pub fn send(&mut self, input: Input) -> Result<Answer, Refusal> {
        let embed = &mut self.kiosk.embed();
        self.world.send(&mut self.kiosk.floor, input, embed)
    }

    pub fn follow(&mut self, step: DialogueStep) -> Result<Answer, Refusal> {
        let embed = &mut self.kiosk.embed();
        self.world.follow(&mut self.kiosk.floor, step, embed)
    }

    pub fn wait(&mut self, span: Duration) -> Result<Answer, Refusal> {
        let embed = &mut self.kiosk.embed();
        self.world.wait(&mut self.kiosk.floor, span, embed)
    }
}
