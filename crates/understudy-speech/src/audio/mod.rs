//! Sound in and out: microphones, loudspeakers, WAV files, and taking the kiosk's voice out of what it hears.

mod device;
mod echo;
mod likeness;
mod loudspeaker;
mod microphone;
mod mono;
mod played;
mod resample;
mod reverb;
mod wav;

pub use device::{Direction, Health, NO_DEVICE, RETRY_AFTER, devices};
pub use echo::EchoRemover;
pub use loudspeaker::Loudspeaker;
pub use microphone::{Microphone, Source};
pub use played::Played;
pub use resample::resample;
pub use wav::read_wav;

/// Samples a second of everything that is heard.
pub const RATE: u32 = 16_000;
pub(crate) use reverb::without_reverb;
