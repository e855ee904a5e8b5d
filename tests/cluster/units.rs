//! Overlays and charts, rendered by the real kubectl and Helm.

use serde_json::Value;

use crate::harness::assert_has;
use crate::harness::folder::Folder;
use crate::harness::tools::tools;

fn with_tools(folder: Folder) -> Folder {
    folder.with_program("kubectl", &tools().kubectl).with_program("helm", &tools().helm)
}

/// Returns a sound bundle in `base`, and the overlays `eu` and `us` of it.
fn two_overlays() -> Folder {
    let folder = with_tools(Folder::new());
    folder.run("init --agent desk").ok();
    for name in ["page", "class", "server"] {
        folder.write(&format!("base/{name}.yaml"), folder.read(&format!("desk/manifests/{name}.yaml")));
    }
    std::fs::remove_dir_all(folder.path().join("desk")).unwrap();
    folder.write("base/kustomization.yaml", "resources: [page.yaml, class.yaml, server.yaml]\n");
    for region in ["eu", "us"] {
        folder.write(&format!("{region}/kustomization.yaml"), format!("namespace: {region}\nresources: [../base]\n"));
    }
    folder
}

fn patch(folder: &Folder, region: &str, kind: &str, pointer: &str, value: &str) {
    let file = format!("{region}/kustomization.yaml");
    folder.write(&file, folder.read(&file) + &format!("patches: [{{path: patch.yaml, target: {{kind: {kind}}}}}]\n"));
    folder.write(&format!("{region}/patch.yaml"), format!("- op: replace\n  path: {pointer}\n  value: {value}\n"));
}

#[test]
#[ignore = "needs kubectl and Helm: make test"]
fn each_stored_repository_gets_the_verdict_of_its_render() {
    let repository = |name| with_tools(Folder::copy_of(&format!("repositories/{name}")));
    for name in
        ["json-patch-mends-server", "mixed-namespace", "patch-transformer", "replacements-marker", "helm-static-page"]
    {
        let folder = repository(name);
        let outcome = folder.run("check --deny=bundle --fix .");
        assert!(
            outcome.succeeded() && !outcome.stdout.contains("wrote") && !outcome.stdout.contains("not-rendered"),
            "{name}: {outcome:?}"
        );
    }
    let (status, findings) = repository("monorepo-same-names").check("--deny=bundle .");
    assert!(status == 1 && findings.iter().all(|found| found.contains(" teams/b/page.yaml:")), "{findings:?}");
    let folder = repository("kustomization-namespace");
    assert_eq!(["payments", "support"].map(|team| folder.check(&format!("--policy=policy.yaml {team}")).0), [1, 0]);
}

#[test]
#[ignore = "needs kubectl and Helm: make test"]
fn a_finding_lies_in_its_source_and_is_reported_once() {
    let folder = two_overlays();
    folder.assert_check("--deny=bundle,unchecked .", 0, &[]);
    folder.edit("base/page.yaml", "ap:heading", "ap:Heading");
    patch(&folder, "eu", "AgentUI", "/spec/view/children/1/component", "ap:crad");
    folder.assert_check(".", 1, &["unknown-component base/page.yaml:16", "unknown-component eu/patch.yaml:3"]);
    let report: Value = serde_json::from_str(&folder.run("check --format=json .").stdout).unwrap();
    assert_eq!(report["findings"][0]["units"], serde_json::json!(["overlay eu", "overlay us"]));
    folder.assert_check("us", 1, &["unknown-component base/page.yaml:16"]);
    assert_eq!(folder.check("base/page.yaml").1.len(), 2);

    folder.run("check --fix --unsafe-fixes .");
    folder.assert_check(".", 1, &["unknown-component eu/patch.yaml:3"]);
}

#[test]
#[ignore = "needs kubectl and Helm: make test"]
fn a_source_is_fixed_only_where_every_overlay_has_it_wrong() {
    let folder = two_overlays();
    folder.edit("base/page.yaml", "ap:heading", "AP:HEADING");
    patch(&folder, "eu", "AgentUI", "/spec/view/children/0/component", "ap:heading");
    for path in [".", "us", "base/page.yaml"] {
        assert_has(&folder.run(&format!("check --fix {path}")).stdout, "--fix edits no patch");
        assert_has(&folder.read("base/page.yaml"), "AP:HEADING");
    }
}

#[test]
#[ignore = "needs kubectl and Helm: make test"]
fn a_unit_that_cannot_be_rendered_says_why_and_one_without_pages_needs_no_program() {
    let folder = two_overlays();
    folder.edit("eu/kustomization.yaml", "../base", "../base, 'https://127.0.0.1:1/base.yaml'");
    folder.assert_check("--deny=unchecked .", 1, &["not-rendered eu/kustomization.yaml:0"]);
    assert_has(&folder.run("check .").ok(), "nothing is fetched from the network");
    folder.edit("base/page.yaml", "level: 1}", "level: 1");
    assert_eq!(folder.check("us").0, 2);

    let bare = Folder::copy_of("repositories/mixed-namespace");
    bare.write("web/kustomization.yaml", "resources: [https://127.0.0.1:1/web.yaml]\n");
    bare.write("chart/Chart.yaml", "name: web\n");
    bare.assert_check(".", 0, &["not-rendered kustomization.yaml:0"]);
    assert_has(&bare.run("check .").ok(), "kubectl is not on PATH");
}

#[test]
#[ignore = "needs kubectl and Helm: make test"]
fn a_chart_is_rendered_with_each_set_of_values_that_the_settings_name() {
    let folder = two_overlays();
    folder.write("chart/Chart.yaml", "apiVersion: v2\nname: other-name\nversion: 0.1.0\n");
    folder.write("chart/values.yaml", "title: ap:heading\n");
    folder.write("values/a,b.yaml", "title: ap:heaing\n");
    for name in ["page", "class", "server"] {
        let template = folder.read(&format!("base/{name}.yaml")).replace("ap:heading", "{{ .Values.title }}");
        folder.write(&format!("chart/templates/{name}.yaml"), template.replace("ap:card", "ap:Card"));
    }
    let in_template = "unknown-component chart/templates/page.yaml:18";
    folder.assert_check("--fix chart", 1, &[in_template]);
    folder.write(".agentui.yaml", "charts: [{chart: chart}, {chart: chart, values: ['values/a,b.yaml']}]");
    folder.assert_check("chart", 1, &[in_template, "unknown-component values/a,b.yaml:1"]);
}

fn desk_with_overlay(kustomization: &str) -> Folder {
    let folder = Folder::copy_of("desk").with_program("kubectl", &tools().kubectl);
    for file in ["page.yaml", "class.yaml", "server.yaml"] {
        folder.write(&format!("base/{file}"), folder.read(file));
        std::fs::remove_file(folder.path().join(file)).unwrap();
    }
    folder.write("base/kustomization.yaml", "resources: [page.yaml, class.yaml, server.yaml]\n");
    folder.write("dev/kustomization.yaml", kustomization);
    folder
}

#[test]
#[ignore = "needs kubectl: make test"]
fn an_overlay_that_has_lost_its_base_by_a_mistake_is_not_passed_over() {
    for broken in ["resources: [../bsae]", "resource: [../base]", "resources: [../base"] {
        let folder = desk_with_overlay(broken);
        for path in [".", "dev"] {
            folder.assert_check(&format!("--deny unchecked {path}"), 1, &["not-rendered dev/kustomization.yaml:0"]);
        }
    }
}

#[test]
#[ignore = "needs kubectl: make test"]
fn a_number_is_quoted_as_its_base_or_patch_spells_it() {
    let folder = desk_with_overlay("resources: [../base]\npatches: [{path: patch.yaml, target: {kind: AgentUI}}]");
    folder.write(
        "dev/patch.yaml",
        "- op: add\n  path: /spec/view/children/-\n  value: {component: ap:text, props: {text: 1.10}}\n",
    );
    folder.edit("base/page.yaml", "label: Ask", "label: 02134");
    let report = folder.run("check --format concise .").stdout;
    for (place, advice) in [("base/page.yaml:38", "quote it: \"02134\""), ("dev/patch.yaml:3", "quote it: \"1.10\"")] {
        assert!(report.lines().any(|line| line.contains(place) && line.contains(advice)), "{report}");
    }
}
