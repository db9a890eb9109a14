//! Who may reach a server: its own pages, under a name that is really this machine's, and with the token if it has one.

use std::io::Write;
use std::net::IpAddr;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::{Context, ensure};
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

const SHORTEST_TOKEN: usize = 16;
/// As long as browsers allow.
const COOKIE_SECONDS: u32 = 400 * 86_400;

#[derive(Clone)]
pub struct AccessToken(String);

impl AccessToken {
    /// Reads the token in a file. If there is no such file, it makes one that only this user can read.
    pub fn from_file(path: &Path) -> anyhow::Result<Self> {
        if !path.exists() {
            Self::create(path).with_context(|| format!("cannot store a token in {}", path.display()))?;
        }
        let text =
            std::fs::read_to_string(path).with_context(|| format!("cannot read a token from {}", path.display()))?;
        let token = text.trim_start_matches('\u{feff}').trim();
        let is_plain = token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        ensure!(
            is_plain && token.len() >= SHORTEST_TOKEN,
            "{} must hold {SHORTEST_TOKEN} or more letters, digits, \"-\" and \"_\"; delete it to have a token made",
            path.display()
        );
        Ok(Self(token.to_owned()))
    }

    fn create(path: &Path) -> anyhow::Result<()> {
        path.parent().map(std::fs::create_dir_all).transpose()?;
        let mut file = std::fs::File::options().write(true).create_new(true).mode(0o600).open(path)?;
        writeln!(file, "{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?)?;
        Ok(file.sync_all()?)
    }

    /// The end of the address that lets a browser in. Only a terminal is shown the token, since a pipe may be a log.
    pub fn hint(&self, file: &Path, to_terminal: bool) -> String {
        if to_terminal {
            format!("/?token={}", self.0)
        } else {
            format!("/?token=… with the token in {}", file.display())
        }
    }

    /// A key for one named thing, which tells nothing of the token or of any other key.
    pub(super) fn key_for(&self, name: &str) -> String {
        hex::encode(&Sha256::digest(format!("{name}\n{}", self.0))[..12])
    }

    fn is(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }
}

#[derive(Clone)]
pub(super) struct Access {
    pub token: Option<AccessToken>,
    /// Browsers send a host's cookies to all of its ports, so each server's has a name of its own.
    pub port: u16,
}

pub(super) async fn guard(State(access): State<Access>, request: Request, next: Next) -> Response {
    let headers = request.headers().clone();
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    if !is_our_page(text(header::ORIGIN), text(header::HOST).unwrap_or_default(), access.token.is_some()) {
        return (StatusCode::FORBIDDEN, "Only this server's own page may connect.").into_response();
    }
    let Some(token) = &access.token else { return next.run(request).await };
    let name = format!("understudy-{}=", access.port);
    let offered_in = |list: Option<&str>, separator, prefix: &str| {
        list.unwrap_or_default().split(separator).filter_map(|it| it.trim().strip_prefix(prefix)).any(|it| token.is(it))
    };
    if offered_in(request.uri().query(), '&', "token=") {
        // The token leaves the address bar, where a guest could read it.
        let cookie = format!("{name}{}; Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax", token.0);
        return ([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response();
    }
    if offered_in(text(header::COOKIE), ';', &name) || offered_in(text(header::AUTHORIZATION), ',', "Bearer ") {
        return next.run(request).await;
    }
    (StatusCode::UNAUTHORIZED, "This needs a token. Add ?token=… to the address; it was named at start-up.")
        .into_response()
}

/// Browsers let any site open a WebSocket to this machine, and say which in `Origin`. A site can also point its own
/// name at this machine, which shows in `Host`, and gets no cookie that way. Other programs send no `Origin`.
fn is_our_page(origin: Option<&str>, host: &str, has_token: bool) -> bool {
    let is_local = host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name == "localhost" || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    });
    let is_same_site = |origin: &str| origin.split_once("://").is_some_and(|(_, site)| site == host);
    (is_local || has_token) && origin.is_none_or(is_same_site)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn only_our_own_page_may_connect() {
        for (origin, host, has_token, allowed) in [
            (Some("http://127.0.0.1:8080"), "127.0.0.1:8080", false, true),
            (Some("http://localhost:9000"), "localhost:9000", false, true),
            (Some("http://[::1]:8080"), "[::1]:8080", false, true),
            (Some("http://kiosk.test:8080"), "kiosk.test:8080", true, true),
            (None, "localhost", false, true),
            (Some("http://other.test"), "127.0.0.1:8080", false, false),
            (Some("http://other.test"), "kiosk.test:8080", true, false),
            (Some("http://127.0.0.1:9"), "127.0.0.1:8080", false, false),
            (Some("null"), "127.0.0.1:8080", false, false),
            (Some("http://other.test:8080"), "other.test:8080", false, false),
        ] {
            assert_eq!(is_our_page(origin, host, has_token), allowed, "{origin:?} at {host}");
        }
    }

    #[test]
    fn a_token_is_made_once_kept_private_and_never_shown_to_a_pipe() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/token");
        let token = AccessToken::from_file(&path).unwrap();
        assert!(AccessToken::from_file(&path).unwrap().is(&token.0) && !token.is(""));
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert!(!token.hint(&path, false).contains(&token.0) && token.hint(&path, true).contains(&token.0));
        std::fs::write(&path, "1234").unwrap();
        assert!(AccessToken::from_file(&path).is_err());
    }
}
