//! Asks the apiserver whether it reaches the webhook, with a write that stores nothing.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use kube::Client;
use kube::api::PostParams;
use kube::core::Request;
use serde_json::json;

use crate::finding::Code;
use crate::resource::{API_VERSION, PAGE_KIND, PAGE_PLURAL};
use crate::text::escaped;

const TIMEOUT: Duration = Duration::from_secs(40);

/// Succeeds when a faulty page draws our finding, as a denial or as a warning.
pub async fn send_faulty_page(client: &Client, namespace: &str) -> Result<&'static str> {
    let spec = json!({"view": {"component": "ap:buton"}});
    let page =
        json!({"apiVersion": API_VERSION, "kind": PAGE_KIND, "metadata": {"generateName": "self-test-"}, "spec": spec});
    let request = Request::new(format!("/apis/{API_VERSION}/namespaces/{namespace}/{PAGE_PLURAL}"));
    let request =
        request.create(&PostParams { dry_run: true, ..PostParams::default() }, page.to_string().into_bytes())?;
    let response = tokio::time::timeout(TIMEOUT, client.send(request.map(Into::into)))
        .await
        .context("the apiserver did not answer")??;

    // The code is the one part of an answer that stays the same across releases.
    let mark = format!("[{}]", Code::UnknownComponent.as_str());
    let is_warned =
        response.headers().get_all("warning").iter().any(|text| text.to_str().is_ok_and(|text| text.contains(&mark)));
    let status = response.status().as_u16();
    let body: serde_json::Value =
        serde_json::from_slice(&response.into_body().collect_bytes().await?).unwrap_or_default();
    let message = body["message"].as_str().unwrap_or_default();
    match status {
        201 if is_warned => Ok("the apiserver reaches the webhook, which admits a faulty page with a warning"),
        422 if message.contains(&mark) => Ok("the apiserver reaches the webhook, which denies a faulty page"),
        201 => bail!(
            "a faulty page passed unchecked: either the apiserver cannot call the webhook and fails open, \
             or the chart's selectors and match conditions leave out this page in the namespace {}",
            escaped(namespace, 63)
        ),
        404 => bail!("the AgentUI CRD or the namespace {} does not exist", escaped(namespace, 63)),
        _ => bail!("the apiserver answered {status}: {}", escaped(message, 1000)),
    }
}
