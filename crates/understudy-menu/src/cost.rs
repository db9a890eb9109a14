//! What lines cost, and their rates of tax.

use understudy_wire::{Money, TaxRate};

use crate::{Amount, ItemId, Line, Menu, Picked};

/// Rates are in millionths.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tax {
    pub rate: u32,
    pub takeaway_rate: u32,
    /// It comes on top of the price.
    pub is_added: bool,
}

impl Tax {
    pub fn rate(self, is_takeaway: bool) -> TaxRate {
        TaxRate { millionths: if is_takeaway { self.takeaway_rate } else { self.rate }, added: self.is_added }
    }
}

impl Menu {
    /// The price of one of a line. Discounts can make it free, but no less.
    pub fn price_of_one(&self, line: &Line) -> Money {
        let upcharges: Money = line.parts.iter().map(|part| self.item(part.item).upcharge).sum();
        let options = line.dishes().flat_map(|dish| dish.options.iter().map(|it| self.price_of_pick(dish.item, it)));
        (self.item(line.item).price.unwrap_or_default() + upcharges + options.sum()).max(Money::ZERO)
    }

    pub fn price(&self, line: &Line) -> Money {
        self.price_of_one(line).times(line.quantity)
    }

    /// What a dish comes with is free, but more of it is not.
    fn price_of_pick(&self, item: ItemId, picked: &Picked) -> Money {
        let is_free = picked.amount == Amount::None
            || self.comes_with(item, picked.option) && picked.amount != Amount::Extra && picked.count == 1;
        self.option(picked.option).entry.price.filter(|_| !is_free).unwrap_or_default().times(picked.count)
    }

    /// Makes every tax come on top of its price.
    pub fn add_tax(&mut self) {
        let timed = self.timed.iter_mut().map(|row| &mut row.entry);
        self.items.iter_mut().chain(timed).for_each(|entry| entry.tax.is_added = true);
    }
}
