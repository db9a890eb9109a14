//! The board for guests: which numbers are being made, and which are ready. It has a port of its own, and takes no
//! request, so that a screen in the room gives nobody the staff's controls.

use std::collections::BTreeMap;

use axum::Router;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use include_dir::{Dir, include_dir};
use serde::Serialize;
use ts_rs::TS;

use super::fleet::{Fleet, Section};
use super::hub::HubHandle;
use super::order::OrderStage;
use super::tickets::tickets;
use crate::web::{self, Server};

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/console/pickup");

/// Oldest first. It has no name or dish.
#[derive(Serialize, TS)]
pub struct PickupNumbers {
    making: Vec<String>,
    ready: Vec<String>,
    /// The broker can be reached, so these are current.
    live: bool,
}

pub(super) fn numbers(fleet: &Fleet) -> PickupNumbers {
    let mut all: Vec<_> = fleet.devices.values().flat_map(|device| tickets(&device.book.entries)).collect();
    all.retain(|ticket| !ticket.cancelled && ticket.waiting.is_empty());
    all.sort_by_key(|ticket| ticket.since);
    // A number that has come round again is its latest visit's, which is ready once all of its tickets are.
    let mut latest = BTreeMap::new();
    for ticket in &all {
        let Some(number) = &ticket.number else { continue };
        let earlier = latest.get(number).filter(|(_, visit, _)| *visit == &ticket.visit).copied();
        let (since, stage) =
            earlier.map_or((ticket.since, ticket.stage), |(since, _, stage)| (since, ticket.stage.min(stage)));
        latest.insert(number, (since, &ticket.visit, stage));
    }
    let mut latest = Vec::from_iter(latest);
    latest.sort_by_key(|(_, (since, ..))| *since);
    let at =
        |is_there: fn(OrderStage) -> bool| latest.iter().filter(|it| is_there(it.1.2)).map(|it| it.0.clone()).collect();
    PickupNumbers {
        making: at(|it| it < OrderStage::Ready),
        ready: at(|it| it == OrderStage::Ready),
        live: fleet.connected == Some(true),
    }
}

pub async fn serve_pickup(server: Server, handle: HubHandle) -> std::io::Result<()> {
    static FOLDERS: [&Dir<'_>; 2] = [&PAGE, &web::PAGE];
    server.serve(Router::new().route("/numbers", get(latest)).with_state(handle), &FOLDERS).await
}

async fn latest(State(handle): State<HubHandle>) -> impl IntoResponse {
    let json =
        handle.sections.borrow().get(&Section::Pickup).map_or_else(|| "null".to_owned(), |it| it.get().to_owned());
    ([(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "no-store")], json)
}
