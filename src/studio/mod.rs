//! The page on which an owner teaches a scenario folder. See `docs/teaching.md`.
//!
//! Each edit becomes a [`Change`] to the folder's files. The [`Gate`] runs the checks on it, and only then is it written.

mod desk;
mod folder;
mod gate;
mod history;
mod refusal;
mod scenes;
mod server;
mod sheets;
mod sorting;
mod summaries;
mod take;
#[cfg(test)]
mod tests;
pub(crate) mod views;
mod visits;

pub use desk::Desk;
pub use folder::{CHECKS, Folder};
pub use gate::{Gate, examine};
pub use history::{Change, latest_save};
pub use scenes::add_all;
pub use server::serve;
pub use take::Take;
pub use visits::Visits;
#[cfg(test)]
pub use {desk::Request, refusal::Refusal};
