//! Tools that measure a scenario: rehearsals, the thesis's study, and how cost grows with memory.

pub mod rehearsal;
pub mod scaling;
pub mod study;
pub mod typicality;
