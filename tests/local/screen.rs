//! Warnings of pages that are valid and break on screen.

use agentui_webhook::{Catalog, Severity, validate};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::harness::assert_has;
use crate::harness::process::{agentui, run};
use crate::harness::reviews::page;
use crate::properties::CATALOG;

#[derive(Deserialize)]
struct Case {
    id: String,
    spec: Value,
    broken: bool,
    at: Option<String>,
}

fn cases() -> Vec<Case> {
    include_str!("../fixtures/runtime.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn faults(spec: &Value, catalog: &Catalog) -> Vec<(&'static str, String)> {
    let report = validate(spec, catalog);
    let faults = report.findings().iter().filter(|finding| finding.severity() != Severity::Note);
    faults.map(|finding| (finding.code(), finding.field())).collect()
}

/// A broken case may meet its condition by a mistake that has a warning of its own too.
fn faults_of_the_table(spec: &Value, catalog: &Catalog, is_broken: bool) -> Vec<(&'static str, String)> {
    let is_cause = |code| is_broken && ["template-in-args", "unlisted-value"].contains(&code);
    faults(spec, catalog).into_iter().filter(|(code, _)| !is_cause(*code)).collect()
}

fn codes(spec: &str) -> Vec<&'static str> {
    faults(&serde_saphyr::from_str(spec).unwrap(), &CATALOG).into_iter().map(|(code, _)| code).collect()
}

#[test]
fn a_broken_case_gets_its_own_warning_in_its_place_and_a_sound_one_none() {
    let cases = cases();
    assert_eq!(cases.len(), 169);
    let mut words = std::collections::BTreeSet::new();
    for Case { id, spec, broken, at } in cases {
        let found = faults_of_the_table(&spec, &CATALOG, broken);
        let code = id.trim_end_matches("-crash");
        assert!(found.iter().all(|(found, _)| *found == code) && found.is_empty() != broken, "{id}: {found:?}\n{spec}");
        let is_there = |at: String| {
            found.iter().any(|(_, field)| {
                field.strip_prefix(&at).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
            })
        };
        assert!(at.is_none_or(is_there), "{id}: {found:?}");
        let report = validate(&spec, &CATALOG);
        words.extend(
            report
                .findings()
                .iter()
                .filter(|found| found.code() == code)
                .map(|found| format!("[{code}] {}\n", found.message())),
        );
    }
    insta::assert_snapshot!(words.into_iter().collect::<String>());
}

#[test]
fn a_component_from_a_catalog_file_is_not_judged_by_how_the_platforms_renders() {
    let builtin = include_str!("../../src/catalog/builtin.yaml");
    let mut file: Value = serde_saphyr::from_str(builtin).unwrap();
    file["components"].as_object_mut().unwrap().retain(|name, _| name.starts_with("ap:") && name != "ap:stack");
    let replaced = Catalog::builtin().with(&file.to_string()).unwrap();
    // These describe how the platform loads bindings and lays out a rail, whatever the component.
    let general = "too-many-bindings tool-args-not-object select-on-non-object memory-args-invalid prompt-action-binding \
        null-item-crash unknown-memory-kind rail-step-hook-nested rail-holds-page";
    for case in cases().into_iter().filter(|case| case.broken) {
        assert_eq!(
            faults_of_the_table(&case.spec, &replaced, true).is_empty(),
            !general.contains(&case.id),
            "{}",
            case.id
        );
    }
}

#[test]
fn an_error_hides_the_warnings_that_it_explains() {
    let send = "actions: [{name: send, prompt: '{text}', inputs: [text]}]";
    let cases = [
        ("view: {component: ap:table, props: {colums: [{key: a}], rows: [{a: 1}]}}".to_owned(), "unknown-prop"),
        ("view: {component: ap:table, props: {columns: [{key: a}], rows: [a]}}".into(), "wrong-type"),
        ("view: {component: ap:table, props: {columns: [{key: b}], rows: [{a: 1}]}, bindings: {row: {source: memory, ref: m}}}".into(), "not-bindable"),
        ("view: {component: ap:select, param: team}".into(), "unknown-field"),
        ("view: {component: ap:select, props: {param: p, value: a, options: [{vaule: a}]}}".into(), "unknown-field"),
        ("view: {component: ap:tabs, props: {tabs: [{value: a}]}, childs: [{component: ap:text}]}".into(), "unknown-field"),
        ("view: {component: ap:text, bindings: {text: {source: memory, ref: m, select: 'a[0]'}}}".into(), "invalid-selector"),
        (format!("{send}\nview: {{component: ap:form, props: {{action: send, fields: [{{name: txet}}]}}}}"), "unknown-input"),
        (format!("{}\nview: {{component: ap:form, props: {{action: send, fields: [{{name: text}}]}}}}", send.replace("{text}", "{txet}")), "unknown-parameter"),
    ];
    for (spec, error) in cases {
        assert_eq!(codes(&spec), [error], "{spec}");
    }
}

#[test]
fn one_cause_gets_one_warning() {
    let select = |value| format!("{{component: ap:select, props: {{param: p, value: {value}}}}}");
    for view in [
        "{component: ap:table, props: {columns: [{key: a}], rows: [null]}}",
        "{component: ap:select, props: {param: p, value: a, options: [null]}}",
        "{component: ap:tabs, props: {tabs: [null]}}",
        &format!("{{component: ap:stack, children: [{}]}}", ["a", "b", "c"].map(select).join(", ")),
    ] {
        assert_eq!(codes(&format!("view: {view}")).len(), 1, "{view}");
    }
}

#[test]
fn a_template_in_args_is_told_from_text_with_braces() {
    let has_warning = |text: &str| {
        let action = json!({"name": "go", "tool": "t", "inputs": ["id"], "args": {"list": [text]}});
        let spec = json!({"tools": ["t"], "actions": [action], "slots": [{"name": "a", "agentWritable": true}]});
        faults(&spec, &CATALOG) == [("template-in-args", "spec.actions[0].args.list[0]".to_owned())]
    };
    for text in [
        "{id}",
        "${id}",
        "{{id}}",
        "{{ row.id }}",
        "{{row.title}}",
        "ticket-{id}",
        "Close {{row.id}} now",
        "Close {{row.title}}",
    ] {
        assert!(has_warning(text), "{text}");
    }
    for text in [
        "{other}",
        "{user{id}}",
        "{user(a: 1){id}}",
        "query { id }",
        r#"{"id": {"a": 1}}"#,
        "{{.Names}}",
        "Dear {{customer}},",
        "{}",
    ] {
        assert!(!has_warning(text), "{text}");
    }
    let filled_by_the_tool =
        "tools: [t]\nactions: [{name: go, tool: t, inputs: [id], args: {path: '/t/{id}', id: {$param: id}}}]";
    assert!(!codes(&format!("{filled_by_the_tool}\nview: {{component: ap:text}}")).contains(&"template-in-args"));
}

#[test]
fn a_fill_is_warned_of_and_can_be_denied() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let slots =
        json!([{"name": "old", "default": {"component": "ap:raw_html"}}, {"name": "main", "agentWritable": true}]);
    let actions = json!([{"name": "send", "prompt": "Note {text}", "inputs": ["text"]}]);
    std::fs::write(&file, page("desk", &json!({"slots": slots, "actions": actions})).to_string()).unwrap();
    let event = "data: {\"type\":\"ui\",\"component\":\"ap:button\",\"props\":{\"action\":\"send\"}}\n\n";
    let gate =
        |flags: &[&str]| run(agentui().args(["gate", "--hook=main", "--page"]).arg(file.path()).args(flags), event);

    let warned = gate(&[]);
    assert_has(&warned.stderr, "warning for the event on line 1: props.action: the action uses the input \"text\"");
    assert_eq!((warned.stderr.lines().count(), warned.stdout.as_str()), (1, event));
    assert_eq!(gate(&["--allow=broken"]).stderr, "");
    let denied = gate(&["--deny=input-not-supplied"]);
    assert_has(&denied.stderr, "withheld the event on line 1");
    assert_eq!(denied.ok(), "");
    assert_has(&gate(&["--deny=broken"]).failed(), "error[raw-html-placeholder]");
}
