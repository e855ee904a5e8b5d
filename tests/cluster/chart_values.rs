//! The values that a platform team or a parent chart sets.

use serde_json::{Value, json};

use crate::chart::{rendered, template};
use crate::harness::cluster::Cluster;
use crate::harness::process::{command, run};
use crate::harness::release::{CHART, helm_chart};
use crate::harness::tools::tools;
use crate::harness::{assert_has, project_file, project_path};

/// With these, every template has something to render.
fn everything() -> Value {
    let on = json!({"enabled": true});
    json!({"observer": on, "serviceMonitor": on, "prometheusRule": on, "networkPolicy": on, "crd": {"install": true}})
}

fn objects(values: &Value) -> Vec<Value> {
    let text = template(values).ok();
    text.split("\n---")
        .map(|document| serde_saphyr::from_str::<Value>(document).unwrap())
        .filter(Value::is_object)
        .collect()
}

fn keys(defaults: &Value) -> Vec<Vec<String>> {
    let below = |(key, inner): (&String, &Value)| {
        let paths = [Vec::new()].into_iter().chain(keys(inner));
        paths.map(|rest| [vec![key.clone()], rest].concat()).collect::<Vec<_>>()
    };
    defaults.as_object().into_iter().flatten().flat_map(below).collect()
}

#[test]
#[ignore = "needs Helm: make test"]
fn every_value_that_is_null_is_its_default_or_is_named() {
    let defaults: Value = serde_saphyr::from_str(&project_file(&format!("{CHART}/values.yaml"))).unwrap();
    let mut paths = keys(&defaults);
    paths.extend([
        ["resources", "limits", "cpu"].map(String::from).to_vec(),
        vec!["securityContext".into(), "runAsUser".into()],
    ]);
    assert!(paths.len() > 90);
    let all_on = template(&everything()).ok();
    for path in paths {
        let set = |new: &Value| {
            let mut values = everything();
            *path.iter().fold(&mut values, |inner, key| &mut inner[key]) = new.clone();
            values
        };
        let outcome = template(&set(&Value::Null));
        if path == ["image"] || path == ["image", "repository"] {
            assert_has(&outcome.failed(), "image.repository is not set");
        } else if everything().get(&path[0]).is_some() {
            assert_eq!(
                outcome.ok(),
                template(&set(path.iter().fold(&defaults, |inner, key| &inner[key]))).ok(),
                "{path:?}"
            );
        } else {
            assert_eq!(outcome.ok(), all_on, "{path:?}");
        }
    }
}

fn team_values() -> Value {
    let mut values = everything();
    let team = json!({
        "global": {"imageRegistry": "mirror.example.com", "imagePullSecrets": ["shared"], "commonLabels": {"org": "a", "team": "any"}, "priorityClassName": "high"},
        "image": {"repository": "registry.example.com/tools/agentui", "digest": format!("sha256:{}", "a".repeat(64))},
        "imagePullSecrets": [{"name": "own"}],
        "fullnameOverride": "pages", "nameOverride": "other", "namespaceOverride": "platform",
        "commonLabels": {"team": "b", "app.kubernetes.io/name": "forged"}, "commonAnnotations": {"owner": "b"},
        "webhookAnnotations": {"admissions.enforcer/disabled": "true"},
        "serviceAccount": {"name": "checker", "annotations": {"role": "reader"}},
        "podSecurityContext": {"fsGroup": 7}, "securityContext": {"runAsUser": 7},
        "extraArgs": ["--max-body=4MiB"], "extraEnv": [{"name": "RUST_LOG", "value": "warn"}, {"name": "MALLOC_TRIM_THRESHOLD_", "value": "9000000"}],
        "extraVolumes": [{"name": "scratch", "emptyDir": {}}], "extraVolumeMounts": [{"name": "scratch", "mountPath": "/scratch"}],
        "topologySpreadConstraints": [{"topologyKey": "rack", "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}],
        "podDisruptionBudget": {"minAvailable": "50%"}, "resources": {"limits": {"memory": ""}},
        "serviceMonitor": {"interval": "15s", "scrapeTimeout": "5s"}, "catalog": {"components": {}},
    });
    json_patch::merge(&mut values, &team);
    values
}

#[test]
#[ignore = "needs Helm: make test"]
fn common_values_reach_every_resource_and_never_a_selector() {
    let plain = objects(&everything());
    let all = objects(&team_values());
    for object in &all {
        let metadata = &object["metadata"];
        for metadata in [Some(metadata), object.pointer("/spec/template/metadata")].into_iter().flatten() {
            let labels = ["org", "team", "app.kubernetes.io/name"].map(|key| &metadata["labels"][key]);
            assert!(labels == ["a", "b", "agentui-webhook"] && metadata["annotations"]["owner"] == "b", "{object}");
        }
        assert!(metadata["namespace"].is_null() || metadata["namespace"] == "platform", "{object}");
        assert!(
            ["pages", "checker", "agentuis."].iter().any(|name| metadata["name"].as_str().unwrap().starts_with(name)),
            "{object}"
        );
    }
    assert!(!template(&team_values()).ok().contains("agentui-system"));
    let selectors = |objects: &[Value]| {
        objects.iter().filter_map(|object| object.pointer("/spec/selector").cloned()).collect::<Vec<_>>()
    };
    assert_eq!(selectors(&all), selectors(&plain));

    let first = |kind| all.iter().find(|object| object["kind"] == kind).unwrap();
    let webhook = &first("Deployment")["spec"]["template"]["spec"];
    let selector = &first("Deployment")["spec"]["selector"];
    let container = &webhook["containers"][0];
    assert_eq!(container["image"], format!("mirror.example.com/tools/agentui@sha256:{}", "a".repeat(64)));
    assert_eq!(webhook["imagePullSecrets"], json!([{"name": "own"}, {"name": "shared"}]));
    assert_eq!([&webhook["priorityClassName"], &webhook["serviceAccountName"]], ["high", "checker"]);
    assert_eq!([&webhook["securityContext"]["fsGroup"], &container["securityContext"]["runAsUser"]], [7, 7]);
    assert_eq!(container["securityContext"]["readOnlyRootFilesystem"], true);
    assert_eq!(container["args"].as_array().unwrap().last().unwrap(), "--max-body=4MiB");
    let [(name, value), _] = crate::harness::webhook::ALLOCATOR;
    let env = json!([{"name": name, "value": value}, team_values()["extraEnv"][0], team_values()["extraEnv"][1]]);
    assert_eq!((&container["env"], &container["resources"]["limits"]), (&env, &json!({})));
    assert_eq!([&container["volumeMounts"][1]["name"], &webhook["volumes"][1]["name"]], ["scratch"; 2]);
    assert_eq!(&webhook["topologySpreadConstraints"][0]["labelSelector"], selector);
    assert_eq!(first("ServiceAccount")["metadata"]["annotations"]["role"], "reader");
    assert_eq!(first("PodDisruptionBudget")["spec"]["minAvailable"], "50%");
    assert_eq!(first("ServiceMonitor")["spec"]["endpoints"][0]["scrapeTimeout"], "5s");
    assert_eq!(first("PrometheusRule")["spec"]["groups"][0]["name"], "agentui-webhook");
    assert_has(&first("ValidatingAdmissionPolicy").to_string(), "system:serviceaccount:platform:checker'");
    for kind in ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"] {
        assert_eq!(first(kind)["metadata"]["annotations"]["admissions.enforcer/disabled"], "true");
    }
}

#[test]
#[ignore = "needs a control plane: make test"]
fn the_apiserver_takes_what_those_values_render() {
    let cluster = Cluster::start();
    let mut values = team_values();
    json_patch::merge(
        &mut values,
        &json!({"serviceMonitor": {"enabled": false}, "prometheusRule": {"enabled": false}}),
    );
    cluster.kubectl("create namespace platform").ok();
    helm_chart(&cluster, "install --create-namespace", &values).ok();
    assert_eq!(
        cluster
            .kubectl("auth can-i get secret/pages-keys -n platform --as system:serviceaccount:platform:checker")
            .ok(),
        "yes\n"
    );
}

#[test]
#[ignore = "needs Helm: make test"]
fn accounts_roles_and_the_budget_can_be_left_to_others() {
    let values = json!({
        "serviceAccount": {"create": false, "name": "given"}, "rbac": {"create": false}, "podDisruptionBudget": {"enabled": false},
        "observer": {"enabled": true}, "nameOverride": "pages",
    });
    let kinds: Vec<_> = objects(&values).iter().map(|object| object["kind"].as_str().unwrap().to_owned()).collect();
    assert!(
        !kinds.iter().any(|kind| kind.contains("Role") || kind.starts_with("Pod") || kind == "ServiceAccount"),
        "{kinds:?}"
    );
    let deployments = rendered(&values, "Deployment");
    let describe = |deployment: &Value| {
        json!([deployment["metadata"]["name"], deployment["spec"]["template"]["spec"]["serviceAccountName"]])
    };
    assert_eq!(
        deployments.iter().map(describe).collect::<Value>(),
        json!([["pages-agentui", "given"], ["pages-agentui-observer", "given"]])
    );
}

#[test]
#[ignore = "needs Helm: make test"]
fn a_parent_chart_hands_down_its_globals_and_its_nulls() {
    let parent = tempfile::tempdir().unwrap();
    let values = "global: {imageRegistry: mirror.example.com, other: 1}\nagentui-webhook:\n  image: {repository: agentui}\n  enforcement:\n  tls:\n";
    std::fs::write(parent.path().join("Chart.yaml"), "apiVersion: v2\nname: parent\nversion: 1.0.0\n").unwrap();
    std::fs::write(parent.path().join("values.yaml"), values).unwrap();
    std::fs::create_dir(parent.path().join("charts")).unwrap();
    run(command("cp").arg("-R").arg(project_path(CHART)).arg(parent.path().join("charts")), "").ok();
    let text = run(command(&tools().helm).args(["template", "--kube-version=1.30.0"]).arg(parent.path()), "").ok();
    assert_has(&text, concat!("image: \"mirror.example.com/agentui:", env!("CARGO_PKG_VERSION"), "\""));
    assert_has(&text, "--enforcement=enforce\n");
}
