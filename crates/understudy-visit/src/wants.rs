//! What a table wants of a robot that serves several, and when the robot may leave it.

use std::time::Duration;

use understudy_wire::{Command, Need, TableStage, VisitId};

use crate::{Floor, Post};

/// After the robot has left, guests have this long to choose, and to eat before it checks back.
const TO_CHOOSE: Duration = Duration::from_secs(60);
const TO_EAT: Duration = Duration::from_secs(300);
/// It looks in after this long even if the planner has nothing to say.
const LONGEST_ABSENCE: Duration = Duration::from_secs(600);
/// How much quiet it waits out: after a remark, after a question, and for words or options that are open.
const QUIET: [Duration; 3] = [Duration::from_secs(3), Duration::from_secs(10), Duration::from_secs(30)];
/// A table that talks on for this long must let others have a turn.
const LONGEST_STAY: Duration = Duration::from_secs(180);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ErrandKind {
    /// In the kitchen. The others are done at the table.
    Load,
    Unload,
    Other,
}

/// A command of the table's planner, which waits for its turn.
#[derive(Clone, Debug)]
pub struct Errand {
    pub command: Command,
    pub kind: ErrandKind,
    pub dishes: u32,
}

/// All that the rounds know of a table.
#[derive(Clone, Debug)]
pub struct TableStatus {
    pub place: String,
    pub visit: VisitId,
    pub stage: TableStage,
    pub is_attended: bool,
    pub errand: Option<Errand>,
    /// Each with the time from which it counts, which may be yet to come.
    pub needs: Vec<(Need, Duration)>,
    /// The step that its planner would take at a check.
    pub next_step: Option<String>,
    pub heard_at: Option<Duration>,
    /// When a robot that stands there may leave.
    pub free_at: Duration,
}

impl Floor {
    /// `None` unless this is one of several tables.
    pub fn status(&self) -> Option<TableStatus> {
        let Post::Table(place) = &self.post else { return None };
        let (attention, errand) = (&self.visit.attention, self.errand());
        let carrying = errand.as_ref().map(|it| if it.kind == ErrandKind::Load { Need::Food } else { Need::Delivery });
        let news = (!attention.untold.is_empty()).then_some((Need::News, attention.untold_since));
        let needs = [carrying.map(|need| (need, attention.errand_since)), news, self.next_call()];
        Some(TableStatus {
            place: place.clone(),
            visit: self.visit_id().clone(),
            stage: self.stage(),
            is_attended: !self.is_away,
            errand,
            needs: needs.into_iter().flatten().collect(),
            next_step: attention.next_step.clone(),
            heard_at: attention.heard_at,
            free_at: self.free_at(),
        })
    }

    pub(crate) fn errand(&self) -> Option<Errand> {
        let (underway, command) = (self.visit.scene.underway.as_ref()?, self.visit.attention.command.as_ref()?);
        let rule = self.repertoire.scenario.rule(underway.act);
        let kind = match (&rule.takes, &rule.frees) {
            (Some(_), _) => ErrandKind::Load,
            (_, Some(_)) => ErrandKind::Unload,
            _ => ErrandKind::Other,
        };
        let mut command = command.clone();
        // The party may have moved since.
        command.args.insert("place".to_owned(), self.repertoire.place.as_str().into());
        Some(Errand { command, kind, dishes: underway.subject.things.iter().map(|line| line.quantity).sum() })
    }

    pub(crate) fn is_eating(&self) -> bool {
        self.stage() == TableStage::Eating
    }

    fn stage(&self) -> TableStage {
        let ledger = self.ledger();
        match () {
            () if !self.has_started() => TableStage::Free,
            () if self.visit.scene.ended || self.visit.attention.gone_at.is_some() => TableStage::Leaving,
            () if ledger.has_basket() || ledger.sent().is_empty() => TableStage::Ordering,
            () if ledger.owed().next().is_some() => TableStage::Waiting,
            () if ledger.balance().is_billed => TableStage::Paying,
            () if ledger.unpaid().next().is_some() => TableStage::Eating,
            () => TableStage::Leaving,
        }
    }

    /// When the robot should come back unasked.
    fn next_call(&self) -> Option<(Need, Duration)> {
        let attention = &self.visit.attention;
        let (need, absence) = match self.stage() {
            _ if !self.is_away || attention.has_given_up() => return None,
            TableStage::Ordering => (Need::Order, TO_CHOOSE),
            TableStage::Eating if attention.question.is_some() => (Need::Check, TO_CHOOSE),
            TableStage::Eating if attention.next_step.is_some() => (Need::Check, TO_EAT),
            TableStage::Eating => (Need::Check, LONGEST_ABSENCE),
            _ => return None,
        };
        Some((need, attention.since + absence))
    }

    fn free_at(&self) -> Duration {
        let (visit, attention) = (&self.visit, &self.visit.attention);
        let last = visit.clocks.still_since.max(attention.speaks_until);
        let is_mid_turn =
            visit.clocks.guest_speaking || visit.offer.proceeds_at.is_some() || visit.sending.until.is_some();
        let is_talking = self.has_asked() || attention.is_browsing || self.stage() == TableStage::Ordering;
        let overstay = attention.since + LONGEST_STAY;
        match () {
            () if visit.staff.proposals.is_some() => Duration::MAX,
            () if is_mid_turn => last.max(self.now).min(overstay) + QUIET[2],
            () if visit.offer.heard.is_some() && !visit.offer.missed => last.min(overstay) + QUIET[2],
            () => (last + QUIET[usize::from(is_talking)]).min(overstay.max(attention.speaks_until)),
        }
    }
}
