//! Replicas that share one CA and leaf through a Secret, and keep the apiserver trusting them.
//!
//! No replica leads. Each write names the resource version that it was computed from, so of two
//! that race, one fails and reads again.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures::stream::{BoxStream, select_all};
use futures::{FutureExt, StreamExt};
use k8s_openapi::ByteString;
use k8s_openapi::api::admissionregistration::v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration};
use k8s_openapi::api::core::v1::Secret;
use kube::api::{ApiResource, DynamicObject, Patch, PatchParams, PostParams};
use kube::runtime::watcher;
use kube::{Api, Client, Resource, ResourceExt};
use serde::de::DeserializeOwned;
use serde_json::json;
use time::OffsetDateTime;
use tokio::time::{sleep, timeout};

use super::{LastError, Outage, explain};
use crate::tls::Tls;
use crate::tls::rotation::{CertificateSettings, Keys, SecretData, pem_certificates};

const FIELD_MANAGER: &str = "agentui-webhook";

/// The chart sets it. Any value but `self` tells replicas of an earlier release to let go.
const MODE_ANNOTATION: &str = "agentui-webhook/tls-mode";

/// An apiserver uses a new bundle within some tens of milliseconds.
const SETTLE: Duration = Duration::from_secs(1);
const RETRY: Duration = Duration::from_secs(2);
const LONGEST_REST: Duration = Duration::from_secs(60);
const PASS_TIMEOUT: Duration = Duration::from_secs(15);

pub struct Names {
    pub namespace: String,
    pub secret: String,
    /// The name that the mutating and the validating configuration share.
    pub configuration: String,
}

pub struct Keeper {
    secrets: Api<Secret>,
    configuration_kinds: [Api<DynamicObject>; 2],
    names: Names,
    plan: CertificateSettings,
    tls: Arc<Tls>,
    serving: Option<Serving>,
    /// The signing root, and since when every configuration is seen to hold it.
    published: Option<(String, Instant)>,
}

struct Serving {
    leaf: String,
    root: String,
}

/// Another replica wrote first.
#[derive(Debug)]
struct LostRace;

impl std::fmt::Display for LostRace {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("another writer came first")
    }
}

fn write_error(error: kube::Error) -> anyhow::Error {
    match error {
        kube::Error::Api(status) if status.code == 409 => anyhow::Error::msg(LostRace),
        other => explain(other),
    }
}

impl Keeper {
    pub fn new(client: Client, names: Names, plan: CertificateSettings, tls: Arc<Tls>) -> Self {
        tls.set_trusted(false);
        let kinds = [
            ApiResource::erase::<ValidatingWebhookConfiguration>(&()),
            ApiResource::erase::<MutatingWebhookConfiguration>(&()),
        ];
        Keeper {
            configuration_kinds: kinds.map(|kind| Api::all_with(client.clone(), &kind)),
            secrets: Api::namespaced(client, &names.namespace),
            names,
            plan,
            tls,
            serving: None,
            published: None,
        }
    }

    pub async fn run(mut self) {
        let configurations = self.configuration_kinds.iter().map(|api| changes(api.clone(), &self.names.configuration));
        let mut changes = select_all(configurations.chain([changes(self.secrets.clone(), &self.names.secret)]));
        let mut last_error = LastError::default();
        // A client CA's file counts in the same gauge, so we add 1 on becoming unusable and take it back afterwards.
        let gauge = self.tls.metrics.unusable.clone();
        let mut is_unusable = false;
        let mut set_unusable = |now: bool| {
            if now && !is_unusable {
                gauge.inc();
            } else if is_unusable && !now {
                gauge.dec();
            }
            is_unusable = now;
        };
        loop {
            let pass =
                timeout(PASS_TIMEOUT, self.pass()).await.context(Outage("the API did not answer in time".into()));
            let rest = match pass.flatten() {
                Ok(rest) => {
                    set_unusable(false);
                    if last_error.clear() {
                        tracing::info!("certificates are in order");
                    }
                    rest
                }
                Err(error) if error.is::<LostRace>() => self.settle() / 10,
                Err(error) => {
                    if !error.is::<Outage>() {
                        set_unusable(true);
                    }
                    let error = format!("{error:#}");
                    self.tls.metrics.reload_failures.inc();
                    if last_error.is_new(&error) {
                        tracing::warn!(error, "cannot keep certificates in order; trying again");
                    }
                    RETRY.min(self.rest())
                }
            };
            let _ = timeout(rest, changes.next()).await;
            while let Some(Some(())) = changes.next().now_or_never() {}
        }
    }

    /// Returns the time between passes when nothing changes: a small part of the last third of a lifetime.
    fn rest(&self) -> Duration {
        LONGEST_REST.min(self.plan.leaf_lifetime.min(self.plan.ca_lifetime) / 30)
    }

    fn settle(&self) -> Duration {
        SETTLE.min(self.rest() * 2)
    }

    /// Brings Secret, configurations and served leaf into line, and says when to look again.
    async fn pass(&mut self) -> Result<Duration> {
        // Read before the Secret: a bundle from a stale Secret then meets a changed version and fails.
        let mut configurations = Vec::new();
        for api in &self.configuration_kinds {
            let found = api.get_opt(&self.names.configuration).await.map_err(explain)?;
            configurations.extend(found.map(|configuration| (api.clone(), configuration)));
        }
        ensure!(!configurations.is_empty(), "there is no webhook configuration named {}", self.names.configuration);
        let is_ours = |(_, found): &(_, DynamicObject)| {
            found.annotations().get(MODE_ANNOTATION).is_none_or(|mode| mode == "self")
        };
        ensure!(configurations.iter().all(is_ours), "the webhook configurations have moved to another TLS mode");

        let bundles: Vec<_> = configurations.iter().flat_map(|(_, configuration)| ca_bundles(configuration)).collect();
        let secret = format!("Secret {}/{}", self.names.namespace, self.names.secret);
        let keys = match self.renew(&bundles.join(&b'\n')).await {
            Ok(keys) => keys,
            Err(error) if error.is::<LostRace>() => return Err(error),
            Err(error) => {
                self.stay_trusted(&configurations).await;
                return Err(error.context(secret));
            }
        };
        if self.serving.is_none() {
            self.serve(&keys)?;
        }

        let all_hold = |root: &String| bundles.iter().all(|bundle| pem_certificates(bundle).contains(root));
        let root = &keys.authority.certificate;
        self.published.take_if(|(published, _)| published != root || !all_hold(root));
        for (api, configuration) in &configurations {
            let wanted = keys.bundle();
            if let Err(error) = publish(api, configuration, &wanted, |current| current != wanted.as_bytes()).await {
                if !error.is::<LostRace>() && !self.serving.as_ref().is_some_and(|serving| all_hold(&serving.root)) {
                    self.tls.set_trusted(false);
                }
                return Err(error.context("cannot write caBundle"));
            }
        }

        let (_, since) = *self.published.get_or_insert_with(|| (root.clone(), Instant::now()));
        if let Some(wait) = self.settle().checked_sub(since.elapsed()) {
            return Ok(wait);
        }
        self.serve(&keys)?;
        self.tls.set_trusted(true);
        ensure!(
            configurations.len() == self.configuration_kinds.len(),
            "one of the two webhook configurations is missing"
        );
        Ok(self.rest())
    }

    /// Without the Secret, an erased bundle can still get the root that is being served.
    async fn stay_trusted(&self, configurations: &[(Api<DynamicObject>, DynamicObject)]) {
        let Some(Serving { root, .. }) = &self.serving else { return };
        let mut is_trusted = true;
        for (api, configuration) in configurations {
            let holds_root = |bundle: Vec<u8>| bundle.is_empty() || pem_certificates(&bundle).contains(root);
            let result = publish(api, configuration, root, <[u8]>::is_empty).await;
            is_trusted &=
                ca_bundles(configuration).all(holds_root) && result.err().is_none_or(|error| error.is::<LostRace>());
        }
        self.tls.set_trusted(is_trusted);
    }

    async fn renew(&self, published: &[u8]) -> Result<Keys> {
        let name = &self.names.secret;
        let mut secret = match self.secrets.get_opt(name).await.map_err(explain)? {
            Some(secret) => secret,
            // RBAC can limit creation to one name only through an apply. This one sets no data,
            // so it can overwrite none.
            None => {
                let labels = json!({"app.kubernetes.io/managed-by": FIELD_MANAGER});
                let empty = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name, "labels": labels}});
                self.secrets
                    .patch(name, &PatchParams::apply(FIELD_MANAGER), &Patch::Apply(empty))
                    .await
                    .map_err(write_error)?
            }
        };
        let stored: SecretData = secret.data.take().into_iter().flatten().map(|(key, value)| (key, value.0)).collect();
        let keys = Keys::renew(&stored, published, &self.plan, OffsetDateTime::now_utc())?;
        let mut wanted = stored.clone();
        wanted.extend(keys.to_secret_data()?);
        if wanted != stored {
            secret.data = Some(wanted.into_iter().map(|(key, value)| (key, ByteString(value))).collect());
            let params = PostParams { field_manager: Some(FIELD_MANAGER.into()), ..PostParams::default() };
            self.secrets.replace(name, &params, &secret).await.map_err(write_error)?;
            tracing::info!(secret = name, "wrote the Secret");
        }
        Ok(keys)
    }

    fn serve(&mut self, keys: &Keys) -> Result<()> {
        if self.serving.as_ref().is_none_or(|serving| serving.leaf != keys.leaf.certificate) {
            self.tls.set_identity(keys.leaf.identity()?)?;
            self.serving =
                Some(Serving { leaf: keys.leaf.certificate.clone(), root: keys.authority.certificate.clone() });
        }
        Ok(())
    }
}

/// Returns the bundle of each webhook, which is empty where it has none.
fn ca_bundles(configuration: &DynamicObject) -> impl Iterator<Item = Vec<u8>> {
    configuration.data["webhooks"].as_array().into_iter().flatten().map(|webhook| {
        let encoded = webhook["clientConfig"]["caBundle"].as_str().unwrap_or_default();
        BASE64_STANDARD.decode(encoded).unwrap_or_default()
    })
}

/// Writes `bundle` into each webhook whose own is stale.
///
/// A JSON patch can never create a configuration, so none comes back after an uninstall.
async fn publish(
    api: &Api<DynamicObject>,
    configuration: &DynamicObject,
    bundle: &str,
    is_stale: impl Fn(&[u8]) -> bool,
) -> Result<()> {
    let stale = ca_bundles(configuration).enumerate().filter(|(_, current)| is_stale(current));
    let set = |(index, _)| json!({"op": "add", "path": format!("/webhooks/{index}/clientConfig/caBundle"), "value": BASE64_STANDARD.encode(bundle)});
    let mut operations: Vec<_> = stale.map(set).collect();
    if operations.is_empty() {
        return Ok(());
    }
    operations
        .push(json!({"op": "replace", "path": "/metadata/resourceVersion", "value": configuration.resource_version()}));
    let params = PatchParams { field_manager: Some(FIELD_MANAGER.into()), ..PatchParams::default() };
    let patch = Patch::<()>::Json(serde_json::from_value(operations.into())?);
    api.patch(&configuration.name_any(), &params, &patch).await.map_err(write_error)?;
    tracing::info!(kind = configuration.types.as_ref().map(|types| types.kind.as_str()), "wrote caBundle");
    Ok(())
}

/// Yields whenever the named object may have changed. Errors are left for the next pass to report.
fn changes<K>(api: Api<K>, name: &str) -> BoxStream<'static, ()>
where
    K: Resource + Clone + Debug + DeserializeOwned + Send + 'static,
{
    let events = watcher(api, watcher::Config::default().fields(&format!("metadata.name={name}")));
    let wake_or_pause = async |event: watcher::Result<watcher::Event<K>>| match event {
        Ok(watcher::Event::Init) => None,
        Ok(_) => Some(()),
        Err(_) => sleep(RETRY).map(|()| None).await,
    };
    events.filter_map(wake_or_pause).boxed()
}
