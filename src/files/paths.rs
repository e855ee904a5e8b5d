//! One file under its several names.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The working directory, without links.
pub static HERE: LazyLock<PathBuf> = LazyLock::new(|| real(Path::new(".")));

/// Returns the path without links, or as it is where it leads nowhere.
pub fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Returns an absolute path relative to the working directory, if it lies below that.
pub fn from_here(path: &Path) -> &Path {
    path.strip_prefix(&*HERE).unwrap_or(path)
}
