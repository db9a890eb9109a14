//! Each kiosk claims a hundred pick-up numbers. Where two claim the same, every kiosk works out alike who moves where.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use understudy_wire::DeviceId;

/// Kiosks that start together hear each other out before they move.
const HEARING: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub block: u16,
    /// A guest has been given a number from it.
    used: bool,
    /// Tells two kiosks apart that were given one id.
    #[serde(default)]
    instance: String,
}

pub struct Claims {
    id: DeviceId,
    pub own: Claim,
    /// A twin's is under this kiosk's own id.
    others: BTreeMap<DeviceId, Claim>,
    /// Set while another kiosk claims the same hundred.
    pub moves_at: Option<Duration>,
}

impl Claims {
    pub fn new(id: DeviceId, instance: String, stored: Claim) -> Self {
        Self { id, own: Claim { instance, ..stored }, others: BTreeMap::new(), moves_at: None }
    }

    /// What the broker has retained under this kiosk's id may be from its own earlier run.
    pub fn hear(&mut self, now: Duration, from: DeviceId, claim: Claim, is_retained: bool) {
        if from == self.id && (is_retained || claim.instance == self.own.instance) {
            return;
        }
        if claim.block == self.own.block || self.moves_at.is_some() {
            self.moves_at = Some(now + HEARING);
        }
        self.others.insert(from, claim);
    }

    /// The hundred to give numbers from: the one claimed, unless another kiosk has the better claim to it.
    pub fn block(&self) -> u16 {
        if self.moves_at.is_none() {
            return self.own.block;
        }
        let claims = self.others.iter().chain([(&self.id, &self.own)]);
        let mut ranked: Vec<_> = claims.map(|(id, claim)| (claim.block, !claim.used, (id, &claim.instance))).collect();
        ranked.sort_unstable();
        let losers = ranked.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| pair[1].2);
        let free = (0..=u16::MAX).filter(|block| ranked.binary_search_by_key(block, |claim| claim.0).is_err());
        let own = losers.zip(free).find(|(loser, _)| *loser == (&self.id, &self.own.instance));
        own.map_or(self.own.block, |(_, block)| block)
    }

    /// Makes the claim match what is in use, and gives whether to publish it: it has changed, or a rival may not know it.
    pub fn stake(&mut self, is_using: bool) -> bool {
        let (block, before) = (self.block(), (self.own.block, self.own.used));
        (self.own.block, self.own.used) = (block, is_using || (self.own.used && block == self.own.block));
        self.moves_at.take().is_some() || before != (self.own.block, self.own.used)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hundred_kiosks_that_start_together_part_in_one_round_and_the_one_in_use_stays() {
        let claim = |index| Claim { block: 0, used: index == 57, instance: String::new() };
        let id = |index: usize| format!("kiosk-{index}").parse::<DeviceId>().unwrap();
        let block = |index| {
            let mut claims = Claims::new(id(index), String::new(), claim(index));
            (0..100).for_each(|other| claims.hear(Duration::ZERO, id(other), claim(other), false));
            claims.stake(false);
            claims.block()
        };
        let mut blocks: Vec<u16> = (0..100).map(block).collect();
        assert_eq!(blocks[57], 0);
        blocks.sort_unstable();
        assert!(blocks.into_iter().eq(0..100));
    }

    #[test]
    fn two_kiosks_with_one_id_part_and_a_restart_is_not_taken_for_a_twin() {
        let start = |instance: &str| Claims::new("kiosk".parse().unwrap(), instance.to_owned(), Claim::default());
        let (mut old, mut new) = (start("z"), start("a"));
        old.stake(true);
        new.hear(Duration::ZERO, old.id.clone(), old.own.clone(), true);
        assert_eq!(new.block(), 0);
        old.hear(Duration::ZERO, new.id.clone(), new.own.clone(), false);
        assert!(old.stake(false), "the one that stays must say so");
        new.hear(Duration::ZERO, old.id.clone(), old.own.clone(), false);
        assert_eq!((old.block(), new.block()), (0, 1));
    }
}
