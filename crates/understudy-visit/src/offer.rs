//! The options on the screen, and what choosing each would lead to.

use std::time::Duration;
use understudy_script::TalkEffect;

use understudy_english::option_texts;
use understudy_menu::Line;
use understudy_orders::{OrderEffect, OrderRequest};
use understudy_planner::Outcome;
use understudy_wire::{OptionView, TurnId};

use super::{Floor, Post};
use crate::options::Meaning;
use crate::responding::LONGEST_RUN;
use crate::side_question::Question;
use crate::splitting::Wish;

/// The act of an option that asks for one of the owner's answers.
pub const TAUGHT: &str = "ask-taught";

/// One option. All but the first two kinds are the kiosk's own, so that no scenario can lack them.
#[derive(Clone, Debug)]
pub enum Offered {
    Step(Meaning),
    /// A question, and the change to the order that came with it.
    Both(Box<(Question, Meaning)>),
    /// One of the owner's answers, by its place in the repertoire.
    Answer(usize),
    NextGuest,
    /// With any step that the same words make.
    WithdrawAllergies(Vec<String>, Option<Meaning>),
    /// The answer to the check that follows.
    Checked(bool),
    Split(Wish),
}

#[derive(Clone, Default)]
pub struct Offer {
    pub turn: TurnId,
    pub heard: Option<String>,
    /// The words that the options were made from. They stay when `heard` only points at one.
    pub words: Option<String>,
    /// How far those words can be trusted and when they came, if later words may go on from them.
    pub open_since: Option<(f32, Duration)>,
    pub choices: Vec<Offered>,
    pub views: Vec<OptionView>,
    pub sure: bool,
    pub proceeds_at: Option<Duration>,
    /// When the kiosk will ask aloud which option was meant, and whether it has.
    pub asks_at: Option<Duration>,
    pub has_asked: bool,
    /// The words have been counted as a miss already.
    pub missed: bool,
    /// The words were typed, and so were meant for the kiosk.
    pub is_typed: bool,
    /// The order that the options were worked out for.
    order: Vec<Line>,
}

impl Floor {
    pub(super) fn next_turn(&self) -> TurnId {
        self.shop.next_turn().max(TurnId(self.visit.offer.turn.0 + 1))
    }

    /// Keeps any later visit from using the turn id that this one has.
    pub(super) fn count_turn(&mut self) {
        self.shop.turn = self.shop.turn.max(self.visit.offer.turn);
    }

    pub(super) fn offer_from_context(&mut self) {
        let choices = if self.post == Post::Aisle || self.is_away || self.settings.is_unwatched {
            Vec::new()
        } else if self.visit.checking.is_some() {
            vec![Offered::Checked(true), Offered::Checked(false)]
        } else if self.visit.is_splitting {
            self.ways_to_split()
        } else if self.has_parted() {
            vec![Offered::NextGuest]
        } else {
            let mut meanings = self.ranker.expected(&self.repertoire, &self.visit.scene);
            if self.asks_name() {
                // The screen adds a card for typing one.
                let rule = |meaning: &Meaning| self.repertoire.scenario.rule(meaning.step.act);
                meanings.retain(|it| rule(it).affinity == 0 && !rule(it).has(TalkEffect::Agree));
                meanings
                    .iter_mut()
                    .filter(|it| rule(it).has(TalkEffect::Refuse))
                    .for_each(|it| it.text = option_texts::NO_NAME.to_owned());
            }
            meanings.into_iter().map(Offered::Step).collect()
        };
        self.present(None, choices);
    }

    /// Whether the kiosk's last step was to ask for a name.
    pub(super) fn asks_name(&self) -> bool {
        let last = self.visit.scene.history.acts().next_back();
        last.is_some_and(|act| self.repertoire.scenario.rule(act).has(OrderEffect::AskName))
    }

    /// Keeps the options true after the visit has moved on. Those that answer words stay while the order does.
    pub(super) fn refresh_offer(&mut self) {
        if self.visit.offer.heard.is_some() && self.visit.offer.order == self.ledger().wanted() {
            let views: Vec<OptionView> = self.visit.offer.choices.iter().map(|choice| self.show(choice)).collect();
            if views == self.visit.offer.views {
                return;
            }
        }
        let (turn, before) = (self.visit.offer.turn, std::mem::take(&mut self.visit.offer.views));
        self.offer_from_context();
        if self.visit.offer.views == before {
            self.visit.offer.turn = turn;
        }
    }

    pub(super) fn present(&mut self, heard: Option<String>, choices: Vec<Offered>) {
        let views = choices.iter().map(|choice| self.show(choice)).collect();
        let (turn, order) = (self.next_turn(), self.ledger().wanted());
        self.visit.offer = Offer { turn, heard, choices, views, order, ..Offer::default() };
    }

    fn show(&self, choice: &Offered) -> OptionView {
        let order = || self.ledger().wanted().iter().map(|line| line.named(&self.repertoire.menu)).collect();
        let own =
            |text: &str, act: &str, order| OptionView { text: text.into(), act: act.into(), places: false, order };
        match choice {
            Offered::Step(meaning) => self.foresee(meaning),
            Offered::Both(both) => {
                let (question, change) = (
                    match &both.0 {
                        Question::Step(meaning) => &meaning.text,
                        Question::Taught(answer) => &self.repertoire.answers[*answer].questions[0],
                    },
                    self.foresee(&both.1),
                );
                OptionView { text: format!("{question} {}", change.text), ..change }
            }
            Offered::Answer(answer) => own(&self.repertoire.answers[*answer].questions[0], TAUGHT, order()),
            Offered::NextGuest => own(option_texts::NEXT_GUEST, "next-guest", Vec::new()),
            Offered::Checked(true) => own(option_texts::WITHDRAW_ALLERGY, "confirm", order()),
            Offered::Checked(false) => own(option_texts::KEEP_ALLERGY, "deny", order()),
            Offered::Split(wish) => own(&self.wish_in_words(wish), "split-bill", order()),
            Offered::WithdrawAllergies(allergies, step) => {
                let (text, order) = step.as_ref().map(|it| self.foresee(it)).map(|it| (it.text, it.order)).unzip();
                let text = format!("{} {}", option_texts::not_allergic(allergies), text.unwrap_or_default());
                let unchanged = || self.show(&Offered::Checked(false)).order;
                own(text.trim_end(), "withdraw-allergy", order.unwrap_or_else(unchanged))
            }
        }
    }

    /// What choosing a meaning would lead to, found by letting the planner respond to it on a copy of the scene.
    fn foresee(&self, meaning: &Meaning) -> OptionView {
        let (repertoire, kind) = (&self.repertoire, self.repertoire.scenario.kind(meaning.step.act));
        let mut imagined = None;
        let mut places = false;
        let drops =
            |act| [OrderEffect::Clear, OrderEffect::Drop].iter().any(|it| repertoire.scenario.rule(act).has(it));
        let is_consequential = !kind.rule.effects.is_empty() || kind.rule.stage.is_some();
        if is_consequential || repertoire.memory.replies_to(meaning.step.act).any(drops) {
            let scene = imagined.insert(self.visit.scene.clone());
            let mut done = scene.observe(repertoire, meaning.step.clone());
            for _ in 0..LONGEST_RUN {
                // Only a basket can still change the order.
                let Some(plan) = scene.domain.ledger.has_basket().then(|| scene.plan(repertoire)).flatten() else {
                    break;
                };
                done.extend(scene.perform(repertoire, &plan));
            }
            places = done
                .iter()
                .any(|it| matches!(it, Outcome::Request(OrderRequest::Order(ticket)) if !ticket.is_details_only()));
        }
        let order = imagined.as_ref().unwrap_or(&self.visit.scene).domain.ledger.wanted();
        let order = order.iter().map(|line| line.named(&repertoire.menu)).collect();
        OptionView { text: meaning.text.clone(), act: kind.name.clone(), places, order }
    }
}
