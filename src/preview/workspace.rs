//! The files behind a preview, each with the last state of it that could be read.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::bundle::BundleFiles;
use super::fills::Events;
use super::snapshot::{self, digest};
use crate::catalog::Catalog;
use crate::clock::today;
use crate::files::bundle::read_samples;
use crate::files::folders::{Entry, Excludes, Found};
use crate::files::source::Source;
use crate::files::{read_catalog, read_policy};
use crate::judge::Context;
use crate::manifest::{Checker, Diagnostic, Parsed};
use crate::page::Samples;
use crate::policy::Policy;
use crate::resource::PAGE_KIND;
use crate::value::Map;

/// A folder is searched every few seconds, and this one is vast and holds no page of the author's.
const NEVER_SEARCHED: &str = "node_modules/";

pub struct Files {
    /// A manifest, or a folder of them.
    pub pages: PathBuf,
    pub exclude: Excludes,
    /// Files and folders with more classes and servers.
    pub bundle: Vec<PathBuf>,
    pub namespace: String,
    pub catalogs: Vec<PathBuf>,
    pub policy: Option<PathBuf>,
    pub data: Option<PathBuf>,
    pub events: Option<PathBuf>,
    pub components: Option<PathBuf>,
}

pub struct Workspace {
    files: Files,
    catalog: Catalog,
    policy: Policy,
    bundle: BundleFiles,
    samples: Samples,
    events: String,
    /// By name. A browser can ask for these and for no other file.
    manifests: Map<Arc<str>, Manifest>,
    /// What each file last gave to the list, so that only changed files are read for the next.
    listed: Map<PathBuf, (Stamp, Vec<Value>)>,
}

struct Manifest {
    path: PathBuf,
    /// Its last text that held a page, and the names of the pages in that.
    last_good: String,
    names: Vec<String>,
}

/// What a browser wants to see.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Question {
    file: String,
    name: String,
    /// It tells apart two pages of one name in the file.
    index: usize,
    /// How many of the recorded frames have been played. Absent means all.
    played: Option<usize>,
    /// Events that come after those.
    pasted: Vec<String>,
    /// The version that it has.
    pub seen: String,
}

impl Workspace {
    /// Fails on a file that cannot be read, but not on a fault in a manifest: that is shown.
    pub fn open(mut files: Files) -> Result<Self, Vec<Diagnostic>> {
        files.exclude = files.exclude.and(NEVER_SEARCHED);
        let mut workspace = Workspace {
            files,
            catalog: Catalog::builtin(),
            policy: Policy::default(),
            bundle: BundleFiles::default(),
            samples: Samples::default(),
            events: String::new(),
            manifests: Map::default(),
            listed: Map::default(),
        };
        let mut faults = workspace.read_companions();
        let named = [&workspace.files.pages].into_iter().chain(&workspace.files.bundle).filter(|path| !path.is_dir());
        faults.extend(named.filter_map(|path| Source::read(path).err()).map(|fault| *fault));
        if faults.is_empty() { Ok(workspace) } else { Err(faults) }
    }

    pub fn components(&self) -> Option<String> {
        Some(Source::read(self.files.components.as_ref()?).ok()?.text)
    }

    /// Every page, and each file that looks like one and has never parsed.
    pub fn list(&mut self) -> Vec<Value> {
        let all = self.files.exclude.find(std::slice::from_ref(&self.files.pages)).unwrap_or_default();
        let of_bundle = Excludes::default().and(NEVER_SEARCHED).find(&self.files.bundle).unwrap_or_default();
        self.bundle.set(all.iter().cloned().chain(of_bundle));
        let mut before = std::mem::take(&mut self.listed);
        for found in all {
            let Some((path, stamp)) = found.path().and_then(|path| Some((path.to_owned(), stamp(path)?))) else {
                continue;
            };
            let entries = match before.swap_remove(&path) {
                Some((old_stamp, entries)) if old_stamp == stamp => entries,
                _ => self.list_file(found),
            };
            self.listed.insert(path, (stamp, entries));
        }
        self.listed.values().flat_map(|(_, entries)| entries.clone()).collect()
    }

    fn list_file(&mut self, found: Found) -> Vec<Value> {
        let (source, is_named) = match found.read() {
            Entry::Manifest { source, is_named } => (source, is_named),
            // Its last good page stays on show, under the fault.
            Entry::Unreadable { fault, .. } => {
                return self
                    .manifests
                    .get(&fault.file)
                    .map(|manifest| manifest.listed(&fault.file))
                    .unwrap_or_default();
            }
            Entry::Skipped(_) => return Vec::new(),
        };
        let is_known = is_named || self.manifests.contains_key(&source.name);
        if !is_known && !source.text.contains(PAGE_KIND) {
            return Vec::new();
        }
        let new = || Manifest { path: source.path.clone(), last_good: String::new(), names: Vec::new() };
        let manifest = self.manifests.entry(source.name.clone()).or_insert_with(new);
        let has_no_page = matches!(manifest.take_in(&source), Ok(false));
        if has_no_page && !is_named { Vec::new() } else { manifest.listed(&source.name) }
    }

    /// Differs whenever the answer could. `None` for a file that was never listed.
    pub fn version(&self, question: &Question) -> Option<String> {
        let Files { catalogs, policy, data, events, components, .. } = &self.files;
        let paths =
            [&self.manifests.get(question.file.as_str())?.path].into_iter().chain(catalogs).chain(self.bundle.paths());
        let stamps: Vec<_> =
            paths.chain(policy).chain(data).chain(events).chain(components).map(|path| stamp(path)).collect();
        Some(digest(&(stamps, today(), &question.name, question.index, question.played, &question.pasted)))
    }

    pub fn snapshot(&mut self, question: &Question, version: String) -> Value {
        let mut faults = self.read_companions();
        let Some((file, manifest)) =
            self.manifests.get_full_mut(question.file.as_str()).map(|(_, file, manifest)| (file, manifest))
        else {
            return Value::Null;
        };
        let read = Source::read(&manifest.path).and_then(|source| manifest.take_in(&source));
        let is_current = matches!(read, Ok(true));
        faults.extend(read.map_or_else(
            |fault| Some(*fault),
            |has_page| {
                let help = format!("check that it has kind: {PAGE_KIND}");
                (!has_page).then(|| Diagnostic::unreadable(file.clone(), "the file holds no page", help))
            },
        ));

        self.bundle.refresh();
        faults.extend(self.bundle.faults().filter(|fault| fault.file != *file).cloned());
        let inventory = self.bundle.inventory(&self.files.namespace);
        let (policy, samples) = (&self.policy, Some(&self.samples));
        let checker =
            Checker::new(Context { policy, today: today(), samples, ..Context::new(&self.catalog) }, &inventory);
        let parsed = Parsed::read(file, &manifest.last_good);
        let index = question.find_in(&manifest.names);
        let events = Events { recorded: &self.events, played: question.played, pasted: &question.pasted };
        let mut answer = json!({"page": null, "verdicts": [], "findings": []});
        if let Some((document, mut checked)) = index.and_then(|index| checker.pages(&parsed).nth(index)) {
            if is_current {
                faults.extend(parsed.remainder.unreadable.iter().cloned());
                checked.diagnostics.extend(inventory.notes_on_definitions(std::slice::from_ref(&checked.name)));
            } else {
                // Their lines are those of a text that is gone.
                checked.diagnostics.clear();
            }
            answer = snapshot::of_page(document.clone().into_owned(), &checked, checker.context, &events);
        }
        answer["fileFaults"] = faults.iter().map(|fault| snapshot::finding(fault, None)).collect();
        answer["isMissing"] = (index.is_none() && !manifest.names.is_empty()).into();
        answer["isCurrent"] = is_current.into();
        answer["version"] = version.into();
        answer["catalog"] = self.catalog.to_json();
        answer["data"] = self.samples.to_json();
        answer["recording"] = self.files.events.as_ref().map(|path| digest(&stamp(path))).into();
        answer["components"] = self.files.components.as_ref().map(|path| digest(&stamp(path))).into();
        answer
    }

    /// Reads all files but the manifests again. One with a fault keeps its last good content.
    fn read_companions(&mut self) -> Vec<Diagnostic> {
        let Files { catalogs, policy, data, events, components, .. } = &self.files;
        let results = [
            read_catalog(catalogs).map(|catalog| self.catalog = catalog),
            read_policy(Policy::default(), policy.as_deref()).map(|loaded| self.policy = loaded.policy),
            data.iter().try_for_each(|path| read_samples(path).map(|samples| self.samples = samples)),
            events.iter().try_for_each(|path| Source::read(path).map(|source| self.events = source.text)),
            components.iter().try_for_each(|path| Source::read(path).map(drop)),
        ];
        results.into_iter().filter_map(|result| Some(*result.err()?)).collect()
    }
}

impl Question {
    fn find_in(&self, names: &[String]) -> Option<usize> {
        if names.get(self.index).is_some_and(|name| *name == self.name || self.name.is_empty()) {
            return Some(self.index);
        }
        names.iter().position(|name| *name == self.name)
    }
}

impl Manifest {
    /// Returns one entry for each page. A file that has never had one gets one entry, where its faults can show.
    fn listed(&self, file: &str) -> Vec<Value> {
        let names = self.names.iter().map(String::as_str).chain(self.names.is_empty().then_some(""));
        // With the process's id, a browser can tell a renamed file from a preview that was started on another.
        let run = std::process::id();
        names.enumerate().map(|(index, name)| json!({"file": file, "index": index, "name": name, "run": run})).collect()
    }

    /// Keeps the text if it holds a page, and says whether it does.
    fn take_in(&mut self, source: &Source) -> Result<bool, Box<Diagnostic>> {
        let parsed = Parsed::read(&source.name, &source.text);
        if let Some(fault) = parsed.fatal_fault() {
            return Err(fault.clone().into());
        }
        let names: Vec<_> = parsed.survey.page_names().map(str::to_owned).collect();
        if names.is_empty() {
            return Ok(false);
        }
        self.names = names;
        self.last_good.clone_from(&source.text);
        Ok(true)
    }
}

pub type Stamp = (u64, u64, i64, i64);

/// Returns what changes with each save, also with one that swaps the file or sets its time back.
pub fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().ok().map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
}
