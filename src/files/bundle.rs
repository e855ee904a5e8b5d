//! The files of `--bundle` and `--data`, which pages are checked against.

use std::path::{Path, PathBuf};

use super::folders::{Entry, Found};
use super::source::{STDIN, Source};
use crate::manifest::{Dependents, Diagnostic, Parsed, Survey, mentions_neighbours, mentions_us};
use crate::page::Samples;
use crate::value::place::Places;

pub struct BundleFile {
    pub path: PathBuf,
    pub survey: Survey,
}

/// Returns the files of the bundle with a page that depends on a class or server in one of the `edited` files.
pub fn dependent_files(bundle: &[BundleFile], edited: &[Found], namespace: &str) -> Vec<PathBuf> {
    // A pipe can be read only once. A file's faults are reported when it is checked.
    let edited = edited.iter().filter(|found| found.path().is_some_and(|path| path != STDIN && path.is_file()));
    let edited: Vec<_> = edited.filter_map(|found| read_survey(found.clone()).ok()).collect();
    let all: Vec<_> = bundle.iter().map(|file| &file.survey).chain(&edited).collect();
    let dependents = Dependents::of(&edited, &all, namespace);
    bundle.iter().filter(|file| dependents.are_in(&file.survey)).map(|file| file.path.clone()).collect()
}

/// Reads the classes and servers of a file. It fails only where one of those may be lost.
pub fn read_survey(found: Found) -> Result<Survey, Box<Diagnostic>> {
    match found.read() {
        Entry::Manifest { source, is_named } if is_named || mentions_us(&source.text) => {
            let parsed = Parsed::read(&source.name, &source.text);
            match parsed.fatal_fault() {
                Some(fault) if mentions_neighbours(&source.text) => Err(fault.clone().into()),
                _ => Ok(parsed.survey),
            }
        }
        Entry::Unreadable { fault, is_foreign: false, .. } => Err(fault),
        Entry::Manifest { .. } | Entry::Unreadable { .. } | Entry::Skipped(_) => Ok(Survey::default()),
    }
}

pub fn read_samples(path: &Path) -> Result<Samples, Box<Diagnostic>> {
    let Source { name, text, .. } = Source::read(path)?;
    Samples::read(&text).map_err(|fault| Diagnostic::of_fault(name, &Places::new(&text), fault).into())
}
