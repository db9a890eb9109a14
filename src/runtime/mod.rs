//! Threads, queues and the clock: what makes the core a live kiosk.

pub mod hearing;
pub mod voice;
