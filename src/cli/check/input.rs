//! The files of one run, between its two passes: first the classes and servers, then the pages.

use crate::cli::parallel::in_order;
use crate::files::folders::{Entry, Found, Skip};
use crate::manifest::{CheckedPage, Checker, Diagnostic, Parsed, Remainder, mentions_neighbours, mentions_us};

/// A file of more bytes than this may have more findings than should wait in memory.
const LARGE: usize = 256 * 1024;

pub enum File {
    Held(Entry),
    /// It was found in a folder and does not mention us. It may still hold a near miss, so it is read again.
    Released(Found),
}

/// What is to be said of a file, after its pages.
pub enum Outcome {
    Read { remainder: Remainder, is_ours: bool },
    Unreadable(Box<Diagnostic>),
    Skipped(Skip),
}

impl File {
    pub fn open(found: Found) -> File {
        match found.clone().read() {
            Entry::Manifest { source, is_named: false } if !mentions_us(&source.text) => File::Released(found),
            Entry::Unreadable { is_foreign: true, .. } => File::Held(Entry::Skipped(Skip::Foreign)),
            entry => File::Held(entry),
        }
    }

    pub fn is_large(&self) -> bool {
        matches!(self, File::Held(Entry::Manifest { source, .. }) if source.text.len() > LARGE)
    }

    /// `change` says whether it has changed the text.
    pub fn edit(&mut self, change: impl FnOnce(&mut Entry) -> bool) {
        match self {
            File::Held(entry) => _ = change(entry),
            File::Released(found) => {
                let mut entry = found.clone().read();
                if change(&mut entry) {
                    *self = File::Held(entry);
                }
            }
        }
    }

    /// `parsed` is what the first pass has made of this file, if anything.
    pub fn check(&self, parsed: Option<Parsed>, checker: Checker, each: &mut dyn FnMut(CheckedPage)) -> Outcome {
        let (source, is_named) = match self {
            File::Released(found) => return File::Held(found.clone().read()).check(None, checker, each),
            File::Held(Entry::Manifest { source, is_named }) => (source, *is_named),
            File::Held(Entry::Unreadable { fault, .. }) => return Outcome::Unreadable(fault.clone()),
            File::Held(Entry::Skipped(reason)) => return Outcome::Skipped(*reason),
        };
        let remainder = match parsed {
            Some(parsed) => {
                for (_, page) in checker.pages(&parsed) {
                    each(page);
                }
                parsed.remainder
            }
            None => checker.stream(&source.name, &source.text, each),
        };
        Outcome::Read { remainder, is_ours: is_named || mentions_us(&source.text) }
    }
}

/// Parses each held file. Where there is no class or server at all, it parses none, and pages need not wait in memory.
pub fn first_pass(files: &[File], bundle_has_neighbours: bool) -> Vec<Option<Parsed<'_>>> {
    let sources = files.iter().map(|file| match file {
        File::Held(Entry::Manifest { source, .. }) => Some(source),
        _ => None,
    });
    let mut parsed = Vec::new();
    if bundle_has_neighbours || sources.clone().flatten().any(|source| mentions_neighbours(&source.text)) {
        in_order(
            sources,
            |source| source.map(|source| Parsed::read(&source.name, &source.text)),
            |file| parsed.push(file),
        );
    }
    parsed.resize_with(files.len(), || None);
    parsed
}
