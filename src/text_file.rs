//! Reads and writes a file that a person edits: a menu, a scenario's settings, a performance or a profile.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use understudy_forms::OwnAnswer;
use understudy_problem::Source;

const MOST_MIB: u64 = 8;

pub fn read(path: &Path) -> Result<Source> {
    read_up_to(path, MOST_MIB)
}

pub fn read_up_to(path: &Path, most_mib: u64) -> Result<Source> {
    Ok(Source::decode(path.display().to_string(), &bytes(path, most_mib)?))
}

/// Each tab of a workbook, or the one sheet of a text file.
pub fn read_tabs(path: &Path) -> Result<Vec<Source>> {
    let (name, bytes) = (path.display().to_string(), bytes(path, MOST_MIB)?);
    if understudy_sheet::is_workbook(&bytes) {
        return understudy_sheet::tabs(&name, &bytes).with_context(|| format!("cannot use {name}"));
    }
    Ok(vec![Source::decode(name, &bytes)])
}

/// A menu. In a workbook it is the only tab that has a menu's header, or else the one called Menu.
pub fn read_menu(path: &Path) -> Result<Source> {
    let mut tabs = read_tabs(path)?;
    let (name, cure) = (path.display(), "`understudy import menu` makes a menu of it");
    ensure!(!understudy_menu::tills::is_export(&tabs), "{name} is a till's export; {cure}");
    let is_called_menu = |tab: &Source| tab.name.to_lowercase().ends_with("(menu)");
    for is_menu in [&understudy_menu::Menu::has_header as &dyn Fn(&Source) -> bool, &is_called_menu] {
        if tabs.len() > 1 && tabs.iter().any(is_menu) {
            tabs.retain(is_menu);
        }
    }
    ensure!(tabs.len() == 1, "{name} has no one tab that is the menu; call that tab Menu");
    Ok(tabs.remove(0))
}

/// An owner's answers. In a workbook they are on the first tab that has their header.
pub fn read_answers(path: &Path) -> Result<Source> {
    let tabs = read_tabs(path)?;
    let has_header = |tab: &&Source| understudy_sheet::rows(tab, &OwnAnswer::LAYOUT, &mut Default::default()).is_ok();
    tabs.iter().find(has_header).or(tabs.first()).cloned().with_context(|| format!("{} is empty", path.display()))
}

fn bytes(path: &Path, most_mib: u64) -> Result<Vec<u8>> {
    let (name, limit, mut bytes) = (path.display().to_string(), most_mib << 20, Vec::new());
    // Counted while reading, since a pipe or a device has no length.
    let length = File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    let length = length.with_context(|| format!("cannot read {name}; check the path"))?;
    ensure!(length as u64 <= limit, "{name} is over {most_mib} MiB; check that it is the text file that you meant");
    Ok(bytes)
}

/// Replaces a file in one step, so that a power cut leaves the old text or the new.
pub fn write(path: &Path, text: &str) -> Result<()> {
    let replace = || -> std::io::Result<()> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let mut builder = tempfile::Builder::new();
        let mut file =
            builder.permissions(PermissionsExt::from_mode(0o666)).tempfile_in(path.parent().unwrap_or(&path))?;
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
    };
    replace().with_context(|| format!("cannot write {}; check the disk and the folder's permissions", path.display()))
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
