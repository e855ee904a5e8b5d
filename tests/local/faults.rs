//! Inputs on which `check`, `--fix` or `migrate` could do harm or go wrong, each with its right result.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::check::{check, findings, manifest};
use crate::harness::process::{Outcome, agentui, command, run};
use crate::harness::reviews::{API_VERSION, page};
use crate::harness::{assert_has, project_file, project_path};

fn fault(name: &str) -> String {
    project_file(&format!("tests/fixtures/faults/{name}"))
}

fn copy_of(name: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    run(command("cp").arg("-R").arg(project_path(&format!("tests/fixtures/faults/{name}/."))).arg(folder.path()), "")
        .ok();
    folder
}

fn migrate(input: &str) -> Outcome {
    run(agentui().args(["migrate", "-"]), input)
}

fn with_spec(spec: &str) -> String {
    format!("apiVersion: {API_VERSION}\nkind: AgentUI\nmetadata: {{name: desk}}\nspec: {spec}\n")
}

/// Returns what is reported of a text that not even the unsafe fixes change.
#[track_caller]
fn unchanged(text: &str, code: i32) -> String {
    let outcome = check(&["--fix", "--unsafe-fixes", "--format=concise"], text);
    assert_eq!((outcome.stdout.as_str(), outcome.code), (text, Some(code)), "{}", outcome.stderr);
    assert!(!check(&[], text).stdout.contains("can be fixed"), "{text}");
    outcome.stderr
}

#[test]
fn a_name_that_is_not_one_tool_gets_no_fix_and_is_told_what_it_likely_means() {
    let report = unchanged(&fault("tool-names.yaml"), 1);
    let helps = [
        "several tools on one line",
        "indented too far",
        "render the file first",
        "patterns do not work",
        "ASCII letters",
    ];
    for (line, help) in report.lines().zip(helps) {
        assert_has(line, help);
    }
    for tools in ["[Search, search]", "[a.b, a/b]", "[' a']", &format!("[{}]", "A".repeat(129))] {
        unchanged(&with_spec(&format!("{{tools: {tools}, view: {{component: ap:text}}}}")), 1);
    }
    unchanged(&manifest("{component: ap:text, bindings: {text: {source: tool, ref: 'crm_*'}}}"), 1);
}

#[test]
fn a_separator_in_a_tool_name_is_only_an_unsafe_fix() {
    let text =
        with_spec("{tools: [crm.Find], view: {component: ap:text, bindings: {text: {source: tool, ref: crm.Find}}}}");
    assert_eq!(check(&["--fix"], &text).stdout, text);
    assert_eq!(check(&["--fix", "--unsafe-fixes"], &text).ok(), text.replace("crm.Find", "crm-find"));
}

#[test]
fn a_placeholder_is_never_rewritten_as_a_name() {
    assert_eq!(unchanged(&fault("placeholder.yaml"), 1).matches("render the file first").count(), 2);
    let specs = [
        "{tools: 'NAME', view: {component: ap:text}}",
        "{view: {component: 'ap:textNAME'}}",
        "{view: {component: ap:heading, props: {level: 'NAME'}}}",
        "{view: {component: ap:text, props: {'variantNAME': a}}}",
        "{view: {component: ap:text, bindings: {text: {source: tool, ref: 'NAME'}}}}",
        "{actions: [{name: summarize-it-all, prompt: Go}], view: {component: ap:button, props: {action: 'summarize-it-allNAME'}}}",
    ];
    for (spec, name) in specs.iter().flat_map(|spec| ["${X}", "$(X)", "{{ x }}", "<path:a#b>"].map(|name| (spec, name)))
    {
        assert_has(&unchanged(&with_spec(&spec.replace("NAME", name)), 1), "render the file first");
    }
    let prompt =
        with_spec("{actions: [{name: a, prompt: 'Ask ${TEAM} {Id}', inputs: [team, id]}], view: {component: ap:text}}");
    assert_eq!(check(&["--fix", "--unsafe-fixes"], &prompt).stdout, prompt.replace("{Id}", "{id}"));
}

#[test]
fn an_encrypted_document_is_left_alone_and_named() {
    let list = json!({"apiVersion": "v1", "items": [page("desk", &json!({"tools": ["A"]}))], "kind": "List", "sops": {"mac": "a"}});
    for text in [fault("sops.yaml"), list.to_string()] {
        assert_has(&unchanged(&text, 0), "encrypted");
        assert_eq!(migrate(&text).ok(), text);
    }
}

#[test]
fn json_text_becomes_what_it_spells_or_stays() {
    let text = fault("list-as-text.yaml");
    assert_eq!(check(&["--fix"], &text).stdout, text);
    assert_eq!(
        check(&["--fix", "--unsafe-fixes"], &text).ok(),
        text.replace("\"[]\"", "[]").replace("'[\"Read\"]'", "[Read]")
    );
    for done in ["'[Read]'", "'{\"a\": 1}'", "'[{\"a\": 1, \"a\": 2}]'"] {
        unchanged(&manifest(&format!("{{component: ap:progress, props: {{done: {done}}}}}")), 1);
    }
    let event = json!({"type": "ui", "component": "ap:progress", "props": {"done": "[\"Read\"]"}});
    let refusal = run(agentui().args(["gate", "--refusals=json"]), format!("data: {event}\n\n")).stderr;
    assert_has(&refusal, r#""patch":[{"op":"replace","path":"/props/done","value":["Read"]}]"#);
}

#[test]
fn a_number_keeps_its_quotes_where_it_would_lose_digits() {
    let catalog =
        agentui_webhook::Catalog::builtin().with("components: {total: {props: {sum: {type: number}}}}").unwrap();
    let fixed = |sum| {
        agentui_webhook::fix(
            &manifest(&format!("{{component: total, props: {{sum: '{sum}'}}}}")),
            &catalog,
            agentui_webhook::Safety::Unsafe,
        )
        .count
    };
    assert_eq!(["2.50", "12345678901234567890.5"].map(fixed), [1, 0]);
}

#[test]
fn a_repeated_key_is_shown_in_both_places_and_its_mapping_is_left_alone() {
    let text = fault("forgot-dashes.yaml");
    assert_eq!(unchanged(&text, 1).matches("[repeated-key]").count(), 2);
    let shown = check(&[], &text).stdout;
    assert_has(&shown, "10 |       component: ap:text\n   |       ^^^^^^^^^\n");
    assert_has(&shown, " 8 |       component: ap:heading\n   |       --------- dropped\n");

    let json = page("desk", &json!({"view": {"component": "ap:Text", "x": 0}}))
        .to_string()
        .replace("\"x\":0", "\"component\":\"ap:Badge\"");
    assert_has(&unchanged(&json, 1), "[repeated-key]");
    let beside = manifest("{component: ap:stack, children: [{component: ap:Text, props: {text: 1, text: 2}}]}");
    assert_eq!(check(&["--fix"], &beside).stdout, beside.replace("ap:Text", "ap:text"));
    assert!(findings(&[], manifest("{component: ap:text, props: {<<: {text: a}, text: b}}")).is_empty());
}

#[test]
fn keys_that_yaml_reads_as_one_get_no_fix_and_are_told_to_be_quoted() {
    let table = |rows| {
        manifest(&format!("{{component: ap:table, props: {{columns: [{{key: 'y'}}, {{key: 'on'}}], rows: {rows}}}}}"))
    };
    assert_has(&unchanged(&table("[{y: 1, on: 2}]"), 0), "put quotes around both keys");
    assert_eq!(check(&["--fix", "--strict"], table("[{y: 1}, {on: 2}]")).ok(), table("[{\"y\": 1}, {\"on\": 2}]"));
}

#[test]
fn a_neighbour_keeps_every_byte() {
    assert_has(&unchanged(&fault("colon-neighbour.yaml"), 0), "none denied");
    let unreadable = fault("colon-neighbour.yaml").replace("Ready:", "Ready?");
    assert_has(&unchanged(&unreadable, 2), "kubectl cannot read");
    let list = format!(
        "kind: List\nitems:\n- {{kind: Pod, a: b?}}\n- {}",
        manifest("{component: ap:text, props: {text: c?}}").replace('\n', "\n  ")
    );
    assert_eq!(check(&["--fix"], &list).stdout, list.replace("c?", "\"c?\""));
}

#[test]
fn we_take_tabs_in_braces_and_refuse_a_wrapped_key_as_kubectl_does() {
    unchanged(&fault("tab-in-braces.yaml"), 0);
    assert_has(&unchanged(&fault("wrapped-key.yaml"), 2), "kubectl cannot read a key that spans lines");
}

#[test]
fn fixes_that_cannot_be_written_starve_no_others() {
    let children = "{component: ap:text, props: {text: !!int 5}},".repeat(200) + "{component: ap:Text}";
    let text = manifest(&format!("{{component: ap:stack, children: [{children}]}}"));
    assert_eq!(check(&["--fix"], &text).stdout, text.replace("ap:Text", "ap:text"));
    assert!(!check(&[], text.replace("ap:Text", "ap:text")).stdout.contains("can be fixed"));
}

#[test]
fn migrate_refuses_slots_with_a_repeated_key() {
    let outcome = migrate(&fault("migrate-forgot-dash.yaml"));
    assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(1), ""));
    assert_has(&outcome.stderr, "the key \"name\" stands twice");
}

#[test]
fn migrate_keeps_blank_lines_out_of_a_block_of_text_and_a_comment_on_its_header() {
    let read = |text: &str| agentui_webhook::internals::objects(text).unwrap().remove(0);
    let migrated = read(&migrate(&fault("migrate-keep-scalar.yaml")).ok());
    assert_eq!(migrated["spec"]["view"]["children"][0]["props"]["body"], "x\n");
    assert_has(
        &migrate(&with_spec("\n  slots:\n  - name: |- # Why.\n      a\n    agentWritable: true")).ok(),
        "# Why.\n",
    );
}

#[test]
fn json_beside_yaml_is_migrated_to_one_document_for_each_page() {
    let folder = copy_of("migrate-mixed");
    let stream = run(agentui().current_dir(&folder).args(["migrate", "."]), "").ok();
    assert_eq!(stream.matches("---\n").count(), 3);
    assert_eq!(check(&[], stream).ok(), "3 AgentUIs checked, none denied\n");
}

#[test]
fn other_peoples_files_and_what_is_no_file_are_skipped_in_a_folder() {
    let folder = copy_of("foreign-files");
    fs::write(folder.path().join("latin.yaml"), b"name: caf\xe9").unwrap();
    run(command("mkfifo").current_dir(&folder).args(["pipe.yaml", "kustomization.yaml"]), "").ok();
    let in_folder = |args: &[&str]| run(agentui().current_dir(&folder).args(args), "");
    assert_eq!(
        in_folder(&["check", "."]).ok(),
        "1 AgentUI checked, none denied\nskipped 4 unreadable files with no mention of a page\n"
    );
    in_folder(&["migrate", "."]).ok();
    assert_eq!(in_folder(&["check", "web/tsconfig.json"]).code, Some(2));
    for ours in [&b"kind: AgentUI\na: ["[..], b"kind: AgentClass # caf\xe9"] {
        fs::write(folder.path().join("ours.yaml"), ours).unwrap();
        assert_eq!(in_folder(&["check", "."]).code, Some(2));
    }
}

#[test]
fn with_force_exclude_named_files_are_treated_as_in_their_folder() {
    let folder = copy_of("commit-hook");
    fs::create_dir(folder.path().join("common")).unwrap();
    fs::copy(folder.path().join("prod/title.yaml"), folder.path().join("common/name.yaml")).unwrap();
    fs::write(
        folder.path().join("prod/kustomization.yaml"),
        "patches: [{path: title.yaml}, {path: ../common/name.yaml}]",
    )
    .unwrap();
    let in_folder = |args: &[&str]| run(agentui().current_dir(&folder).arg("check").args(args), "");
    let listed = run(command("find").current_dir(&folder).args([".", "-type", "f"]), "").ok();
    let args: Vec<_> = ["--fix", "--force-exclude"].into_iter().chain(listed.lines().map(|path| &path[2..])).collect();
    assert_eq!(in_folder(&args).ok(), in_folder(&["."]).ok().replace("--> ./", "--> "));
    assert_eq!(fs::read_to_string(folder.path().join("old/page.yaml")).unwrap(), fault("commit-hook/old/page.yaml"));
    assert_eq!(
        [in_folder(&["old/page.yaml"]).code, in_folder(&["--force-exclude", "gone.yaml"]).code],
        [Some(1), Some(2)]
    );
}
