//! Serves the page, and keeps each open one up to date with what has changed since it was last told.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ws::{Message, WebSocket};
use axum::extract::{State, WebSocketUpgrade};
use axum::response::Response;
use axum::routing::get;
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use ts_rs::TS;

use super::counter::ShownTab;
use super::device::Device;
use super::figures::Figures;
use super::fleet::{BrokerLink, Section};
use super::hub::{ControlAnswer, HubHandle, Sections, StaffRequest};
use super::stock::Availability;
use super::talk::Talk;
use super::tickets::Ticket;
use super::{Millis, millis_since, sales};
use crate::mqtt::DeviceId;
use crate::web::{self, Server};

/// The studio borrows its styles.
pub static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/console/page");

/// Enough to name every device of a full fleet.
const LARGEST_MESSAGE: usize = 256 * 1024;
/// A page is sent an update at least this often, since it treats a long silence as a dead link.
const PULSE: Duration = Duration::from_secs(2);
/// A page that takes nothing for this long has gone to sleep, and will connect again.
const LONGEST_SEND: Duration = Duration::from_secs(30);

#[derive(Deserialize, TS)]
#[serde(untagged)]
pub enum FromPage {
    /// A page is sent only the one conversation that it shows.
    Follow {
        follow: DeviceId,
    },
    Request(StaffRequest),
}

/// From the console to the page. Times are milliseconds on the console's own steady clock.
#[derive(Serialize, TS)]
pub struct Update<'a> {
    now: Millis,
    answer: Option<ControlAnswer>,
    changes: Vec<Change<'a>>,
}

/// A section that has changed, as `Fleet::render` wrote it. Its value is null if it is gone.
#[derive(Serialize, TS)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Change<'a> {
    Broker {
        id: (),
        #[ts(as = "BrokerLink")]
        value: Option<&'a RawValue>,
    },
    Menu {
        id: (),
        #[ts(as = "Vec<Availability<'static>>")]
        value: Option<&'a RawValue>,
    },
    Figures {
        id: (),
        #[ts(as = "Figures")]
        value: Option<&'a RawValue>,
    },
    Device {
        id: DeviceId,
        #[ts(as = "Option<Device>")]
        value: Option<&'a RawValue>,
    },
    Tickets {
        id: DeviceId,
        #[ts(as = "Option<Vec<Ticket>>")]
        value: Option<&'a RawValue>,
    },
    Tabs {
        id: DeviceId,
        #[ts(as = "Option<Vec<ShownTab<'static>>>")]
        value: Option<&'a RawValue>,
    },
    Talk {
        id: DeviceId,
        #[ts(as = "Option<Talk>")]
        value: Option<&'a RawValue>,
    },
}

pub async fn serve(server: Server, handle: HubHandle) -> std::io::Result<()> {
    static FOLDERS: [&Dir<'_>; 2] = [&PAGE, &web::PAGE];
    server
        .serve(
            Router::new()
                .route("/socket", get(upgrade))
                .route("/sales", get(sales::as_json))
                .route("/sales.csv", get(sales::as_csv))
                .with_state(handle),
            &FOLDERS,
        )
        .await
}

async fn upgrade(State(handle): State<HubHandle>, request: WebSocketUpgrade) -> Response {
    request.max_message_size(LARGEST_MESSAGE).max_frame_size(LARGEST_MESSAGE).on_upgrade(async move |socket| {
        if let Err(error) = converse(socket, handle).await {
            tracing::debug!("a console page went away: {error}");
        }
    })
}

async fn converse(mut socket: WebSocket, mut handle: HubHandle) -> anyhow::Result<()> {
    let (mut sent, mut followed, mut answers) = (Sections::new(), None, handle.answers.subscribe());
    let mut pulse = tokio::time::interval(PULSE);
    loop {
        let mut answer = None;
        tokio::select! {
            changed = handle.sections.changed() => changed?,
            _ = pulse.tick() => {}
            heard = answers.recv() => answer = heard.ok().filter(|it| it.sales.is_none()),
            message = socket.recv() => {
                let Some(message) = message else { return Ok(()) };
                let Message::Text(text) = message? else { continue };
                match serde_json::from_str(&text) {
                    Ok(FromPage::Follow { follow }) => followed = Some(follow),
                    Ok(FromPage::Request(request)) => {
                        handle.requests.send(request).await?;
                        continue;
                    }
                    Err(_) => {
                        tracing::warn!("ignored a request that this version's page does not make; reload the page");
                        continue;
                    }
                }
            }
        }
        let update = {
            let sections = handle.sections.borrow_and_update();
            let changes = changes(&mut sent, &sections, followed.as_ref());
            serde_json::to_string(&Update { now: millis_since(handle.start), answer, changes })?
        };
        tokio::time::timeout(LONGEST_SEND, socket.send(Message::text(update))).await??;
    }
}

/// Brings `sent` up to date, and gives a change for each difference. A slow page skips what it missed.
fn changes<'a>(sent: &mut Sections, sections: &'a Sections, followed: Option<&DeviceId>) -> Vec<Change<'a>> {
    let is_wanted = |section: &Section| !matches!(section, Section::Talk(id) if Some(id) != followed);
    let gone = sent.extract_if(.., |section, _| !(sections.contains_key(section) && is_wanted(section)));
    let mut changes: Vec<Change<'a>> = gone.filter_map(|(section, _)| change(section, None)).collect();
    for (section, json) in sections.iter().filter(|(section, _)| is_wanted(section)) {
        if !sent.get(section).is_some_and(|before| Arc::ptr_eq(before, json)) {
            sent.insert(section.clone(), json.clone());
            changes.extend(change(section.clone(), Some(json)));
        }
    }
    changes
}

fn change(section: Section, value: Option<&RawValue>) -> Option<Change<'_>> {
    Some(match section {
        Section::Pickup => return None,
        Section::Tabs(id) => Change::Tabs { id, value },
        Section::Broker => Change::Broker { id: (), value },
        Section::Menu => Change::Menu { id: (), value },
        Section::Figures => Change::Figures { id: (), value },
        Section::Device(id) => Change::Device { id, value },
        Section::Tickets(id) => Change::Tickets { id, value },
        Section::Talk(id) => Change::Talk { id, value },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_sent_only_what_changed_and_only_the_conversation_that_it_shows() {
        let [one, two]: [DeviceId; 2] = ["one", "two"].map(|id| id.parse().unwrap());
        let json = |text: &str| Arc::from(RawValue::from_string(text.to_owned()).unwrap());
        let all = [Section::Menu, Section::Talk(one.clone()), Section::Talk(two.clone())];
        let (mut sections, mut sent) = (Sections::from(all.map(|section| (section, json("[]")))), Sections::new());
        assert_eq!(changes(&mut sent, &sections, Some(&one)).len(), 2);
        sections.insert(Section::Talk(two.clone()), json("[2]"));
        assert!(changes(&mut sent, &sections, Some(&one)).is_empty());
        assert_eq!(
            serde_json::to_string(&changes(&mut sent, &sections, Some(&two))).unwrap(),
            r#"[{"kind":"talk","id":"one","value":null},{"kind":"talk","id":"two","value":[2]}]"#
        );
    }
}
