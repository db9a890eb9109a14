//! Tries some words on a kiosk at the start of a visit, and tells what it would do and why.

use serde::Serialize;
use ts_rs::TS;
use understudy_script::{Mode, PlayedBy};
use understudy_visit::{Floor, Input, Simulation, TAUGHT};
use understudy_wire::Answer;

use crate::suggest::Meanings;

const MOST_OTHERS: usize = 3;

/// What came of the last of a guest's turns, with the first option taken each time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Trial {
    /// The first option's words and act.
    pub option: String,
    pub act: String,
    pub sure: bool,
    /// The next few options.
    pub others: Vec<String>,
    pub replies: Vec<String>,
    /// The dishes that are then on the order.
    pub order: Vec<String>,
    pub placed: bool,
    /// The owner's answer, if one was given.
    pub answer: Option<String>,
    /// The kiosk did not follow.
    pub is_miss: bool,
    /// It did not follow, or could only call staff or make small talk.
    pub is_in_vain: bool,
    pub why: Vec<String>,
}

impl Trial {
    pub fn of(turns: &[String], floor: &Floor, meanings: &mut Meanings) -> Self {
        let (mut floor, mut world, mut trial) = (floor.clone(), Simulation::default(), Self::default());
        for words in turns {
            let mut send = |input| world.send(&mut floor, input, &mut |texts| meanings.embed(texts));
            let offered = match send(Input::Say { words: words.clone(), may_proceed: false }) {
                Ok(offered) => offered,
                Err(refusal) => return Self { why: vec![refusal.to_string()], ..Self::missed(Vec::new()) },
            };
            // Only words that are not understood get a reply before an option is taken.
            let done =
                offered.decisions.is_empty().then(|| send(Input::Choose { index: 0, turn: None }).ok()).flatten();
            trial = done.map_or_else(|| Self::missed(offered.replies.clone()), |it| Self::taken(&offered, it, &floor));
        }
        trial
    }

    fn missed(replies: Vec<String>) -> Self {
        let why = vec!["The words are like nothing that it has been taught.".to_owned()];
        Self { replies, is_miss: true, is_in_vain: true, why, ..Self::default() }
    }

    fn taken(offered: &Answer, done: Answer, floor: &Floor) -> Self {
        let (repertoire, first) = (floor.repertoire(), &offered.options[0]);
        let scenario = &repertoire.scenario;
        let answer = repertoire.answers.iter().find(|it| done.replies.contains(&it.answer));
        let set = scenario.act(scenario.role_of(PlayedBy::Guest), &first.act, Mode::Speech);
        let is_miss = floor.scene().misses > 0;
        let is_put_off = set.is_some_and(|act| floor.ranker().is_catch_all(act) && !repertoire.has_consequences(act));
        let mut why = Vec::from_iter(answer.map(|it| {
            format!("The words ask the same as “{}”, on line {} of {}.", it.questions[0], it.line, short(&it.file))
        }));
        why.extend((first.act != TAUGHT).then(|| format!("The words were read as the step “{}”.", first.act)));
        why.extend(is_miss.then(|| "No performance shows what to do after that step.".to_owned()));
        why.extend(
            done.decisions
                .iter()
                .filter(|it| !it.performance.is_empty())
                .map(|it| format!("Then “{}”, as on line {} of {}.", it.step, it.line, short(&it.performance))),
        );
        Self {
            option: first.text.clone(),
            act: first.act.clone(),
            sure: offered.sure,
            others: offered.options.iter().skip(1).take(MOST_OTHERS).map(|it| it.text.clone()).collect(),
            order: done.order.iter().map(|line| format!("{} × {}", line.quantity, line.item)).collect(),
            placed: done.placed,
            answer: answer.map(|it| it.answer.clone()),
            is_in_vain: is_miss || is_put_off,
            replies: done.replies,
            is_miss,
            why,
        }
    }

    /// What a guest would notice, less the kiosk's choice of words.
    pub fn in_short(&self) -> String {
        match &self.answer {
            Some(answer) => format!("the answer “{answer}”"),
            None if self.is_miss => "no answer".to_owned(),
            None if self.placed => format!("an order of {}, sent", self.order.join(", ")),
            None => format!("“{}” ({})", self.option, self.act),
        }
    }
}

fn short(file: &str) -> &str {
    file.rsplit('/').next().unwrap_or(file)
}
