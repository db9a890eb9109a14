//! Ids, money, topics and payloads: all that other programs and the pages see of a kiosk. See `docs/mqtt.md`.
//!
//! The sender and the reader of a payload share its type. A reader may be older or newer than the sender, so unknown
//! fields are passed over, and in a kiosk's reports a missing field takes its default.

mod command;
mod dialogue;
mod floor;
mod hearing;
mod ids;
mod lenient;
mod money;
mod order;
mod payment;
mod print;
mod report;
mod request;
mod sales;
mod schemas;
mod screen;
mod statement;
mod status;
mod tax;
mod topic;
mod turn;
mod view;

pub use command::*;
pub use dialogue::DialogueStep;
pub use floor::*;
pub use hearing::*;
pub use ids::*;
pub use money::*;
pub use order::*;
pub use payment::*;
pub use print::*;
pub use report::*;
pub use request::*;
pub use sales::*;
pub use schemas::*;
pub use screen::*;
pub use statement::*;
pub use status::*;
pub use tax::*;
pub use topic::*;
pub use turn::*;
pub use view::*;
