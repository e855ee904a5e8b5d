//! The pages that a cluster holds, as the observer keeps them.

use std::collections::BTreeMap;
use std::sync::Arc;

use time::Date;

use super::assessment::Assessment;
use super::cache::Cache;
use super::health::State;
use super::neighbours::NeighbourCaches;
use super::status::{Digest, Status};
use super::watched::{Store, Watched};
use crate::catalog::Catalog;
use crate::policy::Policy;
use crate::resource::ObjectName;

#[derive(Debug)]
pub struct StoredPage {
    pub uid: String,
    pub resource_version: Option<String>,
    pub generation: Option<i64>,
    pub status: Status,
    pub digest: Digest,
}

impl StoredPage {
    /// Only reports need the findings' messages.
    pub fn read(object: Watched<PageStore>, catalog: &Catalog, keeps_messages: bool) -> StoredPage {
        let mut digest = Digest::of(object.document.root(), object.name(), catalog);
        if !keeps_messages {
            digest.findings = Vec::new();
        }
        StoredPage {
            digest,
            uid: object.metadata.uid.unwrap_or_default(),
            resource_version: object.metadata.resource_version,
            generation: object.metadata.generation,
            status: object.status,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct PageStore(BTreeMap<ObjectName, Arc<StoredPage>>);

impl Store for PageStore {
    const TITLE: &str = "AgentUIs";
    const WITHOUT_IT: &str = "pages are not observed";
    type Status = Status;
    type Item = StoredPage;

    fn set(&mut self, name: ObjectName, page: Option<StoredPage>) -> Vec<ObjectName> {
        match page {
            Some(page) => self.0.insert(name.clone(), page.into()),
            None => self.0.remove(&name),
        };
        vec![name]
    }
}

/// The stored pages, with all that a verdict on them depends on.
#[derive(Debug)]
pub struct StoredPages {
    pub pages: Cache<PageStore>,
    pub neighbours: NeighbourCaches,
    pub policy: Arc<Policy>,
}

impl StoredPages {
    /// Says why the pages cannot be assessed now, if they cannot.
    pub fn obstacle(&self) -> Option<&'static str> {
        match self.pages.state() {
            State::Filling => Some("AgentUIs are not listed yet"),
            State::Stale | State::Refused | State::NoCrd => Some("AgentUIs cannot be watched"),
            State::Current if self.neighbours.is_filling() => Some("AgentClasses and MCPServers are not listed yet"),
            State::Current => None,
        }
    }

    pub fn names(&self) -> Vec<ObjectName> {
        self.pages.look_up(|pages| Some(pages.0.keys().cloned().collect())).found().unwrap_or_default()
    }

    pub fn page(&self, name: &ObjectName) -> Option<Arc<StoredPage>> {
        self.pages.look_up(|pages| pages.0.get(name).cloned()).found()
    }

    pub fn assess<'p>(&self, name: &ObjectName, page: &'p StoredPage, today: Date) -> Assessment<'p> {
        let classes = self.neighbours.granting_classes(name);
        Assessment::of(name, &page.digest, classes.as_deref(), &self.neighbours, self.policy.terms(name, today))
    }
}
