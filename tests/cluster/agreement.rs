//! `agentui check` against `kubectl apply --server-side`, on the same bytes.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::cluster::{Cluster, PAGES};
use crate::harness::process::{agentui, run};
use crate::harness::release::{Release, install_page_crd};
use crate::harness::reviews::{API_VERSION, bad_spec, deep_spec, deepened, good_spec, page};
use crate::harness::{assert_has, project_file};

fn manifest(spec: &str) -> String {
    format!("apiVersion: {API_VERSION}\nkind: AgentUI\nmetadata:\n  name: desk\nspec:\n  {spec}\n")
}

fn with_props(component: &str, props: &str) -> String {
    manifest(&format!("view:\n    component: {component}\n    props:\n      {}", props.replace('\n', "\n      ")))
}

fn nested(depth: usize) -> String {
    let level = |level| format!("{0}  children:\n{0}  - component: ap:stack\n", "  ".repeat(level));
    manifest(&format!("view:\n    component: ap:stack\n{}", (1..depth).map(level).collect::<String>()))
}

/// Where kubectl's parser and the YAML standard part ways.
fn corners() -> Vec<(String, bool)> {
    let block = |value: &str| with_props("ap:text", "text: VALUE").replace("VALUE", value);
    let flow = |props: &str| manifest(&format!("view: {{component: ap:text, props: {props}}}"));
    let good = block("a");
    let other = block("b").replace("desk", "other");
    let admitted_blocks = [
        "Ready?",
        "'a'#c",
        "a\t# c",
        "a\n       \t",
        "'a\n\tb'",
        "|\n        a\n        \tb",
        "|#c\n        a",
        "'a\u{2028}b'",
        r#""\U0001F600 \\/""#,
        "&a-b_1 x",
        "!!binary aGk=",
        "._5",
    ];
    let refused_blocks = [
        r#""a\/b""#,
        r#""\ud83d\ude00""#,
        "a\n\t",
        "a\n      \t",
        "'a'\n        \t",
        "a\n\t# c",
        "\n        \ta",
        "|\n        \ta",
        "|\n        a\n\t",
        "a\u{2028}b",
        "a # \u{85}b",
        "&a.b x",
        "!!int a",
        "!!binary '!'",
    ];
    let admitted_flows = [
        "{text: 'Ready?'}",
        "{text: -}",
        "{text: Note:}",
        "{text: a:b}",
        "{\n\t\"text\": \"a\"\n\t}",
        "{? text : a}",
        "{\n    \t\"text\": a\n    }",
    ];
    let refused_flows = [
        "{text: Ready?}",
        "{text: a ? b}",
        "{text: :a}",
        "{text:}",
        "{text\n    : a}",
        "{text: a\n\t}",
        "{te\n    xt: a}",
        "{text: a\n\t\n    b}",
    ];
    let admitted = [
        format!("\u{feff}{good}---\n\u{feff}{other}").replace('\n', "\r\n"),
        format!("{good}---#c\n{other}"),
        format!("{good}...\n---\n{other}"),
        page("desk", &good_spec()).to_string().replace("Hello", r"a\/b \ud83d"),
        json!({"apiVersion": API_VERSION, "items": [{"metadata": {"name": "desk"}, "spec": good_spec()}], "kind": "AgentUIList"}).to_string(),
    ];
    let refused = [
        format!("\t\n{good}"),
        format!("%YAML 1.1\n---\n{good}"),
        format!("--- !!map\n{good}"),
        format!("{good}\u{feff}---\n{other}"),
        format!("# JSON\n{}", page("desk", &good_spec())).replace("Hello", r"a\/b"),
        manifest("view:\n    component: ap:stack\n    children:\n    -\tcomponent: ap:text"),
    ];
    let admitted = admitted.into_iter().chain(admitted_blocks.map(block)).chain(admitted_flows.map(flow));
    let refused = refused.into_iter().chain(refused_blocks.map(block)).chain(refused_flows.map(flow));
    admitted.map(|file| (file, true)).chain(refused.map(|file| (file, false))).collect()
}

fn metadata() -> Vec<(String, bool)> {
    let with =
        |line: String| manifest("view: {component: 'ap:text'}").replace("name: desk", &format!("name: desk\n  {line}"));
    let long = |length| "a".repeat(length);
    let lines = [
        ("labels: {example.com/Owner_1: A.b-c, empty: ''}".to_owned(), true),
        (format!("labels: {{{0}: {0}}}", long(63)), true),
        ("annotations: {Example.com/owner: a@example.com}".into(), true),
        (format!("annotations: {{a: {}}}", long(200_000)), true),
        ("finalizers: [example.com/keep]".into(), true),
        ("generateName: desk-".into(), true),
        ("labels: {owner: a@example.com}".into(), false),
        ("labels: {a: -b}".into(), false),
        (format!("labels: {{a: {}}}", long(64)), false),
        ("labels: {Example.com/a: b}".into(), false),
        ("labels: {a/b/c: d}".into(), false),
        ("annotations: {my note: a}".into(), false),
        (format!("annotations: {{a: {}}}", long(256 * 1024)), false),
        ("finalizers: [keep me]".into(), false),
        ("generateName: Desk-".into(), false),
        ("ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: '', uid: a}]".into(), false),
    ];
    lines.map(|(line, is_admitted)| (with(line), is_admitted)).into()
}

/// Each file, and whether it is admitted.
fn files() -> Vec<(Vec<u8>, bool)> {
    let text = |value: &str| with_props("ap:text", &format!("text: {value}"));
    let level = |value: &str| with_props("ap:heading", &format!("level: {value}"));
    let good = project_file("examples/good/tickets.yaml");
    let mut files = vec![
        (with_props("ap:collapsible", "title: About\ncollapsed: no"), true),
        (with_props("ap:form", "fields: [{name: 'on'}]\nvalues: {on: x}"), false),
        (with_props("ap:form", "fields: [{name: '8'}]\nvalues: {010: x}"), true),
        (with_props("ap:text", "text: 1\ntext: one"), true),
        (with_props("ap:text", "<<: {text: 1}\ntext: one"), true),
        (with_props("ap:text", "text: one\n<<: {text: 1}"), false),
        (with_props("ap:text", "<<: [{text: one}, {text: 1}]"), true),
        (
            manifest(
                "view: {component: 'ap:stack', children: [&a {component: 'ap:text'}, *a, {<<: *a, props: {text: 1}}]}",
            ),
            false,
        ),
        (
            manifest(
                "view: {component: 'ap:stack', children: [&a {component: 'ap:text'}, *a, {<<: *a, props: {text: a}}]}",
            ),
            true,
        ),
        (nested(32), true),
        (nested(33), false),
        (good.replace('\n', "\r\n"), true),
        (format!("\u{feff}{good}"), true),
        (format!("\u{feff}{}", text("no").replace('\n', "\r\n")), false),
        (format!("{:#}", page("desk", &good_spec())).replace("  ", "\t"), true),
        (manifest("veiw: {component: 'ap:text'}"), false),
        (manifest("view: {component: 'ap:text'}\n  chrome: {initalState: expanded}"), false),
        (manifest("view: {component: 'ap:text'}\n  actions: [{name: a, promt: Hello}]"), false),
        (manifest("view: {component: 'ap:text'}\n  slots: []\n  chrome:\n  displayName:"), true),
        (manifest("view: {component: 'ap:text'}\n  displayName: 2026"), false),
        (text("Hello").replace("name: desk", "name: Desk"), false),
        (text("Hello").replace("name: desk", "name: desk\n  labels: {beta: yes}"), false),
        (text("Hello").replace("name: desk", "name: desk\n  lables: {}"), false),
        (text("Hello").replace("spec:", "sepc:"), false),
        (text("Hello").replace("AgentUI", "AgentUi"), false),
    ];
    files.extend(
        ["no", "on", "y", "010", "2.0", "1e3", "0x1F", "1_000", "08", ".5", ".inf"].map(|value| (text(value), false)),
    );
    files.extend(
        ["'no'", "!!str 010", "1:30", "2026-01-05", "1.2.3", "~", "yEs", "1e999", "0x", "!!str"]
            .map(|value| (text(value), true)),
    );
    files.extend(["2.0", "010", "0b11", "1e0", "9223372036854775807"].map(|value| (level(value), true)));
    files.extend(["2.5", "'2'", "9223372036854775808"].map(|value| (level(value), false)));
    files.extend(corners());
    files.extend(metadata());
    let utf16 = format!("\u{feff}{good}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    files.into_iter().map(|(text, is_admitted)| (text.into_bytes(), is_admitted)).chain([(utf16, true)]).collect()
}

#[test]
#[ignore = "needs a control plane: make test"]
fn check_agrees_with_server_side_apply() {
    let cluster = Cluster::start();
    let release = Release::install(&cluster, &json!({}));
    let _pod = release.ready_replica();
    let path = cluster.folder().join("page.yaml");

    let mut compared = [0, 0];
    for (file, is_admitted) in files() {
        std::fs::write(&path, &file).unwrap();
        let applied = cluster.kubectl(&format!("apply --server-side --dry-run=server -f {}", path.display()));
        let checked = run(agentui().args(["check", "--format=json"]).arg(&path), "");
        let context = format!("{}\n{applied:#?}\n{checked:#?}", String::from_utf8_lossy(&file));
        assert_eq!((applied.succeeded(), checked.succeeded()), (is_admitted, is_admitted), "{context}");

        // Where the webhook was reached, the two also name the same places and codes.
        // A file that kubectl misreads, rather than refuses, is unreadable to `check`.
        if (applied.stderr.contains("* hint: ") && checked.code != Some(2)) || is_admitted {
            compared[usize::from(is_admitted)] += 1;
            let report: Value = serde_json::from_str(&checked.stdout).unwrap();
            // kubectl has dropped the first of two keys before any webhook is called.
            let findings = report["findings"].as_array().unwrap().iter();
            // Only `check` can be given a page's class, so only it says that it has none.
            let is_of_files = |finding: &Value| finding["code"] == "repeated-key" || finding["code"] == "class-unknown";
            let findings: Vec<_> = findings.filter(|finding| !is_of_files(finding)).collect();
            assert_eq!(applied.stderr.matches("]\n").count(), findings.len(), "{context}");
            for finding in findings {
                let [field, code] = ["field", "code"].map(|key| finding[key].as_str().unwrap());
                let names_it =
                    |line: &str| line.contains(&format!("{field}: ")) && line.ends_with(&format!("[{code}]"));
                assert!(applied.stderr.lines().any(names_it), "{context}");
            }
        }
    }

    assert!(compared[0] >= 18 && compared[1] >= 55, "findings were compared for too few files: {compared:?}");

    // A known difference: only server-side apply refuses a null in a typed field.
    let null_list = manifest("view: {component: 'ap:text'}\n  tools:");
    assert_has(&cluster.kubectl_with("apply --server-side -f -", &null_list).failed(), "must be of type array");
    cluster.apply(&null_list).ok();
    run(agentui().arg("check"), null_list).ok();
}

#[test]
#[ignore = "needs a control plane: make test"]
fn a_dump_of_the_cluster_is_an_audit() {
    let cluster = Cluster::start();
    install_page_crd(&cluster);
    cluster.kubectl("create namespace support").ok();
    cluster.kubectl("apply -n support -f examples/good/briefing.yaml").ok();
    cluster.kubectl_with("apply -n support -f -", page("broken", &bad_spec())).ok();
    cluster.api().create(PAGES, deepened(&page("deep", &deep_spec()), 300));

    for format in ["yaml", "json"] {
        let dump = cluster.kubectl(&format!("get aui -A --show-managed-fields -o {format}")).ok();
        let outcome = run(agentui().args(["check", "--format=json", "-"]), dump);
        assert_has(&outcome.stderr, "3 AgentUIs checked, 2 denied");
        let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
        let describe =
            |finding: &Value| ["namespace", "name", "code"].map(|key| finding[key].as_str().unwrap()).join(" ");
        let found: BTreeSet<_> = report["findings"].as_array().unwrap().iter().map(describe).collect();
        assert_eq!(
            found,
            ["default deep nesting-too-deep", "support broken unknown-component"].map(String::from).into()
        );
    }
}
