//! The caches of a cluster's classes and servers, and for the webhook of what its pages ask of them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use prometheus_client::registry::Registry;

use super::Connection;
use super::cache::{Cache, Change};
use super::health::State;
use super::watched::{CLASSES, PAGES, SERVERS, Store, Watched};
use crate::bundle::impact::Stored;
use crate::bundle::{Class, Classes, Intents, Lookup, Neighbours, Server, Usage};
use crate::catalog::Catalog;
use crate::page::{Origin, Page};
use crate::resource::ObjectName;

/// A page whose usage is larger than this is left out of the cache, so that no author can fill the webhook's memory.
const MAX_USAGE_BYTES: usize = 32 * 1024;

#[derive(Debug)]
pub struct NeighbourCaches {
    pub(super) classes: Cache<ClassStore>,
    servers: Cache<ServerStore>,
}

impl NeighbourCaches {
    pub fn new(registry: &mut Registry) -> Self {
        NeighbourCaches {
            classes: Cache::new(registry, "agent_classes_known"),
            servers: Cache::new(registry, "mcp_servers_known"),
        }
    }

    /// Keeps both caches current for ever. A class's change is told by its pages, and a server's by its own name.
    pub(super) async fn follow(
        &self,
        connection: &Arc<Connection>,
        on_class_change: impl Fn(Change) + Copy,
        on_server_change: impl Fn(Change) + Copy,
    ) {
        let class = |object: Watched<ClassStore>| Some(Class::read(&object.name().name, object.spec()));
        let server =
            |object: Watched<ServerStore>| Some(Server::read(&object.name().name, object.spec(), Intents::Drop));
        tokio::join!(
            self.classes.follow(connection, CLASSES, class, on_class_change),
            self.servers.follow(connection, SERVERS, server, on_server_change)
        );
    }

    pub(super) fn is_filling(&self) -> bool {
        self.classes.state() == State::Filling || self.servers.state() == State::Filling
    }

    /// Returns a page's classes as the platform sees them, to which a missing CRD means that there are none.
    pub(super) fn granting_classes(&self, page: &ObjectName) -> Option<Arc<Classes>> {
        match self.classes.state() {
            State::Filling | State::Refused => None,
            State::NoCrd | State::Current | State::Stale => Some(self.classes_of(page).found().unwrap_or_default()),
        }
    }

    pub(super) fn pages_behind(&self, server: &ObjectName) -> Vec<ObjectName> {
        let pages = self.classes.look_up(|classes| {
            let in_namespace =
                classes.by_name.range(server.beside("")..).take_while(|(name, _)| name.namespace == server.namespace);
            let users = in_namespace.filter(|(_, class)| class.names_server(&server.name));
            Some(users.filter_map(|(_, class)| Some(server.beside(class.page.as_ref()?))).collect())
        });
        pages.found().unwrap_or_default()
    }
}

impl Neighbours for NeighbourCaches {
    fn classes_of(&self, page: &ObjectName) -> Lookup<Arc<Classes>> {
        self.classes.look_up(|classes| classes.by_page.get(page).cloned())
    }

    fn server(&self, name: &ObjectName) -> Lookup<Vec<Arc<Server>>> {
        self.servers.look_up(|servers| Some(vec![servers.0.get(name)?.clone()]))
    }
}

/// All that the webhook watches under `--grants`.
#[derive(Debug)]
pub struct WebhookCaches {
    neighbours: NeighbourCaches,
    pages: Cache<UsageStore>,
}

impl WebhookCaches {
    pub fn new(registry: &mut Registry) -> Self {
        WebhookCaches { pages: Cache::new(registry, "pages_known"), neighbours: NeighbourCaches::new(registry) }
    }

    /// Keeps the caches current for ever.
    pub async fn follow(&self, connection: &Arc<Connection>, catalog: &Catalog) {
        let usage = |object: Watched<UsageStore>| {
            let usage = Usage::of(&Page::read(object.document.root(), catalog, Origin::Apiserver));
            (usage.bytes() <= MAX_USAGE_BYTES).then_some(usage)
        };
        tokio::join!(self.neighbours.follow(connection, drop, drop), self.pages.follow(connection, PAGES, usage, drop));
    }
}

impl Neighbours for WebhookCaches {
    fn classes_of(&self, page: &ObjectName) -> Lookup<Arc<Classes>> {
        self.neighbours.classes_of(page)
    }

    fn server(&self, name: &ObjectName) -> Lookup<Vec<Arc<Server>>> {
        self.neighbours.server(name)
    }
}

impl Stored for WebhookCaches {
    fn page(&self, name: &ObjectName) -> Option<Arc<Usage>> {
        self.pages.look_up(|pages| pages.0.get(name).cloned()).found()
    }

    fn pages_behind(&self, server: &ObjectName) -> Vec<ObjectName> {
        self.neighbours.pages_behind(server)
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct ClassStore {
    /// It holds only those that refer to a page.
    by_name: BTreeMap<ObjectName, Arc<Class>>,
    by_page: HashMap<ObjectName, Arc<Classes>>,
}

impl Store for ClassStore {
    const TITLE: &str = "AgentClasses";
    const WITHOUT_IT: &str = "grants are unknown";
    type Status = ();
    type Item = Class;

    fn set(&mut self, name: ObjectName, class: Option<Class>) -> Vec<ObjectName> {
        let page_of = |class: &Class| Some(name.beside(class.page.as_ref()?));
        let mut affected = Vec::new();
        if let Some(page) = self.by_name.remove(&name).and_then(|old| page_of(&old)) {
            if let Some(classes) = self.by_page.get_mut(&page) {
                Arc::make_mut(classes).remove(&name.name);
                if classes.is_empty() {
                    self.by_page.remove(&page);
                }
            }
            affected.push(page);
        }
        if let Some(class) = class.map(Arc::new)
            && let Some(page) = page_of(&class)
        {
            Arc::make_mut(self.by_page.entry(page.clone()).or_default()).insert(class.clone());
            self.by_name.insert(name, class);
            affected.push(page);
        }
        affected
    }
}

#[derive(Debug, Clone, Default)]
struct ServerStore(HashMap<ObjectName, Arc<Server>>);

impl Store for ServerStore {
    const TITLE: &str = "MCPServers";
    const WITHOUT_IT: &str = "tools are not held against their servers";
    type Status = ();
    type Item = Server;

    fn set(&mut self, name: ObjectName, server: Option<Server>) -> Vec<ObjectName> {
        match server {
            Some(server) => self.0.insert(name.clone(), server.into()),
            None => self.0.remove(&name),
        };
        vec![name]
    }
}

#[derive(Debug, Clone, Default)]
struct UsageStore(HashMap<ObjectName, Arc<Usage>>);

impl Store for UsageStore {
    const TITLE: &str = "AgentUIs";
    const WITHOUT_IT: &str = "writes of classes and servers get no warnings";
    const MAX_VALUES: usize = 100_000;
    type Status = ();
    type Item = Usage;

    fn set(&mut self, name: ObjectName, usage: Option<Usage>) -> Vec<ObjectName> {
        match usage {
            Some(usage) => self.0.insert(name, usage.into()),
            None => self.0.remove(&name),
        };
        Vec::new()
    }
}
