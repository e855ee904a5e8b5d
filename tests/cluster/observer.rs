//! Status as the observer writes it.

use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::cluster::{Cluster, PAGES};
use crate::harness::release::{NAME, Release, helm_chart, install_page_crd};
use crate::harness::reviews::{SERDE_KEYS, bad_spec, class, deep_spec, deepened, good_spec, page, with_key};
use crate::harness::{assert_has, wait_for, wait_until};

fn uses_search() -> Value {
    json!({"tools": ["search", "extra", "search"], "actions": [{"name": "find", "tool": "search"}], "slots": [{"name": "main", "agentWritable": true}]})
}

/// Waits for `Valid` and `ToolsGranted`, each as "status reason", and returns the status.
#[track_caller]
fn status_once(cluster: &Cluster, name: &str, valid: &str, granted: &str) -> Value {
    wait_for(&format!("{name} to be {valid} and {granted}"), || {
        let status = cluster.get(&format!("aui {name}"))["status"].take();
        let says = |kind| {
            Some(format!(
                "{} {}",
                condition(&status, kind)["status"].as_str()?,
                condition(&status, kind)["reason"].as_str()?
            ))
        };
        (says("Valid")? == valid && says("ToolsGranted")? == granted).then_some(status)
    })
}

fn condition<'a>(status: &'a Value, kind: &str) -> &'a Value {
    status["conditions"]
        .as_array()
        .into_iter()
        .flatten()
        .find(|condition| condition["type"] == kind)
        .unwrap_or(&Value::Null)
}

/// With no webhook running, so that bad pages can be stored.
fn install(cluster: &Cluster) -> Release<'_> {
    install_page_crd(cluster);
    Release::install(cluster, &json!({"crd": {"install": false}, "enforcement": "warn", "observer": {"enabled": true}}))
}

#[test]
#[ignore = "needs a control plane: make test"]
fn status_follows_pages_and_classes_and_then_rests() {
    let cluster = Cluster::start();
    let release = install(&cluster);
    cluster.api().create(PAGES, deepened(&page("a-deep", &deep_spec()), 5000));
    cluster.apply(page("broken", &bad_spec())).ok();
    cluster.apply(page("empty", &Value::Null)).ok();
    cluster
        .apply(page(
            "unlisted",
            &json!({"actions": [{"name": "find", "tool": "search"}], "view": {"component": "ap:buton"}}),
        ))
        .ok();
    cluster.apply(page("first", &uses_search())).ok();
    cluster.apply(page("second", &uses_search())).ok();
    cluster.kubectl("apply -f examples/good/briefing.yaml").ok();
    let foreign = json!({"type": "Other", "status": "True", "reason": "Theirs", "message": "", "lastTransitionTime": "2026-01-05T08:00:00Z"});
    cluster.api().send("PATCH", &format!("{PAGES}/briefing/status"), json!({"status": {"conditions": [foreign]}}));
    let observer = release.start_observer();

    let briefing = status_once(&cluster, "briefing", "True SpecOK", "True AllGranted");
    let hook = json!({"name": "news", "intent": "Sum up the night in a few lines.", "allowedComponents": ["ap:markdown", "ap:alert"]});
    assert_eq!((&briefing["hooks"], condition(&briefing, "Other")), (&json!([hook]), &foreign));
    let broken = status_once(&cluster, "broken", "False InvalidDefault", "True AllGranted");
    assert_has(condition(&broken, "Valid")["message"].as_str().unwrap(), "did you mean \"ap:button\"?");
    status_once(&cluster, "empty", "False InvalidDefault", "True AllGranted");
    status_once(&cluster, "unlisted", "False ActionToolNotRequested", "True AllGranted");
    wait_until("the deep page", || {
        cluster.api().send("GET", &format!("{PAGES}/a-deep"), "").text().contains("[nesting-too-deep]")
    });
    let ungranted = status_once(&cluster, "first", "False InvalidDefault", "False PartiallyGranted");
    assert_eq!(condition(&ungranted, "ToolsGranted")["message"], "not granted: search, extra");
    assert!(observer.admin.is_ready());

    cluster.install_class_crd();
    cluster.apply(class("agent", "first", &["search", "unrequested"])).ok();
    let granted = status_once(&cluster, "first", "True SpecOK", "False PartiallyGranted");
    assert_eq!(
        (&granted["eligibleTools"], &granted["hooks"]),
        (&json!(["search"]), &json!([{"name": "main", "allowedComponents": ["*"]}]))
    );
    let since = |status| &condition(status, "ToolsGranted")["lastTransitionTime"];
    assert_eq!(since(&granted), since(&ungranted));

    cluster.apply(class("agent", "second", &["search", "extra"])).ok();
    assert_eq!(
        status_once(&cluster, "second", "True SpecOK", "True AllGranted")["eligibleTools"],
        json!(["extra", "search"])
    );
    let abandoned = status_once(&cluster, "first", "False InvalidDefault", "False PartiallyGranted");
    assert!(abandoned["hooks"].is_null() && abandoned["eligibleTools"].is_null());

    cluster.kubectl(r#"patch aui broken --type=merge -p {"spec":{"view":{"component":"ap:text"}}}"#).ok();
    assert_eq!(
        condition(&status_once(&cluster, "broken", "True SpecOK", "True AllGranted"), "Valid")["observedGeneration"],
        2
    );
    assert_eq!(
        cluster.kubectl("get aui broken").ok().split_whitespace().take(5).collect::<Vec<_>>(),
        ["NAME", "VALID", "AGE", "broken", "True"]
    );
    assert!(cluster.get("aui broken")["metadata"]["finalizers"].is_null());

    observer.terminate();
    let restarted = release.start_observer();
    wait_until("the observer to be ready", || restarted.admin.is_ready());
    std::thread::sleep(Duration::from_secs(2));
    assert_has(&restarted.admin.metrics(), "agentui_status_writes_total 0");
}

#[test]
#[ignore = "needs a control plane: make test"]
fn unreadable_classes_make_valid_unknown_and_leave_the_rest() {
    let cluster = Cluster::start();
    let release = install(&cluster);
    let can = |what: &str| {
        cluster
            .kubectl(&format!("auth can-i {what} --as system:serviceaccount:agentui-system:agentui-observer"))
            .succeeded()
    };
    assert_eq!(
        ["patch agentuis --subresource=status", "patch agentuis", "update agentuis", "get secrets"].map(can),
        [true, false, false, false]
    );

    cluster.install_class_crd();
    cluster.apply(page("first", &uses_search())).ok();
    cluster.apply(class("agent", "first", &["search", "extra"])).ok();
    let observer = release.start_observer();
    let before = status_once(&cluster, "first", "True SpecOK", "True AllGranted");
    observer.terminate();

    let allow = |resources: Value| {
        let patch = json!([{"op": "replace", "path": "/rules/0/resources", "value": resources}]);
        cluster.kubectl(&format!("patch clusterrole {NAME}-observer --type=json -p {patch}")).ok();
    };
    allow(json!(["agentuis"]));
    let _observer = release.start_observer();
    let unknown = status_once(&cluster, "first", "Unknown GrantUnresolved", "True AllGranted");
    assert_eq!((&unknown["hooks"], &unknown["eligibleTools"]), (&before["hooks"], &before["eligibleTools"]));
    allow(json!(["agentuis", "agentclasses"]));
    status_once(&cluster, "first", "True SpecOK", "True AllGranted");

    cluster.kubectl("delete -f tests/fixtures/agentclass-crd.yaml").ok();
    status_once(&cluster, "first", "False InvalidDefault", "False PartiallyGranted");
}

#[test]
#[ignore = "needs a control plane: make test"]
fn neither_a_key_of_serdes_nor_a_denied_warning_changes_status() {
    let cluster = Cluster::start();
    install_page_crd(&cluster);
    cluster.install_class_crd();
    for (name, key) in ["a", "b"].into_iter().zip(SERDE_KEYS) {
        cluster.api().create(PAGES, page(name, &with_key(key)));
    }
    let raw_html = json!({"view": {"component": "ap:raw_html"}});
    cluster.apply(page("html", &raw_html)).ok();
    let values = json!({"crd": {"install": false}, "observer": {"enabled": true}, "findings": {"deny": ["broken"]}});
    let release = Release::install(&cluster, &values);
    let _pods = (release.ready_replica(), release.start_observer());

    cluster.api().create(PAGES, page("watched", &with_key(SERDE_KEYS[0])));
    cluster.kubectl("label aui a team=red").ok();
    cluster.apply(page("last", &good_spec())).ok();
    for name in ["a", "b", "html", "watched", "last"] {
        status_once(&cluster, name, "True SpecOK", "True AllGranted");
    }
    assert_has(&cluster.apply(page("more-html", &raw_html)).failed(), "[raw-html-placeholder]");
    for findings in [
        json!({"deny": ["borken"]}),
        json!({"allow": ["unknown-prop"]}),
        json!({"deny": ["broken"], "allow": ["broken"]}),
    ] {
        assert_has(&helm_chart(&cluster, "template", &json!({"findings": findings})).failed(), "findings");
    }
}

#[test]
#[ignore = "needs a control plane: make test"]
fn a_read_only_observer_counts_stored_pages_and_may_write_nothing() {
    let cluster = Cluster::start();
    install_page_crd(&cluster);
    let values =
        json!({"crd": {"install": false}, "enforcement": "warn", "observer": {"enabled": true, "readOnly": true}});
    let release = Release::install(&cluster, &values);
    for (name, spec) in [("good", good_spec()), ("bad", bad_spec()), ("worse", bad_spec())] {
        cluster.apply(page(name, &spec)).ok();
    }
    let observer = release.start_observer();
    wait_until("the observer to be ready", || observer.admin.is_ready());
    let series = [r#"pages{verdict="allowed"}"#, r#"pages{verdict="denied"}"#, r#"findings{code="unknown-component"}"#];
    let counts = || series.map(|series| observer.admin.metric(&format!("agentui_stored_{series}")));
    assert_eq!(counts(), [1.0, 2.0, 2.0]);
    cluster.kubectl("delete aui worse").ok();
    wait_until("the deletion to count", || counts() == [1.0, 1.0, 1.0]);

    assert!(cluster.get("aui bad")["status"].is_null());
    let account = "--as system:serviceaccount:agentui-system:agentui-observer";
    assert_eq!(cluster.kubectl(&format!("auth can-i patch agentuis --subresource=status {account}")).stdout, "no\n");
}

#[test]
#[ignore = "needs a control plane: make test"]
fn a_passing_fault_of_the_apiserver_changes_no_status() {
    let mut cluster = Cluster::start();
    cluster.install_class_crd();
    let observer = install(&cluster).start_observer();
    cluster.apply(class("agent", "first", &["search", "extra"])).ok();
    cluster.apply(page("first", &uses_search())).ok();
    status_once(&cluster, "first", "True SpecOK", "True AllGranted");
    let version = |cluster: &Cluster| cluster.get("aui first")["metadata"]["resourceVersion"].clone();
    let before = version(&cluster);

    // A restart alone does not always refuse the observer for long enough to be seen twice.
    let binding = cluster.kubectl(&format!("get clusterrolebinding {NAME}-observer -o json")).ok();
    cluster.kubectl(&format!("delete clusterrolebinding {NAME}-observer")).ok();
    cluster.restart_apiserver();
    observer.daemon.wait_for_log("agentclasses.agentprimitives.authzed.com is forbidden");
    std::thread::sleep(Duration::from_secs(3));
    cluster.kubectl_with("create -f -", binding).ok();

    cluster.apply(page("second", &good_spec())).ok();
    status_once(&cluster, "second", "True SpecOK", "True AllGranted");
    wait_until("the classes to be known again", || observer.admin.metric("agentui_agent_classes_known") == 1.0);
    assert_eq!(version(&cluster), before);
    assert_eq!(observer.admin.metric(r#"agentui_stored_pages{verdict="allowed"}"#), 2.0);
}
