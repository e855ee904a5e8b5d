//! Sorts the files that were found into units.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ignore::WalkBuilder;

use super::agent;
use super::agent_manifest::{AgentManifest, MANIFEST};
use super::contents::Contents;
use super::kustomizations::{self, Inputs, Kustomizations};
use crate::files::folders::{Excludes, Found, Listing};
use crate::files::paths::{HERE, folder_of, real, relative, shown};
use crate::files::source::STDIN;
use crate::manifest::objects::mentions_neighbours;
use crate::resource::PAGE_KIND;
use crate::value::{Map, Set};
use crate::workspace::{File, Surroundings};

pub const CHART_FILE: &str = "Chart.yaml";

#[derive(Clone, Default)]
pub struct Options {
    /// The files and folders to check.
    pub paths: Vec<PathBuf>,
    pub excludes: Excludes,
    /// Files and folders with more classes and servers.
    pub bundle: Vec<PathBuf>,
    /// The saved tool list of each MCPServer, by its name.
    pub tools: Vec<(String, PathBuf)>,
    pub surroundings: Surroundings,
    /// The sets of values to render charts with. A chart that has none here gets its defaults.
    pub charts: Vec<ChartValues>,
    /// The folder of the settings file, if there is one.
    pub settings_folder: Option<PathBuf>,
    /// The folder at which the paths in units' labels start, if it is not the working folder.
    pub labels_from: Option<PathBuf>,
}

#[derive(Debug, Clone, Default)]
pub struct ChartValues {
    /// The chart's folder, without links.
    pub chart: PathBuf,
    pub files: Vec<PathBuf>,
    pub release: Option<String>,
    pub namespace: Option<String>,
}

pub struct Plan {
    pub listing: Listing,
    pub units: Vec<PlannedUnit>,
    /// The files that belong to no agent, overlay or chart.
    pub loose: Vec<Found>,
    pub bundle: Vec<Found>,
    /// Each file of a unit is listed with its use there. That covers units which are not checked, too.
    uses: Map<PathBuf, Use>,
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Whole,
    /// A patch, or another file that holds no whole object.
    Part,
    InChart,
}

pub struct PlannedUnit {
    pub recipe: Recipe,
    /// Findings call the unit by this label, such as `overlay deploy/prod`.
    pub label: String,
    pub folder: PathBuf,
    /// The file that makes the folder a unit.
    pub marker: PathBuf,
    /// Every file that goes into the unit. No path has links.
    pub members: Set<PathBuf>,
    /// The members whose objects are reported. With `None`, all are.
    pub selected: Option<Set<PathBuf>>,
}

pub enum Recipe {
    Agent,
    Kustomization {
        obstacle: Option<String>,
        /// The overlay is broken in a project that has our kinds, so it may be meant to hold them.
        may_have_lost_ours: bool,
    },
    Chart(ChartValues),
}

impl Options {
    fn in_label(&self, path: &Path) -> String {
        self.labels_from.as_ref().map_or_else(|| shown(path), |start| relative(path, start)).display().to_string()
    }

    fn chart_label(&self, values: &ChartValues) -> String {
        let files = values.files.iter().map(|file| self.in_label(file));
        let release = values.release.iter().map(|name| format!("release {name}"));
        let namespace = values.namespace.iter().map(|name| format!("namespace {name}"));
        let details: Vec<_> = files.chain(release).chain(namespace).collect();
        let with = if details.is_empty() { "" } else { " with " };
        format!("chart {}{with}{}", self.in_label(&values.chart), details.join(" and "))
    }
}

impl PlannedUnit {
    pub fn packs(&self, real_path: &Path) -> bool {
        agent::packed_files(&self.folder).iter().any(|path| real(path) == real_path)
    }
}

impl Plan {
    pub fn make(options: &Options, contents: &mut Contents) -> Result<Plan> {
        ensure!(options.bundle.iter().all(|path| path != STDIN), "--bundle takes a file or folder, not standard input");
        let listing = options.excludes.find(&options.paths)?;
        let of_bundle = options.excludes.find(&options.bundle)?;
        let mut plan = Plan { listing, units: Vec::new(), loose: Vec::new(), bundle: Vec::new(), uses: Map::default() };
        plan.listing.unreadable.extend(of_bundle.unreadable);
        for found in of_bundle.files.into_values() {
            plan.bundle.push(plan.listing.files.get(&found.real).cloned().unwrap_or(found));
        }

        let all = plan.listing.files.values().chain(&plan.bundle).filter(|found| found.path != *STDIN);
        let one_in_each_folder: Map<_, _> = all.map(|found| (found.path.parent(), &found.path)).collect();
        let mut folders = Set::default();
        for file in one_in_each_folder.values() {
            folders.extend(folder_of(file).ancestors().map(Path::to_owned));
        }
        plan.add_agents(&folders, options);
        plan.add_charts(&folders, options);
        plan.add_kustomizations(&folders, options, contents)?;

        plan.loose = plan.listing.files.values().filter(|found| !plan.is_claimed(&found.real)).cloned().collect();
        contents.read_all(&plan.loose, true);
        contents.read_all(&plan.bundle, false);
        plan.select(options, contents);
        Ok(plan)
    }

    pub fn is_claimed(&self, real_path: &Path) -> bool {
        self.uses.contains_key(real_path)
    }

    /// Whether a file holds its objects as they are applied, which a patch or a template does not.
    pub fn is_whole(&self, real_path: &Path, file: &File) -> bool {
        match self.uses.get(real_path) {
            None | Some(Use::Whole) => true,
            Some(Use::InChart) => !file.text().contains("{{"),
            Some(Use::Part) => false,
        }
    }

    fn add_agents(&mut self, folders: &Set<PathBuf>, options: &Options) {
        let mut agents: Set<_> = folders.iter().filter(|folder| folder.join(MANIFEST).is_file()).cloned().collect();
        let mut dependencies = Set::default();
        let mut done = 0;
        while let Some(folder) = agents.get_index(done).cloned() {
            done += 1;
            let marker = real(&folder.join(MANIFEST));
            let members: Set<_> =
                [marker.clone()].into_iter().chain(files_below(&folder.join(agent::OBJECTS))).collect();
            self.uses.extend(members.iter().map(|path| (path.clone(), Use::Whole)));
            // A dependency is installed with its agent, also from a folder that a search passes over.
            if self.listing.files.contains_key(&marker) || dependencies.contains(&folder) {
                for dependency in AgentManifest::dependencies_of(&folder) {
                    agents.insert(dependency.clone());
                    dependencies.insert(dependency);
                }
            }
            self.units.push(PlannedUnit {
                recipe: Recipe::Agent,
                label: format!("agent {}", options.in_label(&folder)),
                folder,
                marker,
                members,
                selected: Some(Set::default()),
            });
        }
        for unit in self.units.iter_mut().filter(|unit| dependencies.contains(&unit.folder)) {
            unit.selected = None;
        }
    }

    fn add_charts(&mut self, folders: &Set<PathBuf>, options: &Options) {
        let is_chart = |folder: &Path| folder.join(CHART_FILE).is_file();
        let is_subchart = |folder: &Path| {
            folder.parent().is_some_and(|parent| parent.ends_with("charts") && parent.parent().is_some_and(is_chart))
        };
        let mut charts: Set<_> = folders.iter().filter(|folder| is_chart(folder) && !is_subchart(folder)).collect();
        // A file of values may lie outside its chart.
        let uses_found_file =
            |values: &&ChartValues| values.files.iter().any(|file| self.listing.files.contains_key(file));
        charts.extend(options.charts.iter().filter(uses_found_file).map(|values| &values.chart));
        for folder in charts {
            let files = chart_files(folder);
            let mut sets: Vec<_> = options.charts.iter().filter(|values| values.chart == *folder).cloned().collect();
            if sets.is_empty() {
                sets.push(ChartValues { chart: folder.clone(), ..ChartValues::default() });
            }
            for values in sets {
                let members: Set<_> = files.iter().chain(&values.files).cloned().collect();
                self.uses.extend(members.iter().map(|path| (path.clone(), Use::InChart)));
                self.units.push(PlannedUnit {
                    label: options.chart_label(&values),
                    recipe: Recipe::Chart(values),
                    folder: folder.clone(),
                    marker: real(&folder.join(CHART_FILE)),
                    members,
                    selected: Some(Set::default()),
                });
            }
        }
    }

    fn add_kustomizations(&mut self, folders: &Set<PathBuf>, options: &Options, contents: &mut Contents) -> Result<()> {
        // kustomize reads no file above its kustomization, so a file with none above it is in no overlay.
        let mut starts: Vec<_> =
            folders.iter().filter(|folder| kustomizations::file_in(folder).is_some()).cloned().collect();
        let searched: Vec<_> = options.paths.iter().map(|path| real(path)).collect();
        let roots: Set<_> = starts.iter().map(|folder| project_root(folder, options)).collect();
        for root in roots.into_iter().filter(|root| !searched.iter().any(|path| root.starts_with(path))) {
            let others = options.excludes.find(&[root])?.files.into_values();
            starts.extend(
                others
                    .filter(|found| kustomizations::is_kustomization(&found.path))
                    .map(|found| folder_of(&found.path)),
            );
        }
        let all = Kustomizations::read(starts);
        let has_ours = LazyCell::new(|| all.mention_us());
        for folder in all.roots() {
            let inputs = all.all_inputs(folder);
            for file in &inputs.files {
                let own_use = if inputs.resources.contains(file) { Use::Whole } else { Use::Part };
                self.uses.entry(file.clone()).or_insert(own_use);
            }
            let selected = Some(self.reach(&all, &inputs, contents));
            let marker = kustomizations::file_in(folder).map(|path| real(&path)).unwrap_or_default();
            let recipe =
                Recipe::Kustomization { obstacle: inputs.obstacle, may_have_lost_ours: inputs.is_broken && *has_ours };
            let label = format!("overlay {}", options.in_label(folder));
            self.units.push(PlannedUnit {
                recipe,
                label,
                folder: folder.clone(),
                marker,
                members: inputs.files,
                selected,
            });
        }
        Ok(())
    }

    /// Returns the files of an overlay that the found files bear on: a page on itself, anything else on its whole base.
    fn reach(&self, all: &Kustomizations, inputs: &Inputs, contents: &mut Contents) -> Set<PathBuf> {
        let found: Vec<_> = inputs.files.iter().filter_map(|path| self.listing.files.get(path)).cloned().collect();
        let mut reach = Set::default();
        for file in found {
            if reach.contains(&file.real) && !kustomizations::is_kustomization(&file.path) {
                continue;
            }
            if inputs.resources.contains(&file.real) && holds_only_pages(&file, contents) {
                reach.insert(file.real);
                continue;
            }
            for folder in inputs.included.iter().filter(|folder| all.names(folder, &file.real)) {
                reach.extend(all.all_inputs(folder).files);
            }
            if reach.len() == inputs.files.len() {
                break;
            }
        }
        reach
    }

    /// Decides what is reported of each unit, drops the units of which nothing is, and reads the files of the others.
    fn select(&mut self, options: &Options, contents: &mut Contents) {
        let listing = &self.listing;
        for unit in &mut self.units {
            let Some(selected) = &mut unit.selected else { continue };
            if !matches!(unit.recipe, Recipe::Kustomization { .. }) {
                let mut found = unit.members.iter().filter_map(|path| listing.files.get(path));
                selected.extend(found.clone().map(|found| found.real.clone()));
                if found.any(|found| !holds_only_pages(found, contents)) {
                    selected.clone_from(&unit.members);
                }
            }
            let is_left_out = |path: &PathBuf| !listing.files.contains_key(path) && options.excludes.leaves_out(path);
            selected.retain(|path| *path == unit.marker || !is_left_out(path));
            if selected.len() == unit.members.len() {
                unit.selected = None;
            }
        }
        let has_found_file = |unit: &PlannedUnit| unit.members.iter().any(|path| listing.files.contains_key(path));
        self.units.retain(|unit| unit.selected.is_none() || has_found_file(unit));
        let read = self.units.iter().filter(|unit| !matches!(unit.recipe, Recipe::Chart(_)));
        let members: Set<_> = read.flat_map(|unit| &unit.members).collect();
        contents.read_all(&members.into_iter().map(|path| listing.file(path)).collect::<Vec<_>>(), false);
    }
}

fn holds_only_pages(found: &Found, contents: &mut Contents) -> bool {
    contents.read_all(std::slice::from_ref(found), false);
    let holds = |text: &str| text.contains(&format!("kind: {PAGE_KIND}")) && !mentions_neighbours(text);
    contents.text(&found.real).is_some_and(|file| holds(file.text()))
}

/// Returns the folder in which to look for the overlays of a kustomization.
fn project_root(kustomization: &Path, options: &Options) -> PathBuf {
    let repository = kustomization.ancestors().find(|folder| folder.join(".git").exists());
    let working = [options.settings_folder.as_deref(), Some(&*HERE)].into_iter().flatten();
    let root = repository.into_iter().chain(working).find(|folder| kustomization.starts_with(folder));
    root.or(kustomization.parent()).unwrap_or(kustomization).to_owned()
}

/// Returns the files that Helm may read. A chart at the top of a repository leaves the other folders to themselves.
fn chart_files(chart: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        [CHART_FILE, "values.yaml", "values.schema.json"].iter().map(|name| real(&chart.join(name))).collect();
    files.retain(|path| path.is_file());
    for folder in ["templates", "charts", "crds", "files"] {
        files.extend(files_below(&chart.join(folder)));
    }
    files
}

/// Returns every file below a folder, hidden ones too, without links.
fn files_below(folder: &Path) -> Vec<PathBuf> {
    let walk = WalkBuilder::new(folder).standard_filters(false).follow_links(true).sort_by_file_name(Ord::cmp).build();
    walk.flatten().filter(|entry| entry.path().is_file()).map(|entry| real(entry.path())).collect()
}
