//! `understudy console` as a process, and who may reach it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use tempfile::TempDir;
use tungstenite::client::IntoClientRequest;

use crate::broker::Mosquitto;
use crate::browser::Browser;
use crate::process::{Process, understudy};

pub struct Console {
    url: String,
    token: String,
    /// The address of the guests' board.
    pub pickup: String,
    banner: String,
    pub process: Process,
}

impl Console {
    pub fn start(broker: &Mosquitto, state: &Path) -> Self {
        Self::join(broker.port, state)
    }

    pub fn join(port: u16, state: &Path) -> Self {
        let mut command =
            understudy(&format!("console --listen 127.0.0.1:0 --pickup 127.0.0.1:0 --broker mqtt://127.0.0.1:{port}"));
        let mut process = Process::start(command.arg("--state-dir").arg(state).stdout(Stdio::piped()));
        let lines = BufReader::new(process.0.stdout.as_mut().unwrap()).lines();
        let banner: String = lines.take(3).map(Result::unwrap).collect();
        let url = banner.split([' ', '?']).nth(2).expect("it did not start").to_owned();
        let token = std::fs::read_to_string(state.join("token")).unwrap().trim().to_owned();
        let pickup = banner.rsplit(' ').next().unwrap().to_owned();
        Self { url, token, pickup, banner, process }
    }

    pub fn open(&self, view: &str) -> Browser {
        let mut page = Browser::open(&format!("{}?token={}#{view}", self.url, self.token));
        page.resize(1280, 800);
        page
    }
}

#[test]
fn even_on_loopback_nobody_gets_in_without_the_token_or_from_another_site() {
    let (broker, state) = (Mosquitto::start(), TempDir::new().unwrap());
    let console = Console::start(&broker, state.path());
    assert!(!console.banner.contains(&console.token), "a pipe was shown the token");

    let status = |path: &str, headers: &[(&'static str, &str)]| {
        let mut request = format!("{}{path}", console.url.replace("http", "ws")).into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        match tungstenite::connect(request) {
            Ok((_, response)) => response.status().as_u16(),
            Err(tungstenite::Error::Http(response)) => response.status().as_u16(),
            Err(error) => panic!("{error}"),
        }
    };
    for path in ["", "main.js", "socket", "socket?token=0123456789abcdef"] {
        assert_eq!(status(path, &[]), 401, "{path}");
    }
    let bearer = format!("Bearer {}", console.token);
    assert_eq!(status("socket", &[("Authorization", &bearer), ("Origin", "http://elsewhere.test")]), 403);
    assert_eq!(status("socket", &[("Authorization", &bearer)]), 101);
}
