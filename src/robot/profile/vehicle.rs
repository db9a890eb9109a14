//! The `[vda5050]` table of a profile: which vehicle it is, and where it may drive.

use std::collections::VecDeque;

use serde::Deserialize;
use toml::Spanned;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vehicle {
    /// The first level of its topics.
    pub interface: Option<Spanned<String>>,
    pub manufacturer: Spanned<String>,
    pub serial_number: Spanned<String>,
    pub map_id: String,
    /// Rows of places along which it may drive, either way. With none it finds its own way.
    #[serde(default)]
    pub paths: Vec<Vec<Spanned<String>>>,
}

impl Vehicle {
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
