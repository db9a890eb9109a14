//! What a noun without an item means: "it", "both", "one of them", "another", "a large".

use super::Search;
use super::draft::{Draft, Target, Verb};
use crate::language::cost::{FAIR, HEAVY, MILD, SEVERE, SLIGHT, when};
use crate::language::english::Cue;
use crate::language::grammar::{Denial, Noun, Pointer};
use crate::language::lattice::{Kind, Piece};
use crate::language::lexicon::Thing;
use crate::language::token::Pause;
use crate::menu::{Amount, ItemId, Line, Picked};

/// How many items are offered when the guest names only options.
const MOST_IMPLIED: usize = 6;

impl Search<'_> {
    pub(super) fn pointed_line(&self, draft: &Draft, noun: &Noun) -> Vec<Draft> {
        let draft = &Draft { verb: self.verb_for(draft, noun), ..draft.clone() };
        if noun.denial.is_some() {
            return self.remove_pointed(draft, noun);
        }
        let pool = draft.pool.filter(|&pool| draft.lines[pool].quantity > 0);
        match noun.pointer {
            Pointer::It | Pointer::WholeOrder if !noun.wishes.is_empty() => Vec::new(),
            Pointer::It => self.focused(draft, noun).into_iter().chain([draft.clone()]).collect(),
            Pointer::WholeOrder => vec![draft.clone()],
            Pointer::Them | Pointer::All => self.all(draft, noun),
            Pointer::The if noun.wishes.is_empty() => vec![draft.clone()],
            Pointer::The => self
                .line_with_options(draft, noun)
                .into_iter()
                .map(|(at, cost)| draft.at_cost(cost - MILD).aimed_at(vec![at]))
                .chain(self.implied(draft, noun))
                .collect(),
            Pointer::Place(place) => self.by_place(draft, pool, place),
            Pointer::Other | Pointer::Another if pool.is_some() => {
                pool.map(|pool| self.rest_of_pool(draft, noun, pool)).into_iter().collect()
            }
            Pointer::Other => {
                let is_last = self.grammar.tokens[self.grammar.pieces[noun.start].span.clone()]
                    .iter()
                    .any(|it| it.word == "last");
                let other = draft
                    .live()
                    .find(|&at| is_last || draft.current() != Some(at))
                    .filter(|&at| self.may_touch(draft, at));
                vec![other.map_or_else(|| draft.at_cost(FAIR), |at| draft.clone().aimed_at(vec![at]))]
            }
            Pointer::Another => self.again(draft, noun),
            Pointer::None | Pointer::Article => self.counted(draft, noun, pool),
        }
    }

    fn may_touch(&self, draft: &Draft, at: usize) -> bool {
        at >= self.context.sent || draft.is_explicit
    }

    /// "I'll have that", "two of those", of the thing that was just talked about.
    fn focused(&self, draft: &Draft, noun: &Noun) -> Option<Draft> {
        let item = self.context.focus.filter(|item| !draft.has_noun && item.0 < self.menu.items.len())?;
        let verb = self.grammar.cue_before(noun.start);
        let is_asked_for = noun.pointer != Pointer::It || matches!(verb, Some(Cue::Request | Cue::Add));
        let is_ordered = draft.live().any(|at| at >= self.context.sent && draft.lines[at].item == item);
        let cost = if is_ordered || draft.verb == Verb::Change {
            FAIR
        } else if is_asked_for {
            -FAIR
        } else {
            MILD
        };
        Some(draft.at_cost(cost).with_line(Line { quantity: noun.count.unwrap_or(1), ..Line::of(item) }))
    }

    /// The lines just named, or else every open one.
    fn all(&self, draft: &Draft, noun: &Noun) -> Vec<Draft> {
        let open: Vec<usize> = draft.live().filter(|&at| self.may_touch(draft, at)).collect();
        let last_item = draft.current().map(|at| draft.lines[at].item);
        let alike: Vec<usize> = open.iter().copied().filter(|&at| Some(draft.lines[at].item) == last_item).collect();
        let are_several = alike.iter().map(|&at| u64::from(draft.lines[at].quantity)).sum::<u64>() > 1;
        if open.is_empty() {
            return vec![draft.clone()];
        }
        // "Two teas, each with lemon" means the teas, whatever was ordered before them.
        let follows_them = draft.has_noun && noun.wishes_for_it.is_empty();
        let mut drafts = vec![draft.at_cost(when(are_several && follows_them, FAIR)).aimed_at(open)];
        drafts.extend(are_several.then(|| draft.at_cost(when(!follows_them, FAIR)).aimed_at(alike)));
        drafts
    }

    /// "The large one."
    fn line_with_options(&self, draft: &Draft, noun: &Noun) -> Vec<(usize, f32)> {
        let mut lines = self.lines_meant(draft, noun, &|_| true);
        let named = || noun.wishes.iter().flat_map(|wish| self.grammar.pieces[wish.at].senses());
        let has_it = |at: usize| {
            named().any(|it| draft.lines[at].options.iter().any(|picked| Thing::Option(picked.option) == it.thing))
        };
        lines.retain(|&(at, _)| noun.has_stand_in && has_it(at));
        lines
    }

    /// "The second": of the choices just offered, of several alike, or of the lines.
    fn by_place(&self, draft: &Draft, pool: Option<usize>, place: usize) -> Vec<Draft> {
        if let Some((at, &option)) = self
            .context
            .asked
            .and_then(|(at, options)| Some((at, options.get(place)?)))
            .filter(|(at, _)| *at < draft.lines.len() && !draft.has_noun)
        {
            let mut draft = draft.clone().aimed_at(vec![at]);
            draft.lines[at].options.retain(|it| it.option != option && !self.are_rivals(it.option, option));
            draft.lines[at].options.push(Picked { option, amount: Amount::Normal });
            return vec![draft];
        }
        let several = pool.or(draft.current().filter(|&at| draft.lines[at].quantity > 1 && self.may_touch(draft, at)));
        let open: Vec<usize> = draft.live().filter(|&at| self.may_touch(draft, at)).collect();
        let by_line =
            open.iter().rev().nth(place).map(|&at| draft.at_cost(when(several.is_some(), FAIR)).aimed_at(vec![at]));
        // "The first one is a tea" starts a list.
        let in_list = draft.at_cost(when(!self.grammar.pieces.iter().any(Piece::is_item), HEAVY));
        several.map(|pool| draft.clone().split(pool, 1)).into_iter().chain(by_line).chain([in_list]).collect()
    }

    fn rest_of_pool(&self, draft: &Draft, noun: &Noun, pool: usize) -> Draft {
        let left = draft.lines[pool].quantity;
        let count = noun.count.unwrap_or(if noun.pointer == Pointer::Another { 1 } else { left });
        draft.clone().split(pool, count.min(left))
    }

    /// "Same again", "two more".
    fn again(&self, draft: &Draft, noun: &Noun) -> Vec<Draft> {
        let Some(at) = draft.current() else {
            return self
                .focused(draft, noun)
                .into_iter()
                .chain(self.implied(draft, noun))
                .chain([draft.at_cost(FAIR)])
                .collect();
        };
        let copy = |draft: Draft, at: usize, quantity| {
            let line = Line { quantity, ..draft.lines[at].clone() };
            Draft { is_copy: true, ..draft.with_line(line) }
        };
        let count = noun.count.unwrap_or(1);
        let is_described = !noun.wishes.is_empty() || self.grammar.is_option_next(noun.end);
        let mut drafts = vec![copy(draft.at_cost(when(is_described, SLIGHT)), at, count)];
        if is_described {
            drafts.push(draft.at_cost(MILD).with_line(Line { quantity: count, ..Line::of(draft.lines[at].item) }));
        } else if !draft.has_noun {
            drafts.extend(draft.live().skip(1).take(3).map(|other| copy(draft.at_cost(FAIR), other, count)));
            let is_round = self.grammar.tokens[self.grammar.pieces[noun.start].span.clone()]
                .iter()
                .any(|it| it.word == "same" || it.word == "round");
            let whole = draft.live().collect::<Vec<_>>().into_iter().rev();
            let round = whole.fold(draft.at_cost(if is_round { -MILD } else { HEAVY }), |it, at| {
                copy(it, at, draft.lines[at].quantity)
            });
            drafts.extend(noun.count.is_none().then_some(round));
        }
        // "Another question", "the same as her".
        let goes_on = self.grammar.pieces.get(noun.end).map_or(self.grammar.tokens.len(), |next| next.span.start)
            > self.grammar.pieces[noun.end - 1].span.end + 1;
        drafts.push(draft.at_cost(if goes_on { FAIR } else { SEVERE }));
        drafts
    }

    /// "One decaf", "make it two", "a large".
    fn counted(&self, draft: &Draft, noun: &Noun, pool: Option<usize>) -> Vec<Draft> {
        let mut drafts: Vec<Draft> = Vec::new();
        let is_described =
            !noun.wishes.is_empty() || !noun.wishes_for_it.is_empty() || self.grammar.is_option_next(noun.end);
        let is_changing = matches!(draft.verb, Verb::Change | Verb::Correct);
        let cue_before = self.grammar.cue_before(noun.start);
        if !noun.is_bare() && cue_before != Some(Cue::For) {
            drafts.extend(self.focused(draft, noun));
        }
        drafts.extend(self.implied(draft, noun));
        let Some(current) = draft.current().filter(|_| !noun.is_bare()) else { return drafts };
        let count = noun.count.unwrap_or(1);
        let is_open = self.may_touch(draft, current);

        let several = pool.or_else(|| {
            draft.live().find(|&at| draft.lines[at].quantity > count && (at == current || !draft.has_noun))
        });
        let several = several.filter(|&at| draft.lines[at].quantity >= count && count > 0 && self.may_touch(draft, at));
        if let Some(several) = several.filter(|_| is_described || noun.is_part || is_changing) {
            let has_other = self.grammar.pieces[noun.end..].iter().any(|piece| piece.cue() == Some(Cue::Other));
            let is_one_more = pool.is_none() && !noun.is_part && !has_other && draft.verb == Verb::Add;
            let is_the_whole = matches!(cue_before, Some(Cue::It | Cue::Them))
                || !is_described && !noun.is_part && self.grammar.cue(noun.end) != Some(Cue::Article);
            let cost = when(is_one_more, FAIR)
                + when(is_the_whole, HEAVY)
                + when(noun.count.is_none() && pool.is_none(), MILD);
            let split = draft.at_cost(cost).split(several, count);
            drafts.push(Draft { verb: if is_described { Verb::Order } else { draft.verb }, ..split });
        }
        if is_described && noun.wishes_for_it.is_empty() && cue_before != Some(Cue::With) {
            let cost = match draft.verb {
                Verb::Change | Verb::Correct => SEVERE,
                Verb::Add if noun.count.is_some() || noun.has_stand_in => MILD,
                Verb::Add => FAIR,
                Verb::Order => {
                    if noun.count.is_some() {
                        FAIR + SLIGHT
                    } else {
                        HEAVY
                    }
                }
            };
            drafts.push(draft.at_cost(cost).with_line(Line { quantity: count, ..Line::of(draft.lines[current].item) }));
        }
        if is_open && noun.wishes_for_it.is_empty() && (noun.count.is_some() || noun.has_stand_in) {
            let is_asked =
                is_changing || matches!(cue_before, Some(Cue::Only | Cue::It)) || noun.is_part && !is_described;
            let is_idle = draft.lines[current].quantity == count;
            let cost = match cue_before {
                Some(Cue::For | Cue::On | Cue::With) => SEVERE,
                _ if is_asked => {
                    when(is_described && count < draft.lines[current].quantity && cue_before != Some(Cue::It), HEAVY)
                }
                _ if is_described => {
                    if is_idle && !draft.has_noun {
                        MILD
                    } else {
                        SEVERE
                    }
                }
                _ => FAIR,
            };
            let mut counted = draft.at_cost(cost).aimed_at(vec![current]);
            counted.lines[current].quantity = noun.count.unwrap_or(draft.lines[current].quantity);
            drafts.push(counted);
        }
        if !is_described && noun.count.is_some() && !draft.has_noun && !is_changing && cue_before != Some(Cue::For) {
            let line = Line { quantity: count, ..draft.lines[current].clone() };
            drafts.push(draft.at_cost(when(draft.verb != Verb::Add, HEAVY)).with_line(line));
        }
        drafts
    }

    /// "A large with ham and olives" is whichever item takes all of those.
    fn implied(&self, draft: &Draft, noun: &Noun) -> Vec<Draft> {
        let has_line = draft.live().any(|at| at >= self.context.sent);
        if noun.is_bare() && (has_line || draft.has_noun) || draft.target == Target::Nothing && noun.count.is_none() {
            return Vec::new();
        }
        let pieces = &self.grammar.pieces[noun.start..];
        let ends_line =
            |piece: &Piece| piece.is_item() || matches!(piece.kind, Kind::Number(_) | Kind::Cue(Cue::Article));
        let own = noun.end - noun.start;
        let named: Vec<&Piece> = pieces[..own]
            .iter()
            .chain(pieces[own..].iter().take_while(|it| !ends_line(it)))
            .filter(|it| it.may_be_option())
            .collect();
        let takes = |item: ItemId, piece: &Piece| {
            piece.senses().iter().any(
                |it| matches!(it.thing, Thing::Option(option) if self.menu.option(option).for_items.contains(&item)),
            )
        };
        let fitting = |item| named.iter().filter(|piece| takes(item, piece)).count();
        let most = self
            .menu
            .item_ids()
            .map(fitting)
            .max()
            .filter(|&most| most > 0 && (!noun.wishes.is_empty() || self.grammar.is_option_next(noun.end)));
        let items: Vec<ItemId> = self.menu.item_ids().filter(|&item| Some(fitting(item)) == most).collect();
        let is_named_later = pieces.iter().any(Piece::is_item) && !draft.has_noun && noun.count.is_none();
        let cost = FAIR + when(noun.is_bare(), MILD) + when(has_line, FAIR) + when(is_named_later, MILD);
        let trust = (MOST_IMPLIED as f32 / items.len() as f32).min(if noun.is_bare() { 0.7 } else { 0.92 });
        let line = |item| Line { quantity: noun.count.unwrap_or(1), ..Line::of(item) };
        items.iter().take(MOST_IMPLIED).map(|&item| draft.at_cost(cost).doubted(trust).with_line(line(item))).collect()
    }

    /// "Scratch that", "take off the large one", "cancel everything".
    fn remove_pointed(&self, draft: &Draft, noun: &Noun) -> Vec<Draft> {
        let has_verb = noun.denial == Some(Denial::Remove) || self.grammar.cue(noun.start + 1) == Some(Cue::Request);
        let open: Vec<usize> = draft.live().filter(|&at| at >= self.context.sent).collect();
        let lines: Vec<(usize, f32)> = match noun.pointer {
            _ if !noun.wishes.is_empty() => self.line_with_options(draft, noun),
            // "That is not it", "not at all".
            _ if !has_verb => return vec![Draft { verb: Verb::Correct, ..draft.clone() }],
            Pointer::All | Pointer::WholeOrder | Pointer::Them => {
                return vec![open.iter().fold(draft.clone(), |draft, &at| draft.without(at, None))];
            }
            Pointer::Place(place) => open.iter().rev().nth(place).map(|&at| (at, 0.0)).into_iter().collect(),
            Pointer::Another => Vec::new(),
            // "I don't want that" refuses what was just offered.
            Pointer::It if self.context.focus.is_some() && noun.denial != Some(Denial::Remove) => Vec::new(),
            _ => {
                let earlier = open.iter().filter(|_| !draft.has_noun).skip(1).take(2).map(|&at| (at, HEAVY));
                draft
                    .current()
                    .map(|at| (at, when(noun.pointer == Pointer::The, FAIR)))
                    .into_iter()
                    .chain(earlier)
                    .collect()
            }
        };
        let removed = lines.iter().map(|&(at, cost)| draft.at_cost(cost).without(at, noun.count));
        removed
            .chain(
                noun.wishes.is_empty().then(|| draft.at_cost(if noun.pointer == Pointer::The { MILD } else { SEVERE })),
            )
            .collect()
    }
}
