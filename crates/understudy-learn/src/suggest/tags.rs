//! Puts a performance's untagged lines into utterance sets, and marks their slots.
//!
//! The kiosk may say any line of a set in place of another, so a line joins one only where it could stand for the rest.
//! A new reply to a question becomes an answer. Whatever fits nowhere is left out as junk, with a note that says why.

use understudy_english::spoken::{Familiarity, familiarity};
use understudy_english::words;
use understudy_forms::ANSWER_EVENT;
use understudy_meaning::Reading;
use understudy_orders::{OrderEffect, OrderSlot};
use understudy_planner::memory::Recording;
use understudy_script::{Act, Cue, Mode, PlayedBy, Scenario, Script, Template, Test};
use understudy_visit::Repertoire;
use understudy_visit::options::{dot, reads_as_order};

use super::acts::{Guess, Tagger};
use super::events::suggest_events;
use super::groups::{SAME_MEANING, name_groups};
use super::meanings::Meanings;
use crate::particulars::{Particulars, dish_spans, has_money, marked};

/// How like a set's nearest line one of the kiosk's must be: where slots carry the facts and that set often comes next,
/// where there are no slots, and where it answers a question or calls staff.
const SAME_FRAME: f32 = 0.25;
const SAME_REMARK: f32 = 0.6;
const SAME_ANSWER: f32 = 0.8;
const OFTEN: f32 = 0.3;
const SAME_CLOSING: f32 = 0.7;
const MOST_TRIED: usize = 5;
/// A guest's line that is this typical of a set is that step. No line is so typical of a catch-all.
const TYPICAL: f32 = 0.7;

const UNFIT: &str = "Left out, because the kiosk could not say this to any guest. To use it, give it a set and slots.";
const UNKNOWN: &str = "Left out, because it is like no step and got no answer. To use it, give it a set.";

/// A guest's line that a new answer may follow.
struct Question {
    at: usize,
    words: String,
    is_asked: bool,
    /// The usual reply to such a line has a figure of this visit's.
    is_about_money: bool,
}

struct Tagging<'a, 'm> {
    repertoire: &'a Repertoire,
    tagger: &'a Tagger,
    meanings: &'a mut Meanings<'m>,
    visit: Particulars,
    before: Option<Option<Act>>,
    guests_words: Vec<String>,
}

/// Tags what has no tags, and marks each such step as suggested. An event that it names may not be declared yet.
pub fn suggest_tags(script: &mut Script, repertoire: &Repertoire, tagger: &Tagger, meanings: &mut Meanings) {
    let scenario = &repertoire.scenario;
    let mut tagging = Tagging {
        repertoire,
        tagger,
        meanings,
        visit: Particulars::default(),
        before: Some(None),
        guests_words: Vec::new(),
    };
    let mut question = None;
    for at in (0..script.cues.len()).filter(|&at| !script.cues[at].junk).collect::<Vec<_>>() {
        let asked = question.take();
        if script.cues[at].name.is_empty() {
            script.cues[at].suggested = true;
            if scenario.roles.get(&script.cues[at].role) == Some(&PlayedBy::Guest) {
                question = tagging.tag_guests(script, at);
            } else {
                tagging.tag_reply(script, at, asked);
            }
        }
        tagging.visit.note(&script.cues[at], scenario, tagging.meanings);
        if scenario.roles.get(&script.cues[at].role) == Some(&PlayedBy::Guest) {
            tagging.guests_words.extend(words(&spoken(&script.cues[at])));
        }
        tagging.before = script.cues[at].act(scenario).map(Some);
    }
    suggest_events(script, repertoire);
}

/// Takes off the tags that nobody has accepted, so that they can be suggested afresh.
pub fn forget_suggestions(script: &mut Script) {
    for cue in script.cues.iter_mut().filter(|cue| cue.suggested && !cue.is_action) {
        cue.junk &= !cue.notes.iter().any(|note| [UNFIT, UNKNOWN].contains(&note.as_str()));
        cue.notes.retain(|note| ![UNFIT, UNKNOWN].contains(&note.as_str()));
        (cue.text, cue.name, cue.event, cue.because) = (spoken(cue), String::new(), None, Vec::new());
    }
}

fn spoken(cue: &Cue) -> String {
    Template::parse(&cue.text).map_or_else(|_| cue.text.clone(), |text| text.as_written())
}

fn leave_out(cue: &mut Cue, why: &str) {
    cue.junk = true;
    cue.notes.push(why.to_owned());
}

fn numbers(text: &str) -> Vec<String> {
    let is_number = |word: &String| familiarity(word) == Familiarity::Number || word.contains(char::is_numeric);
    words(text).into_iter().filter(|word| is_number(word) && word != "one").collect()
}

impl Tagging<'_, '_> {
    fn scenario(&self) -> &Scenario {
        &self.repertoire.scenario
    }

    fn guesses(&mut self, role: &str, text: &str) -> Vec<Guess> {
        let vector = self.meanings.of_line(&Template::parse(text).unwrap_or_default());
        self.tagger.rank(role, &vector, self.before)
    }

    fn tag_guests(&mut self, script: &mut Script, at: usize) -> Option<Question> {
        let cue = &mut script.cues[at];
        let (words, mut visit) = (spoken(cue), self.visit.clone());
        let (reading, name) = (self.meanings.read(&words), visit.name_in(&words, self.meanings));
        name.iter().for_each(|name| visit.note_name(name));
        let with_slots = |slot, meanings: &Meanings| {
            let names = visit.name_spans(&cue.text, name.is_some()).into_iter().map(|span| (span, OrderSlot::Name));
            marked(&cue.text, names.chain(dish_spans(&cue.text, slot, meanings)).collect())
        };
        let [as_order, as_talk] = [OrderSlot::Items, OrderSlot::Topic].map(|slot| with_slots(slot, self.meanings));
        let guesses = self.guesses(&cue.role, &as_talk);
        let edits = |guess: &Guess| self.scenario().rule(guess.act).has(OrderEffect::Edit);
        let guess = self.guests_set(&guesses, &reading, name.is_some());
        match guess {
            Some(guess) => {
                cue.name.clone_from(&self.scenario().kind(guess.act).name);
                cue.text = if edits(guess) { as_order } else { as_talk };
            }
            None => leave_out(cue, UNKNOWN),
        }
        let is_asked = reading.is_question || reading.asks_for_unknown || words.ends_with('?');
        let is_business = guess.is_some_and(|guess| {
            let is_step = guess.typicality >= TYPICAL || self.repertoire.has_consequences(guess.act);
            edits(guess) || name.is_some() || !reading.details.allergies.is_empty() || is_step && !is_asked
        });
        let tells_figure = |act| {
            let slots = [OrderSlot::Total, OrderSlot::Prices, OrderSlot::Itemized];
            self.scenario().rule(act).needs.iter().any(|need| slots.iter().any(|slot| slot.as_ref() == need.text))
        };
        let is_about_money = guess.is_some_and(|guess| {
            let next = |place: &Recording| self.scenario().performances[place.performance].steps.get(place.step + 1);
            self.repertoire.memory.recordings(guess.act).iter().filter_map(next).any(|step| tells_figure(step.act))
        });
        (!is_business).then_some(Question { at, words, is_asked, is_about_money })
    }

    /// The owner's corrections count first, then what the menu says of the words, and then likeness.
    fn guests_set<'g>(&self, guesses: &'g [Guess], reading: &Reading, has_name: bool) -> Option<&'g Guess> {
        let rule = |guess: &Guess| self.scenario().rule(guess.act);
        let edits = |guess: &&Guess| rule(guess).has(OrderEffect::Edit);
        let gives_name = |guess: &&Guess| rule(guess).text.0.iter().any(|text| text.has(OrderSlot::Name));
        let is_answered = |guess: &Guess| self.repertoire.answers.iter().any(|it| it.set == Some(guess.act));
        let may_edit =
            !reading.names.is_empty() || reading.cancels || self.visit.has_order && reading.unknown.is_empty();
        let corrected = guesses.first().filter(|guess| guess.is_corrected && !is_answered(guess));
        corrected
            .or_else(|| guesses.iter().find(edits).filter(|_| reads_as_order(reading) && !reading.is_question))
            .or_else(|| guesses.iter().find(gives_name).filter(|_| has_name))
            .or_else(|| {
                let first = guesses.iter().find(|guess| (may_edit || !edits(guess)) && !is_answered(guess));
                first.filter(|guess| guess.likeness >= SAME_MEANING)
            })
    }

    fn tag_reply(&mut self, script: &mut Script, at: usize, question: Option<Question>) {
        let cue = script.cues[at].clone();
        if let Some((act, text)) = self.own_set(&cue, question.is_some()) {
            return (script.cues[at].name, script.cues[at].text) = (self.scenario().kind(act).name.clone(), text);
        }
        let reply = self.visit.unnamed(&spoken(&cue));
        let names_dish = !dish_spans(&reply, OrderSlot::Topic, self.meanings).is_empty();
        let is_general = |question: &Question| {
            let is_about_dish = names_dish || !self.meanings.read(&question.words).topic.items.is_empty();
            let is_personal =
                words(&question.words).iter().any(|word| ["i", "my", "we", "our"].contains(&word.as_str()));
            let has_figure =
                has_money(&reply) || (question.is_about_money || is_personal) && !numbers(&reply).is_empty();
            let is_reply = question.is_asked || !reply.ends_with('?');
            is_reply && !(has_figure && (self.visit.has_order || is_about_dish)) && self.visit.spans(&reply).is_empty()
        };
        match question.filter(is_general).filter(|_| !cue.text.contains('{') && reply.contains(char::is_alphanumeric)) {
            Some(question) => self.make_answer(script, &question, at, reply),
            None => leave_out(&mut script.cues[at], UNFIT),
        }
    }

    /// The likeliest set in which the line could stand for the others, and the line with its slots.
    fn own_set(&mut self, cue: &Cue, is_answer: bool) -> Option<(Act, String)> {
        let guesses = self.guesses(&cue.role, &self.with_slots(&cue.text, OrderSlot::Order));
        guesses.iter().take(MOST_TRIED).find_map(|guess| Some((guess.act, self.fitted(&cue.text, guess, is_answer)?)))
    }

    /// A read-back's slot has the total in it.
    fn with_slots(&self, text: &str, for_dishes: OrderSlot) -> String {
        let (mut dishes, others) = (dish_spans(text, for_dishes, self.meanings), self.visit.spans(text));
        let total = others.iter().rfind(|(_, slot)| *slot == OrderSlot::Total && for_dishes == OrderSlot::Order);
        if let Some(((dishes, _), (total, _))) = dishes.first_mut().zip(total) {
            *dishes = dishes.start.min(total.start)..dishes.end.max(total.end);
        }
        marked(text, [dishes, others].concat())
    }

    /// The text with the slots of a set, if it could stand for that set's other lines.
    fn fitted(&mut self, text: &str, guess: &Guess, is_answer: bool) -> Option<String> {
        let rule = self.repertoire.scenario.rule(guess.act);
        let needed: Vec<&str> = rule.needs.iter().filter(|it| it.test == Test::Filled).map(|it| &*it.text).collect();
        let for_dishes = needed.iter().find_map(|slot| slot.parse().ok().filter(|it: &OrderSlot| it.names_things()));
        let text = self.with_slots(text, for_dishes.unwrap_or(OrderSlot::Topic));
        let line = Template::parse(&text).ok().filter(|line| needed.iter().all(|slot| line.has(slot)))?;
        let least = match () {
            () if !needed.is_empty() && guess.share >= OFTEN => SAME_FRAME,
            () if needed.is_empty() && (is_answer || rule.alert.is_some()) => SAME_ANSWER,
            () => SAME_REMARK,
        };
        // "Coming up!" cannot stand for "Is that right?", and a yes to "Anything else?" must send no order.
        let has_form = if text.ends_with('?') { guess.questions > 0.2 } else { guess.questions < 0.8 }
            && (!rule.has(OrderEffect::ReadBack) || self.closes_like(&line, guess.act));
        let is_general = numbers(&line.own_words()).is_empty()
            && if for_dishes.is_some() { self.adds_nothing_to_dishes(&line) } else { !line.has(OrderSlot::Topic) };
        let is_answered = self.repertoire.answers.iter().any(|it| self.reply_of(it.set) == Some(guess.act));
        (is_general && !is_answered && (guess.is_corrected || has_form && guess.likeness >= least)).then_some(text)
    }

    /// Whether a line's last clause is its slot, or is like that of one of a set's lines.
    fn closes_like(&mut self, line: &Template, act: Act) -> bool {
        let closing = |line: &Template| {
            let text = line.fill(|_, _| Some(",".to_owned())).unwrap_or_default();
            words(text.rsplit([',', '.', '!', ':', ';']).next().unwrap_or_default()).join(" ")
        };
        let (scenario, own) = (&self.repertoire.scenario, closing(line));
        let known = self.repertoire.memory.recordings(act).iter().map(|it| closing(&it.step(scenario).text));
        let vectors = self.meanings.embed(&[own.clone()].into_iter().chain(known).collect::<Vec<_>>());
        own.is_empty() || vectors[1..].iter().any(|it| dot(it, &vectors[0]) >= SAME_CLOSING)
    }

    /// "Extra hot" or "to go" beside a slot would be said of every guest's order.
    fn adds_nothing_to_dishes(&self, line: &Template) -> bool {
        let is_filler = |word: &String| matches!(familiarity(word), Familiarity::Function | Familiarity::Answer);
        let own = line.own_words();
        self.meanings.read(&own).details == Default::default()
            && words(&own).iter().all(|word| is_filler(word) || !self.guests_words.contains(word))
    }

    /// The kiosk's set that follows a performed answer's question.
    fn reply_of(&self, question: Option<Act>) -> Option<Act> {
        let place = self.repertoire.memory.recordings(question?).first()?;
        Some(self.scenario().performances[place.performance].steps.get(place.step + 1)?.act)
    }

    /// Gives a question and its reply sets of their own, or those of an earlier scene with the same answer.
    fn make_answer(&mut self, script: &mut Script, question: &Question, at: usize, reply: String) {
        let (repertoire, scenario) = (self.repertoire, &self.repertoire.scenario);
        let (asked, answered) = (self.meanings.of(&question.words), self.meanings.of(&reply));
        let same = repertoire.answers.iter().filter(|it| it.set.is_some()).find(|known| {
            let by_question =
                self.meanings.of_each(&known.questions).iter().map(|it| dot(&asked, it)).fold(0.0, f32::max);
            let by_answer = dot(&answered, &self.meanings.of(&known.answer));
            by_question.min(by_answer) >= SAME_MEANING && numbers(&known.answer) == numbers(&reply)
        });
        let known = same.and_then(|it| it.set.zip(self.reply_of(it.set)));
        let names =
            known.map(|acts| [acts.0, acts.1].map(|act| scenario.kind(act).name.clone())).unwrap_or_else(|| {
                let names = |stem: &str| [format!("ask-{stem}"), format!("tell-{stem}")];
                let is_used = |name: &String| {
                    let is_known = scenario.roles.keys().any(|role| scenario.act(role, name, Mode::Speech).is_some());
                    is_known || script.cues.iter().any(|cue| cue.name == *name)
                };
                let words = std::slice::from_ref(&question.words);
                names(&name_groups(words, self.meanings, |stem| names(stem).iter().any(is_used)).concat())
            });
        let (event, texts) = (script.begin(ANSWER_EVENT), [self.visit.unnamed(&question.words), reply]);
        for ((at, name), text) in [question.at, at].into_iter().zip(names).zip(texts) {
            let cue = &mut script.cues[at];
            cue.notes.retain(|note| note != UNKNOWN);
            (cue.name, cue.text, cue.event, cue.junk) = (name, text, event, false);
        }
    }
}
