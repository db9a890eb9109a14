//! Who a transcript's labels stand for, though they be numbered or misspelt.

use std::collections::BTreeMap;

use understudy_script::{PlayedBy, slug};

use super::Casting;

const STAFF: &str = "kiosk waiter waitress server clerk barista cashier staff host robot assistant agent manager \
                     owner chef bartender receptionist";
const GUESTS: &str = "guest customer client patron diner visitor caller user";
/// These begin lines of speech, and are nobody.
const NOBODY: &str = "monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun weekdays weekends \
                      total price password note http https";
const SHORTEST_WITH_A_SLIP: usize = 5;

pub struct Speakers<'a> {
    staff: Vec<String>,
    guests: Vec<&'a str>,
    counts: BTreeMap<&'a str, usize>,
}

impl<'a> Speakers<'a> {
    pub fn among(labels: impl Iterator<Item = &'a str>, casting: &Casting<'a>) -> Self {
        let mut counts = BTreeMap::new();
        labels.for_each(|label| *counts.entry(label).or_default() += 1);
        let usual = || STAFF.split(' ').chain([casting.kiosk]).map(str::to_owned).collect();
        let staff = casting.speaker.map_or_else(usual, |name| vec![slug(name)]);
        Self { staff, guests: GUESTS.split(' ').chain([casting.guest]).collect(), counts }
    }

    /// `None` for a label that comes only once, and is like nobody's.
    pub fn role(&self, label: &str) -> Option<PlayedBy> {
        let is_regular = |name: &str| self.counts.get(name).is_some_and(|&count| count > 1) && !is_nobody(name);
        let is_staff = |name: &String| {
            let is_slip = is_slip_of(label, name) && !(is_regular(label) && self.counts.contains_key(name.as_str()));
            is_one_of(label, name, is_regular(label)) || is_slip
        };
        let is_guest = |name: &&str| is_one_of(label, name, is_regular(label)) || is_slip_of(label, name);
        if self.staff.iter().any(is_staff) {
            Some(PlayedBy::Kiosk)
        } else {
            let is_known =
                self.guests.iter().any(is_guest) || self.counts.keys().filter(|it| is_regular(it)).any(is_guest);
            is_known.then_some(PlayedBy::Guest)
        }
    }
}

pub fn is_nobody(label: &str) -> bool {
    label.split('-').next().is_some_and(|first| NOBODY.split_whitespace().any(|it| it == first))
}

/// "Waiter 2", "Waiter2" and "Head waiter" are all a waiter. So is "Waiter Tom", but only as a regular speaker, since
/// "Guest network" is nobody.
fn is_one_of(label: &str, name: &str, is_regular: bool) -> bool {
    let words = label.split('-').map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit()));
    let words: Vec<&str> = words.filter(|word| word.len() > 1).collect();
    label == name || words.last() == Some(&name) || is_regular && words.contains(&name)
}

fn is_slip_of(label: &str, name: &str) -> bool {
    let digits = |text: &str| text.matches(char::is_numeric).collect::<String>();
    let label =
        if digits(name).is_empty() { label.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-') } else { label };
    let ends_alike = |label: &str| label.rsplit('-').next() == name.rsplit('-').next() || !name.contains('-');
    name.len() >= SHORTEST_WITH_A_SLIP && ends_alike(label) && strsim::damerau_levenshtein(label, name) <= 1
}
