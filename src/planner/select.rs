//! Action selection (thesis 5.3.4): the first proposal, in the order of the goals, that the critics let through.

use super::critics::{self, Candidate, Wording};
use super::goals::{self, Proposal};
use super::history::Attach;
use super::{Filler, Repertoire, Scene, Subject};
use crate::memory::Place;
use crate::scenario::{Agent, Critic, CriticSetting, Goal, Mode, PlayedBy, Token};

/// How many recordings of one step are weighed, so that a turn costs the same however large the memory is.
const WORDINGS_WEIGHED: usize = 40;

/// The kiosk's next step, and why.
#[derive(Clone, Debug)]
pub struct Plan {
    pub token: Token,
    pub subject: Subject,
    pub(super) attach: Attach,
    pub goal: Goal,
    pub source: Option<Place>,
    /// The words, for speech.
    pub text: String,
    pub rejected: Vec<Rejection>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rejection {
    pub token: Token,
    pub goal: Goal,
    /// `None` when no recording of the step could be adapted to this visit.
    pub critic: Option<Critic>,
    pub reason: String,
}

struct Search<'a> {
    repertoire: &'a Repertoire,
    scene: &'a Scene,
    critics: Vec<CriticSetting>,
    rejected: Vec<Rejection>,
    /// A preferred critic turned down a step, so a second pass without it may find one.
    may_relax: bool,
}

impl Scene {
    /// The kiosk's next step, or `None` if it should wait.
    pub fn plan(&self, repertoire: &Repertoire) -> Option<Plan> {
        let mut search = Search::new(repertoire, self);
        search.run(false).or_else(|| search.may_relax.then(|| search.run(true)).flatten())
    }

    /// Every step of the kiosk's that a goal proposes and the required critics let through, its own choice first.
    pub fn proposals(&self, repertoire: &Repertoire) -> Vec<Plan> {
        let mut search = Search::new(repertoire, self);
        let mut plans: Vec<Plan> = self.plan(repertoire).into_iter().collect();
        for goal in search.goals(u32::MAX) {
            for proposal in goals::propose(goal, repertoire, self) {
                let is_new = plans.iter().all(|plan| plan.token != proposal.token);
                if is_new && repertoire.scenario.is_by(proposal.token, PlayedBy::Kiosk) {
                    plans.extend(search.review(goal, proposal, true));
                }
            }
        }
        let untried: Vec<Token> =
            repertoire.scenario.all_tokens().filter(|it| plans.iter().all(|plan| plan.token != *it)).collect();
        plans.extend(self.directed(repertoire, &untried));
        plans
    }

    /// Those of the director's choices that the required critics let through, in its order.
    pub fn directed(&self, repertoire: &Repertoire, ways: &[Token]) -> Vec<Plan> {
        let mut scene = self.clone();
        scene.begin_run();
        scene.waited = true;
        let mut proposals = goals::propose(Goal::Direct, repertoire, &scene);
        proposals.retain(|proposal| ways.contains(&proposal.token) && self.underway.is_none());
        proposals.sort_by_key(|proposal| ways.iter().position(|&way| way == proposal.token));
        let mut search = Search::new(repertoire, &scene);
        let mut review = |proposal| {
            let plan = search.review(Goal::Direct, proposal, true)?;
            Some(Plan { rejected: std::mem::take(&mut search.rejected), ..plan })
        };
        proposals.into_iter().filter_map(&mut review).collect()
    }

    /// Whether another role's step makes sense now: the required critics let it through, and a yes or no has a
    /// question to answer.
    pub fn can_take(&self, repertoire: &Repertoire, token: Token) -> bool {
        let attach = self.recognize(repertoire, token);
        let subject = self.adapt(repertoire, token, &attach);
        let candidate = Candidate { repertoire, scene: self, token, attach: &attach, subject: &subject, goal: None };
        let mut required = Search::new(repertoire, self).critics.into_iter().filter(|critic| !critic.preferred);
        let answers_nothing = attach == Attach::SetAside
            && repertoire.scenario.rule(token).is_answer()
            && repertoire.scenario.planning.agent == Agent::Planner;
        !answers_nothing && required.all(|critic| critics::of_step(critic.name, &candidate).is_none())
    }

    /// What another role's step would be about if it came now.
    pub fn subject_for(&self, repertoire: &Repertoire, token: Token) -> Subject {
        self.adapt(repertoire, token, &self.recognize(repertoire, token))
    }

    /// A plan for a step that the kiosk is known to have taken, as when a performance is played back.
    pub fn plan_as_told(&self, repertoire: &Repertoire, token: Token, subject: Option<Subject>) -> Plan {
        let attach = self.recognize(repertoire, token);
        let subject = subject.unwrap_or_else(|| self.adapt(repertoire, token, &attach));
        let source = repertoire.memory.places(token).first().copied();
        let goal = Goal::RespondToSequence;
        Plan { token, subject, attach, goal, source, text: String::new(), rejected: Vec::new() }
    }
}

impl<'a> Search<'a> {
    fn new(repertoire: &'a Repertoire, scene: &'a Scene) -> Self {
        let planning = &repertoire.scenario.planning;
        let applies = |critic: &&CriticSetting| {
            critic.max_pressure.is_none_or(|most| scene.pressure <= most)
                && (planning.agent == Agent::Planner || critics::needs_no_tags(critic.name))
        };
        let critics = planning.critics.iter().filter(applies).copied().collect();
        Self { repertoire, scene, critics, rejected: Vec::new(), may_relax: false }
    }

    fn goals(&self, pressure: u32) -> Vec<Goal> {
        let planning = &self.repertoire.scenario.planning;
        match planning.agent {
            Agent::Planner => {
                planning.goals.iter().filter(|it| pressure >= it.min_pressure).map(|it| it.name).collect()
            }
            Agent::Ngram => vec![Goal::FollowNgrams],
        }
    }

    fn run(&mut self, relaxed: bool) -> Option<Plan> {
        let (repertoire, scene) = (self.repertoire, self.scene);
        // The events in which it is someone else's turn.
        let mut awaited: Vec<usize> = scene.busy_event().into_iter().collect();
        let mut is_expecting = scene.underway.is_some() || scene.ended;
        for goal in self.goals(scene.pressure) {
            if is_expecting && goals::takes_initiative(goal) {
                continue;
            }
            for proposal in goals::propose(goal, repertoire, scene) {
                let event = proposal.attach.event();
                if goal != Goal::MeetNeed && event.is_some_and(|event| awaited.contains(&event)) {
                    continue;
                }
                let Some(plan) = self.review(goal, proposal, relaxed) else { continue };
                if repertoire.scenario.is_by(plan.token, PlayedBy::Kiosk) {
                    return Some(Plan { rejected: std::mem::take(&mut self.rejected), ..plan });
                }
                let Some(event) = event.filter(|_| goal != Goal::FollowNgrams) else {
                    is_expecting = true;
                    break;
                };
                awaited.push(event);
                is_expecting |= !scene.history.events[event].is_complete(repertoire);
            }
        }
        None
    }

    fn review(&mut self, goal: Goal, proposal: Proposal, relaxed: bool) -> Option<Plan> {
        let (repertoire, scene, token) = (self.repertoire, self.scene, proposal.token);
        let subject = scene.adapt(repertoire, token, &proposal.attach);
        let candidate =
            Candidate { repertoire, scene, token, attach: &proposal.attach, subject: &subject, goal: Some(goal) };
        let mut strict = self.critics.iter().filter(|critic| !(relaxed && critic.preferred));
        if let Some((critic, reason)) = strict.find_map(|it| Some((*it, critics::of_step(it.name, &candidate)?))) {
            self.may_relax |= critic.preferred;
            self.reject(Rejection { token, goal, critic: Some(critic.name), reason });
            return None;
        }
        let kind = repertoire.scenario.kind(token);
        let (source, text) = if kind.mode == Mode::Speech && kind.played_by == PlayedBy::Kiosk {
            let worded = self.word(&candidate, proposal.places);
            worded.map_err(|(critic, reason)| self.reject(Rejection { token, goal, critic, reason })).ok()?
        } else {
            (scene.dice().choice(proposal.places).copied()?, String::new())
        };
        Some(Plan { token, subject, attach: proposal.attach, goal, source: Some(source), text, rejected: Vec::new() })
    }

    /// The recording of an utterance that the critics like best: from this very context if one will do, or else
    /// from wherever its set was performed.
    fn word(&self, candidate: &Candidate, here: &[Place]) -> Result<(Place, String), (Option<Critic>, String)> {
        let (repertoire, scene) = (self.repertoire, self.scene);
        let window = |places: &[Place], size| -> Vec<Place> {
            let start = scene.dice().usize(..places.len().max(1));
            places[start..].iter().chain(&places[..start]).take(size).copied().collect()
        };
        let anywhere = repertoire.memory.places(candidate.token);
        let rule = repertoire.scenario.rule(candidate.token);
        let mut best: Option<(u32, Place, String)> = None;
        let mut veto = (None, "no recording of it has slots that this visit can fill".to_owned());
        for place in [window(here, WORDINGS_WEIGHED / 4), window(anywhere, WORDINGS_WEIGHED)].concat() {
            let subject = scene.referent(repertoire, place).unwrap_or(candidate.subject);
            let filler = Filler { repertoire, scene, rule, subject };
            let Some(text) = filler.fill(&place.step(&repertoire.scenario).text) else { continue };
            let wording = Wording { repertoire, scene, place, text: &text };
            let objections: Vec<_> =
                self.critics.iter().filter_map(|it| Some((it, critics::of_wording(it.name, &wording)?))).collect();
            if let Some((critic, objection)) = objections.iter().find(|(critic, _)| !critic.preferred) {
                veto = (Some(critic.name), objection.reason.to_owned());
                continue;
            }
            let cost = objections.iter().map(|(_, objection)| objection.weight).sum();
            if cost == 0 {
                return Ok((place, text));
            }
            if best.as_ref().is_none_or(|(least, ..)| cost < *least) {
                best = Some((cost, place, text));
            }
        }
        best.map(|(_, place, text)| (place, text)).ok_or(veto)
    }

    fn reject(&mut self, rejection: Rejection) {
        if !self.rejected.iter().any(|known| known.token == rejection.token && known.critic == rejection.critic) {
            self.rejected.push(rejection);
        }
    }
}
