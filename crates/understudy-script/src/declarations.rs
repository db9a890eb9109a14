//! Reads `scenario.toml` and checks that its names refer to one another.

use std::collections::BTreeMap;

use serde::Deserialize;
use understudy_problem::{Problem, Problems, Source, did_you_mean};

use super::settings::{Direction, File, PlayedBy};
use super::{By, EventKind, FORMAT, Mode, Rule, Scenario, StepKind, Test};
use crate::{Template, Vocabulary};

/// The key under `[events]` whose events belong to no phase.
const ASIDES: &str = "asides";

pub fn parse(source: &Source, vocabulary: Vocabulary) -> Result<Scenario, Problems> {
    check_format(source)?;
    let file: File = read(source)?;
    let mut problems = Problems::default();
    let mut report = |offset, message: String, cure: String| {
        problems.push(source.problem(source.line_at(offset), message, cure));
    };

    let roles: BTreeMap<_, _> = file.roles.get_ref().iter().map(|(name, it)| (name.clone(), it.played_by)).collect();
    for (player, name) in [(PlayedBy::Kiosk, "kiosk"), (PlayedBy::Guest, "guest")] {
        let count = roles.values().filter(|&&it| it == player).count();
        if count != 1 {
            let cure = format!("give exactly one role `played_by = \"{name}\"`");
            report(file.roles.span().start, format!("{count} roles are played by the {name}"), cure);
        }
    }
    if file.orders.stages.is_empty() {
        let offset = source.text.find("stages").unwrap_or(0);
        report(offset, "there are no stages".into(), "name at least one, such as \"ordered\"".into());
    }

    if file.orders.most_of_one == 0 {
        let offset = source.text.find("most_of_one").unwrap_or(0);
        report(offset, "nothing could be ordered".into(), "allow 1 or more".into());
    }
    for (name, _) in file.facts.iter().filter(|(_, values)| values.is_empty()) {
        let offset = source.text.find("[facts]").unwrap_or(0);
        report(offset, format!("the fact \"{name}\" has no value"), "list one or more".into());
    }

    let mut events: Vec<EventKind> = Vec::new();
    for (phase, names) in &file.events {
        for name in names.get_ref() {
            if events.iter().any(|event| event.name == *name) {
                report(names.span().start, format!("the event \"{name}\" is listed twice"), "keep one".into());
            }
            events.push(EventKind { name: name.clone(), phase: (phase != ASIDES).then(|| phase.clone()) });
        }
    }

    let direction = file.direction.map_or_else(Direction::default, |spanned| {
        let direction = spanned.get_ref();
        let moods = [&direction.warm, &direction.cold].into_iter().flatten().map(|mood| &mood.attitude);
        for name in moods.chain(&direction.attitude).filter(|name| !direction.attitudes.contains(name)) {
            let cure = did_you_mean(name, direction.attitudes.iter().map(String::as_str));
            report(spanned.span().start, format!("no attitude \"{name}\""), cure);
        }
        spanned.into_inner()
    });

    let known = || vocabulary.announcements.iter().map(String::as_str);
    for (key, line) in file.announcements.iter().filter(|(key, _)| !vocabulary.announcements.contains(key)) {
        report(line.span().start, format!("no announcement \"{key}\""), did_you_mean(key, known()));
    }

    let mut scenario = Scenario {
        title: file.title,
        place: file.place.unwrap_or_else(|| "kiosk".to_owned()),
        invitation: file.invitation,
        demo: file.demo,
        announcements: file.announcements.into_iter().map(|(key, line)| (key, line.into_inner())).collect(),
        vocabulary,
        orders: file.orders,
        facts: file.facts,
        direction,
        planning: file.planner,
        roles,
        events,
        kinds: Vec::new(),
        performances: Vec::new(),
        acts: BTreeMap::new(),
        declared: 0,
    };
    let mut offsets = Vec::new();
    for (role, declared) in file.roles.into_inner() {
        for (mode, rules) in [(Mode::Speech, declared.says), (Mode::Action, declared.does)] {
            for (name, rule) in rules {
                let (offset, mut rule) = (rule.span().start, rule.into_inner());
                let conditions = rule.needs.iter_mut().chain(&mut rule.unless).chain(&mut rule.due);
                conditions.for_each(|condition| scenario.vocabulary.resolve(condition));
                let kind = StepKind { role: role.clone(), played_by: declared.played_by, name, mode, rule };
                if kind.rule.is_command() {
                    scenario.declare(StepKind { mode: Mode::Failure, rule: Rule::default(), ..kind.clone() });
                }
                offsets.push((scenario.declare(kind), offset));
            }
        }
    }
    for (act, offset) in offsets {
        for (message, cure) in mistakes_in(scenario.kind(act), &scenario) {
            report(offset, message, cure);
        }
    }
    problems.or(scenario)
}

fn read<T: serde::de::DeserializeOwned>(source: &Source) -> Result<T, Problem> {
    toml::from_str(&source.text).map_err(|error| {
        let line = source.line_at(error.span().map_or(0, |span| span.start));
        source.problem(line, error.message(), "correct this line; docs/scenarios.md lists the keys")
    })
}

/// The version is read first, because a later format may have keys that this one refuses.
fn check_format(source: &Source) -> Result<(), Problem> {
    #[derive(Deserialize)]
    struct Version {
        format: toml::Spanned<u32>,
    }
    let format = read::<Version>(source)?.format;
    if *format.get_ref() == FORMAT {
        return Ok(());
    }
    let message = format!("this is format {}, and this build reads format {FORMAT}", format.get_ref());
    Err(source.problem(source.line_at(format.span().start), message, "upgrade Understudy"))
}

fn mistakes_in(kind: &StepKind, scenario: &Scenario) -> Vec<(String, String)> {
    let rule = &kind.rule;
    let flags = || scenario.kinds.iter().flat_map(|kind| &kind.rule.sets).map(String::as_str);
    let vocabulary = &scenario.vocabulary;
    let names = || vocabulary.slots.iter().chain(&vocabulary.conditions).map(String::as_str);
    let gaps = rule.text.0.iter().chain(&rule.alert).flat_map(Template::gaps);
    let mut mistakes: Vec<_> =
        gaps.filter_map(|(slot, _)| vocabulary.check_slot(slot).err()).map(|it| (it.0, it.1)).collect();
    let mut unknown = |what: &str, name: &str, known: Vec<&str>| {
        if !known.contains(&name) {
            mistakes.push((format!("no {what} \"{name}\""), did_you_mean(name, known)));
        }
    };
    for condition in rule.conditions() {
        match &condition.test {
            Test::Flag => unknown("fact, slot or flag", &condition.text, flags().chain(names()).collect()),
            Test::Seen { role, .. } => unknown("role", role, scenario.roles.keys().map(String::as_str).collect()),
            _ => {}
        }
    }
    for effect in &rule.effects {
        unknown("effect", effect, vocabulary.all_effects());
    }
    for flag in &rule.clears {
        unknown("flag", flag, flags().collect());
    }
    if let Some(stage) = &rule.stage {
        unknown("stage", stage, scenario.orders.stages.iter().map(String::as_str).collect());
    }
    if let Some(resource) = &rule.takes {
        let freed = scenario.kinds.iter().filter_map(|kind| kind.rule.frees.as_deref()).collect();
        unknown("step that frees", resource, freed);
    }
    if matches!(rule.by, Some(By::Assumed | By::Timed)) && rule.after.is_none() {
        mistakes.push((format!("\"{}\" has no delay", kind.name), "add `after = SECONDS`".into()));
    }
    if rule.is_command() && (kind.played_by != PlayedBy::Kiosk || kind.mode != Mode::Action) {
        let cure = "move it to the `does` table of the kiosk's role".into();
        mistakes.push((format!("the robot cannot do \"{}\"", kind.name), cure));
    }
    if rule.directed && kind.played_by != PlayedBy::Kiosk {
        mistakes.push((format!("the director cannot take \"{}\"", kind.name), "direct only the kiosk's steps".into()));
    }
    mistakes
}
