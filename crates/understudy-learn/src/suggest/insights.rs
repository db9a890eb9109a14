//! What the performances show as a whole: their script, what recurs, and what looks wrong.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use ts_rs::TS;
use understudy_english::spoken::{Familiarity, familiarity};
use understudy_english::words;
use understudy_menu::ItemId;
use understudy_orders::OrderSlot;
use understudy_planner::recognize_events;
use understudy_script::{Act, Mode, Performance, PlayedBy, Scenario, Step};
use understudy_visit::Repertoire;

use super::acts::Tagger;
use super::groups::groups;
use super::meanings::{Meanings, Vector, center};
use crate::study::{FOLDS, hold_out};
use crate::typicality::typicality;

const MOST_LISTED: usize = 12;
/// What fewer performances show may be chance.
const SUPPORT: usize = 3;
const SAME_USE: f32 = 0.8;
/// By how much, in log odds, another set must beat a line's own.
const CLEAR_MARGIN: f32 = 5.0;

#[derive(Serialize, TS)]
pub struct Insights {
    pub nodes: Vec<Node>,
    /// From one node to the next, and how often.
    pub edges: Vec<(usize, usize, usize)>,
    /// Runs of steps that are in no event, and in how many performances.
    pub sequences: Vec<(Vec<String>, usize)>,
    /// Items that the same steps are about.
    pub objects: Vec<Vec<String>>,
    /// A word that the menu lacks, the item that the next step was about, and how often.
    pub words: Vec<(String, String, usize)>,
    pub doubts: Vec<Doubt>,
    /// The performances that are least like the others, each with its typicality.
    pub atypical: Vec<(String, f32)>,
}

/// A kind of event.
#[derive(Serialize, TS)]
pub struct Node {
    name: String,
    phase: Option<String>,
    count: usize,
    /// Where it usually begins, from 0 to 1.
    place: f32,
}

#[derive(Serialize, TS)]
pub struct Doubt {
    file: String,
    line: usize,
    text: String,
    tagged: String,
    likelier: String,
}

impl Insights {
    pub fn of(repertoire: &Repertoire, meanings: &mut Meanings) -> Self {
        let scenario = &repertoire.scenario;
        let (mut doubts, mut atypical) = (Vec::new(), Vec::new());
        for fold in 0..FOLDS {
            let (others, held_out) = hold_out(repertoire, fold);
            let tagger = Tagger::learn(&others, meanings);
            for performance in &held_out {
                doubts.extend(doubts_in(performance, &others, &tagger, meanings));
                atypical.push((performance.file.clone(), typicality(&[acts(performance)], &others)));
            }
        }
        doubts.sort_by(|a, b| b.0.total_cmp(&a.0));
        atypical.sort_by(|a, b| a.1.total_cmp(&b.1));
        atypical.truncate(MOST_LISTED / 2);
        let (nodes, edges) = graph(scenario);
        let doubts = doubts.into_iter().take(MOST_LISTED).map(|(_, doubt)| doubt).collect();
        let (objects, words) = (objects(scenario, meanings), words_for_items(scenario, meanings));
        Self { nodes, edges, sequences: sequences(scenario), objects, words, doubts, atypical }
    }
}

fn acts(performance: &Performance) -> Vec<Act> {
    performance.steps.iter().map(|step| step.act).collect()
}

/// Asides may come anywhere, so they have no edges.
fn graph(scenario: &Scenario) -> (Vec<Node>, Vec<(usize, usize, usize)>) {
    let node = |it: &understudy_script::EventKind| Node {
        name: it.name.clone(),
        phase: it.phase.clone(),
        count: 0,
        place: 0.0,
    };
    let (mut nodes, mut edges) = (scenario.events.iter().map(node).collect::<Vec<_>>(), BTreeMap::new());
    for events in scenario.performances.iter().map(|performance| &performance.events) {
        for (at, label) in events.iter().enumerate() {
            let node = &mut nodes[label.0];
            node.count += 1;
            node.place += (at as f32 / events.len() as f32 - node.place) / node.count as f32;
        }
        let story: Vec<_> = events.iter().filter(|&&label| scenario.phase(label).is_some()).collect();
        story.windows(2).for_each(|pair| *edges.entry((pair[0].0, pair[1].0)).or_default() += 1);
    }
    (nodes, edges.into_iter().map(|((from, to), count)| (from, to, count)).collect())
}

/// A run is left out if a longer one is shown as often.
fn sequences(scenario: &Scenario) -> Vec<(Vec<String>, usize)> {
    let mut shown: BTreeMap<Vec<Act>, BTreeSet<usize>> = BTreeMap::new();
    for (index, performance) in scenario.performances.iter().enumerate() {
        for run in (2..=5).flat_map(|length| performance.steps.windows(length)) {
            if run.iter().all(|step| step.event.is_none()) {
                shown.entry(run.iter().map(|step| step.act).collect()).or_default().insert(index);
            }
        }
    }
    let mut runs: Vec<_> = shown.into_iter().map(|(run, by)| (run, by.len())).filter(|it| it.1 >= SUPPORT).collect();
    runs.sort_by_key(|(run, count)| std::cmp::Reverse((*count, run.len())));
    let mut kept: Vec<(Vec<Act>, usize)> = Vec::new();
    for (run, count) in runs {
        let is_part = kept.iter().any(|(longer, of)| *of == count && longer.windows(run.len()).any(|it| it == run));
        kept.extend((!is_part && kept.len() < MOST_LISTED).then_some((run, count)));
    }
    kept.into_iter()
        .map(|(run, count)| (run.iter().map(|&it| scenario.kind(it).to_string()).collect(), count))
        .collect()
}

fn items_in(step: &Step, meanings: &Meanings) -> Vec<ItemId> {
    let named = step.text.gaps().filter(|(slot, _)| slot.parse().is_ok_and(OrderSlot::names_things));
    named.flat_map(|(_, example)| meanings.read(example).topic.items).collect()
}

/// Steps that are about nearly everything say little of any one item, so each counts by its rarity.
fn objects(scenario: &Scenario, meanings: &Meanings) -> Vec<Vec<String>> {
    let mut uses: BTreeMap<ItemId, Vec<f32>> = BTreeMap::new();
    for step in scenario.performances.iter().flat_map(|performance| &performance.steps) {
        for item in items_in(step, meanings) {
            uses.entry(item).or_insert_with(|| vec![0.0; scenario.kinds.len()])[step.act.0] += 1.0;
        }
    }
    let rarity =
        |step: usize| (1.0 + uses.len() as f32 / (1 + uses.values().filter(|it| it[step] > 0.0).count()) as f32).ln();
    let rarities: Vec<f32> = (0..scenario.kinds.len()).map(rarity).collect();
    let profile = |counts: &Vec<f32>| -> Vector {
        center([&counts.iter().zip(&rarities).map(|(count, rarity)| count.ln_1p() * rarity).collect()]).into()
    };
    let names: Vec<&String> = uses.keys().map(|&item| &meanings.menu().item(item).name).collect();
    let groups = groups(&uses.values().map(profile).collect::<Vec<_>>(), SAME_USE).into_iter();
    groups
        .filter(|group| group.len() > 1)
        .map(|group| group.into_iter().map(|it| names[it].clone()).collect())
        .collect()
}

/// A guest's word is a name for an item if, most times that it is said, that item is taken up without having been named.
fn words_for_items(scenario: &Scenario, meanings: &Meanings) -> Vec<(String, String, usize)> {
    let (mut said, mut led_to) = (BTreeMap::<String, usize>::new(), BTreeMap::<(String, ItemId), usize>::new());
    for steps in scenario.performances.iter().map(|performance| &performance.steps) {
        for (at, step) in steps.iter().enumerate().filter(|(_, step)| scenario.is_by(step.act, PlayedBy::Guest)) {
            let reading = meanings.read(&step.text.as_written());
            let answers = steps[at + 1..].iter().take_while(|next| !scenario.is_by(next.act, PlayedBy::Guest));
            let mut items = answers.map(|next| items_in(next, meanings)).find(|it| !it.is_empty()).unwrap_or_default();
            items.retain(|item| !reading.topic.items.contains(item));
            let is_telling = |word: &String| {
                word != "something" && matches!(familiarity(word), Familiarity::Ordinary | Familiarity::Unknown)
            };
            for word in words(&reading.frame).into_iter().filter(is_telling).collect::<BTreeSet<_>>() {
                items.iter().for_each(|&item| *led_to.entry((word.clone(), item)).or_default() += 1);
                *said.entry(word).or_default() += 1;
            }
        }
    }
    let is_strong = |((word, _), count): &((String, ItemId), usize)| *count >= 2 && count * 3 >= said[word] * 2;
    let name = |((word, item), count)| (word, meanings.menu().item(item).name.clone(), count);
    let mut found: Vec<_> = led_to.into_iter().filter(is_strong).map(name).collect();
    found.sort_by_key(|(_, _, count)| std::cmp::Reverse(*count));
    found.truncate(MOST_LISTED);
    found
}

/// Each with how sure the doubt is.
fn doubts_in(
    performance: &Performance,
    others: &Repertoire,
    tagger: &Tagger,
    meanings: &mut Meanings,
) -> Vec<(f32, Doubt)> {
    let (scenario, acts) = (&others.scenario, acts(performance));
    let (events, labels) = recognize_events(others, &acts);
    let mut doubts = Vec::new();
    for (at, step) in performance.steps.iter().enumerate() {
        let (kind, text) = (scenario.kind(step.act), step.text.as_written());
        let mut doubt = |weight, tagged: &str, likelier: &str| {
            let text = if kind.mode == Mode::Speech { text.clone() } else { kind.to_string() };
            let (file, tagged, likelier) = (performance.file.clone(), tagged.to_owned(), likelier.to_owned());
            doubts.push((weight, Doubt { file, line: step.line, text, tagged, likelier }));
        };
        if kind.mode == Mode::Speech && step.is_named {
            let guesses =
                tagger.rank(&kind.role, &meanings.of_line(&step.text), Some(at.checked_sub(1).map(|it| acts[it])));
            let own = guesses.iter().find(|guess| guess.act == step.act);
            if let Some(margin) = own.map(|own| guesses[0].score - own.score).filter(|&it| it > CLEAR_MARGIN) {
                doubt(margin, &kind.name, &scenario.kind(guesses[0].act).name);
            }
        }
        if let Some((stored, found)) = step.event.zip(events[at]).map(|(a, b)| (performance.events[a], labels[b])) {
            let is_unheard_of = others.memory.dictionary.holding(step.act).all(|label| label != stored);
            if is_unheard_of && others.memory.recordings(step.act).len() >= 3 * SUPPORT {
                doubt(CLEAR_MARGIN, &scenario.events[stored.0].name, &scenario.events[found.0].name);
            }
        }
    }
    doubts
}

#[cfg(test)]
mod tests {
    use understudy_menu::Menu;
    use understudy_problem::Source;
    use understudy_speech::Embedder;
    use understudy_visit::testing::{performance, settings};
    use understudy_visit::{Parsed, vocabulary};

    use super::*;

    fn insights(scenes: &[String]) -> Insights {
        let rules = "[roles.host.does]|pour = {}|slice = {}";
        let scenario = Scenario::parse(
            &settings(rules),
            &scenes.iter().map(|it| performance(it)).collect::<Vec<_>>(),
            vocabulary(&Default::default()),
        );
        let menu = Menu::parse(&Source::new("menu.csv", "name\ncola\ntea\ncake\npie\n")).unwrap();
        let mut embedder = Embedder::installed().unwrap();
        let embed = &mut |texts: &[String]| embedder.embed(texts).unwrap();
        Insights::of(
            &Repertoire::new(Parsed::plain(scenario.unwrap(), menu.clone()), "", understudy_wire::Currency::USD),
            &mut Meanings::new(&menu, embed),
        )
    }

    #[test]
    fn what_is_done_next_gives_events_kinds_of_object_and_words_for_them() {
        let pop = "guest: A fizz, please. [ask]|host does pour {items: cola}|guest: Thanks. [thank]";
        let others =
            ["pour {items: tea}", "slice {items: cake}", "slice {items: pie}"].map(|it| format!("host does {it}"));
        let found = insights(&[vec![pop.to_owned(); 3], others.into()].concat());
        assert_eq!(
            found.sequences,
            [(["guest says ask", "host does pour", "guest says thank"].map(String::from).into(), 3)]
        );
        assert_eq!(found.objects, [["cola", "tea"], ["cake", "pie"]]);
        assert_eq!(found.words, [("fizz".to_owned(), "cola".to_owned(), 3)]);
    }

    #[test]
    fn a_wrong_tag_is_doubted_and_its_performance_is_the_least_typical() {
        let scene =
            |set| format!("== first ==|guest: Good morning. [hello]|== second ==|guest: Goodbye for now. [{set}]");
        let found = insights(&[vec![scene("bye"); 9], vec![scene("hello")]].concat());
        let doubts: Vec<_> = found.doubts.iter().map(|it| (it.tagged.as_str(), it.likelier.as_str())).collect();
        assert_eq!(doubts[0], ("hello", "bye"));
        assert!(found.atypical[0].1 < found.atypical[1].1 / 2.0);
        assert_eq!(found.edges.iter().map(|edge| edge.2).collect::<Vec<_>>(), [10]);
    }
}
