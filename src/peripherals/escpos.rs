//! Rows of text on an ESC/POS printer. Only printable ASCII is ever sent as text, so no word can become a command.

use std::net::ToSocketAddrs;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use escpos::driver::{Driver, FileDriver, NetworkDriver};
use escpos::printer::Printer;
use escpos::utils::{Protocol, RealTimeStatusRequest, RealTimeStatusResponse};
use understudy_wire::{PaperRow, RowStyle};

const USUAL_PORT: u16 = 9100;
/// For a printer to take a connection, or to say how it is.
const PATIENCE: Duration = Duration::from_millis(1500);
const INDENT: &str = "    ";

#[derive(Clone, Debug)]
pub enum PrinterAddress {
    Network(String, u16),
    /// Such as `/dev/usb/lp0`.
    Device(PathBuf),
}

impl FromStr for PrinterAddress {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.starts_with('/') {
            return Ok(Self::Device(text.into()));
        }
        let url = url::Url::parse(text).ok().filter(|url| url.scheme() == "tcp");
        let address = url.and_then(|url| {
            Some(Self::Network(url.host_str()?.trim_matches(['[', ']']).to_owned(), url.port().unwrap_or(USUAL_PORT)))
        });
        address.ok_or("a printer's address looks like tcp://192.168.1.50, tcp://HOST:PORT or /dev/usb/lp0")
    }
}

/// A printer and its paper.
pub struct Roll {
    address: PrinterAddress,
    columns: usize,
    /// Whether it has ever said how it is. Not every printer does, and one that never has is not waited for again.
    answers: Option<bool>,
}

/// A printer that has taken a connection, and has not said that anything is wrong.
pub struct Ready<'a> {
    roll: &'a mut Roll,
    line: Line,
}

enum Line {
    Network(NetworkDriver),
    Device(FileDriver),
}

impl Roll {
    pub fn new(address: PrinterAddress, columns: usize) -> Self {
        Self { address, columns, answers: None }
    }

    pub(super) fn get_ready(&mut self) -> Result<Ready<'_>> {
        let line = match self.address.clone() {
            PrinterAddress::Device(path) => {
                Line::Device(FileDriver::open(&path).with_context(|| format!("{} cannot be opened", path.display()))?)
            }
            PrinterAddress::Network(host, port) => {
                let connect = || {
                    let ip = (host.as_str(), port).to_socket_addrs()?.next().context("it has no address")?.ip();
                    anyhow::Ok(NetworkDriver::open(&ip.to_string(), port, Some(PATIENCE))?)
                };
                let driver = connect().with_context(|| format!("{host}:{port} cannot be reached"))?;
                if self.answers != Some(false) {
                    self.check(&driver)?;
                }
                Line::Network(driver)
            }
        };
        Ok(Ready { roll: self, line })
    }

    fn check(&mut self, driver: &NetworkDriver) -> Result<()> {
        let (request, mut status, asked) = (RealTimeStatusRequest::OfflineCause, [0], Instant::now());
        Printer::new(driver.clone(), Protocol::default(), None).real_time_status(request)?.send_status()?;
        match driver.read(&mut status) {
            Ok(1) => self.answers = Some(true),
            Err(_) if asked.elapsed() >= PATIENCE / 2 && self.answers != Some(true) => {
                self.answers = Some(false);
                return Ok(());
            }
            _ => bail!("it has stopped answering"),
        }
        let status = RealTimeStatusResponse::parse(request, status[0])?;
        ensure!(!status[&RealTimeStatusResponse::PrintingStopsDueToPaperEnd], "it is out of paper");
        ensure!(status[&RealTimeStatusResponse::CoverClosed], "its cover is open");
        ensure!(!status[&RealTimeStatusResponse::ErrorOccurred], "it reports an error, such as a jam");
        Ok(())
    }
}

impl Ready<'_> {
    pub(super) fn print(self, rows: &[PaperRow]) -> Result<()> {
        match self.line {
            Line::Device(driver) => write(driver, rows, self.roll.columns),
            Line::Network(driver) => {
                write(driver.clone(), rows, self.roll.columns)?;
                if self.roll.answers == Some(true) { self.roll.check(&driver) } else { Ok(()) }
            }
        }
    }
}

fn write(driver: impl Driver, rows: &[PaperRow], columns: usize) -> Result<()> {
    let mut printer = Printer::new(driver, Protocol::default(), None);
    printer.init()?;
    for row in rows {
        let is_tall = matches!(row.style, RowStyle::Large | RowStyle::Warning);
        printer.bold(is_tall || row.style == RowStyle::Bold)?.reverse(row.style == RowStyle::Warning)?;
        printer.size(1, if is_tall { 2 } else { 1 })?;
        lay_out(row, columns).iter().try_for_each(|line| printer.writeln(line).map(drop))?;
    }
    printer.reverse(false)?.size(1, 1)?.feeds(4)?.partial_cut()?.print()?;
    Ok(())
}

/// A row as lines of printable ASCII, none wider than the paper. Letters lose their accents, since printers disagree
/// about everything else.
fn lay_out(row: &PaperRow, columns: usize) -> Vec<String> {
    let plain = |text: &str| {
        deunicode::deunicode(&text.replace(char::is_control, " ")).replace(|it: char| !it.is_ascii_graphic(), " ")
    };
    let indent = match row.style {
        RowStyle::Rule => return vec!["-".repeat(columns)],
        RowStyle::Detail => INDENT,
        _ => "",
    };
    let mut lines = vec![indent.to_owned()];
    for (at, word) in plain(&row.text).split_whitespace().enumerate() {
        for piece in word.as_bytes().chunks(columns - INDENT.len()).map(String::from_utf8_lossy) {
            match lines
                .last_mut()
                .filter(|line| at == 0 && line.trim().is_empty() || line.len() + 1 + piece.len() <= columns)
            {
                Some(line) if line.trim().is_empty() => line.push_str(&piece),
                Some(line) => *line = format!("{line} {piece}"),
                None => lines.push(format!("{INDENT}{piece}")),
            }
        }
    }
    let right: String = plain(&row.right).chars().take(columns).collect();
    if !right.is_empty() {
        let last = lines.pop_if(|line| line.len() + right.len() < columns).unwrap_or_default();
        lines.push(format!("{last}{right:>width$}", width = columns - last.len()));
    }
    // White on black covers only the characters that are there.
    let fill = |line: String| if row.style == RowStyle::Warning { format!("{line:columns$}") } else { line };
    lines.into_iter().map(fill).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_words_give_printable_lines_that_fit_and_lose_no_letter(
            text in "(\\PC|[\\x00-\\x20\\x7f]|[a-z]{1,60}){0,12}", right in "[0-9.\\x1b]{0,9}", columns in 24..65_usize
        ) {
            let lines = lay_out(&RowStyle::Detail.with(&text, &right), columns);
            prop_assert!(lines.iter().all(|line| line.len() <= columns && line.bytes().all(|it| (b' '..=b'~').contains(&it))));
            let mut printed = lines.iter().flat_map(|line| line.chars());
            prop_assert!(text.chars().filter(char::is_ascii_graphic).all(|letter| printed.any(|it| it == letter)));
        }
    }
}
