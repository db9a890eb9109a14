//! Keeps the reports that kiosks have not heard yet in a file, so that a restart puts no finished dish back on the board.

use std::fs::DirBuilder;
use std::io::ErrorKind;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use understudy_wire::OrderStatus;

use crate::mqtt::DeviceId;

pub type Reports = Vec<(DeviceId, OrderStatus)>;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    reports: Reports,
}

/// The default keeps them nowhere.
#[derive(Default)]
pub struct Unheard {
    path: Option<PathBuf>,
    pub(super) reports: Reports,
}

impl Unheard {
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let path = folder.join("unheard.json");
        let cure = || format!("cannot keep state in {}; choose a folder with --state-dir", folder.display());
        DirBuilder::new().recursive(true).mode(0o700).create(folder).with_context(cure)?;
        let reports = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            bytes => parse(&bytes.with_context(cure)?).unwrap_or_else(|error| {
                tracing::warn!("passed over {} ({error}); check the board for finished orders", path.display());
                Vec::new()
            }),
        };
        Ok(Self { path: Some(path), reports })
    }

    /// Writes only when something has changed.
    pub(super) fn store(&mut self, reports: Reports) {
        if reports != self.reports {
            self.reports = reports;
            if let Some(path) = &self.path
                && let Err(error) = replace(path, &self.reports)
            {
                tracing::warn!("{error:#}");
            }
        }
    }
}

fn parse(bytes: &[u8]) -> anyhow::Result<Reports> {
    let Stored { format, reports } = serde_json::from_slice(bytes)?;
    anyhow::ensure!(format == FORMAT, "it has format {format}, and this version reads format {FORMAT}");
    Ok(reports)
}

fn replace(path: &Path, reports: &Reports) -> anyhow::Result<()> {
    crate::text_file::write(path, &serde_json::to_string(&Stored { format: FORMAT, reports: reports.clone() })?)
}
