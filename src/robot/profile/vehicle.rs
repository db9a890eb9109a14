//! The `[vda5050]` table of a profile: which vehicle it is, and where it may drive.

use std::collections::VecDeque;

use serde::Deserialize;
use toml::Spanned;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vehicle {
    #[serde(default)]
    pub version: Version,
    /// The first level of its topics.
    pub interface: Option<Spanned<String>>,
    pub manufacturer: Spanned<String>,
    pub serial_number: Spanned<String>,
    pub map_id: String,
    /// Rows of places along which it may drive, either way. With none it finds its own way.
    #[serde(default)]
    pub paths: Vec<Vec<Spanned<String>>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum Version {
    V2_0,
    V2_1,
    #[default]
    V3_0,
}

impl Version {
    /// Reads "2.1", or "2.1.0" as a message's header has it.
    pub fn named(text: &str) -> Option<Self> {
        let mut numbers = text.trim().trim_start_matches(['v', 'V']).split('.');
        match (numbers.next()?, numbers.next()?) {
            ("2", "0") => Some(Self::V2_0),
            ("2", "1") => Some(Self::V2_1),
            ("3", "0") => Some(Self::V3_0),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::V2_0 => "2.0",
            Self::V2_1 => "2.1",
            Self::V3_0 => "3.0",
        }
    }

    /// The second level of a vehicle's topics.
    pub fn level(self) -> &'static str {
        if self == Self::V3_0 { "v3" } else { "v2" }
    }
}

impl TryFrom<toml::Value> for Version {
    type Error = &'static str;

    /// With its quotes or without.
    fn try_from(written: toml::Value) -> Result<Self, Self::Error> {
        Self::named(written.to_string().trim_matches('"')).ok_or("the version must be \"2.0\", \"2.1\" or \"3.0\"")
    }
}

impl Vehicle {
    pub fn interface(&self) -> &str {
        self.interface.as_ref().map_or("vda5050", |it| it.get_ref())
    }

    pub fn topic(&self, name: &str) -> String {
        let (manufacturer, serial_number) = (self.manufacturer.get_ref(), self.serial_number.get_ref());
        format!("{}/{}/{manufacturer}/{serial_number}/{name}", self.interface(), self.version.level())
    }

    /// The way through the fewest places, with both of its ends.
    pub fn way<'a>(&'a self, from: &'a str, to: &'a str) -> Option<Vec<&'a str>> {
        if self.paths.iter().all(Vec::is_empty) && from != to {
            return Some(vec![from, to]);
        }
        let legs = self.paths.iter().flat_map(|path| path.windows(2));
        let legs = legs.flat_map(|leg| [(&leg[0], &leg[1]), (&leg[1], &leg[0])]);
        let (mut ways, mut reached) = (VecDeque::from([vec![from]]), vec![from]);
        while let Some(way) = ways.pop_front() {
            let end = *way.last()?;
            if end == to {
                return Some(way);
            }
            for next in legs.clone().filter(|(start, _)| start.get_ref() == end).map(|(_, it)| it.get_ref().as_str()) {
                if !reached.contains(&next) {
                    reached.push(next);
                    ways.push_back([&way[..], &[next]].concat());
                }
            }
        }
        None
    }
}
