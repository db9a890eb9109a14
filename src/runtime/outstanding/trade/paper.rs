//! What a kitchen ticket and a receipt say.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use understudy_shop::account::{Tab, TabOrder};
use understudy_wire::RowStyle::{Bold, Detail, Large, Plain, Rule, Warning};
use understudy_wire::{Money, NamedLine, Order, OrderLine, PaperRow};

pub fn reprint() -> PaperRow {
    Warning.row("REPRINT")
}

/// An order with its changes merged in. `first` is its place in the tab.
pub fn ticket(tab: &Tab, first: usize) -> Vec<PaperRow> {
    let mut rows = heading(tab, &tab.orders()[first], tab.orders()[first].placed_at);
    for charge in tab.charges().iter().filter(|it| tab.orders()[it.order].ticket == first) {
        rows.extend(dish("", &NamedLine { quantity: charge.quantity, ..charge.ordered.line.clone() }));
    }
    let orders = tab.orders().iter().filter(|it| it.ticket == first && !it.is_void());
    rows.extend(orders.flat_map(|it| notes(&it.order)));
    rows
}

/// Only what an order changes of the one that it amends.
pub fn change(tab: &Tab, change: &TabOrder) -> Vec<PaperRow> {
    let mut rows = vec![Warning.row("CHANGE")];
    rows.extend(heading(tab, &tab.orders()[change.ticket], change.placed_at));
    rows.extend(change.order.removes.iter().flat_map(|it| dish("TAKE OFF ", &it.line)));
    rows.extend(change.order.lines.iter().flat_map(|it| dish("ADD ", &it.line)));
    rows.extend(notes(&change.order));
    rows.extend(change.order.is_details_only().then(|| Plain.row("The dishes are as they were.")));
    rows
}

/// What a void has done. The void of a change puts back what that change took off.
pub fn void(before: &Tab, tab: &Tab, order: &TabOrder) -> Vec<PaperRow> {
    let mut rows = vec![Warning.row("VOID")];
    rows.extend(heading(tab, &tab.orders()[order.ticket], latest_time(tab)));
    let quantity = |tab: &Tab, line: &OrderLine| {
        tab.charges().iter().find(|it| it.ordered.id == line.id).map_or(0, |it| it.quantity)
    };
    for (verb, lines, more, fewer) in
        [("DO NOT MAKE ", &order.order.lines, before, tab), ("PUT BACK ", &order.order.removes, tab, before)]
    {
        let changed = |it: &OrderLine| NamedLine {
            quantity: quantity(more, it).saturating_sub(quantity(fewer, it)),
            ..it.line.clone()
        };
        rows.extend(lines.iter().map(changed).filter(|it| it.quantity > 0).flat_map(|it| dish(verb, &it)));
    }
    rows
}

/// An allergy lasts the visit, so every ticket has them as they now are.
fn heading(tab: &Tab, first: &TabOrder, time: Timestamp) -> Vec<PaperRow> {
    let latest = tab.orders().last().map_or(&first.order, |it| &it.order);
    let mut rows =
        vec![Large.with(format!("No. {}", first.order.number), local(time, "%H:%M")), Bold.row(&first.order.place)];
    rows.extend(latest.name.as_ref().map(|name| Bold.row(format!("Name: {name}"))));
    rows.extend(
        tab.takeaway_of(first).map(|is_takeaway| if is_takeaway { Large.row("TO GO") } else { Bold.row("For here") }),
    );
    rows.extend(latest.allergies_with_diners().iter().map(|allergy| Warning.row(format!("ALLERGY: {allergy}"))));
    let mut withdrawn: Vec<&String> = tab.orders().iter().flat_map(|it| &it.order.allergies).collect();
    withdrawn.retain(|allergy| !latest.allergies.contains(allergy));
    withdrawn.sort();
    withdrawn.dedup();
    rows.extend(withdrawn.iter().map(|allergy| Plain.row(format!("The guest took back an allergy to {allergy}."))));
    rows.push(Rule.row(""));
    rows
}

fn dish(verb: &str, line: &NamedLine) -> Vec<PaperRow> {
    let details = line.particulars().into_iter().map(|it| Detail.row(it));
    [Large.row(format!("{verb}{} x {}", line.quantity, line.item))].into_iter().chain(details).collect()
}

fn notes(order: &Order) -> impl Iterator<Item = PaperRow> {
    order.notes.iter().map(|note| Bold.row(format!("Note: {note}")))
}

/// It has none of the guest's words.
pub fn receipt(tab: &Tab, header: &[String]) -> Vec<PaperRow> {
    let figure = |amount: Money| amount.figure(tab.currency());
    let mut rows: Vec<PaperRow> =
        header.iter().enumerate().map(|(at, text)| if at == 0 { Large } else { Plain }.row(text)).collect();
    let (kind, place) = (if tab.payments().is_empty() { "Bill" } else { "Receipt" }, tab.place());
    rows.push(Bold.with(format!("{kind} for No. {}", tab.number()), local(latest_time(tab), "%F %H:%M")));
    rows.extend([Plain.with(place, tab.visit().to_string()), Rule.row("")]);
    for charge in tab.charges() {
        let line = NamedLine { notes: Vec::new(), diner: None, ..charge.ordered.line.clone() };
        let price = if charge.ordered.unpriced { "?".to_owned() } else { figure(charge.price()) };
        rows.push(Plain.with(format!("{} x {}", charge.quantity, line.item), price));
        let free = (charge.free > 0).then(|| format!("{} free of charge", charge.free));
        rows.extend(line.particulars().into_iter().chain(free).map(|it| Detail.row(it)));
    }
    rows.push(Rule.row(""));
    let taxes = |is_added: bool| {
        tab.by_rate().into_iter().filter(move |(rate, _)| rate.millionths > 0 && rate.added == is_added)
    };
    rows.extend(taxes(true).map(|(rate, cost)| Plain.with(format!("Tax at {}", rate.percent()), figure(cost.tax))));
    rows.push(Large.with("Total", tab.total().written(tab.currency())));
    rows.extend(
        taxes(false).map(|(rate, cost)| Plain.with(format!("Includes tax at {}", rate.percent()), figure(cost.tax))),
    );
    for payment in tab.payments().iter().map(|it| &it.payment) {
        let verb = if payment.amount < Money::ZERO { "Refunded" } else { "Paid" };
        rows.extend(
            (!payment.amount.is_zero()).then(|| Plain.with(format!("{verb}, {}", payment.way), figure(payment.amount))),
        );
        rows.extend((!payment.tip.is_zero()).then(|| Detail.with("and a tip of", figure(payment.tip))));
    }
    rows.extend((tab.due() > Money::ZERO).then(|| Bold.with("To pay", figure(tab.due()))));
    rows.extend((tab.due() < Money::ZERO).then(|| Bold.with("To give back", figure(-tab.due()))));
    let shares = tab.shares().into_iter().enumerate().filter(|(_, share)| !share.paid);
    rows.extend(shares.map(|(at, share)| Detail.with(format!("Share {}", at + 1), figure(share.amount))));
    rows
}

fn latest_time(tab: &Tab) -> Timestamp {
    tab.entries().last().map(|it| it.at).unwrap_or_default()
}

fn local(time: Timestamp, format: &str) -> String {
    TimeZone::system().to_datetime(time).strftime(format).to_string()
}
