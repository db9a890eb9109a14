//! The only owner of live state: inputs in, effects out.

mod io;

pub use io::*;
