//! Calls against a server's real tool list, its permission rules and its results.

use serde_json::{Value, json};

use crate::harness::folder::Folder;
use crate::harness::process::run;
use crate::harness::reviews::{class, page, server};
use crate::harness::{assert_has, project_file, project_path};

fn findings(folder: &Folder, args: &str) -> Vec<Value> {
    let outcome = folder.run(&format!("check --format=json {args}"));
    serde_json::from_str::<Value>(&outcome.stdout).unwrap()["findings"].as_array().unwrap().clone()
}

/// Returns a folder whose page binds `desk_list` with these arguments, beside a select `p` of "5" and "all".
fn calling(args: &Value, tool: &Value, schema: &Value) -> Folder {
    let select = json!({"component": "ap:select", "props": {"param": "p", "value": "5", "options": [{"value": "5"}, {"value": "all"}]}});
    let text =
        json!({"component": "ap:text", "bindings": {"text": {"source": "tool", "ref": "desk_list", "args": args}}});
    let children = if args.to_string().contains("$param") { json!([text, select]) } else { json!([text]) };
    let mut server = server("desk-api", &["list"]);
    server["spec"]["tools"][0]["args"] = json!({"unconstrainedArgs": true});
    json_patch::merge(&mut server["spec"]["tools"][0], tool);

    let folder = Folder::new();
    folder.write(
        "page.json",
        page("desk", &json!({"tools": ["desk_list"], "view": {"component": "ap:stack", "children": children}})),
    );
    folder.write("class.json", class("helper", "desk", &["desk_list"]));
    folder.write("server.json", server);
    folder.write("list", json!([{"name": "list", "annotations": {"readOnlyHint": true}, "inputSchema": schema}]));
    folder
}

/// Returns each finding as its code and the end of its field, from `args` on.
fn summary(findings: &[Value]) -> String {
    let line = |finding: &Value| {
        let field = finding["field"].as_str().unwrap();
        format!("{} {}", finding["code"].as_str().unwrap(), field.find("args").map_or("", |start| &field[start..]))
    };
    findings.iter().map(line).collect::<Vec<_>>().join(", ").trim().to_owned()
}

#[test]
fn each_call_that_a_real_server_refused_has_one_finding_and_the_others_have_none() {
    let cases = project_file("tests/fixtures/calls/cases.jsonl");
    assert_eq!(cases.lines().count(), 40);
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let folder = Folder::new();
        folder.write("all.json", json!({"apiVersion": "v1", "kind": "List", "items": case["objects"]}));
        assert_eq!(findings(&folder, "."), [] as [Value; 0], "{case}");
        let (server, file) = case["tools"].as_object().unwrap().iter().next().unwrap();
        let list = project_path("tests/fixtures/calls").join(file.as_str().unwrap());
        let found = findings(&folder, &format!("--tools {server}={} .", list.display()));
        assert_eq!(found.len(), usize::from(case["broken"] == true), "{found:#?} {case}");
        for finding in &found {
            assert!(finding["field"].as_str().unwrap().starts_with(case["at"].as_str().unwrap()), "{finding} {case}");
        }
    }
}

#[test]
fn enums_ranges_booleans_and_placeholders_are_held_to_the_schema() {
    let schema = json!({"type": "object", "$defs": {"size": {"type": "integer", "minimum": 1, "maximum": 50}}, "properties": {
        "state": {"enum": ["open", "closed"]},
        "limit": {"$ref": "#/$defs/size"},
        "mine": {"type": "boolean"},
        "since": {"anyOf": [{"type": "string", "pattern": "^20"}, {"type": "null"}]},
        "tags": {"type": "array", "items": {"type": "string", "maxLength": 3}, "minItems": 1},
    }});
    let placeholder = json!({"$param": "p"});
    let cases = [
        (json!({"state": "open", "limit": 50.0, "mine": false, "since": null, "tags": [placeholder]}), "", ""),
        (json!({"state": "opne"}), "argument-bad-value args.state", "\"open\""),
        (json!({"limit": 51}), "argument-bad-value args.limit", "50"),
        (json!({"limit": "5"}), "argument-wrong-type args.limit", "likely"),
        (json!({"mine": "maybe"}), "argument-wrong-type args.mine", "boolean"),
        (json!({"mine": placeholder}), "param-not-string args.mine", "likely"),
        (json!({"since": "last week"}), "argument-bad-value args.since", "^20"),
        (json!({"tags": []}), "argument-bad-value args.tags", "1"),
        (json!({"tags": placeholder}), "argument-wrong-type args.tags", "list"),
        (json!({"state": placeholder}), "option-not-accepted args.state", "\"closed\""),
        (json!({"stat": "open"}), "argument-unknown args.stat", "\"state\""),
        (Value::Null, "args-absent", "args: {}"),
    ];
    for (args, expected, words) in cases {
        let found = findings(&calling(&args, &json!({}), &schema), "--tools desk-api=list .");
        assert_eq!(summary(&found).trim_end_matches(" args"), expected, "{args}");
        assert_has(found.first().map_or("", |finding| finding["message"].as_str().unwrap()), words);
    }
}

#[test]
fn a_schema_that_cannot_be_read_gives_only_a_note() {
    let remote = json!({"properties": {"a": {"$ref": "http://127.0.0.1:9/schema"}}});
    for schema in [remote, json!({"type": 5}), json!({"$ref": "#"}), Value::Null] {
        let found = findings(&calling(&json!({"a": 1}), &json!({}), &schema), "--tools desk-api=list .");
        assert!(found.iter().all(|finding| finding["code"] == "call-not-checked"), "{schema} {found:?}");
        assert!(found.len() == 1 || schema == json!({"$ref": "#"}), "{schema} {found:?}");
    }
}

#[test]
fn permission_rules_are_run_where_their_outcome_is_known() {
    let constraint = |cel: &str| json!({"args": {"constraints": [{"cel": cel}]}});
    let variant = json!({
        "permission": {"stateImpact": "readwrite"},
        "permissionVariants": [{"when": "args.kind == \"contacts\"", "check": {"stateImpact": "readonly"}}],
    });
    let template = json!({"permission": {"check": {"resourceIDTemplate": "{queue}"}}});
    let placeholder = json!({"$param": "p"});
    let nested = "[1,2,3,4,5,6,7,8,9].all(a, ".repeat(9) + "true" + &")".repeat(9);
    let cases = [
        (&variant, json!({"kind": "contacts"}), ""),
        (&variant, json!({"kind": "companies"}), "variant-not-read-only"),
        (&variant, json!({}), "variant-not-read-only"),
        (&template, json!({"queue": "a"}), ""),
        (&template, json!({}), "resource-id-missing"),
        (&constraint("args.limit <= 50"), json!({"limit": 20}), ""),
        (&constraint("args.limit <= 50"), json!({"limit": 51}), "constraint-fails"),
        (&constraint("args.limit <= 50"), json!({"limit": placeholder}), "constraint-fails"),
        (&constraint("args.limit != 'none'"), json!({"limit": placeholder}), ""),
        (&constraint("glob.match('a*', args.limit)"), json!({"limit": "b"}), "call-not-checked"),
        (&constraint("now > timestamp('2020-01-01T00:00:00Z')"), json!({}), ""),
        (&constraint(&nested), json!({}), "call-not-checked"),
        (&constraint(&"(".repeat(5000)), json!({}), "call-not-checked"),
    ];
    for (tool, args, expected) in cases {
        let found = findings(&calling(&args, tool, &json!({})), ".");
        let codes: Vec<_> = found.iter().map(|finding| finding["code"].as_str().unwrap()).collect();
        assert_eq!(codes.join(","), expected, "{tool} {args}");
    }
}

#[test]
fn a_recording_of_format_1_is_used_unasked() {
    let folder = Folder::copy_of("desk");
    folder.assert_check("--strict .", 0, &[]);
    folder.edit("page.yaml", "{value: sales}", "{value: sale}");
    folder.edit("page.yaml", "{key: subject}]", "{key: subject}, {key: ownr}]");
    assert_eq!(folder.check("--deny bundle .").0, 1);
    assert_has(&folder.check(".").1.join(" "), "option-not-accepted page.yaml:34");
    assert_has(&folder.check(".").1.join(" "), "column-key-missing page.yaml:26");
    folder.write("server.yaml", folder.read("server.yaml") + "    - name: merge\n");
    assert_has(&folder.run("check .").stdout, "first page");
}

#[test]
fn the_gate_and_the_model_get_the_real_argument_types() {
    let folder = Folder::copy_of("desk");
    let in_hook = |args: &str, input: &str| {
        run(folder.command().args(args.split(' ')).args(["--page=page.yaml", "--hook=advice", "--bundle=."]), input)
    };
    let schema: Value = serde_json::from_str(&in_hook("schema", "").ok()).unwrap();
    for (args, refusal) in [
        (json!({"queue": "sales", "limit": 5}), ""),
        (json!({"queue": "sales", "limit": "many"}), "argument-wrong-type"),
        (json!({}), "argument-missing"),
    ] {
        let binding = json!({"source": "tool", "ref": "desk_list", "args": args});
        let event = json!({"type": "ui", "component": "ap:markdown", "bindings": {"body": binding}});
        let outcome = in_hook("gate", &format!("data: {event}\n\n"));
        assert_has(&outcome.stderr, refusal);
        assert_eq!(outcome.stdout.contains("desk_list"), refusal.is_empty(), "{outcome:?}");
        assert_eq!(jsonschema::is_valid(&schema, &event), refusal.is_empty(), "{event}");
    }
    assert_has(&in_hook("catalog --format=prompt", "").ok(), "integer");
}

#[test]
fn results_belong_to_their_arguments_and_are_read_by_their_text_blocks() {
    let table = |kind: &str| {
        let rows = json!({"source": "tool", "ref": "crm_search", "args": {"kind": kind}, "select": kind});
        json!({"component": "ap:table", "props": {"columns": [{"key": "id"}]}, "bindings": {"rows": rows}})
    };
    let view = json!({"component": "ap:stack", "children": [table("people"), table("firms")]});
    let folder = Folder::new();
    folder.write("page.json", page("crm", &json!({"tools": ["crm_search"], "view": view})));
    let codes = |data: Value| {
        folder.write("data", data);
        let found = findings(&folder, "--allow class-unknown --data data page.json");
        found.iter().map(|finding| finding["code"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let call = |kind: &str, result: Value| json!({"tool": "crm_search", "args": {"kind": kind}, "result": result});
    let people = call("people", json!({"people": [{"id": 1}]}));
    let raw =
        json!({"content": [{"type": "text", "text": r#"{"firms": [{"id": 2}]}"#}], "structuredContent": {"other": []}});

    assert_eq!(codes(json!({"calls": [people, call("firms", raw)]})), [] as [&str; 0]);
    assert_eq!(codes(json!({"calls": [people, call("firms", json!({"companies": []}))]})), ["selector-misses"]);
    assert_eq!(codes(json!({"calls": [people]})), ["data-not-checked"]);
    assert!(!codes(json!({"tool": {"crm_search": {"people": [{"id": 1}]}}})).contains(&"selector-misses".into()));
    assert_eq!(codes(json!({"tool": {"crm_serch": {}}})), ["unused-data"]);
}

#[test]
fn a_select_that_only_looks_chosen_an_object_in_a_cell_and_text_in_a_series_are_found() {
    let folder = Folder::copy_of("faults");
    let chart =
        json!({"component": "ap:chart", "props": {"series": [{"key": "n"}], "data": [{"n": "1,204"}, {"n": "980"}]}});
    folder.write("chart.json", page("chart", &json!({"view": chart})));
    for (file, code) in [
        ("empty-choice.yaml", "select-looks-chosen"),
        ("object-cell.yaml", "object-in-cell"),
        ("chart.json", "series-not-numbers"),
        ("list-column.yaml", "row-key-not-input"),
    ] {
        let found = findings(&folder, &format!("--allow unchecked {file}"));
        assert_eq!(summary(&found), code, "{file}");
    }
    assert_has(&folder.run("check list-column.yaml").stdout, "--data");
}

#[test]
fn a_fix_that_rests_on_recorded_data_is_not_safe() {
    let folder = Folder::copy_of("desk");
    folder.edit("page.yaml", "select: tickets", "select: Tickets");
    let page = folder.read("page.yaml");
    folder.run("check --fix .").ok();
    assert_eq!(folder.read("page.yaml"), page);
    folder.run("check --fix --unsafe-fixes .").ok();
    assert_has(&folder.read("page.yaml"), "select: tickets");
}
