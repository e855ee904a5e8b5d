//! The chart installed with Helm, and local processes in place of its Pods.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::Command;

use k8s_openapi::api::apps::v1::Deployment;
use k8s_openapi::api::core::v1::{ConfigMap, Secret, Volume};
use rustix::process::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::cluster::{Cluster, PAGES};
use super::pki::mount;
use super::process::{Admin, Daemon, Outcome, agentui, command, run};
use super::reviews::{bad_spec, page};
use super::service::Service;
use super::wait_until;
use super::webhook::ANY_PORT;

pub const CHART: &str = "charts/agentui-webhook";
pub const NAME: &str = "agentui";
pub const NAMESPACE: &str = "agentui-system";
pub const SERVER_NAME: &str = "agentui.agentui-system.svc";

/// Binding the default, 443, would need root.
pub const SERVICE_PORT: u16 = 18444;

pub struct Release<'c> {
    cluster: &'c Cluster,
    pub service: Service,
    /// What `helm install` printed.
    pub notes: String,
    /// What the Pods run, if not the binary that cargo has built.
    pub binary: Option<PathBuf>,
}

pub struct Pod {
    pub daemon: Daemon,
    pub admin: Admin,
    /// `None` for the observer.
    pub address: Option<SocketAddr>,
    _volumes: TempDir,
}

/// `helm VERB` for our release, with `values` over the few that every run here needs.
pub fn helm_chart(cluster: &Cluster, verb: &str, values: &Value) -> Outcome {
    let mut merged = json!({"image": {"repository": "agentui-webhook"}, "service": {"port": SERVICE_PORT}, "crd": {"install": true}});
    json_patch::merge(&mut merged, values);
    cluster.helm(&format!("{verb} {NAME} {CHART} --namespace {NAMESPACE} --values -"), &merged.to_string())
}

/// Installs only the CRD, as the platform would, so that pages can be stored before the webhook.
pub fn install_page_crd(cluster: &Cluster) {
    cluster.apply(helm_chart(cluster, "template --show-only templates/crd.yaml", &json!({})).ok()).ok();
    cluster.wait_for_kind(PAGES);
}

/// Starts a cluster that has the CRDs of pages, classes and servers, as one with the platform has.
pub fn cluster_with_kinds() -> Cluster {
    let cluster = Cluster::start();
    install_page_crd(&cluster);
    cluster.install_class_crd();
    cluster.install_server_crd();
    cluster
}

impl<'c> Release<'c> {
    pub fn install(cluster: &'c Cluster, values: &Value) -> Release<'c> {
        Release::installed(cluster, helm_chart(cluster, "install --create-namespace", values).ok())
    }

    pub fn installed(cluster: &'c Cluster, notes: String) -> Release<'c> {
        cluster.wait_for_kind(PAGES);
        let address = cluster.get(&format!("service {NAME} -n {NAMESPACE}"))["spec"]["clusterIP"]
            .as_str()
            .unwrap()
            .parse()
            .unwrap();
        Release { cluster, service: Service::start(SocketAddr::new(address, SERVICE_PORT)), notes, binary: None }
    }

    /// Starts a replica, and does not wait for it to be ready.
    pub fn start_replica(&self) -> Pod {
        self.start_replicas(1).remove(0)
    }

    pub fn start_replicas(&self, count: usize) -> Vec<Pod> {
        let pods = self.start_pods(NAME, count);
        for pod in &pods {
            self.service.select(pod.address.unwrap(), pod.admin);
        }
        pods
    }

    /// Starts a replica, and waits until the apiserver's calls reach the webhook.
    pub fn ready_replica(&self) -> Pod {
        let pod = self.start_replica();
        self.wait_until_ready(&pod);
        self.wait_until_answering();
        pod
    }

    pub fn wait_until_ready(&self, pod: &Pod) {
        wait_until("the replica to be ready", || self.service.endpoints().contains(&pod.address.unwrap()));
    }

    pub fn wait_until_answering(&self) {
        wait_until("the webhook to answer the apiserver", || {
            let outcome = self.cluster.kubectl_with("create --dry-run=server -f -", page("probe", &bad_spec()));
            outcome.stderr.contains("[unknown-component]")
        });
    }

    pub fn start_observer(&self) -> Pod {
        self.start_pods(&format!("{NAME}-observer"), 1).remove(0)
    }

    /// What the Pod of `helm test` runs, with the account and role that the chart makes for it.
    pub fn self_test(&self, wait: &str) -> Outcome {
        let hooks = self.cluster.helm(&format!("get hooks {NAME} -n {NAMESPACE}"), "").ok();
        let hooks: Vec<Value> = serde_saphyr::from_multiple(&hooks).unwrap();
        let pod = &hooks.iter().find(|hook| hook["kind"] == "Pod").unwrap()["spec"];
        let account = pod["serviceAccountName"].as_str().unwrap();
        let kubeconfig = self.cluster.folder().join("self-test");
        self.cluster.write_kubeconfig(
            &kubeconfig,
            self.cluster.kubectl(&format!("create token {account} -n {NAMESPACE}")).ok().trim(),
        );
        let args = pod["containers"][0]["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
        run(
            self.command().args(args).args(["--namespace", NAMESPACE, "--wait", wait]).env("KUBECONFIG", kubeconfig),
            "",
        )
    }

    fn command(&self) -> Command {
        self.binary.as_ref().map_or_else(agentui, command)
    }

    /// Runs the Deployment's own arguments, variables, volumes and account, with its ports on loopback.
    fn start_pods(&self, deployment: &str, count: usize) -> Vec<Pod> {
        let deployment: Deployment =
            serde_json::from_value(self.cluster.get(&format!("deployment {deployment} -n {NAMESPACE}"))).unwrap();
        let spec = deployment.spec.unwrap().template.spec.unwrap();
        let container = &spec.containers[0];
        let token = self
            .cluster
            .kubectl(&format!("create token {} -n {NAMESPACE} --duration 24h", spec.service_account_name.unwrap()))
            .ok();

        let prepare = |_| {
            let root = TempDir::new_in(self.cluster.folder()).unwrap();
            let mut command = self.command();
            for variable in container.env.iter().flatten() {
                command.env(&variable.name, variable.value.as_ref().unwrap());
            }
            if spec.automount_service_account_token != Some(false) {
                self.cluster.write_kubeconfig(&root.path().join("kubeconfig"), token.trim());
            }
            for used in container.volume_mounts.iter().flatten() {
                let files =
                    self.files_of(spec.volumes.iter().flatten().find(|volume| volume.name == used.name).unwrap());
                let folder = root.path().join(used.mount_path.trim_start_matches('/'));
                mount(&folder, files.iter().map(|(name, content)| (name.as_str(), content.as_slice())));
            }
            let args = container.args.iter().flatten().map(|arg| match arg.split_once('=') {
                Some((flag @ ("--listen" | "--admin-listen"), _)) => format!("{flag}={ANY_PORT}"),
                Some((flag, path)) if path.starts_with('/') => format!("{flag}={}{path}", root.path().display()),
                _ => arg.clone(),
            });
            command.args(args).env("KUBECONFIG", root.path().join("kubeconfig"));
            (command, root)
        };
        // All are prepared first, so that they start at once.
        let prepared: Vec<_> = (0..count).map(prepare).collect();
        let started: Vec<_> =
            prepared.into_iter().map(|(mut command, root)| (Daemon::start(&mut command), root)).collect();
        let pods = started.into_iter().map(|(mut daemon, root)| Pod {
            admin: Admin(daemon.listening_on("admin")),
            address: (container.name == "webhook").then(|| daemon.listening_on("address")),
            daemon,
            _volumes: root,
        });
        pods.collect()
    }

    fn files_of(&self, volume: &Volume) -> Vec<(String, Vec<u8>)> {
        let get = |kind, name: &str| self.cluster.get(&format!("{kind} {name} -n {NAMESPACE}"));
        if let Some(source) = &volume.secret {
            let secret: Secret = serde_json::from_value(get("secret", source.secret_name.as_ref().unwrap())).unwrap();
            return secret.data.unwrap().into_iter().map(|(name, content)| (name, content.0)).collect();
        }
        let map: ConfigMap =
            serde_json::from_value(get("configmap", &volume.config_map.as_ref().unwrap().name)).unwrap();
        map.data.unwrap().into_iter().map(|(name, content)| (name, content.into_bytes())).collect()
    }
}

impl Pod {
    /// Ends the Pod as the kubelet would, and expects a clean exit.
    pub fn terminate(mut self) {
        self.daemon.signal(Signal::TERM);
        assert!(self.daemon.wait().success());
    }
}
