//! Upgrades that could do harm, and `helm test`'s probe.

use serde_json::{Value, json};

use crate::harness::assert_has;
use crate::harness::cluster::Cluster;
use crate::harness::pki::Authority;
use crate::harness::release::{NAME, NAMESPACE, Release, SERVER_NAME, helm_chart};
use crate::harness::writer::dry_runs_during;

#[test]
#[ignore = "needs a control plane: make test"]
fn a_faulty_catalog_leaves_what_runs_able_to_restart() {
    let cluster = Cluster::start();
    let with = |catalog: &str| json!({"observer": {"enabled": true}, "catalog": catalog});
    let release = Release::install(&cluster, &with("components: {card: {props: {id: {type: string}}}}"));
    let deployments = || cluster.get(&format!("deployments -n {NAMESPACE}"))["items"].take();
    let before = deployments();

    let refusal = helm_chart(&cluster, "upgrade", &with("components: {card: {props: {id: {type: strng}}}}")).failed();
    assert_has(&refusal, "catalog.components.card.props.id needs a type");
    helm_chart(&cluster, "upgrade", &with("components: {card: {props: {id: {type: string, format: emial}}}}")).ok();
    for (old, new) in before.as_array().unwrap().iter().zip(deployments().as_array().unwrap()) {
        assert_eq!(new["spec"]["strategy"]["rollingUpdate"]["maxUnavailable"], 0);
        // The old Pods' template, which their ReplicaSet keeps.
        let patch = json!({"spec": {"template": old["spec"]["template"]}});
        let name = old["metadata"]["name"].as_str().unwrap();
        cluster
            .kubectl_with(
                &format!("patch deployment {name} -n {NAMESPACE} --type=merge --patch-file=/dev/stdin"),
                patch,
            )
            .ok();
    }
    let _restarted = (release.ready_replica(), release.start_observer());
}

/// Follows "Switching modes, or forcing an upgrade" in docs/operations.md.
#[test]
#[ignore = "needs a control plane: make test"]
fn no_write_fails_through_a_switch_of_mode_or_a_forced_upgrade() {
    let cluster = Cluster::start();
    let is_helm_4 = cluster.helm("version --short", "").ok().starts_with("v4");
    let release = Release::install(&cluster, &json!({"shutdownDelaySeconds": 1}));
    let mut pod = release.ready_replica();
    let authority = Authority::new();
    let leaf = authority.leaf(SERVER_NAME);
    let name = json!({"name": "ours", "namespace": NAMESPACE});
    let data = json!({"tls.crt": leaf.certificate, "tls.key": leaf.key});
    cluster.apply(json!({"apiVersion": "v1", "kind": "Secret", "type": "kubernetes.io/tls", "metadata": name, "stringData": data})).ok();

    let upgrade = |flags: &str, values: Value| {
        helm_chart(&cluster, format!("upgrade --reset-then-reuse-values {flags}").trim(), &values).ok()
    };
    let [switch, force] =
        if is_helm_4 { ["--force-conflicts", "--force-replace --server-side=false"] } else { ["", "--force"] };
    let changes = [
        (switch, json!({"tls": {"mode": "secret", "secretName": "ours", "caBundle": authority.pem()}})),
        (switch, json!({"tls": {"mode": "self"}})),
        (force, json!({})),
    ];
    let ((), answers) = dry_runs_during(&cluster, || {
        for (flags, values) in changes {
            upgrade("", json!({"failurePolicy": "Ignore"}));
            upgrade(flags, values);
            let new = release.start_replica();
            release.wait_until_ready(&new);
            std::mem::replace(&mut pod, new).terminate();
            assert_has(&release.self_test("30s").ok(), "denies a faulty page");
            upgrade("", json!({"failurePolicy": ""}));
        }
    });
    for answer in &answers {
        assert_eq!(answer.status, 201, "{}", answer.text());
    }
    assert_eq!(cluster.get(&format!("validatingwebhookconfiguration {NAME}"))["webhooks"][0]["failurePolicy"], "Fail");
}

#[test]
#[ignore = "needs a control plane: make test"]
fn the_self_test_tells_a_webhook_that_warns_from_one_that_is_never_called() {
    let cluster = Cluster::start();
    let release = Release::install(&cluster, &json!({"enforcement": "warn"}));
    assert_has(&release.self_test("2s").failed(), "a faulty page passed unchecked");
    let _pod = release.ready_replica();
    assert_has(&release.self_test("30s").ok(), "admits a faulty page with a warning");
    assert_eq!(cluster.kubectl("get aui -A -o name").ok(), "");
}
