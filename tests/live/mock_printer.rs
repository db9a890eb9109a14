//! A network printer on loopback. What it is sent is read back by `escpost-render`, an ESC/POS renderer by others.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use escpost_render::DecodedCommand;

const ASKS_STATUS: [u8; 2] = [0x10, 0x04];
const ALL_WELL: u8 = 0b0001_0010;
const NO_PAPER: u8 = 0b0011_0010;

#[derive(Default)]
pub struct Machine {
    pub is_off: bool,
    pub is_out_of_paper: bool,
    /// It prints the next job, and then drops the line without a word.
    pub hangs_up_once: bool,
    jobs: Vec<Vec<u8>>,
}

#[derive(Clone)]
pub struct MockPrinter {
    pub address: String,
    machine: Arc<Mutex<Machine>>,
}

impl MockPrinter {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let printer = Self { address: format!("tcp://{}", listener.local_addr().unwrap()), machine: Arc::default() };
        let serving = printer.clone();
        std::thread::spawn(move || listener.incoming().flatten().for_each(|line| _ = serving.serve(line)));
        printer
    }

    pub fn machine(&self) -> MutexGuard<'_, Machine> {
        self.machine.lock().unwrap()
    }

    /// Like a real one, it answers a request for its status as soon as that arrives.
    fn serve(&self, mut line: TcpStream) -> std::io::Result<()> {
        let (mut job, mut byte) = (Vec::new(), [0]);
        while !self.machine().is_off && line.read(&mut byte)? == 1 {
            job.push(byte[0]);
            let Some(before) = job.len().checked_sub(3).filter(|&at| job[at..].starts_with(&ASKS_STATUS)) else {
                continue;
            };
            let printed = Vec::from_iter(job.drain(..).take(before).skip_while(|&byte| byte == 0));
            let mut machine = self.machine();
            if !printed.is_empty() {
                machine.jobs.push(printed);
                if std::mem::take(&mut machine.hangs_up_once) {
                    break;
                }
            }
            line.write_all(&[if machine.is_out_of_paper { NO_PAPER } else { ALL_WELL }])?;
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.machine().jobs.len()
    }

    pub fn papers_from(&self, first: usize) -> Vec<String> {
        let jobs = self.machine().jobs[first..].to_vec();
        jobs.iter().flat_map(|job| read_back(job)).collect()
    }
}

/// The text of each piece of paper, with a `!` before each line that is white on black. Nothing but text, its styles
/// and cuts may be among the bytes.
pub fn read_back(bytes: &[u8]) -> Vec<String> {
    let profile = escpost_profiles::resolver::resolve("REFERENCE").unwrap();
    let result = escpost_render::render_with_trace(bytes, profile).unwrap();
    assert!(result.render.device_events.is_empty() && result.render.warnings.is_empty());
    let (mut papers, mut text, mut is_reversed) = (Vec::new(), String::new(), false);
    for traced in result.trace.sheets.iter().flat_map(|sheet| &sheet.commands) {
        use DecodedCommand::*;
        match traced.command {
            TextByte(byte) => {
                text.extend((is_reversed && (text.is_empty() || text.ends_with('\n'))).then_some('!'));
                text.push(byte.into());
            }
            LineFeed | PrintAndFeedLines(_) => text.push('\n'),
            SetReversePrint(is_on) => is_reversed = is_on,
            CutPaper { .. } => papers.push(std::mem::take(&mut text)),
            Initialize | SetEmphasis(_) | SelectCharacterSize(_) => {}
            ref other => panic!("the printer was sent {other:?}"),
        }
    }
    let tidy = |paper: &String| {
        paper.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect()
    };
    papers.iter().map(tidy).collect()
}
