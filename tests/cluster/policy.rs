//! The roll-out guide, followed step by step with the files that it shows.

use serde_json::{Value, json};

use crate::harness::cluster::Cluster;
use crate::harness::process::{agentui, run};
use crate::harness::release::{CHART, NAME, NAMESPACE, Pod, Release, helm_chart, install_page_crd};
use crate::harness::reviews::{bad_spec, good_spec, page};
use crate::harness::{assert_has, project_file, wait_until};
use crate::reports::results;

/// Returns the blocks of this language in the guide. Its waiver must not lapse in the test.
fn blocks(language: &str) -> Vec<String> {
    let text = project_file("docs/policy.md").replace("2027-01-31", "2999-01-31");
    let guide = text.split_once("## Roll out").unwrap().1.split("\n## ").next().unwrap();
    guide.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

fn in_namespace(namespace: &str, name: &str, spec: &Value) -> Value {
    let mut page = page(name, spec);
    page["metadata"]["namespace"] = namespace.into();
    page
}

fn failure_policy(cluster: &Cluster) -> Value {
    cluster.get(&format!("validatingwebhookconfiguration {NAME}"))["webhooks"][0]["failurePolicy"].take()
}

#[test]
#[ignore = "needs a control plane: make test"]
fn two_teams_go_from_warn_to_enforce_with_one_waiver() {
    let cluster = Cluster::start();
    install_page_crd(&cluster);
    cluster.install_report_crd();
    let old_table = json!({"view": {"component": "ap:text", "props": {"size": "large"}}});
    for (namespace, name, spec) in [("payments", "refunds", bad_spec()), ("support", "tickets", old_table.clone())] {
        cluster.kubectl(&format!("create namespace {namespace}")).ok();
        cluster.apply(in_namespace(namespace, name, &spec)).ok();
    }
    let ([install, list, upgrade, finish], [first, second]): ([String; 4], [String; 2]) =
        (blocks("sh").try_into().unwrap(), blocks("yaml").try_into().unwrap());
    assert_has(&install, "--set enforcement=warn,observer.enabled=true,observer.readOnly=true,observer.reports=true");
    let observer = json!({"enabled": true, "readOnly": true, "reports": true});
    let release =
        Release::install(&cluster, &json!({"crd": {"install": false}, "enforcement": "warn", "observer": observer}));

    let policy = cluster.folder().join("policy.yaml");
    let follow = |block: &str| {
        for line in block.lines().filter(|line| line.starts_with("helm ")) {
            let line = line.replace("CHART", CHART).replace("policy.yaml", policy.to_str().unwrap());
            cluster.helm(&line["helm ".len()..].replace(" --wait", ""), "").ok();
        }
    };
    let roll = |old: [Pod; 2]| {
        let new = [release.ready_replica(), release.start_observer()];
        for pod in old {
            pod.terminate();
        }
        wait_until("the observer to be ready", || new[1].admin.is_ready());
        new
    };
    let denied = |pods: &[Pod; 2], namespace| {
        pods[1]
            .admin
            .metric(&format!(r#"agentui_stored_pages_by_namespace{{namespace="{namespace}",verdict="denied"}}"#))
    };
    let admits = |namespace| {
        let page = in_namespace(namespace, "new", &bad_spec());
        let in_cluster = cluster.kubectl_with("create --dry-run=server -f -", &page).succeeded();
        assert_eq!(run(agentui().args(["check", "--policy"]).arg(&policy), page.to_string()).succeeded(), in_cluster);
        in_cluster
    };

    let pods = [release.ready_replica(), release.start_observer()];
    let found = ["payments/refunds fail unknown-component", "support/tickets fail unknown-prop"];
    wait_until("both reports", || results(&cluster, "policyreports") == found);
    assert_has(&cluster.kubectl(list.trim().strip_prefix("kubectl ").unwrap()).ok(), "refunds");
    assert_eq!((denied(&pods, "payments"), failure_policy(&cluster)), (1.0, json!("Ignore")));

    cluster.apply(in_namespace("payments", "refunds", &good_spec())).ok();
    wait_until("no denied page", || denied(&pods, "payments") == 0.0);
    std::fs::write(&policy, first).unwrap();
    follow(&upgrade);
    let pods = roll(pods);
    assert_eq!((admits("payments"), admits("support"), failure_policy(&cluster)), (false, true, json!("Fail")));

    std::fs::write(&policy, second).unwrap();
    follow(&finish);
    let pods = roll(pods);
    assert_eq!((admits("payments"), admits("support"), denied(&pods, "support")), (false, false, 0.0));
    wait_until("the waived result", || results(&cluster, "policyreports") == ["support/tickets skip unknown-prop"]);
    let mut edited = in_namespace("support", "tickets", &old_table);
    edited["spec"]["displayName"] = "Open tickets".into();
    let outcome = cluster.apply(edited);
    assert_has(&outcome.stderr, "waived until 2999-01-31");
    outcome.ok();
}

#[test]
#[ignore = "needs a control plane: make test"]
fn the_account_of_helm_test_makes_only_dry_runs_and_ends_with_the_release() {
    let cluster = Cluster::start();
    let release = Release::install(&cluster, &json!({}));
    let _replica = release.ready_replica();
    let as_test = format!("-n {NAMESPACE} --as system:serviceaccount:{NAMESPACE}:{NAME}-self-test");
    let create = |flags| cluster.kubectl_with(&format!("create {flags} {as_test} -f -"), page("mine", &good_spec()));
    create("--dry-run=server").ok();
    assert_has(&create("--dry-run=none").failed(), "this account may make only dry runs");

    // No kubelet runs the Pod, so the test is left unfinished.
    cluster.helm(&format!("test {NAME} -n {NAMESPACE} --timeout 1s"), "").failed();
    cluster.helm(&format!("uninstall {NAME} -n {NAMESPACE}"), "").ok();
    let left = cluster.kubectl(&format!("get roles,rolebindings,serviceaccounts -n {NAMESPACE} -o name")).ok();
    assert_eq!(left, "");
    assert!(!cluster.kubectl(&format!("auth can-i create agentuis {as_test}")).succeeded());
}

#[test]
#[ignore = "needs a control plane: make test"]
fn the_chart_names_a_shadowed_override_and_refuses_utf16() {
    let cluster = Cluster::start();
    let overrides = json!([{"namespaces": ["a", "prod-*"]}, {"namespaces": ["b", "prod-eu"]}, {"namespaces": ["*"]}]);
    let notes = Release::install(&cluster, &json!({"policy": {"overrides": overrides}})).notes;
    assert_has(&notes, r#"overrides[1] never applies to "prod-eu""#);
    assert_eq!(notes.matches("never applies").count(), 1);

    let file = cluster.folder().join("policy.yaml");
    let utf16: Vec<_> = "\u{feff}waivers: []".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(&file, utf16).unwrap();
    let upgrade = format!("upgrade --set-file policy={}", file.display());
    assert_has(&helm_chart(&cluster, &upgrade, &json!({})).failed(), "the file for policy is not UTF-8");
}
