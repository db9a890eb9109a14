//! What the page shows of a scenario, worked out from its repertoire.

use std::collections::BTreeMap;

use understudy_forms::OwnAnswer;
use understudy_learn::suggest::{Meanings, name_groups};
use understudy_problem::Problem;
use understudy_script::{Cue, Mode, Script, Step, Template};
use understudy_visit::Repertoire;

use super::Folder;
use super::folder::version;
use super::gate::Stand;
use super::refusal::in_words;
use super::views::{
    AnswerRow, EventSummary, Line, Mistake, Overview, PerformanceSummary, Referents, RoleSummary, UtteranceSet,
};

pub fn overview(stand: &Stand, folder: &Folder) -> Overview {
    let repertoire = stand.repertoire();
    let (scenario, menu) = (&repertoire.scenario, &repertoire.menu);
    let names = |role: &String, mode| -> Vec<String> {
        let is_named =
            |act| scenario.performances.iter().flat_map(|it| &it.steps).all(|it| it.act != act || it.is_named);
        let own = scenario.all_acts().filter(|&it| scenario.kind(it).role == *role && scenario.kind(it).mode == mode);
        own.filter(|&act| is_named(act)).map(|act| scenario.kind(act).name.clone()).collect()
    };
    let role = |role: &String| RoleSummary {
        name: role.clone(),
        sets: names(role, Mode::Speech),
        actions: names(role, Mode::Action),
    };
    let performances = scenario.performances.iter().map(|it| {
        let count = |wanted: fn(&Step) -> bool| it.steps.iter().filter(|step| wanted(step)).count();
        let (untagged, suggested) = (count(|it| !it.is_named), count(|it| it.is_suggested));
        PerformanceSummary {
            file: it.file.clone(),
            title: it.title.clone(),
            untagged,
            suggested,
            is_own: it.is_owners(),
        }
    });
    let events = scenario.events.iter().map(|it| EventSummary { name: it.name.clone(), phase: it.phase.clone() });
    let answer = |it: &OwnAnswer| AnswerRow {
        questions: it.questions.clone(),
        answer: it.answer.clone(),
        scene: it.set.map(|_| it.file.clone()),
    };
    let step = |act| {
        let (kind, first) = (scenario.kind(act), repertoire.memory.recordings(act)[0].step(scenario));
        let text = kind.rule.text.0.last().unwrap_or(&first.text);
        (kind.name.clone(), text.fill(|_, _| Some("…".to_owned())).unwrap_or_default())
    };
    let mistake = |it: &Problem| Mistake { file: it.file.clone(), line: it.line, text: in_words(it) };
    Overview {
        folder: version(&std::path::absolute(&folder.path).unwrap_or_default().to_string_lossy()),
        title: scenario.title.clone(),
        roles: scenario.roles.keys().map(role).collect(),
        events: events.collect(),
        attitudes: scenario.direction.attitudes.clone(),
        items: menu.entries().map(|item| item.name.clone()).collect(),
        performances: performances.collect(),
        answers: repertoire.answers.iter().map(answer).collect(),
        checks: stand.contents.checks.clone(),
        steps: stand.kiosk.floor.ranker().sets().map(step).collect(),
        changes: folder.saved_changes(),
        mistakes: stand.contents.problems.iter().map(mistake).collect(),
    }
}

/// The rest of a dialogue act: what kinds of thing it carries, and which items it names or else carries on about.
pub fn referents(script: &Script, meanings: &Meanings) -> Vec<Referents> {
    let mut before = (None, Vec::new());
    let mut describe = |cue: &Cue| {
        let text = Template::parse(&cue.text).unwrap_or_default();
        let items = meanings.read(&text.as_written()).topic.items;
        let named: Vec<String> = items.iter().map(|&item| meanings.menu().item(item).name.clone()).collect();
        if !named.is_empty() || before.0 != cue.event {
            before = (cue.event, named);
        }
        Referents { content: text.gaps().map(|(slot, _)| slot.to_string()).collect(), referent: before.1.clone() }
    };
    script.cues.iter().map(&mut describe).collect()
}

/// A role's lines by utterance set. Those in none are grouped by meaning, under suggested names.
pub fn sets(repertoire: &Repertoire, role: &str, meanings: &mut Meanings) -> Vec<UtteranceSet> {
    let scenario = &repertoire.scenario;
    let steps = scenario
        .performances
        .iter()
        .flat_map(|it| it.steps.iter().enumerate().map(move |(at, step)| (&it.file, at, step)));
    let spoken =
        steps.filter(|(.., step)| scenario.kind(step.act).role == role && scenario.kind(step.act).mode == Mode::Speech);
    let (named, loose): (Vec<_>, Vec<_>) = spoken.partition(|(.., step)| step.is_named);
    let words: Vec<String> = loose.iter().map(|(.., step)| step.text.as_written()).collect();
    let groups = name_groups(&words, meanings, |name| scenario.act(role, name, Mode::Speech).is_some());
    let names = named.iter().map(|(.., step)| scenario.kind(step.act).name.clone()).chain(groups);
    let mut sets: BTreeMap<(bool, String), Vec<Line>> = BTreeMap::new();
    for (name, (file, at, step)) in names.zip(named.iter().chain(&loose)) {
        let suggested = step.is_suggested || !step.is_named;
        let line = Line { file: file.to_string(), step: *at, text: step.text.to_string(), suggested };
        sets.entry((step.is_named, name)).or_default().push(line);
    }
    sets.into_iter().map(|((is_named, name), lines)| UtteranceSet { name, suggested: !is_named, lines }).collect()
}
