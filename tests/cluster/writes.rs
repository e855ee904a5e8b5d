//! What authors see from kubectl and Helm.

use std::fs;

use serde_json::json;

use crate::harness::cluster::{Cluster, PAGES};
use crate::harness::release::{Release, helm_chart, install_page_crd};
use crate::harness::reviews::{HINT, bad_spec, deep_spec, deepened, good_spec, page};
use crate::harness::{assert_has, project_file, wait_until};

const BUTON: &str =
    r#"spec.view.component: unknown component "ap:buton"; did you mean "ap:button"? [unknown-component]"#;

#[test]
#[ignore = "needs a control plane: make test"]
fn every_way_of_writing_a_bad_page_prints_a_clean_list() {
    let cluster = Cluster::start();
    let release = Release::install(&cluster, &json!({}));
    let _pod = release.ready_replica();

    // The README's first screen is this very output.
    let readme = project_file("README.md");
    let rejection = cluster.kubectl("apply -f examples/bad/desk.yaml").failed();
    assert_eq!(rejection.lines().count(), 5, "{rejection}");
    rejection.lines().for_each(|line| assert_has(&readme, line.trim_end()));

    let expected = format!("The AgentUI \"desk\" is invalid: \n* {BUTON}\n* hint: {HINT}\n");
    let bad = page("desk", &bad_spec());
    for verb in ["create", "apply", "apply --server-side", "apply --dry-run=server"] {
        assert_eq!(cluster.kubectl_with(&format!("{verb} -f -"), &bad).failed(), expected, "{verb}");
    }
    cluster.apply(page("desk", &good_spec())).ok();
    for verb in ["apply", "apply --server-side --force-conflicts", "replace"] {
        let update = page("desk", &json!({"view": {"component": "ap:buton", "props": {}}}));
        assert_eq!(cluster.kubectl_with(&format!("{verb} -f -"), update).failed(), expected, "{verb}");
    }

    let many = json!({"view": {"component": "ap:stack", "children": vec![json!({"component": "ap:buton"}); 60]}});
    let rejection = cluster.apply(page("many", &many)).failed();
    assert_eq!(rejection.matches("[unknown-component]").count(), 50);
    assert_has(&rejection, "* spec: 10 more findings not shown");

    let chart = cluster.folder().join("app");
    fs::create_dir_all(chart.join("templates")).unwrap();
    fs::write(chart.join("Chart.yaml"), "apiVersion: v2\nname: app\nversion: 1.0.0\n").unwrap();
    fs::write(chart.join("templates/page.yaml"), project_file("examples/bad/references.yaml")).unwrap();
    let printed = cluster.helm(&format!("install app {}", chart.display()), "").failed();
    for part in ["* spec.actions[0]: sets both", "[unknown-parameter]", "did you mean \"summarize\"? [unknown-action]"]
    {
        assert_has(&printed, part);
    }

    let suggested = release.notes.split_once("kubectl create").unwrap().1;
    let (args, manifest) = suggested.split_once(" <<'EOF'\n").unwrap();
    assert_has(&cluster.kubectl_with(&format!("create{args}"), manifest.split("EOF").next().unwrap()).failed(), BUTON);
    assert_has(&release.notes, "Writes of AgentUIs fail until a replica is ready");
}

#[test]
#[ignore = "needs a control plane: make test"]
fn good_pages_get_defaults_and_stay_unchanged() {
    let cluster = Cluster::start();
    let release = Release::install(&cluster, &json!({}));
    let _pod = release.ready_replica();

    assert_has(
        &cluster.kubectl("apply --dry-run=server -f examples/good/briefing.yaml").ok(),
        "created (server dry run)",
    );
    cluster.kubectl("get aui briefing").failed();
    let first = cluster.kubectl("apply -f examples/good");
    assert_eq!(first.stderr.lines().count(), 1, "{}", first.stderr);
    assert_has(&first.stderr, "spec.slots: slots is the legacy form");
    assert_eq!(first.ok().matches(" created\n").count(), 3);
    assert_eq!(cluster.kubectl("apply -f examples/good").ok().matches(" unchanged\n").count(), 3);
    assert_eq!(
        cluster.kubectl("apply --server-side -f examples/good").ok().matches(" serverside-applied\n").count(),
        3
    );

    let stored = cluster.get("aui briefing");
    assert_eq!([&stored["spec"]["displayName"], &stored["spec"]["chrome"]["initialState"]], ["briefing", "expanded"]);
    assert_eq!(stored["metadata"]["generation"], 1);

    let mut unnamed = page("", &good_spec());
    unnamed["metadata"] = json!({"generateName": "desk-"});
    let created =
        cluster.kubectl_with("create -o jsonpath={.spec.displayName}/{.spec.chrome.initialState} -f -", &unnamed);
    assert_eq!(created.ok(), "/expanded");
    unnamed["spec"] = bad_spec();
    assert_has(&cluster.kubectl_with("create -f -", unnamed).failed(), BUTON);

    let noisy = json!({"component": "ap:text", "props": {"variant": "a\tb\nc"}});
    let warnings =
        cluster.apply(page("noisy", &json!({"view": {"component": "ap:stack", "children": vec![noisy; 100]}}))).stderr;
    let (shown, last) = warnings.trim_end().rsplit_once('\n').unwrap();
    assert!(
        shown.lines().all(|line| line.contains(r#""a\tb\nc""#) && line.ends_with("[unlisted-value]")),
        "{warnings}"
    );
    assert_has(last, &format!("{} more findings", 100 - shown.lines().count()));
}

#[test]
#[ignore = "needs a control plane: make test"]
fn pages_stored_before_the_webhook_can_be_labelled_repaired_and_deleted() {
    let cluster = Cluster::start();
    install_page_crd(&cluster);
    for name in ["labelled", "held", "held-while-down"] {
        let mut stored = page(name, &bad_spec());
        stored["metadata"]["finalizers"] = json!(["example.com/hold"]);
        cluster.api().create(PAGES, stored);
    }
    cluster.api().create(PAGES, deepened(&page("deep", &deep_spec()), 5000));
    let release = Release::install(&cluster, &json!({"crd": {"install": false}, "shutdownDelaySeconds": 0}));
    let pod = release.ready_replica();

    let labelled = cluster.kubectl("label aui labelled team=desk");
    assert_has(&labelled.stderr, &format!("AgentUI \"default/labelled\": {BUTON}"));
    assert_has(&labelled.ok(), "labeled");
    let stored = cluster.get("aui labelled");
    assert_eq!((&stored["spec"], &stored["metadata"]["generation"]), (&bad_spec(), &json!(1)));
    let mutations =
        || pod.admin.try_metric(r#"agentui_reviews_total{route="mutate",operation="UPDATE",verdict="allowed"}"#);
    assert_eq!(mutations(), None, "an unchanged spec needs no call");
    cluster.kubectl(r#"patch aui labelled --type=merge -p {"spec":{"view":{"component":"ap:text"}}}"#).ok();
    assert_eq!(mutations(), Some(1.0));

    let patch_deep = |patch| cluster.api().send("PATCH", &format!("{PAGES}/deep"), patch);
    assert_eq!(patch_deep(json!({"metadata": {"labels": {"team": "desk"}}})).status, 200);
    assert_has(&patch_deep(json!({"spec": {"displayName": "Deep"}})).text(), "[nesting-too-deep]");

    let edit =
        |name| cluster.kubectl(&format!(r#"patch aui {name} --type=merge -p {{"spec":{{"displayName":"Late"}}}}"#));
    let finish = |name| {
        cluster.kubectl(&format!(r#"patch aui {name} --type=merge -p {{"metadata":{{"finalizers":null}}}}"#)).ok();
        assert_has(&cluster.kubectl(&format!("get aui {name}")).failed(), "NotFound");
    };
    cluster.kubectl("delete aui held --wait=false").ok();
    assert_has(&edit("held").failed(), BUTON);
    finish("held");

    pod.terminate();
    assert_has(&cluster.apply(page("new", &good_spec())).failed(), "failed calling webhook");
    cluster.kubectl("delete aui held-while-down --wait=false").ok();
    assert_has(&edit("held-while-down").failed(), "failed calling webhook");
    finish("held-while-down");
}

#[test]
#[ignore = "needs a control plane: make test"]
fn a_roll_out_goes_from_warn_to_strict_with_a_catalog() {
    let cluster = Cluster::start();
    let release = Release::install(&cluster, &json!({"enforcement": "warn", "shutdownDelaySeconds": 0}));
    assert_has(&cluster.apply(page("unchecked", &bad_spec())).ok(), "created");
    let pod = release.ready_replica();
    let warned = cluster.apply(page("warned", &bad_spec()));
    assert_has(&warned.stderr, &format!("{BUTON}\nWarning: AgentUI \"default/warned\": this page has 1 error"));
    warned.ok();
    pod.terminate();

    let catalog = project_file("examples/catalogs/support-desk.yaml");
    helm_chart(&cluster, "upgrade", &json!({"enforcement": "strict", "catalog": catalog, "logFormat": "json"})).ok();
    let pod = release.ready_replica();
    assert_has(&pod.daemon.log(), "the stock platform marks");
    cluster.kubectl("apply -f examples/support-desk-page.yaml").ok();
    cluster.kubectl("apply -f examples/good/legacy-slots.yaml").ok();
    let idle_button = page("idle", &json!({"view": {"component": "ap:button"}}));
    assert_has(&cluster.apply(idle_button).failed(), "* spec.view.props.action: is missing");

    let selector = json!({"matchExpressions": [{"key": "skip", "operator": "DoesNotExist"}]});
    helm_chart(&cluster, "upgrade", &json!({"objectSelector": selector})).ok();
    let mut skipped = page("skipped", &bad_spec());
    skipped["metadata"]["labels"] = json!({"skip": "yes"});
    wait_until("the selector to apply", || cluster.apply(&skipped).succeeded());
}
