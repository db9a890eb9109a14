//! Keeps an account beside a floor, for callers that store nothing: `chat`, rehearsals and tests.

use std::time::Duration;

use jiff::Timestamp;
use understudy_shop::account::Account;
use understudy_wire::OrderStatus;

use crate::{Effect, Embed, Floor, Input, Post, Refusal};

impl Effect {
    /// Enters an order or a request in the account. One that it refuses has been overtaken by staff.
    pub fn enter_in(&self, account: &mut Account, at: Timestamp) {
        match self.clone() {
            Self::Order(order) => account.place(at, order),
            Self::Account(visit, request) => _ = account.take_request(at, &visit, request),
            _ => {}
        }
    }
}

#[derive(Clone, Default)]
pub struct Bookkeeper {
    pub account: Account,
}

impl Bookkeeper {
    /// As [`Floor::advance`], and then through each statement that follows.
    pub fn advance(
        &mut self,
        floor: &mut Floor,
        now: Duration,
        input: Input,
        embed: Embed,
    ) -> Result<Vec<Effect>, Refusal> {
        let at = Timestamp::UNIX_EPOCH;
        let mut next = match input {
            Input::OrderStatus { id, state } => {
                self.account.report(at, OrderStatus { id, state });
                floor.behind(&self.account)
            }
            input => Some(input),
        };
        let mut all = Vec::new();
        while let Some(input) = next {
            let effects = floor.advance(now, input, embed)?;
            effects.iter().for_each(|effect| effect.enter_in(&mut self.account, at));
            all.extend(effects);
            next = floor.behind(&self.account);
        }
        self.account.take_changes();
        // Where there are other tables, this one cannot know whose visits are over.
        if *floor.post() == Post::Fixed {
            self.account.close_settled(std::slice::from_ref(floor.visit_id()));
        }
        Ok(all)
    }
}
