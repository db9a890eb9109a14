//! `understudy till`: a Square Terminal as a till.

use std::path::PathBuf;

use anyhow::Result;

use super::{BrokerArgs, state_folder};
use crate::mqtt::{DeviceId, read_secret};
use crate::peripherals::{self, Memory, Square, Till};
use crate::runtime;

/// Take kiosks' payments and refunds on a Square Terminal.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// The till's name in MQTT topics; start the kiosk with --till and the same name
    #[arg(long, default_value = "square")]
    id: DeviceId,
    /// A file whose first line is the Square access token
    #[arg(long, value_name = "FILE")]
    token_file: PathBuf,
    /// The terminal's device id, which Square gives when it is paired
    #[arg(long, value_name = "ID")]
    terminal: String,
    /// Have the terminal ask for a tip
    #[arg(long)]
    tips: bool,
    /// Square's API; its sandbox is https://connect.squareupsandbox.com
    #[arg(long, value_name = "URL", default_value = Square::PRODUCTION)]
    api: url::Url,
    /// Where to keep what has been asked of Square [default: ~/.local/state/understudy/ID]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
    #[command(flatten)]
    broker: BrokerArgs,
}

pub fn run(args: Args) -> Result<()> {
    let (broker, token) = (args.broker.open()?, read_secret(&args.token_file, "token")?);
    let square = Square::new(args.api.clone(), token.trim().to_owned(), args.terminal, args.tips)?;
    let till = Till::new(square, Memory::open(&state_folder(args.state_dir, &args.id)?, "till.sqlite")?)?;
    eprintln!("Till \"{}\" takes payments through {} for the kiosks at {}", args.id, args.api, broker.address);
    runtime::until_interrupted(peripherals::serve(broker, args.id, till))
}
