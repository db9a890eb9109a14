//! `understudy console`: the operators' page for every kiosk and robot on a broker.

use std::io::{IsTerminal, Write};
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::Result;

use super::BrokerArgs;
use crate::console::{self, Hub, Keeping};
use crate::mqtt::DeviceId;
use crate::runtime;
use crate::web::{AccessToken, Server};

/// Serve the staff's page: conversations, the kitchen board, robots, alerts and controls.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// The console's name in MQTT topics.
    #[arg(long, default_value = "console")]
    id: DeviceId,
    /// Where to serve the page; 0.0.0.0:8081 lets a tablet reach it.
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8081")]
    listen: SocketAddr,
    /// Also serve the guests' pick-up board, such as on 127.0.0.1:8082; beyond loopback it has a token of its own
    #[arg(long, value_name = "ADDR")]
    pickup: Option<SocketAddr>,
    /// The token that lets a browser in, made if the file is missing [default: token, in the state folder]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Where to keep the board, and what kiosks and robots have yet to hear [default: ~/.local/state/understudy/ID]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
    #[command(flatten)]
    broker: BrokerArgs,
}

pub fn run(args: Args) -> Result<()> {
    let state_dir = super::state_folder(args.state_dir, &args.id)?;
    let (broker, keeping) = (args.broker.open()?, Keeping::open(&state_dir)?);
    // Even on loopback there is a token, because a guest's browser may run on this machine.
    let token_file = args.token_file.unwrap_or_else(|| state_dir.join("token"));
    let token = AccessToken::from_file(&token_file)?;
    runtime::until_interrupted(async {
        let hint = token.hint(&token_file, std::io::stdout().is_terminal());
        let server = Server::bind(args.listen, Some(token)).await?;
        writeln!(std::io::stdout(), "Console  {}{hint}\nBroker   {}", server.url(), broker.address)?;
        let hub = Hub::connect(&broker, &args.id, keeping);
        if let Some(address) = args.pickup {
            let file = state_dir.join("pickup-token");
            let token = (!address.ip().is_loopback()).then(|| AccessToken::from_file(&file)).transpose()?;
            let hint =
                token.as_ref().map(|token| token.hint(&file, std::io::stdout().is_terminal())).unwrap_or_default();
            let server = Server::bind(address, token).await?;
            writeln!(std::io::stdout(), "Pick-up  {}{hint}", server.url())?;
            tokio::spawn(console::serve_pickup(server, hub.handle.clone()));
        }
        tokio::select! {
            ending = console::serve(server, hub.handle.clone()) => Ok(ending?),
            () = hub.run(|kiosk, order| tracing::debug!("order {order:?} from {kiosk}")) => Ok(()),
        }
    })
}
