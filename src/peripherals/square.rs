//! The calls of Square's Terminal, Payments and Refunds APIs that a till needs. No card's details are ever read.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use understudy_wire::PaymentRequest;
use ureq::tls::{RootCerts, TlsConfig};
use url::Url;

const VERSION: &str = "2025-08-20";
/// It is less than a kiosk's patience with its till.
const PATIENCE: Duration = Duration::from_secs(8);
/// What Square's `reference_id` holds. A note and a reason hold more.
const LONGEST_REFERENCE: usize = 40;

pub struct Square {
    agent: ureq::Agent,
    url: Url,
    token: String,
    device: String,
    asks_for_tip: bool,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    /// Square has certainly not done it.
    #[error("Square refused it: {0}")]
    Refused(String),
    /// Square may have done it.
    #[error("Square gave no clear answer: {0}")]
    Unclear(String),
}

#[derive(Deserialize)]
pub(super) struct Checkout {
    pub id: String,
    pub status: String,
    pub cancel_reason: Option<String>,
    #[serde(default)]
    pub payment_ids: Vec<String>,
}

/// A payment or a refund.
#[derive(Deserialize)]
pub(super) struct Transfer {
    pub id: String,
    pub status: String,
    pub amount_money: Units,
    pub tip_money: Option<Units>,
}

/// In the currency's smallest unit.
#[derive(Deserialize)]
pub(super) struct Units {
    pub amount: i64,
}

impl Square {
    pub const PRODUCTION: &str = "https://connect.squareup.com";

    pub fn new(url: Url, token: String, device: String, asks_for_tip: bool) -> Result<Self> {
        let is_loopback = url
            .host_str()
            .and_then(|host| host.trim_matches(['[', ']']).parse().ok())
            .is_some_and(|ip: std::net::IpAddr| ip.is_loopback());
        ensure!(
            url.scheme() == "https" || is_loopback,
            "the token must not cross a network in the clear; give an https:// address"
        );
        url.join("v2").context("that is no address of an API")?;
        let config = ureq::Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .timeout_global(Some(PATIENCE))
            .max_redirects(0)
            .http_status_as_error(false);
        let config = if is_loopback { config.proxy(None) } else { config };
        Ok(Self { agent: config.build().into(), url, token, device, asks_for_tip })
    }

    /// The same request always gives the same checkout, so it is safe to repeat.
    pub(super) fn create_checkout(&self, request: &PaymentRequest) -> Result<Checkout, Failure> {
        let checkout = json!({
            "amount_money": amount(request)?,
            "reference_id": request.id.0.chars().take(LONGEST_REFERENCE).collect::<String>(),
            "note": note(request),
            "device_options": {"device_id": self.device, "tip_settings": {"allow_tipping": self.asks_for_tip}},
        });
        self.call(
            &["terminals", "checkouts"],
            Some(json!({"idempotency_key": key(request), "checkout": checkout})),
            "checkout",
        )
    }

    pub(super) fn checkout(&self, id: &str) -> Result<Checkout, Failure> {
        self.call(&["terminals", "checkouts", id], None, "checkout")
    }

    pub(super) fn cancel_checkout(&self, id: &str) -> Result<Checkout, Failure> {
        self.call(&["terminals", "checkouts", id, "cancel"], Some(Value::Null), "checkout")
    }

    pub(super) fn payment(&self, id: &str) -> Result<Transfer, Failure> {
        self.call(&["payments", id], None, "payment")
    }

    /// As safe to repeat as a checkout.
    pub(super) fn create_refund(&self, request: &PaymentRequest, payment: &str) -> Result<Transfer, Failure> {
        let body = json!({"idempotency_key": key(request), "amount_money": amount(request)?, "payment_id": payment, "reason": note(request)});
        self.call(&["refunds"], Some(body), "refund")
    }

    pub(super) fn refund(&self, id: &str) -> Result<Transfer, Failure> {
        self.call(&["refunds", id], None, "refund")
    }

    /// With a body it posts, and a null one is left out. It gives one field of the answer.
    fn call<T: DeserializeOwned>(&self, path: &[&str], body: Option<Value>, field: &str) -> Result<T, Failure> {
        let unclear = |error: &dyn std::fmt::Display| Failure::Unclear(error.to_string());
        let mut url = self.url.clone();
        _ = url.path_segments_mut().map(|mut segments| _ = segments.pop_if_empty().push("v2").extend(path));
        let request = ureq::http::Request::builder()
            .method(if body.is_some() { "POST" } else { "GET" })
            .uri(url.as_str())
            .header("Authorization", format!("Bearer {}", self.token))
            .header("Square-Version", VERSION)
            .header("Content-Type", "application/json");
        let response = match body {
            Some(Value::Null) => request.body("").map(|request| self.agent.run(request)),
            Some(body) => request.body(body.to_string()).map(|request| self.agent.run(request)),
            None => request.body(()).map(|request| self.agent.run(request)),
        };
        let mut response = response.map_err(|error| unclear(&error))?.map_err(|error| unclear(&error))?;
        let (status, text) =
            (response.status(), response.body_mut().read_to_string().map_err(|error| unclear(&error))?);
        let answer: Value = serde_json::from_str(&text).unwrap_or_default();
        if status.is_success() {
            return T::deserialize(&answer[field]).map_err(|error| unclear(&error));
        }
        let [code, detail] = ["code", "detail"].map(|part| answer["errors"][0][part].as_str());
        let why = detail.or(code).map_or_else(|| status.to_string(), str::to_owned);
        // A key that was used before may have taken money then.
        let is_certain = status.is_client_error()
            && ![408, 409, 429].contains(&status.as_u16())
            && code != Some("IDEMPOTENCY_KEY_REUSED");
        Err(if is_certain { Failure::Refused(why) } else { Failure::Unclear(why) })
    }
}

/// A refund's key may have 45 characters, and an id may have more.
fn key(request: &PaymentRequest) -> String {
    hex::encode(&Sha256::digest(request.id.0.as_bytes())[..20])
}

fn amount(request: &PaymentRequest) -> Result<Value, Failure> {
    let units = request.amount.in_minor_units(request.currency).map(i64::abs);
    let no_coin = || Failure::Refused(format!("{} cannot be paid exactly", request.amount.written(request.currency)));
    Ok(json!({"amount": units.ok_or_else(no_coin)?, "currency": request.currency}))
}

fn note(request: &PaymentRequest) -> String {
    format!("Order {}, {:.100}", request.number, request.place)
}
