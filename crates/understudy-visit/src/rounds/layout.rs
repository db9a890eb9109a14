//! Where the tables and the kitchen are, and what the robot can carry.

use understudy_problem::UnknownName;

/// A usual speed among tables, with turns and halts. Only its ratio to the time spent at a table matters.
const METRES_A_SECOND: f32 = 0.6;
/// Between tables whose positions are not known.
const SPACING: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stop {
    Kitchen,
    Table(usize),
}

#[derive(Clone, Debug)]
pub struct Spot {
    pub name: String,
    pub position: [f32; 2],
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub kitchen: Spot,
    pub tables: Vec<Spot>,
    /// How many dishes of several tables fit on the tray together.
    pub tray: u32,
    /// The scenario's name for the action that only drives.
    pub drive: String,
}

impl Layout {
    pub const USUAL_TRAY: u32 = 8;

    /// Two rows with the kitchen at one end. The tables go out along one and back along the other.
    pub fn in_rows(places: &[String], drive: &str) -> Self {
        let columns = places.len().div_ceil(2);
        let table = |(index, name): (usize, &String)| {
            let (column, side) = if index < columns { (index + 1, 0.5) } else { (2 * columns - index, -0.5) };
            Spot { name: name.clone(), position: [SPACING * column as f32, SPACING * side] }
        };
        let kitchen = Spot { name: "kitchen".to_owned(), position: [0.0, 0.0] };
        Self {
            kitchen,
            tables: places.iter().enumerate().map(table).collect(),
            tray: Self::USUAL_TRAY,
            drive: drive.to_owned(),
        }
    }

    pub fn places(&self) -> Vec<String> {
        self.tables.iter().map(|table| table.name.clone()).collect()
    }

    pub fn spot(&self, stop: Stop) -> &Spot {
        match stop {
            Stop::Kitchen => &self.kitchen,
            Stop::Table(index) => &self.tables[index],
        }
    }

    /// The table with this name, in any letter case.
    pub fn table(&self, name: &str) -> Result<usize, UnknownName> {
        let names = || self.tables.iter().map(|table| table.name.as_str());
        let found = names().position(|own| own.to_lowercase() == name.trim().to_lowercase());
        found.ok_or_else(|| UnknownName::among("table", name, names()))
    }

    pub fn stop(&self, name: &str) -> Result<Stop, UnknownName> {
        let is_kitchen = ["kitchen", &self.kitchen.name].iter().any(|it| it.eq_ignore_ascii_case(name.trim()));
        if is_kitchen { Ok(Stop::Kitchen) } else { self.table(name).map(Stop::Table) }
    }

    pub fn seconds(&self, from: Stop, to: Stop) -> f32 {
        let ([x, y], [to_x, to_y]) = (self.spot(from).position, self.spot(to).position);
        (to_x - x).hypot(to_y - y) / METRES_A_SECOND
    }
}
