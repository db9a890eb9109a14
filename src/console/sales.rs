//! The shop's sales: each kiosk is asked for its own, and they are added up.

use std::collections::BTreeMap;
use std::time::Duration;

use axum::Json;
use axum::extract::{RawQuery, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use jiff::civil::Date;
use serde::Serialize;
use serde_json::json;
use ts_rs::TS;
use understudy_wire::{Currency, Sales, VisitId};

use super::hub::{ControlRequest, HubHandle, StaffRequest};
use crate::mqtt::{DeviceId, random_id};
use crate::reports::sales_csv;

const PATIENCE: Duration = Duration::from_secs(4);

#[derive(Serialize, TS)]
pub struct ShopSales {
    /// One for each currency.
    reports: Vec<Sales>,
    /// The kiosk that has each of their bills.
    kiosks: BTreeMap<VisitId, DeviceId>,
    /// The kiosks whose sales are not in it, each with the reason.
    missing: BTreeMap<DeviceId, String>,
}

/// The query has `day`, `to`, and a `kiosk` for each one to ask.
pub async fn as_json(
    State(handle): State<HubHandle>,
    RawQuery(query): RawQuery,
) -> Result<Json<ShopSales>, StatusCode> {
    Ok(Json(gather(&handle, query).await.ok_or(StatusCode::BAD_REQUEST)?.0))
}

pub async fn as_csv(State(handle): State<HubHandle>, RawQuery(query): RawQuery) -> Result<Response, StatusCode> {
    let (sales, days) = gather(&handle, query).await.ok_or(StatusCode::BAD_REQUEST)?;
    let missing: Vec<String> = sales.missing.keys().map(ToString::to_string).collect();
    let csv = sales_csv(&sales.reports, days, &missing).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    let name = format!("attachment; filename=\"sales-{}.csv\"", days[0]);
    Ok(([(header::CONTENT_TYPE, "text/csv; charset=utf-8"), (header::CONTENT_DISPOSITION, &name)], csv).into_response())
}

async fn gather(handle: &HubHandle, query: Option<String>) -> Option<(ShopSales, [Date; 2])> {
    let pairs: Vec<_> = url::form_urlencoded::parse(query.as_ref()?.as_bytes()).collect();
    let values = |name: &'static str| pairs.iter().filter(move |(key, _)| key == name).map(|(_, value)| value);
    let day: Date = values("day").next()?.parse().ok()?;
    let to = values("to").next().map_or(Ok(day), |to| to.parse()).ok()?;
    let kiosks: Vec<DeviceId> = values("kiosk").filter_map(|id| id.parse().ok()).collect();
    let mut silent = kiosks.clone();

    let (id, mut answers) = (random_id(), handle.answers.subscribe());
    let request: ControlRequest =
        serde_json::from_value(json!({"command": "sales", "id": id, "day": day, "to": to})).ok()?;
    handle.requests.send(StaffRequest::Control { kiosks, request }).await.ok()?;
    let (mut reports, mut kiosks, mut missing) = (BTreeMap::<Currency, Sales>::new(), BTreeMap::new(), BTreeMap::new());
    let deadline = tokio::time::Instant::now() + PATIENCE;
    while !silent.is_empty()
        && let Ok(Ok(answer)) = tokio::time::timeout_at(deadline, answers.recv()).await
    {
        if answer.id != id || silent.extract_if(.., |kiosk| *kiosk == answer.kiosk).count() == 0 {
            continue;
        }
        missing.extend(answer.error.map(|error| (answer.kiosk.clone(), error)));
        for report in answer.sales.unwrap_or_default() {
            kiosks.extend(report.bills.iter().map(|sale| (sale.visit.clone(), answer.kiosk.clone())));
            reports
                .entry(report.currency)
                .or_insert_with(|| Sales { currency: report.currency, ..Sales::default() })
                .merge(report);
        }
    }
    missing.extend(silent.into_iter().map(|kiosk| (kiosk, "it does not answer".to_owned())));
    Some((ShopSales { reports: reports.into_values().collect(), kiosks, missing }, [day, to]))
}
