//! Reads an agent's `oap.yaml`, for the fields that its questions set and the agents that it embeds.

use std::path::{Component, Path, PathBuf};

use crate::files::paths::real;
use crate::files::source::Source;
use crate::finding::{Code, Finding};
use crate::manifest::Diagnostic;
use crate::value::file::read_all;
use crate::value::{At, Json};
use crate::workspace::File;
use crate::workspace::questions::{self, Target};

pub const MANIFEST: &str = "oap.yaml";

/// A manifest holds what we need of an `oap.yaml`.
#[derive(Default)]
pub struct AgentManifest {
    /// The agent's questions set these fields at install.
    pub install_targets: Vec<Target>,
    /// The folders of the agents that this one embeds.
    pub dependencies: Vec<PathBuf>,
    /// Each of these errors names a dependency that the platform refuses.
    pub errors: Vec<Diagnostic>,
}

impl AgentManifest {
    /// Reads the manifest at `path`, which belongs to the agent in the folder `agent`.
    pub fn read(path: &Path, agent: &Path) -> Result<AgentManifest, Box<Diagnostic>> {
        let source = Source::read(path)?;
        let file = File::new(source.name, source.text);
        let documents = read_all(file.text()).map_err(|fault| Box::new(file.diagnose(fault)))?;
        let mut manifest = AgentManifest::default();
        for document in &documents {
            manifest.install_targets.extend(questions::targets(document.root()));
            for entry in document.root().get("requires").get("agents").items() {
                manifest.add_dependency(&file, agent, entry.get("path"));
            }
        }
        Ok(manifest)
    }

    /// Returns the folders of the agents that this one embeds, or none if its manifest cannot be read.
    pub fn dependencies_of(agent: &Path) -> Vec<PathBuf> {
        AgentManifest::read(&agent.join(MANIFEST), agent).unwrap_or_default().dependencies
    }

    fn add_dependency(&mut self, file: &File, agent: &Path, path: Json) {
        if path.is_null() {
            return;
        }
        if let Some(folder) = path.as_str().and_then(|path| dependency_folder(agent, path)) {
            self.dependencies.push(folder);
            return;
        }
        let problem = "this dependency is no agent's folder below this one";
        let help = format!("name a folder that has an {MANIFEST}, with no link and no \"..\" on the way");
        let finding = Finding::new(Code::InvalidAgent, At::from(path).path(), problem, help);
        let place = path.span().map(|span| file.place(&span));
        self.errors.push(Diagnostic::new(file.name.clone(), place, finding));
    }
}

/// Returns `None` for a path that the platform refuses: one that leads out, through a link, or to no agent.
fn dependency_folder(agent: &Path, written: &str) -> Option<PathBuf> {
    let folder: PathBuf = agent.join(written).components().collect();
    let goes_up = folder.components().any(|part| part == Component::ParentDir);
    let is_below = folder != agent && folder.starts_with(agent) && !goes_up;
    let has_no_link = real(&folder) == folder;
    (is_below && has_no_link && folder.join(MANIFEST).is_file()).then_some(folder)
}
