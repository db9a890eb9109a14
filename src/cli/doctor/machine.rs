//! The files, the disk and the clock.

use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use indicatif::DecimalBytes;
use understudy_speech::models::Models;

use super::{ModelArgs, Profile, ScenarioArgs};
use crate::robot::RobotProfile;

const LEAST_FREE: u64 = 200_000_000;

pub fn scenario(scenario: &ScenarioArgs, profile: &Profile) -> Result<String> {
    profile.look()?;
    let repertoire = scenario.repertoire()?;
    scenario.layout(&repertoire, &RobotProfile::load_if_named(profile.robot_profile.as_deref())?)?;
    Ok(format!("{}, with {} items", repertoire.scenario.title, repertoire.menu.items.len()))
}

pub fn models(args: &ModelArgs) -> Result<String> {
    let models = Models::locate()?;
    models.needed(&args.model)?.into_iter().try_for_each(|model| models.check(model))?;
    Ok(format!("Whisper {} and the rest are here", args.model))
}

pub fn disk(state_folder: &Path) -> Result<String> {
    let state_folder = std::path::absolute(state_folder)?;
    let folder = state_folder.ancestors().find(|folder| folder.exists()).unwrap_or(&state_folder);
    let cure =
        || format!("cannot write in {}; run this as the kiosk's user, or choose another --state-dir", folder.display());
    tempfile::tempfile_in(folder).with_context(cure)?;
    let disk = rustix::fs::statvfs(folder).with_context(cure)?;
    let free = disk.f_bavail.saturating_mul(disk.f_frsize);
    let found = format!("{} is free for {}", DecimalBytes(free), state_folder.display());
    ensure!(free >= LEAST_FREE, "only {found}; delete something, since a full disk refuses orders");
    Ok(found)
}

pub fn clock() -> Result<String> {
    let now = jiff::ZonedDateTime::now().strftime("%F %R %Z").to_string();
    let built = std::env::current_exe()?.metadata()?.modified()?;
    ensure!(
        built <= SystemTime::now(),
        "it says {now}, which is before this program was made; set it with `timedatectl`"
    );
    let answer = Command::new("timedatectl").args(["show", "--value", "--property=NTPSynchronized"]).output();
    let is_set = answer.is_ok_and(|answer| answer.stdout.starts_with(b"yes"));
    Ok(if is_set { now } else { format!("{now}, which no time server has confirmed. Only orders' dates depend on it") })
}
