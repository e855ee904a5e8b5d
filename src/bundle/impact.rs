//! Finds the stored pages that a write of a class or server would newly break.

use std::sync::Arc;

use super::fault::grouped;
use super::{Class, Classes, Fault, FaultGroup, Intents, Lookup, Neighbours, Problem, Server, Usage, faults};
use crate::finding::{Code, Levels};
use crate::resource::{NeighbourKind, ObjectName};
use crate::value::{Json, Set};

/// One write is held against this many pages at most, which bounds the time of its review.
const MAX_PAGES: usize = 2000;

/// The objects of a cluster, pages included.
pub trait Stored: Neighbours {
    fn page(&self, name: &ObjectName) -> Option<Arc<Usage>>;

    /// Returns the pages of the classes that name this server.
    fn pages_behind(&self, server: &ObjectName) -> Vec<ObjectName>;
}

pub struct BrokenPage {
    pub name: String,
    pub usage: Arc<Usage>,
    pub faults: Vec<FaultGroup>,
}

/// A class or server before or after a write. It holds `None` where the object does not exist then.
#[derive(Debug, PartialEq)]
pub enum Version {
    Class(Option<Arc<Class>>),
    Server(Option<Arc<Server>>),
}

impl Version {
    pub fn read(kind: NeighbourKind, name: &str, spec: Option<Json>) -> Version {
        match kind {
            NeighbourKind::Class => Version::Class(spec.map(|spec| Class::read(name, spec).into())),
            NeighbourKind::Server => Version::Server(spec.map(|spec| Server::read(name, spec, Intents::Drop).into())),
        }
    }

    fn pages(&self, name: &ObjectName, stored: &dyn Stored) -> Vec<ObjectName> {
        match self {
            Version::Class(class) => class.iter().flat_map(|class| &class.page).map(|page| name.beside(page)).collect(),
            Version::Server(None) => Vec::new(),
            Version::Server(Some(_)) => stored.pages_behind(name),
        }
    }
}

pub fn newly_broken(
    name: &ObjectName,
    old: &Version,
    new: &Version,
    stored: &dyn Stored,
    levels: Levels,
) -> Vec<BrokenPage> {
    if old == new {
        return Vec::new();
    }
    let [before, after] = [old, new].map(|version| WithVersion { stored, name, version });
    let pages: Set<_> = old.pages(name, stored).into_iter().chain(new.pages(name, stored)).collect();
    let mut broken = Vec::new();
    for page in pages.into_iter().take(MAX_PAGES) {
        let Some(usage) = stored.page(&page) else { continue };
        let mut found = faults(&usage, &page, &after);
        found.retain(|fault| levels.severity(fault.problem.code()).is_some());
        if !found.is_empty() {
            keep_new(&mut found, &faults(&usage, &page, &before), &usage);
        }
        if !found.is_empty() {
            broken.push(BrokenPage { name: page.name, faults: grouped(found), usage });
        }
    }
    broken
}

/// Drops each fault that was there before, or whose tool was dead before for another reason.
///
/// A tool that only lacked its grant or its server does not count as dead then. Objects are applied in any order,
/// and the last one to arrive must be able to warn.
fn keep_new(found: &mut Vec<Fault>, before: &[Fault], usage: &Usage) {
    let (mut same, mut dead, mut waiting, mut ungranted) = <(Set<_>, Set<_>, Set<_>, Set<_>)>::default();
    for fault in before {
        same.insert(identity(fault));
        match fault.problem {
            Problem::NotGranted => ungranted.insert(fault.tool.as_str()),
            Problem::ServerUnknown { .. } => waiting.insert(tool_under_class(fault)),
            Problem::NotReadOnly { .. } | Problem::ArgumentNotAllowed { .. } | Problem::HooksNeverFilled => continue,
            _ => dead.insert(tool_under_class(fault)),
        };
    }
    let used: Set<_> = usage.tools.iter().filter(|tool| tool.is_used).map(|tool| tool.name.as_str()).collect();
    let is_new = |fault: &Fault| {
        let (tool, place) = (fault.tool.as_str(), tool_under_class(fault));
        if same.contains(&identity(fault)) || dead.contains(&place) {
            return false;
        }
        match fault.problem {
            Problem::NotGranted => used.contains(tool),
            Problem::ClassLacksGrant => !ungranted.contains(tool),
            Problem::ServerUnknown { .. } => !ungranted.contains(tool) && !waiting.contains(&place),
            _ => true,
        }
    };
    *found = found.iter().filter(|fault| is_new(fault)).cloned().collect();
}

fn tool_under_class(fault: &Fault) -> (&str, &str) {
    (&fault.tool, fault.class.as_ref().map_or("", |class| &class.name))
}

fn identity(fault: &Fault) -> (Code, (&str, &str), Option<usize>, Option<usize>) {
    let problem = &fault.problem;
    // The hooks stay empty for the page as a whole, whichever classes it has.
    let place = if matches!(problem, Problem::HooksNeverFilled) { ("", "") } else { tool_under_class(fault) };
    (problem.code(), place, problem.call(), problem.argument())
}

/// The cluster with one object replaced. The cache may not have seen the version before the write either.
#[derive(Debug)]
struct WithVersion<'a> {
    stored: &'a dyn Stored,
    name: &'a ObjectName,
    version: &'a Version,
}

impl Neighbours for WithVersion<'_> {
    fn classes_of(&self, page: &ObjectName) -> Lookup<Arc<Classes>> {
        let stored = self.stored.classes_of(page);
        let Version::Class(class) = self.version else { return stored };
        let mut classes = match stored {
            Lookup::Found(classes) => Arc::unwrap_or_clone(classes),
            Lookup::Absent => Classes::default(),
            Lookup::Unknown => return Lookup::Unknown,
        };
        classes.remove(&self.name.name);
        if let Some(class) = class
            && class.page.as_ref() == Some(&page.name)
        {
            classes.insert(class.clone());
        }
        if classes.is_empty() { Lookup::Absent } else { Lookup::Found(classes.into()) }
    }

    fn server(&self, name: &ObjectName) -> Lookup<Vec<Arc<Server>>> {
        match (self.stored.server(name), self.version) {
            (Lookup::Unknown, _) => Lookup::Unknown,
            (_, Version::Server(server)) if name == self.name => server.clone().map(|server| vec![server]).into(),
            (stored, _) => stored,
        }
    }
}
