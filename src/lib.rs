//! Understudy plays a role that it has learned from recorded performances.
//!
//! Programs talk to it through its commands, `chat --json` and MQTT, so the Rust API is only [`main`].
//! `docs/architecture.md` maps the crates and these modules.

mod journal;
mod mqtt;
mod web;

mod cli;
mod console;
mod corpus;
mod device_file;
#[cfg(test)]
mod page_types;
mod peripherals;
mod reports;
mod robot;
mod runtime;
mod studio;
mod text_file;

/// Runs the command that the process's arguments name.
pub fn main() -> std::process::ExitCode {
    understudy_speech::refuse_telemetry();
    cli::main()
}
