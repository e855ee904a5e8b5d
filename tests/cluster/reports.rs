//! The policy reports that the observer writes, and its counts.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::harness::cluster::Cluster;
use crate::harness::release::{Release, helm_chart, install_page_crd};
use crate::harness::reviews::{bad_spec, class, good_spec, page, server};
use crate::harness::{project_file, wait_until};

/// Returns each result as "namespace/page result code", in order.
pub fn results(cluster: &Cluster, kind: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for report in cluster.get(&format!("{kind} -A"))["items"].as_array().unwrap() {
        for result in report["results"].as_array().unwrap() {
            let scope = &report["scope"];
            let line = format!("{}/{} {} {}", scope["namespace"], scope["name"], result["result"], result["policy"]);
            lines.push(line.replace('"', ""));
        }
    }
    lines.sort();
    lines
}

#[test]
#[ignore = "needs a control plane: make test"]
fn reports_follow_pages_servers_and_the_installed_kind_and_then_rest() {
    let cluster = Cluster::start();
    install_page_crd(&cluster);
    cluster.install_class_crd();
    cluster.install_server_crd();
    let button = json!({"component": "ap:button", "props": {"action": "go"}});
    let calling = json!({"tools": ["desk_list"], "actions": [{"name": "go", "tool": "desk_list"}], "view": button});
    let objects =
        [page("bad", &bad_spec()), page("good", &good_spec()), page("desk", &calling), page("alone", &calling)];
    for object in objects.into_iter().chain([class("helper", "desk", &["desk_list"]), server("desk-api", &["list"])]) {
        cluster.apply(object).ok();
    }
    let observer = json!({"enabled": true, "readOnly": true, "reports": true});
    let release =
        Release::install(&cluster, &json!({"crd": {"install": false}, "enforcement": "warn", "observer": observer}));
    let observer = release.start_observer();
    observer.daemon.wait_for_log("no reports are written until the CRD");
    wait_until("the observer to be ready", || observer.admin.is_ready());
    let pages = |verdict| observer.admin.metric(&format!(r#"agentui_stored_pages{{verdict="{verdict}"}}"#));
    assert_eq!(["allowed", "invalid", "denied"].map(pages), [2.0, 1.0, 1.0]);

    cluster.install_report_crd();
    let wait_for_results = |kind, wanted: &[&str]| wait_until(&wanted.join(", "), || results(&cluster, kind) == wanted);
    let ungranted = "default/alone warn missing-grant";
    let faulty = "default/bad fail unknown-component";
    wait_for_results("policyreports", &[ungranted, faulty]);
    let stored = cluster.get("aui bad");
    let name = format!("policyreport agentui-{}", stored["metadata"]["uid"].as_str().unwrap());
    let owner =
        json!({"apiVersion": stored["apiVersion"], "kind": "AgentUI", "name": "bad", "uid": stored["metadata"]["uid"]});
    assert_eq!(cluster.get(&name)["metadata"]["ownerReferences"], json!([owner]));
    assert_eq!(stored["status"], Value::Null);
    cluster.kubectl(&format!("delete {name}")).ok();
    wait_for_results("policyreports", &[ungranted, faulty]);

    cluster.apply(server("desk-api", &["search"])).ok();
    cluster.kubectl(r#"patch aui bad --type=merge -p {"spec":{"view":{"component":"ap:text"}}}"#).ok();
    let dead = "default/desk warn tool-not-offered";
    wait_for_results("policyreports", &[ungranted, dead]);
    assert_eq!(observer.admin.metric(r#"agentui_stored_dead_tools{namespace="default"}"#), 2.0);
    assert_eq!(observer.daemon.log().matches("no reports are written").count(), 1);

    observer.terminate();
    let observer = release.start_observer();
    wait_until("the reports to be listed", || observer.admin.try_metric("agentui_reports_known") == Some(1.0));
    cluster.kubectl("label aui --all touched=yes").ok();
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(observer.admin.metric("agentui_report_writes_total"), 0.0);

    cluster.kubectl("delete crd policyreports.wgpolicyk8s.io").ok();
    let names = [
        ("wgpolicyk8s.io", "openreports.io"),
        ("policyreports", "reports"),
        ("PolicyReport", "Report"),
        ("alpha2", "alpha1"),
    ];
    let crd = project_file("tests/fixtures/report-crd.yaml");
    cluster.apply(names.iter().fold(crd, |crd, (old, new)| crd.replace(old, new))).ok();
    cluster.wait_for_kind("/apis/openreports.io/v1alpha1/reports");
    wait_for_results("reports", &[ungranted, dead]);
}

#[test]
#[ignore = "needs a control plane: make test"]
fn reports_without_their_page_go_and_two_observers_do_not_fight() {
    let cluster = Cluster::start();
    install_page_crd(&cluster);
    cluster.install_report_crd();
    cluster.kubectl("create namespace ending").ok();
    cluster.kubectl_with("create -n ending -f -", page("bad", &bad_spec())).ok();
    cluster.kubectl("delete namespace ending --wait=false").ok();
    cluster.apply(page("bad", &bad_spec())).ok();
    let observer = json!({"enabled": true, "readOnly": true, "reports": true});
    let mut values = json!({"crd": {"install": false}, "observer": observer});
    let release = Release::install(&cluster, &values);
    let observer = release.start_observer();
    let faulty = ["default/bad fail unknown-component"];
    wait_until("the report", || results(&cluster, "policyreports") == faulty);
    let report = cluster.get("policyreports")["items"][0].take();
    assert_eq!(report["results"][0]["severity"], "high");
    assert!(report["results"][0]["timestamp"]["seconds"].as_i64().unwrap() > 1_700_000_000);

    // A restore drops the owner, and gives a page a new uid.
    let copy = |name: &str, page: &str, kind: &str| {
        let mut copy = report.clone();
        copy["metadata"] = json!({"name": name, "labels": report["metadata"]["labels"]});
        copy["scope"] =
            json!({"apiVersion": report["scope"]["apiVersion"], "kind": kind, "name": page, "namespace": "default"});
        cluster.kubectl_with("create -f -", copy).ok();
    };
    copy("somebody-elses", "web", "Deployment");
    copy("agentui-restored", "bad", "AgentUI");
    copy("agentui-orphaned", "gone", "AgentUI");
    wait_until("ours to go", || {
        results(&cluster, "policyreports") == [faulty[0], "default/web fail unknown-component"]
    });
    assert_eq!(observer.admin.metric("agentui_report_write_failures_total"), 0.0);

    let waiver = json!({"namespace": "default", "page": "bad", "codes": ["unknown-component"], "until": "2999-01-01", "reason": "Old."});
    values["policy"] = json!({"waivers": [waiver]});
    helm_chart(&cluster, "upgrade", &values).ok();
    let start = Instant::now();
    let newer = release.start_observer();
    wait_until("a conflict", || newer.admin.metric("agentui_report_conflicts_total") > 0.0);
    std::thread::sleep(Duration::from_secs(2));
    let writes = newer.admin.metric("agentui_report_writes_total") as u64;
    assert!(writes <= 2 + start.elapsed().as_secs() / 30, "{writes}");
    observer.terminate();
    wait_until("the new policy to win", || {
        results(&cluster, "policyreports")[0] == "default/bad skip unknown-component"
    });
}
