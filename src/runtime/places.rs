//! Where a kiosk stands, or the tables that it serves from a robot.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use understudy_visit::Repertoire;
use understudy_visit::rounds::Layout;

use crate::robot::RobotProfile;

const MOST_TABLES: usize = 64;

/// A profile gives one name, or a list.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "give a place as a name in quotes, or as a list of such names")]
pub enum Places {
    One(String),
    Several(Vec<String>),
}

impl Places {
    pub fn names(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }

    /// Checks that the robot can serve these places. With several, it gives the floor that they make.
    pub fn layout(names: &[String], repertoire: &Repertoire, robot: &RobotProfile) -> Result<Option<Layout>> {
        let scenario = &repertoire.scenario;
        if names.len() < 2 {
            robot.check(scenario, &repertoire.place)?;
            return Ok(None);
        }
        ensure!(names.len() <= MOST_TABLES, "one robot serves at most {MOST_TABLES} places");
        let drive = repertoire.drive().filter(|_| !repertoire.has_forms()).with_context(|| {
            format!("{:?} has no robot that drives to a table, so it takes one place", scenario.title)
        })?;
        let layout = robot.layout(names, scenario.kind(drive).public_name());
        for (index, name) in names.iter().enumerate() {
            ensure!(!name.is_empty() && name == name.trim(), "the place {name:?} is blank, or has a space at one end");
            let is_own = layout.stop(name) == Ok(understudy_visit::rounds::Stop::Table(index));
            ensure!(is_own, "{name:?} names another place too, or the kitchen; give each table its own name");
            robot.check(scenario, name)?;
        }
        Ok(Some(layout))
    }
}
