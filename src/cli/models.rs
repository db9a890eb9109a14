//! `understudy models`, and the flags with which other commands choose and load models.

use std::io::Write;

use anyhow::Result;
use indicatif::DecimalBytes;

use crate::menu::Menu;
use crate::models::{Models, Precision};
use crate::speech::{Detector, Ears, Embedder, Onnx, Voice, Whisper};

const DEFAULT_MODEL: &str = "base";
/// Whisper's matrices are too small to keep more threads busy.
const MOST_DEFAULT_THREADS: usize = 4;

/// Download the models, or list them.
#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand, Debug)]
enum Command {
    /// Download what is missing, to the user's cache or to the folder that UNDERSTUDY_MODELS names.
    Fetch {
        /// Which Whisper to get: tiny, base or small.
        #[arg(long, default_value = DEFAULT_MODEL, value_name = "SIZE")]
        model: String,
    },
    /// Show each model, its download size, its licence and whether it is here.
    List,
}

pub fn run(args: Args) -> Result<()> {
    let models = Models::locate()?;
    match args.command {
        Command::Fetch { model } => {
            for model in models.needed(&model)?.into_iter().filter(|model| !models.is_fetched(model)) {
                eprintln!("Fetching {} ({}, {})", model.name, DecimalBytes(model.download_size()), model.licence);
                models.fetch(model)?;
            }
            eprintln!("The models are in {}", models.folder().display());
        }
        Command::List => {
            for model in models.all() {
                let state = if models.is_fetched(model) { "fetched" } else { "missing" };
                let (name, size) = (&model.name, DecimalBytes(model.download_size()).to_string());
                writeln!(std::io::stdout(), "{name:14} {state} {size:>10}  {:29} {}", model.purpose, model.licence)?;
            }
        }
    }
    Ok(())
}

/// Which Whisper to run, and on how many threads.
#[derive(clap::Args, Clone, Debug)]
pub struct ModelArgs {
    /// The Whisper model: tiny, base, small, or the path of a ggml file.
    #[arg(long, default_value = DEFAULT_MODEL, value_name = "SIZE|FILE")]
    pub model: String,
    /// Threads for recognizing and speaking [default: one for each core, up to 4].
    #[arg(long, value_name = "N", value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=64))]
    pub threads: Option<usize>,
}

impl Default for ModelArgs {
    fn default() -> Self {
        Self { model: DEFAULT_MODEL.to_owned(), threads: None }
    }
}

impl ModelArgs {
    /// Never more than there are cores: whisper.cpp's threads spin while they wait for each other.
    pub fn threads(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.unwrap_or(MOST_DEFAULT_THREADS).min(cores)
    }

    pub fn embedder(&self) -> Result<Embedder> {
        let (models, onnx) = onnx()?;
        let (model, tokenizer) = (models.file("minilm", ".onnx")?, models.file("minilm", "tokenizer.json")?);
        Embedder::load(onnx, &model, &tokenizer, models.folder().join("embeddings"))
    }

    pub fn ears(&self, menu: &Menu) -> Result<Ears> {
        let (models, onnx) = onnx()?;
        let whisper = Whisper::load(&models.whisper(&self.model, Precision::EightBit)?, self.threads())?;
        Ears::new(Detector::load(onnx, &models.file("silero", ".onnx")?)?, whisper, menu)
    }

    /// The same Whisper as whisper.cpp's users would run it.
    pub fn stock_whisper(&self) -> Result<Whisper> {
        Whisper::load(&Models::locate()?.whisper(&self.model, Precision::Half)?, self.threads())
    }

    pub fn voice(&self) -> Result<Voice> {
        let (models, onnx) = onnx()?;
        Voice::load(onnx, &models.file("piper", ".onnx")?, &models.file("piper", ".onnx.json")?, self.threads())
    }

    /// For a synthesized guest.
    pub fn guest_voice(&self) -> Result<Voice> {
        self.voice().map(Voice::steady)
    }
}

fn onnx() -> Result<(Models, Onnx)> {
    let models = Models::locate()?;
    let onnx = Onnx::load(&models.file("onnxruntime", "")?)?;
    Ok((models, onnx))
}
