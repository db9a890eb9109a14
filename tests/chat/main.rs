//! The kiosk through `understudy chat --json`, with the real sentence model.

// Clippy allows `unwrap` in test functions, but does not count their helpers.
#![allow(clippy::unwrap_used)]

mod answers;
mod commands;
mod floor;
mod importing;
mod interface;
mod layers;
mod menus;
mod program;
mod roles;
mod teaching;
mod visits;
