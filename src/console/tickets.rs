//! The kitchen board's tickets: each order with its amendments merged in.

use serde::Serialize;
use ts_rs::TS;
use understudy_wire::{Currency, Money, OrderId, OrderLine, VisitId};

use super::Millis;
use super::book::BookedOrder;
use super::order::{OrderStage, TicketLine};

#[derive(Debug, Default, Serialize, TS)]
pub struct Ticket {
    /// The order and its amendments. A report by staff covers each of these that their page showed.
    pub orders: Vec<OrderId>,
    /// Those of `orders` that nobody has answered.
    pub unanswered: Vec<OrderId>,
    /// Those of `orders` that wait for staff.
    pub waiting: Vec<OrderId>,
    pub visit: VisitId,
    pub stage: OrderStage,
    /// All of it has been taken off.
    pub cancelled: bool,
    pub billed: bool,
    pub paid: bool,
    pub changed: bool,
    /// It amends an order that is not on this ticket.
    pub is_amendment: bool,
    pub since: Millis,
    /// When its latest change came.
    pub changed_at: Millis,
    pub number: Option<String>,
    pub place: String,
    pub name: Option<String>,
    pub takeaway: Option<bool>,
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
    pub allergies: Vec<String>,
    pub total: Money,
    pub currency: Currency,
}

#[derive(Debug, Serialize, TS)]
pub struct Row {
    /// Its quantity is what is still wanted.
    #[serde(flatten)]
    pub line: TicketLine,
    pub order: OrderId,
    pub removed: u32,
    pub added: bool,
    pub made: bool,
}

pub fn tickets(entries: &[BookedOrder]) -> Vec<Ticket> {
    let standing = || entries.iter().filter(|entry| entry.progress.stage != OrderStage::Void);
    let mut groups: Vec<Vec<&BookedOrder>> = Vec::new();
    for entry in standing() {
        let amended = groups.iter_mut().find(|group| {
            // A change that waits for staff must not reach the cooks through an order that does not.
            let may_join = group[0].waits_for_staff || !entry.waits_for_staff;
            may_join && group.iter().any(|it| entry.order.amends.as_ref() == Some(&it.order.id))
        });
        match amended {
            Some(group) => group.push(entry),
            None => groups.push(vec![entry]),
        }
    }
    let mut tickets: Vec<Ticket> = groups.iter().map(|group| merge(group)).collect();
    for (at, group) in groups.iter().enumerate() {
        for entry in group {
            entry.order.removes.iter().for_each(|line| remove(&mut tickets, at, entry, &line.into()));
        }
        // An allergy lasts the visit, so one stated with the dessert also marks the soup that is still on the stove.
        let visit = &group[0].order.visit;
        let of_the_visit = entries.iter().filter(|it| !visit.0.is_empty() && it.order.visit == *visit);
        of_the_visit.for_each(|it| _ = add_new(&mut tickets[at].allergies, &it.order.allergies_with_diners()));
    }
    tickets
        .iter_mut()
        .for_each(|it| it.cancelled = !it.rows.is_empty() && it.rows.iter().all(|row| row.line.quantity == 0));
    tickets.retain(|it| !it.orders.is_empty());
    tickets
}

fn merge(group: &[&BookedOrder]) -> Ticket {
    let first = group[0];
    let mut ticket = Ticket {
        stage: OrderStage::Collected,
        paid: true,
        changed: group.len() > 1,
        is_amendment: first.order.amends.is_some(),
        visit: first.order.visit.clone(),
        since: first.since,
        changed_at: group[group.len() - 1].since,
        number: (first.order.number != 0).then(|| first.order.number.to_string()),
        place: first.order.place.clone(),
        currency: first.order.currency,
        ..Ticket::default()
    };
    for (at, entry) in group.iter().enumerate() {
        let BookedOrder { order, progress, amount, billed, waits_for_staff, closed, .. } = entry;
        let (added, made) = (at > 0, progress.stage >= OrderStage::Ready);
        let row = |line: &OrderLine| Row { line: line.into(), order: order.id.clone(), removed: 0, added, made };
        ticket.rows.extend(order.lines.iter().map(row));
        ticket.name = order.name.clone().or(ticket.name);
        ticket.takeaway = order.takeaway.or(ticket.takeaway);
        ticket.total = ticket.total + *amount;
        let has_news =
            add_new(&mut ticket.notes, &order.notes) | add_new(&mut ticket.allergies, &order.allergies_with_diners());
        if *closed {
            continue;
        }
        // A new name does not send a finished dish back to the cooks. A new line does, and so does a note or an
        // allergy until the dish has been collected.
        let is_first_open = ticket.orders.is_empty();
        if is_first_open || has_news && ticket.stage < OrderStage::Collected || !order.lines.is_empty() {
            ticket.stage = ticket.stage.min(progress.stage);
        }
        ticket.paid &= entry.is_paid() || (!is_first_open && *amount <= Money::ZERO);
        ticket.billed |= billed;
        ticket.orders.push(order.id.clone());
        if *waits_for_staff {
            ticket.waiting.push(order.id.clone());
        } else if progress.stage == OrderStage::Unanswered {
            ticket.unanswered.push(order.id.clone());
        }
    }
    ticket
}

/// Takes a line off whichever ticket has it. Failing that, the amendment's own ticket shows it struck out.
fn remove(tickets: &mut [Ticket], own: usize, amendment: &BookedOrder, line: &TicketLine) {
    let within_reach = tickets.iter_mut().enumerate().filter(|(at, _)| *at == own || !amendment.waits_for_staff);
    let mut rows = within_reach.flat_map(|(_, ticket)| &mut ticket.rows);
    if let Some(row) = rows.find(|row| !line.id.is_empty() && row.line.id == line.id) {
        let taken = line.quantity.min(row.line.quantity);
        (row.line.quantity, row.removed) = (row.line.quantity - taken, row.removed + taken);
    } else {
        let (order, removed, line) =
            (amendment.order.id.clone(), line.quantity, TicketLine { quantity: 0, ..line.clone() });
        tickets[own].rows.push(Row { line, order, removed, added: false, made: false });
    }
}

/// Says whether any was new.
fn add_new(known: &mut Vec<String>, more: &[String]) -> bool {
    let before = known.len();
    for text in more {
        if !text.is_empty() && !known.contains(text) {
            known.push(text.clone());
        }
    }
    known.len() > before
}
