//! `/health` and `/metrics`, for programs that watch a kiosk.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde_json::json;
use understudy_wire::PartHealth;

use super::Feed;

/// The kiosk's loop runs at least every 10 s, so after this long it is stuck.
const LONGEST_ROUND: Duration = Duration::from_secs(30);

/// When the kiosk's loop last ran, and its metrics then.
pub struct Vitals {
    pub at: Instant,
    pub prometheus: String,
}

pub(super) async fn health(State(feed): State<Arc<Feed>>) -> impl IntoResponse {
    let (health, is_running) = (feed.screen.borrow().health, feed.vitals.borrow().at.elapsed() < LONGEST_ROUND);
    let ok = is_running && health.parts().iter().all(|(_, part)| *part != PartHealth::Away);
    let status = if ok { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (status, Json(json!({"ok": ok, "running": is_running, "parts": health})))
}

pub(super) async fn metrics(State(feed): State<Arc<Feed>>) -> impl IntoResponse {
    let kind = "text/plain; version=0.0.4; charset=utf-8";
    ([(header::CONTENT_TYPE, kind)], feed.vitals.borrow().prometheus.clone())
}
