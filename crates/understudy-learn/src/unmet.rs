//! What guests said in vain, grouped by meaning, for the owner to teach from.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use ts_rs::TS;
use understudy_english::spoken::{keys, option_number};
use understudy_script::slug;
use understudy_visit::Input;
use understudy_visit::options::HouseTopics;

use crate::checks::{Examined, OwnCheck};
use crate::particulars::Particulars;
use crate::suggest::{Meanings, groups};

/// Each has to be tried on today's kiosk.
const MOST_WORDINGS: usize = 400;
/// Stricter than for a performance's lines, since a whole group gets one answer.
const SAME_WISH: f32 = 0.7;

/// One turn of a real guest's, without their name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Unmet {
    pub words: String,
    pub count: usize,
    /// How often the options were cancelled.
    pub cancelled: usize,
    /// The option that was taken instead of the first.
    pub meant: Option<String>,
    /// Words that may be a name for a dish.
    pub unknown: Option<String>,
}

/// The turns of one visit, from its inputs, each with the option that it led to being chosen.
pub fn turns_of<'a>(inputs: impl Iterator<Item = (&'a Input, Option<&'a str>)>, meanings: &Meanings) -> Vec<Unmet> {
    let (mut turns, mut is_open, mut is_pointed_at) = (Vec::<Unmet>::new(), false, false);
    let mut visit = Particulars::default();
    for (input, chosen) in inputs {
        let words = match input {
            Input::Say { words, .. } => words.trim(),
            Input::Heard(Some(hearing)) => hearing.words.trim(),
            _ => "",
        };
        if let Some(index) = option_number(words, true).filter(|_| is_open) {
            is_pointed_at = index > 0;
        } else if !words.is_empty() {
            turns.push(Unmet { words: words.to_owned(), count: 1, ..Unmet::default() });
            (is_open, is_pointed_at) = (true, false);
        }
        [words]
            .into_iter()
            .chain(chosen)
            .filter_map(|it| meanings.read(it).details.name)
            .for_each(|it| visit.note_name(&it));
        if let Some(turn) = turns.last_mut().filter(|_| is_open && (chosen.is_some() || *input == Input::Cancel)) {
            let is_lower = is_pointed_at || matches!(input, Input::Choose { index: 1.., .. });
            (turn.cancelled, turn.meant) =
                (usize::from(chosen.is_none()), chosen.filter(|_| is_lower).map(str::to_owned));
            is_open = false;
        }
    }
    let unnamed = |turn: Unmet| Unmet {
        words: visit.as_guest(&turn.words, meanings),
        meant: turn.meant.as_ref().map(|it| visit.as_guest(it, meanings)),
        ..turn
    };
    turns.into_iter().map(unnamed).collect()
}

/// The groups, and the wordings in each, with the most frequent first. What has been taught since is left out.
pub fn grouped(
    turns: Vec<Unmet>,
    kiosk: &mut Examined,
    checks: &[OwnCheck],
    meanings: &mut Meanings,
) -> Vec<Vec<Unmet>> {
    let repertoire = kiosk.floor.repertoire();
    let own_scenes = repertoire.scenario.performances.iter().filter(|it| it.is_owners());
    let taught: BTreeSet<String> = (repertoire.answers.iter().flat_map(|it| it.questions.clone()))
        .chain(checks.iter().map(|it| it.words.clone()))
        .chain(own_scenes.flat_map(|it| &it.steps).map(|step| step.text.as_written()))
        .map(|words| slug(&words))
        .collect();
    let mut wordings = counted(turns.into_iter().filter(|turn| !taught.contains(&slug(&turn.words))));
    let has_stumbled = |turn: &Unmet| turn.cancelled > 0 || turn.meant.is_some();
    wordings.retain_mut(|turn| {
        let reading = meanings.read(&turn.words);
        turn.unknown =
            reading.unknown.first().or(reading.left_over.first().filter(|_| reading.left_over.len() == 1)).cloned();
        has_stumbled(turn)
            || turn.unknown.is_some()
            || reading.names.is_empty() && reading.answer.is_none() && reading.details == Default::default()
    });
    wordings.truncate(MOST_WORDINGS);
    wordings.retain(|turn| {
        let today = kiosk.trial(std::slice::from_ref(&turn.words), meanings);
        let is_lacking = today.answer.is_none() && turn.unknown.as_ref().is_some_and(|it| today.option.contains(it));
        let is_mended = turn.cancelled == 0 && turn.meant.as_ref() == Some(&today.option);
        today.is_in_vain || is_lacking || has_stumbled(turn) && !is_mended
    });
    by_meaning(wordings, meanings)
}

/// Each wording once, the most frequent first.
fn counted(turns: impl Iterator<Item = Unmet>) -> Vec<Unmet> {
    let mut wordings: BTreeMap<String, Unmet> = BTreeMap::new();
    for turn in turns {
        let known =
            wordings.entry(slug(&turn.words)).or_insert_with(|| Unmet { words: turn.words, ..Unmet::default() });
        (known.count, known.cancelled) = (known.count + 1, known.cancelled + turn.cancelled);
        known.meant = turn.meant.or(known.meant.take());
    }
    let mut wordings: Vec<Unmet> = wordings.into_values().collect();
    wordings.sort_by_key(|turn| std::cmp::Reverse(turn.count));
    wordings
}

/// By the usual question that they ask, else by what they ask for, else by likeness.
fn by_meaning(wordings: Vec<Unmet>, meanings: &mut Meanings) -> Vec<Vec<Unmet>> {
    let Ok(topics) = HouseTopics::learn(|texts| Ok::<_, std::convert::Infallible>(meanings.embed(texts)));
    let (mut keyed, mut rest) = (BTreeMap::<_, Vec<Unmet>>::new(), Vec::new());
    for turn in wordings {
        match (topics.plain_topic(&turn.words, &mut |texts| meanings.embed(texts)), turn.unknown.as_deref().map(keys)) {
            (None, None) => rest.push(turn),
            (topic, thing) => keyed.entry(topic.ok_or(thing)).or_default().push(turn),
        }
    }
    let vectors = meanings.of_each(&rest.iter().map(|turn| turn.words.clone()).collect::<Vec<_>>());
    let alike =
        groups(&vectors, SAME_WISH).into_iter().map(|group| group.into_iter().map(|at| rest[at].clone()).collect());
    let mut all: Vec<Vec<Unmet>> = keyed.into_values().chain(alike).collect();
    all.sort_by_key(|group| std::cmp::Reverse(group.iter().map(|turn| turn.count).sum::<usize>()));
    all
}
