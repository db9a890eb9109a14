//! The tabs and orders that `state` lists. A shop that never settles any must not make it grow for ever.

use understudy_shop::account::{Tab, TabOrder};
use understudy_wire::{ListedOrder, Statement};

use super::Trade;

/// So many of the newest are listed, and as many again of older ones that wait for an answer.
const MOST_LISTED: usize = 100;

pub struct Listing {
    /// Oldest first.
    pub orders: Vec<ListedOrder>,
    pub tabs: Vec<Statement>,
    pub unlisted: usize,
}

impl Trade {
    pub fn listing(&self) -> Listing {
        let open: Vec<&Tab> = self.account.open().collect();
        let (older, newest) = open.split_at(open.len().saturating_sub(MOST_LISTED));
        let is_unanswered =
            |tab: &&&Tab| tab.open_request().is_some() || tab.orders().iter().any(TabOrder::is_unanswered);
        let listed: Vec<&Tab> = older.iter().filter(is_unanswered).take(MOST_LISTED).chain(newest).copied().collect();
        let mark = |it: ListedOrder| ListedOrder {
            waits_for_staff: self.deliveries.waits_for_staff(&it.placed.order.id),
            ..it
        };
        Listing {
            orders: listed.iter().flat_map(|tab| tab.listed_orders()).map(mark).collect(),
            unlisted: open.len() - listed.len(),
            tabs: self.account.recent().chain(listed).map(Tab::statement).collect(),
        }
    }
}
