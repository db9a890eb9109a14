//! A split bill. The unpaid shares always add up to what is due, whatever has been ordered or paid since.

use std::collections::BTreeMap;

use understudy_wire::{Money, Share, Split};

use super::{Charge, Tab};

pub const MOST_SHARES: usize = 30;

/// What one share pays for: so many of some lines. An even share has none.
#[derive(Default)]
struct Portion<'a> {
    diner: Option<&'a String>,
    dishes: Vec<(&'a Charge, u32)>,
}

impl Tab {
    pub fn shares(&self) -> Vec<Share> {
        let Some((_, split)) = &self.split else { return Vec::new() };
        let portions = self.portions(split);
        let weight = |(at, portion): (usize, &Portion)| match split {
            _ if self.paid_shares.contains_key(&at) => 0,
            Split::Even { .. } => 1,
            _ => portion.dishes.iter().map(|(it, count)| it.rate().weight(it.ordered.each().times(*count))).sum(),
        };
        let weights: Vec<u64> = portions.iter().enumerate().map(weight).collect();
        if portions.len() < 2 || self.due() <= Money::ZERO || weights.iter().all(|&weight| weight == 0) {
            return Vec::new();
        }
        let amounts = self.due().share_out(&weights, self.currency());
        let share = |(at, (portion, amount)): (usize, (Portion, Money))| {
            let items = portion.dishes.iter().map(|(it, _)| it.ordered.line.item.clone()).collect();
            let unpaid = Share { diner: portion.diner.cloned(), items, amount, paid: false };
            self.paid_shares.get(&at).cloned().unwrap_or(unpaid)
        };
        portions.into_iter().zip(amounts).enumerate().map(share).collect()
    }

    /// A payment of less than its share is only a part payment of the whole.
    pub(super) fn pay_share(&mut self, at: usize, amount: Money) {
        let Some(share) = self.shares().into_iter().nth(at).filter(|it| !it.paid && amount >= it.amount) else {
            return;
        };
        let portions = self.split.as_ref().map(|(_, split)| self.portions(split)).unwrap_or_default();
        let dishes: Vec<_> = portions[at].dishes.iter().map(|(it, count)| (it.ordered.id.clone(), *count)).collect();
        dishes.into_iter().for_each(|(line, count)| *self.paid_in_shares.entry(line).or_default() += count);
        self.paid_shares.insert(at, Share { amount, paid: true, ..share });
    }

    /// How many of a line are neither free nor known to be paid for.
    pub(super) fn unpaid_of(&self, charge: &Charge) -> u32 {
        let paid = self.paid_in_shares.get(&charge.ordered.id).copied().unwrap_or_default();
        if self.orders[charge.order].paid { 0 } else { (charge.quantity - charge.free).saturating_sub(paid) }
    }

    /// Each keeps its place as others are paid. The last has whatever is nobody's in particular.
    fn portions<'a>(&'a self, split: &'a Split) -> Vec<Portion<'a>> {
        let mut left: Vec<(&Charge, u32)> = self.charges.iter().map(|it| (it, self.unpaid_of(it))).collect();
        let mut take = |at: usize, diner: Option<&'a String>, wanted: &dyn Fn(&Charge) -> u32| {
            let dishes = left.iter_mut().filter(|_| !self.paid_shares.contains_key(&at)).map(|(charge, left)| {
                let count = wanted(charge).min(*left);
                *left -= count;
                (*charge, count)
            });
            Portion { diner, dishes: dishes.filter(|(_, count)| *count > 0).collect() }
        };
        let mut portions: Vec<Portion> = match split {
            Split::Even { ways } => return (0..*ways).map(|_| Portion::default()).collect(),
            Split::Dish { shares } => {
                let count =
                    |share: &BTreeMap<String, u32>, it: &Charge| share.get(&it.ordered.id).copied().unwrap_or(0);
                shares.iter().enumerate().map(|(at, share)| take(at, None, &|it| count(share, it))).collect()
            }
            Split::Diner { diners } => {
                let mut names: Vec<&String> = diners.values().collect();
                names.sort();
                names.dedup();
                let count =
                    |name: &String, it: &Charge| u32::from(diners.get(&it.ordered.id) == Some(name)) * it.quantity;
                names.into_iter().enumerate().map(|(at, name)| take(at, Some(name), &|it| count(name, it))).collect()
            }
        };
        let rest = take(portions.len(), None, &|it| it.quantity);
        if !rest.dishes.is_empty() || self.paid_shares.contains_key(&portions.len()) {
            portions.push(rest);
        }
        portions
    }
}
