//! The words of each finding, and that one mistake gives one finding.

use agentui_webhook::{Catalog, Finding, Severity, validate};
use serde_json::{Value, json};

use crate::harness::reviews::{deep_spec, deepened};

fn faults(spec: &Value) -> Vec<Finding> {
    let report = validate(spec, &Catalog::builtin());
    report.findings().iter().filter(|finding| finding.severity() != Severity::Note).cloned().collect()
}

fn stack(children: Vec<Value>) -> Value {
    json!({"component": "ap:stack", "children": children})
}

fn nested(depth: usize) -> Value {
    (1..depth).fold(stack(Vec::new()), |inner, _| stack(vec![inner]))
}

/// A table whose innermost list lies at this level, with `spec` as 1.
fn data_at_level(level: usize) -> Value {
    serde_json::from_str(&deepened(&deep_spec(), level - 5)).unwrap()
}

#[test]
fn one_mistake_gives_one_finding_with_its_fix() {
    let mut cases: serde_json::Map<_, _> = serde_saphyr::from_str(include_str!("../fixtures/mistakes.yaml")).unwrap();
    cases.insert("page-too-deep/past-the-nesting-limit-too".into(), json!({"view": nested(60)}));
    cases.insert("too-many-nodes/view".into(), json!({"view": stack(vec![stack(Vec::new()); 512])}));
    cases.insert("nesting-too-deep/rows".into(), data_at_level(101));
    let mut snapshot = String::new();
    for (name, spec) in &cases {
        let findings = faults(spec);
        assert_eq!(
            findings.iter().map(Finding::code).collect::<Vec<_>>(),
            [name.split('/').next().unwrap()],
            "{name}: {findings:#?}"
        );
        snapshot += &format!("# {name}\n{}\n", findings[0]);
    }
    insta::assert_snapshot!(snapshot);
}

#[test]
fn json_may_nest_exactly_100_levels() {
    assert_eq!(faults(&data_at_level(100)), []);
}

#[test]
fn an_unknown_components_props_are_skipped_but_its_children_are_checked() {
    let view = json!({"component": "ap:crad", "props": {"nonsense": 1}, "children": [{"component": "ap:txet"}]});
    let fields: Vec<_> = faults(&json!({"view": view})).iter().map(Finding::field).collect();
    assert_eq!(fields, ["spec.view.component", "spec.view.children[0].component"]);
}

#[test]
fn warnings_never_crowd_out_an_error() {
    let mut children = vec![json!({"component": "ap:button"}); 80];
    children.push(json!({"component": "ap:buton"}));
    let report = validate(&json!({"view": stack(children)}), &Catalog::builtin());
    assert_eq!((report.findings()[0].code(), report.findings().len()), ("unknown-component", 51));
    assert_eq!((report.count(Severity::Error), report.count(Severity::Warning)), (1, 80));
}
