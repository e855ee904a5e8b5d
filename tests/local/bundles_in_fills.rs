//! `gate`, `schema` and `catalog` with `--bundle`.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::bundles::{desk, with};
use crate::bundles_in_files::folder_with;
use crate::harness::assert_has;
use crate::harness::process::{Outcome, agentui, run};
use crate::harness::reviews::{class, server};

/// Of the page's tools, only `desk_list` can be bound. `desk_close` works in an action.
fn files() -> TempDir {
    let tools = ["desk_list", "desk_close", "desk_hidden", "desk_gone", "desk_ungranted"];
    let page = with(desk("desk_list", json!({})), "/spec/tools", json!(tools));
    let mut server = server("desk-api", &["list", "close", "hidden", "ungranted"]);
    server["spec"]["tools"][1]["effects"] = json!({});
    server["spec"]["tools"][2]["visibility"] = json!(["model"]);
    folder_with(&[("page.yaml", page), ("class.yaml", class("helper", "desk", &tools[..4])), ("server.yaml", server)])
}

fn in_hook(folder: &TempDir, args: &str, input: impl ToString) -> Outcome {
    run(
        agentui().current_dir(folder).args(args.split(' ')).args(["--page=page.yaml", "--hook=main"]),
        input.to_string(),
    )
}

fn fill(tool: &str, args: Value) -> Value {
    json!({"type": "ui", "component": "ap:text", "bindings": {"text": {"source": "tool", "ref": tool, "args": args}}})
}

#[test]
fn the_gate_refuses_and_the_schema_forbids_the_same_bindings() {
    let folder = files();
    let schema: Value = serde_json::from_str(&in_hook(&folder, "schema --bundle=.", "").ok()).unwrap();
    let cases = [
        (fill("desk_list", json!({"queue": "a"})), None),
        (fill("desk_list", json!({"queues": "a"})), Some(["argument-not-allowed", "bindings.text.args.queues"])),
        (fill("desk_close", json!({})), Some(["binding-not-read-only", "bindings.text"])),
        (fill("desk_hidden", json!({})), Some(["tool-not-app-only", "bindings.text.ref"])),
        (fill("desk_gone", json!({})), Some(["tool-not-offered", "bindings.text.ref"])),
        (fill("desk_ungranted", json!({})), Some(["missing-grant", "bindings.text.ref"])),
    ];
    for (event, refusal) in cases {
        let frame = format!("data: {event}\n\n");
        assert_eq!(in_hook(&folder, "gate", &frame).ok(), frame);
        assert_eq!(jsonschema::is_valid(&schema, &event), refusal.is_none(), "{event}");
        let outcome = in_hook(&folder, "gate --bundle=. --refusals=json", &frame);
        let Some(expected) = refusal else {
            assert_eq!([outcome.stdout, outcome.stderr], [frame, String::new()]);
            continue;
        };
        let found = &serde_json::from_str::<Value>(&outcome.stderr).unwrap()["findings"];
        assert_eq!(
            ([&found[0]["code"], &found[0]["field"]], &found[1]),
            (expected.map(Value::from).each_ref(), &Value::Null)
        );
        assert_has(
            found[0]["message"].as_str().unwrap(),
            if expected[0].starts_with("arg") { "\"queue\"" } else { "use \"desk_list\"" },
        );
        assert_eq!(in_hook(&folder, "gate --bundle=. --allow=bundle", &frame).ok(), frame);
    }
}

#[test]
fn a_model_is_offered_only_tools_that_work_with_their_intent_and_arguments() {
    let folder = files();
    let prompt = in_hook(&folder, "catalog --format=prompt --bundle=.", "");
    assert_has(&prompt.stderr, "warning[tool-not-app-only]");
    assert_has(
        &prompt.stdout,
        "The page's tools: \"desk_list\".\n- desk_list: Does list. Its args may have only \"queue\", \"since\" and \"subject\".\n",
    );
    let data: Value = serde_json::from_str(&in_hook(&folder, "catalog --format=json --bundle=.", "").ok()).unwrap();
    assert_eq!(
        (&data["tools"], &data["toolDetails"]["desk_close"]["bindable"]),
        (&json!(["desk_list", "desk_close"]), &json!(false))
    );
    for command in ["gate", "schema", "catalog"] {
        assert_has(&run(agentui().args([command, "--bundle=examples"]), "").failed(), "--bundle needs --page");
    }
}

#[test]
fn a_class_in_the_pages_own_file_counts_for_the_command_and_the_library() {
    let folder = files();
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let all = ["page.yaml", "class.yaml", "server.yaml"].map(read).join("\n---\n");
    std::fs::write(folder.path().join("page.yaml"), &all).unwrap();
    let event = fill("desk_hidden", json!({}));
    assert_has(&in_hook(&folder, "gate", format!("data: {event}\n\n")).stderr, "withheld");
    let catalog = agentui_webhook::Catalog::builtin();
    let refusal = agentui_webhook::Gate::for_hook(&catalog, &all, "main").unwrap().admit_value(&event).unwrap_err();
    assert_eq!(refusal.findings()[0].code(), "tool-not-app-only");
}
