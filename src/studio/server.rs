//! Serves the page, hands its requests to the desk one at a time, and tells every page of the scene being played.

use std::sync::mpsc;
use std::time::Duration;

use axum::extract::ws::Message;
use axum::extract::{State, WebSocketUpgrade};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use include_dir::{Dir, include_dir};
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};
use understudy_learn::suggest::Meanings;
use understudy_menu::Menu;
use understudy_script::Cue;
use understudy_speech::Embedder;

use super::desk::{Desk, Request};
use super::refusal::Refusal;
use crate::web::{self, Server};

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/studio/page");

/// The page takes a long silence for a dead link.
const PULSE: Duration = Duration::from_secs(2);

#[derive(Clone)]
struct Hatch {
    requests: mpsc::Sender<(Request, oneshot::Sender<Value>)>,
    take: watch::Receiver<Vec<Cue>>,
}

pub async fn serve(server: Server, mut desk: Desk, mut embedder: Embedder) -> std::io::Result<()> {
    static FOLDERS: [&Dir<'_>; 3] = [&PAGE, &crate::console::PAGE, &web::PAGE];
    let (requests, inbox) = mpsc::channel::<(Request, oneshot::Sender<Value>)>();
    let hatch = Hatch { requests, take: desk.take.cues.subscribe() };
    std::thread::spawn(move || {
        let embed = &mut |texts: &[String]| embedder.embed(texts).unwrap_or_default();
        let mut meanings = Meanings::new(&Menu::default(), embed);
        for (request, reply) in inbox {
            let answer = desk.answer(request, &mut meanings);
            _ = reply.send(answer.map_or_else(refused, |answer| json!({"answer": answer})));
        }
    });
    server.serve(Router::new().route("/ask", post(ask)).route("/socket", get(follow)).with_state(hatch), &FOLDERS).await
}

async fn ask(State(hatch): State<Hatch>, Json(request): Json<Request>) -> Json<Value> {
    let (reply, answer) = oneshot::channel();
    _ = hatch.requests.send((request, reply));
    Json(answer.await.unwrap_or_else(|_| refused(anyhow::anyhow!("the studio has stopped; start it again"))))
}

fn refused(error: anyhow::Error) -> Value {
    json!({"refusal": Refusal::from_error(error)})
}

async fn follow(State(Hatch { mut take, .. }): State<Hatch>, request: WebSocketUpgrade) -> Response {
    request.on_upgrade(async move |mut socket| {
        loop {
            let update = json!(*take.borrow_and_update()).to_string();
            let is_sent = socket.send(Message::text(update)).await.is_ok();
            if !is_sent || matches!(tokio::time::timeout(PULSE, take.changed()).await, Ok(Err(_))) {
                return;
            }
        }
    })
}
