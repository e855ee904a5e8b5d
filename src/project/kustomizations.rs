//! Reads kustomizations, only to learn which files each one uses. Rendering them is left to kustomize itself.

use std::path::{Path, PathBuf};

use crate::files::paths::real;
use crate::files::source::Source;
use crate::manifest::objects::mentions_us;
use crate::text::quoted_up_to;
use crate::value::file::read_all;
use crate::value::{Json, Map, Set};

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The lists whose entries are whole objects, or folders that give such.
const RESOURCE_LISTS: [&str; 3] = ["resources", "bases", "components"];
/// The lists whose entries configure kustomize's own transformers, and may name further files.
const PLUGIN_LISTS: [&str; 3] = ["transformers", "generators", "validators"];
const OTHER_LISTS: [&str; 3] = ["patchesStrategicMerge", "configurations", "crds"];

/// A kustomization may have these keys too. Any further key is a mistake, such as `resource`.
const OTHER_KEYS: &str = "apiVersion kind metadata namespace namePrefix nameSuffix labels commonLabels commonAnnotations \
    patches patchesJson6902 replacements replicas images imageTags vars sortOptions openapi buildMetadata generatorOptions \
    configMapGenerator secretGenerator helmGlobals helmCharts helmChartInflationGenerator";

const MAX_SHOWN_REFERENCE: usize = 200;

/// Returns the kustomization of a folder, if it has one.
pub fn file_in(folder: &Path) -> Option<PathBuf> {
    FILE_NAMES.iter().map(|name| folder.join(name)).find(|path| path.is_file())
}

pub fn is_kustomization(file: &Path) -> bool {
    FILE_NAMES.iter().any(|name| file.ends_with(name))
}

/// The inputs are the files that a kustomization names, or all that it uses through others. No path has links.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    /// Every file, the kustomizations themselves included.
    pub files: Set<PathBuf>,
    /// The files that hold whole objects, and not patches or settings.
    pub resources: Set<PathBuf>,
    /// The folders of the included kustomizations.
    pub included: Set<PathBuf>,
    /// Why kustomize must not be run on this, if it must not.
    pub obstacle: Option<String>,
    /// A kustomization has a syntax error, an unknown key or a path that leads nowhere, so files may be missing here.
    pub is_broken: bool,
}

/// The kustomizations of a project, by their folders.
#[derive(Default)]
pub struct Kustomizations(Map<PathBuf, Inputs>);

impl Kustomizations {
    /// Reads the kustomizations in these folders, and all that those include.
    pub fn read(mut folders: Vec<PathBuf>) -> Kustomizations {
        let mut all = Map::default();
        while let Some(folder) = folders.pop() {
            if !all.contains_key(&folder) {
                let inputs = Inputs::read(&folder);
                folders.extend(inputs.included.iter().cloned());
                all.insert(folder, inputs);
            }
        }
        all.sort_keys();
        Kustomizations(all)
    }

    /// Returns the folders of the kustomizations that no other includes.
    pub fn roots(&self) -> Vec<&PathBuf> {
        let included: Set<_> = self.0.values().flat_map(|inputs| &inputs.included).collect();
        self.0.keys().filter(|folder| !included.contains(folder)).collect()
    }

    /// Returns all that a kustomization uses, also through those that it includes.
    pub fn all_inputs(&self, folder: &Path) -> Inputs {
        let mut all = Inputs::default();
        all.included.insert(folder.to_owned());
        let mut done = 0;
        while let Some(next) = all.included.get_index(done) {
            let own = self.0.get(next).cloned().unwrap_or_default();
            all.files.extend(own.files);
            all.resources.extend(own.resources);
            all.included.extend(own.included);
            all.obstacle = all.obstacle.or(own.obstacle);
            all.is_broken |= own.is_broken;
            done += 1;
        }
        all
    }

    /// Whether any of the kustomizations lists a file that mentions one of our kinds.
    pub fn mention_us(&self) -> bool {
        let mut resources = self.0.values().flat_map(|inputs| &inputs.resources);
        resources.any(|path| Source::read(path).is_ok_and(|source| mentions_us(&source.text)))
    }

    /// Whether the kustomization in this folder is this file, or names it itself.
    pub fn names(&self, folder: &Path, file: &Path) -> bool {
        self.0.get(folder).is_some_and(|inputs| inputs.files.contains(file))
    }
}

impl Inputs {
    fn read(folder: &Path) -> Inputs {
        let mut inputs = Inputs::default();
        let Some(path) = file_in(folder) else { return inputs };
        inputs.files.insert(real(&path));
        // kustomize will say what is wrong with a file that cannot be read.
        let text = Source::read(&path).map(|source| source.text).unwrap_or_default();
        let documents = read_all(&text).unwrap_or_default();
        inputs.is_broken = documents.is_empty();
        for document in documents {
            inputs.is_broken |= !document.root().keys().all(is_known_key);
            inputs.add_kustomization(folder, document.root());
        }
        inputs
    }

    fn add_kustomization(&mut self, folder: &Path, kustomization: Json) {
        let entries = |keys| kustomization.fields(keys).into_iter().flat_map(Json::items).filter_map(Json::as_str);
        for reference in entries(RESOURCE_LISTS) {
            let file = self.add(folder, reference);
            self.resources.extend(file);
        }
        for reference in entries(OTHER_LISTS).filter(|entry| !is_inline(entry)) {
            self.add(folder, reference);
        }
        for entry in entries(PLUGIN_LISTS) {
            let file = if is_inline(entry) { None } else { self.add(folder, entry) };
            let text = file.and_then(|path| Source::read(&path).ok()).map(|source| source.text);
            for plugin in read_all(text.as_deref().unwrap_or(entry)).unwrap_or_default() {
                self.add_files_of(folder, plugin.root());
            }
        }
        let lists = kustomization.fields([
            "patches",
            "patchesJson6902",
            "replacements",
            "configMapGenerator",
            "secretGenerator",
        ]);
        for entry in lists.into_iter().flat_map(Json::items).chain([kustomization.get("openapi")]) {
            self.add_files_of(folder, entry);
        }
    }

    /// Adds the files that a patch, a generator or a transformer reads.
    fn add_files_of(&mut self, folder: &Path, entry: Json) {
        let listed = entry.fields(["paths", "files", "envs"]).into_iter().flat_map(Json::items);
        let replacements = entry.get("replacements").items().map(|replacement| replacement.get("path"));
        let single = entry.fields(["path", "env", "targetFilePath"]);
        for reference in single.into_iter().chain(listed).chain(replacements).filter_map(Json::as_str) {
            if !is_inline(reference) {
                // A generator's file may be written as KEY=PATH.
                self.add(folder, reference.split_once('=').map_or(reference, |(_, path)| path));
            }
        }
    }

    /// Adds a file or an included folder. Returns the path if it is that of a file.
    fn add(&mut self, folder: &Path, reference: &str) -> Option<PathBuf> {
        let path = real(&folder.join(reference));
        let shown = quoted_up_to(reference, MAX_SHOWN_REFERENCE);
        if is_remote(reference) {
            self.obstacle.get_or_insert(format!("it uses {shown}, and nothing is fetched from the network"));
        } else if path.is_file() {
            self.files.insert(path.clone());
            return Some(path);
        } else if file_in(&path).is_some() {
            self.included.insert(path);
        } else {
            self.is_broken = true;
            // kustomize may take a path that leads nowhere for the address of a repository.
            self.obstacle.get_or_insert(format!("{shown} is neither a file here nor a folder with a kustomization"));
        }
        None
    }
}

fn is_known_key(key: &str) -> bool {
    let mut known =
        [RESOURCE_LISTS, PLUGIN_LISTS, OTHER_LISTS].into_iter().flatten().chain(OTHER_KEYS.split_whitespace());
    known.any(|known| known == key)
}

fn is_inline(entry: &str) -> bool {
    entry.contains('\n') || entry.trim_start().starts_with('{')
}

fn is_remote(reference: &str) -> bool {
    reference.contains("://")
        || ["git@", "git::", "github.com/", "github.com:"].iter().any(|start| reference.starts_with(start))
}
