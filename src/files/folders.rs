//! Finds the manifests below a folder, and passes over those that are whole only once a tool has rendered them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{fs, io};

use anyhow::{Context, Result};
use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::source::{STDIN, Source};
use crate::manifest::Diagnostic;
use crate::text::{escaped, quoted};
use crate::value::file::read_all;

/// Not git's, which often lists the rendered manifests that are most worth checking.
const IGNORE_FILE: &str = ".agentuiignore";
const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

static HERE: LazyLock<PathBuf> = LazyLock::new(|| real(Path::new(".")));

/// Globs for the paths to leave out.
pub struct Excludes {
    globs: Vec<String>,
}

pub enum Entry {
    Manifest { source: Source, is_named: bool },
    Unreadable(Box<Diagnostic>),
    ChartTemplate,
    KustomizePatch,
}

impl Excludes {
    pub fn new(globs: Vec<String>) -> Result<Self> {
        let excludes = Excludes { globs };
        excludes.rooted_at(Path::new(".")).map(|_| excludes)
    }

    /// Reads each file only when its turn comes, and once however many paths lead to it.
    pub fn entries(&self, paths: &[PathBuf]) -> Result<impl Iterator<Item = Entry> + use<>> {
        let (here, mut found) = (self.rooted_at(Path::new("."))?, Vec::new());
        let is_excluded = |path: &Path| path.ancestors().any(|part| here.matched(part, part != path).is_ignore());
        for path in paths {
            if path != STDIN && path.is_dir() {
                found.extend(walk(path, here.clone(), self.rooted_at(path)?));
            } else if path == STDIN || !is_excluded(from_here(path)) {
                found.push(Found::Named(path.clone()));
            }
        }
        if paths.len() > 1 {
            drop_repeats(&mut found);
        }
        Ok(found.into_iter().map(Found::read))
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
}

enum Found {
    Named(PathBuf),
    InFolder { path: PathBuf, is_in_chart: bool },
    Patch,
    Unreadable(Box<Diagnostic>),
}

impl Found {
    fn read(self) -> Entry {
        let (path, is_named, is_in_chart) = match self {
            Found::Named(path) => (path, true, false),
            Found::InFolder { path, is_in_chart } => (path, false, is_in_chart),
            Found::Patch => return Entry::KustomizePatch,
            Found::Unreadable(diagnostic) => return Entry::Unreadable(diagnostic),
        };
        match Source::read(&path) {
            Ok(source) if is_in_chart && source.text.contains("{{") => Entry::ChartTemplate,
            Ok(source) => Entry::Manifest { source, is_named },
            Err(diagnostic) => Entry::Unreadable(diagnostic),
        }
    }
}

/// A file that is named stays as such, since in its folder it may be skipped.
fn drop_repeats(found: &mut Vec<Found>) {
    let named: HashSet<_> =
        found.iter().filter_map(|found| if let Found::Named(path) = found { Some(real(path)) } else { None }).collect();
    let mut seen = HashSet::new();
    found.retain(|found| match found {
        Found::Named(path) => seen.insert(real(path)),
        Found::InFolder { path, .. } => {
            let target = real(path);
            !named.contains(&target) && seen.insert(target)
        }
        Found::Patch | Found::Unreadable(_) => true,
    });
}

/// By name, without hidden entries, and each folder once however many links lead to it.
fn walk(root: &Path, excluded_here: Gitignore, excluded_in_root: Gitignore) -> Vec<Found> {
    let visited = Mutex::new(HashSet::from([real(root)]));
    let mut walk = WalkBuilder::new(root);
    walk.standard_filters(false).hidden(true).parents(true).add_custom_ignore_filename(IGNORE_FILE);
    walk.follow_links(true).sort_by_file_name(Ord::cmp).filter_entry(move |entry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        !excluded_here.matched(from_here(entry.path()), is_folder).is_ignore()
            && !excluded_in_root.matched(entry.path(), is_folder).is_ignore()
            && (!is_folder || visited.lock().unwrap_or_else(PoisonError::into_inner).insert(real(entry.path())))
    });

    let (mut files, mut folders) = (Vec::new(), real(root).ancestors().skip(1).map(Path::to_owned).collect::<Vec<_>>());
    for entry in walk.build() {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {
                files.extend(entry.error().and_then(|error| unreadable(root, error)).map(Err));
                folders.push(entry.into_path());
            }
            Ok(entry) => files.extend(is_manifest(entry.path()).then(|| Ok(entry.into_path()))),
            Err(error) => files.extend(unreadable(root, &error).map(Err)),
        }
    }
    let charts: HashSet<_> =
        folders.iter().filter(|folder| folder.join("Chart.yaml").is_file()).map(|chart| real(chart)).collect();
    let patches: HashSet<_> = folders.iter().flat_map(|folder| patches_of(folder)).collect();
    let mut seen = HashSet::new();
    let mut sort = |path: PathBuf| {
        let folder = real(path.parent().unwrap_or(root));
        let is_in_chart = folder.ancestors().any(|folder| charts.contains(folder));
        let target = real(&path);
        let found = if patches.contains(&target) { Found::Patch } else { Found::InFolder { path, is_in_chart } };
        seen.insert(target).then_some(found)
    };
    files.into_iter().filter_map(|file| file.map_or_else(|fault| Some(Found::Unreadable(fault)), &mut sort)).collect()
}

/// So that a glob means the same for absolute and relative paths.
fn from_here(path: &Path) -> &Path {
    path.strip_prefix(&*HERE).unwrap_or(path)
}

fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn is_manifest(path: &Path) -> bool {
    path.extension().is_some_and(|found| ["yaml", "yml", "json"].iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// `None` where nothing is lost: a link back to a folder above, or one to nothing that is not named like a manifest.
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

/// The files that a folder's kustomization names as patches.
fn patches_of(folder: &Path) -> Vec<PathBuf> {
    let mut patches = Vec::new();
    for source in KUSTOMIZATIONS.iter().filter_map(|name| Source::read(&folder.join(name)).ok()) {
        for document in read_all(&source.text).unwrap_or_default() {
            let lists = document.root().fields(["patches", "patchesStrategicMerge", "patchesJson6902"]);
            let paths = lists
                .into_iter()
                .flat_map(|list| list.items())
                .filter_map(|patch| patch.as_str().or(patch.get("path").as_str()));
            patches.extend(paths.map(|path| real(&folder.join(path))));
        }
    }
    patches
}
