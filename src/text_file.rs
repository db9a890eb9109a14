//! Reads a file that a person wrote: a menu, a scenario's settings, a performance or a profile.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::problem::Source;

const MOST_MIB: u64 = 8;

pub fn read(path: &Path) -> Result<Source> {
    let (name, limit, mut bytes) = (path.display().to_string(), MOST_MIB << 20, Vec::new());
    // Counted while reading, since a pipe or a device has no length.
    let length = File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    let length = length.with_context(|| format!("cannot read {name}; check the path"))?;
    ensure!(length as u64 <= limit, "{name} is over {MOST_MIB} MiB; check that it is the text file that you meant");
    Ok(Source::decode(name, &bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_past_the_limit_is_refused_by_name() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(MOST_MIB << 20).unwrap();
        assert_eq!(read(file.path()).unwrap().text.len(), 8 * 1024 * 1024);
        file.as_file().set_len((MOST_MIB << 20) + 1).unwrap();
        let error = read(file.path()).unwrap_err().to_string();
        assert!(error.starts_with(&format!("{} is over 8 MiB", file.path().display())), "{error}");
    }
}
