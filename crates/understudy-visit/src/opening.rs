//! Where one visit ends and the next begins.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use understudy_english::phrase;
use understudy_menu::Line;
use understudy_orders::OrderEffect;
use understudy_shop::Shop;
use understudy_wire::{Money, TurnId, VisitId};

use super::outbox::Outbox;
use super::timers::Clocks;
use super::{Effect, Floor, Settings};
use crate::floor::Visit;
use crate::options::Ranker;
use crate::{Domains, Post, Repertoire, Scene};

/// The whole state of a visit in which nothing has happened yet. With its inputs, it gives the visit again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub visit: VisitId,
    pub now: Duration,
    #[serde(rename = "carried")]
    pub shop: Shop,
    pub sold_out: Vec<String>,
    pub character: u64,
    pub seed: u64,
    pub id_seed: u64,
    pub guest_speaking: bool,
    #[serde(default)]
    pub is_cut_off: bool,
    #[serde(default)]
    pub post: Post,
    #[serde(default)]
    pub is_away: bool,
}

impl Opening {
    /// `seed` decides what the kiosk does. `id_seed` decides only ids, which must differ from run to run.
    pub fn new(seed: u64, id_seed: u64) -> Self {
        let (mut dice, outbox) = (fastrand::Rng::with_seed(seed), Outbox::new(id_seed));
        Self {
            character: dice.u64(..),
            seed: dice.get_seed(),
            id_seed: outbox.seed(),
            visit: outbox.visit,
            now: Duration::ZERO,
            shop: Shop::default(),
            sold_out: Vec::new(),
            guest_speaking: false,
            is_cut_off: false,
            post: Post::Fixed,
            is_away: false,
        }
    }
}

impl Visit {
    fn new(repertoire: &Repertoire, shop: &Shop, character: u64, outbox: Outbox, guest_speaking: bool) -> Self {
        let mut scene = Scene::new(Domains::new(repertoire), character);
        scene.held = shop.held;
        let (offer, said, staff, sending, statement, is_splitting, checking, answering, attention) = Default::default();
        Self {
            scene,
            outbox,
            offer,
            clocks: Clocks { guest_speaking, ..Clocks::default() },
            said,
            staff,
            attention,
            sending,
            statement,
            is_splitting,
            checking,
            answering,
        }
    }
}

impl Floor {
    pub(super) fn open(
        mut repertoire: Arc<Repertoire>,
        ranker: Arc<Ranker>,
        settings: Settings,
        opening: &Opening,
    ) -> Self {
        if let Some(place) = opening.post.place().filter(|&place| place != repertoire.place) {
            place.clone_into(&mut Arc::make_mut(&mut repertoire).place);
        }
        let outbox = Outbox::of(opening.visit.clone(), opening.id_seed);
        let mut floor = Self {
            visit: Visit::new(&repertoire, &opening.shop, opening.character, outbox, opening.guest_speaking),
            repertoire,
            ranker,
            settings,
            dice: fastrand::Rng::with_seed(opening.seed),
            now: opening.now,
            shop: opening.shop.clone(),
            post: opening.post.clone(),
            is_away: opening.is_away,
            is_cut_off: opening.is_cut_off,
            is_retelling: false,
            rows_holding: Vec::new(),
        };
        floor.restock(&opening.sold_out);
        floor.take_as_seated();
        floor.offer_from_context();
        floor.visit.offer.turn = opening.shop.turn.max(TurnId(1));
        floor.count_turn();
        floor
    }

    /// Another visit with the same repertoire.
    pub fn reopen(&self, opening: &Opening) -> Self {
        Self::open(Arc::clone(&self.repertoire), Arc::clone(&self.ranker), self.settings.clone(), opening)
    }

    /// `None` once anything has happened that the visit would remember.
    pub fn opening(&self) -> Option<Opening> {
        let is_untouched = !self.has_started() && self.visit.offer.heard.is_none() && self.visit.said.is_empty();
        (is_untouched && self.ledger().allergies().is_empty() && self.visit.staff.is_absent()).then(|| self.base())
    }

    pub(super) fn base(&self) -> Opening {
        Opening {
            visit: self.visit.outbox.visit.clone(),
            now: self.now,
            shop: Shop { sold_out: Vec::new(), ..self.shop.clone() },
            sold_out: self.shop.sold_out.clone(),
            character: self.visit.scene.character,
            seed: self.dice.get_seed(),
            id_seed: self.visit.outbox.seed(),
            guest_speaking: self.visit.clocks.guest_speaking,
            is_cut_off: self.is_cut_off,
            post: self.post.clone(),
            is_away: self.is_away,
        }
    }

    pub fn is_cut_off(&self) -> bool {
        self.is_cut_off
    }

    /// Goes on with the hold, the numbers and the turn ids as they were stored.
    pub fn carry(&mut self, shop: &Shop) {
        self.set_hold(shop.held);
        self.shop.numbers = shop.numbers;
        self.visit.offer.turn = self.visit.offer.turn.max(shop.turn);
        self.count_turn();
    }

    pub(super) fn reset(&mut self) {
        let (repertoire, ledger) = (&self.repertoire, self.ledger());
        let owed: Vec<Line> =
            ledger.owed().filter(|entry| entry.order.is_some()).map(|entry| entry.line.clone()).collect();
        let (unpaid, bills) =
            (self.visit.statement.due, repertoire.scenario.find(|it| it.rule.has(OrderEffect::Bill)).is_some());
        // A guest who leaves is reported by the scenario's own steps.
        let is_unpaid = unpaid > Money::ZERO && !self.visit.scene.ended && bills;
        let (lines, unpaid) = (phrase::lines(&repertoire.menu, &owed), phrase::money(unpaid, repertoire.currency));
        if !owed.is_empty() {
            self.alert("unserved", format!("A visit ended with {lines} still to come."));
        }
        if is_unpaid {
            self.alert("unpaid", format!("A visit ended with {unpaid} unpaid."));
        }
        self.report_served();
        self.count_turn();
        let (outbox, guest_speaking) = (self.visit.outbox.for_next_visit(), self.visit.clocks.guest_speaking);
        self.visit = Visit::new(&self.repertoire, &self.shop, self.dice.u64(..), outbox, guest_speaking);
        self.take_as_seated();
        self.offer_from_context();
    }

    /// Goes on after the program has stopped and started. New ids keep two copies of one journal from sharing any.
    pub(super) fn restart(&mut self, now: Duration, id_seed: u64, is_late: bool) {
        // A rerun of the inputs must forget here what the program forgot.
        if let Ok(restored) = self.restore(self.state()) {
            *self = restored;
        }
        self.visit.outbox.reseed(id_seed);
        (self.visit.clocks.guest_speaking, self.visit.sending.until) = (false, None);
        if is_late {
            self.ledger_mut().clear_basket();
        }
        // A table's guests are not to blame for an outage, and the robot will see whether they are still there.
        if !is_late || self.post != Post::Fixed {
            self.now = now;
            self.visit.clocks.note_presence(now);
            if self.ledger().has_basket() {
                self.ledger_mut().read_again();
                self.visit.said.clear();
                self.visit.scene.begin_run();
            }
            self.respond(false);
            return;
        }
        self.offer_from_context();
        // The guest may be long gone, in which case the scenario's own time-outs end the visit, unheard.
        self.catch_up(now);
        self.visit.outbox.take_back(|effect| matches!(effect, Effect::Say(_)));
        self.visit.said.clear();
    }
}
