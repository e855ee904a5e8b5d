//! What the webhook watches under `--grants`: classes, servers, and what each page asks of them.

use std::sync::Arc;

use prometheus_client::registry::Registry;

use super::cache::{Cache, CachedPage};
use super::connect;
use super::kind::{PAGES, Resource};
use super::watch::{Object, Owner, Watches};
use crate::admission::Stored;
use crate::bundle::{Class, Lookup, Usage};
use crate::catalog::Catalog;
use crate::page::{Origin, Page};
use crate::resource::ObjectName;

pub struct WebhookCache {
    cache: Arc<Cache<Usage>>,
    catalog: Catalog,
}

impl WebhookCache {
    pub fn new(budget: usize, catalog: Catalog, registry: &mut Registry) -> Self {
        let resources = [Resource::Pages, Resource::Classes, Resource::Servers];
        WebhookCache { cache: Cache::new(budget, &resources, registry).into(), catalog }
    }

    pub fn stored(&self) -> Arc<dyn Stored> {
        self.cache.clone()
    }

    /// Keeps the cache current, and never ends. Until it is filled, reviews say nothing that depends on it.
    pub async fn follow(self) {
        match connect().await {
            Ok(client) => {
                let watches = Watches::new(&self, client);
                tokio::join!(watches.follow(PAGES), watches.follow_neighbours());
            }
            Err(error) => {
                let cause = format!("{error:#}");
                tracing::warn!(cause, "grants are unknown, since AgentClasses cannot be watched");
                std::future::pending().await
            }
        }
    }
}

impl Owner for WebhookCache {
    type Page = Usage;

    const WITHOUT_PAGES: &str = "writes of classes and servers get no warnings";

    fn cache(&self) -> &Cache<Usage> {
        &self.cache
    }

    fn read_page(&self, object: &Object) -> Usage {
        Usage::of(&Page::read(object.document().root(), &self.catalog, Origin::Apiserver))
    }
}

impl CachedPage for Usage {
    fn bytes(&self) -> usize {
        Usage::bytes(self)
    }
}

impl Stored for Cache<Usage> {
    fn page(&self, name: &ObjectName) -> Lookup<Arc<Usage>> {
        Cache::page(self, name)
    }

    fn classes_with(&self, server: &ObjectName) -> Vec<Arc<Class>> {
        Cache::classes_with(self, server)
    }
}
