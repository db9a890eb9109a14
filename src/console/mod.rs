//! The operators' side: one page for a whole fleet, and a running log of it. See `docs/console.md`.
//!
//! It knows the kiosks only as `docs/mqtt.md` describes them, so it works across machines and versions.

mod book;
mod counter;
mod device;
mod figures;
mod fleet;
mod hub;
mod kept;
mod kiosk;
mod log;
mod message;
mod order;
mod pickup;
mod sales;
mod socket;
mod stock;
mod stops;
mod talk;
#[cfg(test)]
mod tests;
mod tickets;
mod unheard;

pub use hub::{Hub, Keeping};
pub use log::Log;
pub use message::Message;
pub use pickup::serve_pickup;
#[cfg(test)]
pub use socket::{FromPage, Update};
pub use socket::{PAGE, serve};
#[cfg(test)]
pub use {
    fleet::{Fleet, Section},
    pickup::PickupNumbers,
    sales::ShopSales,
};

/// A time on the console's own steady clock, in milliseconds since it started. Devices' clocks may be a day off.
type Millis = i64;

/// Three missed heartbeats, and some slack.
const LONGEST_SILENCE: Millis = 35_000;
const MOST_DEVICES: usize = 2500;

/// A text that a payload lacks is read as an empty one.
fn non_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}

fn millis_since(start: tokio::time::Instant) -> Millis {
    start.elapsed().as_millis() as Millis
}
