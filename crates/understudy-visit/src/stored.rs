//! A visit in mid-course, by names, as a journal keeps it. Going on from it asks nothing of the planner, so no change
//! of wording or ranking can alter what was agreed.

use serde::{Deserialize, Serialize};
use understudy_forms::StoredForm;
use understudy_orders::StoredLedger;
use understudy_planner::{StoredScene, ThingId};
use understudy_problem::UnknownName;
use understudy_wire::{CommandId, NamedLine, OrderId, Statement};

use super::attention::Attention;
use super::claims::Sending;
use super::timers::Clocks;
use super::{Floor, Opening};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VisitState {
    pub version: u32,
    /// What a visit has whether or not it has begun, as it is now.
    pub base: Opening,
    scene: StoredScene<(StoredLedger, StoredForm), NamedLine>,
    orders: Vec<OrderId>,
    command: Option<CommandId>,
    sending: Sending,
    statement: Statement,
    clocks: Clocks,
    on_screen: Vec<String>,
    staff_called: bool,
    help_coming: bool,
    taken_over: bool,
    held_back: Vec<ThingId>,
    #[serde(default)]
    attention: Attention,
}

impl VisitState {
    pub fn is_readable(&self) -> bool {
        self.version <= VERSION
    }
}

impl Floor {
    pub fn state(&self) -> VisitState {
        VisitState {
            version: VERSION,
            base: self.base(),
            scene: self.visit.scene.stored(&self.repertoire),
            orders: self.visit.outbox.orders.clone(),
            command: self.visit.outbox.command.clone(),
            sending: self.visit.sending.clone(),
            statement: Statement::clone(&self.visit.statement),
            clocks: self.visit.clocks.clone(),
            on_screen: self.visit.said.clone(),
            staff_called: self.visit.staff.called,
            help_coming: self.visit.staff.coming,
            taken_over: self.visit.staff.proposals.is_some(),
            held_back: self.visit.staff.held_back.clone(),
            attention: self.visit.attention.clone(),
        }
    }

    /// Whether [`Self::state`] holds all that the guest would miss: no words or questions of the moment are open.
    pub fn is_at_rest(&self) -> bool {
        let (visit, offer) = (&self.visit, &self.visit.offer);
        (offer.heard.is_none() || offer.missed)
            && visit.checking.is_none()
            && !visit.is_splitting
            && visit.sending.until.is_none()
    }

    /// That visit with this one's repertoire.
    pub fn restore(&self, state: VisitState) -> Result<Self, UnknownName> {
        let mut floor = self.reopen(&state.base);
        floor.visit.scene = floor.visit.scene.restore(&floor.repertoire, state.scene)?;
        (floor.visit.outbox.orders, floor.visit.outbox.command) = (state.orders, state.command);
        (floor.visit.sending, floor.visit.clocks, floor.visit.said) = (state.sending, state.clocks, state.on_screen);
        (floor.visit.staff.called, floor.visit.staff.coming) = (state.staff_called, state.help_coming);
        (floor.visit.staff.proposals, floor.visit.staff.held_back) = (state.taken_over.then(Vec::new), state.held_back);
        (floor.visit.statement, floor.visit.attention) = (state.statement.into(), state.attention);
        floor.offer_from_context();
        floor.count_turn();
        Ok(floor)
    }
}
