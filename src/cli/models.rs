//! `understudy models`, and the flags with which other commands choose and load models.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use indicatif::DecimalBytes;
use understudy_meaning::Names;
use understudy_speech::models::{Condition, Models, Precision};
use understudy_speech::{Detector, Ears, Onnx, Voice, Whisper};

use crate::runtime::Profile;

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
    /// Download what is missing or damaged, to the user's cache or to the folder that UNDERSTUDY_MODELS names.
    Fetch {
        /// Which Whisper to get: tiny, base or small [default: base]
        #[arg(long, value_name = "SIZE")]
        model: Option<String>,
        /// Get the Whisper that this device profile names
        #[arg(long, value_name = "NAME|FILE")]
        device: Option<String>,
        /// Put them in this folder, to carry to a machine with no network
        #[arg(long, value_name = "DIR")]
        into: Option<PathBuf>,
        /// That machine's kind of processor [default: this one's]
        #[arg(long, value_parser = ["x86_64", "aarch64"], requires = "into")]
        architecture: Option<String>,
        /// Only these models, as `list` names them
        #[arg(long, value_name = "NAME", value_delimiter = ',')]
        only: Vec<String>,
    },
    /// Show each model, its download size, its licence and whether it is here.
    List,
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Fetch { model, device, into, architecture, only } => {
            let architecture = architecture.as_deref().unwrap_or(std::env::consts::ARCH);
            let models = into.map_or_else(Models::locate, |folder| Models::within(folder, architecture))?;
            let profile = device.as_deref().map(Profile::load).transpose()?.unwrap_or_default();
            let wanted = match &only[..] {
                [] => models.needed(model.or(profile.model).as_deref().unwrap_or(DEFAULT_MODEL))?,
                names => names.iter().map(|name| models.named(name)).collect::<Result<_>>()?,
            };
            for model in wanted.into_iter().filter(|model| models.check(model).is_err()) {
                eprintln!("Fetching {} ({}, {})", model.name, DecimalBytes(model.download_size()), model.licence);
                models.fetch(model)?;
            }
            eprintln!("The models are in {}", models.folder().display());
        }
        Command::List => {
            let models = Models::locate()?;
            for model in models.all() {
                let state = match models.condition(model) {
                    Condition::Fetched => "fetched",
                    Condition::Damaged => "damaged",
                    Condition::Missing => "missing",
                };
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
    pub fn of(profile: &Profile) -> Self {
        Self {
            model: profile.model.as_deref().unwrap_or(DEFAULT_MODEL).to_owned(),
            threads: profile.threads.map(usize::from),
        }
    }

    /// Never more than there are cores: whisper.cpp's threads spin while they wait for each other.
    pub fn threads(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.unwrap_or(MOST_DEFAULT_THREADS).min(cores)
    }

    pub fn ears(&self, names: &Names) -> Result<Ears> {
        let (models, onnx) = onnx()?;
        let whisper = Whisper::load(&models.whisper(&self.model, Precision::EightBit)?, self.threads())?;
        Ears::new(Detector::load(onnx, &models.file("silero", ".onnx")?)?, whisper, names)
    }

    /// The same Whisper at the precision that whisper.cpp's users run.
    pub fn plain_whisper(&self) -> Result<Whisper> {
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
