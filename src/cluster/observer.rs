//! Watches AgentUIs, counts their faults, and writes their status and their reports.

use std::sync::Arc;
use std::time::Duration;

use futures::future::OptionFuture;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use kube::api::{Patch, PatchParams};
use kube::{Api, Client};
use prometheus_client::registry::Registry;
use serde_json::json;
use tokio::time::sleep;

use super::Connection;
use super::cache::{Cache, Change};
use super::counts::Counts;
use super::health::State;
use super::neighbours::NeighbourCaches;
use super::reports::Reports;
use super::status::Status;
use super::stored::{PageStore, StoredPage, StoredPages};
use super::watched::{PAGES, Watched};
use super::writer::{FIELD_MANAGER, Outcome, Writer};
use crate::catalog::Catalog;
use crate::clock::today;
use crate::policy::Policy;
use crate::resource::ObjectName;

/// A deleted page leaves the cache within this many pauses.
const DELETION_PAUSES: usize = 50;
const DELETION_PAUSE: Duration = Duration::from_millis(100);

/// What an observer writes.
#[derive(Clone, Copy)]
pub struct Duties {
    pub status: bool,
    pub reports: bool,
}

pub struct Observer {
    stored: Arc<StoredPages>,
    status: Option<Writer>,
    reports: Option<Reports>,
}

impl Observer {
    pub fn new(duties: Duties, policy: Arc<Policy>, registry: &mut Registry) -> Self {
        let pages = Cache::new(registry, "pages_known");
        let stored = Arc::new(StoredPages { pages, neighbours: NeighbourCaches::new(registry), policy });
        registry.register_collector(Box::new(Counts(stored.clone())));
        Observer {
            stored,
            status: duties.status.then(|| Writer::new("status", registry)),
            reports: duties.reports.then(|| Reports::new(registry)),
        }
    }

    /// Says why the observer is not ready, if it is not.
    pub fn obstacle(&self) -> Option<&'static str> {
        self.stored.obstacle()
    }

    /// Does the work, and never ends.
    pub async fn run(self: Arc<Self>, connection: Arc<Connection>, catalog: Catalog) {
        let (client, on_change) = (connection.client(|| ()), |change| self.enqueue(change));
        let read = |object| Some(StoredPage::read(object, &catalog, self.reports.is_some()));
        let status = self.status.as_ref().map(|writer| writer.run(|page| self.write_status(page, &client)));
        let reports = self.reports.as_ref().map(|reports| reports.run(&connection, &self.stored, on_change));
        tokio::join!(
            self.stored.pages.follow(&connection, PAGES, read, on_change),
            self.stored.neighbours.follow(&connection, on_change, |change| self.enqueue_behind_servers(change)),
            OptionFuture::from(status),
            OptionFuture::from(reports),
            self.follow_the_date(),
        );
    }

    /// Waivers lapse at midnight, with no change to any object.
    async fn follow_the_date(&self) {
        loop {
            let before = today();
            while today() == before {
                sleep(Duration::from_secs(10)).await;
            }
            self.enqueue(Change::Everything);
        }
    }

    fn enqueue(&self, change: Change) {
        let pages = match change {
            Change::Of(pages) => pages,
            Change::Everything => self.stored.names(),
        };
        for writer in self.status.iter().chain(self.reports.as_ref().map(|reports| &reports.writer)) {
            for page in &pages {
                writer.queue.push(page.clone());
            }
        }
    }

    fn enqueue_behind_servers(&self, change: Change) {
        let neighbours = &self.stored.neighbours;
        self.enqueue(match change {
            Change::Of(servers) => {
                Change::Of(servers.iter().flat_map(|server| neighbours.pages_behind(server)).collect())
            }
            Change::Everything => Change::Everything,
        });
    }

    async fn write_status(&self, name: ObjectName, client: &Client) -> Outcome {
        let Some(page) = self.stored.page(&name) else { return Outcome::NotNeeded };
        if self.stored.neighbours.classes.state() == State::Filling {
            return Outcome::NotNeeded;
        }
        let classes = self.stored.neighbours.granting_classes(&name);
        let status = page.status.observed(&page.digest, classes.as_deref(), page.generation, &Time(Timestamp::now()));
        if status == page.status {
            return Outcome::NotNeeded;
        }
        match patch_status(client, &name, &page, status).await {
            Ok(()) => Outcome::Written,
            // The page has changed, and the watch will bring the newer version.
            Err(kube::Error::Api(status)) if status.code == 409 => Outcome::NotNeeded,
            // If the page has not been deleted, the CRD has no status to write.
            Err(kube::Error::Api(status)) if status.code == 404 && self.leaves_cache(&name, &page).await => {
                Outcome::NotNeeded
            }
            Err(error) => Outcome::Failed(error),
        }
    }

    async fn leaves_cache(&self, name: &ObjectName, page: &StoredPage) -> bool {
        for _ in 0..DELETION_PAUSES {
            if self.stored.page(name).is_none_or(|cached| cached.uid != page.uid) {
                return true;
            }
            sleep(DELETION_PAUSE).await;
        }
        false
    }
}

async fn patch_status(client: &Client, name: &ObjectName, page: &StoredPage, status: Status) -> kube::Result<()> {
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
    let api = Api::<Watched<PageStore>>::namespaced_with(client.clone(), &name.namespace, &PAGES);
    api.patch_status(&name.name, &params, &patch).await.map(drop)
}
