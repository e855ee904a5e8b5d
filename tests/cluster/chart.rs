//! What the chart renders. These need Helm, but no apiserver.

use serde_json::{Value, json};

use crate::harness::assert_has;
use crate::harness::pki::Authority;
use crate::harness::process::{Outcome, command, run};
use crate::harness::release::{CHART, SERVER_NAME};
use crate::harness::tools::tools;

pub fn template(values: &Value) -> Outcome {
    // Not a merge patch, which would drop the nulls.
    let mut merged = values.clone();
    if merged.pointer("/image/repository").is_none() && merged.get("image") != Some(&Value::Null) {
        merged["image"]["repository"] = "agentui-webhook".into();
    }
    let args = ["template", "agentui", CHART, "--namespace=agentui-system", "--kube-version=1.30.0", "--values=-"];
    run(command(&tools().helm).args(args), merged.to_string())
}

pub fn rendered(values: &Value, kind: &str) -> Vec<Value> {
    let text = template(values).ok();
    let objects = text.split("\n---").map(|document| serde_saphyr::from_str::<Value>(document).unwrap());
    objects.filter(|object| object["kind"] == kind).collect()
}

#[test]
#[ignore = "needs Helm: make test"]
fn two_renders_are_identical_in_every_mode_and_hold_no_secret() {
    let modes = [
        json!({}),
        json!({"mode": "cert-manager"}),
        json!({"mode": "secret", "secretName": "ours", "caBundle": Authority::new().pem()}),
    ];
    for tls in modes {
        let values = json!({"tls": tls, "observer": {"enabled": true}, "serviceMonitor": {"enabled": true}, "catalog": {"components": {}}});
        let text = template(&values).ok();
        assert_eq!(text, template(&values).ok());
        assert_eq!(text.matches("caBundle: ").count(), if tls["mode"] == "secret" { 3 } else { 0 });
        assert!(rendered(&values, "Secret").is_empty());
    }
}

#[test]
#[ignore = "needs Helm: make test"]
fn bad_values_stop_the_render_and_name_their_cause() {
    let cases = [
        (json!({"image": {"repository": ""}}), "make push REGISTRY"),
        (json!({"image": {"repository": "a:1", "tag": "2"}}), "Keep one"),
        (json!({"catalog": "examples/catalogs/support-desk.yaml"}), "--set-file catalog"),
        (json!({"catalog": {"components": {"a": {"props": {"b": {"type": "strng"}}}}}}), "type"),
        (json!({"catalog": {"components": {"a": {"props": {"b": {"type": "string", "requried": true}}}}}}), "requried"),
        (json!({"serviceAccount": {"create": false}}), "serviceAccount.name"),
        (json!({"podDisruptionBudget": {"minAvailable": 1, "maxUnavailable": 0}}), "Keep one"),
        (json!({"logLevel": "warning"}), "logLevel"),
        (json!({"enforcment": "warn"}), "enforcment"),
        (json!({"tls": {"mode": "auto"}}), "mode"),
        (json!({"tls": {"leafLifetime": "1s"}}), "leafLifetime"),
        (json!({"tls": {"mode": "secret", "secretName": "ours"}}), "--set-file tls.caBundle"),
        (json!({"tls": {"mode": "secret", "caBundle": Authority::new().pem()}}), "tls.secretName"),
        (json!({"hostNetwork": true, "ports": {"webhook": 10250}}), "belongs to the kubelet"),
    ];
    for (values, cause) in cases {
        assert_has(&template(&values).failed(), cause);
    }
}

#[test]
#[ignore = "needs Helm: make test"]
fn only_the_validating_webhook_fails_closed_and_not_under_warn() {
    let policies = |values: Value| {
        ["Validating", "Mutating"].map(|kind| {
            rendered(&values, &format!("{kind}WebhookConfiguration"))[0]["webhooks"][0]["failurePolicy"].clone()
        })
    };
    assert_eq!(policies(json!({})), ["Fail", "Ignore"]);
    assert_eq!(policies(json!({"enforcement": "warn"})), ["Ignore", "Ignore"]);
    assert_eq!(policies(json!({"enforcement": "warn", "failurePolicy": "Fail"})), ["Fail", "Ignore"]);
    let mixed = [
        ("warn", json!({"overrides": [{"namespaces": ["a"], "enforcement": "strict"}]}), "Fail"),
        ("warn", json!("overrides: [{namespaces: [a], enforcement: enforce}]"), "Fail"),
        ("warn", json!("overrides: [{namespaces: [a], enforcement: enforce}"), "Fail"),
        (
            "warn",
            json!("overrides: [{namespaces: [a], deny: [broken]}, {namespaces: [b], enforcement: warn}]"),
            "Ignore",
        ),
        ("enforce", json!({"overrides": [{"namespaces": ["a"], "enforcement": "warn"}]}), "Fail"),
    ];
    for (enforcement, policy, wanted) in mixed {
        assert_eq!(policies(json!({"enforcement": enforcement, "policy": policy})), [wanted, "Ignore"], "{policy}");
    }
}

#[test]
#[ignore = "needs Helm: make test"]
fn the_port_for_private_gke_reaches_the_process() {
    let deployment = &rendered(&json!({"ports": {"webhook": 10250}}), "Deployment")[0];
    let container = &deployment["spec"]["template"]["spec"]["containers"][0];
    assert_eq!(container["args"][1], "--listen=:10250");
    assert_eq!(container["ports"][0], json!({"name": "webhook", "containerPort": 10250}));
}

#[test]
#[ignore = "needs Helm: make test"]
fn cert_manager_issues_the_leaf_from_a_ca_and_injects_it() {
    let values = json!({"tls": {"mode": "cert-manager"}});
    let [authority, leaf] = &rendered(&values, "Certificate")[..] else { panic!("expected a CA and a leaf") };
    let issuers = rendered(&values, "Issuer");
    let issuer = issuers.iter().find(|issuer| issuer["metadata"]["name"] == leaf["spec"]["issuerRef"]["name"]).unwrap();
    assert_eq!(issuer["spec"]["ca"]["secretName"], authority["spec"]["secretName"]);
    assert_eq!(leaf["spec"]["dnsNames"], json!([SERVER_NAME]));
    let volume = &rendered(&values, "Deployment")[0]["spec"]["template"]["spec"]["volumes"][0];
    assert_eq!(volume["secret"]["secretName"], leaf["spec"]["secretName"]);
    let annotations = &rendered(&values, "ValidatingWebhookConfiguration")[0]["metadata"]["annotations"];
    assert_eq!(
        annotations["cert-manager.io/inject-ca-from"],
        format!("agentui-system/{}", leaf["metadata"]["name"].as_str().unwrap())
    );

    let theirs = json!({"tls": {"mode": "cert-manager", "issuerRef": {"name": "company", "kind": "ClusterIssuer"}}});
    assert!(rendered(&theirs, "Issuer").is_empty());
    assert_eq!(rendered(&theirs, "Certificate")[0]["spec"]["issuerRef"], theirs["tls"]["issuerRef"]);
}

#[test]
#[ignore = "needs Helm: make test"]
fn any_release_name_and_image_reference_renders_soundly() {
    let args = ["template", "1st.pages", CHART, "--kube-version=1.30.0", "--set=image.repository=image,podLabels=null"];
    assert_has(&run(command(&tools().helm).args(args), "").ok(), "--service=agentui-1st-pages\n");
    for (image, expected) in [
        (json!({"tag": 20261225}), "agentui-webhook:20261225"),
        (json!({"repository": "a@sha256:0"}), "a@sha256:0"),
        (json!({"repository": "localhost:5000/a:2"}), "localhost:5000/a:2"),
        (json!({"repository": "localhost:5000/a", "tag": "2"}), "localhost:5000/a:2"),
    ] {
        let deployment = &rendered(&json!({"image": image}), "Deployment")[0];
        assert_eq!(deployment["spec"]["template"]["spec"]["containers"][0]["image"], expected);
    }
}

#[test]
#[ignore = "needs Helm: make test"]
fn the_entry_for_classes_and_servers_fails_open_and_takes_no_selector_that_is_meant_for_pages() {
    let entry = |values| rendered(&values, "ValidatingWebhookConfiguration")[0]["webhooks"][1].clone();
    let selector = json!({"matchLabels": {"team": "red"}});
    let narrowed = entry(json!({"failurePolicy": "Fail", "namespaceSelector": selector, "objectSelector": selector}));
    assert_eq!(
        ["failurePolicy", "timeoutSeconds", "namespaceSelector", "objectSelector"].map(|key| narrowed[key].clone()),
        [json!("Ignore"), json!(2), selector, Value::Null]
    );
    assert_eq!(entry(json!({"grants": {"enabled": false}})), Value::Null);
}
