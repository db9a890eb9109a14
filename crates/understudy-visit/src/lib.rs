//! The only owner of live state: inputs in, effects out. No I/O, clock or thread; chance comes from a seed.
//!
//! [`Floor::step`] is the whole of it. The other files are the parts of that step.

mod account;
mod allergies;
mod aloud;
mod answering;
mod attention;
mod bookkeeper;
mod calls;
mod claims;
mod corpus;
mod devices;
mod directing;
mod domains;
mod floor;
mod following;
mod io;
mod offer;
mod opening;
pub mod options;
mod outbox;
mod parting;
mod pointing;
mod post;
mod repertoire;
mod responding;
mod retelling;
pub mod rounds;
mod side_question;
mod simulation;
mod splitting;
mod staff;
mod stopping;
mod stored;
pub mod testing;
#[cfg(test)]
mod tests;
mod timers;
mod turn;
mod view;
mod wants;

pub use allergies::ALLERGY_HOLD;
pub use bookkeeper::Bookkeeper;
pub use corpus::{Corpus, Parsed};
pub use domains::{Domains, Move, Plan, Scene, awaits_name, vocabulary};
pub use floor::{Embed, Floor, Settings, Step};
pub use io::*;
pub use offer::TAUGHT;
pub use opening::Opening;
pub use outbox::random_id;
pub use post::{Arrival, Post, Purpose};
pub use repertoire::Repertoire;
pub use retelling::Told;
pub use simulation::Simulation;
pub use stored::VisitState;
pub use turn::{COUNTDOWN, STOP};
pub use wants::{Errand, ErrandKind, TableStatus};
