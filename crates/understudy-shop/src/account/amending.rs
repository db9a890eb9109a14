//! What staff change on a tab: quantities, free dishes, a split, and their own slips.

use jiff::Timestamp;
use understudy_wire::{Amendment, Cost, NamedLine, Order, OrderId, OrderLine, OrderState, Split, VisitId};

use super::{Account, Charge, Deed, MOST_SHARES, Outcome, Tab, TabOrder};

/// More than this of one line can only be a slip of the finger.
const MOST_OF_ONE: u32 = 999;

impl Account {
    /// Sends an order under `new_id` that amends `id`, unless all that changes is what is free.
    pub fn amend(&mut self, at: Timestamp, id: &OrderId, new_id: OrderId, changes: Amendment) -> Outcome {
        let (tab, amended) = self.known_order(id)?;
        let Amendment { remove, mut quantities, free, note } = changes;
        quantities.extend(remove.into_iter().map(|line| (line, 0)));
        let (mut lines, mut removes, mut deeds) = (Vec::new(), Vec::new(), Vec::new());
        for (line, quantity) in quantities {
            let charge = tab.charge(&line)?;
            if quantity > MOST_OF_ONE {
                return Err(format!("give a quantity from 0 to {MOST_OF_ONE}"));
            } else if quantity < charge.quantity {
                removes.push(tab.some_of(charge, line, charge.quantity - quantity));
            } else if quantity > charge.quantity {
                lines.push(tab.some_of(charge, tab.new_line_id(lines.len()), quantity - charge.quantity));
            }
        }
        for (line, quantity) in free {
            let charge = tab.charge(&line)?;
            let quantity = quantity.min(charge.quantity);
            deeds.extend((quantity != charge.free).then_some(Deed::Free { line, quantity }));
        }
        let notes = Vec::from_iter(note);
        let has_order = !(lines.is_empty() && removes.is_empty() && notes.is_empty());
        if !has_order && deeds.is_empty() {
            return Err("that changes nothing; give `remove`, `quantities`, `free` or a `note`".to_owned());
        }
        // The newest order of the visit has its name and allergies as they now are.
        let newest = tab.orders.last().unwrap_or(amended).order.clone();
        let (takeaway, amends, waits) = (tab.takeaway_of(amended), Some(id.clone()), amended.waits_for_payment);
        let (visit, order) =
            (tab.visit.clone(), Order { id: new_id, lines, removes, notes, amends, takeaway, ..newest });
        deeds.into_iter().for_each(|deed| self.enter(at, &visit, deed));
        if has_order {
            self.enter_order(at, order, waits);
        }
        Ok(())
    }

    /// Takes a ticket back from collected to ready, or from ready to being made.
    pub fn undo(&mut self, at: Timestamp, id: &OrderId) -> Outcome {
        let (tab, order) = self.known_order(id)?;
        let of_ticket = || tab.orders.iter().filter(|it| it.ticket == order.ticket && !it.is_void());
        let furthest = of_ticket().filter_map(|it| it.state).max().filter(|&state| state >= OrderState::Ready);
        let furthest = furthest.ok_or("that order is neither ready nor collected")?;
        let before = if furthest == OrderState::Ready { OrderState::Received } else { OrderState::Ready };
        let mut deeds = Vec::new();
        for order in of_ticket().filter(|it| it.state == Some(furthest)).map(|it| it.order.id.clone()) {
            let report = Deed::Reported { order: order.clone(), state: furthest };
            deeds.extend(tab.entries.iter().rposition(|it| it.deed == report).map(Deed::Undone));
            // A kitchen may have skipped that state, and an unanswered order would go out again.
            let step_back = Deed::Reported { order, state: before };
            let was_reported =
                tab.entries.iter().enumerate().any(|(at, it)| it.deed == step_back && !tab.is_undone(at));
            deeds.extend((!was_reported).then_some(step_back));
        }
        // A note that came after the food had gone must not send it back to the cooks now.
        let late_notes = of_ticket().filter(|it| it.order.is_details_only() && it.state < Some(before));
        deeds.extend(late_notes.map(|it| Deed::Reported { order: it.order.id.clone(), state: before }));
        let visit = tab.visit.clone();
        deeds.into_iter().for_each(|deed| self.enter(at, &visit, deed));
        Ok(())
    }

    /// Lets a ticket that waits for payment go to the kitchen unpaid. Gives whether it was waiting.
    pub fn release(&mut self, at: Timestamp, id: &OrderId) -> bool {
        let Ok((tab, order)) = self.known_order(id) else { return false };
        let held = tab.orders.iter().filter(|it| it.ticket == order.ticket && it.waits_for_payment && !it.is_void());
        let (visit, held) = (tab.visit.clone(), Vec::from_iter(held.map(|it| it.order.id.clone())));
        held.iter().for_each(|order| self.enter(at, &visit, Deed::Released(order.clone())));
        !held.is_empty()
    }

    pub fn split(&mut self, at: Timestamp, visit: &VisitId, mut split: Split) -> Outcome {
        let tab = self.known(visit)?;
        let count = match &mut split {
            Split::Even { ways } => *ways,
            Split::Dish { shares } => {
                shares.iter().flat_map(|share| share.keys()).try_for_each(|line| tab.charge(line).map(drop))?;
                shares.len()
            }
            Split::Diner { diners } => {
                for Charge { ordered, .. } in &tab.charges {
                    _ = ordered.line.diner.clone().map(|diner| diners.entry(ordered.id.clone()).or_insert(diner));
                }
                diners.retain(|line, _| tab.charge(line).is_ok_and(|it| tab.unpaid_of(it) > 0));
                if diners.is_empty() {
                    return Err("no dish is known to be anyone's; split it by dish".to_owned());
                }
                1
            }
        };
        if !(1..=MOST_SHARES).contains(&count) {
            return Err(format!("give from 1 to {MOST_SHARES} shares"));
        }
        self.enter(at, visit, Deed::Split(split));
        Ok(())
    }
}

/// A line's place among those of its visit, with which its id ends.
pub fn line_number(id: &str) -> Option<usize> {
    id.rsplit('-').next()?.parse().ok()
}

impl Tab {
    fn charge(&self, line: &str) -> Result<&Charge, String> {
        self.charges.iter().find(|it| it.ordered.id == line).ok_or_else(|| format!("the order has no line {line:?}"))
    }

    fn is_undone(&self, entry: usize) -> bool {
        self.entries.iter().any(|it| it.deed == Deed::Undone(entry))
    }

    /// As the order itself says, or the latest that amends it.
    pub fn takeaway_of(&self, order: &TabOrder) -> Option<bool> {
        let amends_it = |it: &&TabOrder| it.order.amends.as_ref() == Some(&order.order.id) && !it.is_void();
        self.orders.iter().rfind(amends_it).unwrap_or(order).order.takeaway
    }

    /// A visit's lines are numbered in one series, whoever adds them.
    fn new_line_id(&self, skipped: usize) -> String {
        let lines = self.orders.iter().flat_map(|it| &it.order.lines);
        let last = lines.filter_map(|it| line_number(&it.id)).max().unwrap_or(0);
        format!("{}-{}", self.visit, last + 1 + skipped)
    }

    fn some_of(&self, charge: &Charge, id: String, quantity: u32) -> OrderLine {
        let (line, price) =
            (NamedLine { quantity, ..charge.ordered.line.clone() }, charge.ordered.each().times(quantity));
        OrderLine {
            id,
            line,
            price,
            tax: Cost::of([(charge.rate(), price)], self.currency()).tax,
            ..charge.ordered.clone()
        }
    }
}
