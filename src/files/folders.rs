//! Finds the files among the paths that a user gives.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::paths::{HERE, folder_of, from_here, real, shown};
use super::source::STDIN;
use crate::manifest::Diagnostic;
use crate::text::{escaped, quoted};
use crate::value::Map;

const IGNORE_FILE: &str = ".agentuiignore";

/// Which files to leave out.
#[derive(Clone)]
pub struct Excludes {
    globs: Vec<String>,
    /// The globs start at this folder, and also at each folder that is searched.
    base: PathBuf,
    /// A file that is named is treated as if it had been found in its folder.
    is_forced: bool,
}

/// A file that is yet to be read.
#[derive(Debug, Clone)]
pub struct Found {
    /// The path as findings show it.
    pub path: PathBuf,
    /// The path without links, which tells files apart.
    pub real: PathBuf,
    /// The user has named this very file, so it is read whatever it holds.
    pub is_named: bool,
}

/// The result of a search.
#[derive(Default)]
pub struct Listing {
    /// Each file is listed once, by its real path, however many paths lead to it.
    pub files: Map<PathBuf, Found>,
    pub unreadable: Vec<Diagnostic>,
}

impl Found {
    pub fn new(path: PathBuf, is_named: bool) -> Found {
        let real = if path == *STDIN { path.clone() } else { real(&path) };
        Found { path, real, is_named }
    }
}

impl Listing {
    /// Returns a file as it was found, or else under its path from the working folder.
    pub fn file(&self, real_path: &Path) -> Found {
        let unlisted = || Found { path: shown(real_path), real: real_path.to_owned(), is_named: false };
        self.files.get(real_path).cloned().unwrap_or_else(unlisted)
    }

    fn add(&mut self, found: Found) {
        let listed = self.files.entry(found.real.clone()).or_insert_with(|| found.clone());
        if found.is_named && !listed.is_named {
            *listed = found;
        }
    }
}

impl Default for Excludes {
    fn default() -> Self {
        Excludes { globs: Vec::new(), base: HERE.clone(), is_forced: false }
    }
}

impl Excludes {
    /// `base` must have no links.
    pub fn new(globs: Vec<String>, base: PathBuf, is_forced: bool) -> Result<Self> {
        let excludes = Excludes { globs, base, is_forced };
        excludes.rooted_at(&excludes.base)?;
        Ok(excludes)
    }

    pub fn and(mut self, glob: &str) -> Self {
        self.globs.push(glob.to_owned());
        self
    }

    pub fn find(&self, paths: &[PathBuf]) -> Result<Listing> {
        let mut listing = Listing::default();
        for path in paths {
            if path == STDIN {
                listing.add(Found::new(path.clone(), true));
            } else if path.is_dir() {
                self.search(path, &mut listing)?;
            } else if self.matches(path) {
                continue;
            } else if !self.is_forced || !path.exists() {
                listing.add(Found::new(path.clone(), true));
            } else if is_manifest(path) && path.is_file() && !is_hidden(path) && !is_listed_as_ignored(path) {
                listing.add(Found::new(path.clone(), false));
            }
        }
        Ok(listing)
    }

    /// Whether the user has asked to leave this file out, by a glob or in an ignore file of ours.
    pub fn leaves_out(&self, file: &Path) -> bool {
        self.matches(file) || is_listed_as_ignored(file)
    }

    fn matches(&self, file: &Path) -> bool {
        let Ok(globs) = self.rooted_at(&self.base) else { return false };
        let file = from_base(&self.base, file);
        file.ancestors().any(|part| globs.matched(part, part != file).is_ignore())
    }

    fn rooted_at(&self, root: &Path) -> Result<Gitignore> {
        let mut builder = GitignoreBuilder::new(root);
        for glob in &self.globs {
            let anchored = |start: &str| glob.strip_prefix(start).filter(|rest| rest.starts_with('/'));
            let line = anchored(".").or_else(|| anchored(self.base.to_str()?)).unwrap_or(glob);
            builder.add_line(None, line).with_context(|| format!("--exclude {} is not a glob", quoted(glob)))?;
        }
        Ok(builder.build()?)
    }

    fn search(&self, root: &Path, listing: &mut Listing) -> Result<()> {
        // Where git ignores all that a named folder holds, as with `out/*`, the user means those very files.
        if self.walk(root, true, listing)? == 0 && real(root) != *HERE {
            self.walk(root, false, listing)?;
        }
        Ok(())
    }

    /// Adds the manifests below `root` by name, without hidden ones, and returns how many there are.
    fn walk(&self, root: &Path, follows_git: bool, listing: &mut Listing) -> Result<usize> {
        let base = self.base.clone();
        let excluded_in_base = self.rooted_at(&base)?;
        let excluded_in_root = self.rooted_at(root)?;
        let visited = Mutex::new(HashSet::from([real(root)]));
        let mut walk = WalkBuilder::new(root);
        walk.standard_filters(false).hidden(true).parents(true).add_custom_ignore_filename(IGNORE_FILE);
        walk.git_ignore(follows_git).git_exclude(follows_git).git_global(follows_git);
        walk.follow_links(true).sort_by_file_name(Ord::cmp).filter_entry(move |entry| {
            let path = entry.path();
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            if excluded_in_base.matched(from_base(&base, path), is_folder).is_ignore()
                || excluded_in_root.matched(path, is_folder).is_ignore()
            {
                return false;
            }
            // Each folder is searched once, however many links lead to it.
            !is_folder
                || (!is_worktree(path) && visited.lock().unwrap_or_else(PoisonError::into_inner).insert(real(path)))
        });

        let mut count = 0;
        for entry in walk.build() {
            match entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                    listing.unreadable.extend(entry.error().and_then(|error| unreadable(root, error)));
                }
                // Reading a FIFO or a device could take for ever.
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) && is_manifest(entry.path()) => {
                    listing.add(Found::new(entry.into_path(), false));
                    count += 1;
                }
                Ok(_) => {}
                Err(error) => listing.unreadable.extend(unreadable(root, &error)),
            }
        }
        Ok(count)
    }
}

fn from_base(base: &Path, path: &Path) -> PathBuf {
    let absolute: PathBuf = HERE.join(path).components().collect();
    absolute.strip_prefix(base).unwrap_or(from_here(path)).to_owned()
}

fn is_manifest(path: &Path) -> bool {
    let is_known =
        |found: &std::ffi::OsStr| ["yaml", "yml", "json", "oap"].iter().any(|known| found.eq_ignore_ascii_case(known));
    path.extension().is_some_and(is_known) || path.ends_with("Kustomization")
}

fn is_hidden(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Whether a folder is another branch's working tree. Its git folder then points to a common one, as no submodule's does.
fn is_worktree(folder: &Path) -> bool {
    let link = std::fs::read_to_string(folder.join(".git")).unwrap_or_default();
    link.trim().strip_prefix("gitdir: ").is_some_and(|git_folder| {
        folder.join(git_folder).join("commondir").is_file() || git_folder.contains("/worktrees/")
    })
}

/// Whether an ignore file of ours lists this file, or a folder on the way to it from the working folder.
fn is_listed_as_ignored(file: &Path) -> bool {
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
    file.ancestors().take_while(|part| !HERE.starts_with(part)).any(is_listed)
}

/// Returns `None` where nothing is lost: a link back to a folder above, or one to nothing that is not named like a manifest.
fn unreadable(path: &Path, error: &ignore::Error) -> Option<Diagnostic> {
    match error {
        ignore::Error::Loop { .. } => None,
        ignore::Error::WithDepth { err, .. } => unreadable(path, err),
        // A line of git's own files that is no glob is for git to complain of.
        ignore::Error::WithPath { path, .. } if path.ends_with(".gitignore") => None,
        ignore::Error::WithPath { path, err } => unreadable(path, err),
        ignore::Error::Partial(errors) => errors.iter().find_map(|error| unreadable(path, error)),
        ignore::Error::Io(error)
            if error.kind() != io::ErrorKind::PermissionDenied && !path.exists() && !is_manifest(path) =>
        {
            None
        }
        _ => {
            let problem = format!("cannot read this: {}", escaped(&error.to_string(), 500));
            Some(Diagnostic::unreadable(
                path.to_string_lossy().into(),
                problem,
                "fix it, or leave it out with --exclude",
            ))
        }
    }
}
