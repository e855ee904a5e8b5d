//! The files that are whole only once a tool has rendered them: Helm's templates and kustomize's patches.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::paths::real;
use super::source::Source;
use crate::value::file::read_all;

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

#[derive(Default)]
pub struct Unrendered {
    surveyed: HashSet<PathBuf>,
    charts: HashSet<PathBuf>,
    patches: HashSet<PathBuf>,
}

impl Unrendered {
    /// Looks for a chart and a kustomization in this folder and in those above it. The path must have no links.
    pub fn survey(&mut self, folder: &Path) {
        for folder in folder.ancestors() {
            if !self.surveyed.insert(folder.to_owned()) {
                return;
            }
            if folder.join("Chart.yaml").is_file() {
                self.charts.insert(folder.to_owned());
            }
            self.patches.extend(patches_of(folder));
        }
    }

    pub fn is_in_chart(&self, file: &Path) -> bool {
        !self.charts.is_empty() && folder_of(file).ancestors().any(|folder| self.charts.contains(folder))
    }

    /// The path must have no links.
    pub fn is_patch(&self, file: &Path) -> bool {
        self.patches.contains(file)
    }
}

/// Returns the folder in which this name stands, without links.
pub fn folder_of(file: &Path) -> PathBuf {
    real(Path::new(".").join(file).parent().unwrap_or(file))
}

/// Returns the files that a folder's kustomization names as patches.
fn patches_of(folder: &Path) -> Vec<PathBuf> {
    let mut patches = Vec::new();
    let files = KUSTOMIZATIONS.iter().map(|name| folder.join(name)).filter(|path| path.is_file());
    for source in files.filter_map(|path| Source::read(&path).ok()) {
        for document in read_all(&source.text).unwrap_or_default() {
            let lists = document.root().fields(["patches", "patchesStrategicMerge", "patchesJson6902"]);
            for patch in lists.into_iter().flat_map(|list| list.items()) {
                patches.extend(patch.as_str().or(patch.get("path").as_str()).map(|path| real(&folder.join(path))));
            }
        }
    }
    patches
}
