//! `check --data`, and the mistakes in bindings and arguments that need no data.

use agentui_webhook::Safety;
use serde_json::{Value, json};

use crate::check::{check, findings};
use crate::harness::assert_has;
use crate::harness::reviews::page;
use crate::properties::CATALOG;

fn bound(component: &str, props: Value, prop: &str, select: &str) -> String {
    let view = json!({"component": component, "props": props, "bindings": {prop: {"source": "tool", "ref": "list", "select": select}}});
    let close = json!({"name": "close", "tool": "list", "inputs": ["id"], "args": {"id": {"$param": "id"}}});
    page("desk", &json!({"tools": ["list"], "actions": [close], "view": view})).to_string()
}

fn table(select: &str, key: &str) -> String {
    bound("ap:table", json!({"columns": [{"key": key}]}), "rows", select)
}

/// Returns each finding as its code and message.
fn with_data(result: &str, manifest: &str) -> Vec<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("tool:\n  list: {result}\n")).unwrap();
    let found = findings(&["--allow=unused-action,class-unknown", "--data", file.path().to_str().unwrap()], manifest);
    found
        .iter()
        .map(|found| format!("{}: {}", found["code"].as_str().unwrap(), found["message"].as_str().unwrap()))
        .collect()
}

#[test]
fn a_binding_that_does_not_fit_its_result_gets_one_warning() {
    let with_button = bound("ap:table", json!({"columns": [{"key": "id"}], "rowAction": "close"}), "rows", "rows");
    let chart = bound("ap:chart", json!({"xKey": "day", "series": [{"key": "opened"}]}), "data", "rows");
    let cases = [
        ("{rows: [{id: 1}]}", table("row", "id"), "selector-misses", "did you mean \"rows\"?"),
        ("{rows: [{id: 1}]}", table("rows.id", "id"), "selector-misses", "put \"[]\" after"),
        ("{rows: {id: 1}}", table("rows[]", "id"), "selector-misses", "is an object and not a list"),
        ("{rows: [{a: {id: 1}}, {}]}", table("rows[].a", "id"), "selector-misses", "no key \"a\""),
        ("[{id: 1}]", table("rows", "id"), "selector-misses", "remove select"),
        ("{rows: []}", table("$.rows", "id"), "selector-misses", "write \"rows\""),
        ("{rows: [{id: 1}]}", table("", "id"), "wrong-shape", "set select to \"rows\""),
        ("{rows: [{id: 1}]}", table("rows[].id", "id"), "wrong-shape", "an item of rows is a number"),
        ("{rows: [{id: 1}, null]}", table("rows", "id"), "wrong-shape", "an item of rows is null"),
        ("{a: {b: 1}}", bound("ap:text", json!({}), "text", "a"), "wrong-shape", "set select to \"a.b\""),
        ("{a: [{b: 1}]}", bound("ap:text", json!({}), "text", "a[].b"), "list-into-text", ""),
        ("[{id: a}]", bound("ap:select", json!({"param": "p"}), "options", ""), "wrong-shape", "has \"value\""),
        ("'{\"rows\": [{\"ID\": 1}]}'", table("rows", "id"), "column-key-missing", "did you mean \"ID\"?"),
        ("{rows: [{day: Mon, open: 1}]}", chart, "chart-key-missing", "\"open\""),
        ("{rows: [{id: 1, hidden: 2, deep: {}}]}", with_button.clone(), "row-key-not-input", "\"hidden\" is not"),
        ("{rows: [{id: 1}, {}]}", with_button, "input-not-supplied", "a row of the sample data"),
        ("{rows: [{id: 1234567890123456305}]}", table("rows", "id"), "rounded-integer", "1234567890123456300"),
    ];
    for (result, manifest, code, words) in cases {
        let [found] = &with_data(result, &manifest)[..] else { panic!("{result}: {:?}", with_data(result, &manifest)) };
        assert!(found.starts_with(code), "{result}: {found}");
        assert_has(found, words);
    }
}

#[test]
fn an_empty_list_a_null_and_a_key_of_only_some_rows_are_no_fault() {
    for result in ["{rows: []}", "{rows: null}", "{rows: [{}, {id: 9007199254740992}]}"] {
        assert_eq!(with_data(result, &table("rows", "id")), [""; 0], "{result}");
    }
    assert_eq!(with_data("{$: {rows: []}}", &table("$.rows", "id")), [""; 0]);
    assert_eq!(with_data("{total: 7}", &bound("ap:metric", json!({"label": "All"}), "value", "total")), [""; 0]);
}

#[test]
fn the_data_file_keeps_what_yaml_1_1_would_change() {
    for key in ["y", "on", "010", "1.10"] {
        assert_eq!(with_data("[{y: 1, on: 2, 010: 3, 1.10: 4}]", &table("", key)), [""; 0], "{key}");
    }
    for (value, read_as) in
        [("NO", "text"), ("02134", "text"), ("1_000", "text"), ("-2.5", "a number"), ("True", "a boolean")]
    {
        assert_has(
            &with_data(&format!("{{rows: {value}}}"), &table("rows", "id"))[0],
            &format!("rows gets {read_as} and"),
        );
    }
}

#[test]
fn a_data_file_of_the_last_release_opens_and_a_faulty_one_stops_the_check() {
    check(&["--strict", "--data=tests/fixtures/data-format-1.yaml", "examples/good/tickets.yaml"], "").ok();
    let outcome = check(&["--data=examples/good/tickets.yaml", "examples/good"], "");
    assert_eq!(outcome.code, Some(2));
    assert_has(&outcome.stderr, "\"apiVersion\" is not \"tool\", \"memory\", \"artifact\" or \"calls\"");
}

#[test]
fn a_lookalike_of_a_placeholder_is_one_warning_with_a_fix() {
    let form = |value: Value| {
        let action = json!({"name": "go", "tool": "t", "inputs": ["id"], "args": {"ticket": value}});
        let view = json!({"component": "ap:form", "props": {"action": "go", "fields": [{"name": "id"}]}});
        page("desk", &json!({"tools": ["t"], "actions": [action], "view": view})).to_string()
    };
    let codes = |text: &str| {
        findings(&["--allow=class-unknown"], text).iter().map(|found| found["code"].clone()).collect::<Vec<_>>()
    };
    for value in [json!("$id"), json!({"param": "id"})] {
        assert_eq!(codes(&form(value.clone())), ["template-in-args"]);
        let fixed = agentui_webhook::fix(&form(value), &CATALOG, Safety::Unsafe).text;
        assert_eq!(serde_json::from_str::<Value>(&fixed).unwrap().to_string(), form(json!({"$param": "id"})));
    }
    for value in [json!("$5"), json!("$other"), json!({"param": "other"}), json!({"param": "id", "op": "eq"})] {
        assert_eq!(codes(&form(value)), ["field-not-used"]);
    }
}

#[test]
fn a_long_identifier_in_a_row_is_quoted_with_all_its_digits() {
    assert_eq!(
        findings(&["--allow=class-unknown", "tests/fixtures/faults/long-id.yaml"], "")[0]["code"],
        "rounded-integer"
    );
    for digits in ["9007199254740993", "-1234567890123456305", "123456789012345678901234"] {
        let manifest = |value: &str| {
            let rows = page(
                "desk",
                &json!({"view": {"component": "ap:table", "props": {"columns": [{"key": "id"}], "rows": [{"id": 0}]}}}),
            );
            rows.to_string().replace(":0", &format!(":{value}"))
        };
        assert_eq!(check(&["--fix"], manifest(digits)).ok(), manifest(&format!("\"{digits}\"")));
    }
}
