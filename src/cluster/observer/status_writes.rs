//! Writes the status of a stored page, where it is out of date.

use std::time::Duration;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use kube::Client;
use kube::api::{Patch, PatchParams};
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::pages::Pages;
use super::status::Status;
use super::stored_page::StoredPage;
use super::writer::{FIELD_MANAGER, Write};
use crate::cluster::cache::health::State;
use crate::cluster::kind::{PAGES, Resource};
use crate::resource::ObjectName;

/// A deleted page leaves the cache within this many pauses.
const DELETION_PAUSES: usize = 50;
const DELETION_PAUSE: Duration = Duration::from_millis(100);

pub async fn write(name: &ObjectName, pages: &Pages, client: &Client) -> kube::Result<Write> {
    let Some(page) = pages.cache.page(name).found() else { return Ok(Write::NotNeeded) };
    if pages.cache.state(Resource::Classes) == State::Filling {
        return Ok(Write::NotNeeded);
    }
    let classes = pages.granting_classes(name);
    let now = Time(Timestamp::now());
    let status = page.status.observed(&page.own_status, &page.usage, classes.as_deref(), page.generation, &now);
    if status == page.status {
        return Ok(Write::NotNeeded);
    }
    if let Some(until) = page.paces.status.wait_until(&status.our_part(), Instant::now()) {
        return Ok(Write::Postponed(until));
    }
    match patch(client, name, &page, &status).await {
        Ok(()) => Ok(Write::done(page.paces.status.record(&status.our_part(), Instant::now()))),
        // The page has changed, and the watch will bring the newer version.
        Err(kube::Error::Api(status)) if status.code == 409 => Ok(Write::NotNeeded),
        // If the page has not been deleted, the CRD has no status to write.
        Err(kube::Error::Api(status)) if status.code == 404 && leaves_cache(name, &page, pages).await => {
            Ok(Write::NotNeeded)
        }
        Err(error) => Err(error),
    }
}

async fn leaves_cache(name: &ObjectName, page: &StoredPage, pages: &Pages) -> bool {
    for _ in 0..DELETION_PAUSES {
        if pages.cache.page(name).found().is_none_or(|cached| cached.uid != page.uid) {
            return true;
        }
        sleep(DELETION_PAUSE).await;
    }
    false
}

async fn patch(client: &Client, name: &ObjectName, page: &StoredPage, status: &Status) -> kube::Result<()> {
    // The resource version makes the write fail if the page has changed since it was read.
    let patch = Patch::Merge(json!({
        "metadata": {"resourceVersion": page.resource_version},
        "status": {
            "hooks": Some(&status.hooks).filter(|hooks| !hooks.is_empty()),
            "eligibleTools": Some(&status.eligible_tools).filter(|tools| !tools.is_empty()),
            "conditions": status.conditions,
        },
    }));
    let params = PatchParams { field_manager: Some(FIELD_MANAGER.into()), ..PatchParams::default() };
    let request = PAGES.requests(Some(&name.namespace)).patch_subresource("status", &name.name, &params, &patch);
    client.request_text(request.map_err(kube::Error::BuildRequest)?).await.map(drop)
}
