//! Real Chromium on the kiosk's page. Selectors are Playwright's, and each step waits until it can be done.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

pub fn node(script: &str, url: &str) -> Command {
    let mut command = Command::new("node");
    command.arg(format!("{}/tests/browser/{script}", env!("CARGO_MANIFEST_DIR"))).arg(url);
    command
}

pub struct Browser(Child);

impl Browser {
    pub fn open(url: &str) -> Self {
        let driver = node("guest.js", url).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        Self(driver.expect("cannot start node; run `make test`"))
    }

    pub fn see(&mut self, selector: &str) {
        self.step("see", selector);
    }

    pub fn see_no(&mut self, selector: &str) {
        self.step("gone", selector);
    }

    /// Waits until all of it is on the screen, with nothing over it and no scrolling.
    pub fn see_whole(&mut self, selector: &str) {
        self.step("see whole", selector);
    }

    /// Taps a link, and waits until the file that it gives has these words in it.
    pub fn download(&mut self, selector: &str, words: &str) {
        self.step("download", serde_json::json!([selector, words]));
    }

    pub fn tap(&mut self, selector: &str) {
        self.step("tap", selector);
    }

    /// Two taps on one spot, this many milliseconds apart, whatever is there by the second.
    pub fn tap_twice(&mut self, selector: &str, apart: u32) {
        self.step("tap twice", serde_json::json!([selector, apart]));
    }

    pub fn while_holding(&mut self, selector: &str, act: impl FnOnce()) {
        self.step("hold", selector);
        act();
        self.step("let go", selector);
    }

    pub fn type_in(&mut self, words: &str) {
        self.step("type", words);
    }

    /// Types into a field, and presses Enter.
    pub fn fill(&mut self, selector: &str, words: &str) {
        self.step("fill", serde_json::json!([selector, words]));
    }

    /// The keys are parted by spaces.
    pub fn press(&mut self, keys: &str) {
        self.step("press", keys);
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        self.step("resize", serde_json::json!([width, height]));
    }

    pub fn reload(&mut self) {
        self.step("reload", "the page");
    }

    /// Waits until the page has played a note.
    pub fn hear(&mut self) {
        self.step("hear", "a note");
    }

    fn step(&mut self, verb: &str, argument: impl serde::Serialize + std::fmt::Display) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{}", serde_json::json!([verb, argument])).unwrap();
        let mut answer = String::new();
        BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
        assert_eq!(answer.trim(), "done", "could not {verb} {argument}");
    }
}

impl Drop for Browser {
    /// Waiting closes the driver's input, at which it closes Chromium; killing it would leave Chromium behind.
    fn drop(&mut self) {
        _ = self.0.wait();
    }
}
