//! An agent as the platform packs it: an `oap.yaml`, and the files `manifests/*.yaml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::agent_manifest::{AgentManifest, MANIFEST};
use super::contents::{Content, Contents};
use super::plan::PlannedUnit;
use crate::files::folders::Listing;
use crate::files::paths::real;
use crate::finding::{Code, Finding};
use crate::manifest::Diagnostic;
use crate::manifest::objects::Role;
use crate::resource::{MAX_NAME, NeighbourKind};
use crate::text::quoted_up_to;
use crate::value::{self, Set};
use crate::workspace::questions::Target;
use crate::workspace::{File, Object, Parts};

pub const OBJECTS: &str = "manifests";

/// Returns the files that are packed, in the order in which they are.
pub fn packed_files(agent: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(agent.join(OBJECTS)).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).collect();
    files.retain(|path| path.as_os_str().as_encoded_bytes().ends_with(b".yaml") && path.is_file());
    files.sort();
    files
}

/// Makes the parts of the agent in a folder. `members` are its `oap.yaml` and all files below `manifests`.
pub fn from_folder(
    PlannedUnit { label, folder, members, .. }: &PlannedUnit,
    listing: &Listing,
    contents: &Contents,
    unreadable: &mut Vec<Diagnostic>,
) -> Parts {
    let packed: Set<_> = packed_files(folder).iter().map(|path| real(path)).collect();
    let mut files = Vec::new();
    for path in &packed {
        match contents.get(path) {
            Content::Text(file) => files.push(file),
            Content::Unreadable { fault, .. } => unreadable.push(*fault),
            Content::Archive(_) | Content::Foreign { .. } => {}
        }
    }
    let manifest_path = real(&folder.join(MANIFEST));
    let skipped = members.iter().filter(|path| !packed.contains(*path) && **path != manifest_path);
    let skipped: Vec<_> = skipped.filter_map(|path| contents.text(path)).collect();

    let found = listing.file(&manifest_path);
    let manifest = AgentManifest::read(&found.path, folder).unwrap_or_else(|fault| {
        unreadable.push(*fault);
        AgentManifest::default()
    });
    let manifest_name = found.path.to_string_lossy();
    let mut parts = assemble(label.clone(), &manifest_name, manifest.install_targets, files, &skipped);
    parts.findings.extend(manifest.errors);
    parts
}

/// Makes the parts of an agent from the files that are packed, and those that the packer skips.
///
/// A finding about the agent as a whole is reported at the file `manifest_name`.
pub fn assemble(
    label: String,
    manifest_name: &str,
    install_targets: Vec<Target>,
    files: Vec<Arc<File>>,
    skipped: &[Arc<File>],
) -> Parts {
    let mut findings = packing_errors(manifest_name, &files);
    findings.extend(outside_objects(&files, skipped));
    Parts { label: Some(label.into()), files, install_targets: Some(install_targets), findings, ..Parts::default() }
}

fn packing_errors(manifest_name: &str, files: &[Arc<File>]) -> Vec<Diagnostic> {
    let error = |file_name: &str, problem: String, help: &str| {
        let finding = Finding::new(Code::InvalidAgent, value::Path::default(), problem, help);
        Diagnostic::new(file_name.into(), None, finding)
    };
    let mut errors = Vec::new();
    for file in files.iter().filter(|file| file.remainder().has_list) {
        errors.push(error(&file.name, "an agent cannot hold a List".into(), "separate its items with \"---\""));
    }
    let classes = files.iter().flat_map(|file| file.objects()).filter(|object| object.class.is_some()).count();
    if classes != 1 && !files.iter().any(|file| file.remainder().may_hide_class) {
        let problem = format!("the agent's files {OBJECTS}/*.yaml hold {classes} AgentClasses");
        errors.push(error(manifest_name, problem, "keep exactly one there; .yml, .json and subfolders are not packed"));
    }
    errors
}

/// Tells of what the class names and no packed file holds, and of pages that only a skipped file holds.
fn outside_objects(files: &[Arc<File>], skipped: &[Arc<File>]) -> Vec<Diagnostic> {
    let key = |object: &Object| (object.role, object.name.name.clone());
    let packed: Set<_> = files.iter().flat_map(|file| file.objects()).map(key).collect();
    let mut named = Set::default();
    for class in files.iter().flat_map(|file| file.objects()).filter_map(|object| object.class.as_ref()) {
        named.extend(class.page.clone().map(|page| (Role::Page, page)));
        named.extend(class.server_names().map(|server| (Role::Neighbour(NeighbourKind::Server), server.to_owned())));
    }

    let help = format!("move it to a file that matches {OBJECTS}/*.yaml");
    let mut findings = Vec::new();
    for file in skipped {
        for object in file.objects().iter().filter(|object| !packed.contains(&key(object))) {
            let (code, problem) = if named.swap_remove(&key(object)) {
                (
                    Code::NotPacked,
                    "the agent's class names this object, but this file is never packed, so no session starts",
                )
            } else if object.role == Role::Page {
                (Code::FileNotChecked, "this file is never packed, so its page was not checked")
            } else {
                continue;
            };
            findings.push(at_field(file, object, &["metadata", "name"], code, problem.into(), &help));
        }
    }
    if files.iter().any(|file| file.remainder().is_broken) {
        return findings;
    }
    for file in files {
        for object in file.objects() {
            let Some(page) = object.class.as_ref().and_then(|class| class.page.clone()) else { continue };
            let page = (Role::Page, page);
            if named.contains(&page) && !packed.contains(&page) {
                let problem =
                    format!("AgentUI {} is not in this agent, so it was not checked", quoted_up_to(&page.1, MAX_NAME));
                let help = "add it to the agent, or correct the ref; without it, no session starts";
                findings.push(at_field(
                    file,
                    object,
                    &["spec", "agentUI", "ref"],
                    Code::BundleNotChecked,
                    problem,
                    help,
                ));
            }
        }
    }
    findings
}

fn at_field(file: &File, object: &Object, keys: &[&str], code: Code, problem: String, help: &str) -> Diagnostic {
    let path = value::Path::of_keys(keys);
    let place = path.follow(file.document(object).root()).0.span().map(|span| file.place(&span));
    let finding = Finding::new(code, path, problem, help);
    Diagnostic { name: Some(object.name.name.clone()), ..Diagnostic::new(file.name.clone(), place, finding) }
}
