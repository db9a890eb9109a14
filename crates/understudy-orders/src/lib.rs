//! The ordering domain: a visit's basket, the lines that were sent, and what is still to be served.
//!
//! Nothing leaves the basket for a kitchen unless it was read back as it stands and then confirmed.

mod admission;
mod allergies;
mod answers;
mod basket;
mod costs;
mod domain;
mod following;
mod later;
mod ledger;
mod names;
mod notices;
mod slots;
mod stored;
mod subjects;
#[cfg(test)]
mod tests;

pub use answers::wanted;
pub use domain::OrderRequest;
pub use following::{Balance, BookedLine, Changes};
pub use ledger::{Catalog, Ledger, OrderIndex, SentLine, Standing, Ticket};
pub use names::{OrderEffect, OrderSlot, vocabulary};
pub use notices::Notice;
pub use stored::StoredLedger;
