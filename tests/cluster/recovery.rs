//! Roll-backs and restores.

use serde_json::json;

use crate::harness::cluster::{Cluster, SERVERS};
use crate::harness::release::{NAME, NAMESPACE, Release, cluster_with_kinds, helm_chart, install_page_crd};
use crate::harness::reviews::{bad_spec, class, page, reads, server};
use crate::harness::{assert_has, project_file, wait_until};

#[test]
#[ignore = "needs a control plane: make test"]
fn helm_rolls_back_over_changes_of_the_policy_and_the_catalog() {
    let cluster = Cluster::start();
    let with = |name: &str| {
        let policy = json!({"overrides": [{"namespaces": [name], "enforcement": "warn"}]});
        json!({"policy": policy, "catalog": {"components": {name: {}}}})
    };
    let release = Release::install(&cluster, &with("default"));
    helm_chart(&cluster, "upgrade", &with("second")).ok();
    helm_chart(&cluster, "upgrade", &with("third")).ok();
    cluster.helm(&format!("rollback {NAME} -n {NAMESPACE}"), "").ok();
    let files = format!("configmap -n {NAMESPACE} -l app.kubernetes.io/component=policy");
    assert_eq!(cluster.get(&files)["items"].as_array().unwrap().len(), 3);

    // A roll-back also brings back a file that somebody has cleaned up.
    cluster.kubectl(&format!("delete {files}")).ok();
    cluster.helm(&format!("rollback {NAME} 1 -n {NAMESPACE}"), "").ok();
    let _pod = release.ready_replica();
    cluster.apply(page("admitted-by-the-first-policy", &bad_spec())).ok();
}

#[test]
#[ignore = "needs a control plane: make test"]
fn the_cache_forgets_what_a_restore_of_etcd_has_lost() {
    let mut cluster = cluster_with_kinds();
    cluster.apply(server("desk-api", &["list"])).ok();
    let release = Release::install(&cluster, &json!({"crd": {"install": false}}));
    let _pod = release.ready_replica();
    let Release { service: _service, .. } = release;
    cluster.back_up_etcd();
    cluster.wait_for_kind(SERVERS);

    let is_ungranted = |cluster: &Cluster| {
        let outcome = cluster.kubectl_with("create --dry-run=server -f -", page("desk", &reads("desk_list")));
        outcome.succeeded().then(|| outcome.stderr.contains("[missing-grant]"))
    };
    wait_until("the missing grant", || is_ungranted(&cluster) == Some(true));
    cluster.apply(class("helper", "desk", &["desk_list"])).ok();
    wait_until("the class to be seen", || is_ungranted(&cluster) == Some(false));
    cluster.restore_etcd();
    wait_until("the lost class to be forgotten", || is_ungranted(&cluster) == Some(true));
}

/// Follows "Restoring a backup" in docs/operations.md.
#[test]
#[ignore = "needs a control plane: make test"]
fn a_restore_by_the_exempt_account_loses_no_faulty_page() {
    const ACCOUNT: &str = "system:serviceaccount:velero:velero";
    let cluster = Cluster::start();
    install_page_crd(&cluster);
    let manual = project_file("docs/operations.md");
    let (_, section) = manual.split_once("Restoring a backup").unwrap();
    let (values, _) = section.split_once("```yaml\n").unwrap().1.split_once("```").unwrap();
    let mut values: serde_json::Value = serde_saphyr::from_str(values).unwrap();
    values["crd"] = json!({"install": false});
    let release = Release::install(&cluster, &values);
    let enforcing = release.ready_replica();
    cluster.kubectl(&format!("create clusterrolebinding restore --clusterrole=cluster-admin --user={ACCOUNT}")).ok();

    let old = page("old", &bad_spec());
    assert_has(&cluster.apply(&old).failed(), "[unknown-component]");
    wait_until("the restore", || cluster.kubectl_with(&format!("create --as {ACCOUNT} -f -"), &old).succeeded());
    assert_eq!(cluster.get("aui old")["spec"], old["spec"]);
    cluster.kubectl("label aui old restored=yes").ok();

    // A forced sync deletes a page and creates it again, and the manual has it run under warn.
    helm_chart(&cluster, "upgrade", &json!({"crd": {"install": false}, "enforcement": "warn"})).ok();
    drop(enforcing);
    let _pod = release.ready_replica();
    cluster.kubectl_with("replace --force -f -", &old).ok();
    assert_eq!(cluster.get("aui old")["spec"]["view"], old["spec"]["view"]);
}
