//! A page against its classes and servers.

use agentui_webhook::{Fixed, Safety, Severity};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::check::{check, findings};
use crate::harness::assert_has;
use crate::harness::reviews::{class, page, server, to_yaml};
use crate::properties::CATALOG;

pub fn stream(objects: &[Value]) -> String {
    objects.iter().map(to_yaml).collect::<Vec<_>>().join("---\n")
}

pub fn desk(tool: &str, args: Value) -> Value {
    let bound = json!({"component": "ap:text", "bindings": {"text": {"source": "tool", "ref": tool, "args": args}}});
    let hook = json!({"component": "oap:generative", "props": {"name": "main", "allowedComponents": ["*"]}});
    let view = json!({"component": "ap:stack", "children": [bound, hook]});
    page("desk", &json!({"tools": [tool], "actions": [{"name": "go", "tool": tool, "args": args}], "view": view}))
}

/// Returns a page, its class and its server, which fit.
pub fn sound() -> [Value; 3] {
    [desk("desk_list", json!({"queue": "a"})), class("helper", "desk", &["desk_list"]), server("desk-api", &["list"])]
}

pub fn with(mut object: Value, pointer: &str, value: Value) -> Value {
    *object.pointer_mut(pointer).unwrap() = value;
    object
}

fn codes(objects: &[Value]) -> Vec<&'static str> {
    agentui_webhook::check(&stream(objects), &CATALOG).iter().map(|found| found.finding().code()).collect()
}

#[derive(Deserialize)]
struct Case {
    id: Option<String>,
    objects: Vec<Value>,
    at: Option<String>,
    edit: Option<String>,
    meant: Option<String>,
}

#[test]
fn each_case_gets_one_finding_in_its_place_and_a_sound_one_none() {
    let cases: Vec<Case> =
        include_str!("../fixtures/bundles.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(cases.len(), 48);
    for Case { id, objects, at, edit, meant } in cases {
        let mut found = agentui_webhook::check(&stream(&objects), &CATALOG);
        found.retain(|found| found.finding().code() != "legacy-slots");
        assert_eq!(
            found.iter().map(|found| found.finding().code()).collect::<Vec<_>>(),
            Vec::from_iter(id.as_deref()),
            "{found:#?}"
        );
        let Some(finding) = found.first().map(|found| found.finding()) else { continue };
        assert_eq!(Some(finding.field()), at);
        assert_eq!(finding.severity() == Severity::Note, finding.code() == "server-unknown");
        for name in edit.iter().chain(&meant) {
            assert_has(&finding.message(), &format!("\"{name}\""));
        }
        assert!(finding.fix().is_none_or(|fix| !fix.is_safe()) && (meant.is_none() || finding.fix().is_some()));
    }
}

#[test]
fn the_examples_are_whole_bundles() {
    let flags =
        ["--strict", "--deny=bundle", "--allow=raw-html-placeholder", "--catalog=examples/catalogs/support-desk.yaml"];
    let found =
        findings(&[&flags[..], &["--data=examples/gallery-data.yaml", "--exclude=bad", "examples"]].concat(), "");
    assert_eq!(found.iter().map(|found| &found["code"]).collect::<Vec<_>>(), ["legacy-slots"]);
}

#[test]
fn a_misspelt_name_is_one_finding_whose_unsafe_fix_renames_it_in_the_whole_page_and_nowhere_else() {
    let [right, class, server] = sound();
    let mistakes = ["desk_lsit", "list", "desk-api_list", "dsek_list", "desk-list"]
        .map(|tool| (desk(tool, json!({"queue": "a"})), vec!["tool-not-offered"]));
    let in_args =
        ["Queue", "queues"].map(|key| (desk("desk_list", json!({key: "a"})), vec!["argument-not-allowed"; 2]));
    for (wrong, expected) in mistakes.into_iter().chain(in_args) {
        let objects = [wrong, class.clone(), server.clone()];
        assert_eq!(codes(&objects), expected);
        let fixed = |up_to| agentui_webhook::fix(&stream(&objects), &CATALOG, up_to);
        assert_eq!(fixed(Safety::Safe).count, 0);
        let Fixed { text, count, .. } = fixed(Safety::Unsafe);
        assert_eq!((text, count), (stream(&[right.clone(), class.clone(), server.clone()]), 1));
    }
}

#[test]
fn a_shared_prefix_does_not_make_another_tool_a_near_name() {
    let [_, class, server] = sound();
    for tool in ["desk_close", "desk_purge_list"] {
        assert_eq!(
            codes(&[desk(tool, json!({})), class.clone(), server.clone()]),
            ["missing-grant", "tool-not-offered"]
        );
    }
}

#[test]
fn no_fix_merges_two_names() {
    let [_, class, server] = sound();
    let both_keys = desk("desk_list", json!({"queue": "a", "Queue": "b"}));
    let both_tools = with(desk("desk_lsit", json!({})), "/spec/tools", json!(["desk_lsit", "desk_list"]));
    for page in [both_keys, both_tools] {
        let text = stream(&[page, class.clone(), server.clone()]);
        assert_has(&check(&[], &text).stdout, "did you mean");
        assert_eq!(agentui_webhook::fix(&text, &CATALOG, Safety::Unsafe).text, text);
    }
}

#[test]
fn a_malformed_or_unrendered_field_draws_at_most_a_note_that_it_was_not_checked() {
    let fields = [
        (1, "/spec/mcpServers"),
        (1, "/spec/mcpServers/0"),
        (1, "/spec/mcpServers/0/name"),
        (1, "/spec/mcpServers/0/ref"),
        (1, "/spec/agentUI/grantedTools"),
        (1, "/spec/agentUI/grantedTools/0"),
        (1, "/spec/capabilities"),
        (2, "/spec"),
        (2, "/spec/mcpUiAppTools"),
        (2, "/spec/mcpUiAppTools/enabled"),
        (2, "/spec/tools"),
        (2, "/spec/tools/0"),
        (2, "/spec/tools/0/name"),
        (2, "/spec/tools/0/visibility"),
        (2, "/spec/tools/0/visibility/0"),
        (2, "/spec/tools/0/args"),
        (2, "/spec/tools/0/args/allowedFields/0"),
        (2, "/spec/tools/0/effects"),
        (2, "/spec/tools/0/effects/readOnly"),
        (2, "/spec/tools/0/permission/stateImpact"),
    ];
    let mut notes = 0;
    for (index, pointer) in fields {
        for value in [json!(7), json!("${VALUE}")] {
            let mut objects = sound();
            objects[index] = with(objects[index].take(), pointer, value.clone());
            let found = codes(&objects);
            assert!(found.iter().all(|code| *code == "bundle-not-checked"), "{pointer}: {value}: {found:?}");
            notes += found.len();
        }
    }
    assert!(notes > 30, "{notes}");
}

#[test]
fn overlapping_prefixes_and_cut_keys_are_followed() {
    let servers = json!([{"name": "CRM", "ref": "main"}, {"name": "crm_admin", "ref": "admin"}]);
    let long = "x".repeat(140);
    let bundle = |tool: &str, admin: Option<Value>| {
        let class = with(class("helper", "desk", &[tool]), "/spec/mcpServers", servers.clone());
        codes(
            &[desk(tool, json!({})), class, server("main", &["admin_Find.all", &long])]
                .into_iter()
                .chain(admin)
                .collect::<Vec<_>>(),
        )
    };
    let admin = || Some(server("admin", &["purge"]));
    for tool in ["crm_admin_find-all", "crm_admin_purge", &format!("crm_{long}")[..128]] {
        assert_eq!(bundle(tool, admin()), [""; 0], "{tool}");
    }
    assert_eq!(bundle("crm_admin_find-all", None), [""; 0]);
    assert_eq!(bundle("crm_admin_purge", None), ["server-unknown"]);
    assert_eq!(bundle("crm_purge", None), ["tool-not-offered"]);
    assert_eq!(bundle("crm_xxx", admin()), ["tool-not-offered"]);
}

#[test]
fn of_definitions_that_differ_only_a_common_fault_is_reported_and_they_are_noted_once() {
    let [page, helper, api] = sound();
    let hidden = |visibility| with(api.clone(), "/spec/tools/0/visibility", visibility);
    let elsewhere = with(api.clone(), "/spec/server/url", json!("https://prod.example.com"));
    let ungranted = class("helper", "desk", &[]);
    let disabled = with(hidden(json!([])), "/spec/mcpUiAppTools/enabled", json!(false));
    let cases = [
        (vec![api.clone(), elsewhere, helper.clone()], vec![]),
        (vec![hidden(json!([])), api.clone(), page.clone()], vec!["definitions-differ"]),
        (vec![api.clone(), ungranted], vec!["definitions-differ"]),
        (vec![hidden(json!(["model"])), disabled], vec!["tool-not-app-only", "definitions-differ"]),
    ];
    for (more, expected) in cases {
        assert_eq!(codes(&[vec![page.clone(), helper.clone()], more].concat()), expected);
    }
}

#[test]
fn only_deny_makes_a_missing_grant_or_an_unknown_server_fail() {
    let [page, helper, api] = sound();
    let ungranted = stream(&[page.clone(), class("helper", "desk", &[]), api]);
    for (flag, code) in [("--strict", 0), ("--deny=bundle", 1), ("--deny=missing-grant", 1), ("--deny=broken", 0)] {
        assert_eq!(check(&[flag], &ungranted).code, Some(code), "{flag}");
    }
    assert!(findings(&["--allow=bundle"], &ungranted).is_empty());
    let without_server = stream(&[page, helper]);
    assert_has(&check(&["--strict", "--deny=bundle"], &without_server).ok(), "note[server-unknown]");
    assert_eq!(check(&["--deny=unchecked"], &without_server).code, Some(1));
}
