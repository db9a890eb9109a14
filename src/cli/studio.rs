//! `understudy studio`: the page for teaching a scenario.

use std::io::{IsTerminal, Write};
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result};
use understudy_speech::Embedder;

use super::journal::JournalArgs;
use crate::runtime::{self, Kiosk};
use crate::studio::{self, Desk, Folder, Gate, Take, Visits};
use crate::web::{AccessToken, Server};

/// Serve the page on which answers and performances are taught, tried and reviewed.
#[derive(clap::Args, Debug)]
pub struct Args {
    /// The scenario's folder; `understudy new` makes one
    #[arg(long, value_name = "DIR", default_value = ".")]
    scenario: PathBuf,
    /// Where to serve the page; 0.0.0.0:8082 lets a phone or a second player reach it
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8082")]
    listen: SocketAddr,
    /// The token that lets a browser in, made if the file is missing [default: ~/.local/state/understudy/studio/token]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    #[command(flatten)]
    journal: JournalArgs,
}

pub fn run(args: Args) -> Result<()> {
    let folder = Folder::open(&args.scenario)?;
    folder.contents(&Default::default())?.corpus.parse()?;
    let usual = || Some(dirs::state_dir()?.join("understudy/studio/token"));
    let token_file = args.token_file.or_else(usual).context("there is no home folder; name a --token-file")?;
    let token = AccessToken::from_file(&token_file)?;
    let embedder = Embedder::installed;
    let visits =
        Visits::new(Box::new(move |()| args.journal.open()), Box::new(move |stage| Kiosk::open(&stage, embedder, 0)));
    runtime::until_interrupted(async {
        let hint = token.hint(&token_file, std::io::stdout().is_terminal());
        let (server, embedder) = (Server::bind(args.listen, Some(token)).await?, embedder()?);
        writeln!(std::io::stdout(), "Studio   {}{hint}\nFolder   {}", server.url(), args.scenario.display())?;
        let desk = Desk { take: Take::resume(&folder), gate: Gate::new(folder), visits };
        Ok(studio::serve(server, desk, embedder).await?)
    })
}
