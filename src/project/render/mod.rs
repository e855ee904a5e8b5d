//! Renders overlays and charts with the real programs, and keeps each result until one of its files changes.

mod helm;
mod kustomize;
mod program;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::contents::{Content, Contents, Stamp, stamp};
use super::plan::{Plan, PlannedUnit, Recipe};
use crate::files::folders::Listing;
use crate::files::parallel::in_order;
use crate::files::source::Source;
use crate::finding::{Code, Finding};
use crate::manifest::Diagnostic;
use crate::manifest::objects::mentions_us;
use crate::text::one_line;
use crate::value::{self, Map};
use crate::workspace::{File, Origins, Parts, State};

const MAX_CAUSE: usize = 600;

/// A larger source is not searched for the place of a value.
const MAX_SOURCE_BYTES: u64 = 4 << 20;

#[derive(Default)]
pub struct Renders {
    /// The key is the unit's label. A unit that can hold none of our kinds has no render.
    by_unit: Map<String, (Vec<Option<Stamp>>, Option<Render>)>,
}

struct Render {
    root: Arc<File>,
    sources: Vec<Arc<File>>,
    /// The error says why there is no output.
    output: Result<Output, String>,
    /// The syntax errors in the sources, where the render has failed.
    unreadable: Vec<Diagnostic>,
}

struct Output {
    file: Arc<File>,
    /// The source that the renderer names for each object.
    of_objects: Vec<Option<Arc<File>>>,
}

impl Renders {
    pub fn refresh(&mut self, plan: &Plan, contents: &Contents, namespace: &str) {
        let mut before = std::mem::take(&mut self.by_unit);
        let mut outdated = Vec::new();
        for unit in plan.units.iter().filter(|unit| !matches!(unit.recipe, Recipe::Agent)) {
            let stamps: Vec<_> = unit.members.iter().map(|path| stamp(path)).collect();
            match before.swap_remove_entry(&unit.label) {
                Some((label, known)) if known.0 == stamps => _ = self.by_unit.insert(label, known),
                _ => outdated.push((unit, stamps)),
            }
        }
        let render = |(unit, stamps): (&PlannedUnit, _)| {
            (unit.label.clone(), (stamps, Render::of(unit, &plan.listing, contents, namespace)))
        };
        in_order(outdated, render, |(label, result)| _ = self.by_unit.insert(label, result));
    }

    /// Returns `None` for a unit that can hold none of our kinds.
    pub fn parts(&self, unit: &PlannedUnit, unreadable: &mut Vec<Diagnostic>) -> Option<Parts> {
        let label = unit.label.as_str();
        let render = self.by_unit.get(label)?.1.as_ref()?;
        let mut origins =
            Origins { entry_file: render.root.clone(), sources: render.sources.clone(), of_objects: Vec::new() };
        let mut parts = Parts::default();
        match &render.output {
            Ok(Output { file, of_objects }) => {
                parts.files.push(file.clone());
                origins.of_objects.clone_from(of_objects);
            }
            Err(cause) => {
                let problem = format!("the {label} was not rendered, so nothing in it was checked: {cause}");
                let help = match unit.recipe {
                    Recipe::Chart(_) => {
                        "make it render with helm template, or name its values under charts in .agentui.yaml"
                    }
                    _ => "make it render with kubectl kustomize, or pipe your own render into agentui check -",
                };
                let finding = Finding::new(Code::NotRendered, value::Path::default(), problem, help);
                parts.findings.push(Diagnostic::new(render.root.name.clone(), None, finding));
                unreadable.extend(render.unreadable.iter().cloned());
            }
        }
        Some(Parts { label: Some(label.into()), origins: Some(origins), ..parts })
    }
}

impl Render {
    fn of(unit: &PlannedUnit, listing: &Listing, contents: &Contents, namespace: &str) -> Option<Render> {
        if !can_hold_our_kinds(unit, contents) {
            return None;
        }
        let mut sources = Map::default();
        for path in &unit.members {
            sources.extend(read_source(unit, path, listing).map(|file| (path, file)));
        }
        let root_name = listing.file(&unit.marker).path.to_string_lossy().into_owned();
        let output = run(unit, namespace, &root_name).map(|(output, origins)| {
            let source = |path: &Option<PathBuf>| sources.get(path.as_ref()?).cloned();
            Output { file: output.into(), of_objects: origins.iter().map(source).collect() }
        });

        let mut unreadable = Vec::new();
        if output.is_err() && matches!(unit.recipe, Recipe::Kustomization { .. }) {
            let broken = sources.values().filter(|file| mentions_us(file.text()) && file.state() == State::Broken);
            unreadable.extend(broken.flat_map(|file| file.remainder().unreadable.clone()));
        }
        Some(Render {
            root: sources.get(&unit.marker).cloned().unwrap_or_else(|| File::new(root_name, "").into()),
            sources: sources.into_values().collect(),
            output: output.map_err(|error| one_line(&format!("{error:#}"), MAX_CAUSE)),
            unreadable,
        })
    }
}

fn run(unit: &PlannedUnit, namespace: &str, name: &str) -> Result<(File, Vec<Option<PathBuf>>)> {
    match &unit.recipe {
        Recipe::Kustomization { obstacle: Some(obstacle), .. } => bail!("{obstacle}"),
        Recipe::Chart(values) => helm::render(values, namespace, name),
        _ => kustomize::render(&unit.folder, name),
    }
}

/// Reads a source from the disk, as the renderer does. An editor's unsaved text does not count.
fn read_source(unit: &PlannedUnit, path: &Path, listing: &Listing) -> Option<Arc<File>> {
    path.metadata().ok().filter(|file| file.len() <= MAX_SOURCE_BYTES)?;
    let Source { name, text, .. } = Source::read(&listing.file(path).path).ok()?;
    let is_chart = matches!(unit.recipe, Recipe::Chart(_));
    Some(Arc::new(if is_chart { File::in_chart(name, &text) } else { File::new(name, text) }))
}

fn can_hold_our_kinds(unit: &PlannedUnit, contents: &Contents) -> bool {
    if let Recipe::Kustomization { may_have_lost_ours, .. } = unit.recipe {
        return may_have_lost_ours
            || unit.members.iter().any(|path| match contents.get(path) {
                Content::Text(file) => mentions_us(file.text()),
                Content::Unreadable { .. } => true,
                Content::Archive(_) | Content::Foreign { .. } => false,
            });
    }
    // A library chart renders nothing of its own.
    let description = std::fs::read_to_string(&unit.marker).unwrap_or_default();
    let documents = value::file::read_all(&description).unwrap_or_default();
    let is_library = documents.iter().any(|document| document.root().get("type").as_str() == Some("library"));
    !is_library && unit.members.iter().any(|path| declares_our_kind(&String::from_utf8_lossy(&unpacked(path))))
}

/// Whether a text has a line that gives one of our kinds to an object. A role or a webhook only names the group.
fn declares_our_kind(text: &str) -> bool {
    let gives_our_version = |line: &str| line.contains("apiVersion") && line.contains(crate::resource::GROUP);
    text.lines().any(gives_our_version)
        || (text.contains("kind: AgentUI") && !text.contains("CustomResourceDefinition"))
}

/// Returns a file's bytes, or those inside it if it is a packed subchart.
fn unpacked(path: &Path) -> Vec<u8> {
    let bytes = if path.ends_with("NOTES.txt") { Vec::new() } else { std::fs::read(path).unwrap_or_default() };
    #[cfg(feature = "authoring")]
    if path.extension().is_some_and(|extension| extension == "tgz") {
        use std::io::Read;
        /// Helm refuses a chart that unpacks to more.
        const MAX_CHART_BYTES: u64 = 100 << 20;
        let mut inside = Vec::new();
        let _ = flate2::read::GzDecoder::new(bytes.as_slice()).take(MAX_CHART_BYTES).read_to_end(&mut inside);
        return inside;
    }
    bytes
}
