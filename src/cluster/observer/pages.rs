//! The stored pages, with all that a verdict on them depends on.

use std::collections::BTreeSet;
use std::sync::{Arc, PoisonError};

use super::assessment::Assessment;
use super::counts::PageCounts;
use super::stored_page::StoredPage;
use crate::bundle::{Bundle, Classes, Neighbours};
use crate::clock::today;
use crate::cluster::cache::health::State;
use crate::cluster::cache::{Cache, Item};
use crate::cluster::kind::Resource;
use crate::finding::Detail;
use crate::policy::Policy;
use crate::resource::ObjectName;

pub struct Pages {
    pub cache: Arc<Cache<StoredPage>>,
    pub policy: Arc<Policy>,
}

impl Pages {
    /// Says why the pages cannot be assessed now, if they cannot.
    pub fn obstacle(&self) -> Option<&'static str> {
        let is_filling = |resource| self.cache.state(resource) == State::Filling;
        match self.cache.state(Resource::Pages) {
            State::Filling => Some("AgentUIs are not listed yet"),
            State::Stale | State::Refused | State::NoCrd => Some("AgentUIs cannot be watched"),
            State::Current if is_filling(Resource::Classes) || is_filling(Resource::Servers) => {
                Some("AgentClasses and MCPServers are not listed yet")
            }
            State::Current => None,
        }
    }

    /// Returns the name of every page, and of every page that a report is about.
    pub fn names(&self) -> BTreeSet<ObjectName> {
        let mut names = BTreeSet::new();
        for (namespace, objects) in self.cache.store().namespaces() {
            for (name, item) in objects.all(Resource::Pages).chain(objects.all(Resource::Reports)) {
                let name = if let Item::Report(report) = item { &report.page } else { name };
                names.insert(ObjectName { namespace: namespace.clone(), name: name.to_owned() });
            }
        }
        names
    }

    /// Returns a page's classes as the platform sees them, to which a missing CRD means that there are none.
    pub fn granting_classes(&self, page: &ObjectName) -> Option<Arc<Classes>> {
        match self.cache.state(Resource::Classes) {
            State::Filling | State::Refused => None,
            State::NoCrd | State::Current | State::Stale => {
                Some(self.cache.classes_of(page).found().unwrap_or_default())
            }
        }
    }

    pub fn assess<'p>(&self, name: &ObjectName, page: &'p StoredPage, detail: Detail) -> Assessment<'p> {
        let policy = self.policy.of_page(name.clone(), today());
        Assessment::of(page, &Bundle::of(name, &*self.cache), &policy, detail)
    }

    pub fn recount(&self, name: &ObjectName, page: &StoredPage) {
        let classes = self.granting_classes(name);
        let counts = PageCounts::of(&self.assess(name, page, Detail::Counts), classes.as_deref());
        *page.counts.lock().unwrap_or_else(PoisonError::into_inner) = counts;
    }
}
