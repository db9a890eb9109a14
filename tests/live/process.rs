//! Child processes that end with their test, and the kiosk as one of them.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Far more than anything needs, so that a slow machine fails nothing.
pub const DEADLINE: Duration = Duration::from_secs(120);

pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let program = command.get_program().to_owned();
        Self(command.spawn().unwrap_or_else(|error| panic!("cannot start {program:?} ({error}); run `make test`")))
    }

    pub fn signal(&self, name: &str) {
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]).status().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub fn understudy(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_understudy"));
    command.args(args.split_whitespace());
    command
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < DEADLINE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// `understudy run`, with no sound and on free ports unless the flags say otherwise.
pub struct Kiosk {
    pub screen: String,
    pub broker_port: u16,
    pub banner: String,
    process: Process,
    pub state: TempDir,
}

impl Kiosk {
    pub fn start(flags: &str) -> Self {
        Self::start_with(flags, |_| {})
    }

    /// Ends it as a service manager would.
    pub fn terminate(mut self) -> ExitStatus {
        self.process.signal("TERM");
        self.process.0.wait().unwrap()
    }

    pub fn start_with(flags: &str, adjust: impl FnOnce(&mut Command)) -> Self {
        let state = TempDir::new().unwrap();
        let mut command = understudy(&format!("run --threads 1 --seed 1 {flags}"));
        for (flag, value) in [
            ("--listen", "127.0.0.1:0"),
            ("--microphone", "none"),
            ("--speaker", "none"),
            ("--state-dir", state.path().to_str().unwrap()),
        ] {
            if !flags.contains(flag) {
                command.args([flag, value]);
            }
        }
        if !flags.contains("--broker") {
            command.args(["--broker-port", "0"]);
        }
        adjust(&mut command);
        let mut process = Process::start(command.stdout(Stdio::piped()));
        let lines = BufReader::new(process.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let banner = lines.take_while(|line| !line.contains("Kitchen")).collect::<Vec<_>>().join("\n");
        let row = |name| banner.split_whitespace().skip_while(|&word| word != name).nth(1).expect("it did not start");
        let broker_port = row("Broker").rsplit(':').next().unwrap().parse().unwrap();
        Self { screen: row("Screen").to_owned(), broker_port, banner, process, state }
    }
}
