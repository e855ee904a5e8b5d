//! The `self` TLS mode.

use std::collections::HashSet;
use std::thread::sleep;
use std::time::Duration;

use base64::Engine;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::cluster::Cluster;
use crate::harness::http::{TlsClient, trusting};
use crate::harness::release::{NAME, NAMESPACE, Pod, Release, SERVER_NAME};
use crate::harness::reviews::{create, good_spec};
use crate::harness::writer::assert_no_call_fails;
use crate::harness::{assert_has, wait_until, wait_up_to};

const CONFIGURATIONS: [&str; 2] = ["mutatingwebhookconfiguration", "validatingwebhookconfiguration"];
const SECRET: &str = "secret agentui-keys -n agentui-system";
const AS_WEBHOOK: &str = "--as system:serviceaccount:agentui-system:agentui";

fn decoded(value: &Value) -> String {
    String::from_utf8(base64::prelude::BASE64_STANDARD.decode(value.as_str().unwrap_or_default()).unwrap()).unwrap()
}

fn bundles(cluster: &Cluster) -> [String; 2] {
    CONFIGURATIONS
        .map(|kind| decoded(&cluster.get(&format!("{kind} {NAME}"))["webhooks"][0]["clientConfig"]["caBundle"]))
}

fn connect(pod: &Pod, bundle: &str) -> std::io::Result<TlsClient> {
    TlsClient::tls(pod.address.unwrap(), SERVER_NAME, &trusting(bundle, None))
}

#[test]
#[ignore = "needs a control plane: make test"]
fn three_replicas_started_at_once_agree_on_one_ca_and_stop_writing() {
    let cluster = Cluster::start();
    let release = Release::install(&cluster, &json!({}));
    let pods = release.start_replicas(3);
    for pod in &pods {
        release.wait_until_ready(pod);
    }

    let root = decoded(&cluster.get(SECRET)["data"]["ca.crt"]);
    assert_eq!(root.matches("BEGIN CERTIFICATE").count(), 1);
    assert_eq!(bundles(&cluster), [root.clone(), root.clone()]);
    let leaves: HashSet<_> = pods.iter().map(|pod| connect(pod, &root).unwrap().server_certificate()).collect();
    assert_eq!(leaves.len(), 1);

    sleep(Duration::from_secs(3));
    let logs: String = pods.iter().map(|pod| pod.daemon.log()).collect();
    assert_eq!((logs.matches("wrote the Secret").count(), logs.matches("wrote caBundle").count()), (1, 2), "{logs}");

    let assert_erased_bundles_return = || {
        let erase = json!([{"op": "remove", "path": "/webhooks/0/clientConfig/caBundle"}]);
        for kind in CONFIGURATIONS {
            cluster.kubectl(&format!("patch {kind} {NAME} --type=json -p {erase}")).ok();
        }
        wait_until("caBundle to be restored", || bundles(&cluster) == [root.clone(), root.clone()]);
        release.wait_until_answering();
    };
    assert_erased_bundles_return();
    // Also while the Secret is in a format that this release must leave alone.
    cluster.kubectl(&format!("patch {SECRET} -p {}", json!({"stringData": {"state.json": r#"{"version":2}"#}}))).ok();
    assert_erased_bundles_return();

    assert_no_call_fails(&cluster, || {
        cluster.kubectl(&format!("delete {SECRET}")).ok();
        wait_until("every replica to leave the lost CA", || pods.iter().all(|pod| connect(pod, &root).is_err()));
    });
    let [bundle, _] = bundles(&cluster);
    assert!(pods.iter().all(|pod| connect(pod, &bundle).is_ok()));
}

#[test]
#[ignore = "needs a control plane: make test"]
fn leaf_renewals_and_a_ca_rotation_fail_no_call() {
    let cluster = Cluster::start();
    let release = Release::install(&cluster, &json!({"tls": {"leafLifetime": "24s", "caLifetime": "72s"}}));
    let pods = [release.ready_replica(), release.ready_replica()];
    let [first_root, _] = bundles(&cluster);

    let mut leaves = HashSet::new();
    assert_no_call_fails(&cluster, || {
        wait_up_to(Duration::from_mins(10), "new leaves, and the first root to be dropped", || {
            // The apiserver reuses its connections, so new ones are tried here against the bundles
            // from before and after the handshake.
            let before = bundles(&cluster);
            for pod in &pods {
                let client = connect(pod, &before[1]).or_else(|_| connect(pod, &bundles(&cluster)[1]));
                leaves.insert(client.unwrap().server_certificate());
            }
            (leaves.len() >= 3 && before.iter().all(|bundle| !bundle.contains(&first_root))).then_some(())
        });
    });
}

#[test]
#[ignore = "needs a control plane: make test"]
fn a_replica_is_ready_only_when_trusted_and_serves_on_without_the_api() {
    let mut cluster = Cluster::start();
    let release = Release::install(&cluster, &json!({"tls": {"leafLifetime": "5m"}}));
    let set_verbs = |verbs: Value| {
        let patch = json!([{"op": "replace", "path": "/rules/0/verbs", "value": verbs}]);
        cluster.kubectl(&format!("patch clusterrole {NAME} --type=json -p {patch}")).ok();
    };
    set_verbs(json!(["get", "list", "watch"]));
    let pod = release.start_replica();
    pod.daemon.wait_for_log("cannot write caBundle");
    assert_eq!((pod.admin.status("/healthz"), pod.admin.status("/readyz")), (Some(200), Some(503)));
    let unusable = || pod.admin.metric("agentui_certificate_unusable");
    assert_eq!(unusable(), 1.0);
    set_verbs(json!(["get", "list", "watch", "patch"]));
    release.wait_until_ready(&pod);

    let [bundle, _] = bundles(&cluster);
    drop(release);
    let failures = || pod.admin.metric("agentui_certificate_reload_failures_total");
    let before = failures();
    cluster.apiserver.signal(Signal::KILL);
    cluster.apiserver.wait();
    wait_until("the replica to miss the API", || failures() > before);
    assert_eq!(unusable(), 0.0);
    assert!(pod.admin.is_ready());
    let answer = connect(&pod, &bundle).unwrap().post("/validate", create(&good_spec()).to_string()).unwrap();
    assert_eq!(answer.json()["response"]["allowed"], true);
}

#[test]
#[ignore = "needs a control plane: make test"]
fn the_webhooks_account_can_change_only_ca_bundle_and_its_own_secret() {
    let cluster = Cluster::start();
    let _release = Release::install(&cluster, &json!({}));
    let patch = |kind: &str, path: &str, value: &Value| {
        let patch = json!([{"op": "add", "path": path, "value": value}]);
        cluster.kubectl(&format!("patch {kind} {NAME} {AS_WEBHOOK} --dry-run=server --type=json -p {patch}"))
    };
    wait_until("the policy to apply", || {
        patch(CONFIGURATIONS[0], "/webhooks/0/timeoutSeconds", &json!(1)).stderr.contains("only caBundle")
    });

    let another = json!({"name": "a.example.com", "sideEffects": "None", "admissionReviewVersions": ["v1"], "clientConfig": {"url": "https://127.0.0.1:1"}});
    let changes = [
        ("/webhooks/0/rules/0/resources/0", json!("secrets")),
        ("/webhooks/0/clientConfig/service/name", json!("other")),
        ("/webhooks/0/matchConditions", json!([])),
        ("/webhooks/0/objectSelector", json!({"matchLabels": {"a": "b"}})),
        ("/webhooks/-", another),
        ("/webhooks", json!([])),
        ("/metadata/annotations/other", json!("value")),
        ("/metadata/finalizers", json!(["example.com/hold"])),
    ];
    let validating = "validatingwebhookconfiguration";
    patch(validating, "/webhooks/1/clientConfig/caBundle", &json!("YQ==")).ok();
    assert_has(&patch(validating, "/webhooks/1/rules/0/resources/0", &json!("secrets")).failed(), "only caBundle");
    for kind in CONFIGURATIONS {
        patch(kind, "/webhooks/0/clientConfig/caBundle", &json!("YQ==")).ok();
        for (path, value) in &changes {
            assert_has(&patch(kind, path, value).failed(), "this account may change only caBundle");
        }
    }

    let can = |what: &str| cluster.kubectl(&format!("auth can-i {what} -n {NAMESPACE} {AS_WEBHOOK}")).succeeded();
    assert!(can("update secret/agentui-keys"));
    let forbidden = [
        "get secret/other",
        "list secrets",
        "create secrets",
        "create validatingwebhookconfigurations/agentui",
        "patch mutatingwebhookconfigurations/other",
        "patch agentuis",
    ];
    assert_eq!(forbidden.map(can), [false; 6]);
}
