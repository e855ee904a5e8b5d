//! What a write of a class or server, or the deletion of a page, does to the objects around it. It only ever warns.

mod broken_pages;
mod lines;
mod sessions;
mod version;

use std::sync::Arc;

use lines::Lines;
use version::Version;

use super::{Operation, Request};
use crate::bundle::{Class, Lookup, Neighbours, Usage};
use crate::finding::Code;
use crate::policy::Policy;
use crate::resource::{NeighbourKind, ObjectName};

/// The objects of a cluster, pages included.
pub trait Stored: Neighbours {
    fn page(&self, name: &ObjectName) -> Lookup<Arc<Usage>>;

    /// Returns the classes that name this server and refer to a page.
    fn classes_with(&self, server: &ObjectName) -> Vec<Arc<Class>>;
}

#[derive(Default)]
pub struct Impact {
    pub broken_pages: usize,
    pub warnings: Vec<String>,
}

/// A write of a class or server, reduced to what pages depend on.
pub struct NeighbourWrite {
    /// The review's own fields, without its objects.
    pub(super) request: Request<'static>,
    name: ObjectName,
    old: Version,
    new: Version,
}

impl Impact {
    /// Says that the write was not checked against any page, and why.
    pub fn not_checked(why: &str) -> Impact {
        let warning = format!("its pages were not checked, since {why} [{}]", Code::BundleNotChecked.as_str());
        Impact { broken_pages: 0, warnings: vec![warning] }
    }

    pub(super) fn of_page_deletion(page: &ObjectName, stored: &dyn Stored) -> Impact {
        Impact { broken_pages: 0, warnings: sessions::after_page_deletion(page, stored).into_iter().collect() }
    }
}

impl NeighbourWrite {
    /// Returns `None` for a write that changes nothing that a page depends on.
    pub(super) fn read(kind: NeighbourKind, request: &Request) -> Option<NeighbourWrite> {
        let name = request.object_name();
        let new = match request.operation {
            Operation::Delete => Version::read(kind, &name.name, None),
            Operation::Create | Operation::Update => Version::read(kind, &name.name, Some(request.document().ok()?)),
            Operation::Connect | Operation::Other => return None,
        };
        let old = Version::read(kind, &name.name, request.old_document().as_ref());
        (old != new).then(|| NeighbourWrite { request: request.envelope(), name, old, new })
    }

    /// Returns the memory that the write takes while it waits.
    pub fn bytes(&self) -> usize {
        self.old.bytes() + self.new.bytes()
    }

    pub(super) fn impact(&self, stored: &dyn Stored, policy: &Policy) -> Impact {
        let policy = policy.without_waivers(&self.name.namespace);
        if stored.is_too_large_to_cache(&self.name.namespace) {
            return Impact::not_checked("this namespace is too large for the webhook's cache");
        }
        let mut lines = Lines::for_request(&self.request);
        if let Some(line) = sessions::after_write(self, stored, &policy) {
            lines.add(line);
        }
        let found = broken_pages::find(self, stored, &policy, &mut lines);
        Impact { broken_pages: found.broken, warnings: lines.close(&found.not_shown, found.not_checked) }
    }
}
