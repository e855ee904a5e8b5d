//! `make test-pods`: the chart's life on a cluster with real Pods.
//!
//! It keeps to a namespace of its own, which is all that its webhooks see, and removes what it made.

#[path = "harness/mod.rs"]
mod harness;

use std::net::SocketAddr;
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use harness::costly::{WORST_CASES, review_of_size};
use harness::http::{Client, Response};
use harness::process::{Daemon, Outcome, run};
use harness::release::CHART;
use harness::reviews::{API_VERSION, bad_spec, good_spec, page};
use harness::tools::tools;
use harness::writer::{assert_all_defaulted, writes_during};
use harness::{assert_has, project_path, wait_for};
use serde_json::{Value, json};

/// Of the release, its namespace and its resources.
const NAME: &str = "agentui-test";
const CRD: &str = "crd/agentuis.agentprimitives.authzed.com";
const WEBHOOK_PODS: &str = "app.kubernetes.io/component=webhook";

/// Enough for a node that is emulated in software.
const PATIENCE: Duration = Duration::from_mins(10);

/// Together these are several times the bytes that a replica holds at once.
const BURST: usize = 18;

#[test]
#[ignore = "needs a cluster with a kubelet: make test-pods or make test-node"]
fn on_a_named_cluster() {
    let site = Site::open();
    site.step("install under the restricted profile", || site.install());
    site.step("helm test", || {
        assert_has(&site.helm(&format!("test {NAME} --logs --timeout 10m"), "").ok(), "denies a faulty page")
    });
    site.step("a page is defaulted, and one is denied", || {
        let stored = site.kubectl("create -o jsonpath={.spec.displayName} -f -", page("good", &good_spec()));
        assert_eq!(stored.ok(), "good");
        assert_has(&site.kubectl("create -f -", page("bad", &bad_spec())).failed(), "[unknown-component]");
    });
    site.step("the observer sees the page", || site.observer_reports());
    site.step_with_writes("a rolling restart", || {
        site.kubectl(&format!("rollout restart deployment/{NAME}"), "").ok();
        site.wait_for_replicas();
    });
    site.step_with_writes("a deleted Pod", || {
        site.kubectl(&format!("delete pod {}", site.pods(WEBHOOK_PODS)[0]["metadata"]["name"].as_str().unwrap()), "")
            .ok();
        site.wait_for_replicas();
    });
    site.step_with_writes("a leaf rotation", || {
        let expiries = || {
            site.pods(WEBHOOK_PODS)
                .iter()
                .map(|pod| site.metric(pod, "agentui_certificate_expiry_timestamp_seconds").unwrap())
                .collect::<Vec<_>>()
        };
        let before = expiries().into_iter().fold(0.0, f64::max);
        patiently("both replicas to serve a newer leaf", || expiries().iter().all(|expiry| *expiry > before));
    });
    site.step("a burst of the largest reviews", || site.burst());
    site.step("no container has restarted", || {
        for pod in site.pods("app.kubernetes.io/component in (webhook,observer)") {
            let status = &pod["status"]["containerStatuses"][0];
            assert!(status["restartCount"] == 0 && status["ready"] == true, "{status}");
        }
    });
    site.step("uninstall", || {
        site.helm(&format!("uninstall {NAME} --wait --timeout 10m"), "").ok();
        site.kubectl("create -f -", page("bad", &bad_spec())).ok();
    });
}

struct Site {
    kubeconfig: String,
    /// Without the platform, the CRD is ours to install and remove, and status ours to write.
    owns_crd: bool,
    /// `kubectl proxy`, which signs in however the kubeconfig says.
    proxy: Option<(Daemon, SocketAddr)>,
    start: Instant,
}

fn setting(name: &str) -> String {
    std::env::var(name).expect("run this as: make test-pods KUBECONFIG=FILE IMAGE=REPOSITORY:TAG")
}

fn patiently(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_secs(2));
    }
}

/// It keeps the environment, which a cloud's sign-in helper may need.
fn client(program: &Path, kubeconfig: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(project_path("")).args(["--kubeconfig", kubeconfig, "--namespace", NAME]);
    command
}

impl Site {
    fn open() -> Site {
        let kubeconfig = setting("PODS_KUBECONFIG");
        let kubectl = |args: &[&str]| run(client(&tools().kubectl, &kubeconfig).args(args), "").ok();
        let owns_crd = kubectl(&["get", CRD, "--ignore-not-found"]).is_empty();
        // This fails if the namespace exists, so the clean-up never removes anyone else's.
        kubectl(&["create", "namespace", NAME]);
        let mut site = Site { kubeconfig, owns_crd, proxy: None, start: Instant::now() };
        let proxy = Daemon::start(client(&tools().kubectl, &site.kubeconfig).args([
            "proxy",
            "--address=127.0.0.1",
            "--port=0",
        ]));
        let address =
            wait_for("kubectl proxy", || proxy.log().split_once("serve on ")?.1.split_once('\n')?.0.parse().ok());
        site.proxy = Some((proxy, address));
        site
    }

    fn kubectl(&self, args: &str, input: impl ToString) -> Outcome {
        run(client(&tools().kubectl, &self.kubeconfig).args(args.split(' ')), input.to_string())
    }

    fn helm(&self, args: &str, input: &str) -> Outcome {
        run(client(&tools().helm, &self.kubeconfig).args(args.split(' ')), input)
    }

    fn send(&self, method: &str, path: &str, body: &str) -> std::io::Result<Response> {
        let headers = [("Content-Type", "application/json")];
        Client::plain(self.proxy.as_ref().unwrap().1)?.send(method, path, &headers, body.as_bytes())
    }

    fn step(&self, name: &str, work: impl FnOnce()) {
        work();
        println!("{:>4} s  ok: {name}", self.start.elapsed().as_secs());
    }

    fn step_with_writes(&self, name: &str, work: impl FnOnce()) {
        let path = format!("/apis/{API_VERSION}/namespaces/{NAME}/agentuis?dryRun=All");
        let ((), answers) =
            writes_during(Duration::from_millis(200), |page| self.send("POST", &path, &page).unwrap(), work);
        self.step(&format!("{name} failed none of {} writes", answers.len()), || assert_all_defaulted(&answers));
    }

    fn install(&self) {
        self.kubectl(&format!("label namespace {NAME} pod-security.kubernetes.io/enforce=restricted"), "").ok();
        let values = json!({
            "image": {"repository": setting("PODS_IMAGE")},
            "crd": {"install": self.owns_crd},
            "observer": {"enabled": true, "readOnly": !self.owns_crd},
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": NAME}},
            "catalog": {"components": {"ap:raw_html": {"enabled": false}}},
            "tls": {"leafLifetime": "150s"},
        });
        self.helm(&format!("install {NAME} {CHART} --wait --timeout 10m --values -"), &values.to_string()).ok();
    }

    fn pods(&self, selector: &str) -> Vec<Value> {
        let path = format!("/api/v1/namespaces/{NAME}/pods?labelSelector={}", selector.replace(' ', "%20"));
        self.send("GET", &path, "").unwrap().json()["items"].as_array().unwrap().clone()
    }

    /// Until the old Pods have gone too, since it is their last moments that fail writes.
    fn wait_for_replicas(&self) {
        self.kubectl(&format!("rollout status deployment/{NAME} --timeout 10m"), "").ok();
        patiently("two ready replicas and no other", || {
            let is_serving = |pod: &Value| {
                pod["status"]["containerStatuses"][0]["ready"] == true && pod["metadata"]["deletionTimestamp"].is_null()
            };
            matches!(&self.pods(WEBHOOK_PODS)[..], [one, other] if is_serving(one) && is_serving(other))
        });
    }

    fn metric(&self, pod: &Value, series: &str) -> Option<f64> {
        let path = format!("/api/v1/namespaces/{NAME}/pods/{}:8080/proxy/metrics", pod["metadata"]["name"].as_str()?);
        self.send("GET", &path, "").ok()?.text().lines().find_map(|line| line.strip_prefix(series)?.trim().parse().ok())
    }

    fn observer_reports(&self) {
        let observer = self.pods("app.kubernetes.io/component=observer").remove(0);
        patiently("the page to be counted", || {
            self.metric(&observer, r#"agentui_stored_pages{verdict="allowed"}"#) >= Some(1.0)
        });
        let valid = r#"get aui good -o jsonpath={.status.conditions[?(@.type=="Valid")].status}"#;
        patiently("its status", || !self.owns_crd || self.kubectl(valid, "").stdout == "True");
    }

    /// All go to one replica. Over a slow link they starve each other and time out, so each kind is also sent alone.
    fn burst(&self) {
        let pod = self.pods(WEBHOOK_PODS).remove(0);
        let path = format!(
            "/api/v1/namespaces/{NAME}/pods/https:{}:8443/proxy/validate",
            pod["metadata"]["name"].as_str().unwrap()
        );
        let reviews = WORST_CASES.map(|(_, grow)| review_of_size(grow, 7 << 20));
        let is_answered = |review| self.send("POST", &path, review).is_ok_and(|answer| answer.status == 200);
        let answered = thread::scope(|scope| {
            let clients: Vec<_> =
                reviews.iter().cycle().take(BURST).map(|review| scope.spawn(move || is_answered(review))).collect();
            clients.into_iter().map(|client| usize::from(client.join().unwrap())).sum::<usize>()
        });
        for review in &reviews {
            patiently("an answer", || is_answered(review));
        }
        let limit = pod["spec"]["containers"][0]["resources"]["limits"]["memory"].as_str().unwrap();
        println!("        under {limit}: {answered} of {BURST} reviews of 7 MiB answered at once, and each kind alone");
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        if thread::panicking() {
            for args in ["get pods,events -o wide", "logs --prefix --tail=20 -l app.kubernetes.io/name=agentui-webhook"]
            {
                eprintln!("$ kubectl {args}\n{}", self.kubectl(args, "").stdout);
            }
        }
        self.helm(&format!("uninstall {NAME} --ignore-not-found"), "");
        self.kubectl(&format!("delete namespace {NAME} --timeout 5m"), "");
        if self.owns_crd {
            self.kubectl(&format!("delete {CRD} --ignore-not-found"), "");
        }
    }
}
