//! All namespaces within one budget of memory. Past it, those that take most are given up.

use std::collections::{BTreeMap, BTreeSet};

use super::item::{CachedPage, Item};
use super::namespace::Namespace;
use crate::cluster::kind::Resource;
use crate::resource::ObjectName;

#[derive(Debug)]
pub struct Store<P> {
    pub budget: usize,
    pub bytes: usize,
    namespaces: BTreeMap<String, Namespace<P>>,
    given_up: BTreeMap<String, GivenUp>,
}

#[derive(Debug, Default)]
struct GivenUp {
    /// The namespace is known to need this many bytes or more. Any change in it sets this back to 0.
    needs: usize,
    /// While the namespace is loaded again, this holds the objects that a watch has brought meanwhile.
    watched_while_loading: Option<BTreeSet<(Resource, String)>>,
}

/// A namespace that has just been given up. Its objects are freed with this value, outside the cache's lock.
pub struct Evicted<P> {
    pub name: String,
    pub namespace: Namespace<P>,
}

impl<P: CachedPage> Store<P> {
    pub fn new(budget: usize) -> Self {
        Store { budget, bytes: 0, namespaces: BTreeMap::new(), given_up: BTreeMap::new() }
    }

    pub fn is_too_large_to_cache(&self, namespace: &str) -> bool {
        self.given_up.contains_key(namespace)
    }

    pub fn count_given_up(&self) -> usize {
        self.given_up.len()
    }

    /// Whether objects of this namespace are kept now, so that it is worth reading one.
    pub fn takes(&self, namespace: &str) -> bool {
        self.given_up.get(namespace).is_none_or(|given_up| given_up.watched_while_loading.is_some())
    }

    pub fn namespace(&self, name: &str) -> Option<&Namespace<P>> {
        self.namespaces.get(name).filter(|_| !self.is_too_large_to_cache(name))
    }

    pub fn mark_terminating(&mut self, name: &str) {
        if let Some(namespace) = self.namespaces.get_mut(name) {
            namespace.is_terminating = true;
        }
    }

    pub fn namespaces(&self) -> impl Iterator<Item = (&String, &Namespace<P>)> {
        self.namespaces.iter().filter(|(name, _)| !self.is_too_large_to_cache(name))
    }

    /// Adds, replaces or removes one object, and returns what it was before.
    pub fn set(&mut self, resource: Resource, name: &ObjectName, item: Option<Item<P>>) -> Option<Item<P>> {
        if let Some(given_up) = self.given_up.get_mut(&name.namespace) {
            given_up.needs = 0;
            given_up.watched_while_loading.as_mut()?.insert((resource, name.name.clone()));
        }
        self.replace(resource, name, item)
    }

    /// Gives up the largest namespace, if the budget is exceeded.
    pub fn evict(&mut self) -> Option<Evicted<P>> {
        if self.bytes <= self.budget {
            return None;
        }
        let (name, _) = self.namespaces.iter().max_by_key(|(_, namespace)| namespace.bytes)?;
        let name = name.clone();
        let namespace = self.take_out(&name)?;
        self.given_up.insert(name.clone(), GivenUp { needs: namespace.bytes, watched_while_loading: None });
        Some(Evicted { name, namespace })
    }

    /// A list replaces the objects one by one, so that no second copy of them is ever held.
    pub fn begin_list(&mut self, resource: Resource) {
        // The list may be newer or older than a namespace's own, and what was measured may have changed unseen.
        for name in self.given_up.keys().cloned().collect::<Vec<_>>() {
            self.leave_out(&name, 0);
        }
        for namespace in self.namespaces.values_mut() {
            namespace.mark_unconfirmed(resource);
        }
    }

    /// Removes the objects that the list has not brought.
    pub fn end_list(&mut self, resource: Resource) {
        for namespace in self.namespaces.values_mut() {
            namespace.remove_unconfirmed(resource);
        }
        self.namespaces.retain(|_, namespace| !namespace.is_empty());
        self.bytes = self.namespaces.values().map(|namespace| namespace.bytes).sum();
    }

    /// Returns the most that a namespace may take to come back: what is free, or less than another that would go.
    pub fn room(&self) -> usize {
        let largest = self.namespaces.values().map(|namespace| namespace.bytes).max().unwrap_or_default();
        // Without the margin, two namespaces of nearly one size would take turns.
        self.budget.saturating_sub(self.bytes).max(largest - largest / 10)
    }

    /// Returns the namespaces that were given up and may fit now.
    pub fn may_fit(&self) -> Vec<String> {
        let room = self.room();
        self.given_up.iter().filter(|(_, given_up)| given_up.needs <= room).map(|(name, _)| name.clone()).collect()
    }

    /// Keeps a namespace given up, and drops what has been loaded of it.
    pub fn leave_out(&mut self, namespace: &str, needs: usize) {
        self.take_out(namespace);
        self.given_up.insert(namespace.to_owned(), GivenUp { needs, watched_while_loading: None });
    }

    pub fn begin_loading(&mut self, namespace: &str) {
        if let Some(given_up) = self.given_up.get_mut(namespace) {
            given_up.watched_while_loading = Some(BTreeSet::new());
        }
    }

    /// Adds an object from a namespace's own list, unless a watch has brought it, which may be newer.
    pub fn load(&mut self, resource: Resource, name: &ObjectName, item: Option<Item<P>>) {
        let watched = self.given_up.get(&name.namespace).and_then(|given_up| given_up.watched_while_loading.as_ref());
        if watched.is_some_and(|watched| !watched.contains(&(resource, name.name.clone()))) {
            self.replace(resource, name, item);
        }
    }

    /// Takes the namespace back and returns true, unless it was given up again while it loaded.
    pub fn end_loading(&mut self, namespace: &str) -> bool {
        self.takes(namespace) && self.given_up.remove(namespace).is_some()
    }

    fn replace(&mut self, resource: Resource, name: &ObjectName, item: Option<Item<P>>) -> Option<Item<P>> {
        let mut namespace = self.take_out(&name.namespace).unwrap_or_else(Namespace::new);
        let old = namespace.remove(resource, &name.name);
        if let Some(item) = item {
            namespace.insert(resource, &name.name, item);
        }
        if !namespace.is_empty() {
            self.bytes += namespace.bytes;
            self.namespaces.insert(name.namespace.clone(), namespace);
        }
        old
    }

    fn take_out(&mut self, name: &str) -> Option<Namespace<P>> {
        let namespace = self.namespaces.remove(name)?;
        self.bytes -= namespace.bytes;
        Some(namespace)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1024 * 1024;

    #[derive(Debug)]
    struct Mebibytes(usize);

    impl CachedPage for Mebibytes {
        fn bytes(&self) -> usize {
            self.0 * MIB
        }
    }

    fn name(path: &str) -> ObjectName {
        let (namespace, name) = path.split_once('/').unwrap();
        ObjectName { namespace: namespace.into(), name: name.into() }
    }

    fn page(size: usize) -> Option<Item<Mebibytes>> {
        Some(Item::Page(Mebibytes(size).into()))
    }

    /// Stores pages, and returns the namespaces that are given up for them.
    fn put(store: &mut Store<Mebibytes>, pages: &[(&str, usize)]) -> Vec<String> {
        let mut evicted = Vec::new();
        for (path, size) in pages {
            store.set(Resource::Pages, &name(path), page(*size));
            evicted.extend(std::iter::from_fn(|| store.evict()).map(|evicted| evicted.name));
            assert!(store.bytes <= store.budget);
        }
        evicted
    }

    fn held(store: &Store<Mebibytes>) -> Vec<String> {
        let mut paths = Vec::new();
        for (namespace, objects) in store.namespaces() {
            paths.extend(objects.all(Resource::Pages).map(|(name, _)| format!("{namespace}/{name}")));
        }
        paths
    }

    #[test]
    fn the_largest_namespace_is_given_up_whoever_writes() {
        let mut store = Store::new(10 * MIB);
        assert_eq!(put(&mut store, &[("big/a", 4), ("big/b", 4), ("small/a", 1), ("small/b", 1)]), ["big"]);
        assert!(put(&mut store, &[("big/c", 1)]).is_empty());
        assert_eq!(held(&store), ["small/a", "small/b"]);
        assert!(store.is_too_large_to_cache("big") && !store.is_too_large_to_cache("small"));
    }

    #[test]
    fn a_list_replaces_in_place_and_drops_what_it_does_not_bring() {
        let mut store = Store::new(10 * MIB);
        put(&mut store, &[("one/a", 4), ("one/b", 4), ("two/a", 1)]);
        store.begin_list(Resource::Pages);
        assert!(put(&mut store, &[("one/a", 4), ("one/b", 4)]).is_empty());
        assert_eq!(held(&store), ["one/a", "one/b", "two/a"]);
        store.end_list(Resource::Pages);
        assert_eq!(held(&store), ["one/a", "one/b"]);
        store.set(Resource::Pages, &name("one/a"), None);
        store.set(Resource::Pages, &name("one/b"), None);
        assert_eq!(store.bytes, 0);
    }

    #[test]
    fn a_namespace_comes_back_with_the_changes_that_came_while_it_loaded() {
        let mut store = Store::new(10 * MIB);
        assert_eq!(put(&mut store, &[("team/a", 6), ("team/b", 6)]), ["team"]);
        assert!(store.may_fit().is_empty());
        store.set(Resource::Pages, &name("team/b"), None);
        assert_eq!(store.may_fit(), ["team"]);

        store.begin_loading("team");
        store.set(Resource::Pages, &name("team/deleted"), None);
        store.load(Resource::Pages, &name("team/a"), page(6));
        store.load(Resource::Pages, &name("team/deleted"), page(1));
        assert!(held(&store).is_empty());
        assert!(store.end_loading("team"));
        assert_eq!(held(&store), ["team/a"]);
    }

    #[test]
    fn a_list_of_all_namespaces_ends_the_loading_of_one() {
        let mut store = Store::new(MIB);
        put(&mut store, &[("team/a", 2)]);
        store.begin_loading("team");
        store.load(Resource::Pages, &name("team/a"), page(0));
        store.begin_list(Resource::Classes);
        assert!(!store.end_loading("team"));
        assert_eq!(store.bytes, 0);
    }
}
