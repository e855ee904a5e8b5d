//! A class or server before or after a write, and the cluster as it is with that version.

use std::sync::Arc;

use super::Stored;
use crate::bundle::{Class, Classes, Details, Lookup, Neighbours, Server};
use crate::resource::{NeighbourKind, ObjectName};
use crate::value::Document;

/// Each variant holds `None` where the object does not exist at that time.
#[derive(Debug, PartialEq)]
pub enum Version {
    Class(Option<Arc<Class>>),
    Server(Option<Arc<Server>>),
}

impl Version {
    pub fn read(kind: NeighbourKind, name: &str, object: Option<&Document>) -> Version {
        let spec = object.map(|object| object.root().get("spec"));
        match kind {
            NeighbourKind::Class => Version::Class(spec.map(|spec| Class::read(name, spec).into())),
            NeighbourKind::Server => Version::Server(spec.map(|spec| Server::read(name, spec, Details::Drop).into())),
        }
    }

    pub fn class(&self) -> Option<&Arc<Class>> {
        match self {
            Version::Class(class) => class.as_ref(),
            Version::Server(_) => None,
        }
    }

    pub fn class_of(&self, page: &str) -> Option<&Arc<Class>> {
        self.class().filter(|class| class.page.as_deref() == Some(page))
    }

    pub fn bytes(&self) -> usize {
        match self {
            Version::Class(class) => class.as_deref().map_or(0, Class::bytes),
            Version::Server(server) => server.as_deref().map_or(0, Server::bytes),
        }
    }
}

/// The cluster with one object replaced. The cache may not have seen the version before the write either.
#[derive(Debug)]
pub struct WithVersion<'a> {
    pub stored: &'a dyn Stored,
    pub name: &'a ObjectName,
    pub version: &'a Version,
}

impl Neighbours for WithVersion<'_> {
    fn classes_of(&self, page: &ObjectName) -> Lookup<Arc<Classes>> {
        let stored = self.stored.classes_of(page);
        if matches!(self.version, Version::Server(_)) {
            return stored;
        }
        let mut classes = match stored {
            Lookup::Found(classes) => Arc::unwrap_or_clone(classes),
            Lookup::Absent => Classes::default(),
            Lookup::Unknown => return Lookup::Unknown,
        };
        classes.remove(&self.name.name);
        if let Some(class) = self.version.class_of(&page.name) {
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
