//! Keeps the cache current: one list and watch for each kind, and a way back for namespaces that were given up.

mod api;
mod follow;
mod object;
mod take_back;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use api::Api;
use kube::Client;
pub use object::Object;

use super::cache::{Cache, CachedPage, Item};
use super::kind::{CLASSES, Kind, Resource, SERVERS};
use crate::bundle::{Class, Details, Server};
use crate::resource::ObjectName;

/// The process that owns a cache. None of its methods is called under the cache's lock.
pub trait Owner {
    type Page: CachedPage;

    /// Completes "… until AgentUIs can be read".
    const WITHOUT_PAGES: &str;

    fn cache(&self) -> &Cache<Self::Page>;

    fn read_page(&self, object: &Object) -> Self::Page;

    fn read_report(&self, _object: &Object) -> Option<Item<Self::Page>> {
        None
    }

    /// Tells of an object that has come or gone. For a change, it is called with both versions.
    fn on_change(&self, _name: &ObjectName, _item: &Item<Self::Page>) {}

    /// Tells that anything may have changed, as after a list.
    fn on_any_change(&self) {}
}

pub struct Watches<'o, O> {
    owner: &'o O,
    api: Api,
    /// The kinds that are followed now.
    followed: RefCell<BTreeMap<Resource, Followed>>,
}

#[derive(Clone, Copy)]
struct Followed {
    kind: Kind,
    is_listing: bool,
}

impl<'o, O: Owner> Watches<'o, O> {
    pub fn new(owner: &'o O, client: Client) -> Self {
        Watches { owner, api: Api::new(client), followed: RefCell::default() }
    }

    /// Follows classes and servers, and takes back namespaces that fit again. It never ends.
    pub async fn follow_neighbours(&self) {
        tokio::join!(self.follow(CLASSES), self.follow(SERVERS), self.take_back_namespaces());
    }

    /// Forgets the objects of a kind that is no longer followed.
    pub fn forget(&self, resource: Resource) {
        self.followed.borrow_mut().remove(&resource);
        self.owner.cache().clear(resource);
    }

    /// Returns what the cache keeps of an object. One on which we panic is left out, so that it cannot stop the watch.
    fn item(&self, resource: Resource, object: &Object) -> Option<Item<O::Page>> {
        catch_unwind(AssertUnwindSafe(|| self.read(resource, object))).unwrap_or_else(|_| {
            tracing::error!(
                cache = resource.title(),
                namespace = object.metadata.namespace,
                name = object.metadata.name,
                "this object is left out because of a bug; please report it"
            );
            None
        })
    }

    fn read(&self, resource: Resource, object: &Object) -> Option<Item<O::Page>> {
        let name = &object.metadata.name;
        match resource {
            Resource::Pages => Some(Item::Page(self.owner.read_page(object).into())),
            Resource::Classes => {
                let class = Class::read(name, object.document().root().get("spec"));
                class.page.is_some().then(|| Item::Class(class.into()))
            }
            Resource::Servers => {
                let server = Server::read(name, object.document().root().get("spec"), Details::Drop);
                Some(Item::Server(server.into()))
            }
            Resource::Reports => self.owner.read_report(object),
        }
    }
}
