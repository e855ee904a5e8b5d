//! Installing, upgrading, restarting and removing the release.

use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::cluster::Cluster;
use crate::harness::pki::Authority;
use crate::harness::release::{CHART, NAME, NAMESPACE, Release, SERVER_NAME, helm_chart};
use crate::harness::reviews::{bad_spec, good_spec, page};
use crate::harness::writer::assert_no_call_fails;
use crate::harness::{assert_has, wait_until};

#[test]
#[ignore = "needs a control plane: make test"]
fn writes_work_after_every_step_of_a_releases_life() {
    let cluster = Cluster::start();
    let is_helm_4 = cluster.helm("version --short", "").ok().starts_with("v4");
    let release = Release::install(&cluster, &json!({"shutdownDelaySeconds": 1}));
    let mut pod = release.ready_replica();
    let mut stored = 0;
    let mut assert_writes_work = || {
        stored += 1;
        let defaulted = || {
            cluster
                .kubectl_with("create --dry-run=server -o jsonpath={.spec.displayName} -f -", page("x", &good_spec()))
        };
        wait_until("both webhooks to answer", || defaulted().stdout == "x");
        cluster.apply(page(&format!("page-{stored}"), &good_spec())).ok();
        assert_has(&cluster.apply(page("bad", &bad_spec())).failed(), "[unknown-component]");
    };
    let upgrade = |flags: &str, mut values: Value| {
        values["shutdownDelaySeconds"] = 1.into();
        helm_chart(&cluster, format!("upgrade {flags}").trim(), &values).ok();
    };
    let mut roll = || {
        let new = release.start_replica();
        release.wait_until_ready(&new);
        std::mem::replace(&mut pod, new).terminate();
    };
    let root = || cluster.get(&format!("secret agentui-keys -n {NAMESPACE}"))["data"]["ca.crt"].clone();
    let first_root = root();
    assert_writes_work();

    assert_no_call_fails(&cluster, || {
        upgrade("", json!({}));
        upgrade("", json!({"timeoutSeconds": 20, "logFormat": "json"}));
        roll();
    });
    assert_writes_work();
    upgrade(if is_helm_4 { "--force-replace --server-side=false" } else { "--force" }, json!({}));
    assert_writes_work();
    cluster.helm(&format!("rollback {NAME} 1 -n {NAMESPACE}"), "").ok();
    roll();
    assert_writes_work();
    assert_eq!(root(), first_root);

    let authority = Authority::new();
    let leaf = authority.leaf(SERVER_NAME);
    let name = json!({"name": "ours", "namespace": NAMESPACE});
    let data = json!({"tls.crt": leaf.certificate, "tls.key": leaf.key});
    cluster.apply(json!({"apiVersion": "v1", "kind": "Secret", "type": "kubernetes.io/tls", "metadata": name, "stringData": data})).ok();
    let switch = if is_helm_4 { "--server-side=true --force-conflicts" } else { "" };
    upgrade(switch, json!({"tls": {"mode": "secret", "secretName": "ours", "caBundle": authority.pem()}}));
    roll();
    assert_writes_work();
    upgrade(switch, json!({}));
    roll();
    assert_writes_work();

    cluster.helm(&format!("uninstall {NAME} -n {NAMESPACE}"), "").ok();
    // The replica outlives the release, as a terminating Pod does, and must bring nothing back.
    std::thread::sleep(Duration::from_secs(3));
    let kinds = "mutatingwebhookconfigurations,validatingwebhookconfigurations,validatingadmissionpolicies,validatingadmissionpolicybindings";
    assert_eq!(cluster.kubectl(&format!("get {kinds} --no-headers")).ok(), "");
    assert_eq!(cluster.kubectl("get aui -o name").ok().lines().count(), 6);
    cluster.apply(page("bad", &bad_spec())).ok();
}

#[test]
#[ignore = "needs a control plane: make test"]
fn a_rolling_restart_of_two_replicas_fails_no_call() {
    let cluster = Cluster::start();
    let release = Release::install(&cluster, &json!({"shutdownDelaySeconds": 2}));
    let old = [release.ready_replica(), release.ready_replica()];
    let new = assert_no_call_fails(&cluster, || {
        old.map(|old| {
            let new = release.start_replica();
            release.wait_until_ready(&new);
            old.terminate();
            new
        })
    });
    let answered = |route| format!(r#"agentui_reviews_total{{route="{route}",operation="CREATE",verdict="allowed"}}"#);
    assert!(new.iter().filter_map(|pod| pod.admin.try_metric(&answered("validate"))).sum::<f64>() > 0.0);
}

#[test]
#[ignore = "needs a control plane: make test"]
fn an_install_with_only_the_image_set_names_the_missing_crd_and_meets_the_restricted_profile() {
    let cluster = Cluster::start();
    cluster.kubectl(&format!("create namespace {NAMESPACE}")).ok();
    cluster.kubectl(&format!("label namespace {NAMESPACE} pod-security.kubernetes.io/enforce=restricted")).ok();
    let install = format!("upgrade --install {NAME} {CHART} -n {NAMESPACE} --set image.repository=agentui-webhook");
    assert_has(&cluster.helm(&install, "").ok(), "The AgentUI CRD is missing");

    let everything = "crd.install=true,observer.enabled=true,networkPolicy.enabled=true,catalog.components.ap:raw_html.enabled=false";
    let notes = cluster.helm(&format!("{install} --set {everything},tls.secretName=ours"), "").ok();
    assert!(!notes.contains("CRD is missing"));
    assert_has(&notes, "tls.secretName has no effect without tls.mode=secret.");
    for deployment in cluster.get(&format!("deployments -n {NAMESPACE}"))["items"].as_array().unwrap() {
        let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "pod"}, "spec": deployment["spec"]["template"]["spec"]});
        cluster.kubectl_with(&format!("create --dry-run=server -n {NAMESPACE} -f -"), pod).ok();
    }
}
