//! What the visit would come to with its basket. A sent line keeps the price that it was ordered at.

use understudy_menu::ItemId;
use understudy_wire::{Cost, Money, TaxRate};

use crate::{Ledger, SentLine};

impl SentLine {
    /// For so many of it, of which the free ones are the last to go.
    pub fn price_of(&self, quantity: u32) -> Money {
        self.each.times(quantity.saturating_sub(self.standing.free))
    }
}

impl Ledger {
    fn rate(&self, item: ItemId, is_takeaway: bool) -> TaxRate {
        self.menu().item(item).tax.rate(is_takeaway)
    }

    /// The whole order as the guest wants it, which is what the account will say once it has all been sent.
    pub fn cost(&self) -> Cost {
        let is_takeaway = self.takeaway == Some(true);
        let mut to_amend = if self.details_changed { self.open_orders() } else { Vec::new() };
        to_amend.extend(self.removed.iter().filter_map(|&(id, _)| self.entry(id)?.order));
        let kept = self.kept().map(|(entry, line)| {
            let is_amended = entry.order.is_none_or(|order| to_amend.contains(&order));
            let rate = self.rate(line.item, if is_amended { is_takeaway } else { entry.standing.is_takeaway });
            (rate, entry.price_of(line.quantity))
        });
        let added = self.added.iter().map(|line| (self.rate(line.item, is_takeaway), self.menu().price(line)));
        Cost::of(kept.chain(added), self.catalog.currency)
    }

    pub(crate) fn sent_cost(&self) -> Cost {
        let priced = |it: &SentLine| (self.rate(it.line.item, it.standing.is_takeaway), it.price_of(it.line.quantity));
        Cost::of(self.sent.iter().filter(|entry| entry.order.is_some()).map(priced), self.catalog.currency)
    }

    /// What is left to pay of the whole order. It is negative when a refund is owed.
    pub fn due(&self) -> Money {
        self.cost().total - self.balance.paid
    }
}
