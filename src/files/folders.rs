//! Finds the manifests among the paths that a user gives, and says why it passes over the others.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::paths::{HERE, from_here, real};
use super::source::{STDIN, Source, read_bytes};
use super::unrendered::{Unrendered, folder_of};
use crate::manifest::{Diagnostic, mentions_us};
use crate::text::{escaped, quoted};

/// We do not read git's, which often lists the rendered manifests that are most worth checking.
const IGNORE_FILE: &str = ".agentuiignore";

/// Which files to leave out.
#[derive(Default)]
pub struct Excludes {
    globs: Vec<String>,
    /// A file that is named is treated as if it had been found in its folder.
    is_forced: bool,
}

/// A file that is yet to be read.
#[derive(Clone)]
pub enum Found {
    Named(PathBuf),
    InFolder { path: PathBuf, is_in_chart: bool },
    Patch,
    Unreadable(Box<Diagnostic>),
}

pub enum Entry {
    Manifest {
        source: Source,
        is_named: bool,
    },
    Unreadable {
        fault: Box<Diagnostic>,
        /// What was read, where the fault lies in that.
        bytes: Vec<u8>,
        /// It was found in a folder, and does not mention us.
        is_foreign: bool,
    },
    Skipped(Skip),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    ChartTemplate,
    KustomizePatch,
    /// A document with a `sops` block.
    Encrypted,
    /// A file in a folder that does not parse, and mentions neither our group nor our kinds.
    Foreign,
}

impl Excludes {
    pub fn new(globs: Vec<String>, is_forced: bool) -> Result<Self> {
        let excludes = Excludes { globs, is_forced };
        excludes.rooted_at(Path::new(".")).map(|_| excludes)
    }

    pub fn and(mut self, glob: &str) -> Self {
        self.globs.push(glob.to_owned());
        self
    }

    /// Lists each file once, however many paths lead to it.
    pub fn find(&self, paths: &[PathBuf]) -> Result<Vec<Found>> {
        let here = self.rooted_at(Path::new("."))?;
        let is_excluded = |path: &Path| path.ancestors().any(|part| here.matched(part, part != path).is_ignore());
        let (mut files, mut unrendered) = (Vec::new(), Unrendered::default());
        let mut is_any_forced = false;
        for path in paths {
            if path == STDIN {
                files.push(Found::Named(path.clone()));
            } else if path.is_dir() {
                files.extend(self.walk(path, &mut unrendered)?);
            } else if is_excluded(from_here(path)) {
                continue;
            } else if !self.is_forced || !path.exists() {
                files.push(Found::Named(path.clone()));
            } else if is_manifest(path) && path.is_file() && !is_ignored(path) {
                unrendered.survey(&folder_of(path));
                is_any_forced |= folder_of(path).starts_with(&*HERE);
                files.push(Found::InFolder { path: path.clone(), is_in_chart: false });
            }
        }
        if is_any_forced {
            // A kustomization in any folder may name the file as its patch.
            self.walk(Path::new("."), &mut unrendered)?;
        }
        Ok(sorted_out(files, &unrendered))
    }

    fn rooted_at(&self, root: &Path) -> Result<Gitignore> {
        let mut builder = GitignoreBuilder::new(root);
        for glob in &self.globs {
            let anchored = |start: &str| glob.strip_prefix(start).filter(|rest| rest.starts_with('/'));
            let line = anchored(".").or_else(|| anchored(HERE.to_str()?)).unwrap_or(glob);
            builder.add_line(None, line).with_context(|| format!("--exclude {} is not a glob", quoted(glob)))?;
        }
        Ok(builder.build()?)
    }

    /// Lists the manifests below `root` by name, without hidden ones, and each folder once however many links lead to it.
    fn walk(&self, root: &Path, unrendered: &mut Unrendered) -> Result<Vec<Found>> {
        let (excluded_here, excluded_in_root) = (self.rooted_at(Path::new("."))?, self.rooted_at(root)?);
        let visited = Mutex::new(HashSet::from([real(root)]));
        let mut walk = WalkBuilder::new(root);
        walk.standard_filters(false).hidden(true).parents(true).add_custom_ignore_filename(IGNORE_FILE);
        walk.follow_links(true).sort_by_file_name(Ord::cmp).filter_entry(move |entry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            !excluded_here.matched(from_here(entry.path()), is_folder).is_ignore()
                && !excluded_in_root.matched(entry.path(), is_folder).is_ignore()
                && (!is_folder || visited.lock().unwrap_or_else(PoisonError::into_inner).insert(real(entry.path())))
        });

        let mut files = Vec::new();
        for entry in walk.build() {
            match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                    files.extend(entry.error().and_then(|error| unreadable(root, error)).map(Found::Unreadable));
                    unrendered.survey(&real(entry.path()));
                }
                // Reading a FIFO or a device could take for ever.
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) && is_manifest(entry.path()) => {
                    files.push(Found::InFolder { path: entry.into_path(), is_in_chart: false });
                }
                Ok(_) => {}
                Err(error) => files.extend(unreadable(root, &error).map(Found::Unreadable)),
            }
        }
        Ok(files)
    }
}

/// Drops repeats, and marks templates and patches. A file that is named stays named, since in its folder it may be skipped.
fn sorted_out(files: Vec<Found>, unrendered: &Unrendered) -> Vec<Found> {
    let named = files.iter().filter_map(|found| if let Found::Named(path) = found { Some(real(path)) } else { None });
    let (named, mut seen, mut kept) = (named.collect::<HashSet<_>>(), HashSet::new(), Vec::new());
    for found in files {
        match found {
            Found::Named(path) if !seen.insert(real(&path)) => {}
            Found::InFolder { path, .. } => {
                let target = real(&path);
                if named.contains(&target) || !seen.insert(target.clone()) {
                    continue;
                }
                let is_in_chart = unrendered.is_in_chart(&path);
                kept.push(if unrendered.is_patch(&target) {
                    Found::Patch
                } else {
                    Found::InFolder { path, is_in_chart }
                });
            }
            other => kept.push(other),
        }
    }
    kept
}

impl Found {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Found::Named(path) | Found::InFolder { path, .. } => Some(path),
            Found::Patch | Found::Unreadable(_) => None,
        }
    }

    pub fn read(self) -> Entry {
        let (path, is_named, is_in_chart) = match self {
            Found::Named(path) => (path, true, false),
            Found::InFolder { path, is_in_chart } => (path, false, is_in_chart),
            Found::Patch => return Entry::Skipped(Skip::KustomizePatch),
            Found::Unreadable(fault) => return Entry::Unreadable { fault, bytes: Vec::new(), is_foreign: false },
        };
        let bytes = match read_bytes(&path) {
            Ok(bytes) => bytes,
            Err(fault) => return Entry::Unreadable { fault, bytes: Vec::new(), is_foreign: false },
        };
        match Source::decode(&path, &bytes) {
            Ok(source) if is_in_chart && source.text.contains("{{") => Entry::Skipped(Skip::ChartTemplate),
            Ok(source) => Entry::Manifest { source, is_named },
            Err(fault) => {
                // UTF-16 that lacks its mark has a zero beside each letter.
                let is_foreign = !is_named && !mentions_us(&String::from_utf8_lossy(&bytes).replace('\0', ""));
                Entry::Unreadable { fault, bytes, is_foreign }
            }
        }
    }
}

fn is_manifest(path: &Path) -> bool {
    path.extension().is_some_and(|found| ["yaml", "yml", "json"].iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// Whether a search of the working directory would pass over this file: it is hidden, or an ignore file lists it.
///
/// A hidden folder on the way to it does not count, since a search can start in one.
fn is_ignored(file: &Path) -> bool {
    let Some(name) = file.file_name() else { return false };
    let file = folder_of(file).join(name);
    let ignore_files = file.ancestors().skip(1).map(|folder| folder.join(IGNORE_FILE)).filter(|path| path.is_file());
    let lists: Vec<_> = ignore_files.map(|path| Gitignore::new(path).0).collect();
    let is_listed = |part: &Path| {
        let above = lists.iter().filter(|list| part != list.path() && part.starts_with(list.path()));
        // The nearest file that says anything of a path decides.
        above
            .map(|list| list.matched(part, part != file))
            .find(|found| !found.is_none())
            .is_some_and(|found| found.is_ignore())
    };
    name.as_encoded_bytes().starts_with(b".")
        || file.ancestors().take_while(|part| !HERE.starts_with(part)).any(is_listed)
}

/// Returns `None` where nothing is lost: a link back to a folder above, or one to nothing that is not named like a manifest.
fn unreadable(path: &Path, error: &ignore::Error) -> Option<Box<Diagnostic>> {
    match error {
        ignore::Error::Loop { .. } => None,
        ignore::Error::WithDepth { err, .. } => unreadable(path, err),
        ignore::Error::WithPath { path, err } => unreadable(path, err),
        ignore::Error::Io(error)
            if error.kind() != io::ErrorKind::PermissionDenied && !path.exists() && !is_manifest(path) =>
        {
            None
        }
        _ => {
            let problem = format!("cannot read this: {}", escaped(&error.to_string(), 500));
            Some(
                Diagnostic::unreadable(
                    path.to_string_lossy().into(),
                    problem,
                    "mend it, or leave it out with --exclude",
                )
                .into(),
            )
        }
    }
}
