//! Pages that are built into the program and kept live over a WebSocket, and who may see them.

mod access;
mod calls;
mod look;
mod screen;
mod server;
mod socket;
mod vitals;

use std::sync::Arc;

pub use access::AccessToken;
use axum::Router;
use axum::extract::{State, WebSocketUpgrade};
use axum::response::Response;
use axum::routing::get;
pub use calls::CallPage;
use include_dir::{Dir, include_dir};
pub use look::{Colour, Look};
#[cfg(test)]
pub use screen::Update;
pub use screen::{Button, Gesture, Touch, dish_of};
pub use server::Server;
use tokio::sync::{mpsc, oneshot, watch};
use understudy_wire::Screen;
pub use vitals::Vitals;

/// The guest's screen. Other pages borrow its `dom.js`, `socket.js` and icons.
pub static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/web/page");

/// The most that a page may send at once.
pub const LARGEST_MESSAGE: usize = 16 * 1024;

/// A gesture, and the way to tell its page why it was refused.
pub type Request = (Touch, oneshot::Sender<String>);

/// The kiosk, as the pages see it.
pub struct Feed {
    pub menu: watch::Receiver<understudy_menu::Menu>,
    pub screen: watch::Receiver<Screen>,
    pub vitals: watch::Receiver<Vitals>,
    /// How loud the microphone is, from 0 to 1.
    pub level: watch::Receiver<f32>,
    pub requests: mpsc::Sender<Request>,
}

/// Serves the guest's screen.
pub async fn serve_screen(server: Server, feed: Feed, look: Look) -> std::io::Result<()> {
    static FOLDERS: [&Dir<'_>; 1] = [&PAGE];
    let routes = Router::new()
        .route("/socket", get(upgrade))
        .route("/health", get(vitals::health))
        .route("/metrics", get(vitals::metrics));
    server.serve(routes.with_state(Arc::new(feed)).merge(look.routes()), &FOLDERS).await
}

async fn upgrade(State(feed): State<Arc<Feed>>, request: WebSocketUpgrade) -> Response {
    let request = request.max_message_size(LARGEST_MESSAGE).max_frame_size(LARGEST_MESSAGE);
    request.on_upgrade(async move |socket| {
        if let Err(error) = socket::converse(socket, &feed).await {
            tracing::debug!("a screen went away: {error}");
        }
    })
}
