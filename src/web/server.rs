//! A guarded port that serves a built-in page.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, ensure};
use axum::Router;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use include_dir::Dir;
use tokio::net::TcpListener;

use super::access::{Access, AccessToken, guard};

pub(super) const CONTENT_POLICY: &str = "default-src 'self'; frame-ancestors 'none'";

/// A port that is ours, taken before anything slow is loaded.
pub struct Server {
    listener: TcpListener,
    pub address: SocketAddr,
    token: Option<AccessToken>,
}

impl Server {
    pub async fn bind(address: SocketAddr, token: Option<AccessToken>) -> anyhow::Result<Self> {
        ensure!(address.ip().is_loopback() || token.is_some(), "{address} is beyond loopback, so it needs a token");
        let listener = TcpListener::bind(address).await.with_context(|| {
            format!("cannot listen on {address}; choose another address, such as --listen 127.0.0.1:0")
        })?;
        Ok(Self { address: listener.local_addr()?, listener, token })
    }

    /// The address for a browser on this machine.
    pub fn url(&self) -> String {
        let on_loopback = (Ipv4Addr::LOCALHOST, self.address.port()).into();
        format!("http://{}", if self.address.ip().is_unspecified() { on_loopback } else { self.address })
    }

    /// Serves the routes, and the files of the first folder that has each.
    pub async fn serve(self, routes: Router, folders: &'static [&'static Dir<'static>]) -> std::io::Result<()> {
        let access = Access { token: self.token, port: self.address.port() };
        let router = routes.fallback(get(async move |uri: Uri| file(folders, &uri)));
        let router = router.layer(axum::middleware::from_fn_with_state(access, guard));
        axum::serve(self.listener.tap_io(|stream| drop(stream.set_nodelay(true))), router).await
    }
}

pub(super) fn file(folders: &[&'static Dir<'static>], uri: &Uri) -> Response {
    let name = Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let kind = match name.rsplit('.').next() {
        Some("html") => Some("text/html; charset=utf-8"),
        Some("css") => Some("text/css; charset=utf-8"),
        Some("js") => Some("text/javascript; charset=utf-8"),
        Some("svg") => Some("image/svg+xml"),
        _ => None,
    };
    let file = folders.iter().find_map(|folder| folder.get_file(name));
    let Some((kind, file)) = kind.zip(file) else { return StatusCode::NOT_FOUND.into_response() };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, file.contents()).into_response()
}
