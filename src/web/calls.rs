//! The page on which guests call the robot, and the QR codes that open it.
//!
//! It has a port of its own, which guests' phones can reach. All that it holds of the kiosk is a queue for tables' names.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::{self, State};
use axum::http::{StatusCode, Uri};
use axum::routing::get;
use include_dir::{Dir, include_dir};
use qrcode::QrCode;
use quick_xml::escape::escape;
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use tokio::sync::mpsc;

use super::AccessToken;

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/web/call");

/// The rate limit, for each table.
const BETWEEN_CALLS: Duration = Duration::from_secs(20);

pub struct CallPage {
    listener: TcpListener,
    tables: Vec<Table>,
    /// The file with the codes.
    pub sheet: PathBuf,
}

struct Table {
    place: String,
    key: String,
    called_at: Mutex<Option<Instant>>,
}

struct Shared {
    tables: Vec<Table>,
    calls: mpsc::Sender<String>,
}

impl CallPage {
    pub async fn bind(address: SocketAddr) -> Result<Self> {
        let cure = || format!("cannot listen on {address}; choose another address for --calls");
        Ok(Self {
            listener: TcpListener::bind(address).await.with_context(cure)?,
            tables: Vec::new(),
            sheet: PathBuf::new(),
        })
    }

    /// Gives each table its key, which stays the same for as long as the folder keeps its secret.
    pub fn issue_codes(self, places: &[String], title: &str, folder: &Path) -> Result<Self> {
        let secret = AccessToken::from_file(&folder.join("call-secret"))?;
        let table =
            |place: &String| Table { place: place.clone(), key: secret.key_for(place), called_at: Mutex::default() };
        let (tables, address) = (Vec::from_iter(places.iter().map(table)), self.listener.local_addr()?);
        let by_name = || format!("{}.local:{}", crate::mqtt::host_name().trim_end_matches(".local"), address.port());
        let site = if address.ip().is_unspecified() { by_name() } else { address.to_string() };
        let card = |Table { place, key, .. }: &Table| {
            let url = format!("http://{site}/#{key}");
            let code = QrCode::new(&url)?.render::<qrcode::render::svg::Color>().build();
            let code = &code[code.find("<svg").unwrap_or_default()..];
            let [title, place, url] = [title, place, &url].map(escape);
            anyhow::Ok(format!(
                "<a href=\"{url}\"><p>{title}</p><h2>{place}</h2>{code}<p>Scan to call the robot</p></a>\n"
            ))
        };
        let (cards, sheet) = (tables.iter().map(card).collect::<Result<String>>()?, folder.join("call-codes.html"));
        std::fs::write(&sheet, include_str!("call-codes.html").replace("<!-- cards -->", &cards))
            .with_context(|| format!("cannot write {}", sheet.display()))?;
        Ok(Self { tables, sheet, ..self })
    }

    pub async fn serve(self, calls: mpsc::Sender<String>) -> std::io::Result<()> {
        let routes = Router::new().route("/tables/{key}", get(name).post(call));
        let routes = routes.route("/icon.svg", get(async |uri: Uri| super::server::file(&[&super::PAGE], &uri)));
        let routes = routes.fallback(get(async |uri: Uri| super::server::file(&[&PAGE], &uri)));
        axum::serve(self.listener, routes.with_state(Arc::new(Shared { tables: self.tables, calls }))).await
    }
}

impl Shared {
    fn table(&self, key: &str) -> Result<&Table, StatusCode> {
        self.tables.iter().find(|table| table.key.as_bytes().ct_eq(key.as_bytes()).into()).ok_or(StatusCode::NOT_FOUND)
    }
}

async fn name(State(shared): State<Arc<Shared>>, key: extract::Path<String>) -> Result<String, StatusCode> {
    Ok(shared.table(&key)?.place.clone())
}

async fn call(State(shared): State<Arc<Shared>>, key: extract::Path<String>) -> Result<(), StatusCode> {
    let table = shared.table(&key)?;
    let mut called_at = table.called_at.lock().unwrap_or_else(PoisonError::into_inner);
    if called_at.is_some_and(|at| at.elapsed() < BETWEEN_CALLS) {
        return Err(StatusCode::TOO_MANY_REQUESTS);
    }
    shared.calls.try_send(table.place.clone()).map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
    *called_at = Some(Instant::now());
    Ok(())
}
