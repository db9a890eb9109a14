//! What must hold at each table, checked against what its party asked for and what the robot really carries.

use serde_json::Value;
use understudy_shop::account::Tab;
use understudy_visit::{Effect, Floor};
use understudy_wire::{Command, Money, NamedLine};

use super::Seating;

/// Each dish of a command or an order, once for each portion.
pub fn portions<'a>(lines: impl IntoIterator<Item = &'a NamedLine>) -> Vec<String> {
    let mut all: Vec<String> = lines.into_iter().flat_map(|it| vec![it.item.clone(); it.quantity as usize]).collect();
    all.sort();
    all
}

pub fn carried(items: Option<&Value>) -> Vec<String> {
    portions(&items.and_then(|items| serde_json::from_value::<Vec<NamedLine>>(items.clone()).ok()).unwrap_or_default())
}

/// Takes each of `some` out of `all`, and gives whether each was there.
pub fn take_out(all: &mut Vec<String>, some: &[String]) -> bool {
    some.iter().all(|dish| all.iter().position(|it| it == dish).map(|at| all.remove(at)).is_some())
}

/// What is wrong with an effect of the table at which `own` sits. `is_there` says where the robot really is.
pub fn of_effect<'a>(
    effect: &Effect,
    floor: &Floor,
    own: Option<&Seating>,
    mut others: impl Iterator<Item = &'a Seating>,
    is_there: bool,
) -> Option<String> {
    let place = &floor.repertoire().place;
    match (effect, own) {
        (Effect::Say(line), _) if !is_there => Some(format!("{place} was told {line:?} with the robot elsewhere")),
        (Effect::Say(line), _) => {
            let is_named = |other: &&Seating| {
                line.contains(other.party.name) && own.is_none_or(|it| it.party.name != other.party.name)
            };
            others.find(is_named).map(|_| format!("{place} heard another's name in {line:?}"))
        }
        (Effect::Order(_) | Effect::Bill(_), None) => Some(format!("{place} was charged with nobody there")),
        (Effect::Order(order), Some(Seating { party, .. })) => {
            let is_own = order.place == *place
                && order.lines.iter().all(|it| party.asked_for.contains(&it.line.item))
                && order.name.as_deref().is_none_or(|name| name == party.name)
                && order
                    .allergies
                    .iter()
                    .all(|it| party.allergy.is_some_and(|own| own.starts_with(it.trim_end_matches('s'))))
                && order.allergies.is_empty() == party.allergy.is_none();
            (!is_own).then(|| format!("{} at {place} did not ask for {order:?}", party.name))
        }
        (Effect::Bill(bill), Some(seating)) => {
            let is_own = bill.place == *place && bill.total == seating.charged && bill.orders == seating.orders;
            (!is_own).then(|| format!("{place} ordered for {:?}, and got {bill:?}", seating.charged))
        }
        _ => None,
    }
}

/// What is wrong with a load, on a tray with this much room.
pub fn of_load(command: &Command, room: u32) -> Option<String> {
    let is_shared = command.args["loads"].as_array().is_some_and(|loads| loads.len() > 1);
    (is_shared && carried(command.args.get("items")).len() > room as usize)
        .then(|| format!("too much for a tray: {command:?}"))
}

/// What is wrong when a party leaves.
pub fn of_parting(seating: &Seating, tab: Option<&Tab>) -> Option<String> {
    let (name, agreed) = (seating.party.name, portions(&seating.party.agreed));
    let (total, paid) = tab.map_or((Money::ZERO, Money::ZERO), |tab| (tab.total(), tab.paid()));
    let booked = tab.map(|tab| portions(tab.statement().lines.iter().map(|it| &it.line))).unwrap_or_default();
    if agreed.is_empty() || !seating.unserved.is_empty() {
        Some(format!("{name} was not served {:?} of {agreed:?}", seating.unserved))
    } else if !seating.is_billed {
        Some(format!("{name} left with no bill"))
    } else {
        let is_sound = booked == agreed && total == seating.charged && paid == total;
        (!is_sound).then(|| {
            format!(
                "{name} had {agreed:?} for {:?}; the books have {booked:?}, {total:?}, {paid:?} paid",
                seating.charged
            )
        })
    }
}
