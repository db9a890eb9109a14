//! What naming an item does: it adds a line, or points at one, or replaces or removes one.

use super::Search;
use super::draft::{Draft, Target, Verb};
use crate::language::cost::{FAIR, HEAVY, LAST_RESORT, MILD, SEVERE, SLIGHT, when};
use crate::language::english::{Cue, ENGLISH};
use crate::language::grammar::{Denial, Noun, Pointer};
use crate::language::inflect;
use crate::language::lattice::Piece;
use crate::language::lexicon::Thing;
use crate::language::mention::Sense;
use crate::language::token::Pause;
use crate::menu::{ItemId, Line, Picked};

/// A group's name stands for any of its items, but only so many are worth offering.
const MOST_OF_GROUP: usize = 8;

impl Search<'_> {
    pub(super) fn named_line(&self, draft: &Draft, noun: &Noun, head: usize) -> Vec<Draft> {
        let piece = &self.grammar.pieces[head];
        if !piece.is_named() {
            return self.unknown_line(draft, noun, head).into_iter().collect();
        }
        let draft = &Draft { verb: self.verb_for(draft, noun), is_copy: false, ..draft.clone() };
        let mut drafts = Vec::new();
        for sense in piece.senses() {
            let draft = draft.at_cost(sense.cost).doubted(sense.trust);
            match sense.thing {
                Thing::Item(item) if noun.denial.is_some() => {
                    drafts.extend(self.remove(&draft, noun, &|it| it == item))
                }
                Thing::Item(item) => {
                    drafts.extend(self.add(&draft, noun, head, item));
                    drafts.extend(self.refer(&draft, noun, head, &|it| it == item));
                    drafts.extend(self.replace(&draft, noun, item, sense));
                    drafts.extend(self.absorb(&draft, noun, head, item));
                }
                Thing::Group(group) => {
                    drafts.extend(self.any_of_group(&draft, noun, head, &self.lexicon.groups[group]))
                }
                Thing::Option(_) => {}
            }
        }
        drafts
    }

    /// "A vanilla milkshake with cream" on a menu without one: its options must not land on another line.
    fn unknown_line(&self, draft: &Draft, noun: &Noun, head: usize) -> Option<Draft> {
        let is_topping = matches!(self.grammar.cue_before(noun.start), Some(Cue::With | Cue::On | Cue::For | Cue::To));
        let is_counted = noun.count.is_some() || noun.pointer == Pointer::Article;
        let is_thing = self.grammar.token(head).is_thing();
        if noun.denial.is_some() {
            return noun.wishes.is_empty().then(|| draft.clone());
        }
        let is_line = !is_topping && noun.wishes_for_it.is_empty() && (is_counted || !draft.has_noun && is_thing);
        is_line.then(|| {
            draft.at_cost(if is_thing { -MILD } else { when(!noun.wishes.is_empty(), FAIR) - 0.1 }).aimed_at_nothing()
        })
    }

    /// The verb, which may come after the noun: "a tea too", "a tea instead".
    pub(super) fn verb_for(&self, draft: &Draft, noun: &Noun) -> Verb {
        let rest =
            self.grammar.pieces[noun.end..].iter().take_while(|piece| piece.pause != Pause::Stop && !piece.is_item());
        let is_trailing = |at: usize| self.grammar.pieces.get(at + 1).is_none_or(|next| next.pause != Pause::None);
        let later = rest.zip(noun.end..).find_map(|(piece, at)| match piece.cue()? {
            Cue::Instead => Some(Verb::Change),
            Cue::Add if is_trailing(at) => Some(Verb::Add),
            _ => None,
        });
        if noun.pointer == Pointer::Another { Verb::Add } else { later.unwrap_or(draft.verb) }
    }

    fn add(&self, draft: &Draft, noun: &Noun, head: usize, item: ItemId) -> Vec<Draft> {
        let like = draft.live().find(|&at| draft.lines[at].item == item);
        let open_like = like.filter(|&at| at >= self.context.sent);
        let current = draft.current().filter(|&at| at >= self.context.sent || draft.verb == Verb::Change);
        let is_same_group = current.is_some_and(|at| self.is_same_group(draft.lines[at].item, item));
        let cost = match draft.verb {
            _ if like.is_some() && noun.is_definite() => {
                if open_like.is_some() {
                    SEVERE
                } else {
                    MILD
                }
            }
            Verb::Change if current.is_some() => HEAVY,
            Verb::Correct if open_like.is_some() => HEAVY,
            Verb::Correct if is_same_group => FAIR,
            Verb::Order if open_like.is_some() && (noun.is_bare() || !draft.has_noun) => MILD,
            _ => 0.0,
        };
        let is_run_on = self.runs_on_from_item(noun) && is_same_group;
        let is_misheard = self.context.spoken
            && noun.count > Some(2)
            && !noun.is_measured
            && !self.grammar.token(head).word.ends_with('s');
        let is_uncounted = noun.count.is_none() && self.is_plural(head, item) && noun.pointer != Pointer::Article;
        let draft =
            draft.at_cost(cost + when(is_run_on, FAIR)).doubted(if is_uncounted || is_misheard { 0.75 } else { 1.0 });
        let line = Line { quantity: noun.count.unwrap_or(1), ..Line::of(item) };
        // "Another latte" is most likely made like the last one.
        let Some(like) = like.filter(|&at| noun.pointer == Pointer::Another && !draft.lines[at].options.is_empty())
        else {
            return vec![draft.with_line(line)];
        };
        let is_described = !noun.wishes.is_empty() || self.grammar.cue(noun.end) == Some(Cue::With);
        let copy = Line { options: draft.lines[like].options.clone(), ..line.clone() };
        let copied = Draft { is_copy: true, ..draft.at_cost(when(is_described, FAIR)).with_line(copy) };
        vec![copied, draft.at_cost(when(!is_described, FAIR)).with_line(line)]
    }

    /// The lines that the noun could mean, with the cost of each: those with its options, then the latest.
    pub(super) fn lines_meant(
        &self,
        draft: &Draft,
        noun: &Noun,
        is_item: &dyn Fn(ItemId) -> bool,
    ) -> Vec<(usize, f32)> {
        let mut lines: Vec<usize> = draft.live().filter(|&at| is_item(draft.lines[at].item)).collect();
        if let Pointer::Place(place) = noun.pointer
            && lines.len() > 1
        {
            lines = lines.iter().rev().nth(place).into_iter().copied().collect();
        }
        let lacks = |at: usize| {
            let has = |sense: &Sense| draft.lines[at].options.iter().any(|it| Thing::Option(it.option) == sense.thing);
            let named = noun.wishes.iter().map(|wish| self.grammar.pieces[wish.at].senses());
            named.filter(|senses| !senses.is_empty() && !senses.iter().any(has)).count()
        };
        let fewest = lines.iter().map(|&at| lacks(at)).min().unwrap_or(0);
        lines.retain(|&at| lacks(at) == fewest);
        let is_passed_over = |at| noun.pointer == Pointer::Other && draft.has_noun && draft.current() == Some(at);
        let cost = |(rank, at): (usize, usize)| (at, SLIGHT * rank as f32 + when(is_passed_over(at), HEAVY));
        lines.into_iter().take(4).enumerate().map(cost).collect()
    }

    /// The noun means a line that is there already.
    fn refer(&self, draft: &Draft, noun: &Noun, head: usize, is_item: &dyn Fn(ItemId) -> bool) -> Vec<Draft> {
        let is_changing = matches!(draft.verb, Verb::Change | Verb::Correct);
        let is_only = self.grammar.cue_before(noun.start) == Some(Cue::Only);
        let mut meant = self.lines_meant(draft, noun, is_item);
        meant.retain(|&(at, _)| at >= self.context.sent || is_changing || !noun.wishes_for_it.is_empty());
        let base = match draft.verb {
            _ if noun.pointer == Pointer::Another => return Vec::new(),
            _ if noun.is_definite() || is_changing || is_only || !noun.wishes_for_it.is_empty() => 0.0,
            // "Yes, a latte" agrees to the one that was read back.
            Verb::Order if !draft.has_noun => when(
                !self.grammar.pieces[..noun.start].iter().any(|it| matches!(it.cue(), Some(Cue::Yes | Cue::Agree))),
                MILD,
            ),
            Verb::Order if noun.is_bare() => SLIGHT,
            Verb::Order => HEAVY + SLIGHT,
            _ => LAST_RESORT,
        };
        let mut drafts = Vec::new();
        let is_plural = meant.first().is_some_and(|&(at, _)| self.is_plural(head, draft.lines[at].item));
        let means_all = meant.len() > 1 && noun.count.is_none() && (is_plural || noun.pointer == Pointer::All);
        if means_all {
            drafts.push(draft.at_cost(base).aimed_at(meant.iter().map(|&(at, _)| at).collect()));
        }
        for &(at, cost) in &meant {
            let mut draft = draft.at_cost(base + cost + when(means_all, HEAVY)).aimed_at(vec![at]);
            let quantity = draft.lines[at].quantity;
            let is_one_of_many = matches!(noun.pointer, Pointer::Place(_)) && meant.len() == 1;
            if let Some(count) =
                noun.count.or(is_one_of_many.then_some(1)).filter(|&count| count < quantity && count > 0)
            {
                let is_described =
                    !noun.wishes.is_empty() || !noun.wishes_for_it.is_empty() || self.grammar.is_option_next(noun.end);
                let lean =
                    if noun.is_definite() || draft.verb == Verb::Change && is_described { -SLIGHT } else { MILD };
                drafts.extend((is_described || noun.is_definite()).then(|| draft.at_cost(lean).split(at, count)));
                draft.cost += when(is_described || noun.is_part, if noun.is_definite() { SEVERE } else { FAIR });
            }
            draft.lines[at].quantity = noun.count.unwrap_or(quantity);
            if !noun.is_definite() && (is_changing || is_only) {
                // The guest may be saying the whole line again, without what was wrong in it.
                let mut restated = draft.at_cost(when(!is_only, HEAVY));
                restated.lines[at] = Line { quantity: noun.count.unwrap_or(1), ..Line::of(draft.lines[at].item) };
                drafts.extend((noun.count.is_none() || !is_only).then_some(restated));
            }
            if is_only && noun.count.is_none() && draft.live().filter(|&it| it >= self.context.sent).count() > 1 {
                let others = (self.context.sent..draft.lines.len()).filter(|&other| other != at);
                drafts.push(
                    others.fold(draft.at_cost(-SLIGHT), |draft, other| draft.without(other, None)).aimed_at(vec![at]),
                );
            }
            drafts.push(draft);
        }
        drafts
    }

    /// "Make that a mocha." The new item keeps the options that it can take.
    fn replace(&self, draft: &Draft, noun: &Noun, item: ItemId, sense: &Sense) -> Vec<Draft> {
        let is_open = |at: &usize| *at >= self.context.sent || draft.verb == Verb::Change;
        let candidates: Vec<usize> = match &draft.target {
            Target::Unsaid => draft.live().filter(is_open).take(4).collect(),
            _ => draft.current().filter(is_open).into_iter().collect(),
        };
        let has_like_kind = candidates.iter().any(|&at| self.is_same_group(draft.lines[at].item, item));
        let is_ordered = draft.live().any(|at| draft.lines[at].item == item);
        let names_old_item = self.grammar.pieces[noun.end..]
            .windows(2)
            .take(8)
            .any(|pair| pair[0].cue() == Some(Cue::InsteadOf) && !pair[1].may_be_option());
        let mut drafts = Vec::new();
        for (rank, &at) in
            candidates.iter().enumerate().filter(|(_, at)| draft.lines[**at].item != item && !names_old_item)
        {
            let old = &draft.lines[at];
            // "Make it diet", "a cola, diet": the old name supplies the rest of the new one.
            let keys = self.lexicon.item_keys(old.item);
            let supplied = sense.missing.iter().filter(|&&word| keys.contains(&self.lexicon.words[word].key)).count();
            let refines = supplied > 0 && supplied == sense.missing.len() && noun.count.is_none();
            let strangeness = when(
                !self.is_same_group(old.item, item),
                if has_like_kind {
                    HEAVY + MILD
                } else if draft.verb == Verb::Change {
                    MILD
                } else {
                    FAIR
                },
            );
            let cost = match draft.verb {
                Verb::Order if refines && noun.is_bare() => -FAIR,
                Verb::Change | Verb::Correct if refines => -HEAVY,
                Verb::Change => strangeness,
                Verb::Correct => strangeness + SLIGHT,
                Verb::Order if !draft.has_noun => strangeness + HEAVY + MILD,
                _ => continue,
            };
            let is_pointing = is_ordered && (noun.is_definite() || !draft.has_noun);
            let mut draft = draft.at_cost(cost + MILD * rank as f32 + when(is_pointing, HEAVY)).aimed_at(vec![at]);
            draft.verb = Verb::Order;
            draft.is_copy = true;
            let quantity = noun.count.unwrap_or(old.quantity);
            draft.lines[at] = Line { item, quantity, options: self.carried_over(old, item) };
            if !draft.lines[at].options.is_empty() && !refines {
                drafts.push(draft.at_cost(FAIR));
                drafts.last_mut().into_iter().for_each(|bare| bare.lines[at].options.clear());
            }
            if quantity > 1 && noun.pointer == Pointer::Article {
                drafts.push(draft.at_cost(-SLIGHT));
                drafts.last_mut().into_iter().for_each(|single| single.lines[at].quantity = 1);
            }
            drafts.push(draft);
        }
        drafts
    }

    fn carried_over(&self, old: &Line, item: ItemId) -> Vec<Picked> {
        old.options.iter().filter_map(|it| Some(Picked { option: self.option_on(item, it.option)?, ..*it })).collect()
    }

    /// "An americano coffee" is one drink, and so is "a latte with two shots of espresso".
    fn absorb(&self, draft: &Draft, noun: &Noun, head: usize, item: ItemId) -> Option<Draft> {
        let earlier = draft.lines[draft.current()?].item;
        let before = &self.grammar.tokens[..self.grammar.pieces[head].span.start];
        if let [.., part, of] = before
            && of.word == "of"
            && noun.head == Some(noun.start)
            && ENGLISH.words.parts.has(&part.key)
        {
            return Some(draft.at_cost(-FAIR));
        }
        if !self.runs_on_from_item(noun) {
            return None;
        }
        let token = self.grammar.token(head);
        let cost = match self.is_same_group(earlier, item) {
            _ if self.lexicon.item_keys(earlier).contains(&token.key) => -FAIR,
            true if token.is_kind() => -MILD,
            true => FAIR + SLIGHT,
            false => {
                if token.is_kind() {
                    FAIR
                } else {
                    SEVERE
                }
            }
        };
        Some(draft.at_cost(cost))
    }

    fn remove(&self, draft: &Draft, noun: &Noun, is_item: &dyn Fn(ItemId) -> bool) -> Vec<Draft> {
        let is_explicit = draft.is_explicit || noun.denial != Some(Denial::No);
        let mut meant = self.lines_meant(draft, noun, is_item);
        meant.retain(|&(at, _)| at >= self.context.sent || is_explicit);
        if meant.is_empty() {
            // Refusing what was never ordered changes nothing, and options after it are still for the last line.
            let is_doubtful = noun.denial == Some(Denial::No) && !noun.wishes.is_empty();
            let draft = draft.at_cost(MILD + when(is_doubtful, HEAVY));
            return vec![if draft.has_noun { draft } else { draft.aimed_at_nothing() }];
        }
        let count =
            noun.count.or((noun.pointer == Pointer::Article && noun.denial == Some(Denial::Remove)).then_some(1));
        let is_plural = noun.head.is_some_and(|head| self.is_plural(head, draft.lines[meant[0].0].item));
        let means_all = meant.len() > 1 && count.is_none() && (is_plural || noun.pointer == Pointer::All);
        let mut drafts: Vec<Draft> = Vec::new();
        if means_all {
            drafts.push(meant.iter().fold(draft.clone(), |draft, &(at, _)| draft.without(at, None)));
        }
        for &(at, cost) in &meant {
            let draft = draft.at_cost(cost + when(means_all, HEAVY));
            if noun.denial == Some(Denial::InsteadOf) {
                drafts.extend(self.give_way(&draft, at));
                continue;
            }
            let is_one_of_many = count.is_none() && !is_plural && draft.lines[at].quantity > 1;
            drafts.extend(is_one_of_many.then(|| draft.at_cost(MILD).without(at, Some(1))));
            drafts.push(draft.without(at, count));
        }
        drafts
    }

    /// "A mocha instead of the latte", or "instead of the latte, a mocha".
    fn give_way(&self, draft: &Draft, old: usize) -> Vec<Draft> {
        let Some(new) = draft.current().filter(|&new| draft.has_noun && new != old) else {
            return vec![Draft { verb: Verb::Change, ..draft.clone().aimed_at(vec![old]) }];
        };
        let bare = draft.at_cost(MILD).without(old, None).aimed_at(vec![new]);
        let mut heir = bare.at_cost(-MILD);
        let own = &draft.lines[new].options;
        let mut inherited = self.carried_over(&draft.lines[old], draft.lines[new].item);
        inherited
            .retain(|it| !own.iter().any(|said| said.option == it.option || self.are_rivals(said.option, it.option)));
        heir.lines[new].options.extend(inherited);
        vec![heir, bare]
    }

    /// "A coffee" on a menu with several, or "the coffee" for the latte that was ordered.
    fn any_of_group(&self, draft: &Draft, noun: &Noun, head: usize, group: &str) -> Vec<Draft> {
        let is_member = |item: ItemId| self.menu.item(item).group == group;
        if !self.menu.item_ids().any(is_member) {
            return Vec::new();
        }
        if noun.denial.is_some() {
            return self.remove(draft, noun, &is_member);
        }
        let names_member =
            |piece: &Piece| matches!(piece.senses(), [Sense { thing: Thing::Item(item), .. }, ..] if is_member(*item));
        let is_spelled_out =
            self.grammar.pieces.iter().enumerate().any(|(at, piece)| at != head && names_member(piece));
        let mut drafts = self.refer(draft, noun, head, &is_member);
        // "For my burger, a cheeseburger", "two burgers: one plain and one with cheese".
        let later = &self.grammar.pieces[noun.end..];
        let is_heading = self.grammar.cue_before(noun.start) == Some(Cue::For)
            || noun.count > Some(1) && later.first().is_some_and(|next| next.pause != Pause::None);
        if is_heading && noun.wishes.is_empty() && later.iter().find(|piece| piece.is_item()).is_some_and(names_member)
        {
            drafts.push(draft.at_cost(-FAIR));
        }
        let is_vague =
            self.grammar.token(head).is_common() || self.runs_on_from_item(noun) && self.grammar.token(head).is_kind();
        let is_idle =
            is_vague || is_spelled_out && noun.pointer != Pointer::Article && !self.grammar.pieces[head].is_item();
        let is_item_too = self.grammar.pieces[head]
            .senses()
            .iter()
            .any(|it| matches!(it.thing, Thing::Item(_)) && it.missing.is_empty() && it.cost < SLIGHT);
        let draft = &draft.at_cost(when(is_item_too, FAIR));
        drafts.extend(noun.wishes.is_empty().then(|| draft.at_cost(when(!is_idle, HEAVY))));
        let offered = self.menu.item_ids().filter(|&item| is_member(item) && self.menu.item(item).available);
        let guess = draft.at_cost(MILD + when(is_idle, HEAVY)).doubted(0.9);
        drafts.extend(offered.take(MOST_OF_GROUP).flat_map(|item| self.add(&guess, noun, head, item)));
        drafts
    }

    /// Whether the noun is one bare name, straight after another item's.
    fn runs_on_from_item(&self, noun: &Noun) -> bool {
        let pieces = self.grammar.pieces;
        noun.head == Some(noun.start)
            && noun.start > 0
            && pieces[noun.start].is_adjacent()
            && pieces[noun.start - 1].is_item()
    }

    fn is_plural(&self, head: usize, item: ItemId) -> bool {
        inflect::is_plural(&self.grammar.token(head).word)
            && !self.menu.item(item).name.to_lowercase().split(' ').any(inflect::is_plural)
    }

    fn is_same_group(&self, one: ItemId, other: ItemId) -> bool {
        self.menu.item(one).group == self.menu.item(other).group
    }
}
