//! The alerts that the chart ships.

use serde_json::{Value, json};

use crate::harness::cluster::Cluster;
use crate::harness::release::{Release, helm_chart};
use crate::harness::reviews::{bad_spec, good_spec, page};
use crate::harness::{assert_has, project_file, wait_until};

const ALERTS: &str = "charts/agentui-webhook/files/alerts.yaml";

#[test]
fn each_alert_is_documented_and_has_cases_for_promtool() {
    let cases = "tests/fixtures/alerts-test.yaml";
    let rules: Value = serde_saphyr::from_str(&project_file(ALERTS)).unwrap();
    let rules = rules["groups"][0]["rules"].as_array().unwrap();
    assert!(!rules.is_empty());
    for alert in rules.iter().map(|rule| rule["alert"].as_str().unwrap()) {
        assert_has(&project_file(cases), alert);
        assert_has(&project_file("docs/operations.md"), alert);
    }
}

#[test]
#[ignore = "needs a control plane: make test"]
fn every_series_that_an_alert_names_is_in_a_real_scrape() {
    let cluster = Cluster::start();
    let waiver =
        json!({"namespace": "a", "page": "b", "codes": ["unknown-prop"], "until": "2999-01-01", "reason": "C."});
    let release = Release::install(&cluster, &json!({"observer": {"enabled": true}, "policy": {"waivers": [waiver]}}));
    // With no replica yet, the validating webhook fails closed.
    wait_until("a failed call", || {
        cluster.apply(page("early", &good_spec())).stderr.contains("failed calling webhook")
    });
    let webhook = release.ready_replica();
    let observer = release.start_observer();
    cluster.apply(page("bad", &bad_spec())).failed();
    let mut scrape = webhook.admin.metrics() + &observer.admin.metrics();
    webhook.daemon.signal(rustix::process::Signal::KILL);
    helm_chart(&cluster, "upgrade", &json!({"enforcement": "warn"})).ok();
    wait_until("a write that passes unchecked", || cluster.apply(page("unchecked", &bad_spec())).succeeded());
    scrape += &cluster.api().send("GET", "/metrics", "").text();

    let alerts = project_file(ALERTS).replace(", ", ",");
    let selectors = alerts
        .split([' ', '\n', '(', ')', '['])
        .filter(|word| word.starts_with("agentui_") || word.starts_with("apiserver_"));
    assert!(selectors.clone().count() > 10);
    for selector in selectors {
        let (name, labels) = selector.trim_end_matches('}').split_once('{').unwrap_or((selector, ""));
        let matches = |line: &str| {
            line.split(['{', ' ']).next() == Some(name) && labels.split(',').all(|label| line.contains(label))
        };
        assert!(scrape.lines().any(matches), "{selector}");
    }
}
