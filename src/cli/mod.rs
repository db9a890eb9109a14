//! The command line: one file for each command.

pub mod bench;
mod broker;
mod chat;
mod check;
mod console;
mod demo;
mod doctor;
mod evenings;
mod export;
mod import;
mod journal;
mod manual;
pub mod models;
mod monitor;
mod new;
mod printer;
mod refit;
mod rehearse;
mod replay;
mod robot;
mod run;
mod sales;
mod scenario;
mod schema;
mod studio;
mod study;
mod till;

use std::io::{ErrorKind, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use broker::BrokerArgs;
use clap::Parser;
use scenario::ScenarioArgs;
use tracing_subscriber::EnvFilter;
use understudy_problem::Problems;
use understudy_wire::DeviceId;

/// The embedded broker logs every ordinary disconnection as an error.
const USUAL_LOGGING: &str = "warn,understudy=info,rmqtt=off";

#[derive(Parser)]
#[command(version, about)]
enum Command {
    Run(Box<run::Args>),
    Demo(demo::Args),
    Chat(chat::Args),
    Robot(robot::Args),
    Till(till::Args),
    Printer(printer::Args),
    Check(check::Args),
    Doctor(Box<doctor::Args>),
    Console(console::Args),
    Monitor(monitor::Args),
    New(new::Args),
    Studio(studio::Args),
    Import(import::Args),
    Schema(schema::Args),
    Replay(replay::Args),
    Export(export::Args),
    Sales(sales::Args),
    Models(models::Args),
    Bench(bench::Args),
    Rehearse(rehearse::Args),
    Study(study::Args),
    Refit(refit::Args),
    #[command(hide = true)]
    Manual(manual::Args),
}

/// The folder that a device's `--state-dir` names, or else its usual one.
fn state_folder(named: Option<PathBuf>, id: &DeviceId) -> anyhow::Result<PathBuf> {
    let usual = || Some(dirs::state_dir()?.join("understudy").join(id.to_string()));
    named.or_else(usual).context("there is no home folder; name one with --state-dir")
}

pub fn main() -> ExitCode {
    let command = Command::parse();
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new(USUAL_LOGGING));
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_target(false).with_writer(std::io::stderr);
    logs.with_ansi(std::io::stderr().is_terminal()).init();
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, and is the only provider in this build")]
    rustls::crypto::ring::default_provider().install_default().ok();
    let outcome = match command {
        Command::Run(args) => run::run(*args),
        Command::Demo(args) => demo::run(args),
        Command::Chat(args) => chat::run(args),
        Command::Robot(args) => robot::run(args),
        Command::Till(args) => till::run(args),
        Command::Printer(args) => printer::run(args),
        Command::Sales(args) => sales::run(args),
        Command::Check(args) => check::run(args),
        Command::Doctor(args) => doctor::run(*args),
        Command::Manual(args) => manual::run(args),
        Command::Console(args) => console::run(args),
        Command::Monitor(args) => monitor::run(args),
        Command::New(args) => new::run(args),
        Command::Studio(args) => studio::run(args),
        Command::Import(args) => import::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Export(args) => export::run(args),
        Command::Models(args) => models::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Rehearse(args) => rehearse::run(args),
        Command::Study(args) => study::run(args),
        Command::Refit(args) => refit::run(args),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    match (error.downcast_ref::<Problems>(), error.downcast_ref::<std::io::Error>()) {
        (Some(problems), _) => eprintln!("{problems}"),
        // Whoever was reading the results has seen enough.
        (_, Some(io)) if io.kind() == ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        _ => eprintln!("error: {error:#}"),
    }
    ExitCode::FAILURE
}
