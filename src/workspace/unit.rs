//! A set of files whose objects are applied together.

use std::sync::Arc;

use super::file::{File, Object};
use super::inventory::{Inventory, Naming};
use super::origins::Origins;
use super::questions::Target;
use super::surroundings::Surroundings;
use crate::bundle::{Bundle, Recording};
use crate::judge::Context;
use crate::manifest::Diagnostic;
use crate::manifest::objects::Role;
use crate::page::Samples;
use crate::resource::ObjectName;
use crate::text::without_mark;
use crate::value::{Json, Map, Set};

/// A unit is made from these parts.
#[derive(Debug, Default)]
pub struct Parts {
    /// Findings call the unit by this label, such as `overlay deploy/prod`. Loose files have none.
    pub label: Option<Arc<str>>,
    /// The files whose objects are checked. A rendered unit has one, which holds the renderer's output.
    pub files: Vec<Arc<File>>,
    /// Files that only add classes and servers.
    pub bundle: Vec<Arc<File>>,
    /// The origins say where the objects of a rendered unit come from.
    pub origins: Option<Origins>,
    /// An agent's questions set these fields at install. A unit that is no agent has `None`.
    pub install_targets: Option<Vec<Target>>,
    /// The names of the source files whose objects are reported. With `None`, all are.
    pub selected: Option<Set<Arc<str>>>,
    /// The recordings are listed by the name that each MCPServer has in `files` or `bundle`.
    pub recordings: Map<ObjectName, Arc<Recording>>,
    /// Findings about the unit itself, before any policy is applied.
    pub findings: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct Unit {
    pub parts: Parts,
    pub(super) inventory: Inventory,
}

/// A page of a unit, and where it stands in the unit's files.
#[derive(Clone, Copy)]
pub struct UnitPage<'u> {
    pub file: &'u File,
    /// The page's index among the objects of `file`.
    pub position: usize,
    pub object: &'u Object,
}

impl Unit {
    pub fn new(parts: Parts, surroundings: &Surroundings) -> Unit {
        // Install puts all of an agent's objects into one namespace, whatever they say.
        let naming = Naming { namespace: surroundings.namespace.clone(), is_forced: parts.install_targets.is_some() };
        let mut inventory = Inventory::new(naming, surroundings);
        if parts.has_neighbours() {
            let targets = parts.install_targets.as_deref().unwrap_or_default();
            // A render is the whole truth about what it holds, so --bundle only fills its gaps.
            inventory.fill(&parts.files, &parts.bundle, parts.origins.is_some(), targets);
        }
        inventory.add_recordings(&parts.recordings);
        Unit { parts, inventory }
    }

    /// Makes the unit of one text, for the library's functions.
    pub fn of_text(text: &str) -> (Unit, Arc<File>) {
        let file = Arc::new(File::new("", without_mark(text)));
        (Unit::new(Parts { files: vec![file.clone()], ..Parts::default() }, &Surroundings::default()), file)
    }

    /// Returns a context in which pages see this unit's classes and servers.
    pub fn context<'c>(&'c self, context: Context<'c>) -> Context<'c> {
        Context { neighbours: &self.inventory, ..context }
    }

    /// Returns a page's classes and servers. `page` is its applied name.
    pub fn bundle<'u>(&'u self, page: &'u ObjectName) -> Bundle<'u> {
        Bundle::of(page, &self.inventory)
    }

    /// Returns `data` with the recorded results of a page's tools added, or `None` where no result was recorded.
    pub fn recorded_samples(&self, name: &ObjectName, page: Json, data: Option<&Samples>) -> Option<Samples> {
        if self.parts.recordings.values().all(|recording| recording.results.is_empty()) {
            return None;
        }
        let bundle = self.bundle(name);
        let mut samples = data.cloned().unwrap_or_default();
        for tool in page.get("spec").get("tools").items().filter_map(Json::as_str) {
            if let Some(offer) = bundle.first_offer(tool)
                && let Some(recording) = bundle.recording(&offer.server.name)
                && let Some(results) = recording.results.get(offer.tool.name())
            {
                samples.add_recorded(tool, results);
            }
        }
        Some(samples)
    }

    /// Returns the name that an object has once it is applied.
    pub fn applied_name(&self, written: &ObjectName) -> ObjectName {
        self.inventory.applied_name(written)
    }

    /// Returns the files that an author edits.
    pub fn sources(&self) -> &[Arc<File>] {
        self.parts.origins.as_ref().map_or(&self.parts.files, |origins| &origins.sources)
    }

    /// Returns the pages whose source files are selected.
    pub fn selected_pages(&self) -> Vec<UnitPage<'_>> {
        let mut pages = Vec::new();
        for file in &self.parts.files {
            for (position, object) in file.objects().iter().enumerate() {
                if object.role == Role::Page && self.is_selected(&self.source_of(file, position).name) {
                    pages.push(UnitPage { file, position, object });
                }
            }
        }
        pages
    }

    pub fn is_selected(&self, file: &str) -> bool {
        self.parts.selected.as_ref().is_none_or(|selected| selected.contains(file))
    }
}

impl Parts {
    /// Whether any file may hold a class or server. Without one, no file need be parsed before it is checked.
    pub fn has_neighbours(&self) -> bool {
        self.files.iter().chain(&self.bundle).any(|file| file.may_hold_neighbours())
    }
}
