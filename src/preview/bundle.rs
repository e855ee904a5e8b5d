//! The classes and servers among a preview's files, each as it could last be read.

use std::path::{Path, PathBuf};

use super::workspace::{Stamp, stamp};
use crate::files::bundle::read_survey;
use crate::files::folders::Found;
use crate::manifest::{Diagnostic, Inventory, Survey};
use crate::value::Map;

#[derive(Default)]
pub struct BundleFiles {
    files: Map<PathBuf, BundleFile>,
}

struct BundleFile {
    found: Found,
    stamp: Option<Stamp>,
    survey: Survey,
    fault: Option<Box<Diagnostic>>,
}

impl BundleFiles {
    /// Takes these as all the files that there are, and reads those that are new or have changed.
    pub fn set(&mut self, all: impl IntoIterator<Item = Found>) {
        let mut known = std::mem::take(&mut self.files);
        for found in all {
            let Some(path) = found.path().map(Path::to_owned) else { continue };
            let file = known.swap_remove(&path).unwrap_or_else(|| BundleFile::read(found, &path));
            self.files.insert(path, file);
        }
        self.refresh();
    }

    pub fn refresh(&mut self) {
        for (path, file) in self.files.iter_mut().filter(|(path, file)| file.stamp != stamp(path)) {
            let last_good = std::mem::take(&mut file.survey);
            *file = BundleFile::read(file.found.clone(), path);
            if file.fault.is_some() && file.stamp.is_some() {
                file.survey = last_good;
            }
        }
    }

    /// Returns the files whose next save may change the findings of a page in another.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|(_, file)| file.survey.has_neighbours() || file.fault.is_some()).map(|(path, _)| path)
    }

    pub fn faults(&self) -> impl Iterator<Item = &Diagnostic> {
        self.files.values().filter_map(|file| file.fault.as_deref())
    }

    pub fn inventory(&self, namespace: &str) -> Inventory {
        Inventory::new(self.files.values().map(|file| &file.survey), namespace)
    }
}

impl BundleFile {
    fn read(found: Found, path: &Path) -> BundleFile {
        let (stamp, result) = (stamp(path), read_survey(found.clone()));
        // A file that has left its folder is no fault.
        let fault =
            if stamp.is_some() || matches!(found, Found::Named(_)) { result.as_ref().err().cloned() } else { None };
        BundleFile { found, stamp, survey: result.unwrap_or_default(), fault }
    }
}
