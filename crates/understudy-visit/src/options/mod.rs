//! Ranks what the guest may mean (thesis 5.4), by joining keywords, sentence embeddings and the planner's context.

mod evidence;
mod examples;
mod fillings;
mod house;
mod keywords;
mod taught;
mod traits;
pub mod weights;
mod wording;

pub use evidence::reads_as_order;
use examples::{Examples, Set};
pub use examples::{best_two, direction, dot, is_pronoun, normalize};
pub use house::HouseTopics;
use keywords::Keywords;
pub use taught::Match;
use taught::Taught;
use understudy_forms::Filling;
use understudy_meaning::{Context, FieldValues, Reading};
use understudy_script::{Act, By, PlayedBy, SubjectRule};

use crate::{Embed, Move, Repertoire, Scene, awaits_name};

/// Options on one page of the screen.
pub const PAGE: usize = 5;

/// One transcript of a turn, read against the menu.
#[derive(Clone, Debug)]
pub struct Transcript {
    pub reading: Reading,
    /// From 0 to 1: how far the words can be trusted. Typed words have 1.
    pub trust: f32,
    /// The embedding of [`Transcript::to_embed`]; empty if there is none.
    pub vector: Vec<f32>,
    /// The values of fields that the words may give, the likeliest reading first. Empty in a scenario with no fields.
    fillings: Vec<Filling>,
}

impl Transcript {
    pub fn read(repertoire: &Repertoire, scene: &Scene, words: &str, trust: f32, spoken: bool) -> Self {
        let ledger = &scene.domain.ledger;
        let (order, sent) = (ledger.wanted(), ledger.kept().count());
        let choice = ledger
            .open_choice()
            .map(|(at, choice)| (sent + at, Vec::from_iter(choice.answers.into_iter().map(|it| it.1))));
        let diners = ledger.companions();
        let context = Context {
            order: &order,
            sent,
            asked: choice.as_ref().map(|(at, answers)| (*at, &answers[..])),
            earlier: ledger.earlier(),
            diners: &diners,
            focus: scene.domain.ledger.focus(),
            wants_name: awaits_name(repertoire, scene),
            spoken,
        };
        let fillings = fillings::read(repertoire, scene, words);
        let masked = fillings::masked(repertoire, words, fillings.first().map_or(&[], |it| &it.given));
        let read = |context: &Context| repertoire.lexicon.read(&repertoire.menu, &masked, context);
        let mut reading = read(&context);
        if spoken && !evidence::reads_as_order(&reading) {
            // Talk is full of words that sound a little like a dish, and its sense is in the words as they stand.
            reading.frame = read(&Context { spoken: false, ..context }).frame;
        }
        if let Some(best) = fillings.first() {
            fillings::mend(repertoire, &mut reading, words, best);
        }
        Self { reading, trust, vector: Vec::new(), fillings }
    }

    /// The likeliest values of fields.
    pub fn values(&self) -> FieldValues {
        self.fillings.first().map(|it| it.values.clone()).unwrap_or_default()
    }

    pub fn to_embed(&self) -> String {
        examples::normalize(&self.reading.frame)
    }
}

/// One thing that the guest may mean.
#[derive(Clone, Debug, PartialEq)]
pub struct Meaning {
    pub step: Move,
    pub text: String,
    /// Its share of the belief.
    pub chance: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Ranking {
    /// Distinct meanings, best first.
    pub meanings: Vec<Meaning>,
    /// The chance that the first is right; 0 without words.
    pub confidence: f32,
    /// The words resemble nothing that can be said.
    pub is_miss: bool,
}

/// Whether the planner has a say. It always has, except in the study's comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UseContext {
    Yes,
    No,
}

/// The meanings of one transcript, and what its clues say of the likeliest.
#[derive(Default)]
struct Interpretation {
    meanings: Vec<Meaning>,
    familiarity: f32,
    safety: f32,
    rivals: Vec<(Act, weights::Features)>,
}

pub struct Ranker {
    examples: Examples,
    keywords: Keywords,
    telling: Option<fillings::Telling>,
    taught: Option<Taught>,
    /// The kiosk's own sets, once a line has had to be put into one.
    own_sets: std::sync::OnceLock<(Vec<Act>, Keywords)>,
}

impl Ranker {
    /// Learns the guest's utterance sets. `embed` turns their examples into unit vectors.
    pub fn new<E>(
        repertoire: &Repertoire,
        mut embed: impl FnMut(&[String]) -> Result<Vec<Vec<f32>>, E>,
    ) -> Result<Self, E> {
        let examples = Examples::collect(repertoire, &mut embed)?;
        let taught = (!repertoire.answers.is_empty()).then(|| Taught::learn(&repertoire.answers, embed)).transpose()?;
        let frames: Vec<&[String]> = examples.sets.iter().map(|set| &set.frames[..]).collect();
        let telling = repertoire.has_forms().then(|| fillings::Telling::learn(repertoire, &examples.sets));
        Ok(Self { keywords: Keywords::index(&frames), telling, taught, examples, own_sets: Default::default() })
    }

    /// The one of the owner's answers that the words most likely ask for.
    pub fn answer_to(&self, words: &str, embed: Embed) -> Option<Match> {
        self.taught.as_ref()?.find(words, embed)
    }

    /// Whether a set's lines have little in common, as with small talk. Its reply then answers none of them.
    pub fn is_catch_all(&self, act: Act) -> bool {
        const LEAST_SPREAD: f32 = 0.8;
        self.examples.sets.iter().any(|set| set.act == act && set.spread >= LEAST_SPREAD)
    }

    /// How like a set's nearest lines the words are.
    pub fn likeness(&self, act: Act, heard: &Transcript) -> f32 {
        self.examples.sets.iter().find(|set| set.act == act).and_then(|set| set.nearest(&heard.vector)).unwrap_or(0.0)
    }

    /// What could be said now, the likeliest first. A yes or no that would answer nothing is left out.
    pub fn expected(&self, repertoire: &Repertoire, scene: &Scene) -> Vec<Meaning> {
        let tapped = repertoire.scenario.all_acts().filter(|&act| {
            let kind = repertoire.scenario.kind(act);
            kind.played_by == PlayedBy::Guest
                && matches!(kind.rule.by, Some(By::Tapped | By::Assumed))
                && !kind.rule.text.0.is_empty()
                && !repertoire.memory.recordings(act).is_empty()
        });
        let (mut meanings, likelihood) = (Vec::new(), scene.likelihoods(repertoire));
        for act in self.examples.sets.iter().map(|set| set.act).chain(tapped) {
            if scene.can_take(repertoire, act) {
                let prior = likelihood(act);
                let mut steps = wording::from_context(repertoire, scene, act);
                if let Some(telling) = &self.telling {
                    steps = telling.offer_answers(repertoire, scene, steps);
                }
                meanings.extend(steps.into_iter().map(|it| Meaning { chance: it.chance * prior, ..it }));
            }
        }
        ordered(meanings)
    }

    /// Ranks the meanings of a turn's transcripts, the likeliest of which comes first. Context fills up the list.
    pub fn rank(&self, repertoire: &Repertoire, scene: &Scene, heard: &[Transcript], context: UseContext) -> Ranking {
        let mut meanings = Vec::new();
        let (mut familiarity, mut safety, mut total_trust) = (0.0, 0.0, 0.0);
        for transcript in heard {
            let of_one = self.interpret(repertoire, scene, transcript, context);
            let weight = transcript.trust.max(1e-3);
            meanings.extend(of_one.meanings.into_iter().map(|it| Meaning { chance: it.chance * weight, ..it }));
            familiarity += of_one.familiarity * weight;
            safety += of_one.safety * weight;
            total_trust += weight;
        }
        meanings.iter_mut().for_each(|meaning| meaning.chance /= total_trust);
        let [familiarity, safety] = [familiarity, safety].map(|sum| sum / total_trust.max(f32::EPSILON));
        // Where rival transcripts disagree, that has already divided the meanings' chances.
        let trust = heard.iter().map(|transcript| transcript.trust).sum::<f32>().min(1.0);
        // Doubtful words are not gone ahead with, but they still say more than context does.
        let reliance = familiarity * trust.powf(0.25);
        if context == UseContext::Yes {
            let share = evidence::share_for_context(reliance);
            meanings.iter_mut().for_each(|meaning| meaning.chance *= 1.0 - share);
            let expected = self.expected(repertoire, scene);
            let sum: f32 = expected.iter().map(|it| it.chance).sum();
            meanings.extend(expected.into_iter().map(|it| Meaning { chance: it.chance / sum * share, ..it }));
        }
        let mut meanings = ordered(meanings);
        let may_be_first = |meaning: &Meaning| {
            let rule = repertoire.scenario.rule(meaning.step.act);
            !heard.first().is_some_and(|it| evidence::rules_out(&it.reading, rule, scene.domain.ledger.has_basket()))
        };
        if let Some(first) = meanings.iter().position(may_be_first) {
            meanings[..=first].rotate_right(1);
        }
        // "Yes" and "that's all" are no rivals where both would send the order.
        let consents = |it: &Meaning| {
            scene.domain.ledger.has_basket() && evidence::consents(repertoire.scenario.rule(it.step.act), true)
        };
        let chance = |first: &Meaning| {
            if consents(first) {
                meanings.iter().filter(|it| consents(it)).map(|it| it.chance).sum()
            } else {
                first.chance
            }
        };
        let confidence =
            meanings.first().map_or(0.0, |first| evidence::confidence(chance(first) * safety, familiarity, trust));
        Ranking { meanings, confidence, is_miss: evidence::is_miss(familiarity) }
    }

    fn interpret(
        &self,
        repertoire: &Repertoire,
        scene: &Scene,
        heard: &Transcript,
        context: UseContext,
    ) -> Interpretation {
        let keywords = self.keywords.resemblance(&heard.to_embed());
        let embeddings: Vec<f32> = (self.examples.sets.iter().zip(&keywords))
            .map(|(set, &it)| set.nearest(&heard.vector).unwrap_or(it))
            .collect();
        let novelty = 1.0 - embeddings.iter().copied().fold(0.0, f32::max);
        let traits = traits::of_reading(&heard.reading);
        let (mut scored, likelihood) = (Vec::new(), scene.likelihoods(repertoire));
        for ((set, &keywords), &embedding) in self.examples.sets.iter().zip(&keywords).zip(&embeddings) {
            let rule = repertoire.scenario.rule(set.act);
            let is_possible = context == UseContext::No
                || rule.is_answer()
                || rule.subject == Some(SubjectRule::Topic)
                || scene.can_take(repertoire, set.act);
            let meanings =
                if is_possible { wording::from_words(repertoire, scene, set, &heard.reading) } else { Vec::new() };
            let told = self.telling.as_ref().map(|it| it.weigh(set.act, heard));
            let meanings = fillings::with_values(repertoire, meanings, told.as_ref().map_or(&[], |it| &it.fillings));
            if !meanings.is_empty() {
                let prior = (context == UseContext::Yes).then(|| likelihood(set.act));
                let clues = evidence::Clues {
                    set,
                    rule,
                    reading: &heard.reading,
                    keywords,
                    nearest: embedding,
                    typicality: set.typicality(&heard.vector).unwrap_or(keywords),
                    novelty,
                    traits,
                    prior,
                    has_basket: scene.domain.ledger.has_basket(),
                };
                let score = told.map_or(clues.score(), |it| it.score(clues.score(), prior));
                scored.push((score, clues, meanings));
            }
        }
        let Some((best, clues, _)) = scored.iter().max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return Interpretation::default();
        };
        let (best, familiarity, safety) = (*best, clues.familiarity(), clues.safety());
        let (familiarity, safety) = fillings::judge(heard, familiarity, safety);
        let sum: f32 = scored.iter().map(|(score, ..)| (score - best).exp()).sum();
        let tail: f32 = scored.iter().map(|(score, ..)| ((score - best) / evidence::TAIL_SOFTNESS).exp()).sum();
        let doubt = evidence::share_for_tail(familiarity);
        let weigh = |(score, _, meanings): (f32, _, Vec<Meaning>)| {
            let (sharp, soft) = ((score - best).exp() / sum, ((score - best) / evidence::TAIL_SOFTNESS).exp() / tail);
            let share = (1.0 - doubt) * sharp + doubt * soft;
            meanings.into_iter().map(move |it| Meaning { chance: it.chance * share, ..it })
        };
        let rivals = scored.iter().map(|(_, clues, _)| (clues.set.act, clues.features())).collect();
        Interpretation { meanings: scored.into_iter().flat_map(weigh).collect(), familiarity, safety, rivals }
    }

    /// The kiosk's set that a line of someone who plays its role is most like.
    pub fn own_set(&self, repertoire: &Repertoire, scene: &Scene, words: &str) -> Option<Act> {
        /// What one step of log odds in context is worth in likeness.
        const CONTEXT: f32 = 0.04;
        let scenario = &repertoire.scenario;
        let (acts, keywords) = self.own_sets.get_or_init(|| {
            let is_own = |&act: &Act| {
                scenario.is_by(act, PlayedBy::Kiosk) && scenario.kind(act).mode == understudy_script::Mode::Speech
            };
            let acts: Vec<Act> = scenario.all_acts().filter(is_own).collect();
            let lines = |&act: &Act| {
                repertoire.memory.recordings(act).iter().map(|it| it.step(scenario).text.as_written()).collect()
            };
            let lines: Vec<Vec<String>> = acts.iter().map(lines).collect();
            (acts, Keywords::index(&lines.iter().map(Vec::as_slice).collect::<Vec<_>>()))
        });
        let likelihood = scene.likelihoods(repertoire);
        let score = |(&act, likeness): (&Act, f32)| (act, likeness + CONTEXT * (likelihood(act) + 0.02).ln());
        acts.iter().zip(keywords.resemblance(words)).map(score).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(act, _)| act)
    }

    /// The guest's utterance sets that were performed.
    pub fn sets(&self) -> impl Iterator<Item = Act> {
        self.examples.sets.iter().map(|set: &Set| set.act)
    }
}

/// Merges meanings that read the same, and puts the likeliest first.
fn ordered(mut meanings: Vec<Meaning>) -> Vec<Meaning> {
    meanings.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    let mut distinct: Vec<Meaning> = Vec::new();
    for meaning in meanings {
        match distinct.iter_mut().find(|known| known.text == meaning.text) {
            Some(known) => known.chance += meaning.chance,
            None => distinct.push(meaning),
        }
    }
    distinct.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    distinct
}
