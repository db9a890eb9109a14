//! Sound, and the models that hear, speak and compare sentences: Silero, Whisper, Piper and MiniLM.

pub mod audio;
mod confidence;
mod decoder;
mod detector;
mod ears;
mod embedder;
mod guest;
pub mod models;
mod onnx;
mod prompt;
mod pronounce;
mod readings;
mod recognizer;
mod recording;
mod search;
mod talker;
mod tokens;
mod transcript;
mod turn;
mod vocabulary;
mod voice;
mod whisper;
mod writing;

pub use detector::Detector;
pub use ears::{Ears, Noticed};
pub use embedder::Embedder;
pub use onnx::{Onnx, refuse_telemetry};
pub use pronounce::sentences;
pub use recognizer::Effort;
pub use vocabulary::Hints;
pub use voice::Voice;
pub use whisper::Whisper;

/// Samples a second, for Silero and Whisper alike.
const RATE: usize = 16_000;
/// Speech is detected in frames of this many samples, which is 32 ms.
const FRAME: usize = 512;

const fn frames(milliseconds: usize) -> usize {
    milliseconds * RATE / 1000 / FRAME
}
