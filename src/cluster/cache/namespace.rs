//! The cached objects of one namespace, and the memory that they take.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::item::{CachedPage, Item, WrittenReport};
use crate::bundle::Classes;
use crate::cluster::kind::Resource;

/// A namespace's own tables take this much, however little is in them.
pub const EMPTY_BYTES: usize = 2048;

#[derive(Debug)]
pub struct Namespace<P> {
    entries: BTreeMap<(Resource, String), Entry<P>>,
    classes_by_page: BTreeMap<String, Arc<Classes>>,
    /// The key is the name of the page, and then that of the report.
    reports_by_page: BTreeMap<(String, String), Arc<WrittenReport>>,
    pub bytes: usize,
    /// The apiserver has refused a report because the namespace is being deleted.
    pub is_terminating: bool,
}

#[derive(Debug)]
struct Entry<P> {
    item: Item<P>,
    bytes: usize,
    /// An object is unconfirmed from the start of a list until that list brings it again.
    is_unconfirmed: bool,
}

impl<P: CachedPage> Namespace<P> {
    pub fn new() -> Self {
        Namespace {
            entries: BTreeMap::new(),
            classes_by_page: BTreeMap::new(),
            reports_by_page: BTreeMap::new(),
            bytes: EMPTY_BYTES,
            is_terminating: false,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn get(&self, resource: Resource, name: &str) -> Option<&Item<P>> {
        self.entries.get(&(resource, name.to_owned())).map(|entry| &entry.item)
    }

    /// Returns the objects of one resource, in the order of their names.
    pub fn all(&self, resource: Resource) -> impl Iterator<Item = (&str, &Item<P>)> {
        let entries = self.entries.range((resource, String::new())..);
        entries.take_while(move |((other, _), _)| *other == resource).map(|((_, name), entry)| (&**name, &entry.item))
    }

    pub fn classes_of(&self, page: &str) -> Option<Arc<Classes>> {
        self.classes_by_page.get(page).cloned()
    }

    pub fn reports_of(&self, page: &str) -> Vec<Arc<WrittenReport>> {
        let reports = self.reports_by_page.range((page.to_owned(), String::new())..).map(|(_, report)| report);
        reports.take_while(|report| report.page == page).cloned().collect()
    }

    pub fn insert(&mut self, resource: Resource, name: &str, item: Item<P>) {
        match &item {
            Item::Class(class) => {
                let page = class.page.clone().unwrap_or_default();
                Arc::make_mut(self.classes_by_page.entry(page).or_default()).insert(class.clone());
            }
            Item::Report(report) => {
                self.reports_by_page.insert((report.page.clone(), report.name.clone()), report.clone());
            }
            // The namespace may have been made anew.
            Item::Page(_) => self.is_terminating = false,
            Item::Server(_) => {}
        }
        let bytes = item.bytes(name);
        self.bytes += bytes;
        self.entries.insert((resource, name.to_owned()), Entry { item, bytes, is_unconfirmed: false });
    }

    pub fn remove(&mut self, resource: Resource, name: &str) -> Option<Item<P>> {
        let Entry { item, bytes, .. } = self.entries.remove(&(resource, name.to_owned()))?;
        self.bytes -= bytes;
        match &item {
            Item::Class(class) => {
                let page = class.page.as_deref().unwrap_or_default();
                if let Some(classes) = self.classes_by_page.get_mut(page).filter(|classes| classes.count() > 1) {
                    Arc::make_mut(classes).remove(name);
                } else {
                    self.classes_by_page.remove(page);
                }
            }
            Item::Report(report) => _ = self.reports_by_page.remove(&(report.page.clone(), report.name.clone())),
            Item::Page(_) | Item::Server(_) => {}
        }
        Some(item)
    }

    pub fn mark_unconfirmed(&mut self, resource: Resource) {
        for (_, entry) in self.entries.iter_mut().filter(|((other, _), _)| *other == resource) {
            entry.is_unconfirmed = true;
        }
    }

    pub fn remove_unconfirmed(&mut self, resource: Resource) {
        let gone = self.entries.iter().filter(|((other, _), entry)| *other == resource && entry.is_unconfirmed);
        let gone: Vec<_> = gone.map(|((_, name), _)| name.clone()).collect();
        for name in gone {
            self.remove(resource, &name);
        }
    }
}
