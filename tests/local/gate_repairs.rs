//! Refusals as data, and the loop in which a model repairs its event.

use agentui_webhook::{Gate, UnknownProps};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::gate::{END, gate, ui};
use crate::harness::reviews::page;
use crate::pages;
use crate::properties::{CATALOG, holds_for_share};

/// The event with every patch applied, if each finding has one.
fn repaired(event: &Value, refusal: &Value) -> Option<Value> {
    let mut event = event.clone();
    for finding in refusal["findings"].as_array().unwrap() {
        let patch: json_patch::Patch = serde_json::from_value(finding["fix"].get("patch")?.clone()).unwrap();
        json_patch::patch(&mut event, &patch).unwrap();
    }
    Some(event)
}

#[test]
fn a_refusal_is_one_object_on_standard_error_or_in_the_stream() {
    let stream = format!("{END}event: ui\nid: 7\n{}data: junk\n\n{END}", ui("ap:Text", json!({"text": "Hi"})));
    let as_json = gate(&["--refusals=json"], &stream);
    let objects: Vec<Value> = as_json.stderr.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [first, second] = &objects[..] else { panic!("{objects:?}") };
    let fix = json!({"safe": true, "patch": [{"op": "replace", "path": "/component", "value": "ap:text"}]});
    let finding = json!({"code": "unknown-component", "field": "component", "message": first["findings"][0]["message"], "fix": fix});
    assert_eq!(*first, json!({"type": "ui-refused", "line": 5, "id": "7", "findings": [finding]}));
    assert_eq!(
        [&second["line"], &second["id"], &second["findings"][0]["fix"]],
        [&json!(7), &Value::Null, &Value::Null]
    );
    assert_eq!(as_json.ok(), END.repeat(2));

    let in_stream = gate(&["--refusals=event"], &stream);
    assert_eq!(in_stream.stderr, "");
    assert_eq!(in_stream.ok(), format!("{END}event: ui-refused\nid: 7\ndata: {first}\n\ndata: {second}\n\n{END}"));

    let remark: Value =
        serde_json::from_str(&gate(&["--refusals=json"], ui("ap:text", json!({"txt": ""}))).stderr).unwrap();
    assert_eq!([&remark["type"], &remark["findings"][0]["field"]], ["ui-dropped", "props.txt"]);
}

#[test]
fn faults_that_hide_behind_others_are_listed_too() {
    let view = json!({"component": "oap:generative", "props": {"name": "main", "allowedComponents": ["ap:notice"]}});
    let manifest = page("desk", &json!({"view": view, "actions": [{"name": "close", "prompt": "Close it."}]}));
    let mut gate = Gate::for_page(&CATALOG, &manifest.to_string()).unwrap();
    let props = json!({"bdy": 42, "buttons": {"lable": "Close", "action": "clos"}, "onclick": "x"});
    let event = json!({"hook": "mian", "component": "notice", "props": props});
    let refusal = gate.admit_value(&event).unwrap_err().to_json();
    insta::assert_snapshot!(format!("{refusal:#}"));
    gate.admit_value(&repaired(&event, &refusal).unwrap()).unwrap();
}

#[test]
fn hundreds_of_faults_are_all_listed_and_thousands_counted() {
    let refuse = |count| {
        let steps = vec![json!(1); count];
        let event = json!({"type": "ui", "component": "ap:progress", "props": {"done": steps}});
        Gate::new(&CATALOG).admit_value(&event).unwrap_err().to_json()["findings"].as_array().unwrap().clone()
    };
    assert_eq!(refuse(300).len(), 300);
    let many = refuse(2500);
    assert_eq!((many.len(), &many[1000]["code"]), (1001, &json!("more-findings")));
}

/// A page's view as a fill for a hook beside that page's declarations, with a mistake in some of its names.
fn slipped_fill() -> impl Strategy<Value = (Value, Value, UnknownProps)> {
    let mistakes = prop::collection::vec(any::<prop::sample::Index>(), 0..4);
    let modes = prop::sample::select(vec![UnknownProps::Drop, UnknownProps::Refuse]);
    (pages::spec(), mistakes, modes).prop_map(|(spec, mistakes, mode)| {
        let nodes = pages::pointers(&spec).into_iter().filter_map(|pointer| spec.pointer(&pointer));
        let mut nodes = nodes.filter(|node| node["component"].is_string() && !node.to_string().contains("oap:"));
        let mut text = nodes.next().map_or(r#"{"component":"ap:text"}"#.into(), Value::to_string);
        for mistake in mistakes {
            let ends: Vec<_> = text.match_indices("\":").chain(text.match_indices("\",")).map(|(at, _)| at).collect();
            text.insert(*mistake.get(&ends), 'x');
        }
        let mut event = serde_json::from_str(&text).unwrap_or(json!({}));
        event["type"] = "ui".into();
        let view = json!({"component": "oap:generative", "props": {"name": "main", "allowedComponents": ["*"]}});
        (json!({"view": view, "tools": spec["tools"], "actions": spec["actions"]}), event, mode)
    })
}

#[test]
fn the_patches_of_a_refusal_make_the_event_pass_and_no_message_is_for_an_author() {
    holds_for_share(0.15, slipped_fill(), |(spec, event, mode)| {
        let gate =
            Gate::for_hook(&CATALOG, &page("desk", &spec).to_string(), "main").unwrap_or_else(|_| Gate::new(&CATALOG));
        let mut gate = gate.unknown_props(mode);
        let Err(refusal) = gate.admit(&event.to_string()) else { return Ok(false) };
        prop_assert!(!refusal.findings().is_empty());
        for message in refusal.findings().iter().map(|finding| finding.message()) {
            prop_assert!(!["agentui", "YAML", "spec."].iter().any(|word| message.contains(word)), "{}", message);
        }
        let Some(fixed) = repaired(&event, &refusal.to_json()) else { return Ok(false) };
        let again = gate.admit_value(&fixed);
        prop_assert!(again.is_ok(), "{}\n{}\n{:?}", event, refusal.to_json(), again);
        Ok(true)
    });
}

#[test]
fn a_patch_on_standard_error_keeps_every_character() {
    let refusal = gate(&["--refusals=json"], ui("ap:text", json!({"text": ["a\u{7f}b"]}))).stderr;
    let refusal: Value = serde_json::from_str(&refusal).unwrap();
    assert_eq!(refusal["findings"][0]["fix"]["patch"][0]["value"], "a\u{7f}b");
}
