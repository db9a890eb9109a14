//! Whether the person at the kiosk is still the same guest. When in doubt, a new visit begins.

use understudy_english::turns;
use understudy_planner::Subject;
use understudy_script::{Act, Mode, TalkEffect};

use super::{Floor, Input, Purpose};
use crate::awaits_name;
use crate::options::Transcript;

impl Floor {
    /// The inputs that must come before one from the next guest: the end of this visit, and any word about that.
    pub fn before_next_guest(&self, input: &Input) -> Vec<Input> {
        let words = match input {
            Input::Say { words, .. } => words.trim(),
            Input::Heard(Some(hearing)) => hearing.words.trim(),
            _ => "",
        };
        let is_new = match input {
            Input::Touch | Input::Pick { .. } | Input::SetLine { old: None, .. } | Input::Allergy(_) => {
                self.has_parted()
            }
            Input::Observe { role, action, .. } => {
                self.repertoire.scenario.act(role, action, Mode::Action).is_some_and(|it| self.is_next_arrival(it))
            }
            // Whoever calls from a table that has paid may be the next party.
            Input::Attend(arrival) => {
                matches!(arrival.purpose, Purpose::Greet | Purpose::Answer) && self.ending().is_some()
            }
            _ if words.is_empty() || self.visit.attention.is_overhearing => false,
            _ if self.has_parted() => self.visit.scene.ended || !(turns::is_parting(words) || self.is_late_name(words)),
            _ if self.is_newcomer(words) => {
                return vec![Input::Reset, Input::Announce(self.repertoire.announcements.new_visit.clone())];
            }
            _ => false,
        };
        Vec::from_iter(is_new.then_some(Input::Reset))
    }

    /// A guest who answered the question about their name with "to go" may still give one.
    fn is_late_name(&self, words: &str) -> bool {
        let reading = || Transcript::read(&self.repertoire, &self.visit.scene, words, 1.0, false).reading;
        awaits_name(&self.repertoire, &self.visit.scene) && !turns::may_be_newcomer(words) && reading().is_only_a_name
    }

    fn is_newcomer(&self, words: &str) -> bool {
        let ledger = self.ledger();
        let has_things = !ledger.wanted().is_empty() || ledger.name().is_some() || !ledger.allergies().is_empty();
        let form = &self.visit.scene.domain.form;
        if !form.values().is_empty() && self.can_clear() {
            let is_done = form.is_settled() && ledger.wanted().is_empty();
            if turns::says_is_new(words) || is_done && turns::may_be_newcomer(words) {
                return true;
            }
        }
        // "Hi, I'm Sam" answers the question that the same guest was asked.
        let only_answers = || {
            let reading = Transcript::read(&self.repertoire, &self.visit.scene, words, 1.0, false).reading;
            reading.details != Default::default() && reading.names.is_empty()
        };
        has_things && self.can_clear() && turns::says_is_new(words)
            || self.way_out().is_some() && turns::may_be_newcomer(words) && !only_answers()
    }

    fn endings(&self) -> impl Iterator<Item = Act> {
        let scenario = &self.repertoire.scenario;
        scenario.all_acts().filter(|&act| scenario.rule(act).has(TalkEffect::End))
    }

    /// Whether the visit is over or has had its goodbye.
    pub fn has_parted(&self) -> bool {
        let (repertoire, scene) = (&self.repertoire, &self.visit.scene);
        let is_leaving = |act| scene.calls_for(repertoire, act) && scene.can_take(repertoire, act);
        scene.underway.is_none() && (scene.ended || self.endings().any(is_leaving))
    }

    /// Whether a guest may clear the visit: it has begun, and the robot has nothing left to do for it.
    pub fn can_clear(&self) -> bool {
        let is_owed = self.ledger().owed().next().is_some();
        self.has_started() && !is_owed && self.visit.scene.underway.is_none()
    }

    /// The step that ends the visit, if the guest has ordered and nothing keeps them.
    pub(super) fn way_out(&self) -> Option<Act> {
        let ledger = self.ledger();
        let is_done = ledger.sent().iter().any(|entry| entry.order.is_some()) && !ledger.has_basket();
        let is_free = |&act: &Act| self.visit.scene.bar(&self.repertoire, act, &Subject::default()).is_none();
        self.endings().filter(|_| is_done && self.can_clear()).find(is_free)
    }

    /// The step that ends the visit, if it is over or nothing keeps the party.
    pub(super) fn ending(&self) -> Option<Act> {
        if self.has_parted() { self.endings().next() } else { self.way_out() }
    }

    /// Whether visits begin with this step.
    pub(super) fn opens_visits(&self, act: Act) -> bool {
        let opens = self.repertoire.memory.story.after_event(None).is_some_and(|first| first.share(act) > 0.0);
        opens && self.endings().all(|ending| ending != act)
    }

    /// Whether an action is one with which visits begin, and this visit is over.
    fn is_next_arrival(&self, act: Act) -> bool {
        self.opens_visits(act) && (self.visit.scene.ended || self.has_parted())
    }
}
