//! Keeps one policy report for each stored page with findings, in whichever kind of report the cluster has.

mod content;

use std::cell::Cell;
use std::time::Duration;

use content::{Content, SOURCE};
use k8s_openapi::api::core::v1::ObjectReference;
use k8s_openapi::jiff::Timestamp;
use kube::Client;
use kube::api::{DeleteParams, Patch, PatchParams};
use kube::core::Status;
use prometheus_client::registry::Registry;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::pages::Pages;
use super::stored_page::StoredPage;
use super::writer::{FIELD_MANAGER, Write, Writer};
use crate::bundle::Lookup;
use crate::cluster::cache::WrittenReport;
use crate::cluster::cache::health::State;
use crate::cluster::kind::{Kind, Resource};
use crate::cluster::watch::{Object, Owner, Watches};
use crate::finding::Detail;
use crate::resource::{API_VERSION, ObjectName, PAGE_KIND};

const OPEN_REPORTS: Kind = Kind {
    resource: Resource::Reports,
    group: "openreports.io",
    version: "v1alpha1",
    name: "Report",
    plural: "reports",
    selector: Some("app.kubernetes.io/managed-by=agentui-webhook"),
};

/// The first that is installed is used. It is the successor of the second.
const KINDS: [Kind; 2] = [
    OPEN_REPORTS,
    Kind {
        group: "wgpolicyk8s.io",
        version: "v1alpha2",
        name: "PolicyReport",
        plural: "policyreports",
        ..OPEN_REPORTS
    },
];

const CRD_CHECK_PAUSE: Duration = Duration::from_secs(5);
const MANAGER_LABEL: &str = "app.kubernetes.io/managed-by";

/// With this label, a report that is up to date need not be kept in memory to be known as such.
const CONTENT_LABEL: &str = "agentui-webhook/content";

/// Kyverno names its own reports by the bare uid of their object.
const NAME_PREFIX: &str = "agentui-";

pub struct Reports {
    pub writer: Writer,
}

/// The reports of one page, and the means to change them.
struct PageReports<'a> {
    name: &'a ObjectName,
    kind: Kind,
    pages: &'a Pages,
    client: &'a Client,
}

/// Returns `None` for a report that somebody else has written with our label.
pub fn read(object: &Object) -> Option<WrittenReport> {
    let metadata = &object.metadata;
    let scope: ObjectReference = serde_json::from_str(object.scope).ok()?;
    if scope.kind? != PAGE_KIND || !metadata.name.starts_with(NAME_PREFIX) {
        return None;
    }
    Some(WrittenReport {
        name: metadata.name.clone(),
        page: scope.name?,
        fingerprint: metadata.labels.get(CONTENT_LABEL).cloned().unwrap_or_default(),
        has_owner: !metadata.owner_references.is_empty(),
    })
}

impl Reports {
    pub fn new(registry: &mut Registry) -> Self {
        Reports { writer: Writer::new("report", registry) }
    }

    /// Does the work, and never ends.
    pub async fn run(&self, watches: &Watches<'_, impl Owner>, pages: &Pages, client: &Client) {
        let kind = Cell::new(OPEN_REPORTS);
        let follow = async {
            loop {
                kind.set(wait_for_kind(client).await);
                let until_crd_is_gone = async {
                    while pages.cache.state(Resource::Reports) != State::NoCrd {
                        sleep(CRD_CHECK_PAUSE).await;
                    }
                };
                tokio::select! {
                    () = watches.follow(kind.get()) => {}
                    () = until_crd_is_gone => watches.forget(Resource::Reports),
                }
            }
        };
        let write = async |name: &ObjectName| PageReports { name, kind: kind.get(), pages, client }.write().await;
        tokio::join!(follow, self.writer.run(write));
    }
}

impl PageReports<'_> {
    async fn write(&self) -> kube::Result<Write> {
        let cache = &self.pages.cache;
        if self.pages.obstacle().is_some() || cache.state(Resource::Reports) != State::Current {
            return Ok(Write::NotNeeded);
        }
        let page = match cache.page(self.name) {
            Lookup::Found(page) => Some(page),
            Lookup::Absent => None,
            Lookup::Unknown => return Ok(Write::NotNeeded),
        };
        // The garbage collector misses a report that was restored without its owner, or whose page was orphaned.
        let own_name = page.as_ref().map(|page| report_name(page));
        let (own, strays): (Vec<_>, Vec<_>) =
            cache.reports_of(self.name).into_iter().partition(|report| Some(&report.name) == own_name.as_ref());
        for stray in strays {
            self.delete(&stray.name).await?;
        }
        match page {
            Some(page) => self.write_own(&page, own.first().map(|report| &**report)).await,
            None => Ok(Write::NotNeeded),
        }
    }

    async fn write_own(&self, page: &StoredPage, written: Option<&WrittenReport>) -> kube::Result<Write> {
        let content = Content::of(&self.pages.assess(self.name, page, Detail::Messages));
        let fingerprint = content.as_ref().map(Content::fingerprint);
        let is_current = match written {
            Some(written) => written.has_owner && Some(&written.fingerprint) == fingerprint.as_ref(),
            None => content.is_none(),
        };
        if is_current || self.is_terminating() {
            return Ok(Write::NotNeeded);
        }
        if let Some(until) = page.paces.report.wait_until(&fingerprint, Instant::now()) {
            return Ok(Write::Postponed(until));
        }
        let result = match content {
            Some(content) => self.apply(page, &content).await,
            None => self.delete(&report_name(page)).await,
        };
        match result {
            Ok(()) => Ok(Write::done(page.paces.report.record(&fingerprint, Instant::now()))),
            Err(kube::Error::Api(status)) if says_terminating(&status) => {
                self.pages.cache.change(|store| store.mark_terminating(&self.name.namespace));
                Ok(Write::NotNeeded)
            }
            Err(error) => Err(error),
        }
    }

    fn is_terminating(&self) -> bool {
        self.pages.cache.store().namespace(&self.name.namespace).is_some_and(|namespace| namespace.is_terminating)
    }

    async fn apply(&self, page: &StoredPage, content: &Content) -> kube::Result<()> {
        let manifest = Patch::Apply(self.manifest(page, content));
        let params = PatchParams::apply(FIELD_MANAGER).force();
        let request = self.kind.requests(Some(&self.name.namespace)).patch(&report_name(page), &params, &manifest);
        self.client.request_text(request.map_err(kube::Error::BuildRequest)?).await.map(drop)
    }

    async fn delete(&self, report: &str) -> kube::Result<()> {
        let request = self.kind.requests(Some(&self.name.namespace)).delete(report, &DeleteParams::default());
        match self.client.request_text(request.map_err(kube::Error::BuildRequest)?).await {
            Err(kube::Error::Api(status)) if status.code == 404 => Ok(()),
            result => result.map(drop),
        }
    }

    fn manifest(&self, page: &StoredPage, content: &Content) -> Value {
        let ObjectName { namespace, name } = self.name;
        json!({
            "apiVersion": self.kind.api_version(),
            "kind": self.kind.name,
            "metadata": {
                "name": report_name(page),
                "namespace": namespace,
                "labels": {MANAGER_LABEL: SOURCE, CONTENT_LABEL: content.fingerprint()},
                "ownerReferences": [{"apiVersion": API_VERSION, "kind": PAGE_KIND, "name": name, "uid": page.uid}],
            },
            "scope": {"apiVersion": API_VERSION, "kind": PAGE_KIND, "name": name, "uid": page.uid, "namespace": namespace},
            "results": content.results_at(Timestamp::now()),
            "summary": content.summary,
        })
    }
}

fn report_name(page: &StoredPage) -> String {
    format!("{NAME_PREFIX}{}", page.uid)
}

fn says_terminating(status: &Status) -> bool {
    status.details.iter().flat_map(|details| &details.causes).any(|cause| cause.reason == "NamespaceTerminating")
}

async fn wait_for_kind(client: &Client) -> Kind {
    let mut has_logged = false;
    loop {
        match installed_kind(client).await {
            Ok(Some(kind)) => return kind,
            Ok(None) if !has_logged => {
                tracing::warn!("no reports are written until the CRD of openreports.io or wgpolicyk8s.io is installed");
                has_logged = true;
            }
            // The other watches log an outage.
            Ok(None) | Err(_) => {}
        }
        sleep(CRD_CHECK_PAUSE).await;
    }
}

async fn installed_kind(client: &Client) -> kube::Result<Option<Kind>> {
    for kind in KINDS {
        if kind.is_installed(client).await? {
            return Ok(Some(kind));
        }
    }
    Ok(None)
}
