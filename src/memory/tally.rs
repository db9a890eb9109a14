//! What came next, and how often.

use super::Place;
use crate::scenario::{Label, Token};

/// One step that was seen to follow.
#[derive(Clone, Debug)]
pub struct Follower {
    pub token: Token,
    /// The event that the step begins, if it begins one.
    pub begins: Option<Label>,
    pub places: Vec<Place>,
}

#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub followers: Vec<Follower>,
    /// How often nothing followed.
    pub ends: usize,
    pub total: usize,
}

impl Tally {
    pub(super) fn add(&mut self, token: Token, begins: Option<Label>, place: Place) {
        self.total += 1;
        match self.followers.iter_mut().find(|it| it.token == token && it.begins == begins) {
            Some(follower) => follower.places.push(place),
            None => self.followers.push(Follower { token, begins, places: vec![place] }),
        }
    }

    pub(super) fn end(&mut self) {
        self.total += 1;
        self.ends += 1;
    }

    pub fn share(&self, token: Token) -> f32 {
        self.fraction(self.followers.iter().filter(|it| it.token == token).map(|it| it.places.len()).sum())
    }

    pub fn share_of_ends(&self) -> f32 {
        self.fraction(self.ends)
    }

    /// The followers, the commonest first.
    pub fn ranked(&self) -> Vec<&Follower> {
        let mut ranked: Vec<_> = self.followers.iter().collect();
        ranked.sort_by_key(|follower| std::cmp::Reverse(follower.places.len()));
        ranked
    }

    fn fraction(&self, count: usize) -> f32 {
        count as f32 / self.total.max(1) as f32
    }
}
