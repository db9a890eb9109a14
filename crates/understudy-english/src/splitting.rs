//! "Can we split the bill?", and the answer to "how?".

use understudy_meaning::Sharing;

use super::english::{ENGLISH, List};
use super::token::{self, Token, tokens};

/// How the words want the bill shared, if they do. `is_asked` says that the kiosk has just asked how.
pub fn sharing(text: &str, is_asked: bool) -> Option<Sharing> {
    let (tokens, lists) = (tokens(text), &ENGLISH.splitting);
    let has = |list: &List| !token::find(&tokens, list).is_empty();
    let ways = (0..tokens.len()).find_map(|at| count_at(&tokens, at, is_asked));
    let how = match ways {
        Some(ways) => Some(Sharing::Evenly(Some(ways))),
        None if has(&lists.by_dish) => Some(Sharing::ByDish),
        None if has(&lists.halves) => Some(Sharing::Evenly(Some(2))),
        None if has(&lists.evenly) => Some(Sharing::Evenly(None)),
        None => has(&lists.own).then_some(Sharing::ByDiner),
    };
    let is_of_money = has(&lists.bills) || has(&lists.paying);
    // "Split it three ways" may be said of a pizza, but then the pizza is named. The caller knows the menu.
    let asks = has(&lists.verbs) && (is_of_money || how.is_some())
        || is_of_money && (has(&lists.apart) || ways.is_some() && has(&lists.after_count))
        || has(&lists.idioms);
    let how = if asks { how.or(Some(Sharing::Somehow)) } else { how.filter(|_| is_asked) };
    how.filter(|_| !has(&lists.refusals))
}

/// Whether the words speak of money, and so cannot be about sharing a dish.
pub fn is_about_paying(text: &str) -> bool {
    let (tokens, lists) = (tokens(text), &ENGLISH.splitting);
    [&lists.bills, &lists.paying].iter().any(|list| !token::find(&tokens, list).is_empty())
}

/// Whether the words say that someone pays for something: "I'll pay for the soup".
pub fn offers_to_pay(text: &str) -> bool {
    let (tokens, lists) = (tokens(text), &ENGLISH.splitting);
    let asks_how_much = tokens.iter().any(|it| ["how", "what", "why"].contains(&it.word.as_str()));
    let is_paying = |at: &std::ops::Range<usize>| !tokens[at.start].word.starts_with("charge");
    token::find(&tokens, &lists.paying).iter().any(is_paying)
        && token::find(&tokens, &lists.refusals).is_empty()
        && !asks_how_much
}

fn count_at(tokens: &[Token], at: usize, is_asked: bool) -> Option<usize> {
    let (lists, count) = (&ENGLISH.splitting, tokens[at].number.filter(|count| *count >= 2)?);
    let is_before_unit = token::find(tokens, &lists.after_count).iter().any(|unit| unit.start == at + 1);
    let before = tokens[..at].iter().rev().find(|it| !["the", "us", "all"].contains(&it.word.as_str()));
    let is_counted = is_asked || is_before_unit || before.is_some_and(|it| lists.before_count.has(&it.word));
    (is_counted && !tokens.iter().all(|it| it.number.is_none_or(|number| number == 50))).then_some(count as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wish_to_share_the_bill_is_told_from_other_sharing() {
        use Sharing::{ByDiner, ByDish, Evenly, Somehow};
        for (words, expected) in [
            ("Can we split the bill?", Some(Somehow)),
            ("could you divide the check between the three of us", Some(Evenly(Some(3)))),
            ("split it 4 ways", Some(Evenly(Some(4)))),
            ("put it on two cards and split it", Some(Evenly(Some(2)))),
            ("We'll go halves.", Some(Evenly(Some(2)))),
            ("we'd like to share the cost equally", Some(Evenly(None))),
            ("separate checks please", Some(ByDiner)),
            ("We're paying separately.", Some(ByDiner)),
            ("can we split the bill by item", Some(ByDish)),
            ("don't split the bill", None),
            ("we'll share", None),
            ("a banana split", None),
            ("the bill, please", None),
            ("the bill for table four", None),
            ("three", None),
        ] {
            assert_eq!(sharing(words, false), expected, "{words}");
        }
        assert_eq!(
            ["three", "by dish", "a cola"].map(|it| sharing(it, true)),
            [Some(Evenly(Some(3))), Some(ByDish), None]
        );
    }
}
