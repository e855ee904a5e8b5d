//! Notes on missing grants at write time.

use serde_json::json;

use crate::harness::cluster::{CLASSES, Cluster};
use crate::harness::release::{NAME, Release};
use crate::harness::reviews::{class, deepened};
use crate::harness::{assert_has, wait_until};

#[test]
#[ignore = "needs a control plane: make test"]
fn the_note_follows_the_classes_and_never_denies() {
    let cluster = Cluster::start();
    let release = Release::install(&cluster, &json!({"enforcement": "strict"}));
    let pod = release.ready_replica();
    let note = || {
        let outcome = cluster.kubectl("apply --dry-run=server -f examples/good/tickets.yaml");
        assert!(outcome.succeeded(), "{outcome:?}");
        outcome.stderr
    };
    pod.daemon.wait_for_log("the AgentClass CRD is not installed");
    assert_eq!(note(), "");
    // Long enough for the watch to try again.
    std::thread::sleep(std::time::Duration::from_secs(4));

    cluster.install_class_crd();
    wait_until("the CRD to be picked up", || note().contains("no AgentClass refers to this page yet"));
    assert_has(&note(), r#""desk_list" and "desk_open" are not granted, and the page uses them, so it stays invalid"#);
    assert_eq!(pod.daemon.log().matches("CRD is not installed").count(), 1);

    let malformed =
        [json!("text"), json!({"agentUI": {"ref": 7}}), json!({"agentUI": {"ref": "other", "grantedTools": "DEEP"}})];
    for (index, spec) in malformed.into_iter().enumerate() {
        let mut object = class(&format!("malformed-{index}"), "", &[]);
        object["spec"] = spec;
        cluster.api().create(CLASSES, deepened(&object, 5000));
    }
    cluster.kubectl("create namespace elsewhere").ok();
    cluster.kubectl_with("apply -n elsewhere -f -", class("foreign", "tickets", &["desk_list", "desk_open"])).ok();
    cluster.apply(class("reader", "tickets", &["desk_list"])).ok();
    wait_until("the class to be seen", || {
        note().contains(r#"add it to spec.agentUI.grantedTools of AgentClass "reader""#)
    });
    assert_has(&note(), r#"Warning: spec.tools: "desk_open" is not granted"#);
    cluster.apply(class("writer", "tickets", &["desk_open"])).ok();
    wait_until("both grants to count", || note().is_empty());
    cluster.kubectl("delete agentclass reader").ok();
    wait_until("the deletion to be seen", || note().contains(r#""desk_list" is not granted"#));

    cluster.kubectl(&format!(r#"patch clusterrole {NAME} --type=json -p [{{"op":"remove","path":"/rules/1"}}]"#)).ok();
    drop(pod);
    let refused = release.ready_replica();
    refused.daemon.wait_for_log("forbidden");
    assert_eq!(note(), "");
    assert_eq!(refused.admin.metric("agentui_agent_classes_known"), 0.0);
}
