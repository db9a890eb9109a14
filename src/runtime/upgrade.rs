//! The visit that a format 1 journal left open. That format has no state, only each input and a line for each thing
//! that came of it. Orders and commands are taken as they are stored, and the rest is read from those lines.

use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;
use understudy_shop::Shop;
use understudy_shop::account::{Account, Request, Tab, TabOrder};
use understudy_visit::{Input, Told};
use understudy_wire::{Command, CommandId, OrderId, OrderStatus};

use super::Kiosk;
use crate::journal::{Journal, JournalEntry, Kind, StoredVisit};

#[derive(Deserialize)]
struct CommandRecord {
    command: Command,
}

pub fn retell(journal: &Journal, visit: &StoredVisit, as_it_began: &Kiosk, shop: &Shop) -> Result<Kiosk> {
    let tab = journal.tab(&visit.opening.visit)?.unwrap_or_default();
    // It stands as the tab stood at each input, so that the visit hears of each report when it did.
    let mut so_far = Account::default();
    let mut kiosk = as_it_began.at(&visit.opening);
    for entry in journal.inputs(visit)? {
        let entry = entry.context("one of its inputs cannot be read")?;
        match entry.input.clone() {
            Input::OrderStatus { id, state } => so_far.report(visit.began, OrderStatus { id, state }),
            Input::Struck { lines } => {
                let strikes = |it: &&TabOrder| it.order.removes.iter().any(|line| lines.contains(&line.id));
                let amendment = tab.orders().iter().rfind(strikes).map(|it| it.order.clone());
                amendment.into_iter().for_each(|order| so_far.place(visit.began, order));
            }
            _ => {}
        }
        let statement = kiosk.floor.behind(&so_far).map(Told::Input);
        for told in statement.into_iter().chain(happenings(journal, &tab, &entry)?) {
            if let Told::Step { orders, .. } = &told {
                orders.iter().for_each(|order| so_far.place(visit.began, order.clone()));
            }
            // A touch may be refused, where the basket has been read otherwise than it was then.
            let is_touch = matches!(told, Told::Input(Input::SetLine { .. }));
            kiosk.retell(entry.at, told).or_else(|refusal| if is_touch { Ok(()) } else { Err(refusal) })?;
        }
        if entry.deeds.iter().any(|deed| deed.starts_with("bill: ")) {
            _ = so_far.take_request(visit.began, &visit.opening.visit, Request::Bill);
        }
    }
    kiosk.retell(Duration::ZERO, Told::Input(Input::Statement(Box::new(tab.statement()))))?;
    kiosk.floor.carry(shop);
    Ok(kiosk)
}

fn happenings(journal: &Journal, tab: &Tab, entry: &JournalEntry) -> Result<Vec<Told>> {
    use Input::{Observe, Pick, SetLine, SoldOut, TakeOver};
    let is_fact = matches!(
        entry.input,
        Pick { .. } | SetLine { .. } | Observe { .. } | Input::Result { .. } | SoldOut(_) | TakeOver(_)
    );
    let mut all = Vec::from_iter(is_fact.then(|| Told::Input(entry.input.clone())));
    for (head, rest) in entry.deeds.iter().filter_map(|deed| deed.split_once(": ")) {
        match (head.split_once(' ').unwrap_or((head, "")), all.last_mut()) {
            (("chose", _), _) => all.push(Told::Chose(rest.to_owned())),
            (("step", _), _) => {
                all.push(Told::Step { name: rest.to_owned(), said: String::new(), orders: Vec::new(), command: None });
            }
            (("said", _), Some(Told::Step { said, .. })) if said.is_empty() => rest.clone_into(said),
            (("order", id), Some(Told::Step { orders: sent, .. })) => {
                let stored = tab.order(&OrderId(id.to_owned())).context("one of its orders is missing")?;
                sent.push(stored.order.clone());
            }
            (("command", id), Some(Told::Step { command, .. })) => {
                // With no robot a command has no record, and a person was asked to do it.
                let record = journal.record::<CommandRecord>(Kind::Command, id)?.map(|it| it.command);
                let unrecorded = || Command {
                    id: CommandId(id.to_owned()),
                    visit: None,
                    action: String::new(),
                    args: Default::default(),
                };
                *command = Some(record.unwrap_or_else(unrecorded));
            }
            _ => {}
        }
    }
    Ok(all)
}
