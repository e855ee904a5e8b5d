//! What a process knows of the cluster's objects. The watches write to it, and reviews and writers look up in it.

pub mod health;
mod item;
mod namespace;
mod store;

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::Instant;

use bytesize::ByteSize;
use health::{Health, Signal, State};
pub use item::{CachedPage, Item, WrittenReport};
pub use namespace::EMPTY_BYTES;
use namespace::Namespace;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
pub use store::Store;

use super::kind::Resource;
use crate::bundle::{Class, Classes, Lookup, Neighbours, Server};
use crate::metrics::add;
use crate::resource::ObjectName;

#[derive(Debug)]
pub struct Cache<P> {
    store: RwLock<Store<P>>,
    watches: BTreeMap<Resource, WatchHealth>,
    bytes: Gauge,
    given_up: Gauge,
}

#[derive(Debug)]
struct WatchHealth {
    health: RwLock<Health>,
    is_up_to_date: Gauge,
}

impl<P: CachedPage> Cache<P> {
    pub fn new(budget: usize, resources: &[Resource], registry: &mut Registry) -> Self {
        let mut watches = BTreeMap::new();
        for resource in resources {
            let help = format!("1 while the cache of {} is filled and current", resource.title());
            let is_up_to_date = add(registry, resource.gauge(), &help);
            watches.insert(*resource, WatchHealth { health: RwLock::default(), is_up_to_date });
        }
        add::<Gauge>(registry, "cache_budget_bytes", "The most memory that the cache may take").set(budget as i64);
        Cache {
            store: RwLock::new(Store::new(budget)),
            watches,
            bytes: add(registry, "cache_bytes", "The memory that the cache takes"),
            given_up: add(registry, "namespaces_given_up", "Namespaces that are too large for the cache"),
        }
    }

    pub fn health(&self, resource: Resource) -> Health {
        self.watches.get(&resource).map(|watch| *read(&watch.health)).unwrap_or_default()
    }

    pub fn state(&self, resource: Resource) -> State {
        self.health(resource).state
    }

    pub fn signal(&self, resource: Resource, signal: Signal) {
        self.set_health(resource, self.health(resource).next(signal, Instant::now()));
    }

    /// Forgets the objects of one resource, so that another kind can take their place.
    pub fn clear(&self, resource: Resource) {
        self.set_health(resource, Health::default());
        self.change(|store| {
            store.begin_list(resource);
            store.end_list(resource);
        });
    }

    /// Holds the lock that every review needs, so the caller should only copy something out.
    pub fn store(&self) -> RwLockReadGuard<'_, Store<P>> {
        read(&self.store)
    }

    /// Changes the store, and then gives up namespaces until it is within its budget.
    pub fn change<T>(&self, change: impl FnOnce(&mut Store<P>) -> T) -> T {
        let mut store = write(&self.store);
        let result = change(&mut store);
        let evicted: Vec<_> = std::iter::from_fn(|| store.evict()).collect();
        self.bytes.set(store.bytes as i64);
        self.given_up.set(store.count_given_up() as i64);
        let budget = ByteSize::b(store.budget as u64);
        drop(store);
        for evicted in evicted {
            tracing::warn!(
                namespace = evicted.name,
                took = %ByteSize::b(evicted.namespace.bytes as u64),
                %budget,
                "the cache is full, so its largest namespace is given up; shrink that, or raise --cache-size"
            );
        }
        result
    }

    pub fn page(&self, name: &ObjectName) -> Lookup<Arc<P>> {
        self.look_up(Resource::Pages, name, |objects| match objects.get(Resource::Pages, &name.name)? {
            Item::Page(page) => Some(page.clone()),
            _ => None,
        })
    }

    /// Returns the classes that name this server.
    pub fn classes_with(&self, server: &ObjectName) -> Vec<Arc<Class>> {
        let all = self.look_up(Resource::Classes, server, |objects| {
            let classes = objects.all(Resource::Classes).filter_map(|(_, item)| match item {
                Item::Class(class) => Some(class.clone()),
                _ => None,
            });
            Some(classes.collect::<Vec<_>>())
        });
        let mut classes = all.found().unwrap_or_default();
        classes.retain(|class| class.server_names().any(|name| name == server.name));
        classes
    }

    pub fn reports_of(&self, page: &ObjectName) -> Vec<Arc<WrittenReport>> {
        self.look_up(Resource::Reports, page, |objects| Some(objects.reports_of(&page.name)))
            .found()
            .unwrap_or_default()
    }

    fn look_up<T>(
        &self,
        resource: Resource,
        name: &ObjectName,
        find: impl FnOnce(&Namespace<P>) -> Option<T>,
    ) -> Lookup<T> {
        let store = self.store();
        if !self.health(resource).can_answer() || store.is_too_large_to_cache(&name.namespace) {
            return Lookup::Unknown;
        }
        store.namespace(&name.namespace).and_then(find).into()
    }

    fn set_health(&self, resource: Resource, health: Health) {
        if let Some(watch) = self.watches.get(&resource) {
            *write(&watch.health) = health;
            watch.is_up_to_date.set(health.is_up_to_date().into());
        }
    }
}

impl<P: CachedPage> Neighbours for Cache<P> {
    fn classes_of(&self, page: &ObjectName) -> Lookup<Arc<Classes>> {
        self.look_up(Resource::Classes, page, |objects| objects.classes_of(&page.name))
    }

    fn server(&self, name: &ObjectName) -> Lookup<Vec<Arc<Server>>> {
        self.look_up(Resource::Servers, name, |objects| match objects.get(Resource::Servers, &name.name)? {
            Item::Server(server) => Some(vec![server.clone()]),
            _ => None,
        })
    }

    fn is_too_large_to_cache(&self, namespace: &str) -> bool {
        self.store().is_too_large_to_cache(namespace)
    }
}

fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    lock.read().unwrap_or_else(PoisonError::into_inner)
}

fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    lock.write().unwrap_or_else(PoisonError::into_inner)
}
