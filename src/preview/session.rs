//! The project behind a preview. It is loaded again whenever one of its files has changed.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fills::Events;
use super::fix_command::FixCommand;
use super::snapshot::{self, digest};
use crate::clock::today;
use crate::files::source::Source;
use crate::finding::Severity;
use crate::manifest::Diagnostic;
use crate::manifest::objects::Role;
use crate::project::{Criteria, LoadedCriteria, Options, Project, Stamp, stamp};
use crate::resource::PAGE_KIND;
use crate::value::{Map, Path, Set};
use crate::workspace::{Unit, UnitPage};

/// A folder is searched every few seconds, and this one is vast and holds no page of the author's.
const NEVER_SEARCHED: &str = "node_modules/";

pub struct Files {
    pub options: Options,
    pub criteria: Criteria,
    pub events: Option<PathBuf>,
    pub components: Option<PathBuf>,
    pub fix_command: FixCommand,
}

pub struct Session {
    files: Files,
    project: Project,
    /// The criteria and the events keep their last good content while a file has an error.
    criteria: LoadedCriteria,
    events: String,
    units: Vec<Arc<Unit>>,
    unreadable: Vec<Diagnostic>,
    /// The files that the units were made from, as they were then.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
}

/// A page is its unit, namespace and name. Its file only tells apart two pages that share all three.
#[derive(Serialize, Deserialize, Default, Hash)]
#[serde(default)]
pub struct PageId {
    unit: String,
    namespace: String,
    /// The name is empty for a file of which no page can be read.
    name: String,
    file: String,
}

/// A question says what a browser wants to see.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Question {
    #[serde(flatten)]
    page: PageId,
    /// How many of the recorded frames have been played. Absent means all.
    played: Option<usize>,
    /// Events that come after those.
    pasted: Vec<String>,
    /// The version that the browser has.
    pub seen: String,
}

/// A listed page has its id and its unit with it.
struct Listed<'s> {
    id: PageId,
    unit: &'s Arc<Unit>,
    page: UnitPage<'s>,
}

impl Session {
    /// Fails on a file that cannot be read, but not on a fault in a manifest: that is shown.
    pub fn open(mut files: Files) -> Result<Result<Session, Vec<Diagnostic>>> {
        files.options.excludes = files.options.excludes.and(NEVER_SEARCHED);
        let criteria = match files.criteria.load() {
            Ok(criteria) => criteria,
            Err(fault) => return Ok(Err(vec![*fault])),
        };
        let mut session = Session {
            project: Project::new(files.options.clone()),
            files,
            criteria,
            events: String::new(),
            units: Vec::new(),
            unreadable: Vec::new(),
            stamps: Vec::new(),
        };
        session.reload()?;
        let mut faults = session.read_companions();
        let named = session.files.options.paths.iter().chain(&session.files.options.bundle);
        faults.extend(
            named.filter(|path| !path.exists()).filter_map(|path| Source::read(path).err()).map(|fault| *fault),
        );
        Ok(if faults.is_empty() { Ok(session) } else { Err(faults) })
    }

    pub fn components(&self) -> Option<String> {
        Some(Source::read(self.files.components.as_ref()?).ok()?.text)
    }

    /// Returns every page, and an entry without a name for each file or unit of which no page can be read.
    pub fn list(&mut self) -> Vec<PageId> {
        // The flags have been good for one load, so no later one fails.
        let _ = self.reload();
        let mut pages: Vec<_> = self.pages().into_iter().map(|listed| listed.id).collect();
        let without_pages = self.units.iter().flat_map(|unit| &unit.parts.files).filter(|file| {
            let is_named = self.files.options.paths.iter().any(|path| *path == *file.name);
            is_named || (file.text().contains(PAGE_KIND) && file.remainder().is_broken)
        });
        let not_rendered =
            self.units.iter().filter(|unit| unit.parts.files.is_empty()).flat_map(|unit| &unit.parts.findings);
        let names =
            without_pages.map(|file| &file.name).chain(not_rendered.chain(&self.unreadable).map(|fault| &fault.file));
        let mut listed_files: Set<_> = pages.iter().map(|page| page.file.clone()).collect();
        for name in names {
            let is_new = listed_files.insert(name.to_string());
            if is_new {
                pages.push(PageId { file: name.to_string(), ..PageId::default() });
            }
        }
        pages
    }

    /// Returns a text that differs whenever the answer could.
    pub fn version(&self, question: &Question) -> String {
        let companions = self.files.criteria.paths().chain(&self.files.events).chain(&self.files.components);
        let paths = self.stamps.iter().map(|(path, _)| path).chain(companions);
        let stamps: Vec<_> = paths.map(|path| stamp(path)).collect();
        digest(&(stamps, today(), &question.page, question.played, &question.pasted))
    }

    pub fn snapshot(&mut self, question: &Question) -> Value {
        if self.stamps.iter().any(|(path, known)| stamp(path) != *known) {
            let _ = self.reload();
        }
        let version = self.version(question);
        let mut faults = self.read_companions();
        let fix_command = &self.files.fix_command;
        let mut answer = json!({"page": null, "verdicts": [], "findings": [], "data": {}});
        let pages = self.pages();
        match question.page.find_in(&pages) {
            Some(listed) => {
                let events = Events { recorded: &self.events, played: question.played, pasted: &question.pasted };
                answer = self.page_snapshot(listed, &events);
                faults.extend(self.faults_around(listed.unit));
            }
            None => faults.extend(self.why_missing(&question.page, &pages)),
        }
        answer["fileFaults"] = faults.iter().map(|fault| snapshot::finding(fault, None, fix_command)).collect();
        answer["version"] = version.into();
        answer["catalog"] = self.criteria.catalog.to_json();
        answer["recording"] = self.files.events.as_ref().map(|path| digest(&stamp(path))).into();
        answer["components"] = self.files.components.as_ref().map(|path| digest(&stamp(path))).into();
        answer
    }

    fn reload(&mut self) -> Result<()> {
        let plan = self.project.plan()?;
        let stamps = self.project.stamps(&plan);
        if stamps != self.stamps || self.units.is_empty() {
            self.project.render(&plan);
            let loaded = self.project.units(&plan);
            self.units = loaded.units.into_iter().map(Arc::new).collect();
            self.unreadable = [loaded.unreadable, loaded.broken_bundle].concat();
            // The units have shown which recordings matter.
            let known: Map<_, _> = stamps.into_iter().collect();
            self.stamps = self.project.stamps(&plan);
            for (path, stamp) in &mut self.stamps {
                *stamp = known.get(path).copied().unwrap_or(*stamp);
            }
        }
        Ok(())
    }

    fn pages(&self) -> Vec<Listed<'_>> {
        let mut pages = Vec::new();
        for unit in &self.units {
            for page in unit.selected_pages() {
                let name = unit.applied_name(&page.object.name);
                let id = PageId {
                    unit: unit.parts.label.as_deref().unwrap_or_default().to_owned(),
                    namespace: name.namespace,
                    name: name.name,
                    file: unit.source_of(page.file, page.position).name.to_string(),
                };
                pages.push(Listed { id, unit, page });
            }
        }
        pages
    }

    fn page_snapshot(&self, listed: &Listed, events: &Events) -> Value {
        let unit = listed.unit;
        let UnitPage { file, position, object } = listed.page;
        let object = file.file_object(object);
        let context = self.criteria.context();
        let mut checked = unit.check_object(file, position, &object, context);
        let of_unit = unit.check_whole(std::slice::from_ref(&checked.name), context);
        checked.diagnostics.extend(of_unit.into_iter().flat_map(|other| other.diagnostics));
        snapshot::of_page(object.document.into_owned(), &checked, unit, context, events, &self.files.fix_command)
    }

    /// Returns the faults of the files that may hold one of a page's classes or servers.
    fn faults_around(&self, unit: &Unit) -> Vec<Diagnostic> {
        let mut faults = self.unreadable.clone();
        for file in unit.parts.files.iter().filter(|file| file.may_hold_neighbours()) {
            faults.extend(file.remainder().unreadable.iter().cloned());
            for (position, object) in file.objects().iter().enumerate().filter(|(_, object)| object.role != Role::Page)
            {
                let checked = unit.check_object(file, position, &file.file_object(object), self.criteria.context());
                faults.extend(checked.diagnostics);
            }
        }
        faults
    }

    /// Returns the faults that may be why a page is not there. Without any, the page has been deleted or renamed.
    fn why_missing(&self, wanted: &PageId, pages: &[Listed]) -> Vec<Diagnostic> {
        let mut faults: Vec<_> = self.unreadable.iter().filter(|fault| *fault.file == wanted.file).cloned().collect();
        for unit in &self.units {
            if let Some(file) = unit.parts.files.iter().find(|file| *file.name == wanted.file) {
                faults.extend(file.remainder().unreadable.iter().cloned());
            }
            if unit.parts.files.is_empty() && unit.sources().iter().any(|file| *file.name == wanted.file) {
                faults.extend(unit.parts.findings.iter().cloned());
            }
        }
        let in_file: Vec<_> = pages.iter().filter(|listed| listed.id.file == wanted.file).collect();
        let spec = Path::of_keys(&["spec"]);
        for listed in &in_file {
            let UnitPage { file, position, object } = listed.page;
            let object = file.file_object(object);
            let mut errors = listed.unit.check_object(file, position, &object, self.criteria.context()).diagnostics;
            errors
                .retain(|error| error.finding.severity() == Severity::Error && !error.finding.path.starts_with(&spec));
            faults.extend(errors);
        }
        let is_known = self.stamps.iter().any(|(path, stamp)| *path == *wanted.file && stamp.is_some());
        if faults.is_empty() && in_file.is_empty() && is_known {
            let help = format!("check that it has kind: {PAGE_KIND}");
            faults.push(Diagnostic::unreadable(wanted.file.as_str().into(), "the file holds no page", help));
        }
        faults
    }

    /// Reads all files but the manifests again. One with a fault keeps its last good content.
    fn read_companions(&mut self) -> Vec<Diagnostic> {
        let Files { criteria, events, components, .. } = &self.files;
        let results = [
            criteria.load().map(|criteria| self.criteria = criteria),
            events.iter().try_for_each(|path| Source::read(path).map(|source| self.events = source.text)),
            components.iter().try_for_each(|path| Source::read(path).map(drop)),
        ];
        results.into_iter().filter_map(|result| Some(*result.err()?)).collect()
    }
}

impl PageId {
    fn find_in<'p, 's>(&self, pages: &'p [Listed<'s>]) -> Option<&'p Listed<'s>> {
        let is_same = |listed: &&Listed| {
            listed.id.unit == self.unit && listed.id.namespace == self.namespace && listed.id.name == self.name
        };
        let mut same = pages.iter().filter(is_same);
        // Of two in one file, the last is what kubectl leaves in the cluster.
        same.clone().rfind(|listed| listed.id.file == self.file).or_else(|| same.next())
    }
}
