//! Watches AgentUIs, counts their faults, and writes their status.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::join_all;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use kube::api::{Patch, PatchParams};
use kube::{Api, Client};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::registry::Registry;
use serde_json::json;
use tokio::time::sleep;

use super::cache::{Cache, Change};
use super::health::State;
use super::neighbours::NeighbourCaches;
use super::queue::Queue;
use super::status::Status;
use super::stored::{Counts, PageStore, StoredPage};
use super::watched::Watched;
use super::{Connection, explain};
use crate::bundle::Neighbours;
use crate::catalog::Catalog;
use crate::logs::Throttle;
use crate::metrics::add;
use crate::resource::ObjectName;

const CONCURRENT_WRITES: usize = 8;
const RETRY: Duration = Duration::from_secs(5);
/// A failed write keeps its turn this long, so that a missing permission cannot flood the API.
const FAILURE_PAUSE: Duration = Duration::from_secs(1);
const FIELD_MANAGER: &str = "agentui-observer";

pub struct Observer {
    pages: Arc<Cache<PageStore>>,
    neighbours: Arc<NeighbourCaches>,
    /// It is `None` when the observer is read-only.
    writing: Option<Arc<Writing>>,
}

struct Writing {
    queue: Queue,
    writes: Counter,
    failures: Counter,
}

impl Observer {
    pub fn new(is_read_only: bool, registry: &mut Registry) -> Self {
        let is_known = add(registry, "pages_known", "1 while the cache of AgentUIs is filled and current");
        let (pages, neighbours) = (Arc::new(Cache::new(is_known)), Arc::new(NeighbourCaches::new(registry)));
        registry.register_collector(Box::new(Counts { pages: pages.clone(), neighbours: neighbours.clone() }));
        let writing = (!is_read_only).then(|| Writing {
            queue: Queue::default(),
            writes: add(registry, "status_writes", "Status updates written"),
            failures: add(registry, "status_write_failures", "Status updates that failed and will be tried again"),
        });
        Observer { pages, neighbours, writing: writing.map(Arc::new) }
    }

    /// Says why the observer is not ready, if it is not.
    pub fn obstacle(&self) -> Option<&'static str> {
        match self.pages.state() {
            State::Filling => Some("AgentUIs are not listed yet"),
            State::Stale | State::Refused | State::NoCrd => Some("AgentUIs cannot be watched"),
            State::Current if self.writing.is_some() && self.neighbours.classes.state() == State::Filling => {
                Some("AgentClasses are not listed yet")
            }
            State::Current => None,
        }
    }

    /// Does the work, and never ends.
    pub async fn run(self: Arc<Self>, connection: Arc<Connection>, catalog: Catalog) {
        let (client, on_change) = (connection.client(|| ()), |change| self.enqueue(change));
        let writers = self.writing.iter().flat_map(|writing| [writing; CONCURRENT_WRITES]);
        let writers: Vec<_> = writers.map(|writing| self.write_for_ever(writing, &client)).collect();
        tokio::join!(
            self.pages.follow(&connection, |object| Some(StoredPage::read(object, &catalog)), on_change),
            self.neighbours.follow(&connection, on_change),
            join_all(writers),
        );
    }

    fn enqueue(&self, change: Change) {
        let Some(writing) = &self.writing else { return };
        let pages = match change {
            Change::Pages(pages) => pages,
            Change::Everything => {
                self.pages.look_up(|pages| Some(pages.0.keys().cloned().collect())).found().unwrap_or_default()
            }
        };
        for page in pages {
            writing.queue.push(page);
        }
    }

    async fn write_for_ever(&self, writing: &Arc<Writing>, client: &Client) {
        loop {
            let name = writing.queue.pop().await;
            // The panic is logged where it happens, and the other pages go on.
            let _ = AssertUnwindSafe(self.reconcile(name, writing, client)).catch_unwind().await;
            // Most pages need no write, and thousands of those in a row would hold up the watches.
            tokio::task::coop::consume_budget().await;
        }
    }

    async fn reconcile(&self, name: ObjectName, writing: &Arc<Writing>, client: &Client) {
        let Some(page) = self.page(&name) else { return };
        let Some(status) = self.next_status(&name, &page) else { return };
        let Err(error) = write_status(client, &name, &page, status).await else {
            writing.writes.inc();
            return tracing::debug!(namespace = name.namespace, name = name.name, "status written");
        };
        let code = if let kube::Error::Api(status) = &error { status.code } else { 0 };
        if code == 409 {
            // The page has changed, and the watch will bring the newer version.
            return;
        }
        let (pages, writing) = (self.pages.clone(), writing.clone());
        if code != 404 {
            writing.count_failure(&name, error);
            sleep(FAILURE_PAUSE).await;
            tokio::spawn(sleep(RETRY).map(move |()| writing.queue.push(name)));
            return;
        }
        // A page that was deleted will soon leave the cache. If it stays, the CRD has no status to write.
        tokio::spawn(sleep(RETRY).map(move |()| {
            let now = pages.look_up(|pages| pages.0.get(&name).cloned()).found();
            if now.is_some_and(|now| now.resource_version == page.resource_version) {
                writing.count_failure(&name, error);
                writing.queue.push(name);
            }
        }));
    }

    fn page(&self, name: &ObjectName) -> Option<Arc<StoredPage>> {
        self.pages.look_up(|pages| pages.0.get(name).cloned()).found()
    }

    /// Returns the status to write, if it differs from the stored one.
    fn next_status(&self, name: &ObjectName, page: &StoredPage) -> Option<Status> {
        let classes = match self.neighbours.classes.state() {
            State::Filling => return None,
            State::Refused => None,
            State::NoCrd | State::Current | State::Stale => {
                Some(self.neighbours.classes_of(name).found().unwrap_or_default())
            }
        };
        let next = page.status.observed(&page.digest, classes.as_deref(), page.generation, &Time(Timestamp::now()));
        (next != page.status).then_some(next)
    }
}

impl Writing {
    fn count_failure(&self, name: &ObjectName, error: kube::Error) {
        static FAILURES: Throttle = Throttle::new("failed writes of status");
        self.failures.inc();
        if FAILURES.admits() {
            let error = format!("{:#}", explain(error));
            tracing::warn!(namespace = name.namespace, name = name.name, error, "cannot write status");
        }
    }
}

async fn write_status(client: &Client, name: &ObjectName, page: &StoredPage, status: Status) -> kube::Result<()> {
    let Status { hooks, eligible_tools, conditions } = status;
    // The resource version makes the write fail if the page has changed since it was read.
    let patch = Patch::Merge(json!({
        "metadata": {"resourceVersion": page.resource_version},
        "status": {
            "hooks": Some(hooks).filter(|hooks| !hooks.is_empty()),
            "eligibleTools": Some(eligible_tools).filter(|tools| !tools.is_empty()),
            "conditions": conditions,
        },
    }));
    let params = PatchParams { field_manager: Some(FIELD_MANAGER.into()), ..PatchParams::default() };
    let api = Api::<Watched<PageStore>>::namespaced(client.clone(), &name.namespace);
    api.patch_status(&name.name, &params, &patch).await.map(drop)
}
