//! The comparison of thesis 6.1: how high each way of ranking puts what a guest meant, on held-out performances.

use understudy_menu::Line;
use understudy_orders::{OrderEffect, OrderSlot};
use understudy_planner::Subject;
use understudy_script::{Act, By, Mode, Performance, PlayedBy, Step, SubjectRule};
use understudy_visit::options::weights::Features;
use understudy_visit::options::{Meaning, Ranker, Transcript, UseContext};
use understudy_visit::{Domains, Embed, Move, Parsed, Repertoire, Scene};
use understudy_wire::Hearing;

/// Each performance is held out once, together with one in this many of the others.
pub const FOLDS: usize = 5;

pub const CONDITIONS: [&str; 7] = [
    "text + context",
    "speech + context",
    "speech only",
    "speech + context, in noise",
    "speech only, in noise",
    "context only",
    "trigram",
];

/// Where the right meaning stood in each condition, counted from 1.
pub type Ranks = [Option<usize>; CONDITIONS.len()];

/// The repertoire without one fold's performances, and those performances.
pub fn hold_out(whole: &Repertoire, fold: usize) -> (Repertoire, Vec<Performance>) {
    let mut scenario = whole.scenario.clone();
    let mut indices = 0..;
    let held_out =
        scenario.performances.extract_if(.., |_| indices.next().is_some_and(|it| it % FOLDS == fold)).collect();
    (Repertoire::new(Parsed { scenario, ..whole.parsed() }, &whole.place, whole.currency), held_out)
}

/// A guest's line, and the visit as it stood before it.
pub struct Trial {
    pub words: String,
    scene: Scene,
    pub act: Act,
    /// For an order, the reading of the written words.
    edit: Option<Vec<Line>>,
}

pub struct Study<'a> {
    pub repertoire: &'a Repertoire,
    pub ranker: &'a Ranker,
    pub embed: Embed<'a>,
}

impl Study<'_> {
    /// Plays a performance through the recognizer, and keeps each point at which the guest speaks.
    pub fn trials(&mut self, performance: &Performance) -> Vec<Trial> {
        let repertoire = self.repertoire;
        let (mut scene, mut trials) = (Scene::new(Domains::new(repertoire), 0), Vec::new());
        for step in &performance.steps {
            let kind = repertoire.scenario.kind(step.act);
            if kind.played_by == PlayedBy::Kiosk {
                self.replay_own(&mut scene, step);
            } else if kind.mode == Mode::Speech && kind.played_by == PlayedBy::Guest {
                let words = step.text.as_written();
                let typed = Hearing::typed(&words);
                let meant =
                    self.rank(&scene, &typed, false, UseContext::No).into_iter().find(|it| it.step.act == step.act);
                let meant = meant.map_or_else(|| Move::plain(step.act), |meaning| meaning.step);
                trials.push(Trial { words, scene: scene.clone(), act: step.act, edit: meant.content.edit.clone() });
                scene.observe(repertoire, meant);
            } else {
                let subject = self.named_in(step).filter(|_| repertoire.scenario.orders.one_of_a_kind);
                scene.observe(repertoire, Move { subject, ..Move::plain(step.act) });
            }
        }
        trials
    }

    fn replay_own(&self, scene: &mut Scene, step: &Step) {
        let (repertoire, kind) = (self.repertoire, self.repertoire.scenario.kind(step.act));
        let act = repertoire.scenario.act(&kind.role, &kind.name, Mode::Action).filter(|_| kind.mode == Mode::Failure);
        let rule = repertoire.scenario.rule(act.unwrap_or(step.act));
        let subject = self.named_in(step).filter(|_| rule.subject == Some(SubjectRule::Suggestion));
        scene.perform(repertoire, &scene.plan_as_told(repertoire, act.unwrap_or(step.act), subject));
        if rule.by == Some(By::Robot) {
            scene.finish(repertoire, kind.mode != Mode::Failure);
        }
    }

    /// The things that a recorded step was about, as its author wrote them.
    fn named_in(&self, step: &Step) -> Option<Subject<Line>> {
        let (_, example) =
            step.text.gaps().find(|(slot, _)| matches!(slot.parse(), Ok(OrderSlot::Items | OrderSlot::Suggestion)))?;
        let reading = self.repertoire.lexicon.read(&self.repertoire.menu, example, &Default::default());
        Some(Subject::of(reading.topic.items.into_iter().map(Line::of).collect()))
    }

    fn read(&mut self, scene: &Scene, hearing: &Hearing, spoken: bool) -> Vec<Transcript> {
        let read = |(words, trust)| Transcript::read(self.repertoire, scene, words, trust, spoken);
        let mut transcripts: Vec<Transcript> = hearing.all().map(read).collect();
        let vectors = (self.embed)(&transcripts.iter().map(Transcript::to_embed).collect::<Vec<_>>());
        transcripts.iter_mut().zip(vectors).for_each(|(transcript, vector)| transcript.vector = vector);
        transcripts
    }

    fn rank(&mut self, scene: &Scene, hearing: &Hearing, spoken: bool, context: UseContext) -> Vec<Meaning> {
        let transcripts = self.read(scene, hearing, spoken);
        self.ranker.rank(self.repertoire, scene, &transcripts, context).meanings
    }

    /// The utterance sets that the line could be in, when it is typed, with the features of each.
    pub fn rivals(&mut self, trial: &Trial) -> Vec<(Act, Features)> {
        let typed = self.read(&trial.scene, &Hearing::typed(&trial.words), false);
        typed.iter().flat_map(|transcript| self.ranker.rivals(self.repertoire, &trial.scene, transcript)).collect()
    }

    /// With words, an order must have the right lines. The two conditions that have no words to go by are only asked
    /// for the right utterance set.
    pub fn ranks(&mut self, trial: &Trial, clean: &Hearing, noisy: &Hearing) -> Ranks {
        let (repertoire, scene) = (self.repertoire, &trial.scene);
        let typed = Hearing::typed(&trial.words);
        let is_order = repertoire.scenario.rule(trial.act).has(OrderEffect::Edit);
        let is_right =
            |it: &Meaning| it.step.act == trial.act && (!is_order || same(&it.step.content.edit, &trial.edit));
        let mut with_words =
            |hearing, spoken, context| self.rank(scene, hearing, spoken, context).iter().position(is_right);
        let with_words = [
            with_words(&typed, false, UseContext::Yes),
            with_words(clean, true, UseContext::Yes),
            with_words(clean, true, UseContext::No),
            with_words(noisy, true, UseContext::Yes),
            with_words(noisy, true, UseContext::No),
        ];
        let by_context = self.ranker.expected(repertoire, scene).iter().position(|it| it.step.act == trial.act);
        let [trigram, ..] = repertoire.memory.ngrams.after(scene.history.acts());
        let predicted = trigram.into_iter().flat_map(|tally| tally.ranked()).map(|follower| follower.act);
        let by_trigram =
            predicted.filter(|&it| repertoire.scenario.is_by(it, PlayedBy::Guest)).position(|it| it == trial.act);
        let mut positions = with_words.into_iter().chain([by_context, by_trigram]);
        std::array::from_fn(|_| positions.next().flatten().map(|position| position + 1))
    }
}

fn same(a: &Option<Vec<Line>>, b: &Option<Vec<Line>>) -> bool {
    let (Some(a), Some(b)) = (a, b) else { return false };
    a.len() == b.len()
        && a.iter().all(|line| b.iter().any(|other| other.is_like(line) && other.quantity == line.quantity))
}

/// One condition's results. The shares are percentages of all turns.
#[derive(Debug, PartialEq)]
pub struct Summary {
    pub success: f32,
    /// Among the turns in which the meaning was found.
    pub mean_rank: f32,
    /// The share found at or above each rank from 1 to 10.
    pub top: [f32; 10],
}

pub fn summarize(all: &[Ranks], condition: usize) -> Summary {
    let found: Vec<usize> = all.iter().filter_map(|ranks| ranks[condition]).collect();
    let share = |count: usize| 100.0 * count as f32 / all.len().max(1) as f32;
    Summary {
        success: share(found.len()),
        mean_rank: found.iter().sum::<usize>() as f32 / found.len().max(1) as f32,
        top: std::array::from_fn(|index| share(found.iter().filter(|&&rank| rank <= index + 1).count())),
    }
}
