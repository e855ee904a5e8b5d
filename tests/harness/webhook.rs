//! `agentui serve` on its own, with certificates from files.

use std::net::SocketAddr;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use rustls::ClientConfig;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::cluster::Cluster;
use super::http::{TlsClient, trusting};
use super::pki::Authority;
use super::process::{Admin, Daemon, agentui};
use super::release::helm_chart;

pub const HOST: &str = "127.0.0.1";
pub const ANY_PORT: &str = "127.0.0.1:0";

/// The image and the chart set these.
pub const ALLOCATOR: [(&str, &str); 2] = [("MALLOC_MMAP_THRESHOLD_", "2097152"), ("MALLOC_TRIM_THRESHOLD_", "4194304")];

pub struct Webhook {
    pub daemon: Daemon,
    pub address: SocketAddr,
    pub admin: Admin,
    pub authority: Authority,
    pub trust: Arc<ClientConfig>,
    pub volume: TempDir,
}

pub fn serve_command(volume: &Path) -> Command {
    let mut command = agentui();
    command.args(["serve", "--listen", ANY_PORT, "--admin-listen", ANY_PORT]);
    command.arg("--tls-cert").arg(volume.join("tls.crt")).arg("--tls-key").arg(volume.join("tls.key"));
    command.envs(ALLOCATOR);
    command
}

impl Webhook {
    pub fn start(args: &[&str]) -> Webhook {
        Webhook::start_with(|command| command.args(args))
    }

    pub fn start_with(adjust: impl FnOnce(&mut Command) -> &mut Command) -> Webhook {
        let authority = Authority::new();
        let volume = TempDir::new().unwrap();
        authority.leaf(HOST).mount(volume.path());
        let mut command = serve_command(volume.path());
        adjust(&mut command);
        let mut daemon = Daemon::start(&mut command);
        let address = daemon.listening_on("address");
        let admin = Admin(daemon.listening_on("admin"));
        Webhook { daemon, address, admin, trust: trusting(&authority.pem(), None), authority, volume }
    }

    /// Starts a webhook that watches this cluster with the chart's default arguments, and waits for its cache.
    pub fn as_in_chart(cluster: &Cluster) -> Webhook {
        let values = json!({"tls": {"mode": "secret", "secretName": "own", "caBundle": Authority::new().pem()}});
        let deployment = helm_chart(cluster, "template --show-only templates/deployment.yaml", &values).ok();
        let deployment: Value = serde_saphyr::from_str(&deployment).unwrap();
        let args = deployment["spec"]["template"]["spec"]["containers"][0]["args"].as_array().unwrap();
        let is_ours =
            |arg: &&str| !["serve", "--listen", "--admin-listen", "--tls-"].iter().any(|own| arg.starts_with(own));
        let args = args.iter().filter_map(Value::as_str).filter(is_ours);
        let webhook = Webhook::start_with(|command| command.args(args).env("KUBECONFIG", cluster.kubeconfig()));
        webhook.admin.wait_for_caches();
        webhook
    }

    pub fn connect(&self) -> TlsClient {
        TlsClient::tls(self.address, HOST, &self.trust).unwrap()
    }

    /// The `response` of the answer, which must be a review that echoes the uid.
    #[track_caller]
    pub fn ask(&self, route: &str, review: impl ToString) -> Value {
        let mut answer = self.connect().post(&format!("/{route}?timeout=10s"), review.to_string()).unwrap().json();
        assert_eq!([&answer["apiVersion"], &answer["kind"]], ["admission.k8s.io/v1", "AdmissionReview"]);
        assert_eq!(answer["response"]["uid"], super::reviews::UID);
        answer["response"].take()
    }
}
