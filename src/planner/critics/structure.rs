//! The kiosk does not begin an event at a point in the story where the performances never have it.

use super::Candidate;
use crate::planner::goals::takes_initiative;
use crate::planner::history::{Attach, Event};

pub fn object(candidate: &Candidate) -> Option<String> {
    let Attach::Begin(labels) = candidate.attach else { return None };
    candidate.goal.filter(|&goal| takes_initiative(goal))?;
    let (scenario, story) = (&candidate.repertoire.scenario, &candidate.repertoire.memory.story);
    let name = |label: crate::scenario::Label| &scenario.events[label.0].name;
    let next = labels[0];
    let mut so_far = candidate.scene.history.events.iter().map(Event::label).filter(|&it| scenario.phase(it).is_some());
    if let Some(past) = so_far.find(|&past| story.never_after(next, past)) {
        return Some(format!("no performance has \"{}\" after \"{}\"", name(next), name(past)));
    }
    let latest = candidate.scene.history.latest_in_story(candidate.repertoire)?;
    (!story.may_follow(latest, next))
        .then(|| format!("no performance has \"{}\" after \"{}\"", name(next), name(latest)))
}

#[cfg(test)]
mod tests {
    use crate::scenario::Critic;
    use crate::testing::Table;

    #[test]
    fn without_it_the_story_goes_backward() {
        let whole = "== first ==|host: Take a seat. [seat]|== second ==|guest: Goodbye. [bye]|host: Bye. [bye]";
        let table = Table::staged("", &[whole; 3]);
        let play = |table: Table| table.say("Goodbye.", "bye").wait(15).said;
        assert_eq!(play(table.clone()), ["Bye."]);
        assert_eq!(play(table.without(Critic::Structure)), ["Bye.", "Take a seat."]);
    }
}
