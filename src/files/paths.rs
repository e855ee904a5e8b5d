//! One file under its several names.

use std::fs;
use std::path::{Component, Path, PathBuf};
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

/// Returns the folder in which this name stands, without links.
pub fn folder_of(file: &Path) -> PathBuf {
    real(Path::new(".").join(file).parent().unwrap_or(file))
}

/// Returns the way from a folder to a path. Both must be absolute, and the folder must have no links.
pub fn relative(path: &Path, folder: &Path) -> PathBuf {
    let shared = path.components().zip(folder.components()).take_while(|(one, other)| one == other).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(path.components().skip(shared)).collect();
    if way.as_os_str().is_empty() { ".".into() } else { way }
}

/// Returns an absolute path as findings show it: from the working folder, unless the two share only the root.
pub fn shown(path: &Path) -> PathBuf {
    let shares_a_folder = path.components().nth(1) == HERE.components().nth(1);
    if shares_a_folder { relative(path, &HERE) } else { path.to_owned() }
}
