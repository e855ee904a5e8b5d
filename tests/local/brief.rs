//! What a model is told: `agentui schema` for a fill, and `agentui catalog` as a prompt or as data.

use agentui_webhook::{Catalog, Gate};
use serde_json::{Value, json};

use crate::harness::assert_has;
use crate::harness::process::{agentui, run};
use crate::harness::reviews::page;
use crate::properties::CATALOG;

fn manifest(allowed: &[&str]) -> String {
    let select =
        |param| json!({"component": "ap:select", "props": {"param": param, "value": "a", "options": [{"value": "a"}]}});
    let props = json!({"name": "main", "intent": "Show the open tickets.", "allowedComponents": allowed});
    let hook = json!({"component": "oap:generative", "props": props, "children": [select("replaced")]});
    let actions = json!([
        {"name": "brief", "prompt": "Brief me."},
        {"name": "open", "tool": "desk_open", "inputs": ["subject"], "args": {"subject": {"$param": "subject"}}},
    ]);
    let view = json!({"component": "ap:stack", "children": [select("queue"), hook]});
    page("desk", &json!({"tools": ["desk_list", "desk_open"], "actions": actions, "view": view})).to_string()
}

fn for_hook(command: &[&str], allowed: &[&str]) -> String {
    run(agentui().args(command).args(["--page=-", "--hook=main"]), manifest(allowed)).ok()
}

fn fillable(is_container: bool) -> Vec<String> {
    let data = CATALOG.to_json();
    let wanted = data["components"].as_object().unwrap().iter().filter(|(_, entry)| entry["container"] == is_container);
    wanted.map(|(name, _)| name.clone()).filter(|name| !name.starts_with("oap:") && name != "ap:raw_html").collect()
}

#[test]
fn the_schema_takes_only_what_the_hook_and_the_page_allow() {
    let schema: Value = serde_json::from_str(&for_hook(&["schema"], &["ap:card", "ap:button", "ap:table"])).unwrap();
    let validator = jsonschema::validator_for(&schema).unwrap();
    let table = |tool, param| {
        let rows = json!({"source": "tool", "ref": tool, "args": {"limit": 5, "q": {"$param": param}}});
        json!({"component": "ap:table", "props": {"columns": [{"key": "id"}]}, "bindings": {"rows": rows}})
    };
    let button = |action| json!({"component": "ap:button", "props": {"action": action}});
    let cases = [
        (table("desk_list", "queue"), true),
        (button("brief"), true),
        (table("wipe", "queue"), false),
        (table("desk_list", "replaced"), false),
        (button("wipe"), false),
        (json!({"component": "ap:text"}), false),
        (json!({"component": "ap:button", "props": {"txt": "a"}}), false),
        (json!({"component": "ap:button", "children": [button("brief")]}), false),
    ];
    for (node, is_valid) in cases {
        let nested = json!({"component": "ap:card", "children": [{"component": "ap:card", "children": [node]}]});
        assert_eq!([validator.is_valid(&node), validator.is_valid(&nested)], [is_valid; 2], "{node}");
    }
    assert_has(&schema.to_string(), "The columns, in order.");
}

#[test]
fn the_schema_keeps_to_the_keywords_of_constrained_decoders() {
    fn check(schema: &Value) -> usize {
        let inner = schema.as_object().into_iter().flatten().flat_map(|(keyword, value)| match keyword.as_str() {
            "$defs" | "properties" => value.as_object().unwrap().values().collect(),
            "anyOf" => value.as_array().unwrap().iter().collect(),
            "items" | "additionalProperties" => vec![value],
            "type" | "enum" | "required" | "description" | "$ref" => vec![],
            other => panic!("{other}"),
        });
        assert!(schema.get("properties").is_none() || schema["additionalProperties"] == false, "{schema}");
        assert!(schema.get("enum").is_none() || schema["type"].is_string(), "{schema}");
        1 + inner.map(check).sum::<usize>()
    }
    for text in [
        for_hook(&["schema"], &["*"]),
        for_hook(&["schema", "--tool"], &["*"]),
        run(agentui().args(["schema", "--event"]), "").ok(),
    ] {
        let schema = serde_json::from_str(&text).unwrap();
        assert!(jsonschema::meta::is_valid(&schema) && check(&schema) > 300);
        assert!(!text.contains("oap:"));
    }
}

#[test]
fn the_schema_of_the_three_largest_leaves_is_under_5_kb() {
    let mut leaves = fillable(false);
    leaves.sort_by_cached_key(|name| {
        serde_json::from_str::<Value>(&for_hook(&["schema"], &[name])).unwrap()["anyOf"].to_string().len()
    });
    let largest: Vec<_> = leaves.iter().rev().take(3).map(String::as_str).collect();
    let size = for_hook(&["schema"], &largest).len();
    assert!(size < 5000, "{largest:?}: {size}");
}

#[test]
fn the_example_of_every_prompt_passes_the_gate_and_the_schema() {
    for name in [fillable(false), fillable(true)].concat() {
        let prompt = for_hook(&["catalog", "--format=prompt"], &[&name]);
        let example = prompt.split_once("\nExample:\n").unwrap_or_else(|| panic!("{prompt}")).1;
        assert!(!example.contains("{}") || ["ap:tabs", "ap:form"].contains(&name.as_str()), "{example}");
        Gate::for_hook(&CATALOG, &manifest(&[&name]), "main").unwrap().admit(example).unwrap();
        let schema = serde_json::from_str(&for_hook(&["schema"], &[&name])).unwrap();
        assert!(jsonschema::is_valid(&schema, &serde_json::from_str(example).unwrap()), "{example}");
    }
    let own = r"components: {'ap:*': {enabled: false}, card: {props: {id: {type: string, notEmpty: true, pattern: '^(B|C)-\d{2,}$'}}}}";
    let prompt = run(agentui().args(["catalog", "--format=prompt", "--catalog=-"]), own).ok();
    let example = prompt.lines().last().unwrap();
    assert_has(example, r#""id":"B-11""#);
    Gate::new(&Catalog::builtin().with(own).unwrap()).admit(example).unwrap();
}

#[test]
fn a_hook_narrows_the_prompt_and_the_data() {
    let allowed = ["ap:table", "ap:notice", "ap:stack"];
    insta::assert_snapshot!(for_hook(&["catalog", "--format=prompt"], &allowed));
    let data: Value = serde_json::from_str(&for_hook(&["catalog", "--format=json"], &allowed)).unwrap();
    assert_eq!(
        data["components"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["ap:stack", "ap:table", "ap:notice"]
    );
    assert_eq!(data["hook"], json!({"name": "main", "intent": "Show the open tickets."}));
    assert_eq!(data["actions"][1], json!({"name": "open", "tool": "desk_open", "prompt": null, "inputs": ["subject"]}));
    assert_eq!([&data["parameters"], &data["tools"]], [&json!(["queue"]), &json!(["desk_list", "desk_open"])]);
}

#[test]
fn no_choice_is_offered_that_always_breaks() {
    let validator = jsonschema::validator_for(&serde_json::from_str(&for_hook(&["schema"], &["*"])).unwrap()).unwrap();
    let button = |action| json!({"component": "ap:button", "props": {"action": action}});
    let text = |binding| json!({"component": "ap:text", "bindings": {"text": binding}});
    let table = |binding| json!({"component": "ap:table", "props": {"columns": [{"key": "id"}]}, "bindings": {"rows": binding}});
    let memory = json!({"source": "memory", "ref": "artifact"});
    let action = json!({"source": "action", "ref": "open"});
    for works in [button("brief"), text(action.clone()), table(memory.clone())] {
        assert!(validator.is_valid(&works), "{works}");
    }
    let broken = [
        button("open"),
        json!({"component": "ap:button", "props": {"label": "Go"}}),
        json!({"component": "ap:notice", "props": {"body": "Hi", "buttons": [{"label": "Go", "action": "open"}]}}),
        json!({"component": "ap:raw_html"}),
        json!({"component": "ap:daterange"}),
        text(memory),
        text(json!({"source": "action", "ref": "brief"})),
        table(action),
        table(json!({"source": "memory", "ref": "notes"})),
        table(json!({"source": "memory", "ref": "artifact", "select": "id"})),
    ];
    for node in broken {
        assert!(!validator.is_valid(&node), "{node}");
        let passed = Gate::for_hook(&CATALOG, &manifest(&["*"]), "main")
            .unwrap()
            .admit_value(&json!({"type": "ui", "node": node}));
        assert!(!passed.unwrap().remarks().is_empty(), "{node} would work");
    }
    assert!(!for_hook(&["catalog", "--format=prompt"], &["*"]).contains("ap:raw_html"));
}

#[test]
fn the_tools_schema_is_one_object_whose_values_the_gate_takes() {
    let printed = run(agentui().args(["schema", "--tool", "--page=examples/triage.yaml"]), "").ok();
    let schema: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!([&schema["type"], &schema["required"]], [&json!("object"), &json!(["hook"])]);
    assert_eq!(schema["properties"]["hook"]["enum"], json!(["status", "details"]));
    assert_has(schema["properties"]["hook"]["description"].as_str().unwrap(), r#"It takes only "ap:metric""#);

    let page = crate::harness::project_file("examples/triage.yaml");
    let mut gate = Gate::for_page(&CATALOG, &page).unwrap();
    let card = json!({"component": "ap:card", "children": [{"component": "ap:markdown", "props": {"body": "Hi"}}]});
    for mut call in [json!({"hook": "details", "node": card}), json!({"hook": "status", "clear": true})] {
        assert!(jsonschema::is_valid(&schema, &call), "{call}");
        call["type"] = "ui".into();
        assert_eq!(gate.admit_value(&call).unwrap().data(), Some(call.to_string().as_str()));
    }

    let extra = json!({"type": "ui", "hook": "status", "node": {"component": "ap:metric", "onclick": "x"}, "why": "x"});
    assert_eq!(
        gate.admit_value(&extra).unwrap().data(),
        Some(r#"{"type":"ui","hook":"status","node":{"component":"ap:metric"}}"#)
    );
    let refused = [
        (json!({"node": {"component": "ap:metrik"}}), "node.component", json!("/node/component")),
        (json!({"node": "{\"component\": \"ap:metric\"}"}), "node", json!("/node")),
        (json!({"node": null}), "node", Value::Null),
        (json!({"node": {"component": "ap:metric"}, "clear": true}), "clear", Value::Null),
    ];
    for (mut event, field, patched) in refused {
        json_patch::merge(&mut event, &json!({"type": "ui", "hook": "status"}));
        let finding = gate.admit_value(&event).unwrap_err().to_json()["findings"][0].take();
        assert_eq!((&finding["field"], &finding["fix"]["patch"][0]["path"]), (&json!(field), &patched), "{event}");
    }
}

#[test]
fn the_retry_of_a_withheld_frame_survives_and_a_wrapped_node_cannot_slip_past_in_a_named_frame() {
    let stream = "retry: 250\nid: 7\ndata: {\"type\":\"ui\",\"component\":\"iframe\"}\n\n\
        event: update\ndata: {\"node\":{\"component\":\"iframe\"}}\n\nevent: update\ndata: {\"node\":\"planner\"}";
    assert_eq!(
        run(agentui().arg("gate"), stream).ok(),
        "retry: 250\n\nevent: update\ndata: {\"node\":\"planner\"}\n\n"
    );
}

#[test]
fn every_schema_that_takes_a_list_says_what_its_items_are() {
    fn count_lists(schema: &Value) -> usize {
        let is_list =
            schema["type"] == "array" || schema["type"].as_array().is_some_and(|types| types.contains(&json!("array")));
        assert!(!is_list || schema["items"].is_object(), "{schema}");
        let inner = schema
            .as_object()
            .into_iter()
            .flat_map(|keys| keys.values())
            .chain(schema.as_array().into_iter().flatten());
        usize::from(is_list) + inner.map(count_lists).sum::<usize>()
    }
    let folder = crate::harness::folder::Folder::copy_of("desk");
    folder.edit("page.yaml", "[ap:markdown]", "[\"*\"]");
    folder
        .write("catalog", "components: {own: {props: {bare: {type: list}, deep: {type: list, items: {type: list}}}}}");
    let odd = json!({"queue": {"type": ["string", "array"]}, "limit": {"type": "array"}, "open": {}});
    folder.write(
        "list",
        json!([{"name": "list", "inputSchema": {"properties": odd}}, {"name": "close", "inputSchema": {}}]),
    );
    for form in ["--tool", "--hook=advice"] {
        for more in ["", " --bundle=.", " --bundle=. --tools=desk-api=list"] {
            let printed = folder.run(&format!("schema {form} --page=page.yaml --catalog=catalog{more}")).ok();
            assert!(count_lists(&serde_json::from_str(&printed).unwrap()) > 5);
        }
    }
    assert!(count_lists(&serde_json::from_str(&folder.run("schema --event --catalog=catalog").ok()).unwrap()) > 5);
}
