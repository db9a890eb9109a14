//! The command line: one file for each command.

pub mod models;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(version, about)]
enum Command {
    Models(models::Args),
}

pub fn main() -> ExitCode {
    rustls::crypto::ring::default_provider().install_default().ok();
    let outcome = match Command::parse() {
        Command::Models(args) => models::run(args),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
