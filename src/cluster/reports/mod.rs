//! Keeps one policy report for each stored page with findings, in whichever kind of report the cluster has.

mod content;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use content::{Content, SOURCE};
use kube::api::{DeleteParams, Patch, PatchParams};
use kube::{Api, Client};
use prometheus_client::registry::Registry;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::Connection;
use super::cache::{Cache, Change, has_crd};
use super::health::State;
use super::stored::StoredPages;
use super::watched::{Kind, Store, Watched};
use super::writer::{FIELD_MANAGER, Outcome, Writer};
use crate::clock::today;
use crate::resource::{API_VERSION, ObjectName, PAGE_KIND};

/// The first that is installed is used. It is the successor of the second.
const KINDS: [Kind; 2] = [
    Kind { group: "openreports.io", version: "v1alpha1", name: "Report", plural: "reports" },
    Kind { group: "wgpolicyk8s.io", version: "v1alpha2", name: "PolicyReport", plural: "policyreports" },
];

const CRD_CHECK_PAUSE: Duration = Duration::from_secs(5);
const MANAGER_LABEL: &str = "app.kubernetes.io/managed-by";

/// With this label, a report that is up to date need not be kept in memory to be known as such.
const CONTENT_LABEL: &str = "agentui-webhook/content";

pub struct Reports {
    pub writer: Writer,
    written: Cache<ReportStore>,
    /// This is the kind whose objects `written` holds.
    kind: Mutex<Option<Kind>>,
}

#[derive(Debug, Clone)]
struct WrittenReport {
    page: String,
    fingerprint: String,
}

#[derive(Debug, Clone, Default)]
struct ReportStore(HashMap<ObjectName, WrittenReport>);

impl Store for ReportStore {
    const TITLE: &str = "policy reports";
    const WITHOUT_IT: &str = "no reports are written";
    const LABEL: Option<(&str, &str)> = Some((MANAGER_LABEL, SOURCE));
    type Status = ();
    type Item = WrittenReport;

    fn set(&mut self, name: ObjectName, report: Option<WrittenReport>) -> Vec<ObjectName> {
        let old = match &report {
            Some(report) => self.0.insert(name.clone(), report.clone()),
            None => self.0.remove(&name),
        };
        report.or(old).map(|report| name.beside(&report.page)).into_iter().collect()
    }
}

impl WrittenReport {
    fn read(Watched { metadata, .. }: Watched<ReportStore>) -> Option<WrittenReport> {
        let page = metadata.owner_references?.into_iter().next()?.name;
        Some(WrittenReport { page, fingerprint: metadata.labels?.remove(CONTENT_LABEL).unwrap_or_default() })
    }
}

impl Reports {
    pub fn new(registry: &mut Registry) -> Self {
        let written = Cache::new(registry, "reports_known");
        Reports { writer: Writer::new("report", registry), written, kind: Mutex::default() }
    }

    /// Does the work, and never ends.
    pub async fn run(&self, connection: &Arc<Connection>, stored: &StoredPages, on_change: impl Fn(Change) + Copy) {
        let client = connection.client(|| ());
        tokio::join!(
            self.follow(connection, &client, on_change),
            self.writer.run(|page| self.write(page, stored, &client))
        );
    }

    async fn follow(&self, connection: &Arc<Connection>, client: &Client, on_change: impl Fn(Change) + Copy) {
        loop {
            let kind = wait_for_kind(client).await;
            *self.kind.lock().unwrap_or_else(PoisonError::into_inner) = Some(kind);
            let until_crd_is_gone = async {
                while self.written.state() != State::NoCrd {
                    sleep(CRD_CHECK_PAUSE).await;
                }
            };
            tokio::select! {
                () = self.written.follow(connection, kind, WrittenReport::read, on_change) => {}
                () = until_crd_is_gone => self.written.clear(),
            }
        }
    }

    async fn write(&self, name: ObjectName, stored: &StoredPages, client: &Client) -> Outcome {
        let kind = *self.kind.lock().unwrap_or_else(PoisonError::into_inner);
        // The garbage collector removes the report of a page that is gone.
        let (Some(kind), Some(page)) = (kind, stored.page(&name)) else { return Outcome::NotNeeded };
        if stored.obstacle().is_some() || self.written.state() != State::Current {
            return Outcome::NotNeeded;
        }
        // Kyverno names its own reports by the bare uid.
        let report = name.beside(&format!("agentui-{}", page.uid));
        let written = self.written.look_up(|all| Some(all.0.get(&report)?.fingerprint.clone())).found();
        let content = Content::of(&stored.assess(&name, &page, today()));
        if content.as_ref().map(Content::fingerprint) == written {
            return Outcome::NotNeeded;
        }
        let api = Api::<Watched<ReportStore>>::namespaced_with(client.clone(), &name.namespace, &kind);
        let result = match &content {
            Some(content) => {
                let manifest = Patch::Apply(manifest(kind, &report, &name, &page.uid, content));
                api.patch(&report.name, &PatchParams::apply(FIELD_MANAGER).force(), &manifest).await.map(drop)
            }
            None => api.delete(&report.name, &DeleteParams::default()).await.map(drop),
        };
        match result {
            Ok(()) => Outcome::Written,
            Err(kube::Error::Api(status)) if status.code == 404 && content.is_none() => Outcome::NotNeeded,
            Err(error) => Outcome::Failed(error),
        }
    }
}

fn manifest(kind: Kind, report: &ObjectName, page: &ObjectName, uid: &str, content: &Content) -> Value {
    let owner = json!({"apiVersion": API_VERSION, "kind": PAGE_KIND, "name": page.name, "uid": uid});
    let labels = json!({MANAGER_LABEL: SOURCE, CONTENT_LABEL: content.fingerprint()});
    let mut manifest = json!({
        "apiVersion": kind.api_version(),
        "kind": kind.name,
        "metadata": {"name": report.name, "namespace": report.namespace, "labels": labels, "ownerReferences": [owner]},
        "scope": owner,
    });
    json_patch::merge(&mut manifest, &json!({"scope": {"namespace": page.namespace}}));
    json_patch::merge(&mut manifest, &json!(content));
    manifest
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
        if has_crd(client, kind).await? {
            return Ok(Some(kind));
        }
    }
    Ok(None)
}
