//! A party that wants to split its bill. The account works out the shares, and the kiosk then says them.

use std::collections::BTreeMap;

use understudy_english::splitting::{is_about_paying, offers_to_pay, sharing};
use understudy_english::{option_texts, phrase};
use understudy_meaning::{Reading, Sharing};
use understudy_menu::ItemId;
use understudy_orders::{OrderEffect, SentLine};
use understudy_shop::account::{MOST_SHARES, Request};
use understudy_wire::Split;

use super::Floor;
use super::offer::Offered;

const USUAL_WAYS: [usize; 3] = [2, 3, 4];

#[derive(Clone, Debug)]
pub enum Wish {
    Share(Sharing),
    /// The speaker pays for one of each of these, and the others for the rest.
    PayFor(Vec<ItemId>),
}

impl Floor {
    /// The option for words that ask for a split, and whether they say nothing else.
    pub(super) fn split_choice(&self, words: &str, reading: &Reading) -> Option<(Offered, bool)> {
        let scenario = &self.repertoire.scenario;
        scenario.find(|kind| kind.rule.has(OrderEffect::Place)).filter(|_| reading.details == Default::default())?;
        let how = sharing(words, self.visit.is_splitting);
        if reading.topic.items.is_empty() {
            let is_in_reach = |how: &Sharing| !matches!(how, Sharing::Evenly(Some(ways)) if *ways > MOST_SHARES);
            let is_plain = is_about_paying(words) || self.visit.is_splitting || self.ledger().balance().is_billed;
            let how = how.filter(|_| is_plain || reading.edits.is_empty() && self.ledger().unpaid().next().is_some());
            return Some((Offered::Split(Wish::Share(how.filter(is_in_reach)?)), is_plain));
        }
        let is_unpaid = |item: &ItemId| self.ledger().unpaid().any(|entry| entry.line.item == *item);
        let is_part =
            self.ledger().unpaid().any(|it| !reading.topic.items.contains(&it.line.item) || it.line.quantity > 1);
        let pays_for_dishes = is_about_paying(words) && is_part && reading.topic.items.iter().all(is_unpaid);
        let is_meant = pays_for_dishes && (how.is_some() || offers_to_pay(words));
        is_meant.then(|| (Offered::Split(Wish::PayFor(reading.topic.items.clone())), false))
    }

    /// The answers to "how shall I split it?".
    pub(super) fn ways_to_split(&self) -> Vec<Offered> {
        let by_diner = (!self.diners_by_line().is_empty()).then_some(Sharing::ByDiner);
        let evenly = USUAL_WAYS.map(|ways| Sharing::Evenly(Some(ways)));
        evenly
            .into_iter()
            .chain(by_diner)
            .chain([Sharing::ByDish])
            .map(|how| Offered::Split(Wish::Share(how)))
            .collect()
    }

    pub(super) fn wish_in_words(&self, wish: &Wish) -> String {
        match wish {
            Wish::Share(how) => option_texts::sharing(*how),
            Wish::PayFor(items) => {
                let one = |entry: &SentLine| understudy_menu::Line { quantity: 1, ..entry.line.clone() };
                option_texts::pay_for(&phrase::lines(
                    &self.repertoire.menu,
                    &Vec::from_iter(self.one_of_each(items).map(one)),
                ))
            }
        }
    }

    pub(super) fn split_bill(&mut self, wish: Wish) {
        let (_, turn) = self.begin_guests_step();
        self.visit.clocks.note_presence(self.now);
        let lines = self.repertoire.announcements.clone();
        let diners = self.diners_by_line();
        match wish {
            _ if self.ledger().unpaid().next().is_none() => self.say(lines.split_nothing),
            Wish::Share(Sharing::Evenly(Some(ways))) => self.ask_for_split(Split::Even { ways }),
            Wish::Share(Sharing::ByDiner) if !diners.is_empty() => self.ask_for_split(Split::Diner { diners }),
            Wish::PayFor(items) => {
                let share = self.one_of_each(&items).map(|entry| (self.visit.outbox.line_id(entry), 1)).collect();
                self.ask_for_split(Split::Dish { shares: vec![share] });
            }
            Wish::Share(Sharing::ByDish | Sharing::ByDiner) => {
                self.say(lines.split_by_staff);
                self.call_for("split", "The guests would like to split their bill by dish.".to_owned());
            }
            Wish::Share(Sharing::Somehow | Sharing::Evenly(None)) => {
                self.say(lines.split_how);
                self.visit.is_splitting = true;
            }
        }
        // A yes would no longer answer the read-back.
        self.ledger_mut().ask_again();
        self.offer_from_context();
        self.end_guests_step(turn);
    }

    /// A party that has had everything is asking for its bill as well.
    fn ask_for_split(&mut self, split: Split) {
        self.visit.outbox.ask_account(Request::Split(split));
        let ledger = self.ledger_mut();
        if ledger.owed().next().is_none() && !ledger.has_basket() && !ledger.balance().is_billed {
            ledger.bill();
            self.visit.outbox.ask_account(Request::Bill);
        }
    }

    fn one_of_each<'a>(&'a self, items: &'a [ItemId]) -> impl Iterator<Item = &'a SentLine> {
        items.iter().filter_map(|&item| self.ledger().unpaid().find(|entry| entry.line.item == item))
    }

    /// Whose each unpaid line is, unless they are all one diner's.
    fn diners_by_line(&self) -> BTreeMap<String, String> {
        let first = self.ledger().unpaid().next().map(|entry| &entry.line.diner);
        let is_shared = self.ledger().unpaid().any(|entry| Some(&entry.line.diner) != first);
        let whose = |entry: &SentLine| Some((self.visit.outbox.line_id(entry), entry.line.diner.clone()?));
        self.ledger().unpaid().filter(|_| is_shared).filter_map(whose).collect()
    }
}
