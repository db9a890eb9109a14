//! Fills in a performance's missing events and causes.

use understudy_forms::ANSWER_EVENT;
use understudy_planner::recognize_events;
use understudy_script::{Act, Cue, PlayedBy, Script};
use understudy_visit::Repertoire;

/// Puts each step that is in no event where the recognizer would, and links it to its usual cause. A run of steps that
/// the recognizer has never seen becomes an event that is named after the first, unless it answers a known step.
pub fn suggest_events(script: &mut Script, repertoire: &Repertoire) {
    let scenario = &repertoire.scenario;
    let is_in_events = |act: &Act| repertoire.memory.dictionary.holding(*act).next().is_some();
    let live: Vec<usize> = (0..script.cues.len()).filter(|&index| !script.cues[index].junk).collect();
    let known: Vec<(usize, Act)> = live
        .iter()
        .filter_map(|&index| Some((index, script.cues[index].act(scenario).filter(is_in_events)?)))
        .collect();
    let (events, labels) = recognize_events(repertoire, &known.iter().map(|&(_, act)| act).collect::<Vec<_>>());
    let (mut placed, mut novel) = (vec![None; labels.len()], None);
    for index in live {
        let at = known.iter().position(|&(it, _)| it == index);
        let (cue, recognized) = (script.cues[index].clone(), at.and_then(|at| events[at]));
        let is_answer = index > 0
            && scenario.roles.get(&cue.role) == Some(&PlayedBy::Kiosk)
            && script.cues[index - 1].role != cue.role;
        let answers: Vec<usize> = (0..script.events.len()).filter(|&it| script.events[it] == ANSWER_EVENT).collect();
        let is_open = |event: &usize| !answers.contains(event);
        let event = cue.event.or_else(|| match recognized {
            Some(event) => placed[event].or_else(|| script.begin(&scenario.events[labels[event].0].name)),
            None if at.is_some() || is_answer => {
                script.cues[..index].iter().rev().find_map(|cue| cue.event.filter(is_open))
            }
            None => novel.or_else(|| script.begin(&cue.name)),
        });
        recognized.into_iter().for_each(|it| placed[it] = event);
        novel = event.filter(|_| at.is_none());
        if cue.event.is_none() {
            let cause = at.and_then(|at| {
                known[..at].iter().rfind(|(_, it)| repertoire.memory.causes.of(known[at].1).contains(it))
            });
            let because = if cue.because.is_empty() { cause.iter().map(|it| it.0).collect() } else { cue.because };
            script.cues[index] = Cue { event, because, suggested: true, ..cue };
        }
    }
}
