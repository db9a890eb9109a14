//! The n-gram agent (thesis 4.2): replays what followed the last two steps, or the last one, using no event tags.

use super::{Proposal, drawn};
use crate::planner::{Repertoire, Scene};

pub fn propose<'a>(repertoire: &'a Repertoire, scene: &Scene) -> Vec<Proposal<'a>> {
    let [trigram, bigram, _] = repertoire.memory.ngrams.after(scene.history.tokens());
    let followers = [trigram, bigram].into_iter().flatten().flat_map(|tally| drawn(tally, scene.dice().u64(..)));
    followers
        .map(|it| Proposal { token: it.token, attach: scene.recognize(repertoire, it.token), places: &it.places })
        .collect()
}
