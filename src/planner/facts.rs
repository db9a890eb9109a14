//! Decides the conditions of a scenario's rules.

use super::{Filler, Repertoire, Scene, Subject};
use crate::ledger::{EntryId, Progress};
use crate::scenario::{Condition, Fact, Mode, PlayedBy, Rule, Slot, Test, Token};

impl Scene {
    /// Why a rule bars its step now, if it does.
    pub fn bar(&self, repertoire: &Repertoire, token: Token, subject: &Subject) -> Option<String> {
        let rule = repertoire.scenario.rule(token);
        let holds = |condition: &&Condition| self.holds(repertoire, rule, subject, condition);
        if rule.at_most.is_some_and(|most| self.history.count(token) >= most) {
            return Some("it has been done as often as is allowed".to_owned());
        }
        let barring = || rule.unless.iter().find(holds).map(|it| format!("it is barred by \"{}\"", it.text));
        rule.needs.iter().find(|it| !holds(it)).map(|it| format!("it needs \"{}\"", it.text)).or_else(barring)
    }

    pub(super) fn holds(&self, repertoire: &Repertoire, rule: &Rule, subject: &Subject, condition: &Condition) -> bool {
        match &condition.test {
            Test::Fact(fact) => self.knows(repertoire, subject, *fact),
            Test::Filled(slot) => Filler { repertoire, scene: self, rule, subject }.value(slot).is_some(),
            Test::Seen { role, name } => {
                let mut kinds = self.history.tokens().map(|token| repertoire.scenario.kind(token));
                kinds.any(|kind| kind.name == *name && kind.role == *role && kind.mode != Mode::Failure)
            }
            Test::Misses(count) => self.misses >= *count,
            Test::Flag => self.flags.contains(&condition.text),
        }
    }

    fn knows(&self, repertoire: &Repertoire, subject: &Subject, fact: Fact) -> bool {
        let (ledger, scenario, memory) = (&self.ledger, &repertoire.scenario, &repertoire.memory);
        let new_allergy = ledger.new_allergy && memory.tells(&Slot::Allergy);
        match fact {
            Fact::Basket => ledger.has_basket(),
            Fact::Unread => ledger.has_basket() && ledger.progress == Progress::Unread,
            Fact::Confirmed => ledger.progress == Progress::Confirmed,
            // What no performance shows how to tell must not hold up everything else.
            Fact::Notice => ledger.notices.keys().any(|slot| memory.tells(slot)) || new_allergy,
            Fact::NewAllergy => new_allergy,
            Fact::NewDetails => ledger.has_unsent_details(),
            Fact::Ordered => !ledger.entries.is_empty(),
            Fact::Unsettled => ledger.has_basket() || ledger.owed(&scenario.orders).next().is_some(),
            Fact::Unpaid => ledger.unpaid().next().is_some(),
            Fact::Billed => ledger.is_billed(),
            Fact::Paid => ledger.has_paid(),
            Fact::Upselling => scenario.direction.upsell && self.declined.is_empty(),
            Fact::Waited => self.waited,
            Fact::Idle => {
                let own = self.history.links.iter().filter(|link| scenario.is_by(link.cause, PlayedBy::Kiosk));
                self.underway.is_none() && own.filter_map(|link| ledger.entry(link.entry?)).next().is_none()
            }
            Fact::Failed => subject.entries.iter().any(|&id| self.has_given_up_on(repertoire, id)),
            Fact::Subject => !subject.lines.is_empty(),
            Fact::Ended => self.ended,
        }
    }

    /// Whether an action has failed as often as it may be tried, on one line or, with `None`, on no line.
    pub(super) fn is_exhausted(&self, repertoire: &Repertoire, action: Token, entry: Option<EntryId>) -> bool {
        let failures = self.failures.iter().filter(|&&failure| failure == (action, entry)).count();
        failures >= repertoire.scenario.rule(action).tries.map_or(1, usize::from)
    }

    pub(super) fn has_given_up_on(&self, repertoire: &Repertoire, entry: EntryId) -> bool {
        self.failures.iter().any(|&(action, _)| self.is_exhausted(repertoire, action, Some(entry)))
    }
}
