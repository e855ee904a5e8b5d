//! Where a page's classes and servers are looked up: in files, or in the caches of a cluster.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use super::{Classes, Recording, Server};
use crate::resource::ObjectName;
use crate::value::Json;

#[derive(Debug, Clone, PartialEq)]
pub enum Lookup<T> {
    Found(T),
    Absent,
    /// There is nothing to look in, as with a cache that is still filling. That is never a fault.
    Unknown,
}

impl<T> Lookup<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Lookup<U> {
        match self {
            Lookup::Found(found) => Lookup::Found(convert(found)),
            Lookup::Absent => Lookup::Absent,
            Lookup::Unknown => Lookup::Unknown,
        }
    }

    pub fn found(self) -> Option<T> {
        match self {
            Lookup::Found(found) => Some(found),
            Lookup::Absent | Lookup::Unknown => None,
        }
    }
}

impl<T> From<Option<T>> for Lookup<T> {
    fn from(found: Option<T>) -> Self {
        found.map_or(Lookup::Absent, Lookup::Found)
    }
}

/// A class that refers to a page which is not there.
#[derive(Debug, Clone)]
pub struct StrayClass {
    pub name: ObjectName,
    pub page: String,
    /// The class would refer to the page in question, if the two were in one namespace.
    pub is_in_other_namespace: bool,
}

/// Each answer is a copy, and comes at once. So a slow page holds no lock, and a review never waits for the API.
pub trait Neighbours: Debug + Send + Sync + RefUnwindSafe {
    fn classes_of(&self, page: &ObjectName) -> Lookup<Arc<Classes>>;

    /// Returns each definition of a server. Only files can hold more than one.
    fn server(&self, name: &ObjectName) -> Lookup<Vec<Arc<Server>>>;

    /// Returns what the real server behind an MCPServer has said. Only files can know that.
    fn recording(&self, _server: &ObjectName) -> Option<Arc<Recording>> {
        None
    }

    /// Whether look-ups in this namespace answer unknown because it is too large for the cache.
    fn is_too_large_to_cache(&self, _namespace: &str) -> bool {
        false
    }

    /// Whether to add a note when a page lists tools and no class is known. Only the commands do.
    fn expects_classes(&self) -> bool {
        false
    }

    /// Whether the user has said that a server lives outside these files, so that nothing is said about it.
    fn is_external(&self, _server: &str) -> bool {
        false
    }

    /// Returns a class that was probably meant for this page, but refers to one that does not exist.
    ///
    /// Only files answer, since in a cluster that other page may be created later.
    fn stray_class(&self, _page: &ObjectName) -> Option<StrayClass> {
        None
    }
}

#[derive(Debug)]
pub struct NoNeighbours;

impl Neighbours for NoNeighbours {
    fn classes_of(&self, _: &ObjectName) -> Lookup<Arc<Classes>> {
        Lookup::Unknown
    }

    fn server(&self, _: &ObjectName) -> Lookup<Vec<Arc<Server>>> {
        Lookup::Unknown
    }
}

pub fn name_of(object: Json) -> ObjectName {
    let [namespace, name] = object.get("metadata").fields(["namespace", "name"]);
    let text = |value: Json| value.as_str().unwrap_or_default().to_owned();
    ObjectName { namespace: text(namespace), name: text(name) }
}
