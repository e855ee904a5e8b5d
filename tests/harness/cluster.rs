//! A real etcd and kube-apiserver on loopback.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::http::{Response, TlsClient, trusting};
use super::pki::Authority;
use super::process::{Daemon, Outcome, command, run};
use super::tools::tools;
use super::wait_until;

/// Below the range that the kernel hands out, so nothing takes one by chance.
const CLAIM_PORT: u16 = 18000;
const ETCD_PORT: u16 = 18379;
const API_PORT: u16 = 18443;

pub const PAGES: &str = "/apis/agentprimitives.authzed.com/v1alpha1/namespaces/default/agentuis";
pub const CLASSES: &str = "/apis/agentprimitives.authzed.com/v1alpha1/namespaces/default/agentclasses";
pub const SERVERS: &str = "/apis/agentprimitives.authzed.com/v1alpha1/namespaces/default/mcpservers";

/// Returns one of the three collections above in another namespace.
pub fn in_namespace(collection: &str, namespace: &str) -> String {
    collection.replace("/default/", &format!("/{namespace}/"))
}

pub struct Cluster {
    pub apiserver: Daemon,
    apiserver_args: Vec<String>,
    etcd: Daemon,
    etcd_args: Vec<String>,
    pub address: SocketAddr,
    authority: Authority,
    token: String,
    folder: TempDir,
    /// Holding this keeps other clusters off our 127.0.N.0/24.
    _claim: TcpListener,
}

impl Cluster {
    pub fn start() -> Cluster {
        let tools = tools();
        let claim = |subnet| {
            TcpListener::bind((Ipv4Addr::new(127, 0, subnet, 1), CLAIM_PORT)).ok().map(|claim| (subnet, claim))
        };
        let (subnet, claim) =
            (10..250).find_map(claim).expect("this needs all of 127.0.0.0/8 on loopback, as Linux has");
        let host = Ipv4Addr::new(127, 0, subnet, 1);
        let folder = tempfile::Builder::new().prefix("agentui-cluster-").tempdir().unwrap();
        let path = |name: &str| folder.path().join(name).display().to_string();

        let authority = Authority::new();
        authority.leaf(&host.to_string()).mount(folder.path());
        let random_key = || rcgen::KeyPair::generate().unwrap();
        let token: String =
            random_key().public_key_raw().iter().skip(1).take(16).map(|byte| format!("{byte:02x}")).collect();
        fs::write(path("ca.crt"), authority.pem()).unwrap();
        let accounts = random_key();
        fs::write(path("accounts.key"), accounts.serialize_pem()).unwrap();
        fs::write(path("accounts.pub"), accounts.public_key_pem()).unwrap();
        fs::write(path("tokens.csv"), format!("{token},admin,admin,system:masters\n")).unwrap();

        let etcd_url = format!("http://{host}:{ETCD_PORT}");
        let peer_url = format!("http://{host}:{}", ETCD_PORT + 1);
        let etcd_args = vec![
            format!("--data-dir={}", path("etcd")),
            format!("--listen-client-urls={etcd_url}"),
            format!("--advertise-client-urls={etcd_url}"),
            format!("--listen-peer-urls={peer_url}"),
            format!("--initial-advertise-peer-urls={peer_url}"),
            format!("--initial-cluster=default={peer_url}"),
        ];
        let etcd = Daemon::start(command(&tools.etcd).args(&etcd_args));
        let apiserver_args = vec![
            format!("--etcd-servers={etcd_url}"),
            format!("--bind-address={host}"),
            format!("--advertise-address={host}"),
            format!("--secure-port={API_PORT}"),
            // With the default range, the apiserver would dial 10.x addresses for a webhook's Service.
            format!("--service-cluster-ip-range=127.0.{subnet}.0/24"),
            "--endpoint-reconciler-type=none".into(),
            "--authorization-mode=RBAC".into(),
            format!("--token-auth-file={}", path("tokens.csv")),
            format!("--tls-cert-file={}", path("tls.crt")),
            format!("--tls-private-key-file={}", path("tls.key")),
            format!("--service-account-issuer=https://{host}:{API_PORT}"),
            format!("--service-account-key-file={}", path("accounts.pub")),
            format!("--service-account-signing-key-file={}", path("accounts.key")),
        ];

        let mut cluster = Cluster {
            apiserver: Daemon::start(command(&tools.apiserver).args(&apiserver_args)),
            apiserver_args,
            etcd,
            etcd_args,
            address: (host, API_PORT).into(),
            authority,
            token,
            folder,
            _claim: claim,
        };
        cluster.write_kubeconfig(&cluster.kubeconfig(), &cluster.token);
        cluster.wait_for_apiserver();
        cluster
    }

    pub fn restart_apiserver(&mut self) {
        self.apiserver.signal(Signal::KILL);
        self.apiserver.wait();
        self.apiserver = Daemon::start(command(&tools().apiserver).args(&self.apiserver_args));
        self.wait_for_apiserver();
    }

    pub fn back_up_etcd(&mut self) {
        self.while_stopped("cp -a etcd backup");
    }

    pub fn restore_etcd(&mut self) {
        self.while_stopped("rm -r etcd && mv backup etcd");
    }

    fn while_stopped(&mut self, script: &str) {
        for daemon in [&mut self.apiserver, &mut self.etcd] {
            daemon.signal(Signal::KILL);
            daemon.wait();
        }
        run(command("sh").args(["-c", script]).current_dir(self.folder()), "").ok();
        self.etcd = Daemon::start(command(&tools().etcd).args(&self.etcd_args));
        self.apiserver = Daemon::start(command(&tools().apiserver).args(&self.apiserver_args));
        self.wait_for_apiserver();
    }

    fn wait_for_apiserver(&mut self) {
        wait_until("the apiserver", || {
            self.apiserver.assert_running();
            let answers = |path| self.try_api().is_some_and(|mut api| api.send("GET", path, "").status == 200);
            answers("/readyz") && answers("/api/v1/namespaces/default")
        });
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.folder().join("kubeconfig")
    }

    pub fn write_kubeconfig(&self, path: &Path, token: &str) {
        let server = json!({"server": format!("https://{}", self.address), "certificate-authority": self.folder().join("ca.crt")});
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "local",
            "clusters": [{"name": "local", "cluster": server}],
            "users": [{"name": "local", "user": {"token": token}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local"}}],
        });
        fs::write(path, config.to_string()).unwrap();
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600)).unwrap();
    }

    /// A program that can see no cluster but this one.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = command(program);
        command.env("HOME", self.folder()).env("KUBECONFIG", self.kubeconfig());
        command
    }

    /// Arguments are split at spaces.
    pub fn kubectl(&self, args: &str) -> Outcome {
        self.kubectl_with(args, "")
    }

    pub fn kubectl_with(&self, args: &str, input: impl ToString) -> Outcome {
        run(self.command(&tools().kubectl).args(args.split(' ')), input.to_string())
    }

    pub fn apply(&self, manifest: impl ToString) -> Outcome {
        self.kubectl_with("apply -f -", manifest)
    }

    #[track_caller]
    pub fn get(&self, what: &str) -> Value {
        serde_json::from_str(&self.kubectl(&format!("get {what} -o json")).ok()).unwrap()
    }

    pub fn helm(&self, args: &str, input: &str) -> Outcome {
        run(self.command(&tools().helm).args(args.split(' ')), input)
    }

    pub fn install_class_crd(&self) {
        self.kubectl("apply -f tests/fixtures/agentclass-crd.yaml").ok();
        self.wait_for_kind(CLASSES);
    }

    pub fn install_server_crd(&self) {
        self.kubectl("apply -f tests/fixtures/mcpserver-crd.yaml").ok();
        self.wait_for_kind(SERVERS);
    }

    pub fn install_report_crd(&self) {
        self.kubectl("apply -f tests/fixtures/report-crd.yaml").ok();
        self.wait_for_kind("/apis/wgpolicyk8s.io/v1alpha2/policyreports");
    }

    pub fn wait_for_kind(&self, collection: &str) {
        let plural = collection.rsplit('/').next().unwrap();
        wait_until(plural, || self.kubectl(&format!("get {plural} --field-selector=metadata.name=none")).succeeded());
    }

    /// For more writes than kubectl could start processes for.
    pub fn api(&self) -> Api {
        self.try_api().expect("a connection to the apiserver")
    }

    fn try_api(&self) -> Option<Api> {
        let client =
            TlsClient::tls(self.address, &self.address.ip().to_string(), &trusting(&self.authority.pem(), None))
                .ok()?;
        Some(Api { client, authorization: format!("Bearer {}", self.token) })
    }
}

pub struct Api {
    client: TlsClient,
    authorization: String,
}

impl Api {
    pub fn send(&mut self, method: &str, path: &str, body: impl ToString) -> Response {
        let media = if method == "PATCH" { "application/merge-patch+json" } else { "application/json" };
        let headers = [("Authorization", self.authorization.as_str()), ("Content-Type", media)];
        self.client.send(method, path, &headers, body.to_string().as_bytes()).unwrap()
    }

    #[track_caller]
    pub fn create(&mut self, collection: &str, object: impl ToString) {
        let response = self.send("POST", collection, object);
        assert_eq!(response.status, 201, "{}", response.text());
    }
}
