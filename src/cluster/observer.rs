//! The controller that writes AgentUI status.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures::channel::mpsc;
use futures::{StreamExt, TryStreamExt};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use kube::api::{Patch, PatchParams};
use kube::runtime::controller::{self, Action, Controller};
use kube::runtime::reflector::{self, ObjectRef};
use kube::runtime::{WatchStreamExt, watcher};
use kube::{Api, Client};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::registry::Registry;
use serde_json::json;

use super::classes::{Change, ClassCache, Knowledge};
use super::object::{Kind, Object, PAGE_SIZE};
use super::status::{Digest, Status};
use super::{Trouble, explain};
use crate::catalog::Catalog;
use crate::metrics::add;
use crate::resource::PAGE_KIND;
use crate::rules::grants::Classes;

const CONCURRENT_WRITES: u16 = 8;
const RETRY: Duration = Duration::from_secs(10);
const FIELD_MANAGER: &str = "agentui-observer";

type Page = Object<Digest>;

impl Kind for Digest {
    const KIND: &str = PAGE_KIND;
    const PLURAL: &str = "agentuis";
    type Status = Status;
}

pub struct Observer {
    pub client: Client,
    pub catalog: Catalog,
    pub classes: ClassCache,
    pub metrics: ObserverMetrics,
    pub has_listed_pages: AtomicBool,
}

pub struct ObserverMetrics {
    pub writes: Counter,
    pub failures: Counter,
}

impl ObserverMetrics {
    pub fn register(registry: &mut Registry) -> Self {
        ObserverMetrics {
            writes: add(registry, "status_writes", "Status updates written"),
            failures: add(registry, "status_write_failures", "Status updates that failed and will be tried again"),
        }
    }
}

impl Observer {
    pub fn obstacle(&self) -> Option<&'static str> {
        if !self.has_listed_pages.load(Ordering::Relaxed) {
            return Some("AgentUIs are not listed yet");
        }
        matches!(*self.classes.read(), Knowledge::Pending).then_some("AgentClasses are not listed yet")
    }

    pub async fn run(self: Arc<Self>) {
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

        let (store, writer) = reflector::store();
        let (digester, lister) = (self.clone(), self.clone());
        let mut trouble = Trouble::default();
        let pages = watcher(Api::<Page>::all(self.client.clone()), watcher::Config::default().page_size(PAGE_SIZE))
            .inspect(move |event| match event {
                Err(error) if trouble.is_news(&error.to_string()) => tracing::warn!(%error, "cannot watch AgentUIs"),
                Err(_) | Ok(watcher::Event::Init) => {}
                Ok(_) => drop(trouble.clear()),
            })
            .default_backoff()
            .modify(move |page| {
                page.digest = Digest::of(&std::mem::take(&mut page.spec), &digester.catalog);
            })
            .reflect(writer)
            .inspect_ok(move |event| {
                lister.has_listed_pages.fetch_or(matches!(event, watcher::Event::InitDone), Ordering::Relaxed);
            });

        let controller = Controller::for_stream(pages.applied_objects(), store)
            .with_config(controller::Config::default().concurrency(CONCURRENT_WRITES))
            .reconcile_on(some_pages)
            .reconcile_all_on(all_pages)
            .run(
                async |page, observer: Arc<Self>| observer.reconcile(&page).await,
                |_, _, _| Action::requeue(RETRY),
                self.clone(),
            )
            .for_each(async |_| ());
        tokio::select! {
            () = controller => {}
            () = self.classes.follow(self.client.clone(), on_change) => {}
        }
    }

    /// The status to write, if it differs from the stored one.
    fn next_status(&self, page: &Page) -> Option<Status> {
        let (knowledge, no_classes, name) = (self.classes.read(), Classes::default(), page.name());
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

    async fn reconcile(&self, page: &Page) -> Result<Action, std::convert::Infallible> {
        let Some(Status { hooks, eligible_tools, conditions }) = self.next_status(page) else {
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
        match Api::<Page>::namespaced(self.client.clone(), &name.namespace)
            .patch_status(&name.name, &params, &patch)
            .await
        {
            Ok(_) => {
                self.metrics.writes.inc();
                tracing::debug!(namespace = name.namespace, name = name.name, "status written");
            }
            // The watch will bring the newer version.
            Err(kube::Error::Api(status)) if status.is_conflict() => {}
            Err(error) => {
                self.metrics.failures.inc();
                let error = format!("{:#}", explain(error));
                tracing::warn!(namespace = name.namespace, name = name.name, error, "cannot write status");
                return Ok(Action::requeue(RETRY));
            }
        }
        Ok(Action::await_change())
    }
}
