//! The files of `--bundle` and `--data`, which pages are checked against.

use std::path::Path;

use super::folders::{Entry, Found};
use super::source::Source;
use crate::manifest::{Diagnostic, Parsed, Survey, mentions_neighbours, mentions_us};
use crate::page::Samples;
use crate::value::place::Places;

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
