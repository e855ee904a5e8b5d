//! Turns the paths that a user gives into units: it reads the files, and runs the renderers.
//!
//! Every command that reads manifests loads them here. A project remembers what it has read, so that the preview and
//! the editor pay only for what has changed.

mod agent;
mod agent_manifest;
#[cfg(feature = "authoring")]
pub mod archive;
mod contents;
mod criteria;
mod kustomizations;
mod plan;
pub mod recordings;
mod render;
pub mod settings_file;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
pub use contents::{Content, Contents, Stamp, stamp};
pub use criteria::{Criteria, LoadedCriteria};
pub use plan::{Options, Plan};
use plan::{PlannedUnit, Recipe};
use recordings::Recordings;
use render::Renders;

use crate::files::folders::Found;
use crate::files::parallel::in_order;
use crate::files::source::STDIN;
use crate::manifest::Diagnostic;
use crate::value::Set;
use crate::workspace::{File, Parts, State, Surroundings, Unit};

pub struct Project {
    pub options: Options,
    pub contents: Contents,
    renders: Renders,
    recordings: Recordings,
}

#[derive(Default)]
pub struct Loaded {
    pub units: Vec<Unit>,
    /// The files that could not be read at all.
    pub unreadable: Vec<Diagnostic>,
    /// The files of `--bundle` from which a class or server may be missing.
    pub broken_bundle: Vec<Diagnostic>,
    /// How many files in folders do not parse, and mention none of our kinds.
    pub foreign: usize,
}

/// A loaded file comes with the unit that it is judged in.
pub type LoadedFile = (Unit, Arc<File>);

impl Project {
    pub fn new(options: Options) -> Project {
        Project {
            options,
            contents: Contents::default(),
            renders: Renders::default(),
            recordings: Recordings::default(),
        }
    }

    /// Searches the paths, and reads the files that are new or have changed.
    pub fn plan(&mut self) -> Result<Plan> {
        Plan::make(&self.options, &mut self.contents)
    }

    /// Returns each file that the units depend on, with the state that it has now.
    pub fn stamps(&self, plan: &Plan) -> Vec<(PathBuf, Option<Stamp>)> {
        let own = plan.loose.iter().chain(&plan.bundle).filter(|found| self.contents.is_or_was_ours(&found.real));
        let members = plan.units.iter().flat_map(|unit| &unit.members).map(|path| plan.listing.file(path));
        let paths: Set<_> =
            own.cloned().chain(members).map(|found| found.path).chain(self.recordings.paths()).collect();
        paths.into_iter().map(|path| (path.clone(), stamp(&path))).collect()
    }

    /// Renders each overlay and chart whose files have changed on disk.
    pub fn render(&mut self, plan: &Plan) {
        self.renders.refresh(plan, &self.contents, &self.options.surroundings.namespace);
    }

    /// Makes the units from what has been read and rendered.
    pub fn units(&self, plan: &Plan) -> Loaded {
        let mut loaded = Loaded { unreadable: plan.listing.unreadable.clone(), ..Loaded::default() };
        let bundle = self.bundle_files(plan, plan.bundle.iter(), &mut loaded.broken_bundle);
        let mut all_parts = Vec::new();
        let (piped, loose): (Vec<_>, Vec<_>) = plan.loose.iter().partition(|found| found.path == *STDIN);
        for group in [piped, loose] {
            let mut files = Vec::new();
            for found in group {
                match self.contents.get(&found.real) {
                    Content::Text(file) => files.push(file),
                    Content::Archive(bytes) => all_parts.extend(unpack(found, &bytes, &mut loaded)),
                    Content::Unreadable { fault, .. } => loaded.unreadable.push(*fault),
                    Content::Foreign { is_broken } => loaded.foreign += usize::from(is_broken),
                }
            }
            if !files.is_empty() {
                let names: Set<_> = files.iter().map(|file| file.name.clone()).collect();
                let bundle = bundle.iter().filter(|file| !names.contains(&file.name)).cloned().collect();
                all_parts.push((Parts { files, bundle, ..Parts::default() }, None));
            }
        }

        // A file of --bundle that belongs to some unit is that unit's alone.
        let unclaimed = plan.bundle.iter().filter(|found| !plan.is_claimed(&found.real));
        let for_rendered = self.bundle_files(plan, unclaimed, &mut Vec::new());
        for planned in &plan.units {
            all_parts.extend(self.parts_of(planned, plan, &for_rendered, &mut loaded));
        }

        let parsed_first = all_parts.iter().map(|(parts, _)| parts).filter(|parts| parts.has_neighbours());
        in_order(
            parsed_first.flat_map(|parts| &parts.files).filter(|file| !file.is_parsed()),
            |file| file.objects().len(),
            drop,
        );
        for (_, path) in &self.options.tools {
            loaded.unreadable.extend(self.recordings.read(path).err().map(|fault| *fault));
        }
        for (mut parts, namespace) in all_parts {
            loaded.unreadable.extend(self.recordings.attach(&mut parts, &self.options.tools));
            let own = namespace.map(|namespace| Surroundings { namespace, ..self.options.surroundings.clone() });
            loaded.units.push(Unit::new(parts, own.as_ref().unwrap_or(&self.options.surroundings)));
        }
        loaded
    }

    /// Returns the parts of an agent, overlay or chart, and its namespace if it has one of its own.
    fn parts_of(
        &self,
        planned: &PlannedUnit,
        plan: &Plan,
        bundle: &[Arc<File>],
        loaded: &mut Loaded,
    ) -> Option<(Parts, Option<String>)> {
        let name_of = |path: &PathBuf| Arc::from(plan.listing.file(path).path.to_string_lossy());
        let selected = planned.selected.as_ref().map(|paths| paths.iter().map(name_of).collect());
        let parts = match &planned.recipe {
            Recipe::Agent => agent::from_folder(planned, &plan.listing, &self.contents, &mut loaded.unreadable),
            Recipe::Kustomization { .. } | Recipe::Chart(_) => {
                Parts { bundle: bundle.to_vec(), ..self.renders.parts(planned, &mut loaded.unreadable)? }
            }
        };
        let namespace = if let Recipe::Chart(values) = &planned.recipe { values.namespace.clone() } else { None };
        Some((Parts { selected, ..parts }, namespace))
    }

    /// Returns the files of `--bundle` that may matter, and adds to `broken` those that may have lost a class or server.
    fn bundle_files<'f>(
        &self,
        plan: &Plan,
        all: impl Iterator<Item = &'f Found>,
        broken: &mut Vec<Diagnostic>,
    ) -> Vec<Arc<File>> {
        let mut files = Vec::new();
        for found in all {
            // The faults of a file that is checked too are reported with its pages.
            let is_checked = plan.listing.files.contains_key(&found.real);
            match self.contents.get(&found.real) {
                Content::Text(file) if found.is_named || plan.is_whole(&found.real, &file) => {
                    if !is_checked && file.state() == State::Broken && file.may_hold_neighbours() {
                        broken.extend(file.remainder().unreadable.first().cloned());
                    }
                    files.push(file);
                }
                Content::Unreadable { fault, .. } if !is_checked => broken.push(*fault),
                _ => {}
            }
        }
        files
    }

    /// Loads one file as it stands, with the rest of its agent and the files of `--bundle`, and renders nothing.
    pub fn load_alone(&mut self, path: &Path) -> Result<Result<LoadedFile, Vec<Diagnostic>>> {
        self.options.paths = vec![path.to_owned()];
        let mut plan = self.plan()?;
        let found = Found::new(path.to_owned(), true);
        plan.units.retain(|unit| matches!(unit.recipe, Recipe::Agent) && unit.packs(&found.real));
        plan.loose = if plan.units.is_empty() { vec![found.clone()] } else { Vec::new() };
        self.contents.read_all(std::slice::from_ref(&found), false);
        let Loaded { mut units, mut unreadable, broken_bundle, .. } = self.units(&plan);
        unreadable.extend(broken_bundle);
        Ok(match (units.pop(), self.contents.get(&found.real)) {
            (Some(unit), Content::Text(file)) if unreadable.is_empty() => Ok((unit, file)),
            _ if unreadable.is_empty() => {
                let name = path.to_string_lossy().into();
                Err(vec![Diagnostic::unreadable(name, "this is no manifest", "name the file that holds the page")])
            }
            _ => Err(unreadable),
        })
    }
}

#[cfg(feature = "authoring")]
fn unpack(found: &Found, bytes: &[u8], loaded: &mut Loaded) -> Vec<(Parts, Option<String>)> {
    let name = found.path.to_string_lossy();
    match archive::agents(&name, bytes) {
        Ok(agents) => agents.into_iter().map(|parts| (parts, None)).collect(),
        Err(error) => {
            let problem =
                format!("cannot read this packed agent: {}", crate::text::escaped(&format!("{error:#}"), 500));
            loaded.unreadable.push(Diagnostic::unreadable(
                name.into(),
                problem,
                "pack the agent again, or check its folder",
            ));
            Vec::new()
        }
    }
}

#[cfg(not(feature = "authoring"))]
fn unpack(found: &Found, _: &[u8], loaded: &mut Loaded) -> Vec<(Parts, Option<String>)> {
    let name = found.path.to_string_lossy().into();
    let help = "use the agentui of a release's archive, and not that of the image";
    loaded.unreadable.push(Diagnostic::unreadable(name, "this build reads no packed agent", help));
    Vec::new()
}
