//! Bundles that span files: `--bundle`, `--namespace`, and the places that a finding shows.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::bundles::{desk, sound, stream, with};
use crate::check::findings;
use crate::harness::assert_has;
use crate::harness::process::{Outcome, agentui, run};
use crate::harness::reviews::{bad_spec, class, page, to_yaml};

pub fn folder_with(files: &[(&str, Value)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, object) in files {
        fs::write(folder.path().join(name), to_yaml(object)).unwrap();
    }
    folder
}

fn check_in(folder: &TempDir, args: &str) -> Outcome {
    run(agentui().current_dir(folder).arg("check").args(args.split(' ')), "")
}

#[test]
fn a_finding_shows_the_field_to_edit_in_its_own_file_in_every_format() {
    let [page, class, server] = sound();
    let server = with(server, "/spec/tools/0/visibility", json!(["app", "model"]));
    let folder = folder_with(&[("page.yaml", page), ("class.yaml", class), ("server.yaml", server)]);
    insta::assert_snapshot!(check_in(&folder, ".").ok());
    for format in ["concise", "github"] {
        assert_has(&check_in(&folder, &format!("--format={format} .")).ok(), " (./server.yaml:13:5)");
    }
    let printed: Value = serde_json::from_str(&check_in(&folder, "--format=json .").ok()).unwrap();
    let edit = json!({"kind": "MCPServer", "name": "desk-api", "field": "spec.tools[0].visibility", "file": "./server.yaml", "line": 13, "column": 5});
    assert_eq!(printed["findings"][0]["edit"], edit);
}

#[test]
fn bundle_adds_classes_and_servers_and_neither_checks_nor_fixes_their_files() {
    let [right, class, server] = sound();
    let files = [
        ("page.yaml", desk("desk_lsit", json!({"queue": "a"}))),
        ("other.yaml", page("other", &bad_spec())),
        ("class.yaml", class),
        ("server.yaml", server),
    ];
    let folder = folder_with(&files);
    assert_eq!(check_in(&folder, "--deny=bundle page.yaml").code, Some(0));
    for bundle in ["--bundle .", "--bundle class.yaml --bundle server.yaml"] {
        assert_has(
            &check_in(&folder, &format!("--deny=bundle {bundle} page.yaml")).stdout,
            "1 AgentUI checked, 1 denied: 1 error\n",
        );
    }
    check_in(&folder, "--deny=bundle --fix --unsafe-fixes --bundle . page.yaml").ok();
    for (name, object) in [("page.yaml", right)].iter().chain(&files[1..]) {
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), to_yaml(object));
    }

    fs::write(folder.path().join("foreign.yaml"), "a: [").unwrap();
    check_in(&folder, "--bundle . page.yaml").ok();
    fs::write(folder.path().join("server.yaml"), to_yaml(&files[3].1) + "a: [").unwrap();
    for (bundle, cause) in [(".", "server.yaml:"), ("missing", "cannot read the file"), ("-", "not standard input")] {
        let outcome = check_in(&folder, &format!("--bundle {bundle} page.yaml"));
        assert_eq!(outcome.code, Some(2));
        assert_has(&outcome.stderr, cause);
    }
}

#[test]
fn a_check_for_dead_tools_says_when_it_has_no_class_to_go_by() {
    let [page, class, server] = sound();
    let folder = folder_with(&[("page.yaml", page), ("class.yaml", class), ("server.yaml", server)]);
    let says_so = |args| check_in(&folder, args).stdout.contains("[class-unknown]");
    assert!(says_so("--deny=broken,bundle page.yaml") && says_so("--bundle server.yaml page.yaml"));
    assert!(says_so("page.yaml") && !says_so("--deny=bundle .") && !says_so("--deny=bundle server.yaml"));
}

#[test]
fn objects_without_a_namespace_take_that_of_the_flag() {
    let [page, mut class, server] = sound();
    class["metadata"]["namespace"] = "support".into();
    let text = stream(&[page, class, server]);
    assert!(findings(&["--namespace=support"], &text).is_empty());
    assert_has(findings(&[], &text)[0]["message"].as_str().unwrap(), r#"but in the namespace "support""#);
}

#[test]
fn a_renamed_page_is_told_of_the_class_that_it_has_lost() {
    let [page, helper, server] = sound();
    let renamed = with(page, "/metadata/name", json!("prod-desk"));
    let objects = [class("another", "elsewhere", &[]), helper.clone(), server, renamed.clone()];
    let [note] = &findings(&[], stream(&objects))[..] else { panic!("expected one note") };
    assert_has(
        note["message"].as_str().unwrap(),
        r#"AgentClass "helper" refers to "desk", which is no page of the input"#,
    );
    assert_eq!([&note["code"], &note["edit"]["field"]], ["missing-grant", "spec.agentUI.ref"]);

    let [own_page, ..] = sound();
    let found = findings(&[], stream(&[helper, own_page, renamed]));
    assert_has(found.last().unwrap()["message"].as_str().unwrap(), "no AgentClass refers to this page yet");
}

#[test]
fn a_class_whose_page_is_not_known_leaves_no_page_without_a_class() {
    let [page, helper, server] = sound();
    let mut encrypted = helper.clone();
    encrypted["sops"] = json!({"version": "3.9.0"});
    let mut elsewhere = helper.clone();
    elsewhere["metadata"]["namespace"] = "${NAMESPACE}".into();
    let refs = [json!("${PAGE}"), json!(["desk"])].map(|page| with(helper.clone(), "/spec/agentUI/ref", page));
    for unknown in refs.into_iter().chain([encrypted, elsewhere]) {
        let objects = [page.clone(), server.clone(), class("another", "elsewhere", &[]), unknown];
        assert_eq!(findings(&["--allow=unchecked"], stream(&objects)), [] as [Value; 0], "{}", objects[3]);
        assert_eq!(findings(&[], stream(&objects))[0]["code"], "class-unknown");
    }
}

#[test]
fn a_patch_that_changes_only_the_ref_keeps_the_grants_of_its_base() {
    let [page, helper, server] = sound();
    let patch = with(helper.clone(), "/spec", json!({"agentUI": {"ref": "prod-desk"}}));
    let found = findings(&[], stream(&[with(page, "/metadata/name", json!("prod-desk")), helper, patch, server]));
    assert_eq!(
        found.iter().map(|finding| &finding["code"]).collect::<Vec<_>>(),
        ["bundle-not-checked", "definitions-differ"]
    );
}

#[test]
fn no_fix_renames_what_works_under_another_class_or_is_another_granted_tool() {
    let [page, helper, server] = sound();
    let second =
        with(with(helper.clone(), "/metadata/name", json!("second")), "/spec/mcpServers/0/ref", json!("other"));
    let other = with(server.clone(), "/metadata/name", json!("other"));
    let both = with(helper.clone(), "/spec/agentUI/grantedTools", json!(["desk_list", "desk_lists"]));
    let renamed = |pointer, value| {
        [page.clone(), helper.clone(), server.clone(), second.clone(), with(other.clone(), pointer, value)]
    };
    let inputs = [
        stream(&renamed("/spec/tools/0/args/allowedFields", json!(["queues"]))),
        stream(&renamed("/spec/tools/0/name", json!("lists"))),
        stream(&[desk("desk_lists", json!({"queue": "a"})), both, server.clone()]),
    ];
    for input in inputs {
        let found = findings(&[], &input);
        assert_has(found[0]["message"].as_str().unwrap(), "did you mean");
        assert!(found.iter().all(|finding| finding["fix"].is_null()), "{input}");
    }
}

#[test]
fn a_misspelt_grant_is_pointed_out() {
    let [page, helper, server] = sound();
    let helper = with(helper, "/spec/agentUI/grantedTools", json!(["desk_lsit"]));
    assert_has(
        findings(&[], stream(&[page, helper, server]))[0]["message"].as_str().unwrap(),
        r#"has "desk_lsit" instead"#,
    );
}
