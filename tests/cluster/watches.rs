//! What the watch caches do when the apiserver, their rights or their connection fail them.

use std::thread::sleep;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::harness::cluster::{Api, Cluster, PAGES};
use crate::harness::process::observe;
use crate::harness::proxy::Proxy;
use crate::harness::release::{NAME, Release, install_page_crd};
use crate::harness::reviews::{bad_spec, good_spec, page};
use crate::harness::{wait_until, wait_up_to};

fn valid(api: &mut Api, name: &str) -> Value {
    api.send("GET", &format!("{PAGES}/{name}"), "").json()["status"]["conditions"][0]["status"].clone()
}

#[test]
#[ignore = "needs a control plane: make test"]
fn what_changes_around_a_relist_of_many_pages_gets_its_status() {
    let mut cluster = Cluster::start();
    install_page_crd(&cluster);
    let mut api = cluster.api();
    for index in 0..600 {
        api.create(PAGES, page(&format!("page-{index}"), &good_spec()));
    }
    let (observer, admin) = observe(&cluster.kubeconfig());
    wait_until("every status", || admin.metric("agentui_status_writes_total") == 600.0);

    // The observer sleeps through the edits, and the restart makes its version too old to resume from.
    observer.signal(Signal::STOP);
    api.create(PAGES, page("a-new", &good_spec()));
    cluster.restart_apiserver();
    cluster.wait_for_kind(PAGES);
    let mut api = cluster.api();
    api.create(PAGES, page("a-newer", &good_spec()));
    assert_eq!(api.send("PATCH", &format!("{PAGES}/page-0"), json!({"spec": bad_spec()})).status, 200);
    observer.signal(Signal::CONT);
    wait_until("the three statuses", || {
        ["a-new", "a-newer", "page-0"].map(|name| valid(&mut api, name)) == ["True", "True", "False"]
    });
    assert_eq!(admin.metric(r#"agentui_stored_pages{verdict="allowed"}"#), 601.0);
}

#[test]
#[ignore = "needs a control plane: make test"]
fn a_refused_watch_lists_once_and_makes_the_observer_unready_until_it_is_allowed() {
    let cluster = Cluster::start();
    install_page_crd(&cluster);
    cluster.install_class_crd();
    let values = json!({"crd": {"install": false}, "enforcement": "warn", "observer": {"enabled": true}});
    let release = Release::install(&cluster, &values);
    let allow = |verbs: Value| {
        let patch = json!([{"op": "replace", "path": "/rules/0/verbs", "value": verbs}]);
        cluster.kubectl(&format!("patch clusterrole {NAME}-observer --type=json -p {patch}")).ok();
    };
    let lists = || -> f64 {
        let metrics = cluster.api().send("GET", "/metrics", "").text();
        let labels = ["apiserver_request_total{", r#"resource="agentclasses""#, r#"scope="cluster""#, r#"verb="LIST""#];
        let lines = metrics.lines().filter(|line| labels.iter().all(|label| line.contains(label)));
        lines.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
    };
    allow(json!(["list"]));
    let before = lists();
    let observer = release.start_observer();
    observer.daemon.wait_for_log("cannot watch resource");
    // It is not ready while its caches fill either, so only the reason tells that the refusal has been counted.
    wait_until("the refusal to count", || observer.admin.obstacle().contains("AgentUIs cannot be watched"));
    assert!(!observer.admin.is_ready() && !observer.admin.metrics().contains("agentui_stored_pages"));
    assert_eq!(lists() - before, 1.0);
    assert_eq!(observer.daemon.log().matches("grants are unknown").count(), 1);

    cluster.apply(page("meanwhile", &good_spec())).ok();
    allow(json!(["list", "watch"]));
    wait_until("the observer to catch up", || {
        observer.admin.is_ready() && valid(&mut cluster.api(), "meanwhile") == "True"
    });
}

#[test]
#[ignore = "needs a control plane: make test"]
fn a_connection_that_goes_silent_is_given_up() {
    let cluster = Cluster::start();
    install_page_crd(&cluster);
    let proxy = Proxy::start(&cluster);
    let mut api = cluster.api();
    let _observer = observe(&proxy.kubeconfig);
    api.create(PAGES, page("before", &good_spec()));
    wait_until("the first status", || valid(&mut api, "before") == "True");
    proxy.go_silent();
    api.create(PAGES, page("after", &good_spec()));
    // kube's own limit for a silent connection is nearly five minutes.
    wait_up_to(Duration::from_mins(3), "the second status", || (valid(&mut api, "after") == "True").then_some(()));
}

#[test]
#[ignore = "needs a control plane: make test"]
fn neither_a_deleted_page_nor_long_intents_make_a_write_of_status_fail() {
    let cluster = Cluster::start();
    install_page_crd(&cluster);
    let mut api = cluster.api();
    let (_observer, admin) = observe(&cluster.kubeconfig());
    let hook = |index| json!({"component": "oap:generative", "props": {"name": format!("h{index}"), "intent": "é".repeat(1000), "allowedComponents": ["*"]}});
    api.create(
        PAGES,
        page("long", &json!({"view": {"component": "ap:stack", "children": (0..500).map(hook).collect::<Value>()}})),
    );
    wait_until("the long page's status", || valid(&mut api, "long") == "True");
    assert_eq!(cluster.get("aui long")["status"]["hooks"][499], json!({"name": "h499", "allowedComponents": ["*"]}));

    for index in 0..100 {
        api.create(PAGES, page(&format!("brief-{index}"), &good_spec()));
        assert_eq!(api.send("DELETE", &format!("{PAGES}/brief-{index}"), "").status, 200);
    }
    // A write that found no page is looked at again after 5 s.
    sleep(Duration::from_secs(7));
    assert_eq!(admin.metric("agentui_status_write_failures_total"), 0.0);
}
