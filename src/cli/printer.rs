//! `understudy printer`: ESC/POS printers, each as an MQTT client of its own.

use std::path::PathBuf;

use anyhow::Result;
use tokio::task::JoinSet;

use super::{BrokerArgs, state_folder};
use crate::mqtt::DeviceId;
use crate::peripherals::{self, Memory, Printer, PrinterAddress, Roll};
use crate::runtime;

/// Print kiosks' kitchen tickets and receipts on ESC/POS printers.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// Such as tickets=tcp://192.168.1.50 or receipts=/dev/usb/lp0; give the kiosk the name as --ticket-printer or --receipt-printer
    #[arg(value_name = "NAME=ADDRESS", required = true, value_parser = named_address)]
    printers: Vec<(DeviceId, PrinterAddress)>,
    /// Characters on a line: 42 or 48 on 80 mm paper, 32 on 58 mm
    #[arg(long, value_name = "N", default_value_t = 42, value_parser = clap::value_parser!(u8).range(24..=80))]
    columns: u8,
    /// Where to keep what has been printed [default: ~/.local/state/understudy/NAME]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
    #[command(flatten)]
    broker: BrokerArgs,
}

fn named_address(text: &str) -> Result<(DeviceId, PrinterAddress), String> {
    let (name, address) =
        text.split_once('=').ok_or("give a name and an address, such as tickets=tcp://192.168.1.50")?;
    Ok((name.parse().map_err(|error| format!("{error}"))?, address.parse()?))
}

pub fn run(args: Args) -> Result<()> {
    let broker = args.broker.open()?;
    runtime::until_interrupted(async {
        let mut printers = JoinSet::new();
        for (id, address) in args.printers {
            let memory = Memory::open(&state_folder(args.state_dir.clone(), &id)?, &format!("printer-{id}.sqlite"))?;
            eprintln!("Printer \"{id}\" prints for the kiosks at {}", broker.address);
            printers.spawn(peripherals::serve(
                broker.clone(),
                id,
                Printer { roll: Roll::new(address, args.columns.into()), memory },
            ));
        }
        printers.join_next().await.unwrap_or(Ok(Ok(())))?
    })
}
