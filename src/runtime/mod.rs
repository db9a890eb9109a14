//! Threads, queues and the clock: what makes the core a live kiosk.

mod corpus;
pub mod hearing;
mod kiosk;
mod offline;
pub mod voice;

pub use corpus::Corpus;
pub use kiosk::Kiosk;
pub use offline::Offline;
