//! A gate that knows its page follows the platform's rules for fills.

use agentui_webhook::{Gate, Remark};
use serde_json::{Value, json};

use crate::harness::assert_has;
use crate::harness::reviews::page;
use crate::properties::CATALOG;

fn manifest(top_children: Value) -> String {
    let hook = |name| json!({"component": "oap:generative", "props": {"name": name, "allowedComponents": ["*"]}});
    let mut top = hook("top");
    top["children"] = top_children;
    let actions = json!([{"name": "note", "prompt": "Note {text}", "inputs": ["text"]}]);
    let view = json!({"component": "ap:stack", "children": [top, hook("bottom")]});
    page("desk", &json!({"tools": ["list"], "actions": actions, "view": view})).to_string()
}

fn select(param: &str) -> Value {
    json!({"component": "ap:select", "props": {"param": param, "value": "a", "options": [{"value": "a"}]}})
}

fn reader(tool: &str) -> Value {
    json!({"component": "ap:text", "bindings": {"text": {"source": "tool", "ref": tool, "args": {"q": {"$param": "team"}}}}})
}

fn event(hook: &str, mut node: Value) -> Value {
    (node["type"], node["hook"]) = ("ui".into(), hook.into());
    node
}

/// Each finding's field and code.
fn faults(gate: &mut Gate, event: Value) -> Vec<String> {
    let refusal = gate.admit_value(&event).err();
    refusal
        .iter()
        .flat_map(|refusal| refusal.findings())
        .map(|found| format!("{} {}", found.field(), found.code()))
        .collect()
}

#[test]
fn bindings_are_checked_and_kept() {
    let mut gate = Gate::for_hook(&CATALOG, &manifest(json!([select("team")])), "bottom").unwrap();
    let good = event("bottom", reader("list"));
    assert_eq!(gate.admit(&good.to_string()).unwrap().data().unwrap(), good.to_string());
    assert_eq!(faults(&mut gate, event("bottom", reader("wipe"))), ["bindings.text.ref unknown-tool"]);
    let mut misspelt = good;
    misspelt["bindings"]["text"]["pick"] = "a".into();
    assert_eq!(faults(&mut gate, misspelt), ["bindings.text.pick unknown-field"]);
    assert_eq!(faults(&mut gate, event("top", select("a"))), ["hook unknown-hook"]);
}

#[test]
fn a_fill_can_use_the_parameters_of_earlier_hooks_only() {
    let mut gate = Gate::for_page(&CATALOG, &manifest(json!([]))).unwrap();
    let unknown = ["bindings.text.args.q unknown-parameter"];
    assert!(faults(&mut gate, event("bottom", select("team"))).is_empty());
    assert_eq!(faults(&mut gate, event("top", reader("list"))), unknown);
    assert_eq!(faults(&mut gate, event("bottom", reader("list"))), unknown);
    assert!(faults(&mut gate, event("top", select("team"))).is_empty());
    assert_eq!(faults(&mut gate, event("top", select("text"))), ["props input-is-parameter"]);
    assert!(faults(&mut gate, event("bottom", reader("list"))).is_empty(), "a refusal stores nothing");

    let cleared = gate.admit_value(&event("top", json!({"clear": true}))).unwrap();
    assert!(matches!(cleared.remarks(), [Remark::Displaced(hook)] if hook == "bottom"), "{cleared:?}");
    assert_eq!(cleared.data(), Some(r#"{"clear":true,"type":"ui","hook":"top"}"#));
    assert_eq!(faults(&mut gate, event("bottom", reader("list"))), unknown);
}

#[test]
fn a_fill_or_a_clear_cannot_remove_what_is_still_needed() {
    let with_author = manifest(json!([])).replace(
        r#""name":"bottom","allowedComponents":["*"]}"#,
        &format!(r#""name":"bottom","allowedComponents":["*"]}},"children":[{}]"#, select("team")),
    );
    let mut gate = Gate::for_page(&CATALOG, &with_author).unwrap();
    assert!(faults(&mut gate, event("top", reader("list"))).is_empty());
    for node in [json!({"clear": true}), json!({"component": "ap:text"})] {
        let refusal = gate.admit_value(&event("bottom", node)).unwrap_err().to_json();
        assert_eq!(refusal["findings"][0]["field"], "hooks.top.bindings.text.args.q");
        assert_has(refusal["findings"][0]["message"].as_str().unwrap(), "with this event in place");
    }
    let refusal = gate.admit_value(&event("bottom", select("teams"))).unwrap_err();
    assert!(refusal.findings()[0].fix().is_none(), "a patch is for the event alone");
}

#[test]
fn limits_count_the_whole_page() {
    let mut gate = Gate::for_page(&CATALOG, &manifest(json!([]))).unwrap();
    let many = json!({"component": "ap:stack", "children": vec![json!({"component": "ap:text"}); 300]});
    assert!(faults(&mut gate, event("top", many.clone())).is_empty());
    assert_eq!(faults(&mut gate, event("bottom", many.clone())), ["spec.view too-many-nodes"]);
    assert!(faults(&mut gate, event("top", json!({"clear": true}))).is_empty());
    assert!(faults(&mut gate, event("bottom", many)).is_empty());
}

#[test]
fn an_event_names_its_hook_and_either_fills_or_clears_it() {
    let mut gate = Gate::for_page(&CATALOG, &manifest(json!([]))).unwrap();
    let cases = [
        (json!({"type": "ui", "component": "ap:text"}), "hook missing-value"),
        (event("side", json!({"component": "ap:text"})), "hook unknown-hook"),
        (event("top", json!({"component": "ap:text", "clear": true})), "clear invalid-value"),
        (event("top", json!({"clear": "true"})), "clear wrong-type"),
        (event("top", json!({"clear": false})), "component missing-value"),
    ];
    for (event, fault) in cases {
        assert_eq!(faults(&mut gate, event), [fault]);
    }
}

#[test]
fn no_warning_of_the_page_is_blamed_on_a_fill_however_many_there_are() {
    let mut page: Value = serde_json::from_str(&manifest(json!([]))).unwrap();
    let idle_buttons = vec![json!({"component": "ap:button", "props": {"label": "Go"}}); 60];
    page["spec"]["view"]["children"][0]["children"] = idle_buttons[..20].into();
    page["spec"]["view"]["children"].as_array_mut().unwrap().extend(idle_buttons);
    let mut gate = Gate::for_page(&CATALOG, &page.to_string()).unwrap();
    let passed = gate.admit_value(&event("top", json!({"component": "ap:text", "props": {"text": "Hi"}}))).unwrap();
    assert!(passed.remarks().is_empty(), "{:?}", passed.remarks());
}
