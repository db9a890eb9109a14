//! What a tab charges for: its orders' lines, less what was taken off, voided or made free.

use understudy_wire::{Cost, Currency, Money, OrderLine, TaxRate};

use super::Tab;

/// A line that is still wanted.
#[derive(Clone, Debug)]
pub struct Charge {
    /// As it was first ordered.
    pub ordered: OrderLine,
    /// Its order's place in the tab.
    pub order: usize,
    pub quantity: u32,
    /// How many of those are not charged.
    pub free: u32,
    pub is_takeaway: bool,
}

impl Charge {
    pub fn price(&self) -> Money {
        self.ordered.each().times(self.quantity - self.free)
    }

    pub fn rate(&self) -> TaxRate {
        self.ordered.rate(self.is_takeaway)
    }
}

pub(super) fn prices(charges: &[Charge]) -> impl Iterator<Item = (TaxRate, Money)> {
    charges.iter().map(|it| (it.rate(), it.price()))
}

pub(super) fn cost_of(charges: &[Charge], currency: Currency) -> Cost {
    Cost::of(prices(charges), currency)
}

impl Tab {
    /// What would be charged if there were only so many of the first orders. A void one counts for nothing: it neither
    /// adds its lines nor takes any off.
    pub(super) fn charges_after(&self, count: usize) -> Vec<Charge> {
        let mut charges = Vec::new();
        (0..count).for_each(|at| self.charge_for(at, &mut charges));
        charges
    }

    /// Brings the charges that stood before an order to those that stand after it.
    pub(super) fn charge_for(&self, at: usize, charges: &mut Vec<Charge>) {
        let (order, is_void) = (&self.orders[at].order, self.orders[at].is_void());
        if is_void {
            return;
        }
        let is_takeaway = order.takeaway == Some(true);
        for charge in charges.iter_mut() {
            let removed = order.removes.iter().filter(|it| it.id == charge.ordered.id);
            charge.quantity = removed.fold(charge.quantity, |left, it| left.saturating_sub(it.line.quantity));
            // "To go" changes the tax on the order that it amends, and not on a meal that has been eaten.
            if order.amends.as_ref() == Some(&self.orders[charge.order].order.id) {
                charge.is_takeaway = is_takeaway;
            }
        }
        let new = |it: &OrderLine| Charge {
            ordered: it.clone(),
            order: at,
            quantity: it.line.quantity,
            free: 0,
            is_takeaway,
        };
        charges.extend(order.lines.iter().map(new));
        charges.retain(|it| it.quantity > 0);
        for charge in charges {
            charge.free = self.free.get(&charge.ordered.id).map_or(0, |&free| free.min(charge.quantity));
        }
    }

    /// What each order adds to the total as things stand. They add up to it, however tax is rounded.
    pub fn amounts(&self) -> Vec<Cost> {
        let (mut charges, mut before) = (Vec::new(), Cost::default());
        let amount = |at| {
            self.charge_for(at, &mut charges);
            let after = cost_of(&charges, self.currency());
            after - std::mem::replace(&mut before, after)
        };
        (0..self.orders.len()).map(amount).collect()
    }

    /// The total and its tax, for each rate.
    pub fn by_rate(&self) -> std::collections::BTreeMap<TaxRate, Cost> {
        Cost::by_rate(prices(&self.charges), self.currency())
    }
}
