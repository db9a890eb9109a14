//! Whisper, one step at a time: encode a clip in a window that fits it, then ask what token comes next.

use std::ffi::c_void;
use std::path::Path;

use anyhow::{Context, Result};
use whisper_rs::{
    FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters, WhisperState, WhisperSysContext,
    WhisperSysState,
};

use super::tokens::{Token, Tokens};

/// The encoder has one position for every 20 ms.
const SAMPLES_PER_POSITION: usize = 320;

pub struct Whisper {
    context: WhisperContext,
    state: WhisperState,
    threads: usize,
}

/// A portable build of whisper.cpp takes these instructions for granted. Any other was built for this very processor.
#[cfg(target_arch = "x86_64")]
fn check_processor() -> Result<()> {
    use std::arch::is_x86_feature_detected as has;
    let is_enough = has!("avx2") && has!("bmi2") && has!("fma") && has!("f16c");
    anyhow::ensure!(
        is_enough || option_env!("GGML_NATIVE") != Some("OFF"),
        "this build needs a processor with AVX2, BMI2, FMA and F16C; build from source with `make run`, which suits this one"
    );
    Ok(())
}

impl Whisper {
    pub fn load(model: &Path, threads: usize) -> Result<Self> {
        #[cfg(target_arch = "x86_64")]
        check_processor()?;
        whisper_rs::install_logging_hooks();
        let context = WhisperContext::new_with_params(model, WhisperContextParameters::default())
            .with_context(|| super::onnx::damaged(model))?;
        Ok(Self { state: context.create_state()?, context, threads })
    }

    /// What whisper.cpp does when left to its defaults, with a greedy search: the baseline for `bench`.
    pub fn transcribe_plainly(&mut self, samples: &[f32]) -> Result<String> {
        self.state.full(self.parameters(), samples)?;
        Ok(self.state.as_iter().map(|segment| segment.to_string()).collect())
    }

    fn parameters(&self) -> FullParams<'static, 'static> {
        let mut parameters = FullParams::new(SamplingStrategy::Greedy { best_of: 1 });
        parameters.set_n_threads(self.threads as i32);
        parameters.set_print_progress(false);
        parameters
    }

    /// Encodes the samples in a window of at least this many, of which the rest are silent.
    #[expect(unsafe_code)]
    pub(super) fn encode(&mut self, samples: &[f32], window: usize) -> Result<()> {
        extern "C" fn stop(_: *mut WhisperSysContext, _: *mut WhisperSysState, _: *mut c_void) -> bool {
            false
        }
        // Only `full` can set the window, so it is run as far as the spectrogram and stopped there.
        let mut parameters = self.parameters();
        // ggml's tiled matrix kernels need whole tiles.
        let positions = window.div_ceil(SAMPLES_PER_POSITION).next_multiple_of(8);
        parameters.set_audio_ctx((positions as i32).min(self.context.n_audio_ctx()));
        // SAFETY: the callback touches none of its arguments.
        unsafe { parameters.set_start_encoder_callback(Some(stop)) };
        self.state.full(parameters, samples)?;
        Ok(self.state.encode(0, self.threads)?)
    }

    /// Puts tokens from a position on, in place of whatever was there and after, and gives the logits of the next.
    #[expect(unsafe_code)]
    pub(super) fn feed(&mut self, tokens: &[Token], position: usize) -> Result<&[f32]> {
        anyhow::ensure!(!tokens.is_empty(), "there is nothing to decode");
        self.state.decode(tokens, position, self.threads)?;
        let first = self.state.get_logits()?;
        let last = first.as_ptr().addr() + (tokens.len() - 1) * size_of_val(first);
        // SAFETY: whisper.cpp keeps a row of logits for each token and fills the last, though whisper-rs shows only the
        // first. The rows stay until the next call, which the borrow of `self` holds off.
        Ok(unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(last), first.len()) })
    }

    pub(super) fn tokens(&self) -> Tokens {
        Tokens::of(&self.context)
    }
}
