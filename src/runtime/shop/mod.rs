//! What the kiosks on one broker agree on with no server: what is sold out, and who has which pick-up numbers.

mod numbers;
mod stock;

pub use numbers::Claims;
pub use stock::Stock;
