//! The budget of the watch caches, and the limit on the work of one review.

use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::cluster::{CLASSES, Cluster, SERVERS, in_namespace};
use crate::harness::costly_bundles::{large_server, shared_server, store, store_dependants, wide_class};
use crate::harness::release::{Release, cluster_with_kinds};
use crate::harness::reviews::{bad_spec, class, page, reads, server};
use crate::harness::{assert_has, wait_until, wait_up_to};

/// Returns the warnings of a dry run that must be admitted.
#[track_caller]
fn warnings(cluster: &Cluster, namespace: &str, object: &Value) -> String {
    let outcome = cluster.kubectl_with(&format!("create --dry-run=server -n {namespace} -f -"), object);
    assert!(outcome.succeeded(), "{outcome:?}");
    outcome.stderr
}

#[test]
#[ignore = "needs a control plane: make test"]
fn a_namespace_that_is_too_large_costs_no_other_its_checks_and_comes_back_when_it_shrinks() {
    let mut cluster = cluster_with_kinds();
    cluster.kubectl("create namespace crowded").ok();
    cluster.apply(server("desk-api", &["list"])).ok();
    cluster.apply(class("helper", "desk", &["desk_list", "desk_gone"])).ok();
    cluster.apply(page("faulty", &bad_spec())).ok();
    store(&cluster, &in_namespace(SERVERS, "crowded"), 6, large_server);
    let observer = json!({"enabled": true, "readOnly": true, "cacheSize": "4Mi"});
    let values = json!({"crd": {"install": false}, "grants": {"cacheSize": "4Mi"}, "observer": observer});
    let release = Release::install(&cluster, &values);
    let pod = release.ready_replica();
    let observer = release.start_observer();
    let Release { service: _service, .. } = release;
    store(&cluster, &in_namespace(CLASSES, "crowded"), 2, wide_class);

    let dead = page("desk", &reads("desk_gone"));
    let assert_bounded = |cluster: &Cluster| {
        for process in [&pod, &observer] {
            process.admin.wait_for_caches();
            process.daemon.wait_for_log("largest namespace is given up");
            assert_has(&process.daemon.log(), "namespace=\"crowded\"");
            assert_eq!(process.admin.metric("agentui_namespaces_given_up"), 1.0);
            assert!(process.admin.metric("agentui_cache_bytes") <= process.admin.metric("agentui_cache_budget_bytes"));
        }
        assert_has(&warnings(cluster, "default", &dead), "[tool-not-offered]");
        for object in [&dead, &server("new", &["list"])] {
            let told = warnings(cluster, "crowded", object);
            assert!(told.lines().count() == 1 && told.contains("[bundle-not-checked]"), "{told}");
        }
        assert_has(
            &cluster.kubectl_with("create -n crowded -f -", page("bad", &bad_spec())).failed(),
            "[unknown-component]",
        );
        let denied = || observer.admin.try_metric(r#"agentui_stored_pages{verdict="denied"}"#);
        wait_until("the other namespace to be counted", || denied() == Some(1.0));
    };
    assert_bounded(&cluster);

    cluster.restart_apiserver();
    cluster.wait_for_kind(SERVERS);
    // Another team is answered and warned before, during and after the new lists.
    wait_until("the new lists", || {
        assert_has(&warnings(&cluster, "default", &dead), "[tool-not-offered]");
        ["AgentUIs", "AgentClasses", "MCPServers"]
            .iter()
            .all(|kind| pod.daemon.log().matches(&format!("watching {kind}")).count() > 1)
    });
    assert_bounded(&cluster);

    for collection in [SERVERS, CLASSES] {
        assert_eq!(cluster.api().send("DELETE", &in_namespace(collection, "crowded"), "").status, 200);
    }
    let is_back = || pod.admin.metric("agentui_namespaces_given_up") == 0.0;
    wait_up_to(Duration::from_mins(6), "the namespace to come back", || is_back().then_some(()));
    assert_has(&warnings(&cluster, "crowded", &dead), "[missing-grant]");
}

#[test]
#[ignore = "needs a control plane: make test"]
fn a_write_that_breaks_many_pages_shows_some_and_counts_the_rest() {
    let cluster = cluster_with_kinds();
    store_dependants(&cluster, 30);
    let release = Release::install(&cluster, &json!({"crd": {"install": false}}));
    let pod = release.ready_replica();
    pod.admin.wait_for_caches();
    let replace = || cluster.kubectl_with("replace --dry-run=server -f -", shared_server(&["other"])).stderr;
    // On a busy machine, the answer may be that there was no time.
    wait_until("the pages to be counted", || replace().contains("more faults than fit here, in 30 pages: \"page-0\""));
    pod.daemon.wait_for_log("broken_pages=30");
}
