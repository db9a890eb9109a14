//! Other recognizers, timed beside ours. Each is a program that answers a WAV file's path with a line of words.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};

pub struct Peer {
    pub name: String,
    process: Child,
    paths: ChildStdin,
    words: BufReader<ChildStdout>,
}

impl Peer {
    /// From `NAME=PROGRAM ARGUMENTS`.
    pub fn start(description: &str) -> Result<Self> {
        let malformed = || format!("give --peer as NAME=COMMAND, not \"{description}\"");
        let (name, command) = description.split_once('=').with_context(malformed)?;
        let mut command = command.split_whitespace();
        let program = command.next().with_context(malformed)?;
        let started = Command::new(program).args(command).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = started.with_context(|| format!("cannot start {program}"))?;
        let (paths, words) = process.stdin.take().zip(process.stdout.take()).context("the peer has no pipes")?;
        Ok(Self { name: name.to_owned(), process, paths, words: BufReader::new(words) })
    }

    /// Returns when the words have come.
    pub fn hear(&mut self, recording: &Path) -> Result<()> {
        let asked = writeln!(self.paths, "{}", recording.display());
        let answered = asked.and_then(|()| self.words.read_line(&mut String::new()));
        ensure!(answered.is_ok_and(|length| length > 0), "{} ended at {}", self.name, recording.display());
        Ok(())
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
