//! Finds each run of words that could be a name on the menu, whole or shortened.

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::ops::Range;

use super::cost::{self, FAIR, HEAVY, MILD, SEVERE, SLIGHT, when};
use super::english::{Cue, ENGLISH};
use super::inflect;
use super::lexicon::{Lexicon, Name, Thing, WordId};
use super::likeness::{self, Hearing};
use super::token::{Pause, Token};

/// How far off the rest of a name may be: the "beans" of "black and pinto beans".
const NEARBY: usize = 6;

/// One thing that a run of words could mean.
#[derive(Clone, Debug)]
pub struct Sense {
    pub thing: Thing,
    pub cost: f32,
    pub trust: f32,
    /// The words of the name that were not said.
    pub missing: Vec<WordId>,
    name: usize,
}

/// A run of words and all that it could mean, best first.
#[derive(Debug)]
pub struct Mention {
    pub span: Range<usize>,
    pub senses: Vec<Sense>,
}

/// A name that has been matched up to some word.
#[derive(Clone)]
struct Walk {
    sense: Sense,
    span: Range<usize>,
    next_word: usize,
    has_telling_word: bool,
    has_exact_word: bool,
    needs_support: bool,
}

struct Finder<'a> {
    lexicon: &'a Lexicon,
    tokens: &'a [Token],
    hearings: Vec<Vec<Hearing>>,
    spoken: bool,
    found: BTreeMap<(usize, usize), Vec<Sense>>,
}

pub fn mentions(lexicon: &Lexicon, tokens: &[Token], spoken: bool) -> Vec<Mention> {
    let hearings: Vec<_> = (0..tokens.len()).map(|at| likeness::hearings(lexicon, tokens, at, spoken)).collect();
    let mut finder = Finder { lexicon, tokens, hearings: hearings.clone(), spoken, found: BTreeMap::new() };
    for (start, hearing) in hearings.iter().enumerate().flat_map(|(at, here)| here.iter().map(move |it| (at, it))) {
        let word = &lexicon.words[hearing.word];
        for &(name, place) in &word.uses {
            let Name { thing, cost, is_given, .. } = lexicon.names[name];
            if place == 0 || is_given && !word.is_glue {
                let sense = Sense { thing, cost, trust: 1.0, missing: Vec::new(), name };
                let span = start..start;
                let walk = Walk {
                    sense,
                    span,
                    next_word: 0,
                    has_telling_word: false,
                    has_exact_word: false,
                    needs_support: false,
                };
                finder.step(walk, hearing, place);
            }
        }
    }
    let found = std::mem::take(&mut finder.found);
    found.into_iter().map(|((start, end), senses)| finder.ranked(start..end, senses)).collect()
}

impl Finder<'_> {
    /// Takes a hearing as the word at `place` in the name, and tries every way to go on.
    fn step(&mut self, mut walk: Walk, hearing: &Hearing, place: usize) {
        let lexicon = self.lexicon;
        let (name, word) = (&lexicon.names[walk.sense.name], &lexicon.words[hearing.word]);
        walk.sense.missing.extend(&name.words[walk.next_word..place]);
        walk.sense.cost += hearing.cost;
        walk.sense.trust *= hearing.trust;
        walk.span.end += hearing.length;
        walk.next_word = place + 1;
        walk.has_telling_word |= word.is_telling;
        walk.has_exact_word |= hearing.cost == 0.0 && !word.is_glue;
        walk.needs_support |= hearing.needs_support;
        if walk.next_word == name.words.len() || !word.is_glue {
            self.finish(walk.clone());
        }
        let Some(next) = self.tokens.get(walk.span.end).filter(|_| walk.next_word < name.words.len()) else { return };
        walk.sense.cost += match next.pause {
            Pause::None => 0.0,
            _ if self.spoken => SLIGHT,
            Pause::Comma => FAIR,
            Pause::Stop => SEVERE,
        };
        // A word for its kind may sit inside a name: "chai tea latte", "two espresso shots".
        let counts_parts = name.words.last().is_some_and(|&last| ENGLISH.words.parts.has(&lexicon.words[last].key));
        let is_inner = next.is_kind() && word.is_telling || counts_parts && lexicon.names_item(next);
        let passes_kind = is_inner && walk.span.end + 1 < self.tokens.len();
        for passed in 0..=usize::from(passes_kind) {
            for hearing in self.hearings[walk.span.end + passed].clone() {
                let reach = if name.is_given && !word.is_glue && passed == 0 { 3 } else { 1 };
                if let Some(ahead) = name.words[walk.next_word..].iter().take(reach).position(|&it| it == hearing.word)
                {
                    let mut walk = walk.clone();
                    walk.span.end += passed;
                    walk.sense.cost += when(passed > 0, MILD);
                    let place = walk.next_word + ahead;
                    self.step(walk, &hearing, place);
                }
            }
        }
    }

    fn finish(&mut self, mut walk: Walk) {
        let name = &self.lexicon.names[walk.sense.name];
        walk.sense.missing.extend(&name.words[walk.next_word..]);
        if walk.needs_support && !walk.has_exact_word {
            return;
        }
        if walk.has_exact_word {
            // The rest of the name bears a guess out.
            walk.sense.trust = walk.sense.trust.powf(0.4);
        }
        if matches!(name.thing, Thing::Group(_)) && self.is_look_alike(&walk, name) {
            return;
        }
        if !walk.sense.missing.is_empty() {
            let is_measure =
                walk.span.len() > 1 && self.tokens[walk.span.start].key.starts_with(|c: char| c.is_ascii_digit());
            let is_usable = name.is_given && (walk.has_telling_word || is_measure) && !self.is_look_alike(&walk, name);
            // Part of a name, and a loose guess at that, is no evidence.
            let is_far_fetched = !walk.has_exact_word && walk.sense.trust < 0.9;
            if !is_usable
                || is_far_fetched
                || walk.needs_support && walk.sense.missing.iter().any(|&it| !self.lexicon.words[it].is_glue)
            {
                return;
            }
            let (cost, trust) = self.shortening(&walk, name);
            walk.sense.cost += cost;
            walk.sense.trust *= trust;
        }
        self.found.entry((walk.span.start, walk.span.end)).or_default().push(walk.sense);
    }

    /// Whether the words beside a short form, or those that it leaves out, make it another thing:
    /// "soy milk" is not short for "oat milk", nor "apple pie" for "apple juice", nor "sugar" for "sugar free".
    fn is_look_alike(&self, walk: &Walk, name: &Name) -> bool {
        let words = &self.lexicon.words;
        let is_missing = |word: &WordId| walk.sense.missing.contains(word);
        let is_foreign = |at: usize| {
            let token = &self.tokens[at];
            let is_option_word = |hearing: &Hearing| {
                let mut names = words[hearing.word].uses.iter().map(|&(name, _)| self.lexicon.names[name].thing);
                !hearing.needs_support && (!token.is_thing() || names.any(|thing| matches!(thing, Thing::Option(_))))
            };
            !token.is_function_word() && !token.is_common() && !self.hearings[at].iter().any(is_option_word)
        };
        let Range { start, end } = walk.span;
        let before = start.checked_sub(1).filter(|_| self.tokens[start].pause == Pause::None);
        let after = self.tokens.get(end).filter(|token| token.pause == Pause::None);
        let loses_negation = name.words.windows(2).any(|pair| {
            let (bound, free) = if words[pair[1]].key == "free" { (pair[1], pair[0]) } else { (pair[0], pair[1]) };
            ENGLISH.words.negating.has(&words[bound].key)
                && words[pair[0]].key != "free"
                && is_missing(&bound)
                && !is_missing(&free)
        });
        let loses_number = walk.sense.missing.iter().any(|&word| words[word].is_number);
        let is_group = matches!(name.thing, Thing::Group(_));
        loses_negation
            || !is_group && walk.span.len() == 1 && ENGLISH.words.never_short.has(&self.tokens[start].key)
            || before.is_some_and(|at| (is_missing(&name.words[0]) || is_group) && is_foreign(at))
            || before.is_some_and(|at| {
                loses_number
                    && self.tokens[at].number.is_some_and(|number| number > 1)
                    && matches!(name.thing, Thing::Option(_))
            })
            || after.is_some_and(|token| token.is_thing() && !token.is_kind() && self.hearings[end].is_empty())
    }

    /// The cost of, and trust in, saying only part of a name.
    fn shortening(&self, walk: &Walk, name: &Name) -> (f32, f32) {
        let words = &self.lexicon.words;
        let said = &self.tokens[walk.span.clone()];
        let lost = walk.sense.missing.iter().filter(|&&word| !words[word].is_glue).count();
        let is_item = matches!(name.thing, Thing::Item(_));
        let loses_head = is_item && walk.next_word < name.words.len();
        let is_ordinary = said.iter().all(|token| token.is_common() || token.is_function_word());
        let follows_lead = walk.span.start.checked_sub(1).map(|at| &self.tokens[at]).is_none_or(|before| {
            let is_lead = matches!(before.cue(), Some(Cue::Article | Cue::With | Cue::And | Cue::Or | Cue::To));
            is_lead || before.number.is_some() || self.lexicon.knows(before) || said[0].pause != Pause::None
        });
        // "Two espressos" are not "two espresso shots".
        let takes_count = said[0].number.is_some() && walk.next_word < name.words.len() && walk.has_telling_word;
        let mut list = self.tokens[walk.span.end..]
            .iter()
            .take(NEARBY)
            .skip_while(|it| self.lexicon.knows(it) && it.pause != Pause::None);
        let shares_ending = list.next().is_some_and(|link| matches!(link.cue(), Some(Cue::And | Cue::Or)))
            && list.skip(1).take(2).any(|token| walk.sense.missing.iter().all(|&word| words[word].key == token.key));
        if shares_ending {
            return (-when(is_ordinary, FAIR), 1.0);
        }
        let is_guessed = !walk.has_exact_word && walk.sense.cost > name.cost + MILD;
        let cost = when(is_guessed, SLIGHT * lost as f32)
            + MILD
            + 0.1 * lost as f32
            + when(loses_head, SLIGHT)
            + when(takes_count, HEAVY)
            + when(is_ordinary && is_item, MILD)
            + when(is_ordinary && !follows_lead, FAIR);
        let is_guessy = is_ordinary && is_item || loses_head && said.iter().all(Token::is_thing);
        (cost, if is_guessy { 0.75 } else { 0.97 })
    }

    /// Orders the senses of one span, with one for each thing.
    fn ranked(&self, span: Range<usize>, mut senses: Vec<Sense>) -> Mention {
        senses.sort_by(|a, b| a.thing.cmp(&b.thing).then(a.cost.total_cmp(&b.cost)));
        senses.dedup_by_key(|sense| sense.thing);
        let words_of = |sense: &Sense| &self.lexicon.names[sense.name].words;
        let later = &self.tokens[span.end..self.tokens.len().min(span.end + NEARBY)];
        let is_completed_nearby = |sense: &Sense| {
            let is_later = |&word: &WordId| later.iter().any(|token| token.key == self.lexicon.words[word].key);
            !sense.missing.is_empty() && sense.missing.iter().all(is_later)
        };
        let is_plural = inflect::is_plural(&self.tokens[span.end - 1].word);
        let is_spelled_so =
            |sense: &Sense| sense.missing.is_empty() && self.lexicon.names[sense.name].is_plural == is_plural;
        let outranked: Vec<f32> = (senses.iter())
            .map(|sense| {
                let by = |other: &Sense| {
                    let is_same_kind = discriminant(&other.thing) == discriminant(&sense.thing);
                    let is_inside = other.missing.len() < sense.missing.len()
                        && (other.missing.is_empty() && other.cost <= sense.cost
                            || words_of(other).iter().all(|word| words_of(sense).contains(word)));
                    match other.thing {
                        // "Tea" is the group before it is short for one of its teas.
                        Thing::Group(_) => when(
                            other.missing.is_empty()
                                && !sense.missing.is_empty()
                                && matches!(sense.thing, Thing::Item(_)),
                            FAIR,
                        ),
                        // A menu may have both "veggie" and "veggies".
                        _ if is_same_kind && sense.missing.is_empty() && other.thing != sense.thing => when(
                            is_spelled_so(other) && !is_spelled_so(sense) && other.cost <= sense.cost + SLIGHT,
                            FAIR,
                        ),
                        // "Almond" is "almond milk" before it is "a lot of almond milk".
                        _ if is_inside => {
                            if is_same_kind {
                                SEVERE
                            } else {
                                FAIR
                            }
                        }
                        _ => when(
                            !sense.missing.is_empty() && is_completed_nearby(other) && !is_completed_nearby(sense),
                            HEAVY,
                        ),
                    }
                };
                senses.iter().map(by).fold(0.0, f32::max)
            })
            .collect();
        senses.iter_mut().zip(outranked).for_each(|(sense, cost)| sense.cost += cost);
        cost::prune(&mut senses, 24, |sense| sense.cost);
        Mention { span, senses }
    }
}
