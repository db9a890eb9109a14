//! `/health` and `/metrics`, for programs that watch a kiosk.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde_json::json;

use super::Feed;

/// The kiosk's loop comes round every 10 s at the least.
const LONGEST_ROUND: Duration = Duration::from_secs(30);

/// What the kiosk's loop last left here.
pub struct Vitals {
    pub at: Instant,
    pub prometheus: String,
}

pub(super) async fn health(State(feed): State<Arc<Feed>>) -> impl IntoResponse {
    let (parts, is_running) = (json!(feed.screen.borrow().health), feed.vitals.borrow().at.elapsed() < LONGEST_ROUND);
    let ok = is_running && parts.as_object().is_some_and(|parts| parts.values().all(|part| part != "away"));
    let status = if ok { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (status, Json(json!({"ok": ok, "running": is_running, "parts": parts})))
}

pub(super) async fn metrics(State(feed): State<Arc<Feed>>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], feed.vitals.borrow().prometheus.clone())
}
