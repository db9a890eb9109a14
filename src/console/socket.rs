//! Serves the page, and keeps each open one up to date with what has changed since it was last told.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ws::{Message, WebSocket};
use axum::extract::{State, WebSocketUpgrade};
use axum::response::Response;
use axum::routing::get;
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde_json::json;

use super::fleet::Record;
use super::hub::{Desk, Records, Request};
use super::millis_since;
use crate::mqtt::DeviceId;
use crate::web::{self, Server};

/// The studio borrows its styles.
pub static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/console/page");

/// Enough to name every device of a full fleet.
const LARGEST_MESSAGE: usize = 128 * 1024;
/// The page takes a long silence for a dead link.
const PULSE: Duration = Duration::from_secs(2);
/// A page that takes nothing for this long has gone to sleep, and will connect again.
const LONGEST_SEND: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
#[serde(untagged)]
enum FromPage {
    /// A page is sent only the one conversation that it shows.
    Follow {
        follow: DeviceId,
    },
    Request(Request),
}

pub async fn serve(server: Server, desk: Desk) -> std::io::Result<()> {
    static FOLDERS: [&Dir<'_>; 2] = [&PAGE, &web::PAGE];
    server.serve(Router::new().route("/socket", get(upgrade)).with_state(desk), &FOLDERS).await
}

async fn upgrade(State(desk): State<Desk>, request: WebSocketUpgrade) -> Response {
    request.max_message_size(LARGEST_MESSAGE).max_frame_size(LARGEST_MESSAGE).on_upgrade(async move |socket| {
        if let Err(error) = converse(socket, desk).await {
            tracing::debug!("a console page went away: {error}");
        }
    })
}

async fn converse(mut socket: WebSocket, mut desk: Desk) -> anyhow::Result<()> {
    let (mut sent, mut followed, mut answers) = (Records::new(), None, desk.answers.subscribe());
    let mut pulse = tokio::time::interval(PULSE);
    loop {
        let mut answer = None;
        tokio::select! {
            changed = desk.records.changed() => changed?,
            _ = pulse.tick() => {}
            heard = answers.recv() => answer = heard.ok(),
            message = socket.recv() => {
                let Some(message) = message else { return Ok(()) };
                let Message::Text(text) = message? else { continue };
                match serde_json::from_str(&text) {
                    Ok(FromPage::Follow { follow }) => followed = Some(follow),
                    Ok(FromPage::Request(request)) => {
                        desk.requests.send(request).await?;
                        continue;
                    }
                    Err(_) => {
                        tracing::warn!("ignored a request that this version's page does not make; reload the page");
                        continue;
                    }
                }
            }
        }
        let changes = changes(&mut sent, &desk.records.borrow_and_update(), followed.as_ref());
        let (now, answer) = (millis_since(desk.start), json!(answer));
        let update = format!(r#"{{"now":{now},"answer":{answer},"changes":[{}]}}"#, changes.join(","));
        tokio::time::timeout(LONGEST_SEND, socket.send(Message::text(update))).await??;
    }
}

/// Brings `sent` up to date, and gives the page's `Change` for each difference. A slow page skips what it missed.
fn changes(sent: &mut Records, records: &Records, followed: Option<&DeviceId>) -> Vec<String> {
    let is_wanted = |record: &Record| !matches!(record, Record::Talk(id) if Some(id) != followed);
    let gone = sent.extract_if(.., |record, _| !(records.contains_key(record) && is_wanted(record)));
    let mut changes: Vec<String> = gone.map(|(record, _)| change(&record, "null")).collect();
    for (record, text) in records.iter().filter(|(record, _)| is_wanted(record)) {
        if !sent.get(record).is_some_and(|before| Arc::ptr_eq(before, text)) {
            sent.insert(record.clone(), text.clone());
            changes.push(change(record, text));
        }
    }
    changes
}

fn change(record: &Record, value: &str) -> String {
    let (kind, id) = match record {
        Record::Broker => ("broker", None),
        Record::Menu => ("menu", None),
        Record::Figures => ("figures", None),
        Record::Device(id) => ("device", Some(id)),
        Record::Tickets(id) => ("tickets", Some(id)),
        Record::Talk(id) => ("talk", Some(id)),
    };
    format!(r#"{{"kind":"{kind}","id":{},"value":{value}}}"#, json!(id))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_sent_only_what_changed_and_only_the_conversation_that_it_shows() {
        let [one, two]: [DeviceId; 2] = ["one", "two"].map(|id| id.parse().unwrap());
        let all = [Record::Menu, Record::Talk(one.clone()), Record::Talk(two.clone())];
        let (mut records, mut sent) = (Records::from(all.map(|record| (record, "[]".into()))), Records::new());
        assert_eq!(changes(&mut sent, &records, Some(&one)).len(), 2);
        records.insert(Record::Talk(two.clone()), "[2]".into());
        assert!(changes(&mut sent, &records, Some(&one)).is_empty());
        assert_eq!(
            changes(&mut sent, &records, Some(&two)),
            [r#"{"kind":"talk","id":"one","value":null}"#, r#"{"kind":"talk","id":"two","value":[2]}"#]
        );
    }
}
