//! Turns a real visit, as it is rerun, into a performance with the guest's name taken out.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use serde::Serialize;
use ts_rs::TS;
use understudy_orders::OrderSlot;
use understudy_planner::memory::Recording;
use understudy_script::{Act, By, Cue, Mode, PlayedBy, Script, Template};
use understudy_visit::{Effect, Floor, Input, Repertoire};

use super::particulars::{NO_NAME, Particulars, as_example_of};
use super::suggest::Meanings;

/// Words that the first option did not fit.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Stumble {
    pub heard: String,
    pub offered: String,
    /// `None` when the guest cancelled.
    pub chosen: Option<String>,
}

#[derive(Default)]
pub struct Recollection {
    steps: Vec<(Act, Option<Recording>)>,
    /// For each time that a step was taken: the quiet before it, and any words of the guest's.
    occasions: BTreeMap<Act, VecDeque<(Duration, Option<String>)>>,
    latest: Option<Duration>,
    /// The words on the screen, and their first option.
    offer: Option<(String, String)>,
    stumbles: Vec<(usize, Stumble)>,
    /// All that the kiosk said.
    said: Vec<String>,
    particulars: Particulars,
    pub is_taken_over: bool,
}

impl Recollection {
    /// Takes in an input and what came of it. It must not be the one that began the next visit.
    pub fn note(&mut self, at: Duration, input: &Input, effects: &[Effect], visit: &Floor, meanings: &Meanings) {
        let (scenario, scene, view) = (&visit.repertoire().scenario, visit.scene(), visit.view());
        let choice = effects.iter().find_map(|it| if let Effect::Chosen(choice) = it { Some(choice) } else { None });
        let next_offer = view.heard.zip(view.options.first().map(|first| first.text.clone()));
        let offer = std::mem::replace(&mut self.offer, next_offer);
        if let Some((heard, offered)) =
            offer.clone().filter(|_| choice.map_or(*input == Input::Cancel, |it| it.index > 0))
        {
            self.stumbles
                .push((self.steps.len(), Stumble { heard, offered, chosen: choice.map(|it| it.text.clone()) }));
        }
        let heard = offer.map(|(heard, _)| heard);
        let names = self.offer.iter().filter_map(|(heard, _)| meanings.read(heard).details.name).chain(view.name);
        names.for_each(|name| self.particulars.note_name(&name));
        self.said
            .extend(effects.iter().filter_map(|it| if let Effect::Say(text) = it { Some(text.clone()) } else { None }));
        self.is_taken_over |= view.taken_over;

        let picked = match input {
            Input::Pick { item } => Some(item.clone()),
            Input::SetLine { new: Some(line), .. } => Some(format!("{} {}", line.quantity, line.item)),
            Input::SetLine { old: Some(line), .. } => Some(format!("Take off the {}", line.item)),
            _ => None,
        };
        let words = picked.or(choice.map(|choice| heard.unwrap_or_else(|| choice.text.clone())));
        self.steps = scene.history.steps.iter().map(|step| (step.act, step.source)).collect();
        // A robot's step moves in the history when it ends, so steps are told apart by kind and count.
        let mut counts: BTreeMap<Act, usize> = BTreeMap::new();
        for &(act, _) in &self.steps {
            let (count, occasions) = (counts.entry(act).or_default(), self.occasions.entry(act).or_default());
            *count += 1;
            if occasions.len() < *count {
                let quiet = self.latest.replace(at).map(|latest| at.saturating_sub(latest)).unwrap_or_default();
                occasions.push_back((quiet, words.clone().filter(|_| scenario.is_by(act, PlayedBy::Guest))));
            }
        }
    }

    pub fn stumbles(&self, meanings: &Meanings) -> Vec<Stumble> {
        let nameless = |text: &String| self.particulars.as_guest(text, meanings);
        let stumble = |(_, Stumble { heard, offered, chosen }): &(usize, Stumble)| Stumble {
            heard: nameless(heard),
            offered: nameless(offered),
            chosen: chosen.as_ref().map(nameless),
        };
        self.stumbles.iter().map(stumble).collect()
    }

    /// A line of the kiosk's, with what it said in this visit as the slots' examples.
    fn as_said(&mut self, line: &Template, meanings: &Meanings) -> Template {
        let at = self.said.iter().position(|said| line.fitted_to(said).is_some());
        let said = at.map(|at| self.particulars.as_guest(&self.said.remove(at), meanings));
        let has_name = line.has(OrderSlot::Name);
        let unnamed = |it: &Template| !has_name || it.gaps().any(|(_, example)| example.contains(NO_NAME));
        said.and_then(|said| line.fitted_to(&said)).filter(unnamed).unwrap_or_else(|| line.blank())
    }

    /// Cancelled words stay in it as junk, for a person to tag.
    pub fn script(mut self, repertoire: &Repertoire, meanings: &Meanings) -> Script {
        let (scenario, mut cues) = (&repertoire.scenario, Vec::new());
        let mut stumbles = self.stumbles.iter().map(|(at, _)| *at).zip(self.stumbles(meanings)).collect::<Vec<_>>();
        for index in 0..=self.steps.len() {
            let mut notes = Vec::new();
            for (_, stumble) in stumbles.extract_if(.., |(at, _)| *at == index) {
                let note = format!("The guest did not take the first option: {}", stumble.offered);
                match stumble.chosen {
                    Some(_) => notes.push(note),
                    None => cues.push(Cue {
                        junk: true,
                        notes: vec![note],
                        ..Cue::says(scenario.role_of(PlayedBy::Guest), &stumble.heard)
                    }),
                }
            }
            let Some(&(act, source)) = self.steps.get(index) else { break };
            let (quiet, words) = self.occasions.get_mut(&act).and_then(VecDeque::pop_front).unwrap_or_default();
            let kind = scenario.kind(act);
            let mut cue = Cue {
                is_action: kind.mode != Mode::Speech,
                failed: kind.mode == Mode::Failure,
                ..Cue::does(&kind.role, &kind.name)
            };
            let recorded =
                source.or(repertoire.memory.recordings(act).first().copied()).map(|place| place.step(scenario));
            if let Some(words) = words.filter(|_| !cue.is_action) {
                let text = Cue::says("", &self.particulars.as_guest(&words, meanings)).text;
                cue.text = as_example_of(&kind.rule, &text, meanings);
                let has_name = !words.contains(NO_NAME) && !cue.text.contains('{');
                cue.text = cue.text.replacen(NO_NAME, &format!("{{name: {NO_NAME}}}"), usize::from(has_name));
            } else if let Some(step) = recorded.filter(|_| !cue.is_action) {
                cue.text = self.as_said(&step.text, meanings).to_string();
                (cue.to, cue.attitude) = (step.to.clone(), step.attitude.clone());
            }
            let is_waited_for = kind.rule.directed
                || (kind.played_by == PlayedBy::Guest && (!cue.is_action || kind.rule.by == Some(By::Miss)));
            cues.push(Cue { notes, after: Some(quiet.as_secs() as u32).filter(|it| *it > 0 && is_waited_for), ..cue });
        }
        let source = if self.is_taken_over { "a real visit, with staff playing the kiosk" } else { "a real visit" };
        Script { source: source.to_owned(), cues, ..Script::default() }
    }
}
