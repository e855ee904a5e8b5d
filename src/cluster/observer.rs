//! Watches AgentUIs, counts their faults, and writes their status.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures::channel::mpsc;
use futures::{Stream, StreamExt, TryStreamExt};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use kube::api::{Patch, PatchParams};
use kube::runtime::controller::{self, Action, Controller};
use kube::runtime::reflector::store::Writer;
use kube::runtime::reflector::{self, ObjectRef};
use kube::runtime::utils::Backoff;
use kube::runtime::{WatchStreamExt, watcher};
use kube::{Api, Client};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::registry::Registry;
use serde_json::json;

use super::classes::{Change, ClassCache, Knowledge};
use super::object::{Kind, Object, PAGE_SIZE};
use super::status::{Digest, Status};
use super::stored::Stored;
use super::{LastError, explain};
use crate::catalog::Catalog;
use crate::logs::Throttle;
use crate::metrics::add;
use crate::resource::{PAGE_KIND, PAGE_PLURAL};
use crate::rules::grants::Classes;

const CONCURRENT_WRITES: u16 = 8;
const RETRY: Duration = Duration::from_secs(5);
/// A failed write keeps its turn this long, so that a missing permission cannot flood the API.
const FAILURE_PAUSE: Duration = Duration::from_secs(1);
/// Never longer, so that we are back soon after the apiserver is.
const WATCH_RETRY: Duration = Duration::from_secs(2);
const FIELD_MANAGER: &str = "agentui-observer";

type StoredPage = Object<Digest>;

impl Kind for Digest {
    const KIND: &str = PAGE_KIND;
    const PLURAL: &str = PAGE_PLURAL;
    type Status = Status;
}

/// kube's own pauses grow to a minute, and the controller adds its own to the watch's.
struct Steady(Duration);

impl Iterator for Steady {
    type Item = Duration;

    fn next(&mut self) -> Option<Duration> {
        Some(self.0)
    }
}

impl Backoff for Steady {
    fn reset(&mut self) {}
}

pub struct Observer {
    client: Client,
    catalog: Catalog,
    stored: Stored,
    /// `None` when it is read-only.
    writing: Option<Writing>,
}

struct Writing {
    classes: ClassCache,
    writes: Counter,
    failures: Counter,
}

impl Observer {
    /// The future does the work, and never ends.
    pub fn start(
        client: Client,
        catalog: Catalog,
        is_read_only: bool,
        registry: &mut Registry,
    ) -> (Arc<Self>, impl Future<Output = ()> + use<>) {
        let (pages, writer) = reflector::store();
        let stored = Stored { pages, is_listed: Arc::default() };
        registry.register_collector(Box::new(stored.clone()));
        let writing = (!is_read_only).then(|| Writing {
            classes: ClassCache::new(registry),
            writes: add(registry, "status_writes", "Status updates written"),
            failures: add(registry, "status_write_failures", "Status updates that failed and will be tried again"),
        });
        let observer = Arc::new(Observer { client, catalog, stored, writing });
        (observer.clone(), observer.run(writer))
    }

    pub fn obstacle(&self) -> Option<&'static str> {
        if !self.stored.is_listed.load(Ordering::Relaxed) {
            return Some("AgentUIs are not listed yet");
        }
        matches!(*self.writing.as_ref()?.classes.read(), Knowledge::Pending)
            .then_some("AgentClasses are not listed yet")
    }

    fn watch(self: Arc<Self>, store: Writer<StoredPage>) -> impl Stream<Item = watcher::Result<StoredPage>> + Send {
        let (mut last_error, is_listed) = (LastError::default(), self.stored.is_listed.clone());
        watcher(Api::<StoredPage>::all(self.client.clone()), watcher::Config::default().page_size(PAGE_SIZE))
            .inspect(move |event| match event {
                Err(error) if last_error.is_new(&error.to_string()) => tracing::warn!(%error, "cannot watch AgentUIs"),
                Err(_) | Ok(watcher::Event::Init) => {}
                Ok(_) => drop(last_error.clear()),
            })
            .backoff(Steady(WATCH_RETRY))
            .modify(move |page| page.digest = Digest::of(&std::mem::take(&mut page.spec), &self.catalog))
            .reflect(store)
            .inspect_ok(move |event| {
                _ = is_listed.fetch_or(matches!(event, watcher::Event::InitDone), Ordering::Relaxed)
            })
            .applied_objects()
    }

    async fn run(self: Arc<Self>, store: Writer<StoredPage>) {
        let pages = self.clone().watch(store);
        let Some(writing) = &self.writing else { return pages.for_each(async |_| ()).await };
        let (some_sender, some_pages) = mpsc::unbounded();
        let (all_sender, all_pages) = mpsc::unbounded();
        // Sending fails only once the controller has stopped.
        let on_change = move |change| match change {
            Change::Everything => drop(all_sender.unbounded_send(())),
            Change::Pages(pages) => {
                for page in pages {
                    let _ = some_sender.unbounded_send(ObjectRef::new(&page.name).within(&page.namespace));
                }
            }
        };
        let controller = Controller::for_stream(pages, self.stored.pages.clone())
            .with_config(controller::Config::default().concurrency(CONCURRENT_WRITES))
            .reconcile_on(some_pages)
            .reconcile_all_on(all_pages)
            .trigger_backoff(Steady(Duration::ZERO))
            .run(
                async |page, observer: Arc<Self>| observer.reconcile(&page).await,
                |_, _, _| Action::requeue(RETRY),
                self.clone(),
            )
            .for_each(async |_| ());
        tokio::select! {
            () = controller => {}
            () = writing.classes.follow(self.client.clone(), on_change) => {}
        }
    }

    /// The status to write, if it differs from the stored one.
    fn next_status(&self, page: &StoredPage) -> Option<Status> {
        let (knowledge, no_classes, name) = (self.writing.as_ref()?.classes.read(), Classes::default(), page.name());
        let classes = match &*knowledge {
            Knowledge::Pending => return None,
            Knowledge::Unreadable => None,
            Knowledge::NoCrd => Some(&no_classes),
            Knowledge::Known(classes) => Some(classes),
        };
        let coverage = classes.map(|classes| classes.coverage(&name, &page.digest.tools));
        let stored = &page.status;
        let next = stored.observed(&page.digest, coverage.as_ref(), page.metadata.generation, &Time(Timestamp::now()));
        (next != *stored).then_some(next)
    }

    async fn reconcile(&self, page: &StoredPage) -> Result<Action, std::convert::Infallible> {
        let Some((Status { hooks, eligible_tools, conditions }, writing)) =
            self.next_status(page).zip(self.writing.as_ref())
        else {
            return Ok(Action::await_change());
        };
        // The resource version makes the write fail if the page has changed since it was read.
        let patch = Patch::Merge(json!({
            "metadata": {"resourceVersion": page.metadata.resource_version},
            "status": {
                "hooks": Some(hooks).filter(|hooks| !hooks.is_empty()),
                "eligibleTools": Some(eligible_tools).filter(|tools| !tools.is_empty()),
                "conditions": conditions,
            },
        }));
        let name = page.name();
        let params = PatchParams { field_manager: Some(FIELD_MANAGER.into()), ..PatchParams::default() };
        match Api::<StoredPage>::namespaced(self.client.clone(), &name.namespace)
            .patch_status(&name.name, &params, &patch)
            .await
        {
            Ok(_) => {
                writing.writes.inc();
                tracing::debug!(namespace = name.namespace, name = name.name, "status written");
            }
            // The watch will bring the newer version.
            Err(kube::Error::Api(status)) if status.is_conflict() => {}
            Err(error) => {
                writing.failures.inc();
                let error = format!("{:#}", explain(error));
                static FAILURES: Throttle = Throttle::new("failed writes of status");
                if FAILURES.admits() {
                    tracing::warn!(namespace = name.namespace, name = name.name, error, "cannot write status");
                }
                tokio::time::sleep(FAILURE_PAUSE).await;
                return Ok(Action::requeue(RETRY));
            }
        }
        Ok(Action::await_change())
    }
}
