//! The guest's screen: a page that is built into the program and kept live over a WebSocket.

mod screen;
mod socket;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use anyhow::Context;
use axum::Router;
use axum::extract::{State, WebSocketUpgrade};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use include_dir::{Dir, include_dir};
pub use screen::{Button, Dish, Gesture, Health, Listening, Part, Screen, Touch};
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot, watch};

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/web/page");

const LARGEST_MESSAGE: usize = 16 * 1024;
const CONTENT_POLICY: &str = "default-src 'self'; frame-ancestors 'none'";

/// A gesture, and the way to tell its page why it was refused.
pub type Request = (Touch, oneshot::Sender<String>);

/// The kiosk, as the pages see it.
pub struct Feed {
    pub menu: Vec<Dish>,
    pub screen: watch::Receiver<Screen>,
    /// How loud the microphone is, from 0 to 1.
    pub level: watch::Receiver<f32>,
    pub requests: mpsc::Sender<Request>,
}

/// A port that is ours, taken before anything slow is loaded.
pub struct Server {
    listener: TcpListener,
    pub address: SocketAddr,
}

impl Server {
    pub async fn bind(address: SocketAddr) -> anyhow::Result<Self> {
        let listener = TcpListener::bind(address).await.with_context(|| {
            format!("the screen cannot listen on {address}; choose another address, such as --listen 127.0.0.1:0")
        })?;
        Ok(Self { address: listener.local_addr()?, listener })
    }

    pub async fn serve(self, feed: Feed) -> std::io::Result<()> {
        let state = (Arc::new(feed), self.address.ip().is_loopback());
        let router = Router::new().route("/socket", get(upgrade)).fallback(get(file)).with_state(state);
        let listener = self.listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, router).await
    }
}

async fn file(uri: Uri) -> Response {
    let name = Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let kind = match name.rsplit('.').next() {
        Some("html") => Some("text/html; charset=utf-8"),
        Some("css") => Some("text/css; charset=utf-8"),
        Some("js") => Some("text/javascript; charset=utf-8"),
        Some("svg") => Some("image/svg+xml"),
        _ => None,
    };
    let Some((kind, file)) = kind.zip(PAGE.get_file(name)) else { return StatusCode::NOT_FOUND.into_response() };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, file.contents()).into_response()
}

async fn upgrade(
    State((feed, is_loopback)): State<(Arc<Feed>, bool)>,
    headers: HeaderMap,
    request: WebSocketUpgrade,
) -> Response {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    if !is_our_page(text(header::ORIGIN), text(header::HOST).unwrap_or_default(), is_loopback) {
        return (StatusCode::FORBIDDEN, "only the kiosk's own page may connect").into_response();
    }
    let request = request.max_message_size(LARGEST_MESSAGE).max_frame_size(LARGEST_MESSAGE);
    request.on_upgrade(async move |socket| {
        if let Err(error) = socket::converse(socket, &feed).await {
            tracing::debug!("a screen went away: {error}");
        }
    })
}

/// Browsers let any site open a WebSocket to this machine, and say which in `Origin`. A site can also point its own
/// name at loopback, which shows in `Host`. Programs other than browsers send no `Origin`.
fn is_our_page(origin: Option<&str>, host: &str, is_loopback: bool) -> bool {
    let is_local = host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name == "localhost" || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    });
    let is_same_site = |origin: &str| origin.split_once("://").is_some_and(|(_, site)| site == host);
    (is_local || !is_loopback) && origin.is_none_or(is_same_site)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_page_may_connect() {
        for (origin, host, is_loopback, allowed) in [
            (Some("http://127.0.0.1:8080"), "127.0.0.1:8080", true, true),
            (Some("http://localhost:9000"), "localhost:9000", true, true),
            (Some("http://[::1]:8080"), "[::1]:8080", true, true),
            (Some("http://kiosk.test:8080"), "kiosk.test:8080", false, true),
            (None, "localhost", true, true),
            (Some("http://other.test"), "127.0.0.1:8080", true, false),
            (Some("http://other.test"), "kiosk.test:8080", false, false),
            (Some("http://127.0.0.1:9"), "127.0.0.1:8080", true, false),
            (Some("null"), "127.0.0.1:8080", true, false),
            (Some("http://other.test:8080"), "other.test:8080", true, false),
        ] {
            assert_eq!(is_our_page(origin, host, is_loopback), allowed, "{origin:?} at {host}");
        }
    }
}
