//! A folder in which the editor has files open, with the units that those files belong to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::OpenDocument;
use crate::manifest::Diagnostic;
use crate::project::{Criteria, Loaded, LoadedCriteria, Options, Plan, Project};
use crate::value::Set;
use crate::workspace::{File, Unit};

/// Returns what the flags say together with the settings file that is nearest to a folder.
pub type ReadSettings = Box<dyn Fn(&Path) -> Result<(Options, Criteria), Box<Diagnostic>>>;

/// How much has to be done again. Each step includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Refresh {
    Nothing,
    /// A document's text has changed.
    Check,
    /// The units must hold the latest text of every document.
    Rebuild,
    /// Files have changed on disk.
    Search,
    /// A document was opened or saved.
    Render,
}

pub struct OpenProject {
    /// The folder that is searched, or a single file that lies in none.
    root: PathBuf,
    project: Project,
    /// The documents whose text stands in for that on disk.
    pinned: Set<PathBuf>,
    /// The error says why the settings, or a file that they name, cannot be read.
    pub analysis: Result<Analysis, Box<Diagnostic>>,
}

pub struct Analysis {
    pub criteria: LoadedCriteria,
    pub plan: Plan,
    pub loaded: Loaded,
}

impl OpenProject {
    pub fn open(root: PathBuf, documents: &[&OpenDocument], read_settings: &ReadSettings) -> OpenProject {
        let mut project = Project::new(Options::default());
        let mut pinned = Set::default();
        let analysis = Analysis::search(&root, &mut project, &mut pinned, documents, read_settings);
        let mut open = OpenProject { root, project, pinned, analysis };
        open.make_units(true);
        open
    }

    pub fn refresh(&mut self, refresh: Refresh, documents: &[&OpenDocument], read_settings: &ReadSettings) {
        let is_new = |document: &&OpenDocument| document.is_ours && !self.pinned.contains(&document.path);
        if refresh >= Refresh::Search || documents.iter().any(is_new) {
            self.analysis = Analysis::search(&self.root, &mut self.project, &mut self.pinned, documents, read_settings);
        } else {
            let keeps_units = documents.iter().all(|document| self.leaves_units_alone(document));
            pin(&mut self.project, &mut self.pinned, documents);
            if keeps_units && refresh == Refresh::Check {
                return;
            }
        }
        self.make_units(refresh == Refresh::Render);
    }

    /// Whether a document's last edit can have changed no findings but its own. That is true of most edits of a page.
    fn leaves_units_alone(&self, document: &OpenDocument) -> bool {
        let Some(before) = self.project.contents.text(&document.path).filter(|_| self.pinned.contains(&document.path))
        else {
            return true;
        };
        let now = &document.readable;
        let names = |file: &File| file.objects().iter().map(|object| object.name.clone()).collect::<Vec<_>>();
        let holds_only_pages = |file: &File| !file.may_hold_neighbours() && !file.remainder().has_list;
        Arc::ptr_eq(&before, now)
            || (holds_only_pages(&before) && holds_only_pages(now) && names(&before) == names(now))
    }

    fn make_units(&mut self, renders: bool) {
        let Ok(analysis) = &mut self.analysis else { return };
        if renders {
            self.project.render(&analysis.plan);
        }
        analysis.loaded = self.project.units(&analysis.plan);
    }
}

impl Analysis {
    fn search(
        root: &Path,
        project: &mut Project,
        pinned: &mut Set<PathBuf>,
        documents: &[&OpenDocument],
        read_settings: &ReadSettings,
    ) -> Result<Analysis, Box<Diagnostic>> {
        pin(project, pinned, documents);
        let (options, criteria) = read_settings(root)?;
        // An open file counts even if it has never been saved, unless the user has asked to leave it out.
        let named = pinned.iter().filter(|path| !options.excludes.leaves_out(path)).cloned();
        let paths = root.is_dir().then(|| root.to_owned()).into_iter().chain(named).collect();
        project.options = Options { paths, ..options };
        let mut plan = project.plan().map_err(|error| {
            Diagnostic::unreadable(root.to_string_lossy().into(), format!("{error:#}"), "correct the settings")
        })?;

        let is_open = |path: &PathBuf| documents.iter().any(|document| document.path == *path);
        plan.units.retain(|unit| documents.iter().any(|document| unit.members.contains(&document.path)));
        if !plan.loose.iter().any(|found| is_open(&found.real)) {
            plan.loose.clear();
        }
        Ok(Analysis { criteria: criteria.load()?, plan, loaded: Loaded::default() })
    }

    /// Returns the units that a document is part of, each with the name that the document has there.
    pub fn units_of(&self, document: &OpenDocument) -> Vec<(&Unit, String)> {
        let name = self.plan.listing.file(&document.path).path.to_string_lossy().into_owned();
        let mut units = Vec::new();
        for unit in self.loaded.units.iter().filter(|unit| unit.sources().iter().any(|file| *file.name == name)) {
            units.push((unit, name.clone()));
        }
        units
    }
}

/// Puts the text of each open document of ours in place of the disk's, and gives the closed ones back.
fn pin(project: &mut Project, pinned: &mut Set<PathBuf>, documents: &[&OpenDocument]) {
    for closed in pinned.iter().filter(|path| !documents.iter().any(|document| document.path == **path)) {
        project.contents.unpin(closed);
    }
    pinned.retain(|path| documents.iter().any(|document| document.path == *path));
    for document in documents {
        if document.is_ours || pinned.contains(&document.path) {
            project.contents.pin(&document.path, document.readable.clone());
            pinned.insert(document.path.clone());
        }
    }
}
