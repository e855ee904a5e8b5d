//! `agentui serve`

use std::io::Write;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bytesize::ByteSize;
use clap::builder::BoolishValueParser;
use prometheus_client::registry::Registry;
use serde_json::json;

use super::daemon::{self, DaemonArgs};
use super::flags::{CatalogArgs, ClusterPolicyArgs};
use crate::admission::{Admission, Defaults};
use crate::cluster::certificates::{Keeper, Names};
use crate::cluster::webhook_cache::WebhookCache;
use crate::server::lifecycle::{Ending, Lifecycle};
use crate::server::listen::Listen;
use crate::server::metrics::ReviewMetrics;
use crate::server::reviews::Reviews;
use crate::server::{admin, connections};
use crate::tls::rotation::CertificateSettings;
use crate::tls::{Tls, dev, files};

/// The delay is long enough for a Service to stop sending calls to a Pod that is ending.
const DEFAULT_SHUTDOWN_DELAY: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Args {
    /// Where /validate and /mutate answer, over TLS; :PORT means every address
    #[arg(long, value_name = "ADDRESS", env = "AGENTUI_LISTEN", default_value = ":8443")]
    listen: Listen,
    #[command(flatten)]
    policy: ClusterPolicyArgs,
    /// Admit an update that adds no fault to the stored page
    #[arg(long, env = "AGENTUI_RATCHET", value_parser = BoolishValueParser::new())]
    ratchet: bool,
    /// What /mutate fills in: any of display-name, chrome and slots, or none
    #[arg(long, value_name = "LIST", env = "AGENTUI_DEFAULTS", default_value = "display-name,chrome")]
    defaults: Defaults,
    /// Watch AgentClasses, MCPServers and AgentUIs, and warn of pages whose tools do not work
    #[arg(long, env = "AGENTUI_GRANTS", value_parser = BoolishValueParser::new())]
    grants: bool,
    /// With --grants: the memory for watched objects; past it, the largest namespaces go unchecked
    #[arg(long, value_name = "SIZE", env = "AGENTUI_CACHE_SIZE", default_value = "48MiB")]
    cache_size: ByteSize,
    /// The largest review to read
    #[arg(long, value_name = "SIZE", env = "AGENTUI_MAX_BODY", default_value = "7MiB")]
    max_body: ByteSize,
    /// How long to keep serving after SIGTERM [default: 5s, or none with --dev]
    #[arg(long, value_name = "DURATION", env = "AGENTUI_SHUTDOWN_DELAY", value_parser = humantime::parse_duration)]
    shutdown_delay: Option<Duration>,
    #[command(flatten)]
    catalog: CatalogArgs,
    #[command(flatten)]
    daemon: DaemonArgs,
    #[command(flatten)]
    tls: TlsArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "TLS")]
struct TlsArgs {
    /// Write a certificate into certs/, listen on loopback and print a request to try
    #[arg(long, env = "AGENTUI_DEV", value_parser = BoolishValueParser::new())]
    dev: bool,
    /// The certificate chain as PEM, reloaded when it changes
    #[arg(long, value_name = "FILE", env = "AGENTUI_TLS_CERT", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its key as PEM: PKCS#1, SEC1 or PKCS#8
    #[arg(long, value_name = "FILE", env = "AGENTUI_TLS_KEY", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Require a client certificate signed by a CA in this file
    #[arg(long, value_name = "FILE", env = "AGENTUI_CLIENT_CA")]
    client_ca: Option<PathBuf>,
    /// Issue and renew certificates in this Secret, shared by all replicas
    #[arg(long, value_name = "NAME", env = "AGENTUI_TLS_SECRET", requires_all = ["namespace", "service", "webhook_configuration"])]
    tls_secret: Option<String>,
    /// With --tls-secret: the namespace of the Secret and the Service
    #[arg(long, value_name = "NAME", env = "AGENTUI_NAMESPACE")]
    namespace: Option<String>,
    /// With --tls-secret: the Service that the apiserver calls
    #[arg(long, value_name = "NAME", env = "AGENTUI_SERVICE")]
    service: Option<String>,
    /// With --tls-secret: the two webhook configurations whose caBundle to keep
    #[arg(long, value_name = "NAME", env = "AGENTUI_WEBHOOK_CONFIGURATION")]
    webhook_configuration: Option<String>,
    /// With --tls-secret: how long a leaf lasts
    #[arg(long, value_name = "DURATION", env = "AGENTUI_LEAF_LIFETIME", default_value = "90d", value_parser = lifetime)]
    leaf_lifetime: Duration,
    /// With --tls-secret: how long a CA lasts
    #[arg(long, value_name = "DURATION", env = "AGENTUI_CA_LIFETIME", default_value = "5y", value_parser = lifetime)]
    ca_lifetime: Duration,
}

fn lifetime(text: &str) -> Result<Duration> {
    let lifetime = humantime::parse_duration(text)?;
    let allowed = Duration::from_secs(5)..=Duration::from_hours(100 * 366 * 24);
    allowed.contains(&lifetime).then_some(lifetime).context("must be between 5s and 100y")
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (registry, log) = args.daemon.start_logging()?;
    daemon::block_on(serve(args, registry), log)
}

async fn serve(args: Args, mut registry: Registry) -> Result<Ending> {
    let is_dev = args.tls.dev;
    let lifecycle = Arc::new(Lifecycle::default());
    let delay = args.shutdown_delay.unwrap_or(if is_dev { Duration::ZERO } else { DEFAULT_SHUTDOWN_DELAY });
    let ending = lifecycle.ending(delay)?;
    let policy = args.policy.load(args.ratchet, &mut registry)?;
    let catalog = args.catalog.load_and_log()?;

    let bind = |address: Listen, flag| daemon::bind(if is_dev { address.on_loopback() } else { address }, flag);
    let listener = bind(args.listen, "--listen")?;
    let admin_listener = bind(args.daemon.admin_listen, "--admin-listen")?;
    let address = listener.local_addr()?;

    let tls = Arc::new(Tls::new(&mut registry));
    args.tls.start(&tls, address, &lifecycle).await?;
    let mut stored = None;
    if args.grants {
        let cache = WebhookCache::new(usize::try_from(args.cache_size.as_u64())?, catalog.clone(), &mut registry);
        stored = Some(cache.stored());
        lifecycle.supervise_on_thread("watches", || cache.follow())?;
    }
    let admission = Admission { catalog, policy, defaults: args.defaults, stored };
    let max_body = usize::try_from(args.max_body.as_u64())?;
    let reviews =
        Reviews::new(admission, max_body, ReviewMetrics::register(&mut registry), lifecycle.clone())?.router();
    let admin = admin::router(registry, lifecycle.clone(), {
        let tls = tls.clone();
        move || tls.obstacle()
    });

    tracing::info!(version = env!("CARGO_PKG_VERSION"), %address, admin = %admin_listener.local_addr()?, "listening");
    if is_dev {
        writeln!(std::io::stdout(), "Try a page with a fault:\n\n{}\n", curl_line(address))?;
    }
    // The admin port answers until the last review is done.
    lifecycle.supervise("admin port", connections::serve(admin_listener, None, admin, Default::default()));
    let reviews =
        lifecycle.supervise("reviews", connections::serve(listener, Some(tls), reviews, lifecycle.stop.clone()));
    let ending = ending.await;
    reviews.await?;
    Ok(ending)
}

impl TlsArgs {
    async fn start(self, tls: &Arc<Tls>, address: SocketAddr, lifecycle: &Lifecycle) -> Result<()> {
        if let Some(bundle) = self.client_ca {
            lifecycle.supervise("client CA file", files::follow_client_ca(tls.clone(), bundle)?);
        }
        let managed = self.tls_secret.zip(self.namespace).zip(self.service.zip(self.webhook_configuration));
        match (self.dev, self.tls_cert.zip(self.tls_key), managed) {
            (true, None, None) => tls.set_identity(dev::issue(address.ip())?)?,
            (false, Some((chain, key)), None) => {
                _ = lifecycle.supervise("certificate files", files::follow_pair(tls.clone(), chain, key)?)
            }
            (false, None, Some(((secret, namespace), (service, configuration)))) => {
                let server_name = format!("{service}.{namespace}.svc");
                let plan = CertificateSettings {
                    server_name,
                    leaf_lifetime: self.leaf_lifetime,
                    ca_lifetime: self.ca_lifetime,
                };
                let client = crate::cluster::connect().await.context("--tls-secret needs the Kubernetes API")?;
                lifecycle.supervise(
                    "certificate keeper",
                    Keeper::new(client, Names { namespace, secret, configuration }, plan, tls.clone()).run(),
                );
            }
            _ => {
                bail!("the webhook needs one source of certificates: --tls-cert with --tls-key, --tls-secret, or --dev")
            }
        }
        Ok(())
    }
}

fn curl_line(address: SocketAddr) -> String {
    let object = json!({"metadata": {"name": "hello"}, "spec": {"view": {"component": "ap:buton"}}});
    let request = json!({"uid": "1", "operation": "CREATE", "object": object});
    let review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request});
    format!(
        "curl --cacert {} https://{address}/validate -H 'Content-Type: application/json' -d '{review}'",
        dev::CA_FILE
    )
}
